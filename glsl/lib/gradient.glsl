// Gradients. The vertex stage computes coordinates, which the rasteriser interpolates: X is a linear gradient's
// parameter, and the others are functions of both.

ExtendedGradient load_style_gradient(uint extras_offset) {
    return load_extended_gradient(load_style_extras(extras_offset).gradient_offset);
}
bool has_extended_gradient(uint flags) { return HAS_EXTENDED_EFFECTS && has(flags, STYLE_EXTENDED_GRADIENT); }

// `point` is homogeneous, in the space of the paint box, and so is the result. `unit` is shape units per plane unit.
vec2 compute_gradient_coordinates(Style style, ShapeDesc desc, vec3 point, float unit) {
    vec2 direction = get_gradient_direction(style), offset = point.xy - desc.paint_center * point.z;
    if (has_extended_gradient(style.flags)) {
        ExtendedGradient gradient = load_style_gradient(get_extras_offset(style));
        vec3 plane_point = vec3(point.xy / unit, point.z);
        if (gradient.kind >= GRADIENT_KIND_PLACED_LINEAR)
            return vec2(dot(gradient.x_row, plane_point), dot(gradient.y_row, plane_point));
        if (gradient.kind == GRADIENT_KIND_CONIC) return into_frame(offset, direction);
    }
    if (has(style.flags, STYLE_RADIAL_GRADIENT)) return offset / max(desc.paint_half_size, 1e-6);
    vec2 extent = desc.gradient_extent;
    return vec2((dot(point.xy, direction) - extent.x * point.z) / max(extent.y - extent.x, 1e-6), 0.0);
}

// The parameter at which the circles that grow from `focus` to the unit circle pass through `point`; -HUGE if none
// does.
float find_focal_parameter(vec2 point, vec3 focus) {
    vec3 offset = vec3(point - focus.xy, focus.z), growth = vec3(-focus.xy, 1.0 - focus.z);
    float a = dot(growth.xy, growth.xy) - growth.z * growth.z;
    float b = dot(offset.xy, growth.xy) + offset.z * growth.z;
    float c = dot(offset.xy, offset.xy) - offset.z * offset.z;
    float discriminant = b * b - a * c;
    bool is_linear = abs(a) < 1e-6;
    float t = is_linear ? c / (2.0 * b) : (b + nonzero_sign(a) * sqrt(max(discriminant, 0.0))) / a;
    if (focus.z + t * growth.z < 0.0 && !is_linear) t = 2.0 * b / a - t;
    return discriminant >= 0.0 && focus.z + t * growth.z >= 0.0 ? t : -HUGE;
}

// The two stops on either side of a parameter. Before the first and after the last, both have the same colour.
struct StopPair { GradientStop start, end; };

StopPair find_stops(ExtendedGradient gradient, uvec2 end_colors, float t) {
    bool has_stops = gradient.stop_count != 0u;
    // The index of the first stop past t.
    uint count = has_stops ? gradient.stop_count : 2u, low = has_stops ? 0u : uint(t >= 0.0) + uint(t >= 1.0),
         high = has_stops ? count : low;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (load_gradient_stop(gradient.stops_offset + GRADIENT_STOP_WORDS * middle).position <= t)
            low = middle + 1u;
        else
            high = middle;
    }
    uvec2 indices = uvec2(max(low, 1u) - 1u, min(low, count - 1u));
    StopPair pair = StopPair(GradientStop(float(indices.x), indices.x == 0u ? end_colors.x : end_colors.y),
                             GradientStop(float(indices.y), indices.y == 0u ? end_colors.x : end_colors.y));
    if (has_stops) {
        pair = StopPair(load_gradient_stop(gradient.stops_offset + GRADIENT_STOP_WORDS * indices.x),
                        load_gradient_stop(gradient.stops_offset + GRADIENT_STOP_WORDS * indices.y));
    }
    if (low == count) pair.end.position = HUGE;
    return pair;
}

// The mean colour over a window of the parameter, which anti-aliases hard stops and the seam of a repeat.
vec4 filter_gradient(ExtendedGradient gradient, uvec2 end_colors, float center, float width, bool repeats) {
    // The last interval takes whatever remains of a window that spans more.
    const int MAX_INTERVALS = 4;
    float t = center - 0.5 * width, remaining = width;
    if (repeats) t = fract(t);
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 1; i <= MAX_INTERVALS && remaining > 0.0; i++) {
        StopPair pair = find_stops(gradient, end_colors, t);
        float end = repeats ? min(pair.end.position, 1.0) : pair.end.position;
        float size = i == MAX_INTERVALS ? remaining : min(end - t, remaining);
        float fraction = (t + 0.5 * size - pair.start.position) / max(pair.end.position - pair.start.position, TINY);
        sum += size * mix_colors(pair.start.color, pair.end.color, saturate(fraction));
        remaining -= size;
        t = repeats && end >= 1.0 ? 0.0 : end;
    }
    return sum / width;
}

// Premultiplied sRGB. `derivatives` has the change of the coordinates to the next pixel in X and in Y.
vec4 evaluate_gradient(uint flags, uint extras_offset, uvec2 end_colors, vec2 coordinates, mat2 derivatives) {
    float t = has(flags, STYLE_RADIAL_GRADIENT) ? length(coordinates) : coordinates.x;
    if (!has_extended_gradient(flags)) return mix_colors(end_colors.x, end_colors.y, saturate(t));

    ExtendedGradient gradient = load_style_gradient(extras_offset);
    bool is_conic = gradient.kind == GRADIENT_KIND_CONIC;
    // The parameter's gradient with respect to the coordinates.
    vec2 slope = has(flags, STYLE_RADIAL_GRADIENT) ? normalize_or_x(coordinates) : vec2(1.0, 0.0);
    if (is_conic) {
        t = to_angle(coordinates) / TAU;
        slope = perp(coordinates) / max(TAU * dot(coordinates, coordinates), TINY);
    } else if (gradient.kind == GRADIENT_KIND_PLACED_RADIAL) {
        t = find_focal_parameter(coordinates, gradient.focus);
        if (t == -HUGE) return vec4(0.0);
        vec3 growth = vec3(-gradient.focus.xy, 1.0 - gradient.focus.z);
        vec2 normal = normalize_or_x(coordinates - gradient.focus.xy - t * growth.xy);
        slope = normal / max(abs(dot(normal, growth.xy) + growth.z), 1e-6);
    }
    if (gradient.wrap == WRAP_MIRROR && !is_conic) t = 1.0 - abs(mod(t, 2.0) - 1.0);
    float width = is_aliased(flags) ? 0.0 : min(length(slope * derivatives), 1.0);
    return filter_gradient(gradient, end_colors, clamp(t, -1e6, 1e6), max(width, 1e-6),
                           is_conic || gradient.wrap == WRAP_REPEAT);
}
