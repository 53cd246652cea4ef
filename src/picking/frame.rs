//! Puts a shape's plane on the screen, as `glsl/lib/frame.glsl` does. Points and directions are
//! homogeneous pixels.

use glam::{DMat2, DMat4, DVec2, DVec3, DVec4, Vec3, Vec4Swizzles, dvec2, dvec4};

use super::geometry::PickShape;
use crate::types::{Camera, Facing, View};

/// A camera, for one batch.
pub(super) struct Lens {
    pub camera: Camera,
    pub origin: DVec3,
    pub pixel_from_batch: DMat4,
    pub batch_from_pixel: DMat4,
    /// Takes px from the viewport's top left.
    pub pixel_from_screen: DMat4,
    /// World units to one px, as a function of a point; and the most that it grows over one unit.
    px_size: DVec4,
    px_growth: f64,
}

impl Lens {
    pub fn new(view: &View, origin: DVec3) -> Option<Self> {
        let camera = Camera::new(view).ok()??;
        let [x, y] = [camera.screen.x_axis, camera.screen.x_axis.perp()]
            .map(|axis| (axis * camera.scale).extend(0.0).extend(0.0));
        let pixel_from_batch = camera.pixel_from_world * DMat4::from_translation(origin - view.origin);
        let px_size = pixel_from_batch.row(3) * camera.scale / camera.billboard_axes()[0].xy().length();
        Some(Self {
            origin,
            pixel_from_batch,
            px_size,
            px_growth: px_size.xyz().length(),
            batch_from_pixel: DMat4::from_translation(view.origin - origin) * camera.world_from_pixel,
            pixel_from_screen: DMat4::from_cols(
                x,
                y,
                DVec4::ZERO,
                camera.screen.origin.extend(0.5).extend(1.0),
            ),
            camera,
        })
    }

    /// The most world units that one px spans within `radius` of a point.
    #[inline]
    pub fn px_size(&self, point: DVec3, radius: f64) -> f64 {
        self.px_size.dot(point.extend(1.0)).abs() + radius * self.px_growth
    }

    pub fn y_is_down(&self, shape: &PickShape) -> bool {
        shape.style.on_screen || self.camera.y_is_down()
    }

    /// Takes the coordinates that the shape was given in.
    pub fn pixel_from_shape(&self, shape: &PickShape) -> DMat4 {
        let transform = DMat4::from(shape.transform.as_daffine3());
        if !shape.style.on_screen {
            return self.pixel_from_batch * transform;
        }
        let whole = (DVec2::ZERO, self.camera.screen.size / self.camera.scale);
        let (corner, size) =
            shape.style.region.map_or(whole, |region| (region.min().as_dvec2(), region.size().as_dvec2()));
        let fraction = if let Facing::Anchor(anchor) = shape.plane.facing {
            anchor.fraction().as_dvec2()
        } else {
            DVec2::ZERO
        };
        self.pixel_from_screen * DMat4::from_translation((corner + fraction * size).extend(0.0)) * transform
    }

    /// One of the shape's units along the right and the up of the camera, or of the screen.
    pub fn billboard_axes(&self, shape: &PickShape) -> [DVec4; 2] {
        let of_screen = [self.pixel_from_screen.x_axis, self.pixel_from_screen.y_axis];
        let axes = if shape.style.on_screen { of_screen } else { self.camera.billboard_axes() };
        axes.map(|axis| axis * f64::from(shape.transform.matrix3.x_axis.length()))
    }

    /// `None` if it needs the size of a pixel behind the eye.
    pub fn frame(&self, shape: &PickShape) -> Option<Frame> {
        let (matrix, plane) = (self.pixel_from_shape(shape), &shape.plane);
        let project = |vector: Vec3, w| matrix * vector.as_dvec3().extend(w);
        let [x, y] = match plane.facing {
            Facing::Billboard => self.billboard_axes(shape),
            _ => <[Vec3; 2]>::from(plane.basis()).map(|axis| project(axis, 0.0)),
        };
        let mut frame = Frame { origin: project(plane.origin, 1.0), x, y, world_unit: 1.0 };
        if !plane.in_pixels {
            frame.origin = frame.point(plane.shift.as_dvec2());
        }
        if shape.in_px {
            frame = frame.in_pixels(self.camera.scale)?;
        }
        if plane.in_pixels {
            frame.origin = frame.point(plane.shift.as_dvec2());
        }
        Some(frame)
    }
}

