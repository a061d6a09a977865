//! `--format svg`.

use crate::assert_has;
use crate::support::Site;

/// The picture's words in order. It must be well-formed XML.
fn words(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap_or_else(|error| panic!("{error}:\n{svg}"));
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_walk_is_drawn_with_its_result_and_the_exit_status_of_which() {
    let site = Site::new("");
    let found = site.run("which org.example.money.Money --demo --format svg");
    assert_eq!(found.status, 0);
    assert_has(&words(&found.out), &["bootstrap", "delegates", "defined by app", "money-2.0.jar"]);
    assert!(found.out.contains("<path") && !found.out.contains('─'), "lines are drawn, and not typed");
    let missing = site.run("which no.Such --demo --format svg");
    assert_eq!(missing.status, 1);
    assert_has(&words(&missing.out), &["ClassNotFoundException"]);
}

#[test]
#[cfg(unix)]
fn a_name_from_a_file_is_never_markup() {
    let site = Site::new("jar <a&b>.jar\n class a.A").on_model(17);
    assert_has(&words(&site.run("which a.A '<a&b>.jar' --format svg").out), &["<a&b>.jar"]);
}

#[test]
fn a_tree_shows_every_loader_however_many_there_are() {
    let site = Site::new("jar a.jar\n class a.A").on_model(17);
    for count in [3, 40] {
        let loaders: String =
            (0..count).map(|at| format!("[[loader]]\nname = 'p{at}.'\nroots = ['a.jar']\n")).collect();
        site.write("tree.toml", loaders);
        let drawn = words(&site.run("tree tree.toml --format svg").out);
        assert!((0..count).all(|at| drawn.contains(&format!("p{at}."))), "{drawn}");
    }
}

#[test]
fn a_lesson_gives_a_file_for_each_step_and_answer() {
    let site = Site::new("");
    let read = |file: &str| std::fs::read_to_string(site.root.join(file)).map(|svg| words(&svg));
    assert_has(&site.run("learn order --format svg --export all").out, &["wrote 7 pictures"]);
    assert!(!read("all/step-01.svg").unwrap().contains("defined by"));
    assert_has(&read("all/step-01-answer.svg").unwrap(), &["Which copy of Text is loaded?", "defined by app"]);
    assert_has(&site.run("learn order --format svg --export few --no-answers").out, &["wrote 4 pictures"]);
    assert!(read("few/step-01-answer.svg").is_err());
    assert_eq!(words(&site.run("learn order --format svg").out).matches("Which copy of Text is loaded?").count(), 2);
}

#[test]
fn a_command_without_a_picture_refuses_the_format() {
    for command in ["check --demo", "dups --demo", "--demo", "learn --list", "which - --demo"] {
        let reply = Site::new("").run(&format!("{command} --format svg"));
        assert!(reply.status == 2 && reply.err.contains("--format svg"), "{command}: {}", reply.err);
    }
}
