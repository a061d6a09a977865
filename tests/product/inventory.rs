//! Which version is loaded: `inventory`, the library in `which`, and `cat`.

use crate::assert_has;
use crate::support::{BINARY, Site};
use serde_json::{Value, json};

const LOG4J_EVERYWHERE: &str = "
jar log4j-core-2.17.1.jar
  maven org.apache.logging.log4j:log4j-core:2.17.1
  class org.apache.logging.log4j.core.LoggerContext
jar fat-1.0.jar
  maven com.acme:fat:1.0
  maven org.apache.logging.log4j:log4j-core:2.14.0
  class com.acme.fat.Main
  class org.apache.logging.log4j.core.LoggerContext
  class org.apache.logging.log4j.core.lookup.JndiLookup
jar agent-3.jar
  maven com.acme:agent:3
  maven org.apache.logging.log4j:log4j-core:2.8
  class com.acme.agent.Agent
  class com.acme.agent.deps.org.apache.logging.log4j.core.LoggerContext
jar bare.jar
  class com.acme.bare.Main
  class com.acme.bare.org.apache.logging.log4j.core.LoggerContext
jar renamed.jar
  class com.acme.renamed.Main
  class com.acme.logging.LoggerContext
  class com.acme.logging.lookup.Interpolator
";
const PATH: &str = "--cp log4j-core-2.17.1.jar:fat-1.0.jar:agent-3.jar:bare.jar:renamed.jar --jdk none";

pub fn rows(site: &Site, line: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    let row = |record: &Value| {
        let fields = ["name", "version", "form", "state"].map(|field| text(&record[field]));
        format!("{} {}", site.short(&record["root"]), fields.join(" "))
    };
    site.run(&format!("inventory --json {line}")).records().iter().map(row).collect()
}

#[test]
fn every_copy_of_a_library_is_listed_however_it_was_bundled() {
    let site = Site::new(LOG4J_EVERYWHERE);
    let expected = [
        "log4j-core-2.17.1.jar log4j-core 2.17.1 jar wins",
        "fat-1.0.jar log4j-core 2.14.0 embedded partly",
        "agent-3.jar log4j-core 2.8 relocated wins",
        "bare.jar log4j-core - relocated wins",
        "renamed.jar log4j-core - relocated wins",
    ];
    for wanted in ["log4j", "LOG4J-core", "org.apache.logging"] {
        assert_eq!(rows(&site, &format!("--match {wanted} {PATH}")), expected, "{wanted}");
    }
    assert_eq!(rows(&site, &format!("--match com.acme.logging.lookup {PATH}")), expected[4..], "by package");
    let text = site.run(&format!("inventory --match log4j {PATH}")).out;
    assert_has(&text, &["unknown", "1 of 2 classes shadowed by log4j-core-2.17.1.jar", "as com.acme.logging"]);
    assert_eq!(site.run(&format!("inventory --match guava {PATH}")).status, 1);
}

#[test]
fn a_library_that_no_list_knows_is_found_by_another_jar_its_metadata_or_its_packages() {
    let site = Site::new(
        "
jar coins-1.0.jar
  class org.mint.Coin
  class org.mint.Purse
jar all-2.0.jar
  maven com.acme:all:2.0
  maven net.paper:ledger-core:4.1
  class com.acme.Main
  class org.mint.Coin
  class org.mint.Purse
  class com.acme.shaded.net.paper.ledger.Book
  class com.acme.shaded.org.secret.sauce.Recipe
",
    );
    let expected = [
        "coins-1.0.jar coins 1.0 jar wins",
        "all-2.0.jar all 2.0 jar wins",
        "all-2.0.jar coins - embedded shadowed",
        "all-2.0.jar ledger-core 4.1 relocated wins",
        "all-2.0.jar org.secret.sauce - relocated wins",
    ];
    assert_eq!(rows(&site, "coins-1.0.jar all-2.0.jar --jdk none"), expected);
}

#[test]
fn a_bridge_is_not_taken_for_the_library_that_it_stands_in_for() {
    let site = Site::new(
        "
jar log4j-over-slf4j-1.7.36.jar
  class org.apache.log4j.LogManager
jar app-1.jar
  class com.acme.Main
  class org.apache.log4j.LogManager
  class org.apache.log4j.Log4jLoggerFactory
",
    );
    let expected = [
        "log4j-over-slf4j-1.7.36.jar log4j-over-slf4j 1.7.36 jar wins",
        "app-1.jar log4j-over-slf4j - embedded partly",
    ];
    assert_eq!(rows(&site, "--match log4j log4j-over-slf4j-1.7.36.jar app-1.jar --jdk none"), expected);
}

#[test]
fn a_jar_that_cannot_be_read_is_listed_and_never_said_to_win() {
    let site = Site::new(LOG4J_EVERYWHERE);
    site.write("guava-18.0.jar", "cut short");
    assert_eq!(rows(&site, "--match guava guava-18.0.jar bare.jar --jdk none"), ["guava-18.0.jar guava 18.0 jar -"]);
}

