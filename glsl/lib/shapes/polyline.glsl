// The stroke along a few points; polygon.glsl has its vertex stage. Each segment measures its body, its caps if it
// has any, and the join at its start. The fragment takes the nearest part, so it blends once.

Edge measure_polyline(Fragment fragment) {
    Polygon polygon = unpack_polygon(fragment);
    uint flags = fragment.flags, cap = get_cap(flags);
    bool is_closed = has(flags, FLAG_CLOSED);
    uint segment_count = polygon.point_count - uint(!is_closed);
    vec2 first = load_polygon_point(polygon, 0u), start = first - fragment.point, incoming = vec2(0.0);
    if (is_closed)
        incoming =
            normalize_or_x(to_stroke_space(fragment, first - load_polygon_point(polygon, polygon.point_count - 1u)));

    Edge edge = NO_EDGE;
    edge.dash_coverage = 1.0;
    float min_rank = HUGE, start_position = 0.0;
    [[dont_unroll]] for (uint index = 0u; index < segment_count; index++) {
        vec2 end = load_next_polygon_point(polygon, index) - fragment.point;
        vec2 offset = -to_stroke_space(fragment, start), segment = to_stroke_space(fragment, end - start);
        float inverse_length = inversesqrt(max(dot(segment, segment), TINY)),
              segment_length = dot(segment, segment) * inverse_length;
        vec2 direction = segment * inverse_length, point = into_frame(offset, direction);
        float scale = get_stroke_scale(fragment, perp(direction));
        float half_width = is_aliased(flags) ? polygon.half_width : max(polygon.half_width, 0.5 / scale);
        float path_length = HAS_PROJECTIVE ? get_stretched_length(end - start, fragment.dash.skew) : segment_length;

        // The distance past the nearer end, which is negative beside the segment.
        bool is_near_end = point.x >= 0.5 * segment_length;
        float overhang = is_near_end ? point.x - segment_length : -point.x, along = point.x;
        bool has_cap = !is_closed && index == (is_near_end ? segment_count - 1u : 0u);
        bool is_in_join = point.x < 0.0 && dot(offset, incoming) > 0.0;
        float distance = (abs(point.y) - half_width) * scale;
        if (!HAS_EXTENDED_EFFECTS || !has(flags, STYLE_CAP | STYLE_JOIN)) {
            vec2 nearest_offset = vec2(point.x - clamp(point.x, 0.0, segment_length), point.y);
            distance = (length(nearest_offset) - half_width)
                * get_stroke_scale(fragment, normalize_or_x(out_of_frame(nearest_offset, direction)));
            // Elsewhere past an end, another segment is nearer, and this one must not show in its gaps.
            if (overhang > 0.0 && !has_cap && !is_in_join) distance = HUGE;
        } else if (is_in_join) {
            distance =
                measure_join(fragment, offset, incoming, direction, half_width, has(polygon.miter_mask, 1u << index));
        } else if (has_cap || overhang > 0.0) {
            vec2 outward = is_near_end ? direction : -direction;
            distance = measure_cap(fragment, vec2(overhang, is_near_end ? point.y : -point.y), outward, half_width,
                                   has_cap ? cap : CAP_BUTT);
            if (has_cap && cap != CAP_ROUND && !is_aliased(flags)) {
                vec2 slabs = vec2(overhang - (cap == CAP_SQUARE ? half_width : 0.0), abs(point.y) - half_width) * scale;
                distance = correct_cap_corner(
                    distance, slabs, segment_count == 1u && cap == CAP_BUTT ? min(segment_length * scale, 1.0) : 1.0);
            }
        }
        // Within a join, dashes are cut square to the mean of its two directions.
        if (is_in_join) along = 0.5 * (along + dot(offset, incoming));

        float dash_coverage = 1.0, rank = distance;
        if (has_dash(flags)) {
            float position = start_position + (HAS_PROJECTIVE ? along * path_length * inverse_length : along);
            dash_coverage = get_dash_coverage(fragment.dash, position, flags, fragment.extras_offset);
            rank = rank_dashed_part(distance, dash_coverage);
        }
        if (rank < min_rank) {
            min_rank = rank;
            edge.distance = distance;
            edge.alpha = polygon.half_width / half_width;
            edge.dash_coverage = dash_coverage;
        }
        start_position += path_length;
        start = end;
        incoming = direction;
    }
    return edge;
}
