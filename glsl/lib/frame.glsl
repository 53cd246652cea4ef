// Projects a primitive's points and axes into homogeneous pixels. src/picking/frame.rs does the same for picking.

// A plane: its origin, and one unit along each axis.
struct Frame { vec4 origin, x_axis, y_axis; };

vec4 get_frame_point(Frame frame, vec2 point) { return frame.origin + frame.x_axis * point.x + frame.y_axis * point.y; }

// Pixels per unit along the frame's axes, at one of its points.
mat2 compute_jacobian(Frame frame, vec4 point) {
    vec2 pixel = point.xy / point.w;
    return mat2(frame.x_axis.xy - pixel * frame.x_axis.w, frame.y_axis.xy - pixel * frame.y_axis.w) / point.w;
}

// Shapes that lie exactly on the near or far plane, as 2D ones often do, must not be rejected by rounding.
bool is_depth_in_range(float depth) { return abs(depth - 0.5) <= 0.500001; }

// Positive on the visible side of the near plane.
float get_near_distance(vec4 point) { return (view.near == 0.0 ? point.z : point.w - point.z) + 1e-6 * point.w; }

// Its dot product with (a point of the frame, 1) is that distance.
vec3 get_near_line(Frame frame) {
    return vec3(get_near_distance(frame.x_axis), get_near_distance(frame.y_axis), get_near_distance(frame.origin));
}

// The px position of a fraction of the style's region, or of the viewport.
vec2 get_region_point(Style style, vec2 fraction) {
    if (!has(style.flags, STYLE_REGION)) return fraction * view.screen_size;
    StyleExtras extras = load_style_extras(get_extras_offset(style));
    return extras.region_min + fraction * extras.region_size;
}

// The points and directions of a primitive, before its transform.
struct SourceVectors {
    vec3 first_point, second_point, x_axis, y_axis;
    // For a screen shape: the fraction of the region that is its origin.
    vec2 anchor;
    // The axes are the camera's, and the transform only scales them.
    bool is_billboard;
};

struct ProjectedVectors {
    Frame frame;
    vec4 second_point;
};

// The points are `precise`, because adjacent quads must compute identical positions for the points that they share.
ProjectedVectors project_vectors(Primitive primitive, SourceVectors source) {
    precise vec3 points[2] = vec3[](source.first_point, source.second_point);
    vec3 axes[2] = vec3[](source.x_axis, source.y_axis);
    vec3 translation = vec3(0.0);
    if (has(primitive.flags, HEADER_HAS_TRANSFORM)) {
        Transform transform = load_transform(primitive.transform_offset);
        [[unroll]] for (int i = 0; i < 2; i++) {
            points[i] =
                transform.x_axis * points[i].x + transform.y_axis * points[i].y + transform.z_axis * points[i].z;
            axes[i] = mat3(transform.x_axis, transform.y_axis, transform.z_axis) * axes[i];
        }
        translation = transform.translation;
        if (source.is_billboard)
            axes = vec3[](vec3(length(transform.x_axis), 0.0, 0.0), vec3(0.0, length(transform.x_axis), 0.0));
    }
    precise vec4 pixels[2];
    vec4 directions[2];
    if (is_on_screen(primitive.style)) {
        vec2 x_axis = view.screen_x_axis * view.scale;
        vec2 origin = translation.xy + get_region_point(primitive.style, source.anchor);
        [[unroll]] for (int i = 0; i < 2; i++) {
            pixels[i] = vec4(view.screen_origin + out_of_frame(points[i].xy + origin, x_axis), view.near, 1.0);
            directions[i] = vec4(out_of_frame(axes[i].xy, x_axis), 0.0, 0.0);
        }
    } else {
        mat4 matrix = view.pixel_from_world;
        [[unroll]] for (int i = 0; i < 2; i++) {
            vec3 point = points[i] + (translation - view.pivot);
            pixels[i] = fma(matrix[0], point.xxxx, fma(matrix[1], point.yyyy, fma(matrix[2], point.zzzz, matrix[3])));
            directions[i] = mat3x4(matrix) * axes[i];
        }
        vec4 billboard_axes[2] = vec4[](view.right * axes[0].x, view.up * axes[0].x);
        [[flatten]] if (source.is_billboard)
            directions = billboard_axes;
    }
    return ProjectedVectors(Frame(pixels[0], directions[0], directions[1]), pixels[1]);
}

// The frame with the same origin, direction and depths whose unit is one px in every direction.
Frame make_pixel_frame(Frame frame) {
    mat2 jacobian = compute_jacobian(frame, frame.origin);
    vec2 x_axis = normalize_or_x(jacobian[0]) * view.scale;
    vec2 y_axis = perp(x_axis) * nonzero_sign(determinant(jacobian));
    vec3 origin = frame.origin.xyz / frame.origin.w;
    vec2 depth_slope = vec2(0.0);
    if (HAS_PROJECTIVE && abs(determinant(jacobian)) > TINY) {
        vec2 depth_steps = vec2(frame.x_axis.z, frame.y_axis.z) - origin.z * vec2(frame.x_axis.w, frame.y_axis.w);
        depth_slope = depth_steps / frame.origin.w * inverse(jacobian);
    }
    return Frame(vec4(origin, 1.0), vec4(x_axis, dot(depth_slope, x_axis), 0.0),
                 vec4(y_axis, dot(depth_slope, y_axis), 0.0));
}

// `axes` has the new X and Y axes as its columns.
Frame change_axes(Frame frame, mat2 axes) {
    mat2x4 result = mat2x4(frame.x_axis, frame.y_axis) * axes;
    return Frame(frame.origin, result[0], result[1]);
}

// Whether the frame maps squares to squares of one size, wherever they lie.
bool is_similarity(Frame frame) {
    vec2 x = frame.x_axis.xy, y = frame.y_axis.xy;
    return frame.x_axis.w == 0.0 && frame.y_axis.w == 0.0
        && abs(dot(x, y)) + abs(dot(x, x) - dot(y, y)) <= 1e-4 * dot(x, x);
}
