//! Records what the open page already holds, since a page cannot be read back.

use std::num::NonZeroU64;

use bytemuck::Pod;
use foldhash::HashMap;

use crate::{
    gpu::{cursor::Cursor, page::Page},
    shader_interface::Basis,
};

const SLOT_BITS: u32 = 7;
/// After this many failed style lookups in a row, the next `SKIPPED_LOOKUPS` styles are written without one.
const MAX_STYLE_MISSES: u32 = 2 << SLOT_BITS;
const SKIPPED_LOOKUPS: u32 = 8 * MAX_STYLE_MISSES;
/// The longest style.
const MAX_KEY_WORDS: usize = 17;

/// A short sequence of records, and its hash.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    hash: u64,
    len: usize,
    words: [u32; MAX_KEY_WORDS],
}

/// Somewhere to append records: a key, or the page itself.
pub(super) trait RecordSink {
    fn push<T: Pod>(&mut self, record: T);
}

impl RecordSink for Cursor {
    #[inline(always)]
    fn push<T: Pod>(&mut self, record: T) {
        Cursor::push(self, record);
    }
}

impl RecordSink for Key {
    #[inline(always)]
    fn push<T: Pod>(&mut self, record: T) {
        let record = [record];
        let words: &[u32] = bytemuck::cast_slice(&record);
        self.words[self.len..][..words.len()].copy_from_slice(words);
        self.len += words.len();
        for pair in words.chunks(2) {
            let value = u64::from(pair[0]) | pair.get(1).map_or(0, |high| u64::from(*high) << 32);
            self.hash = (self.hash.rotate_left(26) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
}

#[derive(Default)]
pub(super) struct Tables {
    /// Recently written keys with their offsets. It is direct-mapped: a collision only costs writing one again.
    recent: Vec<(Key, u32)>,
    shared: HashMap<NonZeroU64, u32>,
    /// Shapes often share a plane's axes, and comparing with the last is cheaper than a lookup.
    last_basis: Option<(Basis, u32)>,
    /// Style lookups that have failed in a row, and the styles since then that were written without one.
    style_miss_count: u32,
    /// Distinguishes this page from all others that the batch has had.
    pub page_serial: u64,
}

impl Tables {
    pub fn begin_page(&mut self) {
        self.recent.resize(1 << SLOT_BITS, Default::default());
        self.recent.iter_mut().for_each(|(key, _)| key.len = 0);
        self.shared.clear();
        self.last_basis = None;
        self.page_serial += 1;
    }

    /// Whether styles have stopped repeating, so that looking the next one up is unlikely to save anything.
    #[inline(always)]
    pub fn should_skip_style_lookup(&mut self) -> bool {
        let should_skip = self.style_miss_count >= MAX_STYLE_MISSES;
        if should_skip {
            self.style_miss_count = (self.style_miss_count + 1) % (MAX_STYLE_MISSES + SKIPPED_LOOKUPS);
        }
        should_skip
    }

    #[inline(always)]
    pub fn intern_style(&mut self, page: &mut Page, key: &Key) -> u32 {
        let end_offset = page.offset();
        let offset = self.intern_key(page, key);
        self.style_miss_count = if offset == end_offset { self.style_miss_count + 1 } else { 0 };
        offset
    }

    pub fn clear(&mut self) {
        self.style_miss_count = 0;
    }

    /// The offset of some words, which are written unless the page has them already.
    #[inline(always)]
    fn intern_key(&mut self, page: &mut Page, key: &Key) -> u32 {
        let (stored, offset) = &mut self.recent[(key.hash >> (64 - SLOT_BITS)) as usize];
        let words = &key.words[..key.len];
        let is_stored = (stored.hash, stored.len) == (key.hash, key.len)
            && stored.words.iter().zip(words).all(|(a, b)| a == b);
        if !is_stored {
            (*stored, *offset) = (*key, page.extend(words));
        }
        *offset
    }

    #[inline(always)]
    pub fn intern<T: Pod>(&mut self, page: &mut Page, record: T) -> u32 {
        let mut key = Key::default();
        key.push(record);
        self.intern_key(page, &key)
    }

    #[inline(always)]
    pub fn intern_basis(&mut self, page: &mut Page, basis: Basis) -> u32 {
        match &self.last_basis {
            Some((last, offset)) if *last == basis => *offset,
            _ => self.intern_new_basis(page, basis),
        }
    }

    #[inline(never)]
    fn intern_new_basis(&mut self, page: &mut Page, basis: Basis) -> u32 {
        let offset = self.intern(page, basis);
        self.last_basis = Some((basis, offset));
        offset
    }

    /// The offset of something large and immutable, which `write` appends the first time.
    pub fn share(&mut self, page: &mut Page, serial: NonZeroU64, write: impl FnOnce(&mut Page)) -> u32 {
        *self.shared.entry(serial).or_insert_with(|| {
            let offset = page.offset();
            write(page);
            offset
        })
    }

    pub fn is_shared(&self, serial: NonZeroU64) -> bool {
        self.shared.contains_key(&serial)
    }
}
