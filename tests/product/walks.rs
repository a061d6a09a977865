//! Watching a walk and taking a lesson, typed into the real explorer.

use crate::assert_has;
use crate::journeys::{SIZES, in_lesson, on_demo};
use classwalk::internals::{Explorer, Lesson, Start, lesson_text, lesson_titles};
use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use std::sync::Arc;

const CLASSROOM: (u16, u16) = (100, 30);
/// Enough for the request to finish one move.
const A_MOVE: &str = "<Tick><Tick><Tick><Tick><Tick><Tick><Tick>";

fn place_of(screen: &str, text: &str) -> (u16, u16) {
    let found =
        screen.lines().zip(0..).find_map(|(line, row)| Some((line.split_once(text)?.0.chars().count() as u16, row)));
    found.unwrap_or_else(|| panic!("`{text}` is not in:\n{screen}"))
}

fn click(explorer: &mut Explorer, text: &str) -> String {
    let (column, row) = place_of(&explorer.screen(), text);
    let kind = MouseEventKind::Down(MouseButton::Left);
    explorer.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })).screen()
}

#[test]
fn search_then_step_through_the_walk_and_go_back() {
    for size in SIZES {
        let mut explorer = on_demo(size);
        assert_has(&explorer.press("/Money<Enter>").screen(), &["Who loads org.example.money.Money?", "playing"]);
        assert_has(
            &explorer.press(A_MOVE).press("<Tick>").screen(),
            &["step 1/5", "app delegates to its parent, platform"],
        );
        assert_has(&explorer.press(" <Right><Left>").screen(), &["paused", "step 1/5"]);
        let result = ["defined by app, from money-1.4.jar", "money-2.0.jar in app: shadowed", "directory order"];
        assert_has(&explorer.press("<End>").screen(), &result);
        assert!(!explorer.press("<Esc>").screen().contains("Who loads"));
    }
}

#[test]
fn the_request_is_seen_to_climb() {
    let mut explorer = in_lesson("order", CLASSROOM);
    explorer.press("<Right><Right>");
    let mut rows: Vec<u16> = (0..7).map(|_| place_of(&explorer.press("<Tick>").screen(), "  Text ").1).collect();
    rows.dedup();
    assert!(rows.len() > 2 && rows.is_sorted_by(|earlier, later| earlier > later), "{rows:?}");
}

#[test]
fn the_code_has_the_real_names_and_follows_the_walk() {
    for size in [SIZES[0], CLASSROOM] {
        let mut explorer = in_lesson("order", size);
        explorer.press("c<End><Home>");
        for (keys, loader, lit) in [
            ("<Right>", "// app", "var c = findLoadedClass(name);"),
            ("<Right>", "// app", "return parent.loadClass(name);"),
            ("<Right>", "// platform", "c = findBootstrapClassOrNull(name);"),
            ("<Right>", "bootstrap", "byte[] b = jar.read(name);"),
            (A_MOVE, "bootstrap", "throw new ClassNotFoundException();"),
            ("<End>", "app", "defineClass(name, b, 0, b.length);"),
        ] {
            let screen = explorer.press(keys).screen();
            let before = screen.lines().find_map(|line| Some(line.split_once(lit)?.0.trim_end()));
            assert!(before.is_some_and(|before| before.ends_with('▶')) && screen.contains(loader), "{lit}\n{screen}");
        }
    }
}

#[test]
fn a_conclusion_waits_for_the_end_of_its_walk() {
    let mut explorer = in_lesson("parent-first", SIZES[0]);
    for keys in ["", "<Enter>", A_MOVE] {
        assert!(!explorer.press(keys).screen().contains("the last to search"));
    }
    assert_has(&explorer.press("<Enter>").screen(), &["defined by app", "the last to search"]);
}

#[test]
fn guesses_are_marked_and_the_lesson_ends_with_a_score() {
    let mut explorer = in_lesson("order", CLASSROOM);
    assert_has(&explorer.press("<Up><Left><Left>").screen(), &["Your guess:  old.jar"]);
    assert_has(&explorer.press("<Enter><End>").screen(), &["✓ Correct."]);
    assert_has(&explorer.press("]]<Down><Enter><End>").screen(), &["✗ Your guess: bootstrap."]);
    assert_has(&explorer.press("[[").screen(), &["1/4", "✓ Correct."]);
    assert_has(&explorer.press("]]]<Up><Enter>").screen(), &["For no-slash"]);
    assert_has(&explorer.press("<Up><Down><Enter><End>").screen(), &["✓ Correct."]);
    assert_has(&explorer.press("<Enter>").screen(), &["Your score: 2 of 3", "your guess: bootstrap"]);
    assert_has(&explorer.press("<Enter>").screen(), &["Lessons"]);
}

#[test]
fn a_loader_with_several_copies_is_no_answer() {
    let mut explorer = in_lesson("order", CLASSROOM);
    assert_has(&explorer.press("<Down><Down><Down>").screen(), &["Your guess:  old.jar"]);
}

#[test]
fn a_click_points_and_a_second_click_guesses() {
    let mut explorer = in_lesson("fake-system", CLASSROOM);
    assert_has(&click(&mut explorer, "fake.jar ─"), &["Your guess:  fake.jar"]);
    assert_has(&click(&mut explorer, "[ it fails ]"), &["Your guess:  it fails"]);
    click(&mut explorer, "core of the JDK");
    click(&mut explorer, "core of the JDK");
    assert_has(&explorer.press("<End>").screen(), &["✓ Correct."]);
}

