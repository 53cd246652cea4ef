// Clips and the depth fade, which both scale a finished colour.

float get_clip_coverage(uint extras_offset, vec2 pixel) {
    vec4 clip = load_clip_bounds(extras_offset);
    float radius = load_style_extras(extras_offset).clip_radius * view.scale;
    // The bias applies the top-left rule.
    vec2 point = into_frame(pixel - view.screen_origin, view.screen_x_axis) + 1.0 / 1024.0;
    vec2 slabs = max(clip.xy - point, point - clip.zw);
    float corner_coverage = get_edge_coverage(length(slabs + radius) - radius);
    return mix(mix(1.0, corner_coverage, min2(slabs) > -radius), 0.0, max2(slabs) > 0.0);
}

// World units in front of the camera, under any projection. An infinite far plane gives a huge number.
float get_view_depth(vec2 pixel, float depth) {
    vec2 fraction =
        vec2(dot(view.depth_numerator.xyw, vec3(pixel, 1.0)), dot(view.depth_denominator.xyw, vec3(pixel, 1.0)))
        + depth * vec2(view.depth_numerator.z, view.depth_denominator.z);
    return fraction.x / max(fraction.y, TINY);
}

float get_depth_fade(uint flags, vec2 pixel, float depth, float stored_scene_depth, float fade_distance) {
    float scene_depth = view.depth_from_stored.x * stored_scene_depth + view.depth_from_stored.y;
    float gap = (get_view_depth(pixel, scene_depth) - get_view_depth(pixel, saturate(depth))) / fade_distance;
    // Another sample passed the depth test, so this is a silhouette, where the resolved depth is not representative.
    // A gap that is only slightly negative is where the shape enters a surface, which must leave no line.
    if (has(view.flags, VIEW_MULTISAMPLED) && has(flags, STYLE_DEPTH_TEST) && gap < 0.0) gap = -5.0 * gap - 1.0;
    return smoothstep(0.0, 1.0, gap);
}
