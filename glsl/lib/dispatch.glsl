// Dispatches each kind to its file in shapes/.

// Consecutive conditions compile to fewer register moves than nested ones.

BoxDesc describe_box_kind(Primitive primitive, Placement placement) {
    uint kind = primitive.kind;
    BoxDesc desc = make_box_desc(vec2(0.0), 0.0);
    if (kind == KIND_DISC || HAS_CONICS && kind == KIND_ELLIPSE) desc = describe_disc(primitive, placement);
    if (kind >= KIND_RECT && kind <= KIND_ROTATED_RECT) desc = describe_rect(primitive, placement);
    if (!HAS_PROJECTIVE && kind == KIND_RING) desc = describe_ring(primitive, placement);
    if (HAS_CONICS && kind == KIND_SHADOW) desc = describe_shadow(primitive, placement);
    if (placement.is_line) desc = describe_line(primitive, placement);
    return desc;
}

ShapeDesc describe_analytic_shape(Primitive primitive, Placement placement) {
    uint kind = primitive.kind;
    ShapeDesc desc;
    if (HAS_POLYGONS && kind >= KIND_POLYGON && !placement.is_line) {
        desc = describe_polygon(primitive, placement);
    } else if (HAS_CONICS && (kind == KIND_ARC || kind == KIND_SECTOR) || HAS_PROJECTIVE && kind == KIND_RING) {
        desc = describe_band(primitive, placement);
    } else {
        desc = describe_box(primitive, placement.map, describe_box_kind(primitive, placement));
        if (placement.is_line) desc = finish_line(primitive, placement, desc);
    }
    // A first-order distance is exact at the edge, which is enough for anti-aliasing and hairlines.
    float pixel_extent = get_style_padding(primitive.style) + primitive.style.border_width + desc.pixel_padding;
    desc.flags |=
        flag_if(pixel_extent > view.margin + 0.75 && (desc.shape != SHAPE_ARC || has(desc.flags, FLAG_WIDTH_IN_PX)),
                FLAG_EXACT_DISTANCE);
    return desc;
}

Corner find_analytic_corner(Primitive primitive, Placement placement, ShapeDesc desc, uint corner) {
    bool is_polygon = desc.shape == SHAPE_POLYGON || desc.shape == SHAPE_POLYLINE;
    // The general variants have no registers to spare for this.
    if (HAS_POLYGONS && !HAS_PROJECTIVE && !HAS_EXTENDED_EFFECTS && is_polygon && (desc.geometry.y & 0xffffu) == 3u) {
        Corner triangle_corner = find_triangle_corner(primitive, placement.map, desc, corner);
        if (triangle_corner.is_visible) return triangle_corner;
    }
    return find_shape_corner(primitive, placement, desc, corner);
}

Edge measure_analytic_shape(Fragment fragment, float border_width) {
    uint shape = get_shape(fragment.flags);
    Edge edge = NO_EDGE;
    if (shape <= SHAPE_BOX_WITH_CORNERS || !(HAS_CONICS || HAS_POLYGONS || HAS_PROJECTIVE || HAS_GLYPHS))
        edge = measure_box(fragment);
    if ((HAS_CONICS || HAS_PROJECTIVE) && shape == SHAPE_ELLIPSE) edge = measure_ellipse(fragment);
    if ((HAS_CONICS || HAS_PROJECTIVE) && (shape == SHAPE_ARC || shape == SHAPE_SECTOR)) edge = measure_band(fragment);
    if (HAS_PROJECTIVE && shape == SHAPE_TAPERED_LINE) edge = measure_tapered_line(fragment);
    if (HAS_CONICS && shape == SHAPE_SHADOW) edge = measure_shadow(fragment);
    if (HAS_POLYGONS && shape == SHAPE_POLYGON) edge = measure_polygon(fragment, border_width);
    if (HAS_POLYGONS && shape == SHAPE_POLYLINE) edge = measure_polyline(fragment);
    return edge;
}

// The same for every family but paths.

ShapeDesc describe_shape(Primitive primitive, Placement placement) {
    if (is_sprite(primitive)) return describe_sprite(primitive, placement);
    if (HAS_GLYPHS && primitive.kind == KIND_GLYPHS) return describe_glyph(primitive, placement);
    return describe_analytic_shape(primitive, placement);
}

Corner find_corner(Primitive primitive, Placement placement, ShapeDesc desc, uint corner) {
    return is_sprite(primitive) ? find_sprite_corner(primitive, placement.map, corner)
                                : find_analytic_corner(primitive, placement, desc, corner);
}

Edge measure_shape(Fragment fragment, float border_width) {
    uint shape = get_shape(fragment.flags);
    if (HAS_SPRITES && shape == SHAPE_SPRITE) return make_area_edge(1.0);
    if (HAS_GLYPHS && shape == SHAPE_GLYPH) return measure_glyph(fragment);
    return measure_analytic_shape(fragment, border_width);
}