#[test]
fn which_names_the_library_of_a_class_and_answers_about_a_jar() {
    let site = Site::new(LOG4J_EVERYWHERE);
    let lookup = format!("which org.apache.logging.log4j.core.lookup.JndiLookup {PATH}");
    let library =
        json!({ "group": "org.apache.logging.log4j", "name": "log4j-core", "version": "2.14.0", "form": "embedded" });
    assert_eq!(site.run(&format!("{lookup} --json")).records()[0]["library"], library);
    assert_has(&site.run(&lookup).out, &["log4j-core 2.14.0, embedded in fat-1.0.jar"]);

    let about_jar = site.run(&format!("which fat-1.0.jar {PATH}"));
    assert_eq!(about_jar.status, 0);
    assert_has(&about_jar.out, &["com.acme:fat 1.0", "number 2 of 5", "log4j-core 2.14.0"]);
    let absent = site.run(&format!("which log4j-core-2.0.jar {PATH}"));
    assert_eq!(absent.status, 1);
    assert_has(&absent.out, &["log4j-core 2.17.1 is here"]);
}

#[test]
fn embedded_poms_tell_what_brought_a_library() {
    let jar = |name: &str, dependencies: &[(&str, &str)]| {
        let dependency = |(name, more): &(&str, &str)| {
            format!("<dependency><groupId>g</groupId><artifactId>{name}</artifactId>{more}</dependency>")
        };
        let dependencies: String = dependencies.iter().map(dependency).collect();
        format!(
            "jar lib/{name}-1.jar\n  maven g:{name}:1\n  class {name}.Api\n  file META-INF/maven/g/{name}/pom.xml\n    \
             | <project><artifactId>{name}</artifactId><dependencies>{dependencies}</dependencies></project>\n"
        )
    };
    let jars = [
        jar(
            "shop",
            &[
                ("billing", "<version>1</version>"),
                ("io", ""),
                ("guava", "<scope>test</scope>"),
                ("extra", "<optional>true</optional>"),
            ],
        ),
        jar("billing", &[("guava", "<version>32</version>")]),
        jar("guava", &[("billing", "")]),
        jar("extra", &[]),
        jar("io", &[]),
    ];
    let site = Site::new(&jars.concat());
    let via =
        |name: &str| site.run(&format!("inventory --json --match g:{name} lib --jdk none")).records()[0]["via"].clone();
    assert_eq!(via("guava"), json!(["g:shop:1", "g:billing:1"]));
    assert_eq!((via("shop"), via("extra")), (json!([]), json!([])));
    assert_has(&site.run("which guava-1.jar lib --jdk none").out, &["shop 1 → billing 1 (probably"]);

    // Where its version is managed, so may its scope be.
    let managed = &site.run("inventory --json --match g:io lib --jdk none").records()[0];
    assert_eq!((&managed["via"], &managed["possible_via"]), (&json!([]), &json!(["g:shop:1"])));
    assert_has(&site.run("which io-1.jar lib --jdk none").out, &["shop 1 (a guess"]);
}

pub const TWO_COPIES: &str = "
jar old.jar
  class a.Lib implements java.io.Serializable
    static void old(int)
  file app.conf
    | old
jar new.jar
  class a.Lib
    static void fresh()
  file app.conf
    | new
jar app.jar
  class a.Main
    static void main(java.lang.String[])
      call static a.Lib: void fresh()
";

#[test]
fn cat_gives_the_winning_copy_or_the_one_asked_for() {
    let site = Site::new(TWO_COPIES).on_model(17);
    assert_eq!(site.run("cat app.conf old.jar new.jar").out, "old\n");
    assert_eq!(site.run("cat app.conf --in new.jar old.jar new.jar").out, "new\n");
    let outline = site.run("cat a.Lib old.jar new.jar").out;
    assert_has(&outline, &["class a.Lib implements java.io.Serializable {", "static void old(int);"]);
    assert_eq!(site.run("cat app.conf --in app.jar old.jar app.jar").status, 1);
    assert_eq!(site.run("cat other.conf old.jar").status, 1);
}

#[test]
fn cat_gives_a_pipe_the_exact_bytes() {
    let (site, bytes) = (Site::new(""), b"\xff\x00\x1b[2J\r\n");
    site.write("classes/data.bin", bytes);
    let output = site.command(BINARY).args(["cat", "data.bin", "--cp", "classes"]).output().unwrap();
    assert_eq!(output.stdout, bytes);
}

#[test]
fn of_a_release_and_its_candidate_the_release_is_kept() {
    let site = Site::new("jar money-2.0.0.jar\n class a.Money\njar money-2.0.0-RC1.jar\n class a.Money").on_model(17);
    for path in ["money-2.0.0.jar:money-2.0.0-RC1.jar", "money-2.0.0-RC1.jar:money-2.0.0.jar"] {
        assert_has(&site.run(&format!("check --cp {path}")).out, &["Remove money-2.0.0-RC1.jar"]);
    }
}

#[test]
fn the_words_of_a_relocation_prefix_name_no_library() {
    let site = Site::new(
        "
jar all-2.0.jar
  maven com.acme:all:2.0
  maven com.acme:acme-shaded-codec:1.0
  maven net.paper:ledger:4.1
  class com.acme.Main
  class com.acme.shaded.net.paper.ledger.Book
",
    );
    let records = site.run("inventory --match net.paper all-2.0.jar --jdk none --json").records();
    let found: Vec<Value> = records.iter().map(|it| json!([it["name"], it["form"], it["packages"]])).collect();
    assert_eq!(found, [json!(["ledger", "relocated", ["com.acme.shaded.net.paper.ledger"]])]);
}
