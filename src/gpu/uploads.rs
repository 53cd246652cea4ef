//! Transfers that wait for the next `prepare`. Their bytes are written once, into the ring.

use std::{ops::Range, sync::Arc};

use bytemuck::Pod;

use super::{
    mip_chain::MipChain,
    page::{Page, Stream},
    registry::Entry,
    resources::{Resident, TextureResource},
    ring::Ring,
    timeline::Deferred,
};
use crate::types::{Color, Result, clear_for_reuse};

/// Large transfers are cut into pieces of this many words, so that they go through ordinary chunks.
const PIECE_WORDS: usize = (1 << 18) - 1;

pub(crate) enum Job {
    Texture { texture: Arc<Entry<TextureResource>>, is_new: bool, pieces: Range<usize> },
    Buffer { resident: Arc<Deferred<Resident>>, pieces: Range<usize> },
}

/// Some words of a page, and where they go.
pub(crate) struct Piece {
    pub page: usize,
    pub words: Range<usize>,
    /// In a texture, x, y, width and level. In a buffer, the offset in words first.
    pub to: [u32; 4],
}

pub(crate) struct Uploads {
    pub jobs: Vec<Job>,
    pub pieces: Vec<Piece>,
    pub stream: Stream,
    /// Pages that came from elsewhere. They count down from `usize::MAX`.
    adopted: Vec<Page>,
}

impl Uploads {
    pub fn new(ring: &Arc<Ring>) -> Self {
        Self { jobs: Vec::new(), pieces: Vec::new(), stream: Stream::new(ring), adopted: Vec::new() }
    }

    pub fn page(&self, index: usize) -> &Page {
        self.adopted.get(!index).unwrap_or_else(|| self.stream.get(index))
    }

    /// Adds to the job whose pieces start at `first`. After an error that job is gone.
    fn piece(&mut self, first: usize, words: usize, to: [u32; 4]) -> Result<&mut Page> {
        if let Err(error) = self.stream.reserve(words) {
            self.pieces.truncate(first);
            // With no job, no `prepare` would come for the chunks.
            if self.jobs.is_empty() {
                self.clear();
            }
            return Err(error);
        }
        let start = self.stream.page.offset() as usize;
        self.pieces.push(Piece { page: self.stream.open_index(), words: start..start + words, to });
        Ok(&mut self.stream.page)
    }

    /// Queues rows of straight-alpha pixels, premultiplied. With none, a new texture is cleared.
    pub fn pixels(
        &mut self,
        texture: &Arc<Entry<TextureResource>>,
        is_new: bool,
        [x, y, width]: [u32; 3],
        pixels: &[[u8; 4]],
    ) -> Result<()> {
        let first = self.pieces.len();
        let rows = (PIECE_WORDS / width as usize).max(1);
        for (band, top) in pixels.chunks(rows * width as usize).zip((y..).step_by(rows)) {
            let page = self.piece(first, band.len(), [x, top, width, 0])?;
            let mut block = [Color::TRANSPARENT; 256];
            for straight in band.chunks(block.len()) {
                block.iter_mut().zip(straight).for_each(|(to, from)| *to = premultiply(*from));
                page.extend(&block[..straight.len()]);
            }
        }
        self.jobs.push(Job::Texture { texture: texture.clone(), is_new, pieces: first..self.pieces.len() });
        Ok(())
    }

    /// As `pixels`, for a texture whose levels are computed on the CPU.
    pub fn queue_levels(
        &mut self,
        texture: &Arc<Entry<TextureResource>>,
        is_new: bool,
        chain: &mut MipChain,
        region: [u32; 3],
        pixels: &[[u8; 4]],
    ) -> Result<()> {
        let first = self.pieces.len();
        for (region, level) in chain.update(region, pixels).zip(0..) {
            let (width, rows_per_piece) = (region.size.x, (PIECE_WORDS as u32 / region.size.x).max(1));
            for top in (0..region.size.y).step_by(rows_per_piece as usize) {
                let rows = top..region.size.y.min(top + rows_per_piece);
                let page = self.piece(
                    first,
                    rows.len() * width as usize,
                    [region.min.x, region.min.y + top, width, level],
                )?;
                rows.for_each(|row| _ = page.extend(region.get_row(row)));
            }
        }
        self.jobs.push(Job::Texture { texture: texture.clone(), is_new, pieces: first..self.pieces.len() });
        Ok(())
    }

    /// Queues arrays, which land one after the other.
    pub fn words(&mut self, resident: &Arc<Deferred<Resident>>, arrays: &[&[u32]]) -> Result<()> {
        let (first, mut to) = (self.pieces.len(), 0);
        for words in arrays.iter().flat_map(|array| array.chunks(PIECE_WORDS)) {
            self.piece(first, words.len(), [to, 0, 0, 0])?.extend(words);
            to += words.len() as u32;
        }
        self.jobs.push(Job::Buffer { resident: resident.clone(), pieces: first..self.pieces.len() });
        Ok(())
    }

    /// Queues a page's two written ends, without the gap between them.
    pub fn page_content(&mut self, resident: &Arc<Deferred<Resident>>, page: Page) {
        let (first, mut to) = (self.pieces.len(), 0);
        for words in page.written().into_iter().filter(|words| !words.is_empty()) {
            self.pieces.push(Piece { page: !self.adopted.len(), words: words.clone(), to: [to, 0, 0, 0] });
            to += words.len() as u32;
        }
        self.adopted.push(page);
        self.jobs.push(Job::Buffer { resident: resident.clone(), pieces: first..self.pieces.len() });
    }

    pub fn clear(&mut self) {
        clear_for_reuse(&mut self.jobs);
        clear_for_reuse(&mut self.pieces);
        self.stream.clear();
        self.adopted.clear();
    }
}

#[inline]
pub(super) fn premultiply([r, g, b, a]: [u8; 4]) -> Color {
    let scale = |channel| {
        // Division by 255, rounded to nearest.
        let product = u16::from(channel) * u16::from(a) + 128;
        ((product + (product >> 8)) >> 8) as u8
    };
    Color::rgba(scale(r), scale(g), scale(b), a)
}

pub(crate) fn as_words<T: Pod>(values: &[T]) -> &[u32] {
    bytemuck::cast_slice(values)
}
