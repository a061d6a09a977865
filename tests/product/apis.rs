//! APIs that are here without an implementation. The conformance suite runs the real ones.

use crate::support::Site;
use serde_json::{Value, json};

const API: &str = "jar json-api-2.jar
 class jakarta.json.Json
  static void read()
 abstract class jakarta.json.spi.JsonProvider
";
const CALL: &str = "call static jakarta.json.Json: void read()";
const REQUIRES_IT: &str = " file META-INF/maven/g/lib/pom.xml\n  | <project><artifactId>lib</artifactId><dependencies>\
    <dependency><groupId>org.eclipse.parsson</groupId><artifactId>parsson</artifactId></dependency>\
    </dependencies></project>\n";

/// `lines` are added to a library that has a method which uses the API.
fn site(in_main: &str, lines: &str) -> Site {
    let main = format!("jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   {in_main}\n");
    Site::new(&format!("{main}{API}jar lib-1.jar\n class lib.Lib\n  static void run()\n   {CALL}\n{lines}"))
}

fn finding(site: &Site, target: &str) -> Value {
    let findings = site.run(&format!("check --json --jdk none {target}")).records();
    findings.into_iter().find(|found| found["kind"] == "missing-implementation").unwrap_or_default()
}

const STARTED: &str = "-- java -cp app.jar:json-api-2.jar:lib-1.jar app.Main";

#[test]
fn it_is_an_error_where_the_program_uses_the_api_or_a_pom_requires_the_implementation() {
    let (through_lib, caught) = ("call static lib.Lib: void run()", format!("try java.lang.LinkageError\n    {CALL}"));
    for (in_main, lines, expected, why) in [
        (CALL, "", json!("error"), "main uses it"),
        ("", "", json!(null), "nothing that runs does"),
        (&caught, "", json!(null), "main goes on without it"),
        (through_lib, "", json!(null), "a library may cope"),
        (through_lib, REQUIRES_IT, json!("error"), "but this one says that it does not"),
        (CALL, " class lib.Reader extends jakarta.json.spi.JsonProvider\n", json!(null), "it may be found by default"),
        (CALL, " package-private class lib.Proxy extends jakarta.json.spi.JsonProvider\n", json!("error"), "not this"),
        (CALL, " class lib.Reader extends javax.json.spi.JsonProvider\n", json!("error"), "this serves javax only"),
    ] {
        assert_eq!(finding(&site(in_main, lines), STARTED)["severity"], expected, "{why}");
    }
}

#[test]
fn without_a_main_class_the_implementation_may_come_from_elsewhere() {
    assert_eq!(finding(&site(CALL, ""), "app.jar json-api-2.jar")["severity"], "warning");
}

#[test]
fn it_names_the_user_the_way_there_and_what_to_add() {
    let found = finding(&site(CALL, ""), STARTED);
    assert_eq!(
        found["message"],
        "The program needs an implementation of Jakarta JSON Processing, and has none. \
         Used by: app.Main (app.jar). API: json-api-2.jar."
    );
    assert_eq!((&found["path"], &found["wanted"]["name"]), (&json!(["app.Main.main"]), &json!("parsson")));
}

#[test]
fn explain_tells_an_absent_implementation_from_one_that_no_file_lists() {
    let log = "jakarta.json.JsonException: Provider org.eclipse.parsson.JsonProviderImpl not found\n";
    for (lines, cause) in
        [("", "missing"), (" class lib.Reader extends jakarta.json.spi.JsonProvider\n", "service-file")]
    {
        let site = site(CALL, lines);
        site.write("app.log", log);
        assert_eq!(site.run(&format!("explain app.log --json --jdk none {STARTED}")).records()[0]["cause"], cause);
    }
}

#[test]
fn a_stray_api_of_the_other_generation_needs_no_provider() {
    let repository = "org.springframework.data.jpa.repository.JpaRepository";
    let apis = format!(
        " interface {repository}\n  void flush()\n class jakarta.persistence.Persistence\n class javax.persistence.Persistence
 interface jakarta.persistence.spi.PersistenceProvider\n class db.Driver implements java.sql.Driver\n"
    );
    let provider = " class orm.Provider implements jakarta.persistence.spi.PersistenceProvider\n";
    for (lines, expected) in [(provider, json!(null)), ("", json!("jpa"))] {
        // An unknown JDK might have anything in `javax`.
        let site = site(&format!("call interface {repository}: void flush()"), &(apis.clone() + lines)).on_model(17);
        let findings = site.run(&format!("check --json {STARTED}")).records();
        let found = findings.into_iter().find(|found| found["kind"] == "missing-implementation").unwrap_or_default();
        assert_eq!(found["subject"], expected);
    }
}
