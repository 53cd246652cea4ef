//! Outlines of so many segments that tiles list whole leaves, or overflow into a search of the tree.

use kurbo::BezPath;
use tiny_skia as skia;

use crate::{
    paths::{SIZE, assert_matches, reference, through, to_skia},
    support::{random::Random, *},
};

fn check_in_each_pipeline(cases: &[(impl Fn(&mut Batch), impl Fn(&Image))]) {
    for (record, check) in cases {
        let images = draw_in_each_pipeline(&View::screen(SIZE, SIZE), record);
        assert!(images.len() > 1, "only one pipeline can draw it");
        for (name, image) in images {
            println!("pipeline: {name}");
            check(&image);
        }
    }
}

fn walk(seed: u64, points: usize, step: f32) -> Vec<Vec2> {
    let (mut random, mut at) = (Random::new(seed), Vec2::splat(64.0));
    let next = || {
        at = (at + step * Vec2::from_angle(random.between(0.0, 6.3)))
            .clamp(Vec2::splat(-9.0), Vec2::splat(137.0));
        at
    };
    std::iter::repeat_with(next).take(points).collect()
}

/// Draws a translucent line, and checks that each pixel has the coverage of its nearest segment.
fn stroke_case(
    line: Vec<Vec2>,
    width: Length,
    transform: Affine3A,
) -> (impl Fn(&mut Batch), impl Fn(&Image)) {
    let shown: Vec<Vec3> = line.iter().map(|point| transform.transform_point3(point.extend(0.0))).collect();
    let width_px = match width {
        Length::Px(width) => width,
        Length::World(width) => width * transform.matrix3.x_axis.length(),
    };
    let exact: Vec<f32> = (0..SIZE * SIZE)
        .map(|index| ramp(to_polyline(center(index % SIZE, index / SIZE), &shown) - 0.5 * width_px.max(1.0)))
        .collect();
    let alpha = width_px.min(1.0) * 128.0 / 255.0;
    let expected = move |p: Vec2| Some(exact[p.y as usize * SIZE as usize + p.x as usize] * alpha);
    (
        move |batch: &mut Batch| {
            batch.set_transform(transform);
            batch.polyline(Vec2::ZERO, &line, width, HALF);
        },
        move |image: &Image| assert_coverage(image, 0.006, &expected),
    )
}

#[test]
fn every_pixel_of_a_tangle_has_the_coverage_of_its_nearest_segment() {
    let middle = vec3(64.0, 64.0, 0.0);
    let turned =
        Affine3A::from_scale_rotation_translation(vec3(1.7, -1.7, 1.0), Quat::from_rotation_z(0.6), middle);
    let lines = [(400, 3.0, 2.0), (2500, 4.0, 1.0), (150, 60.0, 1.5), (200, 7.0, 9.0)];
    let cases = [Affine3A::IDENTITY, turned * Affine3A::from_translation(-middle)].map(|transform| {
        lines.map(|(points, step, width): (usize, f32, f32)| {
            stroke_case(walk(points as u64, points, step), width.into(), transform)
        })
    });
    check_in_each_pipeline(cases.as_flattened());
}

#[test]
fn every_pixel_of_a_plot_is_right_however_it_is_sampled_and_placed() {
    let case = |seed| {
        let mut random = Random::new(seed);
        let (spacing, rise) = (random.one_of(&[0.3, 0.6, 1.2, 2.0, 9.0]), random.one_of(&[0.5, 5.0, 30.0]));
        let mut at = vec2(-70.0, 0.0);
        // Uneven samples, with upright steps and spikes far out of view.
        let sample = || {
            at.x += spacing * random.one_of(&[0.0, 0.2, 1.0, 1.0, 1.0, 1.0, 3.0]);
            at.y = (at.y + random.between(-rise, rise)).clamp(-50.0, 50.0);
            if random.chance(0.01) { at.with_y(1500.0) } else { at }
        };
        let line = std::iter::repeat_with(sample).take((130.0 / spacing) as usize).collect();
        let (scale, angle) = random.one_of(&[
            (vec2(1.0, 1.0), 0.0),
            (vec2(1.0, -1.0), 0.0),
            (vec2(-7.0, 7.0), 0.0),
            (vec2(0.8, 0.8), 0.3),
            (vec2(1.0, 1.0), 1.57),
            (vec2(2.0, 0.4), 0.0),
        ]);
        let width = random.one_of(&[0.4, 1.0, 1.5, 6.0]);
        let width =
            if scale.x.abs() == scale.y.abs() && random.chance(0.5) { width.into() } else { px(width) };
        let (turn, middle) = (Quat::from_rotation_z(angle), vec3(64.3, 63.6, 0.0));
        stroke_case(line, width, Affine3A::from_scale_rotation_translation(scale.extend(1.0), turn, middle))
    };
    check_in_each_pipeline(&seeds(24).map(case).collect::<Vec<_>>());
}

