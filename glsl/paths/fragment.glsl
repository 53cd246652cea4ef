// The fragment stage of the path shaders.
#include "paths/common.glsl"

Fragment fragment;
PathQuad quad;

bool is_path(uint flags) { return get_shape(flags) >= SHAPE_FILLED_TILE; }

vec4 get_path_params() {
#ifdef PATH_PARAMS
    return v_path_params;
#else
    return vec4(0.0);
#endif
}

float read_miter_limit() {
#ifdef FEATURE_EFFECTS
    return v_miter_limit;
#else
    return 0.0;
#endif
}

// False if the fragment is invisible; its colour is then written.
bool begin_path_fragment(out Paint paint, out float visibility) {
    fragment = read_fragment();
    quad = PathQuad(v_geometry.x, v_geometry.y, uintBitsToFloat(v_geometry.z), uintBitsToFloat(v_geometry.w));
#ifdef FEATURE_PROJECTIVE
    if (is_path(fragment.flags)) {
        mat3 pixel_rows = transpose(mat3(v_homography[0], v_homography[1], v_homography[2]));
        fragment =
            locate_fragment(fragment, pixel_rows * vec3(gl_FragCoord.xy - v_anchor, 1.0), pixel_rows[0], pixel_rows[1]);
    }
#endif
    paint = read_paint(fragment);
    visibility = get_visibility(fragment);
    out_color = vec4(0.0);
    return visibility > 0.0;
}

Paint apply_point_color(Paint paint, Edge edge) {
    if (!has_point_colors(fragment.flags)) return paint;
    // Point colours replace a gradient.
    vec4 color = convert_premultiplied_color(edge.point_color);
    paint.fill_color = color * (has_gradient(fragment.flags) ? unpackHalf2x16(v_fill_color.x).xxxy : paint.fill_color);
    if (has(fragment.flags, FLAG_GLOW_HAS_POINT_COLORS)) paint.glow_color *= color;
    return paint;
}

vec4 load_point_color(uint index, float t) {
    uint offset = contours_offset + contours.colors_offset + index;
    return has_point_colors(fragment.flags) ? mix_colors(load_uint(offset), load_uint(offset + 1u), t) : vec4(1.0);
}

// The dash coverage at a position along a contour whose length, if it is closed, is `closed_length`.
float get_contour_dash_coverage(float position, float closed_length) {
    if (!has_dash(fragment.flags)) return 1.0;
    Dash dash = fragment.dash;
    dash.frequency = fit_dash_frequency(dash.frequency, closed_length);
    return get_dash_coverage(dash, position, fragment.flags, fragment.extras_offset);
}

#include "paths/stroke_piece.glsl"
#include "paths/segment_evaluation.glsl"
#include "paths/segment_search.glsl"
#include "paths/flat_edges.glsl"
#include "paths/space_edges.glsl"
