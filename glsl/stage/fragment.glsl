// The inputs and outputs of a shape pipeline's fragment stage.
//
// BINDLESS: textures come from one array. INPUT_ATTACHMENT: the scene's depth is an input attachment.
// FILL_SHADER: a user's function multiplies the fill.
#ifdef BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
#endif
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/library.glsl"
#include "lib/texture.glsl"

#define VARYING in
#include "stage/varyings.glsl"

layout(location = 0) out vec4 out_color;

#ifdef FILL_SHADER
// spirv-build appends it. It returns sRGB with straight alpha.
vec4 fill(vec2 uv, float time, vec4 params);
#endif

#ifdef INPUT_ATTACHMENT
layout(input_attachment_index = 0, set = 1, binding = 0) uniform subpassInput scene_depth;
float load_scene_depth() { return subpassLoad(scene_depth).r; }
#else
layout(set = 1, binding = 0) uniform texture2D scene_depth;
float load_scene_depth() {
    return texelFetch(scene_depth, min(ivec2(gl_FragCoord.xy), textureSize(scene_depth, 0) - 1), 0).r;
}
#endif

// Sets the point and the mapping's derivative from homogeneous shape coordinates and their derivatives.
Fragment locate_fragment(Fragment fragment, vec3 point, vec3 x_derivative, vec3 y_derivative) {
    fragment.point = point.xy / point.z;
    mat2 derivative =
        mat2(x_derivative.xy - fragment.point * x_derivative.z, y_derivative.xy - fragment.point * y_derivative.z)
        / point.z;
    // Deep inside a huge shape, coordinates are too coarse to have a derivative.
    if (abs(determinant(derivative)) > TINY * TINY) {
        fragment.shape_from_pixel = derivative;
        fragment.pixel_from_shape = inverse(derivative);
    }
    return fragment;
}

// Derivatives are taken here, before any branch that can diverge within a primitive.
Fragment read_fragment() {
    Fragment fragment =
        Fragment(v_flags, v_geometry, vec2(0.0), mat2(1.0), mat2(1.0), Dash(0.0, 0.0, 0.0, vec2(0.0)), 0u);
#ifdef FEATURE_PROJECTIVE
    vec3 point = v_point_and_depth.xyz;
    fragment.point = point.xy / point.z;
    if (is_projective(v_flags)) fragment = locate_fragment(fragment, point, dFdx(point), dFdy(point));
#else
    fragment.point = into_frame(gl_FragCoord.xy - v_origin_and_axis.xy, v_origin_and_axis.zw);
    if (has(v_flags, FLAG_MIRRORED)) fragment.point.y = -fragment.point.y;
#endif
#ifdef FEATURE_EFFECTS
    vec3 dash = uintBitsToFloat(v_dash.xyz);
    fragment.dash = Dash(dash.x, dash.y, dash.z, unpackSnorm2x16(v_dash.w));
#endif
#ifdef FEATURE_HARD_EDGES
    fragment.extras_offset = v_extras_offset;
#endif
    return fragment;
}

vec2 divide_by_w(vec2 coordinates) {
#ifdef FEATURE_PROJECTIVE
    coordinates /= v_point_and_depth.z;
#endif
    return coordinates;
}

