//! The ring: a pool of persistently mapped buffers that go round between batches and frames.
//!
//! One circular buffer would have to stall or copy to grow, could not pass `maxStorageBufferRange`, and would
//! be blocked by a single retained batch. So the ring is made of *chunks*, each a buffer with descriptor sets
//! that are written once. A batch borrows chunks of growing size, and gives them back when it is cleared.
//! A chunk remembers the last frame that used it, and is lent again once that frame has finished.
//!
//! The lock is taken once a chunk, never once a shape.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use parking_lot::Mutex;

use super::{
    buffer::{Buffer, Location},
    descriptors::{Layouts, Set, VIEW_BYTES},
    device::Device,
    host::{RingMemory, Settings},
    timeline::{Deferred, Timeline},
};
use crate::{
    shader_interface::OFFSET_BITS,
    types::{Error, Result},
};

const SMALLEST_CHUNK: usize = 16 << 10;
pub(crate) const LARGEST_CHUNK: usize = 4 << OFFSET_BITS;
/// A chunk that nobody has borrowed for this many frames is freed.
const IDLE_FRAMES: u64 = 60;

pub(crate) struct Chunk {
    pub records: Set,
    pub view: Set,
    pub mapped: Buffer,
    /// The device's copy, if the ring is staged.
    pub mirror: Option<Buffer>,
    /// A power of two.
    pub bytes: usize,
    /// The last frame that used it; while it is free, the frame in which it became so.
    pub last_frame: AtomicU64,
}

impl Chunk {
    /// The buffer that draws read.
    pub fn read_buffer(&self) -> ash::vk::Buffer {
        *self.mirror.as_ref().unwrap_or(&self.mapped).handle
    }
}

pub(crate) struct Ring {
    pub device: Arc<Device>,
    pub layouts: Deferred<Layouts>,
    pub timeline: Arc<Timeline>,
    staged: bool,
    pub budget: u64,
    pool: Mutex<Pool>,
}

#[derive(Default)]
struct Pool {
    /// By the logarithm of their size. The newest is lent first, which leaves a surplus idle.
    free: [Vec<Chunk>; 32],
    in_flight: Vec<Chunk>,
    /// Of all chunks, lent ones too.
    bytes: u64,
}

impl Pool {
    fn add_free_chunk(&mut self, chunk: Chunk, now: u64) {
        chunk.last_frame.store(now, Relaxed);
        self.free[chunk.bytes.ilog2() as usize].push(chunk);
    }

    /// How far a writer that would then hold `writer_bytes` may pass the budget. A frame that filled the ring keeps it
    /// full until it completes, and small batches must work meanwhile.
    fn get_overdraft(&self, writer_bytes: usize, budget: u64) -> u64 {
        let max_writer_bytes = (budget / 64).max(SMALLEST_CHUNK as u64);
        let released_bytes: u64 = self.in_flight.iter().map(|chunk| chunk.bytes as u64).sum();
        if writer_bytes as u64 <= max_writer_bytes { released_bytes.min(8 * max_writer_bytes) } else { 0 }
    }

    fn free_idle_since(&mut self, frame: u64) {
        for free_list in &mut self.free {
            let idle = free_list.partition_point(|chunk| chunk.last_frame.load(Relaxed) < frame);
            self.bytes -= free_list.drain(..idle).map(|chunk| chunk.bytes as u64).sum::<u64>();
        }
    }
}

impl Ring {
    pub fn new(device: &Arc<Device>, layouts: Layouts, settings: &Settings) -> Self {
        let timeline = Arc::<Timeline>::default();
        Self {
            staged: settings.ring_memory == RingMemory::Staged || !Location::device_is_mappable(device),
            budget: settings.ring_budget,
            device: device.clone(),
            layouts: timeline.defer(layouts),
            timeline,
            pool: Mutex::default(),
        }
    }

