// The inputs and outputs of a shape pipeline's vertex stage.
#include "lib/library.glsl"

#define VARYING out

uint get_quad_index() {
    return draw.first_quad + uint(gl_InstanceIndex) * draw.quads_per_instance + (uint(gl_VertexIndex) >> 2);
}
uint get_corner_index() { return uint(gl_VertexIndex) & 3u; }

// False if there is nothing to draw. Until a position is written, all four corners are one point outside the view.
bool begin_quad(out Primitive primitive, out Placement placement) {
    gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
    if (!is_quad_in_draw(get_quad_index())) return false;
    primitive = read_primitive(get_quad_index());
    placement = place_primitive(primitive);
    return placement.is_visible;
}

#ifndef HAS_OWN_VARYINGS
#include "stage/varyings.glsl"

// An aliased shape is sampled this far from the pixel's centre, which applies the top-left rule to an edge through it.
vec2 get_sample_offset(Style style, ShapeDesc desc) {
    return is_aliased(style.flags) && desc.shape != SHAPE_SPRITE ? vec2(0.00229, 0.00098) : vec2(0.0);
}

// These are more compact than their sources, so writing them before the corner is found saves registers.
void write_shape(Primitive primitive, ScreenMap map, ShapeDesc desc) {
    Style style = primitive.style;
    uint style_mask = FLAG_STYLE_MASK & ~flag_if(!has(view.flags, VIEW_DITHER), STYLE_DITHER)
        & ~flag_if(!has(view.flags, VIEW_DEPTH_TEST), STYLE_DEPTH_TEST);
    v_flags = desc.shape << SHAPE_SHIFT | desc.flags | style.flags & style_mask
        | flag_if(is_stroke(primitive), FLAG_STROKE) | flag_if(map.is_projective, FLAG_PROJECTIVE)
        | flag_if(map.handedness < 0.0, FLAG_MIRRORED);
    v_geometry = desc.geometry;
#ifdef FEATURE_BORDERS
    v_border_and_glow_widths = packHalf2x16(min(vec2(style.border_width, style.glow_width), MAX_HALF_FLOAT));
#endif
#ifdef FEATURE_EFFECTS
    Dash dash = has_dash(style.flags) ? compute_dash(style, desc.dash_path) : Dash(0.0, 0.0, 0.0, vec2(0.0));
    v_dash = uvec4(floatBitsToUint(vec3(dash.frequency, dash.phase, dash.dash_length)), packSnorm2x16(dash.skew));
#endif
}

void write_paint(Primitive primitive, Colors colors, ShapeDesc desc) {
    Paint paint = compute_paint(primitive, colors, desc);
    v_fill_color = has_gradient(primitive.style.flags)
        ? uvec2(packHalf2x16(paint.fill_color.ra), paint.gradient_colors.x)
        : pack_color(paint.fill_color);
#ifdef FEATURE_BORDERS
    v_border_color = pack_color(paint.border_color);
#endif
#ifdef FEATURE_EFFECTS
    v_glow_color = pack_color(paint.glow_color);
    v_gradient_end_color = paint.gradient_colors.y;
#endif
}

// `point` is this vertex in homogeneous shape space.
void write_paint_coordinates(Primitive primitive, Colors colors, ScreenMap map, ShapeDesc desc, vec3 point) {
    point.xy = desc.paint_from_shape * point;
#ifdef FEATURE_EFFECTS
    v_gradient_coordinates = has_gradient(primitive.style.flags)
        ? compute_gradient_coordinates(primitive.style, desc, point, map.unit)
        : vec2(0.0);
#endif
#ifdef FEATURE_TEXTURES
    bool has_coordinates = colors.texture != 0u || has(primitive.style.flags, STYLE_MAPPING);
    v_texture_coordinates = has_coordinates ? compute_texture_coordinates(primitive.style, desc, point) : vec2(0.0);
    v_texture = colors.texture;
#endif
}

void emit_vertex(Primitive primitive, Placement placement, ShapeDesc desc, Corner corner) {
    Style style = primitive.style;
    ScreenMap map = placement.map;
    if (!(desc.is_visible && corner.is_visible)) return;
    // Interpolation is exact only for values that were computed where the rasteriser puts the vertex.
    vec2 pixel = HAS_PROJECTIVE || HAS_EFFECTS || HAS_TEXTURES
        ? round(corner.pixel * view.subpixel_count) / view.subpixel_count
        : corner.pixel;
    gl_Position = compute_position(style, map, pixel, desc.depth_bias);

    vec2 offset = pixel - map.anchor, sample_offset = get_sample_offset(style, desc);
#ifdef FEATURE_PROJECTIVE
    vec3 point = map_to_shape(map, offset + sample_offset);
    v_point_and_depth = vec4(point.xy - desc.origin * point.z, point.z, dot(get_depth_plane(map), vec3(offset, 1.0)));
    v_depth_fade = has(view.flags, VIEW_SCENE_DEPTH) && has(style.flags, STYLE_HAS_DEPTH)
        ? floatBitsToUint(get_depth_record(style).fade)
        : 0u;
#else
    v_origin_and_axis = vec4(map.anchor + (map_to_offset(map, desc.origin) - sample_offset), map.axis);
#endif
#ifdef FEATURE_HARD_EDGES
    v_extras_offset = has(style.flags, STYLE_HAS_EXTRAS) ? get_extras_offset(style) : 0u;
#endif
    Colors colors = read_colors(primitive);
    write_paint_coordinates(primitive, colors, map, desc, map_to_shape(map, offset));
    write_paint(primitive, colors, desc);
}
#endif
