use glam::{Affine3A, Vec2, Vec3};

use crate::types::{Facing, Plane, builders};

/// Which part of a 2D world a [`Canvas`](crate::Canvas) shows.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera2d {
    /// The world point at the top left, before any zoom or rotation.
    pub position: Vec2,
    /// Enlarges the picture about the canvas's centre. Default 1.
    pub zoom: f32,
    /// Turns the picture clockwise about the canvas's centre, in radians.
    pub rotation: f32,
    /// Rounds the position to whole pixels, ties to even. Default on.
    pub pixel_snap: bool,
}

impl Default for Camera2d {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl Camera2d {
    /// With `position` at the top left.
    pub const fn at(position: Vec2) -> Self {
        Self { position, zoom: 1.0, rotation: 0.0, pixel_snap: true }
    }

    builders! {
        with_zoom => zoom: f32,
        with_rotation => rotation: f32,
        with_pixel_snap => pixel_snap: bool,
    }

    /// The world point that shows at a point of a canvas of this size.
    pub fn to_world(&self, point: Vec2, [width, height]: [u32; 2]) -> Vec2 {
        let Mapping { axis, zoom, offset, shift, .. } = self.mapping(glam::uvec2(width, height).as_vec2());
        axis.with_y(-axis.y).rotate(point - shift) / zoom - offset
    }

    pub(super) fn mapping(&self, extent: Vec2) -> Mapping {
        let offset =
            if self.pixel_snap { (-self.position).map(f32::round_ties_even) } else { -self.position };
        let (axis, center) = (Vec2::from_angle(self.rotation), 0.5 * extent);
        Mapping {
            axis,
            rotation: self.rotation,
            zoom: self.zoom,
            offset,
            shift: center - axis.rotate(center) * self.zoom,
        }
    }
}

/// From the world to canvas pixels. The offset comes first, so that a far camera loses no precision.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub axis: Vec2,
    pub rotation: f32,
    pub zoom: f32,
    offset: Vec2,
    shift: Vec2,
}

impl Mapping {
    pub const IDENTITY: Self =
        Self { axis: Vec2::X, rotation: 0.0, zoom: 1.0, offset: Vec2::ZERO, shift: Vec2::ZERO };

    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        let moved = point + self.offset;
        self.shift + self.zoom * if self.is_upright() { moved } else { self.axis.rotate(moved) }
    }

    #[inline]
    pub fn is_upright(&self) -> bool {
        self.rotation == 0.0
    }

    /// A plane, and some world points on it. Under a rotation the vertex stage maps every corner by the same
    /// arithmetic, so sprites and triangles agree on the edges that they share.
    #[inline]
    pub fn to_plane<const N: usize>(self, points: [Vec2; N]) -> (Plane, [Vec2; N]) {
        if self.is_upright() {
            return (Vec2::ZERO.into(), points.map(|point| self.apply(point)));
        }
        (
            Plane::new(self.shift.extend(0.0), Facing::Rotated(self.axis)),
            points.map(|point| self.zoom * (point + self.offset)),
        )
    }

    pub fn to_affine(self) -> Affine3A {
        let x = self.axis * self.zoom;
        let columns = [x.extend(0.0), x.perp().extend(0.0), Vec3::Z, self.apply(Vec2::ZERO).extend(0.0)];
        Affine3A::from_cols_array_2d(&columns.map(Into::into))
    }
}
