//! One scene's comparison: check each contender's picture, then time the right ones in turn.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use crate::contender::{Contender, Entry, Setup};
use crate::picture::{ERROR_LIMIT, Picture};
use crate::scene::{Scene, SceneName};

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 31;
/// Unless the rounds are given, no round beyond the fewest starts after this long.
const TIME_PER_SCENE: Duration = Duration::from_secs(15);

pub struct Rules<'a> {
    pub rounds: Option<usize>,
    pub seed: u64,
    pub png_dir: Option<&'a Path>,
}

#[derive(Serialize)]
pub struct Heat {
    pub scene: SceneName,
    pub count: usize,
    pub rounds: usize,
    /// In the order of the entries, so the subject's is first.
    pub standings: Vec<Standing>,
}

#[derive(Serialize)]
pub struct Standing {
    pub name: &'static str,
    pub uses_vulkan: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Outcome {
    Right { picture_error: f64, medians: Medians },
    Wrong { picture_error: f64 },
    Unsupported { reason: &'static str },
    Failed { reason: String },
}

#[derive(Clone, Copy, Serialize)]
pub struct Medians {
    pub cpu_ns_per_item: f64,
    pub frame_ms: f64,
}

/// A contender whose picture was right.
struct Runner {
    contender: Box<dyn Contender>,
    picture_error: f64,
    cpu_times: Vec<Duration>,
    frame_times: Vec<Duration>,
}

enum Lane {
    Running(Runner),
    Out(Outcome),
}

pub fn run(entries: &[Entry], name: SceneName, count: usize, rules: &Rules) -> Result<Heat> {
    eprintln!("{name} x {count}");
    let scene = Arc::new(name.deal(count, rules.seed));
    let save = |author: &str, picture: &Picture| match rules.png_dir {
        Some(dir) => picture.save_png(&dir.join(format!("{name}-{count}-{author}.png"))),
        None => Ok(()),
    };
    let reference = crate::vello_cpu::reference(&scene).context("drawing the reference")?;
    save("reference", &reference)?;

    let mut lanes = Vec::new();
    for entry in entries {
        eprintln!("  checking {}", entry.name);
        let (lane, picture) = contain_panic(|| qualify(entry, &scene, &reference))
            .unwrap_or_else(|error| (Lane::failed(&error), None));
        if let Some(picture) = picture {
            save(entry.name, &picture)?;
        }
        lanes.push(lane);
    }

    let rounds = take_turns(&mut lanes, rules.rounds);
    let standings = entries.iter().zip(lanes).map(|(entry, lane)| Standing {
        name: entry.name,
        uses_vulkan: entry.uses_vulkan,
        outcome: lane.into_outcome(count),
    });
    Ok(Heat { scene: name, count, rounds, standings: standings.collect() })
}

/// Draws the first frame, which is also the warm-up, and judges it.
fn qualify(entry: &Entry, scene: &Arc<Scene>, reference: &Picture) -> Result<(Lane, Option<Picture>)> {
    let mut contender = match (entry.set_up)(scene)? {
        Setup::Ready(contender) => contender,
        Setup::Unsupported(reason) => return Ok((Lane::Out(Outcome::Unsupported { reason }), None)),
    };
    contender.draw_frame()?;
    let picture = contender.read_picture()?;
    let picture_error = picture.error_against(reference);
    let lane = if picture_error <= ERROR_LIMIT {
        Lane::Running(Runner { contender, picture_error, cpu_times: Vec::new(), frame_times: Vec::new() })
    } else {
        Lane::Out(Outcome::Wrong { picture_error })
    };
    Ok((lane, Some(picture)))
}

/// One timed frame each per round, so that a drifting machine slows all alike. Returns the rounds run.
fn take_turns(lanes: &mut [Lane], fixed_rounds: Option<usize>) -> usize {
    let start = Instant::now();
    let wants_more = |done| match fixed_rounds {
        Some(rounds) => done < rounds,
        None => done < FEWEST_ROUNDS || (done < MOST_ROUNDS && start.elapsed() < TIME_PER_SCENE),
    };
    eprint!("  timing ");
    let mut rounds = 0;
    while wants_more(rounds) {
        lanes.iter_mut().for_each(Lane::time_frame);
        rounds += 1;
        eprint!(".");
    }
    eprintln!();
    rounds
}

impl Lane {
    fn failed(error: &anyhow::Error) -> Self {
        Self::Out(Outcome::Failed { reason: format!("{error:#}") })
    }

    fn time_frame(&mut self) {
        let Self::Running(runner) = self else { return };
        // An untimed frame comes first. While the others took their turns, a software driver's memory may have been
        // written out to a file, and would fault on every page.
        let timed_frame = || {
            runner.contender.draw_frame()?;
            let start = Instant::now();
            Ok((start, runner.contender.draw_frame()?))
        };
        match contain_panic(timed_frame) {
            Ok((start, recorded)) => {
                runner.frame_times.push(start.elapsed());
                runner.cpu_times.push(recorded - start);
            }
            Err(error) => *self = Self::failed(&error),
        }
    }

    fn into_outcome(self, count: usize) -> Outcome {
        match self {
            Self::Out(outcome) => outcome,
            Self::Running(runner) => Outcome::Right {
                picture_error: runner.picture_error,
                medians: Medians {
                    cpu_ns_per_item: median_seconds(runner.cpu_times) * 1e9 / count as f64,
                    frame_ms: median_seconds(runner.frame_times) * 1e3,
                },
            },
        }
    }
}

fn median_seconds(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]).as_secs_f64() / 2.0
}

/// wgpu panics when a peer passes a device limit. That is a result, not a reason to stop.
fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        Err(anyhow!("panicked: {}", message.or(payload.downcast_ref().copied()).unwrap_or("no message")))
    })
}
