//! Colour, blending and order.

use crate::support::*;

fn cover(gpu: &mut Headless, background: Color, style: Style, color: Color) -> Image {
    let mut batch = gpu.renderer().batch();
    batch.set_style(style);
    batch.rect(vec2(16.0, 16.0), vec2(24.0, 24.0), 4.0, color);
    gpu.render(&View::screen(32, 32), background, &batch).unwrap()
}

#[test]
fn an_opaque_colour_reads_back_as_given_on_any_8_bit_target() {
    for format in [UNORM, vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_UNORM] {
        let mut gpu = Headless::new(256, 1, format).unwrap();
        let mut batch = batch(&gpu);
        let color = |x: u8| Color::rgb(x, 0x2c, 255 - x);
        batch.rects((0..=255).map(|x| (vec2(f32::from(x) + 0.5, 0.5), Vec2::ONE, 0.0, color(x))));
        let image = gpu.render(&View::screen(256, 1), WHITE, &batch).unwrap();
        (0..=255).for_each(|x| assert_eq!(Color::from(image.pixel(x.into(), 0)), color(x), "{format:?}"));
    }
}

#[test]
fn srgb_and_float_targets_blend_in_linear_light() {
    let mut srgb = Headless::new(32, 32, vk::Format::R8G8B8A8_SRGB).unwrap();
    assert_color(
        cover(&mut srgb, Color::BLACK, Style::default(), HALF).pixel(16, 16),
        [188, 188, 188, 255],
        1,
    );
    let mut float = Headless::new(32, 32, vk::Format::R16G16B16A16_SFLOAT).unwrap();
    let [red, _, _, alpha] =
        cover(&mut float, Color::BLACK, Style::default().with_intensity(8.0), Color::GRAY).pixel_f32(16, 16);
    assert_near(red, 8.0 * 0.215_86, 0.005);
    assert_eq!(alpha, 1.0);
}

#[test]
fn a_transparent_colour_leaves_no_dark_fringe() {
    let hollow = Style::default().with_fill(Fill::color(Color::TRANSPARENT));
    for mut gpu in [UNORM, vk::Format::R8G8B8A8_SRGB].map(|format| Headless::new(32, 32, format).unwrap()) {
        for style in [hollow, Style::borderless().with_gradient(Gradient::default())] {
            assert!(cover(&mut gpu, WHITE, style, WHITE).bytes().iter().all(|byte| *byte == 255));
        }
    }
}

#[test]
fn each_blend_mode_follows_its_equation() {
    let mut gpu = gpu(32, 32);
    let mut blended = |background, blend, color| {
        cover(&mut gpu, background, Style::default().with_blend(blend), color).pixel(16, 16)
    };
    assert_color(blended(Color::BLACK, Blend::Alpha, HALF), [128, 128, 128, 255], 0);
    assert_color(blended(Color::TRANSPARENT, Blend::Alpha, HALF), [128; 4], 0);
    assert_color(blended(HALF, Blend::Additive, Color::rgba(100, 0, 0, 128)), [178, 128, 128, 128], 1);
    assert_color(blended(HALF, Blend::Multiply, Color::RED.with_alpha(128)), [128, 64, 64, 128], 1);
}

#[test]
fn shapes_blend_in_call_order_on_any_plane() {
    let view = View::perspective(vec3(0.0, 0.0, 9.0), Vec3::ZERO, 0.8, 200, 200);
    for tilt in [0.0, 60_f32.to_radians()] {
        let plane = |x| Plane::rotation(vec3(x, 0.0, 0.0), Quat::from_rotation_x(tilt));
        let image = draw_in(&view, |batch| {
            batch.style_mut().depth_test = true;
            batch.disc(plane(-1.0), 1.5, Color::RED);
            batch.rect(plane(0.0), vec2(2.0, 2.0), 0.0, Color::GREEN);
            batch.disc(plane(1.5), 1.2, Color::BLUE);
        });
        for (x, color) in [(-2.0, Color::RED), (-0.5, Color::GREEN), (0.7, Color::BLUE)] {
            assert_eq!(
                Color::from(image.pixel(view.project(vec3(x, 0.0, 0.0)).unwrap().x as u32, 100)),
                color
            );
        }
    }
}

#[test]
fn order_and_the_draw_limit_hold_however_kinds_and_styles_alternate() {
    let mut gpu = gpu(64, 64);
    let (mut batch, mut random) = (batch(&gpu), random::Random::new(1));
    let (mut expected, mut kind) = ([Color::BLACK; 16], 0);
    for _ in 0..30_000 {
        let (cell, color) = (random.rng.usize(..16), random.color().with_alpha(255));
        let at = 8.0 + 16.0 * uvec2(cell as u32 % 4, cell as u32 / 4).as_vec2();
        // Runs of every length, so that neighbouring spans need different pipelines.
        if random.chance(0.01) {
            kind = random.rng.u32(..5);
        }
        match kind {
            0 => batch.disc(at, 4.0, color),
            1 => batch.line(at - 1.0, at + 1.0, 3.0, color),
            2 => batch.ellipse(at, vec2(4.0, 5.0), color),
            3 => batch.polygon(at, &[vec2(-4.0, -2.0), vec2(4.0, -2.0), vec2(0.0, 5.0)], 0.0, color),
            _ => batch.rect(at, vec2(4.0, 4.0), [1.0, 0.0, 1.0, 0.0], color),
        }
        expected[cell] = color;
    }
    let image = gpu.render(&View::screen(64, 64), Color::BLACK, &batch).unwrap();
    assert_eq!(
        std::array::from_fn(|cell| Color::from(
            image.pixel(8 + 16 * (cell as u32 % 4), 8 + 16 * (cell as u32 / 4))
        )),
        expected
    );
    assert!(gpu.renderer().report().draw_calls <= 32);
}
