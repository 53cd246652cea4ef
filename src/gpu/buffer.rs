//! Buffers, and the choice of memory for them and for images.

use std::{any::Any, ffi::CStr, ptr::NonNull, sync::Arc};

use ash::vk::{self, MemoryPropertyFlags as Flags};

use super::{
    allocator::MemoryRequest,
    device::{Device, Owned},
};
use crate::types::{During, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Location {
    Device,
    /// Device memory that the CPU writes straight into.
    MappedDevice,
    /// System memory that the CPU writes.
    Upload,
    /// System memory that the CPU reads.
    Readback,
}

impl Location {
    /// The best of the allowed memory types. Mapped memory is always coherent: every buffer can have such
    /// a type, so there is no flushing to get wrong.
    fn memory_type(self, device: &Device, allowed: u32) -> Option<u32> {
        let mapped = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let (required, preferred, avoided) = match self {
            Self::Device => (Flags::empty(), Flags::DEVICE_LOCAL, Flags::HOST_VISIBLE),
            Self::MappedDevice => (mapped, Flags::DEVICE_LOCAL, Flags::HOST_CACHED),
            Self::Upload => (mapped, Flags::empty(), Flags::DEVICE_LOCAL),
            Self::Readback => (mapped, Flags::HOST_CACHED, Flags::DEVICE_LOCAL),
        };
        // The other flags mark types that need a feature.
        let ordinary = mapped | Flags::DEVICE_LOCAL | Flags::HOST_CACHED;
        let types = device.memory.memory_types_as_slice().iter().map(|kind| kind.property_flags).zip(0..);
        types
            .filter(|&(flags, index)| {
                allowed & 1 << index != 0 && flags.contains(required) && ordinary.contains(flags)
            })
            .min_by_key(|(flags, _)| (!flags.contains(preferred), flags.intersects(avoided)))
            .map(|(_, index)| index)
    }

    /// Whether the device's own memory can be mapped beyond the window of a card without resizable BAR.
    pub fn device_is_mappable(device: &Device) -> bool {
        const BAR_WINDOW: u64 = 256 << 20;
        Self::MappedDevice.memory_type(device, u32::MAX).is_some_and(|index| {
            let kind = device.memory.memory_types[index as usize];
            let heap = device.memory.memory_heaps[kind.heap_index as usize];
            kind.property_flags.contains(Flags::DEVICE_LOCAL) && heap.size > BAR_WINDOW
        })
    }
}

/// The bits of the memory types that are not device-local.
fn get_system_memory_types(device: &Device) -> u32 {
    let types = device.memory.memory_types_as_slice().iter().zip(0..);
    types.map(|(kind, index)| u32::from(!kind.property_flags.contains(Flags::DEVICE_LOCAL)) << index).sum()
}

/// A block from the allocator, which goes back when dropped.
pub(super) struct Memory {
    pub handle: vk::DeviceMemory,
    pub offset: u64,
    mapped: Option<NonNull<u8>>,
    token: Option<Box<dyn Any + Send + Sync>>,
    device: Arc<Device>,
}

// SAFETY: the pointer is to memory that this value owns, and it does nothing with it.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn new(
        device: &Arc<Device>,
        name: &'static CStr,
        requirements: vk::MemoryRequirements,
        location: Location,
        linear: bool,
    ) -> Result<Self> {
        let (name, bytes) = (name.to_str().unwrap_or_default(), requirements.size);
        let failure = |source| Error::Allocation { purpose: name, bytes, source };
        let allowed_types = requirements.memory_type_bits;
        let best_type = location
            .memory_type(device, allowed_types)
            .ok_or_else(|| failure("no memory type suits it".into()))?;
        let is_mapped = location != Location::Device;
        let allocate = |type_index: u32| {
            let requirements = requirements.memory_type_bits(1 << type_index);
            device.allocator.allocate(&MemoryRequest { name, requirements, mapped: is_mapped, linear })
        };
        // When the device's own memory is full, system memory is slower, but loses nothing.
        let retry =
            |error| match location.memory_type(device, allowed_types & get_system_memory_types(device)) {
                Some(system_type) if system_type != best_type => allocate(system_type),
                _ => Err(error),
            };
        let block = allocate(best_type).or_else(retry).map_err(failure)?;
        let (handle, offset, mapped) = (block.memory, block.offset, block.mapped);
        let memory = Self { handle, offset, mapped, token: Some(block.token), device: device.clone() };
        if is_mapped && mapped.is_none() {
            return Err(failure("the allocator did not map it".into()));
        }
        Ok(memory)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.token.take().into_iter().for_each(|token| self.device.allocator.free(token));
    }
}

pub(crate) struct Buffer {
    pub handle: Owned<vk::Buffer>,
    memory: Memory,
}

impl Buffer {
    /// `bytes` must not be 0.
    pub fn new(device: &Arc<Device>, name: &'static CStr, bytes: usize, location: Location) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let reads =
            Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let usage = reads | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes as u64).usage(usage);
        // SAFETY: the description is valid, and the new buffer is bound once, to memory that suits it.
        unsafe {
            let handle = device.own(device.raw.create_buffer(&info, None))?.named(name);
            let memory = Memory::new(
                device,
                name,
                device.raw.get_buffer_memory_requirements(*handle),
                location,
                true,
            )?;
            device
                .raw
                .bind_buffer_memory(*handle, memory.handle, memory.offset)
                .during("vkBindBufferMemory")?;
            Ok(Self { handle, memory })
        }
    }

    /// The first byte, unless it is in `Location::Device`.
    pub fn mapped(&self) -> NonNull<u8> {
        self.memory.mapped.expect("only mapped buffers are asked")
    }
}
