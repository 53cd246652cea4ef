#version 450
// Any interleaving of paths with the other families.
#include "stage/vertex.glsl"
#include "paths/vertex.glsl"

void main() {
    if (!begin_quad(primitive, placement)) return;
    Corner corner;
    if (primitive.kind == KIND_SPACE_SEGMENTS) {
        corner = build_space_segment_quad();
    } else if (primitive.kind >= KIND_GLYPHS && !placement.is_line && !is_table_glyph()) {
        corner = build_flat_path_quad();
    } else {
        desc = describe_shape(primitive, placement);
        corner = find_corner(primitive, placement, desc, get_corner_index());
    }
    write_path_varyings();
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, corner);
}
