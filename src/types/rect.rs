use glam::{Vec2, vec2};

use super::sanitize_or;

/// An axis-aligned rectangle: its corner of least X and Y, and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The edge of least Y: the top, on screen.
    pub y: f32,
    /// The extent along X.
    pub width: f32,
    /// The extent along Y.
    pub height: f32,
}

impl Rect {
    /// A rectangle from its corner and size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle between two opposite corners, in either order.
    #[inline]
    pub fn from_corners(a: Vec2, b: Vec2) -> Self {
        let (min, size) = (a.min(b), (a - b).abs());
        Self::new(min.x, min.y, size.x, size.y)
    }

    /// The corner of least X and Y.
    #[inline]
    pub fn min(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The corner of greatest X and Y.
    #[inline]
    pub fn max(self) -> Vec2 {
        self.min() + self.size()
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        vec2(self.width, self.height)
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.min() + 0.5 * self.size()
    }

    /// Whether a point is inside. The left and top edges are; the right and bottom ones are not.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min()).all() && point.cmplt(self.max()).all()
    }

    /// Whether it is finite and has an area.
    #[inline]
    pub(crate) fn is_proper(self) -> bool {
        (self.max() * 0.0).element_sum() == 0.0 && self.width > 0.0 && self.height > 0.0
    }
}

/// The part of the screen that shapes may paint, in px from the viewport's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clip {
    /// A pixel is kept when its centre is in here.
    pub rect: Rect,
    /// Rounds the corners, with anti-aliasing.
    pub corner_radius: f32,
}

impl Clip {
    /// The corner radius that fits.
    pub(crate) fn radius(self) -> f32 {
        sanitize_or(self.corner_radius, 0.0).min(0.5 * self.rect.size().min_element()).max(0.0)
    }
}

impl From<Rect> for Clip {
    fn from(rect: Rect) -> Self {
        Self { rect, corner_radius: 0.0 }
    }
}
