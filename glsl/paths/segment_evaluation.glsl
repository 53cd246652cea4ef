// The contribution of one segment of a flat path to this fragment.

// In the points' units: the pixel's centre, its size, and the size of the filter that a fill's coverage is measured
// over.
vec2 local_point, pixel_size, filter_size;
bool needs_distance;
Query query;
// How near the line through a segment has to pass. A corner extends further, but only along that line.
vec2 lateral_padding;
// A segment within this distance, in stroke space, covers the pixel fully, which ends the search. Negative if none can.
float covering_distance = -1.0;

struct SearchResult {
    // Lower is nearer: a squared distance, or pixels for a stroke that is not plain.
    float rank;
    uint index;
    vec3 nearest;
    StrokeSample stroke;
};

SearchResult best = SearchResult(HUGE, 0u, vec3(HUGE), NO_STROKE);
float winding = 0.0;

// Takes a point to stroke space, with the pixel at the origin.
vec2 to_search_space(vec2 point) {
    precise vec2 offset = (point - local_point) * quad.unit;
    return to_stroke_space(fragment, offset);
}

Segment to_search_space(Segment s) {
    return Segment(to_search_space(s.start), to_search_space(s.control), to_search_space(s.end));
}

float rank_center_offset(vec2 offset) {
    precise float length_squared = dot(offset, offset);
    if (!(has_glow(fragment.flags) && is_projective(fragment.flags))) return length_squared;
    float rank =
        rank_rounded_edge(sqrt(length_squared), quad.half_width, get_stroke_scale(fragment, normalize_or_x(offset)));
    return rank * rank;
}

void keep_if_nearer(SearchResult candidate) {
    // Ties go to the lower index, so the quads of adjacent segments agree on which of them owns a pixel.
    if (candidate.rank < best.rank || (HAS_SEGMENTS && candidate.rank == best.rank && candidate.index < best.index))
        best = candidate;
}

// The unit normal, in stroke space, of the line through a point along a direction. Unlike to_stroke_space, it is the
// same for every pixel under perspective.
vec2 get_stroke_normal(vec2 point, vec2 direction) {
    vec2 normal = perp(direction);
#ifdef FEATURE_PROJECTIVE
    if (is_width_in_pixels(fragment.flags)) {
        normal = normal.x * v_homography[0].xy + normal.y * v_homography[1].xy
            - dot(normal, point * quad.unit) * v_homography[2].xy;
    }
#endif
    return normalize_or_x(normal);
}

void evaluate_stroked_segment(uint index, Segment local) {
    Segment segment = to_search_space(local);
    SearchResult result = SearchResult(0.0, index, find_nearest_on_segment(segment, has_curves()), NO_STROKE);
    result.rank = rank_center_offset(result.nearest.xy);
    if (!is_plain_stroke()) {
        bool is_near_end = result.nearest.z >= 0.5;
        uint neighbor = find_neighbor(index, is_near_end, 2u);
        StrokePiece piece = StrokePiece(segment, result.nearest, quad.half_width, vec2(0.0), 1.0, false,
                                        load_distances(index) * quad.unit);
        if (neighbor != 0u) {
            vec2 joint = is_near_end ? local.end : local.start, onward = load_segment(neighbor).control - joint;
            piece.onward = normalize_or_x(to_stroke_space(fragment, onward));
            piece.turn_cosine = dot(get_stroke_normal(joint, joint - local.control), get_stroke_normal(joint, onward));
        } else {
            piece.is_isolated = find_neighbor(index, !is_near_end, 2u) == 0u;
        }
        result.stroke = measure_stroke_piece(piece);
        result.rank = rank_dashed_part(result.stroke.distance, result.stroke.dash_coverage);
    }
    keep_if_nearer(result);
}

float get_filtered_winding(vec2 start, vec2 end) {
    vec2 scale = 1.0 / filter_size, filter_start = (start - local_point) * scale + 0.5,
         filter_end = (end - local_point) * scale + 0.5;
    return get_area_crossing(filter_start, filter_end)
        + get_vertical_crossing(start, end, saturate(vec2(filter_start.y, filter_end.y)), query.ray_x);
}

void evaluate_filled_segment(uint index, Segment local) {
    bool is_curved = has_curves() && local.control != 0.5 * (local.start + local.end);
    vec3 nearest = vec3(HUGE);
    if (needs_distance || is_curved) nearest = find_nearest_on_segment(to_search_space(local), is_curved);
    if (needs_distance) keep_if_nearer(SearchResult(rank_center_offset(nearest.xy), index, nearest, NO_STROKE));
    if (HAS_CURVES && is_curved) {
        // Three chords have the curve's winding about the pixel, if the middle one is the part nearest to it.
        vec2 velocity = get_curve_velocity(local, nearest.z) / filter_size;
        vec2 t = saturate(nearest.z + vec2(-0.6, 0.6) * inversesqrt(dot(velocity, velocity) + TINY));
        vec2 before = get_curve_point(local, t.x), after = get_curve_point(local, t.y);
        winding += get_filtered_winding(local.start, before) + get_filtered_winding(after, local.end);
        local = Segment(before, before, after);
    }
    winding += get_filtered_winding(local.start, local.end);
}

// For a fill or a plain stroke. It has no branch on `is_active`; an inactive segment may hold any values.
void evaluate_straight_segment(uint index, vec2 start, vec2 end, bool is_active) {
    if (!query.is_fill || needs_distance) {
        vec3 nearest = find_nearest_on_line(to_search_space(start), to_search_space(end));
        keep_if_nearer(SearchResult(is_active ? rank_center_offset(nearest.xy) : HUGE, index, nearest, NO_STROKE));
    }
    if (query.is_fill) {
        float share = get_filtered_winding(start, end);
        winding += is_active ? share : 0.0;
    }
}
