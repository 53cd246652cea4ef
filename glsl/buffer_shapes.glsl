// For a host's own shaders: the items that ash-shapes draws straight from a storage buffer.
//
// They are made of scalars, so that std430 packs them as Rust does. Colours are packUnorm4x8 of sRGB with
// straight alpha.

// A disc that faces the camera.
struct BufferDisc {
    float x, y, z;
    float radius;
    uint color;
};

// A line with round caps that faces the camera.
struct BufferLine {
    float ax, ay, az;
    float bx, by, bz;
    float width;
    uint color;
};

// A rectangle that faces the camera, turned by `angle` radians, which shows the draw's texture.
struct BufferSprite {
    float x, y, z;
    float width, height;
    float angle;
    uint color;
};

// An indirect count: a VkDrawIndexedIndirectCommand, and the count itself.
struct BufferCount {
    uint index_count, instance_count, first_index;
    int vertex_offset;
    uint first_instance;
    uint count;
};

BufferCount buffer_count(uint count) {
    const uint BLOCK = 1024u;
    return BufferCount(6u * min(count, BLOCK), (count + BLOCK - 1u) / BLOCK, 0u, 0, 0u, count);
}
