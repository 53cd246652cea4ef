//! The time of a pick in a batch that does not change: the first, the second, and the mean of later ones.

use std::{f64::consts::TAU, hint::black_box, time::Instant};

use ash_shapes::{ash::vk, glam::*, *};

const COUNT: usize = 100_000;

/// A wavy outline of `COUNT` curves round the middle of the image.
fn create_outline() -> Path {
    let get_point = |step: usize| {
        let angle = TAU * step as f64 / (2 * COUNT) as f64;
        let radius = 400.0 + 60.0 * (23.0 * angle).sin() + 8.0 * (997.0 * angle).sin();
        (960.0 + radius * angle.cos(), 540.0 + radius * angle.sin())
    };
    let mut curves = kurbo::BezPath::new();
    curves.move_to(get_point(0));
    (0..COUNT).for_each(|index| curves.quad_to(get_point(2 * index + 1), get_point(2 * index + 2)));
    Path::new(curves)
}

fn main() -> Result<()> {
    let gpu = Headless::new(0, 0, vk::Format::R8G8B8A8_UNORM)?;
    let (mut random, view, outline) =
        (fastrand::Rng::with_seed(1), View::screen(1920, 1080), create_outline());
    let points: Vec<_> = (0..COUNT).map(|_| vec2(1920.0 * random.f32(), 1080.0 * random.f32())).collect();
    let triangle = [Vec2::ZERO, vec2(6.0, 0.0), vec2(0.0, 6.0)];
    type Record<'a> = &'a dyn Fn(&mut Batch);
    let scenes: [(&str, Record); 4] = [
        ("100,000 discs", &|batch| points.iter().for_each(|at| batch.disc(*at, 3.0, Color::WHITE))),
        ("100,000 polygons in absolute coordinates", &|batch| {
            points.iter().for_each(|at| {
                batch.polygon(Vec2::ZERO, &triangle.map(|corner| at + corner), 0.0, Color::WHITE)
            })
        }),
        ("a fill of 100,000 curves", &|batch| {
            batch.fill_path(Vec2::ZERO, &outline, FillRule::NonZero, Color::WHITE)
        }),
        ("a stroke of 100,000 curves", &|batch| batch.stroke_path(Vec2::ZERO, &outline, 2.0, Color::WHITE)),
    ];
    println!("| A pick among | First, µs | Second | Later |\n|---|--:|--:|--:|");
    for (name, record) in scenes {
        let mut batch = gpu.renderer().batch();
        batch.set_style(Style::borderless());
        batch.set_tag(Some(1));
        record(&mut batch);
        let [first, second, later] = [0..1, 1..2, 2..2002].map(|range| {
            let start = Instant::now();
            points[range.clone()].iter().for_each(|pixel| _ = black_box(batch.pick(&view, *pixel, 2.0)));
            start.elapsed().as_secs_f64() * 1e6 / range.len() as f64
        });
        println!("| {name} | {first:.0} | {second:.0} | {later:.1} |");
    }
    Ok(())
}
