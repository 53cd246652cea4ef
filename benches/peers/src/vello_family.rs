//! The walk over a scene that vello, vello_gpu and vello_cpu share: all three take kurbo paths.

use std::sync::Arc;

use anyhow::{Context, Result};
use vello_cpu::Glyph;
use vello_cpu::kurbo::{self, Affine, BezPath, PathEl, Rect, Shape, Stroke};
use vello_cpu::peniko::{
    Blob, Color, FontData, ImageAlphaType, ImageData, ImageFormat, ImageQuality, ImageSampler,
};

use crate::content::{
    Circle, LABEL_SIZE, LINE_WIDTH, Label, Mixed, Point, RECT_BORDER, RECT_CORNER, RING_WIDTH, Rgba,
    SPRITE_SIZE,
};
use crate::scene::{FONT, Scene};

/// What vello itself uses to turn shapes into curves.
const TOLERANCE_PX: f64 = 0.1;

/// The calls in which the three differ.
pub trait Canvas {
    fn fill(&mut self, path: &BezPath, color: Color);
    fn stroke(&mut self, path: &BezPath, stroke: &Stroke, color: Color);
    /// Fills `rect` with one of [`sprite_images`], a texel to a pixel.
    fn sprite(&mut self, rect: Rect, texture: usize);
    /// Unhinted, at `LABEL_SIZE`.
    fn glyphs(&mut self, font: &FontData, glyphs: &[Glyph], color: Color) -> Result<()>;
}

pub struct Painter {
    scene: Arc<Scene>,
    regions: Vec<BezPath>,
    font: FontData,
    shaped_labels: Vec<Vec<Glyph>>,
    pen: Pen,
}

/// Builds each shape's path without allocating.
struct Pen {
    path: BezPath,
    /// Scaling this spares each disc its sines and cosines.
    unit_circle: BezPath,
}

impl Painter {
    pub fn new(scene: &Arc<Scene>) -> Result<Self> {
        let (mut regions, mut shaped_labels) = (Vec::new(), Vec::new());
        match &**scene {
            Scene::Paths(outlines) => {
                let closed = |points| polyline(points).chain([PathEl::ClosePath]).collect::<BezPath>();
                regions.extend(outlines.iter().map(|outline| closed(&outline.points)));
            }
            Scene::Text(labels) => shaped_labels = shape_labels(labels)?,
            _ => {}
        }
        let unit_circle = kurbo::Circle::new(kurbo::Point::ZERO, 1.0).to_path(TOLERANCE_PX);
        let font = FontData::new(Blob::new(Arc::new(FONT)), 0);
        let pen = Pen { path: BezPath::new(), unit_circle };
        Ok(Self { scene: scene.clone(), regions, font, shaped_labels, pen })
    }

    pub fn paint(&mut self, canvas: &mut impl Canvas) -> Result<()> {
        let pen = &mut self.pen;
        match &*self.scene {
            Scene::Discs(discs) => discs.iter().for_each(|disc| pen.disc(disc, canvas)),
            Scene::Mixed(shapes) => shapes.iter().for_each(|shape| pen.mixed(shape, canvas)),
            Scene::Rings(rings) => {
                let stroke = Stroke::new(RING_WIDTH.into());
                for ring in rings {
                    let circle = kurbo::Circle::new(point(ring.center), ring.radius.into());
                    canvas.stroke(pen.trace(circle.path_elements(TOLERANCE_PX)), &stroke, color(ring.color));
                }
            }
            Scene::Polylines { lines, width } => {
                // kurbo's caps and joins are round by default.
                let stroke = Stroke::new((*width).into());
                for line in lines {
                    canvas.stroke(pen.trace(polyline(&line.points)), &stroke, color(line.color));
                }
            }
            Scene::Sprites { sprites, .. } => {
                let size = (f64::from(SPRITE_SIZE), f64::from(SPRITE_SIZE));
                for sprite in sprites {
                    canvas.sprite(Rect::from_center_size(point(sprite.center), size), sprite.texture);
                }
            }
            Scene::Paths(outlines) => {
                for (outline, path) in outlines.iter().zip(&self.regions) {
                    canvas.fill(path, color(outline.color));
                }
            }
            Scene::Text(labels) => {
                for (label, glyphs) in labels.iter().zip(&self.shaped_labels) {
                    canvas.glyphs(&self.font, glyphs, color(label.color))?;
                }
            }
        }
        Ok(())
    }
}

