//! Many shapes of one kind in one call.
//!
//! Flat shapes that share a state differ only in their geometry and their colour. They are written as a run, by a loop
//! that keeps everything else in registers. Any other shape goes through its own call.

use glam::{Vec2, Vec4};

use super::{
    Batch, Bindings, Requirements,
    encoder::{PrimitiveDesc, WORLD_PLANE, estimate_area},
    lines::describe_line,
    spans::SpanEntry,
    style_encoding::has_mapping,
};
use crate::{
    gpu::{
        registry::{Held, Registry},
        resources::TextureResource,
    },
    shader_interface::{DrawBlock, Features, HeaderFlags, Kind, Placement},
    style::TextureFill,
    types::{Color, Facing, Length, Plane, Point},
};

/// One shape as an item of a run.
struct Item<const WORDS: usize> {
    words: [u32; WORDS],
    /// It lies within `padding` of the box between these points.
    points: [Vec2; 2],
    padding: f32,
    /// It has the run's plane and unit, and no negative size.
    is_uniform: bool,
}

impl<const WORDS: usize> Item<WORDS> {
    #[inline(always)]
    fn fits_run(&self) -> bool {
        self.is_uniform && ((self.points[0] + self.points[1]).element_sum() + self.padding).is_finite()
    }
}

/// Finds the texture of an item.
type Textures<'a> = (&'a mut Held<TextureResource>, &'a Registry<TextureResource>);

#[inline(always)]
fn is_flat(plane: &Plane) -> bool {
    plane.facing == Facing::Xy && plane.shift == Vec2::ZERO && !plane.in_pixels
}

#[inline(always)]
fn describe_flat_run(kind: Kind, features: Features) -> PrimitiveDesc {
    PrimitiveDesc::new(kind, features, Color::WHITE).with_requirements(Requirements::PLANAR)
}

impl Batch {
    /// A [`disc`](Self::disc) for each `(at, radius, color)`. It is quickest with a `Vec2` and an `f32`.
    #[inline]
    pub fn discs(&mut self, discs: impl IntoIterator<Item = (impl Into<Plane>, impl Into<Length>, Color)>) {
        let discs = discs.into_iter().map(|(at, radius, color)| (at.into(), radius.into(), color));
        let to_item = |&(ref plane, length, color): &(Plane, Length, Color), _: Textures| {
            let (center, radius) = (plane.origin.truncate(), length.value());
            Item {
                words: [center.x.to_bits(), center.y.to_bits(), radius.to_bits(), color.word()],
                points: [center; 2],
                padding: radius,
                is_uniform: is_flat(plane) && !length.is_px() && radius >= 0.0,
            }
        };
        let desc = describe_flat_run(Kind::Disc, Features::DISCS);
        self.encode_many(discs, desc, to_item, |batch, (at, radius, color)| batch.disc(at, radius, color));
    }

    /// A [`rect`](Self::rect) for each `(at, size, corner_radius, color)`. It is quickest with a `Vec2`.
    #[inline]
    pub fn rects(&mut self, rects: impl IntoIterator<Item = (impl Into<Plane>, Vec2, f32, Color)>) {
        let rects = rects.into_iter().map(|(at, size, radius, color)| (at.into(), size, radius, color));
        let to_item = |&(ref plane, size, radius, color): &(Plane, Vec2, f32, Color), _: Textures| {
            let (center, half_size) = (plane.origin.truncate(), 0.5 * size);
            let clamped_radius =
                if radius < half_size.min_element() { radius } else { half_size.min_element() };
            Item {
                words: [
                    center.x,
                    center.y,
                    half_size.x,
                    half_size.y,
                    clamped_radius,
                    f32::from_bits(color.word()),
                ]
                .map(f32::to_bits),
                points: [center; 2],
                padding: half_size.element_sum(),
                is_uniform: is_flat(plane) && (0.0..f32::INFINITY).contains(&radius) && clamped_radius >= 0.0,
            }
        };
        let desc = describe_flat_run(Kind::Rect, Features::RECTS | Features::BOXES);
        self.encode_many(rects, desc, to_item, |batch, (at, size, radius, color)| {
            batch.rect(at, size, radius, color)
        });
    }

