//! The engine's own device, memory and queue. Every object lives until the device goes.

use std::{
    cell::{Cell, RefCell},
    mem::ManuallyDrop,
    ptr::NonNull,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use ash_shapes::{
    Features, Host,
    ash::{
        self,
        vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage},
    },
    gpu_allocator::{MemoryLocation, vulkan::*},
};

type Destroy = Box<dyn FnOnce(&Gpu)>;

pub struct Gpu {
    pub device: ash::Device,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    family: u32,
    features: Features,
    allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    pool: vk::CommandPool,
    timeline: vk::Semaphore,
    submitted: Cell<u64>,
    objects: RefCell<Vec<Destroy>>,
    _entry: ash::Entry,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub extent: vk::Extent2D,
    range: vk::ImageSubresourceRange,
}

impl Gpu {
    pub unsafe fn new() -> Result<Self> {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let is_recent =
            |device: &_| instance.get_physical_device_properties(*device).api_version >= vk::API_VERSION_1_3;
        let physical = instance
            .enumerate_physical_devices()?
            .into_iter()
            .find(is_recent)
            .context("this engine needs Vulkan 1.3")?;
        let families = instance.get_physical_device_queue_family_properties(physical);
        let family = families
            .iter()
            .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))
            .context("no graphics queue")? as u32;

        let mut v10 = vk::PhysicalDeviceFeatures::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
        let mut v13 = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let mut v11 = vk::PhysicalDeviceVulkan11Features::default().multiview(true);
        let features = Features::supported(&instance, physical); // ash-shapes
        features.enable(&mut v10, &mut v12); // ash-shapes
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&v10);
        let device = instance.create_device(
            physical,
            &info.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13),
            None,
        )?;

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?;
        let pool = vk::CommandPoolCreateInfo::default()
            .queue_family_index(family)
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        Ok(Self {
            pool: device.create_command_pool(&pool, None)?,
            timeline: device
                .create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None)?,
            allocator: ManuallyDrop::new(Arc::new(Mutex::new(allocator))),
            submitted: Cell::new(0),
            objects: RefCell::default(),
            device,
            instance,
            physical,
            family,
            features,
            _entry: entry,
        })
    }

    pub fn host(&self) -> Host {
        let host = Host::new(&self.instance, self.physical, &self.device, self.family); // ash-shapes
        host.with_features(self.features).with_allocator(Arc::clone(&self.allocator) as _) // ash-shapes
    }

    pub fn keep<T: Copy + 'static>(
        &self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        self.objects.borrow_mut().push(Box::new(move |gpu| unsafe { destroy(&gpu.device, object, None) }));
        object
    }

    unsafe fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<(vk::DeviceMemory, u64, Option<NonNull<u8>>)> {
        let (linear, allocation_scheme) =
            (location != MemoryLocation::GpuOnly, AllocationScheme::GpuAllocatorManaged);
        let block = self.allocator.lock().unwrap().allocate(&AllocationCreateDesc {
            name: "engine",
            requirements,
            location,
            linear,
            allocation_scheme,
        })?;
        let place = (block.memory(), block.offset(), block.mapped_ptr().map(NonNull::cast));
        self.objects.borrow_mut().push(Box::new(|gpu| gpu.allocator.lock().unwrap().free(block).unwrap()));
        Ok(place)
    }

    pub unsafe fn image(
        &self,
        extent: vk::Extent2D,
        format: vk::Format,
        samples: vk::SampleCountFlags,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        let (aspect, attachment) = match format {
            vk::Format::D32_SFLOAT => {
                (vk::ImageAspectFlags::DEPTH, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
            }
            _ => (vk::ImageAspectFlags::COLOR, vk::ImageUsageFlags::COLOR_ATTACHMENT),
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1);
        let handle = self
            .device
            .create_image(&info.format(format).samples(samples).usage(usage | attachment), None)?;
        let (memory, offset, _) =
            self.allocate(self.device.get_image_memory_requirements(handle), MemoryLocation::GpuOnly)?;
        self.device.bind_image_memory(self.keep(handle, ash::Device::destroy_image), memory, offset)?;
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(handle)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(range);
        Ok(Image {
            handle,
            view: self.keep(self.device.create_image_view(&info, None)?, ash::Device::destroy_image_view),
            extent,
            range,
        })
    }

    pub unsafe fn mapped_buffer(
        &self,
        bytes: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<(vk::Buffer, NonNull<[u8]>)> {
        let handle = self
            .device
            .create_buffer(&vk::BufferCreateInfo::default().size(bytes as u64).usage(usage), None)?;
        let (memory, offset, mapped) =
            self.allocate(self.device.get_buffer_memory_requirements(handle), MemoryLocation::GpuToCpu)?;
        self.device.bind_buffer_memory(self.keep(handle, ash::Device::destroy_buffer), memory, offset)?;
        Ok((handle, NonNull::slice_from_raw_parts(mapped.context("not mapped")?, bytes)))
    }

    pub unsafe fn framebuffer(&self, pass: vk::RenderPass, images: &[Image]) -> Result<vk::Framebuffer> {
        let (views, vk::Extent2D { width, height }) =
            (images.iter().map(|image| image.view).collect::<Vec<_>>(), images[0].extent);
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(1);
        Ok(self.keep(self.device.create_framebuffer(&info, None)?, ash::Device::destroy_framebuffer))
    }

    pub unsafe fn command_buffer(&self) -> Result<vk::CommandBuffer> {
        Ok(self.device.allocate_command_buffers(
            &vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1),
        )?[0])
    }

    /// Returns the timeline's value for when it has finished.
    pub unsafe fn submit(&self, cmd: vk::CommandBuffer) -> Result<u64> {
        self.submitted.set(self.submitted.get() + 1);
        let (buffers, semaphores, values) = ([cmd], [self.timeline], [self.submitted.get()]);
        let mut timeline = vk::TimelineSemaphoreSubmitInfo::default().signal_semaphore_values(&values);
        let submit = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .signal_semaphores(&semaphores)
            .push_next(&mut timeline);
        self.device.end_command_buffer(cmd)?;
        self.device.queue_submit(
            self.device.get_device_queue(self.family, 0),
            &[submit],
            vk::Fence::null(),
        )?;
        Ok(values[0])
    }

    pub unsafe fn wait(&self, value: u64) -> Result<()> {
        Ok(self.device.wait_semaphores(
            &vk::SemaphoreWaitInfo::default().semaphores(&[self.timeline]).values(&[value]),
            u64::MAX,
        )?)
    }

    /// Waits for everything before it: simple, and enough for a few passes.
    pub unsafe fn transition(&self, cmd: vk::CommandBuffer, image: Image, from: Layout, to: Layout) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.handle)
            .subresource_range(image.range)
            .old_layout(from)
            .new_layout(to);
        let barrier = barrier
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        self.device.cmd_pipeline_barrier(
            cmd,
            Stage::ALL_COMMANDS,
            Stage::ALL_COMMANDS,
            Default::default(),
            &[],
            &[],
            &[barrier],
        );
    }

    /// The pixels of a four-byte colour attachment, once all earlier work is done.
    pub unsafe fn read(&self, image: Image) -> Result<Vec<u8>> {
        let (buffer, mapped) = self.mapped_buffer(
            4 * (image.extent.width * image.extent.height) as usize,
            vk::BufferUsageFlags::TRANSFER_DST,
        )?;
        let layers =
            vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let region =
            vk::BufferImageCopy::default().image_subresource(layers).image_extent(image.extent.into());
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ);
        let cmd = self.command_buffer()?;
        self.device.begin_command_buffer(cmd, &Default::default())?;
        self.transition(cmd, image, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
        self.device.cmd_copy_image_to_buffer(
            cmd,
            image.handle,
            Layout::TRANSFER_SRC_OPTIMAL,
            buffer,
            &[region],
        );
        self.device.cmd_pipeline_barrier(
            cmd,
            Stage::TRANSFER,
            Stage::HOST,
            Default::default(),
            &[to_host],
            &[],
            &[],
        );
        self.wait(self.submit(cmd)?)?;
        Ok(mapped.as_ref().to_vec())
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            let _ = self.device.device_wait_idle();
            self.objects.take().into_iter().rev().for_each(|destroy| destroy(self));
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_semaphore(self.timeline, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
