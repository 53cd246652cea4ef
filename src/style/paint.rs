//! What can paint a fill besides a flat colour.

use std::num::NonZeroU64;

use glam::{Affine2, Vec2, Vec4};

use crate::types::{Color, builders};

/// A blend from the fill's colour (or a stroke's) to a second colour, or through the stops given to
/// [`Batch::set_gradient_stops`](crate::Batch::set_gradient_stops). Colours mix premultiplied, as sRGB.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gradient {
    /// The colour at the end.
    pub to: Color,
    /// Where it starts and ends.
    pub shape: GradientShape,
    /// What lies beyond its ends.
    pub wrap: Wrap,
}

/// The geometry of a [`Gradient`], in the shape's own axes. A line's X axis runs along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GradientShape {
    /// From the shape's lowest extent along `direction` to its highest.
    Linear {
        /// Of any length.
        direction: Vec2,
    },
    /// From the centre of the shape's box to the ellipse that fits in it.
    Radial,
    /// Once round the centre of the shape's box.
    Conic {
        /// The angle where it begins, in radians.
        start: f32,
    },
    /// From x = 0 to x = 1, wherever a transform puts them.
    PlacedLinear {
        /// Into the shape's coordinates.
        shape_from_gradient: Affine2,
    },
    /// From a focal circle to the unit circle, wherever a transform puts them.
    PlacedRadial {
        /// Into the shape's coordinates.
        shape_from_gradient: Affine2,
        /// The centre of the focal circle, before the transform.
        focus: Vec2,
        /// Its radius.
        focal_radius: f32,
    },
}

impl Gradient {
    /// A gradient of any shape.
    pub const fn new(to: Color, shape: GradientShape) -> Self {
        Self { to, shape, wrap: Wrap::Clamp }
    }

    /// Across the shape, along `direction`.
    pub const fn linear(to: Color, direction: Vec2) -> Self {
        Self::new(to, GradientShape::Linear { direction })
    }

    /// From the shape's centre outwards.
    pub const fn radial(to: Color) -> Self {
        Self::new(to, GradientShape::Radial)
    }

    /// Round the shape's centre, from the angle `start`.
    pub const fn conic(to: Color, start: f32) -> Self {
        Self::new(to, GradientShape::Conic { start })
    }

    builders! { with_wrap => wrap: Wrap, }
}

impl Default for Gradient {
    /// Fades out along +Y.
    fn default() -> Self {
        Self::linear(Color::TRANSPARENT, Vec2::Y)
    }
}

/// What a texture or a gradient shows outside its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The edge carries on.
    #[default]
    Clamp,
    /// It tiles.
    Repeat,
    /// It tiles, with every other copy mirrored.
    Mirror,
}

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// A mix of the four around, and of two mip levels if the texture has them.
    #[default]
    Linear,
    /// The texel under the pixel's centre.
    Nearest,
}

/// A slot in a renderer's table, and which of its occupants is meant. Serials are unique in the process,
/// so one comparison also catches another renderer's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SlotId {
    pub slot: u32,
    pub serial: NonZeroU64,
}

/// Names a [`Texture`](crate::Texture) without owning it. Drawing with the id of a dropped texture, or of
/// another renderer's, is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(pub(crate) SlotId);

/// Names a [`FillShader`](crate::FillShader) without owning it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FillShaderId(pub(crate) SlotId);

/// A texture as a fill. Its coordinates run from (0, 0) at the top left of the shape's box to (1, 1),
/// and then through `scale` and `offset`.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureFill {
    /// Which texture.
    pub id: TextureId,
    /// Multiplies the coordinates.
    pub scale: Vec2,
    /// Is added to them after `scale`.
    pub offset: Vec2,
    /// What lies outside 0 to 1.
    pub wrap: Wrap,
    /// `None` is the texture's own filter.
    pub filter: Option<Filter>,
}

impl TextureFill {
    /// The whole texture, once.
    #[inline]
    pub const fn new(id: TextureId) -> Self {
        Self { id, scale: Vec2::ONE, offset: Vec2::ZERO, wrap: Wrap::Clamp, filter: None }
    }

    builders! {
        with_scale => scale: Vec2,
        with_offset => offset: Vec2,
        with_wrap => wrap: Wrap,
        with_filter => filter: Filter,
    }
}

/// A fill shader and the parameters that it is called with.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShaderFill {
    /// Which shader.
    pub id: FillShaderId,
    /// Passed on as they are. They may differ on every shape.
    pub params: Vec4,
}

impl ShaderFill {
    /// The shader, with all parameters 0.
    pub const fn new(id: FillShaderId) -> Self {
        Self { id, params: Vec4::ZERO }
    }

    builders! { with_params => params: Vec4, }
}
