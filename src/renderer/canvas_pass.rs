//! Renders a canvas into its own image.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use super::{
    Renderer,
    options::DrawOptions,
    preparation::Preparation,
    scene_pass::{attachment_reference, dependency},
    target::Target,
    textures::READ_LAYOUT,
};
use crate::{
    canvas::Canvas,
    gpu::image::framebuffer,
    pipeline::TargetDesc,
    types::{ColorSpace, Error, Result, View},
};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// Shared by all canvases, and built with the first.
pub(super) struct CanvasPass {
    handle: vk::RenderPass,
    target: Target,
}

impl Renderer {
    /// A pixel-exact canvas of this size.
    pub fn canvas(&self, width: u32, height: u32) -> Result<Canvas> {
        let texture = self.rendered_texture([width, height], FORMAT)?.owner;
        let view = texture.0.view();
        // SAFETY: the view has the pass's format, and the canvas keeps both.
        let framebuffer = unsafe {
            framebuffer(&self.core.device, self.canvas_pass()?.handle, view.as_slice(), [width, height])
        }?;
        // Its default background is opaque.
        texture.0.is_translucent.store(false, Relaxed);
        Ok(Canvas::new(self.batch(), texture, self.core.defer(framebuffer)))
    }

    fn canvas_pass(&self) -> Result<Arc<CanvasPass>> {
        let mut slot = self.canvas_pass.lock();
        if let Some(pass) = &*slot {
            return Ok(pass.clone());
        }
        let attachment =
            vk::AttachmentDescription2::default().format(FORMAT).samples(vk::SampleCountFlags::TYPE_1);
        let attachments = [attachment.initial_layout(READ_LAYOUT).final_layout(READ_LAYOUT)];
        let color = [attachment_reference(0, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)];
        let subpasses = [vk::SubpassDescription2::default().color_attachments(&color)];
        let drawing =
            (Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE);
        let reading = (Stage::FRAGMENT_SHADER, Access::SHADER_READ);
        let dependencies = [
            dependency([vk::SUBPASS_EXTERNAL, 0], reading, drawing),
            dependency([0, vk::SUBPASS_EXTERNAL], drawing, reading),
        ];
        let info = vk::RenderPassCreateInfo2::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        let device = &self.core.device;
        // SAFETY: every device can draw to this format, and the target keeps the pass.
        let (handle, desc) = unsafe {
            let pass = Arc::new(self.core.defer(device.own(device.raw.create_render_pass2(&info, None))?));
            (***pass, TargetDesc::subpass(***pass, 0, FORMAT).keeping(&pass))
        };
        Ok(slot.insert(Arc::new(CanvasPass { handle, target: self.target(&desc)? })).clone())
    }
}

impl Preparation<'_> {
    /// Renders a canvas into its own texture, in a render pass of its own, and ends the canvas's frame. That changes
    /// the state that [`PreparedDraw::record`](crate::PreparedDraw::record) does.
    pub fn render_canvas(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.renderer.core.check_same(&canvas.core, "canvas")?;
        let (pass, [width, height], cmd) = (self.renderer.canvas_pass()?, canvas.size(), self.cmd);
        if canvas.batch.textures.contains(canvas.texture().0) {
            canvas.end_frame()?;
            return Err(Error::InvalidTextureUse("a canvas cannot be drawn on itself"));
        }
        let options = DrawOptions::default().with_label("ash-shapes canvas").with_time(canvas.time);
        let draw =
            self.prepare_shapes_with(&pass.target, &View::screen(width, height), &canvas.batch, &options);
        self.record_barrier();

        let (device, area) =
            (&self.renderer.core.device.raw, vk::Rect2D::from(vk::Extent2D { width, height }));
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass.handle)
            .framebuffer(**canvas.framebuffer)
            .render_area(area);
        // SAFETY: `cmd` is outside any pass. The image's first upload, which gave it its layout, came before this.
        let result = unsafe {
            device.cmd_begin_render_pass(cmd, &begin, vk::SubpassContents::INLINE);
            if let Some(color) = canvas.clear_color() {
                let clear_value = vk::ClearValue {
                    color: vk::ClearColorValue { float32: color.premultiplied(ColorSpace::Encoded) },
                };
                let clear = vk::ClearAttachment {
                    aspect_mask: vk::ImageAspectFlags::COLOR,
                    color_attachment: 0,
                    clear_value,
                };
                device.cmd_clear_attachments(
                    cmd,
                    &[clear],
                    &[vk::ClearRect::default().rect(area).layer_count(1)],
                );
            }
            let result = draw.and_then(|draw| draw.record(cmd));
            device.cmd_end_render_pass(cmd);
            result
        };
        self.defer_failure(canvas.end_frame());
        result
    }
}
