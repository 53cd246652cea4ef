// Puts any primitive on the screen. Every kind takes the same steps, so a wave of mixed kinds diverges little.

struct Placement {
    ScreenMap map;
    // Shape units per world unit, for a width in world units.
    float world_unit;
    // Takes shape space back to the plane's own axes, for a kind that rotates its frame.
    mat2 plane_from_shape;
    // Only for a line.
    LinePlacement line;
    bool is_line, is_visible;
};

const bool HAS_PATHS = HAS_PATH_FILLS || HAS_PATH_STROKES || HAS_SEGMENTS;

// The index of a quad's own segment. Point 0 is a contour break.
uint get_segment_index(Primitive primitive) { return primitive.part_index + 1u; }
uint get_space_point_offset(uint contours_offset, uint index) {
    return contours_offset + CONTOURS_RECORD_WORDS + 3u * index;
}
bool is_contour_break(float x) { return floatBitsToUint(x) == CONTOUR_BREAK; }

GlyphRecord load_own_glyph(Primitive primitive) {
    uint index = primitive.part_index >> load_glyph_run_record(primitive.geometry_offset).tile_bits;
    return load_glyph_record(primitive.geometry_offset + GLYPH_RUN_RECORD_WORDS + GLYPH_RECORD_WORDS * index);
}

SpaceLineRecord load_line(Primitive primitive) {
    if (HAS_SEGMENTS && (!HAS_BOXES || primitive.kind == KIND_SPACE_SEGMENTS)) {
        PathRecord path = load_path_record(primitive.geometry_offset);
        uint offset = get_space_point_offset(path.contours_offset, get_segment_index(primitive));
        return SpaceLineRecord(load_vec3(offset), load_vec3(offset + 3u), path.width);
    }
    if (primitive.kind == KIND_SPACE_LINE) return load_space_line_record(primitive.geometry_offset);
    FlatLineRecord line = load_flat_line_record(primitive.geometry_offset);
    return SpaceLineRecord(vec3(line.start, 0.0), vec3(line.end, 0.0), line.width);
}

// The axes of the kind's own frame within the plane. An arc is symmetric about its X axis, and sweeps towards its Y.
mat2 get_kind_rotation(Primitive primitive) {
    bool is_arc = HAS_CONICS && (primitive.kind == KIND_ARC || primitive.kind == KIND_SECTOR);
    float angle = 0.0, mirror = 1.0;
    if (is_arc) {
        ArcRecord arc = load_arc_record(primitive.geometry_offset);
        angle = arc.axis_angle;
        mirror = nonzero_sign(arc.half_sweep);
    } else if (HAS_RECTS && primitive.kind == KIND_ROTATED_RECT) {
        angle = load_rotated_rect_record(primitive.geometry_offset).angle;
    } else if (HAS_SPRITES && primitive.kind == KIND_SPRITE) {
        angle = load_sprite_record(primitive.geometry_offset).angle;
    }
    vec2 direction = angle == 0.0 ? vec2(1.0, 0.0) : from_angle(angle);
    return mat2(direction, perp(direction) * mirror);
}

Placement place_primitive(Primitive primitive) {
    Placement placement;
    placement.is_line = (HAS_BOXES || HAS_SEGMENTS) && primitive.kind >= KIND_SPACE_SEGMENTS;
    placement.is_visible = true;
    placement.world_unit = 1.0;
    placement.plane_from_shape = mat2(1.0);

    SourceVectors source =
        SourceVectors(vec3(0.0), vec3(0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec2(0.0), false);
    bool is_offset_in_px = false;
    vec2 plane_offset = vec2(0.0);
    float line_width = 0.0;
    if (placement.is_line) {
        SpaceLineRecord line = load_line(primitive);
        source.first_point = line.start;
        source.second_point = line.end;
        source.is_billboard = primitive.kind != KIND_FLAT_LINE;
        line_width = line.width;
        // A contour break is not finite either.
        placement.is_visible =
            is_valid_size(line.width) && is_finite(dot(0.0625 * line.start + 0.0625 * line.end, vec3(1.0)));
    } else {
        // At least four words follow any placement's start, so this needs no branch.
        vec4 words = load_vec4(primitive.placement_offset);
        source.first_point = vec3(words.xy, primitive.placement >= PLACEMENT_BILLBOARD ? words.z : 0.0);
        source.x_axis.xy = primitive.placement == PLACEMENT_ROTATED ? words.zw : vec2(1.0, 0.0);
        source.y_axis.xy = perp(source.x_axis.xy);
        source.is_billboard = primitive.placement == PLACEMENT_BILLBOARD;
        if (primitive.placement == PLACEMENT_BASIS) {
            Basis basis = load_basis(load_basis_placement(primitive.placement_offset).basis_offset);
            source = SourceVectors(source.first_point, vec3(0.0), basis.x_axis, basis.y_axis, basis.anchor,
                                   has(basis.flags, BASIS_BILLBOARD));
            is_offset_in_px = has(basis.flags, BASIS_OFFSET_IN_PX);
            plane_offset = basis.offset;
        }
    }

    ProjectedVectors projected = project_vectors(primitive, source);
    Frame frame = projected.frame;
    if (placement.is_line) {
        placement.line = place_line(primitive, source, projected, line_width);
        placement.is_visible = placement.is_visible && placement.line.clipped.is_visible;
        frame = placement.line.frame;
    } else {
        if (plane_offset != vec2(0.0) && !is_offset_in_px) frame.origin = get_frame_point(frame, plane_offset);
        if (has(primitive.flags, HEADER_SIZE_IN_PX)) {
            placement.is_visible = frame.origin.w > 0.0;
            placement.world_unit = length(compute_jacobian(frame, frame.origin)[0]) / view.scale;
            frame = make_pixel_frame(frame);
            if (is_offset_in_px) frame.origin = get_frame_point(frame, plane_offset);
        }
        // A projective variant applies the near and far planes to each fragment.
        if (!HAS_PROJECTIVE) {
            placement.is_visible =
                placement.is_visible && frame.origin.w > 0.0 && is_depth_in_range(frame.origin.z / frame.origin.w);
        }
        mat2 rotation = get_kind_rotation(primitive);
        if (HAS_CONICS || HAS_RECTS || HAS_SPRITES) frame = change_axes(frame, rotation);
        if (primitive.kind == KIND_ARC || primitive.kind == KIND_SECTOR) placement.plane_from_shape = rotation;
        if ((HAS_GLYPHS || HAS_PATHS) && primitive.kind >= KIND_GLYPHS) {
            bool is_glyph = HAS_GLYPHS && primitive.kind == KIND_GLYPHS;
            float scale = is_glyph ? load_glyph_run_record(primitive.geometry_offset).scale
                                   : load_path_record(primitive.geometry_offset).scale;
            frame.x_axis *= abs(scale);
            frame.y_axis *= is_y_down(primitive.style) ? scale : abs(scale);
            placement.world_unit /= abs(scale);
            if (is_glyph) frame.origin = get_frame_point(frame, load_own_glyph(primitive).origin);
        }
    }
    placement.map = compute_screen_map(frame);
    placement.world_unit *= placement.map.unit;
    placement.is_visible = placement.is_visible && placement.map.is_valid;
    return placement;
}
