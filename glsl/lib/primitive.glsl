// Reads the primitive that a quad belongs to. src/shader_interface has the layout.

struct Style {
    uint flags;
    // In pixels. A stroke has no border.
    float border_width, glow_width;
    // Of the StyleRecord. The optional records after it are loaded where they are used.
    uint offset;
};

struct Primitive {
    uint kind, placement;
    // HEADER flags.
    uint flags;
    uint color_offset, transform_offset;
    // Which of its quads this is.
    uint part_index, part_count;
    uint placement_offset, geometry_offset;
    Style style;
};

// These two are the same for a whole draw, so their branches do not diverge.
bool is_run() { return draw.run_stride != 0u; }
bool is_host_buffer() { return draw.run_stride * uint(!has(draw.run_flags, HEADER_STYLE_OFFSET)) != 0u; }

bool is_stroke(Primitive primitive) { return has(primitive.flags, HEADER_STROKE); }
bool is_rect(Primitive primitive) { return primitive.kind == KIND_RECT || primitive.kind == KIND_RECT_WITH_CORNERS; }
bool is_on_screen(Style style) { return has(style.flags, STYLE_SCREEN); }
bool is_aliased(uint style_flags) { return HAS_HARD_EDGES && has(style_flags, STYLE_ALIASED); }
bool has_glow(uint style_flags) { return HAS_EFFECTS && has(style_flags, STYLE_HAS_GLOW); }
bool has_dash(uint style_flags) { return HAS_EFFECTS && has(style_flags, STYLE_HAS_DASH); }
bool has_gradient(uint style_flags) { return HAS_EFFECTS && has(style_flags, STYLE_HAS_GRADIENT); }
bool is_depth_tested(Style style) { return has(style.flags, STYLE_DEPTH_TEST) && has(view.flags, VIEW_DEPTH_TEST); }
// Whether the top of a texture, and of text, is towards the plane's -Y.
bool is_y_down(Style style) { return is_on_screen(style) || has(view.flags, VIEW_Y_IS_DOWN); }

// The pixels of a border that lie outside the edge.
float get_border_outset(uint style_flags, float border_width) {
    return 0.5 * border_width * float(get_field(style_flags, STYLE_BORDER_ALIGN));
}

float get_border_outset(Style style) { return get_border_outset(style.flags, style.border_width); }

// The flags of the optional records that precede each one.
const uint BEFORE_DEPTH = STYLE_HAS_EXTRAS;
const uint BEFORE_MITER_LIMIT = BEFORE_DEPTH | STYLE_DEPTH_WORDS;
const uint BEFORE_GLOW = BEFORE_MITER_LIMIT | STYLE_HAS_MITER_LIMIT;
const uint BEFORE_DASH = BEFORE_GLOW | STYLE_GLOW_WORDS | STYLE_HAS_GLOW_COLOR;
const uint BEFORE_GRADIENT = BEFORE_DASH | STYLE_DASH_WORDS;

uint get_option_offset(Style style, uint preceding_flags) {
    return style.offset + bitCount(style.flags & preceding_flags) + STYLE_RECORD_WORDS;
}
uint get_extras_offset(Style style) { return load_uint(style.offset + STYLE_RECORD_WORDS); }
uint get_glow_offset(Style style) { return get_option_offset(style, BEFORE_GLOW); }
uint get_dash_offset(Style style) { return get_option_offset(style, BEFORE_DASH); }
uint get_gradient_offset(Style style) { return get_option_offset(style, BEFORE_GRADIENT); }

DepthRecord get_depth_record(Style style) {
    return is_host_buffer() ? DepthRecord(1.0, draw.host_depth_fade)
                            : load_depth_record(get_option_offset(style, BEFORE_DEPTH));
}

float get_miter_limit(Style style) {
    return has(style.flags, STYLE_HAS_MITER_LIMIT) ? load_float(get_option_offset(style, BEFORE_MITER_LIMIT)) : 0.0;
}

// The pixels by which the border, the glow and the anti-aliasing extend past the edge.
float get_style_padding(Style style) { return view.margin + get_border_outset(style) + style.glow_width; }

