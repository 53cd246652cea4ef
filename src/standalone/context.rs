//! An instance and a device of the crate's own.

use std::{
    ffi::{CStr, c_char},
    sync::{Arc, OnceLock},
};

use ash::{
    ext::debug_utils,
    khr::{portability_enumeration, portability_subset},
    vk,
};
use parking_lot::Mutex;

use super::options::GpuOptions;
use crate::{
    gpu::{
        device::device_name,
        host::{Features, Host},
    },
    types::{During, Error, Result},
};

/// Held while an instance or a device is created or destroyed. Some drivers and loaders crash if that is concurrent.
static CREATION_LOCK: Mutex<()> = Mutex::new(());
/// Destroying the last instance unloads the drivers, and NVIDIA's can be loaded only a limited number of times.
static FIRST_SYSTEM_INSTANCE: OnceLock<Arc<Instance>> = OnceLock::new();
/// The pipeline cache of the device that was destroyed last. A driver ignores one that is not compatible.
static PIPELINE_CACHE_DATA: Mutex<Vec<u8>> = Mutex::new(Vec::new());

pub(super) struct Instance {
    pub raw: ash::Instance,
    has_debug_utils: bool,
    /// Keeps the library loaded.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub entry: ash::Entry,
}

impl Drop for Instance {
    fn drop(&mut self) {
        let _guard = CREATION_LOCK.lock();
        // SAFETY: everything that was made from it holds a reference to it.
        unsafe { self.raw.destroy_instance(None) };
    }
}

struct Device {
    raw: ash::Device,
    /// Null until it has been created.
    pipeline_cache: vk::PipelineCache,
    _instance: Arc<Instance>,
}

impl Drop for Device {
    fn drop(&mut self) {
        let _guard = CREATION_LOCK.lock();
        // SAFETY: the renderer drops this after all that it made, and never while a frame is open.
        unsafe {
            if self.pipeline_cache != vk::PipelineCache::null() {
                // After a failure the next device only compiles its pipelines again.
                *PIPELINE_CACHE_DATA.lock() =
                    self.raw.get_pipeline_cache_data(self.pipeline_cache).unwrap_or_default();
                self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            }
            self.raw.destroy_device(None);
        }
    }
}

/// What a device must be able to do, besides drawing.
pub(super) struct DeviceRequirements<'a> {
    pub description: &'static str,
    pub extension: Option<&'static CStr>,
    pub suits_family: &'a dyn Fn(vk::PhysicalDevice, u32) -> bool,
}

/// A device that only has to draw.
pub(crate) fn create_headless_host(options: &GpuOptions) -> Result<Host> {
    let requirements =
        DeviceRequirements { description: "draw", extension: None, suits_family: &|_, _| true };
    Instance::new(options, &[])?.host(options, &requirements)
}

