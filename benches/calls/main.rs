//! The time for each public way of drawing, at 100, 10,000 and 1,000,000 items, as a Markdown table.
//!
//! `cargo bench --bench calls -- WORD` runs the rows whose names hold that word. Three columns time clearing,
//! recording and `prepare`; three more time whole frames.

mod buffers;
mod others;
mod shapes;

use std::time::{Duration, Instant};

use ash_shapes::{ash::vk, glam::Vec2, *};

const COUNTS: [usize; 3] = [100, 10_000, 1_000_000];
const SIZE: [u32; 2] = [1920, 1080];

#[derive(Clone, Copy)]
struct Item {
    at: Vec2,
    size: f32,
    color: Color,
}

struct Bench {
    gpu: Headless,
    items: Vec<Item>,
    filter: Option<String>,
}

/// The median time of `run`, as a number of `unit` seconds.
fn cell(unit: f64, mut run: impl FnMut() -> Result<Duration>) -> String {
    let (started, mut times) = (Instant::now(), Vec::new());
    let is_enough = |runs| match started.elapsed().as_millis() {
        ..150 => runs >= 500,
        150..3000 => runs >= 4,
        _ => true,
    };
    while !is_enough(times.len()) {
        let Ok(time) = run() else { return "refused".to_owned() };
        times.push(time);
    }
    // The first run grows the ring.
    let warm = usize::from(times.len() > 1);
    times[warm..].sort_unstable();
    let figure = times[times.len() / 2].as_secs_f64() / unit;
    format!("{figure:.*}", usize::from(figure < 100.0))
}

fn nanoseconds_each(count: usize) -> f64 {
    1e-9 * count as f64
}

impl Bench {
    fn is_chosen(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|word| name.contains(word))
    }

    /// A row for something that draws nothing.
    fn row(&mut self, name: &str, mut run: impl FnMut(&mut Headless, &[Item]) -> Result<Duration>) {
        if self.is_chosen(name) {
            let cells = COUNTS
                .map(|count| cell(nanoseconds_each(count), || run(&mut self.gpu, &self.items[..count])));
            println!("| {name} | {} | | | |", cells.join(" | "));
        }
    }

    /// A row for something that is recorded, and then drawn by `paint`.
    fn frames<T>(
        &mut self,
        name: &str,
        mut subject: T,
        record: impl Fn(&mut T, &[Item]),
        paint: impl Fn(&mut Painter, &View, &mut T) -> Result<()>,
    ) {
        if !self.is_chosen(name) {
            return;
        }
        // In an image of no size a frame is prepared, but not drawn.
        let mut time = |count: usize, [width, height]: [u32; 2]| {
            self.gpu.resize(width, height)?;
            let start = Instant::now();
            record(&mut subject, &self.items[..count]);
            let recorded_at =
                self.gpu.submit(|frame| paint(frame, &View::screen(width, height), &mut subject));
            self.gpu.finish()?;
            recorded_at.map(|at| if width == 0 { at - start } else { start.elapsed() })
        };
        // This builds the pipelines.
        _ = time(COUNTS[1], SIZE);
        let frames = COUNTS.map(|count| cell(1e-3, || time(count, SIZE)));
        let cpu = COUNTS.map(|count| cell(nanoseconds_each(count), || time(count, [0, 0])));
        println!("| {name} | {} | {} |", cpu.join(" | "), frames.join(" | "));
    }

    fn batch(&mut self, name: &str, record: impl Fn(&mut Batch, &[Item])) {
        let record = |batch: &mut Batch, items: &[Item]| {
            batch.clear();
            record(batch, items);
        };
        self.frames(name, self.gpu.renderer().batch(), record, |frame, view, batch| frame.draw(view, batch));
    }

    fn each(&mut self, name: &str, record: impl Fn(&mut Batch, Item)) {
        self.batch(name, |batch, items| items.iter().for_each(|item| record(batch, *item)));
    }
}

fn main() -> anyhow::Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let item = |_| Item {
        at: Vec2::new(1920.0 * rng.f32(), 1080.0 * rng.f32()),
        size: 2.0 + 6.0 * rng.f32(),
        color: rng.u32(..).to_le_bytes().into(),
    };
    let (items, filter) =
        ((0..COUNTS[2]).map(item).collect(), std::env::args().skip(1).find(|word| !word.starts_with('-')));
    let mut bench = Bench { gpu: Headless::new(0, 0, vk::Format::R8G8B8A8_UNORM)?, items, filter };
    println!("| Among | 100: CPU ns each | 10,000 | 1,000,000 | 100: frame ms | 10,000 | 1,000,000 |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    others::limits(&mut bench);
    shapes::kinds(&mut bench);
    shapes::planes(&mut bench);
    shapes::styles(&mut bench)?;
    buffers::retained(&mut bench);
    buffers::host_buffers(&mut bench)?;
    others::canvas(&mut bench)?;
    others::meshes(&mut bench)?;
    others::picks(&mut bench);
    others::uploads(&mut bench);
    if bench.is_chosen("start-up") {
        others::start_up()?;
    }
    Ok(())
}
