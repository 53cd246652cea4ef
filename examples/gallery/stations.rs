//! What stands on each pedestal.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use ash_shapes::{glam::*, *};

use crate::common::Gpu;

const GOLD: Color = Color::hex(0xffd166);
const PINK: Color = Color::hex(0xff5c9d);
const SKY: Color = Color::hex(0x4cc9ff);
const MINT: Color = Color::hex(0x5cf2b8);

pub struct Props {
    tiles: Texture,
    chevrons: Texture,
    plasma: FillShader,
    flower: Path,
    screen: RenderTexture,
    set: (MeshBatch, Batch),
}

fn painted(renderer: &Renderer, texel: impl Fn(Vec2) -> Color) -> Result<Texture> {
    let texels: Vec<Color> = (0..128 * 128)
        .map(|index| texel((uvec2(index % 128, index / 128).as_vec2() + 0.5) / 128.0))
        .collect();
    renderer.texture(TextureDesc::new(128, 128).with_mipmaps(true), bytemuck::cast_slice(&texels))
}

impl Props {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let renderer = gpu.renderer();
        let mut petals = kurbo::BezPath::new();
        let polar = |angle: f32, radius: f32| <(f32, f32)>::from(Vec2::from_angle(angle) * radius);
        petals.move_to(polar(0.0, 0.45));
        for angle in (0..5_u8).map(|petal| f32::from(petal) * 2.0 * TAU / 5.0) {
            petals.curve_to(
                polar(angle + 0.75, 2.3),
                polar(angle + 0.8 * PI - 0.75, 2.3),
                polar(angle + 0.8 * PI, 0.45),
            );
        }
        petals.close_path();
        Ok(Self {
            tiles: painted(renderer, |uv| {
                GOLD.lerp(PINK, uv.y)
                    .lerp(Color::hex(0x30104a), 0.7 * ((uv * 6.0).floor().element_sum() % 2.0))
            })?,
            chevrons: painted(renderer, |uv| {
                MINT.with_alpha((255.0 * (uv.x + (uv.y - 0.5).abs()).fract().powi(2)) as u8)
            })?,
            plasma: renderer.fill_shader(include_bytes!("plasma.fill"))?,
            flower: petals.into(),
            screen: gpu.render_texture(384, 256)?,
            set: (renderer.mesh_batch(), renderer.batch()),
        })
    }

    /// Draws what the second camera sees.
    pub fn film(&mut self, frame: &mut Painter, time: f32) -> Result<()> {
        let (meshes, batch) = &mut self.set;
        meshes.clear();
        meshes.set_lights(&[
            Light::ambient(Color::hex(0x404060)),
            Light::directional(Color::WHITE, vec3(1.0, -1.0, -0.6)),
        ]);
        meshes.set_color(Color::hex(0xff9e6b));
        meshes.sphere(1.0);
        batch.clear();
        batch.style_mut().depth_test = true;
        for radius in [1.45, 1.7, 1.95] {
            batch.ring(Plane::normal(Vec3::ZERO, vec3(0.3, 1.0, 0.1)), radius, 0.16, GOLD.with_alpha(200));
        }
        let view = View::perspective(
            Vec2::from_angle(0.4 * time).extend(0.15).xzy() * 5.5,
            Vec3::ZERO,
            0.6,
            384,
            256,
        );
        frame.render_to(&self.screen, |frame| {
            frame.set_background(Color::hex(0x141033));
            frame.draw_meshes(&view, meshes).and(frame.draw(&view, batch))
        })
    }
}

pub struct Stand<'a> {
    pub batch: &'a mut Batch,
    pub meshes: &'a mut MeshBatch,
    pub props: &'a Props,
    pub foot: Vec3,
    pub color: Color,
    pub time: f32,
}

impl Stand<'_> {
    fn middle(&self) -> Vec3 {
        self.foot + 1.7 * Vec3::Y
    }

    /// An easel that leans back, and sways.
    fn at(&self, x: f32, y: f32) -> Plane {
        let turn = Quat::from_rotation_y(0.25 * (0.6 * self.time + self.foot.x).sin())
            * Quat::from_rotation_x(-0.45);
        Plane::rotation(self.middle(), turn).offset(vec2(x, y))
    }

    fn style(&mut self) -> &mut Style {
        self.batch.style_mut()
    }

    fn pillar(&mut self) {
        self.meshes.set_transform(Affine3A::from_rotation_translation(
            Quat::from_rotation_y(0.6),
            self.foot + 1.4 * Vec3::Y,
        ));
        self.meshes.set_color(Color::hex(0x66739e));
        self.meshes.cuboid(vec3(0.8, 2.8, 0.8));
    }
}

