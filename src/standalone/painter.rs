//! One pass of a standalone frame.
//!
//! Users call in any order, but Vulkan wants transfers, then the opaque subpass, then the shapes. So each of
//! the three has a command buffer of its own, and they are put together at the end.

use std::sync::atomic::Ordering::Relaxed;

use ash::vk;

use super::{
    engine::Commands,
    stage::{Passes, RenderTexture, Surface},
};
use crate::{
    batch::Batch,
    canvas::Canvas,
    mesh::{MeshBatch, MeshPass},
    renderer::{
        Renderer,
        buffer_shapes::{BufferDraw, ShapeBuffer},
        frames::Frame,
        options::DrawOptions,
        preparation::Preparation,
    },
    style::TextureId,
    types::{Camera, Color, During, Error, Result, View},
};

/// Draws one frame of a [`Headless`](crate::Headless) or a `Window`. Opaque meshes go first whatever the order of
/// the calls; everything else blends in that order.
pub struct Painter<'a> {
    /// Of the primary command buffer. It lasts until the pass begins, so all draws share its barrier.
    preparation: Preparation<'a>,
    commands: &'a mut Commands,
    passes: &'a mut Passes,
    /// With the command buffers of the opaque and the shape subpass.
    pass: Option<(Surface<'a>, [vk::CommandBuffer; 2])>,
    background: Color,
    /// That of the first view to use depth.
    far_depth: Option<f32>,
    /// The areas of views whose depth runs the other way.
    reversed_areas: Vec<vk::Rect2D>,
}

