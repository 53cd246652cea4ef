//! Tests one tagged shape against one query.

use std::cell::Cell;

use glam::{DMat2, DMat4, DVec2, DVec3, DVec4, Vec3, Vec4Swizzles, dvec2};

use super::{
    Found, Hit, Picker,
    distance::{Edge, Piece, get_min_scale, is_similarity, nearest_on_segment, rounded_box},
    frame::{Lens, clip_span, within_depth},
    geometry::{EdgeGroup, PickGeometry, PickShape, segment_indices},
};
use crate::{
    geometry::find_neighbor,
    types::{Frustum, Length, invert},
};

#[derive(Clone, Copy)]
pub(super) enum Query {
    Pixel(DVec2),
    /// In the batch's coordinates, with a unit direction.
    Ray {
        origin: DVec3,
        direction: DVec3,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub picker: &'a Picker,
    pub lens: &'a Lens,
    pub query: Query,
    /// In px.
    pub slack: f64,
}

/// Where a query meets a shape, and how far that is from its edge.
struct Contact {
    /// In homogeneous pixels.
    point: DVec4,
    local: DVec2,
    distance: f64,
    pixels: f64,
}

impl Probe<'_> {
    /// The greatest distance from the edge of `shape` that is still a hit.
    fn get_max_pixels(&self, shape: &PickShape) -> f64 {
        (self.slack + f64::from(shape.style.outset)) * self.lens.camera.scale
    }

    pub fn test(&self, call: usize) -> Option<Found> {
        let (shape, lens) = (&self.picker.shapes[call], self.lens);
        let contact = match shape.geometry {
            PickGeometry::Segments { ref points, width, lies_flat: false, .. } => {
                self.meet_chain(shape, &self.picker.space_points[points.clone()], width)?
            }
            _ => self.meet_plane(shape)?,
        };
        let pixel = contact.point.xyz() / contact.point.w;
        let is_within_tolerance = contact.pixels <= self.get_max_pixels(shape);
        let in_batch = lens.batch_from_pixel.project_point3(pixel);
        let depth = lens.camera.view_depth(pixel);
        let px = lens.camera.screen.to_screen(pixel.truncate()) / lens.camera.scale;

        let (is_in_sight, order) = match self.query {
            Query::Pixel(at) => {
                let in_viewport = at.cmpge(lens.camera.corner).all()
                    && at.cmple(lens.camera.corner + lens.camera.size).all();
                (
                    in_viewport
                        && contact.point.w > 0.0
                        && within_depth(contact.point, contact.point).is_some(),
                    depth,
                )
            }
            Query::Ray { origin, direction } => {
                ((in_batch - origin).dot(direction) >= 0.0, (in_batch - origin).dot(direction))
            }
        };
        let is_clipped = shape.style.clip.is_some_and(|clip| {
            let slabs = (clip.rect.min().as_dvec2() - px).max(px - clip.rect.max().as_dvec2());
            rounded_box(slabs, clip.radius().into()) > 1e-6
        });
        let screen = shape.style.on_screen;
        let hit = Hit {
            tag: shape.tag,
            position: if screen { px.extend(0.0) } else { in_batch + lens.origin }.as_vec3(),
            local: contact.local.as_vec2(),
            distance: contact.distance as f32,
            depth: if screen { 0.0 } else { depth as f32 },
            screen,
        };
        (is_within_tolerance && is_in_sight && !is_clipped).then_some(Found {
            hit,
            order: if screen { f64::MIN } else { order },
            call,
        })
    }

