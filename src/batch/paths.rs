//! Flat shapes of many segments: paths, and long polylines and polygons.

use std::sync::Arc;

use glam::Vec2;

use super::{
    Batch,
    encoder::{PrimitiveDesc, is_valid},
    tiling::get_max_quad_count,
};
use crate::{
    geometry::{Contours, Path, PathPaint, Vertex},
    gpu::page::Page,
    shader_interface::{Extent, Features, Kind, PathFlags, PathRecord, StyleFlags, word_count},
    style::{Blend, Cap, FillRule, Join},
    types::{Color, Length, Plane, Result},
};

impl Batch {
    /// The inside of a path, as a filled shape. Open contours are closed.
    pub fn fill_path(&mut self, at: impl Into<Plane>, path: &Path, rule: FillRule, color: Color) {
        self.encode_shared_path(
            &at.into(),
            path.contours(true),
            PathPaint::Fill { rule, rounding: 0.0 },
            color,
        );
    }

    /// A stroke along a path, with the style's caps, joins and dashes. It blends each pixel once.
    pub fn stroke_path(&mut self, at: impl Into<Plane>, path: &Path, width: impl Into<Length>, color: Color) {
        self.encode_shared_path(&at.into(), path.contours(false), PathPaint::Stroke(width.into()), color);
    }

    pub(super) fn encode_shared_path(
        &mut self,
        plane: &Plane,
        contours: Result<&Arc<Contours>>,
        paint: PathPaint,
        color: Color,
    ) {
        let paint = paint.measure_on(plane);
        match contours {
            Ok(contours) => {
                if let Some(desc) = self.encode_path(plane, contours, paint, color) {
                    self.add_pick_shape(plane, desc, |picker| picker.share_path(contours, paint));
                }
            }
            Err(error) => self.status.fail(error),
        }
    }

    /// `build` adds the contours, and returns false if a non-finite point broke one.
    #[inline]
    pub(super) fn encode_new_path(
        &mut self,
        plane: &Plane,
        paint: PathPaint,
        color: Color,
        build: impl FnOnce(&mut Contours) -> Result<bool>,
    ) {
        let (mut contours, paint) = (std::mem::take(&mut self.scratch.flat), paint.measure_on(plane));
        contours.clear();
        match build(&mut contours) {
            Ok(is_unbroken) if is_unbroken || paint.is_stroke() => {
                contours.finish();
                if let Some(desc) = self.encode_path(plane, &contours, paint, color) {
                    self.add_pick_shape(plane, desc, |picker| picker.copy_path(&contours, paint));
                }
            }
            Ok(_) => {}
            Err(error) => self.status.fail(error),
        }
        self.scratch.flat = contours;
    }

    /// `None` if nothing was drawn.
    fn encode_path(
        &mut self,
        plane: &Plane,
        contours: &Contours,
        paint: PathPaint,
        color: Color,
    ) -> Option<PrimitiveDesc> {
        let (unit, width) = (paint.get_unit(plane), paint.get_width(plane));
        let is_visible = contours.segment_count() > 0 && !(paint.is_stroke() && width.value() == 0.0);
        if !(is_visible
            && is_valid(plane, [unit.value(), width.value()])
            && self.reserve_path_words(plane, contours))
        {
            return None;
        }
        let record = PathRecord {
            contours_offset: self.write_contours(contours, self.encoded.has(StyleFlags::HAS_DASH)),
            flags: self.get_path_flags(contours, paint),
            width: width.value(),
            scale: paint.get_scale(),
        };
        let ([min, max], padding) =
            (contours.bounds.map(glam::Vec3::truncate), width.scaled(self.style().get_corner_factor()));
        let desc = self.describe_path(plane, contours, paint, record.flags, color);
        let desc = desc.with_radius(unit.scaled(min.abs().max(max.abs()).element_sum())).with_width(padding);
        self.write_placed(
            plane,
            if record.scale == 1.0 { desc.with_bounds(plane, [min, max], padding) } else { desc },
            record,
        );
        if self.encoded.has(StyleFlags::HAS_GRADIENT) {
            self.stream.page.push(compute_extent(contours, self.encoded.gradient_direction));
        }
        Some(desc)
    }

    #[inline(always)]
    fn reserve_path_words(&mut self, plane: &Plane, contours: &Contours) -> bool {
        let own_words = word_count::<PathRecord>() + word_count::<Extent>() + get_max_quad_count(contours);
        // If reserving opens a new page, shared contours have to be written again.
        let is_in_page = |batch: &Self| {
            !batch.encoded.has(StyleFlags::HAS_DASH)
                && contours.serial.is_some_and(|serial| batch.tables.is_shared(serial))
        };
        self.reserve_words(plane, own_words)
            && (is_in_page(self) || self.reserve_words(plane, own_words + contours.word_count()))
    }

    /// Whether a path with these features of its own gets a pipeline with effects.
    #[inline]
    fn has_effects(&self, own_features: Features) -> bool {
        (own_features | self.encoded.stroked.requirements.features()).contains(Features::EFFECTS)
    }

