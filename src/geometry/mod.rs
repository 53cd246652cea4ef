//! Paths, their contours, and the bounds of shapes. Nothing here accesses a device.

mod bvh;
mod contours;
mod curves;
mod path;

#[cfg(feature = "text")]
pub(crate) use self::contours::MAX_POINTS;
pub use self::path::Path;
pub(crate) use self::{
    bvh::{BvhNode, Cluster, traverse_bvh},
    contours::{Contours, Vertex, find_neighbor},
};
use crate::{
    style::FillRule,
    types::{Length, Plane},
};

/// How far a shape extends past its origin or its points: the sum of a part in world units and a part in px.
#[derive(Clone, Copy, Default)]
pub(crate) struct Padding {
    pub world: f32,
    pub px: f32,
}

impl Padding {
    #[inline(always)]
    pub fn plus(self, length: Length) -> Self {
        // Adding to a literal zero is not free, since it could turn -0 into 0.
        let add = |sum: f32, value| if sum == 0.0 { value } else { sum + value };
        match length {
            Length::World(value) => Self { world: add(self.world, value), ..self },
            Length::Px(value) => Self { px: add(self.px, value), ..self },
        }
    }
}

/// How a path's contours are drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PathPaint {
    Stroke(Length),
    Fill {
        rule: FillRule,
        rounding: f32,
    },
    /// A non-zero fill at this em size, with Y up.
    #[cfg(feature = "text")]
    Text(Length),
}

impl PathPaint {
    pub fn is_stroke(self) -> bool {
        matches!(self, Self::Stroke(_))
    }

    /// The same with its lengths as they count on `plane`.
    #[inline(always)]
    pub fn measure_on(self, plane: &Plane) -> Self {
        match self {
            Self::Stroke(width) => Self::Stroke(plane.measure(width)),
            Self::Fill { .. } => self,
            #[cfg(feature = "text")]
            Self::Text(size) => Self::Text(plane.measure(size)),
        }
    }

    /// The length of one unit of the points.
    #[inline(always)]
    pub fn get_unit(self, plane: &Plane) -> Length {
        match self {
            #[cfg(feature = "text")]
            Self::Text(size) => size,
            _ => plane.length(1.0),
        }
    }

    /// A stroke's width, or twice a fill's rounding.
    #[inline(always)]
    pub fn get_width(self, plane: &Plane) -> Length {
        match self {
            Self::Stroke(width) => width,
            Self::Fill { rounding, .. } => plane.length(2.0 * rounding),
            #[cfg(feature = "text")]
            Self::Text(_) => Length::World(0.0),
        }
    }

    /// The value of `get_unit`, negated if the points have Y up.
    pub fn get_scale(self) -> f32 {
        match self {
            #[cfg(feature = "text")]
            Self::Text(size) => -size.value(),
            _ => 1.0,
        }
    }
}
