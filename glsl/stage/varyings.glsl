// What the vertex stage computes once for a quad's fragments: at most seven 16-byte slots. VARYING is `out` or `in`.

#ifdef FEATURE_PROJECTIVE
// The homogeneous point of shape space, and the depth. Both are linear on the screen.
layout(location = 0) noperspective VARYING vec4 v_point_and_depth;
#else
// The pixel at the origin of shape space, and the direction of its X axis. A flat mapping is exact on any rasteriser.
layout(location = 0) flat VARYING vec4 v_origin_and_axis;
#endif

// These two are homogeneous, with the W of the point.
#ifdef FEATURE_EFFECTS
layout(location = 1, component = 0) noperspective VARYING vec2 v_gradient_coordinates;
#endif
#ifdef FEATURE_TEXTURES
layout(location = 1, component = 2) noperspective VARYING vec2 v_texture_coordinates;
#endif

layout(location = 2) flat VARYING uvec4 v_geometry;

// Colours are four half floats. With a gradient the fill is grey, so this has its level and alpha, and then the
// gradient's start colour.
layout(location = 3, component = 0) flat VARYING uvec2 v_fill_color;
#ifdef FEATURE_BORDERS
layout(location = 3, component = 2) flat VARYING uvec2 v_border_color;
#endif

layout(location = 4, component = 0) flat VARYING uint v_flags;
#ifdef FEATURE_BORDERS
// Two half floats.
layout(location = 4, component = 1) flat VARYING uint v_border_and_glow_widths;
#endif
#ifdef FEATURE_HARD_EDGES
layout(location = 4, component = 2) flat VARYING uint v_extras_offset;
#endif
#ifdef FEATURE_TEXTURES
layout(location = 4, component = 3) flat VARYING uint v_texture;
#endif

#ifdef FEATURE_EFFECTS
layout(location = 5, component = 0) flat VARYING uvec2 v_glow_color;
layout(location = 5, component = 2) flat VARYING uint v_gradient_end_color;
// The fields of Dash; the skew is two 16-bit snorm values.
layout(location = 6) flat VARYING uvec4 v_dash;
#endif
#ifdef FEATURE_PROJECTIVE
// The bits of a float; 0 for no fade.
layout(location = 5, component = 3) flat VARYING uint v_depth_fade;
#endif
