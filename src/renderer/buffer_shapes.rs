//! Shapes that the device wrote, drawn straight from the host's own storage buffer.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3};

use super::{
    Renderer,
    options::DrawOptions,
    preparation::Preparation,
    prepared_draw::{DrawCommand, PreparedDraw, VertexSource},
    target::Target,
};
use crate::{
    batch::{Bindings, Requirements, encode_base_style},
    gpu::{core::Core, descriptors::Set, timeline::Deferred},
    shader_interface::{DrawBlock, Features, HeaderFlags, Kind, MAX_QUADS_PER_INSTANCE, Placement},
    style::{Blend, Style, TextureId, Wrap},
    types::{Color, Error, Result, View, builders},
};

/// The GLSL that declares [`BufferDisc`], [`BufferLine`], [`BufferSprite`] and [`BufferCount`].
pub const BUFFER_SHAPES_GLSL: &str = include_str!("../../glsl/buffer_shapes.glsl");

/// A disc that faces the camera.
#[expect(missing_docs, reason = "the names say it all")]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct BufferDisc {
    pub center: Vec3,
    pub radius: f32,
    pub color: Color,
}

/// A line with round caps that faces the camera.
#[expect(missing_docs, reason = "the names say it all")]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct BufferLine {
    pub a: Vec3,
    pub b: Vec3,
    pub width: f32,
    pub color: Color,
}

/// A rectangle that faces the camera, turned by `angle` radians, which shows the draw's texture.
#[expect(missing_docs, reason = "the names say it all")]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct BufferSprite {
    pub center: Vec3,
    pub size: Vec2,
    pub angle: f32,
    pub color: Color,
}

/// An indirect count: a `VkDrawIndexedIndirectCommand`, and the count itself.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct BufferCount([u32; 6]);

impl BufferCount {
    /// What `buffer_count` gives in GLSL.
    pub fn new(count: u32) -> Self {
        Self([6 * count.min(MAX_QUADS_PER_INSTANCE), count.div_ceil(MAX_QUADS_PER_INSTANCE), 0, 0, 0, count])
    }
}

/// A range of the host's storage buffer, ready to be drawn from.
pub struct ShapeBuffer {
    set: Deferred<Set>,
    range: vk::DescriptorBufferInfo,
    core: Arc<Core>,
}

opaque_debug!(ShapeBuffer);

/// Which items of a [`ShapeBuffer`] to draw, and the look that they share. Offsets are bytes from the start of
/// its range, and multiples of 4.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BufferDraw {
    kind: Kind,
    item_bytes: u32,
    /// How many items; with an indirect count, the most that there can be.
    pub count: u32,
    /// Of the first item.
    pub offset: u32,
    /// From one item to the next, which leaves room for the host's own fields. Default: the item's size.
    pub stride: u32,
    /// The offset of a [`BufferCount`].
    pub indirect_count: Option<u32>,
    /// Radii, widths and sizes are px.
    pub in_pixels: bool,
    /// Multiplies discs and sprites.
    pub texture: Option<TextureId>,
    /// As in [`Style`].
    pub blend: Blend,
    /// As in [`Style`].
    pub intensity: f32,
    /// As in [`Style`].
    pub depth_test: bool,
    /// As in [`Style`].
    pub depth_fade: f32,
    /// Transform, opacity and the rest.
    pub options: DrawOptions,
}

impl BufferDraw {
    fn new<T>(kind: Kind, count: u32) -> Self {
        let (stride, options) = (size_of::<T>() as u32, DrawOptions::default());
        let Style { blend, intensity, depth_test, depth_fade, .. } = Style::default();
        Self {
            kind,
            item_bytes: stride,
            count,
            offset: 0,
            stride,
            indirect_count: None,
            in_pixels: false,
            texture: None,
            blend,
            intensity,
            depth_test,
            depth_fade,
            options,
        }
    }

    /// This many [`BufferDisc`]s.
    pub fn discs(count: u32) -> Self {
        Self::new::<BufferDisc>(Kind::Disc, count)
    }

    /// This many [`BufferLine`]s.
    pub fn lines(count: u32) -> Self {
        Self::new::<BufferLine>(Kind::SpaceLine, count)
    }

    /// This many [`BufferSprite`]s.
    pub fn sprites(count: u32) -> Self {
        Self::new::<BufferSprite>(Kind::RotatedRect, count)
    }

    builders! {
        with_offset => offset: u32,
        with_stride => stride: u32,
        with_indirect_count => indirect_count: u32,
        with_in_pixels => in_pixels: bool,
        with_texture => texture: TextureId,
        with_blend => blend: Blend,
        with_intensity => intensity: f32,
        with_depth_test => depth_test: bool,
        with_depth_fade => depth_fade: f32,
        with_options => options: DrawOptions,
    }

