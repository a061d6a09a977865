//! classwalk beside its peers, as a Markdown table. `benches/run` prepares and starts it.

mod commands;
mod corpus;
mod explorer;
mod grep;
mod listing;
mod live;
mod measure;
mod packed;
mod scaling;
mod shapes;
mod what_if;

use corpus::Corpus;
use measure::Sample;
use std::collections::HashMap;

const BINARY: &str = env!("CARGO_BIN_EXE_classwalk");

type Work = fn(&mut Table, &Corpus);

const WORK: [(&str, Work); 11] = [
    ("listing", listing::libraries),
    ("find", commands::find),
    ("start", explorer::start),
    ("search", explorer::search),
    ("scroll", explorer::scroll),
    ("which", commands::which),
    ("check", commands::check),
    ("capture", commands::capture),
    ("grep", grep::text),
    ("wars", packed::wars),
    ("image", packed::image),
];

type WorkOnOwnTargets = fn(&Table);

/// These need none of the large corpora.
const ON_OWN_TARGETS: [(&str, WorkOnOwnTargets); 5] = [
    ("live", live::loaded),
    ("shapes", shapes::all),
    ("scaling", scaling::all),
    ("what-if", what_if::in_the_explorer),
    ("replace", what_if::replace),
];

#[derive(Default)]
struct Table {
    at_smallest: HashMap<&'static str, Sample>,
}

impl Table {
    fn row(&mut self, work: &'static str, corpus: &Corpus, ours: &Sample, peer: Option<(&str, &Sample)>) {
        let smallest = self.at_smallest.entry(work).or_insert_with(|| ours.clone());
        let memory =
            ours.peak_kib.zip(smallest.peak_kib).map(|(now, then)| format!(", {:.1}×", now as f64 / then as f64));
        let growth = format!("{:.1}×{}", ours.times(smallest), memory.unwrap_or_default());
        let growth = if corpus.is_smallest() { "" } else { &growth };
        let peer = peer.map_or("|".into(), |(name, peer)| format!("{name}: {peer} | {:.2}×", peer.times(ours)));
        println!("| {work} | {} | {ours} | {peer} | {growth} |", corpus.title);
    }

    fn peer_row(&self, command: &str, shape: &str, ours: &Sample, peer: (&str, &Sample)) {
        self.work_row(&format!("`{command}`"), shape, ours, peer);
    }

    fn work_row(&self, work: &str, shape: &str, ours: &Sample, (name, peer): (&str, &Sample)) {
        println!("| {work} | {shape} | {ours} | {name}: {peer} | {:.2}× | |", peer.times(ours));
    }

    /// `tenth` is the same work on a tenth of the size.
    fn shape_row(&self, command: &str, shape: &str, ours: &Sample, tenth: Option<&Sample>) {
        let growth = tenth.map(|tenth| format!("{:.1}×", ours.times(tenth))).unwrap_or_default();
        println!("| `{command}` | {shape} | {ours} | | | {growth} |");
    }
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| word == name);
    let mut table = Table::default();
    println!(
        "| work | corpus | classwalk | peer | peer ÷ classwalk | growth from a tenth |\n|---|---|---|---|---|---|"
    );
    for (_, work) in WORK.iter().filter(|(name, _)| is_wanted(name)) {
        corpus::all().iter().for_each(|corpus| work(&mut table, corpus));
    }
    ON_OWN_TARGETS.iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, work)| work(&table));
}
