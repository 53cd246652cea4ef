//! What a primitive requires of the pipeline that draws it.

use crate::{
    shader_interface::{Features, MAX_GLYPH_TABLE_EM},
    types::Length,
};

bitflags::bitflags! {
    /// `Features`, and facts that a draw converts to features once it knows the view.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Requirements: u32 {
        const FEATURES = Features::all().bits();
        /// It lies in a world XY plane, which only some views map by a similarity.
        const PLANAR = Self::FEATURES.bits() + 1;
        /// Its width narrows with distance.
        const TAPERED = Self::PLANAR.bits() << 1;
        const DEPTH_TEST = Self::PLANAR.bits() << 2;
        const DEPTH_FADE = Self::PLANAR.bits() << 3;
        const ON_SCREEN = Self::PLANAR.bits() << 4;
        /// Any text, and text that is `PLANAR`. Under a projective mapping it may be too large for its tables.
        const TEXT = Self::PLANAR.bits() << 5;
        const PLANAR_TEXT = Self::PLANAR.bits() << 6;
        /// A circle whose edge a perspective camera may be too close to for coordinates from its centre.
        const LARGE_RADIUS = 1 << 31;
        /// See `list_text_size_classes`.
        const TEXT_SIZE_CLASSES = 0b11_1111 * (Self::PLANAR.bits() << 7);
    }
}

impl Requirements {
    /// Those of a circle with this radius.
    #[inline(always)]
    pub fn of_radius(radius: Length) -> Self {
        Self::LARGE_RADIUS.when(!radius.is_px() && radius.value() > 8192.0)
    }

    /// What glyphs need if they are too large on screen for their coverage tables.
    pub const GLYPH_OUTLINES: Features = Features::PATH_FILLS.union(Features::CURVES);

    #[inline(always)]
    pub const fn of(features: Features) -> Self {
        Self::from_bits_retain(features.bits())
    }

    /// These requirements if `condition` holds, otherwise none.
    #[inline(always)]
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    #[inline(always)]
    pub const fn features(self) -> Features {
        Features::from_bits_truncate(self.bits())
    }

    /// Text up to each of these em sizes, in px or in world units, has a bit of its own. They are the largest whose
    /// tables suffice at a scale of 2, 1.5 and 1.
    pub fn list_text_size_classes(is_px: bool) -> impl Iterator<Item = (f32, Self)> {
        let first_bit = Self::TEXT_SIZE_CLASSES.bits().isolate_lowest_one() << if is_px { 0 } else { 3 };
        let get_class = move |(scale, index)| {
            (MAX_GLYPH_TABLE_EM as f32 / scale, Self::from_bits_retain(first_bit << index))
        };
        [(2.0_f32, 0), (1.5, 1), (1.0, 2)].into_iter().map(get_class)
    }
}

impl std::ops::BitOr<Features> for Requirements {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, features: Features) -> Self {
        self | Self::of(features)
    }
}
