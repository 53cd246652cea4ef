// A rounded rectangle under a Gaussian blur. The geometry is its half size, its corner radius and the blur's sigma.

BoxDesc describe_shadow(Primitive primitive, Placement placement) {
    ShadowRecord shadow = load_shadow_record(primitive.geometry_offset);
    float unit = placement.map.unit;
    // The blur is in shape space, whichever unit it was given in. Even with none, the edge needs that of a pixel.
    float sigma = max(get_half_width(primitive, placement, 2.0 * shadow.sigma).value, 0.35);
    BoxDesc desc = make_box_desc(shadow.half_size * unit, shadow.radius * unit);
    desc.shape = SHAPE_SHADOW;
    desc.parameter = sigma;
    desc.padding = 3.0 * sigma;
    return desc;
}

// The normal distribution function, within 0.0003.
vec2 get_normal_cdf(vec2 x) {
    x = clamp(x, -5.0, 5.0);
    return 1.0 / (1.0 + exp2(-x * (2.30485 + 0.101805 * x * x)));
}

// The integral is exact along X, and a sum of rows along Y.
Edge measure_shadow(Fragment fragment) {
    const int ROW_COUNT = 8;
    vec4 geometry = uintBitsToFloat(fragment.geometry);
    vec2 half_size = geometry.xy, point = fragment.point;
    float radius = geometry.z, sigma = geometry.w;
    vec2 y_range = clamp(point.y + vec2(-3.0, 3.0) * sigma, -half_size.y, half_size.y);
    float row_height = (y_range.y - y_range.x) / float(ROW_COUNT), sum = 0.0;
    float y = y_range.x, previous_cdf = get_normal_cdf(vec2((y - point.y) / sigma)).x;
    [[dont_unroll]] for (int row = 0; row < ROW_COUNT; row++) {
        float corner_depth = max(abs(y + 0.5 * row_height) - half_size.y + radius, 0.0);
        float half_width = half_size.x - radius + sqrt(max(radius * radius - corner_depth * corner_depth, 0.0));
        y += row_height;
        vec2 x_cdf = get_normal_cdf((vec2(-half_width, half_width) - point.x) / sigma);
        float y_cdf = get_normal_cdf(vec2((y - point.y) / sigma)).x;
        sum += (x_cdf.y - x_cdf.x) * (y_cdf - previous_cdf);
        previous_cdf = y_cdf;
    }
    // Three standard deviations either way hold 0.9973 of the total.
    return make_area_edge(saturate(sum / 0.997));
}
