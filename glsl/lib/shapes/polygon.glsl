// Polygons and polylines of a few points. Each fragment loops over all of their segments.

struct Polygon {
    uint points_offset, point_count;
    // Bit i is set if the join at point i is mitred. All fragments of a join must agree on that.
    uint miter_mask;
    // Shape units per unit of the points.
    float unit;
    // A stroke's half width in stroke space, or a polygon's rounding.
    float half_width;
};

uvec4 pack_polygon(Polygon polygon) {
    return uvec4(polygon.points_offset, polygon.point_count | polygon.miter_mask << 16,
                 floatBitsToUint(vec2(polygon.unit, polygon.half_width)));
}

Polygon unpack_polygon(Fragment fragment) {
    uvec4 words = fragment.geometry;
    return Polygon(words.x, words.y & 0xffffu, words.y >> 16, uintBitsToFloat(words.z), uintBitsToFloat(words.w));
}

vec2 load_polygon_point(Polygon polygon, uint index) {
    return load_vec2(polygon.points_offset + 2u * index) * polygon.unit;
}

vec2 load_next_polygon_point(Polygon polygon, uint index) {
    return load_polygon_point(polygon, index + 1u == polygon.point_count ? 0u : index + 1u);
}

// The direction on screen of a vector of shape space at `point`.
vec2 get_screen_direction(ScreenMap map, vec2 point, vec2 v) {
    vec4 origin = get_frame_point(map.frame, point), direction = map.frame.x_axis * v.x + map.frame.y_axis * v.y;
    return direction.xy * origin.w - origin.xy * direction.w;
}

uint find_mitered_joins(Style style, ScreenMap map, Polygon polygon, bool is_width_in_pixels) {
    uint mask = 0u;
    vec2 previous = load_polygon_point(polygon, polygon.point_count - 2u),
         joint = load_polygon_point(polygon, polygon.point_count - 1u);
    [[dont_unroll]] for (uint index = 0u; index < polygon.point_count; index++) {
        vec2 next = load_polygon_point(polygon, index), incoming = joint - previous, outgoing = next - joint;
        if (is_width_in_pixels) {
            incoming = get_screen_direction(map, joint, incoming);
            outgoing = get_screen_direction(map, joint, outgoing);
        }
        float turn_cosine = dot(normalize_or_x(incoming), normalize_or_x(outgoing));
        mask |= uint(is_mitered(style.flags, get_miter_limit(style), turn_cosine))
            << ((index == 0u ? polygon.point_count : index) - 1u);
        previous = joint;
        joint = next;
    }
    return mask;
}

ShapeDesc describe_polygon(Primitive primitive, Placement placement) {
    ScreenMap map = placement.map;
    Style style = primitive.style;
    PolygonRecord record = load_polygon_record(primitive.geometry_offset);
    bool is_filled = primitive.kind == KIND_POLYGON, is_closed = primitive.kind != KIND_POLYLINE;
    HalfWidth half_width = is_filled ? HalfWidth(0.5 * record.width * map.unit, false)
                                     : get_half_width(primitive, placement, record.width);
    Polygon polygon =
        Polygon(primitive.geometry_offset + POLYGON_RECORD_WORDS, record.point_count, 0u, map.unit, half_width.value);

    vec2 gradient_direction = has_gradient(style.flags) ? get_gradient_direction(style) : vec2(0.0),
         extent = vec2(HUGE, -HUGE);
    Stretch stretch = has_dash(style.flags) ? get_dash_stretch(map) : NO_STRETCH;
    vec4 bounds = EMPTY_BOUNDS;
    float perimeter = 0.0;
    vec2 previous = load_polygon_point(polygon, polygon.point_count - 1u);
    [[dont_unroll]] for (uint index = 0u; index < polygon.point_count; index++) {
        vec2 point = load_polygon_point(polygon, index);
        bounds = include_point(bounds, point);
        extent = vec2(min(extent.x, dot(point, gradient_direction)), max(extent.y, dot(point, gradient_direction)));
        perimeter += get_stretched_length(point - previous, stretch.skew);
        previous = point;
    }
    if (HAS_EXTENDED_EFFECTS && !is_filled && get_join(style.flags) == JOIN_MITER)
        polygon.miter_mask = find_mitered_joins(style, map, polygon, half_width.is_in_pixels);

    ShapeDesc desc = make_shape_desc(is_filled ? SHAPE_POLYGON : SHAPE_POLYLINE,
                                     get_half_size(bounds) + (is_filled ? polygon.half_width : 0.0));
    desc.flags = flag_if(is_closed, FLAG_CLOSED);
    desc.geometry = pack_polygon(polygon);
    desc.paint_center = get_center(bounds);
    desc.gradient_extent = extent + vec2(-1.0, 1.0) * polygon.half_width;
    desc.dash_path = DashPath(stretch, 0.0, is_closed ? perimeter : 0.0);
    if (is_filled) {
        desc.bounds = grow_bounds(bounds, vec2(polygon.half_width));
    } else {
        float corner_factor = get_corner_factor(style.flags, polygon.miter_mask != 0u ? get_miter_limit(style) : 0.0);
        desc.bounds = bounds;
        desc = add_stroke_padding(desc, map, half_width, corner_factor);
        // A glow or a hairline has the same corners as the stroke.
        desc.pixel_padding += (corner_factor - 1.0) * get_style_padding(style);
    }
    desc.is_visible = is_valid_size(perimeter + polygon.half_width);
    return desc;
}

