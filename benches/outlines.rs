//! Whole frames of polylines, polygons, paths and large text, in more forms than the `stress` scenes have.
//!
//! `cargo bench --bench outlines -- WORD` runs the rows whose names hold that word.

use std::{f32::consts::TAU, time::Instant};

use ash_shapes::{ash::vk, glam::*, kurbo::BezPath, *};
use fastrand::Rng;

const SIZE: Vec2 = vec2(1920.0, 1080.0);
const INK: Color = Color::rgba(255, 160, 40, 200);

struct Bench {
    gpu: Headless,
    filter: Option<String>,
}

impl Bench {
    /// Prints the median of three frames, after one that builds the pipeline.
    fn row(&mut self, name: &str, style: Style, record: impl FnOnce(&mut Batch)) -> Result<()> {
        if self.filter.as_ref().is_some_and(|word| !name.contains(word)) {
            return Ok(());
        }
        let (mut batch, view) = (self.gpu.renderer().batch(), View::screen(SIZE.x as u32, SIZE.y as u32));
        batch.set_style(style);
        record(&mut batch);
        let frame = |_| {
            let start = Instant::now();
            self.gpu.submit(|frame| frame.draw(&view, &batch))?;
            self.gpu.finish().map(|()| start.elapsed())
        };
        let mut times = (0..4).map(frame).collect::<Result<Vec<_>>>()?;
        times[1..].sort_unstable();
        println!("| {name} | {:.0} |", times[2].as_secs_f64() * 1e3);
        Ok(())
    }
}

/// Across the whole width, moving up to `step` a sample.
fn series(rng: &mut Rng, points: u32, step: f32) -> Vec<Vec2> {
    let mut y = SIZE.y * (0.2 + 0.6 * rng.f32());
    let sample = |index| {
        y = (y + step * (2.0 * rng.f32() - 1.0)).clamp(0.0, SIZE.y);
        vec2(SIZE.x * index as f32 / points as f32, y)
    };
    (0..points).map(sample).collect()
}

/// Each step of 4 px goes in a fresh direction.
fn walk(rng: &mut Rng, mut at: Vec2) -> Vec<Vec2> {
    let step = |_| {
        at += 4.0 * Vec2::from_angle(TAU * rng.f32());
        at
    };
    (0..1000).map(step).collect()
}

fn round(points: u32, radius: impl Fn(u32, f32) -> f32) -> Vec<Vec2> {
    let point = |index| {
        let angle = TAU * index as f32 / points as f32;
        Vec2::from_angle(angle) * radius(index, angle)
    };
    (0..points).map(point).collect()
}

fn star(points: u32, radii: [f32; 2]) -> Vec<Vec2> {
    round(points, |index, _| radii[index as usize % 2])
}

fn strokes(bench: &mut Bench, rng: &mut Rng, places: &[Vec2]) -> Result<()> {
    let (plots, plain): (Vec<_>, _) = ((0..30).map(|_| series(rng, 1000, 8.0)).collect(), Style::default());
    let draw =
        |batch: &mut Batch, width| plots.iter().for_each(|plot| batch.polyline(Vec2::ZERO, plot, width, INK));
    bench.row("30 plots of 1,000 points", plain, |batch| draw(batch, px(1.5)))?;
    bench.row("the plots, 12 px wide", plain, |batch| draw(batch, px(12.0)))?;
    bench.row("the plots, stretched", plain, |batch| {
        batch.set_transform(Affine3A::from_scale(vec3(1.0, 0.7, 1.0)));
        draw(batch, px(1.5));
    })?;
    bench.row("the plots, with mitres", plain.with_join(Join::Miter), |batch| draw(batch, px(1.5)))?;
    bench.row("the plots, dashed", plain.with_dash(Dash::new(6.0, 3.0)), |batch| draw(batch, px(1.5)))?;
    bench.row("the plots, glowing", plain.with_glow(Glow::light(4.0)), |batch| draw(batch, px(1.5)))?;
    let walks: Vec<_> = places[..50].iter().map(|start| walk(rng, *start)).collect();
    let draw =
        |batch: &mut Batch| walks.iter().for_each(|walk| batch.polyline(Vec2::ZERO, walk, px(2.0), INK));
    bench.row("50 random walks of 1,000 points", plain, draw)?;
    bench.row("the walks, clipped", plain, |batch| {
        batch.set_clip(Rect::from_corners(Vec2::ZERO, SIZE));
        draw(batch);
    })?;
    bench.row("the walks, stretched", plain, |batch| {
        batch.set_transform(Affine3A::from_scale(vec3(1.0, 0.7, 1.0)));
        draw(batch);
    })?;
    bench.row("the walks, with mitres", plain.with_join(Join::Miter), draw)?;
    let lines = [
        ("a plot of 30,000 points", series(rng, 30_000, 4.0)),
        ("a plot of 1,000,000 points", series(rng, 1_000_000, 1.0)),
        ("a plot of 2,000 points of noise", series(rng, 2000, 400.0)),
        ("a scribble of 50 segments across the image", places[..51].to_vec()),
        ("a scribble of 500 segments across the image", places[..501].to_vec()),
    ];
    for (name, line) in &lines {
        bench.row(name, plain, |batch| batch.polyline(Vec2::ZERO, line, 1.5, INK))?;
    }
    bench.row("the scribble, opaque", plain, |batch| {
        batch.polyline(Vec2::ZERO, &places[..501], 1.5, Color::ORANGE)
    })
}

