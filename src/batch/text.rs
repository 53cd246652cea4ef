//! Text. Plain text is a quad for each glyph, or a few, and a page holds each glyph's outline and coverage table once.
//! A glow, an outline or a gradient has to see the whole label, which is then merged into one path.

use super::{
    Batch, Requirements,
    encoder::{PrimitiveDesc, is_valid},
    label_cache::{Label, PagedGlyph},
};
use crate::{
    geometry::PathPaint,
    shader_interface::{Features, GlyphRecord, GlyphRunRecord, Kind, word_count},
    style::{BorderAlign, Fill},
    types::{Color, Length, Plane, sanitize_or},
};

impl Batch {
    /// Draws lines of text, `size` to the em, as [`text_style`](Self::text_style) sets them. Their top is +Y in a
    /// Y-up world, and up on screen otherwise. A glyph that the font lacks shows as a box.
    ///
    /// A string is shaped once, for as long as it is drawn between each two clears.
    ///
    /// ```
    /// # use ash_shapes::{*, glam::*};
    /// # let gpu = Headless::new(64, 64, ash::vk::Format::R8G8B8A8_UNORM)?;
    /// # let mut batch = gpu.renderer().batch();
    /// batch.text_style_mut().align = Align::Center;
    /// batch.text(Plane::billboard(vec3(0.0, 2.0, 0.0)), "Tower 7", px(16.0), Color::WHITE);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn text(&mut self, at: impl Into<Plane>, text: &str, size: impl Into<Length>, color: Color) {
        let plane = at.into();
        let size = plane.measure(size.into());
        if !(is_valid(&plane, [size.value()]) && size.value() > 0.0) {
            return;
        }
        let mut labels = self.labels.take().unwrap_or_default();
        let (label, paged) = labels.get(self.text_style(), text);
        let style = self.style();
        let is_painted = style.glow.width > 0.0
            || style.gradient.is_some()
            || style.texture.is_some()
            || style.shader.is_some();
        if is_painted || self.text_style().outline.is_some() || self.tag().is_some() {
            self.encode_merged_text(&plane, label, paged, size, color);
        } else {
            self.encode_glyphs(&plane, label, paged, size, color);
        }
        self.labels = Some(labels);
    }

    #[inline]
    fn encode_glyphs(
        &mut self,
        plane: &Plane,
        label: &Label,
        paged: &mut [PagedGlyph],
        size: Length,
        color: Color,
    ) {
        let count = label.glyphs.len();
        let tile_bits = self.count_glyph_tile_bits(plane, size, count);
        let (quad_count, record_words) =
            (count << tile_bits, word_count::<GlyphRunRecord>() + count * word_count::<GlyphRecord>());
        if count == 0 || !self.reserve_words(plane, record_words + quad_count + label.outline_words) {
            return;
        }
        let (page, page_serial) = (&mut self.stream.page, self.tables.page_serial);
        for (index, _) in &label.glyphs {
            let glyph = &mut paged[*index as usize];
            if glyph.page_serial != page_serial {
                (glyph.page_serial, glyph.offset) =
                    (page_serial, page.offset() + glyph.outline.table_word_count() as u32);
                glyph.outline.write(|words| _ = page.extend(words));
            }
        }
        let desc = PrimitiveDesc::new(Kind::Glyphs, Features::GLYPHS, color)
            .with_requirements(self.get_glyph_requirements(plane, label, size))
            .with_radius(size.scaled(label.bounding_radius))
            .into_stroke();
        let record = GlyphRunRecord { scale: PathPaint::Text(size).get_scale(), tile_bits };
        self.write_placed(plane, PrimitiveDesc { quad_count: quad_count as u32, ..desc }, record);
        for &(index, origin) in &label.glyphs {
            self.stream.page.push(GlyphRecord { origin, contours_offset: paged[index as usize].offset });
        }
    }

    /// Whether glyphs can use their tables depends on the view, so small ones record their size class.
    #[inline]
    fn get_glyph_requirements(&self, plane: &Plane, label: &Label, size: Length) -> Requirements {
        let plane_requirements = self.get_plane_requirements(plane, size.is_px());
        let is_stretched = !size.is_px()
            && (plane_requirements | self.encoded.stroked.requirements)
                .features()
                .contains(Features::PROJECTIVE);
        let em = size.value() * if size.is_px() { 1.0 } else { self.get_transform_scale() };
        let mut classes = Requirements::list_text_size_classes(size.is_px() || self.is_on_screen(plane));
        match classes.find(|(max_em, _)| label.has_tables && !is_stretched && em <= *max_em) {
            Some((_, class)) => {
                class
                    | Requirements::TEXT
                    | Requirements::PLANAR_TEXT
                        .when(!size.is_px() && plane_requirements == Requirements::PLANAR)
            }
            None => Requirements::of(Requirements::GLYPH_OUTLINES),
        }
    }

    #[inline(never)]
    fn encode_merged_text(
        &mut self,
        plane: &Plane,
        label: &mut Label,
        paged: &[PagedGlyph],
        size: Length,
        color: Color,
    ) {
        self.scoped(|batch| {
            let outline = batch.text_style().outline;
            let style = batch.style_mut();
            (style.border_width, style.border_align) =
                (outline.map_or(0.0, |outline| outline.width), BorderAlign::Outside);
            style.fill = Fill::color(color);
            // The call's colour is the outline's from here on, and the glow is to keep the text's.
            let strength = sanitize_or(style.glow.strength, 0.0).min(1.0);
            style.glow.color.get_or_insert(color.with_alpha((f32::from(color.a) * strength).round() as u8));
            if outline.is_none() {
                style.dash.length = 0.0;
                batch.set_dash_pattern(None);
            }
            batch.encode_shared_path(
                plane,
                label.merged(paged).contours(true),
                PathPaint::Text(size),
                outline.map_or(color, |outline| outline.color),
            );
        });
    }
}
