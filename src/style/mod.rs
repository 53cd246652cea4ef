//! `Style` and its parts.

mod paint;
mod patterns;

pub(crate) use self::{paint::SlotId, patterns::is_dash_list};
pub use self::{
    paint::{FillShaderId, Filter, Gradient, GradientShape, ShaderFill, TextureFill, TextureId, Wrap},
    patterns::{DashPattern, GradientStops},
};
use crate::types::{Color, Rect, builders, sanitize_or};

/// How shapes look. Each draw call captures the batch's current style.
///
/// A number that is NaN, infinite or negative turns its feature off.
///
/// ```
/// use ash_shapes::{Color, Fill, Glow, Style};
///
/// let panel = Style::default()
///     .with_border_width(1.5)
///     .with_fill(Fill::color(Color::hex(0x101828)))
///     .with_glow(Glow::light(12.0));
/// ```
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// The outline of filled shapes, in px and in the call's colour. It replaces the fill under it.
    /// Default 3.
    pub border_width: f32,
    /// Which side of the edge the border lies on.
    pub border_align: BorderAlign,
    /// The inside of filled shapes.
    pub fill: Fill,
    /// A halo outside the ink.
    pub glow: Glow,
    /// Cuts strokes and borders.
    pub dash: Dash,
    /// Paints the fill, or the body of a stroke.
    pub gradient: Option<Gradient>,
    /// Multiplies the fill.
    pub texture: Option<TextureFill>,
    /// Multiplies the fill.
    pub shader: Option<ShaderFill>,
    /// The ends of open strokes.
    pub cap: Cap,
    /// The corners of strokes.
    pub join: Join,
    /// The longest mitre, in stroke widths, before it becomes a bevel. Default 4.
    pub miter_limit: f32,
    /// Scales the finished shape's alpha. Default 1.
    pub opacity: f32,
    /// Multiplies RGB, for bloom on HDR targets. Default 1.
    pub intensity: f32,
    /// How the shape combines with what is behind it.
    pub blend: Blend,
    /// Smooth edges. Without it a pixel is inked when its centre is. Default on.
    pub anti_alias: bool,
    /// Hides banding in gradients and glows. Flat colour is always exact. Default on.
    pub dither: bool,
    /// Lets the scene's depth hide the shape. Shapes never write depth.
    pub depth_test: bool,
    /// Pulls a depth-tested shape towards the camera by the world size of this many pixels, so that it
    /// does not flicker on a surface. Default 1.
    pub depth_bias: f32,
    /// Fades the shape out over this many world units as it nears the scene behind it.
    pub depth_fade: f32,
    /// Coordinates are px from the view's top left, Y down, and no depth hides the shape.
    pub screen: bool,
    /// Offsets screen shapes and sizes their anchors, without clipping them. Default: the view.
    pub region: Option<Rect>,
}

impl Default for Style {
    #[inline]
    fn default() -> Self {
        Self {
            border_width: 3.0,
            border_align: BorderAlign::Center,
            fill: Fill::default(),
            glow: Glow::default(),
            dash: Dash::default(),
            gradient: None,
            texture: None,
            shader: None,
            cap: Cap::Round,
            join: Join::Round,
            miter_limit: 4.0,
            opacity: 1.0,
            intensity: 1.0,
            blend: Blend::Alpha,
            anti_alias: true,
            dither: true,
            depth_test: false,
            depth_bias: 1.0,
            depth_fade: 0.0,
            screen: false,
            region: None,
        }
    }
}

impl Style {
    /// The default style with no border, so that shapes are exactly their size.
    #[inline]
    pub fn borderless() -> Self {
        Self::default().with_border_width(0.0)
    }

    builders! {
        with_border_width => border_width: f32,
        with_border_align => border_align: BorderAlign,
        with_fill => fill: Fill,
        with_glow => glow: Glow,
        with_dash => dash: Dash,
        with_gradient => gradient: Gradient,
        with_texture => texture: TextureFill,
        with_shader => shader: ShaderFill,
        with_cap => cap: Cap,
        with_join => join: Join,
        with_miter_limit => miter_limit: f32,
        with_opacity => opacity: f32,
        with_intensity => intensity: f32,
        with_blend => blend: Blend,
        with_anti_alias => anti_alias: bool,
        with_dither => dither: bool,
        with_depth_test => depth_test: bool,
        with_depth_bias => depth_bias: f32,
        with_depth_fade => depth_fade: f32,
        with_screen => screen: bool,
        with_region => region: Rect,
    }

