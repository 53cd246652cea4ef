#version 450
// Paths, long polylines and large text, as tiles.
#include "stage/fragment.glsl"
#include "paths/fragment.glsl"

void main() {
    Paint paint;
    float visibility;
    if (!begin_path_fragment(paint, visibility)) return;
    Edge edge =
        HAS_GLYPHS && get_shape(fragment.flags) == SHAPE_GLYPH ? measure_glyph(fragment) : measure_flat_path(paint);
    write_color(fragment, apply_point_color(paint, edge), edge, visibility);
}
