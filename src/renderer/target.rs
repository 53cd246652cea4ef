//! Where draws go.

use std::sync::Arc;

use ash::vk;

use super::{Renderer, textures::FillShader};
use crate::{
    gpu::{core::Core, descriptors::Set, format::color_space_of, timeline::Deferred},
    pipeline::{PipelineSet, TargetDesc},
    types::{ColorSpace, Error, Result},
};

/// The pipelines for one [`TargetDesc`], in both directions of depth.
pub struct Target {
    pub(super) pipelines: Deferred<PipelineSet>,
    pub(super) scene_depth: Option<SceneDepth>,
    pub(super) core: Arc<Core>,
}

/// A single-sampled depth image for shapes to fade into. Clones are cheap.
#[derive(Clone)]
pub struct SceneDepth {
    pub(super) set: Arc<Deferred<Set>>,
    is_input_attachment: bool,
    core: Arc<Core>,
}

opaque_debug!(Target, SceneDepth);

impl Target {
    /// How colours are written to it.
    pub fn color_space(&self) -> ColorSpace {
        let desc = &self.pipelines.desc;
        desc.color_space.unwrap_or_else(|| color_space_of(desc.color_format))
    }

    /// Describes a depth image for [`set_scene_depth`](Self::set_scene_depth). Make one for each image.
    ///
    /// # Safety
    ///
    /// `view` shows the depth aspect of a single-sampled 2D image that covers the target pixel for pixel, and
    /// has input-attachment or sampled usage, as the target's description says. In every draw that reads it,
    /// it is alive and in `layout`, and its writes are visible to the fragment stage.
    pub unsafe fn scene_depth(&self, view: vk::ImageView, layout: vk::ImageLayout) -> Result<SceneDepth> {
        let (layouts, is_input_attachment) =
            (&self.core.ring.layouts, self.pipelines.desc.depth_input_attachment);
        let set_layout = if is_input_attachment { &layouts.input_depth } else { &layouts.sampled_depth };
        // SAFETY: the caller's promise.
        let set = unsafe { set_layout.for_image(view, layout) }?;
        Ok(SceneDepth { set: Arc::new(self.core.defer(set)), is_input_attachment, core: self.core.clone() })
    }

    /// Sets the depth that the draws prepared from now on fade into. It builds nothing, so it may change every frame.
    pub fn set_scene_depth(&mut self, depth: Option<&SceneDepth>) -> Result<()> {
        if let Some(depth) = depth {
            self.core.check_same(&depth.core, "scene depth")?;
            if depth.is_input_attachment != self.pipelines.desc.depth_input_attachment {
                return Err(Error::UnsupportedTarget(
                    "it reads depth in another way than this scene depth was made for",
                ));
            }
        }
        self.scene_depth = depth.cloned();
        Ok(())
    }

    /// Builds a fill shader's pipelines now. Otherwise each is built when the first draw that needs it is prepared.
    pub fn precompile(&self, shader: &FillShader) -> Result<()> {
        let program = self.core.fills.find(shader.id().0)?;
        self.pipelines.build_fill_pipelines(&program)
    }
}

impl Renderer {
    /// Builds a target, with all of its pipelines, on several threads.
    pub fn target(&self, desc: &TargetDesc) -> Result<Target> {
        desc.check(&self.core.device)?;
        let pipelines = self.core.defer(PipelineSet::new(&self.pipeline_factory, desc.clone())?);
        Ok(Target { pipelines, scene_depth: None, core: self.core.clone() })
    }
}
