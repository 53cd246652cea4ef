//! The benchmark in a window, with its figures on top.

use std::time::{Duration, Instant};

use ash_shapes::{glam::vec2, *};

use crate::{
    common::{Demo, Input},
    figures::{Figures, Samples},
    workload::{Plan, Workload},
};

pub struct Live<'a> {
    plan: Plan,
    workload: Workload,
    overlay: Batch,
    samples: Samples,
    frames_left: Option<u32>,
    shown_at: Option<Instant>,
    figures: &'a mut Option<Figures>,
}

impl<'a> Live<'a> {
    pub fn new(
        renderer: &Renderer,
        plan: Plan,
        frames: Option<u32>,
        figures: &'a mut Option<Figures>,
    ) -> Result<Self> {
        let workload = Workload::new(renderer, plan)?;
        Ok(Self {
            plan,
            workload,
            overlay: renderer.batch(),
            samples: Samples::default(),
            frames_left: frames,
            shown_at: None,
            figures,
        })
    }

    fn show(&mut self, figures: Figures) {
        let (batch, rows) = (&mut self.overlay, figures.rows());
        let widest =
            rows.iter().map(|(_, value)| batch.text_style().measure(value, 15.0).width).fold(0.0, f32::max);
        let size = vec2(widest + 116.0, 20.0 * rows.len() as f32 + 16.0);
        batch.clear();
        batch.set_style(Style::borderless().with_screen(true));
        batch.rect(0.5 * size + 12.0, size, 8.0, Color::BLACK.with_alpha(230));
        for ((name, value), row) in rows.iter().zip(0_u8..) {
            let y = 35.0 + 20.0 * f32::from(row);
            batch.text(vec2(24.0, y), name, 15.0, Color::hex(0x9db4d8));
            batch.text(vec2(112.0, y), value, 15.0, Color::WHITE);
        }
        *self.figures = Some(figures);
    }
}

impl Demo for Live<'_> {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        let start = Instant::now();
        self.workload.paint(frame, input.size, input.time)?;
        self.samples.add(start.elapsed(), Duration::from_secs_f32(input.step), frame.renderer().report());
        self.frames_left = self.frames_left.map(|frames| frames - 1);
        if self.is_done() || self.shown_at.is_none_or(|then| then.elapsed() > Duration::from_millis(500)) {
            self.show(Figures::new(Plan { size: input.size, ..self.plan }, &self.samples, frame.renderer()));
            self.shown_at = Some(start);
            // A run of no fixed length shows its recent frames.
            if self.frames_left.is_none() {
                self.samples = Samples::default();
            }
        }
        frame.draw(&input.screen_view(), &self.overlay)
    }

    fn is_done(&self) -> bool {
        self.frames_left == Some(0)
    }
}
