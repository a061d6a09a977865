//! Every lesson's claims, and what a teacher is told about a broken one.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{Lesson, lesson_text, lesson_titles};

const OWN: &str = "format = 1\ntitle = 'Mine'\ntarget = 'java -cp a.jar'\nfiles = '''\njar a.jar\n  class a.A\n'''\n\n[[step]]\nsay = 'Look.'\nask = 'a.A'\nexpect = 'app: a.jar'\n";

#[test]
fn the_manuals_example_is_a_valid_lesson() {
    let manual = include_str!("../../docs/lessons.md");
    let example = manual.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert_eq!(Lesson::parse(example).map(|lesson| lesson.steps.len()), Ok(2));
}

#[test]
fn each_walk_in_each_lesson_makes_a_claim_that_holds() {
    for (name, _) in lesson_titles() {
        let text = lesson_text(name).unwrap();
        let lesson = Lesson::parse(text).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        let claims = lesson.steps.iter().filter(|step| !step.answers.is_empty() || step.findings.is_some()).count();
        assert_eq!(text.matches("\nexpect = ").count(), claims, "{name}");
        assert!(lesson.steps.iter().any(|step| step.question.is_some()), "{name} asks nothing");
    }
}

#[test]
fn a_teachers_own_lesson_plays_as_a_handout() {
    let site = Site::new("");
    site.write("mine.toml", OWN.replace('\n', "\r\n"));
    assert_has(&site.run("learn mine.toml --print").out, &["Mine", "Look.", "defined by app, from a.jar"]);
}

#[test]
fn a_broken_lesson_is_refused_with_its_line() {
    let site = Site::new("");
    for (right, wrong, message) in [
        ("  class a.A", "  clas a.A", "line 6: `clas a.A`"),
        ("ask =", "asks =", "line 11: unknown field `asks`"),
        ("app: a.jar", "bootstrap", "line 9: the step expects `bootstrap`"),
        ("say = 'Look.'", "from = 'nobody'", "line 9: no loader is named"),
        ("'Mine'", "'Mine", "line 2"),
        ("format = 1", "format = 7", "format 7"),
    ] {
        site.write("mine.toml", OWN.replace(right, wrong));
        let reply = site.run("learn mine.toml --print");
        assert_eq!(reply.status, 2);
        assert_has(&reply.err, &["mine.toml", message]);
    }
}
