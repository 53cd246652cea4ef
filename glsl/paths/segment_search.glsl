// Finds the segments that can affect this fragment: those in its tile's list and, if that overflowed, the rest of the
// BVH.

// With no curves and no effects, evaluating a segment costs less than a branch, so a group is straight-line code.
const bool UNROLLS_GROUPS = !HAS_CURVES && !HAS_EFFECTS;
// A cell is so small that a stroke's leaf that affects it is nearly always needed.
const bool TESTS_LEAF_BOUNDS = !HAS_CELLS || HAS_PATH_FILLS;

// Up to eight consecutive segments.
struct SegmentGroup {
    uint first_index, mask;
    // It is a contiguous leaf, which can be skipped by its bounds.
    bool has_bounds;
    bool may_have_break;
};

// Adds the winding of a skipped leaf's chord, if the ray crosses its bounds.
bool try_skip_leaf(uint first_index) {
    vec4 bounds = load_vec4(get_point_offset(contours.point_count) + 4u * (first_index / SEGMENTS_PER_LEAF));
    if (bounds_overlap(bounds, query.bounds)) return false;
    if (intersects_ray(bounds, query))
        winding += get_filtered_winding(load_point(first_index), load_point(first_index + SEGMENTS_PER_LEAF));
    return true;
}

void evaluate_group(SegmentGroup group) {
    if (group.has_bounds && try_skip_leaf(group.first_index)) return;
    if (UNROLLS_GROUPS) {
        // Loads may pass the last point, but stay within the BVH that follows it.
        vec2 start = load_point(group.first_index);
        [[unroll]] for (uint i = 0u; i < SEGMENTS_PER_LEAF; i++) {
            if (i == SEGMENTS_PER_LEAF / 2u && group.mask >> i == 0u) break;
            vec2 end = load_point(group.first_index + i + 1u);
            bool has_break = group.may_have_break && (is_contour_break(start.x) || is_contour_break(end.x));
            evaluate_straight_segment(group.first_index + i, start, end, has(group.mask, 1u << i) && !has_break);
            start = end;
        }
        return;
    }
    for (; group.mask != 0u; group.mask &= group.mask - 1u) {
        uint index = group.first_index + uint(findLSB(group.mask));
        Segment segment = load_segment(index);
        if (group.may_have_break && has_contour_break(segment)) continue;
        if (!may_intersect(segment, query.bounds, lateral_padding)) {
            if (query.is_fill) winding += get_filtered_winding(segment.start, segment.end);
        } else if (query.is_fill) {
            evaluate_filled_segment(index, segment);
        } else {
            evaluate_stroked_segment(index, segment);
        }
    }
}

uint gather_low_bytes(uvec4 entries) {
    uvec4 bytes = (entries & 0xffu) << uvec4(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

uint select_word(uvec4 words, bool is_odd, bool is_second_pair) {
    uvec2 pair = is_second_pair ? words.zw : words.xy;
    return is_odd ? pair.y : pair.x;
}

// The bits of the list that this fragment has to evaluate.
uvec2 get_listed_bits() {
#ifdef CELLS
    uvec2 cell = uvec2(ivec2((gl_FragCoord.xy - v_cell_grid.xy) * v_cell_grid.zw)), bits = uvec2(~0u);
    [[unroll]] for (int i = 0; i < 4; i++)
        bits[i / 2] &= select_word(v_cell_masks[i], has(cell[i % 2], 1u), has(cell[i % 2], 2u));
    return bits;
#else
    return uvec2(gather_low_bytes(v_list[0]), gather_low_bytes(v_list[1]));
#endif
}

void search_list() {
    for (uvec2 remaining = get_listed_bits(); (remaining.x | remaining.y) != 0u;) {
        bool is_first_half = remaining.x != 0u;
        uint bits = is_first_half ? remaining.x : remaining.y, bit_index = uint(findLSB(bits));
        uint entry = select_word(is_first_half ? v_list[0] : v_list[1], has(bit_index, 8u), has(bit_index, 16u));
        bool has_leaves = has(entry, ENTRY_HAS_LEAVES);
        uint first_index =
            has_leaves ? (get_entry_index(entry) + (bit_index & 7u)) * SEGMENTS_PER_LEAF : get_entry_index(entry);
        evaluate_group(SegmentGroup(first_index, (has_leaves ? ~0u : bits >> (bit_index & 24u)) & 0xffu,
                                    has_leaves && TESTS_LEAF_BOUNDS, false));
        bits &= has_leaves ? bits - 1u : ~(0xffu << (bit_index & 24u));
        remaining = is_first_half ? uvec2(bits, remaining.y) : uvec2(0u, bits);
    }
}

// Evaluates the segments from `first_leaf` on.
void search_bvh(uint first_leaf) {
    // Thousands of a plot's segments may cross one pixel, and need not be distinguished.
    query.min_thickness = covering_distance >= 0.0 ? min2(pixel_size) / 16.0 : 0.0;
    Traversal traversal = begin_traversal(first_leaf);
    Node node;
    for (uint count = 0u; count < MAX_EVALUATED_SEGMENTS; count++) {
        // In a dense scribble, the tolerance grows with the length of the search.
        float accepted_distance = covering_distance + max(float(count) - 4096.0, 0.0) / 4096.0;
        if ((covering_distance >= 0.0 && best.rank <= accepted_distance * accepted_distance)
            || !find_next_node(traversal, query, node))
            break;
        if (can_use_chord(node.bounds, query)) {
            winding += get_filtered_winding(load_point(node.first_segment), load_point(node.end_segment));
        } else if (is_thin(node.bounds, query)) {
            vec2 size = node.bounds.zw - node.bounds.xy, center = node.bounds.xy + 0.5 * size;
            bvec2 is_long = equal(size, vec2(max2(size)));
            evaluate_straight_segment(node.first_segment, mix(center, node.bounds.xy, is_long),
                                      mix(center, node.bounds.zw, is_long), true);
        } else {
            evaluate_group(
                SegmentGroup(node.first_segment, (1u << (node.end_segment - node.first_segment)) - 1u, false, true));
            count += SEGMENTS_PER_LEAF - 1u;
        }
    }
}
