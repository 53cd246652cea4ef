//! The data that is constant over a draw, and the records of meshes.

use glam::{Vec2, Vec3};

use super::{HeaderFlags, MeshFlags, StyleFlags, ViewFlags, declare::records};

records! {
    /// The uniform block. Pixels are homogeneous and physical, as `Camera` describes.
    struct ViewBlock {
        /// Takes points relative to `pivot`, which is near the camera. Subtracting first keeps the precision of a
        /// scene far from the origin.
        pixel_from_world: [[f32; 4]; 4],
        /// One unit along the camera's X and Y.
        right: [f32; 4],
        up: [f32; 4],
        /// The dot products of `(x, y, depth, 1)` with these give its view depth as a fraction.
        depth_numerator: [f32; 4],
        depth_denominator: [f32; 4],
        pivot: Vec3,
        /// Physical pixels per px.
        scale: f32,
        viewport_min: Vec2,
        viewport_max: Vec2,
        /// From pixels to clip space.
        clip_scale: Vec2,
        clip_offset: Vec2,
        /// See `Camera::depth_per_pixel`.
        depth_per_pixel: Vec2,
        /// The scale and offset that invert the viewport's depth range.
        depth_from_stored: Vec2,
        /// The depth of the near plane: 0 or 1.
        near: f32,
        opacity: f32,
        time: f32,
        /// The pixels by which a quad must extend past an edge to hold its anti-aliasing.
        margin: f32,
        /// For lighting: the camera's position relative to `pivot`, or with `w` 0 the direction to it.
        eye: [f32; 4],
        flags: ViewFlags,
        /// The rasteriser's vertex positions per pixel.
        subpixel_count: f32,
        /// See `ScreenSpace`. The size is in px.
        screen_origin: Vec2,
        screen_x_axis: Vec2,
        screen_size: Vec2,
    }

    /// The push constants.
    struct DrawBlock {
        /// The word after quad word 0, from which they descend; or the offset of a run or of mesh instances.
        base_offset: u32,
        first_quad: u32,
        end_quad: u32,
        /// For meshes, what each Vulkan instance adds to `MeshVertex::instance`.
        quads_per_instance: u32,
        /// Words from one item of a run to the next; 0 for indexed primitives, which use no later field.
        run_stride: u32,
        /// The offset of the colour within an item.
        run_color_offset: u32,
        /// The parts of the quad word and of the record that the items share.
        run_quad_tag: u32,
        run_flags: HeaderFlags,
        run_fill_color: u32,
        /// 0 with `HAS_TEXTURE` if each item has its own.
        run_texture: u32,
        run_transform_offset: u32,
        /// The style of a host's buffer, which holds no `StyleRecord`.
        host_style_flags: StyleFlags,
        host_intensity: f32,
        host_depth_fade: f32,
        /// One more than the offset of a count that lowers `end_quad`, or 0.
        host_count_end: u32,
    }

    struct MeshVertex {
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
        /// Twice the index of its instance, plus 1 in the pass that draws front faces. It is 0 in a retained mesh.
        instance: u32,
    }

    struct MeshInstance {
        x: Vec3,
        y: Vec3,
        z: Vec3,
        translation: Vec3,
        color: u32,
        texture: u32,
        /// The offset of a `Lighting` in the mesh batch's table.
        lighting: u32,
        flags: MeshFlags,
    }

    /// A material under a set of lights.
    struct Lighting {
        specular: u32,
        shininess: f32,
        emissive: u32,
        lights: u32,
        light_count: u32,
    }

    struct LightRecord {
        /// A `LightKind`.
        kind: u32,
        color: u32,
        intensity: f32,
        position: Vec3,
        direction: Vec3,
        /// The constant, linear and quadratic attenuation terms.
        falloff: Vec3,
        /// The cosines of a spot light's outer and inner angles.
        cone: Vec2,
    }
}
