//! `--load-log` and `loaded`: what was observed outranks what the files predict.

use crate::assert_has;
use crate::support::Site;
use serde_json::{Value, json};

const FILES: &str = "
jar lib/first.jar
  maven shop:first:1.0
  class a.Lib
  class a.Idle
jar lib/second.jar
  maven shop:second:2.0
  class a.Lib
    static void fresh()
  class a.Idle
jar lib/main.jar
  class shop.Main
    static void main(java.lang.String[])
      call static a.Lib: void fresh()
jar lib/unused.jar
  class u.Never
jar plugins/extra.jar
  class x.Extra
";
const TARGET: &str = "--cp lib/first.jar:lib/second.jar:lib/main.jar:lib/unused.jar";

/// With a log in which `a.Lib` comes from the jar that the class path has second.
fn site() -> Site {
    let site = Site::new(FILES).on_model(17);
    let line = |class: &str, source: &str| {
        format!("[0.1s][info][class,load] {class} source: {}\n", source.replace('~', site.root.to_str().unwrap()))
    };
    let log = [
        line("java.lang.Object", "shared objects file"),
        line("shop.Main", "file:~/lib/main.jar"),
        line("a.Lib", "file:~/lib/second.jar"),
        line("shop.Main$$Lambda$1/0x0000000800c01000", "shop.Main"),
        line("shop.Main$$SpringCGLIB$$0", "file:~/lib/main.jar"),
        line("x.Extra", "file:~/plugins/extra.jar"),
    ];
    site.write("classes.log", log.concat());
    site
}

fn records(site: &Site, command: &str) -> Vec<Value> {
    site.run(&format!("{command} {TARGET} --load-log classes.log --json")).records()
}

fn text(site: &Site, command: &str) -> String {
    site.run(&format!("{command} {TARGET} --load-log classes.log")).out
}

fn answer(site: &Site, command: &str) -> Value {
    let record = &records(site, command)[0];
    json!([site.short(&record["root"]), record["loaded"], record["basis"], record["certain"]])
}

#[test]
fn which_says_whether_a_class_is_loaded_and_from_where() {
    let site = site();
    for (question, expected, why) in [
        ("a.Lib", json!(["lib/second.jar", true, "observed", true]), "the log outranks the class path's order"),
        ("a.Idle", json!(["lib/first.jar", false, "model", true]), "it is not in the log"),
        ("java.lang.Object", json!(["jrt:/java.base", true, "observed", true]), "the CDS archive names no file"),
        ("'shop.Main$$SpringCGLIB$$0'", json!(["-", true, "observed", true]), "its code source is borrowed"),
        ("x.Extra", json!(["plugins/extra.jar", true, "observed", true]), "no known loader has its jar"),
        (
            "a.Lib --first first.jar",
            json!(["lib/first.jar", false, "model", true]),
            "a what-if is about the next start",
        ),
    ] {
        assert_eq!(answer(&site, &format!("which {question}")), expected, "{question}: {why}");
    }
    assert!(site.run(&format!("which a.Lib {TARGET} --json")).records()[0]["loaded"].is_null());
}

#[test]
fn a_disagreement_with_the_prediction_is_shown() {
    let site = site();
    assert_has(&text(&site, "which a.Lib"), &["loaded by app, from second.jar", "the files predict first.jar in app"]);
    assert_eq!(site.short(&records(&site, "which a.Lib")[0]["predicted"]["root"]), "lib/first.jar");
    assert!(records(&site, "which shop.Main")[0]["predicted"].is_null());
    assert_has(&text(&site, "which a.Idle"), &["not loaded; app would define it, from first.jar"]);
}

#[test]
fn references_are_linked_against_the_copy_that_was_loaded() {
    let site = site();
    let has_missing_method = |findings: Vec<Value>| findings.iter().any(|finding| finding["kind"] == "missing-method");
    assert!(has_missing_method(site.run(&format!("check {TARGET} --json")).records()));
    assert!(!has_missing_method(records(&site, "check")));
}

#[test]
fn loaded_lists_classes_by_name_package_or_jar() {
    let site = site();
    let names = |text: &str| -> Vec<Value> {
        records(&site, &format!("loaded {text}")).iter().map(|record| record["name"].clone()).collect()
    };
    assert_eq!(names("'a.*'"), ["a.Lib"]);
    assert_eq!(names("SECOND.jar"), ["a.Lib"]);
    assert_eq!(names("Lambda"), ["shop.Main$$Lambda$1/0x0000000800c01000"]);
    assert_eq!(records(&site, "loaded CGLIB")[0]["root"], Value::Null);
    assert_has(
        &text(&site, "loaded shop"),
        &["main.jar  1 class", "generated at run time  2 classes", "3 of 6 classes"],
    );
    assert_eq!(site.run(&format!("loaded u.Never {TARGET} --load-log classes.log")).status, 1);

    let reply = site.run(&format!("loaded {TARGET}"));
    assert_eq!(reply.status, 2);
    assert_has(&reply.err, &["--pid", "--load-log"]);
}

#[test]
fn tree_find_dups_and_inventory_show_what_is_loaded() {
    let site = site();
    let app = records(&site, "tree").remove(2);
    let counts: Vec<&Value> = app["roots"].as_array().unwrap().iter().map(|root| &root["loaded"]).collect();
    assert_eq!((&app["loaded"], json!(counts)), (&json!(4), json!([0, 1, 1, 0])));
    assert_eq!(records(&site, "find a.Lib")[0]["loaded"], true);
    assert_eq!(records(&site, "find a.Idle")[0]["loaded"], false);
    assert_eq!(records(&site, "inventory --match first")[0]["loaded"], 0);
    assert_eq!(records(&site, "inventory --match second")[0]["loaded"], 1);
    let is_about_lib = |group: &Value| group["classes"][0]["name"] == "a.Lib";
    let group = records(&site, "dups").into_iter().find(is_about_lib).unwrap();
    assert_eq!(
        (site.short(&group["roots"][0]), &group["classes"][0]["loaded"]),
        ("lib/second.jar".into(), &json!(true))
    );
}

#[test]
fn a_log_from_another_host_or_an_older_java_is_matched_by_file_name() {
    let site = site();
    site.write("classes.log", "[Loaded a.Lib from file:/srv/shop/lib/second.jar]\r\n");
    assert_eq!(answer(&site, "which a.Lib"), json!(["lib/second.jar", true, "observed", true]));
}

#[test]
fn a_password_in_a_logged_url_is_never_shown() {
    let site = site();
    site.write("classes.log", "[Loaded r.Remote from https://ci:SECRET@repo.test/r.jar?token=SECRET]\n");
    for command in ["loaded", "which r.Remote", "tree", "inventory"] {
        for format in ["", "--json"] {
            let reply = site.run(&format!("{command} {TARGET} --load-log classes.log {format}"));
            assert!(reply.status < 2 && !(reply.out + &reply.err).contains("SECRET"), "{command} {format}");
        }
    }
    assert_eq!(records(&site, "loaded")[0]["root"], "https://repo.test/r.jar");
}

#[test]
fn a_file_that_is_no_class_load_log_is_refused() {
    let site = site();
    site.write("classes.log", "Server started\n");
    let reply = site.run(&format!("tree {TARGET} --load-log classes.log"));
    assert_eq!(reply.status, 2);
    assert_has(&reply.err, &["classes.log names no loaded class"]);
}
