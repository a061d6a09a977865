//! The advice itself: which jar to change, which library to add, and which error to start from.

use crate::assert_has;
use crate::layouts::tomcat;
use crate::support::{Site, words};
use serde_json::{Value, json};
use std::io::{Cursor, Read, Write};

const USER: &str = "jar lib/docs-2.5.jar\n class docs.Docs\n  static void run()\n   call static web.Bean: void old()\n";
const LIBRARY: &str = "jar lib/frame-web-6.2.jar\n class web.Bean\n";
const MISSING_METHOD: &str = "java.lang.NoSuchMethodError: 'void web.Bean.old()'\n\tat docs.Docs.run(Docs.java:1)";

fn explained(site: &Site, log: &str, target: &str) -> Vec<Value> {
    site.run_words(&words(&format!("explain - --json {target}")), log).records()
}

fn blamed(site: &Site, answer: &Value) -> String {
    site.short(&answer["roots"][0])
}

fn fix(answer: &Value) -> &str {
    answer["fix"].as_str().unwrap()
}

/// A jar's POM that requires one library.
fn requiring(library: &str) -> String {
    let fields = ["groupId", "artifactId", "version"].into_iter().zip(library.split(':'));
    let fields: String = fields.map(|(name, value)| format!("<{name}>{value}</{name}>")).collect();
    format!(
        " file META-INF/maven/g/own/pom.xml\n  | <project><artifactId>own</artifactId><dependencies>\
         <dependency>{fields}</dependency></dependencies></project>\n"
    )
}

fn set_year(site: &Site, jar: &str, year: u16) {
    site.rewrite(jar, |bytes| {
        let mut old = zip::ZipArchive::new(Cursor::new(bytes.clone())).unwrap();
        let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let date = zip::DateTime::from_date_and_time(year, 6, 15, 0, 0, 0).unwrap();
        for at in 0..old.len() {
            let name = old.name_for_index(at).unwrap().unwrap().to_string();
            let mut contents = Vec::new();
            old.by_index(at).unwrap().read_to_end(&mut contents).unwrap();
            new.start_file(name, zip::write::SimpleFileOptions::default().last_modified_time(date)).unwrap();
            new.write_all(&contents).unwrap();
        }
        *bytes = new.finish().unwrap().into_inner();
    });
}

#[test]
fn the_jar_that_was_built_first_is_the_one_to_upgrade_also_in_a_capture() {
    for (user_year, library_year, jar, advice) in [
        (2022, 2025, "lib/docs-2.5.jar", "docs-2.5.jar is too old for frame-web-6.2.jar: upgrade docs."),
        (2025, 2022, "lib/frame-web-6.2.jar", "frame-web-6.2.jar is older than docs-2.5.jar: upgrade frame-web."),
    ] {
        let site = Site::new(&format!("{USER}{LIBRARY}")).on_model(17);
        set_year(&site, "lib/docs-2.5.jar", user_year);
        set_year(&site, "lib/frame-web-6.2.jar", library_year);
        assert_eq!(site.run("capture lib -o it.classwalk").status, 0);
        for target in ["lib", "it.classwalk"] {
            let answer = &explained(&site, MISSING_METHOD, target)[0];
            assert_eq!((blamed(&site, answer).as_str(), fix(answer)), (jar, advice));
        }
    }
}

#[test]
fn a_framework_is_never_downgraded_for_one_old_jar() {
    let parts = "jar lib/frame-core-6.2.jar\n class core.Core\njar lib/frame-mvc-6.2.jar\n class mvc.Mvc\n";
    for (pom, advice) in [
        (requiring("g:frame-web:6.1"), "upgrade docs. Going back to an older frame-web could break 2 other jars."),
        (String::new(), "Upgrade docs to a version that supports frame-web-6.2.jar."),
    ] {
        let site = Site::new(&format!("{USER}{pom}{LIBRARY}{parts}")).on_model(17);
        let answer = &explained(&site, MISSING_METHOD, "lib")[0];
        assert_eq!((blamed(&site, answer).as_str(), &answer["wanted"]), ("lib/docs-2.5.jar", &Value::Null));
        assert_has(fix(answer), &[advice]);
    }
    let site = Site::new(&format!("{USER}{}{LIBRARY}{parts}", requiring("g:frame-web:7.0"))).on_model(17);
    let advice = ["upgrade it to g:frame-web:7.0", "Give frame-core and frame-mvc the same version."];
    let mut answer = explained(
        &site,
        MISSING_METHOD,
        "--cp lib/docs-2.5.jar:lib/frame-web-6.2.jar:lib/frame-core-6.2.jar:lib/frame-mvc-6.2.jar",
    );
    assert_has(fix(&answer.remove(0)), &advice);
}

