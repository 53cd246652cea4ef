#version 450
// Borderless rectangles with sharp corners, textured or not, and the canvas's sprites and triangles.
#include "stage/vertex.glsl"

void main() {
    Primitive primitive;
    Placement placement;
    if (!begin_quad(primitive, placement)) return;
    ShapeDesc desc = is_sprite(primitive) ? describe_sprite(primitive, placement)
                                          : describe_box(primitive, placement.map, describe_rect(primitive, placement));
    write_shape(primitive, placement.map, desc);
    emit_vertex(primitive, placement, desc, find_corner(primitive, placement, desc, get_corner_index()));
}