// Three points get one triangle in place of their bounds, if that is smaller: the points' own, with its sides moved
// outwards. That scales it about its incentre. Only under a similarity.
Corner find_triangle_corner(Primitive primitive, ScreenMap map, ShapeDesc desc, uint corner) {
    Polygon polygon = Polygon(primitive.geometry_offset + POLYGON_RECORD_WORDS, 3u, 0u, map.unit, 0.0);
    vec2 a = load_polygon_point(polygon, 0u), b = load_polygon_point(polygon, 1u), c = load_polygon_point(polygon, 2u);
    vec3 sides = vec3(distance(b, c), distance(c, a), distance(a, b));
    float perimeter = sides.x + sides.y + sides.z, twice_area = abs(cross2(b - a, c - a));
    // The square filter of area coverage reaches further across a slanted side.
    float pixel_padding = get_style_padding(primitive.style) + desc.pixel_padding + 0.5 * (SQRT_2 - 1.0);
    float scale = 1.0 + (pixel_padding + desc.bounds.z - max(a.x, max(b.x, c.x))) * perimeter / twice_area;
    // The fourth corner repeats the third, which culls the quad's second half.
    vec2 point = mix(mat3x2(a, b, c) * sides / perimeter, corner == 0u ? a : corner == 1u ? b : c, scale);
    vec2 size = desc.bounds.zw - desc.bounds.xy + 2.0 * pixel_padding;
    // A large or distant one needs its bounds clipped.
    bool is_usable = 0.5 * twice_area * scale * scale < size.x * size.y
        && perimeter * scale + max2(abs(a)) + max2(abs(map.anchor)) < 16384.0;
    return Corner(map.anchor + map_to_offset(map, point), is_usable);
}

Edge measure_polygon(Fragment fragment, float border_width) {
    Polygon polygon = unpack_polygon(fragment);
    bool is_rounded = polygon.half_width > 0.0;
    // A border or a rounding hides the true edge. Without them, area coverage keeps thin parts and corners right. Its
    // filter is a square along the shape's axes.
    bool uses_area = !(border_width > 0.0 || is_rounded || is_aliased(fragment.flags)),
         uses_distance = !uses_area || has_glow(fragment.flags);
    vec2 scales = get_axis_scales(fragment);
    // With no rounding in the plane, the nearest edge is the nearest one on screen.
    fragment.flags = is_rounded ? fragment.flags & ~FLAG_WIDTH_IN_PX : fragment.flags | FLAG_WIDTH_IN_PX;

    Edge edge = NO_EDGE;
    float min_rank = HUGE, center_distance = HUGE, scale = 1.0, area = 0.0, winding = 0.0, start_position = 0.0;
    vec2 start = load_polygon_point(polygon, 0u) - fragment.point;
    [[dont_unroll]] for (uint index = 0u; index < polygon.point_count; index++) {
        vec2 end = load_next_polygon_point(polygon, index) - fragment.point;
        if (uses_area) area += get_area_crossing(start * scales + 0.5, end * scales + 0.5);
        if (uses_distance) {
            vec2 stroke_start = to_stroke_space(fragment, start), segment = to_stroke_space(fragment, end - start);
            float t = saturate(-dot(stroke_start, segment) / max(dot(segment, segment), TINY));
            vec2 nearest = stroke_start + segment * t;
            float nearest_distance = length(nearest),
                  nearest_scale = get_stroke_scale(fragment, normalize_or_x(nearest));
            float rank = rank_rounded_edge(nearest_distance, polygon.half_width, nearest_scale);
            float segment_length = get_stretched_length(end - start, fragment.dash.skew);
            if (rank < min_rank) {
                min_rank = rank;
                center_distance = nearest_distance;
                scale = nearest_scale;
                edge.path_position = start_position + segment_length * t;
            }
            winding += get_crossing(start, end);
            start_position += segment_length;
        }
        start = end;
    }
    edge.area = uses_area ? min(abs(area), 1.0) : -1.0;
    edge.distance = ((winding != 0.0 ? -center_distance : center_distance) - polygon.half_width) * scale;
    return edge;
}
