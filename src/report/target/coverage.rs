//! Negative answers in words. Each says what it covers, and names what was skipped.

use crate::analysis::coverage::{AllRead, Coverage, Skipped};
use crate::report::{Line, count, walk};
use crate::world::World;

/// How many skipped things are named without `--all`.
const MAX_NAMED: usize = 3;

/// The mark of an all-clear.
pub fn tick(_: AllRead) -> Line {
    Line::new().good("✓ ").hang()
}

/// `57 jars, 12,408 classes`.
pub fn covered(coverage: &Coverage) -> String {
    let roots = [(coverage.jars, "jar"), (coverage.folders, "folder")].into_iter().filter(|&(number, _)| number > 0);
    let parts: Vec<String> =
        roots.chain([(coverage.classes, "class")]).map(|(number, noun)| count(number, noun)).collect();
    parts.join(", ") + if coverage.has_jdk { "" } else { ", without a JDK" }
}

/// Good news, such as "no duplicates". It gets a tick only if nothing was skipped.
pub fn all_clear(coverage: &Coverage, claim: &str) -> Line {
    match coverage.all_read() {
        Some(proof) => tick(proof).strong(claim).plain(format!(" in {}", covered(coverage))),
        None => partial(coverage, claim),
    }
}

/// A search without a result, such as "no library matches `x`", followed by what was not searched.
pub fn no_result(world: &World, coverage: &Coverage, claim: &str, all: bool) -> Vec<Line> {
    let lead = match coverage.all_read() {
        Some(_) => Line::new().plain(format!("{claim} in {}", covered(coverage))),
        None => partial(coverage, claim),
    };
    [lead].into_iter().chain(skipped_lines(world, coverage, "not searched", all)).collect()
}

fn partial(coverage: &Coverage, claim: &str) -> Line {
    Line::new().warn("? ").hang().strong(claim).plain(format!(" in what could be read: {}", covered(coverage)))
}

/// A line for each thing that was skipped, under a label such as "not checked".
pub fn skipped_lines(world: &World, coverage: &Coverage, label: &str, all: bool) -> Vec<Line> {
    labelled(coverage.skipped().iter().map(|one| skipped(world, one)).collect(), label, all)
}

/// As `skipped_lines`, for descriptions that come from several targets.
pub fn labelled(mut descriptions: Vec<String>, label: &str, all: bool) -> Vec<Line> {
    if !all && descriptions.len() > MAX_NAMED {
        let rest = descriptions.split_off(MAX_NAMED).len();
        descriptions.push(format!("{rest} more (--all lists them)"));
    }
    descriptions.into_iter().map(|text| Line::new().warn(format!("? {label}: ")).hang().plain(text)).collect()
}

pub fn skipped(world: &World, skipped: &Skipped) -> String {
    match skipped {
        Skipped::Doubt(doubt) => walk::skipped_reason(world, doubt),
        Skipped::Classes { root, count: number } => {
            format!("{} in {} that could not be read", count(*number, "class file"), world.roots[*root].label)
        }
        Skipped::File { path, reason } => format!("{path} ({reason})"),
        Skipped::CustomLoaders(number) => {
            format!("classes that are not loaded yet, in {} whose search order is not known", count(*number, "loader"))
        }
        Skipped::Everything => "the target has no classes".into(),
    }
}
