//! What classes do: grading duplicates by their code, and reading, comparing and searching it.

use crate::assert_has;
use crate::journeys::on_demo;
use crate::support::Site;
use classwalk::internals::{Explorer, InMemoryTarget, Start, parts_of_capture};
use serde_json::{Value, json};

/// The hotfix adds a check to `charge`, which `main` calls, and changes `Refund`, which nothing uses.
const SHOP: &str = "
jar shop.jar
  class shop.Main
    static void main(java.lang.String[])
      call static shop.Tax: void charge()
  file messages.properties
    | greeting=Hello
    | denied=Access denied for {0}
jar billing.jar
  class shop.Tax
    build billing
    static void charge()
      load audit.Open
      call static shop.Base: void log()
    static void round()
  class shop.Base extends shop.Logging
  class shop.Logging
    static void log()
  class shop.Refund
    void pay()
jar hotfix.jar
  class shop.Tax
    static void round()
    static void charge()
      if shop.Tax.isAdmin
        load secret.Password
      call static shop.Base: void log()
  class shop.Only
    void chargeTwice()
jar refunds.jar
  class shop.Refund
    void pay()
      new java.lang.Object
";
const LAUNCH: &str = "java -cp shop.jar:billing.jar:hotfix.jar:refunds.jar shop.Main";

fn ask(site: &Site, question: &str) -> crate::support::Reply {
    site.run(&format!("{question} -- {LAUNCH}"))
}

fn fields(records: &[Value], names: &[&str]) -> Value {
    records.iter().map(|record| names.iter().map(|&name| record[name].clone()).collect::<Value>()).collect()
}

fn explorer(size: (u16, u16)) -> Explorer {
    Explorer::new(Start::Target(Box::new(InMemoryTarget::new(SHOP, 17, LAUNCH).unwrap().request().unwrap())), size)
}

#[test]
fn copies_with_different_code_are_risky_and_a_warning_where_it_is_reached() {
    let site = Site::new(SHOP).on_model(17);
    let groups = ask(&site, "dups --json").records();
    let finding = json!({"kind": "different-code", "severity": "warning"});
    assert_eq!(fields(&groups, &["severity", "finding"]), json!([["risky", finding], ["risky", null]]));
    let classes = fields(groups[0]["classes"].as_array().unwrap(), &["relation", "code", "methods"]);
    assert_eq!(classes, json!([["differs", "differs", ["void charge()"]]]));
    let text = ask(&site, "dups").out;
    assert_has(&text, &["code differs: charge()", "code differs: pay()"]);
    assert!(!text.contains("harmless"), "{text}");

    let mut findings = ask(&site, "check --json").records();
    findings.retain(|finding| finding["kind"] == "different-code");
    let expected = json!([[["shop.Tax"], "code-reachable", ["shop.Main.main", "shop.Tax.charge"]]]);
    assert_eq!(fields(&findings, &["subjects", "rule", "path"]), expected);
}

#[test]
fn a_loaded_class_is_a_warning_although_no_path_leads_to_it() {
    let site = Site::new(SHOP).on_model(17);
    site.write(
        "load.log",
        format!("[0.1s][info][class,load] shop.Refund source: file:{}/billing.jar\n", site.root.display()),
    );
    let findings = ask(&site, "check --json --load-log load.log").records();
    let refund = findings.iter().find(|finding| finding["subject"] == "shop.Refund").unwrap();
    assert_eq!((&refund["kind"], &refund["rule"]), (&"different-code".into(), &"class-loaded".into()));
}

