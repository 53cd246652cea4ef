//! Borders, glows, gradients, clips, placement and state.

use crate::support::*;

const AT: Vec2 = vec2(50.0, 50.0);

fn disc(style: Style, color: Color) -> Image {
    draw(100, 100, |batch| {
        batch.set_style(style);
        batch.disc(AT, 30.0, color);
    })
}

#[test]
fn a_border_replaces_the_fill_on_the_side_that_it_is_aligned_to() {
    assert_coverage(&disc(Style::default(), HALF), 0.005, |p| Some(0.5 * ramp(p.distance(AT) - 31.5)));
    for (align, middle) in
        [(BorderAlign::Inside, 27.0), (BorderAlign::Center, 30.0), (BorderAlign::Outside, 33.0)]
    {
        let style = Style::default()
            .with_border_width(6.0)
            .with_border_align(align)
            .with_fill(Fill::TESTBED)
            .with_opacity(0.5);
        let expected = |away: f32| 0.5 * (ramp(away - 3.0) - 0.4 * ramp(away + 3.0));
        assert_coverage(&disc(style, WHITE), 0.005, |p| Some(expected(p.distance(AT) - middle)));
    }
}

#[test]
fn a_glow_falls_off_as_a_square_outside_the_ink() {
    let style = Style::default().with_glow(Glow { width: 12.0, color: None, strength: 0.5, additive: false });
    let weight = |beyond: f32| (beyond > 0.5).then(|| 0.5 * (1.0 - beyond / 12.0).max(0.0).powi(2));
    assert_coverage(&disc(style, WHITE), 0.006, |p| weight(p.distance(AT) - 31.5));
    let ring = draw(100, 100, |batch| {
        batch.set_style(style);
        batch.ring(AT, 30.0, 2.0, WHITE);
    });
    assert_coverage(&ring, 0.006, |p| weight((p.distance(AT) - 30.0).abs() - 1.0));
}

#[test]
fn in_a_gap_of_a_dashed_border_the_fill_reaches_the_true_edge() {
    let image = disc(
        Style::default()
            .with_border_width(8.0)
            .with_fill(Fill::color(Color::BLUE))
            .with_dash(Dash::new(47.0, 47.0)),
        Color::RED,
    );
    assert_eq!([image.pixel(69, 69), image.pixel(72, 72)], [[255, 0, 0, 255]; 2]);
    assert_eq!([image.pixel(30, 69), image.pixel(27, 72)], [[0, 0, 255, 255], [0, 0, 0, 255]]);
}

#[test]
fn gradients_run_across_outwards_and_around() {
    let check = |gradient, expected: &dyn Fn(Vec2) -> f32| {
        let image = disc(Style::borderless().with_gradient(gradient), Color::BLACK);
        assert_coverage(&image, 0.006, |p| (p.distance(AT) < 29.0).then(|| expected(p - AT)));
    };
    check(Gradient::linear(WHITE, Vec2::Y), &|p| 0.5 + p.y / 60.0);
    check(Gradient::linear(WHITE, vec2(-3.0, 4.0)), &|p| 0.5 + p.dot(vec2(-0.6, 0.8)) / 60.0);
    check(Gradient::radial(WHITE), &|p| p.length() / 30.0);
    check(Gradient::conic(WHITE, 0.0), &|p| (p.to_angle() / std::f32::consts::TAU).rem_euclid(1.0));

    let image = draw(100, 10, |batch| {
        batch.style_mut().gradient = Some(Gradient::linear(WHITE, Vec2::X));
        batch.set_gradient_stops(Some(&GradientStops::new([
            (0.2, Color::BLACK),
            (0.5, WHITE),
            (0.5, Color::BLACK),
            (1.0, Color::GRAY),
        ])));
        batch.rect(vec2(50.0, 5.0), vec2(100.0, 10.0), 0.0, WHITE);
    });
    assert_coverage(&image, 0.006, |p| {
        Some(if p.x < 50.0 { (p.x - 20.0).max(0.0) / 30.0 } else { (p.x - 50.0) / 100.0 })
    });
}

#[test]
fn a_polyline_blends_between_the_colours_of_its_points() {
    let points = [(vec2(0.0, 5.0), Color::BLACK), (vec2(50.0, 5.0), WHITE), (vec2(100.0, 5.0), Color::BLACK)];
    let expected = |p: Vec2| Some(1.0 - (p.x - 50.0).abs() / 50.0);
    assert_coverage(
        &draw(100, 10, |batch| batch.colored_polyline(Vec2::ZERO, points, Ends::Open, 30.0)),
        0.006,
        expected,
    );
    assert_coverage(
        &draw(100, 10, |batch| {
            batch.colored_space_polyline(points.map(|(p, color)| (p.extend(0.0), color)), Ends::Open, 30.0)
        }),
        0.006,
        expected,
    );
}

