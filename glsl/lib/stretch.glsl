// Lengths under a linear map. As complex numbers, any map M has |M v| = scale |v + skew conj(v)|, with |skew| <= 1.
// It takes the unit circle to an ellipse with radii scale (1 + |skew|) and scale (1 - |skew|), and the major axis
// comes from the direction at half of skew's angle.

struct Stretch {
    float scale;
    vec2 skew;
};

const Stretch NO_STRETCH = Stretch(1.0, vec2(0.0));

Stretch compute_stretch(mat2 map) {
    vec2 squares = vec2(dot(map[0], map[0]), dot(map[1], map[1]));
    float twice_scale_squared = max(0.5 * (squares.x + squares.y) + abs(determinant(map)), TINY);
    return Stretch(sqrt(0.5 * twice_scale_squared),
                   vec2(0.5 * (squares.x - squares.y), dot(map[0], map[1])) / twice_scale_squared);
}

// The length of a vector, in units of `scale`.
float get_stretched_length(vec2 v, vec2 skew) { return length(HAS_PROJECTIVE ? v + into_frame(skew, v) : v); }

// The length of the unit circle's image, in units of 2 pi `scale`.
float get_mean_speed(vec2 skew) {
    float square = dot(skew, skew);
    return 1.0 + square * (0.25 + 0.023 * square);
}

// The length along the unit circle's image up to `direction`, scaled to 2 pi per turn, minus the angle of `direction`:
// two terms of its Fourier series.
float get_angle_correction(vec2 direction, vec2 skew) {
    float square = dot(skew, skew);
    vec2 harmonic = into_frame(out_of_frame(direction, direction), skew);
    return -harmonic.y * (0.5 - square / 6.0 + harmonic.x * (0.125 - 0.0583 * square));
}
