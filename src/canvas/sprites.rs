//! Textures on the canvas.

use glam::{BVec2, BVec4A, Vec2, Vec4};

use super::{Canvas, WHOLE};
use crate::{
    shader_interface::SpriteRecord,
    style::TextureId,
    types::{Color, Rect, builders},
};

/// How [`Canvas::draw`] places a texture. A source point `q` lands at
/// `position + origin * scale + rotate((q - origin) * scale)`.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteOptions {
    /// Mirrors the texels inside the same rectangle.
    pub flip_x: bool,
    /// The same, top to bottom.
    pub flip_y: bool,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// What it turns about, in source pixels.
    pub origin: Vec2,
    /// Default 1.
    pub scale: Vec2,
}

impl Default for SpriteOptions {
    #[inline]
    fn default() -> Self {
        Self { flip_x: false, flip_y: false, rotation: 0.0, origin: Vec2::ZERO, scale: Vec2::ONE }
    }
}

impl SpriteOptions {
    builders! {
        with_flip_x => flip_x: bool,
        with_flip_y => flip_y: bool,
        with_rotation => rotation: f32,
        with_origin => origin: Vec2,
        with_scale => scale: Vec2,
    }
}

/// A part of a texture, with the point of it that lands on a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Which texture.
    pub texture: TextureId,
    /// In texels.
    pub source: Rect,
    /// In texels from the source's top left.
    pub origin: Vec2,
}

impl Canvas {
    /// Draws a whole texture with its top left at `position`.
    pub fn draw_texture(&mut self, texture: impl Into<TextureId>, position: Vec2, tint: Color) {
        let texture = texture.into();
        if let Some(last) = self.batch.set_sprite_texture(texture) {
            let source = Rect::from_corners(Vec2::ZERO, last + 1.0);
            self.draw(texture, source, position, tint, SpriteOptions::default());
        }
    }

    /// Draws the `source` part of a texture, times `tint`, with its unrotated top left at `position`.
    #[inline]
    pub fn draw(
        &mut self,
        texture: impl Into<TextureId>,
        source: Rect,
        position: Vec2,
        tint: Color,
        options: SpriteOptions,
    ) {
        let SpriteOptions { rotation, origin, scale, .. } = options;
        let (texture, flips, size) =
            (texture.into(), BVec2::new(options.flip_x, options.flip_y), source.size() * scale);
        if rotation == 0.0 {
            return self.stretch(texture, source, [position, position + size], flips, tint);
        }
        // The vertex stage does the rotation: a sine here would be a third of a sprite's cost.
        let (pivot, mapping) = (origin * scale, self.mapping);
        if let Some(record) = self.make_sprite_record(texture, source, flips) {
            let (start, end) = (-pivot * mapping.zoom, (size - pivot) * mapping.zoom);
            let record = SpriteRecord { start, end, angle: rotation + mapping.rotation, ..record };
            self.batch.encode_sprite(&mapping.apply(position + pivot).into(), record, tint);
        }
    }

    /// Scales the `source` part of a texture to fill `destination`.
    pub fn draw_stretched(
        &mut self,
        texture: impl Into<TextureId>,
        source: Rect,
        destination: Rect,
        tint: Color,
    ) {
        if destination.is_proper() {
            self.stretch(texture.into(), source, [destination.min(), destination.max()], BVec2::FALSE, tint);
        }
    }

    /// Draws a sprite with its origin on `position`. `flip_x` mirrors it about that origin.
    pub fn draw_sprite(&mut self, sprite: &Sprite, position: Vec2, tint: Color, flip_x: bool) {
        self.draw_pivoted(sprite, position, 0.0, Vec2::ONE, tint, flip_x);
    }

    /// [`draw_sprite`](Self::draw_sprite), scaled and then turned clockwise about the origin.
    #[inline]
    pub fn draw_pivoted(
        &mut self,
        sprite: &Sprite,
        position: Vec2,
        rotation: f32,
        scale: Vec2,
        tint: Color,
        flip_x: bool,
    ) {
        let origin =
            if flip_x { sprite.origin.with_x(sprite.source.width - sprite.origin.x) } else { sprite.origin };
        let options = SpriteOptions { flip_x, flip_y: false, rotation, origin, scale };
        self.draw(sprite.texture, sprite.source, position - origin * scale, tint, options);
    }

    /// `from` and `to` are where the source's top left and bottom right land.
    #[inline]
    pub(super) fn stretch(
        &mut self,
        texture: TextureId,
        source: Rect,
        [from, to]: [Vec2; 2],
        flips: BVec2,
        tint: Color,
    ) {
        let Some(record) = self.make_sprite_record(texture, source, flips) else { return };
        let (plane, [start, end]) = self.mapping.to_plane([from, to]);
        if !self.mapping.is_upright() {
            self.batch.encode_sprite(&plane, SpriteRecord { start, end, ..record }, tint);
        } else if let Some(pixels) = self.snap(start, end) {
            let step = (record.end_texel - record.start_texel) / (end - start);
            let [start_texel, end_texel] =
                [pixels.min(), pixels.max()].map(|corner| record.start_texel + (corner - start) * step);
            let record =
                SpriteRecord { start: Vec2::ZERO, end: pixels.size(), start_texel, end_texel, ..record };
            self.batch.encode_sprite(&pixels.min().into(), record, tint);
        }
    }

    /// The part of the record that says which texels. It also sets the texture.
    #[inline(always)]
    fn make_sprite_record(&mut self, texture: TextureId, source: Rect, flips: BVec2) -> Option<SpriteRecord> {
        let last = self.edges(false).set_sprite_texture(texture)?;
        // floor(min), and ceil(max) - 1, by way of the low bits of a large float.
        let edges = Vec4::from((source.min(), source.max()));
        let nearest = (edges + 1.5 * WHOLE) - 1.5 * WHOLE;
        let is_over = nearest.cmpgt(edges) | (nearest.cmpeq(edges) & BVec4A::new(false, false, true, true));
        let ends =
            Vec4::select(is_over, nearest - 1.0, nearest).max(Vec4::ZERO).min(Vec4::from((last, last)))
                + WHOLE;
        let [left, top, right, bottom] = ends.to_array().map(|end| end.to_bits() & 0xffff);
        source.is_proper().then(|| SpriteRecord {
            start_texel: Vec2::select(flips, source.max(), source.min()),
            end_texel: Vec2::select(flips, source.min(), source.max()),
            min_texel: left | top << 16,
            max_texel: right | bottom << 16,
            ..SpriteRecord::default()
        })
    }
}
