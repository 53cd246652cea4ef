//! Picking, by the same distances that draw. Only tagged shapes are kept, in ordinary memory.

mod distance;
mod frame;
mod geometry;
mod index;
mod probe;

use std::sync::Arc;

use glam::{Affine3A, DVec2, DVec3, Vec2, Vec3, Vec3A};

pub(crate) use self::geometry::{PickGeometry, PickShape, PickStyle};
use self::{
    frame::Lens,
    geometry::Source,
    index::{Bounds, ShapeIndex},
    probe::{Probe, Query},
};
use crate::{
    geometry::{BvhNode, Contours, Padding, PathPaint, Vertex},
    style::Ends,
    types::{Frustum, Length, Rect, View, sanitize_or},
};

/// A tagged shape that a query found.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The shape's tag.
    pub tag: u64,
    /// The point in the world; in px for a screen shape.
    pub position: Vec3,
    /// The point in the shape's plane.
    pub local: Vec2,
    /// To the outline, in the shape's own units; negative inside.
    pub distance: f32,
    /// In front of the camera, in world units; 0 for a screen shape.
    pub depth: f32,
    /// Whether it is a screen shape.
    pub screen: bool,
}

/// The tagged shapes of a batch, as [`Batch::picker`](crate::Batch::picker) copied them. It needs no device.
#[derive(Clone, Debug, Default)]
pub struct Picker {
    pub(crate) origin: DVec3,
    index: ShapeIndex,
    shapes: Vec<PickShape>,
    flat_points: Vec<Vec2>,
    bvh_nodes: Vec<BvhNode>,
    space_points: Vec<Vec3>,
}

/// A hit, and how far along the query it lies.
struct Found {
    hit: Hit,
    order: f64,
    call: usize,
}

impl Found {
    /// Shapes in one plane differ in depth by rounding, and must still tie.
    fn is_level_with(&self, nearer: &Self) -> bool {
        self.order == nearer.order
            || self.order - nearer.order
                <= 2e-6 * (nearer.order.abs() + f64::from(nearer.hit.position.length()))
    }
}

impl Picker {
    /// See [`Batch::pick`](crate::Batch::pick).
    pub fn pick(&self, view: &View, pixel: Vec2, slack: f32) -> Option<Hit> {
        front_most(self.at_pixel(&Lens::new(view, self.origin)?, pixel.as_dvec2(), slack))
    }

    /// See [`Batch::pick_all`](crate::Batch::pick_all).
    pub fn pick_all(&self, view: &View, pixel: Vec2, slack: f32) -> Vec<Hit> {
        Lens::new(view, self.origin)
            .map_or(Vec::new(), |lens| front_to_back(self.at_pixel(&lens, pixel.as_dvec2(), slack)))
    }

    /// See [`Batch::pick_ray`](crate::Batch::pick_ray).
    pub fn pick_ray(&self, view: &View, origin: Vec3, direction: Vec3, slack: f32) -> Option<Hit> {
        let lens = Lens::new(view, self.origin)?;
        let (origin, direction) = (origin.as_dvec3() - self.origin, direction.as_dvec3().try_normalize()?);
        let slack = f64::from(sanitize_or(slack, 0.0));
        let probe = Probe { picker: self, lens: &lens, query: Query::Ray { origin, direction }, slack };
        let near_ray = |bound: &Bounds| {
            let (center, radius) = (bound.center.as_dvec3(), bound.half_size.as_dvec3().length());
            let radius = radius + (f64::from(bound.padding_px) + slack) * lens.px_size(center, radius);
            !bound.is_on_screen && (center - origin).cross(direction).length_squared() <= radius * radius
        };
        front_most(self.index.find_candidates(near_ray).into_iter().filter_map(|call| probe.test(call)))
    }

    /// See [`Batch::pick_rect`](crate::Batch::pick_rect).
    pub fn pick_rect(&self, view: &View, pixels: Rect) -> Vec<Hit> {
        let Some(lens) = Lens::new(view, self.origin).filter(|_| pixels.max().is_finite()) else {
            return Vec::new();
        };
        let pixels = Rect::from_corners(pixels.min(), pixels.max());
        let window = [pixels.min().as_dvec2(), pixels.max().as_dvec2()];
        let test = |call| probe::test_window(self, &lens, call, window);
        front_to_back(self.in_window(&lens, window, 0.0).filter_map(test))
    }

