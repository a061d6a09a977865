//! The registry of checks: each kind's page and example, and the manual's list.

use crate::assert_has;
use crate::support::Site;
use std::path::Path;

fn kinds(site: &Site) -> Vec<String> {
    site.run("checks --json").records().iter().map(|record| record["kind"].as_str().unwrap().to_owned()).collect()
}

/// The example is checked for real, so its snapshot shows the whole message and fix.
#[test]
fn each_kind_is_reported_for_its_example() {
    let site = Site::new("");
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path("../../src/analysis/check/checks/snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for kind in kinds(&site) {
        let page = site.run(&format!("checks {kind}")).out;
        assert_has(&page, &["What it means\n  ", &format!("  [{kind}]"), "  Fix  ", "How to fix it\n  "]);
        let example = page.split_once("Example\n").unwrap().1.split_once("\nHow to fix it").unwrap().0;
        settings.bind(|| insta::assert_snapshot!(kind.as_str(), example));
    }
}

#[test]
fn the_manual_lists_the_kinds_of_the_registry() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/findings.md");
    let page = std::fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
    let table = Site::new("").run("checks --format markdown").out;
    let start = page.find("| kind | means |").unwrap();
    let listed = &page[start..=start + page[start..].find("\n\n").unwrap()];
    if std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
        return std::fs::write(&file, page.replace(listed, &table)).unwrap();
    }
    assert_eq!(listed, table, "INSTA_UPDATE=always rewrites the table");
}

#[test]
fn an_unknown_kind_names_the_closest() {
    let reply = Site::new("").run("checks missing-methods");
    assert_eq!(reply.status, 2);
    assert_has(&reply.err, &["`missing-methods` is not a kind of finding", "`missing-method`"]);
}
