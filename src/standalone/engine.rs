//! The frame loop that `Headless` and `Window` share: command buffers, fences and the queue.

use std::time::Instant;

use ash::vk;

use super::{
    options::GpuOptions,
    painter::Painter,
    stage::{Passes, Surface},
};
use crate::{
    gpu::{device::Owned, host::Host, timeline::Deferred},
    renderer::{Renderer, frames::Frame},
    types::{During, Error, Result},
};

/// One frame's command buffers.
pub(super) struct Commands {
    pool: Deferred<Owned<vk::CommandPool>>,
    pub primary: vk::CommandBuffer,
    secondaries: Vec<vk::CommandBuffer>,
    used: usize,
}

fn allocate(
    device: &ash::Device,
    pool: vk::CommandPool,
    level: vk::CommandBufferLevel,
) -> Result<vk::CommandBuffer> {
    let info =
        vk::CommandBufferAllocateInfo::default().command_pool(pool).level(level).command_buffer_count(1);
    // SAFETY: the pool is alive, and its owner is borrowed exclusively.
    Ok(unsafe { device.allocate_command_buffers(&info) }.during("vkAllocateCommandBuffers")?[0])
}

impl Commands {
    /// Begins a secondary command buffer for a subpass.
    pub fn begin_subpass(
        &mut self,
        device: &ash::Device,
        pass: vk::RenderPass,
        subpass: u32,
    ) -> Result<vk::CommandBuffer> {
        if self.used == self.secondaries.len() {
            self.secondaries.push(allocate(device, **self.pool, vk::CommandBufferLevel::SECONDARY)?);
        }
        let cmd = self.secondaries[self.used];
        self.used += 1;
        let inheritance = vk::CommandBufferInheritanceInfo::default().render_pass(pass).subpass(subpass);
        let flags =
            vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT | vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE;
        let info = vk::CommandBufferBeginInfo::default().flags(flags).inheritance_info(&inheritance);
        // SAFETY: the buffer is new, or its pool has been reset since its last use.
        unsafe { device.begin_command_buffer(cmd, &info) }.during("vkBeginCommandBuffer").map(|()| cmd)
    }
}

struct Slot {
    commands: Commands,
    fence: Deferred<Owned<vk::Fence>>,
    in_flight: Option<Frame>,
}

/// What one frame draws into, and what its submission waits for and signals.
#[derive(Default)]
pub(super) struct Job<'a> {
    /// `None` draws nothing, but still uploads and renders canvases.
    pub surface: Option<Surface<'a>>,
    pub wait: Option<vk::Semaphore>,
    pub signal: Option<vk::Semaphore>,
    /// It is not one of the user's frames, and leaves the report alone.
    pub is_aside: bool,
}

/// A frame that reached the queue, even if its painter failed part of the way.
pub(super) struct Submitted {
    pub painted: Result<()>,
    pub recorded_at: Instant,
}

pub(super) struct Engine {
    pub passes: Passes,
    slots: Vec<Slot>,
    /// The slot that the next frame takes, which is the oldest.
    next: usize,
    /// Kept here so that it is abandoned even if its painter panics.
    recording: Option<Frame>,
    pub queue: vk::Queue,
    pub renderer: Renderer,
    pub host: Host,
}

impl Engine {
    /// `host` must come from `Instance::host`.
    pub fn new(
        host: Host,
        options: &GpuOptions,
        format: vk::Format,
        final_layout: vk::ImageLayout,
    ) -> Result<Self> {
        Error::check_limit("frames in flight", options.frames_in_flight as usize, 8)?;
        // SAFETY: the host owns its device, which has this queue.
        let (renderer, queue) =
            unsafe { (Renderer::new(host.clone())?, host.device.get_device_queue(host.queue_family, 0)) };
        let (core, device) = (&renderer.core, &renderer.core.device);
        let slot = |_| {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(host.queue_family);
            // SAFETY: both descriptions are valid.
            let (pool, fence) = unsafe {
                (
                    device.own(device.raw.create_command_pool(&info, None))?,
                    device.own(device.raw.create_fence(&Default::default(), None))?,
                )
            };
            let primary = allocate(&device.raw, *pool, vk::CommandBufferLevel::PRIMARY)?;
            let commands = Commands { pool: core.defer(pool), primary, secondaries: Vec::new(), used: 0 };
            Ok(Slot { commands, fence: core.defer(fence), in_flight: None })
        };
        let slots = (0..options.frames_in_flight.max(1)).map(slot).collect::<Result<_>>()?;
        Ok(Self {
            passes: Passes::new(&renderer, format, options.samples, final_layout)?,
            slots,
            next: 0,
            recording: None,
            queue,
            renderer,
            host,
        })
    }

