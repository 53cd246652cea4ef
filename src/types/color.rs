use bytemuck::{Pod, Zeroable};

/// An 8-bit sRGB colour with straight (not premultiplied) alpha.
#[repr(C, align(4))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 255 is opaque.
    pub a: u8,
}

macro_rules! named_colors {
    ($($name:ident = ($r:literal, $g:literal, $b:literal, $a:literal);)*) => {$(
        #[doc = concat!("(", $r, ", ", $g, ", ", $b, ", ", $a, ")")]
        pub const $name: Self = Self::rgba($r, $g, $b, $a);
    )*};
}

impl Color {
    named_colors! {
        TRANSPARENT = (0, 0, 0, 0);
        BLACK = (0, 0, 0, 255);
        GRAY = (128, 128, 128, 255);
        WHITE = (255, 255, 255, 255);
        RED = (255, 0, 0, 255);
        GREEN = (0, 255, 0, 255);
        BLUE = (0, 0, 255, 255);
        YELLOW = (255, 255, 0, 255);
        CYAN = (0, 255, 255, 255);
        MAGENTA = (255, 0, 255, 255);
        ORANGE = (255, 165, 0, 255);
    }

    /// An opaque colour.
    #[inline]
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with straight alpha.
    #[inline]
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// The same colour with another alpha.
    #[inline]
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// The colour a fraction `t` of the way to `other`, channel by channel.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) * (1.0 - t) + f32::from(to) * t).round() as u8;
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// As gradients mix: a transparent end lends no colour.
    pub(crate) fn mix_premultiplied(self, other: Self, t: f32) -> Self {
        let (from, to) = (f32::from(self.a) * (1.0 - t), f32::from(other.a) * t);
        self.lerp(other, if from + to > 0.0 { to / (from + to) } else { t })
            .with_alpha((from + to).round() as u8)
    }

    /// The premultiplied value that a target holds for this colour, as a Vulkan clear takes it.
    pub fn premultiplied(self, space: ColorSpace) -> [f32; 4] {
        let alpha = f32::from(self.a) / 255.0;
        let [r, g, b] = [self.r, self.g, self.b].map(|channel| {
            let value = f32::from(channel) / 255.0;
            match space {
                ColorSpace::Encoded => value,
                ColorSpace::Linear if value <= 0.04045 => value / 12.92,
                ColorSpace::Linear => ((value + 0.055) / 1.055).powf(2.4),
            }
        });
        [r * alpha, g * alpha, b * alpha, alpha]
    }

    /// The word that shaders unpack: red in the low byte.
    #[inline]
    pub(crate) fn word(self) -> u32 {
        u32::from_le(bytemuck::cast(self))
    }
}

impl From<[u8; 4]> for Color {
    #[inline]
    fn from(rgba: [u8; 4]) -> Self {
        bytemuck::cast(rgba)
    }
}

impl From<Color> for [u8; 4] {
    #[inline]
    fn from(color: Color) -> Self {
        bytemuck::cast(color)
    }
}

/// What the values mean that a shader writes to a target or reads from a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorSpace {
    /// sRGB values, blended as they are stored. The default for `_UNORM` formats.
    Encoded,
    /// Linear light. The default for `_SRGB` and float formats.
    Linear,
}
