//! The scenes that every contender draws.

use clap::ValueEnum;
use serde::Serialize;

use crate::content::{
    Circle, Label, Mixed, Outline, PLOT_WIDTH, SPRITE_TEXTURES, SceneGenerator, Sprite, TANGLE_WIDTH,
};

pub const WIDTH: u32 = 1920;
pub const HEIGHT: u32 = 1080;
pub const FONT: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

/// The content of a frame, in drawing order, on opaque black.
pub enum Scene {
    Discs(Vec<Circle>),
    Mixed(Vec<Mixed>),
    /// Each `RING_WIDTH` wide, centred on its radius.
    Rings(Vec<Circle>),
    Polylines {
        lines: Vec<Outline>,
        width: f32,
    },
    /// A texture is `SPRITE_SIZE` squared RGBA texels with straight alpha.
    Sprites {
        sprites: Vec<Sprite>,
        textures: Vec<Vec<u8>>,
    },
    /// Filled non-zero. A contender may prepare each path once.
    Paths(Vec<Outline>),
    /// In `FONT`, at `LABEL_SIZE`. A contender may shape each label once.
    Text(Vec<Label>),
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SceneName {
    Discs,
    Mixed,
    Rings,
    Tangle,
    Plot,
    Sprites,
    Paths,
    Text,
}

impl SceneName {
    pub fn usual_counts(self) -> &'static [usize] {
        match self {
            // Some peers break before a million.
            Self::Discs => &[1_000_000, 100_000],
            Self::Rings => &[200],
            Self::Text => &[10_000],
            Self::Mixed | Self::Tangle | Self::Plot | Self::Sprites | Self::Paths => &[100_000],
        }
    }

    /// What a count counts.
    pub fn item(self) -> &'static str {
        match self {
            Self::Discs | Self::Mixed | Self::Rings | Self::Sprites => "shape",
            Self::Tangle | Self::Plot | Self::Paths => "segment",
            Self::Text => "label",
        }
    }

    pub fn deal(self, count: usize, seed: u64) -> Scene {
        let mut generator = SceneGenerator::new(seed, [WIDTH, HEIGHT]);
        match self {
            Self::Discs => Scene::Discs(generator.discs(count)),
            Self::Mixed => Scene::Mixed(generator.mixed(count)),
            Self::Rings => Scene::Rings(generator.rings(count)),
            Self::Tangle => Scene::Polylines { lines: generator.tangle(count), width: TANGLE_WIDTH },
            Self::Plot => Scene::Polylines { lines: generator.plot(count), width: PLOT_WIDTH },
            Self::Sprites => Scene::Sprites {
                textures: (0..SPRITE_TEXTURES).map(|_| generator.sprite_texels()).collect(),
                sprites: generator.sprites(count),
            },
            Self::Paths => Scene::Paths(generator.regions(count)),
            Self::Text => Scene::Text(generator.labels(count)),
        }
    }
}

impl std::fmt::Display for SceneName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.to_possible_value().ok_or(std::fmt::Error)?.get_name())
    }
}
