// Arcs, sectors and annuli, and rings under a projective mapping: a band round a circle, symmetric about the X axis.

struct Band {
    float radius;
    // In stroke space.
    float half_width;
    // Without FLAG_CLOSED: the direction of the end with positive Y.
    vec2 end_direction;
    // With it: the number of dashes on the inner outline for each on the outer one.
    float inner_dash_ratio;
};

uvec4 pack_band(Band band, bool is_closed) {
    return floatBitsToUint(
        vec4(band.radius, band.half_width, is_closed ? vec2(band.inner_dash_ratio, 0.0) : band.end_direction));
}

Band unpack_band(Fragment fragment) {
    vec4 geometry = uintBitsToFloat(fragment.geometry);
    return Band(geometry.x, geometry.y, geometry.zw, geometry.z);
}

// The length of a filled band's outline across one end.
float get_band_end_length(float half_width, uint cap) {
    return half_width * (cap == CAP_ROUND ? PI : cap == CAP_BUTT ? 2.0 : 4.0);
}

// The largest projection, onto a unit vector, of the points of an open band between two radii.
float get_band_support(vec2 radii, vec2 end_direction, vec2 direction) {
    direction.y = abs(direction.y);
    return cross2(end_direction, direction) <= 0.0 ? radii.y : max2(radii * dot(end_direction, direction));
}

ShapeDesc describe_band(Primitive primitive, Placement placement) {
    ScreenMap map = placement.map;
    Style style = primitive.style;
    RingRecord ring = load_ring_record(primitive.geometry_offset);
    float half_sweep =
        HAS_CONICS && primitive.kind != KIND_RING ? abs(load_arc_record(primitive.geometry_offset).half_sweep) : PI;
    bool is_sector = HAS_CONICS && primitive.kind == KIND_SECTOR, is_closed = half_sweep >= PI;
    HalfWidth half_width =
        is_sector ? HalfWidth(0.5 * ring.width * map.unit, false) : get_half_width(primitive, placement, ring.width);
    Band band = Band(ring.radius * map.unit, half_width.value,
                     is_closed ? vec2(-1.0, 0.0) : normalize(from_small_angle(half_sweep)), 1.0);
    uint cap = is_sector ? CAP_BUTT : get_cap(style.flags);

    // A sector's bounds are those of its area, and an arc's those of its centre line and its caps.
    vec2 radii = band.radius + (is_sector ? vec2(-1.0, 1.0) * band.half_width : vec2(0.0));
    ShapeDesc desc = make_shape_desc(is_sector ? SHAPE_SECTOR : SHAPE_ARC, radii.yy);
    float half_height = radii.y * (band.end_direction.x > 0.0 ? band.end_direction.y : 1.0);
    desc.bounds = vec4(min2(radii * band.end_direction.x), -half_height, radii.y, half_height);
    desc.hole_half_size = radii.xx;
    desc.flags = flag_if(is_closed, FLAG_CLOSED);
    if (!is_sector) desc = add_stroke_padding(desc, map, half_width, cap == CAP_SQUARE && !is_closed ? SQRT_2 : 1.0);
    desc.paint_from_shape = mat3x2(placement.plane_from_shape);
    desc.is_visible = is_valid_size(band.radius + band.half_width);

    if (has_gradient(style.flags)) {
        vec2 direction = get_gradient_direction(style) * placement.plane_from_shape;
        vec2 support = vec2(get_band_support(radii, band.end_direction, -direction),
                            get_band_support(radii, band.end_direction, direction));
        desc.gradient_extent = vec2(-1.0, 1.0) * (support + (is_sector ? 0.0 : band.half_width));
    }
    if (has_dash(style.flags)) {
        vec2 outlines = max(band.radius + (is_stroke(primitive) ? vec2(0.0) : vec2(-1.0, 1.0) * band.half_width), 0.0);
        vec2 start_direction = is_closed ? vec2(1.0, 0.0) : band.end_direction * vec2(1.0, -1.0);
        desc.dash_path = DashPath(NO_STRETCH, is_closed ? 0.0 : -outlines.y * half_sweep, TAU * outlines.y);
        if (HAS_PROJECTIVE)
            desc.dash_path = describe_ellipse_dash_path(get_dash_stretch(map), outlines.y, start_direction,
                                                        is_closed ? 0.0 : -half_sweep);
        if (is_closed) {
            vec2 period_counts =
                max(floor(TAU * outlines * get_dash_frequency(style, desc.dash_path.stretch) + 0.5), 1.0);
            band.inner_dash_ratio = period_counts.x / period_counts.y;
        } else if (is_stroke(primitive)) {
            desc.dash_path.closed_length = 0.0;
        } else {
            float perimeter =
                2.0 * ((outlines.x + outlines.y) * half_sweep + get_band_end_length(band.half_width, cap));
            desc.dash_path =
                DashPath(Stretch(desc.dash_path.stretch.scale, vec2(0.0)), -outlines.y * half_sweep, perimeter);
        }
    }
    desc.geometry = pack_band(band, is_closed);
    return HAS_LARGE_RADII && is_closed ? move_origin_to_edge(desc, map, band.radius) : desc;
}