Style read_style(uint header_flags) {
    if (is_host_buffer()) return Style(draw.host_style_flags, 0.0, 0.0, 0u);
    uint offset = header_flags & HEADER_STYLE_OFFSET;
    StyleRecord record = load_style_record(offset);
    float border_width = record.border_width * view.scale * float(!has(header_flags, HEADER_STROKE));
    Style style = Style(record.flags, border_width, 0.0, offset);
    if (has_glow(style.flags)) style.glow_width = load_glow_record(get_glow_offset(style)).width * view.scale;
    return style;
}

Primitive read_primitive(uint quad_index) {
    Primitive primitive;
    uint quad_word;
    primitive.part_index = 0u;
    primitive.part_count = 1u;
    if (!is_run()) {
        quad_word = load_uint(draw.base_offset - 1u - quad_index);
        uint offset = quad_word & OFFSET_MASK;
        Header header = load_header(offset);
        primitive.flags = header.flags;
        primitive.color_offset = offset + 1u;
        primitive.placement_offset = offset + HEADER_WORDS;
        primitive.transform_offset = load_uint(
            offset - bitCount(header.flags & (HEADER_HAS_FILL_COLOR | HEADER_HAS_TEXTURE | HEADER_HAS_TRANSFORM)));
        if (has(header.flags, HEADER_HAS_PARTS)) {
            Parts parts = load_parts(primitive.placement_offset);
            primitive.part_index = quad_index - parts.first_quad;
            primitive.part_count = parts.count;
            primitive.placement_offset += PARTS_WORDS;
        }
    } else {
        quad_word = draw.run_quad_tag;
        primitive.flags = draw.run_flags;
        primitive.placement_offset = draw.base_offset + quad_index * draw.run_stride;
        primitive.color_offset = primitive.placement_offset + draw.run_color_offset;
        primitive.transform_offset = draw.run_transform_offset;
    }
    primitive.kind = (quad_word & ((1u << PLACEMENT_SHIFT) - 1u)) >> OFFSET_BITS;
    primitive.placement = quad_word >> PLACEMENT_SHIFT;
    uint placement_words = primitive.placement == PLACEMENT_XY ? 2u
        : primitive.placement == PLACEMENT_BILLBOARD           ? 3u
                                                               : 4u;
    primitive.geometry_offset =
        primitive.placement_offset + (primitive.kind >= KIND_SPACE_SEGMENTS ? 0u : placement_words);
    primitive.style = read_style(primitive.flags);
    return primitive;
}

// What only colours depend on. It is read last, to save registers.
struct Colors {
    uint color, fill_color, texture;
    // The opacity includes the draw's.
    float opacity, fill_alpha, intensity;
};

Colors read_colors(Primitive primitive) {
    uint color = load_uint(primitive.color_offset);
    Colors colors = Colors(color, draw.run_fill_color, draw.run_texture, view.opacity, 1.0, draw.host_intensity);
    uint flags = is_run() ? draw.run_flags : load_uint(primitive.color_offset - 1u);
    bool has_fill_color = has(flags, HEADER_HAS_FILL_COLOR),
         has_texture = HAS_TEXTURES && has(flags, HEADER_HAS_TEXTURE);
    if (!is_run()) {
        // An absent word is loaded from the header, which is cheaper than a branch.
        uint fill_offset = primitive.color_offset - 1u - uint(has_fill_color);
        colors.fill_color = load_uint(fill_offset);
        colors.texture = flag_if(has_texture, load_uint(fill_offset - uint(has_texture)));
    } else if (has_texture && draw.run_texture == 0u) {
        colors.texture = load_uint(primitive.color_offset + 1u);
    }
    if (!has_fill_color) colors.fill_color = color;
    if (!is_host_buffer()) {
        StyleRecord style = load_style_record(primitive.style.offset);
        colors.opacity *= float(style.opacity_and_fill_alpha & 0xffffu) / 32768.0;
        colors.fill_alpha = float(style.opacity_and_fill_alpha >> 16) / 32768.0;
        colors.intensity = style.intensity;
    }
    return colors;
}

// The last instance of a draw may extend past its quads, and a host's indirect count may lower their number.
bool is_quad_in_draw(uint quad_index) {
    return quad_index < draw.end_quad
        && (draw.host_count_end == 0u || quad_index < load_uint(draw.host_count_end - 1u));
}
