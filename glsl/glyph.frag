#version 450
// Small text, from each glyph's coverage table.
#include "stage/fragment.glsl"

void main() {
    Fragment fragment = read_fragment();
    Paint paint = read_paint(fragment);
    Edge edge = measure_glyph(fragment);
    write_color(fragment, paint, edge, get_visibility(fragment));
}
