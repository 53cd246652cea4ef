//! A pixel-exact 2D canvas: a thin layer over a batch, with an image of its own.
//!
//! Cameras are applied here, and rectangles are snapped to whole pixels here, so the top-left rule does not
//! rest on a rasteriser's sub-pixel precision.

pub(crate) mod camera;
pub(crate) mod panels;
mod shapes;
pub(crate) mod show;
pub(crate) mod sprites;

use std::sync::{Arc, atomic::Ordering::Relaxed};

use ash::vk;
use glam::{UVec2, Vec2};

use self::{
    camera::{Camera2d, Mapping},
    show::Scaling,
};
use crate::{
    batch::Batch,
    gpu::{core::Core, device::Owned, registry::Owner, resources::TextureResource, timeline::Deferred},
    style::{Blend, Cap, Style, TextureId},
    types::{Color, Error, Rect, Result},
};

/// A grid of virtual pixels for 2D games, with Y down. [`Preparation::render_canvas`](crate::Preparation::render_canvas) renders and
/// consumes its commands; it is then an ordinary texture.
///
/// A rectangle or an unrotated sprite covers exactly the pixels whose centres lie inside it, counting its left
/// and top edges and not the others. Each frame starts with alpha blending, no clip and no camera.
///
/// ```
/// # use ash_shapes::{*, glam::*};
/// # let mut gpu = Headless::new(640, 360, ash::vk::Format::R8G8B8A8_UNORM)?;
/// let mut canvas = gpu.renderer().canvas(320, 180)?;
/// canvas.push_camera(Camera2d::at(vec2(-10.0, 0.0)));
/// canvas.fill_rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::RED);
/// canvas.pop_camera();
/// let image = gpu.render_with(|frame| frame.show_canvas(&mut canvas))?;
/// assert_eq!(image.pixel(21, 1), [255, 0, 0, 255]);
/// # Ok::<(), Error>(())
/// ```
pub struct Canvas {
    /// What each frame starts as. Default black.
    pub background: Color,
    /// Starts each frame from the last one's picture.
    pub keep_content: bool,
    /// Anti-aliases circles, ellipses, lines and triangles.
    pub smooth: bool,
    /// How [`show`](Self::show) fits it to a view.
    pub scaling: Scaling,
    /// Passed on to fill shaders.
    pub time: f32,
    pub(crate) batch: Batch,
    /// Apart from the batch's, which `shapes` lets a user replace.
    pub(crate) core: Arc<Core>,
    mapping: Mapping,
    outer_mappings: Vec<Mapping>,
    cleared_to: Option<Color>,
    has_content: bool,
    extent: Vec2,
    pub(crate) framebuffer: Deferred<Owned<vk::Framebuffer>>,
    texture: Owner<TextureResource>,
}

opaque_debug!(Canvas);

impl Canvas {
    pub(crate) fn new(
        mut batch: Batch,
        texture: Owner<TextureResource>,
        framebuffer: Deferred<Owned<vk::Framebuffer>>,
    ) -> Self {
        batch.set_style(Style::borderless().with_anti_alias(false).with_cap(Cap::Butt));
        Self {
            background: Color::BLACK,
            keep_content: false,
            smooth: false,
            scaling: Scaling::Whole,
            time: 0.0,
            core: batch.core.clone(),
            batch,
            mapping: Mapping::IDENTITY,
            outer_mappings: Vec::new(),
            cleared_to: None,
            has_content: false,
            extent: UVec2::from(texture.0.size).as_vec2(),
            framebuffer,
            texture,
        }
    }

    /// Width and height, in its own pixels.
    pub fn size(&self) -> [u32; 2] {
        self.texture.0.size
    }

    /// Its premultiplied image, to fill any shape or mesh with.
    pub fn texture(&self) -> TextureId {
        TextureId(self.texture.0.id)
    }

    /// Replaces every pixel, alpha included, whatever the clip and the blend mode.
    pub fn clear(&mut self, color: Color) {
        let (clip, failure) = (self.batch.clip(), self.batch.status.failure.get_mut().take());
        self.batch.clear();
        clip.into_iter().for_each(|clip| self.batch.set_clip(clip));
        *self.batch.status.failure.get_mut() = failure;
        self.cleared_to = Some(color);
    }

    /// Sets how later draws combine with the canvas.
    pub fn set_blend(&mut self, blend: Blend) {
        self.batch.style_mut().blend = blend;
    }

    /// Replaces the clip, which no camera moves. Its four numbers are truncated separately.
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        match clip {
            Some(Rect { x, y, width, height }) => {
                self.batch.set_clip(Rect::new(x.trunc(), y.trunc(), width.trunc(), height.trunc()))
            }
            None => self.batch.clear_clip(),
        }
    }

    /// Draws through `camera`, in place of the current one, until [`pop_camera`](Self::pop_camera).
    pub fn push_camera(&mut self, camera: Camera2d) {
        self.outer_mappings.push(std::mem::replace(&mut self.mapping, camera.mapping(self.extent)));
    }

    /// Returns to the camera before the last push.
    pub fn pop_camera(&mut self) {
        match self.outer_mappings.pop() {
            Some(outer) => self.mapping = outer,
            None => self.batch.status.fail(Error::Unbalanced("camera")),
        }
    }

    /// Draws any styled shapes or text, under the canvas's camera, clip and blend mode.
    pub fn shapes<T>(&mut self, draw: impl FnOnce(&mut Batch) -> T) -> T {
        self.batch.scoped(|batch| {
            batch.set_style(Style::default().with_blend(batch.style().blend));
            batch.set_transform(self.mapping.to_affine());
            draw(batch)
        })
    }

    /// Readies the batch for one of the canvas's own shapes.
    #[inline]
    fn edges(&mut self, smooth: bool) -> &mut Batch {
        if self.batch.style().anti_alias != smooth {
            self.batch.style_mut().anti_alias = smooth;
        }
        &mut self.batch
    }

    /// The whole pixels, within the canvas, whose centres lie between two corners.
    #[inline]
    fn snap(&self, a: Vec2, b: Vec2) -> Option<Rect> {
        let [low, high] =
            [a.min(b), a.max(b)].map(|corner| ceil((corner - 0.5).max(Vec2::ZERO).min(self.extent)));
        (low.cmplt(high).all() && (a - b).is_finite()).then(|| Rect::from_corners(low, high))
    }

    pub(crate) fn clear_color(&self) -> Option<Color> {
        self.cleared_to.or((!(self.keep_content && self.has_content)).then_some(self.background))
    }

    /// Consumes the commands.
    pub(crate) fn end_frame(&mut self) -> Result<()> {
        // No blend mode lowers the alpha that it was cleared to.
        if let Some(color) = self.clear_color() {
            self.texture.0.is_translucent.store(color.a < 255, Relaxed);
        }
        self.batch.clear();
        self.set_blend(Blend::Alpha);
        (self.mapping, self.cleared_to, self.has_content) = (Mapping::IDENTITY, None, true);
        if self.outer_mappings.drain(..).count() == 0 { Ok(()) } else { Err(Error::Unbalanced("camera")) }
    }
}

/// From here on floats are whole numbers, so adding it rounds.
const WHOLE: f32 = (1 << 23) as f32;

/// For numbers from 0 to 2^22. Baseline x86-64 has no instruction for it, and would make two calls.
#[inline]
fn ceil(value: Vec2) -> Vec2 {
    let nearest = (value + WHOLE) - WHOLE;
    Vec2::select(nearest.cmplt(value), nearest + 1.0, nearest)
}
