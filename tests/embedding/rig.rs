//! A renderer on the engine example's device, drawing with dynamic rendering.

use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{
    gpu::{self, Gpu},
    support::*,
};

pub const SIDE: u32 = 32;
pub const EXTENT: vk::Extent2D = vk::Extent2D { width: SIDE, height: SIDE };
pub const ONE: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_1;

pub fn screen() -> View {
    View::screen(SIDE, SIDE)
}

pub fn new_gpu() -> Gpu {
    keep_drivers_loaded();
    unsafe { Gpu::new() }.unwrap()
}

pub struct Rig<'a> {
    pub gpu: &'a Gpu,
    pub renderer: Renderer,
    pub target: Target,
}

/// A frame with an image of its own.
pub struct Shot {
    pub frame: Frame,
    pub cmd: vk::CommandBuffer,
    pub image: gpu::Image,
}

/// Cleared to zero if `clears`.
pub fn attachment(image: gpu::Image, layout: Layout, clears: bool) -> vk::RenderingAttachmentInfo<'static> {
    let load = if clears { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
    vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(layout).load_op(load)
}

pub fn rendering<'a>(colors: &'a [vk::RenderingAttachmentInfo]) -> vk::RenderingInfo<'a> {
    vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1).color_attachments(colors)
}

impl<'a> Rig<'a> {
    pub fn new(gpu: &'a Gpu, choose: impl FnOnce(&mut Host)) -> Self {
        let mut host = gpu.host().with_settings(Settings::default().with_lazy_pipelines(true));
        choose(&mut host);
        let renderer = unsafe { Renderer::new(host) }.unwrap();
        Self { gpu, target: renderer.target(&unsafe { TargetDesc::dynamic(UNORM) }).unwrap(), renderer }
    }

    /// A batch with one disc that covers the image.
    pub fn flood(&self, color: Color, texture: Option<&Texture>) -> Batch {
        let mut batch = self.renderer.batch();
        batch.set_texture(texture.map(Texture::fill));
        batch.disc(Vec2::ZERO, 99.0, color);
        batch
    }

    pub fn begin(&mut self) -> Shot {
        unsafe {
            self.begin_in(
                self.gpu.command_buffer().unwrap(),
                self.gpu.image(EXTENT, UNORM, ONE, Usage::TRANSFER_SRC | Usage::SAMPLED).unwrap(),
            )
        }
    }

    pub unsafe fn begin_in(&mut self, cmd: vk::CommandBuffer, image: gpu::Image) -> Shot {
        self.gpu.device.begin_command_buffer(cmd, &Default::default()).unwrap();
        // Narrower than the engine's own barrier, which would hide any that the renderer left out.
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.handle)
            .subresource_range(range)
            .new_layout(Layout::COLOR_ATTACHMENT_OPTIMAL);
        let (stage, barrier) = (
            vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT,
            barrier.dst_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE),
        );
        self.gpu.device.cmd_pipeline_barrier(cmd, stage, stage, Default::default(), &[], &[], &[barrier]);
        Shot { frame: self.renderer.begin_frame(), cmd, image }
    }

    pub fn prepare<'s>(&'s mut self, shot: &'s Shot) -> (Preparation<'s>, &'s Target) {
        (unsafe { self.renderer.prepare(&shot.frame, shot.cmd) }.unwrap(), &self.target)
    }

    /// The draw of one batch, and the failure that the batch met while recording.
    pub fn prepare_batch(&mut self, shot: &Shot, batch: &Batch) -> (PreparedDraw, Result<()>) {
        let (mut preparation, target) = self.prepare(shot);
        (preparation.prepare_shapes(target, &screen(), batch).unwrap(), preparation.finish())
    }

    /// Records a pass that clears the shot's image.
    pub fn record_pass(&self, shot: &Shot, draws: &[PreparedDraw]) {
        let colors = [attachment(shot.image, Layout::COLOR_ATTACHMENT_OPTIMAL, true)];
        unsafe {
            self.gpu.device.cmd_begin_rendering(shot.cmd, &rendering(&colors));
            draws.iter().for_each(|draw| draw.record(shot.cmd).unwrap());
            self.gpu.device.cmd_end_rendering(shot.cmd);
        }
    }

    /// A whole frame, recorded but not submitted.
    pub fn record(&mut self, batch: &Batch) -> Shot {
        let shot = self.begin();
        let (draw, result) = self.prepare_batch(&shot, batch);
        result.unwrap();
        self.record_pass(&shot, &[draw]);
        shot
    }

    pub fn finish(&mut self, shot: Shot) -> Vec<Color> {
        unsafe {
            self.gpu.submit(shot.cmd).unwrap();
            let bytes = self.gpu.read(shot.image).unwrap();
            self.renderer.frame_completed(shot.frame);
            bytemuck::pod_collect_to_vec(&bytes)
        }
    }

    pub fn render(&mut self, batch: &Batch) -> Vec<Color> {
        let shot = self.record(batch);
        self.finish(shot)
    }
}
