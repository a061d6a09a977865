use super::*;
use crate::lesson::{self, Lesson};
use crate::report::{self, Tone};

fn built_in(name: &str) -> Lesson {
    Lesson::parse(lesson::text_of(name).unwrap()).unwrap()
}

/// A lesson of one step, which asks for `a.Text`.
fn asking(target: &str, files: &str) -> Lesson {
    asking_from(target, files, if target.ends_with(".toml") { "plugin" } else { "app" })
}

fn asking_from(target: &str, files: &str, from: &str) -> Lesson {
    let text = format!(
        "format = 2\ntitle = ''\ntarget = '{target}'\nfiles = '''\n{files}'''\n[[step]]\nask = 'a.Text'\nfrom = '{from}'"
    );
    Lesson::parse(&text).unwrap()
}

fn subject(lesson: &Lesson) -> Subject<'_> {
    Subject::of(&lesson.steps[0].world, &lesson.steps[0].answers[0].walk)
}

fn text(picture: &Picture) -> String {
    picture.lines.iter().map(|line| line.text() + "\n").collect()
}

/// The step is counted from 1.
fn final_frame(lesson: &str, step: usize) -> Picture {
    draw(&report::lesson::subjects(&built_in(lesson).steps[step - 1], Moment::After), 96, 20)
}

#[test]
fn each_kind_of_route_looks_different() {
    for (lesson, step, shown, absent) in [
        ("order", 1, &["1 delegates", "3 not found", "5 found", "● Text", "○ Text"][..], "by module"),
        ("parent-first", 5, &["2 by module", "┆", "not asked"], "not found"),
        ("cache", 2, &["1 cached", "↺ already loaded"], "delegates"),
        ("child-first", 1, &["1 Is it in the JDK?", "◀ 2 yes", "child-first", "not asked"], "parent"),
        ("tomcat", 3, &["◀ 1 no", "◀ 2 no", "3 Does a parent have it?  yes", "● Driver", "app ┆"], "4"),
        ("context-loader", 3, &["thread main", "context loader", "service file"], "java.sql.Driver"),
    ] {
        let drawn = text(&final_frame(lesson, step));
        assert!(shown.iter().all(|words| drawn.contains(words)) && !drawn.contains(absent), "{lesson}:\n{drawn}");
    }
}

#[test]
fn all_that_happens_above_a_webapp_is_one_move() {
    let step = &built_in("tomcat").steps[2];
    let (world, walk) = (&step.world, &step.answers[0].walk);
    let last = step_groups(world, walk).into_iter().rfind(|group| group.number.is_some()).unwrap();
    assert_eq!(last.number, Some(3));
    assert_eq!(
        narration(world, walk, &last),
        "shared delegates in turn, but it is not found by bootstrap, platform or app. common finds it in db-driver.jar."
    );
}

#[test]
fn a_file_that_cannot_be_defined_is_never_green() {
    for (lesson, step) in [("fake-system", 3), ("jar-hell", 6)] {
        let picture = final_frame(lesson, step);
        assert!(text(&picture).contains("rejected"));
        assert!(picture.lines.iter().flat_map(|line| &line.spans).all(|(tone, _)| *tone != Tone::Good), "{lesson}");
    }
}

#[test]
fn a_cached_class_marks_its_jar_as_used_and_searches_none() {
    let drawn = text(&final_frame("cache", 2));
    assert!(drawn.contains("● Book") && !drawn.contains(['○', '✗']), "{drawn}");
}

#[test]
fn the_request_passes_the_jars_in_order() {
    let lesson =
        asking("java -cp a.jar:b.jar:c.jar:d.jar", "jar a.jar\njar b.jar\njar c.jar\n class a.Text\njar d.jar\n");
    let group = step_groups(subject(&lesson).world, subject(&lesson).walk.unwrap()).len() - 1;
    let lit = |progress| {
        let picture = draw(&[Subject { moment: Moment::During { group, progress }, ..subject(&lesson) }], 96, 9);
        let spans = picture.lines.into_iter().flat_map(|line| line.spans);
        spans.filter(|(tone, _)| *tone == Tone::Lit).map(|(_, words)| words).collect::<String>()
    };
    assert_eq!([0.2, 0.5, 0.9, 1.0].map(lit), ["a.jar", "b.jar", "c.jar", ""]);
}