#[test]
fn an_old_part_of_a_family_is_brought_up_to_the_rest() {
    let site = Site::new(&format!("{}{LIBRARY}", USER.replace("docs-2.5", "frame-docs-5.3"))).on_model(17);
    let answer = &explained(&site, MISSING_METHOD, "lib")[0];
    assert_eq!(blamed(&site, answer), "lib/frame-docs-5.3.jar");
    assert_has(fix(answer), &["upgrade it to frame-docs:6.2", "one version for all frame jars"]);
}

fn needing(class: &str, more: &str) -> (Site, Value) {
    let user = format!(
        "jar lib/sheets-5.3.jar\n class sheets.Book\n  static void run()\n   call static {class}: void run()\n"
    );
    let site = Site::new(&format!("{user}{more}")).on_model(17);
    let log = format!("java.lang.NoClassDefFoundError: {}\n\tat sheets.Book.run(Book.java:1)", class.replace('.', "/"));
    let answer = explained(&site, &log, "lib").remove(0);
    (site, answer)
}

#[test]
fn a_class_that_its_library_lacks_blames_that_library() {
    let commons_io = "jar lib/commons-io-2.2.jar\n class org.apache.commons.io.output.Tee\n";
    for class in ["org.apache.commons.io.output.Fresh", "org.apache.commons.io.function.Fresh"] {
        let (site, answer) = needing(class, commons_io);
        assert_eq!(answer["cause"], "wrong-version", "{class}");
        assert_eq!(blamed(&site, &answer), "lib/commons-io-2.2.jar");
    }
    let (site, answer) = needing("org.slf4j.simple.Logger", "jar lib/slf4j-api-2.0.jar\n class org.slf4j.Logger\n");
    assert_eq!((&answer["cause"], blamed(&site, &answer).as_str()), (&"missing".into(), "lib/sheets-5.3.jar"));
}

#[test]
fn a_library_of_the_same_name_from_another_group_is_not_taken_for_an_old_version() {
    let namesake = "jar lib/acme-models-1.6.jar\n maven org.acme:acme-models:1.6\n class org.acme.models.Old\n";
    let (_, answer) = needing("org.acme.v3.models.New", &(requiring("org.acme.v3:acme-models:2.2") + namesake));
    let wanted = json!({ "group": "org.acme.v3", "name": "acme-models", "version": "2.2" });
    assert_eq!([&answer["cause"], &answer["wanted"]], [&json!("missing"), &wanted]);

    let declared = "jar lib/acme-models-2.2.jar\n maven org.acme.v3:acme-models:2.2\n class org.acme.v3.Other\n";
    for jars in [format!("{namesake}{declared}"), format!("{declared}{namesake}")] {
        let (_, answer) = needing("org.acme.v3.models.New", &(requiring("org.acme.v3:acme-models:2.2") + &jars));
        assert_ne!(answer["wanted"], wanted, "it is present beside its namesake");
    }
}

#[test]
fn a_library_is_not_named_just_because_it_is_absent() {
    let (_, answer) = needing("org.acme.zip.Zip", &requiring("org.jspecify:jspecify:1.0"));
    assert_eq!(answer["wanted"], Value::Null);
    assert_has(fix(&answer), &["Add a jar that contains org.acme.zip.Zip"]);
}

