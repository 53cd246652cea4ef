//! Fonts, shaping and glyph outlines. There is no atlas, so text is sharp at every size and angle. Nothing here
//! accesses a device.

mod coverage;
mod font;
mod layout;

pub(crate) use self::font::GlyphOutline;
pub use self::{
    font::Font,
    layout::{Align, Baseline, TextOutline, TextStyle},
};
