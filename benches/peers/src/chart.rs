//! The summary as a picture, which ash-shapes draws.

use std::path::Path;

use anyhow::Result;
use ash_shapes::{Align, Baseline, Batch, Color, Dash, Headless, Style, View, ash::vk, glam::vec2};

use crate::heat::{Heat, Medians};
use crate::picture::Picture;
use crate::report::{best_peer, cpu_ns, frame_ms, grouped, subject_time};
use crate::scene::{HEIGHT, WIDTH};

const INK: Color = Color::hex(0xe6eeff);
const AHEAD: Color = Color::hex(0x4cc9ff);
const BEHIND: Color = Color::hex(0xffa05c);
const TOP: f32 = 250.0;
const BOTTOM: f32 = 1000.0;

fn label(batch: &mut Batch, x: f32, y: f32, text: &str, size: f32, align: Align) {
    (batch.text_style_mut().align, batch.text_style_mut().baseline) = (align, Baseline::Middle);
    batch.text(vec2(x, y), text, size, INK);
}

fn row_y(heats: &[Heat], row: usize) -> f32 {
    TOP + (BOTTOM - TOP) * (row as f32 + 0.5) / heats.len() as f32
}

/// Bars on a logarithmic scale, from a line at `level` that stands for a tie.
fn panel(batch: &mut Batch, heats: &[Heat], title: &str, level: f32, measure: fn(Medians) -> f64) {
    let x_of = |ratio: f32| level + 110.0 * ratio.log2();
    label(batch, level, 200.0, title, 38.0, Align::Left);
    for (row, heat) in heats.iter().enumerate() {
        let Some((ours, (theirs, peer))) = subject_time(heat, measure).zip(best_peer(heat, measure)) else {
            continue;
        };
        let (ratio, y) = ((theirs / ours) as f32, row_y(heats, row));
        let end = x_of(ratio);
        batch.rect(
            vec2(level.midpoint(end), y),
            vec2((end - level).abs(), 44.0),
            6.0,
            if ratio >= 1.0 { AHEAD } else { BEHIND },
        );
        label(batch, end.max(level) + 16.0, y, &format!("{ratio:.1}x  {peer}"), 28.0, Align::Left);
    }
    batch.scoped(|batch| {
        batch.style_mut().dash = Dash::new(8.0, 6.0);
        batch.line(vec2(level, TOP), vec2(level, BOTTOM), 2.0, INK);
    });
}

pub fn draw(heats: &[Heat], path: &Path) -> Result<()> {
    let mut gpu = Headless::new(WIDTH, HEIGHT, vk::Format::R8G8B8A8_UNORM)?;
    let mut batch = gpu.renderer().batch();
    batch.set_style(Style::borderless());
    label(&mut batch, 60.0, 70.0, "The best Vulkan peer's time over ash-shapes's", 52.0, Align::Left);
    label(
        &mut batch,
        60.0,
        128.0,
        &format!("{}. Longer to the right is better.", gpu.renderer().device_name()),
        30.0,
        Align::Left,
    );
    for (row, heat) in heats.iter().enumerate() {
        label(
            &mut batch,
            60.0,
            row_y(heats, row),
            &format!("{} x {}", heat.scene, grouped(heat.count)),
            32.0,
            Align::Left,
        );
    }
    panel(&mut batch, heats, "Frame", 640.0, frame_ms);
    panel(&mut batch, heats, "CPU", 1240.0, cpu_ns);
    Picture::from_rgba(gpu.render(&View::screen(WIDTH, HEIGHT), Color::hex(0x0e1526), &batch)?.bytes())?
        .save_png(path)
}
