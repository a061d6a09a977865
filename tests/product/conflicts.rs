//! Each row of the table of libraries' own checks, on stand-ins. The conformance suite has the real libraries.

use crate::support::{Site, words};
use serde_json::Value;

const LOGS: &str = "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   call static org.slf4j.LoggerFactory: void start()\n";
const SLF4J_1: &str = "jar slf4j-api-1.7.jar\n class org.slf4j.LoggerFactory\n  static void start()\n";
const SLF4J_2: &str = "jar slf4j-api-2.0.jar\n class org.slf4j.LoggerFactory\n  static void start()\n interface org.slf4j.spi.SLF4JServiceProvider\n";

fn binding(jar: &str, factory: &str) -> String {
    format!(
        "jar {jar}\n class {factory}\n class org.slf4j.impl.StaticLoggerBinder\n  static void make()\n   new {factory}\n"
    )
}

/// The jars go on the class path in the order of the scenario.
fn launch(scenario: &str) -> String {
    let jars: Vec<&str> = scenario.lines().filter_map(|line| line.strip_prefix("jar ")).collect();
    format!("-- java -cp {} app.Main", jars.join(":"))
}

fn roots(site: &Site, record: &Value) -> String {
    let file = |root| site.short(root).rsplit('/').next().unwrap().to_owned();
    record["roots"].as_array().unwrap().iter().map(file).collect::<Vec<_>>().join(" ")
}

/// `foreseen` is the severity and kind of the finding.
#[track_caller]
fn assert_conflict(scenario: &str, target: &str, log: &str, blamed: &str, foreseen: &str) -> Value {
    let site = Site::new(scenario).on_model(17);
    let explained = site.run_words(&words(&format!("explain - --json {target}")), log).records().remove(0);
    assert_eq!(
        (explained["cause"].as_str().unwrap(), roots(&site, &explained).as_str()),
        ("library-conflict", blamed),
        "{explained:#}"
    );
    let findings = site.run(&format!("check --json {target}")).records();
    let is_it = |found: &Value| {
        format!("{} {}", found["severity"], found["kind"]).replace('"', "") == foreseen && roots(&site, found) == blamed
    };
    assert!(findings.iter().any(is_it), "no {foreseen} for {blamed} in {findings:#?}");
    explained
}

#[test]
fn bridges_that_loop_are_an_error_that_names_both() {
    for (bridge, factory, log) in [
        (
            "org.apache.logging.slf4j.SLF4JLoggerContextFactory",
            "org.apache.logging.slf4j.Log4jLoggerFactory",
            "org.apache.logging.log4j.LoggingException: log4j-slf4j-impl cannot be present with log4j-to-slf4j",
        ),
        (
            "org.apache.log4j.Log4jLoggerFactory",
            "org.slf4j.impl.Log4jLoggerFactory",
            "SLF4J: Detected both log4j-over-slf4j.jar AND",
        ),
        (
            "org.apache.commons.logging.impl.SLF4JLogFactory",
            "org.slf4j.impl.JCLLoggerFactory",
            "SLF4J: Detected both jcl-over-slf4j.jar AND",
        ),
    ] {
        let looping = format!("{}jar bridge.jar\n class {bridge}\n", binding("binding.jar", factory));
        let other = binding("other.jar", "other.Factory");
        for (jars, severity) in
            [(looping.clone(), "error"), (looping.clone() + &other, "error"), (other + &looping, "warning")]
        {
            let scenario = format!("{LOGS}{SLF4J_1}{jars}");
            assert_conflict(
                &scenario,
                &launch(&scenario),
                log,
                "binding.jar bridge.jar",
                &format!("{severity} library-conflict"),
            );
        }
    }
}

#[test]
fn slf4j_2_ignores_an_older_binding() {
    let scenario = format!("{LOGS}{SLF4J_2}{}", binding("old.jar", "old.Factory"));
    let log = "SLF4J: No SLF4J providers were found.";
    assert_conflict(&scenario, &launch(&scenario), log, "old.jar slf4j-api-2.0.jar", "warning slf4j-bindings");
}

