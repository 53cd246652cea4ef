// The canvas's sprites and triangles. The rasteriser decides their edges, so two that share one leave no gap and no
// overlap.

struct Sprite {
    // Texels per shape unit. Shape space has its origin at the corner of the first texel.
    vec2 texel_scale;
    // The first and the last texel that may be sampled.
    ivec4 texel_range;
};

ivec2 unpack_texel(uint word) { return ivec2(word & 0xffffu, word >> 16); }

Sprite unpack_sprite(Fragment fragment) {
    return Sprite(uintBitsToFloat(fragment.geometry.xy),
                  ivec4(unpack_texel(fragment.geometry.z), unpack_texel(fragment.geometry.w)));
}

bool is_sprite(Primitive primitive) {
    return HAS_SPRITES && (primitive.kind == KIND_SPRITE || primitive.kind == KIND_TRIANGLE);
}

ShapeDesc describe_sprite(Primitive primitive, Placement placement) {
    ShapeDesc desc = make_shape_desc(SHAPE_SPRITE, vec2(0.0));
    if (primitive.kind == KIND_SPRITE) {
        SpriteRecord sprite = load_sprite_record(primitive.geometry_offset);
        vec2 texel_size = (sprite.end - sprite.start) * placement.map.unit / (sprite.end_texel - sprite.start_texel);
        desc.origin = sprite.start * placement.map.unit
            + (vec2(unpack_texel(sprite.min_texel)) - sprite.start_texel) * texel_size;
        desc.geometry = uvec4(floatBitsToUint(1.0 / texel_size), sprite.min_texel, sprite.max_texel);
    }
    return desc;
}

Corner find_sprite_corner(Primitive primitive, ScreenMap map, uint corner) {
    // A triangle's fourth corner repeats its third, which culls the quad's second half.
    vec2 point = primitive.kind == KIND_TRIANGLE ? load_vec2(primitive.geometry_offset + 2u * min(corner, 2u))
                                                 : get_corner(load_vec4(primitive.geometry_offset), corner);
    precise vec2 pixel = map.anchor + map_to_offset(map, point * map.unit);
    return Corner(pixel, true);
}
