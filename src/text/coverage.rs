//! A glyph as a summed-area table.
//!
//! In small text a pixel sees most of a glyph's segments, and measuring them all is slow. A table gives the ink
//! in any box from eight words, so unlike an atlas it serves every small size, angle and sub-pixel position.

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{Vec2, vec2};
use kurbo::{Affine, BezPath, PathSeg};

use crate::shader_interface::{CoverageTable, GLYPH_TEXELS_PER_EM};

/// Larger glyphs, in texels, always use their outline: a 16-bit sum would leave each texel too few levels.
const LONGEST_SIDE: f32 = 160.0;

/// A header whose width is 0 has no table. Each word holds one sum and the next, and there is a row more than
/// the height.
pub(super) fn coverage_table(curves: &BezPath, [low, high]: [Vec2; 2]) -> (Vec<u32>, CoverageTable) {
    let density = GLYPH_TEXELS_PER_EM as f32;
    let corner = (low * density - 0.01).floor();
    let size = (high * density + 0.01).ceil() - corner;
    if !size.cmple(Vec2::splat(LONGEST_SIDE)).all() {
        return Default::default();
    }
    let (width, height) = (size.x as usize, size.y as usize);
    let mut flat = BezPath::new();
    let placed = Affine::scale(density.into())
        .then_translate((-f64::from(corner.x), -f64::from(corner.y)).into())
        * curves;
    kurbo::flatten(placed, 0.01, |element| flat.push(element));
    let mut rasterizer = Rasterizer::new(width, height);
    for line in flat
        .segments()
        .filter_map(|segment| if let PathSeg::Line(line) = segment { Some(line) } else { None })
    {
        let [from, to] =
            [line.p0, line.p1].map(|end| vec2(end.x as f32, end.y as f32).clamp(Vec2::ZERO, size - 0.001));
        rasterizer.draw_line(point(from.x, from.y), point(to.x, to.y));
    }
    let mut texels = Vec::with_capacity(width * height);
    rasterizer.for_each_pixel(|_, coverage| texels.push(coverage.min(1.0)));

    // Whole numbers, so that an empty box sums to exactly nothing.
    let levels = (f32::from(u16::MAX)
        / texels.iter().filter(|coverage| **coverage > 1e-3).count().max(1) as f32)
        .floor()
        .min(255.0);
    let mut words = vec![0; width];
    for row in texels.chunks(width) {
        let mut sum = 0;
        for coverage in row {
            let next = sum + (coverage * levels).round() as u32;
            words.push(words[words.len() - width] + (sum | next << 16));
            sum = next;
        }
    }
    (words, CoverageTable { origin: corner, size, texels_per_sum: 1.0 / levels })
}
