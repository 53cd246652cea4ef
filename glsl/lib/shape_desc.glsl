// What a kind's `describe_*` function computes in the vertex stage.

// The distance function that the fragment stage runs.
const uint SHAPE_BOX = 0u;
const uint SHAPE_BOX_WITH_CORNERS = 1u;
const uint SHAPE_ELLIPSE = 2u;
const uint SHAPE_ARC = 3u;
const uint SHAPE_SECTOR = 4u;
const uint SHAPE_TAPERED_LINE = 5u;
const uint SHAPE_SHADOW = 6u;
const uint SHAPE_POLYGON = 7u;
const uint SHAPE_POLYLINE = 8u;
const uint SHAPE_SPRITE = 9u;
const uint SHAPE_GLYPH = 10u;
// Paths take the highest values.
const uint SHAPE_FILLED_TILE = 27u;
const uint SHAPE_STROKED_TILE = 28u;
const uint SHAPE_PLOT_TILE = 29u;
const uint SHAPE_FLAT_SEGMENT = 30u;
const uint SHAPE_SPACE_SEGMENT = 31u;

// The flags word of a fragment has the low STYLE flags, then these, then the SHAPE.
const uint FLAG_STYLE_MASK = 0xffffu;
const uint FLAG_STROKE = 1u << 16;
// The width is the same in every direction on the screen, and not in the plane.
const uint FLAG_WIDTH_IN_PX = 1u << 17;
// The mapping is not a similarity.
const uint FLAG_PROJECTIVE = 1u << 18;
// Pixel widths extend so far from an ellipse that a first-order distance would be visibly wrong.
const uint FLAG_EXACT_DISTANCE = 1u << 19;
// The near and far planes have been applied.
const uint FLAG_DEPTH_CLIPPED = 1u << 20;
const uint FLAG_MIRRORED = 1u << 21;
const uint FLAG_CLOSED = 1u << 22;
const uint FLAG_EVEN_ODD = 1u << 23;
// A fill's tile is inside where X is less than on all of its segments, and where it is greater.
const uint FLAG_INSIDE_BEFORE = 1u << 24, FLAG_INSIDE_AFTER = 1u << 25;
// The colours of the path's points multiply a stroke, and its glow. The second reuses a fill's bit.
const uint FLAG_POINT_COLORS = 1u << 26, FLAG_GLOW_HAS_POINT_COLORS = 1u << 25;
const uint SHAPE_SHIFT = 27u;

uint get_shape(uint flags) { return flags >> SHAPE_SHIFT; }
bool is_projective(uint flags) { return HAS_PROJECTIVE && has(flags, FLAG_PROJECTIVE); }

// The outline along which dashes are measured.
struct DashPath {
    // Takes the fragment stage's path positions to pixels.
    Stretch stretch;
    // The path position of the start, and the length of a closed outline; 0 for an open one.
    float start, closed_length;
};

// Lengths are in shape space unless they are called pixels.
struct ShapeDesc {
    uint shape, flags;
    // The parameters of the distance function, in the layout of the shape's own struct.
    uvec4 geometry;
    // The fragment stage measures from this point.
    vec2 origin;
    // The quad covers `bounds` and `pixel_padding` more, besides the style's padding.
    vec4 bounds;
    float pixel_padding;
    // The half size of an empty region at the centre, which a primitive with several quads leaves out.
    vec2 hole_half_size;
    // The box that a texture or a radial gradient spans.
    vec2 paint_center, paint_half_size;
    // Takes shape space to the space of `paint_center`.
    mat3x2 paint_from_shape;
    // The shape's range along a linear gradient's direction.
    vec2 gradient_extent;
    DashPath dash_path;
    // Compensates for drawing a sub-pixel shape larger than it is.
    float alpha;
    // Pixels to add to the depth bias.
    float depth_bias;
    // The top of the paint box is towards +Y whatever the view, as in a glyph.
    bool is_paint_y_up;
    bool is_visible;
};

// A shape that fills a box round the origin.
ShapeDesc make_shape_desc(uint shape, vec2 half_size) {
    return ShapeDesc(shape, 0u, uvec4(0u), vec2(0.0), vec4(-half_size, half_size), 0.0, vec2(0.0), vec2(0.0), half_size,
                     mat3x2(1.0), vec2(0.0), DashPath(NO_STRETCH, 0.0, 0.0), 1.0, 0.0, false, true);
}

// A stroke's half width is in shape units, unless the mapping is projective and the width is in px.
struct HalfWidth {
    float value;
    bool is_in_pixels;
};

HalfWidth get_half_width(Primitive primitive, Placement placement, float width) {
    bool is_in_px = has(primitive.flags, HEADER_WIDTH_IN_PX);
    return HalfWidth(0.5 * width * (is_in_px ? view.scale : placement.world_unit),
                     is_in_px && placement.map.is_projective);
}

// Extends the bounds by `factor` half widths, and at least as far as a hairline is drawn.
ShapeDesc add_stroke_padding(ShapeDesc desc, ScreenMap map, HalfWidth half_width, float factor) {
    float plane_part = half_width.is_in_pixels ? 0.0 : half_width.value;
    desc.flags |= flag_if(half_width.is_in_pixels, FLAG_WIDTH_IN_PX);
    desc.bounds = grow_bounds(desc.bounds, vec2(plane_part * factor));
    desc.hole_half_size -= plane_part * factor;
    desc.pixel_padding += factor * max(half_width.value - plane_part, map.is_projective ? 0.5 : 0.5 - plane_part);
    return desc;
}

// The stretch at the shape's origin serves its whole outline, which keeps the pattern continuous under perspective.
Stretch get_dash_stretch(ScreenMap map) { return HAS_PROJECTIVE ? compute_stretch(map.origin_jacobian) : NO_STRETCH; }

vec2 get_gradient_direction(Style style) { return load_gradient_record(get_gradient_offset(style)).direction; }
