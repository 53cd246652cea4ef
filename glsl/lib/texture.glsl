// Samples the texture that a texture word names. Results are premultiplied, and in the target's colour space.

layout(set = 0, binding = 0) uniform sampler samplers[3];
#ifdef BINDLESS
layout(set = 0, binding = 1) uniform texture2D textures[];
#define IMAGE(word) textures[nonuniformEXT((word) & TEXTURE_SLOT)]
#define SAMPLED(word, wrap) nonuniformEXT(sampler2D(IMAGE(word), samplers[wrap]))
#else
layout(set = 0, binding = 1) uniform texture2D bound_texture;
#define IMAGE(word) bound_texture
#define SAMPLED(word, wrap) sampler2D(bound_texture, samplers[wrap])
#endif

vec4 convert_texel(uint word, vec4 texel) {
    bool is_linear = has(word, TEXTURE_LINEAR_LIGHT), is_straight = has(word, TEXTURE_STRAIGHT_ALPHA);
    if (is_linear == has(view.flags, VIEW_LINEAR_LIGHT)) return is_straight ? premultiply(texel) : texel;
    // Additive content has more colour than alpha. Dividing by the larger of them preserves it.
    float weight = is_straight || is_linear ? texel.a : max(texel.a, max(texel.r, max2(texel.gb)));
    vec3 straight = max(is_straight ? texel.rgb : texel.rgb / max(weight, 1e-6), 0.0);
    return vec4((is_linear ? encode_srgb(straight) : decode_srgb(straight)) * weight, texel.a);
}

// Where to sample.
struct TexturePoint {
    // From 0 to 1 across the texture, or in texels.
    vec2 coordinates;
    // Their change to the next pixel in X and in Y.
    mat2 derivatives;
    // For coordinates in texels: the first and the last texel that may be read.
    ivec4 texel_range;
    bool is_in_texels;
};

vec4 fetch_nearest(uint word, TexturePoint point) {
    // A pixel centre exactly between two texels takes the later one, however the arithmetic rounded.
    const float TIE_BIAS = 1.0 / 2048.0;
    vec2 index = floor(point.coordinates + TIE_BIAS);
    if (!point.is_in_texels) {
        vec2 size = vec2(textureSize(IMAGE(word), 0));
        index = floor(point.coordinates * size + TIE_BIAS);
        point.texel_range = ivec4(0, 0, size - 1.0);
        uint wrap = get_field(word, TEXTURE_WRAP);
        vec2 tile = wrap == WRAP_CLAMP ? vec2(0.0) : floor((index + 0.5) / size);
        index -= tile * size;
        if (wrap == WRAP_MIRROR) index = mix(index, size - 1.0 - index, mod(tile, 2.0));
    }
    // The float clamp keeps the conversion defined, and the integer clamp keeps even a NaN within the range.
    return texelFetch(IMAGE(word), clamp(ivec2(clamp(index, 0.0, 65536.0)), point.texel_range.xy, point.texel_range.zw),
                      0);
}

vec4 sample_filtered(uint word, TexturePoint point) {
    vec2 uv = point.coordinates;
    float level = 0.0;
    if (point.is_in_texels || has(word, TEXTURE_MIPMAPPED)) {
        vec2 size = vec2(textureSize(IMAGE(word), 0)), texels_per_unit = point.is_in_texels ? vec2(1.0) : size;
        vec2 x_step = point.derivatives[0] * texels_per_unit, y_step = point.derivatives[1] * texels_per_unit;
        if (has(word, TEXTURE_MIPMAPPED)) level = 0.5 * log2(max(max(dot(x_step, x_step), dot(y_step, y_step)), 1.0));
        if (point.is_in_texels) {
            vec4 source = vec4(point.texel_range + ivec4(0, 0, 1, 1));
            vec2 source_size = source.zw - source.xy, level_size = size;
            if (level > 0.0) {
                // A part of the texture uses only the levels that have a whole texel within it.
                vec2 max_levels = mix(floor(log2(source_size)) - 1.0, vec2(HUGE), equal(source_size, size));
                level = min(level, max(min2(max_levels), 0.0));
                level_size = max(floor(size * exp2(-ceil(level))), 1.0);
            }
            source *= (level_size / size).xyxy;
            vec2 first = ceil(source.xy - 1e-3) + 0.5, last = floor(source.zw + 1e-3) - 0.5;
            uv = min(max(uv * (level_size / size), first), last) / level_size;
        }
    }
    // The indices are constant, since dynamic indexing of samplers is an optional feature.
    uint wrap = get_field(word, TEXTURE_WRAP);
    return wrap == WRAP_CLAMP ? textureLod(SAMPLED(word, 0), uv, level)
        : wrap == WRAP_REPEAT ? textureLod(SAMPLED(word, 1), uv, level)
                              : textureLod(SAMPLED(word, 2), uv, level);
}

vec4 sample_texture(uint word, TexturePoint point) {
    return convert_texel(word, has(word, TEXTURE_NEAREST) ? fetch_nearest(word, point) : sample_filtered(word, point));
}
