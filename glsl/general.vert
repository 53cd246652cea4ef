#version 450
// Any interleaving of analytic shapes, sprites and small text, with every paint.
#include "stage/vertex.glsl"

void main() {
    Primitive primitive;
    Placement placement;
    if (!begin_quad(primitive, placement)) return;
    ShapeDesc desc = describe_shape(primitive, placement);
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, find_corner(primitive, placement, desc, get_corner_index()));
}
