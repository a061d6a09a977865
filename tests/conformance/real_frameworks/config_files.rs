//! Which configuration file each framework reads. The framework supplies the answer: each file logs its own name.

use super::{JACKSON, boot, class_path, java, site};
use crate::conflicts::{ask, log_of};
use crate::support::Site;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;

const LOG4J: &str = "log4j-api-2.24.3 log4j-core-2.24.3";
const LOGBACK: &str = "slf4j-api-2.0.17 logback-classic-1.5.18 logback-core-1.5.18";
const OLD_LOGBACK: &str = "slf4j-api-1.7.36 logback-classic-1.2.13 logback-core-1.2.13";
const YAML: &str = "jackson-dataformat-yaml-2.19.2 snakeyaml-2.4";

/// A configuration that logs `READ name`, for this API.
fn configuration(api: &str, name: &str) -> String {
    let pattern = format!("READ {name} %m%n");
    match (api, name.rsplit('.').next().unwrap()) {
        ("slf4j", _) => format!(
            "<configuration><appender name='out' class='ch.qos.logback.core.ConsoleAppender'><encoder>\
             <pattern>{pattern}</pattern></encoder></appender><root level='error'><appender-ref ref='out'/></root>\
             </configuration>"
        ),
        ("log4j", "xml") => format!(
            "<log4j:configuration xmlns:log4j='http://jakarta.apache.org/log4j/'>\
             <appender name='out' class='org.apache.log4j.ConsoleAppender'>\
             <layout class='org.apache.log4j.PatternLayout'><param name='ConversionPattern' value='{pattern}'/></layout>\
             </appender><root><appender-ref ref='out'/></root></log4j:configuration>"
        ),
        ("log4j", _) => format!(
            "log4j.rootLogger=error, out\nlog4j.appender.out=org.apache.log4j.ConsoleAppender\n\
             log4j.appender.out.layout=org.apache.log4j.PatternLayout\n\
             log4j.appender.out.layout.ConversionPattern={pattern}"
        ),
        (_, "xml") => format!(
            "<Configuration><Appenders><Console name='out'><PatternLayout pattern='{pattern}'/></Console></Appenders>\
             <Loggers><Root level='error'><AppenderRef ref='out'/></Root></Loggers></Configuration>"
        ),
        (_, "properties") => format!(
            "appender.out.type=Console\nappender.out.name=out\nappender.out.layout.type=PatternLayout\n\
             appender.out.layout.pattern={pattern}\nrootLogger.level=error\nrootLogger.appenderRef.out.ref=out"
        ),
        // JSON is also YAML.
        _ => json!({"Configuration": {
            "Appenders": {"Console": {"name": "out", "PatternLayout": {"pattern": pattern}}},
            "Loggers": {"Root": {"level": "error", "AppenderRef": {"ref": "out"}}},
        }})
        .to_string(),
    }
}

/// The program with one logging API and some jars, and the folder `conf` on its class path.
struct Program<'s> {
    site: &'s Site,
    api: &'static str,
    jars: String,
}

