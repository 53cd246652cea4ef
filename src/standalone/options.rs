use ash::vk;

use crate::{
    gpu::host::{Features, Settings},
    types::{ColorSpace, builders},
};

/// Choices for a [`Headless`](crate::Headless) or a `Window`.
#[non_exhaustive]
#[derive(Clone)]
pub struct GpuOptions {
    /// A device's index, or a part of its name in any case. Default: a discrete GPU, else the best there is.
    pub device: Option<String>,
    /// MSAA, for meshes: shapes are smooth without it. Default 1.
    pub samples: vk::SampleCountFlags,
    /// How many frames the device may be behind, from 1 to 8. Default 2.
    pub frames_in_flight: u32,
    /// The features that may be used where the device has them. Default: all.
    pub features: Features,
    /// The renderer's settings. The default has lazy pipelines.
    pub settings: Settings,
    /// For a window. One that the surface lacks gives way to `FIFO`, the default.
    pub present_mode: vk::PresentModeKHR,
    /// For a window: where colours blend. Default `Encoded`, as in a browser.
    pub color_space: ColorSpace,
    /// A Vulkan loader. Default: the system's.
    pub entry: Option<ash::Entry>,
}

opaque_debug!(GpuOptions);

impl Default for GpuOptions {
    fn default() -> Self {
        Self {
            device: None,
            samples: vk::SampleCountFlags::TYPE_1,
            frames_in_flight: 2,
            features: Features::ALL,
            settings: Settings::default().with_lazy_pipelines(true),
            present_mode: vk::PresentModeKHR::FIFO,
            color_space: ColorSpace::Encoded,
            entry: None,
        }
    }
}

impl GpuOptions {
    builders! {
        with_device => device: String,
        with_samples => samples: vk::SampleCountFlags,
        with_frames_in_flight => frames_in_flight: u32,
        with_features => features: Features,
        with_settings => settings: Settings,
        with_present_mode => present_mode: vk::PresentModeKHR,
        with_color_space => color_space: ColorSpace,
        with_entry => entry: ash::Entry,
    }
}
