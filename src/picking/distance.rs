//! Distances to edges and strokes, under any metric. `glsl/lib` has the same, shaped for speed.

use std::f64::consts::TAU;

use glam::{DMat2, DVec2, dvec2};

use super::geometry::PickStyle;
use crate::style::{Cap, Join};

#[derive(Clone, Copy)]
pub(super) enum Edge {
    Line(DVec2, DVec2),
    Curve(DVec2, DVec2, DVec2),
    Arc { center: DVec2, radii: DVec2, start: f64, sweep: f64 },
}

impl Edge {
    pub fn point(self, t: f64) -> DVec2 {
        match self {
            Self::Line(a, b) => a.lerp(b, t),
            Self::Curve(a, control, b) => a.lerp(control, t).lerp(control.lerp(b, t), t),
            Self::Arc { center, radii, start, sweep } => {
                // A loop has to close exactly, or a ray could slip through.
                let turned = if sweep.abs() >= TAU { t.fract() } else { t } * sweep;
                center + radii * DVec2::from_angle(start + turned)
            }
        }
    }

    pub fn velocity(self, t: f64) -> DVec2 {
        match self {
            Self::Line(a, b) => b - a,
            Self::Curve(a, control, b) => 2.0 * (control - a).lerp(b - control, t),
            Self::Arc { radii, start, sweep, .. } => {
                radii * DVec2::from_angle(start + t * sweep).perp() * sweep
            }
        }
    }

    /// Points along it, close enough together to stand for it.
    pub fn samples(self) -> impl Iterator<Item = (f64, DVec2)> + Clone {
        let steps = match self {
            Self::Line(..) => 1,
            Self::Curve(..) => 4,
            Self::Arc { sweep, .. } => 1 + (sweep.abs() * 6.0) as u32,
        };
        (0..=steps).map(move |step| f64::from(step) / f64::from(steps)).map(move |t| (t, self.point(t)))
    }

    /// No more than its distance from `point`.
    pub fn at_least(self, point: DVec2, metric: DMat2) -> f64 {
        let (center, corners) = match self {
            Self::Line(a, b) => (a.midpoint(b), [a, b]),
            Self::Curve(a, control, b) => (control, [a, b]),
            Self::Arc { center, radii, .. } => (center, [center + radii, center + radii * dvec2(1.0, -1.0)]),
        };
        let [one, other] = corners.map(|corner| (metric * (corner - center)).length_squared());
        (metric * (center - point)).length() - one.max(other).sqrt()
    }

    /// The parameter of its nearest point.
    pub fn nearest(self, point: DVec2, metric: DMat2) -> f64 {
        let away = |on_edge: DVec2| (metric * (on_edge - point)).length_squared();
        match self {
            Self::Line(a, b) => nearest_on_segment(metric * (a - point), metric * (b - point)),
            Self::Arc { center, radii, start, sweep } if radii.x == radii.y && is_similarity(metric) => {
                let middle = DVec2::from_angle(start + 0.5 * sweep);
                let angle = middle.perp_dot(point - center).atan2(middle.dot(point - center));
                (0.5 + angle / sweep).clamp(0.0, 1.0)
            }
            _ => {
                let best = self.samples().min_by(|a, b| away(a.1).total_cmp(&away(b.1)));
                let (mut t, mut step) = (best.map_or(0.0, |(t, _)| t), 1.0 / self.samples().count() as f64);
                let is_loop = matches!(self, Self::Arc { sweep, .. } if sweep.abs() >= TAU);
                let within = |t: f64| if is_loop { t.rem_euclid(1.0) } else { t.clamp(0.0, 1.0) };
                for _ in 0..20 {
                    step *= 0.5;
                    let slope = (metric * (self.point(t) - point)).dot(metric * self.velocity(t));
                    t = within(t - step.copysign(slope));
                }
                t
            }
        }
    }

