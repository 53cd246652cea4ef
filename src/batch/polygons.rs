//! Flat polylines and polygons. Those of a few points are analytic shapes, and the rest are paths.

use glam::Vec2;

use super::{
    Batch, Requirements,
    encoder::{PrimitiveDesc, is_valid},
};
use crate::{
    geometry::PathPaint,
    shader_interface::{Features, Kind, MAX_POLYGON_POINTS, PolygonRecord, StyleFlags, word_count},
    style::{Ends, FillRule},
    types::{Color, Length, Plane},
};

const MAX_POINTS: usize = MAX_POLYGON_POINTS as usize;
/// Every fragment of an analytic polygon's bounds evaluates all of its segments. Past this size in pixels, and this
/// many stroke widths more, tiles cost less.
const MAX_SIZE_PX: f32 = 96.0;
const MAX_SIZE_IN_WIDTHS: f32 = 4.0;

impl Batch {
    /// An open polyline, which blends each pixel once, and breaks at a point that is not finite.
    #[inline]
    pub fn polyline(
        &mut self,
        at: impl Into<Plane>,
        points: &[Vec2],
        width: impl Into<Length>,
        color: Color,
    ) {
        self.encode_points(&at.into(), points, Ends::Open, PathPaint::Stroke(width.into()), color);
    }

    /// A [`polyline`](Self::polyline) that returns to its first point.
    #[inline]
    pub fn closed_polyline(
        &mut self,
        at: impl Into<Plane>,
        points: &[Vec2],
        width: impl Into<Length>,
        color: Color,
    ) {
        self.encode_points(&at.into(), points, Ends::Closed, PathPaint::Stroke(width.into()), color);
    }

    /// A [`polyline`](Self::polyline) from an iterator.
    pub fn polyline_from(
        &mut self,
        at: impl Into<Plane>,
        points: impl IntoIterator<Item = Vec2>,
        ends: Ends,
        width: impl Into<Length>,
        color: Color,
    ) {
        let (plane, paint, mut points) = (at.into(), PathPaint::Stroke(width.into()), points.into_iter());
        if points.size_hint().1.is_some_and(|max_count| max_count <= MAX_POINTS) {
            let mut buffer = [Vec2::ZERO; MAX_POINTS];
            let count = buffer.iter_mut().zip(&mut points).map(|(slot, point)| *slot = point).count();
            return self.encode_points(&plane, &buffer[..count], ends, paint, color);
        }
        self.encode_new_path(&plane, paint, color, |contours| {
            contours.add(points.map(|point| (point, None)), ends)
        });
    }

    /// A [`polyline`](Self::polyline) with a colour at each point.
    pub fn colored_polyline(
        &mut self,
        at: impl Into<Plane>,
        points: impl IntoIterator<Item = (Vec2, Color)>,
        ends: Ends,
        width: impl Into<Length>,
    ) {
        let points = points.into_iter().map(|(point, color)| (point, Some(color)));
        self.encode_new_path(&at.into(), PathPaint::Stroke(width.into()), Color::WHITE, |contours| {
            contours.add(points, ends)
        });
    }

    /// A filled polygon, convex or not, in either winding. `rounding` grows it outwards.
    #[inline]
    pub fn polygon(&mut self, at: impl Into<Plane>, points: &[Vec2], rounding: f32, color: Color) {
        if points.len() >= 3 {
            self.encode_points(
                &at.into(),
                points,
                Ends::Closed,
                PathPaint::Fill { rule: FillRule::NonZero, rounding },
                color,
            );
        }
    }

    #[inline(always)]
    fn encode_points(&mut self, plane: &Plane, points: &[Vec2], ends: Ends, paint: PathPaint, color: Color) {
        if points.len() > MAX_POINTS + 1
            || !self.try_encode_analytic(plane, points, ends, paint.measure_on(plane), color)
        {
            self.encode_points_as_path(plane, points, ends, paint, color);
        }
    }

    #[inline(never)]
    fn encode_points_as_path(
        &mut self,
        plane: &Plane,
        points: &[Vec2],
        ends: Ends,
        paint: PathPaint,
        color: Color,
    ) {
        self.encode_new_path(plane, paint, color, |contours| {
            contours.add(points.iter().map(|point| (*point, None)), ends)
        });
    }

    /// False if it has to be a path: it is large, has too many points, or has one that repeats or is not finite.
    #[inline(always)]
    fn try_encode_analytic(
        &mut self,
        plane: &Plane,
        points: &[Vec2],
        ends: Ends,
        paint: PathPaint,
        color: Color,
    ) -> bool {
        let points = match points {
            [first, .., last] if ends == Ends::Closed && first == last => &points[..points.len() - 1],
            _ => points,
        };
        let [first, _, ..] = *points else { return false };
        let (mut min, mut max, mut are_steps_valid) = (first, first, points.len() <= MAX_POINTS);
        for &[start, end] in points.array_windows() {
            let step = (end - start).abs().element_sum();
            are_steps_valid &= step > 1e-12 && step < 1e12;
            (min, max) = (min.min(end), max.max(end));
        }
        let width = paint.get_width(plane);
        let is_closable = ends == Ends::Open || points[points.len() - 1] != first;
        if !(are_steps_valid
            && is_closable
            && is_valid(plane, [width.value()])
            && self.is_small_polygon(plane, max - min, paint))
        {
            return false;
        }
        let is_visible = !paint.is_stroke() || width.value() > 0.0;
        if !(is_visible && self.reserve_words(plane, word_count::<PolygonRecord>() + 2 * points.len() + 1)) {
            return true;
        }

        let desc = match (paint.is_stroke(), ends) {
            (false, _) => PrimitiveDesc::new(Kind::Polygon, Features::POLYGONS, color),
            (true, Ends::Open) => PrimitiveDesc::new(Kind::Polyline, Features::POLYGONS, color).into_stroke(),
            (true, Ends::Closed) => {
                PrimitiveDesc::new(Kind::ClosedPolyline, Features::POLYGONS, color).into_stroke()
            }
        };
        let has_corners = paint.is_stroke() && self.encoded.has(StyleFlags::CAP | StyleFlags::JOIN);
        let desc = desc.with_requirements(Requirements::of(Features::EXTENDED_EFFECTS.when(has_corners)));
        let padding = width.scaled(self.style().get_corner_factor());
        let desc = desc.with_radius(plane.length(min.abs().max(max.abs()).element_sum())).with_width(padding);
        let record = PolygonRecord { point_count: points.len() as u32, width: width.value() };
        self.write_placed(plane, desc.with_bounds(plane, [min, max], padding), record);
        self.stream.page.write_through_copy(|page| points.iter().for_each(|point| _ = page.push(*point)));
        self.add_pick_shape(plane, desc, |picker| picker.copy_polygon(points, [min, max], ends, paint));
        true
    }

    #[inline(always)]
    fn is_small_polygon(&mut self, plane: &Plane, size: Vec2, paint: PathPaint) -> bool {
        let width = paint.get_width(plane);
        match self.estimate_pixels(plane, plane.length(size.max_element())) {
            Some(pixels) => {
                pixels <= MAX_SIZE_PX + MAX_SIZE_IN_WIDTHS * self.estimate_pixels(plane, width).unwrap_or(0.0)
            }
            // A thin stroke may cover little of bounds that fill the screen, so tiles are safer while there are few.
            None => !paint.is_stroke() || self.quad_budget.is_exhausted(),
        }
    }
}
