//! The benchmark: draws a seeded scene again and again, and reports what it cost.

#[path = "../common/mod.rs"]
mod common;
mod content;
mod extras;
mod figures;
mod games;
mod live;
mod record;
mod styles;
mod workload;

use std::{
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use ash_shapes::{Error, GpuOptions, Headless, ash::vk};
use clap::{Parser, ValueEnum, value_parser};
use indicatif::ProgressBar;

use self::{
    figures::{Cell, Figures, SUMMARY_HEADER, Samples},
    styles::{CellFilter, ShapeKind, StyleKind},
    workload::{Plan, Scene, Workload},
};

/// The scene's own data has to fit in memory.
const MAX_SHAPES: u32 = 100_000_000;

/// Draws a seeded scene again and again, and reports what it cost.
#[derive(Parser)]
struct Flags {
    /// What to draw
    #[arg(long, value_enum, default_value_t = Scene::Discs)]
    scene: Scene,
    /// Time every scene, and print a line for each; opens no window
    #[arg(long, conflicts_with_all = ["scene", "count", "find_limit", "png", "threads", "retained"])]
    all: bool,
    /// In `matrix`, only this kind of shape
    #[arg(long, value_enum)]
    kind: Option<ShapeKind>,
    /// In `matrix`, only this style
    #[arg(long, value_enum)]
    style: Option<StyleKind>,
    /// How many shapes, segments or labels [default: the scene's usual count]
    #[arg(long, value_parser = value_parser!(u32).range(..=i64::from(MAX_SHAPES)))]
    count: Option<u32>,
    /// How many frames to time [default: about ten seconds' worth; in a window, until it is closed]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Chooses the positions and colours
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = common::parse_size)]
    size: [u32; 2],
    /// A device's index, or a part of its name
    #[arg(long)]
    device: Option<String>,
    /// Record on this many threads, a batch each
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Record once, and draw the same batches in every frame
    #[arg(long)]
    retained: bool,
    /// Search for the largest count that holds this frame time; opens no window
    #[arg(long, value_name = "MS", conflicts_with = "count")]
    find_limit: Option<f64>,
    /// Open no window
    #[arg(long)]
    headless: bool,
    /// Save the last frame; opens no window
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Print one JSON object for each scene, in place of the table
    #[arg(long)]
    json: bool,
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    let Flags { scene, seed, size, retained, .. } = flags;
    let count = flags.count.map_or(scene.get_default_count(), |count| count as usize);
    let plan = Plan {
        scene,
        cells: CellFilter { kind: flags.kind, style: flags.style },
        count,
        seed,
        size,
        threads: flags.threads.into(),
        retained,
    };
    ensure!(
        scene != Scene::Canvas || (plan.threads == 1 && !retained),
        "a canvas is recorded on one thread, in every frame"
    );
    let mut options = GpuOptions::default().with_present_mode(vk::PresentModeKHR::IMMEDIATE);
    (options.device, options.settings.profiling) = (flags.device.clone(), true);

    if flags.all {
        return run_all_scenes(&flags, plan, &options);
    }

    let opens_window = !flags.headless && flags.png.is_none() && flags.find_limit.is_none();
    let mut figures = None;
    match opens_window.then(winit::event_loop::EventLoop::new) {
        Some(Ok(events)) => {
            common::run_in_window(events, "stress", size, &options, |gpu| {
                Ok(live::Live::new(gpu.renderer(), plan, flags.frames, &mut figures)?)
            })?;
        }
        _ => figures = Some(run_headless(&flags, plan, &options)?),
    }

    let (Some(figures), mut out) = (figures, std::io::stdout()) else { return Ok(()) };
    if flags.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&figures)?)?);
    }
    figures.rows().iter().try_for_each(|(name, value)| writeln!(out, "{name:<11}{value}"))?;
    Ok(figures.format_matrix().iter().try_for_each(|row| writeln!(out, "{row}"))?)
}

fn create_headless([width, height]: [u32; 2], options: &GpuOptions) -> Result<Headless, Error> {
    Headless::with_options(width, height, vk::Format::R8G8B8A8_UNORM, options)
}

fn run_all_scenes(flags: &Flags, plan: Plan, options: &GpuOptions) -> Result<()> {
    let (mut gpu, mut out) = (create_headless(plan.size, options)?, std::io::stdout());
    if !flags.json {
        writeln!(out, "{}\n{SUMMARY_HEADER}", gpu.renderer().device_name())?;
    }
    for &scene in Scene::value_variants() {
        let figures = measure(
            &mut gpu,
            Plan { scene, count: scene.get_default_count(), ..plan },
            flags.frames,
            Duration::from_secs(2),
        )?;
        writeln!(
            out,
            "{}",
            if flags.json { serde_json::to_string(&figures)? } else { figures.format_summary() }
        )?;
    }
    Ok(())
}

