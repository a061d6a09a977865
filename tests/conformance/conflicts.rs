//! Each row of the table of libraries' own checks, provoked with the real libraries on a real JVM.

use crate::compare::Tally;
use crate::jvm::{jdk, need};
use crate::support::{Site, finish, words};
use serde_json::Value;
use std::fs;
use std::path::Path;

const WELL: &str = "all is well";
const SERVLET_API: &str = "/usr/share/tomcat10/lib/servlet-api.jar";
const LOG4J: &str = "log4j-api-2.20.0 log4j-core-2.20.0";
const OLD_LOGBACK: &str = "logback-classic-1.2.3 logback-core-1.2.3";
const LOGBACK: &str = "logback-classic-1.5.18 logback-core-1.5.18";
const JACKSON_SCALA: &str = "jackson-module-scala_2.12-2.15.2 paranamer-2.8";
const SPRING: &str = "spring-boot-3.5.16 spring-aop-6.2.19 spring-beans-6.2.19 spring-context-6.2.19 \
    spring-core-6.2.19 spring-expression-6.2.19 spring-jcl-6.2.19 \
    micrometer-commons-1.15.12 micrometer-observation-1.15.12";

/// With the compiled programs in `app`, and a link to every real jar.
fn site() -> Site {
    let site = Site::new("");
    for folder in ["libraries", "spark/jars", "flink/lib"] {
        for file in fs::read_dir(need(folder)).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            if !site.root.join(&name).exists() {
                site.link(&name, file.path().to_str().unwrap());
            }
        }
    }
    let class_path = format!("{}/*:{}/*:{SERVLET_API}", need("spark/jars").display(), need("libraries").display());
    compile(&site, "users", 11, &class_path);
    site
}

/// Compiles the sources at the top of this folder of `java` into `app`.
pub fn compile(site: &Site, folder: &str, release: u16, class_path: &str) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/java").join(folder));
    let sources = entries.unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let options = format!("--release {release} -proc:none -Xlint:all,-classfile,-path -Werror -d app -cp {class_path}");
    let compiled = finish(site.command(jdk(17).join("bin/javac")).args(words(&options)).args(sources), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
}

/// What follows `--` for classwalk. Java 11 does not repeat a failed initializer's cause, and Spring needs 17.
fn java(main: &str, jars: &str) -> Vec<String> {
    let launcher = jdk(if ["Boots", "Imports", "Reacts"].contains(&main) { 17 } else { 11 }).join("bin/java");
    let class_path: String = jars.split_whitespace().map(|jar| format!(":{jar}.jar")).collect();
    words(&format!("{} -XX:TieredStopAtLevel=1 -cp app{class_path} users.{main}", launcher.display()))
}

pub fn log_of(site: &Site, command: &[String]) -> String {
    let reply = finish(site.command(&command[0]).args(&command[1..]), "");
    reply.err + &reply.out
}

pub fn ask(site: &Site, question: &str, target: &[String], log: &str) -> Vec<Value> {
    site.run_words(&[words(question), target.to_vec()].concat(), log).records()
}

pub fn jars_of(record: &Value) -> String {
    let stem = |root: &Value| Path::new(root.as_str().unwrap()).file_stem().unwrap().to_str().unwrap().to_owned();
    record["roots"].as_array().unwrap().iter().map(stem).collect::<Vec<_>>().join(" ")
}

/// The subjects of errors that begin so. All programs share `app`, so the libraries of the others are missed too.
fn errors_about(site: &Site, command: &[String], start: &str) -> Vec<String> {
    let findings = ask(site, "check --json", &[&words("--"), command].concat(), "");
    let errors = findings.iter().filter(|found| found["severity"] == "error");
    let subjects = errors.flat_map(|found| found["subjects"].as_array().unwrap()).filter_map(Value::as_str);
    subjects.filter(|subject| subject.starts_with(start)).map(str::to_owned).collect()
}

