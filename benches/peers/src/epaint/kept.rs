//! What epaint keeps between frames: atlases, laid-out text and triangulated regions.

use std::sync::Arc;

use epaint::text::{FontData, FontDefinitions, Fonts, TextOptions};
use epaint::{
    Color32, ColorImage, FontColorTransferFunction, FontFamily, FontId, Mesh, Pos2, Rect, TextShape, Vec2,
};

use super::{FEATHERING_PX, color32};
use crate::content::{LABEL_SIZE, Label, Outline, SPRITE_SIZE, SPRITE_TEXTURES};
use crate::scene::{FONT, Scene};

const SPRITE_TEXELS: usize = SPRITE_SIZE as usize;
/// A sprite and a repeat of its edge, so that filtering never reaches a neighbour.
const CELL_TEXELS: usize = SPRITE_TEXELS + 2;
const CELLS_ACROSS: usize = SPRITE_TEXTURES.isqrt() + 1;
const ATLAS_TEXELS: usize = CELLS_ACROSS * CELL_TEXELS;

/// Each list is empty unless the scene needs it.
#[derive(Default)]
pub struct Kept {
    pub sprite_uvs: Vec<Rect>,
    pub regions: Vec<Mesh>,
    pub labels: Vec<TextShape>,
}

impl Kept {
    pub fn new(scene: &Scene, fonts: &mut Fonts) -> Self {
        let mut kept = Self::default();
        match scene {
            Scene::Sprites { textures, .. } => kept.sprite_uvs.extend((0..textures.len()).map(sprite_uv)),
            Scene::Paths(regions) => kept.regions.extend(regions.iter().map(triangulate)),
            Scene::Text(labels) => kept.labels.extend(labels.iter().map(|label| lay_out(label, fonts))),
            _ => {}
        }
        kept
    }
}

/// Unhinted and with plain coverage, as the reference draws text.
pub fn fonts() -> Fonts {
    let mut definitions = FontDefinitions::empty();
    definitions.font_data.insert("label".to_owned(), Arc::new(FontData::from_static(FONT)));
    definitions.families.insert(FontFamily::Proportional, vec!["label".to_owned()]);
    let options = TextOptions {
        color_transfer_function: FontColorTransferFunction::Off,
        font_hinting: false,
        ..Default::default()
    };
    Fonts::new(options, definitions)
}

fn lay_out(label: &Label, fonts: &mut Fonts) -> TextShape {
    let (font, color) = (FontId::proportional(LABEL_SIZE), color32(label.color));
    let galley = fonts.with_pixels_per_point(1.0).layout_no_wrap(label.text.clone(), font, color);
    let baseline = galley.rows.first().and_then(|row| Some(row.pos.y + row.glyphs.first()?.pos.y));
    TextShape::new(Pos2::from(label.at) - Vec2::new(0.0, baseline.unwrap_or(0.0)), galley, color)
}

/// epaint fills only convex paths. This keeps its feathered edge, and swaps its fan for earcut's triangles.
fn triangulate(region: &Outline) -> Mesh {
    let points: Vec<Pos2> = region.points.iter().map(Pos2::from).collect();
    let (mut path, mut mesh) = (epaint::tessellator::Path::default(), Mesh::default());
    path.add_line_loop(&points);
    path.fill(FEATHERING_PX, color32(region.color), &mut mesh);

    // Vertices alternate between the feather's inner and outer edge, and the fan comes last.
    let inner_edge = mesh.vertices.iter().step_by(2).map(|vertex| [vertex.pos.x, vertex.pos.y]);
    let mut interior: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(inner_edge, &[], &mut interior);
    mesh.indices.truncate(mesh.indices.len() - 3 * (points.len() - 2));
    mesh.indices.extend(interior.iter().map(|index| index * 2));
    mesh
}

/// All textures in one, since a change of texture costs epaint a mesh and a draw.
pub fn sprite_atlas(textures: &[Vec<u8>]) -> ColorImage {
    let mut atlas = ColorImage::filled([ATLAS_TEXELS; 2], Color32::TRANSPARENT);
    let clamped = |in_cell: usize| in_cell.clamp(1, SPRITE_TEXELS) - 1;
    for (index, texture) in textures.iter().enumerate() {
        let ([left, top], (texels, _)) = (cell_corner(index), texture.as_chunks());
        for y in 0..CELL_TEXELS {
            for x in 0..CELL_TEXELS {
                atlas[(left + x, top + y)] = color32(texels[clamped(y) * SPRITE_TEXELS + clamped(x)]);
            }
        }
    }
    atlas
}

fn sprite_uv(index: usize) -> Rect {
    let corner = cell_corner(index).map(|texel| (texel + 1) as f32);
    Rect::from_min_size(corner.into(), Vec2::splat(SPRITE_SIZE as f32)) / ATLAS_TEXELS as f32
}

fn cell_corner(index: usize) -> [usize; 2] {
    [index % CELLS_ACROSS * CELL_TEXELS, index / CELLS_ACROSS * CELL_TEXELS]
}
