//! epaint tessellates into one reused mesh, and egui-wgpu draws it in one call.

mod kept;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use epaint::textures::TextureOptions;
use epaint::{
    CircleShape, ClippedPrimitive, Color32, ImageDelta, Mesh, Primitive, Rect, RectShape, Stroke, StrokeKind,
    TessellationOptions, Tessellator, TextureId, Vec2,
};

use self::kept::Kept;
use crate::contender::{Contender, Entry, Setup};
use crate::content::{Circle, LINE_WIDTH, Mixed, RECT_BORDER, RECT_CORNER, RING_WIDTH, Rgba, SPRITE_SIZE};
use crate::gpu::{FORMAT, Gpu};
use crate::picture::Picture;
use crate::scene::{HEIGHT, Scene, WIDTH};

pub const ENTRY: Entry = Entry { name: "epaint", uses_vulkan: true, set_up };

const SCREEN: ScreenDescriptor = ScreenDescriptor { size_in_pixels: [WIDTH, HEIGHT], pixels_per_point: 1.0 };
const FEATHERING_PX: f32 = 1.0;

struct Epaint {
    gpu: Gpu,
    renderer: Renderer,
    painter: Painter,
    /// The one mesh, wrapped as egui-wgpu takes it.
    jobs: [ClippedPrimitive; 1],
}

struct Painter {
    scene: Arc<Scene>,
    kept: Kept,
    tessellator: Tessellator,
    polyline: epaint::PathShape,
}

fn set_up(scene: &Arc<Scene>) -> Result<Setup> {
    let gpu = Gpu::new(wgpu::TextureUsages::RENDER_ATTACHMENT)?;
    let options = RendererOptions { msaa_samples: 1, dithering: false, ..Default::default() };
    let mut renderer = Renderer::new(&gpu.device, FORMAT, options);

    let mut fonts = kept::fonts();
    let kept = Kept::new(scene, &mut fonts);
    let atlas = match &**scene {
        Scene::Sprites { textures, .. } => kept::sprite_atlas(textures),
        _ => fonts.image(),
    };
    let upload = ImageDelta::full(atlas, TextureOptions::LINEAR);
    renderer.update_texture(&gpu.device, &gpu.queue, TextureId::default(), &upload);

    let options = TessellationOptions {
        feathering_size_in_pixels: FEATHERING_PX,
        // Nothing is wholly off screen.
        coarse_tessellation_culling: false,
        round_text_to_pixels: false,
        round_line_segments_to_pixels: false,
        round_rects_to_pixels: false,
        ..Default::default()
    };
    let discs = fonts.texture_atlas().prepared_discs();
    let tessellator = Tessellator::new(1.0, options, fonts.font_image_resolution(), discs);
    let polyline = epaint::PathShape::line(Vec::new(), Stroke::NONE);
    let painter = Painter { scene: scene.clone(), kept, tessellator, polyline };

    let clip_rect = Rect::from_min_size(epaint::Pos2::ZERO, Vec2::new(WIDTH as f32, HEIGHT as f32));
    let jobs = [ClippedPrimitive { clip_rect, primitive: Primitive::Mesh(Mesh::default()) }];
    Ok(Setup::Ready(Box::new(Epaint { gpu, renderer, painter, jobs })))
}

impl Contender for Epaint {
    fn draw_frame(&mut self) -> Result<Instant> {
        let Primitive::Mesh(mesh) = &mut self.jobs[0].primitive else { bail!("the job is not a mesh") };
        // `Mesh::clear` would free the vertices.
        mesh.vertices.clear();
        mesh.indices.clear();
        self.painter.paint(mesh);

        let mut encoder = self.gpu.encoder();
        self.renderer.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, &self.jobs, &SCREEN);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &self.gpu.target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &self.jobs, &SCREEN);
        let commands = encoder.finish();

        let recorded = Instant::now();
        self.gpu.submit_and_wait(commands)?;
        Ok(recorded)
    }

    fn read_picture(&mut self) -> Result<Picture> {
        self.gpu.read_picture()
    }
}

impl Painter {
    fn paint(&mut self, mesh: &mut Mesh) {
        let Self { scene, kept, tessellator, polyline } = self;
        match &**scene {
            Scene::Discs(discs) => discs.iter().for_each(|disc| paint_disc(tessellator, disc, mesh)),
            Scene::Mixed(shapes) => shapes.iter().for_each(|shape| paint_mixed(tessellator, shape, mesh)),
            Scene::Rings(rings) => {
                for ring in rings {
                    // A circle's stroke lies outside its radius.
                    let radius = ring.radius - RING_WIDTH / 2.0;
                    let stroke = Stroke::new(RING_WIDTH, color32(ring.color));
                    tessellator
                        .tessellate_circle(CircleShape::stroke(ring.center.into(), radius, stroke), mesh);
                }
            }
            Scene::Polylines { lines, width } => {
                for line in lines {
                    polyline.points.clear();
                    polyline.points.extend(line.points.iter().map(epaint::Pos2::from));
                    polyline.stroke = epaint::PathStroke::new(*width, color32(line.color));
                    tessellator.tessellate_path(polyline, mesh);
                }
            }
            Scene::Sprites { sprites, .. } => {
                for sprite in sprites {
                    let rect = Rect::from_center_size(sprite.center.into(), Vec2::splat(SPRITE_SIZE as f32));
                    mesh.add_rect_with_uv(rect, kept.sprite_uvs[sprite.texture], Color32::WHITE);
                }
            }
            Scene::Paths(_) => kept.regions.iter().for_each(|region| mesh.append_ref(region)),
            Scene::Text(_) => kept.labels.iter().for_each(|label| tessellator.tessellate_text(label, mesh)),
        }
    }
}

fn paint_disc(tessellator: &mut Tessellator, disc: &Circle, mesh: &mut Mesh) {
    tessellator
        .tessellate_circle(CircleShape::filled(disc.center.into(), disc.radius, color32(disc.color)), mesh);
}

fn paint_mixed(tessellator: &mut Tessellator, shape: &Mixed, mesh: &mut Mesh) {
    match *shape {
        Mixed::Disc(disc) => paint_disc(tessellator, &disc, mesh),
        Mixed::Rect { center, size, fill, border } => {
            let rect = Rect::from_center_size(center.into(), size.into());
            let stroke = Stroke::new(RECT_BORDER, color32(border));
            let shape = RectShape::new(rect, RECT_CORNER, color32(fill), stroke, StrokeKind::Middle);
            tessellator.tessellate_rect(&shape, mesh);
        }
        Mixed::Line { from, to, color } => {
            let stroke = Stroke::new(LINE_WIDTH, color32(color));
            tessellator.tessellate_line_segment([from.into(), to.into()], stroke, mesh);
        }
    }
}

fn color32([r, g, b, a]: Rgba) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}
