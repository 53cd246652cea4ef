//! What follows from a [`View`], worked out once in `f64` for drawing and for picking.
//!
//! Everything downstream works in *homogeneous pixels*: `(x·w, y·w, z·w, w)`, with x and y in the target's
//! physical pixels and z the host's 0-to-1 depth. The viewport and any Y flip are folded in here, so no
//! other code knows of them.

use ash::vk;
use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, Vec4Swizzles, dvec2, dvec4};

use super::{Error, View};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub pixel_from_view: DMat4,
    pub view_from_pixel: DMat4,
    /// Takes points relative to the view's origin.
    pub pixel_from_world: DMat4,
    pub world_from_pixel: DMat4,
    /// The viewport's top left and size, in physical pixels.
    pub corner: DVec2,
    pub size: DVec2,
    pub screen: ScreenSpace,
    pub scale: f64,
    /// +1 if the camera looks along view-space +Z, -1 if along -Z.
    pub forward: f64,
    /// The depth of the near plane: 0 or 1.
    pub near: f64,
    /// World units to one unit along each of the camera's axes.
    pub units: DVec3,
}

impl Camera {
    /// `None` for a viewport with no area, whose matrices are not looked at.
    pub fn new(view: &View) -> Result<Option<Self>, Error> {
        let viewport = view.viewport;
        let start = dvec2(viewport.x.into(), viewport.y.into());
        let extent = dvec2(viewport.width.into(), viewport.height.into());
        if extent.x == 0.0 || extent.y == 0.0 {
            return Ok(None);
        }
        let is_depth_valid = [viewport.min_depth, viewport.max_depth].iter().all(|z| (0.0..=1.0).contains(z));
        if !((start + extent).is_finite() && extent.x > 0.0 && is_depth_valid) {
            return Err(Error::InvalidView("its viewport needs a positive width and depths from 0 to 1"));
        }
        if !(view.scale > 0.0 && view.scale.is_finite() && view.origin.is_finite()) {
            return Err(Error::InvalidView("its scale must be positive, and its scale and origin finite"));
        }

        let pixel_from_clip = DMat4::from_translation((start + 0.5 * extent).extend(0.0))
            * DMat4::from_scale((0.5 * extent).extend(1.0));
        let pixel_from_view = pixel_from_clip * view.clip_from_view.as_dmat4();
        let pixel_from_world = pixel_from_view * view.view_from_world.as_dmat4();
        let (Some(view_from_pixel), Some(world_from_pixel)) =
            (invert(pixel_from_view), invert(pixel_from_world))
        else {
            return Err(Error::InvalidView("its matrices must be finite and invertible"));
        };

        let view_z = |depth| view_from_pixel.project_point3((start + 0.5 * extent).extend(depth)).z;
        let step = view_z(0.51) - view_z(0.49);
        // The camera looks towards the middle of its depth range.
        let forward = match view_z(0.5) {
            middle if middle.abs() > 1e-3 * step.abs() => middle.signum(),
            _ if view.centered_depth_is_reversed => -step.signum(),
            _ => step.signum(),
        };
        let world_from_view = world_from_pixel * pixel_from_view;
        Ok(Some(Self {
            units: DVec3::from([0, 1, 2].map(|axis| world_from_view.col(axis).xyz().length())),
            pixel_from_view,
            view_from_pixel,
            pixel_from_world,
            world_from_pixel,
            corner: start.min(start + extent),
            size: extent.abs(),
            screen: ScreenSpace::new(view),
            scale: view.scale.into(),
            forward,
            near: if step * forward > 0.0 { 0.0 } else { 1.0 },
        }))
    }

