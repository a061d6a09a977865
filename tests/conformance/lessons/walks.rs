//! Each `expect`, beside what a JVM does with the same files.

use super::script::{Run, Step};
use crate::compare::{Tally, as_target};
use crate::jvm::{Jvm, Question, jdk, probed};
use crate::support::{Site, words};
use crate::tomcat;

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

    let command = probed(run.release, "now", &options);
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
        let seen = in_words(&answer);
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
    let question = |from: &str| match &step.ask {
        Some(name) if name.contains('/') || name.ends_with(".properties") => Question::new("finder", from, name),
        Some(name) => Question::new("class", from, name),
        None => {
            let before_main = &run.files[..run.files.find("static void main").unwrap()];
            Question::new("run", from, before_main.split_whitespace().last().unwrap())
        }
    };
    let initiators = [step.initiator(made)].into_iter().chain(step.versus.as_deref());
    initiators
        .zip(expected.split(", "))
        .map(|(from, outcome)| Claim { step: number, asked: question(from), outcome })
        .collect()
}

fn as_classwalk_is_asked(asked: &Question) -> Option<Question> {
    match asked.kind {
        "run" => None,
        "finder" => Some(Question { kind: "resource", ..asked.clone() }),
        _ => Some(asked.clone()),
    }
}

/// As a lesson's `expect` writes an outcome.
fn in_words(answer: &str) -> String {
    match answer.split(' ').collect::<Vec<_>>()[..] {
        ["ClassNotFoundException" | "null"] => "not found".into(),
        ["found", loader @ ("bootstrap" | "platform" | "extension"), _] => loader.into(),
        ["found", loader, url] => format!("{loader}: {}", url.trim_end_matches('/').rsplit('/').next().unwrap()),
        _ => answer.into(),
    }
}
