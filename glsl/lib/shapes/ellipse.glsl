// The distance on screen to an ellipse of shape space. Discs, rings, arcs and rounded corners all use it where the
// mapping is projective.

struct EllipseSample {
    // In pixels; negative inside.
    float distance;
    // The nearest point is this unit vector times the radii.
    vec2 direction;
    // The nearest point's mirror image across the major axis on screen. Near that axis it is a second local minimum.
    vec2 mirrored_direction;
};

// One step moves the estimate along the circle of curvature there, which converges quickly with no trigonometry.
// `point` and `direction` are in the first quadrant.
vec2 refine_ellipse_direction(vec2 point, vec2 radii, vec2 direction) {
    vec2 evolute = (radii.x * radii.x - radii.y * radii.y) * vec2(1.0, -1.0) / radii, inverse_radii = 1.0 / radii;
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        vec2 center = evolute * direction * direction * direction, offset = point - center,
             spoke = radii * direction - center;
        vec2 next =
            max((center + offset * sqrt(dot(spoke, spoke) / max(dot(offset, offset), TINY))) * inverse_radii, 1e-9);
        direction = normalize(next);
    }
    return direction;
}

EllipseSample sample_ellipse(Fragment fragment, vec2 point, vec2 radii) {
    if (HAS_PROJECTIVE) radii = max(radii, 1e-4);
    vec2 circle_point = point / radii, direction = normalize_or_x(circle_point);
    vec2 gradient = HAS_PROJECTIVE ? (direction / radii) * fragment.shape_from_pixel : direction / radii;
    float first_order = (dot(circle_point, direction) - 1.0) * inversesqrt(dot(gradient, gradient));
    if (!has(fragment.flags, FLAG_EXACT_DISTANCE)) return EllipseSample(first_order, direction, direction);

    // On screen it is another ellipse. `major_axis` is the direction of the unit circle that maps to its major axis.
    vec2 major_axis = vec2(1.0, 0.0);
    if (HAS_PROJECTIVE) {
        mat2 map = mat2(fragment.pixel_from_shape[0] * radii.x, fragment.pixel_from_shape[1] * radii.y);
        Stretch stretch = compute_stretch(map);
        float eccentricity = length(stretch.skew), major_radius = stretch.scale * (1.0 + eccentricity);
        major_axis = normalize_or_x(stretch.skew.x > 0.0 ? stretch.skew + vec2(eccentricity, 0.0)
                                                         : vec2(stretch.skew.y, eccentricity - stretch.skew.x));
        radii = vec2(major_radius, max(abs(determinant(map)) / major_radius, 1e-4));
        circle_point = into_frame(circle_point, major_axis);
    }
    vec2 quadrant = nonzero_sign(circle_point), screen_point = abs(circle_point) * radii;
    vec2 nearest = refine_ellipse_direction(screen_point, radii, normalize(abs(circle_point) + 0.1));
    float distance = dot(screen_point - radii * nearest, normalize(nearest * radii.yx));
    // Beyond the tip of a sliver the normal converges slowly, and the bounds are as good as the curve.
    float bounds_distance = length(max(screen_point - radii, 0.0));
    if (HAS_PROJECTIVE && bounds_distance > 0.0) distance = max(distance, bounds_distance);
    // Where the curve is nearly straight, the first order is more precise.
    if (abs(first_order) * max2(radii) < 0.01 * min2(radii) * min2(radii)) distance = first_order;
    nearest *= quadrant;
    return EllipseSample(distance, out_of_frame(nearest, major_axis),
                         out_of_frame(vec2(nearest.x, -nearest.y), major_axis));
}

// The same for a circle round the origin, which needs none of that under a similarity.
EllipseSample sample_circle(Fragment fragment, vec2 point, float radius) {
    if (HAS_PROJECTIVE) return sample_ellipse(fragment, point, vec2(radius));
    vec2 direction = normalize_or_x(point);
    return EllipseSample(dot(point, direction) - radius, direction, direction);
}