fn has_extension(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Instance {
    pub fn new(options: &GpuOptions, extensions: &[*const c_char]) -> Result<Arc<Self>> {
        let _guard = CREATION_LOCK.lock();
        // SAFETY: loading the system's Vulkan library is what every Vulkan program does.
        let entry = options
            .entry
            .clone()
            .map_or_else(|| unsafe { ash::Entry::load() }, Ok)
            .map_err(Error::NoLoader)?;
        // SAFETY: the entry is loaded.
        let listed = unsafe { entry.enumerate_instance_extension_properties(None) }
            .during("vkEnumerateInstanceExtensionProperties")?;
        let has_debug_utils = options.features.debug_utils && has_extension(&listed, debug_utils::NAME);
        // Without it the loader hides drivers that are layered over another API, such as MoltenVK.
        let has_portability = has_extension(&listed, portability_enumeration::NAME);
        let mut extensions = extensions.to_vec();
        extensions.extend(has_debug_utils.then_some(debug_utils::NAME.as_ptr()));
        extensions.extend(has_portability.then_some(portability_enumeration::NAME.as_ptr()));
        let flags = if has_portability {
            vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
        } else {
            Default::default()
        };
        let application =
            vk::ApplicationInfo::default().engine_name(c"ash-shapes").api_version(vk::API_VERSION_1_2);
        let info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_extension_names(&extensions);
        // SAFETY: the description is valid.
        match unsafe { entry.create_instance(&info, None) } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                Err(Error::NoDevice { wanted: "of any kind".into(), found: Vec::new() })
            }
            created => {
                let instance =
                    Arc::new(Self { raw: created.during("vkCreateInstance")?, has_debug_utils, entry });
                if options.entry.is_none() {
                    FIRST_SYSTEM_INSTANCE.get_or_init(|| instance.clone());
                }
                Ok(instance)
            }
        }
    }

    fn list_extensions(&self, device: vk::PhysicalDevice) -> Result<Vec<vk::ExtensionProperties>> {
        // SAFETY: this instance listed the device.
        unsafe { self.raw.enumerate_device_extension_properties(device) }
            .during("vkEnumerateDeviceExtensionProperties")
    }

    /// The best device that suits, and its queue family.
    fn choose(
        &self,
        selector: Option<&str>,
        requirements: &DeviceRequirements,
    ) -> Result<(vk::PhysicalDevice, u32)> {
        // SAFETY: the instance is alive, and listed each handle.
        let devices: Vec<_> = unsafe {
            let listed = match self.raw.enumerate_physical_devices() {
                // The loader's way to say that its drivers found nothing.
                Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
                listed => listed.during("vkEnumeratePhysicalDevices")?,
            };
            listed
                .into_iter()
                .map(|device| (device, self.raw.get_physical_device_properties(device)))
                .collect()
        };
        let is_selected = |index: usize, name: String| {
            selector.is_none_or(|selector| match selector.parse::<usize>() {
                Ok(number) if number < devices.len() || number < 10 => number == index,
                _ => name.to_lowercase().contains(&selector.to_lowercase()),
            })
        };
        let find_family = |device| -> Result<Option<u32>> {
            // SAFETY: as above.
            let families = unsafe { self.raw.get_physical_device_queue_family_properties(device) };
            let extensions = self.list_extensions(device)?;
            let can_draw =
                |family: &vk::QueueFamilyProperties| family.queue_flags.contains(vk::QueueFlags::GRAPHICS);
            let found = families
                .iter()
                .zip(0..)
                .find(|(family, index)| can_draw(family) && (requirements.suits_family)(device, *index));
            Ok(found
                .map(|(_, index)| index)
                .filter(|_| requirements.extension.is_none_or(|name| has_extension(&extensions, name))))
        };
        use vk::PhysicalDeviceType as Type;
        let rank = |kind| {
            [Type::DISCRETE_GPU, Type::INTEGRATED_GPU, Type::VIRTUAL_GPU]
                .iter()
                .take_while(|better| **better != kind)
                .count()
        };
        let candidates = devices.iter().enumerate().filter(|(index, (_, properties))| {
            properties.api_version >= vk::API_VERSION_1_2 && is_selected(*index, device_name(properties))
        });
        let mut usable = Vec::new();
        for (_, (device, properties)) in candidates {
            usable.extend(
                find_family(*device)?.map(|family| (rank(properties.device_type), (*device, family))),
            );
        }
        usable.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, choice)| choice).ok_or_else(|| {
            Error::NoDevice {
                wanted: format!(
                    "{}that can {}",
                    selector.map_or(String::new(), |name| format!("matching {name:?} ")),
                    requirements.description
                ),
                found: devices.iter().map(|(_, properties)| device_name(properties)).collect(),
            }
        })
    }

    /// Makes a device, which the host owns.
    pub fn host(self: &Arc<Self>, options: &GpuOptions, requirements: &DeviceRequirements) -> Result<Host> {
        let guard = CREATION_LOCK.lock();
        let (physical, family) = self.choose(options.device.as_deref(), requirements)?;
        let features = Features::supported(&self.raw, physical)
            .with_debug_utils(self.has_debug_utils)
            .common_with(options.features);
        let (mut v10, mut v12) = Default::default();
        features.enable(&mut v10, &mut v12);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        // A device that has this extension requires it to be enabled.
        let subset = has_extension(&self.list_extensions(physical)?, portability_subset::NAME)
            .then_some(portability_subset::NAME);
        let extensions: Vec<_> = requirements.extension.into_iter().chain(subset).map(CStr::as_ptr).collect();
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the device has this family, this extension and these features.
        let raw = unsafe {
            self.raw.create_device(physical, &info.enabled_features(&v10).push_next(&mut v12), None)
        }
        .during("vkCreateDevice")?;
        drop(guard);
        let mut device = Device { raw, pipeline_cache: vk::PipelineCache::null(), _instance: self.clone() };
        let cache_data = PIPELINE_CACHE_DATA.lock().clone();
        let cache_info = vk::PipelineCacheCreateInfo::default().initial_data(&cache_data);
        // SAFETY: the data is empty, or came from `vkGetPipelineCacheData`.
        device.pipeline_cache =
            unsafe { device.raw.create_pipeline_cache(&cache_info, None) }.during("vkCreatePipelineCache")?;
        let host = Host::new(&self.raw, physical, &device.raw, family)
            .with_pipeline_cache(device.pipeline_cache)
            .with_features(features)
            .with_settings(options.settings.with_count_fragments(true));
        Ok(host.with_keep_alive(Arc::new(device)))
    }
}