fn run_headless(flags: &Flags, plan: Plan, options: &GpuOptions) -> Result<Figures> {
    let mut gpu = create_headless(plan.size, options)?;
    let count = flags.find_limit.map_or(Ok(plan.count), |ms| find_limit(&mut gpu, plan, ms, flags.frames))?;
    let plan = Plan { count, ..plan };
    let mut figures = measure(&mut gpu, plan, flags.frames, Duration::from_secs(10))?;
    figures.limit_ms = flags.find_limit;
    if let Some(path) = &flags.png {
        common::save_png(path, plan.size, &gpu.read_image()?.to_straight_rgba8())?;
    }
    let cells = plan.cells.list_cells();
    if plan.scene == Scene::Matrix && cells.len() > 1 && flags.find_limit.is_none() {
        for (kind, style) in cells {
            let plan = Plan { cells: CellFilter { kind: Some(kind), style: Some(style) }, ..plan };
            figures.cells.push(Cell {
                kind,
                style,
                figures: measure(&mut gpu, plan, flags.frames, Duration::from_millis(300))?,
            });
        }
    }
    if plan.scene == Scene::Meshes && flags.find_limit.is_none() {
        // Immediate meshes take 15 times the memory, so a large count may not fit.
        match measure(
            &mut gpu,
            Plan { scene: Scene::MeshesImmediate, ..plan },
            flags.frames,
            Duration::from_secs(3),
        ) {
            Ok(immediate) => figures.immediate = Some(Box::new(immediate)),
            Err(error) => eprintln!("immediate mode was not timed: {error}"),
        }
    }
    Ok(figures)
}

/// Each frame is waited for, so its time is the CPU's and the device's together.
fn measure(
    gpu: &mut Headless,
    plan: Plan,
    frames: Option<u32>,
    time_budget: Duration,
) -> Result<Figures, Error> {
    let mut workload = Workload::new(gpu.renderer(), plan)?;
    let mut samples = Samples::default();
    let mut frame = |samples: &mut Samples| {
        let start = Instant::now();
        let recorded_at = gpu.submit(|frame| workload.paint(frame, plan.size, 0.0))?;
        gpu.finish()?;
        samples.add(recorded_at - start, start.elapsed(), gpu.renderer().report());
        Ok::<_, Error>(start.elapsed())
    };
    let progress = ProgressBar::no_length();
    // The first frame builds pipelines and grows the ring. The second shows how many there is time for.
    frame(&mut Samples::default())?;
    let frames = match frames {
        Some(frames) => frames,
        None => (time_budget.div_duration_f64(frame(&mut Samples::default())?) as u32).clamp(3, 300),
    };
    progress.set_length(frames.into());
    let mut logged_at = Instant::now();
    for done in 1..=frames {
        frame(&mut samples)?;
        progress.inc(1);
        if progress.is_hidden() && logged_at.elapsed() > Duration::from_secs(5) {
            eprintln!("frame {done} of {frames}");
            logged_at = Instant::now();
        }
    }
    progress.finish_and_clear();
    Ok(Figures::new(plan, &samples, gpu.renderer()))
}

/// Grows the count until a frame is too slow or too large, and then closes in to within 3%.
fn find_limit(gpu: &mut Headless, plan: Plan, limit_ms: f64, frames: Option<u32>) -> Result<usize> {
    ensure!(
        limit_ms > 0.0 && limit_ms.is_finite(),
        "the frame time must be a positive number of milliseconds"
    );
    let mut holds = |count| match measure(gpu, Plan { count, ..plan }, frames, Duration::from_millis(500)) {
        Ok(figures) => {
            eprintln!("{count} shapes: {:.2} ms", figures.frame_ms);
            Ok(figures.frame_ms <= limit_ms)
        }
        Err(Error::BudgetExceeded { .. } | Error::LimitExceeded { .. }) => Ok(false),
        Err(error) => Err(error),
    };
    ensure!(holds(1)?, "not even one shape holds {limit_ms} ms at this size");
    let (mut held, mut failed) = (1, MAX_SHAPES as usize + 1);
    while failed - held > (held / 33).max(1) {
        let count = (8 * held).min(held.midpoint(failed));
        *(if holds(count)? { &mut held } else { &mut failed }) = count;
    }
    Ok(held)
}