#[test]
fn of_hundreds_of_jars_only_the_holders_are_named() {
    let jar = |at: usize| format!("jar {at}.jar\n class a.{}\n", if at == 140 || at == 200 { "Text" } else { "Other" });
    let names: Vec<String> = (0..250).map(|at| format!("{at}.jar")).collect();
    let lesson = asking(&format!("java -cp {}", names.join(":")), &(0..250).map(jar).collect::<String>());
    let drawn = text(&draw(&[subject(&lesson)], 120, 9));
    assert!(drawn.contains("✗ 140 jars  ● 140.jar  · 59 jars  ○ 200.jar  · 49 jars"), "{drawn}");
}

#[test]
fn two_worlds_line_up_row_for_row() {
    let old = asking("java -cp old.jar", "jar old.jar\n class a.Text\n");
    let tree =
        "file tree.toml\n | [[loader]]\n | name = 'plugin'\n | roots = ['new.jar']\njar new.jar\n class a.Text\n";
    let new = asking("tree.toml", tree);
    let drawn = text(&draw(&[subject(&old), subject(&new)], 96, 14));
    for loader in [" bootstrap ", " platform ", " app "] {
        assert!(drawn.lines().any(|row| row.matches(loader).count() == 2), "{drawn}");
    }
    assert!(drawn.contains("● old.jar") && drawn.contains("● new.jar") && !drawn.contains('…'), "{drawn}");
}

#[test]
fn the_picture_grows_with_the_window() {
    let lesson = built_in("order");
    let size = |width, height| {
        let lines = draw(&[subject(&lesson)], width, height).lines;
        (lines.iter().map(|line| line.text().trim().chars().count()).max().unwrap(), lines.len())
    };
    let (small, large) = (size(76, 14), size(196, 45));
    assert!(large.0 > small.0 * 3 / 2 && large.1 > small.1 * 2, "{small:?} {large:?}");
}

#[test]
fn nothing_moves_but_the_request_and_nothing_leaves_the_size() {
    for step in ["own-loader", "context-loader", "tomcat"].into_iter().flat_map(|name| built_in(name).steps) {
        for (width, height) in [(9, 3), (76, 13)] {
            let moments = [Moment::Before, Moment::During { group: 1, progress: 0.5 }, Moment::After];
            let places = moments.map(|moment| {
                let picture = draw(&report::lesson::subjects(&step, moment), width, height);
                assert!(picture.lines.len() <= height && picture.lines.iter().all(|line| line.width() <= width));
                let regions = picture.panels.into_iter().flat_map(|panel| panel.regions);
                regions.map(|region| (region.element, region.columns, region.rows)).collect::<Vec<_>>()
            });
            // Only a window too low for the loaders scrolls to follow the request.
            assert!(height < 13 || places.iter().all(|regions| *regions == places[0]), "{}", step.narration);
        }
    }
}

#[test]
fn a_realm_that_imports_from_its_sibling_leaves_the_lanes() {
    let files = "jar home/boot/plexus-classworlds.jar\njar home/api.jar\n class a.Text\njar home/own.jar\n\
        file home/conf/classworlds.conf\n | [api]\n | load ${x.home}/api.jar\n | [user]\n | import a from api\n \
        | load ${x.home}/own.jar\n";
    let lesson = asking_from("home", files, "realm:user");
    let drawn = text(&draw(&[subject(&lesson)], 116, 15));
    assert!(
        ["7 import", "╌", "● api.jar", " found", "● returned"].iter().all(|words| drawn.contains(words)),
        "{drawn}"
    );
}