#[test]
fn the_order_of_members_debug_data_and_the_numbers_of_lambdas_are_no_difference() {
    let class = |jar: &str, first: &str, second: &str, in_lambda: &str| {
        format!(
            "jar {jar}.jar\n class a.A\n  build {jar}\n  private static void lambda$run${first}()\n   {in_lambda}\n  \
             void run()\n   lambda a.A.lambda$run${first}\n  void stop()\n   lambda a.A.lambda$stop${second}\n  \
             private static void lambda$stop${second}()\n"
        )
    };
    let reordered = "jar reordered.jar\n class a.A\n  release 11\n  void stop()\n   lambda a.A.lambda$stop$0\n  \
                     private static void lambda$stop$0()\n  void run()\n   lambda a.A.lambda$run$1\n  \
                     private static void lambda$run$1()\n   load a.B\n";
    let site =
        Site::new(&[&class("one", "0", "1", "load a.B"), reordered, &class("edited", "1", "0", "load a.C")].concat());
    let diffs = site.run("diff a.A --json --cp one.jar:reordered.jar:edited.jar").records();
    assert_eq!(fields(&diffs, &["code", "methods"]), json!([["same", []], ["differs", ["void run()"]]]));
    assert_has(&site.run("dups --cp one.jar:reordered.jar").out, &["harmless", "with the same code"]);
    assert_has(
        &site.run("diff a.A --cp one.jar:edited.jar").out,
        &["▾ run()", "-      ldc_w \"a.B\"", "+      ldc_w \"a.C\""],
    );
}

#[test]
fn a_capture_grades_by_code_and_holds_none() {
    let site = Site::new(SHOP).on_model(17);
    assert_eq!(ask(&site, "capture -o it.classwalk").status, 0);
    for question in ["dups --json", "check --json", "diff shop.Tax --json", "find '#charge' --json"] {
        assert_eq!(site.run(&format!("{question} it.classwalk")).out, ask(&site, question).out, "{question}");
    }
    assert_has(&site.run("diff shop.Tax it.classwalk").out, &["! void charge()", "A capture holds no code"]);
    for question in ["cat --code shop.Tax", "grep denied"] {
        let reply = site.run(&format!("{question} it.classwalk"));
        assert_eq!(reply.status, 2);
        assert_has(&reply.err, &["capture"]);
    }
}

/// A digest of a method alone would confirm a guess at a password in it.
#[test]
fn a_digest_depends_on_the_rest_of_the_class() {
    let listing_of_the_hotfix = |build: &str| {
        let site = Site::new(&SHOP.replace("build billing", build)).on_model(17);
        ask(&site, "capture -o it.classwalk");
        let parts = parts_of_capture(&std::fs::read(site.root.join("it.classwalk")).unwrap());
        parts.into_iter().find(|part| String::from_utf8_lossy(part).contains("shop/Only.class")).unwrap()
    };
    assert_eq!(listing_of_the_hotfix("build one"), listing_of_the_hotfix("build one"));
    assert_ne!(listing_of_the_hotfix("build one"), listing_of_the_hotfix("build other"));
}

#[test]
fn code_that_cannot_be_compared_is_never_harmless() {
    let site = Site::new("");
    site.write("old", include_bytes!("samples/capture-1.classwalk"));
    let diffs = site.run("diff org.example.money.Currency old --json").records();
    assert_eq!(fields(&diffs, &["relation", "code"]), json!([["differs", null]]));
    assert_has(&site.run("dups old").out, &["not compared: the capture has no digests"]);

    let site = Site::new("folder one\n class a.A\n  void run()\nfolder other\n class a.A\n  void run()");
    let start_of_the_code = |bytes: &[u8]| bytes.windows(3).position(|code| code == [0x01, 0x3A, 64]).unwrap();
    site.rewrite("other/a/A.class", |bytes| {
        let start = start_of_the_code(bytes);
        bytes[start] = 0xFE;
    });
    assert_eq!(site.run("dups --json --cp one:other").records()[0]["severity"], "risky");
    assert_has(
        &site.run("cat --code a.A --cp other").out,
        &["✗ run is damaged: it has an unknown instruction", "public A()"],
    );
}

#[test]
fn a_diff_shows_the_methods_that_differ_and_folds_the_rest() {
    let site = Site::new(SHOP).on_model(17);
    insta::assert_snapshot!(ask(&site, "diff shop.Tax").out);
    let unchanged = ask(&site, "diff 'shop.Tax#round'").out;
    assert_has(&unchanged, &["shop.Tax#round  same code", "1 method with the same code"]);
    assert_has(&ask(&site, "diff 'shop.Tax#absent'").err, &["declares no such member as absent"]);
}

