//! Journeys through what a JVM has loaded. A class-load log stands in for the JVM.

use crate::assert_has;
use crate::journeys::{SIZES, on_demo};
use crate::support::Site;
use classwalk::internals::{Explorer, JdkChoice, Request, Start, Target, logged_classes_so_far};
use std::io::Write;

const FILES: &str = "
jar first.jar
  maven shop:first:1.0
  class a.Lib
  class a.Idle
jar second.jar
  maven shop:second:2.0
  class a.Lib
    static void fresh()
  class a.Idle
jar main.jar
  class shop.Main
  class shop.Cart
  class shop.CartView
jar unused.jar
  maven shop:unused:1.0
  class u.Never
    void one()
jar spare.jar
  class u.Never
    void other()
jar extra.jar
  class x.Extra
";

/// A class path with a log in which `a.Lib` comes from the jar that is second on it.
struct Logged(Site);

impl Logged {
    fn new() -> Self {
        let logged = Self(Site::new(FILES).on_model(17));
        logged.0.write("classes.log", "[0.1s][info][class,load] java.lang.Object source: shared objects file\n");
        logged.load("shop.Main", "main.jar");
        logged.load("shop.Main$$SpringCGLIB$$0", "main.jar");
        logged.load("a.Lib", "second.jar");
        logged
    }

    fn append(&self, text: &str) {
        let mut log = std::fs::File::options().append(true).open(self.0.root.join("classes.log")).unwrap();
        log.write_all(text.as_bytes()).unwrap();
    }

    fn load(&self, class: &str, jar: &str) {
        self.append(&format!("[0.1s][info][class,load] {class} source: file:/srv/shop/{jar}\n"));
    }

    fn explorer(&self, size: (u16, u16)) -> Explorer {
        let (root, jars) = (&self.0.root, ["first.jar", "second.jar", "main.jar", "unused.jar", "spare.jar"]);
        let log = root.join("classes.log");
        let request = Request {
            target: Target::ClassPath(std::env::join_paths(jars).unwrap().into_string().unwrap()),
            jdk: JdkChoice::Home(root.join("jdk-17")),
            load_log: Some(logged_classes_so_far(&log).unwrap().into()),
            load_log_file: Some(log),
            folder: root.clone(),
            ..Request::default()
        };
        let mut explorer = Explorer::new(Start::Target(Box::new(request)), size);
        explorer.press("1");
        explorer
    }
}

#[track_caller]
fn assert_row(screen: &str, parts: &[&str]) {
    let has_all = |row: &str| parts.iter().all(|part| row.contains(part));
    assert!(screen.lines().any(has_all), "no row has all of {parts:?}:\n{screen}");
}

#[track_caller]
fn assert_lacks(screen: &str, part: &str) {
    assert!(!screen.contains(part), "`{part}` is in:\n{screen}");
}

#[test]
fn see_how_much_of_each_loader_and_jar_is_loaded() {
    for size in SIZES {
        let screen = Logged::new().explorer(size).screen();
        assert_has(&screen, &["● load log", "F follow", "L loaded only"]);
        assert_row(&screen, &["└ app", "3/9"]);
        assert_row(&screen, &["main.jar", "1/3"]);
        assert_row(&screen, &["unused.jar", "0/1"]);
        assert_has(&screen, &["generated at", "3 classes, 1 of them generated at run time"]);
    }
}

#[test]
fn one_key_leaves_out_what_is_not_loaded_in_each_list() {
    let logged = Logged::new();
    for (keys, loaded, unloaded) in [
        ("", "second.jar", "unused.jar"),
        ("/shop<Esc>", "shop.Main", "shop.Cart"),
        ("3", "second.jar", "spare.jar"),
        ("6", "second.jar", "unused.jar"),
    ] {
        let mut explorer = logged.explorer(SIZES[1]);
        assert_has(&explorer.press(keys).screen(), &[loaded, unloaded]);
        let screen = explorer.press("L").screen();
        assert_has(&screen, &[loaded, "loaded only"]);
        assert_lacks(&screen, &format!("{unloaded}  "));
        assert_has(&explorer.press("L").screen(), &[unloaded]);
    }
}

#[test]
fn search_marks_a_loaded_class_and_filters_while_typing() {
    let logged = Logged::new();
    let mut explorer = logged.explorer(SIZES[0]);
    assert_row(&explorer.press("/shop.Main").screen(), &["shop.Main", "main.jar", "● loaded"]);
    assert_has(&explorer.press("<C-u>Cart").screen(), &["shop.CartView", "○ not loaded"]);
    assert_has(&explorer.press("<C-t>").screen(), &["Nothing here is loaded"]);
}

#[test]
fn the_walk_of_a_loaded_class_shows_where_the_prediction_was_wrong() {
    for size in SIZES {
        let screen = Logged::new().explorer(size).press("wa.Lib<Enter><End>").screen();
        assert_has(&screen, &["Who loaded a.Lib?", "loaded by app, from second.jar", "the files predict first.jar"]);
    }
}

