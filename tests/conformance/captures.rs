//! A capture of a real application gives the answers that the application gives.

use crate::jvm::{jdk, need};
use crate::support::Site;
use std::path::Path;

/// Gives the capture's size.
fn assert_stands_in(target: &Path, release: u16, questions: &[&str]) -> u64 {
    let mut site = Site::new("");
    site.set("JAVA_HOME", jdk(release));
    let made = site.run(&format!("capture -o it.classwalk {}", target.display()));
    assert_eq!(made.status, 0, "{}", made.err);
    let answer = |site: &Site, question: &str, target: &Path| {
        let reply = site.run(&format!("{question} --json {}", target.display()));
        assert!(reply.status < 2 && !reply.out.is_empty(), "{question}: {}", reply.err);
        // A capture records only what is on a class path.
        let records: Vec<&str> = reply.out.lines().filter(|record| !record.contains("\"off-path\"")).collect();
        format!("{}\n{}\n{}", reply.status, records.join("\n"), reply.err)
    };
    let (file, without_java) = (site.root.join("it.classwalk"), Site::new(""));
    for question in ["tree", "check", "inventory", "find Logger", "which java.lang.String"].iter().chain(questions) {
        let (expected, found) = (answer(&site, question, target), answer(&without_java, question, &file));
        let first_difference = expected.lines().zip(found.lines()).find(|(expected, found)| expected != found);
        assert!(expected == found, "{question}: {first_difference:#?}");
    }
    file.metadata().unwrap().len()
}

#[test]
#[ignore = "needs Spark and JDK 17"]
fn sparks_capture_stands_in_for_it_and_is_under_a_tenth_of_its_jars() {
    let size = assert_stands_in(&need("spark"), 17, &["dups", "which org.slf4j.Logger"]);
    let jars: u64 =
        need("spark/jars").read_dir().unwrap().map(|jar| jar.unwrap().path().metadata().unwrap().len()).sum();
    assert!(size < jars / 10, "{size} bytes for {jars}");
}

#[test]
#[ignore = "needs Tomcat, a Spring Boot jar and real JDKs"]
fn the_captures_of_a_tomcat_and_a_boot_jar_stand_in_for_them() {
    assert_stands_in(&need("tomcat9"), 8, &["uses javax.servlet.Filter"]);
    let questions = ["uses org.slf4j.Logger", "which META-INF/services/org.slf4j.spi.SLF4JServiceProvider"];
    assert_stands_in(&need("boot-3.5.16/shop.jar"), 21, &questions);
}
