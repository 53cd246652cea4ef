//! Where memory comes from.

use std::{
    any::Any,
    error::Error,
    ptr::NonNull,
    sync::{Mutex, PoisonError},
};

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{self, Allocation, AllocationCreateDesc, AllocationScheme},
};

/// A source of device memory. A `Mutex` round gpu-allocator's own is one; a VMA host writes two calls.
///
/// # Safety
///
/// A block must meet its request, and stay valid, mapped and apart from all others until it is freed.
pub unsafe trait Allocator: Send + Sync {
    /// Finds memory. The crate binds it.
    fn allocate(&self, request: &MemoryRequest) -> Result<MemoryBlock, Box<dyn Error + Send + Sync>>;

    /// Takes back the [`token`](MemoryBlock::token) of a block that the device no longer uses.
    fn free(&self, token: Box<dyn Any + Send + Sync>);
}

/// What an [`Allocator`] is asked for.
#[non_exhaustive]
#[derive(Clone, Copy, Debug)]
pub struct MemoryRequest {
    /// What it is for.
    pub name: &'static str,
    /// With one memory type, which the crate has chosen.
    pub requirements: vk::MemoryRequirements,
    /// Whether it must be mapped.
    pub mapped: bool,
    /// A buffer, as against an optimally tiled image.
    pub linear: bool,
}

/// What an [`Allocator`] answers.
#[derive(Debug)]
pub struct MemoryBlock {
    /// The memory that the block is a part of.
    pub memory: vk::DeviceMemory,
    /// Where in it the block starts.
    pub offset: u64,
    /// The block's first byte, if it is mapped.
    pub mapped: Option<NonNull<u8>>,
    /// Whatever the allocator needs to free it.
    pub token: Box<dyn Any + Send + Sync>,
}

// SAFETY: gpu-allocator meets the requirements, and keeps every host-visible block mapped.
unsafe impl Allocator for Mutex<vulkan::Allocator> {
    fn allocate(&self, request: &MemoryRequest) -> Result<MemoryBlock, Box<dyn Error + Send + Sync>> {
        let allocation =
            self.lock().unwrap_or_else(PoisonError::into_inner).allocate(&AllocationCreateDesc {
                name: request.name,
                requirements: request.requirements,
                location: MemoryLocation::Unknown,
                linear: request.linear,
                allocation_scheme: AllocationScheme::GpuAllocatorManaged,
            })?;
        Ok(MemoryBlock {
            // SAFETY: the handle is only bound to, and is never freed or mapped by this crate.
            memory: unsafe { allocation.memory() },
            offset: allocation.offset(),
            mapped: allocation.mapped_ptr().map(NonNull::cast),
            token: Box::new(allocation),
        })
    }

    fn free(&self, token: Box<dyn Any + Send + Sync>) {
        if let Ok(allocation) = token.downcast::<Allocation>() {
            // It fails only for another allocator's block, which there is then no way to free.
            let _ = self.lock().unwrap_or_else(PoisonError::into_inner).free(*allocation);
        }
    }
}
