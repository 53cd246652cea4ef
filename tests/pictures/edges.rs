//! Edges and strokes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::support::*;

#[test]
fn a_one_pixel_line_fills_one_row_or_half_of_two() {
    let rows = |y: f32| draw(40, 20, |batch| batch.line(vec2(-5.0, y), vec2(45.0, y), 1.0, WHITE));
    assert_coverage(&rows(10.5), 0.0, |p| Some(f32::from(p.y == 10.5)));
    assert_coverage(&rows(10.0), 0.003, |p| Some(0.5 * f32::from((p.y - 10.0).abs() < 1.0)));
}

#[test]
fn a_hairline_keeps_its_ink_wherever_it_lies() {
    for y in (0..10).map(|step| 10.0 + 0.1 * step as f32) {
        let (a, b) = (vec2(-5.0, y), vec2(25.0, y));
        assert_near(sum_coverage(&draw(20, 20, |batch| batch.line(a, b, 0.25, WHITE))) / 20.0, 0.25, 0.025);
        let points = [a, a.lerp(b, 0.3), a.lerp(b, 0.6), b];
        assert_near(
            sum_coverage(&draw(20, 20, |batch| batch.polyline(Vec2::ZERO, &points, 0.25, WHITE))) / 20.0,
            0.25,
            0.025,
        );
    }
}

#[test]
fn a_disc_has_its_area_in_every_pipeline() {
    for (radius, tolerance) in [(0.3, 0.1), (3.0, 0.03), (300.0, 0.001)] {
        let side = 2 * radius as u32 + 10;
        let images = draw_in_each_pipeline(&View::screen(side, side), |batch| {
            batch.disc(Vec2::splat(0.5 * side as f32 + 0.3), radius, WHITE)
        });
        assert_eq!(images[0].0, "disc");
        for (_, image) in images {
            assert_near(sum_coverage(&image) / (PI * radius * radius), 1.0, tolerance);
        }
    }
}

#[test]
fn filled_shapes_have_their_areas() {
    let at = vec2(64.2, 63.7);
    let area = |record: &dyn Fn(&mut Batch), expected: f32| {
        assert_near(sum_coverage(&draw(128, 128, record)) / expected, 1.0, 0.005)
    };
    area(&|batch| batch.rect(Plane::xy(at, 0.4), vec2(80.0, 50.0), 10.0, WHITE), 4000.0 - (4.0 - PI) * 100.0);
    area(
        &|batch| batch.rect(at, vec2(80.0, 50.0), [0.0, 20.0, 0.0, 10.0], WHITE),
        4000.0 - (1.0 - PI / 4.0) * 500.0,
    );
    area(&|batch| batch.ellipse(at, vec2(60.0, 20.0), WHITE), PI * 1200.0);
    area(&|batch| batch.annulus(at, 60.0, 50.0, WHITE), PI * 1100.0);
    area(&|batch| batch.sector(at, 60.0, 20.0, 1.0, -4.0, WHITE), 2.0 * 3200.0);
    area(&|batch| batch.arc_band(at, 50.0, 1.0, 2.0, 10.0, WHITE), 1000.0 + PI * 25.0);
    area(&|batch| batch.capsule(at - 30.0, at + vec2(30.0, 50.0), 8.0, WHITE), 1600.0 + PI * 64.0);
    area(&|batch| batch.ring(at, 55.0, 2.0, WHITE), TAU * 110.0);
    let triangle = [vec2(-30.0, -40.0), vec2(30.0, 40.0), vec2(-30.0, 40.0)];
    area(&|batch| batch.polygon(at, &triangle, 0.0, WHITE), 2400.0);
    area(&|batch| batch.polygon(at, &triangle, 5.0, WHITE), 2400.0 + 5.0 * 240.0 + PI * 25.0);
}

