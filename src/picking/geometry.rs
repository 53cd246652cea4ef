//! What is kept of a tagged shape, and its outline as edges.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    ops::Range,
    sync::Arc,
};

use glam::{Affine3A, DVec2, Vec2, Vec3, dvec2};

use super::{Picker, distance::Edge};
use crate::{
    geometry::{Cluster, Contours, PathPaint, Vertex, find_neighbor, traverse_bvh},
    style::{Cap, FillRule, Join, Style},
    types::{Clip, Facing, Length, Plane, Rect, sanitize_or},
};

#[derive(Clone, Debug)]
pub(crate) struct PickShape {
    pub tag: u64,
    pub geometry: PickGeometry,
    pub plane: Plane,
    /// Its numbers are px.
    pub in_px: bool,
    pub transform: Affine3A,
    pub style: PickStyle,
}

impl PickShape {
    pub(super) fn is_anchored(&self) -> bool {
        matches!(self.plane.facing, Facing::Anchor(_))
    }
}

/// The parts of the state that move ink.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PickStyle {
    /// How many px of border lie outside the edge.
    pub outset: f32,
    pub cap: Cap,
    pub join: Join,
    pub miter_limit: f32,
    pub on_screen: bool,
    pub region: Option<Rect>,
    pub clip: Option<Clip>,
}

impl PickStyle {
    pub fn new(style: &Style, has_border: bool, on_screen: bool, clip: Option<Clip>) -> Self {
        let outset = if has_border {
            sanitize_or(style.border_width, 0.0) * style.border_align.outside()
        } else {
            0.0
        };
        let (join, miter_limit, region) = (style.join, style.get_miter_limit(), style.get_region());
        Self { outset, cap: style.cap, join, miter_limit, on_screen, region, clip }
    }

