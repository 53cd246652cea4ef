//! The parts of a style that are lists, and so cannot be `Copy`. Each is made once and shared.

use std::{num::NonZeroU64, sync::Arc};

use crate::types::{Color, next_serial};

/// The colours of a gradient, for [`Batch::set_gradient_stops`](crate::Batch::set_gradient_stops).
#[derive(Clone, Debug, PartialEq)]
pub struct GradientStops {
    pub(crate) serial: NonZeroU64,
    pub(crate) stops: Arc<[(f32, Color)]>,
}

impl GradientStops {
    /// Positions run from 0 to 1. One that is lower than the one before is raised to it, which makes a hard
    /// step, and one that is not finite is left out.
    pub fn new(stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let rising = stops.into_iter().filter(|(at, _)| at.is_finite()).scan(0.0_f32, |last, (at, color)| {
            *last = at.clamp(*last, 1.0);
            Some((*last, color))
        });
        Self { serial: next_serial(), stops: rising.collect() }
    }
}

/// Dashes and gaps in turn, in px, for [`Batch::set_dash_pattern`](crate::Batch::set_dash_pattern).
#[derive(Clone, Debug, PartialEq)]
pub struct DashPattern {
    pub(crate) serial: NonZeroU64,
    /// Where each dash and gap ends. Empty for a solid line.
    pub(crate) ends: Arc<[f32]>,
}

impl DashPattern {
    /// Each pixel of a dashed stroke reads the whole pattern.
    pub const MAX_LENGTHS: usize = 64;

    /// An odd list is repeated, as in SVG. One with a bad number, with no length, or with more than
    /// [`MAX_LENGTHS`](Self::MAX_LENGTHS) entries is a solid line.
    pub fn new(lengths: &[f32]) -> Self {
        let is_valid = is_dash_list(lengths) && lengths.len() <= Self::MAX_LENGTHS;
        let count = if is_valid { lengths.len() << (lengths.len() % 2) } else { 0 };
        let ends = lengths.iter().cycle().take(count).scan(0.0, |end, length| {
            *end += length;
            Some(*end)
        });
        Self { serial: next_serial(), ends: ends.collect() }
    }
}

pub(crate) fn is_dash_list(lengths: &[f32]) -> bool {
    lengths.iter().all(|length| *length >= 0.0) && (2.0 * lengths.iter().sum::<f32>()).is_normal()
}
