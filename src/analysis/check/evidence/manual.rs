//! Keeps the tables of `docs/rules.md` in step with the code. `INSTA_UPDATE=always cargo test` rewrites them.

use super::rules::{RULES, Rule, SHADOWED_COPY, Test, UNDECLARED, VERSION_CHECK};
use super::users::{MAX_ADAPTER_CLASSES, WIDE_USE};
use crate::analysis::check::severity::{Declared, Exposure, GUARD_NAME, Gap, severity};

const START_OF_TABLES: &str = "<!-- The rest is generated from src/analysis/check/evidence/rules.rs. -->\n";
const EXPOSURES: [Exposure; 7] = {
    use Exposure::*;
    [Certain, Reached, Remote, Guessed, Gated, Unreached, Caught]
};
const NEEDS: [(Declared, &str); 7] = [
    (Declared::Own, "own code"),
    (Declared::Required, "required"),
    (Declared::Imported, "imported"),
    (Declared::Implied, "probably required"),
    (Declared::Silent, "unknown"),
    (Declared::Doubtful, "probably optional"),
    (Declared::Optional, "optional"),
];

fn all_rules() -> impl Iterator<Item = &'static Rule> {
    [&SHADOWED_COPY, &VERSION_CHECK].into_iter().chain(RULES).chain([&UNDECLARED])
}

fn row(rule: &Rule) -> String {
    let subject = match rule.test {
        Test::Reference(_) | Test::Jar(_) => "any",
        Test::Missing(_) | Test::MissingByName(_) => "missing",
        Test::Incompatible(_) => "incompatible",
    };
    let (_, need) = NEEDS.iter().find(|(declared, _)| *declared == rule.declared).unwrap();
    let thresholds = [("{MAX_ADAPTER_CLASSES}", MAX_ADAPTER_CLASSES), ("{WIDE_USE}", WIDE_USE)];
    let fill_in = |text: String, (name, value): (&str, usize)| text.replace(name, &value.to_string());
    let documentation = thresholds.into_iter().fold(rule.documentation.to_owned(), fill_in);
    format!("| `{}` | {subject} | {documentation} | {need} |\n", rule.name)
}

/// Needs that give the same severities share a row.
fn severities(title: &str, gap: Gap) -> String {
    let header: String = EXPOSURES.map(|exposure| format!(" `{}` |", exposure.rule().0)).concat();
    let cells = |declared| {
        EXPOSURES.map(|exposure| format!(" {:?} |", severity(gap, exposure, declared)).to_lowercase()).concat()
    };
    let rows = NEEDS.chunk_by(|a, b| cells(a.0) == cells(b.0)).map(|alike| {
        let names: Vec<&str> = alike.iter().map(|&(_, name)| name).collect();
        let needs = if alike.len() == NEEDS.len() { "any".to_owned() } else { names.join(", ") };
        format!("| {needs} |{}\n", cells(alike[0].0))
    });
    format!("\n### {title}\n\n| need |{header}\n{}|\n{}", "|---".repeat(8), rows.collect::<String>())
}

fn tables() -> String {
    let exposures = EXPOSURES.map(Exposure::rule).into_iter().chain([GUARD_NAME]);
    [
        "\n## Rules on reachability\n\n| rule | applies when |\n|---|---|\n".to_owned(),
        exposures.map(|(name, reason)| format!("| `{name}` | {reason} |\n")).collect(),
        "\n## Rules on need\n\nThe first that applies decides.\n\n".to_owned(),
        "| rule | library | applies when | need |\n|---|---|---|---|\n".to_owned(),
        all_rules().map(row).collect(),
        "\n## Severities\n".to_owned(),
        severities("The class is missing", Gap::Missing),
        severities("The library is incompatible", Gap::Incompatible),
        severities("A shadowed copy would work", Gap::Shadowed),
        severities("The code is for another JDK", Gap::OtherJdk),
    ]
    .concat()
}

#[test]
fn the_manual_has_the_current_tables() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, documented) = page.split_once(START_OF_TABLES).unwrap();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return std::fs::write(path, [prose, START_OF_TABLES, &tables()].concat()).unwrap();
    }
    assert!(documented == tables(), "docs/rules.md is out of date: run `INSTA_UPDATE=always cargo test manual`");
}

#[test]
fn names_are_unique_and_the_table_is_in_the_order_of_evaluation() {
    let names: std::collections::BTreeSet<&str> = all_rules().map(|rule| rule.name).collect();
    assert_eq!(names.len(), all_rules().count());
    assert!(RULES.is_sorted_by_key(|rule| !matches!(rule.test, Test::Reference(_))));
}
