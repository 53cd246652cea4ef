// The chunk of records, the view block and the push constants.

layout(set = 3, binding = 0, std430) readonly restrict buffer Chunk { uint words[]; };

uint load_uint(uint offset) { return words[offset]; }
float load_float(uint offset) { return uintBitsToFloat(words[offset]); }
vec2 load_vec2(uint offset) { return vec2(load_float(offset), load_float(offset + 1u)); }
vec3 load_vec3(uint offset) { return vec3(load_vec2(offset), load_float(offset + 2u)); }
vec4 load_vec4(uint offset) { return vec4(load_vec2(offset), load_vec2(offset + 2u)); }
mat4 load_mat4(uint offset) {
    return mat4(load_vec4(offset), load_vec4(offset + 4u), load_vec4(offset + 8u), load_vec4(offset + 12u));
}

#include "lib/interface.glsl"

layout(set = 2, binding = 1, std140) uniform View { ViewBlock view_block; };
// Only the vertex stage may read it.
layout(push_constant) uniform Draw { DrawBlock draw; };

// A load keeps a compiler from turning its branch into a select. With this copy, no branch contains one.
ViewBlock view = view_block;
