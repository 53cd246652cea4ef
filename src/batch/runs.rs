//! The runs of a batch: arrays of one kind with no quad words, which bulk calls write.

use super::Bindings;
use crate::shader_interface::DrawBlock;

struct Run {
    bindings: Bindings,
    /// The push constants that draw all of it.
    block: DrawBlock,
}

#[derive(Default)]
pub(crate) struct Runs(Vec<Run>);

impl Runs {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub fn get_block(&self, index: u32) -> DrawBlock {
        self.0[index as usize].block
    }

    /// The item count that justifies another run. Each takes a draw and splits its neighbours' draw, so after the first
    /// 48 this doubles with every third: a million shapes have at most about 90.
    pub(super) fn get_min_length(&self) -> usize {
        32 << (self.0.len().saturating_sub(48) / 3).min(24)
    }

    /// A quick test that `can_extend` implies.
    #[inline]
    pub(super) fn ends_at(&self, offset: u32) -> bool {
        self.0
            .last()
            .is_some_and(|Run { block, .. }| block.base_offset + block.end_quad * block.run_stride == offset)
    }

    /// Whether the items that `block` starts would continue the last run.
    pub(super) fn can_extend(&self, bindings: Bindings, block: &DrawBlock) -> bool {
        let has_same_header =
            |last: &Run| *block == DrawBlock { base_offset: block.base_offset, end_quad: 0, ..last.block };
        self.ends_at(block.base_offset)
            && self.0.last().is_some_and(|last| last.bindings == bindings && has_same_header(last))
    }

    /// Continues the last run or starts another. Returns its index and its item count.
    pub(super) fn open(&mut self, bindings: Bindings, block: DrawBlock) -> (u32, u32) {
        if !self.can_extend(bindings, &block) {
            self.0.push(Run { bindings, block });
        }
        let index = self.0.len() - 1;
        (index as u32, self.0[index].block.end_quad)
    }

    #[inline]
    pub(super) fn add_items(&mut self, index: u32, count: u32) {
        self.0[index as usize].block.end_quad += count;
    }
}
