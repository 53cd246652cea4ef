//! vello_cpu draws the reference, and also runs to show what no Vulkan at all would cost.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use vello_cpu::kurbo::{Affine, BezPath, Rect, Stroke};
use vello_cpu::peniko::{Color, FontData};
use vello_cpu::{
    Glyph, Image, ImageSource, Pixmap, RasterizerSettings, RenderContext, RenderMode, RenderSettings,
    Resources, TargetInit,
};

use crate::contender::{Contender, Entry, Setup};
use crate::content::LABEL_SIZE;
use crate::picture::Picture;
use crate::scene::{HEIGHT, Scene, WIDTH};
use crate::vello_family::{Canvas, Painter, linear_sampler, sprite_images};

pub const ENTRY: Entry = Entry { name: "vello_cpu", uses_vulkan: false, set_up };

struct VelloCpu {
    painter: Painter,
    canvas: CpuCanvas,
    target: Pixmap,
}

struct CpuCanvas {
    context: RenderContext,
    resources: Resources,
    images: Vec<Image>,
    mode: RenderMode,
}

fn set_up(scene: &Arc<Scene>) -> Result<Setup> {
    Ok(Setup::Ready(Box::new(VelloCpu::new(scene, RenderMode::OptimizeSpeed)?)))
}

/// Blends in floating point, and draws every glyph from its outline.
pub fn reference(scene: &Arc<Scene>) -> Result<Picture> {
    let mut renderer = VelloCpu::new(scene, RenderMode::OptimizeQuality)?;
    renderer.draw_frame()?;
    renderer.read_picture()
}

impl VelloCpu {
    fn new(scene: &Arc<Scene>, mode: RenderMode) -> Result<Self> {
        let (width, height) = (WIDTH.try_into()?, HEIGHT.try_into()?);
        // Its default leaves a core free, which no other contender does.
        let num_threads = std::thread::available_parallelism()?.get().try_into()?;
        let context =
            RenderContext::new_with(width, height, RenderSettings { num_threads, ..Default::default() });
        let image =
            |data| Image { image: ImageSource::from_peniko_image_data(data), sampler: linear_sampler() };
        let images = sprite_images(scene).iter().map(image).collect();
        let canvas = CpuCanvas { context, resources: Resources::new(), images, mode };
        Ok(Self { painter: Painter::new(scene)?, canvas, target: Pixmap::new(width, height) })
    }
}

impl Contender for VelloCpu {
    fn draw_frame(&mut self) -> Result<Instant> {
        self.canvas.context.reset();
        self.painter.paint(&mut self.canvas)?;
        self.canvas.context.flush();

        let recorded = Instant::now();
        let settings = RasterizerSettings {
            render_mode: self.canvas.mode,
            target_init: TargetInit::Clear(Color::BLACK),
            ..Default::default()
        };
        self.canvas.context.render_with(&mut self.target, &mut self.canvas.resources, settings);
        Ok(recorded)
    }

    fn read_picture(&mut self) -> Result<Picture> {
        Picture::from_rgba(self.target.data_as_u8_slice())
    }
}

impl Canvas for CpuCanvas {
    fn fill(&mut self, path: &BezPath, color: Color) {
        self.context.set_paint(color);
        self.context.fill_path(path);
    }

    fn stroke(&mut self, path: &BezPath, stroke: &Stroke, color: Color) {
        self.context.set_paint(color);
        self.context.set_stroke(stroke.clone());
        self.context.stroke_path(path);
    }

    fn sprite(&mut self, rect: Rect, texture: usize) {
        self.context.set_paint(self.images[texture].clone());
        self.context.set_paint_transform(Affine::translate(rect.origin().to_vec2()));
        self.context.fill_rect(&rect);
    }

    fn glyphs(&mut self, font: &FontData, glyphs: &[Glyph], color: Color) -> Result<()> {
        self.context.set_paint(color);
        let run = self.context.glyph_run(&mut self.resources, font).font_size(LABEL_SIZE).hint(false);
        Ok(run.atlas_cache(self.mode == RenderMode::OptimizeSpeed).fill_glyphs(glyphs.iter().copied())?)
    }
}
