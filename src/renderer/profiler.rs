//! Frame counters, timestamp queries and debug labels.

use std::{
    ffi::CStr,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use ash::vk;

use super::{Renderer, frames::Frame};
use crate::{
    gpu::{
        core::Core,
        device::{Device, Owned},
        host::Settings,
        timeline::Deferred,
    },
    types::{Error, Result},
};

/// What one frame did. Times and fragments need [`Settings::profiling`].
#[non_exhaustive]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The frame's number; 0 before any has completed.
    pub frame: u64,
    /// Shapes and meshes, counted each time that they were drawn.
    pub shapes: u64,
    /// Bytes that its batches had written since they were last prepared.
    pub bytes: u64,
    /// Bytes of textures, retained meshes and moved batches.
    pub uploaded_bytes: u64,
    /// The quads of shapes that reached the device, after what is out of view was skipped.
    pub quads: u64,
    /// Vulkan draw commands.
    pub draw_calls: u64,
    /// The names of the pipelines that it used, in the order of their first use. They may change between versions.
    pub pipelines: Vec<&'static str>,
    /// Fragment shader invocations, with [`Settings::count_fragments`].
    pub fragments: Option<u64>,
    /// The device's time in all of its draws, where the queue has timestamps.
    pub gpu_ms: Option<f64>,
    /// Each draw and named scope, in the order in which they began.
    pub timings: Vec<Timing>,
    /// Draws and scopes that found no query left, and are missing from the figures. The next frame has more.
    pub untimed: u32,
}

/// The device's time in one draw or scope.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The scope's name, or the draw's label.
    pub name: &'static str,
    /// How many scopes it lies in.
    pub depth: u32,
    /// Milliseconds.
    pub gpu_ms: f64,
}

impl Report {
    pub(super) fn reset(&mut self, frame: u64) {
        let Self { mut timings, mut pipelines, .. } = std::mem::take(self);
        timings.clear();
        pipelines.clear();
        *self = Self { frame, timings, pipelines, ..Self::default() };
    }
}

/// Each scope has two timestamps. Scope `i`, if it is a draw, also has statistic `i`.
struct QueryPools {
    timestamps: Option<Owned<vk::QueryPool>>,
    statistics: Option<Owned<vk::QueryPool>>,
    scope_capacity: u32,
}

/// What the timers of all frames share.
pub(super) struct Profiler {
    /// Of the valid bits; 0 with no timestamps.
    tick_mask: u64,
    counts_fragments: bool,
    /// In a multiview subpass, which a host's scope may be in, a timestamp takes a query for each view.
    max_view_count: u32,
    /// Enough for the busiest frame so far.
    scope_capacity: AtomicU32,
    core: Arc<Core>,
}

impl Profiler {
    pub fn new(core: &Arc<Core>, queue_family: u32, settings: &Settings) -> Self {
        let device = &core.device;
        // SAFETY: the adapter is alive.
        let families =
            unsafe { device.instance.get_physical_device_queue_family_properties(device.physical) };
        let bit_count = families
            .get(queue_family as usize)
            .filter(|_| settings.profiling)
            .map_or(0, |family| family.timestamp_valid_bits);
        let mut multiview = vk::PhysicalDeviceMultiviewProperties::default();
        // SAFETY: the adapter has Vulkan 1.2.
        unsafe {
            device.instance.get_physical_device_properties2(
                device.physical,
                &mut vk::PhysicalDeviceProperties2::default().push_next(&mut multiview),
            )
        };
        Self {
            max_view_count: multiview.max_multiview_view_count.clamp(1, u32::BITS),
            tick_mask: u64::MAX.unbounded_shr(64_u32.saturating_sub(bit_count)),
            counts_fragments: settings.profiling
                && settings.count_fragments
                && device.features.pipeline_statistics,
            scope_capacity: AtomicU32::new(32),
            core: core.clone(),
        }
    }

    fn create_pools(&self, scope_capacity: u32) -> Result<QueryPools> {
        let device = &self.core.device;
        let create_pool = |kind, count, statistics| {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(kind)
                .query_count(count)
                .pipeline_statistics(statistics);
            // SAFETY: statistics are requested only with their feature.
            device.own(unsafe { device.raw.create_query_pool(&info, None) })
        };
        let fragments = vk::QueryPipelineStatisticFlags::FRAGMENT_SHADER_INVOCATIONS;
        let timestamps = (self.tick_mask != 0).then(|| {
            create_pool(
                vk::QueryType::TIMESTAMP,
                2 * self.max_view_count * scope_capacity,
                Default::default(),
            )
        });
        let statistics = self
            .counts_fragments
            .then(|| create_pool(vk::QueryType::PIPELINE_STATISTICS, scope_capacity, fragments));
        Ok(QueryPools {
            timestamps: timestamps.transpose()?,
            statistics: statistics.transpose()?,
            scope_capacity,
        })
    }
}