bool is_within_sweep(Band band, vec2 direction) {
    return cross2(band.end_direction, vec2(direction.x, abs(direction.y))) <= 0.0;
}

// The distance in pixels to the end on this side of the X axis: unsigned to a straight end, signed to any other cap.
float measure_band_end(Fragment fragment, Band band, float side, uint cap, float drawn_half_width,
                       bool is_inside_sweep) {
    vec2 direction = band.end_direction * vec2(1.0, side), offset = fragment.point - direction * band.radius;
    // A straight end stops at the centre.
    float inward_extent = cap == CAP_BUTT ? min(drawn_half_width, band.radius) : drawn_half_width;
    if (get_shape(fragment.flags) == SHAPE_SECTOR || (cap == CAP_BUTT && inward_extent < drawn_half_width)) {
        return length(find_nearest_point(to_pixels(fragment, offset + direction * inward_extent),
                                         to_pixels(fragment, offset - direction * drawn_half_width)));
    }
    vec2 outward = perp(direction) * side;
    if (HAS_PROJECTIVE) outward = normalize_or_x(to_stroke_space(fragment, outward));
    vec2 point = into_frame(to_stroke_space(fragment, offset), outward);
    // The arc curves away behind the cap, so only the disc round the end point is certain there.
    bool is_behind_cap = point.x <= 0.0 && cap != CAP_BUTT;
    float cap_distance =
        measure_cap(fragment, vec2(abs(point.x), point.y), outward, drawn_half_width, is_behind_cap ? CAP_ROUND : cap);
    return is_behind_cap && is_inside_sweep ? HUGE : cap_distance;
}

// Sets the position along a filled, open band's inner edge or end, from the middle of its outer edge.
Edge set_band_path_position(Edge edge, Band band, vec2 point, bool is_on_end, uint cap) {
    vec2 radii = max(band.radius + vec2(-1.0, 1.0) * band.half_width, 0.0);
    float half_sweep = to_angle(band.end_direction), end_length = get_band_end_length(band.half_width, cap);
    float past_outer_edge = is_on_end
        ? end_length * saturate(0.5 - 0.5 * (length(point) - band.radius) / band.half_width)
        : end_length + radii.x * half_sweep;
    edge.path_position = nonzero_sign(edge.path_direction.y) * (radii.y * half_sweep + past_outer_edge);
    edge.path_radius = is_on_end ? 0.0 : -radii.x;
    return edge;
}

