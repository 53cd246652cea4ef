//! Prepared paths.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use kurbo::{Affine, BezPath, ParamCurve, PathEl, PathSeg, Point, Shape};

use super::{
    contours::{Contours, MAX_POINTS},
    curves::{get_tolerance, subpaths},
};
use crate::{
    style::is_dash_list,
    types::{Error, Result},
};

/// Lines, curves and holes, prepared once and drawn any number of times. Clones share the work.
///
/// Curves stay curves, so they are smooth at any zoom. A path with a number that is not finite draws nothing.
///
/// ```
/// use ash_shapes::{Path, kurbo};
///
/// let leaf = Path::new(kurbo::BezPath::from_svg("M0,0 Q40,-30 80,0 Q40,30 0,0Z")?);
/// let circle = Path::from_shape(&kurbo::Circle::new((0.0, 0.0), 30.0));
/// let dotted = circle.dashed(&[0.0, 12.0], 0.0);
/// # Ok::<(), kurbo::SvgParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Path(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    curves: BezPath,
    /// For a stroke, and for a fill; or how many points there would be.
    contours: [OnceLock<Result<Arc<Contours>, u64>>; 2],
}

impl Path {
    /// Takes kurbo's path type.
    pub fn new(curves: BezPath) -> Self {
        Self(Arc::new(Inner { curves, contours: Default::default() }))
    }

    /// Takes any of kurbo's shapes, arcs among them.
    pub fn from_shape(shape: &impl Shape) -> Self {
        let convert = |tolerance| BezPath::from_iter(shape.path_elements(tolerance).take(MAX_POINTS + 1));
        // A shape's own `bounding_box` may iterate without a limit, as that of an arc with a huge sweep does.
        let coarse = convert(f64::MAX);
        match coarse.elements().len() {
            count if count > MAX_POINTS => Self::refuse(count as u64),
            _ if coarse.is_finite() => Self::new(convert(get_tolerance(coarse.control_box(), 1e-6))),
            _ => Self::new(BezPath::new()),
        }
    }

    /// A path whose every use fails with `LimitExceeded`.
    fn refuse(point_count: u64) -> Self {
        let contours = [(); 2].map(|()| OnceLock::from(Err(point_count)));
        Self(Arc::new(Inner { curves: BezPath::new(), contours }))
    }

    /// What it was made from.
    pub fn curves(&self) -> &BezPath {
        &self.0.curves
    }

    /// The path cut into dashes and gaps of these lengths, in its own units. Each dash is stroked with the
    /// style's caps, as in SVG. An odd list is repeated; one with a bad number or no length leaves it whole.
    #[must_use]
    pub fn dashed(&self, lengths: &[f32], phase: f32) -> Self {
        let curves = self.curves();
        if !is_dash_list(lengths) || !phase.is_finite() || !curves.is_finite() {
            return self.clone();
        }
        // kurbo measures to an absolute tolerance, which huge coordinates cannot meet. A power of two scales exactly.
        let scale = (-get_tolerance(curves.control_box(), 1e-3)
            .max(1e-6 * curves.control_box().origin().to_vec2().length())
            .log2()
            .floor())
        .exp2();
        let curves = Affine::scale(scale) * curves;
        let lengths: Vec<f64> = lengths
            .repeat(1 + lengths.len() % 2)
            .into_iter()
            .map(|length| f64::from(length) * scale)
            .collect();
        let period: f64 = lengths.iter().sum();
        let points = curves.perimeter(1.0) / period * lengths.len() as f64;
        if points > MAX_POINTS as f64 || points.is_nan() {
            return Self::refuse(points as u64);
        }
        // A dash of no length is a cap, which needs a direction. It borrows a little from its gap.
        let borrow = |&[dash, gap]: &[f64; 2]| {
            let loan = (1e-4 * period - dash).clamp(0.0, gap);
            // A dash that just reaches the end of a loop must not stop a rounding short of the first.
            [(dash + loan) * (1.0 + 1e-12), gap - loan]
        };
        let lengths: Vec<f64> = lengths.as_chunks().0.iter().flat_map(borrow).collect();
        let phase = (f64::from(phase) * scale).rem_euclid(period);
        let dashes =
            Affine::scale(scale.recip()) * BezPath::from_iter(kurbo::dash(curves.iter(), phase, &lengths));
        Self::new(if lengths.contains(&0.0) { without_seams(&dashes) } else { dashes })
    }

    pub(crate) fn contours(&self, filled: bool) -> Result<&Arc<Contours>> {
        let prepare = || {
            Contours::from_path(self.curves(), filled).map(Arc::new).map_err(|error| match error {
                Error::LimitExceeded { requested, .. } => requested,
                _ => u64::MAX,
            })
        };
        let refusal = |&requested| Error::LimitExceeded {
            what: "points in one shape",
            requested,
            limit: MAX_POINTS as u64,
        };
        self.0.contours[usize::from(filled)].get_or_init(prepare).as_ref().map_err(refusal)
    }
}

impl From<BezPath> for Path {
    fn from(curves: BezPath) -> Self {
        Self::new(curves)
    }
}

/// Where one dash runs straight on into another, their two anti-aliased ends would show. The first is made to
/// overlap the second, which does not, since a stroke blends once.
fn without_seams(dashes: &BezPath) -> BezPath {
    let key = |point: Point| [point.x, point.y].map(|value| (value as f32).to_bits());
    let heading = |segment: PathSeg, t: f64| (segment.eval(t + 1e-3) - segment.eval(t)).normalize();
    let runs = || subpaths(dashes);
    let drawn = |run: &[PathEl]| {
        kurbo::segments(run.to_vec()).filter(|segment| key(segment.start()) != key(segment.end()))
    };
    let starts: HashMap<_, _> =
        runs().filter_map(|run| drawn(run).next()).map(|first| (key(first.start()), first)).collect();
    let overlap = |run: &[PathEl]| {
        let last = drawn(run).last()?;
        let next = starts
            .get(&key(last.end()))
            .filter(|next| heading(last, 0.999).dot(heading(**next, 0.0)) > 0.9999)?;
        Some(next.subsegment(0.0..0.5).as_path_el())
    };
    runs().flat_map(|run| run.iter().copied().chain(overlap(run))).collect()
}
