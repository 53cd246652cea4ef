//! vello encodes paths on the CPU, and does everything else in compute shaders.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use vello::kurbo::{Affine, BezPath, Rect, Stroke};
use vello::peniko::{Color, Fill, FontData, ImageBrush};
use vello::{AaConfig, AaSupport, RenderParams, Renderer, RendererOptions};
use vello_cpu::Glyph;

use crate::contender::{Contender, Entry, Setup};
use crate::content::LABEL_SIZE;
use crate::gpu::Gpu;
use crate::picture::Picture;
use crate::scene::{HEIGHT, Scene, WIDTH};
use crate::vello_family::{Canvas, Painter, linear_sampler, sprite_images};

pub const ENTRY: Entry = Entry { name: "vello", uses_vulkan: true, set_up };

const PARAMS: RenderParams = RenderParams {
    base_color: Color::BLACK,
    width: WIDTH,
    height: HEIGHT,
    antialiasing_method: AaConfig::Area,
};

struct Vello {
    gpu: Gpu,
    renderer: Renderer,
    painter: Painter,
    canvas: EncodingCanvas,
}

struct EncodingCanvas {
    encoding: vello::Scene,
    images: Vec<ImageBrush>,
}

fn set_up(scene: &Arc<Scene>) -> Result<Setup> {
    if matches!(&**scene, Scene::Sprites { sprites, .. } if sprites.len() > 50_000) {
        return Ok(Setup::Unsupported("a frame of 100,000 sprites did not finish in eight minutes"));
    }
    let gpu = Gpu::new(wgpu::TextureUsages::STORAGE_BINDING)?;
    let options = RendererOptions { antialiasing_support: AaSupport::area_only(), ..Default::default() };
    let renderer = Renderer::new(&gpu.device, options)?;
    let images =
        sprite_images(scene).into_iter().map(|image| ImageBrush { image, sampler: linear_sampler() });
    let canvas = EncodingCanvas { encoding: vello::Scene::new(), images: images.collect() };
    Ok(Setup::Ready(Box::new(Vello { gpu, renderer, painter: Painter::new(scene)?, canvas })))
}

impl Contender for Vello {
    fn draw_frame(&mut self) -> Result<Instant> {
        self.canvas.encoding.reset();
        self.painter.paint(&mut self.canvas)?;
        let Gpu { device, queue, target } = &self.gpu;
        // This call also submits, so vello's CPU time cannot leave the submit out.
        self.renderer.render_to_texture(device, queue, &self.canvas.encoding, target, &PARAMS)?;

        let recorded = Instant::now();
        self.gpu.wait()?;
        Ok(recorded)
    }

    fn read_picture(&mut self) -> Result<Picture> {
        self.gpu.read_picture()
    }
}

impl Canvas for EncodingCanvas {
    fn fill(&mut self, path: &BezPath, color: Color) {
        self.encoding.fill(Fill::NonZero, Affine::IDENTITY, color, None, path);
    }

    fn stroke(&mut self, path: &BezPath, stroke: &Stroke, color: Color) {
        self.encoding.stroke(stroke, Affine::IDENTITY, color, None, path);
    }

    fn sprite(&mut self, rect: Rect, texture: usize) {
        self.encoding.draw_image(&self.images[texture], Affine::translate(rect.origin().to_vec2()));
    }

    fn glyphs(&mut self, font: &FontData, glyphs: &[Glyph], color: Color) -> Result<()> {
        let glyphs = glyphs.iter().map(|&Glyph { id, x, y }| vello::Glyph { id, x, y });
        self.encoding.draw_glyphs(font).font_size(LABEL_SIZE).brush(color).draw(Fill::NonZero, glyphs);
        Ok(())
    }
}
