//! Each API that needs an implementation, used without one on a real JVM.

use crate::compare::Tally;
use crate::conflicts::{ask, log_of};
use crate::jvm::{jdk, need};
use crate::support::{Site, finish, words};

/// With a program in `app` that runs one statement, and its command line.
fn program(statement: &str, jars: &[&str]) -> (Site, Vec<String>) {
    let site = Site::new("");
    let main = format!("public static void main(String[] arguments) throws Exception {{ {statement}; }}");
    site.write("Asks.java", format!("package users; public class Asks {{ {main} }}"));
    let class_path: String = jars.iter().map(|jar| format!(":{}/{jar}.jar", need("apis").display())).collect();
    let options = words(&format!("-proc:none -d app -cp app{class_path} Asks.java"));
    let compiled = finish(site.command(jdk(17).join("bin/javac")).args(options), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    (site, words(&format!("-- {}/bin/java -cp app{class_path} users.Asks", jdk(17).display())))
}

fn errors(site: &Site, target: &[String]) -> Vec<String> {
    let findings = ask(site, "check --json", target, "");
    let errors = findings.iter().filter(|found| found["severity"] == "error");
    errors.map(|found| format!("{} {}", found["kind"].as_str().unwrap(), found["subject"].as_str().unwrap())).collect()
}

#[test]
#[ignore = "needs JDK 17 and real libraries"]
fn an_api_alone_fails_and_that_is_detected_and_explained() {
    let mut tally = Tally::default();
    let apis: [(&str, &str, [&[&str]; 2]); 7] = [
        (
            "cdi",
            "enterprise.inject.se.SeContainerInitializer.newInstance()",
            [&["jakarta.enterprise.cdi-api-4.0.1", "jakarta.inject-api-2.0.1"], &["cdi-api-2.0", "javax.inject-1"]],
        ),
        (
            "jax-rs",
            "ws.rs.client.ClientBuilder.newClient()",
            [&["jakarta.ws.rs-api-3.1.0"], &["javax.ws.rs-api-2.1.1"]],
        ),
        (
            "jpa",
            "persistence.Persistence.createEntityManagerFactory(\"shop\")",
            [&["jakarta.persistence-api-3.1.0"], &["javax.persistence-api-2.2"]],
        ),
        (
            "jaxb",
            "xml.bind.JAXBContext.newInstance(Asks.class)",
            [
                &["jakarta.xml.bind-api-4.0.2", "jakarta.activation-api-2.1.3"],
                &["jaxb-api-2.3.1", "javax.activation-api-1.2.0"],
            ],
        ),
        (
            "json-b",
            "json.bind.JsonbBuilder.create()",
            [
                &["jakarta.json.bind-api-3.0.1", "jakarta.json-api-2.1.3"],
                &["javax.json.bind-api-1.0", "javax.json-api-1.1.4"],
            ],
        ),
        ("json-p", "json.Json.createObjectBuilder()", [&["jakarta.json-api-2.1.3"], &["javax.json-api-1.1.4"]]),
        (
            "bean-validation",
            "validation.Validation.buildDefaultValidatorFactory()",
            [&["jakarta.validation-api-3.0.2"], &["validation-api-2.0.1.Final"]],
        ),
    ];
    for (subject, call, generations) in apis {
        for (top, jars) in ["jakarta", "javax"].into_iter().zip(generations) {
            let (site, target) = program(&format!("{top}.{call}"), jars);
            let log = log_of(&site, &target[1..]);
            tally.expect(log.contains("Exception in thread"), || format!("{top} {subject} gives {log}"));
            let foreseen = errors(&site, &target);
            tally.expect(foreseen == [format!("missing-implementation {subject}")], || format!("{top}: {foreseen:?}"));
            let explained = ask(&site, "explain - --json", &target, &log).into_iter().next().unwrap_or_default();
            let is_right = explained["cause"] == "missing" && explained["wanted"].is_object();
            tally.expect(is_right, || format!("{top} {subject}: explain gives {explained:#} for\n{log}"));
        }
    }
    tally.finish("APIs without an implementation");
}

#[test]
#[ignore = "needs JDK 17 and real libraries"]
fn only_an_implementation_of_its_own_generation_fixes_it() {
    let (json, connect) =
        ("jakarta.json.Json.createObjectBuilder()", "java.sql.DriverManager.getConnection(\"jdbc:h2:mem:\")");
    for (statement, jars, expected) in [
        (json, &["jakarta.json-api-2.1.3", "parsson-1.1.7"][..], None),
        (json, &["jakarta.json-api-2.1.3", "javax.json-1.1.4"], Some("missing-implementation json-p")),
        (connect, &["h2-2.3.232"], None),
        (connect, &[], Some("missing-implementation jdbc")),
    ] {
        let (site, target) = program(statement, jars);
        assert_eq!(log_of(&site, &target[1..]).is_empty(), expected.is_none(), "{jars:?}");
        assert_eq!(errors(&site, &target), Vec::from_iter(expected), "{jars:?}");
    }
}
