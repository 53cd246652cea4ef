//! Identifies a pipeline, and selects one for a set of features. Nothing here accesses a device.

use crate::shader_interface::{Features, MESH_VARIANTS, SHAPE_VARIANTS, Variant};

/// The vertex input, the blend and the depth write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PipelineMode {
    Shapes,
    MultipliedShapes,
    OpaqueMeshes,
    TranslucentMeshes,
}

impl PipelineMode {
    const ALL: [Self; 4] =
        [Self::Shapes, Self::MultipliedShapes, Self::OpaqueMeshes, Self::TranslucentMeshes];

    pub fn for_shapes(is_multiply: bool) -> Self {
        if is_multiply { Self::MultipliedShapes } else { Self::Shapes }
    }

    pub fn is_for_meshes(self) -> bool {
        matches!(self, Self::OpaqueMeshes | Self::TranslucentMeshes)
    }

    fn variants(self) -> &'static [Variant] {
        if self.is_for_meshes() { MESH_VARIANTS } else { SHAPE_VARIANTS }
    }

    /// In ascending cost, with their indices.
    fn list_variants(self) -> impl Iterator<Item = (usize, &'static Variant)> {
        let is_built = move |variant: &Variant| self != Self::MultipliedShapes || variant.has_multiply;
        self.variants().iter().enumerate().filter(move |(_, variant)| is_built(variant))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DepthTest {
    #[default]
    Off,
    Less,
    Greater,
}

impl DepthTest {
    const ALL: [Self; 3] = [Self::Off, Self::Less, Self::Greater];
}

/// One of a target's pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PipelineKey {
    pub mode: PipelineMode,
    pub depth_test: DepthTest,
    variant_index: usize,
}

impl PipelineKey {
    /// Every `index` is less.
    pub(super) const INDEX_COUNT: usize =
        SHAPE_VARIANTS.len() * PipelineMode::ALL.len() * DepthTest::ALL.len();

    /// The cheapest pipeline that has these features.
    pub fn select(
        mode: PipelineMode,
        features: Features,
        depth_test: DepthTest,
        has_fill_shader: bool,
    ) -> Self {
        let is_sufficient = |variant: &Variant| {
            variant.features.contains(features) && (variant.has_fill_shader || !has_fill_shader)
        };
        let (variant_index, _) = mode
            .list_variants()
            .find(|(_, variant)| is_sufficient(variant))
            .expect("the last variant of each mode has every feature");
        Self { mode, depth_test, variant_index }
    }

    /// Every key. Those of one variant are adjacent.
    pub(super) fn list_all() -> Vec<Self> {
        let mut keys = Vec::new();
        for mode in PipelineMode::ALL {
            for (variant_index, _) in mode.list_variants() {
                keys.extend(DepthTest::ALL.map(|depth_test| Self { mode, depth_test, variant_index }));
            }
        }
        keys.sort_by_key(|key| (key.mode.is_for_meshes(), key.variant_index));
        keys
    }

    pub fn variant(self) -> &'static Variant {
        &self.mode.variants()[self.variant_index]
    }

    pub(super) fn index(self) -> usize {
        (self.variant_index * PipelineMode::ALL.len() + self.mode as usize) * DepthTest::ALL.len()
            + self.depth_test as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn select_name(features: Features, is_multiply: bool, has_fill_shader: bool) -> &'static str {
        PipelineKey::select(PipelineMode::for_shapes(is_multiply), features, DepthTest::Off, has_fill_shader)
            .variant()
            .name
    }

    #[test]
    fn variants_ascend_in_cost_and_each_is_reachable() {
        assert!(SHAPE_VARIANTS.is_sorted_by_key(|variant| variant.cost));
        for variant in SHAPE_VARIANTS {
            assert_eq!(select_name(variant.features, false, false), variant.name);
        }
    }

    #[test]
    fn multiply_and_fill_shaders_select_general_variants() {
        assert_eq!(select_name(Features::DISCS, true, false), "general");
        assert_eq!(select_name(Features::DISCS, false, true), "general");
        assert_eq!(select_name(Features::all(), true, true), "general_paths");
    }

    #[test]
    fn keys_have_distinct_indices() {
        let keys = PipelineKey::list_all();
        let indices: HashSet<_> = keys.iter().map(|key| key.index()).collect();
        assert_eq!(indices.len(), keys.len());
        assert!(indices.iter().all(|index| *index < PipelineKey::INDEX_COUNT));
    }
}
