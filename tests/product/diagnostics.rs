//! One diagnostic in every command and format.

use crate::assert_has;
use crate::support::{Site, words};
use serde_json::{Value, json};

const COPIES: &str = "jar lib-1.jar\n class lib.Lib\njar lib-2.jar\n class lib.Lib\n  static void fresh()\n";

fn program(main: &str) -> String {
    format!("jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   {main}\n")
}

#[test]
fn the_demo_reads_the_same_in_each_command() {
    let site = Site::new("");
    let log = "java.lang.NoSuchMethodError: 'org.example.money.Money org.example.money.Money.round(long, int)'\n\
               \tat com.example.shop.Checkout.pay(Checkout.java:12)";
    insta::assert_snapshot!("check", site.run("check --demo").out);
    insta::assert_snapshot!("markdown", site.run("check --demo --format markdown").out);
    insta::assert_snapshot!("dups", site.run("dups --demo").out);
    insta::assert_snapshot!("explain", site.run_words(&words("explain - --demo"), log).out);

    let finding = site.run("check --demo --json").records().remove(0);
    let explanation = site.run_words(&words("explain - --demo --json"), log).records().remove(0);
    assert_eq!((&finding["title"], &finding["fix"]), (&explanation["title"], &explanation["fix"]));
    assert_eq!(finding["rows"][1], json!({ "label": "Loaded", "text": "money-1.4.jar", "note": "method missing" }));
    assert_has(finding["message"].as_str().unwrap(), &["NoSuchMethodError", "Loaded: money-1.4.jar (method missing)."]);
    assert_eq!(explanation["rule"], "working-copy");
}

#[test]
fn every_record_has_a_rule_and_a_reason() {
    let site = Site::new("");
    let log = "java.lang.NullPointerException\n\tat a.B.c(B.java:1)";
    let explained = site.run_words(&words("explain - --demo --json"), log).records();
    for record in
        [site.run("check --demo --json").records(), site.run("dups --demo --json").records(), explained].concat()
    {
        assert!(["title", "rule", "reason"].iter().all(|field| record[field].as_str() > Some("")), "{record:#}");
    }
}

#[test]
fn a_duplicate_has_the_severity_and_fix_of_its_finding() {
    let unreached = "jar user-1.jar\n class user.User\n  void run()\n   call static lib.Lib: void fresh()\n";
    for (main, severity) in [("call static lib.Lib: void fresh()", "error"), ("", "warning")] {
        let site = Site::new(&format!("{}{COPIES}{unreached}", program(main))).on_model(17);
        let target = "-- java -cp app.jar:user-1.jar:lib-1.jar:lib-2.jar app.Main";
        let [finding, group] =
            ["check", "dups"].map(|command| site.run(&format!("{command} --json {target}")).records().remove(0));
        assert_eq!(finding["severity"], severity);
        assert_eq!(group["finding"], json!({ "kind": "missing-method", "severity": severity }));
        assert_eq!((&group["fix"], &group["rule"]), (&finding["fix"], &finding["rule"]));
        assert_eq!(group["severity"], "breaks", "this field says what the copies can do, reachable or not");
        assert_has(&site.run(&format!("dups {target}")).out, &[&format!(" {severity}  lib-1.jar shadows lib-2.jar")]);
    }
}

#[test]
fn copies_that_differ_and_cause_no_finding_get_no_severity() {
    let site = Site::new(&COPIES.replace("lib-2", "other-2")).on_model(17);
    let group = site.run("dups --json lib-1.jar other-2.jar").records().remove(0);
    assert_eq!((&group["severity"], &group["finding"]), (&json!("risky"), &Value::Null));
    assert_has(&site.run("dups lib-1.jar other-2.jar").out, &["· differs  lib-1.jar shadows other-2.jar"]);
    assert_eq!(site.run("check --json lib-1.jar other-2.jar").out, "");
}

#[test]
fn a_class_of_the_same_simple_name_is_a_hint_only_within_one_project() {
    for (missing, present, is_hint) in [
        ("javax.xml.rpc.Service", "com.google.api.Service", false),
        ("org.codehaus.jackson.map.ObjectMapper", "com.fasterxml.jackson.databind.ObjectMapper", true),
        ("org.apache.commons.lang.StringUtils", "org.apache.commons.lang3.StringUtils", true),
        ("scala.collection.Tuple22", "scala.collection.Tuple21", false),
    ] {
        let site = Site::new(&format!("{}jar lib-1.jar\n class {present}\n", program(&format!("new {missing}"))));
        let text = site.on_model(17).run("check -- java -cp app.jar:lib-1.jar app.Main").out;
        assert_has(&text, &[&format!("NoClassDefFoundError: {missing}")]);
        assert_eq!(text.contains(present), is_hint, "{text}");
    }
}

#[test]
fn a_baseline_entry_that_matches_nothing_is_reported_and_fails_nothing() {
    let site = Site::new("");
    let accepted = "missing-method = ['org.example.money.Money.round(long, int)', 'gone.Old.run()']";
    site.write("accepted.toml", format!("format = 1\n[accepted]\n{accepted}\n"));
    let reply = site.run("check --demo --baseline accepted.toml");
    assert_eq!((reply.status, reply.err.matches("matches no finding").count()), (0, 1), "{}", reply.err);
    assert_has(&reply.err, &["missing-method gone.Old.run()"]);
}

#[test]
fn sarif_describes_each_rule_as_the_registry_does() {
    let site = Site::new("");
    let log = site.run("check --demo --format sarif").records().remove(0);
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(!rules.is_empty());
    for rule in rules {
        let kind = site.run(&format!("checks --json {}", rule["id"].as_str().unwrap())).records().remove(0);
        assert_eq!((&rule["shortDescription"]["text"], &rule["help"]["text"]), (&kind["summary"], &kind["fix"]));
    }
}
