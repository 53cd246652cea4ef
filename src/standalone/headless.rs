//! Rendering with no window.

use std::time::Instant;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stages};

use super::{
    context::create_headless_host,
    engine::{Engine, Job},
    image::{Encoding, Image},
    options::GpuOptions,
    painter::Painter,
    stage::{RenderTexture, Stage},
};
use crate::{
    batch::Batch,
    gpu::{
        buffer::{Buffer, Location},
        host::Host,
        image::{self, ImageDesc, color_level},
        timeline::Deferred,
    },
    renderer::{Renderer, scene_pass::ScenePass},
    types::{Color, Error, Result, View},
};

const COPY_LAYOUT: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;

/// A device and an image of its own, for tests, tools and benchmarks. The crate's first page has an example.
pub struct Headless {
    /// `None` at a size of zero.
    output: Option<Output>,
    size: [u32; 2],
    encoding: Encoding,
    engine: Engine,
}

struct Output {
    stage: Stage,
    color: Deferred<image::Image>,
    readback: Deferred<Buffer>,
    is_drawn: bool,
}

opaque_debug!(Headless);

impl Headless {
    /// On the best device, with one sample.
    pub fn new(width: u32, height: u32, format: vk::Format) -> Result<Self> {
        Self::with_options(width, height, format, &GpuOptions::default())
    }

    /// With a choice of device, MSAA and settings.
    pub fn with_options(width: u32, height: u32, format: vk::Format, options: &GpuOptions) -> Result<Self> {
        let encoding = Encoding::of(format)?;
        let host = create_headless_host(options)?;
        let mut headless = Self {
            output: None,
            size: [0; 2],
            encoding,
            engine: Engine::new(host, options, format, COPY_LAYOUT)?,
        };
        headless.resize(width, height).map(|()| headless)
    }

    /// Makes batches, textures, meshes and canvases, and has the last frame's report.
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

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Changes the size. With a side of 0, frames are empty. After an error the size is as it was.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let size = [width, height];
        if size != self.size {
            self.output = (width > 0 && height > 0).then(|| self.new_output(size)).transpose()?;
            self.size = size;
        }
        Ok(())
    }

    fn new_output(&self, size: [u32; 2]) -> Result<Output> {
        let (core, passes) = (&self.engine.renderer.core, &self.engine.passes);
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let color = image::Image::new(
            &core.device,
            ImageDesc::new(c"ash-shapes output", size, passes.desc.color_format, usage),
        )?;
        let readback =
            Buffer::new(&core.device, c"ash-shapes readback", self.byte_count(size), Location::Readback)?;
        // SAFETY: the image was made for this, and is kept beside the stage.
        let stage = unsafe { Stage::new(core, passes, size, &[*color.view]) }?;
        Ok(Output { stage, color: core.defer(color), readback: core.defer(readback), is_drawn: false })
    }

    fn byte_count(&self, [width, height]: [u32; 2]) -> usize {
        width as usize * height as usize * self.encoding.bytes()
    }

    /// Draws one batch over a background, and reads the picture back.
    pub fn render(&mut self, view: &View, background: Color, batch: &Batch) -> Result<Image> {
        self.render_with(|frame| {
            frame.set_background(background);
            frame.draw(view, batch)
        })
    }

    /// Draws a frame, and reads the picture back.
    pub fn render_with(&mut self, paint: impl FnOnce(&mut Painter) -> Result<()>) -> Result<Image> {
        self.submit(paint)?;
        self.read_image()
    }

    /// Sends a frame to the device without waiting for it, and returns when its commands were complete, for
    /// benchmarks. If `paint` fails, what it drew is still sent.
    pub fn submit(&mut self, paint: impl FnOnce(&mut Painter) -> Result<()>) -> Result<Instant> {
        let surface = self.output.as_ref().map(|output| output.stage.surface(0));
        let submitted = self.engine.run(Job { surface, ..Job::default() }, paint)?;
        self.output.iter_mut().for_each(|output| output.is_drawn = true);
        submitted.painted.map(|()| submitted.recorded_at)
    }

    /// Waits for every frame, which brings the renderer's report up to date.
    pub fn finish(&mut self) -> Result<()> {
        self.engine.finish()
    }

    /// Waits for the last frame, and reads it back. Before the first, the picture is transparent.
    pub fn read_image(&mut self) -> Result<Image> {
        let (size, encoding, byte_count) = (self.size, self.encoding, self.byte_count(self.size));
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(byte_count).map_err(|source| Error::Allocation {
            purpose: "an image in system memory",
            bytes: byte_count as u64,
            source: source.into(),
        })?;
        let Some(output) = self.output.as_ref().filter(|output| output.is_drawn) else {
            bytes.resize(byte_count, 0);
            return self.finish().map(|()| Image { size, encoding, bytes });
        };
        let region = vk::BufferImageCopy::default().image_subresource(color_level(0));
        let region = region.image_extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 });
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ);
        let copy = |painter: &mut Painter| {
            let (cmd, device) = (painter.commands_before(), &painter.renderer().core.device.raw);
            // SAFETY: the scene pass left the image in this layout, ready to be copied. The buffer is as large.
            unsafe {
                device.cmd_copy_image_to_buffer(
                    cmd,
                    *output.color.handle,
                    COPY_LAYOUT,
                    *output.readback.handle,
                    &[region],
                );
                device.cmd_pipeline_barrier(
                    cmd,
                    Stages::TRANSFER,
                    Stages::HOST,
                    Default::default(),
                    &[barrier],
                    &[],
                    &[],
                );
            }
            Ok(())
        };
        self.engine.run(Job { is_aside: true, ..Job::default() }, copy)?.painted?;
        self.engine.finish()?;
        // SAFETY: the memory is mapped and coherent, and the device has finished writing it.
        bytes.extend_from_slice(unsafe {
            std::slice::from_raw_parts(output.readback.mapped().as_ptr(), byte_count)
        });
        Ok(Image { size, encoding, bytes })
    }
}