/// The least ratio of a plane's two scales on screen.
const MIN_ASPECT: f64 = 1e-4;

pub(super) struct Frame {
    pub origin: DVec4,
    pub x: DVec4,
    pub y: DVec4,
    /// Its own units to one world unit.
    pub world_unit: f64,
}

impl Frame {
    pub fn point(&self, local: DVec2) -> DVec4 {
        self.origin + self.x * local.x + self.y * local.y
    }

    /// Pixels per unit along its two axes, at a point of it.
    pub fn jacobian(&self, at: DVec4) -> DMat2 {
        let column = |axis: DVec4| (axis.xy() - at.xy() / at.w * axis.w) / at.w;
        DMat2::from_cols(column(self.x), column(self.y))
    }

    /// A plane that is seen edge-on meets no pixel's ray. As in the shaders, it becomes a sliver that faces the camera.
    pub fn avoid_edge_on(self) -> Self {
        let DMat2 { x_axis: x, y_axis: y } = self.jacobian(self.origin);
        let max_aspect = if self.x.w == 0.0 && self.y.w == 0.0 { MIN_ASPECT } else { 5e-7 };
        if !(self.origin.w > 0.0
            && x.perp_dot(y).abs() < max_aspect * (x.length_squared() + y.length_squared()))
        {
            return self;
        }
        let widening = 2.0 * MIN_ASPECT;
        let [x, y] =
            [x - widening * y.perp(), y + widening * x.perp()].map(|axis| dvec4(axis.x, axis.y, 0.0, 0.0));
        Self { origin: self.origin / self.origin.w, x, y, ..self }
    }

    /// The frame at the same place and depths, whose unit is one px in every direction.
    fn in_pixels(&self, scale: f64) -> Option<Self> {
        let (jacobian, origin) = (self.jacobian(self.origin), self.origin / self.origin.w);
        let x = jacobian.x_axis.normalize_or(DVec2::X) * scale;
        let y = x.perp() * jacobian.determinant().signum();
        let steps = (dvec2(self.x.z, self.y.z) - origin.z * dvec2(self.x.w, self.y.w)) / self.origin.w;
        let slope = if jacobian.determinant().is_normal() {
            jacobian.inverse().transpose() * steps
        } else {
            DVec2::ZERO
        };
        let [x, y] = [x, y].map(|axis| dvec4(axis.x, axis.y, slope.dot(axis), 0.0));
        (self.origin.w > 0.0).then_some(Self { origin, x, y, world_unit: jacobian.x_axis.length() / scale })
    }
}

/// The fractions of a segment between the near and the far plane.
pub(super) fn within_depth(a: DVec4, b: DVec4) -> Option<[f64; 2]> {
    let slack = |point: DVec4| 1e-7 * point.w;
    clip_span([(a.z + slack(a), b.z + slack(b)), (a.w - a.z + slack(a), b.w - b.z + slack(b))])
}

/// The fractions of a segment over which none of some linear functions is negative, from their values at its
/// two ends.
pub(super) fn clip_span(functions: impl IntoIterator<Item = (f64, f64)>) -> Option<[f64; 2]> {
    let narrowed =
        functions.into_iter().try_fold([0.0_f64, 1.0], |[from, to], (a, b)| match (a >= 0.0, b >= 0.0) {
            (true, true) => Some([from, to]),
            (false, true) => Some([from.max(a / (a - b)), to]),
            (true, false) => Some([from, to.min(a / (a - b))]),
            (false, false) => None,
        });
    narrowed.filter(|[from, to]| from <= to)
}
