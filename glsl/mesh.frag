#version 450
// Blinn-Phong, for each fragment.

#ifdef BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
#endif
#extension GL_EXT_samplerless_texture_functions : require

#extension GL_EXT_control_flow_attributes : require

#include "lib/resources.glsl"
#include "lib/math.glsl"
#include "lib/color.glsl"
#include "lib/texture.glsl"

layout(location = 0) in vec3 v_position;
layout(location = 1) in vec3 v_normal;
layout(location = 2) in vec2 v_uv;
layout(location = 3) flat in vec4 v_color;
layout(location = 4) flat in uvec3 v_ids;
layout(location = 5) flat in float v_facing;

layout(location = 0) out vec4 out_color;

vec3 convert_rgb(uint color) { return convert_straight_color(unpackUnorm4x8(color)).rgb; }
vec3 normalize_or_zero(vec3 v) { return v * inversesqrt(max(dot(v, v), TINY * TINY)); }

// `face` is perpendicular to the triangle, on either side.
vec3 compute_lighting(vec4 color, vec3 face) {
    Lighting lighting = load_lighting(v_ids.y);
    vec3 emissive = convert_rgb(lighting.emissive) * color.a;
    if (lighting.light_count == 0u) return color.rgb + emissive;

    vec3 to_eye = normalize_or_zero(view.eye.xyz - v_position * view.eye.w);
    // The side that shows is the front, whatever the winding.
    vec3 normal = normalize_or_zero(v_normal);
    normal *= nonzero_sign(dot(normal, face) * dot(face, to_eye));

    vec3 diffuse = vec3(0.0), specular = vec3(0.0);
    for (uint index = 0u; index < lighting.light_count; index++) {
        LightRecord light = load_light_record(lighting.lights + LIGHT_RECORD_WORDS * index);
        vec3 radiance = convert_rgb(light.color) * light.intensity;
        if (light.kind == LIGHT_KIND_AMBIENT) {
            diffuse += radiance;
            continue;
        }
        vec3 to_light = -light.direction;
        if (light.kind == LIGHT_KIND_POSITIONAL) {
            vec3 offset = (light.position - view.pivot) - v_position;
            float light_distance = length(offset);
            to_light = normalize_or_zero(offset);
            radiance *= smoothstep(light.cone.x, light.cone.y, dot(-to_light, light.direction));
            radiance /= max(dot(light.falloff, vec3(1.0, light_distance, light_distance * light_distance)), 1e-6);
        }
        float facing = dot(normal, to_light);
        if (facing <= 0.0) continue;
        diffuse += radiance * facing;
        specular += radiance * pow(max(dot(normal, normalize_or_zero(to_light + to_eye)), TINY), lighting.shininess);
    }
    return color.rgb * diffuse + convert_rgb(lighting.specular) * specular * color.a + emissive;
}

void main() {
    // Derivatives need every pixel of a block, so they come before any branch.
    vec3 face = cross(normalize_or_zero(dFdx(v_position)), normalize_or_zero(dFdy(v_position)));
    mat2 uv_derivatives = mat2(dFdx(v_uv), dFdy(v_uv));

    // Only translucent meshes have two passes, and they write no depth, so blending zero draws nothing.
    out_color = vec4(0.0);
    if (v_facing == (gl_FrontFacing ? -1.0 : 1.0)) return;

    vec4 color = v_color;
    if (HAS_TEXTURES && v_ids.x != 0u) {
        color *= sample_texture(v_ids.x, TexturePoint(v_uv, uv_derivatives, ivec4(0), false));
        // A cut-out must not leave its holes in the depth buffer.
        if (color.a * 255.0 < float(v_ids.z & MESH_ALPHA_CUTOFF) - 0.5) discard;
        if (has(v_ids.z, MESH_FORCE_OPAQUE)) color = vec4(color.rgb / max(color.a, TINY), 1.0);
    }
    vec3 lit = compute_lighting(color, face);
    // A NaN or an infinity would stay in a float target.
    out_color = vec4(is_finite(lit.r + lit.g + lit.b) ? min(lit, MAX_HALF_FLOAT) : vec3(0.0), color.a) * view.opacity;
}
