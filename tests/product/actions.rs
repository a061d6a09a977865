//! Finding an action, filtering a list, and taking results out of the explorer.

use crate::assert_has;
use crate::journeys::{SIZES, on_demo, staged};
use crate::support::Site;
use classwalk::internals::{Explorer, build};
use ratatui::style::Color;

const SMALL: (u16, u16) = SIZES[0];

#[track_caller]
fn assert_lacks(screen: &str, parts: &[&str]) {
    for part in parts {
        assert!(!screen.contains(part), "`{part}` is in:\n{screen}");
    }
}

/// Presses `keys`, which must ask for a file, and returns what is written to it.
fn written(explorer: &mut Explorer, keys: &str) -> Vec<u8> {
    let site = Site::new("");
    let file = site.root.join("out");
    assert_has(&explorer.press(keys).press(&format!("<C-u>{}<Enter>", file.display())).screen(), &["saved to"]);
    std::fs::read(file).unwrap()
}

fn text_written(explorer: &mut Explorer, keys: &str) -> String {
    String::from_utf8(written(explorer, keys)).unwrap()
}

#[test]
fn the_menu_lists_what_applies_to_the_selection_and_runs_it() {
    let on_a_jar = on_demo(SIZES[1]).press("l:").screen();
    assert!(on_a_jar.lines().any(|row| row.contains("simulate removing the jar") && row.contains(" x ")), "{on_a_jar}");
    assert_lacks(&on_a_jar, &["moving the jar up", "diff the copies", "undo", "flipping", "following"]);
    assert_has(&on_demo(SIZES[1]).press("5:").screen(), &["simulate the proposed fix", "diff the copies"]);
    assert_has(&on_demo(SMALL).press("lj:simrem<Enter>").screen(), &["what if: without money-1.4.jar"]);
    assert_has(&on_demo(SMALL).press(":libr<Enter>").screen(), &["╭ Libraries"]);
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press(":qqq<Enter>").screen(), &["No row matches"]);
    assert_lacks(&explorer.press("<Esc>").screen(), &["Actions"]);
}

#[test]
fn the_key_bar_offers_only_what_will_work() {
    let bar = |keys: &str| on_demo((240, 40)).press(keys).screen().lines().last().unwrap().to_owned();
    assert_has(&bar("lj"), &["K up", "J down", "x remove"]);
    assert_lacks(&bar("l"), &["K up"]);
    assert_lacks(&bar("lG"), &["J down"]);
    assert_lacks(&bar(""), &["flip"]);
    assert_has(&bar("/Cart<Enter><End>"), &["remove jar"]);
    assert_lacks(&bar("wjava.lang.Object<Enter><End>"), &["remove jar"]);
}

#[test]
fn the_help_is_about_the_view_and_explains_its_marks() {
    assert_has(&on_demo(SMALL).press("3?").screen(), &["Help · Duplicates", "several jars contain", "· harmless"]);
    assert_has(&on_demo(SMALL).press("6?").screen(), &["Help · Libraries", "! partly"]);
    assert_has(&on_demo(SIZES[1]).press("4?").screen(), &["Help · Walk", "faster, slower"]);
    assert_lacks(&on_demo(SIZES[1]).press("5?").screen(), &["faster, slower"]);
}

#[test]
fn a_filter_is_fuzzy_and_can_exclude() {
    let list =
        |filter: &str| on_demo((100, 30)).press(&format!("6/{filter}")).screen().lines().take(14).collect::<String>();
    assert_has(&list("rptsall"), &["reports-all-5.2.jar"]);
    assert_lacks(&list("rptsall"), &["money"]);
    assert_has(&list("money !1.4"), &["money-2.0.jar", "1/1"]);
    assert_lacks(&list("!money"), &["money-"]);
    assert_has(&list("!money"), &["json-2.17.jar"]);
}

#[test]
fn a_view_is_exported_as_it_is_filtered_with_its_findings_in_full() {
    let findings = text_written(&mut on_demo(SMALL), "5E");
    assert_has(&findings, &["**demo** · JDK 17", "| finding |", "### error: NoSuchMethodError", "- **Fix:** "]);
    let libraries = text_written(&mut on_demo(SMALL), "6/money<Enter>E");
    assert_has(&libraries, &["Filter: money", "`money-1.4.jar`"]);
    assert_lacks(&libraries, &["json-2.17"]);
    assert_has(&text_written(&mut on_demo(SMALL), "0E"), &["### Look at first", "### Largest jars"]);
    assert_has(&text_written(&mut on_demo(SMALL), "ljxE"), &["what if: **without `money-1.4.jar`**", "| root |"]);
    assert_has(&text_written(&mut on_demo(SMALL), "/Money<Enter><End>E"), &["```text", "money-1.4.jar"]);
}

#[test]
fn a_selection_is_exported_and_copied_whole() {
    assert_has(&text_written(&mut on_demo(SMALL), "3<C-e>"), &["### error: `money-1.4.jar` shadows", "- **Why:** "]);
    assert_has(
        &text_written(&mut on_demo(SMALL), "3d<C-e>"),
        &["+ public static org.example.money.Money round(long, int)"],
    );
    for (view, parts) in
        [("3", ["money-1.4.jar shadows", "/demo/lib/money-2.0.jar"]), ("5", ["NoSuchMethodError", "Called by"])]
    {
        let copied = on_demo(SMALL).press(view).press("y").copied().unwrap();
        assert_has(&copied, &[parts[0], parts[1], "Fix"]);
        assert_eq!(text_written(on_demo(SMALL).press(view), "Y"), copied + "\n");
    }
}