#[test]
fn cat_lists_a_class_or_one_method_and_marks_what_fails() {
    let site = Site::new(SHOP).on_model(17);
    let listing = ask(&site, "cat --code shop.Tax --in hotfix.jar").out;
    insta::assert_snapshot!(listing.replace(&site.root.display().to_string(), ""));
    let method = ask(&site, "cat 'shop.Tax#charge()'").out;
    assert!(method.contains("invokestatic shop.Base.log()") && !method.contains("round"), "{method}");
    let inherited = ask(&site, "cat 'shop.Base#log'");
    assert_eq!(inherited.status, 1);
    assert_has(&inherited.err, &["inherited from shop.Logging"]);
    let failing = site.run("cat --code shop.Main --cp shop.jar").out;
    assert_has(&failing, &["invokestatic shop.Tax.charge()  ✗ NoClassDefFoundError"]);
}

#[test]
fn the_source_is_found_beside_the_jar_and_in_the_caches() {
    let jar = "jar lib/money-1.4.jar\n maven org.example:money:1.4\n class org.money.Money$Part\n";
    let settings =
        "file home/.m2/settings.xml\n | <settings><localRepository>${user.home}/own</localRepository></settings>\n";
    for (folder, more) in [
        ("lib", ""),
        ("home/.m2/repository/org/example/money/1.4", ""),
        ("home/own/org/example/money/1.4", settings),
        ("home/.gradle/caches/modules-2/files-2.1/org.example/money/1.4/0a1b", ""),
    ] {
        let mut site = Site::new(&format!("{jar}{more}"));
        site.set("HOME", site.root.join("home"));
        let question = "cat --source 'org.money.Money$Part' --cp lib/money-1.4.jar";
        assert_eq!(site.run(question).status, 1);
        site.add(&format!("jar {folder}/money-1.4-sources.jar\n file org/money/Money.java\n  | class Money {{}}"));
        assert_eq!(site.run(question).out, "class Money {}\n", "{folder}");
    }
}

#[test]
fn two_jars_are_compared_class_by_class() {
    let site = Site::new(SHOP).on_model(17);
    site.add("jar old/tax-1.0.jar\n class a.Kept\n  build 1\n class a.Gone\n class a.Tax\n  void rate()\n  void old()\n file a.txt\n  | 1");
    site.add("jar new/tax-1.1.jar\n class a.Kept\n  build 2\n class a.New\n class a.Tax\n  void rate()\n   new a.New\n  int size\n file a.txt\n  | 2");
    let compare = |options: &str| site.run(&format!("compare old/tax-1.0.jar new/tax-1.1.jar {options}"));
    insta::assert_snapshot!(compare("").out);
    assert_has(&compare("--all").out, &["▾ rate()", "+      new New"]);
    let records = compare("--json").records();
    let tax = records.iter().find(|record| record["change"] == "class-changed").unwrap();
    assert_eq!((&tax["added"], &tax["removed"]), (&json!(["public int size"]), &json!(["public void old()"])));
    assert_eq!(tax["methods"], json!(["void old()", "void rate()"]));
}

#[test]
fn members_are_found_by_name_even_in_a_shadowed_copy() {
    let site = Site::new(SHOP).on_model(17);
    let found =
        |query: &str| fields(&ask(&site, &format!("find '{query}' --json")).records(), &["name", "member", "shadowed"]);
    assert_eq!(
        found("#charge"),
        json!([["shop.Tax", "void charge()", false], ["shop.Only", "void chargeTwice()", false]])
    );
    assert_eq!(found("Tax#ROU"), json!([["shop.Tax", "void round()", false]]));
    assert_eq!(ask(&site, "find '#absent'").status, 1);
    let demo = Site::new(include_str!("../../assets/demo.txt"));
    let hits = demo.run("find 'Money#round(long, int)' --cp lib/money-1.4.jar:lib/money-2.0.jar").out;
    assert_has(&hits, &["org.example.money.Money#round(long, int)  money-2.0.jar · shadowed"]);
}