    fn meet_plane(&self, shape: &PickShape) -> Option<Contact> {
        let (frame, lens) = (self.lens.frame(shape)?, self.lens);
        let frame = if matches!(self.query, Query::Pixel(_)) { frame.avoid_edge_on() } else { frame };
        let (through, along) = match self.query {
            Query::Pixel(pixel) => (pixel.extend(0.0).extend(1.0), DVec4::Z),
            Query::Ray { origin, direction } => {
                (lens.pixel_from_batch * origin.extend(1.0), lens.pixel_from_batch * direction.extend(0.0))
            }
        };
        let local = (invert(DMat4::from_cols(frame.x, frame.y, through, along))? * -frame.origin).xy();
        let point = frame.point(local);
        let px_from_local = frame.jacobian(point);
        let local_from_px = px_from_local.determinant().is_normal().then(|| px_from_local.inverse());
        // Pixels to one unit, across an edge with this normal.
        let across = |normal: DVec2| {
            local_from_px
                .map_or(1e-9, |inverse| (inverse.transpose() * normal.normalize_or(DVec2::X)).length_recip())
        };
        // No edge beyond these distances can make a hit, so the search need not find it.
        let max_pixels = self.get_max_pixels(shape);
        let max_units = local_from_px.map_or(f64::INFINITY, |_| max_pixels / get_min_scale(px_from_local));
        let on_screen = |half_width| {
            self.nearest_edge(shape, local, &|at| frame.jacobian(frame.point(at)), half_width, max_pixels)
        };
        let in_plane = |half_width, max_distance| {
            self.nearest_edge(shape, local, &|_| DMat2::IDENTITY, half_width, max_distance)
        };

        let (distance, pixels) = match shape.geometry.width() {
            Some(Length::Px(width)) => {
                let (pixels, normal) = on_screen(Some(0.5 * f64::from(width) * lens.camera.scale))?;
                (pixels / across(px_from_local.transpose() * normal), pixels)
            }
            Some(Length::World(width)) => {
                let (distance, normal) =
                    in_plane(Some(0.5 * f64::from(width) * frame.world_unit), max_units)?;
                (distance, distance * across(normal))
            }
            None => {
                let (is_inside, rounding) = (self.is_inside(shape, local), shape.geometry.rounding());
                let (away, normal) =
                    in_plane(None, if is_inside { f64::INFINITY } else { max_units + rounding })?;
                let distance = if is_inside { -away } else { away } - rounding;
                let first_order = distance * across(normal);
                // Under a stretch the nearest edge on screen is another one.
                let is_close = distance > 0.0
                    && rounding == 0.0
                    && local_from_px.is_some()
                    && !is_similarity(px_from_local);
                (distance, if is_close { on_screen(None)?.0 } else { first_order })
            }
        };
        Some(Contact { point, local, distance, pixels })
    }

    fn is_inside(&self, shape: &PickShape, point: DVec2) -> bool {
        if let PickGeometry::Ellipse(radii) = shape.geometry {
            return (point / radii.as_dvec2()).length_squared() < 1.0;
        }
        let winding = Cell::new(0);
        let add_edge = |edge: Edge| winding.update(|sum| sum + edge.winding(point));
        let enter = |EdgeGroup { bounds: [min, max], chord }| {
            let meets_ray = (min.y..=max.y).contains(&point.y) && point.x <= max.x;
            // Edges wind about a point outside their bounds as their chord does.
            let chord = chord.filter(|_| meets_ray && point.x < min.x).inspect(|chord| add_edge(*chord));
            meets_ray && chord.is_none()
        };
        shape.geometry.visit_edges(self.picker, self.lens.y_is_down(shape), point, &enter, &mut |link| {
            add_edge(link.edge)
        });
        shape.geometry.holds(winding.get())
    }

    /// The distance under the metric at `local` to the nearest edge or, given a half width, to the stroke
    /// along it; and the direction in which it grows. `None` if that is well above `max_distance`.
    fn nearest_edge(
        &self,
        shape: &PickShape,
        local: DVec2,
        metric_at: &dyn Fn(DVec2) -> DMat2,
        half_width: Option<f64>,
        max_distance: f64,
    ) -> Option<(f64, DVec2)> {
        let corner_extent = half_width.unwrap_or(0.0) * f64::from(shape.style.get_corner_factor());
        let (metric, best) = (metric_at(local), Cell::new((1.001 * max_distance + 1e-9, None)));
        let min_scale = get_min_scale(metric);
        let enter = |EdgeGroup { bounds: [min, max], .. }| {
            let min_distance = (min - local).max(local - max).max(DVec2::ZERO).length() * min_scale;
            !(min_distance > 0.0 && min_distance - corner_extent > best.get().0)
        };
        shape.geometry.visit_edges(self.picker, self.lens.y_is_down(shape), local, &enter, &mut |link| {
            if link.edge.at_least(local, metric) - corner_extent > best.get().0 {
                return;
            }
            let t = link.edge.nearest(local, metric);
            let (nearest, end) = (link.edge.point(t), usize::from(t >= 0.5));
            let offset = metric * (local - nearest);
            let distance = half_width.map_or(offset.length(), |half_width| {
                let (outward, at_joint) =
                    (link.edge.velocity(t) * if end == 1 { 1.0 } else { -1.0 }, metric_at(nearest));
                let to_end = (metric * (link.edge.point(end as f64) - nearest)).length();
                Piece {
                    offset,
                    outward: metric * outward,
                    to_end,
                    onward: link.onward[end].map(|onward| metric * onward),
                    at_joint: [at_joint * outward, at_joint * link.onward[end].unwrap_or(outward)],
                    half_width,
                }
                .distance(&shape.style)
            });
            if distance < best.get().0 {
                best.set((distance, Some(offset)));
            }
        });
        let (distance, offset) = best.get();
        Some((distance, offset?))
    }

