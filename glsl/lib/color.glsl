// Colours arrive as sRGB with straight alpha, and leave premultiplied, in the target's colour space.

vec3 decode_srgb(vec3 c) {
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

vec3 encode_srgb(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}

vec4 premultiply(vec4 c) { return vec4(c.rgb * c.a, c.a); }

vec4 convert_straight_color(vec4 color) {
    [[dont_flatten]] if (has(view.flags, VIEW_LINEAR_LIGHT))
        color.rgb = decode_srgb(color.rgb);
    return premultiply(color);
}

// The sRGB curve applies to straight values only.
vec4 convert_premultiplied_color(vec4 color) {
    [[dont_flatten]] if (has(view.flags, VIEW_LINEAR_LIGHT))
        color.rgb = decode_srgb(color.rgb / max(color.a, 1e-6)) * color.a;
    return color;
}

vec4 unpack_bytes(uint word) { return vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 0xffu); }

// Mixes premultiplied, so that a transparent end contributes no colour.
vec4 mix_colors(uint start, uint end, float t) {
    vec4 start_bytes = unpack_bytes(start), end_bytes = unpack_bytes(end);
    vec2 weights = vec2(start_bytes.a, end_bytes.a) * (vec2(1.0 - t, t) / (255.0 * 255.0));
    return vec4(start_bytes.rgb * weights.x + end_bytes.rgb * weights.y, (weights.x + weights.y) * 255.0);
}

uvec2 pack_color(vec4 color) { return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba)); }
vec4 unpack_color(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }

// Adds under half an 8-bit step of noise, times `weight`, to the channels that are not at either end of their range.
vec4 dither(vec4 color, vec2 pixel, float weight) {
    // The R2 low-discrepancy sequence has no visible pattern.
    float noise = (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) * weight * 0.96;
    vec4 amplitude = clamp(min(color, 1.0 - color), 0.0, 1.0 / 255.0);
    // In linear light, a step of an sRGB target shrinks with the value.
    [[dont_flatten]] if (has(view.flags, VIEW_LINEAR_LIGHT))
        amplitude.rgb = min(amplitude.rgb, 1.7 / 255.0 * sqrt(color.rgb));
    return color + noise * amplitude;
}
