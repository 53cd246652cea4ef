// The mapping between shape space and pixels.

struct ScreenMap {
    // The pixel that offsets are measured from, and the unit direction of the shape's X axis there.
    vec2 anchor, axis;
    // Shape units per unit of the frame that it was made from.
    float unit;
    // Without HAS_PROJECTIVE: takes (offset from the anchor, 1) to depth.
    vec3 depth_plane;
    // Without HAS_PROJECTIVE: -1 if the shape's Y axis is opposite to perp(axis), otherwise 1.
    float handedness;
    // With HAS_PROJECTIVE: the frame of shape space.
    Frame frame;
    // Pixels per shape unit at the shape's origin; the identity under a similarity, or if that is behind the eye.
    mat2 origin_jacobian;
    // The most shape units that a pixel spans there.
    float origin_pixel_size;
    // The mapping is not a similarity.
    bool is_projective;
    bool is_valid;
};

ScreenMap compute_similarity_map(Frame frame) {
    ScreenMap map;
    vec3 origin = frame.origin.xyz / frame.origin.w;
    float axis_length = length(frame.x_axis.xy);
    map.anchor = origin.xy;
    map.axis = frame.x_axis.xy / axis_length;
    map.unit = axis_length / frame.origin.w;
    map.handedness = nonzero_sign(cross2(frame.x_axis.xy, frame.y_axis.xy));
    map.depth_plane =
        vec3(out_of_frame(vec2(frame.x_axis.z, frame.y_axis.z * map.handedness), map.axis) / axis_length, origin.z);
    map.origin_jacobian = mat2(1.0);
    map.is_projective = false;
    return map;
}

// The frame's origin may lie behind the eye.
ScreenMap compute_projective_map(Frame frame) {
    ScreenMap map;
    vec4 origin = vec4(frame.origin.xyz, max(abs(frame.origin.w), TINY));
    mat2 jacobian = compute_jacobian(frame, origin);
    // A plane that is seen edge-on has no homography, but its px widths must show. It becomes a sliver that faces the eye.
    const float MIN_ASPECT = 1e-4;
    // Under perspective, a plane that only grazes at its origin may open up nearer the eye.
    float max_aspect = frame.x_axis.w == 0.0 && frame.y_axis.w == 0.0 ? MIN_ASPECT : 5e-7;
    if (abs(determinant(jacobian)) < max_aspect * (dot(jacobian[0], jacobian[0]) + dot(jacobian[1], jacobian[1]))) {
        jacobian += mat2(-perp(jacobian[1]), perp(jacobian[0])) * (2.0 * MIN_ASPECT);
        frame.x_axis = vec4(jacobian[0] * frame.origin.w, 0.0, 0.0);
        frame.y_axis = vec4(jacobian[1] * frame.origin.w, 0.0, 0.0);
    }
    map.axis = normalize_or_x(jacobian[0]);
    map.unit = sqrt(abs(determinant(jacobian)));
    map.anchor = origin.xy / origin.w;
    map.is_projective = !is_similarity(frame);
    map.origin_jacobian = map.is_projective && frame.origin.w > 0.0 ? jacobian / map.unit : mat2(1.0);
    // Offsets from a distant anchor would lose their precision.
    vec2 viewport_center = 0.5 * (view.viewport_min + view.viewport_max);
    if (!(frame.origin.w > 0.0 && max2(abs(map.anchor - viewport_center)) < 16384.0)) map.anchor = viewport_center;

    float axis_scale = 1.0 / (map.unit * origin.w);
    map.frame = Frame(frame.origin / origin.w, frame.x_axis * axis_scale, frame.y_axis * axis_scale);
    map.origin_pixel_size =
        length(vec4(map.origin_jacobian[0], map.origin_jacobian[1])) / abs(determinant(map.origin_jacobian));
    map.handedness = 1.0;
    return map;
}

// The columns that take (offset from the anchor, 1) to homogeneous shape space. It is computed late, to save registers.
mat3 compute_homography(ScreenMap map) {
    Frame frame = map.frame;
    vec3 x = vec3(frame.x_axis.xy - map.anchor * frame.x_axis.w, frame.x_axis.w);
    vec3 y = vec3(frame.y_axis.xy - map.anchor * frame.y_axis.w, frame.y_axis.w);
    vec3 o = vec3(frame.origin.xy - map.anchor * frame.origin.w, frame.origin.w);
    return mat3(cross(y, o), cross(o, x), cross(x, y)) / dot(x, cross(y, o));
}

