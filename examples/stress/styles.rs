//! The scenes that measure the cost of kinds and styles: `styled`, `matrix` and `outliers`.

use std::f32::consts::TAU;

use ash_shapes::{glam::*, *};
use clap::ValueEnum;
use serde::Serialize;

use crate::content::SceneGenerator;

pub const PANEL_SIZE: Vec2 = vec2(450.0, 330.0);

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShapeKind {
    Disc,
    Annulus,
    Sector,
    Ellipse,
    Rect,
    Polygon,
    Capsule,
    Ring,
    Arc,
    Line,
    Polyline,
    /// A rectangle of 450 x 330, which counts as 1,000 shapes
    Panel,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StyleKind {
    Plain,
    /// A 2 px border, which strokes ignore
    Border,
    /// A 4 px glow
    Glow,
    /// A dashed border or stroke
    Dash,
    /// A linear gradient
    Gradient,
}

impl StyleKind {
    fn to_style(self) -> Style {
        let bordered = Style::default().with_border_width(2.0).with_fill(Fill::color(Color::GRAY));
        match self {
            Self::Plain => Style::borderless(),
            Self::Border => bordered,
            Self::Glow => Style::borderless().with_glow(Glow::light(4.0)),
            Self::Dash => bordered.with_dash(Dash::new(4.0, 3.0)),
            Self::Gradient => {
                Style::borderless().with_gradient(Gradient::linear(Color::BLUE, Vec2::from_angle(1.0)))
            }
        }
    }
}

/// A shape of 8 to 20 px across.
#[derive(Clone, Copy)]
pub struct Item {
    kind: ShapeKind,
    center: Vec2,
    size: f32,
    color: Color,
}

impl Item {
    fn generate(generator: &mut SceneGenerator, kind: ShapeKind) -> Self {
        Self {
            kind,
            center: generator.point().into(),
            size: generator.between(4.0, 10.0),
            color: generator.color().into(),
        }
    }

    fn record(self, batch: &mut Batch) {
        let Self { kind, center, size, color } = self;
        let corners = [vec2(-size, size), vec2(0.0, -size), vec2(size, size)];
        match kind {
            ShapeKind::Disc => batch.disc(center, size, color),
            ShapeKind::Annulus => batch.annulus(center, size, 0.5 * size, color),
            ShapeKind::Sector => batch.sector(center, size, 0.0, size, 4.0, color),
            ShapeKind::Ellipse => batch.ellipse(center, vec2(size, 0.6 * size), color),
            ShapeKind::Rect => batch.rect(center, vec2(2.0, 1.5) * size, 3.0, color),
            ShapeKind::Polygon => batch.polygon(center, &corners, 0.0, color),
            ShapeKind::Capsule => batch.capsule(center, center + size, 0.4 * size, color),
            ShapeKind::Ring => batch.ring(center, size, 2.0, color),
            ShapeKind::Arc => batch.arc(center, size, size, 4.0, 2.0, color),
            ShapeKind::Line => batch.line(center - size, center + size, 2.0, color),
            ShapeKind::Polyline => batch.polyline(center, &corners, 2.0, color),
            ShapeKind::Panel => batch.rect(center, PANEL_SIZE, 12.0, color),
        }
    }
}

/// Each shape has a style of its own.
pub fn generate_styled(generator: &mut SceneGenerator, index: usize) -> (Style, Item) {
    let style = Style::default()
        .with_border_width(generator.between(1.0, 3.0))
        .with_fill(Fill::color(generator.color().into()));
    let style = match index % 3 {
        0 => style.with_glow(Glow::light(generator.between(2.0, 6.0))),
        1 => style.with_dash(Dash::new(generator.between(2.0, 6.0), 3.0)),
        _ => style.with_gradient(Gradient::linear(
            generator.color().into(),
            Vec2::from_angle(generator.between(0.0, TAU)),
        )),
    };
    (style, Item::generate(generator, ShapeKind::value_variants()[index % ShapeKind::Panel as usize]))
}

pub fn record_styled(batch: &mut Batch, items: &[(Style, Item)]) {
    for (style, item) in items {
        batch.set_style(*style);
        item.record(batch);
    }
}

/// The cells of the matrix that a run includes: all kinds or one, in all styles or one.
#[derive(Clone, Copy, Serialize)]
pub struct CellFilter {
    pub kind: Option<ShapeKind>,
    pub style: Option<StyleKind>,
}

impl CellFilter {
    fn list_axes(self) -> (Vec<ShapeKind>, Vec<StyleKind>) {
        (
            self.kind.map_or_else(|| ShapeKind::value_variants().to_vec(), |kind| vec![kind]),
            self.style.map_or_else(|| StyleKind::value_variants().to_vec(), |style| vec![style]),
        )
    }

    pub fn list_cells(self) -> Vec<(ShapeKind, StyleKind)> {
        let (kinds, styles) = self.list_axes();
        kinds.iter().flat_map(|kind| styles.iter().map(|style| (*kind, *style))).collect()
    }
}

/// A grid with a column for each kind and a row for each style.
pub fn generate_matrix(
    generator: &mut SceneGenerator,
    filter: CellFilter,
    count: usize,
    size: [u32; 2],
) -> Vec<(StyleKind, Item)> {
    let ((kinds, styles), cells) = (filter.list_axes(), filter.list_cells());
    let (grid_size, mut items) = (vec2(kinds.len() as f32, styles.len() as f32), Vec::new());
    for (index, &(kind, style)) in cells.iter().enumerate() {
        let corner =
            vec2((index / styles.len()) as f32, (index % styles.len()) as f32) * UVec2::from(size).as_vec2();
        let weight = if kind == ShapeKind::Panel { 1000 } else { 1 };
        items.extend((0..count / (cells.len() * weight)).map(|_| {
            let item = Item::generate(generator, kind);
            (style, Item { center: (corner + item.center) / grid_size, ..item })
        }));
    }
    items
}

/// Every thousandth disc is replaced by a glowing polyline.
pub fn generate_outlier(generator: &mut SceneGenerator, index: usize) -> (StyleKind, Item) {
    let (style, kind) = if index % 1000 == 500 {
        (StyleKind::Glow, ShapeKind::Polyline)
    } else {
        (StyleKind::Plain, ShapeKind::Disc)
    };
    (style, Item::generate(generator, kind))
}

/// Sets the style only where it changes.
pub fn record_grouped(batch: &mut Batch, items: &[(StyleKind, Item)]) {
    for group in items.chunk_by(|a, b| a.0 == b.0) {
        batch.set_style(group[0].0.to_style());
        group.iter().for_each(|(_, item)| item.record(batch));
    }
}
