//! The scene pass, and the attachments that go with one size of image.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};

use crate::{
    batch::Batch,
    gpu::{
        core::Core,
        device::Owned,
        image::{Image, ImageDesc, framebuffer},
        timeline::Deferred,
    },
    renderer::{
        Renderer,
        scene_pass::{ScenePass, ScenePassDesc},
        target::{SceneDepth, Target},
        textures::{READ_LAYOUT, Texture},
    },
    style::TextureId,
    types::Result,
};

pub(super) struct Passes {
    pub desc: ScenePassDesc,
    pub main: ScenePass,
    /// These differ from it only in final layouts and clears, and so share its pipelines and framebuffers.
    to_texture: ScenePass,
    flat_main: ScenePass,
    flat_to_texture: ScenePass,
    pub opaque: Target,
    pub shapes: Target,
    /// For showing a canvas.
    pub spare_batch: Option<Batch>,
}

impl Passes {
    pub fn new(
        renderer: &Renderer,
        format: vk::Format,
        samples: vk::SampleCountFlags,
        final_layout: vk::ImageLayout,
    ) -> Result<Self> {
        // Every device has one of the two.
        let has_float = renderer
            .core
            .device
            .format_features(vk::Format::D32_SFLOAT)
            .contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
        let depth_format = if has_float { vk::Format::D32_SFLOAT } else { vk::Format::X8_D24_UNORM_PACK32 };
        let desc =
            ScenePassDesc::new(format, depth_format).with_samples(samples).with_final_layout(final_layout);
        let (main, texture_desc) = (renderer.scene_pass(&desc)?, desc.with_final_layout(READ_LAYOUT));
        Ok(Self {
            opaque: renderer.target(&main.opaque_target())?,
            shapes: renderer.target(&main.shape_target())?,
            desc,
            main,
            to_texture: renderer.scene_pass(&texture_desc)?,
            flat_main: renderer.scene_pass_with(&desc, vk::AttachmentLoadOp::DONT_CARE)?,
            flat_to_texture: renderer.scene_pass_with(&texture_desc, vk::AttachmentLoadOp::DONT_CARE)?,
            spare_batch: None,
        })
    }

    /// A frame that does not use the depth does not pay for clearing it.
    pub fn to_begin(&self, surface: &Surface, uses_depth: bool) -> &ScenePass {
        match (surface.texture.is_some(), uses_depth) {
            (false, true) => &self.main,
            (true, true) => &self.to_texture,
            (false, false) => &self.flat_main,
            (true, false) => &self.flat_to_texture,
        }
    }
}

/// A framebuffer for each of some colour images, which share the other attachments.
pub(super) struct Stage {
    attachments: Deferred<(Vec<Owned<vk::Framebuffer>>, Vec<Image>)>,
    depth: SceneDepth,
    size: [u32; 2],
}

/// Where one pass draws.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub framebuffer: vk::Framebuffer,
    pub depth: &'a SceneDepth,
    pub size: [u32; 2],
    pub texture: Option<TextureId>,
}

impl Stage {
    /// # Safety
    ///
    /// The views are colour attachments of this size, in the passes' format, and outlive the frames that use them.
    pub unsafe fn new(
        core: &Core,
        passes: &Passes,
        size: [u32; 2],
        colors: &[vk::ImageView],
    ) -> Result<Self> {
        let ScenePassDesc { color_format, depth_format, samples, .. } = passes.desc;
        let image = |name, format, usage, samples| {
            Image::new(&core.device, ImageDesc { samples, ..ImageDesc::new(name, size, format, usage) })
        };
        let depth_usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::INPUT_ATTACHMENT;
        let depth = image(c"ash-shapes depth", depth_format, depth_usage, vk::SampleCountFlags::TYPE_1)?;
        let mut images = Vec::new();
        if samples != vk::SampleCountFlags::TYPE_1 {
            images.push(image(c"ash-shapes MSAA colour", color_format, Usage::COLOR_ATTACHMENT, samples)?);
            images.push(image(
                c"ash-shapes MSAA depth",
                depth_format,
                Usage::DEPTH_STENCIL_ATTACHMENT,
                samples,
            )?);
        }
        let framebuffer = |color: &vk::ImageView| {
            let views: Vec<_> = images.iter().map(|image| *image.view).chain([*color, *depth.view]).collect();
            // SAFETY: they are in the pass's order; the rest is the caller's promise.
            unsafe { framebuffer(&core.device, passes.main.handle(), &views, size) }
        };
        let framebuffers = colors.iter().map(framebuffer).collect::<Result<_>>()?;
        // SAFETY: it is these framebuffers' input attachment.
        let scene_depth = unsafe { passes.shapes.scene_depth(*depth.view, ScenePass::DEPTH_LAYOUT) }?;
        images.push(depth);
        Ok(Self { attachments: core.defer((framebuffers, images)), depth: scene_depth, size })
    }

    pub fn surface(&self, index: usize) -> Surface<'_> {
        Surface {
            framebuffer: *self.attachments.0[index],
            depth: &self.depth,
            size: self.size,
            texture: None,
        }
    }
}

/// An image with its own depth, which [`Painter::render_to`](crate::Painter::render_to) draws into: a second
/// camera's view.
pub struct RenderTexture {
    stage: Stage,
    texture: Texture,
    pub(super) core: Arc<Core>,
}

opaque_debug!(RenderTexture);

impl RenderTexture {
    pub(super) fn new(renderer: &Renderer, passes: &Passes, size: [u32; 2]) -> Result<Self> {
        let texture = renderer.rendered_texture(size, passes.desc.color_format)?;
        let view = texture.owner.0.view();
        // SAFETY: the texture was made for this, and is kept beside the stage.
        let stage = unsafe { Stage::new(&renderer.core, passes, size, view.as_slice()) }?;
        Ok(Self { stage, texture, core: renderer.core.clone() })
    }

    /// What was last drawn into it; transparent at first.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    pub(super) fn surface(&self) -> Surface<'_> {
        Surface { texture: Some(self.texture.id()), ..self.stage.surface(0) }
    }
}
