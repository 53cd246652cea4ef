#version 450
// Polylines with a quad for each segment: those in space, and opaque flat ones with long segments.
#include "stage/fragment.glsl"
#include "paths/fragment.glsl"

void main() {
    Paint paint;
    float visibility;
    if (!begin_path_fragment(paint, visibility)) return;
    Edge edge = get_shape(fragment.flags) == SHAPE_SPACE_SEGMENT ? measure_space_segment() : measure_flat_path(paint);
    write_color(fragment, apply_point_color(paint, edge), edge, visibility);
}
