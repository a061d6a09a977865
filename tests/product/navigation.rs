//! Journeys through the explorer's lists, details, text fields and history.

use crate::assert_has;
use crate::journeys::{SIZES, on_demo, staged};
use classwalk::internals::{Explorer, Start, demo};
use crossterm::event::Event;

const SMALL: (u16, u16) = SIZES[0];

/// Two loaders side by side, as a server has for its applications.
fn on_siblings() -> Explorer {
    let files = "jar host.jar\n class a.Api\njar left.jar\n class a.Own\njar right.jar\n class a.Own\njar twin.jar\n class a.Own\n\
                 file tree.toml\n | class-path = ['host.jar']\n | [[loader]]\n | name = 'left'\n | roots = ['left.jar']\n \
                 | [[loader]]\n | name = 'right'\n | roots = ['right.jar', 'twin.jar']";
    Explorer::new(staged(files, "tree.toml"), (100, 30))
}

#[track_caller]
fn assert_lacks(screen: &str, text: &str) {
    assert!(!screen.contains(text), "`{text}` is in:\n{screen}");
}

#[track_caller]
fn assert_in_order(screen: &str, texts: &[&str]) {
    assert_has(screen, texts);
    assert!(texts.iter().map(|text| screen.find(text)).is_sorted(), "{texts:?} are in another order in:\n{screen}");
}

#[test]
fn the_first_screen_names_the_target_and_says_once_what_its_rows_share() {
    let screen = on_demo((100, 30)).screen();
    assert_has(
        &screen,
        &["demo · JDK 17 · 7 jars · 19 classes", "✗ 1 error", "Findings ✗1", "classes", "size  shadowed  findings"],
    );
    assert_eq!(screen.matches("directory order").count(), 1, "{screen}");
}

#[test]
fn siblings_are_drawn_as_siblings_and_each_is_judged_as_it_sees_itself() {
    let mut explorer = on_siblings();
    assert_has(&explorer.press("1").screen(), &["  └ app", "    ├ left", "    └ right"]);
    assert_has(&explorer.press("G<Enter>j").screen(), &["from right", "1 of its classes is shadowed by right.jar"]);
    assert_has(&explorer.press("hk").screen(), &["from left"]);
    assert_has(&explorer.press("/twin<Esc>").screen(), &["from left", "1 of its classes is shadowed by right.jar"]);
}

#[test]
fn a_list_filters_and_one_escape_too_many_stays_in_its_view() {
    let mut explorer = on_demo(SMALL);
    let screen = explorer.press("3/legacy").screen();
    assert_has(&screen, &["legacy-patch.jar", "1/1"]);
    assert_lacks(&screen, "money-2.0.jar");
    assert_has(&explorer.press("<Esc><Esc>").screen(), &["Duplicates · seen from app", "money-2.0.jar"]);
    assert_has(&on_demo(SMALL).press("3/<Esc><Esc>").screen(), &["Duplicates · seen from app"]);
    assert_has(&explorer.press("<Esc>").screen(), &["╭ Loaders"]);
}

#[test]
fn sorted_roots_keep_the_numbers_of_their_search_order() {
    let screen = on_demo((100, 30)).press("<Enter>S").screen();
    assert_has(&screen, &["by root"]);
    assert_in_order(&screen, &["6  ▸ json-2.17.jar", "7  ▸ legacy-patch.jar", "1  ▸ shop.jar"]);
}

#[test]
fn back_and_forward_return_to_exactly_the_same_place() {
    let mut explorer = on_demo(SMALL);
    let mut screens = vec![explorer.press("3j<Tab>jjjjj").screen()];
    for keys in ["<Enter>", "/Cart<Esc><Tab>]j<Tab>", "6jj"] {
        screens.push(explorer.press(keys).screen());
    }
    // The key bar differs, since it offers the way forward.
    let body = |screen: &str| screen.lines().take(23).collect::<Vec<_>>().join("\n");
    assert_has(&screens[1], &["╭ Loaders", "legacy-patch.jar"]);
    for earlier in screens[..3].iter().rev() {
        assert_eq!(body(&explorer.press("<C-o>").screen()), body(earlier));
    }
    for later in &screens[1..] {
        assert_eq!(body(&explorer.press("<C-n>").screen()), body(later));
    }
}

#[test]
fn a_jars_details_lead_through_its_rival_to_a_class() {
    let mut explorer = on_demo((100, 30));
    assert_has(
        &explorer.press("jjj").screen(),
        &["org.example:money:2.0", "Java 11", "3 of its classes are shadowed by money-1.4.jar"],
    );
    assert_has(&explorer.press("<Tab>]").screen(), &["org.example.money", "files"]);
    assert_has(&explorer.press("]]]<Enter>jj").screen(), &["money-1.4.jar", "org.example.money.Money"]);
    assert_has(&explorer.press("<Enter>").screen(), &["class org.example.money.Money", "in          money-1.4.jar"]);
}

#[test]
fn a_class_shows_its_supertypes_and_subtypes() {
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press("/Cart<Esc>i]]]").screen(), &["java.lang.Object", "java.lang.Comparable"]);
    assert_has(&explorer.press("j<Enter>i]]]]/shop").screen(), &["com.example.shop.Cart", "shop.jar"]);
}

