//! Shapes as plain values, for scenes that are stored and not called.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::Batch;
use crate::{
    geometry::Path,
    style::{DashPattern, Ends, FillRule, GradientStops, Style},
    types::{Color, Corners, Length, Plane, builders},
};

/// Any one shape with its style: a component for an ECS. Clones share their points.
///
/// ```
/// # use ash_shapes::{*, glam::*};
/// # let gpu = Headless::new(64, 64, ash::vk::Format::R8G8B8A8_UNORM)?;
/// # let (mut batch, entity) = (gpu.renderer().batch(), 7);
/// let marker = Shape::new(Geometry::Ring { radius: 1.0.into(), width: px(2.0) }, Color::CYAN)
///     .with_plane(Plane::normal(Vec3::ZERO, Vec3::Y));
/// batch.shape(&marker, Affine3A::from_translation(vec3(4.0, 0.0, 2.0)), Some(entity));
/// # Ok::<(), Error>(())
/// ```
#[non_exhaustive]
#[derive(Clone, Debug)]
pub struct Shape {
    /// What it is.
    pub geometry: Geometry,
    /// Where it lies before the entity's transform. Lines, capsules and space polylines have no plane.
    pub plane: Plane,
    /// The call's colour.
    pub color: Color,
    /// How it looks.
    pub style: Style,
    /// See [`Batch::set_gradient_stops`].
    pub gradient_stops: Option<GradientStops>,
    /// See [`Batch::set_dash_pattern`].
    pub dash_pattern: Option<DashPattern>,
}

/// The arguments of each of [`Batch`]'s calls, under the same names. Points take the call's colour unless
/// there is a list of `colors`.
#[expect(missing_docs, reason = "the calls document them")]
#[non_exhaustive]
#[derive(Clone, Debug)]
pub enum Geometry {
    Disc {
        radius: Length,
    },
    Annulus {
        outer: Length,
        inner: f32,
    },
    Sector {
        outer: Length,
        inner: f32,
        start: f32,
        sweep: f32,
    },
    ArcBand {
        radius: Length,
        start: f32,
        sweep: f32,
        width: Length,
    },
    Ellipse {
        radii: Vec2,
    },
    Rect {
        size: Vec2,
        corner_radius: Corners,
    },
    Shadow {
        size: Vec2,
        corner_radius: f32,
        blur: Length,
    },
    Polygon {
        points: Arc<[Vec2]>,
        rounding: f32,
    },
    Capsule {
        a: Vec3,
        b: Vec3,
        radius: Length,
    },
    Ring {
        radius: Length,
        width: Length,
    },
    Arc {
        radius: Length,
        start: f32,
        sweep: f32,
        width: Length,
    },
    Line {
        a: Vec3,
        b: Vec3,
        width: Length,
    },
    Polyline {
        points: Arc<[Vec2]>,
        colors: Option<Arc<[Color]>>,
        ends: Ends,
        width: Length,
    },
    SpacePolyline {
        points: Arc<[Vec3]>,
        colors: Option<Arc<[Color]>>,
        ends: Ends,
        width: Length,
    },
    WireBox {
        size: Vec3,
        width: Length,
    },
    FilledPath {
        path: Path,
        rule: FillRule,
    },
    StrokedPath {
        path: Path,
        width: Length,
    },
    #[cfg(feature = "text")]
    Text {
        text: Arc<str>,
        size: Length,
        style: crate::text::TextStyle,
    },
}

impl Shape {
    /// In the XY plane, with the default style.
    pub fn new(geometry: Geometry, color: Color) -> Self {
        Self {
            geometry,
            plane: Vec2::ZERO.into(),
            color,
            style: Style::default(),
            gradient_stops: None,
            dash_pattern: None,
        }
    }

    builders! {
        with_plane => plane: Plane,
        with_style => style: Style,
        with_gradient_stops => gradient_stops: GradientStops,
        with_dash_pattern => dash_pattern: DashPattern,
    }
}

impl Batch {
    /// Draws a stored shape in its own style, under `transform` and then the batch's. The batch's state is left
    /// as it was.
    pub fn shape(&mut self, shape: &Shape, transform: Affine3A, tag: Option<u64>) {
        self.scoped(|batch| {
            batch.set_style(shape.style);
            batch.set_gradient_stops(shape.gradient_stops.as_ref());
            batch.set_dash_pattern(shape.dash_pattern.as_ref());
            batch.compose_transform(transform);
            batch.set_tag(tag);
            batch.geometry(shape.plane, &shape.geometry, shape.color);
        });
    }

    fn geometry(&mut self, at: Plane, geometry: &Geometry, color: Color) {
        fn colored<'a, P: Copy>(
            points: &'a [P],
            colors: &'a [Color],
            rest: Color,
        ) -> impl Iterator<Item = (P, Color)> + 'a {
            points.iter().copied().zip(colors.iter().copied().chain(std::iter::repeat(rest)))
        }
        match *geometry {
            Geometry::Disc { radius } => self.disc(at, radius, color),
            Geometry::Annulus { outer, inner } => self.annulus(at, outer, inner, color),
            Geometry::Sector { outer, inner, start, sweep } => {
                self.sector(at, outer, inner, start, sweep, color)
            }
            Geometry::ArcBand { radius, start, sweep, width } => {
                self.arc_band(at, radius, start, sweep, width, color)
            }
            Geometry::Ellipse { radii } => self.ellipse(at, radii, color),
            Geometry::Rect { size, corner_radius } => self.rect(at, size, corner_radius, color),
            Geometry::Shadow { size, corner_radius, blur } => {
                self.shadow(at, size, corner_radius, blur, color)
            }
            Geometry::Polygon { ref points, rounding } => self.polygon(at, points, rounding, color),
            Geometry::Capsule { a, b, radius } => self.capsule(a, b, radius, color),
            Geometry::Ring { radius, width } => self.ring(at, radius, width, color),
            Geometry::Arc { radius, start, sweep, width } => self.arc(at, radius, start, sweep, width, color),
            Geometry::Line { a, b, width } => self.line(a, b, width, color),
            Geometry::Polyline { ref points, ref colors, ends, width } => match colors {
                Some(colors) => self.colored_polyline(at, colored(points, colors, color), ends, width),
                None => self.polyline_from(at, points.iter().copied(), ends, width, color),
            },
            Geometry::SpacePolyline { ref points, ref colors, ends, width } => match colors {
                Some(colors) => self.colored_space_polyline(colored(points, colors, color), ends, width),
                None => self.space_polyline_from(points.iter().copied(), ends, width, color),
            },
            Geometry::WireBox { size, width } => self.wire_box(at, size, width, color),
            Geometry::FilledPath { ref path, rule } => self.fill_path(at, path, rule, color),
            Geometry::StrokedPath { ref path, width } => self.stroke_path(at, path, width, color),
            #[cfg(feature = "text")]
            Geometry::Text { ref text, size, ref style } => {
                self.text_style_mut().clone_from(style);
                self.text(at, text, size, color);
            }
        }
    }
}
