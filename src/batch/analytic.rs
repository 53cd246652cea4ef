//! Shapes that a formula describes: discs, rings, sectors, arcs and rectangles.

use std::f32::consts::{PI, TAU};

use bytemuck::Pod;
use glam::Vec2;

use super::{
    Batch, Requirements,
    encoder::{PrimitiveDesc, copy_for_cold_call, is_valid},
};
use crate::{
    picking::PickGeometry,
    shader_interface::{
        ArcRecord, Features, Kind, RectRecord, RectWithCornersRecord, RingRecord, ShadowRecord, SpriteRecord,
        TriangleRecord, word_count,
    },
    types::{Color, Corners, Length, Plane},
};

/// The most quads in the strip along a hollow shape.
const MAX_STRIP_QUADS: u32 = 32;

/// A start angle and a sweep of at most one turn.
#[derive(Clone, Copy)]
struct Angles {
    start: f32,
    sweep: f32,
}

impl Angles {
    /// `None` if nothing is to be drawn.
    #[inline]
    fn new(start: f32, sweep: f32) -> Option<Self> {
        let is_valid = start.is_finite() && sweep.is_finite() && sweep != 0.0;
        is_valid.then(|| Self {
            // The vertex stage reduces a small angle precisely enough, and a remainder is slow.
            start: if start.abs() < 64.0 { start } else { start % TAU },
            // 360 degrees may be rounded to just under a turn.
            sweep: if sweep.abs() >= TAU - 1e-5 { TAU.copysign(sweep) } else { sweep },
        })
    }

    #[inline]
    fn to_record(self, radius: f32, width: f32) -> ArcRecord {
        let half_sweep = 0.5 * self.sweep;
        ArcRecord {
            radius,
            width,
            axis_angle: self.start + if half_sweep.abs() >= PI { 0.0 } else { half_sweep },
            half_sweep,
        }
    }
}

impl Batch {
    /// A filled circle.
    #[inline(always)]
    pub fn disc(&mut self, at: impl Into<Plane>, radius: impl Into<Length>, color: Color) {
        let plane = at.into();
        let radius = plane.measure(radius.into());
        if is_valid(&plane, [radius.value()]) {
            let desc = PrimitiveDesc::new(Kind::Disc, Features::DISCS, color)
                .with_radius(radius)
                .with_requirements(Requirements::of_radius(radius));
            self.encode_filled(&plane, desc, radius, radius.value(), || {
                PickGeometry::Ellipse(Vec2::splat(radius.value()))
            });
        }
    }

    /// A filled ellipse with these two radii.
    #[inline]
    pub fn ellipse(&mut self, at: impl Into<Plane>, radii: Vec2, color: Color) {
        let plane = at.into();
        if is_valid(&plane, radii.to_array()) {
            let radius = plane.length(radii.max_element());
            let desc = PrimitiveDesc::new(Kind::Ellipse, Features::CONICS, color).with_radius(radius);
            self.encode_filled(&plane, desc, radius, radii, || PickGeometry::Ellipse(radii));
        }
    }

    /// A filled rectangle, centred on the plane's origin. Corner radii are clamped to fit.
    #[inline(always)]
    pub fn rect(
        &mut self,
        at: impl Into<Plane>,
        size: Vec2,
        corner_radius: impl Into<Corners>,
        color: Color,
    ) {
        let (plane, half_size) = (at.into(), 0.5 * size);
        let bounding_radius = plane.length(half_size.element_sum());
        let clamp_radius = |radius: f32| radius.min(half_size.min_element());
        match corner_radius.into() {
            Corners::All(radius) if is_valid(&plane, [size.x, size.y, radius]) => {
                let (features, radius) =
                    (Features::RECTS | Features::BOXES.when(radius > 0.0), clamp_radius(radius));
                let desc = PrimitiveDesc::new(Kind::Rect, features, color).with_radius(bounding_radius);
                let make_pick_geometry = || PickGeometry::Rect { half_size, radii: [radius; 4] };
                self.encode_filled(
                    &plane,
                    desc,
                    bounding_radius,
                    RectRecord { half_size, radius },
                    make_pick_geometry,
                );
            }
            Corners::Each(radii) if is_valid(&plane, size.to_array()) && is_valid(&plane, radii) => {
                let desc = PrimitiveDesc::new(Kind::RectWithCorners, Features::CONICS, color)
                    .with_radius(bounding_radius);
                let radii = radii.map(clamp_radius);
                let make_pick_geometry = || PickGeometry::Rect { half_size, radii };
                self.encode_filled(
                    &plane,
                    desc,
                    bounding_radius,
                    RectWithCornersRecord { half_size, radii },
                    make_pick_geometry,
                );
            }
            _ => {}
        }
    }

