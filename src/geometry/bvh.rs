//! The tree of boxes over consecutive segments: a row of leaves, and then rows of one node for each four below.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::contours::Vertex;
use crate::shader_interface::{NODE_IS_CONTIGUOUS, SEGMENTS_PER_LEAF};

const LEAF_SEGMENTS: usize = SEGMENTS_PER_LEAF as usize;

/// A box as the shaders read it: the least X and Y, then the greatest.
pub(crate) type BvhNode = [f32; 4];

#[derive(Debug, Default)]
pub(super) struct Bvh(Vec<BvhNode>);

impl Bvh {
    pub fn nodes(&self) -> &[BvhNode] {
        &self.0
    }

    pub fn word_count(&self) -> usize {
        4 * self.0.len()
    }

    /// `controls` is empty, or has one for each point. Returns the corners of the whole.
    pub fn build(&mut self, points: &[Vec2], controls: &[Vec2]) -> [Vec2; 2] {
        let (nodes, last) = (&mut self.0, points.len().saturating_sub(1));
        nodes.clear();
        nodes.extend((0..last).step_by(LEAF_SEGMENTS).map(|first| {
            let end = last.min(first + LEAF_SEGMENTS);
            leaf(&points[first..=end], controls.get(first..end).unwrap_or_default()).node()
        }));
        let mut row = 0..nodes.len();
        while row.len() > 4 {
            for first in row.clone().step_by(4) {
                nodes.push(Bounds::of_nodes(&nodes[first..row.end.min(first + 4)]).node());
            }
            row = row.end..nodes.len();
        }
        Bounds::of_nodes(&nodes[row]).corners()
    }
}

/// The segments under one node.
pub(crate) struct Cluster {
    pub bounds: [Vec2; 2],
    pub segments: Range<usize>,
    /// No contour ends among them.
    pub is_contiguous: bool,
}

/// Visits the segments of each leaf that `enter` accepts, along with all nodes above it. Of a node's children, the
/// nearest to `focus` comes first. With no nodes, it visits all segments.
pub(crate) fn traverse_bvh(
    nodes: &[BvhNode],
    segment_count: usize,
    focus: Vec2,
    enter: &impl Fn(&Cluster) -> bool,
    visit: &mut impl FnMut(Range<usize>),
) {
    if nodes.is_empty() {
        return visit(0..segment_count);
    }
    // Each level has a quarter of the nodes of the one below, so a path has fewer levels than this.
    let mut rows: [&[BvhNode]; 16] = Default::default();
    let (mut rest, mut row_length, mut row_count) = (nodes, segment_count.div_ceil(LEAF_SEGMENTS), 0);
    while !rest.is_empty() {
        (rows[row_count], rest) = rest.split_at(row_length);
        (row_length, row_count) = (row_length.div_ceil(4), row_count + 1);
    }
    traverse_children(&rows[..row_count], 0, segment_count, focus, enter, visit);
}

/// `first` is the index of the first child in the last row.
fn traverse_children(
    rows: &[&[BvhNode]],
    first: usize,
    segment_count: usize,
    focus: Vec2,
    enter: &impl Fn(&Cluster) -> bool,
    visit: &mut impl FnMut(Range<usize>),
) {
    let Some((row, rows_below)) = rows.split_last() else { return };
    let (segments_per_node, child_count) =
        (LEAF_SEGMENTS << (2 * rows_below.len()), (row.len() - first).min(4));
    let mut children = [(0.0, 0); 4];
    for (child, index) in children.iter_mut().zip(first..first + child_count) {
        let node = Vec4::from(row[index]);
        *child = ((node.xy() - focus).max(focus - node.zw()).max(Vec2::ZERO).length_squared(), index);
    }
    children[..child_count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    for &(_, index) in &children[..child_count] {
        let node = Vec4::from(row[index]);
        let segments = index * segments_per_node..segment_count.min((index + 1) * segments_per_node);
        let cluster = Cluster {
            bounds: [node.xy(), node.zw()],
            segments,
            is_contiguous: node.w.to_bits() & NODE_IS_CONTIGUOUS != 0,
        };
        match (enter(&cluster), rows_below.is_empty()) {
            (false, _) => {}
            (true, true) => visit(cluster.segments),
            (true, false) => traverse_children(rows_below, 4 * index, segment_count, focus, enter, visit),
        }
    }
}

/// Holds two boxes side by side, so that points can be added in pairs.
#[derive(Clone, Copy)]
struct Bounds {
    low: Vec4,
    high: Vec4,
    /// There is no gap among its points.
    is_contiguous: bool,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec4::MAX, high: Vec4::MIN, is_contiguous: true };

    #[inline]
    fn including(self, low: Vec4, high: Vec4, is_contiguous: bool) -> Self {
        Self {
            low: self.low.min(low),
            high: self.high.max(high),
            is_contiguous: self.is_contiguous & is_contiguous,
        }
    }

    #[inline]
    fn of_nodes(nodes: &[BvhNode]) -> Self {
        nodes.iter().map(|node| Vec4::from(*node)).fold(Self::EMPTY, |bounds, node| {
            bounds.including(node.xyxy(), node.zwzw(), node.w.to_bits() & NODE_IS_CONTIGUOUS != 0)
        })
    }

    #[inline]
    fn corners(self) -> [Vec2; 2] {
        [self.low.min(self.low.zwzw()).xy(), self.high.max(self.high.zwzw()).xy()]
    }

    /// The box grows by the least step if its lowest bit does not yet say whether it is whole.
    #[inline]
    fn node(self) -> BvhNode {
        let [low, high] = self.corners();
        // Adding zero turns -0 into 0, from which a step up is a number.
        let bits = (high.y + 0.0).to_bits();
        let step = ((bits & NODE_IS_CONTIGUOUS) ^ u32::from(self.is_contiguous)).cast_signed()
            * (bits.cast_signed() >> 31 | 1);
        [low.x, low.y, high.x, f32::from_bits(bits.wrapping_add_signed(step))]
    }
}

#[inline]
fn leaf(points: &[Vec2], controls: &[Vec2]) -> Bounds {
    if let (Ok(points), []) = (<&[Vec2; LEAF_SEGMENTS + 1]>::try_from(points), controls) {
        let pairs = [0, 2, 4, 6, 7].into_iter().map(|at| Vec4::from((points[at], points[at + 1])));
        let bounds = pairs.fold(Bounds::EMPTY, |bounds, pair| bounds.including(pair, pair, !pair.is_nan()));
        if bounds.is_contiguous {
            return bounds;
        }
    }
    points.iter().chain(controls).fold(Bounds::EMPTY, |bounds, point| match point.is_gap() {
        true => Bounds { is_contiguous: false, ..bounds },
        false => bounds.including(Vec4::from((*point, *point)), Vec4::from((*point, *point)), true),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_says_whether_it_is_whole_and_never_shrinks() {
        let bottoms = [0.0, 1e-45, 1.0, 1.0_f32.next_up(), f32::MAX].into_iter().flat_map(|y| [y, -y]);
        for (bottom, is_contiguous) in bottoms.flat_map(|bottom| [(bottom, true), (bottom, false)]) {
            let [.., stored] = Bounds { low: Vec4::MIN, high: Vec4::splat(bottom), is_contiguous }.node();
            assert_eq!(stored.to_bits() & NODE_IS_CONTIGUOUS != 0, is_contiguous, "{bottom}");
            assert!((bottom..=bottom.next_up()).contains(&stored), "{bottom} became {stored}");
        }
    }
}
