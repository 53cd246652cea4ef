#version 450
// Borderless rectangles with sharp corners, textured or not, and the canvas's sprites and triangles.
#include "stage/fragment.glsl"

void main() {
    Fragment fragment = read_fragment();
    Paint paint = read_paint(fragment);
    Edge edge = get_shape(fragment.flags) == SHAPE_SPRITE
        ? make_area_edge(1.0)
        : measure_rounded_box(fragment, unpack_box(fragment).half_size, 0.0);
    write_color(fragment, paint, edge, get_visibility(fragment));
}
