//! Images with their memory and a view.

use std::{ffi::CStr, sync::Arc};

use ash::vk;

use super::{
    buffer::{Location, Memory},
    device::{Device, Owned},
};
use crate::types::{During, Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct ImageDesc {
    pub name: &'static CStr,
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: vk::SampleCountFlags,
    pub levels: u32,
}

impl ImageDesc {
    pub fn new(name: &'static CStr, size: [u32; 2], format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { name, size, format, usage, samples: vk::SampleCountFlags::TYPE_1, levels: 1 }
    }
}

pub(crate) struct Image {
    pub view: Owned<vk::ImageView>,
    pub handle: Owned<vk::Image>,
    pub levels: u32,
    /// It has mip levels, and each is exactly half of the one before, so blits can compute them.
    pub blits_levels: bool,
    _memory: Memory,
}

impl Image {
    /// The caller has checked that the format suits the usage and the samples.
    pub fn new(device: &Arc<Device>, desc: ImageDesc) -> Result<Self> {
        check_size(device, desc.size)?;
        let [width, height] = desc.size;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(desc.levels)
            .array_layers(1)
            .samples(desc.samples)
            .usage(desc.usage);
        let is_depth = desc.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        // SAFETY: the description is valid, and the new image is bound once, to memory that suits it.
        unsafe {
            let handle = device.own(device.raw.create_image(&info, None))?.named(desc.name);
            let requirements = device.raw.get_image_memory_requirements(*handle);
            // Drivers need not be able to make a larger image than this, whatever its sides.
            Error::check_limit("bytes in an image", requirements.size as usize, 1 << 31)?;
            let memory = Memory::new(device, desc.name, requirements, Location::Device, false)?;
            device
                .raw
                .bind_image_memory(*handle, memory.handle, memory.offset)
                .during("vkBindImageMemory")?;
            let view = view_of(device, *handle, desc.format, aspect)?;
            let blits_levels = desc.levels > 1 && width.is_power_of_two() && height.is_power_of_two();
            Ok(Self { view, handle, levels: desc.levels, blits_levels, _memory: memory })
        }
    }
}

pub(crate) fn check_size(device: &Device, [width, height]: [u32; 2]) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::ZeroSize { width, height });
    }
    let limits = device.limits();
    let limit =
        limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(limits.max_framebuffer_height);
    Error::check_limit("pixels along an image's side", width.max(height) as usize, limit as usize)
}

pub(crate) fn whole_image(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .level_count(vk::REMAINING_MIP_LEVELS)
        .layer_count(1)
}

pub(crate) fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}

/// # Safety
///
/// `image` is a live 2D image of this device, format and aspect.
pub(crate) unsafe fn view_of(
    device: &Arc<Device>,
    image: vk::Image,
    format: vk::Format,
    aspect: vk::ImageAspectFlags,
) -> Result<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(format)
        .subresource_range(whole_image(aspect));
    // SAFETY: the caller's promise.
    device.own(unsafe { device.raw.create_image_view(&info, None) })
}

/// # Safety
///
/// The views suit the pass, have this size, and outlive the frames that use the framebuffer.
pub(crate) unsafe fn framebuffer(
    device: &Arc<Device>,
    pass: vk::RenderPass,
    views: &[vk::ImageView],
    [width, height]: [u32; 2],
) -> Result<Owned<vk::Framebuffer>> {
    let info = vk::FramebufferCreateInfo::default()
        .render_pass(pass)
        .attachments(views)
        .width(width)
        .height(height)
        .layers(1);
    // SAFETY: the caller's promise.
    device.own(unsafe { device.raw.create_framebuffer(&info, None) })
}
