//! What an engine tells the renderer about its device.

use std::{any::Any, sync::Arc};

use ash::vk;

use super::allocator::Allocator;
use crate::types::builders;

/// The handles that [`Renderer::new`](crate::Renderer::new) borrows.
#[non_exhaustive]
#[derive(Clone)]
pub struct Host {
    /// Made with an API version of 1.2 or later.
    pub instance: ash::Instance,
    /// The device's adapter.
    pub physical_device: vk::PhysicalDevice,
    /// The device.
    pub device: ash::Device,
    /// The family of the graphics queue that frames go to.
    pub queue_family: u32,
    /// What the host has enabled. Default: nothing.
    pub features: Features,
    /// Where memory comes from. Default: a gpu-allocator of the crate's own.
    pub allocator: Option<Arc<dyn Allocator>>,
    /// May be null. It must not be externally synchronised.
    pub pipeline_cache: vk::PipelineCache,
    /// Dropped after the last object that the crate made. It may own the device.
    pub keep_alive: Option<Arc<dyn Any + Send + Sync>>,
    /// Budgets and choices.
    pub settings: Settings,
}

impl Host {
    /// A host with no optional feature, and default settings.
    pub fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
    ) -> Self {
        Self {
            instance: instance.clone(),
            physical_device,
            device: device.clone(),
            queue_family,
            features: Features::default(),
            allocator: None,
            pipeline_cache: vk::PipelineCache::null(),
            keep_alive: None,
            settings: Settings::default(),
        }
    }

    builders! {
        with_features => features: Features,
        with_allocator => allocator: Arc<dyn Allocator>,
        with_pipeline_cache => pipeline_cache: vk::PipelineCache,
        with_keep_alive => keep_alive: Arc<dyn Any + Send + Sync>,
        with_settings => settings: Settings,
    }
}

/// The optional parts of Vulkan that the crate can use. It needs none of them.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// The six features that [`enable`](Self::enable) sets for it. Without them, each change of texture
    /// starts a draw.
    pub descriptor_indexing: bool,
    /// For targets with several colour attachments.
    pub independent_blend: bool,
    /// For counting fragments.
    pub pipeline_statistics: bool,
    /// `VK_EXT_debug_utils`, for names and labels. It belongs to the instance, so the host sets it.
    pub debug_utils: bool,
}

impl Features {
    /// Every one.
    pub const ALL: Self = Self {
        descriptor_indexing: true,
        independent_blend: true,
        pipeline_statistics: true,
        debug_utils: true,
    };

    pub(crate) fn common_with(self, other: Self) -> Self {
        Self {
            descriptor_indexing: self.descriptor_indexing && other.descriptor_indexing,
            independent_blend: self.independent_blend && other.independent_blend,
            pipeline_statistics: self.pipeline_statistics && other.pipeline_statistics,
            debug_utils: self.debug_utils && other.debug_utils,
        }
    }

    /// What a device offers; nothing, if it is not one of the instance's or is older than Vulkan 1.2.
    pub fn supported(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Self {
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut v12);
        // SAFETY: the handle is used only after the instance has listed it.
        unsafe {
            let listed =
                instance.enumerate_physical_devices().is_ok_and(|all| all.contains(&physical_device));
            if !listed
                || instance.get_physical_device_properties(physical_device).api_version < vk::API_VERSION_1_2
            {
                return Self::default();
            }
            instance.get_physical_device_features2(physical_device, &mut all);
        }
        let mut v10 = all.features;
        Self {
            descriptor_indexing: indexing_features(&mut v10, &mut v12).iter().all(|on| **on == vk::TRUE),
            independent_blend: v10.independent_blend == vk::TRUE,
            pipeline_statistics: v10.pipeline_statistics_query == vk::TRUE,
            debug_utils: false,
        }
    }

    /// Turns these on in the structs that create a device, and turns nothing off.
    pub fn enable(self, v10: &mut vk::PhysicalDeviceFeatures, v12: &mut vk::PhysicalDeviceVulkan12Features) {
        v10.independent_blend |= vk::Bool32::from(self.independent_blend);
        v10.pipeline_statistics_query |= vk::Bool32::from(self.pipeline_statistics);
        for feature in indexing_features(v10, v12) {
            *feature |= vk::Bool32::from(self.descriptor_indexing);
        }
    }

    builders! {
        with_descriptor_indexing => descriptor_indexing: bool,
        with_independent_blend => independent_blend: bool,
        with_pipeline_statistics => pipeline_statistics: bool,
        with_debug_utils => debug_utils: bool,
    }
}

fn indexing_features<'a>(
    v10: &'a mut vk::PhysicalDeviceFeatures,
    v12: &'a mut vk::PhysicalDeviceVulkan12Features,
) -> [&'a mut vk::Bool32; 6] {
    [
        &mut v10.shader_sampled_image_array_dynamic_indexing,
        &mut v12.runtime_descriptor_array,
        &mut v12.shader_sampled_image_array_non_uniform_indexing,
        &mut v12.descriptor_binding_partially_bound,
        &mut v12.descriptor_binding_sampled_image_update_after_bind,
        &mut v12.descriptor_binding_update_unused_while_pending,
    ]
}

/// A renderer's budgets and choices.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The most bytes that the ring may hold. Default 2 GiB.
    pub ring_budget: u64,
    /// Where the ring lives.
    pub ring_memory: RingMemory,
    /// How many textures may live at once. Default 16,384; at most 65,535, and what the device allows.
    pub texture_capacity: u32,
    /// Times draws and scopes on the device. Default off.
    pub profiling: bool,
    /// With `profiling` and [`Features::pipeline_statistics`], also counts fragments. No draw may then be recorded
    /// inside a statistics query of the host's. Default off; always on in a `Headless` or a `Window`.
    pub count_fragments: bool,
    /// Builds each pipeline in the first draw that needs it, and not with its target: a quicker start, and a
    /// hitch later. Default off.
    pub lazy_pipelines: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ring_budget: 2 << 30,
            ring_memory: RingMemory::Auto,
            texture_capacity: 16_384,
            profiling: false,
            count_fragments: false,
            lazy_pipelines: false,
        }
    }
}

impl Settings {
    builders! {
        with_ring_budget => ring_budget: u64,
        with_ring_memory => ring_memory: RingMemory,
        with_texture_capacity => texture_capacity: u32,
        with_profiling => profiling: bool,
        with_count_fragments => count_fragments: bool,
        with_lazy_pipelines => lazy_pipelines: bool,
    }
}

/// Where shapes are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RingMemory {
    /// Straight into device memory where a large heap of it can be mapped; otherwise as `Staged`.
    #[default]
    Auto,
    /// Into system memory, from which `prepare` copies the new bytes to the device.
    Staged,
}

opaque_debug!(Host);
