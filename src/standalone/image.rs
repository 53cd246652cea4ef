//! Pixels that were read back.

use ash::vk::Format;

use crate::types::{Error, Result};

/// How a format lays out one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Rgba8,
    Bgra8,
    Rgb10A2,
    Half,
    Single,
}

impl Encoding {
    pub fn of(format: Format) -> Result<Self> {
        Ok(match format {
            Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Self::Rgba8,
            Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Self::Bgra8,
            Format::A2B10G10R10_UNORM_PACK32 => Self::Rgb10A2,
            Format::R16G16B16A16_SFLOAT => Self::Half,
            Format::R32G32B32A32_SFLOAT => Self::Single,
            _ => {
                return Err(Error::UnsupportedFormat {
                    format,
                    reason: "cannot be read back; use 8-bit RGBA or BGRA, A2B10G10R10, or a float RGBA",
                });
            }
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Rgba8 | Self::Bgra8 | Self::Rgb10A2 => 4,
            Self::Half => 8,
            Self::Single => 16,
        }
    }

    fn decode(self, bytes: &[u8]) -> [f32; 4] {
        match self {
            Self::Rgba8 => [0, 1, 2, 3].map(|channel| f32::from(bytes[channel]) / 255.0),
            Self::Bgra8 => [2, 1, 0, 3].map(|channel| f32::from(bytes[channel]) / 255.0),
            Self::Rgb10A2 => {
                let word: u32 = bytemuck::pod_read_unaligned(bytes);
                [(0, 1023), (10, 1023), (20, 1023), (30, 3)]
                    .map(|(shift, most)| (word >> shift & most) as f32 / most as f32)
            }
            Self::Half => bytemuck::pod_read_unaligned::<[u16; 4]>(bytes)
                .map(|bits| half::f16::from_bits(bits).to_f32()),
            Self::Single => bytemuck::pod_read_unaligned(bytes),
        }
    }
}

/// What a [`Headless`](crate::Headless) drew: premultiplied, and in the target's own colour space.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(super) size: [u32; 2],
    pub(super) encoding: Encoding,
    pub(super) bytes: Vec<u8>,
}

opaque_debug!(Image);

fn quantize(channels: [f32; 4]) -> [u8; 4] {
    channels.map(|channel| (channel * 255.0 + 0.5) as u8)
}

impl Image {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// Red, green, blue and alpha, as stored; a wider format's are rounded. Zeros outside the image.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        quantize(self.pixel_f32(x, y))
    }

    /// The same on a scale of 0 to 1, which a float format may pass.
    #[inline]
    pub fn pixel_f32(&self, x: u32, y: u32) -> [f32; 4] {
        if x >= self.width() || y >= self.height() {
            return [0.0; 4];
        }
        let (index, size) = (y as usize * self.width() as usize + x as usize, self.encoding.bytes());
        self.encoding.decode(&self.bytes[index * size..][..size])
    }

    /// Its rows, top first, in the target's format.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its rows as RGBA8 with straight alpha, as image files hold them. No colour space is converted.
    pub fn to_straight_rgba8(&self) -> Vec<u8> {
        let straight =
            |[r, g, b, a]: [f32; 4]| quantize(if a > 0.0 { [r / a, g / a, b / a, a] } else { [0.0; 4] });
        self.bytes
            .chunks(self.encoding.bytes())
            .flat_map(|pixel| straight(self.encoding.decode(pixel)))
            .collect()
    }
}