    fn at_pixel<'a>(&'a self, lens: &'a Lens, pixel: DVec2, slack: f32) -> impl Iterator<Item = Found> {
        let slack = f64::from(sanitize_or(slack, 0.0));
        let probe = Probe { picker: self, lens, query: Query::Pixel(pixel), slack };
        self.in_window(lens, [pixel; 2], slack).filter_map(move |call| probe.test(call))
    }

    fn in_window(&self, lens: &Lens, [low, high]: [DVec2; 2], slack: f64) -> impl Iterator<Item = usize> {
        let frustums =
            [&lens.pixel_from_batch, &lens.pixel_from_screen].map(|space| Frustum::new(low, high, space));
        let scale = lens.camera.scale;
        let may_hit = |bound: &Bounds| {
            let margin = (f64::from(bound.padding_px) + slack) * scale + 1.0;
            frustums[usize::from(bound.is_on_screen)].meets(
                bound.center.as_dvec3(),
                bound.half_size.as_dvec3(),
                margin,
            )
        };
        self.index.find_candidates(may_hit).into_iter()
    }

    pub(crate) fn clear(&mut self) {
        self.index.clear();
        self.bvh_nodes.clear();
        self.shapes.clear();
        self.flat_points.clear();
        self.space_points.clear();
    }

    /// `padding` is how far the shape extends past its origin, or past its points if it holds them in space.
    pub(crate) fn push(&mut self, shape: PickShape, padding: Padding) {
        let plane = &shape.plane;
        let mut padding = padding.plus(plane.length(plane.shift.length()));
        let (center, half_size) = match shape.geometry {
            PickGeometry::Segments { bounds: [min, max], .. } => (min.midpoint(max), 0.5 * max - 0.5 * min),
            // Its points may lie far from its origin.
            PickGeometry::Path { bounds: [min, max], paint, .. }
                if paint.get_scale() == 1.0 && !shape.in_px && plane.is_fixed() =>
            {
                padding = Padding::default()
                    .plus(paint.get_width(plane).scaled(0.5 * shape.style.get_corner_factor()));
                let ((x_axis, y_axis), center, half_size) =
                    (plane.basis(), min.midpoint(max) + plane.shift, 0.5 * max - 0.5 * min);
                (
                    plane.origin + x_axis * center.x + y_axis * center.y,
                    x_axis.abs() * half_size.x + y_axis.abs() * half_size.y,
                )
            }
            _ => (plane.origin, Vec3::ZERO),
        };
        let region = shape.style.region.filter(|_| shape.style.on_screen).map_or(Vec2::ZERO, Rect::min);
        let center = shape.transform.transform_point3(center) + region.extend(0.0);
        // The last term covers the rounding of the centre.
        let half_size = shape.transform.matrix3.abs() * half_size
            + padding.world * largest_scale(&shape.transform)
            + 2e-7 * center.abs();
        self.index.push(Bounds {
            center,
            half_size: if shape.is_anchored() { Vec3::MAX } else { half_size },
            padding_px: padding.px + shape.style.outset,
            is_on_screen: shape.style.on_screen,
        });
        self.shapes.push(shape);
    }

    #[inline(never)]
    pub(crate) fn add_line(&mut self, a: Vec3, b: Vec3, width: Length, in_space: bool) -> PickGeometry {
        let start = self.space_points.len();
        self.space_points.extend([Vec3::gap(0), a, b, Vec3::gap(0)]);
        PickGeometry::Segments {
            points: start..start + 4,
            bounds: [a.min(b), a.max(b)],
            width,
            lies_flat: !in_space && !width.is_px(),
        }
    }

    pub(crate) fn add_space_polyline(&mut self, contours: &Contours<Vec3>, width: Length) -> PickGeometry {
        let start = self.space_points.len();
        self.space_points.extend(&contours.points);
        PickGeometry::Segments {
            points: start..self.space_points.len(),
            bounds: contours.bounds,
            width,
            lies_flat: false,
        }
    }

    pub(crate) fn copy_path(&mut self, contours: &Contours, paint: PathPaint) -> PickGeometry {
        let (start, first_node) = (self.flat_points.len(), self.bvh_nodes.len());
        self.flat_points.extend(&contours.points);
        self.bvh_nodes.extend(contours.get_bvh_nodes());
        let source =
            Source::Copied { points: start..self.flat_points.len(), nodes: first_node..self.bvh_nodes.len() };
        PickGeometry::Path { source, bounds: contours.bounds.map(Vec3::truncate), paint }
    }

    /// No two consecutive `points` are equal.
    #[inline(never)]
    pub(crate) fn copy_polygon(
        &mut self,
        points: &[Vec2],
        bounds: [Vec2; 2],
        ends: Ends,
        paint: PathPaint,
    ) -> PickGeometry {
        let (start, is_closed) = (self.flat_points.len(), ends == Ends::Closed);
        // The breaks round a closed contour link its last segment to its first.
        let [first_break, last_break] =
            [points.len(), 1].map(|link| Vec2::gap(if is_closed { link } else { 0 }));
        self.flat_points.push(first_break);
        self.flat_points.extend(points.iter().chain(points.first().filter(|_| is_closed)));
        self.flat_points.push(last_break);
        PickGeometry::Path {
            source: Source::Copied { points: start..self.flat_points.len(), nodes: 0..0 },
            bounds,
            paint,
        }
    }

    pub(crate) fn share_path(&self, contours: &Arc<Contours>, paint: PathPaint) -> PickGeometry {
        PickGeometry::Path {
            source: Source::Shared(contours.clone()),
            bounds: contours.bounds.map(Vec3::truncate),
            paint,
        }
    }
}

/// No less than how far a transform moves a unit vector along any axis, or scales a billboard.
fn largest_scale(transform: &Affine3A) -> f32 {
    let axes = transform.matrix3;
    let rows: Vec3A = axes.x_axis * axes.x_axis + axes.y_axis * axes.y_axis + axes.z_axis * axes.z_axis;
    rows.max_element().max(axes.x_axis.length_squared()).sqrt()
}

/// Hits arrive in call order, so a tie goes to the later one.
fn front_most(found: impl Iterator<Item = Found>) -> Option<Hit> {
    found
        .reduce(|front, later| if later.is_level_with(&front) { later } else { front })
        .map(|found| found.hit)
}

fn front_to_back(found: impl Iterator<Item = Found>) -> Vec<Hit> {
    let mut found: Vec<_> = found.collect();
    found.sort_by(|a, b| a.order.total_cmp(&b.order));
    for level in
        found.chunk_by_mut(|nearer, next| next.is_level_with(nearer) && nearer.hit.screen == next.hit.screen)
    {
        level.sort_by_key(|found| std::cmp::Reverse(found.call));
    }
    found.into_iter().map(|found| found.hit).collect()
}
