//! Paths and polygons, against tiny-skia.

use kurbo::{BezPath, PathEl};
use tiny_skia as skia;

use crate::support::{random::Random, *};

pub const SIZE: u32 = 128;
/// The reference is drawn this many times larger, since its own anti-aliasing is coarse.
const ZOOM: u32 = 4;

pub fn to_skia(path: &BezPath) -> skia::Path {
    let mut builder = skia::PathBuilder::new();
    for element in path.iter() {
        match element {
            PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
            PathEl::ClosePath => builder.close(),
            _ => unreachable!("it is flattened"),
        }
    }
    builder.finish().unwrap()
}

fn flattened(path: &BezPath) -> BezPath {
    let mut flat = BezPath::new();
    kurbo::flatten(path, 0.005, |element| flat.push(element));
    flat
}

/// The coverage of each pixel.
pub fn reference(path: &skia::Path, rule: skia::FillRule) -> impl Fn(Vec2) -> f32 + use<> {
    let mut mask = skia::Mask::new(SIZE * ZOOM, SIZE * ZOOM).unwrap();
    mask.fill_path(path, rule, true, skia::Transform::from_scale(ZOOM as f32, ZOOM as f32));
    move |point| {
        let corner = point.as_uvec2().min(UVec2::splat(SIZE - 1)) * ZOOM;
        let samples = (0..ZOOM * ZOOM).map(|index| {
            mask.data()[((corner.y + index / ZOOM) * SIZE * ZOOM + corner.x + index % ZOOM) as usize]
        });
        samples.map(f32::from).sum::<f32>() / (255 * ZOOM * ZOOM) as f32
    }
}

/// Away from edges the two must be equal. On them, rasterisers differ where several meet in one pixel.
#[track_caller]
pub fn assert_matches(image: &Image, expected: impl Fn(Vec2) -> f32) {
    let is_flat = |p: Vec2| {
        (0..9).all(|index| expected(p + uvec2(index % 3, index / 3).as_vec2() - 1.0) == expected(p).round())
    };
    let off_by = |least| {
        pixels(image)
            .filter(|&(x, y)| {
                is_flat(center(x, y)) && (coverage(image, x, y) - expected(center(x, y))).abs() > least
            })
            .count()
    };
    // Where two parts of a stroke overlap by less than a pixel, the nearer edge shows as a faint seam.
    assert!(
        off_by(0.5) == 0 && off_by(0.13) <= 12,
        "{} pixels differ: see {}",
        off_by(0.13),
        save(image, "")
    );
    let edge = pixels(image).filter(|&(x, y)| !is_flat(center(x, y)));
    let errors: Vec<f32> =
        edge.map(|(x, y)| (coverage(image, x, y) - expected(center(x, y))).abs()).collect();
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    assert!(mean < 0.02, "edge pixels are off by {mean}: see {}", save(image, ""));
}

#[test]
fn random_fills_match() {
    for seed in seeds(40) {
        let path = Random::new(seed).path(-10.0, 138.0);
        for (rule, skia_rule) in
            [(FillRule::NonZero, skia::FillRule::Winding), (FillRule::EvenOdd, skia::FillRule::EvenOdd)]
        {
            println!("seed {seed}, {rule:?}");
            let image =
                draw(SIZE, SIZE, |batch| batch.fill_path(Vec2::ZERO, &path.clone().into(), rule, WHITE));
            assert_matches(&image, reference(&to_skia(&flattened(&path)), skia_rule));
        }
    }
}

#[test]
fn ragged_polygons_of_many_points_match() {
    for seed in seeds(6) {
        let mut random = Random::new(seed);
        let count = random.one_of(&[40, 300, 3000]);
        let mut radius = 40.0;
        let point = |index: u16| {
            radius = (radius + random.between(-60.0, 60.0) / f32::from(count).sqrt()).clamp(10.0, 75.0);
            64.0 + Vec2::from_angle(std::f32::consts::TAU * f32::from(index) / f32::from(count)) * radius
        };
        let points: Vec<Vec2> = (0..count).map(point).collect();
        let image = draw(SIZE, SIZE, |batch| batch.polygon(Vec2::ZERO, &points, 0.0, WHITE));
        assert_matches(&image, reference(&to_skia(&through(&points)), skia::FillRule::Winding));
    }
}

