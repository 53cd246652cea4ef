// Returns `vec4(uv, time, 1.0) * params`, with a call under each kind of branch, since pipelines drop the calls that
// they find unreachable.

bool is_channel(int index) { return index >= 0 && index < 4; }
float same(float value) { return value; }
void keep(inout vec4 color, int index, float value) { color[index] = value; }

vec4 fill(vec2 uv, float time, vec4 params) {
    vec4 color = vec4(0.0);
    int index = -2;
    do {
        if (!is_channel(index) || !is_channel(3 - index)) continue;
        float value = 0.0;
        switch (index) {
            case 0: value = same(uv.x - uv.y);
            default: value += same(uv.y); break;
            case 3: value = same(1.0 - time);
            case 2: value += same(time);
        }
        keep(color, index, value);
    } while (++index < 0 || is_channel(index));
    while (true) {
        if (index == 4 && !is_channel(index)) break;
        return vec4(0.0);
    }
    return color * params * same(1.0);
}
