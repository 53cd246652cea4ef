//! Builds and keeps the pipelines of one target.

use std::{
    panic::resume_unwind,
    sync::{Arc, OnceLock},
    thread,
};

use ash::vk;
use parking_lot::Mutex;

use super::{DepthTest, PipelineFactory, PipelineKey, PipelineMode, TargetDesc};
use crate::{
    gpu::{
        device::Owned,
        resources::{FillPipeline, FillProgram},
        timeline::Deferred,
    },
    types::Result,
};

const MAX_BUILD_THREADS: usize = 8;
/// Shader compilers recurse deeply.
const BUILD_STACK_BYTES: usize = 8 << 20;

pub(crate) struct PipelineSet {
    pub desc: TargetDesc,
    /// By `PipelineKey::index`.
    pipelines: Vec<OnceLock<Owned<vk::Pipeline>>>,
    /// Fill shaders hold it weakly, to know when their pipelines for this target can be destroyed.
    token: Arc<()>,
    factory: Arc<Deferred<PipelineFactory>>,
}

impl PipelineSet {
    pub fn new(factory: &Arc<Deferred<PipelineFactory>>, desc: TargetDesc) -> Result<Self> {
        let pipelines = (0..PipelineKey::INDEX_COUNT).map(|_| OnceLock::new()).collect();
        let set = Self { desc, pipelines, token: Arc::new(()), factory: factory.clone() };
        if !factory.is_lazy {
            set.build_all()?;
        }
        Ok(set)
    }

    /// Drivers compile each pipeline on one core. A thread takes all keys of a variant, so that only the first of them
    /// misses the pipeline cache.
    fn build_all(&self) -> Result<()> {
        let keys = self.list_keys();
        let queue = Mutex::new(keys.chunk_by(|a, b| a.variant().name == b.variant().name).rev());
        let build_queued = || {
            std::iter::from_fn(|| queue.lock().next())
                .flatten()
                .try_for_each(|key| self.get_or_build(*key, None).map(drop))
        };
        thread::scope(|scope| {
            let thread_count = thread::available_parallelism().map_or(1, usize::from).min(MAX_BUILD_THREADS);
            // A worker that cannot start leaves its share to the others.
            let workers: Vec<_> = (1..thread_count)
                .flat_map(|_| {
                    thread::Builder::new().stack_size(BUILD_STACK_BYTES).spawn_scoped(scope, build_queued)
                })
                .collect();
            workers.into_iter().fold(build_queued(), |result, worker| {
                result.and(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
            })
        })
    }

    /// The keys that a draw to this target can select.
    pub fn list_keys(&self) -> Vec<PipelineKey> {
        let mut keys = PipelineKey::list_all();
        keys.retain(|key| match (key.mode, key.depth_test) {
            (_, DepthTest::Off) => true,
            (PipelineMode::OpaqueMeshes, _) => self.desc.can_write_depth(),
            _ => self.desc.has_depth(),
        });
        keys
    }

    pub fn layout(&self) -> vk::PipelineLayout {
        self.factory.get_layout(&self.desc)
    }

    pub fn build_fill_pipelines(&self, fill: &FillProgram) -> Result<()> {
        let mut keys = self.list_keys().into_iter().filter(|key| key.variant().has_fill_shader);
        keys.try_for_each(|key| self.get_or_build(key, Some(fill)).map(drop))
    }

    pub fn get_or_build(&self, key: PipelineKey, fill: Option<&FillProgram>) -> Result<vk::Pipeline> {
        let key_index = key.index();
        let Some(fill) = fill else {
            if let Some(pipeline) = self.pipelines[key_index].get() {
                return Ok(**pipeline);
            }
            let pipeline = self.factory.create_pipeline(&self.desc, key, None)?;
            return Ok(**self.pipelines[key_index].get_or_init(|| pipeline));
        };

        let mut pipelines = fill.pipelines.lock();
        let is_match = |pipeline: &&FillPipeline| {
            pipeline.key_index == key_index && pipeline.target.as_ptr() == Arc::as_ptr(&self.token)
        };
        if let Some(pipeline) = pipelines.iter().find(is_match) {
            return Ok(*pipeline.handle);
        }
        pipelines.retain(|pipeline| pipeline.target.strong_count() > 0);
        let handle = self.factory.create_pipeline(&self.desc, key, Some(fill))?;
        Ok(*pipelines
            .push_mut(FillPipeline { target: Arc::downgrade(&self.token), key_index, handle })
            .handle)
    }
}
