//! What only a running JVM can tell, in `check`, `explain` and `compare`. Captures stand in for the process.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{Event, exercise_capture, live_capture, parts_of_capture};
use serde_json::{Value, json};

const POLLER: Event = Event::Redeploy(Some("price-poller https://host/?token=SECRET"));
const INVOICE: Event = Event::Load("billing/Invoice");
const OUTAGE: [Event; 4] = [POLLER, INVOICE, Event::Swap, Event::Fail];

const NO_SUCH_METHOD: &str =
    "java.lang.NoSuchMethodError: 'void tax.Rate.fresh()'\n\tat billing.Invoice.total(Invoice.java:3)\n";
const CAST: &str =
    "java.lang.ClassCastException: tax.Rate cannot be cast to tax.Rate\n\tat shop.Woven.run(Woven.java:3)\n";
const ILLEGAL_ACCESS: &str = "java.lang.IllegalStateException: Illegal access: this web application instance has been \
    stopped already. Could not load [tax.Table].\n\tat shop.Woven.run(Woven.java:3)\n";
const UNINITIALIZED: &str = "java.lang.NoClassDefFoundError: Could not initialize class shop.Rates\n";

fn site(events: &[Event]) -> Site {
    let site = Site::new("");
    site.write("prod", live_capture(events));
    site
}

fn fields(records: Vec<Value>, names: &[&str]) -> Value {
    records.iter().map(|record| Value::from_iter(names.iter().map(|name| record[name].clone()))).collect()
}

fn findings(site: &Site, kind: &str) -> Value {
    let mut records = site.run("check prod --json").records();
    records.retain(|record| record["kind"] == kind);
    fields(records, &["severity", "rule", "subject"])
}

fn explain(site: &Site, log: &str) -> (Value, String) {
    let records = site.run_words(&["explain", "-", "prod", "--json"], log).records();
    (records[0]["cause"].clone(), site.run_words(&["explain", "-", "prod"], log).out)
}

#[test]
fn a_stopped_loader_is_a_warning_only_if_a_thread_holds_it() {
    assert_eq!(findings(&site(&[]), "leaked-loader"), json!([]));
    let waiting = site(&[Event::Redeploy(None)]);
    assert_eq!(findings(&waiting, "leaked-loader"), json!([["note", "no-known-holder", "webapp:/shop"]]));
    let held = site(&[POLLER]);
    assert_eq!(findings(&held, "leaked-loader"), json!([["warning", "held-by-thread", "webapp:/shop"]]));
    assert_has(&held.run("check prod --from /shop").out, &["(2 classes)", "thread \"price-poller https…\""]);
    assert!(!held.run("check prod --from common").out.contains("leaked-loader"));
}

#[test]
fn a_swapped_jar_has_both_versions_and_the_loaded_classes_that_differ() {
    let site = site(&[Event::Swap, Event::Load("tax/Table")]);
    assert_eq!(findings(&site, "changed-on-disk"), json!([["warning", "old-file-in-use", "tax"]]));
    let parts = ["loaded 3.4; the disk now has 3.14.0", "Differs    tax.Rate\n", "Reload the webapp /shop"];
    assert_has(&site.run("check prod").out, &parts);
}

#[test]
fn a_method_that_is_on_disk_already_only_needs_a_reload() {
    let records = site(&[INVOICE, Event::Swap]).run("check prod --json").records();
    let missing = records.iter().find(|record| record["kind"] == "missing-method").unwrap();
    assert_has(&missing["fix"].to_string(), &["Reload the webapp /shop"]);
}

#[test]
fn an_initializer_error_without_frames_is_about_no_class() {
    let (_, text) = explain(&site(&OUTAGE), "java.lang.ExceptionInInitializerError\n");
    assert!(text.contains("[static-initializer]") && !text.contains("this JVM"), "{text}");
}

#[test]
fn a_loaded_caller_outranks_an_unloaded_one_and_a_resolved_reference_is_not_reported() {
    let unloaded = findings(&site(&[]), "missing-method");
    assert!(!unloaded.to_string().contains("woven") && !unloaded.to_string().contains("loaded-class"), "{unloaded}");
    let site = site(&[INVOICE]);
    assert_eq!(findings(&site, "missing-method"), json!([["warning", "loaded-class", "tax.Rate.fresh()"]]));
    assert_has(&site.run("check prod --without billing-1.0.jar").out, &["tax.Rate.woven()"]);
}

