//! Write-only, append-only access to mapped memory.
//!
//! Mapped memory is write-combined, so reading it is very slow, and the device may be reading what was
//! written before. No reference into a chunk ever exists: values go in, and offsets come out.

use std::{ops::Range, ptr::NonNull};

use bytemuck::Pod;

/// Records fill its words from the front, and quad words from the back.
pub(crate) struct Cursor {
    words: NonNull<u32>,
    front: usize,
    back: usize,
    capacity: usize,
}

// SAFETY: nothing else writes the words, and this writes them only through `&mut self`.
unsafe impl Send for Cursor {}
// SAFETY: as above.
unsafe impl Sync for Cursor {}

impl Cursor {
    /// One with no room.
    pub(super) const EMPTY: Self = Self { words: NonNull::dangling(), front: 0, back: 0, capacity: 0 };

    /// # Safety
    ///
    /// Nothing else writes these `len` words for as long as the cursor is used.
    pub(super) unsafe fn new(words: NonNull<u32>, len: usize) -> Self {
        Self { words, front: 0, back: len, capacity: len }
    }

    /// The words that are not written yet.
    pub(super) fn free(&self) -> Range<usize> {
        self.front..self.back
    }

    /// Runs `write` on a copy, which can stay in registers: a write through the pointer might change `self`, for
    /// all that the compiler knows.
    #[inline(always)]
    pub fn write_through_copy(&mut self, write: impl FnOnce(&mut Self)) {
        let mut copy = Self { ..*self };
        write(&mut copy);
        (self.front, self.back) = (copy.front, copy.back);
    }

    #[inline]
    pub fn remaining_words(&self) -> usize {
        self.back - self.front
    }

    /// Where the next value will go.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.front as u32
    }

    /// Appends values, for which the caller has made room, and returns their offset.
    #[inline]
    pub fn extend<T: Pod>(&mut self, values: &[T]) -> u32 {
        const { assert!(size_of::<T>().is_multiple_of(4)) };
        let (at, words) = (self.front, size_of_val(values) / 4);
        assert!(words <= self.remaining_words());
        if words == 0 {
            return at as u32;
        }
        // SAFETY: the words lie between `front` and `back`, which nothing reads or has written.
        unsafe {
            self.words.add(at).cast::<u8>().copy_from_nonoverlapping(NonNull::from(values).cast(), 4 * words)
        };
        self.front = at + words;
        at as u32
    }

    #[inline]
    pub fn push<T: Pod>(&mut self, value: T) -> u32 {
        self.extend(&[value])
    }

    #[inline]
    pub fn push_quads(&mut self, word: u32, count: usize) {
        assert!(count <= self.remaining_words());
        let back = self.back - count;
        for at in back..back + count {
            // SAFETY: as in `extend`.
            unsafe { self.words.add(at).write(word) };
        }
        self.back = back;
    }

    /// The number of quad words so far.
    #[inline]
    pub fn quad_count(&self) -> u32 {
        (self.capacity - self.back) as u32
    }

    /// Appends up to `max_count` items while there is space, and returns how many.
    #[inline(always)]
    pub fn push_items<const WORDS: usize>(
        &mut self,
        items: impl Iterator<Item = [u32; WORDS]>,
        max_count: usize,
    ) -> usize {
        let (words, front, mut count) = (self.words, self.front, 0);
        for item in items.take(max_count.min(self.remaining_words() / WORDS)) {
            // SAFETY: as in `extend`.
            unsafe { words.add(front + count * WORDS).cast::<[u32; WORDS]>().write(item) };
            count += 1;
        }
        self.front = front + count * WORDS;
        count
    }

    /// Skips to a multiple of `words`, for which the caller has made room.
    pub fn align(&mut self, words: usize) {
        self.front = self.front.next_multiple_of(words).min(self.back);
    }
}
