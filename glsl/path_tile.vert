#version 450
// Paths, long polylines and large text, as tiles.
#include "stage/vertex.glsl"
#include "paths/vertex.glsl"

void main() {
    if (!begin_quad(primitive, placement)) return;
    Corner corner;
    if (is_table_glyph()) {
        desc = describe_glyph(primitive, placement);
        corner = find_shape_corner(primitive, placement, desc, get_corner_index());
    } else {
        corner = build_flat_path_quad();
    }
    write_path_varyings();
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, corner);
}
