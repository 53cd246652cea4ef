// Caps and joins. They are measured in stroke space, where the width is the same in every direction: the screen for a
// width in px, otherwise shape space. src/picking/distance.rs has the same distances.

uint get_cap(uint flags) { return get_field(flags, STYLE_CAP); }
uint get_join(uint flags) { return get_field(flags, STYLE_JOIN); }
bool is_width_in_pixels(uint flags) { return HAS_PROJECTIVE && has(flags, FLAG_WIDTH_IN_PX); }

// The number of half widths that a cap or a join can extend from its point.
float get_corner_factor(uint flags, float miter_limit) {
    return has(flags, STYLE_CAP | STYLE_JOIN) ? max(get_join(flags) == JOIN_MITER ? miter_limit : 0.0, SQRT_2) : 1.0;
}

// Whether a join is mitred, given the cosine of its turn. A mitre is sec(turn / 2) half widths long.
bool is_mitered(uint flags, float miter_limit, float turn_cosine) {
    return get_join(flags) == JOIN_MITER && sqrt(max(0.5 + 0.5 * turn_cosine, 0.0)) * miter_limit >= 1.0;
}

vec2 to_stroke_space(Fragment fragment, vec2 v) {
    return is_width_in_pixels(fragment.flags) ? to_pixels(fragment, v) : v;
}

// Pixels per unit of stroke space, measured across an edge with this unit normal.
float get_stroke_scale(Fragment fragment, vec2 normal) {
    return is_width_in_pixels(fragment.flags) ? 1.0 : get_pixels_across(fragment, normal);
}

// The distance in pixels to a stroke near its end. `point` is in the end's frame, whose X axis is `outward`.
float measure_cap(Fragment fragment, vec2 point, vec2 outward, float half_width, uint cap) {
    float radius = cap == CAP_ROUND ? half_width : 0.0;
    vec2 slabs = vec2(point.x - (cap == CAP_BUTT ? 0.0 : half_width), abs(point.y) - half_width),
         corner = slabs + radius;
    vec2 normal = min2(corner) > 0.0 ? normalize(corner) : corner.x > corner.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    return measure_rounded_corner(slabs, radius)
        * get_stroke_scale(fragment, out_of_frame(normal * vec2(1.0, nonzero_sign(point.y)), outward));
}

// The coverage of a butt or square cap whose corner is in this pixel, which both sides cut, as a distance.
float correct_cap_corner(float distance, vec2 slab_distances, float max_length_coverage) {
    vec2 coverage = 0.5 - slab_distances;
    if (!(min2(coverage) > 0.0 && (max2(coverage) < 1.0 || max_length_coverage < 1.0))) return distance;
    return 0.5 - min(coverage.x, max_length_coverage) * min(coverage.y, 1.0);
}

// The distance in pixels to a join, within the wedge between the normals of its two segments. `offset` is from the
// joint.
float measure_join(Fragment fragment, vec2 offset, vec2 incoming, vec2 outgoing, float half_width, bool has_miter) {
    float round_distance = (length(offset) - half_width) * get_stroke_scale(fragment, normalize_or_x(offset));
    if (get_join(fragment.flags) == JOIN_ROUND || dot(incoming, outgoing) > 0.9999) return round_distance;
    float sides = max((abs(cross2(incoming, offset)) - half_width) * get_stroke_scale(fragment, perp(incoming)),
                      (abs(cross2(outgoing, offset)) - half_width) * get_stroke_scale(fragment, perp(outgoing)));
    if (has_miter) return sides;
    vec2 tip = normalize(incoming - outgoing);
    float bevel = (dot(offset, tip) - half_width * abs(cross2(incoming, tip))) * get_stroke_scale(fragment, tip);
    // Far from the bevel, a glow has to be round.
    return max(max(sides, bevel), round_distance);
}

// Orders the parts of a dashed stroke at one pixel, lowest first, so that a dash shows through another part's gap.
float rank_dashed_part(float distance, float dash_coverage) {
    return dash_coverage >= 1.0 ? distance : dash_coverage > 0.0 ? max(distance, 0.5 - dash_coverage) : 0.5 * HUGE;
}

// Orders the edges of a rounded fill or a wide stroke. The part beyond `radius` counts in pixels, so that a glow on a
// stretched plane has no step where the nearest edge changes.
float rank_rounded_edge(float center_distance, float radius, float scale) {
    return center_distance + max(center_distance - radius, 0.0) * (scale - 1.0);
}
