// The quads of a flat path: tiles of its bounds on screen, or one for each segment.

// Cell `index` of a grid of at most `max_count` cells over `bounds`, on whole pixels. It may be empty. Cells are about
// `aspect` times as wide as they are tall; at 0 they are columns.
vec4 get_grid_cell(vec4 bounds, uint index, uint max_count, float aspect) {
    const float ALIGNMENT = float(TILE_ALIGNMENT);
    vec2 first = floor(bounds.xy / ALIGNMENT), size = ceil(bounds.zw / ALIGNMENT) - first;
    float limit = float(max_count);
    float columns =
        clamp(aspect == 0.0 ? size.x : round(min(sqrt(limit * size.x / (aspect * size.y)), 0.5 * size.x)), 1.0, limit);
    uvec2 counts = uvec2(ivec2(columns, max(min(limit / columns, 0.5 * size.y), 1.0))),
          cell = uvec2(index % counts.x, index / counts.x);
    if (cell.y >= counts.y) return EMPTY_BOUNDS;
    vec4 edges = vec4(uvec4(cell, cell + 1u) * uvec2(ivec2(size)).xyxy / counts.xyxy);
    return intersect_bounds((first.xyxy + edges) * ALIGNMENT, bounds);
}

// Takes bounds of pixels to bounds in the points' units.
vec4 unproject_bounds(vec4 pixels) {
    vec4 bounds = EMPTY_BOUNDS;
    for (uint corner = 0u; corner < 4u; corner++) {
        vec3 point = map_to_shape(placement.map, get_corner(pixels, corner) - placement.map.anchor);
        // The horizon crosses the tile.
        if (!(point.z > 0.0)) return -EMPTY_BOUNDS;
        bounds = include_point(bounds, point.xy / (point.z * quad.unit));
    }
    return bounds;
}

// Lists a tile's segments, and shrinks the tile to them. The path extends `margin` in the points' units past its
// points, and then `padding` pixels.
vec4 fit_tile(vec4 tile, bool is_fill, bool is_plot, vec2 margin, float padding) {
    // A border may extend further inwards than outwards. Pixel centres lie half a pixel inside the tile.
    float inward_padding = max(primitive.style.border_width - 2.0 * get_border_outset(primitive.style), 0.0);
    vec4 bounds = grow_bounds(unproject_bounds(grow_bounds(tile, vec2(padding + inward_padding - 0.5))), margin);
    if (is_plot && list_plot_points(tile, bounds.xz, padding + margin.x * quad.unit)) return tile;
    // At a high zoom, the round trip through the points' units is off by many pixels.
    padding += 1e-6 * max2(abs(placement.map.anchor));
    if (HAS_CELLS) divide_into_cells(tile, padding + inward_padding + margin.x * quad.unit);
    vec4 covered = bin_segments(bounds, is_fill);
    if (!(covered.x <= covered.z)) return EMPTY_BOUNDS;
    // Under perspective, bounds round the whole tile may extend behind the eye, or to the horizon.
    if (HAS_PROJECTIVE && (is_fill || quad.index != 0u)) return tile;
    return intersect_bounds(tile, get_covered_pixels(grow_bounds(covered, margin), padding));
}

Corner build_tile(PathRecord path, bool is_fill, uint tile_index, uint tile_count, float plane_padding, float padding) {
    vec2 margin = vec2(plane_padding / quad.unit), axis = abs(placement.map.axis);
    vec4 bounds = get_covered_pixels(grow_bounds(contours.bounds, margin), padding),
         drawable = get_drawable_bounds(primitive.style);
    if (!has_area(bounds)) return NO_CORNER;
    bounds = intersect_bounds(bounds, vec4(floor(drawable.xy), ceil(drawable.zw)));
    if (!has_area(bounds)) return NO_CORNER;
    // A fill's pixels search only within the X range of their tile's segments, a small part of a tile that is long in
    // X.
    float aspect = is_fill ? (axis.x + 0.3) / (axis.y + 0.3) : has(path.flags, PATH_MONOTONIC) ? 0.0 : 1.0;
    vec4 tile = get_grid_cell(bounds, tile_index, tile_count, aspect);
    if (!has_area(tile)) return NO_CORNER;
    // A plot tile's fragments measure on the screen.
    bool is_plot = HAS_PLOT_TILES && has(path.flags, PATH_PLOT)
        && (!placement.map.is_projective || has(desc.flags, FLAG_WIDTH_IN_PX));
    tile = fit_tile(tile, is_fill, is_plot, margin, padding);
    return Corner(get_corner(tile, get_corner_index()), has_area(tile));
}

