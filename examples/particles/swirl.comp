#version 450
// Moves each particle along its orbit in a spiral galaxy, and writes how many there are.

#include "buffer_shapes.glsl"

layout(local_size_x = 128) in;
layout(binding = 0, std430) writeonly buffer Particles {
    BufferCount count;
    BufferDisc discs[];
};
layout(push_constant) uniform Step { float time; uint capacity; };

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint mixed = (state ^ state >> 15) * 0x2c1b3c6du;
    return float((mixed ^ mixed >> 13) * 0x297a2d39u >> 8) / 16777216.0;
}

void main() {
    uint index = gl_GlobalInvocationID.x, state = index;
    // They are born over the first two seconds, and only the device knows how many there are so far.
    uint born = min(uint(float(capacity) * min(0.5 * time, 1.0)), capacity);
    if (index == 0u) count = buffer_count(born);
    if (index >= born) return;

    float radius = 10.0 * pow(random(state), 0.8), phase = 6.2831853 * random(state) + time / (0.6 + 0.3 * radius);
    // Ellipses that each lie a little further round crowd together into arms.
    float tilt = 0.75 * radius + 0.05 * time;
    vec2 at = mat2(cos(tilt), sin(tilt), -sin(tilt), cos(tilt)) * (radius * vec2(cos(phase), 0.75 * sin(phase)));
    at += 0.4 * (vec2(random(state), random(state)) - 0.5);
    float height = (random(state) + random(state) - 1.0) * (0.1 + 0.8 * exp(-radius));
    vec3 color = mix(vec3(1.0, 0.55, 0.25), vec3(0.2, 0.45, 1.0), smoothstep(0.0, 6.0, radius + random(state)));
    float alpha = clamp(1e5 / float(capacity), 0.02, 1.0) * smoothstep(10.5, 6.0, radius);
    discs[index] = BufferDisc(at.x, height, at.y, 0.8, packUnorm4x8(vec4(color, alpha)));
}
