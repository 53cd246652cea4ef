// The input and the output of a shape's `measure_*` function in the fragment stage.

struct Fragment {
    // See shape_desc.glsl.
    uint flags;
    uvec4 geometry;
    // The pixel's centre in shape space.
    vec2 point;
    // The mapping's derivative there and its inverse. Only with FLAG_PROJECTIVE; the functions below use them.
    mat2 shape_from_pixel, pixel_from_shape;
    Dash dash;
    uint extras_offset;
};

// Takes a vector of shape space to one whose length is in pixels.
vec2 to_pixels(Fragment fragment, vec2 v) { return HAS_PROJECTIVE ? fragment.pixel_from_shape * v : v; }

// Pixels per shape unit, measured across an edge with this unit normal.
float get_pixels_across(Fragment fragment, vec2 normal) {
    vec2 gradient = normal * fragment.shape_from_pixel;
    return HAS_PROJECTIVE ? inversesqrt(dot(gradient, gradient)) : 1.0;
}

// The same across edges that are perpendicular to X and to Y.
vec2 get_axis_scales(Fragment fragment) {
    return vec2(get_pixels_across(fragment, vec2(1.0, 0.0)), get_pixels_across(fragment, vec2(0.0, 1.0)));
}

// Distances are in pixels, and negative inside.
struct Edge {
    float distance;
    // The distances to two slabs that contain the shape, and their half widths. A distance alone overstates the
    // coverage at a sharp corner, and of anything thinner than a pixel.
    vec2 slabs, half_extents;
    // The coverage where it is computed directly, otherwise negative.
    float area;
    // Compensates for drawing a hairline one pixel wide.
    float alpha;
    // The position along the outline, for dashes, is this plus `path_radius` times the angle of `path_direction`.
    // All curves share one arctangent that way.
    float path_position, path_radius;
    vec2 path_direction;
    // The dash coverage where the shape computes it itself, otherwise negative.
    float dash_coverage;
    // The premultiplied sRGB colour of a polyline that has one for each point.
    vec4 point_color;
};

const Edge NO_EDGE = Edge(HUGE, vec2(-HUGE), vec2(HUGE), -1.0, 1.0, 0.0, 0.0, vec2(0.0), -1.0, vec4(1.0));

// The edge of a shape that computes its coverage directly, and has no outline to dash.
Edge make_area_edge(float area) {
    Edge edge = NO_EDGE;
    edge.area = area;
    edge.dash_coverage = 1.0;
    return edge;
}

// The linear coverage of a pixel whose centre is at this signed distance from a straight edge.
float get_edge_coverage(float distance) { return saturate(0.5 - distance); }

// The half width at which a stroke is drawn. A hairline is one pixel wide, and fainter.
float get_drawn_half_width(float half_width, uint flags) {
    return is_aliased(flags) ? half_width : max(half_width, 0.5);
}

// The edge of a stroke whose centre line is `center_distance` pixels away.
Edge make_stroke_edge(float center_distance, float half_width, uint flags) {
    Edge edge = NO_EDGE;
    float drawn_half_width = get_drawn_half_width(half_width, flags);
    edge.distance = abs(center_distance) - drawn_half_width;
    edge.alpha = half_width / max(drawn_half_width, TINY);
    return edge;
}

// The coverage of the shape with its edge moved outwards by `growth` pixels.
float get_coverage(Edge edge, float growth, uint flags) {
    float distance = edge.distance - growth;
    vec2 slab_coverage = saturate(min(0.5 + growth - edge.slabs, 2.0 * (edge.half_extents + growth)));
    return is_aliased(flags) ? float(distance < 0.0)
                             : min(get_edge_coverage(distance), slab_coverage.x * slab_coverage.y);
}
