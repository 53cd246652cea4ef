// From an edge to a colour: the border, the fill and the glow.

// Colours are premultiplied, in the target's space, and include the opacity and the intensity.
struct Paint {
    // With a gradient or point colours, the fill colour is grey, and multiplies them.
    vec4 fill_color, border_color, glow_color;
    // The start and the end, as given.
    uvec2 gradient_colors;
    // In pixels.
    float border_width, glow_width;
};

// Additive blending is an alpha of zero.
vec4 convert_color(Colors colors, uint color, float alpha, bool is_additive) {
    vec4 result = convert_straight_color(unpackUnorm4x8(color)) * (alpha * colors.opacity);
    return vec4(result.rgb * colors.intensity, is_additive ? 0.0 : result.a);
}

const uint OPAQUE_WHITE = 0xffffffffu;

bool has_point_colors(uint flags) {
    return HAS_EFFECTS && (HAS_PATH_STROKES || HAS_SEGMENTS) && has(flags, FLAG_POINT_COLORS);
}

Paint compute_paint(Primitive primitive, Colors colors, ShapeDesc desc) {
    Style style = primitive.style;
    Paint paint =
        Paint(vec4(0.0), vec4(0.0), vec4(0.0), uvec2(colors.fill_color, 0u), style.border_width, style.glow_width);
    bool is_additive = has(style.flags, STYLE_ADDITIVE),
         is_tinted = has_gradient(style.flags) || has_point_colors(desc.flags);
    float fill_alpha = desc.alpha * (is_stroke(primitive) ? 1.0 : colors.fill_alpha);
    paint.fill_color = convert_color(colors, is_tinted ? OPAQUE_WHITE : colors.fill_color, fill_alpha, is_additive);
    if (HAS_BORDERS && !is_stroke(primitive))
        paint.border_color = convert_color(colors, colors.color, desc.alpha, is_additive);
    if (has_gradient(style.flags)) paint.gradient_colors.y = load_gradient_record(get_gradient_offset(style)).end_color;
    if (has_glow(style.flags)) {
        uint color = has(style.flags, STYLE_HAS_GLOW_COLOR) ? load_uint(get_glow_offset(style) + GLOW_RECORD_WORDS)
                                                            : colors.color;
        paint.glow_color = convert_color(colors, color, load_glow_record(get_glow_offset(style)).strength,
                                         has(style.flags, STYLE_ADDITIVE | STYLE_ADDITIVE_GLOW));
    }
    return paint;
}

// `point` is homogeneous, in the space of the paint box, and so is the result: 0 to 1 across the box, then the mapping.
vec2 compute_texture_coordinates(Style style, ShapeDesc desc, vec3 point) {
    vec2 half_size = max(desc.paint_half_size, 1e-6) * vec2(1.0, is_y_down(style) && !desc.is_paint_y_up ? 1.0 : -1.0);
    vec2 uv = 0.5 * ((point.xy - desc.paint_center * point.z) / half_size + point.z);
    if (!has(style.flags, STYLE_MAPPING)) return uv;
    Mapping mapping = load_mapping(load_style_extras(get_extras_offset(style)).mapping_offset);
    return uv * mapping.uv_scale + mapping.uv_offset * point.z;
}

// `paint.fill_color` is final: it includes any gradient and texture.
vec4 shade_edge(Fragment fragment, Edge edge, Paint paint, float visibility, vec2 pixel) {
    uint flags = fragment.flags;
    float outset = HAS_BORDERS ? get_border_outset(flags, paint.border_width) : 0.0;
    bool has_area_coverage = edge.area >= 0.0;
    float outer = has_area_coverage ? edge.area : get_coverage(edge, outset, flags), inner = outer;
    float dash = 1.0;
    if (has_dash(flags)) {
        dash = edge.dash_coverage;
        if (dash < 0.0) {
            float position = edge.path_position + edge.path_radius * to_angle(edge.path_direction);
            dash = get_dash_coverage(fragment.dash, position, flags, fragment.extras_offset);
        }
    }

    float border = 0.0, glow = 0.0;
    if (HAS_BORDERS && paint.border_width > 0.0) {
        inner = get_coverage(edge, outset - paint.border_width, flags);
        border = (outer - inner) * dash;
        // In a gap, the fill extends to the true edge.
        if (has_dash(flags)) inner = mix(get_coverage(edge, 0.0, flags), inner, dash);
    } else if (has(flags, FLAG_STROKE)) {
        inner *= dash;
    }

    float dither_weight = has_gradient(flags) || has_point_colors(flags) ? inner : 0.0;
    if (has_glow(flags)) {
        float falloff = 1.0 - saturate((edge.distance - outset) / paint.glow_width);
        glow = falloff * falloff * (1.0 - outer) * dash;
        dither_weight += 1.0 - outer;
    }
    vec3 weights = vec3(inner * edge.alpha, border * edge.alpha, glow) * visibility;
    vec4 color = paint.fill_color * weights.x + paint.border_color * weights.y + paint.glow_color * weights.z;
    if (HAS_EFFECTS && dither_weight > 0.0 && has(flags, STYLE_DITHER))
        color = dither(color, pixel, dither_weight * visibility);
    return color;
}
