//! Many segments: the one mechanism behind long polylines and polygons, paths and large glyphs.
//!
//! Each pixel must be blended once, and look at only a few segments. The CPU writes the points, and a tree of
//! boxes over runs of consecutive segments. Neighbours along a line are neighbours in space, so the tree
//! needs no sorting, takes one pass, and holds for any view. The vertex stage then cuts the outline's bounds
//! on screen into tiles that do not overlap. Each tile walks the tree, and hands its fragments a short list of
//! leaves and segments, and the winding of all the others.
//!
//! Binning on the CPU would tie a batch to one view. A quad per segment blends twice wherever a line crosses
//! itself, and is slow where segments are small; it is kept for the long segments of opaque lines.

use std::num::NonZeroU64;

use bytemuck::{Pod, cast_slice};
use glam::{Vec2, Vec3, vec2};

use super::bvh::{Bvh, BvhNode};
use crate::{
    shader_interface::{CONTOUR_BREAK, ContoursRecord, SEGMENT_INDEX_BITS, SEGMENTS_PER_LEAF, word_count},
    style::Ends,
    types::{Color, Error, Point, Result},
};

/// A tile's list has no room for larger indices.
pub(crate) const MAX_POINTS: usize = (1 << SEGMENT_INDEX_BITS) - 16;

/// A point of an outline, or a gap in its place.
pub(crate) trait Vertex: Point + Pod + PartialEq + Default {
    /// `link` is the segment across the seam of a closed contour, or 0.
    fn gap(link: usize) -> Self;

    fn is_gap(self) -> bool {
        self.to_vec3().x.is_nan()
    }
}

impl Vertex for Vec2 {
    fn gap(link: usize) -> Self {
        bytemuck::cast([CONTOUR_BREAK, link as u32])
    }
}

impl Vertex for Vec3 {
    fn gap(link: usize) -> Self {
        Vec2::gap(link).extend(0.0)
    }
}

/// The segment that joins the start or the end of segment `index`.
pub(crate) fn find_neighbor<P: Vertex>(points: &[P], index: usize, after: bool) -> Option<usize> {
    let beyond = points[if after { index + 2 } else { index - 1 }];
    match beyond.is_gap() {
        true => Some(beyond.to_vec3().y.to_bits() as usize).filter(|link| *link != 0),
        false => Some(if after { index + 1 } else { index - 1 }),
    }
}

/// Contours, each between two gaps, as the shaders read them.
#[derive(Debug, Default)]
pub(crate) struct Contours<P = Vec2> {
    pub points: Vec<P>,
    /// Both empty, or with an entry for each point.
    pub controls: Vec<Vec2>,
    pub colors: Vec<Color>,
    pub bounds: [Vec3; 2],
    /// Set on contours that never change, which a page then holds only once.
    pub serial: Option<NonZeroU64>,
    pub contour_count: usize,
    pub(super) bvh: Bvh,
    /// Empty between calls, and kept for its memory.
    pub(super) taken: Vec<(P, Option<Color>)>,
}

/// The contour that is being added.
pub(super) struct Open {
    gap: usize,
    pub repeats: bool,
}

impl<P: Vertex> Contours<P> {
    pub fn clear(&mut self) {
        self.points.clear();
        self.colors.clear();
        self.contour_count = 0;
    }

    pub(super) fn open(&mut self) -> Open {
        self.points.push(P::gap(0));
        Open { gap: self.points.len() - 1, repeats: false }
    }

    /// A repeated point has no direction, and is left out.
    #[inline]
    pub(super) fn line_to(&mut self, open: &mut Open, point: P) -> bool {
        let is_new = self.points.last() != Some(&point);
        if is_new {
            self.points.push(point);
        }
        open.repeats |= !is_new;
        is_new
    }

    pub(super) fn close(&mut self, open: &Open, is_loop: bool) {
        match self.points.len() - open.gap - 1 {
            // A segment of no length is a dot.
            1 if open.repeats => self.points.extend([self.points[open.gap + 1], P::gap(0)]),
            0 | 1 => self.points.truncate(open.gap),
            _ if is_loop => {
                self.points[open.gap] = P::gap(self.points.len() - 2);
                self.points.push(P::gap(open.gap + 1));
            }
            _ => self.points.push(P::gap(0)),
        }
        self.contour_count += usize::from(self.points.len() > open.gap);
    }

    /// Adds a polyline, which breaks at each point that is not finite. False if it broke.
    #[inline]
    pub fn add(&mut self, points: impl Iterator<Item = (P, Option<Color>)>, ends: Ends) -> Result<bool> {
        Error::check_limit("points in one shape", points.size_hint().0, MAX_POINTS)?;
        let mut open = self.open();
        let first = open.gap + 1;
        self.points.extend(points.take(MAX_POINTS + 1).map(|(point, color)| {
            if let Some(color) = color {
                self.colors.resize(self.colors.len().max(first) + 1, color);
            }
            point
        }));
        let count = self.points.len() - first;
        Error::check_limit("points in one shape", count, MAX_POINTS)?;
        // Going back to a lone point would make it a dot.
        if ends == Ends::Closed && count > 1 {
            self.points.push(self.points[first]);
            self.colors.extend(self.colors.get(first).copied());
        }

        // Most polylines have no point that repeats or is not finite, and are right as they are.
        let is_odd = |from: P, to: P| {
            let step = (to.to_vec3() - from.to_vec3()).abs().element_sum();
            !((step > 0.0) & (step < f32::INFINITY))
        };
        let is_clean = count > 1 && !any_step(&self.points[first..], is_odd);
        let is_whole = is_clean || self.add_again(&mut open);
        self.close(&open, is_whole && ends == Ends::Closed);
        self.match_colors();
        Error::check_limit("points in one shape", self.segment_count(), MAX_POINTS)?;
        Ok(is_whole)
    }