// The quad draws only where its segment is nearer than the two adjacent ones.
Corner build_flat_segment(float plane_padding, float padding) {
    ScreenMap map = placement.map;
    quad.index = get_segment_index(primitive);
    Segment segment = load_segment(quad.index);
    if (has_contour_break(segment)) return NO_CORNER;
    append_to_list(0u, quad.index);
    for (uint side = 0u; side < 2u; side++) {
        uint neighbor = find_neighbor(quad.index, side == 1u, 2u);
        if (neighbor != 0u) append_to_list(0u, neighbor);
    }
    vec2 direction = normalize_or_x(segment.end - segment.start);
    vec2 start = into_frame(segment.start * quad.unit, direction), end = into_frame(segment.end * quad.unit, direction);
    vec2 screen_axis = HAS_PROJECTIVE ? normalize_or_x(get_screen_direction(map, segment.start * quad.unit, direction))
                                      : map_to_offset(map, direction);
    vec4 bounds = project_bounds(map, grow_bounds(vec4(min(start, end), max(start, end)), vec2(plane_padding)),
                                 direction, screen_axis);
    return find_bounds_corner(primitive.style, grow_bounds(bounds, vec2(padding)), map.anchor, screen_axis,
                              get_corner_index());
}

Corner build_flat_path_quad() {
    Style style = primitive.style;
    bool is_glyph = HAS_GLYPHS && primitive.kind == KIND_GLYPHS;
    bool is_fill = !HAS_STROKES || is_glyph || (HAS_PATH_FILLS && primitive.kind == KIND_FILLED_TILES);
    bool is_segment = HAS_SEGMENTS && (!HAS_TILES || primitive.kind == KIND_FLAT_SEGMENTS);
    PathRecord path = is_glyph ? PathRecord(load_own_glyph(primitive).contours_offset, 0u, 0.0, -1.0)
                               : load_path_record(primitive.geometry_offset);
    open_contours(path.contours_offset);
    HalfWidth half_width = get_half_width(primitive, placement, path.width);
    quad = PathQuad(path.contours_offset, 0u, placement.map.unit, half_width.value);

    vec2 half_size = get_half_size(contours.bounds) * quad.unit + (is_fill ? half_width.value : 0.0);
    desc = make_shape_desc(is_fill          ? SHAPE_FILLED_TILE
                               : is_segment ? SHAPE_FLAT_SEGMENT
                                            : SHAPE_STROKED_TILE,
                           half_size);
    desc.flags = flag_if(has(path.flags, PATH_EVEN_ODD), FLAG_EVEN_ODD)
        | flag_if(half_width.is_in_pixels, FLAG_WIDTH_IN_PX) | get_point_color_flags();
    desc.paint_center = get_center(contours.bounds) * quad.unit;
    // Text has Y up in any view.
    desc.is_paint_y_up = path.scale < 0.0;
    if (has_gradient(style.flags) && !is_glyph) {
        Extent extent = load_extent(primitive.geometry_offset + PATH_RECORD_WORDS);
        desc.gradient_extent = vec2(extent.min, extent.max) * quad.unit + vec2(-half_width.value, half_width.value);
    }

    float plane_padding = half_width.is_in_pixels ? 0.0 : half_width.value,
          pixel_padding = half_width.value - plane_padding;
    // A fill's filter is a square that rotates with it. A hairline is drawn one pixel wide.
    pixel_padding = get_style_padding(style)
        + (is_fill ? pixel_padding + 0.25 : max(pixel_padding, plane_padding < 0.5 || HAS_PROJECTIVE ? 0.5 : 0.0));
    vec2 paddings = vec2(plane_padding, pixel_padding)
        * (is_fill || !HAS_EFFECTS ? 1.0 : get_corner_factor(style.flags, get_miter_limit(style)));
    uint tile_count =
        is_glyph ? 1u << load_glyph_run_record(primitive.geometry_offset).tile_bits : primitive.part_count;
    uint tile_index = is_glyph ? primitive.part_index & (tile_count - 1u) : primitive.part_index;
    Corner corner = is_segment ? build_flat_segment(paddings.x, paddings.y)
                               : build_tile(path, is_fill, tile_index, tile_count, paddings.x, paddings.y);
    desc.geometry = pack_path_quad();
    return corner;
}