    /// The soft shadow of a rounded rectangle. `blur` is the Gaussian's standard deviation, which is half of
    /// a CSS blur radius. It has no border, and a pick sees the rectangle.
    pub fn shadow(
        &mut self,
        at: impl Into<Plane>,
        size: Vec2,
        corner_radius: f32,
        blur: impl Into<Length>,
        color: Color,
    ) {
        let (plane, half_size) = (at.into(), 0.5 * size);
        let blur = plane.measure(blur.into());
        if is_valid(&plane, [size.x, size.y, corner_radius, blur.value()]) {
            let radius = corner_radius.min(half_size.min_element());
            let desc = PrimitiveDesc::new(Kind::Shadow, Features::CONICS, color)
                .with_radius(plane.length(half_size.element_sum()))
                .with_width(blur.scaled(5.0))
                .into_stroke();
            let record = ShadowRecord { half_size, radius, sigma: blur.value() };
            self.encode_shape(&plane, desc, record, || PickGeometry::Rect { half_size, radii: [radius; 4] });
        }
    }

    /// A filled disc with a hole. `inner` is in the unit of `outer`.
    #[inline]
    pub fn annulus(&mut self, at: impl Into<Plane>, outer: impl Into<Length>, inner: f32, color: Color) {
        self.sector(at, outer, inner, 0.0, TAU, color);
    }

    /// A filled slice of a disc or an annulus, with straight ends. Angles are radians.
    pub fn sector(
        &mut self,
        at: impl Into<Plane>,
        outer: impl Into<Length>,
        inner: f32,
        start: f32,
        sweep: f32,
        color: Color,
    ) {
        let plane = at.into();
        let radius = plane.measure(outer.into());
        let outer = radius.value();
        let Some(angles @ Angles { start, sweep }) = Angles::new(start, sweep) else { return };
        if is_valid(&plane, [outer, inner]) && inner < outer {
            let quad_count = if inner > 0.5 * outer { self.count_strip_quads(&plane, radius) } else { 1 };
            let desc = PrimitiveDesc {
                quad_count,
                ..PrimitiveDesc::new(Kind::Sector, Features::CONICS, color)
                    .with_requirements(Requirements::of_radius(radius))
                    .with_radius(radius)
            };
            let record = angles.to_record(0.5 * outer + 0.5 * inner, outer - inner);
            self.encode_shape(&plane, desc, record, || PickGeometry::Sector { outer, inner, start, sweep });
        }
    }

    /// A circle's outline, exactly `width` wide and centred on `radius`.
    #[inline]
    pub fn ring(
        &mut self,
        at: impl Into<Plane>,
        radius: impl Into<Length>,
        width: impl Into<Length>,
        color: Color,
    ) {
        let plane = at.into();
        let (radius, width) = (plane.measure(radius.into()), plane.measure(width.into()));
        let record = RingRecord { radius: radius.value(), width: width.value() };
        if is_valid(&plane, [record.radius, record.width]) && record.width > 0.0 {
            let desc = PrimitiveDesc::new(Kind::Ring, Features::BOXES, color)
                .with_radius(radius)
                .with_width(width)
                .with_requirements(Requirements::of_radius(radius))
                .into_stroke();
            let desc = PrimitiveDesc { quad_count: self.count_strip_quads(&plane, radius), ..desc };
            self.encode_shape(&plane, desc, record, || PickGeometry::Arc {
                radius: record.radius,
                width,
                start: 0.0,
                sweep: TAU,
            });
        }
    }

    /// A part of a ring, with the style's caps. Angles are radians.
    pub fn arc(
        &mut self,
        at: impl Into<Plane>,
        radius: impl Into<Length>,
        start: f32,
        sweep: f32,
        width: impl Into<Length>,
        color: Color,
    ) {
        let desc = PrimitiveDesc::new(Kind::Arc, Features::CONICS, color).into_stroke();
        self.encode_arc(&at.into(), desc, radius.into(), Angles::new(start, sweep), width.into());
    }

    /// The area of an [`arc`](Self::arc) as a filled shape, with a border round it.
    pub fn arc_band(
        &mut self,
        at: impl Into<Plane>,
        radius: impl Into<Length>,
        start: f32,
        sweep: f32,
        width: impl Into<Length>,
        color: Color,
    ) {
        let desc = PrimitiveDesc::new(Kind::Arc, Features::CONICS, color);
        self.encode_arc(&at.into(), desc, radius.into(), Angles::new(start, sweep), width.into());
    }

