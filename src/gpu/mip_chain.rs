//! Mip levels on the CPU. A blit averages only 2 x 2 texels, which loses some of any level with an odd side.

use std::ops::Range;

use glam::{UVec2, Vec4};

use super::uploads::premultiply;
use crate::types::{Color, Error, Result};

/// The texels of every level, premultiplied. They are kept, since an update's neighbours are part of its means.
pub(crate) struct MipChain(Vec<Level>);

struct Level {
    size: UVec2,
    texels: Vec<Color>,
}

/// The texels that a change affects in one level.
pub(super) struct LevelRegion<'a> {
    pub min: UVec2,
    pub size: UVec2,
    level: &'a Level,
}

impl LevelRegion<'_> {
    pub fn get_row(&self, index: u32) -> &[Color] {
        &self.level.texels[self.level.get_row_range(self.min.with_y(self.min.y + index), self.size.x)]
    }
}

impl Level {
    fn get_row_range(&self, start: UVec2, width: u32) -> Range<usize> {
        let first = start.y as usize * self.size.x as usize + start.x as usize;
        first..first + width as usize
    }

    /// The area-weighted mean of the texels under one texel of the next level.
    fn compute_mean(&self, position: UVec2, next_size: UVec2) -> Color {
        let [columns, rows] =
            [0, 1].map(|axis| list_weights(position[axis], self.size[axis], next_size[axis]));
        let mut sum = Vec4::splat(0.5);
        for (y, row_weight) in rows {
            for (x, column_weight) in columns.clone() {
                let texel = <[u8; 4]>::from(self.texels[y as usize * self.size.x as usize + x as usize]);
                sum += Vec4::from(texel.map(f32::from)) * (row_weight * column_weight);
            }
        }
        sum.to_array().map(|channel| channel as u8).into()
    }
}

/// The texels of a side of `length` that texel `index` of a side of `next_length` overlaps, with their shares of it.
fn list_weights(index: u32, length: u32, next_length: u32) -> impl Iterator<Item = (u32, f32)> + Clone {
    // In units of 1 / (length x next_length) of the side.
    let (start, end) = (u64::from(index) * u64::from(length), u64::from(index + 1) * u64::from(length));
    let texel_size = u64::from(next_length);
    (start / texel_size..end.div_ceil(texel_size)).map(move |texel| {
        let overlap = end.min((texel + 1) * texel_size) - start.max(texel * texel_size);
        (texel as u32, overlap as f32 / length as f32)
    })
}

/// The range of a level's texels that overlap a range of those of the level before.
fn shrink_range([min, max]: [UVec2; 2], size: UVec2, next_size: UVec2) -> [UVec2; 2] {
    let (size, next_size) = (size.as_u64vec2(), next_size.as_u64vec2());
    [min.as_u64vec2() * next_size / size, (max.as_u64vec2() * next_size + size - 1) / size]
        .map(|corner| corner.as_uvec2())
}

impl MipChain {
    /// Transparent levels.
    pub fn new(size: [u32; 2], level_count: u32) -> Result<Self> {
        let create_level = |index: u32| {
            let size = (UVec2::from(size) >> index).max(UVec2::ONE);
            let (texel_count, mut texels) = (size.as_usizevec2().element_product(), Vec::new());
            texels.try_reserve_exact(texel_count).map_err(|source| Error::Allocation {
                purpose: "a mip level",
                bytes: 4 * texel_count as u64,
                source: source.into(),
            })?;
            texels.resize(texel_count, Color::TRANSPARENT);
            Ok(Level { size, texels })
        };
        (0..level_count).map(create_level).collect::<Result<_>>().map(Self)
    }

    /// Replaces a region of the first level with straight-alpha pixels, and returns what changed in each level.
    pub(super) fn update(
        &mut self,
        [x, y, width]: [u32; 3],
        pixels: &[[u8; 4]],
    ) -> impl Iterator<Item = LevelRegion<'_>> {
        for (row, y) in pixels.chunks(width as usize).zip(y..) {
            let range = self.0[0].get_row_range(UVec2::new(x, y), width);
            self.0[0].texels[range]
                .iter_mut()
                .zip(row)
                .for_each(|(texel, pixel)| *texel = premultiply(*pixel));
        }
        let first_range =
            [UVec2::new(x, y), UVec2::new(x + width, y + (pixels.len() / width as usize) as u32)];
        let mut range = first_range;
        for index in 1..self.0.len() {
            let [source, level] = self.0.get_disjoint_mut([index - 1, index]).expect("the indices differ");
            range = shrink_range(range, source.size, level.size);
            for y in range[0].y..range[1].y {
                let row = level.get_row_range(range[0].with_y(y), range[1].x - range[0].x);
                for (texel, x) in level.texels[row].iter_mut().zip(range[0].x..) {
                    *texel = source.compute_mean(UVec2::new(x, y), level.size);
                }
            }
        }
        self.0.iter().scan((first_range, self.0[0].size), |(range, size), level| {
            (*range, *size) = (shrink_range(*range, *size, level.size), level.size);
            Some(LevelRegion { min: range[0], size: range[1] - range[0], level })
        })
    }
}
