// Rounded boxes. Under a similarity, discs, rings, lines and capsules are boxes too.

struct Box {
    vec2 half_size;
    // From the corner of least X and Y, in the order of get_corner.
    vec4 radii;
    // Above 0, the shape is a stroke along the box's outline.
    float outline_half_width;
};

// Four radii are 16-bit fractions of the largest that fits.
uvec2 pack_corner_radii(vec2 half_size, vec4 radii) {
    radii /= max(min2(half_size), TINY);
    return uvec2(packUnorm2x16(radii.xy), packUnorm2x16(radii.zw));
}

Box unpack_box(Fragment fragment) {
    vec4 geometry = uintBitsToFloat(fragment.geometry);
    if (!HAS_CONICS || get_shape(fragment.flags) == SHAPE_BOX) return Box(geometry.xy, geometry.zzzz, geometry.w);
    return Box(geometry.xy,
               vec4(unpackUnorm2x16(fragment.geometry.z), unpackUnorm2x16(fragment.geometry.w)) * min2(geometry.xy),
               0.0);
}

float select_radius(vec4 radii, vec2 side) {
    vec2 row = side.y < 0.0 ? radii.xy : radii.wz;
    return side.x < 0.0 ? row.x : row.y;
}

// The lengths of a unit along X and Y, and the change in a box's perimeter per unit of one corner's radius.
vec3 get_box_metric(vec2 skew) {
    vec2 scales = HAS_PROJECTIVE
        ? vec2(get_stretched_length(vec2(1.0, 0.0), skew), get_stretched_length(vec2(0.0, 1.0), skew))
        : vec2(1.0);
    return vec3(scales, (0.25 * PI - 1.0) * (scales.x + scales.y));
}

// Sets the position along a box's outline, from the middle of its +X side. It is negative where Y is.
Edge set_box_path_position(Edge edge, Box box, vec2 point, vec2 skew) {
    vec3 metric = get_box_metric(skew);
    float radius = select_radius(box.radii, point), corner_length = radius * (metric.x + metric.y + metric.z);
    vec2 straight = box.half_size - radius, offset = abs(point) - straight,
         side_distances = (offset - radius) * metric.xy;
    bool is_in_corner = min2(offset) > 0.0;
    float side_position =
        side_distances.x > side_distances.y ? offset.y * metric.y : corner_length - offset.x * metric.x;
    float position = straight.y * metric.y + (is_in_corner ? 0.0 : side_position);
    float half_perimeter =
        2.0 * dot(box.half_size, metric.xy) + metric.z * (radius + select_radius(box.radii, vec2(1.0, point.y)));
    vec2 signs = nonzero_sign(point);
    edge.path_position = signs.y * (point.x < 0.0 ? half_perimeter - position : position);
    edge.path_radius = is_in_corner ? signs.x * signs.y * corner_length / (0.5 * PI) : 0.0;
    edge.path_direction = offset;
    return edge;
}

// What a kind that is a rounded box, or is bounded by one, computes. `describe_box` does the rest.
struct BoxDesc {
    Box box;
    uint shape;
    // The fourth word of the geometry, and how far the shape extends past the box.
    float parameter, padding;
    float alpha;
    bool is_visible;
};

BoxDesc make_box_desc(vec2 half_size, float radius) {
    return BoxDesc(Box(half_size, vec4(radius), 0.0), SHAPE_BOX, 0.0, 0.0, 1.0, true);
}

