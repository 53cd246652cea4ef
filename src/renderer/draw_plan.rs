//! Divides a batch's spans into draws. A more general pipeline costs more per fragment, and another draw costs a
//! pipeline switch, so neighbours share a draw where that is the cheaper. Nothing here accesses a device.

use crate::{
    batch::Bindings,
    pipeline::{DepthTest, PipelineKey, PipelineMode},
    shader_interface::Features,
};

/// The cost of a draw with another pipeline, in fragments of the disc pipeline: about a microsecond on a desktop GPU.
const SWITCH_COST: f32 = 10_000.0;
/// The cost of a quad that is outside the view.
const CULLED_QUAD_COST: f32 = 16.0;
/// The switch cost rises until a batch has at most this many draws, or only changes of bindings separate them.
const MAX_DRAWS: usize = 256;

/// A range of quads with one pipeline.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedDraw {
    pub bindings: Bindings,
    pub first_quad: u32,
    pub end_quad: u32,
    pub key: PipelineKey,
    needs: PipelineNeeds,
    /// Of the culled quads just before it, which a merge with the previous draw would include.
    gap_needs: PipelineNeeds,
    fragment_count: f32,
}

/// What some quads need of their pipeline in one view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PipelineNeeds {
    pub features: Features,
    pub depth_test: DepthTest,
}

impl PipelineNeeds {
    /// A view has one depth direction, and quads with no depth test pass either.
    fn union(self, other: Self) -> Self {
        let depth_test = if self.depth_test == DepthTest::Off { other.depth_test } else { self.depth_test };
        Self { features: self.features | other.features, depth_test }
    }

    pub fn select_pipeline(self, bindings: &Bindings) -> PipelineKey {
        let mode = PipelineMode::for_shapes(bindings.is_multiply);
        PipelineKey::select(mode, self.features, self.depth_test, bindings.fill_shader_slot.is_some())
    }
}

impl PlannedDraw {
    fn get_cost(&self) -> f32 {
        self.key.variant().cost * self.fragment_count
    }

    /// Extends it over `next`, if that adds no more than `switch_cost`.
    fn try_merge(&mut self, next: &Self, switch_cost: f32) -> bool {
        if self.bindings != next.bindings {
            return false;
        }
        let gap_length = next.first_quad - self.end_quad;
        let needs =
            self.needs.union(next.needs).union(if gap_length > 0 { next.gap_needs } else { next.needs });
        let merged = Self {
            end_quad: next.end_quad,
            key: needs.select_pipeline(&self.bindings),
            needs,
            fragment_count: self.fragment_count + next.fragment_count + CULLED_QUAD_COST * gap_length as f32,
            ..*self
        };
        let is_cheaper = merged.get_cost() <= self.get_cost() + next.get_cost() + switch_cost;
        if is_cheaper {
            *self = merged;
        }
        is_cheaper
    }
}

/// Reused, so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct DrawPlan {
    draws: Vec<PlannedDraw>,
    gap_needs: PipelineNeeds,
}

impl DrawPlan {
    pub fn clear(&mut self) {
        self.draws.clear();
        self.gap_needs = PipelineNeeds::default();
    }

    pub fn add_culled_span(&mut self, needs: PipelineNeeds) {
        self.gap_needs = self.gap_needs.union(needs);
    }

    /// `fragment_count` is a finite estimate.
    pub fn add_span(
        &mut self,
        bindings: Bindings,
        quads: std::ops::Range<u32>,
        needs: PipelineNeeds,
        fragment_count: f32,
    ) {
        let (key, gap_needs) = (needs.select_pipeline(&bindings), std::mem::take(&mut self.gap_needs));
        // These are merged first. Otherwise an expensive draw would absorb a long, cheap range one span at a time.
        match self.draws.last_mut() {
            Some(last) if (last.bindings, last.key, last.end_quad) == (bindings, key, quads.start) => {
                (last.end_quad, last.needs) = (quads.end, last.needs.union(needs));
                last.fragment_count += fragment_count;
            }
            _ => self.draws.push(PlannedDraw {
                bindings,
                first_quad: quads.start,
                end_quad: quads.end,
                key,
                needs,
                gap_needs,
                fragment_count,
            }),
        }
    }

    pub fn finish(&mut self) -> &[PlannedDraw] {
        let mut switch_cost = SWITCH_COST;
        loop {
            self.draws.dedup_by(|next, previous| previous.try_merge(next, switch_cost));
            if self.draws.len() <= MAX_DRAWS
                || self.draws.array_windows().all(|[a, b]| a.bindings != b.bindings)
            {
                return &self.draws;
            }
            switch_cost *= 2.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLOWING_BOX: Features = Features::BOXES.union(Features::EFFECTS);

    /// Each span is its features, its quad count, and whether it is visible. Quads have 100 fragments.
    fn plan_draws(spans: impl IntoIterator<Item = (Features, u32, bool)>) -> Vec<(&'static str, u32, u32)> {
        let (mut plan, mut first_quad) = (DrawPlan::default(), 0);
        for (features, quad_count, is_visible) in spans {
            let needs = PipelineNeeds { features, depth_test: DepthTest::Off };
            match is_visible {
                true => plan.add_span(
                    Bindings::default(),
                    first_quad..first_quad + quad_count,
                    needs,
                    100.0 * quad_count as f32,
                ),
                false => plan.add_culled_span(needs),
            }
            first_quad += quad_count;
        }
        plan.finish().iter().map(|draw| (draw.key.variant().name, draw.first_quad, draw.end_quad)).collect()
    }

    #[test]
    fn short_spans_of_different_families_share_the_general_pipeline() {
        let spans =
            [Features::DISCS, Features::GLYPHS].repeat(10).into_iter().map(|features| (features, 4, true));
        assert_eq!(plan_draws(spans), [("general", 0, 80)]);
    }

    #[test]
    fn one_expensive_span_leaves_long_neighbors_their_pipeline() {
        let discs = || std::iter::repeat_n((Features::DISCS, 16, true), 100);
        assert_eq!(
            plan_draws(discs().chain([(GLOWING_BOX, 1, true)]).chain(discs())),
            [("disc", 0, 1600), ("analytic.box_effects", 1600, 1601), ("disc", 1601, 3201)]
        );
    }

    #[test]
    fn a_draw_across_culled_quads_has_their_features() {
        let plan_with_gap = |length| {
            plan_draws([(Features::DISCS, 8, true), (GLOWING_BOX, length, false), (Features::DISCS, 8, true)])
        };
        assert_eq!(plan_with_gap(8), [("analytic.box_effects", 0, 24)]);
        assert_eq!(plan_with_gap(10_000), [("disc", 0, 8), ("disc", 10_008, 10_016)]);
    }

    #[test]
    fn alternating_long_spans_stay_within_the_draw_limit() {
        let spans = [Features::DISCS, Features::PATH_FILLS]
            .repeat(300)
            .into_iter()
            .map(|features| (features, 4096, true));
        let draws = plan_draws(spans);
        assert!(draws.len() <= MAX_DRAWS, "{} draws", draws.len());
        assert_eq!(draws.iter().map(|(_, first, end)| end - first).sum::<u32>(), 600 * 4096);
    }
}
