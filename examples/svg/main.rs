//! Draws an SVG file's shapes, fills, strokes and gradients.

#[path = "../common/mod.rs"]
mod common;
mod drawing;

use std::path::PathBuf;

use anyhow::Context;
use ash_shapes::{ash::vk, glam::*, *};
use clap::Parser;
use usvg::roxmltree;

use self::{
    common::{Demo, Input},
    drawing::{Drawing, LeftOut},
};

/// Draws an SVG file's shapes, fills, strokes and gradients, and names what it leaves out.
#[derive(Parser)]
struct Flags {
    /// The SVG file
    input: PathBuf,
    /// The PNG to write. Without it, a window opens: drag to pan, and scroll to zoom
    output: Option<PathBuf>,
    /// In pixels [default: the file's own]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    width: Option<u32>,
}

struct Viewer {
    drawing: Drawing,
    pixel_from_user: Affine2,
}

impl Demo for Viewer {
    fn paint(&mut self, frame: &mut Painter, input: &Input) -> Result<()> {
        let (pivot, zoom) = (input.mouse.unwrap_or_default(), 1.2_f32.powf(input.wheel));
        let change =
            Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, pivot - zoom * pivot + input.drag);
        self.pixel_from_user = change * self.pixel_from_user;
        frame.set_background(Color::WHITE);
        self.drawing.paint(frame, self.pixel_from_user)
    }
}

fn read(path: &PathBuf, left_out: &mut LeftOut) -> anyhow::Result<usvg::Tree> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let xml = roxmltree::Document::parse_with_options(
        text.trim_start(),
        roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() },
    )?;
    // usvg drops these without a word.
    let elements = [("text", "text"), ("image", "images"), ("foreignObject", "foreign objects")];
    left_out.extend(
        elements
            .iter()
            .filter(|(tag, _)| xml.descendants().any(|node| node.has_tag_name(*tag)))
            .map(|(_, name)| *name),
    );
    Ok(usvg::Tree::from_xmltree(&xml, &usvg::Options::default(), &Default::default())?)
}

fn main() -> anyhow::Result<()> {
    let (flags, mut left_out) = (Flags::parse(), LeftOut::new());
    let tree = read(&flags.input, &mut left_out)
        .with_context(|| format!("could not read {}", flags.input.display()))?;
    let own = vec2(tree.size().width(), tree.size().height());
    let width = flags.width.unwrap_or(own.x.ceil() as u32);
    let size = [width, ((width as f32 * own.y / own.x - 1e-3).ceil() as u32).max(1)];
    let pixel_from_user = Affine2::from_scale(UVec2::from(size).as_vec2() / own);

    let mut load = |renderer: &Renderer| {
        let mut drawing = Drawing::default();
        drawing.add(renderer, tree.root(), Affine2::IDENTITY, &mut left_out);
        left_out.iter().for_each(|what| eprintln!("left out: {what}"));
        drawing
    };
    let Some(output) = &flags.output else {
        let events =
            winit::event_loop::EventLoop::new().context("there is no display; name a PNG file to write")?;
        return common::run_in_window(events, "svg", size, &GpuOptions::default(), |gpu| {
            Ok(Viewer { drawing: load(gpu.renderer()), pixel_from_user })
        });
    };
    let mut gpu = Headless::new(size[0], size[1], vk::Format::R8G8B8A8_UNORM)?;
    let drawing = load(gpu.renderer());
    let image = gpu.render_with(|frame| {
        frame.set_background(Color::TRANSPARENT);
        drawing.paint(frame, pixel_from_user)
    })?;
    common::save_png(output, size, &image.to_straight_rgba8())
}
