//! Frames for a game's interface.

use glam::{BVec2, Vec2, vec2};

use super::Canvas;
use crate::{
    style::TextureId,
    types::{Color, Rect, builders},
};

/// A picture whose corners keep their size while its edges and its middle stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NineSlice {
    /// Which texture.
    pub texture: TextureId,
    /// In texels.
    pub source: Rect,
    /// Left, top, right and bottom, in texels.
    pub borders: [f32; 4],
    /// Canvas pixels to one texel of a border.
    pub scale: f32,
}

/// The colours of [`Canvas::panel`]. A transparent one leaves its part out, which is the default.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PanelStyle {
    /// Two pixels down and to the right.
    pub shadow: Color,
    /// One pixel wide, without its corners. It also lies under the fill.
    pub border: Color,
    /// Inside the border.
    pub fill: Color,
    /// A row along the top.
    pub highlight: Color,
    /// An outline two pixels in.
    pub inner_border: Color,
    /// Replaces everything but the shadow, which takes its shape.
    pub image: Option<NineSlice>,
}

impl PanelStyle {
    builders! {
        with_shadow => shadow: Color,
        with_border => border: Color,
        with_fill => fill: Color,
        with_highlight => highlight: Color,
        with_inner_border => inner_border: Color,
        with_image => image: NineSlice,
    }
}

impl Canvas {
    /// Fills `destination`. Opposite borders that do not fit shrink in proportion.
    pub fn draw_nine_slice(&mut self, slice: &NineSlice, destination: Rect, tint: Color) {
        let [left, top, right, bottom] = slice.borders;
        let (near, far) = (vec2(left, top), vec2(right, bottom));
        if !(destination.is_proper()
            && slice.borders.iter().all(|border| *border >= 0.0)
            && slice.scale >= 0.0)
        {
            return;
        }
        let cuts = |rect: Rect, scale: Vec2| {
            [
                rect.min(),
                rect.min() + near * scale,
                (rect.max() - far * scale).max(rect.min() + near * scale),
                rect.max(),
            ]
        };
        let scale = (destination.size() / (near + far)).min(Vec2::splat(slice.scale));
        let (from, to) = (cuts(slice.source, Vec2::ONE), cuts(destination, scale));
        for (column, row) in (0..9).map(|cell| (cell % 3, cell / 3)) {
            let cell = |cuts: [Vec2; 4]| {
                [vec2(cuts[column].x, cuts[row].y), vec2(cuts[column + 1].x, cuts[row + 1].y)]
            };
            let [low, high] = cell(from);
            self.stretch(slice.texture, Rect::from_corners(low, high), cell(to), BVec2::FALSE, tint);
        }
    }

    /// A pixel-art panel.
    pub fn panel(&mut self, rect: Rect, style: &PanelStyle) {
        let part =
            |x, y, wider, taller| Rect::new(rect.x + x, rect.y + y, rect.width + wider, rect.height + taller);
        if let Some(image) = &style.image {
            self.draw_nine_slice(image, part(2.0, 2.0, 0.0, 0.0), style.shadow);
            return self.draw_nine_slice(image, rect, Color::WHITE);
        }
        self.fill_rect(part(2.0, 2.0, 0.0, 0.0), style.shadow);
        self.fill_rect(part(1.0, 0.0, -2.0, 0.0), style.border);
        self.fill_rect(part(0.0, 1.0, 0.0, -2.0), style.border);
        self.fill_rect(part(1.0, 1.0, -2.0, -2.0), style.fill);
        self.fill_rect(Rect { height: 1.0, ..part(2.0, 2.0, -4.0, 0.0) }, style.highlight);
        self.stroke_rect(part(2.0, 2.0, -4.0, -4.0), 1.0, style.inner_border);
    }
}
