//! Encodes the batch's state once per change, for the primitives that follow.

use glam::{Affine3A, Vec2, Vec3};

use super::{
    Batch, Bindings, Requirements,
    spans::Spans,
    style_encoding::{encode_style, get_max_style_words, has_mapping},
};
use crate::{
    gpu::{
        registry::Resource,
        resources::{FillProgram, TextureResource},
    },
    shader_interface::{Features, HeaderFlags, StyleFlags, Transform, word_count},
    style::{Blend, Filter, TextureFill, TextureId},
    types::{Error, sanitize_or},
};

/// Which primitives the encoded state is valid for. An anchor puts a shape on screen whatever the style says.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Validity {
    #[default]
    None,
    Unanchored,
    Anchored,
}

/// What the state contributes to a primitive.
#[derive(Clone, Copy, Default)]
pub(super) struct StatePrefix {
    pub flags: HeaderFlags,
    pub requirements: Requirements,
}

#[derive(Default)]
pub(super) struct EncodedState {
    pub validity: Validity,
    pub filled: StatePrefix,
    pub stroked: StatePrefix,
    /// The words that go before a header whose flags call for them.
    pub fill_color: u32,
    pub texture: u32,
    pub transform_offset: u32,
    /// Clears the requirements that do not apply on screen.
    pub requirements_mask: Requirements,
    /// Clears `BORDERS` if the border has the fill's colour, since it then only enlarges a disc.
    pub disc_requirements_mask: Requirements,
    pub style_flags: StyleFlags,
    pub gradient_direction: Vec2,
}

impl EncodedState {
    #[inline]
    pub fn invalidate(&mut self) {
        self.validity = Validity::None;
    }

    #[inline(always)]
    pub fn get_prefix(&self, flags: HeaderFlags) -> StatePrefix {
        if flags.contains(HeaderFlags::STROKE) { self.stroked } else { self.filled }
    }

    /// Whether the style has any of these flags.
    #[inline]
    pub fn has(&self, flags: StyleFlags) -> bool {
        self.style_flags.intersects(flags)
    }

    #[inline(always)]
    fn set_texture(
        &mut self,
        spans: &mut Spans,
        next_quad: u32,
        texture: &TextureResource,
        fill: &TextureFill,
    ) {
        self.texture = texture.word(fill.wrap, fill.filter);
        self.filled.flags |= HeaderFlags::HAS_TEXTURE;
        self.filled.requirements = self.filled.requirements | Features::TEXTURES;
        if texture.set.is_some() {
            spans.bind(
                Bindings { texture_slot: Some(fill.id.0.slot), run_index: None, ..spans.bindings() },
                next_quad,
            );
        }
    }
}

impl Batch {
    /// Sets the style's texture. It is the quickest way to give each shape its own, apart from
    /// [`textured_rects`](Self::textured_rects).
    #[inline(always)]
    pub fn set_texture(&mut self, texture: Option<TextureFill>) {
        let changes_style_record =
            self.encoded.has(StyleFlags::MAPPING) || texture.as_ref().is_some_and(has_mapping);
        self.state.style.texture = texture;
        if changes_style_record || self.encoded.validity == Validity::None || self.encode_texture().is_none()
        {
            self.encoded.invalidate();
        }
    }

    /// Sets a texture with the canvas's default filter, and returns its last texel.
    #[inline(always)]
    pub(crate) fn set_sprite_texture(&mut self, id: TextureId) -> Option<Vec2> {
        let Some(texture) = self.textures.hold(&self.core.textures, id.0) else {
            self.status.fail(Error::DeadHandle(TextureResource::NAME));
            return None;
        };
        let texture: &TextureResource = texture;
        let fill = TextureFill::new(id).with_filter(texture.filter.unwrap_or(Filter::Nearest));
        if self.encoded.validity != Validity::None {
            self.encoded.set_texture(&mut self.spans, self.stream.page.quad_count(), texture, &fill);
        }
        self.state.style.texture = Some(fill);
        Some(texture.last_texel)
    }

