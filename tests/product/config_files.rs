//! A configuration file that is shadowed by one of another name, in `check` and `which`.

use crate::assert_has;
use crate::support::Site;

const FRAMEWORKS: &str = "
jar log4j.jar
  maven log:log4j:2.24
  class org.apache.logging.log4j.core.config.ConfigurationFactory
jar logback.jar
  maven log:logback:1.5
  class ch.qos.logback.classic.util.ContextInitializer
jar boot.jar
  maven spring:boot:3.5
  class org.springframework.boot.SpringApplication
";

/// `shop.jar` and `lib-1.0.jar`, each with these files, written `name` or `name=line`.
fn site(own: &[&str], of_library: &[&str]) -> Site {
    let file = |file: &&str| {
        let (name, text) = file.split_once('=').unwrap_or((file, ""));
        format!(" file {name}\n  | {text}\n")
    };
    let [own, of_library] = [own, of_library].map(|files| files.iter().map(file).collect::<String>());
    let main = "jar shop.jar\n class shop.Main\n  static void main(java.lang.String[])";
    Site::new(&format!("{FRAMEWORKS}{main}\n{own}jar lib-1.0.jar\n class lib.Api\n{of_library}")).on_model(17)
}

fn target(frameworks: &str, options: &str) -> String {
    format!("-- java {options} -cp shop.jar:lib-1.0.jar:{frameworks} shop.Main")
}