#[test]
fn a_line_of_no_length_is_its_cap() {
    let at = vec2(50.0, 50.0);
    for (cap, area) in [(Cap::Round, PI * 2.25), (Cap::Square, 9.0), (Cap::Butt, 0.0)] {
        let calls: [&dyn Fn(&mut Batch); 4] = [
            &|batch| batch.line(at, at, 3.0, WHITE),
            &|batch| batch.line(at.extend(0.0), at.extend(0.0), px(3.0), WHITE),
            &|batch| batch.polyline(Vec2::ZERO, &[at, at], 3.0, WHITE),
            &|batch| batch.space_polyline(&[at.extend(0.0); 2], 3.0, WHITE),
        ];
        for call in calls {
            let image = draw(100, 100, |batch| {
                batch.style_mut().cap = cap;
                call(batch);
            });
            assert_near(sum_coverage(&image), area, 0.06 * area);
        }
    }
}

#[test]
fn shapes_with_no_extent_or_a_bad_number_draw_nothing() {
    let at = vec2(50.0, 50.0);
    let image = draw(100, 100, |batch| {
        batch.set_style(Style::default());
        batch.ring(at, 20.0, 0.0, WHITE);
        batch.sector(at, 20.0, 0.0, 1.0, 0.0, WHITE);
        batch.arc(at, 20.0, 1.0, 0.0, 4.0, WHITE);
        batch.annulus(at, 20.0, 20.0, WHITE);
        batch.disc(at, -1.0, WHITE);
        batch.rect(at, vec2(-1.0, 5.0), 0.0, WHITE);
        batch.disc(Plane::normal(at.extend(0.0), Vec3::ZERO), 9.0, WHITE);
        batch.disc(Plane::axes(at.extend(0.0), Vec3::X, Vec3::X), 9.0, WHITE);
        batch.polygon(at, &[Vec2::ZERO, Vec2::ONE], 4.0, WHITE);
        batch.polygon(at, &[Vec2::ZERO, Vec2::X, Vec2::NAN, Vec2::Y], 4.0, WHITE);
        batch.polyline(at, &[Vec2::ZERO], 4.0, WHITE);
        assert!(batch.is_empty());
    });
    assert_eq!(sum_coverage(&image), 0.0);
}

#[test]
fn a_sharp_closed_polyline_neither_thins_nor_spikes() {
    let points = [vec2(100.0, 120.0), vec2(140.0, 800.0), vec2(50.0, 50.0)];
    let distance = |p| (0..3).map(|i| to_segment(p, points[i], points[(i + 1) % 3])).fold(f32::MAX, f32::min);
    for color in [WHITE, Color::rgba(255, 255, 255, 254)] {
        let image = draw(200, 820, |batch| batch.closed_polyline(Vec2::ZERO, &points, 3.0, color));
        // Where an opaque line's two edges share a pixel they may both blend.
        assert_coverage(&image, if color == WHITE { 0.26 } else { 0.01 }, |p| Some(ramp(distance(p) - 1.5)));
    }
}

#[test]
fn a_translucent_polyline_blends_once() {
    let corner = vec![vec2(10.0, 10.0), vec2(60.0, 10.0), vec2(60.0, 60.0)];
    let fine = (0..1000)
        .map(|i| i as f32 / 9.99)
        .map(|d| vec2(10.0 + d.min(50.0), 10.0 + (d - 50.0).max(0.0)))
        .collect();
    let eight = (0..=200)
        .map(|i| i as f32 * TAU / 200.0)
        .map(|t| vec2(50.0 + 35.0 * t.sin(), 50.0 + 25.0 * (2.0 * t).sin()))
        .collect();
    for points in [corner, fine, eight] {
        let distance = |p| to_polyline(p, &points);
        let image = draw(100, 100, |batch| batch.polyline(Vec2::ZERO, &points, 20.0, HALF));
        assert_coverage(&image, 0.01, |p| Some(0.5 * ramp(distance(p) - 10.0)));
    }
}

#[test]
fn a_space_polyline_blends_once_at_its_joints() {
    let points = [vec3(10.0, 20.0, 0.0), vec3(60.0, 20.0, 5.0), vec3(60.0, 60.0, 9.0), vec3(90.0, 80.0, 0.0)];
    let distance = |p| to_polyline(p, &points);
    let image = draw(110, 100, |batch| batch.space_polyline(&points, 16.0, HALF));
    assert_coverage(&image, 0.01, |p| Some(0.5 * ramp(distance(p) - 8.0)));
}

