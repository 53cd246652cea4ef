//! A coarse index of a batch: ranges of quads, each with its bounds and its requirements.
//!
//! A draw culls spans against the view, and chooses pipelines for the rest. Spans double in length as the batch
//! grows, so there are few, and preparing a draw costs about the same at any size. A span also ends early where a
//! primitive would make many others take a more expensive pipeline.

use glam::{Affine3A, Vec3A, Vec4};

use super::Requirements;
use crate::shader_interface::Features;

/// The state that one draw command cannot change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bindings {
    pub page_index: usize,
    pub is_multiply: bool,
    pub fill_shader_slot: Option<u32>,
    /// Only without descriptor indexing.
    pub texture_slot: Option<u32>,
    /// The quads are the items of this run, and not the page's quad words.
    pub run_index: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub bindings: Bindings,
    pub first_quad: u32,
    pub end_quad: u32,
    pub requirements: Requirements,
    pub min: Vec3A,
    pub max: Vec3A,
    /// How far its primitives extend past those bounds.
    pub padding_px: f32,
    /// An estimate of its primitives' total area, in their own units.
    pub area: f32,
}

impl Span {
    fn new(bindings: Bindings, first_quad: u32) -> Self {
        Self {
            bindings,
            first_quad,
            end_quad: first_quad,
            requirements: Requirements::empty(),
            min: Vec3A::INFINITY,
            max: Vec3A::NEG_INFINITY,
            padding_px: 0.0,
            area: 0.0,
        }
    }

    pub fn quad_count(&self) -> u32 {
        self.end_quad - self.first_quad
    }

    /// Extends it over the next span, if that has the same bindings and requirements.
    fn try_merge(&mut self, next: &Self) -> bool {
        let is_compatible = (self.bindings, self.requirements) == (next.bindings, next.requirements);
        if is_compatible {
            (self.min, self.max) = (self.min.min(next.min), self.max.max(next.max));
            (self.end_quad, self.area) = (next.end_quad, self.area + next.area);
            self.padding_px = self.padding_px.max(next.padding_px);
        }
        is_compatible
    }
}

/// One or more primitives, for `Spans::add`.
pub(super) struct SpanEntry {
    pub quad_count: u32,
    pub requirements: Requirements,
    /// Bounds from before the transform. `min.w` is minus the padding in world units, and `max.w` the padding in px.
    pub min: Vec4,
    pub max: Vec4,
    pub area: f32,
}

const MIN_LENGTH: u32 = 16;
const MAX_LENGTH: u32 = 1 << 24;
/// The length doubles when this many spans have reached it.
const MAX_FULL_SPANS: u32 = 256;
/// A batch has at most 256 draws, so it gains nothing from more early ends than this.
const MAX_EARLY_ENDS: u32 = 320;
/// In pixels: enough to be worth a pipeline of its own.
const SIGNIFICANT_AREA: f32 = 8192.0;

pub(crate) struct Spans {
    /// As in `SpanEntry`: the part of the open span that has yet to be transformed.
    min: Vec4,
    max: Vec4,
    open: Span,
    /// An entry with other requirements than these, or a larger area, may end the open span early.
    expected_requirements: Requirements,
    max_expected_area: f32,
    /// The quad at which the open span is full.
    quad_limit: u32,
    length: u32,
    full_span_count: u32,
    early_end_count: u32,
    transform: Option<Affine3A>,
    closed: Vec<Span>,
    /// The largest sum of any style's border and glow widths.
    pub style_padding_px: f32,
}

impl Default for Spans {
    fn default() -> Self {
        Self {
            min: Vec4::INFINITY,
            max: Vec4::NEG_INFINITY,
            open: Span::new(Bindings::default(), 0),
            expected_requirements: Requirements::empty(),
            max_expected_area: SIGNIFICANT_AREA,
            quad_limit: MIN_LENGTH,
            length: MIN_LENGTH,
            full_span_count: 0,
            early_end_count: 0,
            transform: None,
            closed: Vec::new(),
            style_padding_px: 0.0,
        }
    }
}

fn has_paths(requirements: Requirements) -> bool {
    requirements.features().intersects(Features::PATHS)
}

impl Spans {
    pub(super) fn clear(&mut self) {
        self.closed.clear();
        *self = Self { closed: std::mem::take(&mut self.closed), ..Self::default() };
    }

    /// The number of quads until the open span is full; at least 1.
    #[inline]
    pub(super) fn remaining_quads(&self) -> u32 {
        self.quad_limit - self.open.end_quad
    }

    #[inline(always)]
    pub(super) fn add(&mut self, entry: SpanEntry) {
        if !self.expected_requirements.contains(entry.requirements) || entry.area > self.max_expected_area {
            self.consider_early_end(entry.requirements, entry.area);
        }
        (self.min, self.max) = (self.min.min(entry.min), self.max.max(entry.max));
        self.open.requirements |= entry.requirements;
        self.open.area += entry.area;
        self.open.end_quad += entry.quad_count;
        if self.open.end_quad >= self.quad_limit {
            self.close_full_span();
        }
    }