impl Program<'_> {
    fn put(&self, names: &[impl AsRef<str>]) {
        drop(fs::remove_dir_all(self.site.root.join("conf")));
        fs::create_dir(self.site.root.join("conf")).unwrap();
        for name in names.iter().map(AsRef::as_ref) {
            self.site.write(&format!("conf/{name}"), configuration(self.api, name));
        }
    }

    /// Of `options`, those that start with `--` are the program's.
    fn command(&self, options: &str) -> Vec<String> {
        let (of_program, of_jvm): (Vec<&str>, Vec<&str>) = options.split(' ').partition(|word| word.starts_with("--"));
        let (is_boot, class_path) = (self.jars.contains("spring-boot"), class_path(&self.jars));
        let main = format!("users.frameworks.Configured {} {}", self.api, of_program.join(" "));
        java(17, &format!("-Dboot={is_boot} {} -cp app:conf:{class_path} {main}", of_jvm.join(" ")))
    }

    fn really_read(&self, options: &str) -> (BTreeSet<String>, String) {
        let log = log_of(self.site, &self.command(options)[1..]);
        assert!(!log.contains("Exception in thread"), "{}: {log}", self.jars);
        let names = log.lines().filter_map(|line| line.strip_prefix("READ ")?.strip_suffix(" probe"));
        (names.map(str::to_owned).collect(), log)
    }

    fn which(&self, names: &[impl AsRef<str>], options: &str) -> Vec<Value> {
        let input = names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("\n");
        ask(self.site, "which - --resource --json", &self.command(options), &input)
    }

    /// The files that are read, on which classwalk and the framework must agree.
    fn agreed(&self, names: &[impl AsRef<str>], options: &str) -> BTreeSet<String> {
        let ((real, log), answers) = (self.really_read(options), self.which(names, options));
        assert!(answers.iter().all(|answer| answer["config"].is_object()), "{}: {answers:#?}", self.jars);
        let read = answers.iter().filter(|answer| answer["config"]["read"] == true);
        let predicted: BTreeSet<String> = read.map(|answer| answer["name"].as_str().unwrap().to_owned()).collect();
        assert_eq!(predicted, real, "{} with {options}:\n{log}", self.jars);
        real
    }

    /// Deletes the file that is read until none is left, which tests the whole order.
    fn peel(&self, mut names: Vec<String>) {
        while !names.is_empty() {
            self.put(&names);
            let read = self.agreed(&names, "");
            assert_eq!(read.len(), 1, "{}: {names:?}", self.jars);
            names.retain(|name| !read.contains(name));
        }
    }
}

fn names(stems: &[&str], extensions: &[&str]) -> Vec<String> {
    stems.iter().flat_map(|stem| extensions.iter().map(move |extension| format!("{stem}.{extension}"))).collect()
}