    /// Takes the open contour's points out, and puts them back one by one. False if it broke.
    #[cold]
    fn add_again(&mut self, open: &mut Open) -> bool {
        let (mut taken, first) = (std::mem::take(&mut self.taken), open.gap + 1);
        taken.extend(
            self.points.drain(first..).zip(first..).map(|(point, at)| (point, self.colors.get(at).copied())),
        );
        self.colors.truncate(open.gap);
        let mut is_whole = true;
        for (point, color) in taken.drain(..) {
            if !point.to_vec3().is_finite() {
                self.close(open, false);
                self.match_colors();
                (*open, is_whole) = (self.open(), false);
            } else if self.line_to(open, point)
                && let Some(color) = color
            {
                self.colors.resize(self.points.len(), color);
            }
        }
        self.taken = taken;
        is_whole
    }

    fn match_colors(&mut self) {
        if let Some(&last) = self.colors.last() {
            self.colors.resize(self.points.len(), last);
        }
    }

    /// Counting the gaps between contours.
    pub fn segment_count(&self) -> usize {
        self.points.len().saturating_sub(3)
    }

    /// Works out the bounds and, in a plane, the tree.
    pub fn finish(&mut self) {
        self.bounds = if P::IN_SPACE {
            let points = self.points.iter().filter(|point| !point.is_gap()).map(|point| point.to_vec3());
            points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
        } else {
            let [low, high] = self.bvh.build(cast_slice(&self.points), &self.controls);
            [low.extend(0.0), high.extend(0.0)]
        };
    }

    /// Each point's distance along its contour, and the contour's length if it is closed.
    pub fn measure(&self, distances: &mut Vec<Vec2>, length_of: impl Fn(Vec3) -> f32) {
        distances.clear();
        let (mut so_far, mut start) = (0.0_f64, 0);
        for (index, point) in self.points.iter().enumerate() {
            if point.is_gap() {
                if point.to_vec3().y.to_bits() != 0 {
                    distances[start..].iter_mut().for_each(|entry| entry.y = so_far as f32);
                }
                (so_far, start) = (0.0, index + 1);
            } else if index > start {
                let (a, b) = (self.points[index - 1].to_vec3(), point.to_vec3());
                let chord = length_of(b - a);
                // Gravesen's estimate, which is close for a shallow curve.
                let legs = self
                    .controls
                    .get(index - 1)
                    .map(|c| length_of(c.to_vec3() - a) + length_of(b - c.to_vec3()));
                so_far += f64::from(legs.map_or(chord, |legs| (2.0 * chord + legs) / 3.0));
            }
            distances.push(vec2(so_far as f32, 0.0));
        }
    }

    /// What `write` takes, at most.
    pub fn word_count(&self) -> usize {
        let arrays =
            self.points.len() * (word_count::<P>() + 2) + 2 * self.controls.len() + self.colors.len();
        word_count::<ContoursRecord>() + self.bvh.word_count() + arrays
    }

    /// Passes the `ContoursRecord` and its arrays to `append`, in order.
    #[inline]
    pub fn write(&self, distances: &[Vec2], mut append: impl FnMut(&[u32])) {
        let [min, max] = self.bounds;
        let get_sphere = || min.midpoint(max).extend(0.5 * min.distance(max)).to_array();
        let mut end =
            word_count::<ContoursRecord>() + word_count::<P>() * self.points.len() + self.bvh.word_count();
        let mut allocate = |words: usize| {
            end += words;
            if words == 0 { 0 } else { (end - words) as u32 }
        };
        append(cast_slice(&[ContoursRecord {
            bounds: if P::IN_SPACE { get_sphere() } else { [min.x, min.y, max.x, max.y] },
            point_count: self.points.len() as u32,
            controls_offset: allocate(2 * self.controls.len()),
            distances_offset: allocate(2 * distances.len()),
            colors_offset: allocate(self.colors.len()),
        }]));
        append(cast_slice(&self.points));
        append(cast_slice(self.bvh.nodes()));
        append(cast_slice(&self.controls));
        append(cast_slice(distances));
        append(cast_slice(&self.colors));
    }
}

impl Contours {
    pub fn get_bvh_nodes(&self) -> &[BvhNode] {
        self.bvh.nodes()
    }

    /// The widths and heights of all of its leaves added up, judged by a sample.
    pub fn estimate_leaf_extents(&self) -> f32 {
        let leaves = &self.bvh.nodes()[..(self.points.len() - 1).div_ceil(SEGMENTS_PER_LEAF as usize)];
        let step = leaves.len().div_ceil(8);
        let sides = leaves.iter().step_by(step).map(|[left, top, right, bottom]| right - left + bottom - top);
        sides.map(|sides| sides.max(0.0)).sum::<f32>() * step as f32
    }

    /// Whether X never turns back, as in a plot.
    pub fn is_monotonic(&self) -> bool {
        // The ends alone rule out a loop. A gap compares false either way.
        matches!(self.points[..], [_, first, .., last, _] if first.x < last.x)
            && !any_step(&self.points, |from, to| to.x < from.x)
    }
}

/// Whether any two neighbours pass the test. Within a block it does not stop early, and so vectorises.
#[inline]
fn any_step<P: Copy>(points: &[P], test: impl Fn(P, P) -> bool) -> bool {
    let mut blocks = points.chunks(64).zip(points.get(1..).unwrap_or_default().chunks(64));
    blocks.any(|(from, to)| from.iter().zip(to).fold(0, |found, (a, b)| found | u32::from(test(*a, *b))) != 0)
}
