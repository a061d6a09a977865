//! The first screens: the start screen, and the Overview of a whole target.

use crate::assert_has;
use crate::journeys::{SIZES, staged};
use crate::support::Site;
use classwalk::internals::{Explorer, JdkChoice, Request, Start, demo};

/// The first loader's duplicates are harmless, and the second's are not.
fn on_two_applications(size: (u16, u16)) -> Explorer {
    let files = "jar host.jar\n class a.Api\njar one.jar\n class a.Same\njar two.jar\n class a.Same\n\
        jar old.jar\n class b.Lib\n class b.Other\njar new.jar\n class b.Lib\n  void added()\n class b.Other\n\
        file tree.toml\n | class-path = ['host.jar']\n | [[loader]]\n | name = 'admin'\n | roots = ['one.jar', 'two.jar']\n \
        | [[loader]]\n | name = 'shop'\n | roots = ['old.jar', 'new.jar']";
    Explorer::new(staged(files, "tree.toml"), size)
}

#[test]
fn the_demo_opens_on_its_story_and_the_story_works() {
    for size in SIZES {
        let mut explorer = Explorer::new(Start::Target(Box::new(demo())), size);
        assert_has(
            &explorer.screen(),
            &["crashes at checkout", "NoSuchMethodError: Money.round()", "Largest jars", "■"],
        );
        assert_has(&explorer.press("<Enter>").screen(), &["Findings · 1 error", "money-1.4.jar  ✗ method missing"]);
        assert_has(&explorer.press("t").screen(), &["fixed Money.round()"]);
        assert_has(&explorer.press("u0t").screen(), &["what if: without money-1.4.jar"]);
        assert!(!explorer.screen().contains("crashes at checkout"));
    }
}

#[test]
fn the_overview_covers_every_application_and_each_row_leads_somewhere() {
    for size in SIZES {
        let mut explorer = on_two_applications(size);
        assert_has(&explorer.screen(), &["Duplicates 1", "✓ Nothing breaks", "shop", "old.jar shadows new.jar"]);
        assert_has(&explorer.press("j<Enter>").screen(), &["Duplicates · seen from shop", "old.jar"]);
        assert_has(&explorer.press("<Esc><Tab>G<Enter>").screen(), &["1 Loaders", "shop · parent-first", "old.jar"]);
        assert_has(&explorer.press("<Esc><Tab><Enter>").screen(), &["path        /demo/"]);
        assert_has(&explorer.press("0/Lib").screen(), &["/ Lib▏", "b.Lib"]);
    }
}

#[test]
fn a_view_of_one_loader_says_when_another_is_worse() {
    for view in ["3", "6"] {
        let mut explorer = on_two_applications(SIZES[0]);
        assert_has(&explorer.press(view).screen(), &["from admin", "! shop is worse, with 2 conflicting classes"]);
        let screen = explorer.press("W").screen();
        assert!(screen.contains("from shop") && !screen.contains("is worse"), "{screen}");
    }
}

#[test]
fn before_the_check_the_overview_shows_what_the_listings_do_and_claims_nothing() {
    let mut explorer = Explorer::unsettled(Start::Target(Box::new(demo())), SIZES[0]);
    explorer.settle_all_but_the_analysis();
    let screen = explorer.type_ahead("X").screen();
    assert_has(&screen, &["Stopped.", "money-1.4.jar shadows money-2.0.jar"]);
    assert!(!screen.contains('✓'), "{screen}");
    assert_has(&explorer.press("<Enter>").screen(), &["NoSuchMethodError: Money.round()"]);
}

#[test]
fn the_start_screen_says_what_the_tool_is_for_and_opens_a_path() {
    let (empty, site) = (Site::new(""), Site::new("jar lib/tools.jar\n class a.Tool"));
    let request = Request { folder: empty.root.clone(), jdk: JdkChoice::None, ..Request::default() };
    let start = || Explorer::new(Start::Target(Box::new(request.clone())), SIZES[0]);
    let mut explorer = start();
    assert_has(&explorer.screen(), &["shows which jar each class is loaded from", "No jars here", "demo", "path"]);
    assert_has(&explorer.press("j<Enter><Esc>").screen(), &["No jars here"]);
    assert_has(&explorer.press("j<Enter>absent.jar<Enter>").screen(), &["No jars here", "cannot read"]);
    let typed = format!("j<Enter>{}/li<Tab><Enter>", site.root.display());
    assert_has(&explorer.press(&typed).screen(), &["Largest jars", "tools.jar"]);
    assert_has(&start().press("<Enter>").screen(), &["crashes at checkout"]);
    assert!(start().press("<Esc>").has_ended());
}

#[test]
fn letters_are_text_each_time_that_search_is_opened() {
    let mut explorer = crate::journeys::on_demo((80, 24));
    assert_has(&explorer.press("2Money<Enter>2quartz").screen(), &["/ quartz"]);
    assert!(!explorer.has_ended());
}