#[test]
fn enter_on_a_jars_manifest_opens_that_one() {
    let files = "jar a.jar\n manifest Built-By: first\njar b.jar\n manifest Built-By: second";
    let screen = Explorer::new(staged(files, "a.jar b.jar"), SMALL).press("1jjljlG<Enter>").screen();
    assert_has(&screen, &["Built-By: second"]);
    assert_lacks(&screen, "first");
}

#[test]
fn details_scroll_and_find_text() {
    let lines: String = (1..200).map(|number| format!("\n  | key{number}=value")).collect();
    let mut explorer = Explorer::new(staged(&format!("jar a.jar\n file long.properties{lines}"), "a.jar"), SMALL);
    assert_has(&explorer.press("/long<Esc>").screen(), &["key1=value"]);
    assert_has(&explorer.press("i<C-f><C-f>").screen(), &["key45=value"]);
    assert_has(&explorer.press("/KEY150<Enter>").screen(), &["key150=value", "found in 1 line"]);
}

#[test]
fn a_text_field_edits_and_completes_as_a_shell_does() {
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press("/json mapper<C-w>node<C-a>x<Backspace><C-e>").screen(), &["/ json node▏", "JsonNode"]);
    assert_has(&explorer.press("<C-u>money<C-n><C-p><Tab>").screen(), &["/ org.example.money.Money▏"]);
    assert_has(&explorer.press("<Esc>wObjRe<Tab>").screen(), &["› org.example.json.ObjectReader▏"]);
    assert_has(&explorer.press("<Esc>ali<Tab>mo<Tab>").screen(), &["› lib/money-▏", "money-1.4.jar", "money-2.0.jar"]);
}

#[test]
fn the_installed_jdks_are_offered() {
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press("s").screen(), &["Java 8", "Java 21", "jdk-17  in use"]);
    assert_has(&explorer.press("<Down><Enter>").screen(), &["JDK 8", "what if: on Java 8"]);
}

#[test]
fn search_takes_words_slips_pasted_text_and_jars() {
    for query in ["mapper json", "ObjetcMapper"] {
        let screen = on_demo(SMALL).press(&format!("/{query}")).screen();
        assert_has(&screen, &["class org.example.json.ObjectMapper"]);
    }
    assert_has(&on_demo(SMALL).press("/ObjectMapper.write").screen(), &["ObjectMapper#write", "String write(Object)"]);
    let frame = Event::Paste("\tat com.example.shop.Checkout.pay(Checkout.java:7)".into());
    assert_has(&on_demo(SMALL).send(frame).press("<Enter>").screen(), &["public void pay()", "NoSuchMethodError"]);
    assert_has(&on_demo(SMALL).press("/money-2<Enter>").screen(), &["╭ Loaders", "org.example:money:2.0"]);
}

#[test]
fn the_libraries_include_those_inside_other_jars() {
    let mut explorer = on_demo((100, 30));
    assert_has(
        &explorer.press("6/log-api<Down>").screen(),
        &["embedded in reports-all-5.2.jar", "shadowed", "also here"],
    );
    assert_has(&explorer.press("<Enter><Enter>").screen(), &["╭ Loaders", "org.example:reports-all:5.2"]);
}

#[test]
fn when_ranking_ends_the_cursor_keeps_a_row_that_was_chosen_and_else_the_top() {
    let files = "jar main.jar\n class m.Main\n  static void main(java.lang.String[])\n   call static b.B: void added()\n\
                 jar a1.jar\n class a.A\n class a.AA\njar a2.jar\n class a.A\n  void other()\n class a.AA\n  void other()\n\
                 jar b1.jar\n class b.B\njar b2.jar\n class b.B\n  static void added()";
    for (keys, position, title) in [("jk", "2/2", "a1.jar shadows"), ("", "1/2", "b1.jar shadows")] {
        let mut explorer =
            Explorer::unsettled(staged(files, "java -cp main.jar:a1.jar:a2.jar:b1.jar:b2.jar m.Main"), SMALL);
        explorer.type_ahead("3").settle_all_but_the_analysis();
        assert_in_order(&explorer.screen(), &["not yet checked", "1/2", "a1.jar", "b1.jar", "a1.jar shadows"]);
        explorer.type_ahead(keys).settle();
        assert_in_order(&explorer.screen(), &[position, "b1.jar", "a1.jar"]);
        assert_has(&explorer.screen(), &[title]);
    }
}

#[test]
fn the_key_bar_never_ends_in_part_of_a_hint() {
    for width in [40, 57, 80, 95, 96, 97, 120] {
        let mut explorer = Explorer::new(Start::Target(Box::new(demo())), (width, 24));
        for view in ["1", "jj", "3", "5", "6"] {
            let screen = explorer.press(view).screen();
            let bar = screen.lines().last().unwrap();
            assert!(bar.ends_with("? help  q quit") && !bar.contains('…'), "{screen}");
        }
    }
}

