#version 450
// Discs of one colour under a similarity.

layout(location = 0) flat in vec3 v_center_and_extent;
layout(location = 1) flat in vec4 v_color;

layout(location = 0) out vec4 out_color;

void main() {
    out_color = v_color * clamp(v_center_and_extent.z - distance(gl_FragCoord.xy, v_center_and_extent.xy), 0.0, 1.0);
}
