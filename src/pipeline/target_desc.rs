//! The attachments that a set of pipelines is built for.

use std::sync::Arc;

use ash::vk;

use crate::{
    gpu::{
        device::{Device, Owned},
        timeline::Deferred,
    },
    types::{ColorSpace, Error, Result, builders},
};

/// A subpass, or the formats of dynamic rendering. It must say what the host's pass really has.
#[non_exhaustive]
#[derive(Clone, Debug)]
pub struct TargetDesc {
    pub(super) render_pass: vk::RenderPass,
    pub(super) subpass: u32,
    own_pass: Option<OwnPass>,
    /// Of the first colour attachment, which is the one that gets written.
    pub color_format: vk::Format,
    /// Of any further colour attachments. They need the `independent_blend` feature.
    pub other_color_formats: Vec<vk::Format>,
    /// `UNDEFINED`, the default, for no depth attachment.
    pub depth_format: vk::Format,
    /// `UNDEFINED`, the default, for no stencil attachment. The stencil is never tested or written.
    pub stencil_format: vk::Format,
    /// The depth attachment is in a read-only layout, so opaque meshes cannot be drawn.
    pub read_only_depth: bool,
    /// The subpass's input attachment 0 is the scene's depth. Otherwise that depth is a sampled image.
    pub depth_input_attachment: bool,
    /// Default 1.
    pub samples: vk::SampleCountFlags,
    /// Anything but 0 is multiview, and is refused.
    pub view_mask: u32,
    /// `None` follows the colour format.
    pub color_space: Option<ColorSpace>,
}

type Attachments = ([vk::Format; 2], usize, vk::SampleCountFlags, bool);

/// A pass that the crate made. Nobody vouches for a description of it, so it is kept alive and checked.
#[derive(Clone)]
struct OwnPass {
    handle: Arc<Deferred<Owned<vk::RenderPass>>>,
    attachments: Attachments,
}

impl TargetDesc {
    /// A subpass of a render pass.
    ///
    /// # Safety
    ///
    /// The finished description matches the subpass. The render pass belongs to the renderer's device, and
    /// outlives every `target`, `precompile` and draw that uses it.
    pub unsafe fn subpass(render_pass: vk::RenderPass, subpass: u32, color_format: vk::Format) -> Self {
        Self {
            render_pass,
            subpass,
            own_pass: None,
            color_format,
            other_color_formats: Vec::new(),
            depth_format: vk::Format::UNDEFINED,
            stencil_format: vk::Format::UNDEFINED,
            read_only_depth: false,
            depth_input_attachment: false,
            samples: vk::SampleCountFlags::TYPE_1,
            view_mask: 0,
            color_space: None,
        }
    }

    /// Dynamic rendering.
    ///
    /// # Safety
    ///
    /// The renderer's device has the `dynamicRendering` feature enabled.
    pub unsafe fn dynamic(color_format: vk::Format) -> Self {
        // SAFETY: a null pass is how Vulkan names dynamic rendering.
        unsafe { Self::subpass(vk::RenderPass::null(), 0, color_format) }
    }

    builders! {
        with_other_color_formats => other_color_formats: &[vk::Format],
        with_depth_format => depth_format: vk::Format,
        with_stencil_format => stencil_format: vk::Format,
        with_read_only_depth => read_only_depth: bool,
        with_depth_input_attachment => depth_input_attachment: bool,
        with_samples => samples: vk::SampleCountFlags,
        with_view_mask => view_mask: u32,
        with_color_space => color_space: ColorSpace,
    }

    pub(crate) fn keeping(self, pass: &Arc<Deferred<Owned<vk::RenderPass>>>) -> Self {
        Self { own_pass: Some(OwnPass { handle: pass.clone(), attachments: self.attachments() }), ..self }
    }

    fn attachments(&self) -> Attachments {
        (
            [self.color_format, self.depth_format],
            self.other_color_formats.len(),
            self.samples,
            self.depth_input_attachment,
        )
    }

    pub(crate) fn has_depth(&self) -> bool {
        self.depth_format != vk::Format::UNDEFINED
    }

    pub(crate) fn can_write_depth(&self) -> bool {
        self.has_depth() && !self.read_only_depth && !self.depth_input_attachment
    }

    pub(crate) fn check(&self, device: &Device) -> Result<()> {
        use vk::FormatFeatureFlags as Feature;
        match &self.own_pass {
            Some(own) if !own.handle.is_of(device) => return Err(Error::Foreign("scene pass")),
            Some(own) if own.attachments != self.attachments() => {
                return Err(Error::UnsupportedTarget("it no longer describes its scene pass"));
            }
            _ => {}
        }
        let require = |format, feature, reason| match device.format_features(format).contains(feature) {
            true => Ok(()),
            false => Err(Error::UnsupportedFormat { format, reason }),
        };
        let blends = Feature::COLOR_ATTACHMENT | Feature::COLOR_ATTACHMENT_BLEND;
        require(
            self.color_format,
            blends,
            "cannot be blended into on this device; R8G8B8A8_UNORM always can",
        )?;
        let mut supported = device.limits().framebuffer_color_sample_counts;
        if self.has_depth() {
            require(
                self.depth_format,
                Feature::DEPTH_STENCIL_ATTACHMENT,
                "is no depth format here; D16_UNORM always is",
            )?;
            supported &= device.limits().framebuffer_depth_sample_counts;
        }
        if !(self.samples.as_raw().is_power_of_two() && supported.contains(self.samples)) {
            return Err(Error::UnsupportedSamples { requested: self.samples, supported });
        }
        let attachments = device.limits().max_color_attachments as usize;
        Error::check_limit("colour attachments", 1 + self.other_color_formats.len(), attachments)?;
        Err(Error::UnsupportedTarget(if self.view_mask != 0 {
            "multiview is not supported; draw each view on its own"
        } else if !self.other_color_formats.is_empty() && !device.features.independent_blend {
            "several colour attachments need the independentBlend feature"
        } else if self.depth_input_attachment && self.render_pass == vk::RenderPass::null() {
            "an input attachment needs a render pass; with dynamic rendering, the depth is a sampled image"
        } else {
            return Ok(());
        }))
    }
}

opaque_debug!(OwnPass);