struct Scope {
    name: &'static str,
    depth: u32,
    is_draw: bool,
    /// The queries of its start and of its end.
    timestamp_indices: [u32; 2],
}

/// The queries of a scope that has begun. Ending it needs no lock.
#[derive(Default)]
pub(super) struct OpenQueries {
    timestamps: Option<vk::QueryPool>,
    statistics: Option<vk::QueryPool>,
    scope_index: u32,
    end_timestamp_index: u32,
}

impl OpenQueries {
    /// # Safety
    ///
    /// `cmd` is recording. A draw's scope ends in the subpass in which it began.
    pub unsafe fn end(self, device: &Device, cmd: vk::CommandBuffer) {
        // SAFETY: each call matches one in `Timers::begin`.
        unsafe {
            if let Some(pool) = self.statistics {
                device.raw.cmd_end_query(cmd, pool, self.scope_index);
            }
            if let Some(pool) = self.timestamps {
                device.raw.cmd_write_timestamp(cmd, TIMESTAMP_STAGE, pool, self.end_timestamp_index);
            }
            if let Some(debug) = &device.debug {
                debug.cmd_end_debug_utils_label(cmd);
            }
        }
    }
}

/// The last stage, so that earlier work is not counted.
const TIMESTAMP_STAGE: vk::PipelineStageFlags = vk::PipelineStageFlags::BOTTOM_OF_PIPE;

/// One frame's queries.
pub(super) struct Timers {
    pools: Option<Deferred<QueryPools>>,
    is_reset: bool,
    scopes: Vec<Scope>,
    /// The host's scopes, innermost last.
    open_scopes: Vec<OpenQueries>,
    untimed_count: u32,
    timestamp_count: u32,
    label_buffer: Vec<u8>,
    /// Each a value, and whether it is available.
    results: Vec<[u64; 2]>,
    profiler: Arc<Profiler>,
}

impl Timers {
    pub fn new(profiler: &Arc<Profiler>) -> Self {
        Self {
            pools: None,
            is_reset: false,
            scopes: Vec::new(),
            open_scopes: Vec::new(),
            untimed_count: 0,
            timestamp_count: 0,
            label_buffer: Vec::new(),
            results: Vec::new(),
            profiler: profiler.clone(),
        }
    }

    pub fn clear(&mut self) {
        self.scopes.clear();
        self.open_scopes.clear();
        (self.is_reset, self.untimed_count, self.timestamp_count) = (false, 0, 0);
    }

    /// # Safety
    ///
    /// `cmd` is recording, outside a pass.
    pub unsafe fn reset(&mut self, cmd: vk::CommandBuffer) -> Result<()> {
        let profiler = &self.profiler;
        if self.is_reset || (profiler.tick_mask == 0 && !profiler.counts_fragments) {
            return Ok(());
        }
        let scope_capacity = profiler.scope_capacity.load(Relaxed);
        let pools = match self.pools.take() {
            Some(pools) if pools.scope_capacity >= scope_capacity => pools,
            _ => profiler.core.defer(profiler.create_pools(scope_capacity)?),
        };
        for (pool, queries_per_scope) in
            [(&pools.timestamps, 2 * profiler.max_view_count), (&pools.statistics, 1)]
        {
            if let Some(pool) = pool {
                // SAFETY: the frame that last used the pool has finished.
                unsafe {
                    profiler.core.device.raw.cmd_reset_query_pool(
                        cmd,
                        **pool,
                        0,
                        queries_per_scope * pools.scope_capacity,
                    )
                };
            }
        }
        (self.pools, self.is_reset) = (Some(pools), true);
        Ok(())
    }

