//! Gauges, bars and a radar on screen anchors. They keep their places at any size and display scale.

mod common;

use std::f32::consts::{PI, TAU};

use ash_shapes::{glam::*, *};
use clap::Parser;

use self::common::{Demo, Input};

const INK: Color = Color::hex(0xdcecff);
const SKY: Color = Color::hex(0x4cc9ff);
const MINT: Color = Color::hex(0x5cf2b8);
const AMBER: Color = Color::hex(0xffb454);
const TRACK: Color = Color::rgba(140, 180, 255, 40);

fn label(batch: &mut Batch, at: Plane, text: &str, size: f32, align: Align) {
    batch.set_style(Style::borderless());
    *batch.text_style_mut() = TextStyle::default().with_align(align).with_baseline(Baseline::Middle);
    batch.text(at, text, size, INK);
}

fn panel(batch: &mut Batch, at: Plane, size: Vec2, radius: f32) {
    batch.set_style(Style::default().with_border_width(1.0).with_fill(Fill::color(Color::hex(0x0b1426))));
    batch.shadow(at.offset(vec2(0.0, 6.0)), size, radius, 10.0, Color::BLACK.with_alpha(160));
    batch.rect(at, size, radius, Color::hex(0x2c4268));
}

fn gauge(batch: &mut Batch, at: Plane, name: &str, share: f32, color: Color) {
    let (start, sweep) = (0.75 * PI, 1.5 * PI);
    panel(batch, at, Vec2::splat(168.0), 84.0);
    batch.arc(at, 64.0, start, sweep, 10.0, TRACK);
    batch.style_mut().dash = Dash::new(1.5, 8.9);
    batch.arc(at, 50.0, start, sweep, 5.0, INK.with_alpha(110));
    batch.set_style(Style::default().with_glow(Glow::light(10.0)));
    batch.arc(at, 64.0, start, sweep * share, 10.0, color);
    label(batch, at, &format!("{:.0}", 100.0 * share), 38.0, Align::Center);
    label(batch, at.offset(vec2(0.0, 56.0)), name, 14.0, Align::Center);
}

fn bar(batch: &mut Batch, left: Plane, name: &str, share: f32, color: Color) {
    label(batch, left, name, 15.0, Align::Left);
    batch.rect(left.offset(vec2(170.0, 0.0)), vec2(200.0, 10.0), 5.0, TRACK);
    batch.set_style(Style::borderless().with_gradient(Gradient::linear(color, Vec2::X)));
    batch.rect(
        left.offset(vec2(70.0 + 100.0 * share, 0.0)),
        vec2(200.0 * share, 10.0),
        5.0,
        color.with_alpha(110),
    );
}

fn radar(batch: &mut Batch, at: Plane, time: f32) {
    let beam = 1.3 * time;
    panel(batch, at, Vec2::splat(236.0), 118.0);
    for radius in [36.0, 72.0, 108.0] {
        batch.ring(at, radius, 1.0, MINT.with_alpha(70));
    }
    for axis in [Vec2::X, Vec2::Y] {
        batch.polyline(at, &[-108.0 * axis, 108.0 * axis], 1.0, MINT.with_alpha(50));
    }
    batch.set_style(Style::borderless().with_gradient(Gradient::conic(MINT.with_alpha(0), beam)));
    batch.scoped(|batch| {
        batch.set_gradient_stops(Some(&GradientStops::new([
            (0.65, MINT.with_alpha(0)),
            (1.0, MINT.with_alpha(130)),
        ])));
        batch.disc(at, 108.0, MINT);
    });
    for blip in (1..12_u8).map(f32::from) {
        let fresh = 1.0 - (beam - 2.4 * blip).rem_euclid(TAU) / TAU;
        batch.set_style(Style::borderless().with_glow(Glow::light(8.0)).with_opacity(fresh));
        batch.disc(at.offset(Vec2::from_angle(2.4 * blip) * 30.0 * blip.sqrt()), 3.5, AMBER);
    }
}

struct Hud(Batch);

impl Demo for Hud {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        let (batch, time, view) = (&mut self.0, input.time, input.screen_view());
        let (wave, at) = (
            |speed: f32| 0.55 + 0.4 * (speed * time).sin(),
            |anchor, x, y| Plane::anchor(anchor, vec2(x, y)),
        );
        batch.clear();
        gauge(batch, at(Anchor::BottomLeft, 112.0, -112.0), "SPEED", wave(0.4), SKY);
        gauge(batch, at(Anchor::BottomLeft, 296.0, -112.0), "HEAT", wave(1.7), AMBER);
        radar(batch, at(Anchor::BottomRight, -146.0, -146.0), time);

        panel(batch, at(Anchor::TopLeft, 183.0, 84.0), vec2(310.0, 112.0), 14.0);
        for (y, name, speed, color) in
            [(54.0, "Hull", 0.9, MINT), (84.0, "Shield", 0.2, SKY), (114.0, "Fuel", 2.0, AMBER)]
        {
            bar(batch, at(Anchor::TopLeft, 48.0, y), name, wave(speed), color);
        }

        let plot = at(Anchor::TopRight, -183.0, 84.0);
        panel(batch, plot, vec2(310.0, 112.0), 14.0);
        batch.set_clip(Clip {
            rect: Rect::new(view.size().x - 337.0, 29.0, 308.0, 110.0),
            corner_radius: 13.0,
        });
        let signal = (-80..=80_i8)
            .map(f32::from)
            .map(|x| vec2(2.0 * x, 14.0 + 22.0 * (0.11 * x + 3.0 * time).sin() * (0.031 * x + time).cos()));
        batch.style_mut().glow = Glow::light(6.0);
        batch.polyline_from(plot, signal, Ends::Open, 1.5, SKY);
        batch.clear_clip();
        label(batch, plot.offset(vec2(-138.0, -36.0)), "Signal", 15.0, Align::Left);

        for quarter in [0.0, 0.5, 1.0, 1.5] {
            batch.arc(at(Anchor::Center, 0.0, 0.0), 30.0, quarter * PI + 0.3 * time, 1.0, 2.0, INK);
        }
        batch.disc(at(Anchor::Center, 0.0, 0.0), 2.0, INK);
        frame.set_background(Color::hex(0x17233d));
        frame.draw(&view, batch)
    }
}

fn main() -> anyhow::Result<()> {
    common::run("hud", &common::Flags::parse(), GpuOptions::default(), |gpu| Ok(Hud(gpu.renderer().batch())))
}