type Station = (&'static str, u32, fn(&mut Stand));

pub const STATIONS: [Station; 15] = [
    ("Textures", 0xffb066, textures),
    ("Scrolling", 0x5cf2b8, scrolling),
    ("Shader fill", 0xc77dff, shader_fill),
    ("Second camera", 0xff9e6b, second_camera),
    ("Overlay", 0xff5c9d, overlay),
    ("Space polylines", 0x4cc9ff, space_polylines),
    ("Paths", 0xff5c9d, paths),
    ("Depth fade", 0x5cf2b8, depth_fade),
    ("Text", 0xffd166, text),
    ("Billboards", 0x8f9bff, billboards),
    ("Shapes", 0x4cc9ff, shapes),
    ("Caps and joins", 0xffd166, strokes),
    ("Glow", 0xff5c9d, glow),
    ("Dashes", 0x5cf2b8, dashes),
    ("Gradients", 0xc77dff, gradients),
];

fn shapes(s: &mut Stand) {
    s.style().fill = Fill { color: None, alpha: 0.35 };
    s.batch.disc(s.at(-1.1, 0.6), 0.45, SKY);
    s.batch.rect(s.at(0.0, 0.6), Vec2::splat(0.85), [0.35, 0.05, 0.35, 0.05], GOLD);
    s.batch.sector(s.at(1.1, 0.6), 0.47, 0.0, 0.6, 5.0, PINK);
    s.batch.annulus(s.at(-1.1, -0.55), 0.45, 0.24, MINT);
    let star = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9_u8].map(|point| {
        Vec2::from_angle(FRAC_PI_2 + 0.1 * TAU * f32::from(point)) * [0.48, 0.21][usize::from(point % 2)]
    });
    s.batch.polygon(s.at(0.0, -0.58), &star, 0.04, Color::hex(0xc77dff));
    s.batch.ellipse(s.at(1.1, -0.55), vec2(0.5, 0.3), SKY);
}

fn strokes(s: &mut Stand) {
    let zigzag = [vec2(-1.3, -0.2), vec2(-0.65, 0.25), vec2(0.0, -0.2), vec2(0.65, 0.25), vec2(1.3, -0.2)];
    for (y, cap, join, color) in [
        (0.75, Cap::Round, Join::Round, GOLD),
        (0.0, Cap::Square, Join::Miter, PINK),
        (-0.75, Cap::Butt, Join::Bevel, SKY),
    ] {
        (s.style().cap, s.style().join) = (cap, join);
        s.batch.polyline(s.at(0.0, y), &zigzag, 0.26, color.with_alpha(215));
    }
}

fn glow(s: &mut Stand) {
    s.style().glow = Glow { width: 26.0, color: Some(PINK.with_alpha(190)), strength: 1.0, additive: true };
    s.batch.ring(s.at(0.0, 0.0), 1.2, px(3.0), Color::hex(0xffe3ef));
    s.style().glow.color = Some(SKY.with_alpha(190));
    let corners = [0.0, 1.0, 2.0].map(|corner| Vec2::from_angle(0.5 * s.time + corner * TAU / 3.0) * 0.8);
    s.batch.closed_polyline(s.at(0.0, 0.0), &corners, px(3.0), Color::hex(0xe3f6ff));
}

fn dashes(s: &mut Stand) {
    (s.style().dash, s.style().fill.alpha) = (Dash { length: 14.0, gap: 8.0, phase: 20.0 * s.time }, 0.12);
    s.batch.rect(s.at(0.0, 0.0), vec2(2.9, 2.3), 0.45, s.color);
    s.style().dash = Dash { length: 4.0, gap: 5.0, phase: -12.0 * s.time };
    s.batch.ring(s.at(0.0, 0.0), 0.75, 0.24, s.color);
    s.style().dash = Dash::default();
    s.batch.arc(s.at(0.0, 0.0), 0.36, s.time, 4.4, 0.12, GOLD);
}

fn gradients(s: &mut Stand) {
    s.style().border_width = 0.0;
    s.style().gradient = Some(Gradient::conic(s.color, s.time));
    s.batch.scoped(|batch| {
        let hues = [(0.0, PINK), (0.25, GOLD), (0.5, MINT), (0.7, SKY), (0.85, s.color), (1.0, PINK)];
        batch.set_gradient_stops(Some(&GradientStops::new(hues)));
        batch.annulus(Plane::billboard(s.foot + 1.7 * Vec3::Y), 1.25, 0.85, Color::WHITE);
    });
    s.style().gradient = Some(Gradient::linear(GOLD, Vec2::ONE));
    s.batch.rect(Plane::billboard(s.middle()), Vec2::splat(1.05), 0.28, Color::hex(0x9d2dff));
}

fn space_polylines(s: &mut Stand) {
    let (middle, turn) = (s.middle(), Quat::from_rotation_y(0.4 * s.time) * Quat::from_rotation_x(0.3));
    s.batch.wire_box(Plane::rotation(middle, turn), Vec3::splat(2.0), px(1.0), s.color.with_alpha(150));
    let knot = (0..160_u8).map(|step| f32::from(step) * TAU / 160.0).map(|t| {
        let point =
            (Vec2::from_angle(2.0 * t) * (0.68 + 0.3 * (3.0 * t).cos())).extend(0.5 * (3.0 * t).sin());
        (middle + turn * point, SKY.lerp(PINK, 0.5 + 0.5 * (3.0 * t).sin()))
    });
    s.batch.colored_space_polyline(knot, Ends::Closed, 0.11);
}

