#version 450
// Small text, from each glyph's coverage table.
#include "stage/vertex.glsl"

void main() {
    Primitive primitive;
    Placement placement;
    if (!begin_quad(primitive, placement)) return;
    ShapeDesc desc = describe_glyph(primitive, placement);
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, find_shape_corner(primitive, placement, desc, get_corner_index()));
}
