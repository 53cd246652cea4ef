// A plot's tile finds its few points by binary search, and passes them in varyings. Its fragments then read no memory.

// The last point before `x_range` and the first point after it, or else the plot's ends.
uvec2 find_point_range(vec2 x_range) {
    uvec2 low = uvec2(1u), high = uvec2(contours.point_count - 2u);
    while (any(greaterThan(high - low, uvec2(1u)))) {
        uvec2 middle = (low + high) / 2u;
        bvec2 is_before = bvec2(load_point(middle.x).x < x_range.x, load_point(middle.y).x <= x_range.y);
        low = mix(low, middle, is_before);
        high = mix(middle, high, is_before);
    }
    return uvec2(low.x, max(high.y, low.x + 1u));
}

// An end of a segment, moved along it until its X is within the range, if it can be.
vec2 clip_plot_end(uint index, uint other_index, vec2 x_range) {
    vec2 point = load_point(index), other = load_point(other_index);
    float x = clamp(clamp(point.x, x_range.x, x_range.y), min(point.x, other.x), max(point.x, other.x));
    return x == point.x ? point : vec2(x, mix(other.y, point.y, (x - other.x) / (point.x - other.x)));
}

// Lists the points in `x_range`, and shrinks the tile to within `padding` pixels of them. False if they are too many,
// or too far apart.
bool list_plot_points(inout vec4 tile, vec2 x_range, float padding) {
    // At a high zoom, rounding must not bring a clipped end into the tile.
    x_range += vec2(-1e-6, 1e-6) * abs(x_range);
    uvec2 range = find_point_range(x_range);
    if (range.y - range.x >= MAX_PLOT_TILE_POINTS) return false;
    vec2 first = clip_plot_end(range.x, range.x + 1u, x_range), last = clip_plot_end(range.y, range.y - 1u, x_range);
    uint words[MAX_PLOT_TILE_POINTS];
    vec4 bounds = EMPTY_BOUNDS;
    bool is_valid = true;
    [[unroll]] for (uint i = 0u; i < MAX_PLOT_TILE_POINTS; i++) {
        // The last point fills the remaining slots.
        uint index = min(range.x + i, range.y);
        vec2 point = quad.unit * (i == 0u ? first : index == range.y ? last : load_point(index));
        vec2 pixel = placement.map.anchor + map_to_offset(placement.map, point);
        is_valid = is_valid && max2(abs(pixel)) < 1e6
            && (!HAS_PROJECTIVE || get_frame_point(placement.map.frame, point).w > 0.0);
        bounds = include_point(bounds, pixel);
        words[i] = pack_pixel(pixel);
    }
    bounds = grow_bounds(bounds, vec2(padding));
    if (!(is_valid && all(lessThan(bounds.zw - bounds.xy, PACKED_RANGE)))) return false;
    desc.shape = SHAPE_PLOT_TILE;
    list = uvec4[](uvec4(words[0], words[1], words[2], words[3]), uvec4(words[4], words[5], words[6], words[7]));
    plot_points = uvec4(words[8], words[9], words[10], words[11]);
    quad.contours_offset = words[12];
    tile = intersect_bounds(tile, round_to_pixel_centers(bounds));
    return true;
}
