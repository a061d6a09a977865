//! `--format`: whatever a file is called, its name stays text.

#[cfg(unix)]
use crate::assert_has;
use crate::support::Site;
use serde_json::Value;

const BROKEN: &str = "
jar app.jar
  class a.Main
    static void main(java.lang.String[])
      call static a.Lib: void fresh()
jar lib.jar
  class a.Lib
";
/// Windows allows no such name.
#[cfg(unix)]
const ODD_NAME: &str = "[x](y)<b>@all|`,%\n\u{1b}.jar";

#[cfg(unix)]
fn check(format: &str) -> String {
    let site = Site::new(BROKEN).on_model(17);
    std::fs::rename(site.root.join("lib.jar"), site.root.join(ODD_NAME)).unwrap();
    let reply = site.run_words(&["check", "app.jar", ODD_NAME, "--format", format], "");
    assert_eq!(reply.status, 1, "the format does not change the verdict: {}", reply.err);
    assert!(!reply.out.contains('\u{1b}'), "{}", reply.out);
    reply.out
}

#[test]
#[cfg(unix)]
fn markdown_has_a_files_name_only_inside_code() {
    let text = check("markdown");
    assert_has(&text, &["### error: NoSuchMethodError: `a.Lib.fresh()` (missing-method)", "**Fix:**", "@all"]);
    for line in text.lines() {
        let outside: String = line.split("``").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        assert!(!outside.contains(['<', '@', '[', '|']), "{line}");
    }
}

#[test]
#[cfg(unix)]
fn a_workflow_gets_one_command_for_each_finding() {
    let text = check("github");
    assert_eq!(text.lines().count(), 1, "{text}");
    assert!(text.starts_with("::error file="), "{text}");
    assert_has(&text, &["title=missing-method a.Lib.fresh()::", "%25", "%0AFix "]);
}

#[test]
#[cfg(unix)]
fn sarif_has_no_link_in_a_message_and_only_uris_as_locations() {
    let log: Value = serde_json::from_str(&check("sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&"missing-method".into(), &"error".into()));
    assert_has(result["message"]["text"].as_str().unwrap(), &[r"\[x\](y)"]);
    let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(uri.chars().all(|letter| letter.is_ascii_alphanumeric() || "%.".contains(letter)), "{uri}");
}

#[test]
fn any_command_writes_markdown_and_only_verdicts_are_annotations() {
    let site = Site::new(BROKEN).on_model(17);
    let walk = site.run("which a.Lib lib.jar --format markdown").out;
    assert!(walk.starts_with("```text\na.Lib") && walk.ends_with("\n```\n"), "{walk}");
    assert_eq!(site.run("tree lib.jar --format json").out, site.run("tree lib.jar --json").out);
    for refused in ["tree lib.jar --format sarif", "check lib.jar --json --format github"] {
        assert_eq!(site.run(refused).status, 2, "{refused}");
    }
}

#[test]
fn every_sarif_result_is_in_a_file() {
    let site = Site::new(&format!("{BROKEN}jar old/lib-1.jar\n  class a.Lib\njar new/lib-2.jar\n  class a.Lib\n"))
        .on_model(17);
    for command in ["compare old new", "check -- java -cp app.jar a.Absent"] {
        let log: Value = serde_json::from_str(&site.run(&format!("--format sarif {command}")).out).unwrap();
        let results = log["runs"][0]["results"].as_array().unwrap();
        assert!(!results.is_empty(), "{command}");
        for place in results.iter().map(|result| &result["locations"][0]["physicalLocation"]) {
            assert!(
                place["artifactLocation"]["uri"].as_str() > Some("") && place["region"]["startLine"] == 1,
                "{place}"
            );
        }
    }
}
