//! Jars in relation: `unused`, why `uses` says that a jar is needed, and what a jar depends on.

use crate::assert_has;
use crate::journeys::{SIZES, on_demo};
use crate::support::Site;

const SHOP: &str = "
jar shop.jar
  class shop.Main
    static void main(java.lang.String[])
      call static money.Coin: void mint()
      if never
        call static rare.Event: void run()
  file settings/shop.xml
    | <bean class='wired.Bean'/>
jar money-2.0.jar
  class money.Coin
    static void mint()
    static void melt()
      call static furnace.Fire: void light()
  class money.Report
    static void print()
      call static paper.Sheet: void fold()
  interface money.Plugin
jar money-1.0.jar
  class money.Coin
jar rare-1.0.jar
  class rare.Event
    static void run()
jar furnace-1.0.jar
  class furnace.Fire
    static void light()
jar paper-1.0.jar
  class paper.Sheet
    static void fold()
jar stray-1.0.jar
  class stray.Cat
    void eat(food.Bowl)
  file stray/messages.properties
  file META-INF/LICENSE.txt
jar food-1.0.jar
  class food.Bowl
jar empty-1.0.jar
  maven shop:empty:1.0
jar wired-1.0.jar
  class wired.Bean
jar plugin-1.0.jar
  class plugin.Gold implements money.Plugin
jar tools-1.0.jar
  manifest Main-Class: cli.Tool
  class cli.Tool
jar theme-1.0.jar
  class theme.Skin
    void paint(ink.Blue)
  file static/site.css
jar ink-1.0.jar
  class ink.Blue
jar named-1.0.jar
  class named.Handler
";
const JARS: &str = "shop money-2.0 money-1.0 rare-1.0 furnace-1.0 paper-1.0 stray-1.0 food-1.0 empty-1.0 wired-1.0 \
    plugin-1.0 tools-1.0 theme-1.0 ink-1.0 named-1.0";

fn command(jars: &str, options: &str) -> String {
    let class_path: Vec<String> = jars.split_whitespace().map(|jar| format!("{jar}.jar")).collect();
    format!("-- java {options} -cp {} shop.Main", class_path.join(":"))
}

fn verdicts(site: &Site, target: &str) -> Vec<String> {
    let reply = site.run(&format!("unused --json {target}"));
    assert_eq!(reply.status, 0, "{}", reply.err);
    let row = |it: &serde_json::Value| {
        format!("{} {} {}", site.short(&it["root"]), it["trust"].as_str().unwrap(), it["rule"].as_str().unwrap())
    };
    reply.records().iter().map(row).collect()
}

#[test]
fn each_jar_gets_the_trust_that_its_weakest_point_allows() {
    let (site, target) = (Site::new(SHOP).on_model(17), command(JARS, "-Dhandler=named.Handler"));
    let expected = [
        "money-1.0.jar safe shadowed",
        "stray-1.0.jar safe unmentioned",
        "food-1.0.jar safe unmentioned",
        "empty-1.0.jar safe empty",
        "paper-1.0.jar likely unreached-code",
        "wired-1.0.jar likely mentioned",
        "plugin-1.0.jar likely extends-used",
        "tools-1.0.jar likely startable",
        "furnace-1.0.jar unsure used-class-refers",
        "theme-1.0.jar unsure resources",
        "ink-1.0.jar unsure used-by-unsure",
    ];
    assert_eq!(verdicts(&site, &target), expected);
    insta::assert_snapshot!(site.run(&format!("unused {target}")).out);
}

#[test]
fn nothing_is_safe_on_what_was_not_read() {
    let site = Site::new(SHOP).on_model(17);
    assert_eq!(site.run(&format!("capture -o it.classwalk {}", command("shop money-2.0 food-1.0", ""))).status, 0);
    assert_eq!(verdicts(&site, "it.classwalk"), ["food-1.0.jar likely captured"]);
    site.rewrite("stray-1.0.jar", |bytes| bytes.truncate(bytes.len() / 2));
    assert_eq!(verdicts(&site, &command("shop stray-1.0 food-1.0", "")), ["food-1.0.jar unsure partly-read"]);
    let without_a_main = verdicts(&site, "money-2.0.jar food-1.0.jar");
    assert!(without_a_main.iter().all(|row| row.ends_with("unsure no-entry-point")) && without_a_main.len() == 2);
}

#[test]
fn a_log_outranks_reachability() {
    let site = Site::new(SHOP).on_model(17);
    let line = |(class, jar)| format!("[info][class,load] {class} source: file:{}/{jar}.jar\n", site.root.display());
    site.write(
        "log",
        [("shop.Main", "shop"), ("money.Coin", "money-2.0"), ("food.Bowl", "food-1.0")].map(line).concat(),
    );
    let target = format!("--load-log log {}", command("shop money-2.0 rare-1.0 food-1.0 ink-1.0", ""));
    assert_eq!(verdicts(&site, &target), ["ink-1.0.jar safe unmentioned", "rare-1.0.jar unsure not-run-yet"]);
    assert_has(&site.run(&format!("uses food-1.0.jar {target}")).out, &["it is in use", "has loaded 1 of its 1 class"]);
    assert_has(&site.run(&format!("uses rare-1.0.jar {target}")).out, &["has loaded none of its classes"]);
}