    /// # Safety
    ///
    /// `cmd` is recording, and runs after the one given to `reset`.
    pub unsafe fn begin(&mut self, cmd: vk::CommandBuffer, name: &'static str, is_draw: bool) -> OpenQueries {
        let device = &self.profiler.core.device;
        if let Some(debug) = &device.debug {
            self.label_buffer.clear();
            self.label_buffer.extend(name.bytes().chain([0]));
            let name = CStr::from_bytes_until_nul(&self.label_buffer).unwrap_or_default();
            // SAFETY: the caller's promise.
            unsafe {
                debug.cmd_begin_debug_utils_label(cmd, &vk::DebugUtilsLabelEXT::default().label_name(name))
            };
        }
        let scope_index = self.scopes.len() as u32;
        let Some(pools) =
            self.pools.as_ref().filter(|pools| self.is_reset && scope_index < pools.scope_capacity)
        else {
            self.untimed_count += u32::from(self.is_reset);
            self.profiler
                .scope_capacity
                .fetch_max((scope_index + self.untimed_count).next_power_of_two(), Relaxed);
            return OpenQueries::default();
        };
        let (timestamps, statistics) =
            (pools.timestamps.as_deref().copied(), pools.statistics.as_deref().copied().filter(|_| is_draw));
        let stride = if is_draw { 1 } else { self.profiler.max_view_count };
        let timestamp_indices = [self.timestamp_count, self.timestamp_count + stride];
        self.timestamp_count += 2 * stride;
        // SAFETY: these queries were reset in this frame, and have not been used since.
        unsafe {
            if let Some(pool) = timestamps {
                device.raw.cmd_write_timestamp(cmd, TIMESTAMP_STAGE, pool, timestamp_indices[0]);
            }
            if let Some(pool) = statistics {
                device.raw.cmd_begin_query(cmd, pool, scope_index, vk::QueryControlFlags::empty());
            }
        }
        self.scopes.push(Scope { name, depth: self.open_scopes.len() as u32, is_draw, timestamp_indices });
        OpenQueries { timestamps, statistics, scope_index, end_timestamp_index: timestamp_indices[1] }
    }

    /// For a frame that has completed.
    pub fn read_results(&mut self, report: &mut Report) {
        let Some(pools) = self.pools.as_ref().filter(|_| self.is_reset) else { return };
        let device = &self.profiler.core.device;
        report.untimed = self.untimed_count;
        if let Some(pool) = &pools.statistics {
            fetch_results(device, **pool, self.scopes.len(), &mut self.results);
            let counts = self.results.iter().filter(|[_, available]| *available != 0);
            report.fragments = Some(counts.map(|[count, _]| count).sum());
        }
        if let Some(pool) = &pools.timestamps {
            fetch_results(device, **pool, self.timestamp_count as usize, &mut self.results);
            let ms_per_tick = f64::from(device.limits().timestamp_period) / 1e6;
            let mut total_ms = 0.0;
            for scope in &self.scopes {
                if let [[start, (1..)], [end, (1..)]] =
                    scope.timestamp_indices.map(|index| self.results[index as usize])
                {
                    let gpu_ms = (end.wrapping_sub(start) & self.profiler.tick_mask) as f64 * ms_per_tick;
                    total_ms += if scope.is_draw { gpu_ms } else { 0.0 };
                    report.timings.push(Timing { name: scope.name, depth: scope.depth, gpu_ms });
                }
            }
            report.gpu_ms = Some(total_ms);
        }
    }
}

fn fetch_results(device: &Device, pool: vk::QueryPool, query_count: usize, results: &mut Vec<[u64; 2]>) {
    results.clear();
    results.resize(query_count, [0; 2]);
    if query_count > 0 {
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WITH_AVAILABILITY;
        // SAFETY: the queries were reset by a completed frame. Any failure leaves them marked unavailable.
        let _ = unsafe { device.raw.get_query_pool_results(pool, 0, results, flags) };
    }
}

impl Renderer {
    /// Starts timing any of the host's commands, and labels them for debuggers. Scopes nest. They are timed
    /// from the frame's first [`prepare`](Self::prepare) on.
    ///
    /// # Safety
    ///
    /// `cmd` is recording, belongs to `frame`, and runs after that `prepare`.
    pub unsafe fn begin_scope(
        &mut self,
        frame: &Frame,
        cmd: vk::CommandBuffer,
        name: &'static str,
    ) -> Result<()> {
        let timers = &mut self.frames.lock_log(frame)?.timers;
        // SAFETY: the caller's promise.
        let queries = unsafe { timers.begin(cmd, name, false) };
        timers.open_scopes.push(queries);
        Ok(())
    }

    /// Ends the innermost scope.
    ///
    /// # Safety
    ///
    /// As [`begin_scope`](Self::begin_scope). A secondary command buffer ends the scopes that it begins.
    pub unsafe fn end_scope(&mut self, frame: &Frame, cmd: vk::CommandBuffer) -> Result<()> {
        let queries =
            self.frames.lock_log(frame)?.timers.open_scopes.pop().ok_or(Error::Unbalanced("scope"))?;
        // SAFETY: the caller's promise.
        unsafe { queries.end(&self.core.device, cmd) };
        Ok(())
    }
}
