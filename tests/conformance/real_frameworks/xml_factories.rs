//! The JDK's XML factories, with Xerces, Xalan and Woodstox on the class path.

use super::{class_path, java, site};
use crate::conflicts::{ask, jars_of, log_of};
use crate::support::Site;
use serde_json::Value;

const PROVIDERS: &str = "woodstox-core-6.6.2 stax2-api-4.2.2 xercesImpl-2.12.2 xalan-2.7.3 serializer-2.7.3";

fn command(release: u16, options: &str, main: &str) -> Vec<String> {
    java(release, &format!("{options} -cp app:{} 'users.frameworks.{main}'", class_path(PROVIDERS)))
}

fn findings(site: &Site, command: &[String]) -> Vec<Value> {
    let mut findings = ask(site, "check --json", command, "");
    findings.retain(|finding| finding["kind"] == "replaced-provider");
    findings
}

/// The options that the fixes give.
fn options(records: &[Value]) -> String {
    let words = records.iter().flat_map(|record| record["fix"].as_str().unwrap().split_whitespace());
    words.filter(|word| word.starts_with("-D")).map(|word| word.trim_end_matches('.')).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs JDKs and the real frameworks"]
fn each_factory_has_the_provider_that_which_names_and_the_fix_restores_the_jdks() {
    let site = site("frameworks");
    for release in [8, 17, 25] {
        let replaced = |options: &str| {
            let command = command(release, options, "Factories");
            let log = log_of(&site, &command[1..]);
            let real: Vec<(&str, &str)> = log.lines().filter_map(|line| line.split_once(' ')).collect();
            let factories: Vec<&str> = real.iter().map(|&(factory, _)| factory).collect();
            let answers = ask(&site, "which - --json", &command, &factories.join("\n"));
            assert_eq!(answers.len(), 9, "{log}");
            for (answer, (factory, provider)) in answers.iter().zip(real) {
                let expected = Some(provider).filter(|class| !class.starts_with("com.sun."));
                assert_eq!(answer["replaced_by"]["name"].as_str(), expected, "Java {release}: {factory}");
            }
            answers.iter().filter(|answer| answer["replaced_by"].is_object()).count()
        };
        assert_eq!(replaced(""), 9);
        assert_eq!(replaced(&options(&findings(&site, &command(release, "", "Factories")))), 0);
    }
}

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn a_rejected_property_is_detected_and_explained_and_the_fix_works() {
    let site = site("frameworks");
    let xerces = Some("xercesImpl-2.12.2");
    for (program, at_fault) in [
        ("Dom", xerces),
        ("Sax", xerces),
        ("Schema", xerces),
        ("Transform", Some("xalan-2.7.3")),
        ("Delegates", xerces),
        ("Tries", None),
        ("Prepared", None),
    ] {
        let main = format!("Hardens${program}");
        let target = command(17, "", &main);
        let (log, mut warnings) = (log_of(&site, &target[1..]), findings(&site, &target));
        warnings.retain(|finding| finding["severity"] == "warning");
        assert_eq!(log.contains("Exception in thread"), at_fault.is_some(), "{program}: {log}");
        assert_eq!(warnings.iter().map(jars_of).collect::<Vec<_>>(), Vec::from_iter(at_fault), "{program}");
        let Some(at_fault) = at_fault else { continue };
        let explained = ask(&site, "explain - --json", &target, &log);
        assert_eq!((explained[0]["cause"].as_str(), &*jars_of(&explained[0])), (Some("replaced-provider"), at_fault));
        assert_eq!(options(&explained), options(&warnings), "{program}");
        assert_eq!(log_of(&site, &command(17, &options(&explained), &main)[1..]), "", "{program}");
    }
}
