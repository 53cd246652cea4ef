//! vello_gpu turns paths into strips on the CPU, and composites them in a render pass.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use vello_cpu::Glyph;
use vello_gpu::kurbo::{Affine, BezPath, Rect, Stroke};
use vello_gpu::peniko::{Color, FontData};
use vello_gpu::{
    ClearSettings, Image, ImageSource, RenderSize, RenderTargetConfig, Renderer, Resources, TargetInit,
    TextureBindings,
};

use crate::contender::{Contender, Entry, Setup};
use crate::content::LABEL_SIZE;
use crate::gpu::{FORMAT, Gpu};
use crate::picture::Picture;
use crate::scene::{HEIGHT, Scene, WIDTH};
use crate::vello_family::{Canvas, Painter, linear_sampler, sprite_images};

pub const ENTRY: Entry = Entry { name: "vello_gpu", uses_vulkan: true, set_up };

const SIZE: RenderSize = RenderSize { width: WIDTH as u16, height: HEIGHT as u16 };

struct VelloGpu {
    gpu: Gpu,
    renderer: Renderer,
    depth: Option<wgpu::TextureView>,
    painter: Painter,
    canvas: StripCanvas,
}

struct StripCanvas {
    strips: vello_gpu::Scene,
    resources: Resources,
    images: Vec<Image>,
}

fn set_up(scene: &Arc<Scene>) -> Result<Setup> {
    let gpu = Gpu::new(wgpu::TextureUsages::RENDER_ATTACHMENT)?;
    let config = RenderTargetConfig { format: FORMAT, width: SIZE.width, height: SIZE.height };
    let (mut renderer, mut resources) = Renderer::new(&gpu.device, &config);

    let (mut encoder, mut images) = (gpu.encoder(), Vec::new());
    for data in sprite_images(scene) {
        let ImageSource::Pixmap(pixmap) = ImageSource::from_peniko_image_data(&data) else {
            bail!("the image did not become a pixmap");
        };
        let id = renderer.upload_image(&mut resources, &gpu.device, &gpu.queue, &mut encoder, &pixmap);
        images.push(Image { image: ImageSource::opaque_id(id), sampler: linear_sampler() });
    }
    gpu.submit_and_wait(encoder.finish())?;

    let depth = std::env::var_os("DEPTH").map(|_| Renderer::create_depth_texture_view(&gpu.device, &SIZE));
    let canvas = StripCanvas { strips: vello_gpu::Scene::new(SIZE.width, SIZE.height), resources, images };
    Ok(Setup::Ready(Box::new(VelloGpu { gpu, renderer, depth, painter: Painter::new(scene)?, canvas })))
}

impl Contender for VelloGpu {
    fn draw_frame(&mut self) -> Result<Instant> {
        self.canvas.strips.reset();
        self.painter.paint(&mut self.canvas)?;
        let mut encoder = self.gpu.encoder();
        self.renderer.render(
            &self.canvas.strips,
            &mut self.canvas.resources,
            &self.gpu.device,
            &self.gpu.queue,
            &mut encoder,
            &SIZE,
            &self.gpu.target,
            self.depth.as_ref(),
            &TextureBindings::new(),
            TargetInit::Clear(ClearSettings::Viewport { color: Color::BLACK }),
        )?;
        let commands = encoder.finish();

        let recorded = Instant::now();
        self.gpu.submit_and_wait(commands)?;
        Ok(recorded)
    }

    fn read_picture(&mut self) -> Result<Picture> {
        self.gpu.read_picture()
    }
}

impl Canvas for StripCanvas {
    fn fill(&mut self, path: &BezPath, color: Color) {
        self.strips.set_paint(color);
        self.strips.fill_path(path);
    }

    fn stroke(&mut self, path: &BezPath, stroke: &Stroke, color: Color) {
        self.strips.set_paint(color);
        self.strips.set_stroke(stroke.clone());
        self.strips.stroke_path(path);
    }

    fn sprite(&mut self, rect: Rect, texture: usize) {
        self.strips.set_paint(self.images[texture].clone());
        self.strips.set_paint_transform(Affine::translate(rect.origin().to_vec2()));
        self.strips.fill_rect(&rect);
    }

    fn glyphs(&mut self, font: &FontData, glyphs: &[Glyph], color: Color) -> Result<()> {
        self.strips.set_paint(color);
        let glyphs = glyphs.iter().map(|&Glyph { id, x, y }| glifo_gpu::Glyph { id, x, y });
        let run = self.strips.glyph_run(&mut self.resources, font).font_size(LABEL_SIZE).hint(false);
        Ok(run.atlas_cache(true).fill_glyphs(glyphs)?)
    }
}
