// The quad of one segment of a space polyline. Its fragments receive the segment and the two adjacent ones as pixels.

ProjectedVectors project_space_points(vec3 first, vec3 second) {
    return project_vectors(primitive,
                           SourceVectors(first, second, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec2(0.0), true));
}

// The far end of an adjacent segment, as a pixel and a half width. The half width is -1 if there is no such segment.
vec3 find_neighbor_end(bool is_next) {
    LinePlacement own = placement.line;
    uint index = find_neighbor(quad.index, is_next, 3u), offset = get_space_point_offset(contours_offset, index);
    if (index == 0u || !(is_next ? own.clipped.has_original_ends.y : own.clipped.has_original_ends.x))
        return vec3(0.0, 0.0, -1.0);
    ProjectedVectors projected = project_space_points(load_vec3(offset), load_vec3(offset + 3u));
    ClippedLine line = clip_line(projected.frame.origin, projected.second_point);
    vec4 end = is_next ? line.end : line.start;
    precise float half_width = own.half_width_terms.x + own.half_width_terms.y * end.w;
    return line.is_visible ? vec3(end.xy, half_width) : vec3(0.0, 0.0, -1.0);
}

// Pixels per world unit along the polyline. One scale serves all of it: that at its bounding sphere.
float get_space_polyline_scale() {
    ProjectedVectors center = project_space_points(contours.bounds.xyz, vec3(0.0));
    mat4 matrix = view.pixel_from_world;
    bool has_perspective = !is_on_screen(primitive.style) && vec3(matrix[0].w, matrix[1].w, matrix[2].w) != vec3(0.0);
    float w = has_perspective ? max(center.frame.origin.w, 0.5 * contours.bounds.w) : center.frame.origin.w;
    return length(center.frame.x_axis.xy) / w;
}

Corner build_space_segment_quad() {
    LinePlacement line = placement.line;
    Style style = primitive.style;
    open_contours(load_path_record(primitive.geometry_offset).contours_offset);
    quad = PathQuad(contours_offset, get_segment_index(primitive), 0.0, 0.0);
    vec3 neighbor_ends[2];
    [[unroll]] for (int i = 0; i < 2; i++)
        neighbor_ends[i] = find_neighbor_end(i == 1);
    path_params = vec4(neighbor_ends[0].z, line.half_widths, neighbor_ends[1].z);
    list = uvec4[](floatBitsToUint(vec4(neighbor_ends[0].xy, line.clipped.start.xy)),
                   floatBitsToUint(vec4(line.clipped.end.xy, neighbor_ends[1].xy)));

    vec2 half_size = vec2(line.half_length, max2(line.half_widths));
    desc = make_shape_desc(SHAPE_SPACE_SEGMENT, half_size);
    desc.flags = FLAG_DEPTH_CLIPPED | FLAG_WIDTH_IN_PX | get_point_color_flags();
    desc.depth_bias = min2(line.half_widths);
    if (has_dash(style.flags)) quad.unit = get_space_polyline_scale();
    if (has_gradient(style.flags)) {
        // The gradient's X axis runs along the whole polyline, scaled to this segment's box.
        vec2 fractions = load_distances(quad.index).xy / load_distances(contours.point_count - 3u).y;
        desc.paint_from_shape =
            mat3x2(fractions.y - fractions.x, 0.0, 0.0, 1.0, (fractions.x + fractions.y - 1.0) * half_size.x, 0.0);
        desc.gradient_extent = vec2(-1.0, 1.0) * dot(half_size, abs(get_gradient_direction(style)));
    }
    desc.geometry = pack_path_quad();
    float padding = (max(half_size.y, 0.5) + get_style_padding(style))
        * (HAS_EFFECTS ? get_corner_factor(style.flags, get_miter_limit(style)) : 1.0);
    vec2 center = line.frame.origin.xy;
    return find_bounds_corner(style, make_bounds(vec2(0.0), vec2(half_size.x, 0.0) + padding), center,
                              line.frame.x_axis.xy, get_corner_index());
}