#[test]
fn a_framework_may_insist_on_one_of_several_bindings() {
    let boot = "jar boot.jar\n class org.springframework.boot.SpringApplication\n class org.springframework.boot.logging.logback.LogbackLoggingSystem\n";
    let bindings =
        binding("slf4j-simple.jar", "simple.Factory") + &binding("logback.jar", "ch.qos.logback.classic.LoggerContext");
    let scenario = format!("{LOGS}   new org.springframework.boot.SpringApplication\n{boot}{SLF4J_1}{bindings}");
    let blamed = "slf4j-simple.jar logback.jar";
    assert_conflict(
        &scenario,
        &launch(&scenario),
        "SLF4J: Class path contains multiple SLF4J bindings.",
        blamed,
        "warning slf4j-bindings",
    );
    let log =
        "java.lang.IllegalStateException: LoggerFactory is not a Logback LoggerContext but Logback is on the classpath";
    let explained = assert_conflict(&scenario, &launch(&scenario), log, blamed, "error library-conflict");
    assert!(explained["remedy"]["root"].as_str().unwrap().ends_with("slf4j-simple.jar"));
}

#[test]
fn the_scala_module_needs_its_own_minor_version_of_databind() {
    let scenario = "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   new app.Json\n class app.Json\n  \
        static void <clinit>()\n   new com.fasterxml.jackson.module.scala.DefaultScalaModule\n\
        jar jackson-databind-2.13.4.jar\n class com.fasterxml.jackson.databind.cfg.PackageVersion\n\
        jar jackson-module-scala-2.15.2.jar\n class com.fasterxml.jackson.module.scala.DefaultScalaModule\n";
    for log in [
        "JsonMappingException: Scala module 2.15.2 requires Jackson Databind version >= 2.15.0 and < 2.16.0",
        "java.lang.NoClassDefFoundError: Could not initialize class app.Json",
    ] {
        let blamed = "jackson-databind-2.13.4.jar jackson-module-scala-2.15.2.jar";
        let explained = assert_conflict(scenario, &launch(scenario), log, blamed, "error library-conflict");
        assert_eq!(explained["wanted"]["version"], "2.15.2");
    }
    let fitting = scenario.replace("2.13.4", "2.15.0");
    assert_eq!(Site::new(&fitting).on_model(17).run(&format!("check --json {}", launch(&fitting))).out, "");
}

#[test]
fn a_generated_parser_needs_a_runtime_that_reads_its_format() {
    let lexer = |jar: &str, class: &str, generator: &str| {
        format!(
            "jar {jar}\n class {class}\n  static java.lang.String _serializedATN\n  static void <clinit>()\n   \
             load {generator}\n   new org.antlr.v4.runtime.atn.ATNDeserializer\n"
        )
    };
    let main = "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   new sql.SqlLexer\n";
    let runtime =
        "jar antlr4-runtime-4.9.3.jar\n class org.antlr.v4.runtime.atn.ATNDeserializer\n  static int SERIALIZED_UUID\n";
    let log = "java.io.InvalidClassException: Could not deserialize ATN with version 4 (expected 3).";
    let blamed = "antlr4-runtime-4.9.3.jar sql-1.jar";
    let newer = format!("{main}{runtime}{}", lexer("sql-1.jar", "sql.SqlLexer", "4.13.2"));
    let both = newer.clone() + &lexer("old-1.jar", "old.OldLexer", "4.7");
    for (scenario, fix) in [(&newer, "antlr4-runtime-4.9.3.jar is too old"), (&both, "No single version works")] {
        let explained = assert_conflict(scenario, &launch(scenario), log, blamed, "error library-conflict");
        assert_eq!(explained["wanted"]["version"], "4.13.2");
        assert!(explained["fix"].as_str().unwrap().starts_with(fix), "{explained:#}");
    }
    let unused = newer.replace("   new sql.SqlLexer\n", "");
    assert_conflict(&unused, &launch(&unused), log, blamed, "warning library-conflict");
    let fitting = newer.replace("4.13.2", "4.8");
    assert_eq!(Site::new(&fitting).on_model(17).run(&format!("check --json {}", launch(&fitting))).out, "");
}

