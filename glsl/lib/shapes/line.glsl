// Lines and capsules. One of constant width is a box; one that narrows with distance has its own distance function.

bool is_tapered(Placement placement) {
    return HAS_PROJECTIVE
        && abs(placement.line.half_widths.x - placement.line.half_widths.y) * placement.map.unit > 1e-3;
}

BoxDesc describe_line(Primitive primitive, Placement placement) {
    ScreenMap map = placement.map;
    LinePlacement line = placement.line;
    uint flags = primitive.style.flags, cap = is_stroke(primitive) ? get_cap(flags) : CAP_ROUND;
    float half_length = line.half_length * map.unit;
    float half_width = max2(line.half_widths) * map.unit, alpha = 1.0;
    if (is_stroke(primitive) && !is_aliased(flags) && !is_tapered(placement)) {
        // A hairline is drawn one pixel wide, and fainter. A dot is widened in both directions.
        float drawn_half_width = max(half_width, 0.5 / get_origin_scales(map).y);
        alpha = half_width / drawn_half_width
            * (cap == CAP_BUTT ? 1.0 : (half_length + half_width) / (half_length + drawn_half_width));
        half_width = drawn_half_width;
    }
    vec2 half_size = vec2(half_length + (cap == CAP_BUTT ? 0.0 : half_width), half_width);
    BoxDesc desc = make_box_desc(half_size, cap == CAP_ROUND ? half_width : 0.0);
    desc.alpha = alpha;
    return desc;
}

// Adds what a line has beyond its box.
ShapeDesc finish_line(Primitive primitive, Placement placement, ShapeDesc desc) {
    LinePlacement line = placement.line;
    float half_length = line.half_length * placement.map.unit;
    vec2 half_widths = line.half_widths * placement.map.unit;
    if (line.is_depth_clipped) {
        desc.flags = FLAG_DEPTH_CLIPPED;
        // The stroke is a cylinder, whose near side is a radius in front of its axis.
        desc.depth_bias = min2(half_widths);
    }
    if (is_stroke(primitive)) {
        float scale = desc.dash_path.stretch.scale * get_box_metric(desc.dash_path.stretch.skew).x;
        desc.dash_path = DashPath(Stretch(scale, vec2(0.0)), -half_length - line.clipped.skipped_length, 0.0);
    }
    if (is_tapered(placement)) {
        desc.shape = SHAPE_TAPERED_LINE;
        desc.geometry = floatBitsToUint(vec4(half_length, half_widths, 0.0));
        desc.pixel_padding = 0.5;
    }
    return desc;
}

// The geometry is the half length, and the half widths at the start and at the end. Shape units are pixels.
Edge measure_tapered_line(Fragment fragment) {
    float half_length = uintBitsToFloat(fragment.geometry.x);
    vec2 half_widths = uintBitsToFloat(fragment.geometry.yz), point = vec2(fragment.point.x, abs(fragment.point.y));
    bool is_stroke = has(fragment.flags, FLAG_STROKE);
    uint cap = is_stroke ? get_cap(fragment.flags) : CAP_ROUND;
    float slope = (half_widths.y - half_widths.x) / max(2.0 * half_length, TINY), x = point.x;
    // A round line is a union of discs. This is the centre of the one that extends furthest towards the pixel.
    if (cap == CAP_ROUND) x = abs(slope) >= 1.0 ? slope * HUGE : x + point.y * slope * inversesqrt(1.0 - slope * slope);
    x = clamp(x, -half_length, half_length);
    float half_width = 0.5 * (half_widths.x + half_widths.y) + slope * x;
    float center_distance = cap == CAP_ROUND ? distance(point, vec2(x, 0.0)) : point.y;
    Edge edge = make_stroke_edge(center_distance, half_width, is_stroke ? fragment.flags : STYLE_ALIASED);
    if (cap != CAP_ROUND) {
        edge.slabs = vec2(abs(point.x) - half_length - (cap == CAP_SQUARE ? half_width : 0.0), edge.distance);
        edge.distance = measure_rounded_corner(edge.slabs, 0.0);
    }
    if (has_dash(fragment.flags)) {
        float radius = max2(half_widths);
        Box capsule = Box(vec2(half_length + radius, radius), vec4(radius), 0.0);
        edge.path_position = point.x;
        if (!is_stroke) edge = set_box_path_position(edge, capsule, fragment.point, vec2(0.0));
    }
    return edge;
}