fn fills(bench: &mut Bench, places: &[Vec2]) -> Result<()> {
    let (bare, bordered) = (Style::borderless(), Style::default());
    let polygons = [
        ("30 stars of 10 points, 800 px across", 30, star(10, [400.0, 180.0]), bare),
        ("200 bordered polygons of 200 points", 200, star(200, [80.0, 76.0]), bordered),
        ("50,000 polygons of 4 points", 50_000, star(4, [8.0, 8.0]), bare),
    ];
    for (name, count, points, style) in polygons {
        bench.row(name, style, |batch| {
            places[..count].iter().for_each(|at| batch.polygon(*at, &points, 0.0, INK))
        })?;
    }
    let swell = |angle: f32| {
        40.0 * (13.0 * angle).sin() + 15.0 * (171.0 * angle).sin() + 4.0 * (2311.0 * angle).sin()
    };
    let coast = round(100_000, |_, angle| 400.0 + swell(angle));
    bench.row("a coast of 100,000 points", bare, |batch| batch.polygon(0.5 * SIZE, &coast, 0.0, INK))?;

    let mut map = BezPath::new();
    for at in &places[..3000] {
        let mut points = star(12, [9.0, 6.0]).into_iter().map(|point| <(f32, f32)>::from(at + point));
        points.next().into_iter().for_each(|first| map.move_to(first));
        points.for_each(|point| map.line_to(point));
    }
    bench.row("one path of 3,000 islands", bare, |batch| {
        batch.fill_path(Vec2::ZERO, &map.into(), FillRule::NonZero, INK)
    })
}

fn curves(bench: &mut Bench, places: &[Vec2]) -> Result<()> {
    let (blob, bare) =
        (Path::from_shape(&kurbo::Ellipse::new((0.0, 0.0), (90.0, 60.0), 0.5)), Style::borderless());
    bench.row("200 curved fills", bare, |batch| {
        places[..200].iter().for_each(|at| batch.fill_path(*at, &blob, FillRule::NonZero, INK))
    })?;
    bench.row("200 curved strokes", bare, |batch| {
        places[..200].iter().for_each(|at| batch.stroke_path(*at, &blob, 2.0, INK))
    })?;
    let dot = Path::from_shape(&kurbo::Circle::new((0.0, 0.0), 4.0));
    bench.row("5,000 bordered curved fills of 8 px", Style::default(), |batch| {
        places[..5000].iter().for_each(|at| batch.fill_path(*at, &dot, FillRule::NonZero, INK))
    })?;
    let labels = |batch: &mut Batch, size| {
        places[..100].iter().for_each(|at| batch.text(*at, "Quartz glyphs 89", size, INK))
    };
    bench.row("100 labels of 28 px", bare, |batch| labels(batch, 28.0))?;
    bench.row("100 labels of 60 px", bare, |batch| labels(batch, 60.0))?;
    bench.row("100 labels of 200 px", bare, |batch| labels(batch, 200.0))?;
    bench.row("100 glowing labels of 24 px", bare.with_glow(Glow::light(4.0)), |batch| labels(batch, 24.0))
}

fn main() -> Result<()> {
    let gpu = Headless::new(SIZE.x as u32, SIZE.y as u32, vk::Format::R8G8B8A8_UNORM)?;
    let mut bench = Bench { gpu, filter: std::env::args().skip(1).find(|word| !word.starts_with('-')) };
    let mut rng = Rng::with_seed(1);
    let places: Vec<Vec2> = (0..50_000).map(|_| SIZE * vec2(rng.f32(), rng.f32())).collect();
    println!("| Outlines, translucent unless said | Frame, ms |\n|---|--:|");
    strokes(&mut bench, &mut rng, &places)?;
    fills(&mut bench, &places)?;
    curves(&mut bench, &places)
}