#[test]
fn a_jar_that_one_loader_shares_is_judged_by_all() {
    let site = Site::new(SHOP).on_model(17);
    let loaders = "[[loader]]\nname = 'one'\nroots = ['shop.jar']\n[[loader]]\nname = 'two'\nroots = ['empty-1.0.jar']";
    site.write("tree.toml", format!("class-path = ['money-2.0.jar']\n{loaders}"));
    assert_eq!(verdicts(&site, "tree.toml --from two"), ["empty-1.0.jar safe empty"]);
}

const DATA: &str = "
jar shop.jar
  class shop.Main
    static void main(java.lang.String[])
      call static json.Mapper: void write()
  file application.properties
    | spring.datasource.url=jdbc:otel:h2:mem:shop
    | #spring.datasource.url=jdbc:postgresql:shop
  file application-prod.yml
    | spring.datasource.url: jdbc:mysql://db/shop
jar json-1.0.jar
  class json.Mapper
    static void write()
      call static text.Buffer: void fill()
    static void read()
      new com.zaxxer.hikari.HikariDataSource
jar text-1.0.jar
  class text.Buffer
    static void fill()
jar boot-1.0.jar
  class org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration
  class org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType
jar hikari-1.0.jar
  class com.zaxxer.hikari.HikariDataSource
jar dbcp-1.0.jar
  class org.apache.commons.dbcp2.BasicDataSource
jar h2-1.0.jar
  class org.h2.Driver implements java.sql.Driver
  file META-INF/services/java.sql.Driver
    | org.h2.Driver
jar pg-1.0.jar
  class org.postgresql.Driver implements java.sql.Driver
  file META-INF/services/java.sql.Driver
    | org.postgresql.Driver
jar mysql-1.0.jar
  class com.mysql.Driver implements java.sql.Driver
  file META-INF/services/java.sql.Driver
    | com.mysql.Driver
jar task-1.0.jar
  class task.Job implements java.lang.Runnable
  file META-INF/services/java.lang.Runnable
    | task.Job
";

#[test]
fn uses_tells_apart_the_reasons_for_which_a_jar_is_reached() {
    let site = Site::new(DATA).on_model(17);
    let jars = "shop json-1.0 text-1.0 boot-1.0 dbcp-1.0 hikari-1.0 h2-1.0 pg-1.0 mysql-1.0 task-1.0";
    let other_pool = "-Dspring.datasource.type=org.apache.commons.dbcp2.BasicDataSource";
    for (jar, options, expected) in [
        ("json", "", "● the application's own code uses it: shop.Main.main calls Mapper.write()"),
        ("json", "", "it depends on text-1.0.jar\n· in code that is not reached, it depends on hikari-1.0.jar"),
        ("text", "", "● it is called from an entry point, through json-1.0.jar"),
        ("hikari", "", "● it is the connection pool in use"),
        ("dbcp", "", "? it is a connection pool that nothing selects: Spring Boot prefers com.zaxxer."),
        ("dbcp", other_pool, "● it is the connection pool in use: -Dspring.datasource.type="),
        ("h2", "", "the application selects: application.properties in shop.jar has jdbc:h2"),
        ("pg", "", "? it is a JDBC driver that nothing selects: the target has only URLs for jdbc:h2"),
        ("pg", "-Ddb=jdbc:postgresql://db/shop", "the application selects: the command line has jdbc:postgresql"),
        ("mysql", "", "only an inactive profile selects: application-prod.yml in shop.jar has jdbc:mysql"),
        ("mysql", "-Dspring.profiles.active=prod", "● it is a JDBC driver that the application selects"),
        ("task", "", "● only a service file leads to it: it provides java.lang.Runnable"),
    ] {
        assert_has(&site.run(&format!("uses {jar}-1.0.jar {}", command(jars, options))).out, &[expected]);
    }
    let listed = verdicts(&site, &command(jars, ""));
    assert!(listed.contains(&"pg-1.0.jar unsure driver-not-selected".to_owned()), "{listed:?}");
    assert!(!listed.iter().any(|row| row.starts_with("h2") || row.starts_with("hikari")), "{listed:?}");
}

#[test]
fn a_jars_details_show_what_it_depends_on() {
    let screen = on_demo(SIZES[1]).press("j<Tab>]]]]]").screen();
    assert_has(&screen, &["Depends on", "classes", "money-1.4.jar", "java.base"]);
}
