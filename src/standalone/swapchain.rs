//! A window's surface, and the images that are presented to it.

use std::{any::Any, sync::Arc};

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::{context::Instance, engine::Engine, options::GpuOptions, stage::Stage};
use crate::{
    gpu::format::color_space_of,
    gpu::{
        device::{Device, Owned},
        image::view_of,
    },
    types::{ColorSpace, During, Error, Result},
};

pub(super) struct WindowSurface {
    handle: vk::SurfaceKHR,
    calls: khr::surface::Instance,
    pub instance: Arc<Instance>,
    _window: Box<dyn Any + Send + Sync>,
}

impl WindowSurface {
    pub fn new(
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
        options: &GpuOptions,
    ) -> Result<Self> {
        let window = Box::new(window);
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let instance = Instance::new(
            options,
            ash_window::enumerate_required_extensions(display).during("choosing a surface extension")?,
        )?;
        // SAFETY: the instance has the extensions, and the surface keeps the window.
        let handle =
            unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
                .during("creating the surface")?;
        Ok(Self {
            handle,
            calls: khr::surface::Instance::new(&instance.entry, &instance.raw),
            instance,
            _window: window,
        })
    }

    pub fn suits(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device is this instance's, and has the family.
        unsafe { self.calls.get_physical_device_surface_support(device, family, self.handle) }
            .unwrap_or(false)
    }

    /// An 8-bit format for an sRGB display, which blends in `space` if there is such a one.
    pub fn format(&self, device: vk::PhysicalDevice, space: ColorSpace) -> Result<vk::Format> {
        use vk::Format as F;
        // SAFETY: the device suits the surface.
        let offered = unsafe { self.calls.get_physical_device_surface_formats(device, self.handle) }
            .during("vkGetPhysicalDeviceSurfaceFormatsKHR")?;
        let is_offered = |format: &F| {
            offered.contains(&vk::SurfaceFormatKHR {
                format: *format,
                color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR,
            })
        };
        let usable = [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB]
            .into_iter()
            .filter(is_offered);
        usable
            .min_by_key(|format| color_space_of(*format) != space)
            .ok_or(Error::UnsupportedTarget("the surface has no 8-bit sRGB format"))
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        // SAFETY: its window drops the swapchain first.
        unsafe { self.calls.destroy_surface(self.handle, None) };
    }
}

/// Must be dropped only when its queue is idle.
pub(super) struct Swapchain {
    pub stage: Stage,
    /// One for each of the engine's slots.
    pub acquired: Vec<Owned<vk::Semaphore>>,
    /// One for each image: only acquiring that image again shows that its presentation has done with it.
    pub rendered: Vec<Owned<vk::Semaphore>>,
    /// Where a driver presents through DXGI, acquiring never blocks, and only this fence paces frames.
    acquire_fence: Option<Owned<vk::Fence>>,
    _views: Vec<Owned<vk::ImageView>>,
    chain: Chain,
}

struct Chain {
    handle: vk::SwapchainKHR,
    calls: khr::swapchain::Device,
    device: Arc<Device>,
}

impl Drop for Chain {
    fn drop(&mut self) {
        // SAFETY: see `Swapchain`.
        unsafe { self.calls.destroy_swapchain(self.handle, None) };
    }
}

/// What became of an attempt to get an image.
pub(super) enum Acquired {
    Image {
        index: u32,
        is_suboptimal: bool,
    },
    OutOfDate,
    /// The window is hidden, and gives no image back.
    Busy,
}

pub(super) enum Presented {
    Optimal,
    /// It was shown, but the swapchain no longer fits its surface.
    Suboptimal,
    /// It was not shown.
    OutOfDate,
}