    /// Reserves `primitive_words` in the open page, and encodes the state there. `None` if nothing can be drawn.
    #[inline(never)]
    pub(super) fn encode_state(&mut self, validity: Validity, primitive_words: usize) -> Option<()> {
        let required_words = primitive_words + get_max_style_words(&self.state) + word_count::<Transform>();
        self.encoded.invalidate();
        if self.stream.page.remaining_words() < required_words {
            self.status.allocate(|| self.stream.reserve(required_words))?;
            self.tables.begin_page();
        }
        let is_on_screen = self.state.style.screen || validity == Validity::Anchored;
        let encoded = encode_style(&self.state, is_on_screen, &mut self.tables, &mut self.stream.page);
        let (mut flags, mut requirements) =
            (HeaderFlags::from_bits_retain(encoded.offset), encoded.requirements);
        if encoded.padding_px > self.spans.style_padding_px {
            self.spans.style_padding_px = encoded.padding_px;
        }
        self.spans.set_transform(&self.state.transform);
        if let Some(transform) = self.state.transform {
            requirements = requirements | self.encode_transform(&transform)?;
            flags |= HeaderFlags::HAS_TRANSFORM;
        }

        let style = &self.state.style;
        let fill_shader = style.shader.map(|shader| shader.id.0);
        if fill_shader.is_some_and(|id| self.fills.hold(&self.core.fills, id).is_none()) {
            self.status.fail(Error::DeadHandle(FillProgram::NAME));
            return None;
        }
        let bindings = Bindings {
            page_index: self.resident.len() + self.stream.open_index(),
            is_multiply: style.blend == Blend::Multiply,
            fill_shader_slot: fill_shader.map(|id| id.slot),
            texture_slot: None,
            run_index: None,
        };
        self.spans.bind(bindings, self.stream.page.quad_count());

        let has_one_color = style.fill.color.is_none() && sanitize_or(style.fill.alpha, 1.0) >= 1.0;
        self.encoded.stroked = StatePrefix { flags: flags | HeaderFlags::STROKE, requirements };
        self.encoded.filled = StatePrefix {
            flags: flags | HeaderFlags::HAS_FILL_COLOR.when(style.fill.color.is_some()),
            requirements: requirements | Features::BORDERS.when(encoded.record.border_width > 0.0),
        };
        self.encoded.fill_color = style.fill.color.unwrap_or_default().word();
        self.encoded.requirements_mask =
            !(Requirements::PLANAR | Requirements::PLANAR_TEXT | Requirements::TAPERED).when(is_on_screen);
        self.encoded.disc_requirements_mask =
            self.encoded.requirements_mask & !Requirements::of(Features::BORDERS.when(has_one_color));
        (self.encoded.style_flags, self.encoded.gradient_direction) =
            (encoded.record.flags, encoded.gradient_direction);
        self.encode_texture()?;
        self.encoded.validity = validity;
        Some(())
    }

    #[inline(always)]
    fn encode_texture(&mut self) -> Option<()> {
        let Some(fill) = &self.state.style.texture else {
            if self.encoded.filled.flags.contains(HeaderFlags::HAS_TEXTURE) {
                self.encoded.filled.flags.remove(HeaderFlags::HAS_TEXTURE);
                self.encoded
                    .filled
                    .requirements
                    .remove(Requirements::of(Features::TEXTURES.when(self.state.style.shader.is_none())));
            }
            return Some(());
        };
        let Some(texture) = self.textures.hold(&self.core.textures, fill.id.0) else {
            self.status.fail(Error::DeadHandle(TextureResource::NAME));
            return None;
        };
        self.encoded.set_texture(&mut self.spans, self.stream.page.quad_count(), texture, fill);
        Some(())
    }

    /// Returns the features that the transform requires; `None` if it is not finite.
    fn encode_transform(&mut self, transform: &Affine3A) -> Option<Features> {
        let (axes, translation) = (transform.matrix3, transform.translation.into());
        let (x, y, z): (Vec3, Vec3, Vec3) = (axes.x_axis.into(), axes.y_axis.into(), axes.z_axis.into());
        self.encoded.transform_offset = self
            .tables
            .intern(&mut self.stream.page, Transform { x_axis: x, y_axis: y, z_axis: z, translation });
        let skew = x.dot(y).abs() + (x.length_squared() - y.length_squared()).abs();
        let is_similarity = x.z == 0.0 && y.z == 0.0 && skew <= 1e-5 * x.length_squared();
        transform.is_finite().then_some(Features::PROJECTIVE.when(!is_similarity))
    }
}