#[test]
fn grep_finds_strings_and_text_but_no_names() {
    let site = Site::new(SHOP).on_model(17);
    assert_eq!(ask(&site, "grep Password").out, "hotfix.jar · shadowed  shop.Tax#charge  secret.Password\n");
    assert_eq!(
        ask(&site, "grep -i 'ACCESS denied'").out,
        "shop.jar  messages.properties:2  denied=Access denied for {0}\n"
    );
    let records = ask(&site, "grep audit --json").records();
    assert_eq!(fields(&records, &["name", "member", "text"]), json!([["shop.Tax", "void charge()", "audit.Open"]]));
    for absent in ["chargeTwice", "ACCESS"] {
        let reply = ask(&site, &format!("grep {absent}"));
        assert_eq!((reply.status, reply.out.as_str()), (1, ""));
        assert_has(&reply.err, &["no string or resource contains", "4 jars"]);
    }
}

#[test]
fn grep_reads_text_as_it_is_really_saved() {
    let site = Site::new("");
    site.write("app/latin.properties", b"a=ung\xFCltig\r\n");
    site.write("app/escaped.properties", "b = ung\\u00fcltig\n");
    site.write(
        "app/wide.xml",
        Vec::from_iter("\u{feff}<a>\nungültig\u{1b}[2J</a>".encode_utf16().flat_map(u16::to_le_bytes)),
    );
    site.write("app/data.bin", "\0ungültig");
    let out = site.run("grep ungültig --cp app").out;
    assert_has(
        &out,
        &["latin.properties:1  a=ungültig", "escaped.properties:1  b=ungültig", "wide.xml:2  ungültig\\u{1b}[2J"],
    );
    assert_eq!(out.lines().count(), 3, "{out}");
}

#[test]
fn enter_on_a_call_leads_to_the_copy_that_is_loaded() {
    let mut explorer = explorer((80, 24));
    assert_has(&explorer.press("2Main.main<Enter>").screen(), &["// shop.jar", "invokestatic Tax.charge()"]);
    assert_has(&explorer.press("/Tax.charge<Enter><Enter>").screen(), &["// billing.jar", "\"audit.Open\""]);
    let inherited = explorer.press("/Base.log<Enter><Enter>").screen();
    assert_has(&inherited, &["class shop.Logging", "static void log()"]);
    assert_has(&explorer.press("<Esc>").screen(), &["// billing.jar", "\"audit.Open\""]);
}

#[test]
fn a_finding_opens_at_the_instruction_that_fails() {
    let mut explorer = on_demo((80, 24));
    assert_has(
        &explorer.press("5i]").screen(),
        &["invokestatic Money.round(long, int): Money", "✗", "NoSuchMethodError"],
    );
    assert_has(&explorer.press("<Enter>").screen(), &["// money-1.4.jar", "class org.example.money.Money"]);
}

#[test]
fn the_explorer_searches_members_and_text() {
    assert_has(&explorer((120, 40)).press("2#twice").screen(), &["Only#chargeTwice()", "public void chargeTwice()"]);
    let mut explorer = explorer((120, 40));
    assert_has(&explorer.press("2grep password").screen(), &["secret.Password", "shop.Tax#charge", "shadowed"]);
    assert_has(&explorer.press("<Enter>").screen(), &["// hotfix.jar", "ldc_w \"secret.Password\""]);
    assert_has(&explorer.press("<Esc>/grep denied<Enter>").screen(), &["greeting=Hello"]);
}

#[test]
fn the_diff_tab_has_two_columns_where_there_is_room() {
    let is_side_by_side = |width| {
        let screen = explorer((width, 40)).press("2shop.Tax<Esc>d").screen();
        assert_has(&screen, &["▾ charge()", "audit.Open", "secret.Password", "with the same code"]);
        screen.lines().any(|line| line.matches("astore 64").count() == 2)
    };
    assert!(is_side_by_side(120) && !is_side_by_side(80));
}
