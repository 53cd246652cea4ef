//! The embedding API: records Vulkan commands into a buffer that somebody else owns.
#![allow(unsafe_code, reason = "this layer calls Vulkan")]

pub(crate) mod buffer_shapes;
mod canvas_pass;
mod draw_plan;
pub(crate) mod frames;
mod meshes;
pub(crate) mod options;
pub(crate) mod preparation;
pub(crate) mod prepared_draw;
pub(crate) mod profiler;
pub(crate) mod scene_pass;
mod shapes;
pub(crate) mod target;
pub(crate) mod textures;
mod transfers;
mod view_setup;

use std::{fmt, sync::Arc};

use parking_lot::Mutex;

use self::{
    canvas_pass::CanvasPass, draw_plan::DrawPlan, frames::Frames, textures::TextureDesc, transfers::Transfers,
};
use crate::{
    batch::Batch,
    gpu::{
        core::Core,
        descriptors::Set,
        device::device_name,
        host::{Features, Host},
        page::Stream,
        registry::Owner,
        resources::{Resident, TextureResource},
        timeline::Deferred,
    },
    mesh::{
        Mesh, MeshBatch,
        builder::{MeshBuilder, MeshKind},
    },
    pipeline::PipelineFactory,
    shader_interface::MAX_QUADS_PER_INSTANCE,
    types::Result,
};

/// Draws into a host's command buffers. It never sees a queue: it does not submit, and does not wait.
///
/// ```no_run
/// # use ash_shapes::{*, ash::vk, glam::*};
/// # fn run(host: Host, desc: TargetDesc, cmd: vk::CommandBuffer, view: View) -> Result<()> {
/// let mut renderer = unsafe { Renderer::new(host) }?;
/// let target = renderer.target(&desc)?;
/// let mut batch = renderer.batch();
///
/// batch.clear();
/// batch.disc(vec2(100.0, 100.0), 40.0, Color::ORANGE);
/// let frame = renderer.begin_frame();
/// let mut preparation = unsafe { renderer.prepare(&frame, cmd) }?;
/// let draw = preparation.prepare_shapes(&target, &view, &batch)?;
/// preparation.finish()?;
/// // The host begins its pass. Then, on any thread:
/// unsafe { draw.record(cmd) }?;
/// // The host submits. Later, once its fence says so:
/// unsafe { renderer.frame_completed(frame) };
/// # Ok(()) }
/// ```
pub struct Renderer {
    frames: Frames,
    transfers: Transfers,
    /// The view blocks of the newest frame.
    views: Stream,
    draw_plan: DrawPlan,
    canvas_pass: Mutex<Option<Arc<CanvasPass>>>,
    quad_indices: Arc<Deferred<Resident>>,
    /// Stands in wherever a shader needs an image and has none.
    blank: Owner<TextureResource>,
    blank_depth: Deferred<Set>,
    pipeline_factory: Arc<Deferred<PipelineFactory>>,
    pub(crate) core: Arc<Core>,
}

impl Renderer {
    /// Borrows a host's device.
    ///
    /// # Safety
    ///
    /// The handles are valid and belong together, and [`Host::features`] names only what is enabled. The
    /// instance, the device and the pipeline cache outlive the renderer and everything that it makes.
    pub unsafe fn new(host: Host) -> Result<Self> {
        let (settings, queue_family) = (host.settings, host.queue_family);
        // SAFETY: the caller's promise.
        let core = unsafe { Core::new(host) }?;
        let quad = |first: u16| [0, 1, 2, 0, 2, 3].map(|corner| first + corner);
        let indices: Vec<u16> =
            (0..MAX_QUADS_PER_INSTANCE as u16).flat_map(|index| quad(4 * index)).collect();
        let blank = textures::from_pixels(&core, TextureDesc::new(1, 1), &[255; 4])?.owner;
        let view = blank.0.view().unwrap_or_default();
        // SAFETY: the view lives as long as the set, and the first `prepare` gives it this layout.
        let blank_depth = unsafe { core.ring.layouts.sampled_depth.for_image(view, textures::READ_LAYOUT) }?;
        Ok(Self {
            frames: Frames::new(&core, queue_family, &settings),
            transfers: Transfers::default(),
            views: Stream::beyond_budget(&core.ring),
            draw_plan: DrawPlan::default(),
            canvas_pass: Mutex::new(None),
            quad_indices: core.upload(c"ash-shapes indices", &[&bytemuck::pod_collect_to_vec(&indices)])?,
            blank,
            blank_depth: core.defer(blank_depth),
            pipeline_factory: Arc::new(core.defer(PipelineFactory::new(&core, settings.lazy_pipelines)?)),
            core,
        })
    }

    /// An empty batch of shapes.
    pub fn batch(&self) -> Batch {
        Batch::new(&self.core)
    }

    /// An empty batch of meshes.
    pub fn mesh_batch(&self) -> MeshBatch {
        MeshBatch::new(&self.core)
    }

    /// Makes batches on other threads.
    pub fn batch_source(&self) -> BatchSource {
        BatchSource(self.core.clone())
    }

    /// Builds a retained mesh. The next [`prepare`](Self::prepare) uploads it, once.
    pub fn mesh(&self, kind: MeshKind, build: impl FnOnce(&mut MeshBuilder)) -> Result<Mesh> {
        Mesh::new(&self.core, kind, build)
    }

    /// The optional features in use.
    pub fn features(&self) -> Features {
        self.core.device.features
    }

    /// The device's name.
    pub fn device_name(&self) -> String {
        device_name(&self.core.device.properties)
    }

    /// How many bytes the ring holds, in use or idle.
    pub fn ring_bytes(&self) -> u64 {
        self.core.ring.bytes()
    }

    /// Frees the ring's idle memory now. Otherwise it is freed after 60 frames.
    pub fn trim(&self) {
        self.core.ring.trim();
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Renderer").field("device", &self.device_name()).finish_non_exhaustive()
    }
}

/// A cloneable source of one renderer's batches.
#[derive(Clone)]
pub struct BatchSource(Arc<Core>);

impl BatchSource {
    /// An empty batch of shapes.
    pub fn batch(&self) -> Batch {
        Batch::new(&self.0)
    }

    /// An empty batch of meshes.
    pub fn mesh_batch(&self) -> MeshBatch {
        MeshBatch::new(&self.0)
    }
}

opaque_debug!(BatchSource);