#[test]
fn a_dash_pattern_may_have_many_parts() {
    let image = draw(60, 4, |batch| {
        batch.set_dash_pattern(Some(&DashPattern::new(&[8.0, 2.0, 1.0, 4.0])));
        batch.line(vec2(0.0, 2.0), vec2(60.0, 2.0), 9.0, WHITE);
    });
    assert_coverage(&image, 0.01, |p| Some(f32::from(matches!(p.x as u32 % 15, 0..8 | 10))));
}

#[test]
fn a_clip_may_start_outside_the_target_and_have_round_corners() {
    let clipped = |clip: Clip| {
        draw(100, 100, |batch| {
            batch.set_clip(clip);
            batch.disc(AT, 200.0, WHITE);
        })
    };
    assert_coverage(&clipped(Rect::new(-10.0, -10.0, 50.0, 50.0).into()), 0.0, |p| {
        Some(f32::from(p.max_element() < 40.0))
    });
    assert_coverage(
        &clipped(Clip { rect: Rect::new(20.0, 20.0, 60.0, 60.0), corner_radius: 30.0 }),
        0.005,
        |p| Some(ramp(p.distance(AT) - 30.0)),
    );
    assert_eq!(sum_coverage(&clipped(Rect::new(20.0, 20.0, -5.0, 60.0).into())), 0.0);
}

#[test]
fn a_shadow_is_a_gaussian_blur_of_its_rectangle() {
    let image = draw(100, 100, |batch| batch.shadow(AT, vec2(50.0, 50.0), 10.0, 4.0, WHITE));
    assert_near(sum_coverage(&image), 2500.0 - 85.8, 15.0);
    // 3.5 px inside and outside the edge, by the normal distribution.
    assert_near(coverage(&image, 71, 50), 0.809, 0.01);
    assert_near(coverage(&image, 78, 50), 0.191, 0.01);
}

#[test]
fn anchors_follow_the_view_or_the_region() {
    use Anchor::*;
    let view = View::perspective(Vec3::Z, Vec3::ZERO, 1.0, 100, 60);
    for (anchor, index) in
        [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight].into_iter().zip(0..)
    {
        let image = draw_in(&view, |batch| {
            batch.style_mut().region = Some(Rect::new(10.0, 20.0, 60.0, 30.0));
            batch.rect(Plane::anchor(anchor, vec2(2.5, -3.5)), Vec2::ONE, 0.0, WHITE);
        });
        assert_eq!(list_covered_pixels(&image), [(12 + 30 * (index % 3), 16 + 15 * (index / 3))]);
    }
}

#[test]
fn a_bar_in_pixels_keeps_its_size_above_a_unit() {
    for distance in [3.0, 40.0] {
        let view = View::perspective(vec3(0.6, 0.3, 1.0) * distance, Vec3::ZERO, 1.0, 100, 100);
        let image = draw_in(&view, |batch| {
            batch.rect(
                Plane::billboard(Vec3::ZERO).in_pixels().offset(vec2(0.0, 20.0)),
                vec2(40.0, 6.0),
                0.0,
                WHITE,
            )
        });
        assert_coverage(&image, 0.01, |p| Some(f32::from(Rect::new(30.0, 27.0, 40.0, 6.0).contains(p))));
    }
}

#[test]
fn state_is_scoped_and_partly_kept_by_clear() {
    let mut batch = batch(&gpu(1, 1));
    let change = |batch: &mut Batch| {
        batch.style_mut().opacity = 0.5;
        batch.set_tag(Some(3));
        batch.set_clip(Rect::new(0.0, 0.0, 1.0, 1.0));
        batch.set_transform(Affine3A::from_scale(Vec3::splat(2.0)));
        batch.compose_transform(Affine3A::from_translation(Vec3::X));
        batch.transform().translation.x
    };
    let state = |batch: &Batch| (batch.style().opacity, batch.tag(), batch.clip(), batch.transform());
    assert_eq!(batch.scoped(change), 2.0);
    assert_eq!(state(&batch), (1.0, None, None, Affine3A::IDENTITY));
    change(&mut batch);
    batch.clear();
    assert_eq!(state(&batch), (0.5, None, None, Affine3A::IDENTITY));
}

#[test]
fn a_stored_shape_draws_as_the_call_does() {
    let (style, transform) =
        (Style::default().with_fill(Fill::TESTBED), Affine3A::from_translation(AT.extend(0.0)));
    let shape = Shape::new(Geometry::Disc { radius: 30.0.into() }, Color::ORANGE).with_style(style);
    assert_same(
        &draw(100, 100, |batch| batch.shape(&shape.clone(), transform, None)),
        &disc(style, Color::ORANGE),
        0,
    );
}

#[test]
fn a_shape_looks_the_same_in_each_pipeline_under_any_camera() {
    for seed in seeds(60) {
        let mut random = random::Random::new(seed);
        let (view, transform) = (random.view(128), random.transform(1.0));
        let shape = Shape::new(random.geometry(1.0), HALF)
            .with_plane(random.plane(1.0))
            .with_style(random.solid_style().with_fill(Fill::TESTBED));
        println!("seed {seed}: {shape:?}");
        assert_same_in_each_pipeline(&view, 16, |batch| batch.shape(&shape, transform, None));
    }
}
