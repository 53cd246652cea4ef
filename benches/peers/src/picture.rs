//! A frame read back, and how far it is from the reference.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::scene::{HEIGHT, WIDTH};

/// The largest [`Picture::error_against`] of a right picture.
pub const ERROR_LIMIT: f64 = 0.2;

const COLUMNS: usize = WIDTH as usize;
const ROWS: usize = HEIGHT as usize;
/// A binomial blur with a deviation of 1.2 px: wider than an edge, narrower than the smallest disc.
const BLUR: [f32; 7] = [1.0, 6.0, 15.0, 20.0, 15.0, 6.0, 1.0];
/// Divides both sides of the picture.
const TILE_SIZE: usize = 120;

pub struct Picture {
    rgb: Vec<u8>,
}

impl Picture {
    /// Takes tightly packed rows, top first. Alpha is dropped: the background is opaque.
    pub fn from_rgba(rgba: &[u8]) -> Result<Self> {
        ensure!(rgba.len() == COLUMNS * ROWS * 4, "{} bytes are not {WIDTH} x {HEIGHT} RGBA", rgba.len());
        Ok(Self { rgb: rgba.as_chunks::<4>().0.iter().flat_map(|pixel| &pixel[..3]).copied().collect() })
    }

    pub fn save_png(&self, path: &Path) -> Result<()> {
        let file = File::create(path).with_context(|| format!("creating {}", path.display()))?;
        let mut encoder = png::Encoder::new(BufWriter::new(file), WIDTH, HEIGHT);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb)?;
        Ok(writer.finish()?)
    }

    /// The blurred difference in the worst tile, as a share of the reference's ink there.
    ///
    /// Blurring forgives anti-aliasing. Dividing by ink makes a blank picture score 1 however sparse the
    /// scene, and taking the worst tile keeps a local fault from being averaged away.
    pub fn error_against(&self, reference: &Self) -> f64 {
        let ink = tile_sums(&blurred(reference.rgb.iter().map(|&level| f32::from(level)).collect()));
        let difference = self.rgb.iter().zip(&reference.rgb).map(|(&a, &b)| f32::from(a) - f32::from(b));
        let errors = tile_sums(&blurred(difference.collect()));

        // A tile that a shape only grazes is all edge, so none counts as emptier than the usual inked one.
        let inked_tiles = ink.iter().filter(|&&sum| sum > 0.0).count().max(1);
        let least_ink = (ink.iter().sum::<f64>() / inked_tiles as f64).max(1.0);
        errors.iter().zip(&ink).map(|(error, ink)| error / ink.max(least_ink)).fold(0.0, f64::max)
    }
}

fn blurred(levels: Vec<f32>) -> Vec<f32> {
    let row_length = COLUMNS * 3;
    let across: Vec<f32> = levels.chunks_exact(row_length).flat_map(|row| blurred_along(row, 3)).collect();
    blurred_along(&across, row_length)
}

/// Blurs among values `stride` apart, with zeros beyond the ends.
fn blurred_along(levels: &[f32], stride: usize) -> Vec<f32> {
    let (reach, total) = (BLUR.len() / 2 * stride, BLUR.iter().sum::<f32>());
    let mut padded = vec![0.0; levels.len() + 2 * reach];
    for (tap, weight) in BLUR.iter().enumerate() {
        for (sum, level) in padded[tap * stride..].iter_mut().zip(levels) {
            *sum += level * (weight / total);
        }
    }
    padded[reach..][..levels.len()].to_vec()
}

/// The sum of magnitudes in each tile.
fn tile_sums(levels: &[f32]) -> Vec<f64> {
    let tiles_across = COLUMNS / TILE_SIZE;
    let mut sums = vec![0.0; tiles_across * (ROWS / TILE_SIZE)];
    for (y, row) in levels.as_chunks::<{ COLUMNS * 3 }>().0.iter().enumerate() {
        for (x, span) in row.as_chunks::<{ TILE_SIZE * 3 }>().0.iter().enumerate() {
            sums[y / TILE_SIZE * tiles_across + x] += span.iter().map(|v| f64::from(v.abs())).sum::<f64>();
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::content::Circle;
    use crate::scene::{Scene, SceneName};

    fn draw(scene: Scene) -> Picture {
        crate::vello_cpu::reference(&Arc::new(scene)).unwrap()
    }

    /// The error of a scene of circles after `spoil` has changed them.
    fn error_after(name: SceneName, count: usize, spoil: impl Fn(&mut Vec<Circle>)) -> f64 {
        let mut spoiled = name.deal(count, 1);
        let (Scene::Discs(circles) | Scene::Rings(circles)) = &mut spoiled else { panic!("no circles") };
        spoil(circles);
        let error = draw(spoiled).error_against(&draw(name.deal(count, 1)));
        println!("{name} x {count}: {error:.3}");
        error
    }

    #[test]
    fn a_blank_picture_is_wrong_however_sparse_the_scene() {
        assert!(error_after(SceneName::Discs, 1, Vec::clear) > 0.99);
    }

    #[test]
    fn reversed_order_is_wrong() {
        for count in [100_000, 1_000_000] {
            assert!(error_after(SceneName::Discs, count, |discs| discs.reverse()) > ERROR_LIMIT);
        }
    }

    #[test]
    fn a_missing_tenth_is_wrong() {
        assert!(error_after(SceneName::Rings, 200, |rings| rings.truncate(180)) > ERROR_LIMIT);
    }

    #[test]
    fn a_missing_corner_is_wrong() {
        let outside = |disc: &Circle| disc.center.iter().any(|&at| at > 80.0);
        assert!(error_after(SceneName::Discs, 100_000, |discs| discs.retain(outside)) > ERROR_LIMIT);
    }

    #[test]
    fn blocks_are_wrong() {
        let reference = draw(SceneName::Discs.deal(100_000, 1));
        let block_corner = |index: usize| {
            let (x, y) = (index / 3 % COLUMNS, index / 3 / COLUMNS);
            reference.rgb[(y / 4 * 4 * COLUMNS + x / 4 * 4) * 3 + index % 3]
        };
        let blocky = Picture { rgb: (0..reference.rgb.len()).map(block_corner).collect() };
        assert!(blocky.error_against(&reference) > ERROR_LIMIT);
    }

    #[test]
    fn a_quarter_pixel_shift_is_right() {
        let shift = |rings: &mut Vec<Circle>| rings.iter_mut().for_each(|ring| ring.center[0] += 0.25);
        assert!(error_after(SceneName::Rings, 200, shift) < ERROR_LIMIT);
    }
}
