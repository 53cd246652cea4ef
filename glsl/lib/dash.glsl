// Dashes. A shape's distance function gives a position along its outline, and these take it to a coverage.

struct Dash {
    // Periods per unit of path position.
    float frequency;
    // Both in periods.
    float phase, dash_length;
    // See stretch.glsl.
    vec2 skew;
};

// The frequency nearest to `frequency` that gives a closed outline a whole number of periods.
float fit_dash_frequency(float frequency, float closed_length) {
    return closed_length > 0.0 ? max(1.0, floor(closed_length * frequency + 0.5)) / closed_length : frequency;
}

float get_dash_frequency(Style style, Stretch stretch) {
    return load_dash_record(get_dash_offset(style)).periods_per_px / view.scale * stretch.scale;
}

Dash compute_dash(Style style, DashPath path) {
    DashRecord record = load_dash_record(get_dash_offset(style));
    float frequency = fit_dash_frequency(get_dash_frequency(style, path.stretch), path.closed_length);
    return Dash(frequency, fract(record.phase - path.start * frequency), record.dash_length, path.stretch.skew);
}

// The box-filtered pattern, so that one finer than a pixel becomes its mean.
float get_dash_coverage(Dash dash, float path_position, uint flags, uint extras_offset) {
    // The minimum keeps the window's two ends distinct.
    float half_width = max(dash.frequency * (is_aliased(flags) ? 0.005 : 0.5), 2e-7);
    vec2 window = fract(path_position * dash.frequency + dash.phase) + vec2(-half_width, half_width);
    vec2 periods = floor(window), remainder = window - periods;
    // The pattern's integral up to each end of the window.
    vec2 integral = periods * dash.dash_length + min(remainder, dash.dash_length);
    if (HAS_EXTENDED_EFFECTS && has(flags, STYLE_DASH_PATTERN)) {
        uint offset = load_style_extras(extras_offset).dash_pattern_offset, count = load_uint(offset);
        integral = vec2(0.0);
        float start = 0.0;
        for (uint index = 0u; index < count; index += 2u) {
            vec2 ends = load_vec2(offset + 1u + index);
            integral += periods * (ends.x - start) + clamp(remainder - start, 0.0, ends.x - start);
            start = ends.y;
        }
    }
    return saturate((integral.y - integral.x) / (window.y - window.x));
}
