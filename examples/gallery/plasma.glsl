// A fill shader. params.x is its speed, and params.y turns its palette.

const float TAU = 6.2831853;

vec4 fill(vec2 uv, float time, vec4 params) {
    vec2 point = 7.0 * uv;
    float t = time * params.x;
    float wave = sin(point.x + t) + sin(1.3 * point.y - t) + sin(1.7 * length(point - 3.5) - 2.0 * t);
    vec3 color = 0.6 + 0.4 * cos(TAU * (0.14 * wave + params.y + vec3(0.0, 0.25, 0.45)));
    return vec4(color, 1.0);
}