    #[cfg(feature = "window")]
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn wait(&mut self, index: usize) -> Result<()> {
        let slot = &mut self.slots[index];
        if slot.in_flight.is_none() {
            return Ok(());
        }
        // SAFETY: the fence was submitted.
        let waited = unsafe { self.host.device.wait_for_fences(&[**slot.fence], true, u64::MAX) };
        if let Some(frame) =
            slot.in_flight.take_if(|_| matches!(waited, Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST)))
        {
            // SAFETY: a fence also covers all that was submitted before it.
            unsafe { self.renderer.frame_completed(frame) };
        }
        waited.during("vkWaitForFences")
    }

    /// Waits until the next frame's slot is free, and returns its index.
    pub fn free_slot(&mut self) -> Result<usize> {
        self.wait(self.next).map(|()| self.next)
    }

    /// Waits for every frame.
    pub fn finish(&mut self) -> Result<()> {
        let count = self.slots.len();
        (0..count).map(|age| self.wait((self.next + age) % count)).fold(Ok(()), Result::and)
    }

    /// After an error, nothing was submitted.
    pub fn run(&mut self, job: Job, paint: impl FnOnce(&mut Painter) -> Result<()>) -> Result<Submitted> {
        self.abandon();
        let index = self.free_slot()?;
        let (Slot { commands, fence, in_flight }, device) = (&mut self.slots[index], &self.host.device);
        let frame = &*self.recording.insert(self.renderer.begin(!job.is_aside));
        // SAFETY: the slot's last frame has finished, and the engine alone uses the queue.
        let submitted = (|| unsafe {
            device.reset_command_pool(**commands.pool, Default::default()).during("vkResetCommandPool")?;
            commands.used = 0;
            let info =
                vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            device.begin_command_buffer(commands.primary, &info).during("vkBeginCommandBuffer")?;
            let painted =
                Painter::run(&mut self.renderer, frame, commands, &mut self.passes, job.surface, paint)?;
            device.end_command_buffer(commands.primary).during("vkEndCommandBuffer")?;

            let (recorded_at, buffers) = (Instant::now(), [commands.primary]);
            let stages = job.wait.map(|_| vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT);
            let submit = vk::SubmitInfo::default()
                .wait_semaphores(job.wait.as_slice())
                .wait_dst_stage_mask(stages.as_slice());
            let submit = submit.command_buffers(&buffers).signal_semaphores(job.signal.as_slice());
            device.reset_fences(&[***fence]).during("vkResetFences")?;
            device.queue_submit(self.queue, &[submit], ***fence).during("vkQueueSubmit")?;
            Ok(Submitted { painted, recorded_at })
        })();
        if submitted.is_ok() {
            *in_flight = self.recording.take();
            self.next = (index + 1) % self.slots.len();
        }
        self.abandon();
        // The next frame then has the whole budget.
        if matches!(submitted, Ok(Submitted { painted: Err(Error::BudgetExceeded { .. }), .. })) {
            self.finish()?;
        }
        submitted
    }

    fn abandon(&mut self) {
        if let Some(frame) = self.recording.take() {
            // SAFETY: a failed submission leaves nothing on the queue, unless the device is lost.
            unsafe { self.renderer.abandon_frame(frame) };
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.abandon();
        // If waiting fails, what the frames use is leaked.
        let _ = self.finish();
    }
}