pub fn through(points: &[Vec2]) -> BezPath {
    let element = |(index, point): (usize, &Vec2)| {
        [PathEl::MoveTo, PathEl::LineTo][index.min(1)]((point.x, point.y).into())
    };
    points.iter().enumerate().map(element).collect()
}

#[test]
fn random_strokes_match_with_every_cap_and_join() {
    let caps = [
        (Cap::Round, skia::LineCap::Round),
        (Cap::Butt, skia::LineCap::Butt),
        (Cap::Square, skia::LineCap::Square),
    ];
    let joins = [
        (Join::Round, skia::LineJoin::Round),
        (Join::Miter, skia::LineJoin::Miter),
        (Join::Bevel, skia::LineJoin::Bevel),
    ];
    for seed in seeds(90) {
        let mut random = Random::new(seed);
        let (width, miter_limit) = (random.between(1.5, 16.0), random.between(1.0, 8.0));
        let (mut cap, mut join) = (random.one_of(&caps), random.one_of(&joins));
        let mut path =
            through(&(0..random.rng.u32(2..8)).map(|_| random.vec2(10.0, 118.0)).collect::<Vec<_>>());
        if seed % 3 == 0 {
            // Strokers disagree about the inside of a bend that is tighter than the stroke, unless it is round.
            (path, cap, join) = (random.path(10.0, 118.0), caps[0], joins[0]);
        } else if path.elements().len() > 2 && random.chance(0.4) {
            path.close_path();
        }
        let stroke = skia::Stroke { width, miter_limit, line_cap: cap.1, line_join: join.1, dash: None };
        let outline = to_skia(&flattened(&path)).stroke(&stroke, 16.0).unwrap();
        let image = draw(SIZE, SIZE, |batch| {
            batch.set_style(Style::default().with_cap(cap.0).with_join(join.0).with_miter_limit(miter_limit));
            batch.stroke_path(Vec2::ZERO, &path.clone().into(), width, WHITE);
        });
        println!("seed {seed}: {stroke:?} {}", path.to_svg());
        assert_matches(&image, reference(&outline, skia::FillRule::Winding));
    }
}

#[test]
fn discs_rectangles_and_rings_match() {
    let image = draw(SIZE, SIZE, |batch| {
        batch.disc(vec2(30.3, 30.6), 21.2, WHITE);
        batch.rect(vec2(90.2, 30.7), vec2(50.5, 31.0), 9.0, WHITE);
        batch.ring(vec2(60.0, 90.0), 30.0, 3.0, WHITE);
    });
    let circles = [((30.3, 30.6), 21.2), ((60.0, 90.0), 28.5), ((60.0, 90.0), 31.5)]
        .map(|(at, radius)| kurbo::Circle::new(at, radius));
    let rect = kurbo::Rect::from_center_size((90.2, 30.7), (50.5, 31.0)).to_rounded_rect(9.0);
    let path = circles
        .iter()
        .flat_map(|circle| kurbo::Shape::to_path(circle, 0.001))
        .chain(kurbo::Shape::to_path(&rect, 0.001))
        .collect();
    assert_matches(&image, reference(&to_skia(&flattened(&path)), skia::FillRule::EvenOdd));
}

#[test]
fn butt_caps_stay_square_on_a_cubic_that_starts_dead_and_on_a_dash_of_no_length() {
    let stroked = |path: Path| {
        draw(SIZE, SIZE, |batch| {
            batch.style_mut().cap = Cap::Butt;
            batch.stroke_path(Vec2::ZERO, &path, 20.0, WHITE);
        })
    };
    let curve = stroked(BezPath::from_svg("M30,30 C30,30 110,30 110,110").unwrap().into());
    assert_coverage(&curve, 0.0, |p| {
        (p.x < 29.0).then_some(0.0).or((p.distance(vec2(34.0, 30.0)) < 3.0).then_some(1.0))
    });
    assert_coverage(
        &stroked(Path::new(through(&[vec2(10.3, 60.0), vec2(120.0, 60.0)])).dashed(&[0.0, 20.0], 0.0)),
        0.005,
        |_| Some(0.0),
    );
    let line = Path::new(through(&[vec2(10.3, 60.0), vec2(120.0, 60.0)]));
    assert_same(&stroked(line.dashed(&[20.0, 0.0], 0.0)), &stroked(line), 0);
}

