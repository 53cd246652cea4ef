//! Converts a style to its records. Everything that does not depend on the view or on the shape is computed here.

use glam::{Affine2, Mat3, Vec2, Vec3, Vec4};

use super::{
    Requirements, State,
    tables::{Key, RecordSink, Tables},
};
use crate::{
    gpu::page::Page,
    shader_interface::{
        DashRecord, DepthRecord, ExtendedGradient, Features, GlowRecord, GradientKind, GradientRecord,
        GradientStop, Mapping, StyleExtras, StyleFlags, StyleRecord, word_count,
    },
    style::{Blend, Gradient, GradientShape, Join, Style, TextureFill, Wrap},
    types::sanitize_or,
};

/// Wider borders and glows than this cover any target.
const MAX_WIDTH_PX: f32 = 65536.0;
/// The largest 16-bit float, so that an HDR target stays finite.
const MAX_INTENSITY: f32 = 65504.0;

/// The parts of a style that a host's shape buffer has too.
pub(crate) struct BaseStyle {
    pub record: StyleRecord,
    pub depth: DepthRecord,
    pub requirements: Requirements,
}

#[inline(always)]
pub(crate) fn encode_base_style(style: &Style, is_on_screen: bool) -> BaseStyle {
    let to_field =
        |mask: StyleFlags, value: u32| StyleFlags::from_bits_retain(value << mask.bits().trailing_zeros());
    let to_fixed_point =
        |value: f32| if (0.0..1.0).contains(&value) { (value * 32768.0 + 0.5) as u32 } else { 32768 };
    let is_depth_tested = style.depth_test && !is_on_screen;
    let depth = DepthRecord {
        bias: sanitize_or(style.depth_bias, 0.0),
        fade: if is_on_screen { 0.0 } else { sanitize_or(style.depth_fade, 0.0) },
    };
    let record = StyleRecord {
        flags: to_field(StyleFlags::CAP, style.cap as u32)
            | to_field(StyleFlags::JOIN, style.join as u32)
            | to_field(StyleFlags::BORDER_ALIGN, style.border_align as u32)
            | StyleFlags::ADDITIVE.when(style.blend == Blend::Additive)
            | StyleFlags::ALIASED.when(!style.anti_alias)
            | StyleFlags::DITHER.when(style.dither)
            | StyleFlags::DEPTH_TEST.when(is_depth_tested)
            | StyleFlags::DEPTH_WORDS.when(is_depth_tested || depth.fade > 0.0)
            | StyleFlags::HAS_MITER_LIMIT.when(style.join == Join::Miter)
            | StyleFlags::SCREEN.when(is_on_screen),
        border_width: sanitize_or(style.border_width, 0.0).min(MAX_WIDTH_PX),
        opacity_and_fill_alpha: to_fixed_point(style.opacity) | to_fixed_point(style.fill.alpha) << 16,
        intensity: sanitize_or(style.intensity, 1.0).min(MAX_INTENSITY),
    };
    let requirements = Requirements::DEPTH_TEST.when(is_depth_tested)
        | (Requirements::DEPTH_FADE | Features::PROJECTIVE).when(depth.fade > 0.0)
        | Requirements::ON_SCREEN.when(is_on_screen)
        | Features::HARD_EDGES.when(!style.anti_alias);
    BaseStyle { record, depth, requirements }
}

/// A style that is in the open page.
pub(super) struct EncodedStyle {
    pub offset: u32,
    pub record: StyleRecord,
    pub requirements: Requirements,
    /// How far its border and its glow, which has the corners of a stroke, can extend.
    pub padding_px: f32,
    /// Zero without a gradient.
    pub gradient_direction: Vec2,
}

/// A `StyleRecord`, and the optional records that follow it if its flags say so.
struct StyleRecords<'a> {
    style: &'a Style,
    record: StyleRecord,
    extras_offset: u32,
    depth: DepthRecord,
    glow_width: f32,
    dash: Option<DashRecord>,
    gradient: Option<GradientRecord>,
}

impl StyleRecords<'_> {
    #[inline(always)]
    fn write(&self, sink: &mut impl RecordSink) {
        let (flags, glow) = (self.record.flags, &self.style.glow);
        sink.push(self.record);
        if flags.intersects(StyleFlags::HAS_EXTRAS) {
            sink.push(self.extras_offset);
        }
        if flags.intersects(StyleFlags::HAS_DEPTH) {
            sink.push(self.depth);
        }
        if flags.intersects(StyleFlags::HAS_MITER_LIMIT) {
            sink.push(self.style.get_miter_limit());
        }
        if flags.intersects(StyleFlags::HAS_GLOW) {
            let strength = if glow.color.is_some() { 1.0 } else { sanitize_or(glow.strength, 0.0).min(1.0) };
            sink.push(GlowRecord { width: self.glow_width, strength });
            glow.color.into_iter().for_each(|color| sink.push(color.word()));
        }
        self.dash.into_iter().for_each(|dash| sink.push(dash));
        self.gradient.into_iter().for_each(|gradient| sink.push(gradient));
    }
}

