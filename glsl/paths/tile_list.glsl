// Lists the segments that affect one tile, and sums the winding of all the others.

uint last_entry = 0u, entry_count = 0u;

// Lists a segment, or a leaf if `entry_kind` is ENTRY_HAS_LEAVES. Returns the index of its bit among the entries' 64.
uint append_to_list(uint entry_kind, uint index) {
    uint bit = index - get_entry_index(last_entry);
    if (last_entry == 0u || (last_entry & ENTRY_HAS_LEAVES) != entry_kind || bit >= 8u) {
        last_entry = entry_kind | index << 8;
        entry_count++;
        bit = 0u;
    }
    last_entry |= 1u << bit;
    list[0] = mix(list[0], uvec4(last_entry), equal(uvec4(entry_count), uvec4(1u, 2u, 3u, 4u)));
    list[1] = mix(list[1], uvec4(last_entry), equal(uvec4(entry_count), uvec4(5u, 6u, 7u, 8u)));
    return 8u * (entry_count - 1u) + bit;
}

// A tile has four columns and four rows, each with a mask of the list. A pixel evaluates what is in both of its own.
struct Cells {
    vec2 corner, size;
    float padding;
};

Cells cells;

void divide_into_cells(vec4 tile, float padding) {
    // Cells are whole blocks of 4 x 2 pixels, whose lanes then take the same branches.
    const vec2 BLOCK = vec2(4.0, 2.0);
    vec2 corner = floor(tile.xy / BLOCK) * BLOCK;
    cells = Cells(corner, ceil((tile.zw - corner) / (4.0 * BLOCK)) * BLOCK, padding);
    cell_grid = vec4(corner, 1.0 / cells.size);
}

// Sets one bit of the list in the columns and the rows that some bounds of points affect.
void mark_cells(uint bit_index, vec4 bounds) {
    vec4 pixels = get_covered_pixels(bounds, cells.padding) - cells.corner.xyxy;
    uvec2 bit = uvec2(lessThan(uvec2(bit_index, 31u), uvec2(32u, bit_index))) << (bit_index & 31u);
    [[unroll]] for (int i = 0; i < 2; i++) {
        vec4 starts = vec4(0.0, 1.0, 2.0, 3.0) * cells.size[i];
        uvec4 is_affected = uvec4(lessThan(max(starts, pixels[i]), min(starts + cells.size[i], pixels[i + 2])));
        cell_masks[i] |= -is_affected & bit.x;
        cell_masks[i + 2] |= -is_affected & bit.y;
    }
}

vec4 listed_bounds = EMPTY_BOUNDS;
// Of the listed segments, at the middle of the tile's side of least X; and of the others, anywhere in the tile.
float listed_winding = 0.0, unlisted_winding = 0.0;

void add_winding(vec2 start, vec2 end, vec4 tile_bounds, bool is_listed) {
    vec2 center = get_center(tile_bounds), point = vec2(is_listed ? tile_bounds.x : center.x, center.y);
    float winding = get_crossing(start - point, end - point)
        + get_vertical_crossing(start, end, step(point.yy, vec2(start.y, end.y)), tile_bounds.z);
    listed_winding += is_listed ? winding : 0.0;
    unlisted_winding += is_listed ? 0.0 : winding;
}

void list_item(uint entry_kind, uint index, vec4 bounds, Query query) {
    uint bit_index = append_to_list(entry_kind, index);
    listed_bounds = include_point(include_point(listed_bounds, bounds.xy), bounds.zw);
    if (!HAS_CELLS) return;
    vec4 affected = intersect_bounds(bounds, query.bounds);
    // In a fill it also affects the pixels whose rays cross it.
    if (HAS_PATH_FILLS && query.is_fill)
        affected.xy = vec2(query.bounds.x, bounds.z >= query.ray_x ? query.bounds.y : affected.y);
    mark_cells(bit_index, affected);
}

void list_leaf_segments(Node leaf, Query query) {
    Segment segment;
    segment.end = load_point(leaf.first_segment);
    for (uint index = leaf.first_segment; index < leaf.end_segment; index++) {
        segment = make_segment(segment.end, index, load_point(index + 1u));
        if (has_contour_break(segment)) continue;
        bool is_listed = may_intersect(segment, query.bounds, get_half_size(query.bounds));
        if (is_listed) list_item(0u, index, get_segment_bounds(segment), query);
        if (HAS_PATH_FILLS && query.is_fill) add_winding(segment.start, segment.end, query.bounds, is_listed);
    }
}

// Returns the leaf at which the list was full, or 0.
uint traverse_bvh(Query query) {
    vec2 size = query.bounds.zw - query.bounds.xy;
    // A pixel skips a small leaf by its bounds, for less than testing its segments here would cost. Curves cost more.
    float max_leaf_size = (HAS_CURVES ? 1.0 : 2.0) * sqrt(size.x * size.y);
    Traversal traversal = begin_traversal(0u);
    Node node;
    for (uint count = 0u; count < MAX_EVALUATED_SEGMENTS && find_next_node(traversal, query, node);
         count += SEGMENTS_PER_LEAF) {
        bool is_near = bounds_overlap(node.bounds, query.bounds);
        if (is_near && entry_count == 8u) return node.first_segment / SEGMENTS_PER_LEAF;
        if (!is_contiguous(node.bounds) || (is_near && !(max2(node.bounds.zw - node.bounds.xy) < max_leaf_size))) {
            list_leaf_segments(node, query);
            continue;
        }
        if (is_near) list_item(ENTRY_HAS_LEAVES, node.first_segment / SEGMENTS_PER_LEAF, node.bounds, query);
        if (HAS_PATH_FILLS && query.is_fill)
            add_winding(load_point(node.first_segment), load_point(node.end_segment), query.bounds, is_near);
    }
    return 0u;
}

// `bounds` contain the tile, in the points' units. Returns the part of them that the path covers.
vec4 bin_segments(vec4 bounds, bool is_fill) {
    quad.index = traverse_bvh(Query(bounds, is_fill, bounds.z, 0.0));
    vec4 found = quad.index == 0u ? listed_bounds : bounds;
    if (!is_fill) return found;
    path_params = vec4(unlisted_winding, bounds.z, found.xz);
    bool is_inside_before = apply_fill_rule(unlisted_winding + listed_winding, desc.flags) > 0.5;
    bool is_inside_after = apply_fill_rule(unlisted_winding, desc.flags) > 0.5;
    desc.flags |= flag_if(is_inside_before, FLAG_INSIDE_BEFORE) | flag_if(is_inside_after, FLAG_INSIDE_AFTER);
    return vec4(is_inside_before ? bounds.x : max(found.x, bounds.x), bounds.y,
                is_inside_after ? bounds.z : min(found.z, bounds.z), bounds.w);
}
