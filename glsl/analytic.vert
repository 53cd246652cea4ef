#version 450
// Shapes that a distance function describes.
#include "stage/vertex.glsl"

void main() {
    Primitive primitive;
    Placement placement;
    if (!begin_quad(primitive, placement)) return;
    ShapeDesc desc = describe_analytic_shape(primitive, placement);
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, find_analytic_corner(primitive, placement, desc, get_corner_index()));
}
