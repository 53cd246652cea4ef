//! Which frames are still in flight, and what must wait for them before it is destroyed.

use std::{
    collections::VecDeque,
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
};

use parking_lot::Mutex;

/// Frames count from 1.
#[derive(Default)]
pub(crate) struct Timeline {
    newest: AtomicU64,
    /// This frame and all before it have completed, or were abandoned.
    finished: AtomicU64,
    /// Each with the newest frame that had begun when it was dropped.
    dropped: Mutex<DeletionQueue>,
}

#[derive(Default)]
struct DeletionQueue(VecDeque<(u64, Box<dyn Send>)>);

impl Drop for DeletionQueue {
    fn drop(&mut self) {
        // Nobody said that the device has finished with these.
        self.0.drain(..).for_each(std::mem::forget);
    }
}

impl Timeline {
    pub fn begin(&self) -> u64 {
        self.newest.fetch_add(1, SeqCst) + 1
    }

    pub fn newest(&self) -> u64 {
        self.newest.load(SeqCst)
    }

    pub fn has_finished(&self, frame: u64) -> bool {
        frame <= self.finished.load(SeqCst)
    }

    pub fn finish_through(&self, frame: u64) {
        self.finished.store(frame, SeqCst);
        // One at a time, since dropping one may bury another.
        let next = || self.dropped.lock().0.pop_front_if(|(newest, _)| *newest <= frame);
        while next().is_some() {}
    }

    pub fn defer<T: Send + 'static>(self: &Arc<Self>, value: T) -> Deferred<T> {
        Deferred { value: Some(value), timeline: self.clone() }
    }
}

/// Outlives its owner until every frame that had begun has finished. So a draw need not count references
/// to what it uses.
pub(crate) struct Deferred<T: Send + 'static> {
    value: Option<T>,
    timeline: Arc<Timeline>,
}

impl<T: Send> Deref for Deferred<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value.as_ref().expect("only drop takes the value")
    }
}

impl<T: Send> Drop for Deferred<T> {
    fn drop(&mut self) {
        let mut dropped = self.timeline.dropped.lock();
        let newest = self.timeline.newest();
        if !self.timeline.has_finished(newest) {
            dropped.0.push_back((newest, Box::new(self.value.take())));
        }
    }
}
