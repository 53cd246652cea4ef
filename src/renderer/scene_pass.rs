//! The two-subpass render pass whose shapes read the scene's depth as an input attachment.

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::Renderer;
use crate::{
    gpu::{device::Owned, timeline::Deferred},
    pipeline::TargetDesc,
    types::{Error, Result, builders},
};

/// What a [`ScenePass`] draws into.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScenePassDesc {
    /// Of the colour attachments.
    pub color_format: vk::Format,
    /// Of the depth attachments. It may have a stencil.
    pub depth_format: vk::Format,
    /// Default 1.
    pub samples: vk::SampleCountFlags,
    /// The layout in which the single-sampled colour is left. Default `SHADER_READ_ONLY_OPTIMAL`.
    pub final_layout: Layout,
}

impl ScenePassDesc {
    /// With one sample.
    pub const fn new(color_format: vk::Format, depth_format: vk::Format) -> Self {
        Self {
            color_format,
            depth_format,
            samples: vk::SampleCountFlags::TYPE_1,
            final_layout: Layout::SHADER_READ_ONLY_OPTIMAL,
        }
    }

    builders! {
        with_samples => samples: vk::SampleCountFlags,
        with_final_layout => final_layout: Layout,
    }

    fn target(&self, render_pass: vk::RenderPass, subpass: u32) -> TargetDesc {
        // SAFETY: it describes the pass below; those who hand it on pass on the rest of the contract.
        let desc = unsafe { TargetDesc::subpass(render_pass, subpass, self.color_format) };
        desc.with_depth_format(self.depth_format)
            .with_samples(self.samples)
            .with_depth_input_attachment(subpass == 1)
    }
}

/// A render pass that clears, draws the opaque scene in subpass 0, and draws shapes in subpass 1, where they
/// test against the depth and fade into it.
///
/// Its attachments are the colour and the depth; then, with MSAA, the resolved colour and the resolved depth.
/// The last of them is the input attachment, in [`DEPTH_LAYOUT`](Self::DEPTH_LAYOUT). Only the single-sampled
/// colour is stored. It waits for earlier uses of them, and fragment shaders and transfers wait for it.
pub struct ScenePass {
    handle: Arc<Deferred<Owned<vk::RenderPass>>>,
    desc: ScenePassDesc,
}

opaque_debug!(ScenePass);

impl ScenePass {
    /// The layout in which subpass 1 reads the depth.
    pub const DEPTH_LAYOUT: Layout = Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL;

    /// For the host's framebuffers and pipelines. Once this is dropped it lives until the open frames complete.
    pub fn handle(&self) -> vk::RenderPass {
        ***self.handle
    }

    /// Subpass 0, for opaque meshes.
    pub fn opaque_target(&self) -> TargetDesc {
        self.desc.target(self.handle(), 0).keeping(&self.handle)
    }

    /// Subpass 1, for shapes and translucent meshes.
    pub fn shape_target(&self) -> TargetDesc {
        self.desc.target(self.handle(), 1).keeping(&self.handle)
    }
}

pub(super) fn attachment_reference(index: u32, layout: Layout) -> vk::AttachmentReference2<'static> {
    vk::AttachmentReference2::default().attachment(index).layout(layout)
}

/// A stage and its accesses.
pub(super) type Usage = (Stage, Access);

pub(super) fn dependency(
    [from, to]: [u32; 2],
    before: Usage,
    after: Usage,
) -> vk::SubpassDependency2<'static> {
    let dependency = vk::SubpassDependency2::default().src_subpass(from).dst_subpass(to);
    dependency
        .src_stage_mask(before.0)
        .src_access_mask(before.1)
        .dst_stage_mask(after.0)
        .dst_access_mask(after.1)
}

impl Renderer {
    /// Builds the pass that depth fade needs, for hosts that have none of their own.
    pub fn scene_pass(&self, desc: &ScenePassDesc) -> Result<ScenePass> {
        self.scene_pass_with(desc, vk::AttachmentLoadOp::CLEAR)
    }