impl Swapchain {
    /// `None` while the surface has no area. `old` is retired either way.
    pub fn new(
        engine: &Engine,
        surface: &WindowSurface,
        requested_size: [u32; 2],
        mode: vk::PresentModeKHR,
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        let (core, format) = (&engine.renderer.core, engine.passes.desc.color_format);
        let device = &core.device;
        // SAFETY: the device suits the surface.
        let (limits, modes) = unsafe {
            let limits =
                surface.calls.get_physical_device_surface_capabilities(device.physical, surface.handle);
            let modes =
                surface.calls.get_physical_device_surface_present_modes(device.physical, surface.handle);
            (
                limits.during("vkGetPhysicalDeviceSurfaceCapabilitiesKHR")?,
                modes.during("vkGetPhysicalDeviceSurfacePresentModesKHR")?,
            )
        };
        let [current, least, most] =
            [limits.current_extent, limits.min_image_extent, limits.max_image_extent]
                .map(|extent| [extent.width, extent.height]);
        let size @ [width, height] = if current[0] == u32::MAX {
            [0, 1].map(|side| requested_size[side].max(least[side]).min(most[side]))
        } else {
            current
        };
        if size.contains(&0) || requested_size.contains(&0) {
            return Ok(None);
        }
        let (alphas, upright) =
            (limits.supported_composite_alpha.as_raw(), vk::SurfaceTransformFlagsKHR::IDENTITY);
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            // A maximum of 0 means none.
            .min_image_count(
                (limits.min_image_count + 1).min(limits.max_image_count.wrapping_sub(1).saturating_add(1)),
            )
            .image_format(format)
            .image_extent(vk::Extent2D { width, height })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(if limits.supported_transforms.contains(upright) {
                upright
            } else {
                limits.current_transform
            })
            // The lowest bit: opaque, or else premultiplied.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas.isolate_lowest_one()))
            .present_mode(if modes.contains(&mode) { mode } else { vk::PresentModeKHR::FIFO })
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| old.chain.handle));

        let calls = khr::swapchain::Device::new(&device.instance, &device.raw);
        // SAFETY: the description is within what the surface offers. The views are kept with their images.
        unsafe {
            let handle = calls.create_swapchain(&info, None).during("vkCreateSwapchainKHR")?;
            let chain = Chain { handle, calls, device: device.clone() };
            let images = chain.calls.get_swapchain_images(handle).during("vkGetSwapchainImagesKHR")?;
            let views: Vec<_> = images
                .iter()
                .map(|image| view_of(device, *image, format, vk::ImageAspectFlags::COLOR))
                .collect::<Result<_>>()?;
            let stage =
                Stage::new(core, &engine.passes, size, &views.iter().map(|view| **view).collect::<Vec<_>>())?;
            let semaphores = |count| {
                (0..count)
                    .map(|_| device.own(device.raw.create_semaphore(&Default::default(), None)))
                    .collect::<Result<_>>()
            };
            Ok(Some(Self {
                stage,
                acquired: semaphores(engine.slot_count())?,
                rendered: semaphores(images.len())?,
                acquire_fence: cfg!(windows)
                    .then(|| device.own(device.raw.create_fence(&Default::default(), None)))
                    .transpose()?,
                _views: views,
                chain,
            }))
        }
    }

    /// The slot must be free.
    pub fn acquire(&self, slot: usize) -> Result<Acquired> {
        const TIMEOUT_NS: u64 = 1_000_000_000;
        let fence = self.acquire_fence.as_deref().copied();
        // SAFETY: the slot's last frame has waited for this semaphore, and finished.
        match unsafe {
            self.chain.calls.acquire_next_image(
                self.chain.handle,
                TIMEOUT_NS,
                *self.acquired[slot],
                fence.unwrap_or_default(),
            )
        } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(Acquired::OutOfDate),
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(Acquired::Busy),
            result => {
                let (index, is_suboptimal) = result.during("vkAcquireNextImageKHR")?;
                if let Some(fence) = fence {
                    let device = &self.chain.device.raw;
                    // SAFETY: the acquire signals the fence, and nothing else uses it.
                    unsafe {
                        device.wait_for_fences(&[fence], true, u64::MAX).during("vkWaitForFences")?;
                        device.reset_fences(&[fence]).during("vkResetFences")?;
                    }
                }
                Ok(Acquired::Image { index, is_suboptimal })
            }
        }
    }

    /// For an image that has been rendered.
    pub fn present(&self, queue: vk::Queue, image: u32) -> Result<Presented> {
        let (waits, chains, images) = ([*self.rendered[image as usize]], [self.chain.handle], [image]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&chains).image_indices(&images);
        // SAFETY: a submitted frame signals the semaphore, and leaves the image ready to present.
        match unsafe { self.chain.calls.queue_present(queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(Presented::OutOfDate),
            Ok(true) => Ok(Presented::Suboptimal),
            result => result.during("vkQueuePresentKHR").map(|_| Presented::Optimal),
        }
    }
}