    /// Its signed crossings of the ray from `point` towards +X.
    pub fn winding(self, point: DVec2) -> i32 {
        let crossing = |a: DVec2, b: DVec2| match (a.y <= point.y, b.y <= point.y) {
            (true, false) => i32::from((b - a).perp_dot(point - a) > 0.0),
            (false, true) => -i32::from((b - a).perp_dot(point - a) < 0.0),
            _ => 0,
        };
        // Chords wind about a point as the edge does, if its nearest point is one of their ends.
        if matches!(self, Self::Line(..)) || self.at_least(point, DMat2::IDENTITY) > 0.0 {
            return crossing(self.point(0.0), self.point(1.0));
        }
        let nearest = self.nearest(point, DMat2::IDENTITY);
        let chords = self.samples().zip(self.samples().skip(1));
        let winding = |((from, a), (to, b)): ((f64, DVec2), (f64, DVec2))| match (from..to).contains(&nearest)
        {
            true => crossing(a, self.point(nearest)) + crossing(self.point(nearest), b),
            false => crossing(a, b),
        };
        chords.map(winding).sum()
    }
}

/// The smaller singular value: the least that a unit vector measures.
pub(super) fn get_min_scale(DMat2 { x_axis: x, y_axis: y }: DMat2) -> f64 {
    let twice_max_scale = (x - y.perp()).length() + (x + y.perp()).length();
    2.0 * x.perp_dot(y).abs() / twice_max_scale
}

pub(super) fn is_similarity(DMat2 { x_axis: x, y_axis: y }: DMat2) -> bool {
    x.dot(y).abs() + (x.length_squared() - y.length_squared()).abs() <= 1e-6 * x.length_squared()
}

/// The parameter of the point nearest the origin.
pub(super) fn nearest_on_segment(a: DVec2, b: DVec2) -> f64 {
    if a == b { 0.0 } else { (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0) }
}

pub(super) fn rounded_box(slabs: DVec2, radius: f64) -> f64 {
    (slabs + radius).max(DVec2::ZERO).length() + (slabs + radius).max_element().min(0.0) - radius
}

/// The part of a stroke that is nearest the query, in a space where its width is the same every way.
pub(super) struct Piece {
    /// From the centre line's nearest point to the query.
    pub offset: DVec2,
    /// Out through the nearer end, and how far off that end is.
    pub outward: DVec2,
    pub to_end: f64,
    /// Where the stroke goes from that end, unless it has a cap there.
    pub onward: Option<DVec2>,
    /// `outward` and `onward` as they are at the joint, which under perspective decides on a mitre.
    pub at_joint: [DVec2; 2],
    pub half_width: f64,
}

impl Piece {
    /// The signed distance to the ink.
    pub fn distance(&self, style: &PickStyle) -> f64 {
        let outward = self.outward.normalize_or(DVec2::X);
        let into_end = |vector: DVec2| dvec2(outward.dot(vector), outward.perp_dot(vector));
        let (mut v, half_width) = (into_end(self.offset), self.half_width);
        v.x = if self.outward == DVec2::ZERO { v.x.abs() } else { v.x - self.to_end };
        let side = v.y.abs() - half_width;
        let capped = |cap| match cap {
            Cap::Round => v.with_x(v.x.max(0.0)).length() - half_width,
            Cap::Butt if self.outward == DVec2::ZERO => f64::INFINITY,
            Cap::Butt => rounded_box(dvec2(v.x, side), 0.0),
            Cap::Square => rounded_box(dvec2(v.x - half_width, side), 0.0),
        };
        let Some(onward) = self.onward.map(|onward| into_end(onward.normalize_or(outward))) else {
            return capped(style.cap);
        };
        if v.x > 0.0 && v.dot(onward) > 0.0 {
            return capped(Cap::Butt);
        }
        if v.x <= 0.0 || style.join == Join::Round || onward.x > 0.9999 {
            return capped(Cap::Round);
        }
        let sides = side.max(onward.perp_dot(v).abs() - half_width);
        let tip = (DVec2::X - onward).normalize();
        let half_turn = 0.5 * self.at_joint[0].angle_to(self.at_joint[1]);
        if style.join == Join::Miter && half_turn.cos() * f64::from(style.miter_limit) >= 1.0 {
            return sides;
        }
        sides.max(v.dot(tip) - half_width * tip.y.abs()).max(v.length() - half_width)
    }
}
