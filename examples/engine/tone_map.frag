#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform texture2D hdr;
layout(location = 0) out vec4 out_color;

void main() { out_color = vec4(1.0 - exp(-texelFetch(hdr, ivec2(gl_FragCoord.xy), 0).rgb), 1.0); }