// Seen from close to its edge, a huge circle's coordinates are too coarse for pixels. Fragments then measure from the
// point of it that is in view, whose direction is the last word of the geometry. Only one variant has room.
const bool HAS_LARGE_RADII = HAS_PROJECTIVE && HAS_PATHS;

ShapeDesc move_origin_to_edge(ShapeDesc desc, ScreenMap map, float radius) {
    vec3 viewed = map_to_shape(map, 0.5 * (view.viewport_min + view.viewport_max) - map.anchor);
    // The radius over the depth of the viewed point.
    float closeness = radius * length(vec2(map.frame.x_axis.w, map.frame.y_axis.w)) * abs(viewed.z);
    if (closeness > 300.0) {
        vec2 direction = normalize_or_x(viewed.xy * nonzero_sign(viewed.z));
        desc.origin = radius * direction;
        // Rounding the direction only turns the circle slightly about the new origin.
        desc.geometry.w = packSnorm2x16(direction);
    }
    return desc;
}

// `point` is measured from the centre, as usual. Near the new origin, `radial_offset` is precise.
struct LargeCirclePoint {
    vec2 point;
    float radial_offset;
    bool is_near_origin;
};

LargeCirclePoint locate_on_large_circle(Fragment fragment, float radius) {
    if (!HAS_LARGE_RADII || fragment.geometry.w == 0u) return LargeCirclePoint(fragment.point, 0.0, false);
    vec2 origin = radius * normalize(unpackSnorm2x16(fragment.geometry.w)), point = fragment.point + origin;
    // The difference of two squares, which has no cancellation in this form.
    float radial_offset = dot(fragment.point, point + origin) / (length(point) + radius);
    return LargeCirclePoint(point, radial_offset, length(fragment.point) < 0.01 * radius);
}

EllipseSample sample_large_circle(Fragment fragment, vec2 point, float radial_offset) {
    vec2 direction = normalize(point);
    return EllipseSample(radial_offset * get_pixels_across(fragment, direction), direction, direction);
}

// The stretch on screen of the circle with the mean of an ellipse's radii.
Stretch get_ellipse_stretch(ScreenMap map, vec2 radii) {
    radii /= max(0.5 * (radii.x + radii.y), 1e-4);
    return compute_stretch(mat2(map.origin_jacobian[0] * radii.x, map.origin_jacobian[1] * radii.y));
}

// Its path position is the stretched angle times the mean of its radii.
DashPath describe_ellipse_dash_path(Stretch stretch, float mean_radius, vec2 start_direction, float start_angle) {
    stretch.scale *= get_mean_speed(stretch.skew);
    return DashPath(stretch, mean_radius * (start_angle + get_angle_correction(start_direction, stretch.skew)),
                    TAU * mean_radius);
}

Edge set_ellipse_path_position(Edge edge, float mean_radius, vec2 direction, vec2 skew) {
    edge.path_position = mean_radius * get_angle_correction(direction, skew);
    edge.path_radius = mean_radius;
    edge.path_direction = direction;
    return edge;
}

// The geometry is the two radii.
Edge measure_ellipse(Fragment fragment) {
    vec2 radii = uintBitsToFloat(fragment.geometry.xy), scales = get_axis_scales(fragment);
    LargeCirclePoint located = locate_on_large_circle(fragment, radii.x);
    EllipseSample nearest = located.is_near_origin ? sample_large_circle(fragment, located.point, located.radial_offset)
                                                   : sample_ellipse(fragment, located.point, radii);
    Edge edge = NO_EDGE;
    edge.distance = nearest.distance;
    if (!located.is_near_origin) edge.slabs = (abs(located.point) - radii) * scales;
    edge.half_extents = radii * scales;
    if (has_dash(fragment.flags))
        edge = set_ellipse_path_position(edge, 0.5 * (radii.x + radii.y), nearest.direction, fragment.dash.skew);
    return edge;
}
