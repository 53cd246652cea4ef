//! What the benchmark scenes contain, as plain seeded data that any renderer can draw.
//!
//! Positions are pixels from the top left. Colours are sRGB with straight alpha.

use std::f32::consts::TAU;

use fastrand::Rng;

pub type Point = [f32; 2];
pub type Rgba = [u8; 4];

pub const RECT_CORNER: f32 = 3.0;
/// Centred on the edge, in place of the fill.
pub const RECT_BORDER: f32 = 1.5;
pub const LINE_WIDTH: f32 = 1.5;
pub const RING_WIDTH: f32 = 2.0;
pub const TANGLE_WIDTH: f32 = 2.0;
pub const PLOT_WIDTH: f32 = 1.5;
pub const POLYLINE_POINTS: usize = 1000;
pub const SPRITE_SIZE: u32 = 16;
pub const SPRITE_TEXTURES: usize = 1000;
pub const REGION_POINTS: usize = 500;
/// Pixels to the em.
pub const LABEL_SIZE: f32 = 14.0;

#[derive(Clone, Copy)]
pub struct Circle {
    pub center: Point,
    pub radius: f32,
    pub color: Rgba,
}

#[derive(Clone, Copy)]
pub enum Mixed {
    Disc(Circle),
    Rect {
        center: Point,
        size: Point,
        fill: Rgba,
        border: Rgba,
    },
    /// With round caps.
    Line {
        from: Point,
        to: Point,
        color: Rgba,
    },
}

/// A polyline with round caps and joins, or the outline of a filled region.
pub struct Outline {
    pub points: Vec<Point>,
    pub color: Rgba,
}

#[derive(Clone, Copy)]
pub struct Sprite {
    pub center: Point,
    pub texture: usize,
}

pub struct Label {
    /// The left end of the baseline.
    pub at: Point,
    pub text: String,
    pub color: Rgba,
}

/// Generates the content of one scene.
pub struct SceneGenerator {
    rng: Rng,
    size: Point,
}

impl SceneGenerator {
    pub fn new(seed: u64, [width, height]: [u32; 2]) -> Self {
        Self { rng: Rng::with_seed(seed), size: [width as f32, height as f32] }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    pub fn point(&mut self) -> Point {
        self.size.map(|extent| self.between(0.0, extent))
    }

    pub fn color(&mut self) -> Rgba {
        [self.rng.u8(..), self.rng.u8(..), self.rng.u8(..), 204]
    }

    fn step(&mut self, [x, y]: Point, length: f32) -> Point {
        let (sin, cos) = self.between(0.0, TAU).sin_cos();
        [x + length * cos, y + length * sin]
    }

    fn circle(&mut self, smallest: f32, largest: f32) -> Circle {
        Circle { center: self.point(), radius: self.between(smallest, largest), color: self.color() }
    }

    pub fn discs(&mut self, count: usize) -> Vec<Circle> {
        (0..count).map(|_| self.circle(2.0, 4.0)).collect()
    }

    pub fn rings(&mut self, count: usize) -> Vec<Circle> {
        (0..count).map(|_| self.circle(200.0, 500.0)).collect()
    }

    pub fn mixed(&mut self, count: usize) -> Vec<Mixed> {
        let item = |index| match index % 3 {
            0 => Mixed::Disc(self.circle(3.0, 8.0)),
            1 => Mixed::Rect {
                center: self.point(),
                size: [self.between(8.0, 24.0), self.between(8.0, 24.0)],
                fill: self.color(),
                border: self.color(),
            },
            _ => {
                let (from, length) = (self.point(), self.between(10.0, 40.0));
                Mixed::Line { from, to: self.step(from, length), color: self.color() }
            }
        };
        (0..count).map(item).collect()
    }

    /// Random walks: each 4 px step goes in a fresh direction.
    pub fn tangle(&mut self, segments: usize) -> Vec<Outline> {
        let walk = |points| {
            let mut at = self.point();
            let steps = (0..points).map(|_| {
                at = self.step(at, 4.0);
                at
            });
            Outline { points: steps.collect(), color: self.color() }
        };
        shares(segments, POLYLINE_POINTS).map(walk).collect()
    }

    /// Opaque time series, each across the whole width, moving up to 8 px a sample.
    pub fn plot(&mut self, segments: usize) -> Vec<Outline> {
        let [width, height] = self.size;
        let series = |points: usize| {
            let [_, mut y] = self.point();
            let samples = (0..points).map(|index| {
                y = (y + self.between(-8.0, 8.0)).clamp(0.0, height);
                [width * index as f32 / (points - 1) as f32, y]
            });
            let points = samples.collect();
            let [r, g, b, _] = self.color();
            Outline { points, color: [r, g, b, 255] }
        };
        shares(segments, POLYLINE_POINTS).map(series).collect()
    }

    pub fn sprites(&mut self, count: usize) -> Vec<Sprite> {
        (0..count).map(|index| Sprite { center: self.point(), texture: index % SPRITE_TEXTURES }).collect()
    }

    /// The texels of one sprite: a chequer of two colours, drawn with a linear filter.
    pub fn sprite_texels(&mut self) -> Vec<u8> {
        let colors = [self.color(), self.color()];
        let texel = |index: u32| colors[((index % SPRITE_SIZE / 4 + index / SPRITE_SIZE / 4) % 2) as usize];
        (0..SPRITE_SIZE * SPRITE_SIZE).flat_map(texel).collect()
    }

    /// A map: concave regions with ragged coasts, filled non-zero.
    pub fn regions(&mut self, segments: usize) -> Vec<Outline> {
        let region = |points: usize| {
            let Circle { center: [x, y], radius, color } = self.circle(40.0, 100.0);
            let waves = [2.0, 3.0, 7.0, 19.0, 47.0_f32].map(|turns| (turns, self.between(0.0, TAU)));
            let coast = (0..points).map(|index| {
                let angle = TAU * index as f32 / points as f32;
                let swell = waves.map(|(turns, phase)| (turns * angle + phase).sin() * 0.3 / turns.powf(0.6));
                let reach = radius * (1.0 + swell.iter().sum::<f32>());
                [x + reach * angle.cos(), y + reach * angle.sin()]
            });
            Outline { points: coast.collect(), color }
        };
        shares(segments, REGION_POINTS).map(region).collect()
    }

    pub fn labels(&mut self, count: usize) -> Vec<Label> {
        const WORDS: [&str; 8] = ["Gate", "Pump", "Relay", "Tower", "Depot", "Buoy", "Well", "Mast"];
        let label = |index: usize| Label {
            at: self.point(),
            text: format!("{} {index}", WORDS[index % WORDS.len()]),
            color: self.color(),
        };
        (0..count).map(label).collect()
    }
}

/// Splits `total` points into outlines of `each`; the last takes what is left, and at least three.
fn shares(total: usize, each: usize) -> impl Iterator<Item = usize> {
    (0..total).step_by(each).map(move |start| (total - start).clamp(3, each))
}
