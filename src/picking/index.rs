//! Finds the shapes whose bounds a query may meet.
//!
//! Most batches are recorded again in each frame and queried at most once, for which a scan is cheapest. So the tree
//! is built by the second query after a change.

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use glam::Vec3;

/// A box round a shape, and how many px the shape extends past it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub center: Vec3,
    pub half_size: Vec3,
    pub padding_px: f32,
    pub is_on_screen: bool,
}

impl Bounds {
    /// Of some that are all on screen, or all in the world. Anything that overflows covers everything.
    fn enclose(parts: &[Self]) -> Self {
        let (mut min, mut max, mut padding_px, mut is_finite) = (Vec3::MAX, Vec3::MIN, 0.0_f32, true);
        for part in parts {
            (min, max) = (min.min(part.center - part.half_size), max.max(part.center + part.half_size));
            padding_px = padding_px.max(part.padding_px);
            is_finite &= (part.center + part.half_size).is_finite();
        }
        // The last term covers the rounding of the centre.
        let (center, half_size) = (min.midpoint(max), 0.5 * (max - min) + 2e-7 * min.abs().max(max.abs()));
        match is_finite && (center + half_size).is_finite() {
            true => Self { center, half_size, padding_px, ..parts[0] },
            false => Self { center: Vec3::ZERO, half_size: Vec3::MAX, padding_px, ..parts[0] },
        }
    }
}

const CHILD_COUNT: usize = 8;

/// Shapes along a Z-order curve, under rows of boxes that each enclose `CHILD_COUNT` of the row below.
#[derive(Debug)]
struct Tree {
    shape_indices: Vec<usize>,
    /// The shapes' own bounds come first.
    rows: Vec<Vec<Bounds>>,
}

/// Puts two zero bits after each of the low 21.
fn spread_bits(value: u32) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS.into_iter().fold(value.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

impl Tree {
    fn new(all_bounds: &[Bounds], is_on_screen: bool) -> Self {
        const MAX_CELL: f32 = ((1 << 21) - 1) as f32;
        let members = || all_bounds.iter().zip(0..).filter(|(bounds, _)| bounds.is_on_screen == is_on_screen);
        // The range leaves out the extremes of a sample, so that a few distant shapes do not put the rest in one cell.
        let mut sample: Vec<_> =
            members().step_by(all_bounds.len() / 256 + 1).map(|(bounds, _)| bounds.center).collect();
        let [min, max] = [1, 63].map(|sixty_fourths| {
            Vec3::from([0, 1, 2].map(|axis| {
                sample.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
                sample.get(sample.len() * sixty_fourths / 64).map_or(0.0, |center| center[axis])
            }))
        });
        let cells_per_unit = MAX_CELL / (64.0 * (max - min).max_element());
        let get_key = |bounds: &Bounds| {
            let cell = ((bounds.center - min) * cells_per_unit + 0.5 * MAX_CELL)
                .min(Vec3::splat(MAX_CELL))
                .as_uvec3();
            spread_bits(cell.x) | spread_bits(cell.y) << 1 | spread_bits(cell.z) << 2
        };
        let mut keys: Vec<(u64, usize)> = members().map(|(bounds, index)| (get_key(bounds), index)).collect();
        keys.sort_unstable_by_key(|(key, _)| *key);

        let shape_indices: Vec<_> = keys.into_iter().map(|(_, index)| index).collect();
        let mut rows = vec![Vec::from_iter(shape_indices.iter().map(|index| all_bounds[*index]))];
        while let Some(row) = rows.last().filter(|row| row.len() > CHILD_COUNT) {
            rows.push(row.chunks(CHILD_COUNT).map(Bounds::enclose).collect());
        }
        Self { shape_indices, rows }
    }

    fn search(&self, row: usize, first: usize, may_hit: &impl Fn(&Bounds) -> bool, found: &mut Vec<usize>) {
        let children = self.rows[row][first..].iter().take(CHILD_COUNT).zip(first..);
        for (_, index) in children.filter(|(bounds, _)| may_hit(bounds)) {
            match row.checked_sub(1) {
                Some(row_below) => self.search(row_below, CHILD_COUNT * index, may_hit, found),
                None => found.push(self.shape_indices[index]),
            }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct ShapeIndex {
    bounds: Vec<Bounds>,
    was_queried: AtomicBool,
    /// For the world and for the screen.
    trees: OnceLock<[Tree; 2]>,
}

impl Clone for ShapeIndex {
    fn clone(&self) -> Self {
        Self { bounds: self.bounds.clone(), ..Self::default() }
    }
}

impl ShapeIndex {
    pub fn clear(&mut self) {
        self.bounds.clear();
        self.invalidate();
    }

    #[inline]
    pub fn push(&mut self, bounds: Bounds) {
        self.bounds.push(bounds);
        self.invalidate();
    }

    #[inline]
    fn invalidate(&mut self) {
        if std::mem::take(self.was_queried.get_mut()) {
            self.trees.take();
        }
    }

    /// The indices of the shapes that pass, ascending. `may_hit` must pass any box that encloses one that passes.
    pub fn find_candidates(&self, may_hit: impl Fn(&Bounds) -> bool) -> Vec<usize> {
        if !self.was_queried.swap(true, Relaxed) || self.bounds.len() <= CHILD_COUNT * CHILD_COUNT {
            return self
                .bounds
                .iter()
                .zip(0..)
                .filter(|(bounds, _)| may_hit(bounds))
                .map(|(_, index)| index)
                .collect();
        }
        let mut found = Vec::new();
        for tree in
            self.trees.get_or_init(|| [false, true].map(|is_on_screen| Tree::new(&self.bounds, is_on_screen)))
        {
            tree.search(tree.rows.len() - 1, 0, &may_hit, &mut found);
        }
        found.sort_unstable();
        found
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use glam::vec3;

    use super::*;

    #[test]
    fn a_repeated_query_tests_few_boxes_and_finds_what_a_scan_does() {
        let (mut index, mut random) = (ShapeIndex::default(), fastrand::Rng::with_seed(1));
        for number in 0..100_000 {
            let center =
                if number == 7 { Vec3::splat(1e30) } else { vec3(random.f32(), random.f32(), 0.0) * 2000.0 };
            let half_size = Vec3::splat(if number == 9 { f32::MAX } else { 3.0 });
            index.push(Bounds { center, half_size, padding_px: 0.0, is_on_screen: number % 5 == 0 });
        }
        let test_count = Cell::new(0);
        let contains_point = |bounds: &Bounds| {
            test_count.update(|count| count + 1);
            (bounds.center - vec3(900.0, 500.0, 0.0)).abs().cmple(bounds.half_size).all()
        };
        let scanned = index.find_candidates(contains_point);
        assert!(scanned.contains(&9) && test_count.take() == 100_000);
        assert_eq!(index.find_candidates(contains_point), scanned);
        assert!(test_count.get() < 400, "{} boxes", test_count.get());
    }
}
