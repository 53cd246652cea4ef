#version 450
// Discs of one colour under a similarity. A border has the fill's colour, so it only adds to the radius.
#define HAS_OWN_VARYINGS
#include "stage/vertex.glsl"

// The centre, and the distance from it at which the coverage reaches zero.
layout(location = 0) flat out vec3 v_center_and_extent;
layout(location = 1) flat out vec4 v_color;

// Up to this extent, one triangle shades about as many 2 x 2 blocks as two do, since theirs overlap on the diagonal.
const float MAX_TRIANGLE_EXTENT = 5.0;

// A corner of the triangle round the unit circle. The fourth repeats the third, which culls the quad's second half.
vec2 get_triangle_corner(uint corner) {
    return corner == 0u ? vec2(0.0, -2.0) : vec2(corner >= 2u ? SQRT_3 : -SQRT_3, 1.0);
}

void main() {
    Primitive primitive;
    Placement placement;
    if (!begin_quad(primitive, placement)) return;
    ScreenMap map = placement.map;
    float radius = load_float(primitive.geometry_offset) * map.unit;
    if (!is_valid_size(radius + 0.0)) return;
    radius += get_border_outset(primitive.style);

    float drawn_radius = max(radius, 1.0), extent = drawn_radius + view.margin;
    vec4 viewport = vec4(view.viewport_min, view.viewport_max),
         bounds = intersect_bounds(make_bounds(map.anchor, vec2(extent)), viewport);
    if (!has_area(bounds)) return;
    bool is_triangle =
        extent <= MAX_TRIANGLE_EXTENT && min2(min(map.anchor - viewport.xy, viewport.zw - map.anchor)) >= 2.0 * extent;
    vec2 pixel = is_triangle ? map.anchor + extent * get_triangle_corner(get_corner_index())
                             : get_corner(bounds, get_corner_index());
    gl_Position = compute_position(primitive.style, map, pixel, 0.0);
    v_center_and_extent = vec3(map.anchor, drawn_radius + 0.5);
    Colors colors = read_colors(primitive);
    float alpha = get_small_disc_alpha(radius) * colors.fill_alpha;
    v_color = convert_color(colors, colors.fill_color, alpha, has(primitive.style.flags, STYLE_ADDITIVE));
}
