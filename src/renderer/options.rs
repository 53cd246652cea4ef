use ash::vk;
use glam::Affine3A;

use crate::{
    shader_interface::{Features, SHAPE_VARIANTS},
    types::builders,
};

/// What can differ between two draws of the same batch, at no cost.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawOptions {
    /// Moves the world shapes, and leaves the screen shapes. One that is not finite draws nothing.
    pub transform: Affine3A,
    /// Scales each shape's alpha. Default 1.
    pub opacity: f32,
    /// Off, the scene neither hides nor fades anything: for a minimap. Default on.
    pub depth_test: bool,
    /// Keeps the draw within these pixels of the target, besides the viewport.
    pub scissor: Option<vk::Rect2D>,
    /// Passed on to fill shaders.
    pub time: f32,
    /// Its name in the [`Report`](crate::Report) and in debuggers.
    pub label: &'static str,
    /// Features that every pipeline of the draw must have, besides those that its shapes require.
    pub(super) forced_features: Features,
}

impl Default for DrawOptions {
    fn default() -> Self {
        Self {
            transform: Affine3A::IDENTITY,
            opacity: 1.0,
            depth_test: true,
            scissor: None,
            time: 0.0,
            label: "ash-shapes",
            forced_features: Features::empty(),
        }
    }
}

impl DrawOptions {
    builders! {
        with_transform => transform: Affine3A,
        with_opacity => opacity: f32,
        with_depth_test => depth_test: bool,
        with_scissor => scissor: vk::Rect2D,
        with_time => time: f32,
        with_label => label: &'static str,
    }

    /// For tests: each shape pipeline's name, with these options changed to select it for all shapes that it can draw.
    #[doc(hidden)]
    pub fn force_each_pipeline(self) -> impl Iterator<Item = (&'static str, Self)> {
        SHAPE_VARIANTS
            .iter()
            .map(move |variant| (variant.name, Self { forced_features: variant.features, ..self }))
    }
}
