// Winding numbers by a ray towards +X.

// The signed crossing of the ray from the origin by one segment.
float get_crossing(vec2 start, vec2 end) {
    float crossing = float(end.y >= 0.0) - float(start.y >= 0.0);
    return crossing * cross2(start, end - start) > 0.0 ? crossing : 0.0;
}

// The same, averaged over the unit square from (0, 0) to (1, 1). Its sum over a contour is the area coverage.
float get_area_crossing(vec2 start, vec2 end) {
    vec2 y = saturate(vec2(start.y, end.y)), edge = end - start;
    vec2 x = start.x + (y - start.y) * (y.x == y.y ? 0.0 : edge.x / edge.y);
    // The mean of saturate(x) along the segment. The minimum width gives its limit for a vertical one.
    float min_x = min(min2(x), 1.0), max_x = max(max2(x), min_x + 1e-4);
    vec2 inside = saturate(vec2(min_x, max_x));
    float integral = (inside.y - inside.x) * 0.5 * (inside.x + inside.y) + max(max_x - 1.0, 0.0);
    return (y.y - y.x) * (max_x <= 0.0 ? 0.0 : integral / (max_x - min_x));
}

float apply_fill_rule(float winding, uint flags) {
    float turns = abs(winding);
    return has(flags, FLAG_EVEN_ODD) ? abs(turns - 2.0 * round(0.5 * turns)) : min(turns, 1.0);
}
