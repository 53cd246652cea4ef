// Small glyphs, from the summed-area table that src/text/coverage.rs builds. Shape space has its origin at the
// table's corner.

struct Glyph {
    uint table_offset;
    uvec2 table_size;
    float texels_per_unit;
    // The covered area, in shape units, that a sum of 1 represents.
    float area_per_sum;
};

Glyph unpack_glyph(Fragment fragment) {
    uvec4 words = fragment.geometry;
    return Glyph(words.x, uvec2(words.y & 0xffffu, words.y >> 16), uintBitsToFloat(words.z), uintBitsToFloat(words.w));
}

uint get_coverage_table_offset(Primitive primitive) {
    return load_own_glyph(primitive).contours_offset - COVERAGE_TABLE_WORDS;
}

// False if the glyph has no table, or is too large on screen for it.
bool can_use_coverage_table(Primitive primitive, ScreenMap map) {
    mat2 jacobian = map.origin_jacobian;
    float pixels_per_em = map.is_projective && map.frame.origin.w <= 0.0
        ? HUGE
        : map.unit * max(length(jacobian[0]), length(jacobian[1]));
    // The tolerance keeps rounding from contradicting the choice of pipeline.
    return pixels_per_em <= 1.001 * float(MAX_GLYPH_TABLE_EM)
        && load_coverage_table(get_coverage_table_offset(primitive)).size.x != 0.0;
}

ShapeDesc describe_glyph(Primitive primitive, Placement placement) {
    uint header_offset = get_coverage_table_offset(primitive);
    CoverageTable table = load_coverage_table(header_offset);
    float texel_size = placement.map.unit / float(GLYPH_TEXELS_PER_EM);
    uvec2 size = uvec2(table.size);
    ShapeDesc desc = make_shape_desc(SHAPE_GLYPH, vec2(0.0));
    desc.origin = table.origin * texel_size;
    desc.bounds = vec4(table.origin, table.origin + table.size) * texel_size;
    desc.geometry = uvec4(header_offset - size.x * (size.y + 1u), size.x | size.y << 16,
                          floatBitsToUint(vec2(1.0 / texel_size, table.texels_per_sum * texel_size * texel_size)));
    // The first of a large glyph's tiles covers it all.
    desc.is_visible =
        !has(primitive.part_index, (1u << load_glyph_run_record(primitive.geometry_offset).tile_bits) - 1u);
    return desc;
}

uvec4 load_words(uvec4 offsets) {
    return uvec4(load_uint(offsets.x), load_uint(offsets.y), load_uint(offsets.z), load_uint(offsets.w));
}
vec4 unpack_sums(uvec2 words) { return vec4(words.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xffffu); }

Edge measure_glyph(Fragment fragment) {
    Glyph glyph = unpack_glyph(fragment);
    vec2 scales = get_axis_scales(fragment);
    vec4 table_size = vec4(glyph.table_size.xyxy);
    vec4 window = clamp(make_bounds(fragment.point, 0.5 / scales) * glyph.texels_per_unit, vec4(0.0), table_size);
    // The integer minimum keeps even a NaN within the table.
    uvec4 cells = min(uvec4(ivec4(window)), glyph.table_size.xyxy - 1u);
    vec4 fractions = window - vec4(ivec4(cells));
    uvec4 offsets = glyph.table_offset + cells.yyww * glyph.table_size.x + cells.xzxz;
    uvec4 above = load_words(offsets), rows = load_words(offsets + glyph.table_size.x) - above;
    // Sums only grow downwards, so both halves of a word subtract at once.
    vec4 sums =
        unpack_sums(above.zw - above.xy) + fractions.w * unpack_sums(rows.zw) - fractions.y * unpack_sums(rows.xy);
    vec2 columns = mix(sums.xz, sums.yw, fractions.xz);
    float area = saturate((columns.y - columns.x) * glyph.area_per_sum * scales.x * scales.y);
    return make_area_edge(is_aliased(fragment.flags) ? step(0.5, area) : area);
}