    fn meet_chain(&self, shape: &PickShape, points: &[Vec3], width: Length) -> Option<Contact> {
        let (lens, matrix) = (self.lens, self.lens.pixel_from_shape(shape));
        let world_unit = lens.billboard_axes(shape)[0].xy().length();
        let half_width = |w: f64| {
            0.5 * f64::from(width.value())
                * if width.is_px() { lens.camera.scale } else { world_unit / w.abs() }
        };

        // For each segment: the point of contact, and its distance in pixels.
        let meet = |index: usize| match self.query {
            Query::Pixel(pixel) => {
                let [a, b] = on_screen(&matrix, points, index)?;
                let t = nearest_on_segment(a.xy() - pixel, b.xy() - pixel);
                let (nearest, at_end) = (a.lerp(b, t), t >= 0.5);
                let other =
                    find_neighbor(points, index, at_end).and_then(|other| on_screen(&matrix, points, other));
                let way = |[a, b]: [DVec4; 2]| if at_end { (b - a).xy() } else { (a - b).xy() };
                let (offset, to_end) = (pixel - nearest.xy(), way([a, b]).length() * t.min(1.0 - t));
                let piece = Piece {
                    offset,
                    outward: way([a, b]),
                    to_end,
                    onward: other.map(way),
                    at_joint: [way([a, b]), way(other.unwrap_or([a, b]))],
                    half_width: half_width(1.0 / nearest.w),
                };
                Some((pixel.extend(nearest.z).extend(1.0) / nearest.w, piece.distance(&shape.style)))
            }
            Query::Ray { origin, direction } => {
                let [a, b] =
                    [index, index + 1].map(|end| shape.transform.transform_point3(points[end]).as_dvec3());
                let (x, y) = direction.any_orthonormal_pair();
                let [from, to] = [a, b].map(|end| dvec2((end - origin).dot(x), (end - origin).dot(y)));
                let t = nearest_on_segment(from, to);
                let point = lens.pixel_from_batch * a.lerp(b, t).extend(1.0);
                let pixels = from.lerp(to, t).length() / lens.px_size(a.lerp(b, t), 0.0) * lens.camera.scale;
                Some((point, pixels - half_width(point.w)))
            }
        };
        // Where it passes the query more than once, the nearest pass counts.
        let max_pixels = self.get_max_pixels(shape);
        let rank = |(point, pixels): &(DVec4, f64)| {
            (pixels.max(max_pixels), if *pixels <= 0.0 { point.w } else { f64::MAX }, *pixels)
        };
        let contacts = segment_indices(points).filter_map(meet);
        let (point, pixels) =
            contacts.reduce(|best, next| if rank(&next) < rank(&best) { next } else { best })?;

        let local = match invert(matrix) {
            Some(inverse) => inverse.project_point3(point.xyz() / point.w).truncate(),
            None => (point.xy() / point.w - matrix.w_axis.xy()) / world_unit,
        };
        Some(Contact { point, local, distance: pixels * point.w.abs() / world_unit, pixels })
    }
}

/// The ends of the part of a segment that can show, each as a pixel, its depth and `1 / w`.
fn on_screen(matrix: &DMat4, points: &[Vec3], index: usize) -> Option<[DVec4; 2]> {
    let [a, b] = [index, index + 1].map(|end| matrix * points[end].as_dvec3().extend(1.0));
    visible_part(a, b)
}