#[test]
fn follow_marks_new_classes_and_keeps_the_cursor_the_folds_and_the_analysis() {
    let logged = Logged::new();
    let mut explorer = logged.explorer(SIZES[1]);
    explorer.press("Fljjljlj").wait_for_next_read();
    let before = explorer.screen();
    assert_has(&before, &["▶ following", "class shop.Cart", "○ not loaded"]);
    assert_eq!((explorer.wait_for_next_read(), explorer.screen()), (0, before), "nothing has changed");

    logged.load("shop.Cart", "main.jar");
    logged.append("[0.2s][info][class,load] shop.CartView source: file:/srv/sh");
    assert_eq!(explorer.wait_for_next_read(), 0, "more classes may follow");
    let screen = explorer.screen();
    assert_has(&screen, &["following +1", "class shop.Cart", "state       ● loaded"]);
    assert_row(&screen, &["main.jar", "2/3", "+1"]);
    assert_row(&screen, &["Cart  + new"]);

    logged.append("op/main.jar\n");
    explorer.wait_for_next_read();
    assert_row(&explorer.screen(), &["CartView  + new"]);

    logged.load("u.Never", "unused.jar");
    explorer.press("F").wait_for_next_read();
    assert_has(&explorer.screen(), &["● load log +2"]);
    assert_row(&explorer.press("r").screen(), &["unused.jar", "1/1"]);
}

#[test]
fn follow_marks_a_loader_that_comes_and_goes_and_checks_once_it_is_quiet() {
    let logged = Logged::new();
    let log_at_start = std::fs::read(logged.0.root.join("classes.log")).unwrap();
    let mut explorer = logged.explorer(SIZES[1]);
    explorer.press("F6/second<Enter>").wait_for_next_read();
    logged.load("x.Extra", "extra.jar");
    assert_eq!(explorer.wait_for_next_read(), 0, "more changes may follow");
    assert_has(&explorer.screen(), &["/second", "second.jar", "loaders changed"]);
    assert_eq!(explorer.wait_for_next_read(), 1);
    assert_row(&explorer.press("1").screen(), &["+ unknown", "+1"]);

    logged.0.write("classes.log", log_at_start);
    explorer.wait_for_next_read();
    assert_row(&explorer.screen(), &["- unknown", "unloaded", "-1"]);
    assert_has(&explorer.press("G").screen(), &["Unloaded classes", "x.Extra"]);
}

#[test]
fn the_findings_keep_up_with_the_classes_that_are_loaded() {
    for is_quiet in [true, false] {
        let logged = Logged::new();
        logged.0.add(
            "jar unused.jar\n maven shop:unused:1.0\n class u.Rare\n  void run()\n   call a.Idle: void gone()\n \
             class u.A\n class u.B\njar main.jar\n class shop.Main\n  static void main(java.lang.String[])\n   new u.A",
        );
        let mut explorer = logged.explorer(SIZES[1]);
        let before = explorer.press("F5").screen();
        assert_lacks(&before, "the JVM has loaded the calling class");
        for class in if is_quiet { &["u.Rare"][..] } else { &["u.Rare", "u.A", "u.B"] } {
            logged.load(class, "unused.jar");
            explorer.wait_for_next_read();
        }
        if is_quiet {
            assert_eq!([(); 2].map(|()| explorer.wait_for_next_read()), [1, 0]);
        }
        assert_has(&explorer.press("/Idle.gone").screen(), &["▶ following", "the JVM has loaded the calling class"]);
    }
}

#[test]
fn follow_updates_a_search_a_library_and_a_walk() {
    for (keys, before, after) in [
        ("/Never", "○ not loaded", "+ new"),
        ("6/unused", "0/1", "1/1  "),
        ("wu.Never<Enter><End>", "not loaded; app would define it", "loaded by app, from unused.jar"),
    ] {
        let logged = Logged::new();
        let mut explorer = logged.explorer(SIZES[1]);
        assert_has(&explorer.press("F").press(keys).screen(), &[before]);
        logged.load("u.Never", "unused.jar");
        explorer.wait_for_next_read();
        assert_has(&explorer.screen(), &[after]);
        assert_lacks(&explorer.screen(), before);
    }
}

#[test]
fn follow_pauses_for_a_simulation_and_for_a_picker() {
    let logged = Logged::new();
    let mut explorer = logged.explorer(SIZES[1]);
    explorer.press("Flx");
    logged.load("shop.Cart", "main.jar");
    explorer.wait_for_next_read();
    assert_has(&explorer.screen(), &["○ paused", "without first.jar"]);
    explorer.press("u").wait_for_next_read();
    assert_has(&explorer.screen(), &["following +1"]);

    logged.load("x.Extra", "extra.jar");
    explorer.press("f").wait_for_next_read();
    assert_has(&explorer.screen(), &["○ paused", "which class loader?"]);
    assert_has(&explorer.press("<Esc>").screen(), &["following +2", "+ unknown"]);
}

#[test]
fn follow_stops_and_keeps_the_last_state_when_the_log_is_gone() {
    let logged = Logged::new();
    let mut explorer = logged.explorer(SIZES[1]);
    std::fs::remove_file(logged.0.root.join("classes.log")).unwrap();
    explorer.press("F").wait_for_next_read();
    assert_has(&explorer.screen(), &["cannot read", "● load log", "3/9"]);
}

#[test]
fn without_a_jvm_or_a_log_the_keys_say_what_they_need() {
    assert_has(&on_demo(SIZES[0]).press("L").screen(), &["known only with --pid or --load-log"]);
    assert_has(&on_demo(SIZES[0]).press("F").screen(), &["only a running JVM"]);
}