#[test]
fn a_missing_dependency_is_added_although_an_ancient_copy_does_without_it() {
    let base = "com.google.common.util.concurrent.internal.InternalFutureFailureAccess";
    let site = Site::new(&format!(
        "jar guava-33.0.jar\n class com.google.common.Future extends {base}\n\
         jar guava-14.0.jar\n class com.google.common.Future\n\
         jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   new com.google.common.Future\n"
    ))
    .on_model(17);
    let target = "-- java -cp app.jar:guava-33.0.jar:guava-14.0.jar app.Main";
    let log = format!("java.lang.NoClassDefFoundError: {}\n\tat app.Main.main(Main.java:1)", base.replace('.', "/"));
    assert_has(fix(&explained(&site, &log, target)[0]), &["Add com.google.guava:failureaccess"]);
    let findings = site.run(&format!("check --json {target}")).records();
    assert_has(fix(&findings[0]), &["Add com.google.guava:failureaccess"]);
    assert!(findings.iter().all(|finding| !fix(finding).contains("Keep guava-14")), "{findings:#?}");
}

fn webapp(name: &str, method: &str) -> String {
    format!(
        "folder webapps/{name}/WEB-INF/classes\n class {name}.Start\n  void run()\n   call static lib.Lib: void {method}()\n"
    )
}

#[test]
fn a_neighbours_jar_is_copied_and_never_moved() {
    let jar = "jar webapps/shop/WEB-INF/lib/lib-1.jar\n class lib.Lib\n  static void run()\n";
    let site =
        Site::new(&tomcat("10.1.0.0", &format!("{}{}{jar}", webapp("shop", "run"), webapp("bad", "run")))).on_model(17);
    let log = "java.lang.NoClassDefFoundError: lib/Lib\n\tat bad.Start.run(Start.java:1)";
    for answer in [explained(&site, log, "tomcat").remove(0), site.run("check tomcat --json").records().remove(0)] {
        assert_has(fix(&answer), &["Copy ", "lib-1.jar"]);
        assert_eq!(answer["remedy"], Value::Null);
    }
}

#[test]
fn a_fix_in_a_shared_loader_is_simulated_for_the_webapps_that_were_not_asked_about() {
    let jars = "jar lib/lib-1.jar\n class lib.Lib\n  static void old()\njar lib/lib-2.jar\n class lib.Lib\n  static void fresh()\n";
    let site = Site::new(&tomcat("10.1.0.0", &format!("{}{}{jars}", webapp("shop", "old"), webapp("bad", "fresh"))))
        .on_model(17);
    let findings = site.run("check tomcat --json --first lib-1.jar --from webapp:/bad").records();
    assert_eq!(findings[0]["kind"], "missing-method");
    assert_eq!(findings[0]["remedy"], Value::Null, "{:#}", findings[0]);
}

#[test]
fn what_ended_the_program_comes_before_what_it_only_logged() {
    let site =
        Site::new(&format!("{USER}{LIBRARY}jar lib/slf4j-api-1.7.jar\n class org.slf4j.LoggerFactory\n")).on_model(17);
    let notice = "SLF4J: Failed to load class \"org.slf4j.impl.StaticLoggerBinder\".\n";
    let information = "12:00 INFO 1 --- [main] Probe : Skipping it: java.lang.NoClassDefFoundError: el/Factory\n";
    let caught =
        "12:00 WARN Plugins - skipped\njava.lang.ClassNotFoundException: a.Plugin\n\tat docs.Docs.load(Docs.java:1)\n";
    let other = "java.lang.IllegalStateException: no port\n\tat docs.Docs.run(Docs.java:1)";
    for (log, first) in [
        (format!("{notice}{other}"), "IllegalStateException"),
        (format!("{information}12:01 ERROR Boot : Application run failed\n\n{other}"), "IllegalStateException"),
        (format!("{information}{caught}Exception in thread \"main\" {MISSING_METHOD}"), "NoSuchMethodError"),
    ] {
        let answers = explained(&site, &log, "lib");
        assert_eq!(answers[0]["error"], first, "{log}");
        assert!(answers.len() > 1, "the rest is still explained: {log}");
    }
}
