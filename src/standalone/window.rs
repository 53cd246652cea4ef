//! Rendering to a window.

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::{
    context::DeviceRequirements,
    engine::{Engine, Job},
    options::GpuOptions,
    painter::Painter,
    stage::RenderTexture,
    swapchain::{Acquired, Presented, Swapchain, WindowSurface},
};
use crate::{
    batch::Batch,
    gpu::host::Host,
    renderer::{Renderer, scene_pass::ScenePass},
    types::{Color, During, Result, View},
};

/// A device and a swapchain for any window. `examples/hello.rs` is a whole program.
///
/// ```no_run
/// # use ash_shapes::{*, glam::*};
/// # fn run(winit_window: std::sync::Arc<winit::window::Window>) -> Result<()> {
/// let mut window = Window::new(winit_window, 800, 600)?;
/// let mut batch = window.renderer().batch();
/// batch.disc(vec2(400.0, 300.0), 100.0, Color::ORANGE);
/// window.render(&window.screen_view(), Color::BLACK, &batch)?;
/// # Ok(()) }
/// ```
pub struct Window {
    swapchain: Option<Swapchain>,
    /// An image that was acquired, and whose frame then failed before it was submitted.
    held_image: Option<u32>,
    is_stale: bool,
    needs_redraw: bool,
    size: [u32; 2],
    present_mode: vk::PresentModeKHR,
    engine: Engine,
    surface: WindowSurface,
}

opaque_debug!(Window);

impl Window {
    /// Keeps `window`, which is usually an `Arc`. The size is its inner one, in physical pixels.
    pub fn new(
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
        width: u32,
        height: u32,
    ) -> Result<Self> {
        Self::with_options(window, width, height, &GpuOptions::default())
    }

    /// With a choice of device, present mode, MSAA and settings.
    pub fn with_options(
        window: impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
        width: u32,
        height: u32,
        options: &GpuOptions,
    ) -> Result<Self> {
        let surface = WindowSurface::new(window, options)?;
        let suits_family = &|device, family| surface.suits(device, family);
        let host = surface.instance.host(
            options,
            &DeviceRequirements {
                description: "draw to this window",
                extension: Some(khr::swapchain::NAME),
                suits_family,
            },
        )?;
        let format = surface.format(host.physical_device, options.color_space)?;
        let engine = Engine::new(host, options, format, vk::ImageLayout::PRESENT_SRC_KHR)?;
        Ok(Self {
            swapchain: None,
            held_image: None,
            is_stale: true,
            needs_redraw: true,
            size: [width, height],
            present_mode: options.present_mode,
            engine,
            surface,
        })
    }

    /// Makes batches, textures, meshes and canvases, and has the latest frame's report.
    pub fn renderer(&self) -> &Renderer {
        &self.engine.renderer
    }

    /// Its Vulkan handles, for your own objects.
    ///
    /// # Safety
    ///
    /// A copy of a handle is used only while this, or a clone of the whole `Host`, is alive.
    pub unsafe fn host(&self) -> &Host {
        &self.engine.host
    }

    /// The pass to build your own pipelines for. See [`Painter::opaque_commands`].
    pub fn scene_pass(&self) -> &ScenePass {
        &self.engine.passes.main
    }

    /// A texture to draw into, in the same format.
    pub fn render_texture(&self, width: u32, height: u32) -> Result<RenderTexture> {
        RenderTexture::new(&self.engine.renderer, &self.engine.passes, [width, height])
    }

    /// The size that it was last given.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// [`View::screen`] at that size.
    pub fn screen_view(&self) -> View {
        View::screen(self.size[0], self.size[1])
    }

    /// Call when the window's size changes. With a side of 0, frames are empty.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.is_stale |= std::mem::replace(&mut self.size, [width, height]) != self.size;
    }

    /// Takes effect in the next frame. A mode that the surface lacks gives way to `FIFO`.
    pub fn set_present_mode(&mut self, mode: vk::PresentModeKHR) {
        self.is_stale |= std::mem::replace(&mut self.present_mode, mode) != mode;
    }

    /// Draws and presents one batch over a background.
    pub fn render(&mut self, view: &View, background: Color, batch: &Batch) -> Result<()> {
        self.render_with(|frame| {
            frame.set_background(background);
            frame.draw(view, batch)
        })
    }

    /// Draws and presents a frame. `paint` runs even while nothing can show; if it fails, what it drew is shown.
    ///
    /// With winit, call `pre_present_notify` first. Otherwise presenting to a hidden Wayland window blocks.
    pub fn render_with(&mut self, paint: impl FnOnce(&mut Painter) -> Result<()>) -> Result<()> {
        self.needs_redraw = true;
        self.acquire()?;
        // A surface with no area shows nothing until it is resized.
        self.needs_redraw &= self.swapchain.is_some();
        let slot = self.engine.free_slot()?;
        let Some((swapchain, image)) = self.swapchain.as_ref().zip(self.held_image) else {
            return self.engine.run(Job::default(), paint)?.painted;
        };
        let (surface, wait) =
            (Some(swapchain.stage.surface(image as usize)), Some(*swapchain.acquired[slot]));
        let submitted = self.engine.run(
            Job { surface, wait, signal: Some(*swapchain.rendered[image as usize]), is_aside: false },
            paint,
        )?;
        self.held_image = None;
        let presented = swapchain.present(self.engine.queue, image);
        self.is_stale |= !matches!(presented, Ok(Presented::Optimal));
        self.needs_redraw = !matches!(presented, Ok(Presented::Optimal | Presented::Suboptimal));
        presented.and(submitted.painted)
    }

    /// Whether the last frame did not reach the screen, as when the window changed size meanwhile. A program that
    /// draws only on demand should then request another.
    pub fn needs_redraw(&self) -> bool {
        self.needs_redraw
    }

    /// Waits for every frame.
    pub fn finish(&mut self) -> Result<()> {
        self.engine.finish()?;
        // SAFETY: the window alone uses the queue.
        unsafe { self.engine.host.device.queue_wait_idle(self.engine.queue) }.during("vkQueueWaitIdle")
    }

    /// Leaves no image held if nothing can show now.
    fn acquire(&mut self) -> Result<()> {
        // A window that is being dragged may outrun any number of tries, so a frame is skipped after two.
        for _ in 0..2 {
            if self.held_image.is_some() {
                break;
            }
            if self.is_stale {
                self.finish()?;
                self.swapchain = Swapchain::new(
                    &self.engine,
                    &self.surface,
                    self.size,
                    self.present_mode,
                    self.swapchain.take(),
                )?;
                self.is_stale = self.swapchain.is_none();
            }
            let Some(swapchain) = &self.swapchain else { break };
            match swapchain.acquire(self.engine.free_slot()?)? {
                Acquired::Image { index, is_suboptimal } => {
                    (self.held_image, self.is_stale) = (Some(index), is_suboptimal)
                }
                Acquired::OutOfDate => self.is_stale = true,
                Acquired::Busy => break,
            }
        }
        Ok(())
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // An idle queue says nothing of an acquire that no frame has waited for.
        if let (Some(swapchain), Some(_), Ok(slot)) =
            (&self.swapchain, self.held_image, self.engine.free_slot())
        {
            let _ =
                self.engine.run(Job { wait: Some(*swapchain.acquired[slot]), ..Job::default() }, |_| Ok(()));
        }
        // It fails when the device is lost, and nothing is in use then either.
        let _ = self.finish();
    }
}
