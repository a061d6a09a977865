//! Who uses it and can it go: `uses`, and the what-ifs that lead with what would break.

use crate::assert_has;
use crate::inventory::TWO_COPIES;
use crate::support::Site;
use serde_json::Value;

const SHOP: &str = "
jar shop.jar
  manifest Main-Class: shop.Main
  class shop.Main
    static void main(java.lang.String[])
      call static money.Coin: void mint(int)
      call static shop.Purse: void count()
  class shop.Purse extends money.Bag
jar a-report-1.0.jar
  class report.Sheet
    static void print(money.fx.Rate)
      call static money.Coin: void mint()
      call static spare.Part: void fit()
jar money-1.0.jar
  class money.Coin
    static void mint()
    static void mint(int)
      call static money.Coin: void mint()
  class money.Bag
    static void count()
  class money.fx.Rate
jar spare-1.0.jar
  class spare.Part
    static void fit()
  file spare.properties
jar driver-1.0.jar
  class driver.Task implements java.lang.Runnable
    void run()
  file META-INF/services/java.lang.Runnable
    | driver.Task
";
const COMMAND: &str = "-- java -cp a-report-1.0.jar:shop.jar:money-1.0.jar:spare-1.0.jar:driver-1.0.jar shop.Main";

fn shop() -> Site {
    Site::new(SHOP).on_model(17)
}

#[test]
fn each_kind_of_name_gets_its_users_from_outside_with_the_reached_ones_first() {
    let site = shop();
    let row = |record: &Value| {
        let text = |field: &str| record[field].as_str().unwrap().to_owned();
        format!("{} {} {} {}", text("caller"), text("how"), text("name"), record["reached"])
    };
    let of_money = [
        "shop.Main.main call money.Bag true",
        "shop.Main.main call money.Coin true",
        "shop.Purse supertype money.Bag true",
        "report.Sheet.print call money.Coin false",
        "report.Sheet.print signature money.fx.Rate false",
        "shop.Purse.<init> call money.Bag false",
    ];
    for (name, expected) in [
        ("money-1.0.jar", &of_money[..]),
        ("money.*", &of_money),
        ("money", &of_money),
        ("money.Coin", &[of_money[1], of_money[3]]),
        ("money.Coin#mint(int)", &["shop.Main.main call money.Coin.mint(int) true"]),
        (
            "money.Coin.mint()",
            &["money.Coin.mint call money.Coin.mint() true", "report.Sheet.print call money.Coin.mint() false"],
        ),
        ("money.Bag#count", &["shop.Main.main call money.Bag.count() true"]),
        ("driver-1.0.jar", &["java.lang.Runnable provider driver.Task true"]),
    ] {
        let reply = site.run(&format!("uses '{name}' --json {COMMAND}"));
        assert_eq!(reply.records().iter().map(row).collect::<Vec<_>>(), expected, "{name}");
        assert_eq!(reply.status, 0, "{name}");
    }
}

#[test]
fn the_verdict_says_whether_it_can_go_and_what_cannot_be_seen() {
    let site = shop();
    for (question, status, words) in [
        ("money-1.0.jar", 0, &["the application's own code uses it", "path: Main.main"][..]),
        (
            "spare-1.0.jar",
            0,
            &["nothing reaches it", "cannot see", "its 1 resource", "report.Sheet.print calls Part.fit()"],
        ),
        ("spare-1.0.jar --entry report.Sheet", 0, &["it is called from an entry point, through a-report-1.0.jar"]),
        ("a-report-1.0.jar", 1, &["nothing on the class path refers to it, and nothing reaches it", "cannot see"]),
        ("shop.jar", 1, &["no code outside it names it, but it is reached"]),
        ("spare", 0, &["nothing reaches it"]),
        ("a-report", 1, &["a-report-1.0.jar", "nothing reaches it"]),
        ("money.Coin --without money-1.0.jar", 0, &["no such name, yet code refers to it"]),
    ] {
        let reply = site.run(&format!("uses {question} {COMMAND}"));
        assert_eq!(reply.status, status, "{question}: {}", reply.err);
        assert_has(&reply.out, words);
    }
    for unknown in ["absent.jar", "guava", "money.Coin#melt"] {
        let reply = site.run(&format!("uses {unknown} {COMMAND}"));
        assert_eq!((reply.status, reply.out.as_str()), (2, ""), "{unknown}");
        assert_has(&reply.err, &[unknown]);
    }
}

