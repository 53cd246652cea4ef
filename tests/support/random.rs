//! Seeded shapes, styles and cameras.

use ash_shapes::{glam::*, kurbo::BezPath, *};
use fastrand::Rng;

pub struct Random {
    pub rng: Rng,
    /// The share of numbers that are extreme.
    pub hostility: f32,
}

const EXTREMES: [f32; 14] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    1e38,
    -1e38,
    1e19,
    -1e9,
    1e6,
    1e-20,
    1e-42,
    -1e-42,
    0.0,
    -1.0,
];

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), hostility: 0.0 }
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.rng.f32() < share
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        if self.chance(self.hostility) { self.one_of(&EXTREMES) } else { low + (high - low) * self.rng.f32() }
    }

    pub fn vec2(&mut self, low: f32, high: f32) -> Vec2 {
        vec2(self.between(low, high), self.between(low, high))
    }

    pub fn vec3(&mut self, reach: f32) -> Vec3 {
        self.vec2(-reach, reach).extend(self.between(-reach, reach))
    }

    pub fn color(&mut self) -> Color {
        self.rng.u32(..).to_le_bytes().into()
    }

    pub fn rect(&mut self, reach: f32) -> Rect {
        Rect::new(
            self.between(-0.2 * reach, reach),
            self.between(-0.2 * reach, reach),
            self.between(0.0, reach),
            self.between(0.0, reach),
        )
    }

    /// In world units, or as many px as `pixels` times that.
    pub fn length(&mut self, low: f32, high: f32, pixels: f32) -> Length {
        let value = self.between(low, high);
        if self.chance(0.4) { px(value * pixels) } else { value.into() }
    }

    /// Lines and curves from `low` to `high`.
    pub fn path(&mut self, low: f32, high: f32) -> BezPath {
        let mut path = BezPath::new();
        for _ in 0..self.rng.u32(1..3) {
            path.move_to(<(f32, f32)>::from(self.vec2(low, high)));
            for _ in 0..self.rng.u32(2..6) {
                let [a, b, c] = [(); 3].map(|()| <(f32, f32)>::from(self.vec2(low, high)));
                match self.rng.u32(..3) {
                    0 => path.line_to(a),
                    1 => path.quad_to(a, b),
                    _ => path.curve_to(a, b, c),
                }
            }
            if self.chance(0.5) {
                path.close_path();
            }
        }
        path
    }

    /// About `unit` in radius, where `unit` is some 30 px.
    pub fn geometry(&mut self, unit: f32) -> Geometry {
        let pixels = 30.0 / unit;
        let (radius, width) =
            (self.length(0.4 * unit, 1.6 * unit, pixels), self.length(0.1 * unit, 0.35 * unit, pixels));
        let (inner, start, sweep) = (
            radius.value() * self.between(0.1, 0.85),
            self.between(-7.0, 7.0),
            self.between(0.3, 7.0) * self.one_of(&[-1.0, 1.0]),
        );
        let (size, [a, b]) =
            (self.vec2(0.6 * unit, 3.0 * unit), [self.vec3(1.5 * unit), self.vec3(1.5 * unit)]);
        let count = self.one_of(&[3, 4, 6, 14]);
        let space: Vec<Vec3> = (0..count).map(|_| self.vec3(1.5 * unit)).collect();
        let (points, ends) =
            (space.iter().map(|point| point.truncate()).collect(), self.one_of(&[Ends::Open, Ends::Closed]));
        match self.rng.u32(..17) {
            0 => Geometry::Disc { radius },
            1 => Geometry::Annulus { outer: radius, inner },
            2 => Geometry::Sector { outer: radius, inner: self.one_of(&[0.0, inner]), start, sweep },
            3 => Geometry::ArcBand { radius, start, sweep, width },
            4 => Geometry::Ellipse { radii: 0.5 * size },
            5 => Geometry::Rect { size, corner_radius: self.between(0.0, unit).into() },
            6 => Geometry::Rect { size, corner_radius: [(); 4].map(|()| self.between(0.0, unit)).into() },
            7 => Geometry::Polygon { points, rounding: self.one_of(&[0.0, 0.15 * unit]) },
            8 => Geometry::Capsule { a, b, radius: width },
            9 => Geometry::Ring { radius, width },
            10 => Geometry::Arc { radius, start, sweep, width },
            11 => Geometry::Line { a, b, width },
            12 => Geometry::Polyline { points, colors: None, ends, width },
            13 => Geometry::SpacePolyline { points: space.into(), colors: None, ends, width },
            14 => Geometry::WireBox { size: size.extend(size.x), width },
            15 => Geometry::FilledPath {
                path: self.path(-1.5 * unit, 1.5 * unit).into(),
                rule: self.one_of(&[FillRule::NonZero, FillRule::EvenOdd]),
            },
            _ => Geometry::StrokedPath { path: self.path(-1.5 * unit, 1.5 * unit).into(), width },
        }
    }

    /// Near the origin, and never seen edge-on from +Z.
    pub fn plane(&mut self, unit: f32) -> Plane {
        let origin = self.vec3(0.5 * unit);
        let plane = match self.rng.u32(..5) {
            0 => origin.truncate().into(),
            1 => Plane::xy(origin.truncate(), self.between(-4.0, 4.0)),
            2 => Plane::billboard(origin),
            3 => Plane::rotation(origin, Quat::from_scaled_axis(self.vec3(0.4))),
            _ => Plane::normal(origin, self.vec2(-0.6, 0.6).extend(self.one_of(&[-1.0, 1.0]))),
        };
        if self.chance(0.2) { plane.offset(self.vec2(-0.5 * unit, 0.5 * unit)) } else { plane }
    }

    /// The parts that move ink.
    pub fn solid_style(&mut self) -> Style {
        let border = self.between(1.0, 6.0);
        Style::default()
            .with_border_width(self.one_of(&[0.0, border]))
            .with_border_align(self.one_of(&[BorderAlign::Inside, BorderAlign::Center, BorderAlign::Outside]))
            .with_cap(self.one_of(&[Cap::Round, Cap::Butt, Cap::Square]))
            .with_join(self.one_of(&[Join::Round, Join::Miter, Join::Bevel]))
    }

    /// Every field, but for textures and shaders.
    pub fn any_style(&mut self) -> Style {
        let mut style =
            self.solid_style().with_miter_limit(self.between(1.0, 8.0)).with_opacity(self.between(0.2, 1.0));
        style.fill =
            Fill { color: self.chance(0.5).then(|| self.color()), alpha: self.between(-0.2, 1.0).max(0.0) };
        (style.intensity, style.depth_bias, style.depth_fade) =
            (self.between(0.5, 2.0), self.between(0.0, 2.0), self.between(-1.0, 1.0));
        (style.depth_test, style.screen, style.anti_alias) =
            (self.chance(0.3), self.chance(0.2), self.chance(0.8));
        style.blend = self.one_of(&[Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::Multiply]);
        style.region = self.chance(0.1).then(|| self.rect(60.0));
        if self.chance(0.3) {
            style.glow = Glow {
                width: self.between(0.0, 9.0),
                color: None,
                strength: self.between(0.0, 1.0),
                additive: self.chance(0.5),
            };
        }
        if self.chance(0.3) {
            style.dash = Dash {
                length: self.between(0.0, 9.0),
                gap: self.between(0.0, 9.0),
                phase: self.between(-9.0, 9.0),
            };
        }
        let shape_from_gradient = Affine2::from_scale_angle_translation(
            self.vec2(1.0, 30.0),
            self.between(0.0, 6.0),
            self.vec2(-9.0, 9.0),
        );
        let shapes = [
            GradientShape::Linear { direction: self.vec2(-1.0, 1.0) },
            GradientShape::Radial,
            GradientShape::Conic { start: self.between(0.0, 6.0) },
            GradientShape::PlacedLinear { shape_from_gradient },
            GradientShape::PlacedRadial {
                shape_from_gradient,
                focus: self.vec2(-1.0, 1.0),
                focal_radius: self.between(0.0, 1.0),
            },
        ];
        style.gradient = self.chance(0.3).then(|| Gradient::new(self.color(), self.one_of(&shapes)));
        style
    }

    pub fn transform(&mut self, unit: f32) -> Affine3A {
        let stretch = (self.vec2(0.7, 1.4) * self.one_of(&[Vec2::ONE, vec2(-1.0, 1.0)])).extend(1.0);
        let turn = Quat::from_rotation_z(self.between(-4.0, 4.0));
        let moved = Affine3A::from_scale_rotation_translation(
            self.one_of(&[Vec3::ONE, stretch]),
            turn,
            self.vec3(0.3 * unit),
        );
        self.one_of(&[Affine3A::IDENTITY, moved])
    }

    /// Looks at the origin from roughly +Z, where one unit is some 30 px.
    pub fn view(&mut self, size: u32) -> View {
        use camera::rh::{proj::vulkan, view::look_at_mat4};
        let (side, half) = (size as f32, size as f32 / 60.0);
        let eye = self.one_of(&[Vec2::ZERO, Vec2::ONE]) * self.vec2(-2.5, 2.5);
        let fov = 2.0 * (half / 8.0).atan();
        let projections = [
            vulkan::perspective(fov, 1.0, 0.1, 100.0),
            vulkan::perspective_infinite_reverse(fov, 1.0, 0.1),
            vulkan::orthographic(-half, half, -half, half, 0.1, 50.0),
        ];
        let viewport =
            self.one_of(&[super::viewport(0.0, 0.0, side, side), super::viewport(0.0, side, side, -side)]);
        View::new(look_at_mat4(eye.extend(8.0), Vec3::ZERO, Vec3::Y), self.one_of(&projections), viewport)
            .with_scale(self.one_of(&[1.0, 1.0, 1.5]))
    }
}
