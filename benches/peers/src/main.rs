//! Times renderers against each other, on scenes that each is first checked to draw right.

// The stress example owns these two files.
#[rustfmt::skip]
#[path = "../../../examples/stress/content.rs"]
mod content;
#[rustfmt::skip]
#[path = "../../../examples/stress/record.rs"]
mod record;

#[cfg(feature = "bevy")]
mod bevy;
mod chart;
mod contender;
mod epaint;
mod gpu;
mod heat;
mod picture;
mod report;
mod scene;
mod subject;
#[cfg(feature = "vello")]
mod vello;
mod vello_cpu;
mod vello_family;
#[cfg(feature = "vello_gpu")]
mod vello_gpu;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum, builder::PossibleValuesParser};

use crate::contender::Entry;
use crate::scene::{HEIGHT, SceneName, WIDTH};

/// The first is the subject, which the others are measured against.
const CONTENDERS: &[Entry] = &[
    subject::ENTRY,
    epaint::ENTRY,
    #[cfg(feature = "bevy")]
    bevy::ENTRY,
    #[cfg(feature = "vello")]
    vello::ENTRY,
    #[cfg(feature = "vello_gpu")]
    vello_gpu::ENTRY,
    vello_cpu::ENTRY,
];

#[derive(Parser)]
#[command(about)]
struct Options {
    /// A scene to draw; repeat for several [default: all]
    #[arg(long = "scene", value_name = "SCENE")]
    scenes: Vec<SceneName>,
    /// A peer to compare with; repeat for several [default: all]
    #[arg(long = "peer", value_name = "NAME", value_parser = PossibleValuesParser::new(CONTENDERS[1..].iter().map(|entry| entry.name)))]
    peers: Vec<String>,
    /// Shapes, segments or labels in each scene [default: the scene's usual count]
    #[arg(long)]
    count: Option<NonZeroUsize>,
    /// Timed frames per contender [default: fewer the slower the frames]
    #[arg(long)]
    rounds: Option<NonZeroUsize>,
    /// Seed of the scenes' content
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Save every picture, and the references, in this folder
    #[arg(long, value_name = "DIR")]
    png_dir: Option<PathBuf>,
    /// Draw the ratios as a chart, in this PNG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Print JSON in place of Markdown
    #[arg(long)]
    json: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(dir) = &options.png_dir {
        fs::create_dir_all(dir).with_context(|| format!("creating {}", dir.display()))?;
    }
    let rules = heat::Rules {
        rounds: options.rounds.map(NonZeroUsize::get),
        seed: options.seed,
        png_dir: options.png_dir.as_deref(),
    };
    let device = gpu::describe_device()?;
    if !options.json {
        println!("{device}, {WIDTH} x {HEIGHT}, seed {}.", options.seed);
        println!("A ratio is a peer's time over {}'s.\n", CONTENDERS[0].name);
    }

    let scenes = if options.scenes.is_empty() { SceneName::value_variants() } else { &options.scenes };
    let is_chosen =
        |entry: &&Entry| options.peers.is_empty() || options.peers.iter().any(|name| name == entry.name);
    let entries: Vec<Entry> =
        CONTENDERS[..1].iter().chain(CONTENDERS[1..].iter().filter(is_chosen)).copied().collect();
    let mut heats = Vec::new();
    for &scene in scenes {
        for count in options.count.map_or(scene.usual_counts().to_vec(), |count| vec![count.get()]) {
            let heat = heat::run(&entries, scene, count, &rules)?;
            if !options.json {
                report::print_heat(&heat);
            }
            heats.push(heat);
        }
    }

    if options.json {
        println!("{:#}", serde_json::json!({ "device": device, "seed": options.seed, "scenes": heats }));
    } else {
        report::print_summary(CONTENDERS[0].name, &heats);
    }
    options.chart.iter().try_for_each(|path| chart::draw(&heats, path))
}
