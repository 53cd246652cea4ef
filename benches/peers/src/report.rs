//! The results as Markdown tables. A ratio is a peer's time over the subject's.

use crate::heat::{Heat, Medians, Outcome, Standing};

pub fn print_heat(heat: &Heat) {
    let subject = heat.standings.first().and_then(medians);
    println!("## {} x {}, medians of {}\n", heat.scene, grouped(heat.count), heat.rounds);
    println!("| Contender | Picture | Error | CPU ns per {} | Ratio | Frame ms | Ratio |", heat.scene.item());
    println!("|---|---|--:|--:|--:|--:|--:|");
    for standing in &heat.standings {
        let (verdict, error) = match &standing.outcome {
            Outcome::Right { picture_error, .. } => ("right".to_owned(), Some(picture_error)),
            Outcome::Wrong { picture_error } => ("**wrong**".to_owned(), Some(picture_error)),
            Outcome::Unsupported { reason } => (format!("cannot draw: {reason}"), None),
            Outcome::Failed { reason } => (format!("**failed**: {}", one_cell(reason)), None),
        };
        let error = error.map_or(String::new(), |error| format!("{error:.3}"));
        let [cpu, frame] = [cpu_ns, frame_ms].map(|measure| {
            let time = medians(standing).map(measure);
            format!("{} | {}", figure(time), ratio(time, subject.map(measure)))
        });
        let note = if standing.uses_vulkan { "" } else { " (no Vulkan)" };
        println!("| {}{note} | {verdict} | {error} | {cpu} | {frame} |", standing.name);
    }
    println!();
}

pub fn print_summary(subject_name: &str, heats: &[Heat]) {
    println!("## {subject_name} against the best Vulkan peer with the right picture\n");
    println!("| Scene | Frame ms | Best peer's | Ratio | CPU ns per item | Best peer's | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for heat in heats {
        let [frame, cpu] = [frame_ms, cpu_ns].map(|measure| against_best_peer(heat, measure));
        println!("| {} x {} | {frame} | {cpu} |", heat.scene, grouped(heat.count));
    }
}

pub fn subject_time(heat: &Heat, measure: fn(Medians) -> f64) -> Option<f64> {
    heat.standings.first().and_then(medians).map(measure)
}

pub fn best_peer(heat: &Heat, measure: fn(Medians) -> f64) -> Option<(f64, &'static str)> {
    let peers = heat.standings.iter().skip(1).filter(|peer| peer.uses_vulkan);
    peers.filter_map(|peer| Some((measure(medians(peer)?), peer.name))).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Three cells: the subject's time, the best peer's, and their ratio.
fn against_best_peer(heat: &Heat, measure: fn(Medians) -> f64) -> String {
    let (subject, best) = (subject_time(heat, measure), best_peer(heat, measure));
    let peer = best.map_or("none".to_owned(), |(time, name)| format!("{} ({name})", figure(Some(time))));
    format!("{} | {peer} | {}", figure(subject), ratio(best.map(|(time, _)| time), subject))
}

fn medians(standing: &Standing) -> Option<Medians> {
    match standing.outcome {
        Outcome::Right { medians, .. } => Some(medians),
        _ => None,
    }
}

pub fn cpu_ns(medians: Medians) -> f64 {
    medians.cpu_ns_per_item
}

pub fn frame_ms(medians: Medians) -> f64 {
    medians.frame_ms
}

fn figure(time: Option<f64>) -> String {
    match time {
        Some(time) if time < 100.0 => format!("{time:.1}"),
        Some(time) => grouped(time.round() as usize),
        None => "-".to_owned(),
    }
}

fn ratio(peer: Option<f64>, subject: Option<f64>) -> String {
    peer.zip(subject).map_or("-".to_owned(), |(peer, subject)| format!("{:.2}x", peer / subject))
}

/// With commas between thousands.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// Line breaks and bars would end the cell.
fn one_cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
