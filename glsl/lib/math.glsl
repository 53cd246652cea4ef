// Scalar, vector and bounding-box helpers. Bounds are a vec4 of min.xy and max.xy.

const float PI = 3.14159265;
const float TAU = 2.0 * PI;
const float SQRT_2 = 1.41421356;
const float SQRT_3 = 1.73205081;
// Substitutes for infinity and zero whose squares are still finite and non-zero.
const float HUGE = 1e18;
const float TINY = 1e-18;
const float MAX_HALF_FLOAT = 65504.0;
const vec4 EMPTY_BOUNDS = vec4(HUGE, HUGE, -HUGE, -HUGE);

bool has(uint flags, uint mask) { return (flags & mask) != 0u; }
uint flag_if(bool condition, uint mask) { return condition ? mask : 0u; }
uint get_field(uint flags, uint mask) { return (flags & mask) >> findLSB(mask); }

// These test the bits, since a driver may assume that no float is NaN.
bool is_finite(float x) { return (floatBitsToUint(x) & 0x7f800000u) != 0x7f800000u; }
// Whether x is from +0 up to HUGE.
bool is_valid_size(float x) { return floatBitsToUint(x) < floatBitsToUint(HUGE); }

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec2 saturate(vec2 v) { return clamp(v, 0.0, 1.0); }
float max2(vec2 v) { return max(v.x, v.y); }
float min2(vec2 v) { return min(v.x, v.y); }
float nonzero_sign(float x) { return x < 0.0 ? -1.0 : 1.0; }
vec2 nonzero_sign(vec2 v) { return vec2(nonzero_sign(v.x), nonzero_sign(v.y)); }

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
vec2 perp(vec2 v) { return vec2(-v.y, v.x); }
// `v` in the frame whose X axis is `axis`, and the inverse. As complex numbers: v times conj(axis), and v times axis.
vec2 into_frame(vec2 v, vec2 axis) { return vec2(dot(axis, v), cross2(axis, v)); }
vec2 out_of_frame(vec2 v, vec2 axis) { return axis * v.x + perp(axis) * v.y; }

vec2 normalize_or_x(vec2 v) {
    float length_squared = dot(v, v);
    return length_squared > TINY * TINY ? v * inversesqrt(length_squared) : vec2(1.0, 0.0);
}

// Vulkan bounds the error of sin and cos only from -pi to pi.
vec2 from_small_angle(float angle) { return vec2(cos(angle), sin(angle)); }
vec2 from_angle(float angle) { return normalize(from_small_angle(clamp(angle - TAU * round(angle / TAU), -PI, PI))); }

// From -pi to pi, within 2e-5, and 0 for the zero vector. Abramowitz and Stegun 4.4.47.
float to_angle(vec2 v) {
    vec2 magnitude = abs(v);
    float ratio = min2(magnitude) / max(max2(magnitude), TINY), square = ratio * ratio;
    float angle =
        ratio * (0.999866 + square * (-0.3302995 + square * (0.180141 + square * (-0.085133 + square * 0.0208351))));
    angle = magnitude.y > magnitude.x ? 0.5 * PI - angle : angle;
    angle = v.x < 0.0 ? PI - angle : angle;
    return v.y < 0.0 ? -angle : angle;
}

// The point of a segment that is nearest the origin.
vec2 find_nearest_point(vec2 start, vec2 end) {
    vec2 edge = end - start;
    return start + edge * saturate(-dot(start, edge) / max(dot(edge, edge), TINY * TINY));
}

// The signed distance to a box with rounded corners, from the signed distances to its two slabs.
float measure_rounded_corner(vec2 slabs, float radius) {
    vec2 offset = slabs + radius;
    return length(max(offset, 0.0)) + min(max2(offset), 0.0) - radius;
}

vec4 make_bounds(vec2 center, vec2 half_size) { return vec4(center - half_size, center + half_size); }
vec4 grow_bounds(vec4 bounds, vec2 padding) { return bounds + vec4(-padding, padding); }
vec4 include_point(vec4 bounds, vec2 point) { return vec4(min(bounds.xy, point), max(bounds.zw, point)); }
vec4 intersect_bounds(vec4 a, vec4 b) { return vec4(max(a.xy, b.xy), min(a.zw, b.zw)); }
vec2 get_center(vec4 bounds) { return 0.5 * bounds.xy + 0.5 * bounds.zw; }
vec2 get_half_size(vec4 bounds) { return 0.5 * bounds.zw - 0.5 * bounds.xy; }
bool has_area(vec4 bounds) { return all(lessThan(bounds.xy, bounds.zw)); }
bool bounds_overlap(vec4 a, vec4 b) { return all(lessThanEqual(vec4(a.xy, b.xy), vec4(b.zw, a.zw))); }

// Corners run round the quad: (0, 0), (1, 0), (1, 1), (0, 1).
bvec2 get_corner_sides(uint corner) { return bvec2(has(corner + 1u, 2u), has(corner, 2u)); }
vec2 get_corner(vec4 bounds, uint corner) { return mix(bounds.xy, bounds.zw, get_corner_sides(corner)); }