    /// A [`rect`](Self::rect) with sharp corners for each `(at, size, texture, color)`, in place of the style's
    /// texture. It is quickest with a `Vec2` and descriptor indexing.
    ///
    /// ```
    /// # use ash_shapes::{*, glam::*};
    /// # let gpu = Headless::new(64, 64, ash::vk::Format::R8G8B8A8_UNORM)?;
    /// # let mut batch = gpu.renderer().batch();
    /// # let [grass, water] = [0, 255].map(|blue| gpu.renderer().texture(TextureDesc::new(1, 1), &[0, 99, blue, 255]).unwrap());
    /// let tiles = [(vec2(8.0, 8.0), &grass), (vec2(24.0, 8.0), &water)];
    /// batch.set_style(Style::borderless());
    /// batch.textured_rects(tiles.map(|(at, texture)| (at, Vec2::splat(16.0), texture.fill(), Color::WHITE)));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn textured_rects(
        &mut self,
        rects: impl IntoIterator<Item = (impl Into<Plane>, Vec2, TextureFill, Color)>,
    ) {
        let is_bindless = self.core.bindless.is_some();
        let rects = rects.into_iter().map(|(at, size, fill, color)| (at.into(), size, fill, color));
        let to_item = |&(ref plane, size, ref fill, color): &(Plane, Vec2, TextureFill, Color),
                       (held, registry): Textures| {
            let (center, half_size) = (plane.origin.truncate(), 0.5 * size);
            let texture =
                held.hold(registry, fill.id.0).map_or(0, |texture| texture.word(fill.wrap, fill.filter));
            let [x, y, half_width, half_height] =
                [center.x, center.y, half_size.x, half_size.y].map(f32::to_bits);
            Item {
                words: [x, y, half_width, half_height, 0, color.word(), texture],
                points: [center; 2],
                padding: half_size.element_sum(),
                is_uniform: is_bindless
                    && is_flat(plane)
                    && texture != 0
                    && !has_mapping(fill)
                    && half_size.cmpge(Vec2::ZERO).all(),
            }
        };
        let desc = PrimitiveDesc {
            flags: HeaderFlags::HAS_TEXTURE,
            ..describe_flat_run(Kind::Rect, Features::RECTS | Features::TEXTURES)
        };
        let own_texture = self.style_mut().texture.take();
        self.encode_many(rects, desc, to_item, |batch, (at, size, fill, color)| {
            batch.set_texture(Some(fill));
            batch.rect(at, size, 0.0, color);
            batch.set_texture(None);
        });
        self.style_mut().texture = own_texture;
    }

    /// A [`line`](Self::line) for each `(a, b, width, color)`. It is quickest with `Vec2`s, and one unit.
    #[inline]
    pub fn lines<P: Point>(&mut self, lines: impl IntoIterator<Item = (P, P, impl Into<Length>, Color)>) {
        let mut lines = lines.into_iter().map(|(a, b, width, color)| (a, b, width.into(), color));
        let Some((a, b, first_width, color)) = lines.next() else { return };
        self.line(a, b, first_width, color);
        let to_item = |&(a, b, length, color): &(P, P, Length, Color), _: Textures| {
            let (points @ [a, b], width) = ([a, b].map(|end| end.to_vec3().truncate()), length.value());
            Item {
                words: [a.x, a.y, b.x, b.y, width, f32::from_bits(color.word())].map(f32::to_bits),
                points,
                padding: width,
                is_uniform: !P::IN_SPACE && length.is_px() == first_width.is_px() && width > 0.0,
            }
        };
        let desc = describe_line::<P>(first_width, color).into_stroke();
        self.encode_many(lines, desc, to_item, |batch, (a, b, width, color)| batch.line(a, b, width, color));
    }

    /// `desc` describes the items of a run. With `HAS_TEXTURE`, each has a texture word after its colour.
    #[inline(always)]
    fn encode_many<T, const WORDS: usize>(
        &mut self,
        shapes: impl Iterator<Item = T>,
        desc: PrimitiveDesc,
        to_item: impl Fn(&T, Textures) -> Item<WORDS>,
        encode_single: impl Fn(&mut Self, T),
    ) {
        self.spans.expect_quads(shapes.size_hint().0);
        // Tagged shapes are kept for picking, and hollow ones have several quads.
        let allows_runs = self.state.tag.is_none() && self.state.style.fill.alpha != 0.0;
        let (mut shapes, mut uniform_count) = (shapes.fuse(), 0);
        let mut next = shapes.next();
        while let Some(shape) = next.take() {
            let item = to_item(&shape, (&mut self.textures, &self.core.textures));
            uniform_count = if allows_runs && item.fits_run() { uniform_count + 1 } else { 0 };
            // An iterator of unknown length is expected to continue for as long as it has been uniform.
            let run_index = (uniform_count > 0)
                .then(|| self.try_open_run(desc, WORDS, uniform_count + shapes.size_hint().0))
                .flatten();
            if let Some(run_index) = run_index {
                next = self.write_run(run_index, desc, item, &mut shapes, &to_item, &mut uniform_count);
                // This binds the page's quad words again before the next primitive.
                self.encoded.invalidate();
            } else {
                encode_single(self, shape);
            }
            next = next.or_else(|| shapes.next());
        }
    }

    /// Binds a run that has space for an item, and returns its index. `None` if it would not be worth its draw.
    #[inline(always)]
    fn try_open_run(
        &mut self,
        desc: PrimitiveDesc,
        item_words: usize,
        expected_length: usize,
    ) -> Option<u32> {
        let is_long = expected_length >= self.runs.get_min_length();
        let may_extend = self.runs.ends_at(self.stream.page.offset());
        if is_long || may_extend { self.open_run(desc, item_words, is_long) } else { None }
    }

    #[inline(never)]
    fn open_run(&mut self, desc: PrimitiveDesc, item_words: usize, may_start: bool) -> Option<u32> {
        self.reserve_words(&WORLD_PLANE, item_words).then_some(())?;
        let (encoded, has_own_texture) = (&self.encoded, desc.flags.contains(HeaderFlags::HAS_TEXTURE));
        let flags = encoded.get_prefix(desc.flags).flags | desc.flags;
        let get_word = |flag, word| if flags.contains(flag) { word } else { 0 };
        let block = DrawBlock {
            base_offset: self.stream.page.offset(),
            run_stride: item_words as u32,
            run_color_offset: item_words as u32 - 1 - u32::from(has_own_texture),
            run_quad_tag: desc.kind.to_quad_tag(Placement::Xy),
            run_flags: flags,
            run_fill_color: get_word(HeaderFlags::HAS_FILL_COLOR, encoded.fill_color),
            run_texture: if has_own_texture {
                0
            } else {
                get_word(HeaderFlags::HAS_TEXTURE, encoded.texture)
            },
            run_transform_offset: get_word(HeaderFlags::HAS_TRANSFORM, encoded.transform_offset),
            ..DrawBlock::default()
        };
        let bindings = self.spans.bindings();
        (may_start || self.runs.can_extend(bindings, &block)).then(|| {
            let (run_index, item_count) = self.runs.open(bindings, block);
            self.spans.bind(Bindings { run_index: Some(run_index), ..bindings }, item_count);
            run_index
        })
    }

    /// Writes `first`, and the shapes that follow while they fit the run and the page. Returns the one that did not.
    #[inline(always)]
    fn write_run<T, const WORDS: usize>(
        &mut self,
        run_index: u32,
        desc: PrimitiveDesc,
        first: Item<WORDS>,
        shapes: &mut impl Iterator<Item = T>,
        to_item: &impl Fn(&T, Textures) -> Item<WORDS>,
        uniform_count: &mut usize,
    ) -> Option<T> {
        let (requirements, mut rejected) = (self.combine_requirements(&desc), None);
        // Of X, Y and the padding.
        let get_bounds = |item: &Item<WORDS>| {
            let [a, b] = item.points.map(|point| point.extend(0.0).extend(item.padding));
            (a.min(b), a.max(b))
        };
        let ((mut min, mut max), mut count) = (get_bounds(&first), 1);
        self.stream.page.push(first.words);
        loop {
            let items = std::iter::from_fn(|| {
                let shape = shapes.next()?;
                let item = to_item(&shape, (&mut self.textures, &self.core.textures));
                if !item.fits_run() {
                    rejected = Some(shape);
                    return None;
                }
                let (item_min, item_max) = get_bounds(&item);
                (min, max) = (min.min(item_min), max.max(item_max));
                Some(item.words)
            });
            let span_capacity = self.spans.remaining_quads() as usize;
            count += self.stream.page.push_items(items, span_capacity - count);
            if count > 0 {
                let (world_padding, px_padding) =
                    if desc.flags.contains(HeaderFlags::WIDTH_IN_PX) { (0.0, max.w) } else { (max.w, 0.0) };
                let area = count as f32 * estimate_area(min.w.midpoint(max.w));
                self.spans.add(SpanEntry {
                    quad_count: count as u32,
                    requirements,
                    min: min.with_w(-world_padding),
                    max: max.with_w(px_padding),
                    area,
                });
                self.runs.add_items(run_index, count as u32);
                self.len += count;
                *uniform_count += count;
            }
            if count < span_capacity {
                return rejected;
            }
            (min, max, count) = (Vec4::INFINITY, Vec4::NEG_INFINITY, 0);
        }
    }
}