fn visible_part(a: DVec4, b: DVec4) -> Option<[DVec4; 2]> {
    Some(within_depth(a, b)?.map(|t| a.lerp(b, t)).map(|end| end.xyz().extend(1.0) / end.w))
}

/// Tests a shape at the middle of a window of pixels, and at the window's point nearest its edges.
pub(super) fn test_window(
    picker: &Picker,
    lens: &Lens,
    call: usize,
    [low, high]: [DVec2; 2],
) -> Option<Found> {
    let (shape, camera) = (&picker.shapes[call], &lens.camera);
    let (mut low, mut high) = (low.max(camera.corner), high.min(camera.corner + camera.size));
    if let Some(clip) = shape.style.clip {
        let [a, b] = [clip.rect.min(), clip.rect.max().max(clip.rect.min())]
            .map(|corner| camera.screen.to_pixel(corner.as_dvec2() * camera.scale));
        (low, high) = (low.max(a.min(b)), high.min(a.max(b)));
    }
    if !low.cmple(high).all() {
        return None;
    }

    let mut nearest = (f64::INFINITY, low);
    let mut visit = |[a, b]: [DVec2; 2]| {
        let sides = [
            (a.x - low.x, b.x - low.x),
            (a.y - low.y, b.y - low.y),
            (high.x - a.x, high.x - b.x),
            (high.y - a.y, high.y - b.y),
        ];
        let crossing = clip_span(sides).map(|[from, to]| from.midpoint(to));
        let corners = [low, high, dvec2(low.x, high.y), dvec2(high.x, low.y)];
        for t in corners
            .map(|corner| nearest_on_segment(a - corner, b - corner))
            .into_iter()
            .chain([0.0, 1.0])
            .chain(crossing)
        {
            let inside = a.lerp(b, t).max(low).min(high);
            if inside.distance(a.lerp(b, t)) < nearest.0 {
                nearest = (inside.distance(a.lerp(b, t)), inside);
            }
        }
    };
    if let PickGeometry::Segments { points, .. } = &shape.geometry {
        let (points, matrix) = (&picker.space_points[points.clone()], lens.pixel_from_shape(shape));
        segment_indices(points)
            .filter_map(|index| on_screen(&matrix, points, index))
            .for_each(|ends| visit(ends.map(DVec4::xy)));
    } else {
        let frame = lens.frame(shape)?;
        // Only edges within the stroke's or the border's extent of the window can matter.
        let width = shape.geometry.width().unwrap_or(Length::World(2.0 * shape.geometry.rounding() as f32));
        let extent = f64::from(0.5 * width.value() * shape.style.get_corner_factor());
        let [plane_margin, px_margin] =
            if width.is_px() { [0.0, extent] } else { [extent * frame.world_unit, 0.0] };
        let frustum = Frustum::new(low, high, &DMat4::from_cols(frame.x, frame.y, DVec4::ZERO, frame.origin));
        let margin = (px_margin + f64::from(shape.style.outset)) * camera.scale + 1.0;
        let enter = |EdgeGroup { bounds: [min, max], .. }| {
            frustum.meets(
                min.midpoint(max).extend(0.0),
                (0.5 * (max - min) + plane_margin).extend(0.0),
                margin,
            )
        };
        shape.geometry.visit_edges(picker, lens.y_is_down(shape), DVec2::ZERO, &enter, &mut |link| {
            const CHORDS: u32 = 64;
            let steps = if link.edge.samples().count() > 5 { CHORDS } else { CHORDS / 16 };
            let at = |step: u32| frame.point(link.edge.point(f64::from(step) / f64::from(steps)));
            (0..steps)
                .filter_map(|step| visible_part(at(step), at(step + 1)))
                .for_each(|ends| visit(ends.map(DVec4::xy)));
        });
    }
    // A point of the outline itself must not miss by a rounding.
    let test = |pixel| Probe { picker, lens, query: Query::Pixel(pixel), slack: 0.25 }.test(call);
    test(low.midpoint(high)).or_else(|| test(nearest.1))
}
