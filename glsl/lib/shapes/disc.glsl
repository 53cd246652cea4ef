// Discs, ellipses, and rings under a similarity.

// A disc under a pixel would shimmer, so it is drawn at radius 1, and fainter. A linear edge adds a twelfth to the
// square of any radius. Past a radius of 4 that no longer shows, and flat colour must be exact.
float get_small_disc_alpha(float radius) {
    float drawn_radius = max(radius, 1.0);
    return radius >= 4.0 ? 1.0 : radius * radius / (drawn_radius * drawn_radius + min(4.0 - radius, 1.0) / 12.0);
}

BoxDesc describe_disc(Primitive primitive, Placement placement) {
    bool is_ellipse = HAS_CONICS && primitive.kind == KIND_ELLIPSE;
    vec2 words = load_vec2(primitive.geometry_offset), radii = (is_ellipse ? words : words.xx) * placement.map.unit;
    bool is_valid = is_valid_size(radii.x + 0.0) && is_valid_size(radii.y + 0.0);
    // The fragment stage divides by an ellipse's radii.
    if (HAS_CONICS) radii = max(radii, 1e-4);
    float alpha = 1.0;
    // A disc that extends towards the eye is not small, however thin it is at its centre.
    Frame frame = placement.map.frame;
    bool is_deep = HAS_PROJECTIVE && dot(radii, abs(vec2(frame.x_axis.w, frame.y_axis.w))) > 0.5;
    if (!is_aliased(primitive.style.flags) && !is_deep) {
        float outset = get_border_outset(primitive.style);
        vec2 scales = get_origin_scales(placement.map), outer_radii = radii * scales + outset;
        alpha = get_small_disc_alpha(outer_radii.x);
        if (HAS_CONICS || HAS_PROJECTIVE) alpha = sqrt(alpha * get_small_disc_alpha(outer_radii.y));
        radii = max(radii, (1.0 - outset) / scales);
    }
    uint shape = is_ellipse || placement.map.is_projective ? SHAPE_ELLIPSE : SHAPE_BOX;
    return BoxDesc(Box(radii, radii.xxxx, 0.0), shape, 0.0, 0.0, alpha, is_valid);
}

BoxDesc describe_ring(Primitive primitive, Placement placement) {
    RingRecord ring = load_ring_record(primitive.geometry_offset);
    float radius = ring.radius * placement.map.unit,
          half_width = get_half_width(primitive, placement, ring.width).value;
    float drawn_half_width = get_drawn_half_width(half_width, primitive.style.flags);
    return BoxDesc(Box(vec2(radius), vec4(radius), drawn_half_width), SHAPE_BOX, drawn_half_width, drawn_half_width,
                   half_width / drawn_half_width, half_width > 0.0);
}
