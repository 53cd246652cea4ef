// The vertex stage of the path shaders.
#include "paths/common.glsl"

Primitive primitive;
Placement placement;
ShapeDesc desc;
PathQuad quad = PathQuad(0u, 0u, 0.0, 0.0);
// The values of the varyings in common.glsl.
vec4 path_params = vec4(0.0), cell_grid = vec4(0.0);
uvec4 list[2] = uvec4[](uvec4(0u), uvec4(0u)), plot_points = uvec4(0u),
      cell_masks[4] = uvec4[](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));

uvec4 pack_path_quad() {
    return uvec4(quad.contours_offset, quad.index, floatBitsToUint(vec2(quad.unit, quad.half_width)));
}

uint get_point_color_flags() {
    uint glow_flag = flag_if(!has(primitive.style.flags, STYLE_HAS_GLOW_COLOR), FLAG_GLOW_HAS_POINT_COLORS);
    return flag_if(HAS_EFFECTS && contours.colors_offset != 0u, FLAG_POINT_COLORS | glow_flag);
}

bool is_table_glyph() {
    return HAS_GLYPHS && primitive.kind == KIND_GLYPHS
        && (!HAS_CURVES || can_use_coverage_table(primitive, placement.map));
}

vec4 round_to_pixel_centers(vec4 bounds) { return vec4(floor(bounds.xy + 0.5), ceil(bounds.zw - 0.5)); }

// The pixels whose centres lie within `padding` pixels of some bounds of points.
vec4 get_covered_pixels(vec4 bounds, float padding) {
    vec4 offsets = project_bounds(placement.map, bounds * quad.unit, vec2(1.0, 0.0), vec2(1.0, 0.0));
    return round_to_pixel_centers(grow_bounds(offsets, vec2(padding)) + placement.map.anchor.xyxy);
}

#include "paths/tile_list.glsl"
#include "paths/plot_tile.glsl"
#include "paths/flat_quads.glsl"
#include "paths/space_quads.glsl"

void write_path_varyings() {
#ifdef PATH_PARAMS
    v_path_params = path_params;
#endif
    v_list = list;
#if defined(PLOT_TILES)
    v_plot_points = plot_points;
#elif defined(FEATURE_EFFECTS)
    v_miter_limit = get_miter_limit(primitive.style);
#elif defined(CELLS)
    v_cell_grid = cell_grid;
    v_cell_masks = cell_masks;
#endif
#ifdef FEATURE_PROJECTIVE
    v_anchor = placement.map.anchor - get_sample_offset(primitive.style, desc);
    mat3 homography = compute_homography(placement.map);
    v_homography = vec3[](homography[0], homography[1], homography[2]);
#endif
}