Edge measure_band(Fragment fragment) {
    Band band = unpack_band(fragment);
    uint flags = fragment.flags, cap = get_shape(flags) == SHAPE_SECTOR ? CAP_BUTT : get_cap(flags);
    LargeCirclePoint located = LargeCirclePoint(fragment.point, 0.0, false);
    if (HAS_LARGE_RADII && has(flags, FLAG_CLOSED)) located = locate_on_large_circle(fragment, band.radius);
    vec2 point = located.point;
    float pixel_half_width = is_width_in_pixels(flags) ? band.half_width : 0.0,
          plane_half_width = band.half_width - pixel_half_width;
    bool has_hole = band.radius > plane_half_width;
    bool is_outer = !has_hole
        || (located.is_near_origin ? located.radial_offset >= 0.0 : dot(point, point) >= band.radius * band.radius);
    float side = is_outer ? 1.0 : -1.0, edge_radius = band.radius + side * plane_half_width;
    EllipseSample nearest = sample_circle(fragment, point, edge_radius);
    if (located.is_near_origin)
        nearest = sample_large_circle(fragment, point, located.radial_offset - side * plane_half_width);

    Edge edge = NO_EDGE;
    float half_extent = pixel_half_width + plane_half_width * get_pixels_across(fragment, nearest.direction),
          widening = 0.0;
    if (has(flags, FLAG_STROKE)) {
        widening = get_drawn_half_width(half_extent, flags) - half_extent;
        edge.alpha = half_extent / max(half_extent + widening, TINY);
    }
    float radial_distance = side * nearest.distance - pixel_half_width - widening;
    edge.distance = radial_distance;

    bool is_open = HAS_CONICS && !has(flags, FLAG_CLOSED), is_inside_sweep = true, is_on_end = false;
    if (is_open) {
        // Inside a band of plane units, the ends are radial in the plane. Elsewhere the nearest point decides.
        is_inside_sweep =
            is_within_sweep(band, radial_distance < 0.0 && pixel_half_width == 0.0 ? point : nearest.direction);
        float end_distance = HUGE, end_side = nonzero_sign(point.y),
              drawn_half_width = band.half_width / max(edge.alpha, 1e-6);
        if (HAS_PROJECTIVE) {
            // Under a stretch, either end may be the nearer one.
            [[dont_unroll]] for (int i = is_projective(flags) ? 0 : 1; i < 2; i++, end_side = -end_side) {
                end_distance = min(end_distance,
                                   measure_band_end(fragment, band, end_side, cap, drawn_half_width, is_inside_sweep));
            }
        } else if (!is_inside_sweep || cap != CAP_ROUND) {
            end_distance = measure_band_end(fragment, band, end_side, cap, band.half_width + widening, is_inside_sweep);
        }
        edge.distance = !is_inside_sweep ? end_distance
            : cap == CAP_BUTT            ? max(radial_distance, -end_distance)
                                         : min(radial_distance, end_distance);
        is_on_end = edge.distance != radial_distance;
        if (is_projective(flags) && !is_inside_sweep && is_within_sweep(band, nearest.mirrored_direction)) {
            edge.distance =
                min(edge.distance,
                    length(to_pixels(fragment, point - edge_radius * nearest.mirrored_direction)) - pixel_half_width);
        }
    }
    if (is_inside_sweep && has_hole && !has(flags, FLAG_STROKE)) {
        edge.slabs.x = radial_distance;
        edge.half_extents.x = half_extent;
    }
    if (has_dash(flags)) {
        float radius = has(flags, FLAG_STROKE)
            ? band.radius
            : (band.radius + band.half_width) * (is_outer ? 1.0 : band.inner_dash_ratio);
        edge =
            set_ellipse_path_position(edge, radius, nearest.direction, HAS_PROJECTIVE ? fragment.dash.skew : vec2(0.0));
        if (is_open && !has(flags, FLAG_STROKE) && (is_on_end || !is_outer))
            edge = set_band_path_position(edge, band, point, is_on_end, cap);
    }
    return edge;
}
