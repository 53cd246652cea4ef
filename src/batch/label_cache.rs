//! A batch's memory of the strings that it has shaped, and of where their glyphs lie in its open page.

use std::{collections::hash_map::Entry, hash::BuildHasher, num::NonZeroU64, sync::Arc};

use foldhash::HashMap;
use glam::Vec2;
use kurbo::Affine;

use crate::{
    geometry::{MAX_POINTS, Path},
    text::{Align, Baseline, GlyphOutline, TextStyle},
};

/// Past this many, the glyphs of fonts that are no longer used are worth a fresh start.
const MAX_GLYPHS: usize = 1 << 16;

/// What a layout depends on, besides the string.
type Setting = (Option<NonZeroU64>, Align, Baseline, u32);

pub(super) struct Label {
    text: Box<str>,
    setting: Setting,
    /// Indices into `LabelCache::glyphs`, and origins in ems.
    pub glyphs: Box<[(u32, Vec2)]>,
    /// What its distinct glyphs take in a page.
    pub outline_words: usize,
    /// An upper bound on the distance of its glyphs from the origin, in ems.
    pub bounding_radius: f32,
    /// None of its glyphs is too large to have a coverage table.
    pub has_tables: bool,
    merged: Option<Path>,
    is_used: bool,
}

pub(super) struct PagedGlyph {
    pub outline: Arc<GlyphOutline>,
    /// The page that holds it, and where.
    pub page_serial: u64,
    pub offset: u32,
}

#[derive(Default)]
pub(super) struct LabelCache {
    /// By a hash of the string and its setting, so that a lookup allocates nothing.
    labels: HashMap<u64, Label>,
    glyphs: Vec<PagedGlyph>,
    glyph_indices: HashMap<(NonZeroU64, u32), Option<u32>>,
}

impl LabelCache {
    /// Forgets the labels that have not been drawn since the last call.
    pub fn evict_unused(&mut self) {
        self.labels.retain(|_, label| std::mem::take(&mut label.is_used));
        if self.glyphs.len() > MAX_GLYPHS {
            *self = Self::default();
        }
    }

    #[inline]
    pub(super) fn get(&mut self, style: &TextStyle, text: &str) -> (&mut Label, &mut [PagedGlyph]) {
        let setting = (
            style.font.as_ref().map(|font| font.0.serial),
            style.align,
            style.baseline,
            style.line_spacing.to_bits(),
        );
        let label = match self.labels.entry(self.labels.hasher().hash_one((text, setting))) {
            Entry::Occupied(known) if *known.get().text == *text && known.get().setting == setting => {
                known.into_mut()
            }
            entry => entry
                .insert_entry(Label::new(style, text, setting, &mut self.glyphs, &mut self.glyph_indices))
                .into_mut(),
        };
        label.is_used = true;
        (label, &mut self.glyphs)
    }
}

impl Label {
    #[cold]
    fn new(
        style: &TextStyle,
        text: &str,
        setting: Setting,
        paged: &mut Vec<PagedGlyph>,
        indices: &mut HashMap<(NonZeroU64, u32), Option<u32>>,
    ) -> Self {
        let font = style.font.clone().unwrap_or_default();
        let mut index_of = |id| {
            *indices.entry((font.0.serial, id)).or_insert_with(|| {
                paged.push(PagedGlyph { outline: font.0.outline(id)?, page_serial: 0, offset: 0 });
                Some(paged.len() as u32 - 1)
            })
        };
        let glyphs: Box<[_]> = style
            .lay_out(&font, text)
            .glyphs
            .into_iter()
            .filter_map(|(id, at)| Some((index_of(id)?, at)))
            .collect();

        let contours = |index: u32| &paged[index as usize].outline.contours;
        let corners = glyphs
            .iter()
            .flat_map(|(index, at)| contours(*index).bounds.map(|corner| (*at + corner.truncate()).abs()));
        let bounding_radius = corners.fold(Vec2::ZERO, Vec2::max).element_sum();
        let mut distinct: Vec<u32> = glyphs.iter().map(|(index, _)| *index).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let has_tables = distinct.iter().all(|index| paged[*index as usize].outline.has_table());
        let outline_words = distinct
            .into_iter()
            .map(|index| &paged[index as usize].outline)
            .map(|outline| outline.table_word_count() + outline.contours.word_count())
            .sum();
        Self {
            text: text.into(),
            setting,
            glyphs,
            outline_words,
            bounding_radius,
            has_tables,
            merged: None,
            is_used: true,
        }
    }

    /// All of its glyphs as one outline.
    pub fn merged(&mut self, paged: &[PagedGlyph]) -> &Path {
        let placed = |(index, at): &(u32, Vec2)| {
            let shift = Affine::translate((f64::from(at.x), f64::from(at.y)));
            paged[*index as usize].outline.curves.iter().map(move |element| shift * element)
        };
        self.merged.get_or_insert_with(|| {
            Path::new(self.glyphs.iter().flat_map(placed).take(MAX_POINTS + 1).collect())
        })
    }
}
