//! The canvas's flat-coloured shapes.

use glam::{Vec2, vec2};

use super::Canvas;
use crate::types::{Color, Facing, Plane, Rect};

/// Under a rotated camera, a gradient has no rows to bound its bands.
const MAX_ROTATED_BANDS: u32 = 4096;

impl Canvas {
    /// Fills the pixels whose centres lie in a rectangle.
    #[inline]
    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        if rect.is_proper() {
            self.fill_between(rect.min(), rect.max(), color);
        }
    }

    /// Takes corners and not a size, so that neighbours agree on their shared edge to the bit.
    #[inline]
    fn fill_between(&mut self, low: Vec2, high: Vec2, color: Color) {
        if !self.mapping.is_upright() {
            let (plane, [a, b, c, d]) =
                self.mapping.to_plane([low, vec2(high.x, low.y), high, vec2(low.x, high.y)]);
            self.edges(false).encode_triangle(&plane, [a, b, c], color);
            self.batch.encode_triangle(&plane, [a, c, d], color);
        } else if let Some(pixels) = self.snap(self.mapping.apply(low), self.mapping.apply(high)) {
            self.fill_pixels(pixels, color);
        }
    }

    #[inline]
    fn fill_pixels(&mut self, pixels: Rect, color: Color) {
        self.plain(false).rect(pixels.center(), pixels.size(), 0.0, color);
    }

    #[inline]
    fn plain(&mut self, smooth: bool) -> &mut crate::batch::Batch {
        self.batch.set_texture(None);
        self.edges(smooth)
    }

    /// An outline inside a rectangle. No pixel blends twice.
    pub fn stroke_rect(&mut self, rect: Rect, thickness: f32, color: Color) {
        if !(rect.is_proper() && thickness > 0.0 && thickness.is_finite()) {
            return;
        }
        let (low, high) = (rect.min(), rect.max());
        let (inner_low, inner_high) = (low + thickness, high - thickness);
        if !inner_low.cmplt(inner_high).all() {
            return self.fill_between(low, high, color);
        }
        self.fill_between(low, vec2(high.x, inner_low.y), color);
        self.fill_between(vec2(low.x, inner_low.y), vec2(inner_low.x, inner_high.y), color);
        self.fill_between(vec2(inner_high.x, inner_low.y), vec2(high.x, inner_high.y), color);
        self.fill_between(vec2(low.x, inner_high.y), high, color);
    }

    /// Fills a rectangle from top to bottom in flat bands; `None` is one for each row.
    pub fn fill_gradient(&mut self, rect: Rect, top: Color, bottom: Color, bands: Option<u32>) {
        if !rect.is_proper() {
            return;
        }
        let color =
            |band: f64, count: f64| top.mix_premultiplied(bottom, (band / (count - 1.0).max(1.0)) as f32);
        if !self.mapping.is_upright() {
            let count = bands.unwrap_or(rect.height.round() as u32).clamp(1, MAX_ROTATED_BANDS);
            let y = |band: u32| rect.y + rect.height * (band as f32 / count as f32);
            for band in 0..count {
                self.fill_between(
                    vec2(rect.x, y(band)),
                    vec2(rect.max().x, y(band + 1)),
                    color(band.into(), count.into()),
                );
            }
            return;
        }

        let [from, to] = [rect.min(), rect.max()].map(|corner| self.mapping.apply(corner));
        let Some(pixels) = self.snap(from, to) else { return };
        let [from, to] =
            [from.y, to.y].map(|y| if bands.is_some() { f64::from(y) } else { (f64::from(y) - 0.5).ceil() });
        let count = bands.map_or((to - from).abs(), f64::from).max(1.0);
        let band_of =
            |row: f32| ((f64::from(row) + 0.5 - from) * count / (to - from)).floor().clamp(0.0, count - 1.0);
        let mut first = pixels.y;
        for row in (1..=pixels.height as u32).map(|rows| pixels.y + rows as f32) {
            if row == pixels.max().y || band_of(row) != band_of(first) {
                self.fill_pixels(
                    Rect { y: first, height: row - first, ..pixels },
                    color(band_of(first), count),
                );
                first = row;
            }
        }
    }

    /// Fills a circle.
    pub fn fill_circle(&mut self, center: Vec2, radius: f32, color: Color) {
        let mapping = self.mapping;
        self.plain(self.smooth).disc(mapping.apply(center), radius * mapping.zoom.abs(), color);
    }

    /// Fills an ellipse.
    pub fn fill_ellipse(&mut self, center: Vec2, radii: Vec2, color: Color) {
        let mapping = self.mapping;
        let plane = Plane::new(mapping.apply(center).extend(0.0), Facing::Rotated(mapping.axis));
        self.plain(self.smooth).ellipse(plane, radii * mapping.zoom.abs(), color);
    }

    /// A line with flat ends. With no length or no thickness it draws nothing.
    pub fn line(&mut self, from: Vec2, to: Vec2, thickness: f32, color: Color) {
        let ([a, b], width) =
            ([from, to].map(|end| self.mapping.apply(end)), thickness * self.mapping.zoom.abs());
        if self.smooth || (a.x != b.x && a.y != b.y) {
            self.edges(self.smooth).line(a, b, width, color);
        } else if a != b && width > 0.0 {
            // Along a row or a column its edges often lie on pixel centres, where it needs the top-left rule.
            let side = 0.5 * width * if a.x == b.x { Vec2::X } else { Vec2::Y };
            self.snap(a - side, b + side).into_iter().for_each(|pixels| self.fill_pixels(pixels, color));
        }
    }

    /// Fills a triangle of either winding. Two hard-edged ones that share an edge leave no gap and no overlap.
    pub fn fill_triangle(&mut self, a: Vec2, b: Vec2, c: Vec2, color: Color) {
        let (plane, corners) = self.mapping.to_plane([a, b, c]);
        match self.smooth {
            true => self.plain(true).polygon(plane, &corners, 0.0, color),
            false => self.edges(false).encode_triangle(&plane, corners, color),
        }
    }
}