/// Rings of 3 to 40 points, in no order and either winding, inside a coast that encloses most of them.
fn islands(seed: u64) -> BezPath {
    let mut random = Random::new(seed);
    let mut ring = |middle: Vec2, radius: f32, points: u16| {
        let turn = random.one_of(&[-1.0, 1.0]) * std::f32::consts::TAU / f32::from(points);
        let point =
            |index| middle + Vec2::from_angle(turn * f32::from(index)) * radius * random.between(0.97, 1.0);
        through(&(0..points).map(point).collect::<Vec<_>>())
    };
    let mut path = ring(Vec2::splat(64.0), 62.0, 700);
    for index in 0..64_u16 {
        let cell = index * 27 % 64;
        path.extend(ring(
            vec2(f32::from(cell % 8), f32::from(cell / 8)) * 16.0 + 8.3,
            6.0,
            3 + index * 7 % 38,
        ));
    }
    path
}

#[test]
fn a_map_of_many_contours_matches_at_any_angle() {
    let rules = [(FillRule::NonZero, skia::FillRule::Winding), (FillRule::EvenOdd, skia::FillRule::EvenOdd)];
    let case = |(seed, angle): (u64, f32)| {
        let (map, (rule, skia_rule)) =
            (kurbo::Affine::translate((-64.0, -64.0)) * islands(seed), rules[seed as usize % 2]);
        let placed = kurbo::Affine::rotate(angle.into()).then_translate((64.0, 64.0).into()) * &map;
        let (path, expected) = (Path::new(map), reference(&to_skia(&placed), skia_rule));
        (
            move |batch: &mut Batch| batch.fill_path(Plane::xy(Vec2::splat(64.0), angle), &path, rule, WHITE),
            move |image: &Image| assert_matches(image, &expected),
        )
    };
    check_in_each_pipeline(&[(0, 0.0), (1, 0.0), (2, 0.7), (3, 1.6), (4, 3.0)].map(case));
}

#[test]
fn the_inside_of_a_fill_stays_solid_at_any_zoom() {
    let square = [(0.0, 0.0), (900.0, 10.0), (1000.0, 1000.0), (10.0, 800.0)].map(Vec2::from);
    for zoom in [1e3, 1e5, 3e5, 1e7] {
        let image = draw(SIZE, SIZE, |batch| {
            let middle = Affine3A::from_translation(vec3(-333.3, -333.3, 0.0));
            batch.set_transform(Affine3A::from_scale(Vec3::splat(zoom)) * middle);
            batch.polygon(Vec2::ZERO, &square, 0.0, HALF);
        });
        assert_coverage(&image, 0.003, |_| Some(128.0 / 255.0));
    }
}

#[test]
fn a_glowing_plot_of_a_million_points_keeps_its_ink_on_a_stretched_plane() {
    let point = |index: u32| vec2(index as f32 * 128e-6, 80.0 + 20.0 * (index % 2) as f32);
    let points: Vec<Vec2> = (0..1_000_000).map(point).collect();
    let image = draw(SIZE, SIZE, |batch| {
        batch.set_transform(Affine3A::from_scale(vec3(1.0, 0.7, 1.0)));
        batch.style_mut().glow = Glow::light(8.0);
        batch.polyline(Vec2::ZERO, &points, 2.0, WHITE);
    });
    assert_coverage(&image, 0.0, |p| (56.0..70.0).contains(&p.y).then_some(1.0));
}

#[test]
fn an_opaque_scribble_with_a_few_short_segments_takes_a_quad_for_each() {
    let mut random = Random::new(5);
    let mut line: Vec<Vec2> = (0..100).map(|_| random.vec2(0.0, SIZE as f32)).collect();
    line[50] = line[49] + 1.0;
    let mut gpu = gpu(SIZE, SIZE);
    let mut batch = batch(&gpu);
    batch.polyline(Vec2::ZERO, &line, 2.0, WHITE);
    let image = gpu.render(&View::screen(SIZE, SIZE), Color::BLACK, &batch).unwrap();
    assert_eq!(gpu.renderer().report().quads, 99);
    // Where two edges cross, both blend.
    assert_coverage(&image, 0.0, |p| {
        Some(ramp(to_polyline(p, &line) - 1.0)).filter(|ink| ink.fract() == 0.0)
    });
}

#[test]
fn a_hard_edged_plot_just_off_a_pixel_boundary_is_one_row() {
    let plot: Vec<Vec2> = (0..200_u8).map(|x| vec2(f32::from(x) - 9.0, 10.003)).collect();
    let image = draw(SIZE, SIZE, |batch| {
        batch.style_mut().anti_alias = false;
        batch.polyline(Vec2::ZERO, &plot, px(1.0), WHITE);
    });
    assert_coverage(&image, 0.0, |p| Some(f32::from(p.y == 10.5)));
}

#[test]
fn a_map_in_metres_is_not_cut_as_finely_as_if_it_were_in_pixels() {
    let coast: Vec<Vec2> =
        (0..64_u8).map(|index| Vec2::from_angle(f32::from(index) / 10.2) * 5000.0).collect();
    let mut gpu = gpu(SIZE, SIZE);
    let mut batch = batch(&gpu);
    for _ in 0..1000 {
        batch.polygon(Vec2::ZERO, &coast, 0.0, WHITE);
        batch.text(Vec2::ZERO, "Isle", 2000.0, WHITE);
    }
    let options = DrawOptions::default().with_transform(Affine3A::from_scale(Vec3::splat(1e-3)));
    gpu.render_with(|frame| frame.draw_with(&View::screen(SIZE, SIZE), &batch, &options)).unwrap();
    let quads = gpu.renderer().report().quads;
    assert!((68_000..=68_000 + 32_768).contains(&quads), "{quads} quads");
}