    /// No fewer than the half widths that a cap or a join can extend from its point.
    pub(super) fn get_corner_factor(&self) -> f32 {
        if self.join == Join::Miter { self.miter_limit.max(1.5) } else { 1.5 }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PickGeometry {
    Ellipse(Vec2),
    Rect {
        half_size: Vec2,
        radii: [f32; 4],
    },
    Sector {
        outer: f32,
        inner: f32,
        start: f32,
        sweep: f32,
    },
    Arc {
        radius: f32,
        width: Length,
        start: f32,
        sweep: f32,
    },
    Path {
        source: Source,
        bounds: [Vec2; 2],
        paint: PathPaint,
    },
    /// Measured on screen, unless it is a strip that lies flat in the XY plane.
    Segments {
        points: Range<usize>,
        bounds: [Vec3; 2],
        width: Length,
        lies_flat: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// Ranges of the picker's arrays. A small polygon has no nodes.
    Copied {
        points: Range<usize>,
        nodes: Range<usize>,
    },
    Shared(Arc<Contours>),
}

/// An edge of a geometry, and the directions in which a stroke goes on from its two ends.
pub(super) struct Link {
    pub edge: Edge,
    pub onward: [Option<DVec2>; 2],
}

/// Many consecutive edges of a path.
pub(super) struct EdgeGroup {
    pub bounds: [DVec2; 2],
    /// From its first point to its last, if no contour ends in it.
    pub chord: Option<Edge>,
}

impl PickGeometry {
    /// The width, if its edges are a centre line and not an outline.
    pub(super) fn width(&self) -> Option<Length> {
        match *self {
            Self::Arc { width, .. }
            | Self::Segments { width, .. }
            | Self::Path { paint: PathPaint::Stroke(width), .. } => Some(width),
            _ => None,
        }
    }

    pub(super) fn rounding(&self) -> f64 {
        if let Self::Path { paint: PathPaint::Fill { rounding, .. }, .. } = *self {
            rounding.into()
        } else {
            0.0
        }
    }

    /// Whether an outline with this winding number holds the point.
    pub(super) fn holds(&self, winding: i32) -> bool {
        match self {
            Self::Path { paint: PathPaint::Fill { rule: FillRule::EvenOdd, .. }, .. } => winding % 2 != 0,
            _ => winding != 0,
        }
    }

    /// Visits every edge in the plane's coordinates, but for the groups that `enter` refuses. Groups near `focus` come first.
    pub(super) fn visit_edges(
        &self,
        picker: &Picker,
        y_is_down: bool,
        focus: DVec2,
        enter: &impl Fn(EdgeGroup) -> bool,
        visit: &mut impl FnMut(Link),
    ) {
        let mut plain = |edge| visit(Link { edge, onward: [None; 2] });
        let arc = |radius: f32, start: f64, sweep: f64| Edge::Arc {
            center: DVec2::ZERO,
            radii: DVec2::splat(radius.into()),
            start,
            sweep,
        };
        let is_whole = |sweep: f32| sweep.abs() >= std::f32::consts::TAU;
        match *self {
            Self::Ellipse(radii) => {
                plain(Edge::Arc { center: DVec2::ZERO, radii: radii.as_dvec2(), start: 0.0, sweep: TAU })
            }
            Self::Rect { half_size, mut radii } => {
                if !y_is_down {
                    radii.reverse();
                }
                let corner = |index: usize| {
                    let (side, radius) = (
                        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)][index],
                        f64::from(radii[index]),
                    );
                    let center = DVec2::from(side) * (half_size.as_dvec2() - radius);
                    Edge::Arc {
                        center,
                        radii: DVec2::splat(radius),
                        start: FRAC_PI_2 * (index + 2) as f64,
                        sweep: FRAC_PI_2,
                    }
                };
                for index in 0..4 {
                    plain(corner(index));
                    plain(Edge::Line(corner(index).point(1.0), corner((index + 1) % 4).point(0.0)));
                }
            }
            Self::Sector { outer, inner, start, sweep } => {
                let (from, turn) = (f64::from(start), if is_whole(sweep) { TAU } else { sweep.into() });
                let (out, back) = (arc(outer, from, turn), arc(inner, from + turn, -turn));
                plain(out);
                if inner > 0.0 {
                    plain(back);
                }
                if !is_whole(sweep) {
                    plain(Edge::Line(out.point(1.0), back.point(0.0)));
                    plain(Edge::Line(back.point(1.0), out.point(0.0)));
                }
            }
            Self::Arc { radius, start, sweep, .. } => {
                let edge = arc(radius, start.into(), sweep.into());
                let onward =
                    [-edge.velocity(0.0), edge.velocity(1.0)].map(|onward| is_whole(sweep).then_some(onward));
                visit(Link { edge, onward });
            }
            Self::Path { ref source, paint, .. } => {
                let (points, controls, nodes) = match source {
                    Source::Copied { points, nodes } => {
                        (&picker.flat_points[points.clone()], &[][..], &picker.bvh_nodes[nodes.clone()])
                    }
                    Source::Shared(contours) => {
                        (&contours.points[..], &contours.controls[..], contours.get_bvh_nodes())
                    }
                };
                let scale = f64::from(paint.get_scale());
                let scale = dvec2(scale.abs(), if y_is_down { scale } else { scale.abs() });
                let enter_cluster = |Cluster { bounds, segments, is_contiguous }: &Cluster| {
                    let [a, b, start, end] =
                        [bounds[0], bounds[1], points[segments.start], points[segments.end]]
                            .map(|point| point.as_dvec2() * scale);
                    enter(EdgeGroup {
                        bounds: [a.min(b), a.max(b)],
                        chord: is_contiguous.then_some(Edge::Line(start, end)),
                    })
                };
                let mut visit_leaf = |segments| visit_links(points, controls, scale, segments, visit);
                traverse_bvh(
                    nodes,
                    points.len().saturating_sub(1),
                    (focus / scale).as_vec2(),
                    &enter_cluster,
                    &mut visit_leaf,
                );
            }
            Self::Segments { ref points, .. } => {
                visit_links(&picker.space_points[points.clone()], &[], DVec2::ONE, 0..points.len() - 1, visit)
            }
        }
    }
}

/// The indices of the segments among some points.
pub(super) fn segment_indices<P: Vertex>(points: &[P]) -> impl Iterator<Item = usize> {
    points
        .windows(2)
        .enumerate()
        .filter(|(_, ends)| !ends[0].is_gap() && !ends[1].is_gap())
        .map(|(index, _)| index)
}

fn visit_links<P: Vertex>(
    points: &[P],
    controls: &[Vec2],
    scale: DVec2,
    segments: Range<usize>,
    visit: &mut impl FnMut(Link),
) {
    let at = |index: usize| points[index].to_vec3().truncate().as_dvec2() * scale;
    let edge = |index: usize| match controls.get(index) {
        Some(control) => Edge::Curve(at(index), control.as_dvec2() * scale, at(index + 1)),
        None => Edge::Line(at(index), at(index + 1)),
    };
    for index in segment_indices(&points[segments.start..=segments.end]).map(|index| segments.start + index) {
        let before = find_neighbor(points, index, false).map(|other| -edge(other).velocity(1.0));
        let after = find_neighbor(points, index, true).map(|other| edge(other).velocity(0.0));
        visit(Link { edge: edge(index), onward: [before, after] });
    }
}
