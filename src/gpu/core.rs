//! What a renderer shares with everything that it made.

use std::{
    ffi::CStr,
    sync::{Arc, atomic::AtomicU64},
};

use ash::vk;
use parking_lot::Mutex;

use super::{
    buffer::{Buffer, Location},
    descriptors::{Layouts, Set, limit_texture_slots},
    device::Device,
    host::Host,
    registry::{Owner, Registry},
    resources::{Backing, FillProgram, Resident, TextureResource},
    ring::{LARGEST_CHUNK, Ring},
    timeline::Deferred,
    uploads::Uploads,
};
use crate::{
    shader_interface::TextureFlags,
    style::Filter,
    types::{Error, Result},
};

pub(crate) struct Core {
    pub textures: Registry<TextureResource>,
    pub fills: Registry<FillProgram>,
    pub uploads: Mutex<Uploads>,
    /// The array of all textures, with descriptor indexing.
    pub bindless: Option<Deferred<Mutex<Set>>>,
    pub ring: Arc<Ring>,
    pub device: Arc<Device>,
}

/// A texture that has yet to get a slot.
pub(crate) struct NewTexture {
    pub view: vk::ImageView,
    pub layout: vk::ImageLayout,
    pub size: [u32; 2],
    pub flags: TextureFlags,
    pub filter: Option<Filter>,
    pub is_translucent: bool,
    pub backing: Backing,
}

impl Core {
    /// # Safety
    ///
    /// That of `Renderer::new`.
    pub unsafe fn new(host: Host) -> Result<Arc<Self>> {
        let settings = host.settings;
        // SAFETY: the caller's promise.
        let device = unsafe { Device::new(host) }?;
        // One more, for the renderer's own blank texture.
        let capacity =
            limit_texture_slots(&device, settings.texture_capacity.min(TextureFlags::SLOT.bits()) + 1);
        let ring = Arc::new(Ring::new(&device, Layouts::new(&device, capacity)?, &settings));
        let bindless =
            device.features.descriptor_indexing.then(|| ring.layouts.textures.allocate()).transpose()?;
        Ok(Arc::new(Self {
            textures: Registry::new(&ring.timeline, capacity as usize),
            fills: Registry::new(&ring.timeline, usize::from(u16::MAX)),
            uploads: Mutex::new(Uploads::new(&ring)),
            bindless: bindless.map(|set| ring.timeline.defer(Mutex::new(set))),
            ring,
            device,
        }))
    }

    pub fn defer<T: Send>(&self, value: T) -> Deferred<T> {
        self.ring.timeline.defer(value)
    }

    /// Refuses what another renderer made.
    pub fn check_same(self: &Arc<Self>, other: &Arc<Self>, what: &'static str) -> Result<()> {
        if Arc::ptr_eq(self, other) { Ok(()) } else { Err(Error::Foreign(what)) }
    }

    /// # Safety
    ///
    /// The view can be sampled in that layout for as long as the backing lives.
    pub unsafe fn register(&self, new: NewTexture) -> Result<Owner<TextureResource>> {
        let layout = &self.ring.layouts.textures;
        self.textures.insert(|slot| {
            // SAFETY: a slot is vacant only after the frames that used it; the rest is the caller's promise.
            let set = unsafe {
                match &self.bindless {
                    Some(array) => {
                        layout.write_image(&mut array.lock(), slot, new.view, new.layout);
                        None
                    }
                    None => Some(layout.for_image(new.view, new.layout)?),
                }
            };
            Ok(TextureResource {
                word: slot
                    | (TextureFlags::PRESENT
                        | new.flags
                        | TextureFlags::NEAREST.when(new.filter == Some(Filter::Nearest)))
                    .bits(),
                size: new.size,
                last_texel: glam::UVec2::from(new.size).as_vec2() - 1.0,
                filter: new.filter,
                is_translucent: new.is_translucent.into(),
                set,
                backing: new.backing,
                upload_group: AtomicU64::new(0),
            })
        })
    }

    /// Device-local memory, for the caller to queue an upload to. `words` must not be 0.
    pub fn resident(&self, name: &'static CStr, words: usize) -> Result<Arc<Deferred<Resident>>> {
        let buffer = Buffer::new(&self.device, name, 4 * words, Location::Device)?;
        // SAFETY: the range lies in the buffer, which lives as long as the set.
        let records = unsafe {
            self.ring.layouts.records.for_buffer(*buffer.handle, 0, LARGEST_CHUNK.min(4 * words) as u64)
        }?;
        Ok(Arc::new(self.defer(Resident { records, buffer, words })))
    }

    /// Device-local memory that the next `prepare` fills with these arrays.
    pub fn upload(&self, name: &'static CStr, arrays: &[&[u32]]) -> Result<Arc<Deferred<Resident>>> {
        let resident = self.resident(name, arrays.iter().map(|array| array.len()).sum())?;
        self.uploads.lock().words(&resident, arrays)?;
        Ok(resident)
    }
}
