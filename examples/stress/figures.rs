//! What a run measured.

use std::time::Duration;

use ash_shapes::{Renderer, Report};
use serde::Serialize;

use crate::{
    styles::{ShapeKind, StyleKind},
    workload::{Plan, Scene, get_name},
};

/// Of `Figures::format_summary`.
pub const SUMMARY_HEADER: &str =
    "scene                 count     CPU, ns       bytes  draws   GPU, ms frame, ms";

#[derive(Default)]
pub struct Samples {
    pub cpu_ms: Vec<f64>,
    pub frame_ms: Vec<f64>,
    gpu_ms: Vec<f64>,
}

impl Samples {
    pub fn add(&mut self, cpu: Duration, frame: Duration, report: &Report) {
        self.cpu_ms.push(cpu.as_secs_f64() * 1e3);
        self.frame_ms.push(frame.as_secs_f64() * 1e3);
        self.gpu_ms.extend(report.gpu_ms);
    }
}

fn percentile(values: &[f64], share: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(((sorted.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied()
}

/// Times are medians. What the device cannot measure is `None`.
#[derive(Serialize)]
pub struct Figures {
    device: String,
    scene: Scene,
    shapes: usize,
    size: [u32; 2],
    seed: u64,
    threads: usize,
    retained: bool,
    frames: usize,
    cpu_ms: f64,
    cpu_ns_per_shape: f64,
    gpu_ms: Option<f64>,
    pub frame_ms: f64,
    frame_ms_p99: f64,
    bytes_per_shape: f64,
    draw_calls: u64,
    pipelines: Vec<&'static str>,
    fragments: Option<u64>,
    ring_bytes: u64,
    /// For `meshes`: the same scene in immediate mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub immediate: Option<Box<Figures>>,
    /// For `matrix`: each cell on its own, with the whole count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Cell>,
    /// With `--find-limit`: the frame time that `shapes` is the largest count for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_ms: Option<f64>,
}

#[derive(Serialize)]
pub struct Cell {
    pub kind: ShapeKind,
    pub style: StyleKind,
    #[serde(flatten)]
    pub figures: Figures,
}

impl Figures {
    pub fn new(
        Plan { scene, count, seed, size, threads, retained, .. }: Plan,
        samples: &Samples,
        renderer: &Renderer,
    ) -> Self {
        let (report, each) = (renderer.report(), 1.0 / count.max(1) as f64);
        let cpu_ms = percentile(&samples.cpu_ms, 0.5).unwrap_or(0.0);
        Self {
            device: renderer.device_name(),
            scene,
            shapes: count,
            size,
            seed,
            threads,
            retained,
            frames: samples.frame_ms.len(),
            cpu_ms,
            cpu_ns_per_shape: cpu_ms * 1e6 * each,
            gpu_ms: percentile(&samples.gpu_ms, 0.5),
            frame_ms: percentile(&samples.frame_ms, 0.5).unwrap_or(0.0),
            frame_ms_p99: percentile(&samples.frame_ms, 0.99).unwrap_or(0.0),
            bytes_per_shape: report.bytes as f64 * each,
            draw_calls: report.draw_calls,
            pipelines: report.pipelines.clone(),
            fragments: report.fragments,
            ring_bytes: renderer.ring_bytes(),
            immediate: None,
            cells: Vec::new(),
            limit_ms: None,
        }
    }

    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let measured = |text: Option<String>| text.unwrap_or_else(|| "not measured by this device".into());
        let mut rows = vec![
            ("device", self.device.clone()),
            (
                "scene",
                format!(
                    "{}, {} x {}, {} frames",
                    get_name(self.scene),
                    self.size[0],
                    self.size[1],
                    self.frames
                ),
            ),
            ("shapes", self.shapes.to_string()),
            ("CPU", format!("{:.1} ns a shape, {:.3} ms", self.cpu_ns_per_shape, self.cpu_ms)),
            ("GPU", measured(self.gpu_ms.map(|ms| format!("{ms:.2} ms")))),
            ("frame", format!("{:.2} ms, 99% within {:.2}", self.frame_ms, self.frame_ms_p99)),
            (
                "bytes",
                format!(
                    "{:.1} a shape, in a ring of {:.1} MiB",
                    self.bytes_per_shape,
                    self.ring_bytes as f64 / f64::from(1 << 20)
                ),
            ),
            ("draws", format!("{}, with {}", self.draw_calls, self.pipelines.join(", "))),
            ("fragments", measured(self.fragments.map(|count| count.to_string()))),
        ];
        let immediate = |other: &Self| {
            format!(
                "{:.1} ns and {:.0} bytes a shape, {:.2} ms a frame",
                other.cpu_ns_per_shape, other.bytes_per_shape, other.frame_ms
            )
        };
        rows.extend(self.immediate.as_ref().map(|other| ("immediate", immediate(other))));
        rows.extend(self.limit_ms.map(|ms| ("limit", format!("{} shapes hold {ms} ms", self.shapes))));
        rows
    }

    /// One line of a table of scenes.
    pub fn format_summary(&self) -> String {
        let Self { shapes, cpu_ns_per_shape, bytes_per_shape, draw_calls, frame_ms, .. } = self;
        let (scene, gpu_ms) = (get_name(self.scene), self.gpu_ms.map_or("-".into(), |ms| format!("{ms:.2}")));
        format!(
            "{scene:<17}{shapes:>10}{cpu_ns_per_shape:>12.1}{bytes_per_shape:>12.1}{draw_calls:>7}{gpu_ms:>10}{frame_ms:>10.2}"
        )
    }

    /// The cells' times in ms, with a row for each kind: the device's where it has timestamps, otherwise the frame's.
    pub fn format_matrix(&self) -> Vec<String> {
        let format_row = |name: String, cells: &[Cell], format_cell: &dyn Fn(&Cell) -> String| {
            cells.iter().fold(format!("{name:<11}"), |row, cell| format!("{row}{:>10}", format_cell(cell)))
        };
        let format_time =
            |cell: &Cell| format!("{:.2}", cell.figures.gpu_ms.unwrap_or(cell.figures.frame_ms));
        let rows = self.cells.chunk_by(|a, b| a.kind == b.kind);
        let header =
            rows.clone().next().map(|cells| format_row("ms".into(), cells, &|cell| get_name(cell.style)));
        header
            .into_iter()
            .chain(rows.map(|cells| format_row(get_name(cells[0].kind), cells, &format_time)))
            .collect()
    }
}
