//! `compare`: two hosts or releases, by what gets loaded.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{Both, Checked, Comparison, Explorer, InMemoryTarget, Start, World};
use serde_json::{Value, json};
use std::sync::Arc;

const APP: &str = "
jar app.jar
  manifest Main-Class: shop.Main
  class shop.Main
    static void main(java.lang.String[])
      call static money.Money: void round(int)
";
const OLD_MONEY: &str = "jar money-1.4.jar\n  class money.Money\n    static void round()\n";
const NEW_MONEY: &str = "jar money-2.0.jar\n  class money.Money\n    static void round(int)\n";

fn inside(heading: &str, parts: &[&str]) -> String {
    format!("{heading}\n{}", parts.concat().lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn folders(old: &[&str], new: &[&str]) -> Site {
    Site::new(&(inside("folder old", old) + &inside("folder new", new))).on_model(17)
}

fn war(name: &str, jars: &[&str]) -> String {
    inside(&format!("jar {name}"), &[&inside("folder WEB-INF/lib", jars)])
}

fn rows(site: &Site, line: &str) -> Vec<String> {
    let row = |record: &Value| ["change", "subject", "old", "new"].map(|field| site.short(&record[field])).join(" ");
    site.run(&format!("compare --json {line}")).records().iter().map(row).collect()
}

#[test]
fn paths_that_merely_differ_are_no_change() {
    let site = folders(&[APP, NEW_MONEY], &[&APP.replace("app.jar", "renamed.jar"), NEW_MONEY]);
    site.add(&(war("main.war", &[APP, NEW_MONEY]) + &war("branch.war", &[APP, NEW_MONEY])));
    for targets in ["old new", "main.war branch.war"] {
        let reply = site.run(&format!("compare {targets}"));
        assert_eq!(reply.status, 0, "{}{}", reply.out, reply.err);
        assert_has(&reply.out, &["No difference"]);
    }
}

#[test]
fn what_breaks_comes_first_with_the_change_that_causes_it() {
    let site = folders(&[APP, NEW_MONEY], &[APP, OLD_MONEY]);
    let expected = ["finding-added money.Money.round(int) - error", "library-version money 2.0 1.4"];
    assert_eq!(rows(&site, "old new"), expected, "an upgrade is no change of winner");
    assert_eq!(site.run("compare --json old new").records()[0]["causes"][0]["subject"], "money");
    let reply = site.run("compare new old");
    assert_eq!(reply.status, 1);
    assert!(reply.out.starts_with("✗ error"), "{}", reply.out);
    assert_has(&reply.out, &["only in new", "Caused by  → version  money  1.4 → 2.0"]);
}

#[test]
fn libraries_are_added_removed_and_altered_also_inside_a_fat_jar() {
    let fat =
        |version| format!("jar fat-1.jar\n maven a:fat:1\n maven b:zip:{version}\n class a.Fat\n class b.zip.Zip\n");
    let patched = |build| format!("jar log-3.jar\n class log.Log\n  build {build}\n");
    let site = folders(
        &["jar gone-1.jar\n class gone.Gone\n", &patched(1), &fat(5)],
        &["jar came-2.jar\n class came.Came\n", &patched(2), &fat(6)],
    );
    let expected = [
        "library-added came - 2",
        "library-content fat 1 1",
        "library-removed gone 1 -",
        "library-content log 3 3",
        "library-version zip 5 6",
    ];
    assert_eq!(rows(&site, "old new"), expected);
    assert_eq!(site.run("compare --json old new").records()[3]["files"]["changed"], json!(["log/Log.class"]));
}

#[test]
fn only_new_errors_fail_a_build() {
    let unused = "jar unused-1.jar\n class unused.Unused\n";
    let broken =
        "folder WEB-INF/classes\n class shop.Page\n  void show()\n   call static money.Money: void round(int)\n";
    let with_page =
        |name: &str, jars: &[&str]| inside(&format!("jar {name}"), &[broken, &inside("folder WEB-INF/lib", jars)]);
    let wars = [("sound.war", &[NEW_MONEY][..]), ("broken.war", &[OLD_MONEY]), ("still.war", &[OLD_MONEY, unused])];
    let site = Site::new(&wars.map(|(name, jars)| with_page(name, jars)).concat()).on_model(17);
    for (line, status) in [
        ("sound.war broken.war --fail-on error", 1),
        ("broken.war still.war --fail-on error", 0),
        ("broken.war sound.war --fail-on warning", 0),
        ("broken.war still.war", 1),
        ("sound.war broken.war --fail-on never", 0),
        ("sound.war absent.war", 2),
        ("sound.war pid:none", 2),
    ] {
        assert_eq!(site.run(&format!("compare {line}")).status, status, "{line}");
    }
    let annotations = site.run("compare sound.war broken.war --format github --all").out;
    assert_has(&annotations, &["::error ", "Caused by", "::notice title=library-version money"]);
    let log = &site.run("compare broken.war sound.war --format sarif").records()[0];
    assert_eq!(log["runs"][0]["results"][0]["level"], "note", "an error that is gone fails nothing");
}

#[test]
fn a_loader_that_delegates_otherwise_and_another_jdk_are_told() {
    let tree = |policy| {
        format!(
            "file {policy}.toml\n | class-path = ['money-2.0.jar']\n | [[loader]]\n | name = 'plugin'\n \
             | policy = '{policy}'\n | roots = ['app.jar', 'money-1.4.jar']\n"
        )
    };
    let site =
        Site::new(&[APP, OLD_MONEY, NEW_MONEY, &tree("parent-first"), &tree("child-first")].concat()).on_model(17);
    let found = rows(&site, "parent-first.toml child-first.toml");
    for row in ["winner money.Money money-2.0.jar money-1.4.jar", "loader plugin parent-first child-first"] {
        assert!(found.contains(&row.to_owned()), "{row} is not in {found:?}");
    }
    assert_eq!(site.run("capture parent-first.toml -o on-17.classwalk").status, 0);
    let site = site.on_model(11);
    let record = &site.run("compare --json on-17.classwalk parent-first.toml --jdk jdk-11").records()[0];
    assert_eq!(record["change"], "jdk");
    assert!(record["old"].as_str().unwrap().starts_with("17") && record["new"].as_str().unwrap().starts_with("11"));
}

/// A lesson's folder lists its files in the order in which they are written.
fn in_two_orders(size: (u16, u16)) -> Explorer {
    let requests = Both { old: [APP, NEW_MONEY, OLD_MONEY], new: [APP, OLD_MONEY, NEW_MONEY] }.map(|jars| {
        InMemoryTarget::new(&inside("folder lib", &jars), 17, "java -cp lib/* shop.Main").unwrap().request().unwrap()
    });
    let names = Both { old: "staging", new: "prod" };
    let targets = Both::of(|side| {
        let world = Arc::new(World::load(&requests[side], &requests[side].library()).unwrap());
        Checked::new(names[side].into(), world.clone(), world.spec.initiators.clone(), &Default::default())
    });
    Explorer::new(Start::Comparison(Comparison::of(targets).into(), requests.into()), size)
}

#[test]
fn the_same_jars_in_another_order_play_their_two_walks() {
    for size in crate::journeys::SIZES {
        let mut explorer = in_two_orders(size);
        assert_has(&explorer.screen(), &["staging → prod", "only in prod", "money-2.0.jar → money-1.4.jar"]);
        assert_has(&explorer.press("j").screen(), &["the directory order"]);
        assert_has(&explorer.press("<Enter><End>").screen(), &["staging", "prod", "money-2.0.jar", "money-1.4.jar"]);
        assert!(!explorer.screen().contains("old → new"), "the walks take the list's place");
        assert_has(&explorer.press("<Esc>O").screen(), &["old → new", "now show staging"]);
    }
}
