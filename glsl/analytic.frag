#version 450
// Shapes that a distance function describes.
#include "stage/fragment.glsl"

void main() {
    Fragment fragment = read_fragment();
    Edge edge = measure_analytic_shape(fragment, read_border_width());
    write_color(fragment, read_paint(fragment), edge, get_visibility(fragment));
}
