#version 450
// Any interleaving of analytic shapes, sprites and small text, with every paint.
#include "stage/fragment.glsl"

void main() {
    Fragment fragment = read_fragment();
    Edge edge = measure_shape(fragment, read_border_width());
    write_color(fragment, read_paint(fragment), edge, get_visibility(fragment));
}
