//! From a string to glyphs at their places.

use glam::{Vec2, vec2};
use harfrust::{Buffer, ShapeOptions, ShaperFont};

use super::font::{BOX_ADVANCE, Font};
use crate::types::{Color, Rect, builders, sanitize_or};

/// How text is set. By default, the plane's origin is the left end of the first line's baseline.
#[non_exhaustive]
#[derive(Clone, Debug)]
pub struct TextStyle {
    /// `None` is the default font.
    pub font: Option<Font>,
    /// Which part of each line lies at the origin's X.
    pub align: Align,
    /// Which part of the whole text lies at the origin's Y.
    pub baseline: Baseline,
    /// Multiplies the font's own distance between lines. Default 1.
    pub line_spacing: f32,
    /// Drawn round the glyphs. The style's border plays no part in text.
    pub outline: Option<TextOutline>,
}

/// See [`TextStyle::align`].
#[expect(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

/// See [`TextStyle::baseline`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Baseline {
    /// The line that the first row of letters stands on.
    #[default]
    First,
    /// The top of the first line.
    Top,
    /// Half way between the top and the bottom.
    Middle,
    /// The bottom of the last line.
    Bottom,
}

/// A band outside the glyphs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextOutline {
    /// In px.
    pub width: f32,
    /// Its colour.
    pub color: Color,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { font: None, align: Align::Left, baseline: Baseline::First, line_spacing: 1.0, outline: None }
    }
}

/// In ems from the origin, with Y up.
pub(crate) struct Layout {
    pub glyphs: Vec<(u32, Vec2)>,
    pub width: f32,
    pub top: f32,
    pub height: f32,
}

impl TextStyle {
    builders! {
        with_font => font: Font,
        with_align => align: Align,
        with_baseline => baseline: Baseline,
        with_line_spacing => line_spacing: f32,
        with_outline => outline: TextOutline,
    }

    /// The box that the lines of `text` fill, from the origin and with Y down, in the unit of `size`.
    pub fn measure(&self, text: &str, size: f32) -> Rect {
        let Layout { width, top, height, .. } = self.lay_out(&self.font.clone().unwrap_or_default(), text);
        Rect::new(-self.align_fraction() * width * size, -top * size, width * size, height * size)
    }

    fn align_fraction(&self) -> f32 {
        0.5 * f32::from(self.align as u8)
    }

    pub(crate) fn lay_out(&self, Font(face): &Font, text: &str) -> Layout {
        let (shaper, mut buffer) = (ShaperFont::new(&face.shaping), Buffer::new());
        let step = face.line_height * sanitize_or(self.line_spacing, 1.0);
        let height = face.ascent + face.descent + step * text.lines().skip(1).count() as f32;
        let top = [face.ascent, 0.0, 0.5 * height, height][self.baseline as usize];
        let (mut glyphs, mut width) = (Vec::new(), 0.0_f32);
        for (row, line) in text.lines().enumerate() {
            buffer.clear();
            buffer.push_str(&line.replace('\t', "    "));
            buffer.guess_segment_properties();
            if harfrust::shape(&shaper, &mut buffer, ShapeOptions::new()).is_err() {
                continue;
            }
            let (first, mut pen) = (glyphs.len(), vec2(0.0, top - face.ascent - step * row as f32));
            for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                glyphs.push((
                    info.glyph_id,
                    pen + vec2(place.x_offset as f32, place.y_offset as f32) / face.units_per_em,
                ));
                pen.x +=
                    if info.glyph_id == 0 { BOX_ADVANCE } else { place.x_advance as f32 / face.units_per_em };
            }
            glyphs[first..].iter_mut().for_each(|(_, at)| at.x -= self.align_fraction() * pen.x);
            width = width.max(pen.x);
        }
        Layout { glyphs, width, top, height }
    }
}