const LOG4J_EXTENSIONS: [&str; 6] = ["jsn", "json", "properties", "xml", "yaml", "yml"];

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn each_logging_framework_has_the_order_of_its_table() {
    let site = &site("frameworks");
    for version in ["2.17.2", "2.24.3"] {
        let jars = format!("log4j-api-{version} log4j-core-{version} {JACKSON} {YAML}");
        Program { site, api: "log4j2", jars }.peel(names(&["log4j2", "log4j2-test"], &LOG4J_EXTENSIONS));
    }
    for jars in [OLD_LOGBACK, LOGBACK] {
        Program { site, api: "slf4j", jars: jars.into() }.peel(names(&["logback", "logback-test"], &["xml"]));
    }
    Program { site, api: "log4j", jars: "reload4j-1.2.25".into() }.peel(names(&["log4j"], &["properties", "xml"]));
}

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn spring_boot_tries_its_own_names_last() {
    let site = &site("frameworks");
    for (version, logback) in [("2.7.18", OLD_LOGBACK), ("3.5.16", LOGBACK), ("4.0.7", LOGBACK)] {
        let program = Program { site, api: "slf4j", jars: format!("{} {logback}", boot(version)) };
        program.peel(names(&["logback", "logback-spring", "logback-test", "logback-test-spring"], &["xml"]));
        let program = Program { site, api: "log4j2", jars: format!("{} {LOG4J} {JACKSON} {YAML}", boot(version)) };
        let others = names(&["log4j2", "log4j2-test-spring"], &["xml", "properties"]);
        let extensions = if version == "2.7.18" { &["xml", "yaml", "yml"] } else { &LOG4J_EXTENSIONS[..] };
        program.peel([names(&["log4j2-spring"], extensions), others].concat());
    }
}

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn a_file_that_log4j_cannot_parse_still_ends_its_search() {
    let site = &site("frameworks");
    let program = Program { site, api: "log4j2", jars: LOG4J.into() };
    for (names, expected) in [(["log4j2.yml", "log4j2.xml"], 0), (["log4j2-test.json", "log4j2.xml"], 1)] {
        program.put(&names);
        assert_eq!(program.agreed(&names, "").len(), expected, "{names:?}");
    }
}

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn a_property_overrides_the_order() {
    let mut site = site("frameworks");
    let (log4j, logback) = (["log4j2.properties", "log4j2.xml"], ["logback-test.xml", "logback.xml"]);
    let [with_logback, with_log4j] = [LOGBACK, LOG4J].map(|jars| format!("{} {jars}", boot("3.5.16")));
    let check = |site: &Site, api, jars: &str, names: [&str; 2], options: &str, file: Option<(&str, &str)>| {
        let program = Program { site, api, jars: jars.into() };
        program.put(&names);
        file.into_iter().for_each(|(name, text)| site.write(&format!("conf/{name}"), text));
        program.agreed(&names, options).into_iter().collect::<Vec<_>>().join(" ")
    };
    for (api, jars, names, options, expected) in [
        ("log4j2", LOG4J, log4j, "-Dlog4j2.configurationFile=classpath:log4j2.xml", "log4j2.xml"),
        ("log4j2", LOG4J, log4j, "-Dlog4j.configurationFile=log4j2.xml", "log4j2.xml"),
        ("log4j2", LOG4J, log4j, "-Dlog4j.configurationFile=file:conf/log4j2.xml", "log4j2.xml"),
        ("log4j2", LOG4J, log4j, "-Dlog4j2.configurationFile=absent.xml", ""),
        ("slf4j", LOGBACK, logback, "-Dlogback.configurationFile=logback.xml", "logback.xml"),
        ("slf4j", LOGBACK, logback, "-Dlogback.configurationFile=conf/logback.xml", "logback.xml"),
        ("slf4j", LOGBACK, logback, "-Dlogback.configurationFile=absent.xml", "logback-test.xml"),
        ("slf4j", LOGBACK, logback, "-Dlogback.configurationFile=classpath:logback.xml", "logback-test.xml"),
        (
            "log4j",
            "reload4j-1.2.25",
            ["log4j.xml", "log4j.properties"],
            "-Dlog4j.configuration=log4j.properties",
            "log4j.properties",
        ),
        (
            "log4j",
            "reload4j-1.2.25",
            ["log4j.xml", "log4j.properties"],
            "-Dlog4j.configuration=conf/log4j.properties",
            "",
        ),
        ("slf4j", &with_logback, logback, "--logging.config=classpath:logback.xml", "logback.xml"),
        ("slf4j", &with_logback, logback, "-Dlogging.config=conf/logback.xml", "logback.xml"),
        ("slf4j", &with_logback, logback, "-Dlogback.configurationFile=logback.xml", "logback-test.xml"),
        ("log4j2", &with_log4j, log4j, "-Dlog4j2.configurationFile=log4j2.xml", "log4j2.xml"),
        ("log4j2", &with_log4j, log4j, "-Dlogging.config=classpath:log4j2.xml", "log4j2.xml"),
    ] {
        assert_eq!(check(&site, api, jars, names, options, None), expected, "{options}");
    }
    let component = ("log4j2.component.properties", "log4j2.configurationFile=log4j2.xml");
    assert_eq!(check(&site, "log4j2", LOG4J, log4j, "", Some(component)), "log4j2.xml");
    let application = ("application.yml", "logging:\n  config: classpath:logback.xml");
    assert_eq!(check(&site, "slf4j", &with_logback, logback, "", Some(application)), "logback.xml");
    site.set("LOG4J_CONFIGURATION_FILE", "log4j2.xml");
    site.set("LOGGING_CONFIG", "classpath:logback.xml");
    assert_eq!(check(&site, "log4j2", LOG4J, log4j, "", None), "log4j2.xml");
    assert_eq!(check(&site, "slf4j", &with_logback, logback, "", None), "logback.xml");
}

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn a_librarys_file_is_reported_and_the_fix_works() {
    let site = &site("frameworks");
    let program = Program { site, api: "log4j2", jars: format!("{LOG4J} minifier-1.3") };
    program.put(&["log4j2.xml"]);
    let findings = |options: &str| {
        let mut findings = ask(site, "check --json", &program.command(options), "");
        findings.retain(|finding| finding["kind"] == "shadowed-config");
        findings
    };
    let [finding] = &findings("")[..] else { panic!("there is not one finding") };
    assert_eq!((&finding["severity"], program.really_read("").0.len()), (&json!("warning"), 0));
    let option = finding["fix"].as_str().unwrap().split(' ').find(|word| word.starts_with("-D")).unwrap();
    let option = option.trim_end_matches('.');
    assert_eq!((program.really_read(option).0.len(), findings(option).len()), (1, 0));
}