#[test]
fn a_curve_stays_smooth_when_zoomed_in() {
    let circle = Path::from_shape(&kurbo::Circle::new((0.0, 0.0), 1.0));
    let middle = 64.0 - 2000.0 * Vec2::from_angle(0.3);
    let zoomed = |record: &dyn Fn(&mut Batch)| {
        draw(SIZE, SIZE, |batch| {
            batch.set_transform(Affine3A::from_scale_rotation_translation(
                Vec3::splat(2000.0),
                Quat::IDENTITY,
                middle.extend(0.0),
            ));
            record(batch);
        })
    };
    assert_coverage(
        &zoomed(&|batch| batch.fill_path(Vec2::ZERO, &circle, FillRule::NonZero, WHITE)),
        0.12,
        |p| Some(ramp(p.distance(middle) - 2000.0)),
    );
    assert_coverage(&zoomed(&|batch| batch.stroke_path(Vec2::ZERO, &circle, px(4.0), WHITE)), 0.12, |p| {
        Some(ramp((p.distance(middle) - 2000.0).abs() - 2.0))
    });
}

#[test]
fn a_polyline_of_a_million_points_draws_whole_and_zoomed_in() {
    let wave = |x: f32| 64.0 + 40.0 * (x / 9.0).sin();
    let points: Vec<Vec2> =
        (0..1_000_000).map(|index| index as f32 * 128e-6).map(|x| vec2(x, wave(x))).collect();
    let coarse: Vec<Vec2> = points.iter().copied().step_by(100).chain(points.last().copied()).collect();
    for zoom in [1.0, 1000.0] {
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::splat(zoom),
            Quat::IDENTITY,
            (64.0 - zoom * vec2(64.0, wave(64.0))).extend(0.0),
        );
        let picture = |points: &[Vec2]| {
            draw(SIZE, SIZE, |batch| {
                batch.set_transform(transform);
                batch.polyline(Vec2::ZERO, points, px(3.0), HALF);
            })
        };
        assert_same(&picture(&points), &picture(&coarse), 12);
    }
}

#[test]
fn too_many_points_are_refused_at_once() {
    let mut gpu = gpu(8, 8);
    let mut batch = batch(&gpu);
    batch.polyline_from(Vec2::ZERO, std::iter::repeat(Vec2::ZERO), Ends::Open, 1.0, WHITE);
    assert!(matches!(gpu.render(&View::screen(8, 8), WHITE, &batch), Err(Error::LimitExceeded { .. })));
    let line = Path::from_shape(&kurbo::Line::new((0.0, 0.0), (1e9, 0.0)));
    batch.stroke_path(Vec2::ZERO, &line.dashed(&[1.0], 0.0), 1.0, WHITE);
    assert!(matches!(gpu.render(&View::screen(8, 8), WHITE, &batch), Err(Error::LimitExceeded { .. })));
}

#[test]
fn curves_smaller_than_their_rounding_error_or_without_end_take_bounded_time() {
    use kurbo::{Arc, Circle, CubicBez, Ellipse, Shape as _};
    let point = kurbo::Point::new(100.1, 100.3);
    let small_paths = [
        Path::from_shape(&Circle::new((100.0, 100.0), 10.0 * std::f64::consts::PI.sin())),
        Path::from_shape(&Circle::new((0.0, 0.0), 1e-300)),
        Path::from_shape(&Ellipse::new((1e9, 1e9), (1e-9, 1e-12), 0.3)),
        Path::new(CubicBez::new(point, point, point, point).to_path(1.0)),
        Path::from_shape(&Circle::new((1e30, 1e30), 1e29)).dashed(&[1e27, 1e27], 0.0),
    ];
    for path in small_paths {
        assert!(path.curves().elements().len() < 2000);
        let dashed = path.dashed(&[1e30, 1e30], 0.0);
        let image = draw(SIZE, SIZE, |batch| {
            [path, dashed].iter().for_each(|path| batch.fill_path(Vec2::ZERO, path, FillRule::NonZero, WHITE))
        });
        assert_eq!(list_covered_pixels(&image), []);
    }
    let mut gpu = gpu(8, 8);
    let mut batch = batch(&gpu);
    batch.stroke_path(
        Vec2::ZERO,
        &Path::from_shape(&Arc::new((0.0, 0.0), (5.0, 5.0), 0.0, 1e18, 0.0)),
        1.0,
        WHITE,
    );
    assert!(matches!(gpu.render(&View::screen(8, 8), WHITE, &batch), Err(Error::LimitExceeded { .. })));
}
