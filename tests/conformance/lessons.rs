//! Replays every walk of every lesson on a real JVM of the release that the lesson names.

use crate::compare::{Tally, as_target};
use crate::jvm::{Jvm, Question, jdk, loaders_of, probed};
use crate::support::{Site, words};
use crate::tomcat;
use classwalk::internals::{lesson_text, lesson_titles};

/// As a lesson's `expect` writes an outcome.
fn in_words(kind: &str, answer: &str, from_classwalk: &str) -> String {
    match answer.split(' ').collect::<Vec<_>>()[..] {
        ["ClassNotFoundException"] | ["null"] => "not found".into(),
        ["found", loader @ ("bootstrap" | "platform" | "extension"), _] => loader.into(),
        ["found", loader, url] => format!("{loader}: {}", url.trim_end_matches('/').rsplit('/').next().unwrap()),
        // A URL does not tell its loader.
        [url, ..] if kind == "resource" => {
            format!("{from_classwalk}: {}", url.split('!').next().unwrap().rsplit('/').next().unwrap())
        }
        _ => answer.into(),
    }
}

#[test]
#[ignore = "needs real JDKs and Tomcat 10"]
fn a_real_jvm_does_what_each_lesson_says() {
    let mut tally = Tally::default();
    for (lesson, _) in lesson_titles() {
        let file: toml::Table = lesson_text(lesson).unwrap().parse().unwrap();
        let (mut release, mut target) =
            (file.get("java").map_or(17, |java| java.as_integer().unwrap()), file["target"].as_str().unwrap());
        for step in file["step"].as_array().unwrap() {
            let text = |key| step.get(key).map(|value| value.as_str().unwrap());
            release = step.get("java").map_or(release, |java| java.as_integer().unwrap());
            target = text("target").unwrap_or(target);
            let Some(expected) = text("expect") else { continue };
            let mut site = Site::new(file["files"].as_str().unwrap());
            for jar in step.get("without").and_then(|jars| jars.as_array()).into_iter().flatten() {
                std::fs::remove_file(site.root.join(jar.as_str().unwrap())).unwrap();
            }
            let (mut questions, options) = match target.strip_prefix("java ") {
                Some(options) => (Vec::new(), format!("{options} Main")),
                None if target == "tomcat" => (Vec::new(), String::new()),
                None => loaders_of(&site, target),
            };
            let (first_leaf, built) =
                (questions.first().map_or("app".into(), |loader| loader.from.clone()), questions.len());
            let loaders = [text("from").or(Some(&first_leaf)), text("versus")].into_iter().flatten();
            match text("ask") {
                Some(name) => {
                    let kind = if name.contains('/') || name.ends_with(".properties") { "resource" } else { "class" };
                    questions.extend(loaders.map(|from| Question::new(kind, from, name)));
                }
                None => {
                    let files = file["files"].as_str().unwrap();
                    let main = files[..files.find("static void main").unwrap()].split_whitespace().last().unwrap();
                    questions.push(Question::new("run", &first_leaf, main));
                }
            }
            let command = probed(release as u16, "now", &options);
            let (jvm, ours) = if target == "tomcat" {
                // The stand-ins for Tomcat's own jars give way to the real ones.
                ["catalina", "servlet-api"]
                    .iter()
                    .for_each(|jar| drop(std::fs::remove_file(site.root.join(format!("tomcat/lib/{jar}.jar")))));
                (tomcat::start(&mut site, "tomcat", &questions), words(target))
            } else {
                let ours = if built > 0 {
                    words(&format!("{target} --jdk {}", jdk(release as u16).display()))
                } else {
                    as_target(&command)
                };
                (Jvm::start(&site, &command, &questions), ours)
            };
            assert_eq!(jvm.answers.len(), questions.len(), "{lesson}: {}", jvm.log);
            for ((asked, answer), claim) in questions.iter().zip(&jvm.answers).skip(built).zip(expected.split(", ")) {
                let seen = in_words(asked.kind, answer, claim.split(':').next().unwrap());
                let agrees = match claim {
                    "nothing" => seen == "ran",
                    "missing-class" => jvm.log.contains("NoClassDefFoundError"),
                    "missing-method" => jvm.log.contains("NoSuchMethodError"),
                    "common: servlet-api.jar" => seen.starts_with("common: ") && seen.contains("servlet-api"),
                    _ => seen == claim,
                };
                tally.expect(agrees, || format!("{lesson}: {asked:?} is said to give `{claim}`, and gives `{seen}`"));
            }
            if text("ask").is_some() {
                tally.compare(lesson, &site, &ours, &questions, &jvm);
            }
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("lessons");
}
