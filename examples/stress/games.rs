//! Frames as games draw them: the `hud` and `rts` scenes.

use std::f32::consts::TAU;

use ash_shapes::{glam::*, *};

use crate::{content::SceneGenerator, styles::PANEL_SIZE};

const GAUGE_NAMES: [&str; 6] = ["Hull", "Shields", "Reactor", "Coolant", "Oxygen", "Cargo"];

pub struct Panel {
    center: Vec2,
    title: String,
    accent: Color,
    levels: [f32; 6],
    /// Relative to the centre.
    graph: Vec<Vec2>,
}

/// Twelve panels tile the image. Further ones cover them.
pub fn generate_panel(generator: &mut SceneGenerator, index: usize, size: [u32; 2]) -> Panel {
    let cell = vec2((index % 4) as f32, (index / 4 % 3) as f32) + 0.5;
    let mut y = 115.0_f32;
    let generate_sample = |sample: u8| {
        y = (y + generator.between(-5.0, 5.0)).clamp(85.0, 150.0);
        vec2(-205.0 + 410.0 * f32::from(sample) / 199.0, y)
    };
    Panel {
        graph: (0..200).map(generate_sample).collect(),
        center: cell * UVec2::from(size).as_vec2() / vec2(4.0, 3.0),
        title: format!("Sector {index}"),
        accent: Color::from(generator.color().map(|channel| channel | 0x60)).with_alpha(255),
        levels: [(); 6].map(|()| generator.between(0.2, 1.0)),
    }
}

pub fn record_hud(batch: &mut Batch, panels: &[Panel]) {
    let background = Style::default()
        .with_border_width(2.0)
        .with_fill(Fill::color(Color::hex(0x22304a)))
        .with_gradient(Gradient::linear(Color::hex(0x0c111c), Vec2::Y));
    for Panel { center, title, accent, levels, graph } in panels {
        batch.set_style(background);
        batch.rect(*center, PANEL_SIZE, 12.0, *accent);
        batch.set_style(Style::borderless());
        batch.text(center + vec2(-205.0, -118.0), title, 36.0, Color::WHITE);
        for ((name, level), row) in GAUGE_NAMES.iter().zip(levels).zip(0_u8..) {
            let baseline = center + vec2(-205.0, -80.0 + 27.0 * f32::from(row));
            batch.text(baseline, name, 16.0, Color::WHITE);
            batch.rect(baseline + vec2(75.0 + 80.0 * level, -6.0), vec2(160.0 * level, 12.0), 4.0, *accent);
        }
        batch.style_mut().glow = Glow::light(6.0);
        batch.arc(center + vec2(130.0, -20.0), 60.0, 0.375 * TAU, 0.75 * TAU * levels[0], 8.0, *accent);
        batch.polyline(*center, graph, 2.0, *accent);
    }
}

pub struct Unit {
    position: Vec3,
    name: String,
    color: Color,
    health: f32,
    /// Empty for nine units in ten.
    route: Vec<Vec3>,
}

/// On the ground of `world_view`.
pub fn generate_unit(generator: &mut SceneGenerator, index: usize) -> Unit {
    let position = vec3(generator.between(-100.0, 100.0), 0.0, generator.between(-100.0, 100.0));
    let (mut waypoint, mut heading) = (position, generator.between(0.0, TAU));
    let generate_waypoint = || {
        heading += generator.between(-0.5, 0.5);
        let next = waypoint + 2.0 * vec3(heading.cos(), 0.0, heading.sin());
        std::mem::replace(&mut waypoint, next)
    };
    Unit {
        route: std::iter::repeat_with(generate_waypoint)
            .take(if index.is_multiple_of(10) { 20 } else { 0 })
            .collect(),
        position,
        name: format!("Unit {index}"),
        color: Color::from(generator.color().map(|channel| channel | 0x60)),
        health: generator.between(0.2, 1.0),
    }
}

/// Unit by unit, as an entity loop would, so kinds and styles alternate.
pub fn record_rts(batch: &mut Batch, units: &[Unit]) {
    let outlined = Style::default()
        .with_border_width(1.0)
        .with_border_align(BorderAlign::Outside)
        .with_fill(Fill::color(Color::WHITE));
    batch.text_style_mut().align = Align::Center;
    for Unit { position, name, color, health, route } in units {
        let label_plane = Plane::billboard(position + 2.0 * Vec3::Y).in_pixels();
        batch.set_style(Style::borderless().with_dash(Dash::new(5.0, 3.0)));
        batch.ring(Plane::normal(*position, Vec3::Y), 2.0, px(1.5), *color);
        batch.set_style(Style::borderless());
        batch.rect(label_plane, vec2(30.0 * health, 4.0), 1.0, Color::GREEN);
        batch.set_style(outlined);
        batch.text(label_plane.offset(vec2(0.0, 6.0)), name, 12.0, Color::BLACK);
        if !route.is_empty() {
            batch.set_style(Style::borderless().with_glow(Glow::light(4.0)));
            batch.space_polyline(route, px(2.0), *color);
        }
    }
}