#[test]
fn a_lesson_can_be_left_with_a_short_name_and_rejoined() {
    let mut explorer = in_lesson("parent-first", SIZES[0]);
    let own_walk = explorer.press("<End>wInvoice<Enter><End>").screen();
    assert_has(&own_walk, &["returns to the lesson", "com.example.Invoice?", "already loaded"]);
    assert_has(&explorer.press("<Enter>").screen(), &["1/6", "the last to search"]);
}

/// The screen's words, as if they had not been wrapped.
fn flowed(screen: &str) -> String {
    screen.split(|letter: char| letter.is_whitespace() || letter == '│').collect()
}

#[test]
fn enter_alone_gives_every_lesson_and_nothing_is_cut_off_in_a_small_window() {
    for (name, _) in lesson_titles() {
        let lesson = Arc::new(Lesson::parse(lesson_text(name).unwrap()).unwrap());
        // A lesson waits for no job.
        let mut explorer = Explorer::unsettled(Start::Lesson(lesson.clone()), SIZES[0]);
        for step in &lesson.steps {
            let mut screens = explorer.screen();
            if !step.answers.is_empty() {
                screens += &explorer.type_ahead("<Enter><Enter>").screen();
                assert!(screens.contains(" bootstrap "), "{screens}");
            } else if step.question.is_some() {
                screens += &explorer.type_ahead("<Enter>").screen();
            }
            let choices = step.choices.iter().flat_map(|choices| &choices.options);
            let output = step.listing.iter().flat_map(|listing| listing.prints.iter().chain(&listing.throws));
            let listing = step.listing.iter().flat_map(|listing| listing.text.lines());
            let words =
                [&step.narration].into_iter().chain(&step.question).chain(&step.explanation).map(String::as_str);
            for text in words.chain(listing).chain(choices.chain(output).flat_map(|text| text.lines())) {
                assert!(
                    flowed(&screens).contains(&flowed(&text.replace('`', "").replace("**", ""))),
                    "{text}\n{screens}"
                );
            }
            assert!(!screens.contains("shows the rest") && !screens.contains('`'), "{screens}");
            explorer.type_ahead("<Enter>");
        }
        let end = explorer.screen();
        assert!(end.contains("╭ Lessons") && !end.contains("Your score"), "nobody guessed:\n{end}");
    }
}

#[test]
fn a_lesson_hides_the_tabs_and_keeps_the_question_beside_its_answer() {
    let mut explorer = in_lesson("parent-first", SIZES[0]);
    for keys in ["", "<Enter>", "<End>"] {
        let screen = explorer.press(keys).screen();
        assert!(screen.contains("? Which class loader loads Invoice?") && !screen.contains("Duplicates"), "{screen}");
    }
    assert_has(&explorer.press("1").screen(), &["Duplicates", "Lesson"]);
}

#[test]
fn no_word_in_a_lessons_pane_is_dim() {
    let frame = in_lesson("own-loader", CLASSROOM).press("]]]<End>").frame();
    let rows: Vec<_> = frame.content.chunks(CLASSROOM.0.into()).collect();
    let cells = rows[1..rows.len() - 1].iter().copied().flatten();
    let dim = cells.filter(|cell| cell.modifier.contains(ratatui::style::Modifier::DIM));
    let dim: String = dim.map(|cell| cell.symbol()).collect();
    assert!(dim.contains('─') && !dim.contains(char::is_alphanumeric), "{dim}");
}

#[test]
fn a_choice_is_made_by_digit_arrow_or_click_and_hides_the_output_until_then() {
    let mut explorer = in_lesson("initialization", SIZES[0]);
    assert!(!explorer.press("]").screen().contains("→ prints"));
    assert_has(&explorer.press("2<Enter>").screen(), &["✓ Correct.", "Answer: no", "→ prints Config is loaded"]);
    assert_has(&explorer.press("<Enter><Up><Enter>").screen(), &["✗ Your guess: twice", "Answer: once"]);
    explorer.press("]]]");
    click(&mut explorer, "3  send throws");
    assert_has(&click(&mut explorer, "3  send throws"), &["✓ Correct.", "✗ throws NoClassDefFoundError"]);
    assert_has(&explorer.press("]]]").screen(), &["Your score: 2 of 4", "no guess"]);
}

#[test]
fn a_webapps_walk_is_told_in_phases_and_a_key_unfolds_it() {
    let mut explorer = in_lesson("tomcat", SIZES[0]);
    assert!(!explorer.press("]]").screen().contains("Is it in"), "the phases would give away the route");
    let phases = ["1 Is it in the JDK?       no", "2 Is it in WEB-INF?       no", "3 Does a parent have it?  yes"];
    assert_has(&explorer.press("<End>").screen(), &phases);
    assert_has(&explorer.screen(), &["bootstrap + platform", "app ┆", "shared ┆", "● db-driver.jar"]);
    assert_has(&explorer.press("z").screen(), &["1 JDK first", "3 delegates", "3 found", "mail.jar"]);
    assert_has(&explorer.press("z]]<End>").screen(), &["○ realm.jar", "3 Does a parent have it?  no"]);
    // Tomcat's filter puts the parent before WEB-INF.
    assert_has(&in_lesson("child-first", SIZES[0]).press("]]]<End>").screen(), &["2 Does a parent have it?  yes"]);
}

#[test]
fn the_menu_is_a_course_that_suggests_its_next_lesson() {
    let mut explorer = in_lesson("order", CLASSROOM);
    assert_has(&explorer.press("<Esc>").screen(), &["Your own loaders", "Context loaders", "Servers"]);
    assert_has(&explorer.press("<Enter>").screen(), &["╭ Loading, linking and initialization"]);
}
