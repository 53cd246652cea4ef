use glam::{Vec2, Vec3};

/// A radius or a width. A bare `f32` converts to world units; [`px`] gives pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// Units of the shape's plane: they follow the transform and shrink with distance.
    World(f32),
    /// Display-scaled pixels: the same on screen at any distance and in every direction.
    Px(f32),
}

/// A length in display-scaled pixels.
#[inline]
pub const fn px(pixels: f32) -> Length {
    Length::Px(pixels)
}

impl Length {
    /// The number, without its unit.
    #[inline]
    pub const fn value(self) -> f32 {
        let (Self::World(value) | Self::Px(value)) = self;
        value
    }

    /// Whether the unit is pixels.
    #[inline]
    pub const fn is_px(self) -> bool {
        matches!(self, Self::Px(_))
    }

    #[inline]
    pub(crate) fn scaled(self, factor: f32) -> Self {
        match self {
            Self::World(value) => Self::World(value * factor),
            Self::Px(value) => Self::Px(value * factor),
        }
    }
}

impl From<f32> for Length {
    #[inline]
    fn from(world: f32) -> Self {
        Self::World(world)
    }
}

/// A rectangle's corner radii: one `f32`, or four in the order top left, top right, bottom right,
/// bottom left. Top is +Y in a Y-up world, and up on screen for screen shapes and [`View::screen`].
///
/// [`View::screen`]: crate::View::screen
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Corners {
    /// One radius for every corner.
    All(f32),
    /// A radius for each corner.
    Each([f32; 4]),
}

impl From<f32> for Corners {
    #[inline]
    fn from(radius: f32) -> Self {
        Self::All(radius)
    }
}

impl From<[f32; 4]> for Corners {
    #[inline]
    fn from(radii: [f32; 4]) -> Self {
        Self::Each(radii)
    }
}

/// A `Vec2` in the XY plane, or a `Vec3` in space.
pub trait Point: Copy {
    /// Whether the point has a Z of its own.
    const IN_SPACE: bool;

    /// The point in space.
    fn to_vec3(self) -> Vec3;
}

impl Point for Vec2 {
    const IN_SPACE: bool = false;

    #[inline]
    fn to_vec3(self) -> Vec3 {
        self.extend(0.0)
    }
}

impl Point for Vec3 {
    const IN_SPACE: bool = true;

    #[inline]
    fn to_vec3(self) -> Vec3 {
        self
    }
}
