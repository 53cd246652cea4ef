// Reads a path's points, curves and neighbours.

uint contours_offset;
ContoursRecord contours;

void open_contours(uint offset) {
    contours_offset = offset;
    contours = load_contours_record(offset);
}

uint get_point_offset(uint index) { return contours_offset + CONTOURS_RECORD_WORDS + 2u * index; }
vec2 load_point(uint index) { return load_vec2(get_point_offset(index)); }
bool has_curves() { return HAS_CURVES && contours.controls_offset != 0u; }

// A quadratic curve. A straight segment has its control point in the middle.
struct Segment { vec2 start, control, end; };

Segment make_segment(vec2 start, uint index, vec2 end) {
    return Segment(
        start, has_curves() ? load_vec2(contours_offset + contours.controls_offset + 2u * index) : 0.5 * (start + end),
        end);
}

Segment load_segment(uint index) { return make_segment(load_point(index), index, load_point(index + 1u)); }
bool has_contour_break(Segment s) { return is_contour_break(s.start.x) || is_contour_break(s.end.x); }
vec4 get_segment_bounds(Segment s) {
    return vec4(min(min(s.start, s.end), s.control), max(max(s.start, s.end), s.control));
}

// False only if `bounds` miss the segment's own, or their central part of `half_size` misses the infinite strip that
// contains the segment.
bool may_intersect(Segment s, vec4 bounds, vec2 half_size) {
    vec2 chord = s.end - s.start;
    float deviation = has_curves() ? abs(cross2(chord, s.control - s.start)) : 0.0;
    return bounds_overlap(get_segment_bounds(s), bounds)
        && abs(cross2(chord, get_center(bounds) - s.start)) <= dot(abs(chord.yx), half_size) + deviation;
}

// The segment that joins one end of segment `index`, also across a closed contour's seam; 0 if there is none.
uint find_neighbor(uint index, bool is_next, uint words_per_point) {
    uint offset = contours_offset + CONTOURS_RECORD_WORDS + words_per_point * (is_next ? index + 2u : index - 1u);
    if (load_uint(offset) == CONTOUR_BREAK) return load_uint(offset + 1u);
    return is_next ? index + 1u : index - 1u;
}

// The distances along the contour of a segment's ends, and the contour's length if it is closed.
vec3 load_distances(uint index) {
    return contours.distances_offset == 0u ? vec3(0.0)
                                           : load_vec4(contours_offset + contours.distances_offset + 2u * index).xzy;
}

// A tile's ray turns downwards at `ray_x`, to the right of the tile. The crossings of any segment that misses the tile
// are then constant over it, and the vertex stage sums them once. This is the term for the vertical part, given how
// much of the filter lies above each end.
float get_vertical_crossing(vec2 start, vec2 end, vec2 shares_above, float ray_x) {
    return (start.x > ray_x ? shares_above.x : 0.0) - (end.x > ray_x ? shares_above.y : 0.0);
}
