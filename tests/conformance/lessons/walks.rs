//! Each `expect`, beside what a JVM does with the same files.

use super::script::{Run, Step};
use crate::compare::{Tally, as_target};
use crate::jvm::{Jvm, Question, jdk, probed};
use crate::support::{Site, words};
use crate::tomcat;
use classwalk::internals::ClassLoad;

struct Claim<'a> {
    step: usize,
    asked: Question,
    outcome: &'a str,
}

pub fn replay(run: &Run, tally: &mut Tally) {
    let mut site = run.site();
    let (made, options) = run.launch(&site);
    let claims: Vec<Claim> = run.steps.iter().flat_map(|(number, step)| claims(run, *number, step, &made)).collect();
    if claims.is_empty() {
        return;
    }
    let claimed = claims.iter().map(|claim| claim.asked.clone());
    let compared = claims.iter().filter_map(|claim| as_classwalk_is_asked(&claim.asked));
    let questions: Vec<Question> = made.iter().cloned().chain(claimed).chain(compared).collect();

    // Only the log tells which jar bootstrap has loaded a class from.
    let command = probed(run.release, "now", &format!("-verbose:class {options}"));
    let (mut jvm, target) = if run.is_in_tomcat() {
        remove_stand_ins(&site);
        (tomcat::start(&mut site, "tomcat", &questions), words(&run.target))
    } else if made.is_empty() {
        (Jvm::start(&site, &command, &questions), as_target(&command))
    } else {
        let target = format!("{} --jdk {}", run.target, jdk(run.release).display());
        (Jvm::start(&site, &command, &questions), words(&target))
    };
    assert_eq!(jvm.answers.len(), questions.len(), "{}: {}", run.lesson, jvm.log);

    let end_of_claims = made.len() + claims.len();
    for (claim, answer) in claims.iter().zip(jvm.answers.drain(..end_of_claims).skip(made.len())) {
        let seen = in_words(&answer, &claim.asked, &jvm.log, &site);
        let agrees = match claim.outcome {
            "nothing" => seen == "ran",
            "missing-class" => seen == "threw" && jvm.log.contains("NoClassDefFoundError"),
            "missing-method" => seen == "threw" && jvm.log.contains("NoSuchMethodError"),
            // A distribution may give Tomcat's own jars longer names.
            "common: servlet-api.jar" => seen.starts_with("common: ") && seen.contains("servlet-api"),
            outcome => seen == outcome,
        };
        let Claim { step, asked, outcome } = claim;
        tally.expect(agrees, || {
            format!("{}.{step}: {asked:?} is said to give `{outcome}`, and gives `{seen}`", run.lesson)
        });
    }
    tally.compare(&run.lesson, &site, &target, &questions[end_of_claims..], &jvm);
}

/// The lesson's stand-ins for Tomcat's own jars give way to the real ones.
pub fn remove_stand_ins(site: &Site) {
    for jar in
        ["bin/bootstrap", "lib/catalina", "lib/servlet-api"].map(|name| site.root.join(format!("tomcat/{name}.jar")))
    {
        if jar.exists() {
            std::fs::remove_file(jar).unwrap();
        }
    }
}

fn claims<'a>(run: &Run, number: usize, step: &'a Step, made: &[Question]) -> Vec<Claim<'a>> {
    let Some(expected) = &step.expect else { return Vec::new() };
    let question = |from: &str, name: Option<&String>| match name {
        Some(name) if name.contains('/') || name.ends_with(".properties") => Question::new("finder", from, name),
        Some(name) => Question::new("class", from, name),
        None => {
            let before_main = &run.files[..run.files.find("static void main").unwrap()];
            Question::new("run", from, before_main.split_whitespace().last().unwrap())
        }
    };
    let second = step.versus.as_ref().map(|versus| question(versus, step.cast.as_ref().or(step.ask.as_ref())));
    let questions = [question(step.initiator(made), step.ask.as_ref())].into_iter().chain(second);
    questions.zip(expected.split(", ")).map(|(asked, outcome)| Claim { step: number, asked, outcome }).collect()
}

fn as_classwalk_is_asked(asked: &Question) -> Option<Question> {
    match asked.kind {
        "run" => None,
        "finder" => Some(Question { kind: "resource", ..asked.clone() }),
        _ => Some(asked.clone()),
    }
}

/// As a lesson's `expect` writes an outcome.
fn in_words(answer: &str, asked: &Question, log: &str, site: &Site) -> String {
    let (loader, source) = match answer.split(' ').collect::<Vec<_>>()[..] {
        ["ClassNotFoundException" | "null"] => return "not found".into(),
        ["found", loader, "boot"] => {
            let logged = log.lines().filter_map(ClassLoad::parse).find(|load| load.class == asked.name);
            (loader, logged.map_or("unlogged", |load| load.source))
        }
        ["found", loader, url] => (loader, url),
        _ => return answer.into(),
    };
    let path = site.root.join(source.trim_start_matches("file:"));
    let is_in_the_lesson = path.starts_with(&site.root) && path.exists();
    match ["bootstrap", "platform", "extension"].contains(&loader) && !is_in_the_lesson {
        true => loader.into(),
        false => format!("{loader}: {}", source.trim_end_matches('/').rsplit('/').next().unwrap()),
    }
}
