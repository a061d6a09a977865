//! Simulated changes: they link only what they touch, hold no key, and say what is new.

use crate::assert_has;
use crate::journeys::{SIZES, on_demo, staged};
use crate::support::Site;
use classwalk::internals::{Explorer, InMemoryTarget, World, linked_twice};
use fastrand::Rng;

/// Five jars with overlapping classes that extend, call and mention each other, in up to three loaders.
fn random_target(random: &mut Rng) -> String {
    let mut text = String::new();
    for jar in 0..5 {
        text += &format!("jar j{jar}.jar\n");
        for class in (0..10).filter(|_| random.u8(..3) == 0).collect::<Vec<_>>() {
            let parent = (class > 0 && random.bool()).then(|| format!(" extends p.C{}", random.usize(..class)));
            text += &format!(" class p.C{class}{}\n", parent.unwrap_or_default());
            for method in (0..3).filter(|_| random.bool()).collect::<Vec<_>>() {
                text += &format!("  void m{method}(p.C{method})\n");
                let (owner, called) = (random.usize(..11), random.usize(..3));
                text += &format!("   call p.C{owner}: void m{called}(p.C{called})\n");
            }
        }
        let (owner, called) = (random.usize(..10), random.usize(..3));
        text += &format!(" class u.User{jar}\n  void run()\n   call p.C{owner}: void m{called}(p.C{called})\n");
        text += &format!("jar only{jar}.jar\n class v.User{jar}\n  void run()\n   new p.C{}\n", random.usize(..10));
    }
    let tree = match random.bool() {
        true => "class-path = ['j0.jar', 'j1.jar', 'j2.jar', 'j3.jar', 'j4.jar', 'only0.jar', 'only1.jar']",
        false => {
            "class-path = ['j0.jar', 'j1.jar', 'only0.jar']\n[[loader]]\nname = 'left'\nroots = ['j2.jar', 'j3.jar', \
             'only1.jar']\npolicy = 'child-first'\n[[loader]]\nname = 'right'\nroots = ['j4.jar', 'only2.jar']"
        }
    };
    text + "file tree.toml\n" + &tree.lines().map(|line| format!(" | {line}\n")).collect::<String>()
}

#[test]
fn linking_only_what_a_change_touches_gives_the_links_of_a_fresh_start() {
    let mut all = String::new();
    for seed in 0..24 {
        let files = random_target(&mut Rng::with_seed(seed));
        let request = InMemoryTarget::new(&files, 17, "tree.toml").unwrap().request().unwrap();
        for change in linked_twice(&World::load(&request, &request.library()).unwrap(), |_| true) {
            assert_eq!(change.incremental.as_ref(), Some(&change.afresh), "{}\n{files}", change.edit);
            all += &change.afresh;
        }
    }
    for failure in ["MissingClass", "MissingMember", "Unloadable", "Constraint"] {
        assert!(all.contains(failure), "no target had a {failure}");
    }
}

const USERS: &str = "jar base.jar\n class g.Predicate\n class g.Lists\n\
    jar one.jar\n class a.Main\n  static void main(java.lang.String[])\n   new g.Predicate\n   new b.Two\n   \
    call b.Two: void run()\n   new gone.Missing\n\
    jar two.jar\n class b.Two\n  void run()\n   new g.Predicate\n   new g.Lists\n";
const COMMAND: &str = "java -cp base.jar:one.jar:two.jar a.Main";

#[test]
fn a_drop_says_how_much_it_breaks_and_marks_the_new_findings() {
    let mut explorer = Explorer::new(staged(USERS, COMMAND), (120, 30));
    let summary = ["✗ breaks Predicate and 1 more", "3 new unresolved references in 2 jars", "2 classes lost"];
    assert_has(&explorer.press("1lx").screen(), &summary);
    let screen = explorer.press("5").screen();
    let rows: Vec<&str> = screen.lines().filter(|row| row.contains("✗ missing-class")).collect();
    assert!(rows.len() == 2 && rows[0].contains("+ new") && rows[0].contains("g.Predicate"), "{screen}");
    assert!(!rows[1].contains("+ new"), "{screen}");
    assert_has(&explorer.press("0").screen(), &["+ new NoClassDefFoundError"]);

    let site = Site::new(USERS).on_model(17);
    assert_has(&site.run(&format!("check --without base.jar -- {COMMAND}")).out, &summary);
}

#[test]
fn the_broken_references_are_shown_before_the_findings_are_known() {
    let mut explorer = Explorer::new(staged(USERS, COMMAND), (120, 30));
    explorer.press("1l").type_ahead("x").settle_until("3 new unresolved references in 2 jars");
    assert_has(&explorer.screen(), &["computing the effect"]);
}

#[test]
fn keys_do_not_wait_for_the_effect_of_a_change_and_stale_work_is_dropped() {
    let mut explorer = on_demo(SIZES[1]);
    explorer.press("lj").type_ahead("xxx?").settle_all_but_the_analysis();
    assert_has(&explorer.screen(), &["Help · Loaders", "without money-1.4.jar, without money-2.0.jar", "computing"]);
    let works = explorer.settle_counting_results();
    let mut once = on_demo(SIZES[1]);
    once.press("lj").type_ahead("x?").settle_all_but_the_analysis();
    assert_eq!(works, once.settle_counting_results(), "three changes cost as much as one");
}

#[test]
fn after_a_drop_in_a_sorted_list_the_cursor_is_on_the_next_row() {
    let jar = |(name, classes): (&str, usize)| {
        format!("jar {name}.jar\n") + &(0..classes).map(|at| format!(" class p.C{at}\n")).collect::<String>()
    };
    let files: String = [("first", 9), ("few", 1), ("some", 3), ("most", 8), ("many", 5)].map(jar).concat();
    let mut explorer = Explorer::new(staged(&files, "first.jar few.jar some.jar most.jar many.jar"), (120, 30));
    assert_has(&explorer.press("1lSSSSg").screen(), &["by shadowed", "/demo/most.jar"]);
    assert_has(&explorer.press("x").screen(), &["without most.jar", "/demo/many.jar"]);
}
