//! How many tiles a path provides. The vertex stage makes none smaller than a few pixels, and culls the rest.

use super::Batch;
use crate::{
    geometry::{Contours, PathPaint},
    shader_interface::{Features, MAX_PLOT_TILE_POINTS, PathFlags, SEGMENTS_PER_LEAF, TILE_ALIGNMENT},
    types::Plane,
};

/// Each tile traverses the BVH, and each pixel its tile's list. These balance the two; effects cost more per pixel.
const SEGMENTS_PER_TILE: usize = 3 * SEGMENTS_PER_LEAF as usize;
const SEGMENTS_PER_TILE_WITH_EFFECTS: usize = 2 * SEGMENTS_PER_LEAF as usize;
/// With fewer, a point of a plot would take more than 12 bytes.
const MIN_SEGMENTS_PER_PLOT_TILE: usize = 4;
const MAX_TILES: usize = 1 << 16;
/// For a large path of few segments.
const COARSE_TILE_COUNT: usize = 64;

/// The extra quads that a batch may spend on shapes whose size on screen is an estimate. A batch of many shapes cannot
/// have many large ones.
pub(super) struct QuadBudget {
    for_unknown_sizes: u32,
    /// For subdividing large paths and glyphs: a few screens' worth.
    fine_tiles: usize,
}

impl Default for QuadBudget {
    fn default() -> Self {
        Self { for_unknown_sizes: 8192, fine_tiles: 1 << 15 }
    }
}

impl QuadBudget {
    /// `quad_count` while the budget lasts, and then 1.
    #[inline]
    pub fn take_for_unknown_size(&mut self, quad_count: u32) -> u32 {
        self.for_unknown_sizes = self.for_unknown_sizes.saturating_sub(quad_count);
        if self.is_exhausted() { 1 } else { quad_count }
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.for_unknown_sizes == 0
    }

    fn try_reserve_fine_tiles(&mut self, tile_count: usize) -> bool {
        self.fine_tiles.checked_sub(tile_count).map(|remaining| self.fine_tiles = remaining).is_some()
    }
}

/// Past 2,048 long segments, even the smallest tiles' lists overflow.
fn get_max_fine_tile_count(contours: &Contours) -> usize {
    match contours.segment_count() {
        count @ ..=2048 => (16 * count).clamp(COARSE_TILE_COUNT, 8192),
        _ => COARSE_TILE_COUNT,
    }
}

/// The most quads that a path can take, as tiles or as segments.
#[inline]
pub(super) fn get_max_quad_count(contours: &Contours) -> usize {
    contours.segment_count().max(get_max_fine_tile_count(contours))
}

impl Batch {
    /// Returns the count, and `Features::PLOTS` if the tiles are likely to hold their points.
    #[inline]
    pub(super) fn count_tiles(
        &mut self,
        plane: &Plane,
        contours: &Contours,
        paint: PathPaint,
        flags: PathFlags,
        has_effects: bool,
    ) -> (u32, Features) {
        let (size, width) = ((contours.bounds[1] - contours.bounds[0]).truncate(), paint.get_width(plane));
        let extent_px = self.estimate_pixels(plane, paint.get_unit(plane).scaled(size.max_element()));
        let scale = extent_px.map(|pixels| pixels / size.max_element());
        let segments_per_plot_tile = match scale {
            _ if !flags.contains(PathFlags::PLOT) => None,
            None => Some(SEGMENTS_PER_LEAF as usize),
            Some(scale) => count_segments_per_plot_tile(
                contours.segment_count() as f32 / (scale * size.x),
                width.value() * if width.is_px() { 1.0 } else { scale },
            ),
        };
        let segments_per_tile = segments_per_plot_tile.unwrap_or(if has_effects {
            SEGMENTS_PER_TILE_WITH_EFFECTS
        } else {
            SEGMENTS_PER_TILE
        });
        // Each contour break takes an entry of a tile's list.
        let for_segments = (contours.segment_count() / segments_per_tile + 2 * (contours.contour_count - 1))
            .clamp(1, MAX_TILES);
        let for_size = match extent_px.zip(scale) {
            None if for_segments >= COARSE_TILE_COUNT => 1,
            None => self.quad_budget.take_for_unknown_size(COARSE_TILE_COUNT as u32) as usize,
            Some((pixels, _)) if pixels <= 256.0 || flags.contains(PathFlags::MONOTONIC) => {
                ((pixels / 32.0).powi(2) as usize).min(COARSE_TILE_COUNT)
            }
            // Long segments cross many tiles, whose lists would overflow unless they are as small as 16 px.
            Some((_, scale)) => {
                let tile_count = (contours.estimate_leaf_extents() * scale / 40.0)
                    .min((size * scale / 16.0).element_product());
                let tile_count =
                    (tile_count as usize).clamp(COARSE_TILE_COUNT, get_max_fine_tile_count(contours));
                if self.quad_budget.try_reserve_fine_tiles(tile_count - COARSE_TILE_COUNT) {
                    tile_count
                } else {
                    COARSE_TILE_COUNT
                }
            }
        };
        (for_segments.max(for_size) as u32, Features::PLOTS.when(segments_per_plot_tile.is_some()))
    }

    /// A large glyph has up to 64 tiles, one for each 8 px of its em, so that a pixel evaluates fewer curves. Returns
    /// the base-2 logarithm of the count.
    #[cfg(feature = "text")]
    #[inline]
    pub(super) fn count_glyph_tile_bits(
        &mut self,
        plane: &Plane,
        em: crate::types::Length,
        glyph_count: usize,
    ) -> u32 {
        let is_large = |pixels: &f32| *pixels > crate::shader_interface::MAX_GLYPH_TABLE_EM as f32;
        let Some(pixels) = self.estimate_pixels(plane, em).filter(is_large) else { return 0 };
        let bits = (pixels as usize / 8).min(COARSE_TILE_COUNT).ilog2();
        if self.quad_budget.try_reserve_fine_tiles(glyph_count << bits) { bits } else { 0 }
    }
}

/// So few that a tile can hold all of its points. `None` if the line is too dense or too wide for that.
fn count_segments_per_plot_tile(segments_per_px: f32, width_px: f32) -> Option<usize> {
    let alignment = TILE_ALIGNMENT as f32;
    // A tile also needs the segments within the line's width, and is rounded up to the alignment.
    let remaining_points = MAX_PLOT_TILE_POINTS as f32 - 2.0 - (width_px + alignment) * segments_per_px;
    let count = remaining_points.max(alignment * segments_per_px) as usize;
    (remaining_points >= 0.0 && count >= MIN_SEGMENTS_PER_PLOT_TILE).then_some(count)
}
