//! Lights and materials, and the table that holds them.

use glam::{Vec2, Vec3, vec2};

use crate::{
    gpu::uploads::as_words,
    shader_interface::{LightKind, LightRecord, Lighting},
    types::{Color, builders, sanitize_or},
};

/// A light in world space. One with a bad number is off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light(LightRecord);

impl Light {
    /// The most that can shine at once.
    pub const MAX: usize = 64;

    /// Half-grey ambient light, and as much again travelling along -Z.
    pub fn default_set() -> [Self; 2] {
        [Self::ambient(Color::GRAY), Self::directional(Color::GRAY, Vec3::NEG_Z)]
    }

    /// The same from everywhere.
    pub fn ambient(color: Color) -> Self {
        // Every cosine lies inside this cone.
        let cone = vec2(-3.0, -2.0);
        Self(LightRecord {
            kind: LightKind::Ambient as u32,
            color: color.word(),
            intensity: 1.0,
            falloff: Vec3::X,
            cone,
            ..LightRecord::default()
        })
    }

    /// Parallel rays that travel along `direction`.
    pub fn directional(color: Color, direction: Vec3) -> Self {
        Self(LightRecord {
            kind: LightKind::Directional as u32,
            direction: direction / direction.length(),
            ..Self::ambient(color).0
        })
    }

    /// Rays from a point.
    pub fn point(color: Color, position: Vec3) -> Self {
        Self(LightRecord { kind: LightKind::Positional as u32, position, ..Self::ambient(color).0 })
    }

    /// Rays from a point that fade out between `inner` and `outer` radians from `direction`.
    pub fn spot(color: Color, position: Vec3, direction: Vec3, inner: f32, outer: f32) -> Self {
        let cosines = vec2(outer, inner).clamp(Vec2::ZERO, Vec2::splat(std::f32::consts::PI)).map(f32::cos);
        let cone = cosines.with_y(cosines.y.max(cosines.x + 1e-4));
        Self(LightRecord {
            kind: LightKind::Positional as u32,
            position,
            cone,
            ..Self::directional(color, direction).0
        })
    }

    /// Multiplies its colour.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self(LightRecord { intensity, ..self.0 })
    }

    /// Divides a point or a spot by `constant + linear·d + quadratic·d²` at a distance `d`. Default (1, 0, 0).
    #[must_use]
    pub fn with_falloff(self, constant: f32, linear: f32, quadratic: f32) -> Self {
        Self(LightRecord { falloff: Vec3::new(constant, linear, quadratic), ..self.0 })
    }

    fn is_sound(&self) -> bool {
        let LightRecord { intensity, position, direction, falloff, cone, .. } = self.0;
        (position + direction + falloff + cone.extend(intensity)).is_finite()
            && falloff.min_element().min(intensity) >= 0.0
    }
}

/// How a mesh answers to light, besides its colour.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The colour of its highlights. Default black: none.
    pub specular: Color,
    /// The Blinn-Phong exponent: higher is sharper. Default 32.
    pub shininess: f32,
    /// Added whatever the lights. Default black.
    pub emissive: Color,
}

impl Default for Material {
    fn default() -> Self {
        Self { specular: Color::BLACK, shininess: 32.0, emissive: Color::BLACK }
    }
}

impl Material {
    builders! {
        with_specular => specular: Color,
        with_shininess => shininess: f32,
        with_emissive => emissive: Color,
    }
}

/// The current material and lights, each written once per change.
#[derive(Default)]
pub(super) struct LightTable {
    /// To follow a page's first word.
    pub words: Vec<u32>,
    material: Material,
    lights: Vec<LightRecord>,
    lights_at: Option<u32>,
    lighting_at: Option<u32>,
}

impl LightTable {
    pub fn clear(&mut self) {
        self.words.clear();
        (self.lights_at, self.lighting_at) = (None, None);
    }

    pub fn set_material(&mut self, material: Material) {
        if std::mem::replace(&mut self.material, material) != material {
            self.lighting_at = None;
        }
    }

    pub fn set_lights(&mut self, lights: &[Light]) {
        self.lights.clear();
        self.lights.extend(
            lights
                .iter()
                .map(|light| if light.is_sound() { light.0 } else { Light::ambient(Color::BLACK).0 }),
        );
        (self.lights_at, self.lighting_at) = (None, None);
    }

    /// The offset of the current `Lighting`.
    #[inline]
    pub fn current(&mut self) -> u32 {
        self.lighting_at.unwrap_or_else(|| self.write())
    }

    #[cold]
    fn write(&mut self) -> u32 {
        let mut append = |words: &[u32]| {
            self.words.extend(words);
            (1 + self.words.len() - words.len()) as u32
        };
        let lighting = Lighting {
            specular: self.material.specular.word(),
            shininess: sanitize_or(self.material.shininess, 1.0),
            emissive: self.material.emissive.word(),
            lights: *self.lights_at.get_or_insert_with(|| append(as_words(&self.lights))),
            light_count: self.lights.len() as u32,
        };
        *self.lighting_at.insert(append(as_words(&[lighting])))
    }
}