#[test]
fn a_resource_or_a_class_is_saved_byte_for_byte_and_never_over_a_file() {
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press("/logging.prop<Esc>D").screen(), &["the copy in shop.jar", "› logging.properties▏"]);
    assert_eq!(written(&mut explorer, ""), b"level=INFO\nfile=shop.log\n");
    let class = written(&mut Explorer::new(staged("jar a.jar\n class a.Tool", "a.jar"), SMALL), "/Tool<Esc>D");
    assert_eq!(class, build("class a.Tool").unwrap()[0].bytes.to_vec());

    let site = Site::new("file kept\n | mine");
    let keys = format!("D<C-u>{}<Enter>", site.root.join("kept").display());
    assert_has(&explorer.press(&keys).screen(), &["not saved"]);
    assert_eq!(std::fs::read_to_string(site.root.join("kept")).unwrap(), "mine\n");
}

#[test]
fn a_resource_is_coloured_by_its_syntax() {
    for (file, line, word, colour) in [
        ("a.properties", "level=INFO", "level", Color::Cyan),
        ("a.properties", "level=INFO", "INFO", Color::Reset),
        ("a.xml", "<logger name=\"é世\" kind=\"shop\"/>", "logger", Color::Cyan),
        ("a.xml", "<logger kind=\"quiet\"/>", "quiet", Color::Green),
        ("a.json", "{\"depth\": true}", "true", Color::Yellow),
        ("a.yml", "depth: 3", "depth", Color::Cyan),
    ] {
        let mut explorer = Explorer::new(staged(&format!("jar x.jar\n file {file}\n  |\n  | {line}"), "x.jar"), SMALL);
        let screen = explorer.press(&format!("/{file}<Esc>i")).screen();
        let place =
            screen.lines().zip(0..).find_map(|(row, y)| Some((row.split_once(word)?.0.chars().count() as u16, y)));
        assert_eq!(explorer.frame()[place.expect(&screen)].fg, colour, "{word} in {file}");
    }
}

#[test]
fn letters_are_text_wherever_a_cursor_shows() {
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press("2quartz").screen(), &["/ quartz▏"]);
    assert!(!explorer.has_ended());
}

#[test]
fn the_code_key_walks_the_selected_class() {
    assert_has(&on_demo(SMALL).press("/Money<Esc>c").screen(), &["Who loads org.example.money.Money?", "loadClass"]);
}

#[test]
fn a_loader_is_never_compared_with_itself() {
    let files = "jar host.jar\n class a.Api\njar plugin.jar\n class a.Api\nfile tree.toml\n | class-path = ['host.jar']\n \
                 | [[loader]]\n | name = 'plugin'\n | roots = ['plugin.jar']\n | policy = 'child-first'";
    let screen =
        Explorer::new(staged(files, "tree.toml"), (120, 40)).press("wa.Api<Enter>v<Enter>fk<Enter><End>").screen();
    assert_has(&screen, &["from app", "two different classes"]);
}

#[test]
fn search_says_when_no_file_has_the_name() {
    assert_has(
        &on_demo(SMALL).press("/loging.properties").screen(),
        &["No file is named loging.properties", "logging.prop"],
    );
    assert_lacks(&on_demo(SMALL).press("/logging.properties").screen(), &["No file is named"]);
}

#[test]
fn detail_tabs_keep_their_order_when_zoomed() {
    let tabs = |keys: &str| {
        let screen = on_demo(SIZES[1]).press(keys).screen();
        let row = screen.lines().find(|row| row.contains("About") && row.contains("Diff")).expect(&screen).to_owned();
        row[row.find('╭').unwrap()..row.find('─').unwrap()].to_owned()
    };
    for row in ["3", "3<Enter>j", "5"] {
        assert_eq!(tabs(row), tabs(&format!("{row}d")));
    }
}

#[test]
fn what_a_jar_shadows_is_sorted_and_old_releases_have_their_names() {
    let files = "jar a.jar\n class p.Z\n  release 1\n class p.A\n  release 1\n class p.M\n  release 1\n\
                 jar b.jar\n class p.Z\njar c.jar\n class p.Z\n class p.A\n class p.M";
    let mut explorer = Explorer::new(staged(files, "a.jar b.jar c.jar"), (100, 30));
    assert_has(&explorer.press("1l").screen(), &["Java 1.1"]);
    let screen = explorer.press("i]]]<Enter>").screen();
    assert!(
        ["c.jar", "p.A", "p.M", "p.Z", "b.jar"].map(|text| screen.find(text).expect(&screen)).is_sorted(),
        "{screen}"
    );
}

#[test]
fn a_small_window_keeps_the_names_and_the_count_of_classes() {
    let files =
        "jar jackson-dataformat-yaml-2.15.2.jar\n class a.A\njar jackson-dataformat-yaml-2.17.1.jar\n class a.A";
    let screen = Explorer::new(staged(files, "java -cp * a.A"), SMALL).press("1").screen();
    assert_has(screen.lines().nth(3).unwrap(), &["classes", "findings"]);
    assert_has(screen.lines().nth(4).unwrap(), &["jackson-dataformat-yaml-2.15.2.jar"]);
}