// Takes (offset from the anchor, 1) to depth.
vec3 get_depth_plane(ScreenMap map) {
    return HAS_PROJECTIVE ? compute_homography(map) * vec3(map.frame.x_axis.z, map.frame.y_axis.z, map.frame.origin.z)
                          : map.depth_plane;
}

ScreenMap compute_screen_map(Frame frame) {
    ScreenMap map = HAS_PROJECTIVE ? compute_projective_map(frame) : compute_similarity_map(frame);
    // This rejects a singular frame, and a host's item that is not finite.
    map.is_valid = map.unit > 0.0 && is_valid_size(map.unit) && is_finite(frame.origin.z + map.anchor.x + map.anchor.y);
    return map;
}

// The offset from the anchor, in pixels, of a point of shape space that is in front of the eye.
vec2 map_to_offset(ScreenMap map, vec2 point) {
    if (!HAS_PROJECTIVE) return out_of_frame(vec2(point.x, point.y * map.handedness), map.axis);
    vec4 projected = get_frame_point(map.frame, point);
    return projected.xy / projected.w - map.anchor;
}

// The homogeneous point of shape space at an offset from the anchor. Its Z is positive in front of the eye.
vec3 map_to_shape(ScreenMap map, vec2 offset) {
    return HAS_PROJECTIVE ? vec3(offset, 1.0) * compute_homography(map)
                          : vec3(into_frame(offset, map.axis) * vec2(1.0, map.handedness), 1.0);
}

// Pixels per shape unit across the edges that are perpendicular to X and to Y, at the shape's origin.
vec2 get_origin_scales(ScreenMap map) {
    if (!HAS_PROJECTIVE) return vec2(1.0);
    mat2 jacobian = map.origin_jacobian;
    return abs(determinant(jacobian)) * inversesqrt(vec2(dot(jacobian[1], jacobian[1]), dot(jacobian[0], jacobian[0])));
}

// The bounds, in the frame whose X axis is `axis`, of a parallelogram.
vec4 bound_parallelogram(vec2 center, vec2 half_x, vec2 half_y, vec2 axis) {
    return make_bounds(into_frame(center, axis), abs(into_frame(half_x, axis)) + abs(into_frame(half_y, axis)));
}

// Takes bounds in shape space, rotated to `shape_axis`, to the bounds of their visible part as offsets from the
// anchor, in the pixel frame whose X axis is `screen_axis`.
vec4 project_bounds(ScreenMap map, vec4 bounds, vec2 shape_axis, vec2 screen_axis) {
    vec2 center = out_of_frame(get_center(bounds), shape_axis), half_size = get_half_size(bounds);
    vec2 half_x = shape_axis * half_size.x, half_y = perp(shape_axis) * half_size.y;
    if (!HAS_PROJECTIVE) {
        return bound_parallelogram(map_to_offset(map, center), map_to_offset(map, half_x), map_to_offset(map, half_y),
                                   screen_axis);
    }
    vec4 middle = get_frame_point(map.frame, center);
    float w_range = dot(abs(vec2(map.frame.x_axis.w, map.frame.y_axis.w) * mat2(half_x, half_y)), vec2(1.0));
    // Where perspective changes the scale by under 3%, the largest scale gives tight bounds.
    if (w_range < 0.03 * middle.w) {
        mat2 half_axes =
            compute_jacobian(map.frame, middle) * (mat2(half_x, half_y) * (middle.w / (middle.w - w_range)));
        return bound_parallelogram(middle.xy / middle.w - map.anchor, half_axes[0], half_axes[1], screen_axis);
    }
    // The visible part is convex. Its vertices are among the four corners, and the near plane's crossings of the sides.
    vec4 result = EMPTY_BOUNDS;
    vec3 near_line = get_near_line(map.frame);
    near_line.xy = into_frame(near_line.xy, shape_axis);
    [[dont_unroll]] for (uint candidate = 0u; candidate < 8u; candidate++) {
        vec2 point = get_corner(bounds, candidate >> 1);
        float near_distance = dot(near_line, vec3(point, 1.0));
        bool is_crossing = has(candidate, 1u), is_along_y = has(candidate, 2u);
        if (is_crossing)
            point -= is_along_y ? vec2(0.0, near_distance / near_line.y) : vec2(near_distance / near_line.x, 0.0);
        if (is_crossing ? bounds_overlap(bounds, point.xyxy) : near_distance >= 0.0) {
            vec4 projected = get_frame_point(map.frame, out_of_frame(point, shape_axis));
            result = include_point(result, into_frame(projected.xy / max(projected.w, TINY) - map.anchor, screen_axis));
        }
    }
    return result;
}
