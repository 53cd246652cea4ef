use glam::{Quat, Vec2, Vec3, vec2};

use super::Length;

/// Where a flat shape lies, and which way it faces.
///
/// A `Vec2` or a `Vec3` converts to the XY plane through that point. Angle 0 is the plane's +X, and
/// positive angles turn towards its +Y. Both faces are drawn.
///
/// ```
/// use ash_shapes::{Anchor, Plane, glam::{Vec3, vec2, vec3}};
///
/// let on_the_ground = Plane::normal(vec3(4.0, 0.0, 2.0), Vec3::Y);
/// let above_a_unit = Plane::billboard(vec3(4.0, 2.0, 2.0)).in_pixels().offset(vec2(0.0, 12.0));
/// let in_a_corner = Plane::anchor(Anchor::BottomLeft, vec2(80.0, -80.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub(crate) origin: Vec3,
    pub(crate) facing: Facing,
    pub(crate) shift: Vec2,
    pub(crate) in_pixels: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Facing {
    Xy,
    /// The XY plane, with this unit vector as its X axis.
    Rotated(Vec2),
    Axes(Vec3, Vec3),
    Billboard,
    Anchor(Anchor),
}

impl Plane {
    #[inline]
    pub(crate) const fn new(origin: Vec3, facing: Facing) -> Self {
        Self { origin, facing, shift: Vec2::ZERO, in_pixels: false }
    }

    /// The XY plane, turned by `angle` radians about `origin`.
    #[inline]
    pub fn xy(origin: Vec2, angle: f32) -> Self {
        Self::new(origin.extend(0.0), Facing::Rotated(Vec2::from_angle(angle)))
    }

    /// The plane through `origin` that faces along `normal`. +Z gives the axes (+X, +Y), and +Y gives
    /// (+X, -Z).
    #[inline(always)]
    pub fn normal(origin: Vec3, normal: Vec3) -> Self {
        let normal = unit(normal);
        let x = unit(if normal.y.abs() < 0.9 { Vec3::Y.cross(normal) } else { normal.cross(Vec3::Z) });
        Self::new(origin, Facing::Axes(x, normal.cross(x)))
    }

    /// The plane along two axes, which are normalised.
    #[inline]
    pub fn axes(origin: Vec3, x: Vec3, y: Vec3) -> Self {
        Self::new(origin, Facing::Axes(unit(x), unit(y)))
    }

    /// The XY plane, rotated about `origin`.
    #[inline]
    pub fn rotation(origin: Vec3, rotation: Quat) -> Self {
        let rotation = rotation * rotation.length_recip();
        Self::new(origin, Facing::Axes(rotation * Vec3::X, rotation * Vec3::Y))
    }

    /// The plane that faces the camera, along its right and up.
    #[inline]
    pub fn billboard(origin: Vec3) -> Self {
        Self::new(origin, Facing::Billboard)
    }

    /// On screen, `offset` px (Y down) from a point of the view or of the style's region.
    #[inline]
    pub fn anchor(anchor: Anchor, offset: Vec2) -> Self {
        Self::new(offset.extend(0.0), Facing::Anchor(anchor))
    }

    /// Measures all of the shape's numbers in px. The shape keeps its size and its proportions on screen.
    #[inline]
    #[must_use]
    pub fn in_pixels(self) -> Self {
        Self { in_pixels: true, ..self }
    }

    /// Moves the shape along the plane's axes, in the plane's unit.
    #[inline]
    #[must_use]
    pub fn offset(self, offset: Vec2) -> Self {
        Self { shift: self.shift + offset, ..self }
    }

    /// The X and Y axes. Those of a billboard or an anchor are the camera's or the screen's.
    #[inline]
    pub(crate) fn basis(&self) -> (Vec3, Vec3) {
        match self.facing {
            Facing::Rotated(x) => (x.extend(0.0), x.perp().extend(0.0)),
            Facing::Axes(x, y) => (x, y),
            Facing::Xy | Facing::Billboard | Facing::Anchor(_) => (Vec3::X, Vec3::Y),
        }
    }

    /// A number in the plane's unit.
    #[inline(always)]
    pub(crate) fn length(&self, value: f32) -> Length {
        if self.in_pixels { Length::Px(value) } else { Length::World(value) }
    }

    /// A length as it counts on this plane.
    #[inline(always)]
    pub(crate) fn measure(&self, length: Length) -> Length {
        if self.in_pixels { Length::Px(length.value()) } else { length }
    }

    /// Whether it lies where it does whatever the view.
    pub(crate) fn is_fixed(&self) -> bool {
        !matches!(self.facing, Facing::Billboard | Facing::Anchor(_))
    }

    /// Whether all but the origin is valid: that is checked together with the shape's size.
    #[inline]
    pub(crate) fn has_basis(&self) -> bool {
        self.shift.is_finite()
            && match self.facing {
                Facing::Rotated(x) => x.is_finite(),
                Facing::Axes(x, y) => x.cross(y).length_squared() > 0.0,
                Facing::Xy | Facing::Billboard | Facing::Anchor(_) => true,
            }
    }
}

/// Normalises a vector of any magnitude; zero gives NaN, which draws nothing.
#[inline(always)]
fn unit(vector: Vec3) -> Vec3 {
    let squared = vector.length_squared();
    if squared.is_normal() {
        return vector / squared.sqrt();
    }
    let wide = vector.as_dvec3();
    (wide / wide.length()).as_vec3()
}

impl From<Vec2> for Plane {
    #[inline]
    fn from(origin: Vec2) -> Self {
        Self::new(origin.extend(0.0), Facing::Xy)
    }
}

impl From<Vec3> for Plane {
    #[inline]
    fn from(origin: Vec3) -> Self {
        Self::new(origin, Facing::Axes(Vec3::X, Vec3::Y))
    }
}

/// A corner, the middle of an edge, or the centre of a rectangle.
#[expect(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    #[default]
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// Where it lies, from (0, 0) at the top left to (1, 1) at the bottom right.
    #[inline]
    pub fn fraction(self) -> Vec2 {
        let index = self as u8;
        0.5 * vec2(f32::from(index % 3), f32::from(index / 3))
    }
}
