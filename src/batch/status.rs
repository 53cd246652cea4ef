use parking_lot::Mutex;

use crate::types::{Error, Result};

/// A batch's first failure, and how much of it has been counted in a report.
#[derive(Default)]
pub(crate) struct Status {
    /// Counts the times that its stream has been emptied.
    pub epoch: u64,
    pub failure: Mutex<Option<Error>>,
    /// The epoch and the byte count when it was last prepared.
    prepared: Mutex<(u64, usize)>,
}

impl Status {
    #[cold]
    pub fn fail(&mut self, error: Error) {
        self.failure.get_mut().get_or_insert(error);
    }

    /// Runs an allocation, unless one has failed since the last `prepare`: a million more tries would be slow.
    pub fn allocate<T>(&mut self, allocate: impl FnOnce() -> Result<T>) -> Option<T> {
        let failure = self.failure.get_mut();
        if matches!(
            failure,
            Some(Error::BudgetExceeded { .. } | Error::Allocation { .. } | Error::Vulkan { .. })
        ) {
            return None;
        }
        allocate().map_err(|error| *failure = Some(error)).ok()
    }

    /// Returns how many of its `byte_count` bytes were written since the last call.
    pub fn count_new_bytes(&self, byte_count: usize) -> usize {
        let (epoch, prepared_bytes) = std::mem::replace(&mut *self.prepared.lock(), (self.epoch, byte_count));
        byte_count.saturating_sub(if epoch == self.epoch { prepared_bytes } else { 0 })
    }

    pub fn clear(&mut self) {
        self.epoch += 1;
        *self.failure.get_mut() = None;
    }
}
