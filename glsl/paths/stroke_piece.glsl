// One segment of a stroke, with its caps and joins. Points are in stroke space, with the pixel at the origin.

// Round caps and joins with no dash need only the distance to the centre line.
bool is_plain_stroke() { return !HAS_EFFECTS || !has(fragment.flags, STYLE_CAP | STYLE_JOIN | STYLE_HAS_DASH); }

vec2 get_curve_point(Segment s, float t) { return mix(mix(s.start, s.control, t), mix(s.control, s.end, t), t); }
vec2 get_curve_velocity(Segment s, float t) { return 2.0 * mix(s.control - s.start, s.end - s.control, t); }

// The point of a straight segment nearest the origin, and its parameter. Where segments have quads of their own, an end
// point is returned exactly, so that two of them tie at their joint.
vec3 find_nearest_on_line(vec2 start, vec2 end) {
    precise vec2 edge = end - start;
    precise float t = saturate(-dot(start, edge) / max(dot(edge, edge), TINY * TINY));
    precise vec2 nearest = !HAS_SEGMENTS || t < 0.5 ? start + edge * t : end - edge * (1.0 - t);
    return vec3(nearest, t);
}

vec3 find_nearest_on_segment(Segment s, bool is_curved) {
    vec3 on_chord = find_nearest_on_line(s.start, s.end);
    if (!(HAS_CURVES && is_curved)) return on_chord;
    // Curves are subdivided until they turn little, so the chord's parameter is a good start for Newton's method.
    float t = on_chord.z;
    vec2 acceleration = 2.0 * (s.start - 2.0 * s.control + s.end);
    for (int i = 0; i < 2; i++) {
        vec2 point = get_curve_point(s, t), velocity = get_curve_velocity(s, t);
        float speed_squared = dot(velocity, velocity);
        t = saturate(
            t - dot(point, velocity) / max(speed_squared + dot(point, acceleration), 0.25 * speed_squared + TINY));
    }
    return vec3(t == 0.0 ? s.start : t == 1.0 ? s.end : get_curve_point(s, t), t);
}

struct StrokePiece {
    Segment segment;
    // From find_nearest_on_segment.
    vec3 nearest;
    float half_width;
    // The direction in which the stroke continues from the nearer end; zero at a cap.
    vec2 onward;
    // The cosine of the turn there. All pixels must agree on it, since it decides whether the join is mitred.
    float turn_cosine;
    // Its other end is a cap too.
    bool is_isolated;
    // From load_distances, in pixels.
    vec3 distances;
};

struct StrokeSample { float distance, alpha, dash_coverage; };

const StrokeSample NO_STROKE = StrokeSample(HUGE, 1.0, 1.0);

StrokeSample measure_stroke_piece(StrokePiece piece) {
    Segment segment = piece.segment;
    uint flags = fragment.flags, cap = get_cap(flags);
    float t = piece.nearest.z;
    bool is_near_end = t >= 0.5, has_cap = piece.onward == vec2(0.0);
    vec2 tangent = normalize_or_x(get_curve_velocity(segment, t)), outward = is_near_end ? tangent : -tangent;
    // In the frame of the nearer end.
    vec2 point = into_frame(-piece.nearest.xy, outward);
    float overhang = t > 0.0 && t < 1.0 ? 0.0 : point.x;
    point.x = overhang - distance(piece.nearest.xy, is_near_end ? segment.end : segment.start);
    float scale = get_stroke_scale(fragment, perp(tangent)), chord_length = distance(segment.start, segment.end);
    float half_width = is_aliased(flags) ? piece.half_width : max(piece.half_width, 0.5 / scale);
    // A segment of no length has a cap in both directions.
    if (segment.start == segment.end) {
        point.x = abs(point.x);
        if (cap == CAP_BUTT) return NO_STROKE;
    }

    float distance = (abs(point.y) - half_width) * scale;
    if (!has_cap && point.x > 0.0 && dot(piece.nearest.xy, piece.onward) >= 0.0) {
        distance = measure_join(fragment, -piece.nearest.xy, outward, piece.onward, half_width,
                                is_mitered(flags, read_miter_limit(), piece.turn_cosine));
    } else if (has_cap || point.x > 0.0) {
        // Past the wedge of a join, the next segment is the nearer one.
        distance = measure_cap(fragment, point, outward, half_width, has_cap ? cap : CAP_BUTT);
        if (has_cap && cap != CAP_ROUND && !is_aliased(flags)) {
            vec2 slabs = vec2(point.x - (cap == CAP_SQUARE ? half_width : 0.0), abs(point.y) - half_width) * scale;
            distance = correct_cap_corner(distance, slabs,
                                          piece.is_isolated && cap == CAP_BUTT ? min(chord_length * scale, 1.0) : 1.0);
        }
    }
    // Round a join, dashes are cut square to the mean of its two directions.
    if (!has_cap && overhang > 0.0) overhang = dot(-piece.nearest.xy, normalize_or_x(outward + piece.onward));
    float stretch = min(abs(piece.distances.y - piece.distances.x) / max(chord_length, TINY), 4.0);
    float position = mix(piece.distances.x, piece.distances.y, t) + (is_near_end ? overhang : -overhang) * stretch;
    return StrokeSample(distance, piece.half_width / half_width,
                        get_contour_dash_coverage(position, piece.distances.z));
}

Edge make_sampled_edge(StrokeSample stroke) {
    Edge edge = NO_EDGE;
    edge.distance = stroke.distance;
    edge.alpha = stroke.alpha;
    edge.dash_coverage = stroke.dash_coverage;
    return edge;
}
