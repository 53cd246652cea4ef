//! A station for each feature. Drag to turn, scroll to zoom, and point at a station to pick it.

#[path = "../common/mod.rs"]
mod common;
mod stations;

use ash_shapes::{ash::vk, glam::*, *};
use clap::Parser;

use self::{
    common::{Demo, Gpu, Input, Orbit},
    stations::{Props, STATIONS, Stand},
};

const NIGHT: Color = Color::hex(0x070b16);
const COLUMNS: usize = 5;
const SPACING: Vec3 = vec3(5.5, 0.0, 8.6);

struct Gallery {
    camera: Orbit,
    props: Props,
    batch: Batch,
    meshes: MeshBatch,
    picked: Option<u64>,
}

impl Gallery {
    fn new(gpu: Gpu) -> anyhow::Result<Self> {
        let (renderer, camera) =
            (gpu.renderer(), Orbit { target: vec3(0.0, 1.0, 2.3), distance: 33.0, angles: vec2(0.0, 0.66) });
        Ok(Self {
            camera,
            props: Props::new(gpu)?,
            batch: renderer.batch(),
            meshes: renderer.mesh_batch(),
            picked: None,
        })
    }

    fn floor(&mut self) {
        let (batch, meshes) = (&mut self.batch, &mut self.meshes);
        let lamp = Light::point(Color::hex(0x9db8ff), vec3(0.0, 14.0, 3.0)).with_falloff(0.0, 0.0, 0.005);
        meshes.set_lights(&[
            Light::ambient(Color::hex(0x303448)),
            lamp,
            Light::directional(Color::hex(0x403830), vec3(1.0, 0.0, -0.8)),
        ]);
        meshes.set_color(Color::hex(0x18213a));
        meshes.cuboid(vec3(400.0, 0.0, 400.0));
        batch.set_style(Style::borderless().with_depth_test(true));
        let ground = Plane::normal(Vec3::ZERO, Vec3::Y);
        for (x, z) in (0..61 * 41).map(|index| (index % 61 - 30, index / 61 - 26)) {
            let at = ivec2(x, -z).as_vec2() * 0.78;
            batch.disc(
                ground.offset(at),
                0.025,
                Color::hex(0x7c9cff).with_alpha((130.0 - 5.0 * at.length()) as u8),
            );
        }
    }

    fn station(&mut self, index: usize, time: f32) {
        let (batch, (name, color, draw)) = (&mut self.batch, STATIONS[index]);
        let (color, is_picked) = (Color::hex(color), self.picked == Some(index as u64));
        let foot = vec3((index % COLUMNS) as f32 - 2.0, 0.0, (index / COLUMNS) as f32 - 1.0) * SPACING;
        let (ground, tested) = (Plane::normal(foot, Vec3::Y), Style::borderless().with_depth_test(true));
        batch.set_style(tested.with_gradient(Gradient::radial(color.with_alpha(0))));
        batch.disc(ground, 2.1, color.with_alpha(if is_picked { 170 } else { 60 }));
        batch.set_tag(Some(index as u64));
        batch.set_style(tested.with_glow(Glow::light(if is_picked { 22.0 } else { 7.0 })));
        batch.ring(
            ground,
            1.6,
            px(if is_picked { 4.0 } else { 1.2 }),
            if is_picked { Color::WHITE } else { color.with_alpha(170) },
        );
        batch.set_style(tested.with_border_width(2.0));
        let mut stand = Stand { batch, meshes: &mut self.meshes, props: &self.props, foot, color, time };
        draw(&mut stand);

        batch.set_tag(None);
        batch.set_style(Style::borderless());
        batch.text_style_mut().align = Align::Center;
        batch.text(
            Plane::billboard(foot + 1.6 * Vec3::Z).offset(vec2(0.0, -0.56)),
            name,
            0.46,
            Color::hex(0xe6eeff),
        );
    }
}

impl Demo for Gallery {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        let view = self.camera.view(input);
        let picked = input.mouse.and_then(|mouse| self.batch.pick(&view, mouse, 4.0)).map(|hit| hit.tag);
        if let Some(tag) = picked.filter(|_| picked != self.picked) {
            println!("{}", STATIONS[tag as usize].0);
        }
        self.picked = picked;
        self.batch.clear();
        self.meshes.clear();
        self.floor();
        // Shapes blend in call order, so the far stations go first.
        let depth = |index: &usize| {
            (view.view_from_world
                * (vec3((index % COLUMNS) as f32, 0.0, (index / COLUMNS) as f32) * SPACING).extend(0.0))
            .z
        };
        let mut order: [usize; STATIONS.len()] = std::array::from_fn(|index| index);
        order.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        order.into_iter().for_each(|index| self.station(index, input.time));

        frame.set_background(NIGHT);
        frame.draw_meshes(&view, &self.meshes)?;
        frame.draw_with(&view, &self.batch, &DrawOptions::default().with_time(input.time))?;
        self.props.film(frame, input.time)
    }
}

fn main() -> anyhow::Result<()> {
    common::run(
        "gallery",
        &common::Flags::parse(),
        GpuOptions::default().with_samples(vk::SampleCountFlags::TYPE_4),
        Gallery::new,
    )
}
