//! What the engine's game draws.

use ash_shapes::{glam::*, *};

pub fn markers(batch: &mut Batch, time: f32) {
    let lit = Style::borderless().with_depth_test(true).with_intensity(4.0);
    batch.clear();
    batch.set_style(lit.with_glow(Glow::light(10.0)).with_dash(Dash {
        length: 24.0,
        gap: 12.0,
        phase: -30.0 * time,
    }));
    batch.ring(Plane::normal(Vec3::ZERO, Vec3::Y), 4.5, px(3.0), Color::hex(0x38bdf8));
    batch.set_style(lit.with_depth_fade(1.5).with_gradient(Gradient::radial(Color::TRANSPARENT)));
    batch.disc(Plane::billboard(vec3(0.0, 0.6, 0.0)), 2.4, Color::ORANGE);
    batch.set_style(lit);
    let helix = (0..240_u8)
        .map(|step| f32::from(step) / 240.0)
        .map(|t| (Vec2::from_angle(14.0 * t + time) * 3.6).extend(2.4 * t).xzy());
    batch.space_polyline_from(helix, Ends::Open, px(2.0), Color::hex(0xf472b6));
}

pub fn hud(batch: &mut Batch, second_camera: &Texture, report: &Report) {
    batch.clear();
    batch.set_style(
        Style::default()
            .with_border_width(2.0)
            .with_texture(second_camera.fill())
            .with_fill(Fill::color(Color::WHITE)),
    );
    batch.rect(
        Plane::anchor(Anchor::TopRight, vec2(-148.0, 148.0)),
        Vec2::splat(256.0),
        12.0,
        Color::hex(0x38bdf8),
    );
    batch.set_style(Style::borderless());
    let caption = format!("frame {}\n{} draws", report.frame, report.draw_calls);
    batch.text(Plane::anchor(Anchor::TopLeft, vec2(20.0, 36.0)), &caption, 20.0, Color::WHITE);
}