#[test]
fn a_finely_cut_space_polyline_blends_once() {
    let points: Vec<Vec3> =
        (0..=200).map(|i| (Vec2::from_angle(i as f32 / 50.0) * 35.0 + 50.0).extend(0.0)).collect();
    let distance = |p| to_polyline(p, &points);
    let image = draw(100, 100, |batch| batch.space_polyline(&points, 12.0, HALF));
    assert_coverage(&image, 0.01, |p| Some(0.5 * ramp(distance(p) - 6.0)));
}

#[test]
fn an_arc_and_its_caps_are_one_tone() {
    let at = vec2(20.0, 20.0);
    let image = draw(90, 90, |batch| batch.arc(at, 50.0, 0.0, FRAC_PI_2, 10.0, WHITE.with_alpha(64)));
    let distance = |p: Vec2| {
        if p.min_element() >= 0.0 {
            (p.length() - 50.0).abs()
        } else {
            p.distance(50.0 * Vec2::X).min(p.distance(50.0 * Vec2::Y))
        }
    };
    assert_coverage(&image, 0.01, |p| Some(0.25 * ramp(distance(p - at) - 5.0)));
}

#[test]
fn a_whole_turn_or_more_is_the_uncut_shape() {
    let at = vec2(50.3, 50.0);
    for sweep in [360_f32, 450.0, -360.0].map(f32::to_radians) {
        let sector = draw(100, 100, |batch| batch.sector(at, 40.0, 0.0, 1.0, sweep, HALF));
        assert_same(&sector, &draw(100, 100, |batch| batch.disc(at, 40.0, HALF)), 1);
        let arc = draw(100, 100, |batch| batch.arc(at, 40.0, 1.0, sweep, 9.0, HALF));
        assert_same(&arc, &draw(100, 100, |batch| batch.ring(at, 40.0, 9.0, HALF)), 1);
    }
}

#[test]
fn dashes_run_on_across_segments() {
    let dashed = |record: &dyn Fn(&mut Batch)| {
        draw(220, 20, |batch| {
            batch.style_mut().dash = Dash::new(12.0, 8.0);
            record(batch);
        })
    };
    let points: Vec<Vec2> = (0..=40).map(|i| vec2(10.0 + 5.0 * i as f32, 10.0)).collect();
    let whole = dashed(&|batch| batch.line(points[0], points[40], 4.0, WHITE));
    assert_coverage(&whole, 0.01, |p| {
        (p.y == 9.5 && (10.0..210.0).contains(&p.x)).then(|| f32::from((p.x - 10.0) % 20.0 < 12.0))
    });
    assert_same(&whole, &dashed(&|batch| batch.polyline(Vec2::ZERO, &points, 4.0, WHITE)), 2);
    assert_same(
        &whole,
        &dashed(&|batch| {
            batch.space_polyline(&points.iter().map(|p| p.extend(0.0)).collect::<Vec<_>>(), 4.0, WHITE)
        }),
        2,
    );
}

#[test]
fn a_dashed_ring_has_sixteen_equal_periods() {
    for phase in [0.0, 3.0, -47.0] {
        let image = draw(120, 120, |batch| {
            batch.style_mut().dash = Dash { length: 10.0, gap: 10.0, phase };
            batch.ring(vec2(60.0, 60.0), 50.0, 6.0, WHITE);
        });
        assert_coverage(&image, 0.01, |p| {
            let along = ((p - 60.0).to_angle() / TAU * 320.0 + phase).rem_euclid(20.0);
            (((p - 60.0).length() - 50.0).abs() < 2.0 && (1.0..9.0).contains(&(along % 10.0)))
                .then(|| f32::from(along < 10.0))
        });
    }
}

#[test]
fn a_border_keeps_its_width_under_a_stretch() {
    let image = draw(40, 320, |batch| {
        batch.set_style(Style::default().with_border_width(2.0).with_fill(Fill::NONE));
        batch.set_transform(
            Affine3A::from_translation(vec3(20.0, 160.0, 0.0)) * Affine3A::from_scale(vec3(2.0, 30.0, 1.0)),
        );
        batch.disc(Vec2::ZERO, 5.0, WHITE);
    });
    let outline: Vec<Vec2> = (0..=400)
        .map(|i| vec2(20.0, 160.0) + Vec2::from_angle(i as f32 * TAU / 400.0) * vec2(10.0, 150.0))
        .collect();
    let distance = |p| to_polyline(p, &outline);
    assert_coverage(&image, 0.08, |p| Some(ramp(distance(p) - 1.0)));
}

