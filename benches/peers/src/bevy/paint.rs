//! The system that paints a scene in immediate mode.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_vector_shapes::prelude::*;

use crate::content::{
    Circle, LINE_WIDTH, Mixed, Point, RECT_BORDER, RECT_CORNER, RING_WIDTH, Rgba, SPRITE_SIZE,
};
use crate::scene::Scene;

/// Shapes keep their order only with rising z. This many whole numbers are exact in an `f32`.
pub const Z_RANGE: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
/// Its anti-aliasing lies wholly outside an edge, so shapes are shrunk by this to come out true to size.
const SWELL_PX: f32 = 0.5;

#[derive(Resource)]
pub struct Content {
    scene: Arc<Scene>,
    textures: Vec<Handle<Image>>,
}

impl Content {
    pub fn new(scene: &Arc<Scene>, images: &mut Assets<Image>) -> Self {
        let size = Extent3d { width: SPRITE_SIZE, height: SPRITE_SIZE, depth_or_array_layers: 1 };
        let upload = |texels: &Vec<u8>| {
            let (format, usage) = (TextureFormat::Rgba8Unorm, RenderAssetUsages::default());
            images.add(Image::new(size, TextureDimension::D2, texels.clone(), format, usage))
        };
        let textures = match &**scene {
            Scene::Sprites { textures, .. } => textures.iter().map(upload).collect(),
            _ => Vec::new(),
        };
        Self { scene: scene.clone(), textures }
    }
}

pub fn paint(content: Res<Content>, mut painter: ShapePainter) {
    let painter = &mut painter;
    painter.cap = Cap::Round;
    match &*content.scene {
        Scene::Discs(discs) => discs.iter().for_each(|disc| paint_disc(painter, disc)),
        Scene::Mixed(shapes) => shapes.iter().for_each(|shape| paint_mixed(painter, shape)),
        Scene::Rings(rings) => {
            painter.hollow = true;
            painter.thickness = RING_WIDTH - 2.0 * SWELL_PX;
            for ring in rings {
                begin_shape(painter, ring.center, ring.color);
                painter.circle(ring.radius + RING_WIDTH / 2.0 - SWELL_PX);
            }
        }
        Scene::Polylines { lines, width } => {
            for line in lines {
                for &[from, to] in line.points.array_windows() {
                    paint_line(painter, from, to, *width, line.color);
                }
            }
        }
        Scene::Sprites { sprites, .. } => {
            // Anti-aliasing would stretch the texture over the quad's padding.
            painter.disable_laa = true;
            for sprite in sprites {
                begin_shape(painter, sprite.center, [u8::MAX; 4]);
                painter.texture = Some(content.textures[sprite.texture].clone());
                painter.rect(Vec2::splat(SPRITE_SIZE as f32));
            }
        }
        Scene::Paths(_) | Scene::Text(_) => unreachable!("refused at set-up"),
    }
}

fn paint_disc(painter: &mut ShapePainter, disc: &Circle) {
    begin_shape(painter, disc.center, disc.color);
    painter.circle(disc.radius - SWELL_PX);
}

fn paint_mixed(painter: &mut ShapePainter, shape: &Mixed) {
    match *shape {
        Mixed::Disc(disc) => paint_disc(painter, &disc),
        Mixed::Rect { center, size, fill, border } => {
            // A shape has one colour, so the border is a second, hollow one.
            painter.thickness = RECT_BORDER - 2.0 * SWELL_PX;
            for (color, outset, hollow) in
                [(fill, -RECT_BORDER / 2.0, false), (border, RECT_BORDER / 2.0, true)]
            {
                begin_shape(painter, center, color);
                painter.hollow = hollow;
                painter.corner_radii = Vec4::splat(RECT_CORNER + outset - SWELL_PX);
                painter.rect(Vec2::from(size) + 2.0 * (outset - SWELL_PX));
            }
            painter.hollow = false;
        }
        Mixed::Line { from, to, color } => paint_line(painter, from, to, LINE_WIDTH, color),
    }
}

fn paint_line(painter: &mut ShapePainter, from: Point, to: Point, width: f32, color: Rgba) {
    begin_shape(painter, [0.0; 2], color);
    painter.thickness = width - 2.0 * SWELL_PX;
    painter.line(y_up(from).extend(0.0), y_up(to).extend(0.0));
}

/// Places the next shape at `origin`, above the last.
fn begin_shape(painter: &mut ShapePainter, origin: Point, color: Rgba) {
    painter.transform.translation = y_up(origin).extend(painter.transform.translation.z + 1.0);
    // Calling the bytes linear passes them through unconverted, so they blend as in the other contenders.
    let [red, green, blue, alpha] = color.map(|level| f32::from(level) / 255.0);
    painter.color = Color::linear_rgba(red, green, blue, alpha);
}

fn y_up([x, y]: Point) -> Vec2 {
    Vec2::new(x, -y)
}