    pub(crate) fn scene_pass_with(
        &self,
        desc: &ScenePassDesc,
        depth_load: vk::AttachmentLoadOp,
    ) -> Result<ScenePass> {
        let device = &self.core.device;
        if desc.depth_format == vk::Format::UNDEFINED || desc.depth_format == vk::Format::S8_UINT {
            return Err(Error::UnsupportedFormat {
                format: desc.depth_format,
                reason: "has no depth; D16_UNORM always works",
            });
        }
        let color_layouts = [
            Layout::GENERAL,
            Layout::COLOR_ATTACHMENT_OPTIMAL,
            Layout::SHADER_READ_ONLY_OPTIMAL,
            Layout::TRANSFER_SRC_OPTIMAL,
            Layout::PRESENT_SRC_KHR,
        ];
        if !color_layouts.contains(&desc.final_layout) {
            return Err(Error::UnsupportedTarget(
                "its colour can be left general, or ready to attach, sample, copy or present",
            ));
        }
        desc.target(vk::RenderPass::null(), 0).check(device)?;

        use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};
        let (one, drawn) = (vk::SampleCountFlags::TYPE_1, Layout::COLOR_ATTACHMENT_OPTIMAL);
        let attachment = |format, samples, load, store, layout| {
            let attachment =
                vk::AttachmentDescription2::default().format(format).samples(samples).final_layout(layout);
            attachment.load_op(load).store_op(store).stencil_load_op(load).stencil_store_op(Store::DONT_CARE)
        };
        let depth = |samples, load| {
            attachment(desc.depth_format, samples, load, Store::DONT_CARE, ScenePass::DEPTH_LAYOUT)
        };
        let result = |load| attachment(desc.color_format, one, load, Store::STORE, desc.final_layout);
        let attachments = match desc.samples == one {
            true => vec![result(Load::CLEAR), depth(one, depth_load)],
            false => vec![
                attachment(desc.color_format, desc.samples, Load::CLEAR, Store::DONT_CARE, drawn),
                depth(desc.samples, depth_load),
                result(Load::DONT_CARE),
                depth(one, Load::DONT_CARE),
            ],
        };

        let (color, resolved_color) = ([attachment_reference(0, drawn)], [attachment_reference(2, drawn)]);
        let [written_depth, resolved_depth] =
            [1, 3].map(|index| attachment_reference(index, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL));
        let tested_depth = attachment_reference(1, ScenePass::DEPTH_LAYOUT);
        let input = [attachment_reference(attachments.len() as u32 - 1, ScenePass::DEPTH_LAYOUT)
            .aspect_mask(vk::ImageAspectFlags::DEPTH)];
        // The one mode that every device has.
        let mut resolve = vk::SubpassDescriptionDepthStencilResolve::default()
            .depth_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .stencil_resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .depth_stencil_resolve_attachment(&resolved_depth);
        // SwiftShader resolves depth between subpasses only if there is a list of colour resolves.
        let unresolved = [attachment_reference(vk::ATTACHMENT_UNUSED, drawn)];
        let subpass = vk::SubpassDescription2::default().color_attachments(&color);
        let mut opaque = subpass.depth_stencil_attachment(&written_depth);
        let mut shapes = subpass.depth_stencil_attachment(&tested_depth).input_attachments(&input);
        if desc.samples != one {
            opaque = opaque.resolve_attachments(&unresolved).push_next(&mut resolve);
            shapes = shapes.resolve_attachments(&resolved_color);
        }

        // A depth resolve runs in the colour-output stage.
        let stages =
            Stage::COLOR_ATTACHMENT_OUTPUT | Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
        let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
        let reads = Access::COLOR_ATTACHMENT_READ
            | Access::DEPTH_STENCIL_ATTACHMENT_READ
            | Access::INPUT_ATTACHMENT_READ;
        let (drawing, readers) =
            ((stages | Stage::FRAGMENT_SHADER, writes | reads), Stage::FRAGMENT_SHADER | Stage::TRANSFER);
        let dependencies = [
            dependency([vk::SUBPASS_EXTERNAL, 0], (stages | readers, writes), drawing),
            dependency([vk::SUBPASS_EXTERNAL, 1], (stages | readers, writes), drawing),
            dependency([0, 1], (stages, writes), drawing).dependency_flags(vk::DependencyFlags::BY_REGION),
            dependency(
                [1, vk::SUBPASS_EXTERNAL],
                (drawing.0, writes),
                (stages | readers, Access::SHADER_READ | Access::TRANSFER_READ),
            ),
        ];
        let subpasses = [opaque, shapes];
        let info = vk::RenderPassCreateInfo2::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        // SAFETY: the formats and the sample count were checked.
        let handle =
            device.own(unsafe { device.raw.create_render_pass2(&info, None) })?.named(c"ash-shapes scene");
        Ok(ScenePass { handle: Arc::new(self.core.defer(handle)), desc: *desc })
    }
}
