//! Text.

use crate::support::*;

fn bounds(image: &Image) -> Rect {
    let points = || list_covered_pixels(image).into_iter().map(|(x, y)| uvec2(x, y).as_vec2());
    Rect::from_corners(points().fold(Vec2::MAX, Vec2::min), points().fold(Vec2::MIN, Vec2::max) + 1.0)
}

#[test]
fn ink_grows_with_the_square_of_the_size_at_any_angle() {
    let density = |size: f32, angle| {
        sum_coverage(&draw(400, 400, |batch| {
            batch.text(Plane::xy(vec2(20.0, 150.0), angle), "Rag8", size, WHITE)
        })) / (size * size)
    };
    let large = density(150.0, 0.0);
    assert!(large > 0.2);
    for (size, angle) in [(8.0, 0.0), (14.0, 0.0), (40.0, 0.7), (11.0, 0.3)] {
        assert_near(density(size, angle) / large, 1.0, 0.03);
    }
}

#[test]
fn text_stands_upright_on_screen_and_in_a_y_up_world() {
    let flat = draw(200, 100, |batch| batch.text(vec2(100.0, 50.0), "Lq", 30.0, WHITE));
    assert!(bounds(&flat).y < 32.0 && (52.0..60.0).contains(&bounds(&flat).max().y));
    let view = View::perspective(vec3(3.0, 2.0, 5.0), Vec3::ZERO, 0.8, 200, 100);
    assert_same(
        &draw_in(&view, |batch| batch.text(Plane::billboard(Vec3::ZERO), "Lq", px(30.0), WHITE)),
        &flat,
        2,
    );
}

#[test]
fn lines_align_and_fill_the_box_that_is_measured() {
    let at = vec2(150.0, 100.0);
    for (align, baseline, corner) in [
        (Align::Left, Baseline::Top, Vec2::ZERO),
        (Align::Center, Baseline::Middle, Vec2::splat(0.5)),
        (Align::Right, Baseline::Bottom, Vec2::ONE),
    ] {
        let style = TextStyle::default().with_align(align).with_baseline(baseline);
        let measured = style.measure("Hello\r\nWorldly", 30.0);
        assert_eq!(measured, style.measure("Hello\nWorldly\n", 30.0));
        assert!((measured.min() + corner * measured.size()).abs_diff_eq(Vec2::ZERO, 1e-4));
        let ink = bounds(&draw(300, 200, |batch| {
            *batch.text_style_mut() = style;
            batch.text(at, "Hello\nWorldly", 30.0, WHITE);
        }));
        assert!(
            ink.min().abs_diff_eq(at + measured.min(), 8.0)
                && ink.max().abs_diff_eq(at + measured.max(), 3.0),
            "{ink:?} in {measured:?}"
        );
    }
}

#[test]
fn pairs_are_kerned() {
    let width = |text| TextStyle::default().measure(text, 100.0).width;
    assert!(width("AV") < width("A") + width("V") - 1.0);
}

#[test]
fn a_missing_glyph_is_a_box() {
    let image = draw(100, 100, |batch| batch.text(vec2(0.0, 90.0), "\u{10fffd}", 100.0, WHITE));
    assert_eq!(bounds(&image), Rect::new(7.0, 20.0, 46.0, 70.0));
    assert_near(sum_coverage(&image), 46.0 * 70.0 - 34.0 * 58.0, 2.0);
}

#[test]
fn tagged_outlined_and_glowing_text_is_the_same_text() {
    let label = |change: &dyn Fn(&mut Batch)| {
        draw(200, 100, |batch| {
            batch.set_style(Style::default());
            change(batch);
            batch.text(vec2(20.0, 70.0), "Hoof", 70.0, Color::RED);
            assert_eq!(
                batch.pick(&View::screen(200, 100), vec2(45.0, 44.0), 3.0).map(|hit| hit.tag),
                batch.tag()
            );
        })
    };
    let plain = label(&|_| {});
    assert_same(&label(&|batch| batch.set_tag(Some(4))), &plain, 24);
    let outlined =
        label(&|batch| batch.text_style_mut().outline = Some(TextOutline { width: 3.0, color: Color::BLUE }));
    assert_near(sum_coverage(&outlined) / sum_coverage(&plain), 1.0, 0.03);
    assert!(bounds(&outlined).size().abs_diff_eq(bounds(&plain).size() + 6.0, 1.0));
    let glowing = label(&|batch| batch.style_mut().glow = Glow::light(10.0));
    assert!(bounds(&glowing).width > bounds(&plain).width + 14.0);
}

#[test]
fn labels_are_right_across_many_pages_and_frames() {
    let mut gpu = gpu(120, 20);
    let (mut batch, view) = (batch(&gpu), View::screen(120, 20));
    let mut last_label = |others: u32| {
        batch.clear();
        (0..others).for_each(|index| batch.text(vec2(0.0, -99.0), &format!("Pump {index} ÆØÅ"), 14.0, WHITE));
        batch.text(vec2(2.0, 15.0), "Pump 17 ÆØÅ", 14.0, WHITE);
        gpu.render(&view, Color::BLACK, &batch).unwrap()
    };
    let alone = last_label(0);
    [3000, 10, 3000].into_iter().for_each(|others| assert_same(&last_label(others), &alone, 0));
}

#[test]
fn a_broken_font_is_a_typed_error_or_still_safe_to_draw() {
    let whole = epaint_default_fonts::UBUNTU_LIGHT;
    for bytes in [&[][..], b"not a font at all", &whole[..200], &whole[..whole.len() / 2]] {
        assert!(matches!(Font::new(bytes), Err(Error::InvalidFont(_))));
    }
    let mut drawn = 0;
    for seed in seeds(20) {
        let (mut random, mut bytes) = (random::Random::new(seed), whole.to_vec());
        (0..400).for_each(|_| bytes[random.rng.usize(..whole.len())] = random.rng.u8(..));
        let Ok(font) = Font::new(bytes) else { continue };
        let image = draw(200, 30, |batch| {
            batch.text_style_mut().font = Some(font);
            batch.text(vec2(2.0, 20.0), "Sphinx of black quartz", 16.0, WHITE);
        });
        drawn += usize::from(sum_coverage(&image) > 0.0);
    }
    assert!(drawn > 0);
}