    fn get_path_flags(&self, contours: &Contours, paint: PathPaint) -> PathFlags {
        let size = contours.bounds[1] - contours.bounds[0];
        match paint {
            PathPaint::Fill { rule: FillRule::EvenOdd, .. } => PathFlags::EVEN_ODD,
            PathPaint::Stroke(_) if 16.0 * size.x > size.y && contours.is_monotonic() => {
                // A plot tile rounds its points, which could move an aliased edge by a whole pixel.
                let is_plain = !self.has_effects(self.get_stroke_features(contours))
                    && !self.encoded.has(StyleFlags::ALIASED);
                PathFlags::MONOTONIC
                    | PathFlags::PLOT
                        .when(is_plain && contours.controls.is_empty() && contours.contour_count == 1)
            }
            _ => PathFlags::empty(),
        }
    }

    #[inline(always)]
    fn describe_path(
        &mut self,
        plane: &Plane,
        contours: &Contours,
        paint: PathPaint,
        flags: PathFlags,
        color: Color,
    ) -> PrimitiveDesc {
        let features = Features::CURVES.when(!contours.controls.is_empty())
            | if paint.is_stroke() {
                self.get_stroke_features(contours)
            } else {
                Features::BORDERS.when(paint.get_width(plane).value() > 0.0)
            };
        if paint.is_stroke() && self.prefers_segment_quads(contours, color) {
            let desc =
                PrimitiveDesc::new(Kind::FlatSegments, features | Features::SEGMENTS, color).into_stroke();
            return PrimitiveDesc { quad_count: contours.segment_count() as u32, ..desc };
        }
        let (quad_count, tile_features) =
            self.count_tiles(plane, contours, paint, flags, self.has_effects(features));
        let desc = match paint.is_stroke() {
            true => PrimitiveDesc::new(
                Kind::StrokedTiles,
                features | tile_features | Features::PATH_STROKES,
                color,
            )
            .into_stroke(),
            false => PrimitiveDesc::new(Kind::FilledTiles, features | Features::PATH_FILLS, color),
        };
        PrimitiveDesc { quad_count, ..desc }
    }

    /// Returns the offset of the `ContoursRecord`. The caller has reserved its words.
    pub(super) fn write_contours<P: Vertex>(
        &mut self,
        contours: &Contours<P>,
        includes_distances: bool,
    ) -> u32 {
        let write = |page: &mut Page, distances| contours.write(distances, |words| _ = page.extend(words));
        let (page, distances) = (&mut self.stream.page, &mut self.scratch.distances);
        distances.clear();
        if includes_distances {
            // The shaders have one scale for the whole path, so a stretch has to be measured here.
            let axes = self.state.transform.unwrap_or_default().matrix3;
            let mean_scale = if P::IN_SPACE {
                axes.x_axis.length()
            } else {
                axes.x_axis.cross(axes.y_axis).length().sqrt()
            };
            contours.measure(distances, |step| (axes * step).length() / mean_scale);
        } else if let Some(serial) = contours.serial {
            return self.tables.share(page, serial, |page| write(page, &[]));
        }
        let offset = page.offset();
        write(page, distances);
        offset
    }

    pub(super) fn get_stroke_features<P>(&self, contours: &Contours<P>) -> Features {
        let style = self.style();
        Features::EFFECTS
            .when(style.cap != Cap::Round || style.join != Join::Round || !contours.colors.is_empty())
    }

    /// A quad for each segment blends twice where the line crosses itself. That takes three segments, and does not
    /// show on an opaque stroke. It is faster than tiles when segments are long.
    fn prefers_segment_quads(&self, contours: &Contours, color: Color) -> bool {
        let (segment_count, style) = (contours.segment_count(), self.style());
        if !contours.controls.is_empty() || self.encoded.has(StyleFlags::HAS_DASH) || segment_count <= 2 {
            return contours.controls.is_empty() && segment_count <= 2;
        }
        let is_opaque = color.a == 255
            && style.opacity >= 1.0
            && contours.colors.is_empty()
            && style.blend == Blend::Alpha;
        if !is_opaque
            || style.depth_fade > 0.0
            || self.encoded.has(StyleFlags::HAS_GLOW | StyleFlags::HAS_GRADIENT)
        {
            return false;
        }
        let min_length_squared = contours.bounds[0].distance_squared(contours.bounds[1]) / 256.0;
        // A long line is judged by a sample, and may have some short segments: tiles are slowest on a scribble.
        const SAMPLE_COUNT: usize = 64;
        let sample = contours.points.windows(2).step_by(segment_count.div_ceil(SAMPLE_COUNT));
        // A contour break compares false.
        let mut short_segments = sample.filter(|pair| pair[0].distance_squared(pair[1]) < min_length_squared);
        short_segments.nth(if segment_count > SAMPLE_COUNT { SAMPLE_COUNT / 8 } else { 0 }).is_none()
    }
}

fn compute_extent(contours: &Contours, direction: Vec2) -> Extent {
    let curves = contours.controls.iter().zip(contours.points.windows(2));
    let midpoints = curves.map(|(control, ends)| 0.5 * control + 0.25 * (ends[0] + ends[1]));
    // `min` and `max` skip the contour breaks, which are NaN.
    let positions = contours.points.iter().copied().chain(midpoints).map(|point| point.dot(direction));
    positions.fold(Extent { min: f32::MAX, max: f32::MIN }, |extent, position| Extent {
        min: extent.min.min(position),
        max: extent.max.max(position),
    })
}