/// An upper bound on the words that `encode_style` appends.
#[inline]
pub(super) fn get_max_style_words(state: &State) -> usize {
    const FIXED_WORDS: usize =
        18 + word_count::<StyleExtras>() + word_count::<ExtendedGradient>() + word_count::<Mapping>();
    FIXED_WORDS
        + state.stops.as_ref().map_or(0, |list| word_count::<GradientStop>() * list.stops.len())
        + state.dashes.as_ref().map_or(0, |pattern| pattern.ends.len())
}

#[inline(always)]
pub(super) fn encode_style(
    state: &State,
    is_on_screen: bool,
    tables: &mut Tables,
    page: &mut Page,
) -> EncodedStyle {
    let style = &state.style;
    let BaseStyle { mut record, depth, mut requirements } = encode_base_style(style, is_on_screen);
    let glow_width = sanitize_or(style.glow.width, 0.0).min(MAX_WIDTH_PX);
    let dash = encode_dash(state);
    let gradient = style.gradient.as_ref().and_then(encode_gradient);
    record.flags |= (StyleFlags::GLOW_WORDS
        | StyleFlags::ADDITIVE_GLOW.when(style.glow.additive)
        | StyleFlags::HAS_GLOW_COLOR.when(style.glow.color.is_some()))
    .when(glow_width > 0.0)
        | (StyleFlags::DASH_WORDS | StyleFlags::DASH_PATTERN.when(state.dashes.is_some()))
            .when(dash.is_some())
        | gradient
            .map_or_default(|(_, flags)| flags | StyleFlags::EXTENDED_GRADIENT.when(state.stops.is_some()))
        | StyleFlags::MAPPING.when(style.shader.is_some() || style.texture.as_ref().is_some_and(has_mapping))
        | StyleFlags::CLIP.when(state.clip.is_some())
        | StyleFlags::REGION.when(style.get_region().is_some());

    let extended_effects = StyleFlags::DASH_PATTERN | StyleFlags::EXTENDED_GRADIENT;
    let mut extras_offset = 0;
    if record.flags.intersects(extended_effects | StyleFlags::MAPPING | StyleFlags::CLIP | StyleFlags::REGION)
    {
        record.flags |= StyleFlags::HAS_EXTRAS;
        extras_offset = write_extras(state, record.flags, tables, page);
        requirements = requirements
            | Features::EXTENDED_EFFECTS.when(record.flags.intersects(extended_effects))
            | Features::HARD_EDGES.when(state.clip.is_some())
            | Features::TEXTURES.when(style.shader.is_some());
    }
    let records = StyleRecords {
        style,
        record,
        extras_offset,
        depth,
        glow_width,
        dash,
        gradient: gradient.map(|(record, _)| record),
    };
    let mut offset = page.offset();
    if tables.should_skip_style_lookup() {
        page.write_through_copy(
            #[inline(always)]
            |cursor| records.write(cursor),
        );
    } else {
        let mut key = Key::default();
        records.write(&mut key);
        offset = tables.intern_style(page, &key);
    }
    EncodedStyle {
        offset,
        record,
        requirements: requirements
            | Features::EFFECTS.when(glow_width > 0.0 || dash.is_some() || gradient.is_some()),
        padding_px: record.border_width + glow_width * (2.0 * style.get_corner_factor() - 1.0),
        gradient_direction: gradient.map_or_default(|(gradient, _)| gradient.direction),
    }
}

/// `None` for a solid line.
#[inline(always)]
fn encode_dash(State { style: Style { dash, .. }, dashes, .. }: &State) -> Option<DashRecord> {
    let period = match dashes {
        Some(pattern) => *pattern.ends.last()?,
        None if dash.length > 0.0 && dash.gap >= 0.0 => {
            dash.length + if dash.gap == 0.0 { dash.length } else { dash.gap }
        }
        None => return None,
    };
    let periods_per_px = period.recip();
    let phase = if dash.phase == 0.0 {
        0.0
    } else {
        sanitize_or(dash.phase.rem_euclid(period) * periods_per_px, 0.0)
    };
    period.is_normal().then_some(DashRecord {
        periods_per_px,
        phase,
        dash_length: sanitize_or(dash.length * periods_per_px, 0.0),
    })
}

/// `None` if it has a non-finite number, or is degenerate.
#[inline(always)]
fn encode_gradient(gradient: &Gradient) -> Option<(GradientRecord, StyleFlags)> {
    let (direction, flags) = match gradient.shape {
        GradientShape::Linear { direction } => (direction.try_normalize()?, StyleFlags::empty()),
        GradientShape::Radial => (Vec2::X, StyleFlags::RADIAL_GRADIENT),
        GradientShape::Conic { start } => {
            (Vec2::from_angle(start.is_finite().then_some(start)?), StyleFlags::EXTENDED_GRADIENT)
        }
        _ => describe_extended_gradient(gradient).map(|_| (Vec2::X, StyleFlags::EXTENDED_GRADIENT))?,
    };
    let flags =
        flags | StyleFlags::HAS_GRADIENT | StyleFlags::EXTENDED_GRADIENT.when(gradient.wrap != Wrap::Clamp);
    Some((GradientRecord { end_color: gradient.to.word(), direction }, flags))
}

