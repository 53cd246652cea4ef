//! Turns a path into contours of lines and shallow quadratics.

use std::f32::consts::FRAC_PI_6;

use glam::{Vec2, vec2};
use kurbo::{BezPath, ParamCurve, PathEl, QuadBez};

use super::contours::{Contours, MAX_POINTS, Open};
use crate::types::{Error, Result, next_serial};

/// `fraction` of the size of some curves. Subdivision never ends below the rounding error of their coordinates, so
/// the result is at least that.
pub(super) fn get_tolerance(bounds: kurbo::Rect, fraction: f64) -> f64 {
    let magnitude =
        [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(f64::abs).into_iter().fold(0.0, f64::max);
    (fraction * bounds.size().max_side()).max(1e-13 * magnitude).max(1e-50)
}

impl Contours {
    /// The contours of a path, with its curves cut into shallow quadratics. Empty if it is not finite.
    pub fn from_path(path: &BezPath, filled: bool) -> Result<Self> {
        Error::check_limit("points in one shape", path.elements().len(), MAX_POINTS)?;
        let mut contours = Self { serial: Some(next_serial()), ..Self::default() };
        let ends = path.elements().iter().flat_map(PathEl::end_point);
        let size = path.control_box().size().max_side();
        if !(path.is_finite() && ends.map(narrow).all(Vec2::is_finite) && (size as f32).is_finite()) {
            return Ok(contours);
        }
        let tolerance = get_tolerance(path.control_box(), 2e-5);
        // A stroke's edge shows a curve's direction, so it needs shallower pieces than a fill.
        let mut pen =
            CurvePen { contours: &mut contours, turn: if filled { 1.7 * FRAC_PI_6 } else { FRAC_PI_6 } };
        let (mut start, mut at) = (kurbo::Point::ZERO, kurbo::Point::ZERO);
        let mut open = pen.start(start);
        for element in in_spatial_order(path).chain([PathEl::MoveTo(start)]) {
            match element {
                PathEl::LineTo(to) => pen.piece(&mut open, narrow(at).midpoint(narrow(to)), narrow(to)),
                PathEl::QuadTo(control, to) => pen.curve(&mut open, QuadBez::new(at, control, to), 0),
                PathEl::CurveTo(a, b, to) => {
                    let cubic = kurbo::CubicBez::new(at, a, b, to);
                    cubic.to_quads(tolerance).for_each(|(start, end, mut quad)| {
                        // Where a cubic starts or stops dead, its quadratic may hook in any direction.
                        if (start == 0.0 && a == at) || (end >= 1.0 && b == to) {
                            quad.p1 = quad.p0.midpoint(quad.p2);
                        }
                        pen.curve(&mut open, quad, 0);
                    });
                }
                PathEl::MoveTo(_) | PathEl::ClosePath => {
                    let is_loop = filled || element == PathEl::ClosePath;
                    if is_loop {
                        pen.piece(&mut open, narrow(at).midpoint(narrow(start)), narrow(start));
                    }
                    open.repeats &= !filled;
                    pen.contours.close(&open, is_loop);
                    start = element.end_point().unwrap_or(start);
                    open = pen.start(start);
                }
            }
            at = element.end_point().unwrap_or(start);
            Error::check_limit("points in one shape", pen.contours.points.len(), MAX_POINTS)?;
        }
        contours.close(&open, false);
        contours.fill_controls(contours.points.len());
        if !path.iter().any(|element| matches!(element, PathEl::QuadTo(..) | PathEl::CurveTo(..))) {
            contours.controls = Vec::new();
        }
        contours.finish();
        Ok(contours)
    }

    /// Gives the entries that start no curve their own point as a control point.
    fn fill_controls(&mut self, count: usize) {
        self.controls.truncate(count);
        self.controls.extend_from_slice(&self.points[self.controls.len()..count]);
    }
}

/// The path with its subpaths along a Z-order curve. The tree needs neighbours in the list to be neighbours in
/// space, and the islands of a map come in any order.
fn in_spatial_order(path: &BezPath) -> impl Iterator<Item = PathEl> {
    let bounds = path.control_box();
    let place = |subpath: &&[PathEl]| {
        let offset = subpath[0].end_point().unwrap_or_default() - bounds.origin();
        let [x, y] = [offset.x, offset.y].map(|along| (65535.0 * along / bounds.size().max_side()) as u32);
        (0..16).fold(0, |key, bit| key | (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1))
    };
    let mut subpaths: Vec<_> = subpaths(path).collect();
    // A first subpath with no move starts at the origin, and only there.
    let fixed = usize::from(!matches!(path.elements(), [PathEl::MoveTo(_), ..] | []));
    subpaths[fixed..].sort_by_cached_key(place);
    subpaths.into_iter().flatten().copied()
}

/// Each starts with a move.
pub(crate) fn subpaths(path: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
}

fn narrow(point: kurbo::Point) -> Vec2 {
    vec2(point.x as f32, point.y as f32)
}

struct CurvePen<'a> {
    contours: &'a mut Contours,
    /// The most that one piece may turn.
    turn: f32,
}

impl CurvePen<'_> {
    fn start(&mut self, at: kurbo::Point) -> Open {
        self.contours.fill_controls(self.contours.points.len());
        let open = self.contours.open();
        self.contours.points.push(narrow(at));
        open
    }

    fn piece(&mut self, open: &mut Open, control: Vec2, to: Vec2) {
        if self.contours.line_to(open, to) {
            self.contours.fill_controls(self.contours.points.len() - 2);
            self.contours.controls.push(control);
        }
    }

    /// The shaders find the nearest point by Newton's method from the chord, which needs a piece that turns
    /// little and moves at an even speed.
    fn curve(&mut self, open: &mut Open, quad: QuadBez, depth: u32) {
        const DEEPEST: u32 = 7;
        let [a, control, b] = [quad.p0, quad.p1, quad.p2].map(narrow);
        let (first, second) = (control - a, b - control);
        let (along, across) = (first.dot(second), first.perp_dot(second).abs());
        let is_even = (0.1..10.0).contains(&(first.length_squared() / second.length_squared()));
        if depth == DEEPEST || (along >= 0.0 && across <= 1e-5 * a.distance_squared(b)) {
            self.piece(open, a.midpoint(b), b);
        } else if is_even && across.atan2(along) <= self.turn {
            self.piece(open, control, b);
        } else {
            <[QuadBez; 2]>::from(quad.subdivide())
                .into_iter()
                .for_each(|half| self.curve(open, half, depth + 1));
        }
    }
}
