//! The plain values that users pass in. Nothing here accesses a device.

mod builders;
mod camera;
mod color;
mod error;
mod length;
mod plane;
mod rect;
mod view;

use std::{
    num::NonZeroU64,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

pub(crate) use self::{
    builders::builders,
    camera::{Camera, Frustum, ScreenSpace, invert, is_similarity},
    error::During,
    plane::Facing,
};
pub use self::{
    color::{Color, ColorSpace},
    error::{Error, Result},
    length::{Corners, Length, Point, px},
    plane::{Anchor, Plane},
    rect::{Clip, Rect},
    view::View,
};

/// `value` if it is finite and not negative, otherwise `fallback`.
#[inline]
pub(crate) fn sanitize_or(value: f32, fallback: f32) -> f32 {
    // Adding zero clears the sign of -0, so one comparison of the bits does it.
    if (value + 0.0).to_bits() < f32::INFINITY.to_bits() { value } else { fallback }
}

/// A number that is unique in the process.
pub(crate) fn next_serial() -> NonZeroU64 {
    static COUNTER: AtomicU64 = AtomicU64::new(0);
    NonZeroU64::MIN.saturating_add(COUNTER.fetch_add(1, Relaxed))
}

/// Empties a list that goes back to a pool. Its next use may be small, and each list of the pool may be the large one
/// in turn, so it keeps capacity only in proportion to its last use.
pub(crate) fn clear_for_reuse<T>(list: &mut Vec<T>) {
    if list.capacity() > 4 * list.len() + 16 {
        list.shrink_to(list.len());
    }
    list.clear();
}
