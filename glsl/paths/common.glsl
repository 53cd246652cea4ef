// What the two stages of the path shaders share. src/geometry/contours.rs has the design.
//
// Unlike the library, these files keep the state of one invocation in globals.

const bool HAS_TILES = HAS_PATH_FILLS || HAS_PATH_STROKES;
const bool HAS_STROKES = HAS_PATH_STROKES || HAS_SEGMENTS;

#if defined(FEATURE_PLOTS) && !defined(FEATURE_EFFECTS) && !defined(FEATURE_CURVES)
#define PLOT_TILES
const bool HAS_PLOT_TILES = true;
#else
const bool HAS_PLOT_TILES = false;
#endif

// Cells take five varyings, which only the simplest variants have left.
#if !defined(FEATURE_PLOTS) && !defined(FEATURE_SEGMENTS) && !defined(FEATURE_EFFECTS) && !defined(FEATURE_PROJECTIVE)
#define CELLS
const bool HAS_CELLS = true;
#else
const bool HAS_CELLS = false;
#endif

// For a fill's tile: the winding of the unlisted segments, the X at which the ray turns downwards, and the X range of
// the listed ones. For a space segment: the half widths at its four points.
#if defined(FEATURE_PATH_FILLS) || defined(FEATURE_SEGMENTS)
#define PATH_PARAMS
layout(location = 7) flat VARYING vec4 v_path_params;
#endif
// A tile's list entries, a plot tile's first eight points, or the bits of a space segment's four points.
layout(location = 8) flat VARYING uvec4 v_list[2];
#if defined(PLOT_TILES)
// The next four points of a plot tile. The last is in place of the contours' offset.
layout(location = 10) flat VARYING uvec4 v_plot_points;
#elif defined(FEATURE_EFFECTS)
layout(location = 10) flat VARYING float v_miter_limit;
#elif defined(CELLS)
// The corner of the tile's 4 x 4 cells, and the reciprocal of their size.
layout(location = 10) flat VARYING vec4 v_cell_grid;
// For each column and each row, the bits of the list's first half that affect it; then those of its second half.
layout(location = 11) flat VARYING uvec4 v_cell_masks[4];
#endif
#ifdef FEATURE_PROJECTIVE
// ScreenMap's fields. Adjacent segments must agree on which of them owns a pixel, so nothing is interpolated.
layout(location = 11) flat VARYING vec2 v_anchor;
layout(location = 12) flat VARYING vec3 v_homography[3];
#endif

// The geometry of a path's quad.
struct PathQuad {
    uint contours_offset;
    // A segment's own index. For a tile, the first leaf that did not fit in its list, or 0.
    uint index;
    // Shape units per unit of the points.
    float unit;
    // A stroke's half width in stroke space, or a fill's rounding.
    float half_width;
};

// A pixel position in 128ths, in 14 and 18 bits that wrap. Only the offset between two can be recovered, up to
// PACKED_RANGE pixels, in units of which PACKED_PIXEL make one.
const vec2 PACKED_RANGE = vec2(63.0, 1023.0);
const float PACKED_PIXEL = 128.0 * 16384.0;

uint pack_pixel(vec2 pixel) {
    uvec2 steps = uvec2(ivec2(round(pixel * 128.0)));
    return steps.x + (steps.y << 14);
}

vec2 get_packed_offset(uint from, uint to) { return vec2(int(to - from) << 18 >> 4, int(to - from)); }

// A list entry is a segment index above a byte, whose bits select the eight segments from it on. With the top bit set,
// it is the same for leaves.
const uint ENTRY_HAS_LEAVES = 1u << 31;
uint get_entry_index(uint entry) { return (entry & ~ENTRY_HAS_LEAVES) >> 8; }

// No invocation evaluates more segments than this, so that no path can stall the device.
const uint MAX_EVALUATED_SEGMENTS = 32768u;

#include "paths/contours.glsl"
#include "paths/bvh.glsl"
