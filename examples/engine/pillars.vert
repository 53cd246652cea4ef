#version 450
// An instance is one face of a box. Box 0 is the floor.

layout(push_constant) uniform Camera { mat4 clip_from_world; };
layout(location = 0) out vec3 color;

void main() {
    int box = gl_InstanceIndex / 6, axis = gl_InstanceIndex % 3;
    vec3 face = vec3(gl_InstanceIndex % 2, gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    vec3 corner = axis == 0 ? face : axis == 1 ? face.zxy : face.yzx;
    float angle = 1.2566 * float(box);
    vec3 center = box == 0 ? vec3(0.0, -0.1, 0.0) : vec3(3.0 * cos(angle), 1.2, 3.0 * sin(angle));
    vec3 half_size = box == 0 ? vec3(6.0, 0.1, 6.0) : vec3(0.35, 1.2, 0.35);
    gl_Position = clip_from_world * vec4(center + corner * half_size, 1.0);
    color = vec3(0.5, 0.6, 0.9) * (box == 0 ? 0.04 : vec3(0.1, 0.4, 0.2)[axis]);
}
