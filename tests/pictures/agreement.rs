//! The distances in GLSL and in Rust are written apart. Here each checks the other.

use crate::{
    regressions::{self, Case},
    support::{random::Random, *},
};

const SIZE: u32 = 128;

fn generate_case(seed: u64) -> Case {
    let mut random = Random::new(seed);
    let shape = Shape::new(random.geometry(1.0), WHITE)
        .with_plane(random.plane(1.0))
        .with_style(random.solid_style());
    (random.view(SIZE), shape, random.transform(1.0))
}

/// A quad that cut any ink off would leave a pick where there is none.
#[test]
fn picks_agree_with_pixels_except_at_the_edge() {
    let mut failures = Vec::new();
    for (index, (view, shape, transform)) in
        seeds(250).map(generate_case).chain(regressions::list_space_joins()).enumerate()
    {
        let mut picker = Picker::default();
        let image = draw_in(&view, |batch| {
            batch.shape(&shape, transform, Some(1));
            picker = batch.picker();
        });
        assert!(
            pixels(&image).any(|(x, y)| coverage(&image, x, y) > 0.5),
            "case {index} is blank: {shape:?}"
        );
        let hit = |pixel| picker.pick(&view, pixel, 0.0).is_some();
        let is_wrong = |&(x, y): &(u32, u32)| {
            let is_covered = coverage(&image, x, y) > 0.5;
            let nearby =
                (0..25).map(|index| center(x, y) + 0.5 * (uvec2(index % 5, index / 5).as_vec2() - 2.0));
            (x + y) % 2 == 0
                && hit(center(x, y)) != is_covered
                && nearby.into_iter().all(|pixel| hit(pixel) != is_covered)
        };
        let wrong: Vec<_> = pixels(&image).filter(is_wrong).collect();
        if let Some(first) = wrong.first() {
            failures.push(format!(
                "case {index}: {} pixels from {first:?} in {}: {shape:?}",
                wrong.len(),
                save(&image, &index.to_string())
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A glow falls to nothing smoothly, so a row of steps in it is the side of a quad.
#[test]
fn no_glow_is_cut_off_by_its_own_geometry() {
    let mut failures = Vec::new();
    for (index, (view, mut shape, transform)) in
        seeds(150).map(generate_case).chain(regressions::list_distorted_shapes()).enumerate()
    {
        shape.style.glow.width = 20.0;
        let image = draw_in(&view, |batch| batch.shape(&shape, transform, None));
        assert!(
            pixels(&image).any(|(x, y)| (0.1..0.4).contains(&coverage(&image, x, y))),
            "case {index} has no glow: {shape:?}"
        );
        let is_step = |a: f32, b: f32| a.min(b) == 0.0 && a.max(b) > 0.04;
        let inner = pixels(&image).filter(|(x, y)| x.min(y) > &0);
        let mut steps = inner.filter(|&(x, y)| {
            is_step(coverage(&image, x, y), coverage(&image, x - 1, y))
                || is_step(coverage(&image, x, y), coverage(&image, x, y - 1))
        });
        failures.extend(
            steps.nth(2).map(|at| {
                format!("case {index}: at {at:?} in {}: {shape:?}", save(&image, &index.to_string()))
            }),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn skipping_what_is_out_of_view_changes_no_pixel() {
    for seed in seeds(12) {
        let mut random = Random::new(seed);
        let (mut view, mut shapes) = (random.view(SIZE), Vec::new());
        view.view_from_world *= Mat4::from_translation(random.vec3(3.0));
        for _ in 0..40 {
            let style = random.any_style().with_screen(false).with_blend(Blend::Alpha);
            let shape = Shape::new(random.geometry(0.5), random.color())
                .with_plane(random.plane(1.0))
                .with_style(style);
            shapes.push((shape, Affine3A::from_translation(random.vec3(4.0)) * random.transform(1.0)));
        }
        // A change of blend ends a span, and a span with a screen shape is never skipped.
        let picture = |may_skip: bool| {
            draw_in(&view, |batch| {
                for (shape, transform) in &shapes {
                    batch.shape(shape, *transform, None);
                    batch.set_style(Style::borderless().with_screen(true));
                    batch.discs((!may_skip).then_some((Vec2::ZERO, 1.0, Color::TRANSPARENT)));
                    batch.style_mut().blend = Blend::Multiply;
                    batch.disc(Vec2::ZERO, 1.0, Color::TRANSPARENT);
                }
            })
        };
        assert_same(&picture(true), &picture(false), 0);
    }
}

#[test]
fn the_glow_of_a_mitre_shows_when_its_shape_is_out_of_view() {
    let image = draw(64, 200, |batch| {
        batch.set_style(Style::borderless().with_join(Join::Miter).with_glow(Glow::light(40.0)));
        batch.polyline(
            Vec2::ZERO,
            &[vec2(-140.0, 75.0), vec2(-60.0, 100.0), vec2(-140.0, 125.0)],
            2.0,
            WHITE,
        );
    });
    // The pixel is 17.5 px from a side of the mitre.
    assert_near(coverage(&image, 0, 100), 0.4 * (1.0 - 17.5 / 40.0_f32).powi(2), 0.01);
}
