// The edge of one segment of a space polyline. It draws only where it is nearer than the two adjacent segments.

Edge measure_space_segment() {
    vec4 first_points = uintBitsToFloat(v_list[0]) - gl_FragCoord.xyxy,
         last_points = uintBitsToFloat(v_list[1]) - gl_FragCoord.xyxy;
    vec2 points[4] = vec2[](first_points.xy, first_points.zw, last_points.xy, last_points.zw);
    vec4 half_widths = get_path_params();
    // Of the previous segment, this one and the next.
    vec3 distances = vec3(HUGE), lengths;
    StrokePiece own;
    // The distance to the bodies of the two neighbours, without their ends.
    float neighbor_distance = HUGE;
    bool is_at_first_point;
    [[unroll]] for (int i = 0; i < 3; i++) {
        Segment segment = Segment(points[i], 0.5 * (points[i] + points[i + 1]), points[i + 1]);
        vec3 nearest = find_nearest_on_line(segment.start, segment.end);
        float half_width = mix(half_widths[i], half_widths[i + 1], nearest.z);
        lengths[i] = distance(segment.start, segment.end);
        if (min(half_widths[i], half_widths[i + 1]) >= 0.0) distances[i] = length(nearest.xy) - half_width;
        if (i == 1)
            own = StrokePiece(segment, nearest, half_width, vec2(0.0), 1.0, max(half_widths.x, half_widths.w) < 0.0,
                              vec3(0.0));
        if (i != 1 && nearest.z > 0.0 && nearest.z < 1.0 && half_width >= 0.5)
            neighbor_distance = min(neighbor_distance, distances[i]);
        if (i == 0) is_at_first_point = nearest.z == 0.0;
    }
    // Two segments tie all round their joint, and their quads may round differently, so the earlier one has a bias.
    vec2 bias = 1e-3 * min(lengths.yz, 1.0) + 1e-6 * (abs(distances.y) + own.half_width);
    bvec2 is_neighbor_nearer = bvec2(distances.x <= distances.y + bias.x, distances.z + bias.y < distances.y);
    Edge empty = make_sampled_edge(NO_STROKE);
    if (!HAS_EFFECTS)
        return any(is_neighbor_nearer) ? empty
                                       : make_stroke_edge(length(own.nearest.xy), own.half_width, fragment.flags);

    // A corner may cover a pixel that a nearer neighbour does not. And the joint before the previous one belongs to a
    // segment that does not see this one, and whose bevel may leave out this one's body.
    float t = own.nearest.z;
    bool is_corner = (t == 1.0 && !is_neighbor_nearer.y && distances.x > 0.0)
        || (t == 0.0 && !is_neighbor_nearer.x && distances.z > 0.0);
    bool is_unseen =
        t > 0.0 && t < 1.0 && !is_neighbor_nearer.y && is_at_first_point && has(fragment.flags, STYLE_JOIN);
    if (any(is_neighbor_nearer) && !is_corner && !is_unseen) return empty;

    open_contours(quad.contours_offset);
    bool is_near_end = t >= 0.5;
    if ((is_near_end ? half_widths.w : half_widths.x) >= 0.0)
        own.onward = normalize_or_x(is_near_end ? points[3] - points[2] : points[0] - points[1]);
    own.turn_cosine = dot(own.onward, normalize_or_x(is_near_end ? points[2] - points[1] : points[1] - points[2]));
    own.distances = load_distances(quad.index) * quad.unit;
    Edge edge = make_sampled_edge(measure_stroke_piece(own));
    if (any(is_neighbor_nearer) && edge.distance > 0.0) return empty;
    // A cap or a bevel may leave out what a neighbour covers, where that neighbour draws nothing.
    edge.distance = min(edge.distance, neighbor_distance);
    edge.point_color = load_point_color(quad.index, t);
    return edge;
}
