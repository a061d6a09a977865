//! The sandbox: what each line does, what is refused, and the lesson that it saves.

use crate::assert_has;
use crate::journeys::{SIZES, in_lesson};
use crate::support::Site;
use classwalk::internals::{Lesson, Sandbox, lesson_text, lesson_titles};

fn at(lesson: &str, step: usize) -> Sandbox {
    Sandbox::at(&Lesson::parse(lesson_text(lesson).unwrap()).unwrap().steps[step - 1]).unwrap()
}

/// Runs lines that are separated by semicolons, and returns the outcome of the last request or the first error.
fn outcome(sandbox: &mut Sandbox, lines: &str) -> String {
    if let Err(error) = lines.split(';').try_for_each(|line| sandbox.run(line).map(drop)) {
        return error.to_string();
    }
    let saved = sandbox.as_lesson();
    Lesson::parse(&saved).unwrap_or_else(|error| panic!("{error}:\n{saved}"));
    saved.lines().filter_map(|line| line.strip_prefix("expect = ")).next_back().unwrap().trim_matches('"').to_owned()
}

#[test]
fn each_change_has_the_effect_that_it_would_have_in_a_jvm() {
    let start = "loader p; jar p.jar in p; class Main in p.jar; class Own in p";
    for (lines, expected) in [
        ("ask p Main", "app: app.jar"),
        ("loader p child-first; ask p Main", "p: p.jar"),
        ("loader p child-first; loader p parent-first; ask p Main", "app: app.jar"),
        ("loader p parent null; ask p Main", "p: p.jar"),
        ("loader p parent null; ask p java.sql.Driver", "not found"),
        ("loader p parent null; java 8; ask p Connection", "bootstrap"),
        ("loader q; class Own in q; loader p parent q; ask p Own", "q: q.jar"),
        ("ask app p Own", "not found, p: p.jar"),
        ("move Own to app.jar; ask p Own", "app: app.jar"),
        ("move p.jar to app; ask app Main", "app: app.jar"),
        ("move p.jar to app first; ask app Main", "app: p.jar"),
        ("move p.jar to bootstrap; ask app Main", "bootstrap: p.jar"),
        ("delete Main from app; ask p Main", "p: p.jar"),
        ("delete app.jar; ask p Main", "p: p.jar"),
        ("delete Own; ask p Own", "not found"),
        ("delete p; loader p; jar p in p; ask p Own", "not found"),
        ("class Sub extends Own in app; ask app Sub", "NoClassDefFoundError"),
        ("file log.xml in p; ask p log.xml", "p: p.jar"),
        ("thread t context p; ask t Own; thread t context app; again", "not found"),
        ("ask p Main; delete Main from app; undo; again", "app: app.jar"),
        ("LOADER P CHILD-FIRST;  ASK  P Main ", "p: p.jar"),
        ("class P in p; delete P; ask p Own", "p: p.jar"),
        ("cast p Main to app", "app: app.jar, app: app.jar, cast succeeds"),
        ("loader p child-first; cast p Main to app?", "p: p.jar, app: app.jar, ClassCastException"),
        ("interface I in app; class C implements I in p; cast p C to app I", "p: p.jar, app: app.jar, cast succeeds"),
        ("cast p Own to app", "p: p.jar, not found"),
    ] {
        assert_eq!(outcome(&mut at("sandbox", 1), &format!("{start}; {lines}")), expected, "{lines}");
    }
}

#[test]
fn a_line_that_is_refused_says_why_and_changes_nothing() {
    let mut sandbox = at("sandbox", 1);
    outcome(&mut sandbox, "loader p; loader q parent p; class Main in p; class a.X in p; class b.X in p; ask p Main");
    let before = sandbox.as_lesson();
    for (line, message) in [
        ("lader x", "there is no command `lader`"),
        ("ask Main", "write: ask LOADER"),
        ("ask nobody Main", "no loader is named `nobody`"),
        ("ask p X", "`X` could be a.X or b.X"),
        ("loader app child-first", "the JVM creates `app`"),
        ("loader p parent q", "`p` would be its own ancestor"),
        ("loader a\"b", "is not a valid name"),
        ("jar ../x in p", "is not a valid name"),
        ("jar x.jar in platform", "`platform` has no class path"),
        ("class 1x in p", "is not a valid name"),
        ("class Main in p", "p.jar already contains com.example.Main"),
        ("class New in q nowhere.jar", "no jar is named `nowhere.jar`"),
        ("delete Main", "Main is in several jars"),
        ("delete p", "`p` is the parent of `q`"),
        ("move Absent to p", "no jar contains `Absent`"),
        ("thread p context app", "`p` is a loader"),
        ("cast p a.xml to app", "is a resource"),
        ("java 9", "`java` must be one of"),
    ] {
        assert_has(&outcome(&mut sandbox, line), &[message]);
    }
    assert_eq!(sandbox.as_lesson(), before);
}

#[test]
fn every_lesson_can_be_given_one_more_loader() {
    for (name, _) in lesson_titles() {
        let lesson = Lesson::parse(lesson_text(name).unwrap()).unwrap();
        for step in lesson.steps.iter().filter(|step| step.is_new_jvm) {
            let result =
                outcome(&mut Sandbox::at(step).unwrap(), "loader added; class Added in added; ask added Added");
            let target = &step.example.target;
            let replaces_jdk_path = target.contains("-Xbootclasspath/p") || target.contains("java.ext.dirs");
            assert_has(&result, &[if replaces_jdk_path { "only classes can be changed" } else { "added: added.jar" }]);
        }
    }
}