#[test]
fn explain_names_the_live_cause_only_where_there_is_one() {
    let (outage, healthy) = (site(&OUTAGE), site(&[INVOICE, Event::Load("shop/Rates")]));
    for (log, cause, part, otherwise) in [
        (NO_SUCH_METHOD, "changed-on-disk", "version 3.14.0, method present", "wrong-version"),
        (CAST, "leaked-loader", "price-poller", "defined-twice"),
        (ILLEGAL_ACCESS, "leaked-loader", "price-poller", "leaked-loader"),
        (UNINITIALIZED, "static-initializer", "Search the log for \"shop.Rates.<clinit>\"", "static-initializer"),
    ] {
        let (found, text) = explain(&outage, log);
        assert_eq!(found, cause, "{text}");
        assert_has(&text, &[part]);
        let (found, text) = explain(&healthy, log);
        assert!(found == otherwise && !text.contains(part), "{text}");
    }
}

#[test]
fn only_those_who_named_no_process_are_advised_to() {
    let foreign = "java.lang.NoSuchMethodError: 'void other.A.b()'\n\tat other.B.run(B.java:3)\n";
    let (process, files) = (site(&[]), Site::new("jar prod\n class tax.Rate").on_model(17));
    for log in [foreign, ILLEGAL_ACCESS] {
        assert_has(&explain(&files, log).1, &["--pid"]);
        let (_, text) = explain(&process, log);
        assert!(!text.contains("--pid") && !text.contains("-verbose:class"), "{text}");
    }
}

#[test]
fn compare_shows_what_was_loaded_and_not_how_much() {
    let site = site(&[]);
    let changes = |events: &[Event]| {
        site.write("later", live_capture(events));
        let mut records = site.run("compare prod later --json").records();
        records.retain(|record| !record["change"].as_str().unwrap().starts_with("finding"));
        fields(records, &["change", "subject"])
    };
    assert_eq!(changes(&[Event::Load("tax/Table"), Event::Load("shop/Rates")]), json!([]));
    assert_eq!(changes(&[INVOICE]), json!([["library-loaded", "billing"]]));
    assert_eq!(changes(&[Event::Redeploy(None)]), json!([["loader", "webapp:/shop"]]));
    assert_has(&site.run("compare prod later").out, &["stopped, still in memory: 0 → 1"]);
    assert_eq!(changes(&[Event::Upgrade]), json!([["loaded", "tax.Rate"], ["library-version", "tax"]]));
    assert_has(&site.run("compare prod later").out, &["tax-3.4.jar → tax-3.14.0.jar"]);
}

#[test]
fn a_file_of_format_2_opens_for_ever() {
    let site = Site::new("");
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/samples/capture-2.classwalk");
    site.write("prod", std::fs::read(sample).unwrap());
    let parts =
        ["price-poller", "the disk now has 3.14.0", "Could not initialize class shop.Rates", "tax.Rate.fresh()"];
    let report = site.run("check prod").out;
    assert_has(&report, &parts);
    assert!(!report.contains("woven"), "{report}");
    let loaded = fields(site.run("loaded shop.Rates prod --json").records(), &["loader", "state", "on_disk"]);
    assert_eq!(loaded, json!([["webapp:/shop", "failed", "same"]]));
}

#[test]
fn a_live_capture_keeps_no_secret_and_is_the_same_when_captured_again() {
    let (site, capture) = (site(&OUTAGE), live_capture(&OUTAGE));
    assert!(!String::from_utf8_lossy(&parts_of_capture(&capture).concat()).contains("SECRET"));
    assert_eq!(site.run("capture prod -o again").status, 0);
    assert!(std::fs::read(site.root.join("again")).unwrap() == capture);
}

#[test]
fn damage_to_the_live_state_ends_in_an_answer_or_an_error() {
    let intact = live_capture(&OUTAGE);
    let parts = parts_of_capture(&intact);
    let (last, head) = (parts.len() - 1, &parts[parts.len() - 1]);
    // The live state is at the end of the last part.
    let numbers = (0..head.len()).rev().filter(|&at| head[at] < b' ').take(100);
    let is_refused = |&at: &usize| {
        let mut bytes = head.clone();
        bytes[at] = [9, 1, 0][at % 3];
        exercise_capture(&intact, last, &bytes).contains("damaged")
    };
    let refused = numbers.filter(is_refused).count();
    assert!((1..100).contains(&refused), "{refused} were refused");
}