opaque_debug!(Painter<'_>);

impl<'a> Painter<'a> {
    /// Records a whole pass into the primary command buffer, which must be recording. The inner result is
    /// `paint`'s; after an outer error the commands cannot be submitted.
    pub(super) fn run(
        renderer: &'a mut Renderer,
        frame: &'a Frame,
        commands: &'a mut Commands,
        passes: &'a mut Passes,
        surface: Option<Surface<'a>>,
        paint: impl FnOnce(&mut Painter) -> Result<()>,
    ) -> Result<Result<()>> {
        let mut begin =
            |subpass| commands.begin_subpass(&renderer.core.device.raw, passes.main.handle(), subpass);
        let pass = surface.map(|surface| Ok::<_, Error>((surface, [begin(0)?, begin(1)?]))).transpose()?;
        let mut painter = Self {
            // SAFETY: the primary enters a pass only in `finish`, after the barrier.
            preparation: unsafe { renderer.prepare(frame, commands.primary) }?,
            commands,
            passes,
            pass,
            background: Color::BLACK,
            far_depth: None,
            reversed_areas: Vec::new(),
        };
        let painted = painter.preparation.take_failure().and_then(|()| paint(&mut painter));
        painter.finish().map(|()| painted)
    }

    fn finish(mut self) -> Result<()> {
        self.preparation.record_barrier();
        let Some((surface, [opaque, shapes])) = self.pass else { return Ok(()) };
        let (device, primary, [width, height]) =
            (&self.renderer().core.device.raw, self.commands.primary, surface.size);
        if let Some(id) = surface.texture {
            self.renderer().core.textures.find(id.0)?.is_translucent.store(self.background.a < 255, Relaxed);
        }
        let color =
            vk::ClearColorValue { float32: self.background.premultiplied(self.passes.shapes.color_space()) };
        let clears = [vk::ClearValue { color }, depth_clear(self.far_depth.unwrap_or(1.0))];
        let pass = self.passes.to_begin(&surface, self.far_depth.is_some());
        let begin =
            vk::RenderPassBeginInfo::default().render_pass(pass.handle()).framebuffer(surface.framebuffer);
        let begin = begin.render_area(vk::Extent2D { width, height }.into()).clear_values(&clears);
        // SAFETY: the primary is outside any pass, and the other two were begun for these subpasses.
        unsafe {
            device
                .end_command_buffer(opaque)
                .and_then(|()| device.end_command_buffer(shapes))
                .during("vkEndCommandBuffer")?;
            device.cmd_begin_render_pass(primary, &begin, vk::SubpassContents::SECONDARY_COMMAND_BUFFERS);
            device.cmd_execute_commands(primary, &[opaque]);
            device.cmd_next_subpass(primary, vk::SubpassContents::SECONDARY_COMMAND_BUFFERS);
            device.cmd_execute_commands(primary, &[shapes]);
            device.cmd_end_render_pass(primary);
        }
        Ok(())
    }

    /// The renderer, to make textures or batches with.
    pub fn renderer(&self) -> &Renderer {
        self.preparation.renderer()
    }

    /// The size of what is being drawn into; 0 x 0 while a window is minimised.
    pub fn size(&self) -> [u32; 2] {
        self.pass.map_or([0; 2], |(surface, _)| surface.size)
    }

    /// Sets the colour that the image starts as. Default black.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    /// Draws a batch.
    pub fn draw(&mut self, view: &View, batch: &Batch) -> Result<()> {
        self.draw_with(view, batch, &DrawOptions::default())
    }

    /// Draws a batch, with options. If the batch met a failure, the rest of it is drawn and that is returned.
    pub fn draw_with(&mut self, view: &View, batch: &Batch, options: &DrawOptions) -> Result<()> {
        let uses_depth = options.depth_test && batch.uses_depth();
        let result =
            self.enter(view, options, uses_depth, |id| batch.textures.contains(id.0)).and_then(|entry| {
                let Some(([_, cmd], options)) = entry else { return self.preparation.upload_shapes(batch) };
                let draw =
                    self.preparation.prepare_shapes_with(&self.passes.shapes, view, batch, &options)?;
                // SAFETY: the buffer continues this target's subpass, and the scissor is within the image.
                unsafe { draw.record(cmd) }
            });
        self.preparation.take_failure().and(result)
    }

    /// Draws meshes. The opaque ones hide shapes and fade them.
    pub fn draw_meshes(&mut self, view: &View, meshes: &MeshBatch) -> Result<()> {
        self.draw_meshes_with(view, meshes, &DrawOptions::default())
    }

    /// Draws meshes, with options.
    pub fn draw_meshes_with(&mut self, view: &View, meshes: &MeshBatch, options: &DrawOptions) -> Result<()> {
        let result =
            self.enter(view, options, options.depth_test, |id| meshes.samples(id)).and_then(|entry| {
                let Some(([opaque, shapes], options)) = entry else {
                    return self.preparation.upload_meshes(meshes);
                };
                let subpasses = [
                    (MeshPass::Opaque, &self.passes.opaque, opaque),
                    (MeshPass::Translucent, &self.passes.shapes, shapes),
                ];
                subpasses.into_iter().try_for_each(|(pass, target, cmd)| {
                    let draw = self.preparation.prepare_meshes(target, view, meshes, pass, &options)?;
                    // SAFETY: as in `draw_with`.
                    unsafe { draw.record(cmd) }
                })
            });
        self.preparation.take_failure().and(result)
    }

    /// Draws shapes from a storage buffer.
    ///
    /// # Safety
    ///
    /// What [`Preparation::prepare_buffer`] asks of the buffer's contents.
    pub unsafe fn draw_buffer(&mut self, view: &View, buffer: &ShapeBuffer, draw: &BufferDraw) -> Result<()> {
        let uses_depth = draw.options.depth_test && (draw.depth_test || draw.depth_fade > 0.0);
        let Some(([_, cmd], options)) =
            self.enter(view, &draw.options, uses_depth, |id| draw.texture == Some(id))?
        else {
            return Ok(());
        };
        // SAFETY: as in `draw_with`; the rest is the caller's promise.
        unsafe {
            self.preparation
                .prepare_buffer(&self.passes.shapes, view, buffer, &draw.with_options(options))?
                .record(cmd)
        }
    }

    /// Renders a canvas into its own texture, ahead of this pass.
    pub fn render_canvas(&mut self, canvas: &mut Canvas) -> Result<()> {
        let result = self.preparation.render_canvas(canvas);
        self.preparation.take_failure().and(result)
    }

    /// Renders a canvas, and shows it over the whole image by its [`scaling`](Canvas::scaling).
    pub fn show_canvas(&mut self, canvas: &mut Canvas) -> Result<()> {
        let (rendered, [width, height]) = (self.render_canvas(canvas), self.size());
        let view = View::screen(width, height);
        let mut batch = self.passes.spare_batch.take().unwrap_or_else(|| self.renderer().batch());
        canvas.show(&mut batch, &view);
        let shown = self.draw(&view, &batch);
        self.passes.spare_batch.insert(batch).clear();
        rendered.and(shown)
    }

    /// A texture for [`render_to`](Self::render_to), in the same format.
    pub fn render_texture(&self, width: u32, height: u32) -> Result<RenderTexture> {
        RenderTexture::new(self.renderer(), self.passes, [width, height])
    }

    /// Draws a whole pass into a texture, ahead of this one.
    pub fn render_to(
        &mut self,
        texture: &RenderTexture,
        paint: impl FnOnce(&mut Painter) -> Result<()>,
    ) -> Result<()> {
        self.renderer().core.check_same(&texture.core, "render texture")?;
        let Preparation { renderer, frame, .. } = &mut self.preparation;
        Painter::run(renderer, frame, self.commands, self.passes, Some(texture.surface()), paint)?
    }

    /// The command buffer for your own work ahead of this pass, such as a compute dispatch. It is a primary one,
    /// outside any pass, and must be left so.
    pub fn commands_before(&mut self) -> vk::CommandBuffer {
        self.commands.primary
    }

    /// The command buffer for your own geometry, in subpass 0 of the scene pass, with the depth cleared to suit
    /// `view`. `None` if nothing of the view can show.
    pub fn opaque_commands(&mut self, view: &View) -> Result<Option<vk::CommandBuffer>> {
        Ok(self.enter(view, &DrawOptions::default(), true, |_| false)?.map(|([opaque, _], _)| opaque))
    }

    /// Readies the pass for a draw, and narrows its scissor to the image. `None` if nothing can show.
    fn enter(
        &mut self,
        view: &View,
        options: &DrawOptions,
        uses_depth: bool,
        samples: impl Fn(TextureId) -> bool,
    ) -> Result<Option<([vk::CommandBuffer; 2], DrawOptions)>> {
        let Some(((surface, buffers), camera)) = self.pass.zip(Camera::new(view)?) else { return Ok(None) };
        if surface.texture.is_some_and(samples) {
            return Err(Error::InvalidTextureUse("a render texture cannot be drawn on itself"));
        }
        let image = vk::Extent2D { width: surface.size[0], height: surface.size[1] };
        let Some((area, scissor)) =
            camera.pixels_within(None, image).zip(camera.pixels_within(options.scissor, image))
        else {
            return Ok(None);
        };
        self.passes.shapes.set_scene_depth(Some(surface.depth))?;

        let far = camera.far_depth(view);
        if uses_depth && *self.far_depth.get_or_insert(far) != far && !self.reversed_areas.contains(&area) {
            self.reversed_areas.push(area);
            let clear = vk::ClearAttachment::default()
                .aspect_mask(vk::ImageAspectFlags::DEPTH)
                .clear_value(depth_clear(far));
            // SAFETY: the area is within the image, and subpass 0 writes depth.
            unsafe {
                self.renderer().core.device.raw.cmd_clear_attachments(
                    buffers[0],
                    &[clear],
                    &[vk::ClearRect::default().rect(area).layer_count(1)],
                )
            };
        }
        Ok(Some((buffers, options.with_scissor(scissor))))
    }
}

fn depth_clear(depth: f32) -> vk::ClearValue {
    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } }
}
