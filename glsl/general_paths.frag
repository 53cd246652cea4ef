#version 450
// Any interleaving of paths with the other families.
#include "stage/fragment.glsl"
#include "paths/fragment.glsl"

void main() {
    Paint paint;
    float visibility;
    if (!begin_path_fragment(paint, visibility)) return;
    Edge edge = !is_path(fragment.flags)                   ? measure_shape(fragment, paint.border_width)
        : get_shape(fragment.flags) == SHAPE_SPACE_SEGMENT ? measure_space_segment()
                                                           : measure_flat_path(paint);
    write_color(fragment, apply_point_color(paint, edge), edge, visibility);
}