ShapeDesc describe_box(Primitive primitive, ScreenMap map, BoxDesc source) {
    vec2 half_size = source.box.half_size;
    vec4 radii = HAS_CONICS ? source.box.radii : source.box.radii.xxxx;
    bool is_ellipse = (HAS_CONICS || HAS_PROJECTIVE) && source.shape == SHAPE_ELLIPSE;
    ShapeDesc desc = make_shape_desc(source.shape, half_size);
    desc.geometry = floatBitsToUint(vec4(half_size, radii.x, source.parameter));
    if (HAS_CONICS && source.shape == SHAPE_BOX_WITH_CORNERS) desc.geometry.zw = pack_corner_radii(half_size, radii);
    desc.bounds = grow_bounds(desc.bounds, vec2(source.padding));
    // A strip follows a disc or a ring. In a rectangle, a rounded corner cuts in by under 0.3 of its radius.
    desc.hole_half_size = half_size - (is_rect(primitive) ? 0.3 * max2(max(radii.xy, radii.zw)) : source.padding);
    desc.alpha = source.alpha;
    desc.is_visible =
        source.is_visible && is_valid_size(half_size.x) && is_valid_size(half_size.y) && is_valid_size(source.padding);
    if (has_gradient(primitive.style.flags)) {
        vec2 direction = get_gradient_direction(primitive.style), support = half_size * abs(direction);
        vec2 corner_radii = vec2(select_radius(radii, -direction), select_radius(radii, direction));
        vec2 extent = support.x + support.y - corner_radii * (abs(direction.x) + abs(direction.y) - 1.0);
        desc.gradient_extent = vec2(-1.0, 1.0)
            * (is_ellipse ? vec2(length(support)) : extent + source.box.outline_half_width * source.alpha);
    }
    if (has_dash(primitive.style.flags)) {
        Stretch stretch =
            HAS_CONICS || HAS_PROJECTIVE ? get_ellipse_stretch(map, is_ellipse ? half_size : vec2(1.0)) : NO_STRETCH;
        vec3 metric = get_box_metric(stretch.skew);
        desc.dash_path = DashPath(stretch, 0.0, 4.0 * dot(half_size, metric.xy) + metric.z * dot(radii, vec4(1.0)));
        if (is_ellipse)
            desc.dash_path =
                describe_ellipse_dash_path(stretch, 0.5 * (half_size.x + half_size.y), vec2(1.0, 0.0), 0.0);
    }
    bool is_circle = is_ellipse && half_size.x == half_size.y;
    return HAS_LARGE_RADII && is_circle ? move_origin_to_edge(desc, map, half_size.x) : desc;
}

BoxDesc describe_rect(Primitive primitive, Placement placement) {
    RectRecord rect = load_rect_record(primitive.geometry_offset);
    [[flatten]] if (primitive.kind == KIND_ROTATED_RECT)
        rect = RectRecord(0.5 * rect.half_size, 0.0);
    BoxDesc desc = make_box_desc(rect.half_size * placement.map.unit, rect.radius * placement.map.unit);
    if (HAS_CONICS && primitive.kind == KIND_RECT_WITH_CORNERS) {
        vec4 radii = load_rect_with_corners_record(primitive.geometry_offset).radii * placement.map.unit;
        desc.box.radii = is_y_down(primitive.style) ? radii : radii.wzyx;
        desc.shape = SHAPE_BOX_WITH_CORNERS;
    }
    return desc;
}

// The nearest side is chosen in pixels, since under a stretch it is not the nearest one in the plane.
Edge measure_projective_box(Fragment fragment, Box box) {
    Edge edge = NO_EDGE;
    vec2 point = fragment.point, scales = get_axis_scales(fragment);
    edge.slabs = (abs(point) - box.half_size) * scales;
    edge.half_extents = box.half_size * scales;
    edge.distance = max2(edge.slabs);
    // Outside, the corner is chosen where the perpendicular on screen meets that side's line.
    vec2 normal = nonzero_sign(point) * scales * (edge.slabs.x > edge.slabs.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0));
    vec2 foot = point - fragment.shape_from_pixel * (normal * fragment.shape_from_pixel) * max(edge.distance, 0.0);
    float radius = select_radius(box.radii, foot);
    if (all(greaterThan(abs(foot), box.half_size - radius - 1e-3)) && (edge.distance > 0.0 || radius > 0.0)) {
        vec2 offset = point - (box.half_size - radius) * nonzero_sign(foot);
        float corner_distance = radius > 0.0 ? sample_ellipse(fragment, offset, vec2(radius)).distance
                                             : length(to_pixels(fragment, offset));
        edge.distance = max(edge.distance, corner_distance);
    }
    return edge;
}

// Under a similarity.
Edge measure_rounded_box(Fragment fragment, vec2 half_size, float radius) {
    Edge edge = NO_EDGE;
    edge.slabs = abs(fragment.point) - half_size;
    edge.half_extents = half_size;
    edge.distance = measure_rounded_corner(edge.slabs, radius);
    return edge;
}

Edge measure_box(Fragment fragment) {
    Box box = unpack_box(fragment);
    Edge edge;
    if (is_projective(fragment.flags)) {
        edge = measure_projective_box(fragment, box);
    } else {
        edge = measure_rounded_box(fragment, box.half_size, select_radius(box.radii, fragment.point));
        if (box.outline_half_width > 0.0) {
            edge.distance = abs(edge.distance) - box.outline_half_width;
            edge.slabs = vec2(-HUGE);
            edge.half_extents = vec2(HUGE);
        }
    }
    if (has_dash(fragment.flags)) {
        bool is_line = has(fragment.flags, FLAG_STROKE) && box.outline_half_width == 0.0;
        edge.path_position = fragment.point.x;
        if (!is_line) edge = set_box_path_position(edge, box, fragment.point, fragment.dash.skew);
    }
    return edge;
}
