// The edge of a flat path.

#ifdef PLOT_TILES
// The squared distance, in packed units, to the four segments between five points. Huge if none is within
// `max_distance`.
float measure_plot_segments(uvec4 first_points, uint last_point, float max_distance) {
    uint pixel = pack_pixel(gl_FragCoord.xy);
    vec2 points[5];
    vec4 bounds = EMPTY_BOUNDS;
    [[unroll]] for (int i = 0; i < 5; i++) {
        points[i] = get_packed_offset(pixel, i < 4 ? first_points[i & 3] : last_point);
        bounds = include_point(bounds, points[i]);
    }
    float min_squared = HUGE * HUGE;
    if (max2(max(bounds.xy, -bounds.zw)) > max_distance) return min_squared;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 nearest = find_nearest_point(points[i], points[i + 1]);
        min_squared = min(min_squared, dot(nearest, nearest));
    }
    return min_squared;
}

Edge measure_plot_tile() {
    float max_distance = (max(quad.half_width, 0.5) + 0.5) * PACKED_PIXEL;
    float min_squared = min(measure_plot_segments(v_list[0], v_list[1].x, max_distance),
                            measure_plot_segments(v_list[1], v_plot_points.x, max_distance));
    min_squared = min(min_squared, measure_plot_segments(v_plot_points, quad.contours_offset, max_distance));
    return make_stroke_edge(sqrt(min_squared) / PACKED_PIXEL, quad.half_width, fragment.flags);
}
#endif

// Sets the query to what can affect this fragment.
void begin_search(Paint paint, bool is_fill) {
    local_point = fragment.point / quad.unit;
    vec2 pixel_extent = 1.0 / get_axis_scales(fragment);
    pixel_size = pixel_extent / quad.unit;
    // Anti-aliasing takes half a pixel, and a hairline is drawn one pixel wide.
    float outset = get_border_outset(fragment.flags, paint.border_width);
    float pixel_padding = (HAS_PROJECTIVE || (!is_fill && quad.half_width < 0.5) ? 1.0 : 0.5)
        + max(outset + paint.glow_width, paint.border_width - outset);
    lateral_padding = pixel_padding * pixel_size
        + quad.half_width * (is_width_in_pixels(fragment.flags) ? pixel_size : vec2(1.0 / quad.unit));
    vec2 padding = lateral_padding;
    if (!is_fill && !is_plain_stroke()) {
        padding *= get_corner_factor(fragment.flags, read_miter_limit());
    } else if (get_shape(fragment.flags) == SHAPE_STROKED_TILE && !has_point_colors(fragment.flags)) {
        bool is_in_plane_units = is_projective(fragment.flags) && !is_width_in_pixels(fragment.flags);
        covering_distance = max(quad.half_width - 0.5 * (is_in_plane_units ? length(pixel_extent) : 1.0), 0.0);
    }
    query = Query(make_bounds(local_point, padding), is_fill, get_path_params().y, 0.0);
}

Edge measure_flat_path(Paint paint) {
    uint shape = get_shape(fragment.flags);
#ifdef PLOT_TILES
    if (shape == SHAPE_PLOT_TILE) return measure_plot_tile();
#endif
    bool is_fill = !HAS_STROKES || (HAS_PATH_FILLS && shape == SHAPE_FILLED_TILE);
    bool is_segment = HAS_SEGMENTS && (!HAS_TILES || shape == SHAPE_FLAT_SEGMENT);
    // With no rounding in the plane, a fill's nearest edge is the nearest one on screen.
    if (is_fill && quad.half_width == 0.0) fragment.flags |= FLAG_WIDTH_IN_PX;
    begin_search(paint, is_fill);
    // On either side of a tile's segments, a fill is constant.
    vec4 tile = get_path_params();
    if (is_fill && (query.bounds.z < tile.z || query.bounds.x > tile.w)) {
        Edge edge = make_area_edge(0.0);
        edge.area = -1.0;
        edge.distance =
            has(fragment.flags, query.bounds.z < tile.z ? FLAG_INSIDE_BEFORE : FLAG_INSIDE_AFTER) ? -HUGE : HUGE;
        return edge;
    }
    // A border or a rounding hides the true edge, so it only needs to know which side of it the pixel is on.
    bool uses_distance = HAS_BORDERS && (paint.border_width > 0.0 || quad.half_width > 0.0);
    needs_distance = uses_distance || has_glow(fragment.flags);
    filter_size = pixel_size * (uses_distance ? 1.0 / 64.0 : 1.0);
    open_contours(quad.contours_offset);
    // A curve's corner leaves its strip.
    if (has_curves()) lateral_padding = get_half_size(query.bounds);
    search_list();
    if (!is_segment && quad.index != 0u) search_bvh(quad.index);

    float center_distance = HAS_EFFECTS ? length(best.nearest.xy) : sqrt(best.rank);
    float scale = get_stroke_scale(fragment, normalize_or_x(best.nearest.xy));
    Edge edge = make_sampled_edge(NO_STROKE);
    if (is_fill) {
        float area = apply_fill_rule(winding + tile.x, fragment.flags);
        if (!uses_distance) edge.area = is_aliased(fragment.flags) ? step(0.5, area) : area;
        edge.distance = ((area > 0.5 ? -center_distance : center_distance) - quad.half_width) * scale;
        if (has_dash(fragment.flags) && best.index != 0u) {
            vec3 distances = load_distances(best.index) * quad.unit;
            edge.dash_coverage = get_contour_dash_coverage(mix(distances.x, distances.y, best.nearest.z), distances.z);
        }
    } else if (best.rank < HUGE && (!is_segment || best.index == quad.index)) {
        edge = is_plain_stroke() ? make_stroke_edge(center_distance * scale, quad.half_width * scale, fragment.flags)
                                 : make_sampled_edge(best.stroke);
        edge.point_color = load_point_color(best.index, best.nearest.z);
    }
    return edge;
}