    /// The next chunk for a writer that holds `held_bytes`. It may have as few as `needed` bytes when the budget is tight.
    pub fn acquire_chunk(&self, needed: usize, held_bytes: usize, budget: u64) -> Result<Chunk> {
        Error::check_limit("bytes in one shape or mesh batch", needed, LARGEST_CHUNK)?;
        let least = needed.max(SMALLEST_CHUNK).next_power_of_two();
        let mut bytes = next_chunk_size(held_bytes).max(least);
        let mut pool = self.pool.lock();
        loop {
            if let Some(chunk) = pool.free[bytes.ilog2() as usize].pop() {
                chunk.last_frame.store(0, Relaxed);
                return Ok(chunk);
            }
            if pool.bytes + bytes as u64 > budget {
                pool.free_idle_since(u64::MAX);
            }
            if pool.bytes + bytes as u64
                <= budget.saturating_add(pool.get_overdraft(held_bytes + bytes, budget))
            {
                break;
            }
            if bytes == least {
                return Err(Error::BudgetExceeded { held: pool.bytes, needed: bytes as u64, budget });
            }
            bytes /= 2;
        }
        // Other threads go on borrowing while this one waits for the driver.
        pool.bytes += bytes as u64;
        drop(pool);
        self.create(bytes).inspect_err(|_| self.pool.lock().bytes -= bytes as u64)
    }

    fn create(&self, bytes: usize) -> Result<Chunk> {
        let location = if self.staged { Location::Upload } else { Location::MappedDevice };
        let mapped = Buffer::new(&self.device, c"ash-shapes ring", bytes, location)?;
        let mirror =
            self.staged.then(|| Buffer::new(&self.device, c"ash-shapes ring copy", bytes, Location::Device));
        let mirror = mirror.transpose()?;
        // SAFETY: both ranges lie in buffers that the chunk owns, and are within Vulkan's least limits.
        let (records, view) = unsafe {
            let read = *mirror.as_ref().unwrap_or(&mapped).handle;
            // Views are written after `prepare` has made its copies, so they are read where they were written.
            let view = self.layouts.view.for_buffer(*mapped.handle, 0, VIEW_BYTES as u64)?;
            (self.layouts.records.for_buffer(read, 0, bytes as u64)?, view)
        };
        Ok(Chunk { records, view, mapped, mirror, bytes, last_frame: AtomicU64::new(0) })
    }

    pub fn release_chunk(&self, chunk: Chunk) {
        let mut pool = self.pool.lock();
        if self.timeline.has_finished(chunk.last_frame.load(Relaxed)) {
            pool.add_free_chunk(chunk, self.timeline.newest());
        } else {
            pool.in_flight.push(chunk);
        }
    }

    /// Call when frames have finished.
    pub fn recycle(&self) {
        let (mut pool, now) = (self.pool.lock(), self.timeline.newest());
        let mut in_flight = std::mem::take(&mut pool.in_flight);
        for chunk in in_flight.extract_if(.., |chunk| self.timeline.has_finished(*chunk.last_frame.get_mut()))
        {
            pool.add_free_chunk(chunk, now);
        }
        pool.in_flight = in_flight;
        pool.free_idle_since(now.saturating_sub(IDLE_FRAMES));
    }

    pub fn trim(&self) {
        self.pool.lock().free_idle_since(u64::MAX);
    }

    pub fn bytes(&self) -> u64 {
        self.pool.lock().bytes
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // Nobody said that the device has finished with these.
        self.pool.get_mut().in_flight.drain(..).for_each(std::mem::forget);
    }
}

/// The size of the next chunk for a writer that has filled `held` bytes. Small batches stay small, a million
/// shapes take ten draws, and a large batch wastes at most a fifth.
fn next_chunk_size(held: usize) -> usize {
    const STEADY: usize = 4 << 20;
    let size = if held < STEADY { (held * 8).min(STEADY) } else { (held / 4).clamp(STEADY, 32 << 20) };
    1 << size.max(SMALLEST_CHUNK).ilog2()
}