#[test]
fn corner_radii_are_clamped_to_fit() {
    let image = draw(100, 40, |batch| batch.rect(vec2(50.0, 20.0), vec2(80.0, 20.0), 100.0, WHITE));
    assert_coverage(&image, 0.005, |p| Some(ramp(to_segment(p, vec2(20.0, 20.0), vec2(80.0, 20.0)) - 10.0)));
}

#[test]
fn a_bad_number_leaves_the_neighbours_alone() {
    let three = |at: Vec2, radius: f32| {
        draw(90, 30, |batch| {
            [(vec2(15.0, 15.0), 9.0), (at, radius), (vec2(75.0, 15.0), 9.0)]
                .into_iter()
                .for_each(|(at, radius)| batch.disc(at, radius, WHITE))
        })
    };
    let two = three(Vec2::splat(-99.0), 1.0);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_same(&three(vec2(bad, 15.0), 9.0), &two, 0);
        assert_same(&three(vec2(45.0, 15.0), bad), &two, 0);
    }
}

#[test]
fn a_bad_point_breaks_a_polyline() {
    let points = [vec2(5.0, 5.0), vec2(30.0, 20.0), Vec2::NAN, vec2(50.0, 20.0), vec2(70.0, 5.0)];
    let apart =
        draw(80, 30, |batch| batch.lines([0, 3].map(|first| (points[first], points[first + 1], 4.0, HALF))));
    assert_same(&draw(80, 30, |batch| batch.polyline(Vec2::ZERO, &points, 4.0, HALF)), &apart, 1);
    assert_same(
        &draw(80, 30, |batch| batch.space_polyline(&points.map(|p| p.extend(0.0)), 4.0, HALF)),
        &apart,
        1,
    );
}

#[test]
fn an_enormous_line_stays_in_its_column() {
    let (a, b) = (vec2(20.0, 1e19), vec2(20.0, -9e19));
    assert_coverage(&draw(40, 40, |batch| batch.line(a, b, 2.0, WHITE)), 0.01, |p| {
        Some(f32::from((p.x - 20.0).abs() < 1.0))
    });
    assert_coverage(&draw(40, 40, |batch| batch.polyline(Vec2::ZERO, &[a, b], 2.0, WHITE)), 0.0, |p| {
        ((p.x - 20.0).abs() > 1.0).then_some(0.0)
    });
}

#[test]
fn rings_and_long_lines_shade_few_fragments() {
    let mut gpu = gpu(1000, 1000);
    let mut batch = batch(&gpu);
    let calls: [&dyn Fn(&mut Batch); 2] =
        [&|batch| batch.ring(vec2(500.0, 500.0), 450.0, 2.0, WHITE), &|batch| {
            batch.line(vec2(9.0, 9.0), vec2(990.0, 900.0), 1.5, WHITE)
        }];
    // Some drivers count whole blocks of 4 x 4, helpers and all.
    batch.rect(vec2(9.5, 9.5), Vec2::splat(0.1), 0.0, WHITE);
    gpu.render(&View::screen(1000, 1000), Color::BLACK, &batch).unwrap();
    let most = if gpu.renderer().report().fragments >= Some(16) { 6 } else { 4 };
    for call in calls {
        batch.clear();
        call(&mut batch);
        let covered =
            list_covered_pixels(&gpu.render(&View::screen(1000, 1000), Color::BLACK, &batch).unwrap()).len()
                as u64;
        let fragments = gpu.renderer().report().fragments;
        assert_eq!(fragments.is_some(), gpu.renderer().features().pipeline_statistics);
        assert!(
            covered > 2000 && fragments.is_none_or(|fragments| fragments <= most * covered),
            "{fragments:?} for {covered}"
        );
    }
}
