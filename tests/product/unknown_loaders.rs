//! Layouts whose class loaders are not modelled: they get candidates, and never a winner, an error or a fix.

use crate::assert_has;
use crate::support::Site;
use serde_json::{Value, json};

const OLD: &str = " class lib.Money\n";
const NEW: &str = " class lib.Money\n  static void round()\n";
const CALLER: &str = " manifest Main-Class: app.Main\n class app.Main\n  static void main(java.lang.String[])\n   call static lib.Money: void round()\n";

fn which(site: &Site, name: &str, target: &str) -> Value {
    site.run(&format!("which {name} --json {target}")).records().remove(0)
}

fn candidates(site: &Site, record: &Value) -> Vec<String> {
    record["candidates"].as_array().unwrap().iter().map(|root| site.short(root)).collect()
}

fn server() -> Site {
    Site::new(&format!("jar home/dev/money-1.jar\n{OLD}jar home/lib/money-2.jar\n{NEW}jar home/lib/app.jar\n{CALLER}"))
        .on_model(17)
}

#[test]
fn jars_in_several_folders_are_candidates_and_none_wins() {
    let site = server();
    let record = which(&site, "lib.Money", "home");
    assert_eq!(candidates(&site, &record), ["home/dev/money-1.jar", "home/lib/money-2.jar"]);
    let summary = ["outcome", "root", "basis", "certain", "shadowed"].map(|field| record[field].clone());
    assert_eq!(summary, [json!("unknown"), json!(null), json!("unknown"), json!(false), json!([])]);
    assert_has(&site.run("which lib.Money home").out, &["2 candidates", "dev/money-1.jar", "lib/money-2.jar"]);
    assert_eq!(site.run("find lib.Money --json home").records()[0]["root"], json!(null));

    let only = which(&site, "app.Main", "home");
    assert_eq!((&only["basis"], &only["certain"]), (&json!("unknown"), &json!(false)));
    assert_eq!(which(&site, "no.Such", "home")["certain"], false);
    let jdk = which(&site, "java.lang.String", "home");
    assert_eq!((&jdk["basis"], &jdk["certain"]), (&json!("model"), &json!(true)));
}

#[test]
fn no_command_reports_an_error_or_a_fix_between_candidates() {
    let site = server();
    let check = site.run("check home");
    assert_eq!((check.status, check.out.as_str()), (2, ""));
    assert_has(&check.err, &["class loaders are not known", "--as class-path"]);
    let dups = site.run("dups home").out;
    assert!(!dups.contains('✓') && !dups.contains("money-1.jar"), "{dups}");
    assert_has(&site.run("cat lib.Money home").err, &["money-1.jar", "money-2.jar", "--in"]);

    site.write("log", "java.lang.NoSuchMethodError: 'void lib.Money.round()'\n\tat app.Main.main(Main.java:1)\n");
    let explained = site.run("explain log --json home").records().remove(0);
    assert_eq!((&explained["certain"], &explained["remedy"]), (&json!(false), &json!(null)));
    assert_has(&explained["roots"].to_string(), &["money-1.jar", "money-2.jar"]);

    assert_eq!(site.run("check home --as class-path").status, 1, "the user may say that they are one class path");
}

#[test]
fn jars_that_share_one_subfolder_are_a_class_path() {
    let site = Site::new(&format!("jar home/lib/money-1.jar\n{OLD}jar home/lib/app.jar\n{CALLER}")).on_model(17);
    assert_eq!(which(&site, "lib.Money", "home")["basis"], "model");
    assert_eq!(site.run("check home").status, 1);
}

#[test]
fn a_plugin_is_never_certainly_absent() {
    let plugins = "jar home/plugins/a/tax.jar\n class tax.Tax\njar home/plugins/b.zip\n jar lib/b.jar\n  class b.B\n";
    let script = "file home/bin/home\n | #!/bin/sh\n | exec java -cp \"$(dirname \"$0\")/../lib/app.jar\" app.Main\n";
    for launcher in
        ["jar home/app.jar\n class app.Main\n".to_owned(), format!("jar home/lib/app.jar\n class app.Main\n{script}")]
    {
        let site = Site::new(&format!("{launcher}{plugins}")).on_model(17);
        assert_eq!(candidates(&site, &which(&site, "tax.Tax", "home")), ["home/plugins/a/tax.jar"]);
        assert_eq!(candidates(&site, &which(&site, "b.B", "home")), ["home/plugins/b.zip!/lib/b.jar"]);
        assert_eq!(which(&site, "app.Main", "home")["certain"], true, "the class path itself is known");
        assert!(!site.run("check home").out.contains('✓'));
    }
}

#[test]
fn a_class_that_only_a_candidate_has_is_no_error_and_gets_no_fix() {
    let site = Site::new(&format!("jar home/app.jar\n{CALLER}jar home/plugins/money-2.jar\n{NEW}")).on_model(17);
    let check = site.run("check home --all --json");
    assert_eq!((check.status, check.out.as_str()), (0, ""));
    assert_has(&site.run("check home").out, &["? not checked"]);
    assert_eq!(site.run("check home/app.jar").status, 1, "alone, the jar does lack the class");
}

#[test]
fn a_runtime_image_is_its_own_jdk() {
    let site = Site::new("").on_model(8);
    site.put(classwalk::internals::model_jdk(17));
    let record = which(&site, "java.sql.Driver", "jdk-17");
    assert_eq!((&record["root"], &record["certain"]), (&json!("jrt:/java.sql"), &json!(true)));
}