fn paths(s: &mut Stand) {
    (s.style().gradient, s.style().fill) = (Some(Gradient::radial(Color::hex(0x7a1fd9))), Fill::color(GOLD));
    s.style().border_width = 1.5;
    s.batch.fill_path(s.at(0.0, 0.0), &s.props.flower, FillRule::EvenOdd, Color::hex(0xffb3d4));
}

fn depth_fade(s: &mut Stand) {
    s.pillar();
    *s.style() = Style::borderless().with_depth_test(true).with_depth_fade(1.0).with_blend(Blend::Additive);
    s.style().gradient = Some(Gradient::radial(s.color.with_alpha(0)));
    for puff in (0..7_u8).map(f32::from) {
        let around = Vec2::from_angle(0.5 * s.time + puff * 2.4) * 0.75;
        s.batch.disc(
            Plane::billboard(s.foot + vec3(around.x, 0.35 + 0.3 * puff, around.y)),
            1.2 - 0.08 * puff,
            s.color.with_alpha(120),
        );
    }
}

fn text(s: &mut Stand) {
    (s.style().glow, s.style().gradient) = (Glow::light(14.0), Some(Gradient::linear(PINK, Vec2::Y)));
    let style = TextStyle::default()
        .with_align(Align::Center)
        .with_outline(TextOutline { width: 1.0, color: Color::hex(0xfff3d6) });
    let plane = s.at(0.0, -0.55);
    s.batch.scoped(|batch| {
        *batch.text_style_mut() = style;
        batch.text(plane, "Ag", 2.7, s.color);
    });
}

fn billboards(s: &mut Stand) {
    s.style().border_width = 0.0;
    for index in (0..220_u8).map(f32::from) {
        let height = (index + 0.5) / 110.0 - 1.0;
        let point = (Vec2::from_angle(2.399_963 * index + 0.4 * s.time) * (1.0 - height * height).sqrt())
            .extend(height)
            .xzy();
        s.batch.disc(
            Plane::billboard(s.middle() + 1.15 * point),
            0.045 + 0.025 * point.z,
            SKY.lerp(PINK, 0.5 - 0.5 * height),
        );
    }
    let bar = Plane::billboard(s.middle() + 1.35 * Vec3::Y).in_pixels();
    s.batch.rect(bar.offset(vec2(0.0, 12.0)), vec2(72.0, 8.0), 4.0, Color::WHITE.with_alpha(60));
    s.batch.rect(bar.offset(vec2(-10.0, 12.0)), vec2(48.0, 4.0), 2.0, MINT);
}

fn textures(s: &mut Stand) {
    (s.style().texture, s.style().fill) = (Some(s.props.tiles.fill()), Fill::color(Color::WHITE));
    s.batch.polygon(
        s.at(0.0, 0.0),
        &[0, 1, 2, 3, 4, 5_u8].map(|corner| Vec2::from_angle(f32::from(corner) * TAU / 6.0) * 1.25),
        0.2,
        s.color,
    );
}

fn scrolling(s: &mut Stand) {
    s.style().fill = Fill::color(Color::WHITE);
    for (y, speed) in [(0.9, 1.0), (0.0, -1.6), (-0.9, 0.7_f32)] {
        let fill =
            s.props.chevrons.fill().with_wrap(Wrap::Repeat).with_scale(vec2(4.0 * speed.signum(), 1.0));
        s.batch.set_texture(Some(fill.with_offset(vec2(-speed.abs() * s.time, 0.0))));
        s.batch.rect(s.at(0.0, y), vec2(3.1, 0.68), 0.34, s.color);
    }
}

fn shader_fill(s: &mut Stand) {
    (s.style().shader, s.style().fill) =
        (Some(s.props.plasma.fill().with_params(vec4(1.0, 0.3, 0.0, 0.0))), Fill::color(Color::WHITE));
    s.style().glow = Glow::light(16.0);
    s.batch.disc(s.at(0.0, 0.0), 1.35, s.color);
}

fn second_camera(s: &mut Stand) {
    (s.style().texture, s.style().fill) = (Some(s.props.screen.texture().fill()), Fill::color(Color::WHITE));
    s.batch.rect(s.at(0.0, 0.0), vec2(3.45, 2.3), 0.2, s.color);
}

fn overlay(s: &mut Stand) {
    s.pillar();
    let hoop = Plane::normal(s.middle(), vec3(0.25 * s.time.sin(), 1.0, 0.0));
    s.batch.ring(hoop, 1.3, px(5.0), s.color);
    (s.style().depth_test, s.style().dash) = (false, Dash::new(5.0, 5.0));
    s.batch.ring(hoop, 1.3, px(1.5), Color::WHITE);
}