    #[inline(always)]
    fn encode_arc(
        &mut self,
        plane: &Plane,
        desc: PrimitiveDesc,
        radius: Length,
        angles: Option<Angles>,
        width: Length,
    ) {
        let (radius, width) = (plane.measure(radius), plane.measure(width));
        let Some(angles @ Angles { start, sweep }) = angles else { return };
        if is_valid(plane, [radius.value(), width.value()]) && width.value() > 0.0 {
            let desc = PrimitiveDesc {
                quad_count: self.count_strip_quads(plane, radius),
                ..desc
                    .with_radius(radius)
                    .with_width(width)
                    .with_requirements(Requirements::of_radius(radius))
            };
            let record = angles.to_record(radius.value(), width.value());
            self.encode_shape(plane, desc, record, || PickGeometry::Arc {
                radius: record.radius,
                width,
                start,
                sweep,
            });
        }
    }

    /// A canvas's rectangle of texels. The caller has set the texture.
    #[inline(always)]
    pub(crate) fn encode_sprite(&mut self, plane: &Plane, record: SpriteRecord, tint: Color) {
        let SpriteRecord { start, end, start_texel, end_texel, angle, .. } = record;
        let radius = (start.abs() + end.abs()).element_sum();
        let has_area = (end - start).element_product() != 0.0;
        if has_area
            && is_valid(plane, [radius, angle.abs(), (end_texel - start_texel).abs().element_sum()])
            && self.reserve_words(plane, word_count::<SpriteRecord>() + 1)
        {
            let desc = PrimitiveDesc::new(Kind::Sprite, Features::SPRITES, tint).with_radius(radius.into());
            let desc = if angle == 0.0 {
                desc.with_bounds(plane, [start.min(end), start.max(end)], 0.0.into())
            } else {
                desc
            };
            self.write_placed(plane, desc, record);
        }
    }

    /// A canvas's hard-edged triangle, which shares its edges exactly with adjacent ones.
    #[inline(always)]
    pub(crate) fn encode_triangle(&mut self, plane: &Plane, [a, b, c]: [Vec2; 3], color: Color) {
        if is_valid(plane, [(a.abs() + b.abs() + c.abs()).element_sum()])
            && self.reserve_words(plane, word_count::<TriangleRecord>() + 1)
        {
            let desc = PrimitiveDesc::new(Kind::Triangle, Features::SPRITES, color).into_stroke();
            self.write_placed(
                plane,
                desc.with_bounds(plane, [a.min(b).min(c), a.max(b).max(c)], 0.0.into()),
                TriangleRecord { a, b, c },
            );
        }
    }

    /// As `encode_shape`, but a shape with no fill is drawn as a strip.
    #[inline(always)]
    fn encode_filled<T: Pod>(
        &mut self,
        plane: &Plane,
        desc: PrimitiveDesc,
        radius: Length,
        geometry: T,
        make_pick_geometry: impl FnOnce() -> PickGeometry,
    ) {
        if self.state.style.fill.alpha == 0.0 {
            self.encode_hollow(
                copy_for_cold_call(plane),
                copy_for_cold_call(&desc),
                radius,
                geometry,
                make_pick_geometry(),
            );
        } else {
            self.encode_shape(plane, desc, geometry, make_pick_geometry);
        }
    }

    #[inline(never)]
    fn encode_hollow<T: Pod>(
        &mut self,
        plane: Plane,
        desc: PrimitiveDesc,
        radius: Length,
        geometry: T,
        pick_geometry: PickGeometry,
    ) {
        let max_quads = if matches!(pick_geometry, PickGeometry::Rect { .. }) { 4 } else { MAX_STRIP_QUADS };
        let quad_count = self.count_strip_quads(&plane, radius).min(max_quads);
        let desc = PrimitiveDesc { quad_count, ..desc.with_requirements(Requirements::of(Features::BOXES)) };
        self.encode_shape(&plane, desc, geometry, || pick_geometry);
    }

    /// The quads to provide for the strip round a hole. The vertex stage uses as many as are worthwhile.
    #[inline]
    fn count_strip_quads(&mut self, plane: &Plane, radius: Length) -> u32 {
        match self.estimate_pixels(plane, radius) {
            Some(pixels) if pixels < 24.0 => 1,
            Some(pixels) => (4.0 + 1.5 * pixels.sqrt()).min(MAX_STRIP_QUADS as f32) as u32,
            None => self.quad_budget.take_for_unknown_size(MAX_STRIP_QUADS),
        }
    }
}