#[test]
fn a_build_for_another_scala_is_named_with_the_build_to_use() {
    let scenario = "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   new lib.Lib\n\
        jar lib_2.12-1.0.jar\n class lib.Lib implements scala.Serializable\njar scala-library-2.13.8.jar\n class scala.Predef\n";
    let log = "java.lang.NoClassDefFoundError: scala/Serializable";
    let explained = assert_conflict(
        scenario,
        &launch(scenario),
        log,
        "lib_2.12-1.0.jar scala-library-2.13.8.jar",
        "error library-conflict",
    );
    assert_eq!(explained["wanted"]["name"], "lib_2.13");
    let only_java = scenario.replace(" implements scala.Serializable", "");
    assert_eq!(Site::new(&only_java).on_model(17).run(&format!("check --json {}", launch(&only_java))).out, "");
}

#[test]
fn two_web_fragments_of_one_name_stop_a_webapp_unless_it_orders_them() {
    let jar = |name| {
        format!(
            " jar WEB-INF/lib/{name}\n  class p.Web\n  file META-INF/web-fragment.xml\n   | <web-fragment><name>web</name></web-fragment>\n"
        )
    };
    let war = format!("jar shop.war\n{}{}", jar("web-2.0.jar"), jar("web-1.0.jar"));
    let log = "java.lang.IllegalArgumentException: More than one fragment with the name [web] was found.";
    assert_conflict(&war, "shop.war", log, "web-1.0.jar web-2.0.jar", "error library-conflict");
    let ordered = war + " file WEB-INF/web.xml\n  | <web-app><absolute-ordering/></web-app>\n";
    assert!(!Site::new(&ordered).on_model(17).run("check --json shop.war").out.contains("library-conflict"));
}

#[test]
fn a_driver_in_a_webapp_is_missed_by_the_one_scan() {
    let war = "jar shop.war\n folder WEB-INF/classes\n  class app.Db\n   static void open()\n    \
        call static java.sql.DriverManager: void getConnection()\n jar WEB-INF/lib/h2.jar\n  class org.h2.Driver implements java.sql.Driver\n  \
        file META-INF/services/java.sql.Driver\n   | org.h2.Driver\n";
    let log = "java.sql.SQLException: No suitable driver found for jdbc:h2:mem:shop;PASSWORD=secret";
    let explained = assert_conflict(war, "shop.war", log, "h2.jar", "warning library-conflict");
    assert!(!explained.to_string().contains("secret"));
    let other = Site::new(war)
        .on_model(17)
        .run_words(&words("explain - --json shop.war"), &log.replace("h2:", "mysql:"))
        .records();
    assert_eq!(other[0]["cause"], "missing");
}

#[test]
fn a_data_source_is_missing_or_lost_from_its_service_file() {
    let register = "org.apache.spark.sql.sources.DataSourceRegister";
    let scenario = format!(
        "jar spark-sql_2.12-3.5.3.jar\n interface {register}\njar job.jar\n class job.Source implements {register}\n  void tea()\n"
    );
    let site = Site::new(&scenario).on_model(17);
    let explain = |name: &str| {
        let log = format!(
            "java.lang.ClassNotFoundException: Failed to find data source: {name}. Please find packages at http://example.org/a.html"
        );
        site.run_words(&words("explain - --json ."), &log).records().remove(0)
    };
    assert_eq!(
        (&explain("kafka")["cause"], &explain("kafka")["wanted"]["name"]),
        (&"missing".into(), &"spark-sql-kafka-0-10_2.12".into())
    );
    assert_eq!((&explain("tea")["cause"], roots(&site, &explain("tea")).as_str()), (&"service-file".into(), "job.jar"));
}