    #[inline(never)]
    fn consider_early_end(&mut self, requirements: Requirements, area: f32) {
        let (open, is_large) = (&self.open, area > SIGNIFICANT_AREA);
        let is_open_significant = open.area > SIGNIFICANT_AREA || open.quad_count() >= MIN_LENGTH;
        let changes_family = has_paths(requirements) != has_paths(open.requirements);
        if open.quad_count() > 0
            && requirements != open.requirements
            && (is_large || is_open_significant || changes_family)
        {
            self.restart(self.open.bindings, self.open.end_quad);
            // The unusual primitive may be the only one, so its span is short.
            self.quad_limit = self.open.end_quad + MIN_LENGTH;
            self.early_end_count += 1;
        }
        if self.early_end_count >= MAX_EARLY_ENDS {
            (self.expected_requirements, self.max_expected_area) = (Requirements::all(), f32::INFINITY);
        } else if is_large || has_paths(requirements) != has_paths(self.expected_requirements) {
            self.expected_requirements = requirements | self.open.requirements;
        } else {
            self.expected_requirements |= requirements;
        }
    }

    /// Makes spans as long as they would be after this many more quads, which saves closing and merging short ones.
    pub(super) fn expect_quads(&mut self, quad_count: usize) {
        while self.length < MAX_LENGTH
            && quad_count / self.length as usize >= (MAX_FULL_SPANS - self.full_span_count) as usize
        {
            self.double_length();
        }
    }

    fn double_length(&mut self) {
        let mut was_merged = false;
        self.closed.dedup_by(|next, previous| {
            was_merged = !was_merged && previous.try_merge(next);
            was_merged
        });
        (self.full_span_count, self.length) = (self.full_span_count / 2, (2 * self.length).min(MAX_LENGTH));
    }

    #[cold]
    fn close_full_span(&mut self) {
        self.full_span_count += 1;
        if self.full_span_count == MAX_FULL_SPANS {
            self.double_length();
        }
        if self.early_end_count < MAX_EARLY_ENDS {
            self.expected_requirements = self.open.requirements;
        }
        self.restart(self.open.bindings, self.open.end_quad);
    }

    fn restart(&mut self, bindings: Bindings, first_quad: u32) {
        self.apply_transform();
        self.closed.extend(Some(self.open).filter(|open| open.quad_count() > 0));
        (self.open, self.quad_limit) = (Span::new(bindings, first_quad), first_quad + self.length);
    }

    /// `next_quad` is the index of the next quad under these bindings.
    #[inline]
    pub(super) fn bind(&mut self, mut bindings: Bindings, next_quad: u32) {
        // A primitive with no texture works with any.
        bindings.texture_slot = bindings.texture_slot.or(self.open.bindings.texture_slot);
        self.open.bindings.texture_slot = self.open.bindings.texture_slot.or(bindings.texture_slot);
        if bindings != self.open.bindings {
            self.restart(bindings, next_quad);
        }
    }

    #[inline]
    pub(super) fn bindings(&self) -> Bindings {
        self.open.bindings
    }

    #[inline]
    pub(super) fn set_transform(&mut self, transform: &Option<Affine3A>) {
        if *transform != self.transform {
            self.apply_transform();
            self.transform = *transform;
        }
    }

    fn apply_transform(&mut self) {
        (self.open, self.min, self.max) = (self.compute_open_span(), Vec4::INFINITY, Vec4::NEG_INFINITY);
    }

    /// The open span, including the bounds that have yet to be transformed.
    fn compute_open_span(&self) -> Span {
        let (half_min, half_max) = (0.5 * Vec3A::from_vec4(self.min), 0.5 * Vec3A::from_vec4(self.max));
        let (mut center, mut half_size, mut padding) =
            (half_min + half_max, half_max - half_min, -self.min.w);
        if padding < 0.0 {
            return self.open;
        }
        if let Some(transform) = &self.transform {
            let axes = transform.matrix3;
            (center, half_size) = (transform.transform_point3a(center), axes.abs() * half_size);
            padding *=
                (axes.x_axis.length_squared() + axes.y_axis.length_squared() + axes.z_axis.length_squared())
                    .sqrt();
        }
        // The last term covers the rounding of all this.
        half_size += padding + 1e-6 * (center.abs() + half_size);
        let [min, max] = if half_size.is_finite() {
            [center - half_size, center + half_size]
        } else {
            [Vec3A::MIN, Vec3A::MAX]
        };
        Span {
            min: self.open.min.min(min),
            max: self.open.max.max(max),
            padding_px: self.open.padding_px.max(self.max.w),
            ..self.open
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Span> {
        self.closed.iter().copied().chain(Some(self.compute_open_span()).filter(|open| open.quad_count() > 0))
    }
}
