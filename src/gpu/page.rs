//! Pages: the chunks that a writer has borrowed from the ring.

use std::{
    ops::{Deref, DerefMut, Range},
    sync::{Arc, atomic::Ordering::Relaxed},
};

use parking_lot::Mutex;

use super::{
    cursor::Cursor,
    ring::{Chunk, Ring},
};
use crate::types::Result;

/// A borrowed chunk, and the cursor that fills it.
pub(crate) struct Page {
    cursor: Cursor,
    loan: Option<(Chunk, Arc<Ring>)>,
    copied: Mutex<Option<Copied>>,
}

/// What a staged page's mirror holds, unless a frame has been abandoned since.
struct Copied {
    free: Range<usize>,
    abandons: u64,
}

impl Default for Page {
    /// A page with no room.
    fn default() -> Self {
        Self { cursor: Cursor::EMPTY, loan: None, copied: Mutex::new(None) }
    }
}

impl Deref for Page {
    type Target = Cursor;

    #[inline]
    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

impl DerefMut for Page {
    #[inline]
    fn deref_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl Page {
    /// The chunk's size in words.
    #[inline]
    pub fn len(&self) -> usize {
        self.loan.as_ref().map_or(0, |(chunk, _)| chunk.bytes / 4)
    }

    /// The written words: the records, and the quad words.
    pub fn written(&self) -> [Range<usize>; 2] {
        [0..self.free().start, self.free().end..self.len()]
    }

    /// The chunk, which will now not be lent again until `frame` has finished.
    pub fn used_in(&self, frame: u64) -> &Chunk {
        let (chunk, _) = self.loan.as_ref().expect("only pages with content are used");
        chunk.last_frame.fetch_max(frame, Relaxed);
        chunk
    }

    /// The words that the mirror lacks, which the caller must copy; and whether it was copied to before.
    pub fn take_uncopied(&self, abandons: u64) -> ([Range<usize>; 2], bool) {
        let before = self.copied.lock().replace(Copied { free: self.free(), abandons });
        match before {
            Some(done) if done.abandons == abandons => {
                ([done.free.start..self.free().start, self.free().end..done.free.end], true)
            }
            _ => (self.written(), before.is_some()),
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        if let Some((chunk, ring)) = self.loan.take() {
            ring.release_chunk(chunk);
        }
    }
}

/// Pages of growing size, of which the last is open.
pub(crate) struct Stream {
    pub page: Page,
    full: Vec<Page>,
    held_bytes: usize,
    budget: u64,
    ring: Arc<Ring>,
}

impl Stream {
    pub fn new(ring: &Arc<Ring>) -> Self {
        Self {
            page: Page::default(),
            full: Vec::new(),
            held_bytes: 0,
            budget: ring.budget,
            ring: ring.clone(),
        }
    }

    /// For the tables without which a batch that has filled the ring could not be drawn.
    pub fn beyond_budget(ring: &Arc<Ring>) -> Self {
        Self { budget: u64::MAX, ..Self::new(ring) }
    }

    /// Makes room for `words` in the open page. True if that took a new page.
    pub fn reserve(&mut self, words: usize) -> Result<bool> {
        if words <= self.page.remaining_words() {
            return Ok(false);
        }
        let chunk = self.ring.acquire_chunk(4 * (words + 1), self.held_bytes, self.budget)?;
        self.held_bytes += chunk.bytes;
        // SAFETY: the page has the chunk to itself, and is the only owner of the cursor.
        let cursor = unsafe { Cursor::new(chunk.mapped.mapped().cast(), chunk.bytes / 4) };
        let page = Page { cursor, loan: Some((chunk, self.ring.clone())), copied: Mutex::new(None) };
        let old = std::mem::replace(&mut self.page, page);
        if old.loan.is_some() {
            self.full.push(old);
        }
        // Offset 0 means "none".
        self.page.push(0_u32);
        Ok(true)
    }

    /// The index of the open page.
    #[inline]
    pub fn open_index(&self) -> usize {
        self.full.len()
    }

    pub fn get(&self, index: usize) -> &Page {
        self.full.get(index).unwrap_or(&self.page)
    }

    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.full.iter().chain(Some(&self.page).filter(|page| page.loan.is_some()))
    }

    pub fn written_bytes(&self) -> usize {
        self.pages().map(|page| 4 * (page.len() - page.remaining_words())).sum()
    }

    /// Takes every page out, and starts again with small ones.
    pub fn drain(&mut self) -> impl DoubleEndedIterator<Item = Page> {
        self.held_bytes = 0;
        self.full.drain(..).chain(Some(std::mem::take(&mut self.page)).filter(|page| page.loan.is_some()))
    }

    /// Gives the last page back first. The ring lends the newest first, so the same load then fills the same bytes.
    pub fn clear(&mut self) {
        self.drain().rev().for_each(drop);
    }
}
