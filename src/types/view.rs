use ash::vk;
use glam::{DVec3, Mat4, Vec2, Vec3, vec3};

use super::{Camera, ScreenSpace, builders};

/// A camera: exactly the matrices and the viewport that the host gives its own geometry.
///
/// Handedness, a Y flip in the matrix or in the viewport, reversed or infinite Z and orthographic
/// projection all follow from those values. If the projection is rotated by quarter turns for its display, screen shapes
/// turn with it.
///
/// ```
/// use ash_shapes::{View, glam::{Vec3, vec3}};
///
/// let flat = View::screen(1280, 720).with_scale(1.5);
/// let deep = View::perspective(vec3(0.0, 4.0, 9.0), Vec3::ZERO, 0.8, 1280, 720);
/// assert_eq!(deep.project(Vec3::ZERO).map(|pixel| pixel.round().x), Some(640.0));
/// ```
#[non_exhaustive]
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The camera's pose.
    pub view_from_world: Mat4,
    /// The projection, with depth from 0 to 1 in either direction.
    pub clip_from_view: Mat4,
    /// In the target's physical pixels. Its height may be negative.
    pub viewport: vk::Viewport,
    /// Physical pixels to one px. It never changes world units.
    pub scale: f32,
    /// The world point that `view_from_world` counts from, for worlds too large for `f32`.
    pub origin: DVec3,
    /// Only for an orthographic camera whose depth range is centred on its eye. Such a matrix does not
    /// say which way the camera looks, and is taken to have ordinary depth unless this is set.
    pub centered_depth_is_reversed: bool,
}

impl View {
    /// How far Z reaches either way in [`View::screen`].
    const SCREEN_DEPTH: f32 = 32768.0;

    /// The host's own camera.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4, viewport: vk::Viewport) -> Self {
        let origin = DVec3::ZERO;
        Self {
            view_from_world,
            clip_from_view,
            viewport,
            scale: 1.0,
            origin,
            centered_depth_is_reversed: false,
        }
    }

    /// One world unit is one physical pixel, from the top left, with Y down and Z into the screen.
    pub fn screen(width: u32, height: u32) -> Self {
        let scale = vec3(2.0 / width as f32, 2.0 / height as f32, 0.5 / Self::SCREEN_DEPTH);
        let clip_from_view = Mat4::from_translation(vec3(-1.0, -1.0, 0.5)) * Mat4::from_scale(scale);
        Self::new(Mat4::IDENTITY, clip_from_view, whole_viewport(width, height))
    }

    /// A right-handed, Y-up camera at `eye`, with a vertical field of view in radians and reversed depth
    /// from 0.1 to infinity.
    pub fn perspective(eye: Vec3, target: Vec3, fov_y: f32, width: u32, height: u32) -> Self {
        use glam::camera::rh::{proj::vulkan::perspective_infinite_reverse, view::look_at_mat4};
        let looks_along_y = (target - eye).cross(Vec3::Y) == Vec3::ZERO;
        let pose = look_at_mat4(eye, target, if looks_along_y { Vec3::NEG_Z } else { Vec3::Y });
        let projection = perspective_infinite_reverse(fov_y, width as f32 / height as f32, 0.1);
        Self::new(pose, projection, whole_viewport(width, height))
    }

    builders! {
        with_scale => scale: f32,
        with_origin => origin: DVec3,
    }

    /// The viewport's size in px, as screen shapes see it.
    pub fn size(&self) -> Vec2 {
        ScreenSpace::new(self).size.as_vec2() / self.scale
    }

    /// The value to clear a depth buffer to for this camera: 1, or 0 if its depth is reversed.
    pub fn far_depth(&self) -> f32 {
        Camera::new(self).ok().flatten().map_or(1.0, |camera| camera.far_depth(self))
    }

    /// Where a world point shows, in the target's physical pixels. `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let camera = Camera::new(self).ok()??;
        let projected = camera.pixel_from_world * (point.as_dvec3() - self.origin).extend(1.0);
        (projected.w > 0.0).then(|| (projected.truncate().truncate() / projected.w).as_vec2())
    }
}

fn whole_viewport(width: u32, height: u32) -> vk::Viewport {
    vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)
}