impl Pen {
    fn trace(&mut self, elements: impl Iterator<Item = PathEl>) -> &BezPath {
        self.path.truncate(0);
        self.path.extend(elements);
        &self.path
    }

    fn disc(&mut self, disc: &Circle, canvas: &mut impl Canvas) {
        let screen_from_unit = Affine::scale(disc.radius.into()).then_translate(point(disc.center).to_vec2());
        self.path.truncate(0);
        self.path.extend(self.unit_circle.iter().map(|element| screen_from_unit * element));
        canvas.fill(&self.path, color(disc.color));
    }

    fn mixed(&mut self, shape: &Mixed, canvas: &mut impl Canvas) {
        match *shape {
            Mixed::Disc(disc) => self.disc(&disc, canvas),
            Mixed::Rect { center, size, fill, border } => {
                let edge = Rect::from_center_size(point(center), point(size).to_vec2().to_size());
                let inset_by = |inset: f64| {
                    edge.inset(-inset)
                        .to_rounded_rect(f64::from(RECT_CORNER) - inset)
                        .path_elements(TOLERANCE_PX)
                };
                let stroke = Stroke::new(RECT_BORDER.into());
                canvas.fill(self.trace(inset_by(stroke.width / 2.0)), color(fill));
                canvas.stroke(self.trace(inset_by(0.0)), &stroke, color(border));
            }
            Mixed::Line { from, to, color: rgba } => {
                canvas.stroke(
                    self.trace(polyline(&[from, to])),
                    &Stroke::new(LINE_WIDTH.into()),
                    color(rgba),
                );
            }
        }
    }
}

/// The scene's textures, if it has any.
pub fn sprite_images(scene: &Scene) -> Vec<ImageData> {
    let Scene::Sprites { textures, .. } = scene else { return Vec::new() };
    let image = |texels: &Vec<u8>| ImageData {
        data: texels.clone().into(),
        format: ImageFormat::Rgba8,
        alpha_type: ImageAlphaType::Alpha,
        width: SPRITE_SIZE,
        height: SPRITE_SIZE,
    };
    textures.iter().map(image).collect()
}

pub fn linear_sampler() -> ImageSampler {
    ImageSampler::new().with_quality(ImageQuality::Medium)
}

/// Each label's glyphs, in screen pixels.
fn shape_labels(labels: &[Label]) -> Result<Vec<Vec<Glyph>>> {
    let font = harfrust::Font::new(FONT, 0).context("parsing the font")?;
    let px_per_unit = LABEL_SIZE / f32::from(font.units_per_em());
    let shaper = harfrust::ShaperFont::new(&font);
    let shape = |label: &Label| {
        let mut buffer = harfrust::Buffer::new();
        buffer.push_str(&label.text);
        buffer.guess_segment_properties();
        harfrust::shape(&shaper, &mut buffer, harfrust::ShapeOptions::new())?;
        let [mut pen_x, baseline] = label.at;
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, position)| {
            let x = pen_x + position.x_offset as f32 * px_per_unit;
            pen_x += position.x_advance as f32 * px_per_unit;
            Glyph { id: info.glyph_id, x, y: baseline - position.y_offset as f32 * px_per_unit }
        });
        Ok(glyphs.collect())
    };
    labels.iter().map(shape).collect()
}

fn polyline(points: &[Point]) -> impl Iterator<Item = PathEl> {
    let start = points.iter().take(1).map(|&at| PathEl::MoveTo(point(at)));
    start.chain(points.iter().skip(1).map(|&at| PathEl::LineTo(point(at))))
}

fn point([x, y]: Point) -> kurbo::Point {
    kurbo::Point::new(x.into(), y.into())
}

fn color([r, g, b, a]: Rgba) -> Color {
    Color::from_rgba8(r, g, b, a)
}