#[test]
fn a_class_that_cannot_be_read_may_be_a_user() {
    let site = Site::new("jar lib.jar\n class lib.Api\nfolder classes\n class a.Main\n class a.Cut").on_model(17);
    let question = "uses lib.Api -- java -cp classes:lib.jar a.Main";
    assert_eq!(site.run(question).status, 1);
    site.rewrite("classes/a/Cut.class", |bytes| bytes.truncate(20));
    let reply = site.run(question);
    assert_eq!(reply.status, 2);
    assert_has(&reply.out, &["in what could be read", "not searched: 1 class file in"]);
    assert!(!reply.out.contains("refers to it"), "{}", reply.out);
}

#[test]
fn users_in_archives_off_the_class_path_are_listed() {
    let site = Site::new(
        "
jar srv/money-1.0.jar
  class money.Coin
    static void mint()
    static void melt()
jar srv/old/shop.war.bak
  folder WEB-INF/classes
    class shop.Till
      void open()
        call static money.Coin: void mint()
  jar WEB-INF/lib/report.jar compressed
    class report.Sheet
      void print(money.Coin)
",
    );
    let users = |name: &str| {
        let records = site.run(&format!("uses {name} srv --json --jdk none")).records();
        let row = |record: &Value| format!("{} {}", site.short(&record["root"]), record["caller"].as_str().unwrap());
        records.iter().map(row).collect::<Vec<_>>()
    };
    let expected = [
        "srv/old/shop.war.bak!/WEB-INF/classes shop.Till",
        "srv/old/shop.war.bak!/WEB-INF/lib/report.jar report.Sheet",
    ];
    for name in ["money.Coin", "money.*", "money-1.0.jar"] {
        assert_eq!(users(name), expected, "{name}");
    }
    assert_eq!((users("money.Coin#mint"), users("money.Coin#melt")), (vec![expected[0].to_owned()], Vec::new()));
    site.write("srv/cut.ear", "PK\x03\x04");
    let reply = site.run("uses money.Coin#melt srv --jdk none");
    assert_eq!(reply.status, 2);
    assert_has(&reply.out, &["not searched:", "cut.ear"]);
}

#[test]
fn a_what_if_leads_with_what_would_break() {
    let site = shop();
    for command in ["check", "tree"] {
        let reply = site.run(&format!("{command} --without money-1.0.jar {COMMAND}"));
        let lead: Vec<&str> = reply.out.lines().take(2).collect();
        assert_eq!(lead[0], "what if: without money-1.0.jar");
        assert!(lead[1].starts_with("✗ breaks ") && lead[1].ends_with("3 classes lost"), "{}", reply.out);
    }
    assert_has(&site.run(&format!("check --without spare-1.0.jar {COMMAND}")).out, &["✓ nothing new breaks"]);
}

#[test]
fn an_added_jar_comes_last_and_a_replacing_one_takes_its_place() {
    let site = Site::new(TWO_COPIES).on_model(17);
    for (what_if, expected) in [
        ("--add new.jar", "old.jar app.jar new.jar"),
        ("--add new.jar --first new.jar", "new.jar old.jar app.jar"),
        ("--replace old.jar=new.jar", "new.jar app.jar"),
    ] {
        let loaders = site.run(&format!("tree --json old.jar app.jar {what_if}")).records();
        let roots: Vec<String> =
            loaders[2]["roots"].as_array().unwrap().iter().map(|root| site.short(&root["path"])).collect();
        assert_eq!(roots.join(" "), expected, "{what_if}");
    }
    assert_eq!(site.run("check old.jar app.jar").status, 1);
    assert_eq!(site.run("check old.jar app.jar --replace old.jar=new.jar").status, 0);
    let absent = site.run("check old.jar app.jar --add nowhere.jar");
    assert_eq!(absent.status, 2);
    assert_has(&absent.err, &["nowhere.jar"]);
}
