// An in-order traversal of the BVH with no stack: a node's offset follows from its first leaf and its level.

struct Traversal { uint leaf, level, row_offset; };

uint get_last_leaf() { return (contours.point_count - 2u) / SEGMENTS_PER_LEAF; }
uint get_row_words(uint level) { return 4u * ((get_last_leaf() >> (2u * level)) + 1u); }

// Moves up to the largest node that starts at the current leaf.
void ascend(inout Traversal traversal) {
    while ((traversal.leaf & ((4u << (2u * traversal.level)) - 1u)) == 0u && get_row_words(traversal.level) > 16u) {
        traversal.row_offset += get_row_words(traversal.level);
        traversal.level++;
    }
}

Traversal begin_traversal(uint leaf) {
    Traversal traversal = Traversal(leaf, 0u, get_point_offset(contours.point_count));
    ascend(traversal);
    return traversal;
}

bool is_contiguous(vec4 node) { return has(floatBitsToUint(node.w), NODE_IS_CONTIGUOUS); }

struct Query {
    // Segments that may intersect these bounds have to be evaluated one by one.
    vec4 bounds;
    // In a fill, so do those that cross the ray, unless a chord can replace them.
    bool is_fill;
    float ray_x;
    // A node that is thinner than this can be replaced by a line along it.
    float min_thickness;
};

bool intersects_ray(vec4 node, Query query) {
    bool intersects_row = node.y <= query.bounds.w && node.z >= query.bounds.x;
    return HAS_PATH_FILLS && query.is_fill && node.x <= query.ray_x && node.w >= query.bounds.y
        && (node.z >= query.ray_x || intersects_row);
}

// For a point outside a contiguous node's bounds, its winding equals that of the chord from its first point to its
// last.
bool can_use_chord(vec4 node, Query query) {
    return HAS_PATH_FILLS && query.is_fill && !bounds_overlap(node, query.bounds) && is_contiguous(node);
}

// A contiguous node of straight segments spans the whole length of its bounds.
bool is_thin(vec4 node, Query query) {
    vec2 size = node.zw - node.xy;
    return HAS_PATH_STROKES && (is_contiguous(node) && !has_curves() ? min2(size) : max2(size)) < query.min_thickness;
}

struct Node {
    vec4 bounds;
    uint first_segment, end_segment;
};

// Finds the next leaf, chord or thin node that affects the query. False at the end.
bool find_next_node(inout Traversal traversal, Query query, out Node node) {
    bool is_found = false;
    while (!is_found && traversal.leaf <= get_last_leaf()) {
        node.bounds = load_vec4(traversal.row_offset + 4u * (traversal.leaf >> (2u * traversal.level)));
        bool is_relevant = bounds_overlap(node.bounds, query.bounds) || intersects_ray(node.bounds, query);
        if (is_relevant && traversal.level > 0u && !can_use_chord(node.bounds, query) && !is_thin(node.bounds, query)) {
            traversal.level--;
            traversal.row_offset -= get_row_words(traversal.level);
        } else {
            is_found = is_relevant;
            node.first_segment = traversal.leaf * SEGMENTS_PER_LEAF;
            traversal.leaf += 1u << (2u * traversal.level);
            node.end_segment = min(traversal.leaf * SEGMENTS_PER_LEAF, contours.point_count - 1u);
            ascend(traversal);
        }
    }
    return is_found;
}
