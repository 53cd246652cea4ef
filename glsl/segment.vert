#version 450
// Polylines with a quad for each segment: those in space, and opaque flat ones with long segments.
#include "stage/vertex.glsl"
#include "paths/vertex.glsl"

void main() {
    if (!begin_quad(primitive, placement)) return;
    Corner corner = primitive.kind == KIND_SPACE_SEGMENTS ? build_space_segment_quad() : build_flat_path_quad();
    write_path_varyings();
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, corner);
}