/// Without its stops. `None` if its transform or its focus is not usable.
fn describe_extended_gradient(gradient: &Gradient) -> Option<ExtendedGradient> {
    let (kind, shape_from_gradient, focus) = match gradient.shape {
        GradientShape::Linear { .. } => (GradientKind::Linear, Affine2::IDENTITY, Vec3::ZERO),
        GradientShape::Radial => (GradientKind::Radial, Affine2::IDENTITY, Vec3::ZERO),
        GradientShape::Conic { .. } => (GradientKind::Conic, Affine2::IDENTITY, Vec3::ZERO),
        GradientShape::PlacedLinear { shape_from_gradient } => {
            (GradientKind::PlacedLinear, shape_from_gradient, Vec3::ZERO)
        }
        GradientShape::PlacedRadial { shape_from_gradient, focus, focal_radius } => {
            (GradientKind::PlacedRadial, shape_from_gradient, focus.extend(sanitize_or(focal_radius, 0.0)))
        }
    };
    let inverse = Mat3::from(
        shape_from_gradient.matrix2.determinant().is_normal().then(|| shape_from_gradient.inverse())?,
    );
    let (x_row, y_row) = (inverse.row(0), inverse.row(1));
    let record = ExtendedGradient {
        kind: kind as u32,
        wrap: gradient.wrap as u32,
        stops_offset: 0,
        stop_count: 0,
        x_row,
        y_row,
        focus,
    };
    (x_row + y_row + focus).is_finite().then_some(record)
}

/// Whether its scale and offset are finite, and not the identity.
#[inline]
pub(super) fn has_mapping(&TextureFill { scale, offset, .. }: &TextureFill) -> bool {
    (scale, offset) != (Vec2::ONE, Vec2::ZERO) && (scale + offset).is_finite()
}

/// Returns the offset of the `StyleExtras`.
#[inline(never)]
fn write_extras(state: &State, flags: StyleFlags, tables: &mut Tables, page: &mut Page) -> u32 {
    let (style, mut extras) = (&state.style, StyleExtras::default());
    if let Some(clip) = state.clip {
        let limit = |corner: Vec2| corner.clamp(Vec2::splat(-1e7), Vec2::splat(1e7));
        (extras.clip_min, extras.clip_max, extras.clip_radius) =
            (limit(clip.rect.min()), limit(clip.rect.max()), clip.radius());
    }
    if let Some(region) = style.get_region() {
        (extras.region_min, extras.region_size) = (region.min(), region.size());
    }
    if let Some((pattern, period)) =
        state.dashes.as_ref().and_then(|pattern| Some((pattern, pattern.ends.last()?)))
    {
        extras.dash_pattern_offset = tables.share(page, pattern.serial, |page| {
            page.push(pattern.ends.len() as u32);
            pattern.ends.iter().for_each(|end| _ = page.push(end / period));
        });
    }
    let extended_gradient = style.gradient.as_ref().filter(|_| flags.contains(StyleFlags::EXTENDED_GRADIENT));
    if let Some(mut gradient) = extended_gradient.and_then(describe_extended_gradient) {
        if let Some(list) = &state.stops {
            gradient.stop_count = list.stops.len() as u32;
            gradient.stops_offset = tables.share(page, list.serial, |page| {
                list.stops.iter().for_each(|&(position, color)| {
                    _ = page.push(GradientStop { position, color: color.word() })
                });
            });
        }
        extras.gradient_offset = tables.intern(page, gradient);
    }
    if flags.contains(StyleFlags::MAPPING) {
        let (uv_scale, uv_offset) = style
            .texture
            .filter(has_mapping)
            .map_or((Vec2::ONE, Vec2::ZERO), |fill| (fill.scale, fill.offset));
        let params = style
            .shader
            .map_or_default(|shader| Vec4::select(shader.params.is_finite_mask(), shader.params, Vec4::ZERO));
        extras.mapping_offset =
            tables.intern(page, Mapping { uv_scale, uv_offset, params: params.to_array() });
    }
    tables.intern(page, extras)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{shader_interface as shader, style::Cap};

    #[test]
    fn public_enums_have_the_values_that_shaders_expect() {
        let caps = [
            (Cap::Round, shader::Cap::Round),
            (Cap::Butt, shader::Cap::Butt),
            (Cap::Square, shader::Cap::Square),
        ];
        let joins = [
            (Join::Round, shader::Join::Round),
            (Join::Miter, shader::Join::Miter),
            (Join::Bevel, shader::Join::Bevel),
        ];
        let wraps = [
            (Wrap::Clamp, shader::Wrap::Clamp),
            (Wrap::Repeat, shader::Wrap::Repeat),
            (Wrap::Mirror, shader::Wrap::Mirror),
        ];
        caps.into_iter().for_each(|(public, shader)| assert_eq!(public as u32, shader as u32));
        joins.into_iter().for_each(|(public, shader)| assert_eq!(public as u32, shader as u32));
        wraps.into_iter().for_each(|(public, shader)| assert_eq!(public as u32, shader as u32));
    }
}