#[test]
fn a_small_window_shows_a_findings_jar_whole_and_its_fix() {
    let files = "jar main.jar\n class m.Main\n  static void main(java.lang.String[])\n   \
                 call static com.fasterxml.jackson.core.util.JacksonFeatureSet: void fromDefaults(int)\n\
                 jar jackson-dataformat-yaml-2.15.2.jar\n class com.fasterxml.jackson.core.util.JacksonFeatureSet";
    let target = "java -cp main.jar:jackson-dataformat-yaml-2.15.2.jar m.Main";
    let screen = Explorer::new(staged(files, target), SMALL).press("5").screen();
    assert_has(screen.lines().nth(4).unwrap(), &["missing-method", "jackson-dataformat-yaml-2.15.2.jar"]);
    assert_has(&screen, &["Fix"]);
}

#[test]
fn a_fix_that_worked_says_so() {
    let trace =
        "java.lang.NoSuchMethodError: org.example.money.Money.round(JI)Lorg/example/money/Money;\n\tat x.Y.z(Y.java:1)";
    let screen = on_demo(SMALL).send(Event::Paste(trace.into())).press("t").screen();
    assert_has(&screen, &["✓ NoSuchMethodError", "With the what-if, this error is gone"]);
    assert_lacks(&screen, "Run classwalk");
}

#[test]
fn dropping_a_jar_leads_with_what_would_break() {
    let screen = on_demo(SMALL).press("/json-2<Enter>x").screen();
    assert!(screen.lines().nth(22).unwrap().starts_with(" ✗ breaks ObjectMapper"), "{screen}");
}

#[test]
fn the_users_of_a_jar_a_class_and_a_member_can_be_followed() {
    assert_has(
        &on_demo(SMALL).press("/json-2<Esc>U").screen(),
        &["the application's own code uses it", "Checkout.pay", "ObjectMapper"],
    );
    assert_has(&on_demo(SMALL).press("/Ledger<Esc>U").screen(), &["nothing on the class path refers to it"]);
    let mut explorer = on_demo(SMALL);
    assert_has(&explorer.press("/log.Log<Esc>i]j<Enter>").screen(), &["Log: void info", "Checkout.pay", "shop.jar"]);
    assert_has(&explorer.press("<Enter>").screen(), &["╭ Loaders", "class com.example.shop.Checkout"]);
}

#[test]
fn a_findings_path_can_be_followed() {
    let mut explorer = on_demo(SMALL);
    assert_in_order(&explorer.press("5i").screen(), &["Fix", "Call path  Main.main", "└ Checkout.pay ✗"]);
    assert_has(
        &explorer.press("/Main.main<Enter><Enter>").screen(),
        &["class com.example.shop.Main", "invokevirtual Checkout.pay()"],
    );
}

#[test]
fn a_running_analysis_can_be_stopped_and_started_again() {
    let mut explorer = Explorer::unsettled(Start::Target(Box::new(demo())), SMALL);
    explorer.type_ahead("5").settle_all_but_the_analysis();
    assert_has(&explorer.screen(), &["Reading every class… X stops that."]);
    let screen = explorer.press("X").screen();
    assert_has(&screen, &["check stopped", "Stopped."]);
    assert_lacks(&screen, "✓");
    assert_has(&explorer.press("X").screen(), &["✗ 1 error", "missing-method"]);
}

#[test]
fn a_dropped_jar_in_a_folder_of_classes_is_called_dropped() {
    let files = "folder lib\n jar a.jar\n  class a.Only\n jar b.jar\n  class b.B";
    let screen =
        Explorer::new(staged(files, "java -cp lib:lib/* b.B"), (120, 40)).press("wa.Only<Enter><End>x").screen();
    assert_has(&screen, &["a.jar has it, but the what-if removes that"]);
    assert_lacks(&screen, "does not search nested");
}

#[test]
fn a_librarys_class_is_not_likened_to_the_jdks() {
    let walked = |name: &str| on_demo((120, 40)).press(&format!("w{name}<Enter><End>")).screen();
    assert_lacks(&walked("com.google.inject.Comparable"), "similar");
    assert_has(&walked("com.google.inject.Cart"), &["similar", "com.example.shop.Cart"]);
}

#[test]
fn jar_indexes_are_one_warning_and_cast_doubt_only_on_what_they_could_change() {
    let indexed = |name: &str| {
        format!(
            "jar {name}.jar\n manifest Class-Path: lib.jar\n class {name}.Own\n file META-INF/INDEX.LIST\n  | JarIndex-Version: 1.0\n  |\n  | {name}.jar\n  | {name}\n"
        )
    };
    let files = indexed("a")
        + &indexed("b").replace("lib.jar", "other.jar")
        + "jar lib.jar\n class l.Lib\njar other.jar\n class o.O";
    let mut explorer = Explorer::new(staged(&files, "java -cp a.jar:b.jar a.Own"), (120, 40));
    assert_has(&explorer.press("1").screen(), &["INDEX.LIST in a.jar and b.jar"]);
    assert_lacks(&explorer.press("wb.Own<Enter><End>").screen(), "uncertain");
    assert_has(&explorer.press("wl.Lib<Enter><End>").screen(), &["uncertain", "INDEX.LIST"]);
}