    #[inline]
    pub(crate) fn get_miter_limit(&self) -> f32 {
        sanitize_or(self.miter_limit, 1.0).min(1024.0)
    }

    pub(crate) fn get_region(&self) -> Option<Rect> {
        self.region.filter(|region| region.max().is_finite())
    }

    /// An upper bound on how far a cap or a join extends from its point, in stroke widths.
    #[inline]
    pub(crate) fn get_corner_factor(&self) -> f32 {
        if self.join == Join::Miter { 1.0 + 0.5 * self.get_miter_limit() } else { 1.0 }
    }
}

/// The inside of a filled shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    /// `None` is the call's colour.
    pub color: Option<Color>,
    /// Scales the fill's alpha only.
    pub alpha: f32,
}

impl Fill {
    /// Leaves only the border.
    pub const NONE: Self = Self { color: None, alpha: 0.0 };
    /// The call's colour at 0.6: a bright outline round a see-through inside.
    pub const TESTBED: Self = Self { color: None, alpha: 0.6 };

    /// A fill with a colour of its own.
    #[inline]
    pub const fn color(color: Color) -> Self {
        Self { color: Some(color), alpha: 1.0 }
    }
}

impl Default for Fill {
    #[inline]
    fn default() -> Self {
        Self { color: None, alpha: 1.0 }
    }
}

/// A halo whose weight at `t` px beyond the ink is `(1 - t / width)²`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// In px; 0 is off.
    pub width: f32,
    /// `None` is the call's colour, times `strength`.
    pub color: Option<Color>,
    /// From 0 to 1, for a glow with no colour of its own.
    pub strength: f32,
    /// Adds light and no alpha.
    pub additive: bool,
}

impl Glow {
    /// An additive glow in the call's colour, weak enough to read as light round the shape.
    pub const fn light(width: f32) -> Self {
        Self { width, color: None, strength: 0.4, additive: true }
    }
}

impl Default for Glow {
    #[inline]
    fn default() -> Self {
        Self { width: 0.0, color: None, strength: 1.0, additive: false }
    }
}

/// A dash pattern in px, with square-cut ends. On a closed outline it stretches to leave no seam.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dash {
    /// Of each dash; 0 is a solid line.
    pub length: f32,
    /// Between dashes; 0 is the same as `length`.
    pub gap: f32,
    /// How far into the pattern the path starts. It may be negative.
    pub phase: f32,
}

impl Dash {
    /// Dashes that start at the path's start.
    pub const fn new(length: f32, gap: f32) -> Self {
        Self { length, gap, phase: 0.0 }
    }
}

/// Where a border lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BorderAlign {
    /// Within the edge: the shape keeps its size.
    Inside,
    /// Half on each side.
    #[default]
    Center,
    /// Beyond the edge: the fill keeps its size.
    Outside,
}

impl BorderAlign {
    /// The share of the border that lies outside the edge.
    #[inline]
    pub(crate) fn outside(self) -> f32 {
        0.5 * f32::from(self as u8)
    }
}

/// The end of an open stroke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cap {
    /// A half disc.
    #[default]
    Round,
    /// Cut off at the end point.
    Butt,
    /// Cut off half the width past the end point.
    Square,
}

/// The outside of a stroke's corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    /// An arc.
    #[default]
    Round,
    /// A point, up to the style's mitre limit.
    Miter,
    /// A straight cut.
    Bevel,
}

/// How a colour `s` of alpha `a` combines with the target's `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// `s·a + d·(1 − a)`
    #[default]
    Alpha,
    /// `s·a + d`, leaving the target's alpha alone.
    Additive,
    /// `s·a·d + d·(1 − a)`, leaving the target's alpha alone. Each change to or from it starts a draw.
    Multiply,
}

/// Whether a polyline's last point is joined to its first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ends {
    /// It has a cap at each end.
    #[default]
    Open,
    /// It is a loop.
    Closed,
}

/// Which parts of a path that crosses itself, or has holes, are inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillRule {
    /// Those that the outline winds about.
    #[default]
    NonZero,
    /// Those that it winds about an odd number of times.
    EvenOdd,
}
