//! A journey for each thing that a user comes to do, typed into the real explorer.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{Explorer, InMemoryTarget, Lesson, Request, Start, Target, demo, lesson_text};
use crossterm::event::Event;

pub const SIZES: [(u16, u16); 2] = [(80, 24), (160, 50)];

/// In the Loaders view.
pub fn on_demo(size: (u16, u16)) -> Explorer {
    let mut explorer = Explorer::new(Start::Target(Box::new(demo())), size);
    explorer.press("1");
    explorer
}

pub fn staged(files: &str, target: &str) -> Start {
    Start::Target(Box::new(InMemoryTarget::new(files, 17, target).unwrap().request().unwrap()))
}

pub fn in_lesson(name: &str, size: (u16, u16)) -> Explorer {
    Explorer::new(Start::Lesson(Lesson::parse(lesson_text(name).unwrap()).unwrap().into()), size)
}

fn on_plugins() -> Explorer {
    let files = "jar host.jar\n class a.Api\njar plugin.jar\n class a.Api\njar extra.jar\n class a.Extra\nfile tree.toml\n \
                 | class-path = ['host.jar']\n | [[loader]]\n | name = 'plugin'\n | roots = ['plugin.jar']";
    Explorer::new(
        Start::Target(Box::new(InMemoryTarget::new(files, 17, "tree.toml").unwrap().request().unwrap())),
        SIZES[0],
    )
}

#[test]
fn browse_down_to_a_class_and_read_it() {
    for size in SIZES {
        let screen = on_demo(size).press("jljlj").screen();
        assert_has(
            &screen,
            &["com.example.shop.Cart", "superclass  java.lang.Object", "interfaces  java.lang.Comparable", "Java 8"],
        );
        assert_has(
            &on_demo(size).press("/java.lang.Comparable<Right>").screen(),
            &["interfaces  none", "int compareTo(Object)"],
        );
    }
}

#[test]
fn walk_a_name_that_nobody_has() {
    for keys in ["wcom.example.shop.Crat<Enter><End>", "/com.example.shop.Crat<Enter><End>"] {
        assert_has(&on_demo(SIZES[0]).press(keys).screen(), &["ClassNotFoundException", "com.example.shop.Cart"]);
    }
}

#[test]
fn keys_typed_before_the_scan_ends_are_not_lost() {
    let mut explorer = Explorer::unsettled(Start::Target(Box::new(demo())), SIZES[0]);
    assert_has(&explorer.screen(), &["1 Loaders", "Reading the target"]);
    explorer.type_ahead("/ObjMap<Enter><End>").settle();
    assert_has(&explorer.screen(), &["defined by app, from json-2.17.jar"]);
}

#[test]
fn find_the_harmful_duplicate_and_compare_its_copies() {
    for size in SIZES {
        let mut explorer = on_demo(size);
        assert_has(
            &explorer.press("3").screen(),
            &["error     ▸ money-1.4.jar  money-2.0.jar", "java.base      legacy-patch.jar", "harmless"],
        );
        assert!(!explorer.screen().contains("log-api"), "harmless groups are folded");
        assert_has(&explorer.press("d").screen(), &["+ public static org.example.money.Money round(long, int)"]);
        assert_has(&explorer.press("<Esc>G<Enter>").screen(), &["log-api-3.1.jar  reports-all-5.2.jar"]);
    }
}

#[test]
fn paste_a_trace_try_its_fix_and_undo() {
    let mut explorer = on_demo(SIZES[0]);
    let trace =
        "java.lang.NoSuchMethodError: org.example.money.Money.round(JI)Lorg/example/money/Money;\r\tat x.Y.z(Y.java:1)";
    assert_has(
        &explorer.send(Event::Paste(trace.into())).screen(),
        &["NoSuchMethodError", "money-1.4.jar  ✗ method missing"],
    );
    assert_has(&explorer.press("<Enter><End>").screen(), &["from money-1.4.jar"]);
    assert_has(
        &explorer.press("<Esc>t").screen(),
        &["what if: without money-1.4.jar", "fixed Money.round()", "3 winners changed"],
    );
    assert_has(&explorer.press("4").screen(), &["from money-2.0.jar"]);
    assert!(!explorer.press("u").screen().contains("what if"));
    assert_has(&explorer.screen(), &["from money-1.4.jar"]);
}

#[test]
fn move_a_jar_up_and_the_winner_follows() {
    assert_has(
        &on_demo(SIZES[0]).press("jjjKworg.example.money.Money<Enter><End>").screen(),
        &["what if", "from money-2.0.jar"],
    );
}

#[test]
fn flip_a_loader_and_compare_two_walks() {
    let mut explorer = on_plugins();
    assert_has(&explorer.press("wa.Api<Enter>v<Enter><End>").screen(), &["the same class"]);
    assert_has(&explorer.press("o<End>").screen(), &["plugin flipped", "two different classes with the same name"]);
}

#[test]
fn add_a_jar_move_it_and_switch_the_jdk() {
    let mut explorer = on_plugins();
    assert_has(
        &explorer.press("wa.Extra<Enter><End>aextra.jar<Enter>").screen(),
        &["defined by plugin, from extra.jar", "1 class gained"],
    );
    assert_has(&explorer.press("m<Enter>").screen(), &["defined by app, from extra.jar"]);
    assert_has(&explorer.press("s8<Enter>").screen(), &["extension"]);
    assert_has(&explorer.press("aabsent.jar<Enter>").screen(), &["cannot read", "extension"]);
    assert_has(&explorer.press("uuu").screen(), &["ClassNotFoundException", "platform"]);
}

#[test]
fn ask_another_loader() {
    assert_has(&on_plugins().press("wa.Api<Enter>fkk<Enter><End>").screen(), &["from platform", "this request is not"]);
}

#[test]
fn loaders_remember_on_request_until_they_are_reset() {
    let mut explorer = on_plugins();
    assert_has(
        &explorer.press("Mwa.Api<Enter>wa.Api<Enter><End>n").screen(),
        &["(already loaded)", "  (Api)", "(Object) Api"],
    );
    assert!(!explorer.press("R").screen().contains("(already loaded)"));
}

#[test]
fn a_rescan_sees_a_replaced_jar() {
    let site = Site::new("jar a.jar\n class a.Old");
    let request =
        Request { target: Target::Paths(vec!["a.jar".into()]), folder: site.root.clone(), ..Request::default() };
    let mut explorer = Explorer::new(Start::Target(Box::new(request)), SIZES[0]);
    site.add("jar a.jar\n class a.New");
    assert_has(&explorer.press("wa.New<Enter><End>").screen(), &["ClassNotFoundException"]);
    assert_has(&explorer.press("r").screen(), &["defined by app"]);
}

#[test]
fn q_quits_unless_it_is_being_typed() {
    assert!(on_demo(SIZES[0]).press("12345q").has_ended());
    assert!(!on_demo(SIZES[0]).press("/q").has_ended());
}