#ifdef FEATURE_TEXTURES
vec4 sample_fill(Fragment fragment) {
    vec4 color = vec4(1.0);
    vec2 uv = divide_by_w(v_texture_coordinates);
    if (v_texture != 0u) {
        TexturePoint point =
            TexturePoint(uv, mat2(0.0), ivec4(0), HAS_SPRITES && get_shape(fragment.flags) == SHAPE_SPRITE);
        if (point.is_in_texels) {
            Sprite sprite = unpack_sprite(fragment);
            point.coordinates = vec2(sprite.texel_range.xy) + fragment.point * sprite.texel_scale;
            point.texel_range = sprite.texel_range;
        }
        if (has(v_texture, TEXTURE_MIPMAPPED))
            point.derivatives = mat2(dFdx(point.coordinates), dFdy(point.coordinates));
        color = sample_texture(v_texture, point);
    }
#ifdef FILL_SHADER
    // A culled shape with no fill shader, and so with no extras, may lie between two that have one.
    if (!has(fragment.flags, FLAG_STROKE) && fragment.extras_offset != 0u) {
        vec4 custom = max(
            fill(uv, view.time, load_mapping(load_style_extras(fragment.extras_offset).mapping_offset).params), 0.0);
        color *= convert_straight_color(vec4(custom.rgb, min(custom.a, 1.0)));
    }
#endif
    return color;
}
#endif

float read_border_width() {
#ifdef FEATURE_BORDERS
    return unpackHalf2x16(v_border_and_glow_widths).x;
#else
    return 0.0;
#endif
}

// The fill colour of the result includes the gradient and the texture at this fragment.
Paint read_paint(Fragment fragment) {
    Paint paint = Paint(unpack_color(v_fill_color), vec4(0.0), vec4(0.0), uvec2(0u), 0.0, 0.0);
#ifdef FEATURE_BORDERS
    vec2 widths = unpackHalf2x16(v_border_and_glow_widths);
    paint.border_color = unpack_color(v_border_color);
    paint.border_width = widths.x;
    paint.glow_width = widths.y;
#endif
#ifdef FEATURE_EFFECTS
    paint.glow_color = unpack_color(v_glow_color);
    if (has_gradient(fragment.flags)) {
        vec2 coordinates = divide_by_w(v_gradient_coordinates);
        mat2 derivatives =
            has_extended_gradient(fragment.flags) ? mat2(dFdx(coordinates), dFdy(coordinates)) : mat2(0.0);
        vec4 color = evaluate_gradient(fragment.flags, fragment.extras_offset,
                                       uvec2(v_fill_color.y, v_gradient_end_color), coordinates, derivatives);
        paint.fill_color = paint.fill_color.rrrg * convert_premultiplied_color(color);
    }
#endif
#ifdef FEATURE_TEXTURES
    paint.fill_color *= sample_fill(fragment);
#endif
    return paint;
}

// The product of the clip, the near and far planes, and the depth fade.
float get_visibility(Fragment fragment) {
    float visibility = 1.0;
    if (HAS_HARD_EDGES && has(fragment.flags, STYLE_CLIP))
        visibility = get_clip_coverage(fragment.extras_offset, gl_FragCoord.xy);
#ifdef FEATURE_PROJECTIVE
    float depth = v_point_and_depth.w;
    if (v_depth_fade != 0u)
        visibility *=
            get_depth_fade(fragment.flags, gl_FragCoord.xy, depth, load_scene_depth(), uintBitsToFloat(v_depth_fade));
    // The rasteriser cannot clip a shape that is not depth-tested, since its quad lies on the near plane.
    if (!(v_point_and_depth.z > 0.0 && (is_depth_in_range(depth) || has(fragment.flags, FLAG_DEPTH_CLIPPED))))
        visibility = 0.0;
#endif
    return visibility;
}

// Nothing is discarded: a pixel outside the shape blends zero, which is as fast and keeps early depth tests.
void write_color(Fragment fragment, Paint paint, Edge edge, float visibility) {
    vec4 color = shade_edge(fragment, edge, paint, visibility, gl_FragCoord.xy);
    // Extreme numbers must affect only their own shape, and a NaN would stay in a float target.
    bool can_overflow = HAS_PROJECTIVE || HAS_CONICS || HAS_EFFECTS || HAS_TEXTURES || HAS_PATHS;
    // Only a texture or a fill shader can affect one channel alone.
    float probe = HAS_TEXTURES ? color.r + color.g + color.b + color.a : color.a;
    out_color = !can_overflow || is_finite(probe) ? color : vec4(0.0);
}