    /// The pixels whose centres lie in the viewport, in the scissor, and in an image of this size.
    pub fn pixels_within(&self, scissor: Option<vk::Rect2D>, image: vk::Extent2D) -> Option<vk::Rect2D> {
        let corners = |vk::Rect2D { offset, extent }| {
            let low = dvec2(offset.x.into(), offset.y.into());
            [low, low + dvec2(extent.width.into(), extent.height.into())]
        };
        let viewport = [self.corner, self.corner + self.size].map(|corner| (corner - 0.5).ceil());
        let bounds = scissor.into_iter().chain([image.into()]).map(corners);
        let [low, high] = bounds.fold(viewport, |[low, high], [min, max]| [low.max(min), high.min(max)]);
        let (offset, size) = (vk::Offset2D { x: low.x as i32, y: low.y as i32 }, (high - low).as_uvec2());
        (size.min_element() > 0)
            .then_some(vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } })
    }

    /// Whether the camera's +Y points down the screen, which decides where a texture's top is.
    /// It goes by handedness, since a projection may be rotated for its display.
    pub fn y_is_down(&self) -> bool {
        self.pixel_from_view.x_axis.xy().perp_dot(self.pixel_from_view.y_axis.xy()) > 0.0
    }

    /// How far in front of the camera a pixel and its depth lie, in world units.
    pub fn view_depth(&self, pixel: DVec3) -> f64 {
        self.forward * self.units.z * self.view_from_pixel.project_point3(pixel).z
    }

    /// One world unit along the camera's right and up, in homogeneous pixels.
    pub fn billboard_axes(&self) -> [DVec4; 2] {
        [self.pixel_from_view.x_axis / self.units.x, self.pixel_from_view.y_axis / self.units.y]
    }

    pub fn has_perspective(&self) -> bool {
        self.pixel_from_view.row(3).xyz() != DVec3::ZERO
    }

    /// Whether a nearer point stores a greater value in the depth buffer.
    pub fn nearer_is_greater(&self, view: &View) -> bool {
        (self.near == 1.0) == (view.viewport.min_depth <= view.viewport.max_depth)
    }

    /// The value that a depth buffer is cleared to.
    pub fn far_depth(&self, view: &View) -> f32 {
        if self.nearer_is_greater(view) { 0.0 } else { 1.0 }
    }

    /// `(a, b)` such that `a + b·z` is the change in depth `z` that moves a point towards the camera by the
    /// world size of one physical pixel there. It is linear in `z` under any usual projection.
    pub fn depth_per_pixel(&self) -> DVec2 {
        let towards = -self.forward * self.pixel_from_view.z_axis / self.pixel_from_view.y_axis.xy().length();
        dvec2(towards.z, -towards.w)
    }
}

/// Where screen shapes lie in the viewport. They follow a projection that is rotated by quarter turns for its display.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScreenSpace {
    /// The pixel at its top left, and the unit direction of its X axis.
    pub origin: DVec2,
    pub x_axis: DVec2,
    /// Along its own axes, in physical pixels.
    pub size: DVec2,
}

impl ScreenSpace {
    pub fn new(view: &View) -> Self {
        let vk::Viewport { x, y, width, height, .. } = view.viewport;
        let (start, extent) = (dvec2(x.into(), y.into()), dvec2(width.into(), height.into()));
        let right = (view.clip_from_view.x_axis.xy().as_dvec2() * extent).normalize_or(DVec2::X);
        let x_axis =
            Some(right.round()).filter(|rounded| rounded.abs_diff_eq(right, 1e-4)).unwrap_or(DVec2::X);
        let size = x_axis.rotate(extent).abs();
        Self { origin: start + 0.5 * (extent - x_axis.rotate(size)), x_axis, size }
    }

    /// Takes physical pixels from its top left to those of the target.
    pub fn to_pixel(self, point: DVec2) -> DVec2 {
        self.origin + self.x_axis.rotate(point)
    }

    pub fn to_screen(self, pixel: DVec2) -> DVec2 {
        dvec2(self.x_axis.x, -self.x_axis.y).rotate(pixel - self.origin)
    }
}

/// The frustum behind a rectangle of pixels.
pub(crate) struct Frustum {
    /// Takes a point to its homogeneous offset from the middle pixel, and its `w`.
    offset_from_space: DAffine3,
    spread: DMat3,
    half_size: DVec2,
}

impl Frustum {
    pub fn new(low: DVec2, high: DVec2, pixel_from_space: &DMat4) -> Self {
        let middle = low.midpoint(high);
        let [x, y, z, w] = [0, 1, 2, 3]
            .map(|axis| pixel_from_space.col(axis))
            .map(|column| (column.xy() - middle * column.w).extend(column.w));
        let offset_from_space = DAffine3::from_cols(x, y, z, w);
        Self { offset_from_space, spread: offset_from_space.matrix3.abs(), half_size: 0.5 * (high - low) }
    }

    /// Whether a box, widened by `margin` pixels, may reach into it. It errs towards yes, also on NaN.
    #[inline]
    pub fn meets(&self, center: DVec3, half_size: DVec3, margin: f64) -> bool {
        let (offset, spread) = (self.offset_from_space.transform_point3(center), self.spread * half_size);
        let (nearest, w) = (offset.abs() - spread, offset.z + spread.z);
        let reach = (self.half_size + margin) * w;
        !((nearest.x > reach.x) | (nearest.y > reach.y) | (w < 0.0))
    }
}

pub(crate) fn invert(matrix: DMat4) -> Option<DMat4> {
    Some(matrix).filter(|matrix| matrix.determinant().is_normal()).map(|matrix| matrix.inverse())
}

/// Whether two axes in homogeneous pixels draw squares as squares, wherever they start.
pub(crate) fn is_similarity(x: DVec4, y: DVec4) -> bool {
    let turned = dvec4(-x.y, x.x, 0.0, 0.0);
    let error = (y - turned).length().min((y + turned).length()) + x.zw().length();
    error <= 1e-5 * x.length()
}
