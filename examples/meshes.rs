//! Faceted gems, a textured ribbon and a concave star, lit, with shapes fading into them.

mod common;

use std::f32::consts::TAU;

use ash_shapes::{ash::vk, glam::*, *};
use clap::Parser;

use self::common::{Demo, Gpu, Input, Orbit};

/// A normal for each face makes it faceted.
fn gem(mesh: &mut MeshBuilder) {
    let around = |step: f32, radius: f32, y| (Vec2::from_angle(step * TAU / 8.0) * radius).extend(y).xzy();
    for side in (0..8_u8).map(f32::from) {
        let [a, b, c, d] = [
            around(side, 1.0, 0.0),
            around(side + 1.0, 1.0, 0.0),
            around(side + 0.5, 0.6, 0.4),
            around(side + 1.5, 0.6, 0.4),
        ];
        for [p, q, r] in [[a, b, -1.1 * Vec3::Y], [a, c, b], [b, c, d], [c, 0.4 * Vec3::Y, d]] {
            mesh.normal((q - p).cross(r - p)).vertex(p).vertex(q).vertex(r);
        }
    }
}

fn star(mesh: &mut MeshBuilder) {
    for point in 0..10_u8 {
        mesh.vertex(Vec2::from_angle(f32::from(point) * TAU / 10.0) * [1.7, 0.7][usize::from(point % 2)]);
    }
}

/// A normal for each pair of vertices makes it smooth.
fn ribbon(mesh: &mut MeshBuilder, time: f32) {
    for turn in (0..=160_u8).map(|step| f32::from(step) / 160.0) {
        let (outward, twist) =
            (Vec2::from_angle(TAU * turn).extend(0.0).xzy(), Vec2::from_angle(1.5 * TAU * turn + time));
        let (middle, across) =
            (2.9 * outward + 1.3 * Vec3::Y, 0.45 * (twist.x * Vec3::Y + twist.y * outward));
        mesh.normal(twist.x * outward - twist.y * Vec3::Y);
        mesh.vertex_uv(middle + across, vec2(20.0 * turn, 0.0))
            .vertex_uv(middle - across, vec2(20.0 * turn, 1.0));
    }
}

struct Jewels {
    camera: Orbit,
    gem: Mesh,
    star: Mesh,
    stripes: Texture,
    meshes: MeshBatch,
    batch: Batch,
}

impl Jewels {
    fn new(gpu: Gpu) -> anyhow::Result<Self> {
        let renderer = gpu.renderer();
        let stripe = |index: u32| {
            if (index % 64 + (index / 64).abs_diff(32)) % 64 < 32 {
                Color::hex(0xf4f0ff)
            } else {
                Color::hex(0xe0457b)
            }
        };
        let texels: Vec<Color> = (0..64 * 64).map(stripe).collect();
        Ok(Self {
            camera: Orbit { target: Vec3::Y, distance: 15.0, angles: vec2(0.2, 0.42) },
            gem: renderer.mesh(MeshKind::Triangles, gem)?,
            star: renderer.mesh(MeshKind::Polygon, star)?,
            stripes: renderer
                .texture(TextureDesc::new(64, 64).with_mipmaps(true), bytemuck::cast_slice(&texels))?,
            meshes: renderer.mesh_batch(),
            batch: renderer.batch(),
        })
    }
}

impl Demo for Jewels {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        let (meshes, batch, time, view) =
            (&mut self.meshes, &mut self.batch, input.time, self.camera.view(input));
        meshes.clear();
        batch.clear();
        meshes.set_lights(&[
            Light::ambient(Color::hex(0x383c50)),
            Light::spot(Color::hex(0xfff0d8), vec3(3.0, 10.0, 7.0), vec3(-3.0, -10.0, -7.0), 0.3, 0.7),
            Light::point(Color::hex(0x4080ff), vec3(-6.0, 3.0, 3.0)).with_falloff(1.0, 0.0, 0.03),
        ]);
        meshes.set_material(Material::default());
        meshes.set_color(Color::hex(0x2a3350));
        meshes.cuboid(vec3(200.0, 0.0, 200.0));

        meshes.set_material(Material::default().with_specular(Color::WHITE));
        meshes.set_color(Color::WHITE);
        meshes.immediate(MeshKind::QuadStrip, |mesh| ribbon(mesh.texture(&self.stripes), time));
        meshes.push();
        meshes.translate(2.4 * Vec3::Y);
        meshes.rotate(Quat::from_rotation_y(0.5 * time.sin()) * Quat::from_rotation_z(0.3 * time));
        meshes.set_color(Color::hex(0xffc53d));
        meshes.mesh(&self.star);
        meshes.pop();

        let mist = Style::borderless().with_depth_test(true).with_depth_fade(1.2).with_blend(Blend::Additive);
        for (index, color) in (0..10_u8)
            .zip([0x36d399, 0xff4d6d, 0x4cc9ff, 0xb06cff, 0xffa53d].map(Color::hex).into_iter().cycle())
        {
            let at = (Vec2::from_angle(f32::from(index) * TAU / 10.0) * 5.2).extend(0.8).xzy();
            let turn = Quat::from_rotation_y(0.5 * time + f32::from(index)) * Quat::from_rotation_x(0.25);
            meshes.set_transform(Affine3A::from_scale_rotation_translation(Vec3::splat(0.7), turn, at));
            meshes.set_color(color);
            meshes.mesh(&self.gem);
            batch.set_style(mist.with_gradient(Gradient::radial(color.with_alpha(0))));
            batch.disc(Plane::billboard(at - 0.2 * Vec3::Y), 1.4, color.with_alpha(170));
        }
        frame.set_background(Color::hex(0x0a0c18));
        frame.draw_meshes(&view, meshes).and(frame.draw(&view, batch))
    }
}

fn main() -> anyhow::Result<()> {
    common::run(
        "meshes",
        &common::Flags::parse(),
        GpuOptions::default().with_samples(vk::SampleCountFlags::TYPE_4),
        Jewels::new,
    )
}
