#version 450
// Meshes. Retained ones repeat their vertices for each instance; in a run of immediate ones, each vertex
// names its own.

#extension GL_EXT_control_flow_attributes : require

#include "lib/resources.glsl"
#include "lib/math.glsl"
#include "lib/color.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uint own_instance;

layout(location = 0) out vec3 v_position;
layout(location = 1) out vec3 v_normal;
layout(location = 2) out vec2 v_uv;
layout(location = 3) flat out vec4 v_color;
layout(location = 4) flat out uvec3 v_ids;
// Below 0 draws only back-facing triangles, above 0 only front-facing ones, and 0 both.
layout(location = 5) flat out float v_facing;

void main() {
uint slot = uint(gl_InstanceIndex) * draw.quads_per_instance + own_instance;
    MeshInstance instance = load_mesh_instance(draw.base_offset + MESH_INSTANCE_WORDS * (slot >> 1));
    v_position = mat3(instance.x, instance.y, instance.z) * position + (instance.translation - view.pivot);
    // The cofactors are the inverse transpose but for a scale, and survive a matrix that flattens.
    v_normal =
        mat3(cross(instance.y, instance.z), cross(instance.z, instance.x), cross(instance.x, instance.y)) * normal;
    v_uv = uv;
    v_color = convert_straight_color(unpackUnorm4x8(instance.color));
    v_ids = uvec3(instance.texture, instance.lighting, instance.flags);
    bool is_mirrored = has(view.flags, VIEW_MIRRORED) != (dot(instance.x, cross(instance.y, instance.z)) < 0.0);
    v_facing = !has(instance.flags, MESH_TWO_PASSES) ? 0.0 : has(slot, 1u) != is_mirrored ? 1.0 : -1.0;

    vec4 pixel = view.pixel_from_world * vec4(v_position, 1.0);
    gl_Position = vec4(pixel.xy * view.clip_scale + view.clip_offset * pixel.w, pixel.zw);
}
