//! Every lesson's claims, and what a teacher is told about a broken one.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{Lesson, lesson_text, lesson_titles};

const OWN: &str = "format = 1\ntitle = 'Mine'\ntarget = 'java -cp a.jar'\nfiles = '''\njar a.jar\n  class a.A\n'''\n\n[[step]]\nsay = 'Look.'\nask = 'a.A'\nexpect = 'app: a.jar'\n";

#[test]
fn the_manuals_example_is_a_valid_lesson() {
    let manual = include_str!("../../docs/lessons.md");
    let example = manual.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert_eq!(Lesson::parse(example).unwrap().steps.len(), 2);
}

#[test]
fn each_walk_in_each_lesson_makes_a_claim_that_holds() {
    for (name, _) in lesson_titles() {
        let text = lesson_text(name).unwrap();
        let lesson = Lesson::parse(text).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        let claims = lesson.steps.iter().filter(|step| !step.answers.is_empty() || step.check.is_some()).count();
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
fn a_lesson_of_format_1_opens_whole() {
    let site = Site::new("");
    site.write("old.toml", include_str!("samples/lesson-1.toml"));
    let expected =
        ["in lib/* hold", "Which one does app load?", "no errors", "Moving the new one", "child flipped", " 7. A new"];
    assert_has(&site.run("learn old.toml --print").out, &expected);
}

#[test]
fn a_lesson_of_format_2_opens_whole() {
    let text = include_str!("samples/lesson-2.toml");
    assert_eq!(Lesson::parse(text).unwrap().steps.len(), text.matches("[[step]]").count());
    let site = Site::new("");
    site.write("old.toml", text);
    let handout = site.run("learn old.toml --print").out;
    assert_has(&handout, &["▶ │ old.jar │", "▶ │ new.jar │", "NoSuchMethodError", "✓ no errors in 1 jar"]);
    assert_has(
        &handout,
        &["new.jar first", "child flipped", "worker", "→ prints false", "✗ throws ClassCastException"],
    );
}

#[test]
fn a_lesson_of_format_3_opens_whole() {
    let site = Site::new("");
    site.write("old.toml", include_str!("samples/lesson-3.toml"));
    let expected = ["2  null", "Answer: null", "child.jar", "ClassCastException: class com.example.Token", " 3. Try"];
    assert_has(&site.run("learn old.toml --print").out, &expected);
}

#[test]
fn the_course_has_every_lesson_once() {
    let site = Site::new("");
    let listed: Vec<_> = site.run("learn --list --json").records().iter().map(|it| it["name"].clone()).collect();
    assert_eq!(listed, lesson_titles().map(|(name, _)| name).collect::<Vec<_>>());
    assert_has(&site.run("learn --list").out, &["First steps\n   0  basics", "\nServers\n  10  tomcat", "sandbox"]);
}

#[test]
fn homework_has_the_questions_and_nothing_that_answers_them() {
    let site = Site::new("");
    for format in ["text", "markdown"] {
        let homework = site.run(&format!("learn initialization --no-answers --format {format}")).out;
        assert_has(&homework, &["How often does the static initializer run?", "twice"]);
        for answer in ["Answer", "Could not initialize", "initialized only once"] {
            assert!(!homework.contains(answer), "{homework}");
        }
    }
}

#[test]
fn the_exercise_is_written_only_into_a_new_or_empty_folder() {
    let site = Site::new("");
    assert_has(&site.run("learn write-a-loader --export course/week-3").out, &["javac *.java"]);
    assert!(site.root.join("course/week-3/plugin/com/example/Hello.class").is_file());
    site.write("course/week-3/FolderLoader.java", "a student's work");
    let again = site.run("learn write-a-loader --export course/week-3");
    assert_eq!(again.status, 2);
    assert_has(&again.err, &["course/week-3 is not empty"]);
    assert_eq!(std::fs::read(site.root.join("course/week-3/FolderLoader.java")).unwrap(), b"a student's work");
    assert_has(&site.run("learn 3 --export other").err, &["only `write-a-loader` has an exercise"]);
}

#[test]
fn no_errors_gets_a_tick_only_if_everything_was_checked() {
    let site = Site::new("");
    let checked = OWN.replace("ask = 'a.A'\nexpect = 'app: a.jar'", "check = true");
    site.write("all.toml", &checked);
    assert_has(&site.run("learn all.toml --print").out, &["✓ no errors in 1 jar, 1 class"]);
    site.write("empty.toml", checked.replace("  class a.A", "  file notes.txt"));
    let handout = site.run("learn empty.toml --print").out;
    assert!(handout.contains("? not checked") && !handout.contains('✓'), "{handout}");
}

#[test]
fn the_first_thirteen_lessons_keep_their_numbers_and_names() {
    let names = "basics launch parent-first cache fake-system order own-loader references namespaces context-loader \
        tomcat child-first modules jar-hell";
    let listed = Site::new("").run("learn --list --json").records();
    for (number, name) in names.split(' ').enumerate() {
        assert_eq!((&listed[number]["number"], &listed[number]["name"]), (&number.into(), &name.into()));
        assert_eq!(lesson_text(&number.to_string()), lesson_text(name));
    }
}

#[test]
fn lesson_0_uses_no_term_before_it_explains_it() {
    let lesson = Lesson::parse(lesson_text("0").unwrap()).unwrap();
    let handout = Site::new("").run("learn 0 --print").out;
    let (_title, steps) = handout.split_once(" 1. ").unwrap();
    for term in
        ["class file", "JVM", "jar", "class path", "class loader", "defines", "JDK", "parent", "parent delegation"]
    {
        let explained = lesson.steps.iter().position(|step| step.narration.contains(&format!("**{term}**"))).unwrap();
        let earlier = steps.find(&format!("\n {}. ", explained + 1)).map_or("", |end| &steps[..end]);
        assert!(!earlier.contains(term), "`{term}` is used before step {}", explained + 1);
    }
}

#[test]
fn a_handout_tells_each_step_once_and_keeps_the_answers_for_the_end() {
    let site = Site::new("");
    let handout = site.run("learn order --print").out;
    let (body, answers) = handout.split_once("\nAnswers\n").unwrap();
    assert_has(body, &["Which copy of Text is loaded?", "○ old.jar", "plugin/"]);
    assert!(!body.contains("● old.jar") && !body.contains("shadows all later"), "{body}");
    assert_has(answers, &["Which copy of Text is loaded?", "● old.jar", "5 found", "shadows all later"]);
    assert_eq!(handout.matches("The class path is").count(), 1);
}

#[test]
fn a_handout_in_markdown_has_prose_and_fenced_pictures() {
    let site = Site::new("");
    let page = site.run("learn namespaces --print --format markdown").out;
    assert!(page.starts_with("# Namespaces"), "{page}");
    assert_has(
        &page,
        &["\n# Answers\n", "**namespace**.", "Token from?", "```java\nvar name", "```text\n", "● left.jar"],
    );
    assert_eq!(page, site.run("learn namespaces --format markdown").out);
}

#[test]
fn only_a_loader_with_the_same_parent_is_called_a_sibling() {
    let tree = "class-path = ['a.jar']\n[[loader]]\nname = 'orphan'\nparent = 'bootstrap'\nroots = ['b.jar']\n";
    let site = Site::new("jar a.jar\n class a.A\njar b.jar\n class b.B");
    site.write("tree.toml", tree);
    let answer = site.run("which a.A tree.toml --from orphan").out;
    assert_has(&answer, &["a class loader delegates only to"]);
    assert!(!answer.contains("sibling"), "{answer}");
}

#[test]
fn no_handout_shows_markup_a_doubt_or_a_line_too_long() {
    let site = Site::new("");
    for (name, _) in lesson_titles() {
        let handout = site.run(&format!("learn {name} --print")).out;
        assert_has(&handout, &["Answers"]);
        for flaw in ["`", "**", "uncertain", "demo/"] {
            assert!(!handout.contains(flaw), "{name} shows {flaw}:\n{handout}");
        }
        assert!(handout.lines().all(|line| line.chars().count() <= 80), "{handout}");
    }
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
        ("say = 'Look.'", "prints = '1'", "line 9: `prints` and `throws` need `code`"),
        ("say = 'Look.'", "code = 'a()'\nlit = 'b'", "line 9: no line contains `b`"),
        ("say = 'Look.'", "context = 'app'", "line 9: `context` needs a name in `thread`"),
        ("say = 'Look.'", "show = ['nobody']", "line 9: no loader is named"),
        ("say = 'Look.'", "answer = 'yes'", "line 9: `answer` needs a `question`"),
        ("say = 'Look.'", "question = 'Which?'\nanswer = 'both'", "line 9: `answer` must be one of"),
        ("say = 'Look.'", "question = 'Which?'\nchoices = ['a']\nanswer = 'a'", "line 9: `choices` must list 2"),
        ("say = 'Look.'", "cast = 'a.A'", "line 9: `cast` needs `ask` and `versus`"),
        ("say = 'Look.'", "files = '''\njar a.jar\n  clas a.A\n'''", "line 12: `clas a.A`"),
    ] {
        site.write("mine.toml", OWN.replace(right, wrong));
        let reply = site.run("learn mine.toml --print");
        assert_eq!(reply.status, 2);
        assert_has(&reply.err, &["mine.toml", message]);
    }
}

#[test]
fn an_expected_finding_that_is_no_error_is_shown_with_the_severity_that_check_gives() {
    let lesson = |format: u32, kind: &str| {
        format!(
            "format = {format}\ntitle = 'Unreached'\ntarget = 'java -cp classes a.Main'\nfiles = '''\n\
             folder classes\n  class a.Main\n    static void main(java.lang.String[])\n    void idle()\n      new b.Gone\n\
             '''\n[[step]]\nsay = 'It is missing.'\ncheck = true\nexpect = '{kind}'\n"
        )
    };
    let site = Site::new("");
    for format in [1, 2] {
        site.write("right.toml", lesson(format, "missing-class"));
        let handout = site.run("learn right.toml --print").out;
        let heading = handout.lines().find(|line| line.contains("b.Gone"));
        assert!(heading.is_some_and(|heading| !heading.contains('✗')), "{handout}");
        site.write("wrong.toml", lesson(format, "missing-method"));
        assert_has(&site.run("learn wrong.toml --print").err, &["the outcome is `nothing`"]);
    }
}
