//! The borrowed device, and handles that destroy themselves.

use std::{
    any::Any,
    ffi::CStr,
    ops::Deref,
    sync::{Arc, Mutex},
};

use ash::{ext::debug_utils, prelude::VkResult, vk};
use gpu_allocator::{AllocationSizes, vulkan};

use super::{
    allocator::Allocator,
    host::{Features, Host},
};
use crate::types::{During, Error, Result};

pub(crate) struct Device {
    pub raw: ash::Device,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub features: Features,
    pub pipeline_cache: vk::PipelineCache,
    pub debug: Option<debug_utils::Device>,
    pub allocator: Arc<dyn Allocator>,
    /// Last, since it may destroy the device.
    _keep_alive: Option<Arc<dyn Any + Send + Sync>>,
}

impl Device {
    /// # Safety
    ///
    /// That of `Renderer::new`.
    pub unsafe fn new(host: Host) -> Result<Arc<Self>> {
        let (instance, physical) = (host.instance, host.physical_device);
        // SAFETY: the host vouches for both handles.
        let (properties, memory) = unsafe {
            (
                instance.get_physical_device_properties(physical),
                instance.get_physical_device_memory_properties(physical),
            )
        };
        if properties.api_version < vk::API_VERSION_1_2 {
            return Err(Error::NoDevice {
                wanted: "as the host's".into(),
                found: vec![device_name(&properties)],
            });
        }
        let allocator = match host.allocator {
            Some(allocator) => allocator,
            None => own_allocator(&instance, physical, &host.device)?,
        };
        Ok(Arc::new(Self {
            debug: host.features.debug_utils.then(|| debug_utils::Device::new(&instance, &host.device)),
            raw: host.device,
            instance,
            physical,
            properties,
            memory,
            features: host.features,
            pipeline_cache: host.pipeline_cache,
            allocator,
            _keep_alive: host.keep_alive,
        }))
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.properties.limits
    }

    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // Later formats belong to extensions, and asking about one that is not enabled is invalid.
        if !(1..=vk::Format::ASTC_12X12_SRGB_BLOCK.as_raw()).contains(&format.as_raw()) {
            return vk::FormatFeatureFlags::empty();
        }
        // SAFETY: the adapter is alive, and the format is one of Vulkan 1.0.
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format) }
            .optimal_tiling_features
    }

    /// Takes ownership of what a `vkCreate*` call on this device returned.
    pub fn own<H: Destroy>(self: &Arc<Self>, created: VkResult<H>) -> Result<Owned<H>> {
        Ok(Owned { handle: created.during(H::CREATE)?, device: self.clone() })
    }
}

pub(crate) fn device_name(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

fn own_allocator(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: &ash::Device,
) -> Result<Arc<dyn Allocator>> {
    // Blocks start small, as befits a guest. Large chunks get memory of their own, and so give it back.
    const FIRST_BLOCK: u64 = 4 << 20;
    const LARGEST_BLOCK: u64 = 64 << 20;
    let allocator = vulkan::Allocator::new(&vulkan::AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: AllocationSizes::new(FIRST_BLOCK, FIRST_BLOCK)
            .with_max_device_memblock_size(LARGEST_BLOCK),
    });
    let failure = |source| Error::Allocation { purpose: "the allocator", bytes: 0, source: Box::new(source) };
    Ok(Arc::new(Mutex::new(allocator.map_err(failure)?)))
}

/// A kind of Vulkan object that a device creates and destroys.
pub(crate) trait Destroy: vk::Handle + Copy {
    const CREATE: &'static str;

    /// # Safety
    ///
    /// `device` made it, and nothing uses it any more.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyable {
    ($($handle:ident $destroy:ident $create:literal,)*) => {$(
        impl Destroy for vk::$handle {
            const CREATE: &'static str = $create;

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

destroyable! {
    Buffer destroy_buffer "vkCreateBuffer",
    CommandPool destroy_command_pool "vkCreateCommandPool",
    DescriptorPool destroy_descriptor_pool "vkCreateDescriptorPool",
    DescriptorSetLayout destroy_descriptor_set_layout "vkCreateDescriptorSetLayout",
    Fence destroy_fence "vkCreateFence",
    Framebuffer destroy_framebuffer "vkCreateFramebuffer",
    Image destroy_image "vkCreateImage",
    ImageView destroy_image_view "vkCreateImageView",
    Pipeline destroy_pipeline "vkCreateGraphicsPipelines",
    PipelineCache destroy_pipeline_cache "vkCreatePipelineCache",
    PipelineLayout destroy_pipeline_layout "vkCreatePipelineLayout",
    QueryPool destroy_query_pool "vkCreateQueryPool",
    RenderPass destroy_render_pass "vkCreateRenderPass2",
    Sampler destroy_sampler "vkCreateSampler",
    Semaphore destroy_semaphore "vkCreateSemaphore",
    ShaderModule destroy_shader_module "vkCreateShaderModule",
}

/// Destroys its handle when dropped. Whatever a frame may use goes inside a `Deferred` as well.
pub(crate) struct Owned<H: Destroy> {
    handle: H,
    device: Arc<Device>,
}

impl<H: Destroy> Owned<H> {
    pub fn is_of(&self, device: &Device) -> bool {
        std::ptr::eq(&*self.device, device)
    }

    /// Gives it a name in debuggers.
    pub fn named(self, name: &CStr) -> Self {
        if let Some(debug) = &self.device.debug {
            let info =
                vk::DebugUtilsObjectNameInfoEXT::default().object_handle(self.handle).object_name(name);
            // SAFETY: the handle is alive, and not yet shared. Failing to name it does no harm.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
        self
    }
}

impl<H: Destroy> Deref for Owned<H> {
    type Target = H;

    fn deref(&self) -> &H {
        &self.handle
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: this device made it, and its owners outlive the frames that use it.
        unsafe { self.handle.destroy(&self.device.raw) }
    }
}
