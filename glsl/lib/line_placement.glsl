// Lines, capsules and the segments of space polylines are measured on the screen. Their frame has the line along X,
// centred on the origin.

// The visible part of a segment.
struct ClippedLine {
    // A pixel, its depth, and 1 / w.
    vec4 start, end;
    // The pixels that were removed before `start` for being far outside the view.
    float skipped_length;
    // Whether `start` and `end` are the original end points.
    bvec2 has_original_ends;
    bool is_visible;
};

// Coordinates further than this from the viewport's centre lose too much precision.
const float GUARD_BAND = 32768.0;

ClippedLine clip_to_guard_band(ClippedLine line) {
    vec2 center = 0.5 * (view.viewport_min + view.viewport_max);
    vec2 distances = vec2(max2(abs(line.start.xy - center)), max2(abs(line.end.xy - center)));
    vec4 direction = 0.5 * line.end - 0.5 * line.start;
    if (!(max2(distances) > GUARD_BAND) || direction.xy == vec2(0.0)) return line;
    // It steps from the point nearest the viewport's centre, found from the nearer end. A fraction of the whole length
    // would have no precision there.
    direction /= max2(abs(direction.xy));
    direction /= length(direction.xy);
    vec4 nearer_end = distances.x < distances.y ? line.start : line.end;
    vec2 offset = into_frame(nearer_end.xy - center, direction.xy);
    vec4 nearest = vec4(center + perp(direction.xy) * offset.y, nearer_end.zw - direction.zw * offset.x);
    vec2 range = vec2(dot(line.start.xy - center, direction.xy), dot(line.end.xy - center, direction.xy));
    bvec2 is_outside = bvec2(range.x<-GUARD_BAND, range.y> GUARD_BAND);
    return ClippedLine(is_outside.x ? nearest - GUARD_BAND * direction : line.start,
                       is_outside.y ? nearest + GUARD_BAND * direction : line.end, max(-GUARD_BAND - range.x, 0.0),
                       bvec2(line.has_original_ends.x && !is_outside.x, line.has_original_ends.y && !is_outside.y),
                       line.is_visible && range.x <= GUARD_BAND && range.y >= -GUARD_BAND);
}

// Clips a segment of homogeneous pixels at the near and far planes, and at the guard band.
ClippedLine clip_line(vec4 start, vec4 end) {
    // The distances of both ends from the plane of depth 0, and from that of depth 1.
    vec4 distances =
        vec4(start.z, end.z, start.w - start.z, end.w - end.z) + 1e-6 * view.near * vec2(start.w, end.w).xyxy;
    vec2 range = vec2(0.0, 1.0);
    bool is_visible = true;
    precise vec4 clipped_start = start, clipped_end = end;
    if (min2(min(distances.xy, distances.zw)) < 0.0) {
        vec2 crossings = distances.xz / (distances.xz - distances.yw);
        range.x = max2(mix(vec2(0.0), crossings, lessThan(distances.xz, vec2(0.0))));
        range.y = min2(mix(vec2(1.0), crossings, lessThan(distances.yw, vec2(0.0))));
        is_visible = min2(max(distances.xz, distances.yw)) >= 0.0 && range.x <= range.y;
        if (range.x != 0.0) clipped_start = mix(start, end, range.x);
        if (range.y != 1.0) clipped_end = mix(end, start, 1.0 - range.y);
    }
    precise ClippedLine line =
        ClippedLine(vec4(clipped_start.xyz, 1.0) / clipped_start.w, vec4(clipped_end.xyz, 1.0) / clipped_end.w, 0.0,
                    equal(range, vec2(0.0, 1.0)), is_visible && min(clipped_start.w, clipped_end.w) > 0.0);
    return clip_to_guard_band(line);
}

struct LinePlacement {
    Frame frame;
    ClippedLine clipped;
    // In the frame's units; the half widths are those at the two ends.
    float half_length;
    vec2 half_widths;
    // The half width at any point is x + y / w pixels.
    vec2 half_width_terms;
    // The frame is on the screen, and the near and far planes have been applied.
    bool is_depth_clipped;
};

LinePlacement place_line(Primitive primitive, SourceVectors source, ProjectedVectors projected, float width) {
    LinePlacement line;
    bool is_in_px = has(primitive.flags, HEADER_WIDTH_IN_PX), is_flat = primitive.kind == KIND_FLAT_LINE;
    if (HAS_PROJECTIVE && is_flat && !is_in_px && !is_similarity(projected.frame)) {
        // A strip in the XY plane stretches and tilts with that plane.
        vec2 edge = source.second_point.xy - source.first_point.xy, direction = normalize_or_x(edge);
        line.frame = change_axes(projected.frame, mat2(direction, perp(direction)));
        line.frame.origin = 0.5 * projected.frame.origin + 0.5 * projected.second_point;
        line.clipped.skipped_length = 0.0;
        line.clipped.is_visible = true;
        line.half_length = 0.5 * length(edge);
        line.half_widths = vec2(0.5 * width);
        line.is_depth_clipped = false;
        return line;
    }
    line.clipped = clip_line(projected.frame.origin, projected.second_point);
    line.half_width_terms =
        0.5 * width * (is_in_px ? vec2(view.scale, 0.0) : vec2(0.0, length(projected.frame.x_axis.xy)));
    precise vec2 half_widths =
        line.half_width_terms.x + line.half_width_terms.y * vec2(line.clipped.start.w, line.clipped.end.w);
    line.half_widths = half_widths;
    vec3 half_edge = 0.5 * (line.clipped.end.xyz - line.clipped.start.xyz);
    line.half_length = length(half_edge.xy);
    vec2 direction = normalize_or_x(half_edge.xy);
    // The depth is extrapolated over the caps, so its slope is limited for a line that points at the eye.
    float depth_slope = half_edge.z / max(line.half_length, 0.5 * max2(half_widths) + 0.5);
    line.frame = Frame(vec4(line.clipped.start.xyz + half_edge, 1.0), vec4(direction, depth_slope, 0.0),
                       vec4(perp(direction) * (is_y_down(primitive.style) ? 1.0 : -1.0), 0.0, 0.0));
    line.is_depth_clipped = true;
    return line;
}