/// `explain` puts the conflict of these jars first, and `check` has it at this severity.
fn expect_conflict(
    tally: &mut Tally,
    site: &Site,
    target: &[String],
    log: &str,
    blamed: &str,
    severity: &str,
) -> Value {
    let explained = ask(site, "explain - --json", target, log).into_iter().next().unwrap_or_default();
    let is_right = explained["cause"] == "library-conflict" && jars_of(&explained) == blamed;
    tally.expect(is_right, || format!("{blamed}: explain gives {explained:#} for\n{log}"));
    let findings = ask(site, "check --json", target, "");
    let is_detected = findings.iter().any(|found| found["severity"] == severity && jars_of(found) == blamed);
    tally.expect(is_detected, || format!("{blamed}: check gives no {severity}, in {findings:#?}"));
    explained
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn what_a_library_refuses_is_explained_detected_and_fixed() {
    let (site, mut tally) = (site(), Tally::default());
    let jackson = |version| format!("jackson-databind-{version} jackson-core-{version} jackson-annotations-{version}");
    let newer_jackson = format!("{} {JACKSON_SCALA} scala-library-2.12.18", jackson("2.19.2"));
    let looping = "log4j-slf4j-impl-2.17.1 log4j-to-slf4j-2.20.0";
    let cases = [
        ("Maps", newer_jackson.clone(), "jackson-databind-2.19.2 jackson-module-scala_2.12-2.15.2", "error"),
        ("Maps twice", newer_jackson, "jackson-databind-2.19.2 jackson-module-scala_2.12-2.15.2", "error"),
        (
            "Maps",
            format!("{} {JACKSON_SCALA} scala-library-2.13.16", jackson("2.15.2")),
            "jackson-module-scala_2.12-2.15.2 scala-library-2.13.16",
            "error",
        ),
        ("Logs", format!("slf4j-api-1.7.36 {looping} {LOG4J}"), looping, "error"),
        ("Logs", format!("slf4j-api-1.7.36 {looping} {LOG4J} {OLD_LOGBACK}"), looping, "error"),
        (
            "Logs",
            format!("slf4j-api-2.0.7 log4j-slf4j2-impl-2.20.0 log4j-to-slf4j-2.20.0 {LOG4J}"),
            "log4j-slf4j2-impl-2.20.0 log4j-to-slf4j-2.20.0",
            "error",
        ),
        (
            "Logs",
            "slf4j-api-1.7.36 slf4j-reload4j-1.7.36 log4j-over-slf4j-1.7.36 slf4j-simple-1.7.36".into(),
            "slf4j-reload4j-1.7.36 log4j-over-slf4j-1.7.36",
            "error",
        ),
        (
            "Logs",
            "slf4j-api-1.7.36 slf4j-jcl-1.7.36 jcl-over-slf4j-1.7.36".into(),
            "slf4j-jcl-1.7.36 jcl-over-slf4j-1.7.36",
            "error",
        ),
        ("Logs", "slf4j-api-2.0.7 slf4j-simple-1.7.36".into(), "slf4j-simple-1.7.36 slf4j-api-2.0.7", "warning"),
        ("Logs", format!("slf4j-api-1.7.36 {LOGBACK}"), "slf4j-api-1.7.36 logback-classic-1.5.18", "warning"),
        (
            "Logs",
            format!("slf4j-api-1.7.36 slf4j-simple-1.7.36 {OLD_LOGBACK}"),
            "slf4j-simple-1.7.36 logback-classic-1.2.3",
            "warning",
        ),
        (
            "Boots",
            format!("{SPRING} slf4j-api-2.0.7 log4j-slf4j2-impl-2.20.0 {LOG4J} {LOGBACK}"),
            "log4j-slf4j2-impl-2.20.0 logback-classic-1.5.18",
            "error",
        ),
    ];
    for (main, jars, blamed, severity) in &cases {
        let command = java(main, jars);
        let log = log_of(&site, &command);
        tally.expect(*severity != "error" || !log.contains(WELL), || format!("{blamed}: it runs\n{log}"));
        let explained = expect_conflict(&mut tally, &site, &[words("--"), command].concat(), &log, blamed, severity);
        if explained["remedy"]["action"] == "without" {
            let gone = Path::new(explained["remedy"]["root"].as_str().unwrap()).file_stem().unwrap().to_str().unwrap();
            let log = log_of(&site, &java(main, &jars.replace(gone, "")));
            tally.expect(log.contains(WELL), || format!("{blamed}: without {gone}\n{log}"));
        }
    }
    // Logback wins here, so the loop is never closed.
    let harmless = java("Logs", &format!("slf4j-api-1.7.36 {OLD_LOGBACK} {looping} {LOG4J}"));
    assert!(log_of(&site, &harmless).contains(WELL));
    let findings = ask(&site, "check --json", &[words("--"), harmless].concat(), "");
    let loops = findings.iter().filter(|found| jars_of(found) == looping);
    assert_eq!(loops.map(|found| &found["severity"]).collect::<Vec<_>>(), ["warning"]);
    tally.finish(&format!("{} conflicts of libraries", cases.len()));
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn code_made_for_another_release_is_detected_in_a_capture_too_and_fixed_by_the_hidden_one() {
    let (site, mut tally) = (site(), Tally::default());
    for (main, wrong, right, others, user) in [
        ("Visits", "asm-7.2", "asm-9.9", "", "app"),
        (
            "Lexes",
            "antlr4-runtime-4.13.2",
            "antlr4-runtime-4.9.3",
            "spark-sql-api_2.12-3.5.3",
            "spark-sql-api_2.12-3.5.3",
        ),
    ] {
        let blamed = format!("{wrong} {user}");
        for hidden in ["", right] {
            let command = java(main, &format!("{wrong} {hidden} {others}"));
            let log = log_of(&site, &command);
            tally.expect(!log.contains(WELL), || format!("{blamed}: it runs\n{log}"));
            let target = [words("--"), command].concat();
            let explained = expect_conflict(&mut tally, &site, &target, &log, &blamed, "error");
            let drops_it = explained["remedy"]["action"] == "without"
                && explained["remedy"]["root"].as_str().is_some_and(|root| root.contains(wrong));
            tally.expect(drops_it != hidden.is_empty(), || format!("{blamed}: {explained:#}"));
            assert_eq!(site.run_words(&[words("capture -o it.classwalk"), target].concat(), "").status, 0);
            expect_conflict(&mut tally, &site, &words("it.classwalk"), &log, &blamed, "error");
        }
        let mended = java(main, &format!("{right} {others}"));
        assert!(log_of(&site, &mended).contains(WELL));
        let findings = ask(&site, "check --json", &[words("--"), mended].concat(), "");
        tally.expect(findings.iter().all(|found| found["kind"] != "library-conflict"), || format!("{findings:#?}"));
    }
    tally.finish("code made for another release");
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn a_class_that_only_annotations_lead_to_is_an_error_where_the_framework_needs_it() {
    let site = site();
    let boot = format!("{SPRING} spring-boot-autoconfigure-3.5.16");
    let jackson = "jackson-annotations-2.19.2 jackson-core-2.19.2 jackson-databind-2.19.2";
    for (main, jars, deleted, logged) in [
        ("Imports", SPRING, "Imported", "FileNotFoundException: class path resource [users/Imported.class]"),
        ("Reacts", &boot, "Reacts$ForReactive", WELL),
        ("Serializes", jackson, "Serializes$Wording", "NoClassDefFoundError: users/Serializes$Wording"),
    ] {
        let command = java(main, jars);
        // Only this program's class path has all that its libraries require.
        let errors = || errors_about(&site, &command, if main == "Imports" { "" } else { "users." });
        assert!(log_of(&site, &command).contains(WELL));
        assert_eq!(errors(), [] as [&str; 0], "{main}");
        let class_file = site.root.join(format!("app/users/{deleted}.class"));
        fs::rename(&class_file, site.root.join("aside")).unwrap();
        let log = log_of(&site, &command);
        assert!(log.contains(logged), "{log}");
        assert_eq!(errors(), Vec::from_iter((logged != WELL).then(|| format!("users.{deleted}"))), "{main}");
        fs::rename(site.root.join("aside"), class_file).unwrap();
    }
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn a_table_of_class_names_is_a_test_for_their_library() {
    let (site, command) = (site(), java("Lists", ""));
    assert!(log_of(&site, &command).contains(WELL));
    assert_eq!(errors_about(&site, &command, "org.h2."), [] as [&str; 0]);
    // The same library is missed where no table names it.
    fs::remove_file(site.root.join("app/users/Lists$Table.class")).unwrap();
    assert_eq!(errors_about(&site, &command, "org.h2."), ["org.h2.Driver"]);
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn a_handler_for_what_is_not_fatal_guards_nothing() {
    let (site, command) = (site(), java("Tries", "scala-library-2.13.16"));
    assert!(log_of(&site, &command).contains("NoClassDefFoundError: org/h2/Driver"));
    assert_eq!(errors_about(&site, &command, "org.h2."), ["org.h2.Driver"]);
}

#[test]
#[ignore = "needs real JDKs and Spark"]
fn a_data_source_that_spark_lacks_is_named_with_its_library() {
    let site = site();
    let class_path = format!("app:{}/*", need("spark/jars").display());
    let command = words(&format!("{}/bin/java -cp {class_path} users.Reads kafka", jdk(17).display()));
    let log = log_of(&site, &command);
    let explained = ask(&site, "explain - --json", &[words("--"), command].concat(), &log);
    let wanted =
        serde_json::json!({"group": "org.apache.spark", "name": "spark-sql-kafka-0-10_2.12", "version": "3.5.3"});
    assert_eq!((explained.len(), &explained[0]["cause"], &explained[0]["wanted"]), (1, &"missing".into(), &wanted));
}

#[test]
#[ignore = "needs Tomcat 10, JDK 17 and real libraries"]
fn what_tomcat_refuses_is_explained_detected_and_fixed() {
    let (mut site, mut tally) = (site(), Tally::default());
    let fragment = |jar| {
        format!("jar {jar}\n file META-INF/web-fragment.xml\n  | <web-fragment><name>web</name></web-fragment>\n")
    };
    let lib = "base/webapps/shop/WEB-INF/lib";
    site.add(&[fragment(format!("{lib}/web-1.0.jar")), fragment(format!("{lib}/web-2.0.jar"))].concat());
    site.write(&format!("{lib}/h2-2.3.232.jar"), fs::read(site.root.join("h2-2.3.232.jar")).unwrap());
    site.write(
        &format!("{lib}/../classes/users/Connects.class"),
        fs::read(site.root.join("app/users/Connects.class")).unwrap(),
    );
    site.write(
        &format!("{lib}/../web.xml"),
        "<web-app><listener><listener-class>users.Connects</listener-class></listener></web-app>",
    );
    site.write("base/conf/catalina.properties", "common.loader=${catalina.base}/lib/*.jar,${catalina.home}/lib/*.jar");
    site.write(
        "base/conf/server.xml",
        "<Server port='-1'><Listener className='org.apache.catalina.core.JreMemoryLeakPreventionListener'/>\
         <Service name='s'><Engine name='e' defaultHost='h'><Host name='h' appBase='webapps'/></Engine></Service></Server>",
    );
    let start = |site: &mut Site| crate::tomcat::start(site, "base", &[]).log.clone();

    let log = start(&mut site);
    let explained = expect_conflict(&mut tally, &site, &words("base"), &log, "web-1.0 web-2.0", "error");
    fs::remove_file(explained["remedy"]["root"].as_str().unwrap()).unwrap();

    let log = start(&mut site);
    let explained = expect_conflict(&mut tally, &site, &words("base"), &log, "h2-2.3.232", "warning");
    assert_eq!((&explained["remedy"]["action"], &explained["remedy"]["to"]), (&"move".into(), &"common".into()));
    fs::create_dir(site.root.join("base/lib")).unwrap();
    fs::rename(explained["remedy"]["root"].as_str().unwrap(), site.root.join("base/lib/h2-2.3.232.jar")).unwrap();

    assert!(start(&mut site).contains(WELL));
    tally.finish("2 refusals of Tomcat");
}