/// Each profile names a logging file of its own, which shows the profile that takes effect.
#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn the_active_profiles_decide_which_settings_count() {
    let site = &site("frameworks");
    let program = Program { site, api: "slf4j", jars: format!("{} {LOGBACK}", boot("3.5.16")) };
    let names = names(&["logback", "logback-spring", "logback-test", "logback-test-spring"], &["xml"]);
    program.put(&names);
    let settings = "spring.profiles.group.live: [prod]\n---\nspring.config.activate.on-profile: 'dev & !slow'\n\
                    logging.config: classpath:logback.xml";
    site.write("conf/application.yml", settings);
    site.write("conf/application-prod.properties", "logging.config=classpath:logback-spring.xml");
    site.write("conf/application-prod.yml", "logging.config: classpath:logback.xml");
    site.write("conf/application-slow.yml", "logging.config: classpath:logback-test-spring.xml");
    for (options, expected) in [
        ("", "logback-test.xml"),
        ("--spring.profiles.active=dev", "logback.xml"),
        ("-Dspring.profiles.active=live,dev", "logback-spring.xml"),
        ("-Dspring.profiles.active=prod,slow", "logback-test-spring.xml"),
        ("-Dspring.profiles.active=prod -Dspring.profiles.include=slow", "logback-spring.xml"),
        ("-Dspring.profiles.default=slow", "logback-test-spring.xml"),
    ] {
        assert_eq!(Vec::from_iter(program.agreed(&names, options)), [expected], "{options}");
    }
}

/// Each pair of files has a key in common, and each file has one of its own.
#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn spring_boot_merges_its_settings_in_the_order_of_the_table() {
    let site = &site("frameworks");
    let names = names(&["application", "config/application"], &["yaml", "yml", "xml", "properties"]);
    let key = |one: usize, other: usize| format!("k{}x{}", one.min(other), one.max(other));
    for (at, name) in names.iter().enumerate() {
        let keys = (0..names.len()).map(|other| key(at, other));
        let text = match name.ends_with(".xml") {
            true => format!(
                "<?xml version='1.0'?><!DOCTYPE properties SYSTEM 'http://java.sun.com/dtd/properties.dtd'><properties>{}</properties>",
                keys.map(|key| format!("<entry key='{key}'>{name}</entry>")).collect::<String>()
            ),
            false => keys.map(|key| format!("{key}: {name}\n")).collect(),
        };
        site.write(&format!("conf/{name}"), text);
    }
    let keys: BTreeSet<String> =
        (0..names.len()).flat_map(|one| (0..names.len()).map(move |other| key(one, other))).collect();
    let keys = format!("-Dkeys={}", Vec::from_iter(keys).join(","));
    for (version, option) in [
        ("2.7.18", ""),
        ("3.5.16", ""),
        ("4.0.7", ""),
        ("3.5.16", "--spring.config.name=other"),
        ("3.5.16", "--spring.config.location=classpath:/config/,classpath:/application.yml"),
        ("3.5.16", "-Dspring.config.location=optional:file:./none/"),
    ] {
        let (program, options) = (Program { site, api: "none", jars: boot(version) }, format!("{keys} {option}"));
        let (log, answers) = (program.really_read(&options).1, program.which(&names, &options));
        let gives = |key: String, name: &str| log.contains(&format!("SETTING {key} {name}\n"));
        for (at, answer) in answers.iter().enumerate() {
            let is_read = gives(key(at, at), &names[at]);
            assert_eq!(answer["config"]["read"], is_read, "{version} {option}: {}\n{log}", names[at]);
            let stronger =
                (0..names.len()).filter(|&other| is_read && other != at && gives(key(at, other), &names[other]));
            let by = answer["config"]["by"].as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap());
            let real: BTreeSet<&str> = stronger.map(|other| names[other].as_str()).collect();
            assert_eq!(by.collect::<BTreeSet<_>>(), real, "{version} {option}: {}", names[at]);
        }
    }
}
