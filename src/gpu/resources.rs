//! What batches refer to, and must keep alive.

use std::{
    any::Any,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicU64},
    },
};

use ash::vk;
use parking_lot::Mutex;

use super::{buffer::Buffer, descriptors::Set, device::Owned, image::Image, registry::Resource};
use crate::{
    shader_interface::{TEXTURE_WRAP_SHIFT, TextureFlags, fill_file::NamedModule},
    style::{Filter, Wrap},
};

pub(crate) struct TextureResource {
    /// Its slot, and the `TextureFlags` of a use that asks for nothing else.
    pub word: u32,
    pub size: [u32; 2],
    pub last_texel: glam::Vec2,
    pub filter: Option<Filter>,
    /// Some texel is neither clear nor opaque, so a mesh with it has to blend.
    pub is_translucent: AtomicBool,
    /// A set for it alone, without descriptor indexing.
    pub set: Option<Set>,
    pub backing: Backing,
    /// Lets `prepare` tell whether a texture is twice in one group of uploads.
    pub upload_group: AtomicU64,
}

pub(crate) enum Backing {
    Pixels(Image),
    Rendered(Image),
    Host { _keep_alive: Option<Arc<dyn Any + Send + Sync>> },
}

impl TextureResource {
    /// The texture word for one use of it.
    #[inline]
    pub fn word(&self, wrap: Wrap, filter: Option<Filter>) -> u32 {
        let word = self.word | (wrap as u32) << TEXTURE_WRAP_SHIFT;
        match filter {
            None => word,
            Some(Filter::Nearest) => word | TextureFlags::NEAREST.bits(),
            Some(Filter::Linear) => word & !TextureFlags::NEAREST.bits(),
        }
    }

    /// `None` with descriptor indexing.
    pub fn get_set_handle(&self) -> Option<vk::DescriptorSet> {
        self.set.as_ref().map(|set| set.handle)
    }

    /// `None` for a host's image.
    pub fn view(&self) -> Option<vk::ImageView> {
        self.image().map(|image| *image.view)
    }

    pub fn image(&self) -> Option<&Image> {
        match &self.backing {
            Backing::Pixels(image) | Backing::Rendered(image) => Some(image),
            Backing::Host { .. } => None,
        }
    }
}

impl Resource for TextureResource {
    const NAME: &'static str = "texture";
    const PLURAL: &'static str = "live textures, with the renderer's own one";
}

/// A fill shader's modules, and the pipelines that have been built from them.
pub(crate) struct FillProgram {
    pub modules: Vec<NamedModule>,
    pub pipelines: Mutex<Vec<FillPipeline>>,
}

pub(crate) struct FillPipeline {
    /// Dead once the target is dropped and its frames have finished.
    pub target: Weak<()>,
    pub key_index: usize,
    pub handle: Owned<vk::Pipeline>,
}

impl Resource for FillProgram {
    const NAME: &'static str = "fill shader";
    const PLURAL: &'static str = "live fill shaders";
}

/// Words in device-local memory that never change: a mesh, or a page of a retained batch.
pub(crate) struct Resident {
    pub records: Set,
    pub buffer: Buffer,
    pub words: usize,
}