#[test]
fn a_lessons_own_policy_and_what_ifs_carry_over() {
    assert_eq!(outcome(&mut at("child-first", 4), "loader more; again"), "common: servlet-api.jar");
    assert_eq!(outcome(&mut at("child-first", 1), "loader shop parent-first; again"), "common: json-1.jar");
    assert_eq!(outcome(&mut at("child-first", 1), "delete Parser from shop; again"), "common: json-1.jar");
    assert_eq!(
        outcome(&mut at("jar-hell", 4), "class More in shop.jar; again; loader more; again"),
        "app: money-2.jar"
    );
}

#[test]
fn names_complete_by_their_place_in_the_line() {
    let sandbox = at("parent-first", 1);
    for (line, expected) in [
        ("lo", "loader"),
        ("ask plu", "plugin"),
        ("ask plugin Cu", "Customer"),
        ("ask plugin com.example.D", "com.example.Discount"),
        ("ask plugin Str", "String StringBuilder"),
        ("loader x parent n", "null"),
        ("loader x ch", "child-first"),
        ("class X in app", "app.jar app"),
        ("delete Customer ", "from"),
        ("save ", ""),
    ] {
        assert_eq!(sandbox.completions(line).join(" "), expected, "{line}");
    }
}

#[test]
fn the_two_loader_class_cast_exception_takes_four_lines() {
    let mut explorer = in_lesson("sandbox", SIZES[0]);
    explorer.press("loader left<Enter>loader right<Enter>class Token in le<Tab>right<Enter>");
    explorer.press("cast left Tok<Tab>to right?<Enter>");
    assert_has(&explorer.screen(), &["Does the cast succeed?", "1  yes"]);
    let result = ["✓ Correct.", "ClassCastException: class Token cannot be cast to class Token", "defined by right"];
    assert_has(&explorer.press("2<Enter><End>").screen(), &result);
    assert_has(&explorer.press("uu").screen(), &["The new class loader right"]);
}

#[test]
fn one_key_leads_from_a_lesson_to_the_sandbox_and_esc_leads_back() {
    let mut explorer = in_lesson("parent-first", SIZES[0]);
    assert_has(&explorer.press("]]b").screen(), &["╭ Sandbox", "plugin.jar: Discount and Customer"]);
    assert_has(&explorer.press("loader plugin child-first<Enter><Enter><End>").screen(), &["defined by plugin"]);
    assert_has(&explorer.press("<Up><Up>").screen(), &["› loader plugin child-first"]);
    assert_has(&explorer.press("<Esc>?").screen(), &["thread NAME context LOADER", "show or hide"]);
    assert_has(&explorer.press("<Esc>q").screen(), &["Press q again"]);
    assert_has(&explorer.press("<Esc>").screen(), &["Press Esc again"]);
    assert!(!explorer.has_ended());
    assert_has(&explorer.press("<Esc>").screen(), &["╭ Parent delegation", "3/6"]);
}

#[test]
fn a_session_is_saved_as_a_lesson_and_never_over_a_file() {
    let site = Site::new("");
    let lines = "\u{feff}# Week 3\r\nloader p child-first\r\n\r\nclass Main in p\r\nask p Main?\r\nsave week 3\r\n";
    assert_has(&site.run_words(&["learn", "sandbox"], lines).out, &["Where does p get Main from?", "● p.jar"]);
    let handout = site.run("learn 'week 3.toml' --print").out;
    assert_has(&handout, &["week 3\n", " 1. The new class loader p is child-first", " 2. p is asked", "defined by p"]);
    let again = site.run_words(&["learn", "sandbox"], lines);
    assert_eq!(again.status, 2);
    assert_has(&again.err, &["week 3.toml"]);
    assert_has(&site.run_words(&["learn", "sandbox"], "loader p\nask q Main").err, &["line 2", "no loader is named"]);
}

#[test]
fn any_line_gives_a_step_or_an_error_and_what_is_saved_opens() {
    let words = "loader jar class interface file move delete thread ask cast again undo restart".split(' ');
    let (commands, arguments): (Vec<&str>, Vec<&str>) = (
        words.collect(),
        "p q p.jar app app.jar Main X in in to to from parent null child-first extends context é 世 ' ?"
            .split(' ')
            .collect(),
    );
    let (mut random, mut sandbox) = (fastrand::Rng::with_seed(32), at("sandbox", 1));
    let mut accepted = 0;
    for _ in 0..1500 {
        let mut line = commands[random.usize(..commands.len())].to_owned();
        (0..random.usize(1..5)).for_each(|_| line += &format!(" {}", arguments[random.usize(..arguments.len())]));
        sandbox.completions(&line);
        accepted += usize::from(sandbox.run(&line).is_ok());
    }
    let saved = sandbox.as_lesson();
    assert!(accepted > 20, "{accepted}");
    Lesson::parse(&saved).unwrap_or_else(|error| panic!("{error}:\n{saved}"));
}
