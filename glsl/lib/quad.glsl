// Positions a quad's corner. Quads are flat on the screen, with w = 1: a plane's depth is linear there, and padding in
// pixels is exact under any projection.

struct Corner {
    vec2 pixel;
    bool is_visible;
};

const Corner NO_CORNER = Corner(vec2(0.0), false);

// In physical pixels from the screen's top left.
vec4 load_clip_bounds(uint extras_offset) {
    StyleExtras extras = load_style_extras(extras_offset);
    return vec4(extras.clip_min, extras.clip_max) * view.scale;
}

// The pixels that a primitive can change.
vec4 get_drawable_bounds(Style style) {
    vec4 viewport = vec4(view.viewport_min, view.viewport_max);
    if (!HAS_HARD_EDGES || !has(style.flags, STYLE_CLIP)) return viewport;
    vec4 clip = grow_bounds(load_clip_bounds(get_extras_offset(style)), vec2(1.0));
    vec2 a = view.screen_origin + out_of_frame(clip.xy, view.screen_x_axis);
    vec2 b = view.screen_origin + out_of_frame(clip.zw, view.screen_x_axis);
    return intersect_bounds(viewport, vec4(min(a, b), max(a, b)));
}

// A corner of the drawable part of `bounds`, which are offsets from `anchor` in the frame whose X axis is `axis`.
Corner find_bounds_corner(Style style, vec4 bounds, vec2 anchor, vec2 axis, uint corner) {
    vec4 drawable = get_drawable_bounds(style);
    vec2 half_size = get_half_size(drawable);
    vec4 rotated = bound_parallelogram(get_center(drawable), vec2(half_size.x, 0.0), vec2(0.0, half_size.y), axis);
    // Relative to pixel (0, 0), the result keeps its precision however distant the anchor is.
    bounds += into_frame(anchor, axis).xyxy;
    vec4 visible = intersect_bounds(bounds, rotated);
    // min and max may drop a NaN, so the bounds are tested as well.
    bool is_visible = has_area(drawable) && has_area(visible) && is_finite(dot(bounds, vec4(0.125)));
    return Corner(out_of_frame(get_corner(visible, corner), axis), is_visible);
}

// An upper bound on the shape units that a pixel spans anywhere on a box; HUGE if the near plane cuts the box.
float get_max_pixel_size(ScreenMap map, vec2 half_size) {
    if (!map.is_projective) return 1.0;
    // The inverse Jacobian is w times a matrix that is linear in the point, and neither grows faster than this.
    float growth = 1.0 + length(half_size) * length(vec2(map.frame.x_axis.w, map.frame.y_axis.w));
    vec3 near_line = get_near_line(map.frame);
    return near_line.z > dot(half_size, abs(near_line.xy)) ? map.origin_pixel_size * growth * growth : HUGE;
}

// The quads of a hollow shape form a closed strip between two concentric boxes or ellipses.
struct Strip {
    vec2 outer_half_size, inner_half_size;
    bool is_usable;
};

Strip fit_strip(Primitive primitive, ScreenMap map, ShapeDesc desc, float padding, bool is_round) {
    // An arc's bounds may not span its circle in Y.
    vec2 outer = desc.shape == SHAPE_ARC || desc.shape == SHAPE_SECTOR ? desc.bounds.zz : desc.bounds.zw;
    // An ellipse's offset curve is not an ellipse, but lies between two scaled copies of it.
    vec2 pixel_size = get_max_pixel_size(map, 1.25 * outer) * (is_round ? outer / min2(outer) : vec2(1.0));
    Strip strip = Strip(outer + padding * pixel_size,
                        desc.hole_half_size - (padding + primitive.style.border_width) * pixel_size, false);
    // A thick strip saves little, and the corners of a very large one are imprecise.
    strip.is_usable = all(greaterThan(strip.inner_half_size, 0.5 * strip.outer_half_size))
        && min2(strip.inner_half_size) > 8.0 && max2(strip.outer_half_size) < GUARD_BAND
        && !(map.is_projective && any(greaterThan(strip.outer_half_size, 1.25 * outer)));
    return strip;
}

Corner find_strip_corner(Primitive primitive, ScreenMap map, ShapeDesc desc, Strip strip, bool is_round, uint corner) {
    uint part_count = is_round ? min(primitive.part_count, 4u + uint(1.5 * sqrt(max2(strip.outer_half_size)))) : 4u;
    bvec2 sides = get_corner_sides(corner);
    // Adjacent quads compute their shared side from the same spoke index, so it has no gap and no overlap.
    uint spoke = primitive.part_index + uint(sides.x);
    spoke = spoke == part_count ? 0u : spoke;
    vec2 direction = get_corner(vec4(-1.0, -1.0, 1.0, 1.0), spoke);
    bool is_visible = primitive.part_index < part_count;
    if (is_round) {
        float step_angle = TAU / float(part_count);
        direction = from_small_angle(step_angle * float(spoke) - PI);
        strip.outer_half_size /= cos(0.5 * step_angle);
        // An arc's bounds start where its sweep ends.
        float nearest_angle = max(abs(step_angle * (float(primitive.part_index) + 0.5) - PI) - 0.5 * step_angle, 0.0);
        vec2 radii = vec2(strip.inner_half_size.x, strip.outer_half_size.x);
        is_visible = is_visible && max2(cos(nearest_angle) * radii) >= desc.bounds.x - (radii.y - radii.x);
    }
    return Corner(map.anchor
                      + map_to_offset(map, direction * (sides.y ? strip.outer_half_size : strip.inner_half_size)),
                  is_visible);
}

Corner find_shape_corner(Primitive primitive, Placement placement, ShapeDesc desc, uint corner) {
    ScreenMap map = placement.map;
    float padding = get_style_padding(primitive.style) + desc.pixel_padding;
    if (HAS_BOXES && primitive.part_count > 1u && primitive.kind != KIND_GLYPHS) {
        bool is_round = !is_rect(primitive);
        Strip strip = fit_strip(primitive, map, desc, padding, is_round);
        if (strip.is_usable) return find_strip_corner(primitive, map, desc, strip, is_round, corner);
        if (primitive.part_index > 0u) return NO_CORNER;
    }
    vec4 bounds = HAS_PROJECTIVE ? project_bounds(map, desc.bounds, vec2(1.0, 0.0), map.axis)
        : map.handedness > 0.0   ? desc.bounds
                                 : desc.bounds.xwzy * vec4(1.0, -1.0, 1.0, -1.0);
    return find_bounds_corner(primitive.style, grow_bounds(bounds, vec2(padding)), map.anchor, map.axis, corner);
}

// The clip-space position of a corner. `bias` is in pixels, and adds to the style's.
vec4 compute_position(Style style, ScreenMap map, vec2 pixel, float bias) {
    // A shape that is not depth-tested takes the nearest depth, and so can share a draw with one that is.
    float depth = view.near;
    if (is_depth_tested(style)) {
        vec3 plane = get_depth_plane(map);
        depth = dot(plane, vec3(pixel - map.anchor, 1.0));
        float style_bias = get_depth_record(style).bias;
        depth += (style_bias + bias) * dot(view.depth_per_pixel, vec2(1.0, plane.z));
        // The rasteriser snaps vertices, and the host rounds its own depths differently.
        float rounding_error = 0.125 * length(plane.xy) + 4e-7 * abs(plane.z);
        depth += min(style_bias, 1.0) * rounding_error * (2.0 * view.near - 1.0);
        if (plane.xy == vec2(0.0)) depth = saturate(depth);
    }
    return vec4(pixel * view.clip_scale + view.clip_offset, depth, 1.0);
}