fn findings(site: &Site, target: &str) -> String {
    let records = site.run(&format!("check --json {target}")).records();
    let own = records.iter().filter(|record| record["kind"] == "shadowed-config");
    own.map(|it| ["severity", "rule", "subject"].map(|field| it[field].as_str().unwrap()).join(" "))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn it_is_a_warning_where_the_applications_own_file_loses() {
    let (log4j, logback, boot) = ("log4j.jar", "logback.jar", "logback.jar:boot.jar");
    for (frameworks, own, of_library, expected) in [
        (log4j, &["log4j2.xml"][..], &["log4j2.properties"][..], "warning own-config log4j2.xml"),
        (log4j, &["log4j2.xml"], &["log4j2.yml"], "warning own-config log4j2.xml"),
        (log4j, &["log4j2.xml"], &["log4j2-test.yml"], ""),
        (log4j, &["log4j2.properties"], &["log4j2.xml"], ""),
        (log4j, &["log4j2.properties", "log4j2.xml"], &[], "note two-own-configs log4j2.xml"),
        (log4j, &[], &["log4j2.properties", "log4j2.xml"], "note library-config log4j2.xml"),
        (logback, &["log4j2.xml"], &["log4j2.properties"], ""),
        (logback, &["logback.xml"], &["logback-test.xml"], "warning own-config logback.xml"),
        (logback, &["logback.xml", "logback-test.xml"], &[], "warning test-config logback.xml"),
        (logback, &["logback-spring.xml"], &["logback.xml"], ""),
        (boot, &["logback-spring.xml"], &["logback.xml"], "warning own-config logback-spring.xml"),
        (
            boot,
            &["logback-spring.xml", "application.yml=logging.config: classpath:logback-spring.xml"],
            &["logback.xml"],
            "",
        ),
        (
            boot,
            &["application.yml=a: {max-size: 1}"],
            &["application.properties=a.maxSize=2"],
            "warning own-config application.yml",
        ),
        (boot, &["application.yml=a: {b: 1, c: 2}"], &["application.properties=a.b=1"], ""),
        (boot, &["config/application.yml=a: 1"], &["application.properties=a=2"], ""),
        (boot, &["application-prod.yml=a: 1"], &["application.properties=a=2"], ""),
        (
            boot,
            &["application-prod.yml=a: 1"],
            &["application-prod.properties=a=2"],
            "warning own-config application-prod.yml",
        ),
    ] {
        assert_eq!(findings(&site(own, of_library), &target(frameworks, "")), expected, "{own:?} {of_library:?}");
    }
}

#[test]
fn a_folder_that_is_put_first_overrides_on_purpose() {
    let site = site(&["logback.xml"], &[]);
    site.write("tests/logback-test.xml", "");
    assert_eq!(findings(&site, "-- java -cp tests:shop.jar:logback.jar shop.Main"), "");
    assert_eq!(findings(&site, "-- java -cp shop.jar:tests:logback.jar shop.Main"), "warning own-config logback.xml");
}

#[test]
fn another_module_that_comes_first_does_not() {
    let site = site(&["logback-spring.xml"], &["logback.xml"]);
    let target = "-- java -cp lib-1.0.jar:shop.jar:logback.jar:boot.jar shop.Main";
    assert_eq!(findings(&site, target), "warning own-config logback-spring.xml");
}

#[test]
fn only_an_active_profile_selects_a_file_and_a_capture_agrees() {
    let own = [
        "logback-spring.xml",
        "application.yml=spring.profiles.group.live: [prod]",
        "application-prod.yml=logging.config: classpath:logback-spring.xml",
    ];
    let site = site(&own, &["logback.xml"]);
    for (options, expected, of_profile) in [
        ("", "warning own-config logback-spring.xml", "reads this file only with the profile prod"),
        ("-Dspring.profiles.active=live", "", "✓ Spring Boot reads this file"),
    ] {
        let target = target("logback.jar:boot.jar", options);
        assert_eq!(site.run(&format!("capture -o it.classwalk {target}")).status, 0);
        for target in [&target, "it.classwalk"] {
            assert_eq!(findings(&site, target), expected, "{target}");
            assert_has(&site.run(&format!("which application-prod.yml {target}")).out, &[of_profile]);
        }
    }
}

#[test]
fn which_says_what_the_framework_does_with_the_file() {
    let site =
        site(&["log4j2.xml", "application.yml=a: {b: 1}"], &["log4j2.properties", "application.properties=a.b=2"]);
    for (name, options, expected) in [
        ("log4j2.xml", "", "! Log4j 2 ignores this file: it reads log4j2.properties in lib-1.0.jar"),
        ("log4j2.properties", "", "✓ Log4j 2 reads this file, and so ignores log4j2.xml in shop.jar"),
        (
            "log4j2.xml",
            "-Dlog4j.configurationFile=log4j2.xml",
            "reads this file, as -Dlog4j.configurationFile=log4j2.xml",
        ),
        ("log4j2.xml", "-Dlogging.config=/etc/a.xml", "ignores this file: -Dlogging.config=/etc/a.xml is set"),
        (
            "log4j2.xml",
            "-Dlog4j2.configurationFactory=a.Own",
            "uncertain: -Dlog4j2.configurationFactory=a.Own may make",
        ),
        ("application.yml", "", "! application.properties in lib-1.0.jar overrides a.b"),
        ("application.yml", "-Dspring.config.name=shop", "Spring Boot ignores this file: -Dspring.config.name=shop"),
    ] {
        let reply = site.run(&format!("which {name} {}", target("log4j.jar:boot.jar", options)));
        assert_has(&reply.out, &[expected]);
    }
}

#[test]
fn logback_in_a_parent_loader_does_not_see_a_childs_file() {
    let site = site(&["logback.xml"], &[]);
    site.write("tree.toml", "class-path = ['logback.jar']\n[[loader]]\nname = 'plugin'\nroots = ['shop.jar']");
    assert_has(
        &site.run("which logback.xml tree.toml --from plugin").out,
        &["Logback ignores this file", "loader, app"],
    );
}

#[test]
fn a_capture_keeps_the_properties_that_select_a_file_and_no_secret() {
    let own = ["log4j2.xml", "application.yml=logging: {config: 'classpath:log4j2.xml', token: SECRET}"];
    let site = site(&own, &["log4j2.properties"]);
    let url = "-Dlog4j2.configurationFile=https://ci:SEC,RET@host/a.xml?key=SECRET -Ddb=jdbc:h2:mem:SECRET";
    for (frameworks, options) in [("log4j.jar", ""), ("log4j.jar:boot.jar", ""), ("log4j.jar", url)] {
        let target = target(frameworks, options);
        assert_eq!(site.run(&format!("capture -o it.classwalk {target}")).status, 0);
        for question in ["which log4j2.xml", "check --all"] {
            let [direct, captured] = [&target, "it.classwalk"].map(|it| site.run(&format!("{question} {it}")).out);
            assert_eq!(direct, captured);
        }
        let parts = classwalk::internals::parts_of_capture(&std::fs::read(site.root.join("it.classwalk")).unwrap());
        let text = String::from_utf8_lossy(&parts.concat()).into_owned();
        assert!(!text.contains("SEC") && !text.contains("RET"), "{target}");
    }
}