    fn check(&self, range: u64) -> Result<()> {
        let count_offset = self.indirect_count.unwrap_or(0);
        if !(self.offset | self.stride | count_offset).is_multiple_of(4) || self.stride < self.item_bytes {
            return Err(Error::InvalidBufferLayout(
                "offsets and the stride are multiples of 4, and the stride is at least an item",
            ));
        }
        let items_end = self.count.checked_sub(1).map_or(0, |last| {
            self.offset as usize + last as usize * self.stride as usize + self.item_bytes as usize
        });
        let count_end = self.indirect_count.map_or(0, |offset| offset as usize + size_of::<BufferCount>());
        Error::check_limit("bytes read from a shape buffer", items_end.max(count_end), range as usize)
    }
}

impl Renderer {
    /// Describes a range of the host's buffer. Make it once, and draw from it in any frame.
    ///
    /// # Safety
    ///
    /// The range lies in a buffer of this device with storage usage, and indirect usage if it holds a count. The
    /// buffer lives until the last frame that draws from it has completed.
    pub unsafe fn shape_buffer(&self, buffer: vk::Buffer, offset: u64, bytes: u64) -> Result<ShapeBuffer> {
        let limits = self.core.device.limits();
        Error::check_limit(
            "bytes in a shape buffer",
            bytes as usize,
            limits.max_storage_buffer_range as usize,
        )?;
        if bytes == 0 || !offset.is_multiple_of(limits.min_storage_buffer_offset_alignment.max(4)) {
            return Err(Error::InvalidBufferLayout(
                "the range is empty, or its offset is not aligned for a storage buffer",
            ));
        }
        // SAFETY: the caller's promise.
        let set = unsafe { self.core.ring.layouts.records.for_buffer(buffer, offset, bytes) }?;
        Ok(ShapeBuffer {
            set: self.core.defer(set),
            range: vk::DescriptorBufferInfo { buffer, offset, range: bytes },
            core: self.core.clone(),
        })
    }
}

impl Preparation<'_> {
    /// Prepares one draw of items from the host's buffer.
    ///
    /// # Safety
    ///
    /// Wherever the draw is recorded, the host's writes are visible to the vertex and fragment stages, and those of a
    /// count to the draw-indirect stage too. A count is one that [`BufferCount::new`] could have made.
    pub unsafe fn prepare_buffer(
        &mut self,
        target: &Target,
        view: &View,
        buffer: &ShapeBuffer,
        draw: &BufferDraw,
    ) -> Result<PreparedDraw> {
        self.renderer.core.check_same(&buffer.core, "shape buffer")?;
        draw.check(buffer.range.range)?;
        let setup = self.set_up_view(target, view, DVec3::ZERO, &draw.options)?;
        let is_line = draw.kind == Kind::SpaceLine;
        let texture =
            draw.texture.filter(|_| !is_line).map(|id| self.renderer.core.textures.find(id.0)).transpose()?;
        self.record_uploads();
        let Some(setup) = setup.filter(|_| draw.count > 0) else { return Ok(PreparedDraw::default()) };

        let BufferDraw { blend, intensity, depth_test, depth_fade, .. } = *draw;
        let style = encode_base_style(
            &Style { blend, intensity, depth_test, depth_fade, ..Style::borderless() },
            false,
        );
        let kind_requirements = match draw.kind {
            Kind::Disc if texture.is_none() => Requirements::of(Features::DISCS),
            Kind::RotatedRect => Requirements::of(Features::RECTS),
            _ => Requirements::TAPERED.when(is_line && !draw.in_pixels) | Features::BOXES,
        };
        let key = setup
            .resolve_requirements(
                style.requirements | kind_requirements | Features::TEXTURES.when(texture.is_some()),
            )
            .select_pipeline(&Bindings { is_multiply: blend == Blend::Multiply, ..Bindings::default() });
        let block = DrawBlock {
            base_offset: draw.offset / 4,
            end_quad: draw.count,
            run_stride: draw.stride / 4,
            run_color_offset: draw.item_bytes / 4 - 1,
            run_quad_tag: draw.kind.to_quad_tag(Placement::Billboard),
            run_flags: (HeaderFlags::SIZE_IN_PX | HeaderFlags::WIDTH_IN_PX).when(draw.in_pixels)
                | HeaderFlags::STROKE.when(is_line)
                | HeaderFlags::HAS_TEXTURE.when(texture.is_some()),
            run_texture: texture.as_ref().map_or(0, |texture| texture.word(Wrap::Clamp, None)),
            host_style_flags: style.record.flags,
            host_intensity: style.record.intensity,
            host_depth_fade: style.depth.fade,
            host_count_end: draw
                .indirect_count
                .map_or(0, |offset| (offset + size_of::<BufferCount>() as u32) / 4),
            ..DrawBlock::default()
        };
        let (vertices, shape_count) = match draw.indirect_count {
            Some(offset) => (
                VertexSource::IndirectQuads {
                    buffer: buffer.range.buffer,
                    offset: buffer.range.offset + u64::from(offset),
                },
                0,
            ),
            None => (VertexSource::Quads, draw.count as usize),
        };
        self.build_draw(&setup, shape_count, |commands| {
            commands.push(DrawCommand {
                pipeline: target.pipelines.get_or_build(key, None)?,
                pipeline_name: key.variant().name,
                record_set: buffer.set.handle,
                texture_set: texture.and_then(|texture| texture.get_set_handle()),
                block,
                vertices,
            });
            Ok(())
        })
    }
}
