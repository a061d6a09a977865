//! `capture`: one file that stands in for a target, and gives nothing away.

use crate::assert_has;
use crate::support::{BINARY, Site};
use classwalk::internals::{every_format, exercise_capture, parts_of_capture, sample_capture};
use std::fs;

const DEMO: &str = include_str!("../../assets/demo.txt");
const ON_THE_DEMO: &str = "--cp shop.jar:lib/money-1.4.jar:lib/*";

fn capture(site: &Site, target: &str) -> Vec<u8> {
    let reply = site.run(&format!("capture -o it.classwalk {target}"));
    assert_eq!(reply.status, 0, "{}", reply.err);
    fs::read(site.root.join("it.classwalk")).unwrap()
}

/// The capture is asked once the target is gone, and without a JDK.
fn assert_stands_in(site: Site, targets: &[&str], questions: &[&str]) {
    let elsewhere = Site::new("");
    let ask = |site: &Site, question: &str, target: &str| {
        let reply = site.run(&format!("{question} {target}"));
        assert!(reply.status < 2, "{question} {target}: {}", reply.err);
        (reply.status, reply.out, reply.err)
    };
    let mut expected = Vec::new();
    for (number, target) in targets.iter().enumerate() {
        let file = format!("{number}.classwalk");
        elsewhere.write(&file, capture(&site, target));
        let with_itself = site.run("compare it.classwalk it.classwalk");
        assert_eq!(with_itself.status, 0, "{target}: {}", with_itself.out);
        expected.extend(questions.iter().map(|question| (question, file.clone(), ask(&site, question, target))));
    }
    drop(site);
    for (question, file, answer) in expected {
        assert_eq!(ask(&elsewhere, question, &file), answer, "{question} {file}");
    }
}

#[test]
fn a_capture_answers_as_its_target_does() {
    let questions = [
        "check --json",
        "check --all --without money-1.4.jar",
        "dups --json",
        "inventory --json",
        "find money --json",
        "which org.example.money.Money --json",
        "which logging.properties",
        "diff org.example.money.Money --json",
        "uses org.example.money.Money --json",
        "cat java.lang.Object",
    ];
    assert_stands_in(Site::new(DEMO).on_model(17), &[ON_THE_DEMO], &questions);
}

#[test]
fn so_does_that_of_every_kind_of_target() {
    let mut site = Site::new("");
    site.put(every_format());
    site.set("JAVA_HOME", site.root.join("jdk-17"));
    let questions = ["tree --json", "check --json", "dups --json", "which META-INF/services/a.Service --json"];
    assert_stands_in(site, &["-- java @app/options", "app/classwalk.toml", "boot", "tomcat"], &questions);
}

#[test]
fn no_secret_is_in_it() {
    let mut site = Site::new(
        "
jar app.jar
  manifest Main-Class: a.Main
  manifest Built-By: secret-in-a-manifest
  manifest Class-Path: https://ci:secret-in-a-url@repo.test/a.jar?token=secret-in-a-query
  class a.Main
    build secret-in-a-constant
    static void main(java.lang.String[])
  file application.properties
    | password=secret-in-a-resource
    | token=secretLike.aToken.Signed
  file META-INF/services/a.Service
    | a.Main # secret-in-a-comment
  file META-INF/maven/a/app/pom.properties
    | artifactId=app
    | key=secret-in-metadata
",
    )
    .on_model(17);
    site.set("DB_PASSWORD", "secret-in-the-environment");
    site.set("JAVA_TOOL_OPTIONS", "-Dkey=secret-in-a-variable");
    let file = capture(&site, "-- java -Dpassword=secret-in-an-option -jar app.jar --key secret-in-an-argument");
    let text = String::from_utf8_lossy(&parts_of_capture(&file).concat()).into_owned();
    assert_has(&text, &["a/Main", "application.properties", "https://repo.test/a.jar"]);
    assert!(!text.contains("secret"), "{}", &text[text.find("secret").unwrap()..].lines().next().unwrap());

    let reply = site.run("cat application.properties it.classwalk");
    assert_eq!(reply.status, 2);
    assert_has(&reply.err, &["a capture holds no file's contents"]);
}

#[test]
fn it_is_the_same_bytes_each_time_and_never_replaces_another_file() {
    let site = Site::new(DEMO).on_model(17);
    let first = capture(&site, ON_THE_DEMO);
    let piped = site.command(BINARY).args(["capture", "-o", "-", "it.classwalk"]).output().unwrap();
    assert!(piped.stdout == first && capture(&site, ON_THE_DEMO) == first);
    assert_has(&site.run("capture -o shop.jar lib").err, &["will not overwrite"]);
    assert_has(&site.run("check it.classwalk --jdk none").err, &["--jdk cannot change"]);
    assert_has(&site.run("check it.classwalk shop.jar").err, &["has to be the only target"]);
}

#[test]
fn a_file_of_format_1_opens_for_ever() {
    let site = Site::new("");
    site.write(
        "any name",
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/samples/capture-1.classwalk")).unwrap(),
    );
    let finding = &site.run("check --json 'any name'").records()[0];
    assert_eq!(finding["subject"], "org.example.money.Money.round(long, int)");
    assert_eq!(finding["path"].as_array().unwrap().len(), 2, "from main, through the checkout");
    assert_has(&site.run("inventory 'any name'").out, &["log-api", "3.1", "embedded in reports-all-5.2.jar"]);
    assert_has(
        &site.run("cat org.example.money.Money --in money-2.0.jar 'any name'").out,
        &["Serializable", "Java 11"],
    );
}

#[test]
fn a_file_that_is_cut_short_damaged_or_newer_says_so() {
    let (site, sound) = (Site::new(""), sample_capture());
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    let with_heading = |heading: &str| [heading.as_bytes(), &sound["classwalk capture 1\n".len()..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "is empty"),
        (sound[..10].to_vec(), "truncated"),
        (sound[..25].to_vec(), "truncated"),
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        (flipped, "is a damaged capture"),
        (with_heading("classwalk capture 3\n"), "of format 3"),
        (with_heading("classwalk capture 1\r\n"), "copying it as text"),
        (with_heading("Welcome!\nclasswalk capture 1\n"), "does not start like a capture"),
    ] {
        site.write("prod.classwalk", bytes);
        let reply = site.run("check prod.classwalk");
        assert_eq!(reply.status, 2, "{cause}");
        assert_has(&reply.err, &["prod.classwalk", cause, "next:"]);
    }
}

#[test]
fn damage_behind_a_valid_checksum_ends_in_an_answer_or_an_error() {
    let sound = sample_capture();
    let parts = parts_of_capture(&sound);
    assert_has(&exercise_capture(&sound, 0, &parts[0]), &["a.Main"]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for round in 0..200 {
        // The last part has the loaders.
        let part = if round % 3 == 0 { parts.len() - 1 } else { random.usize(..parts.len()) };
        let mut bytes = parts[part].clone();
        // Most bytes are letters of names, where damage changes nothing but a name.
        let numbers: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at] < b' ').collect();
        bytes[numbers[random.usize(..numbers.len())]] = random.u8(..12);
        refused += usize::from(exercise_capture(&sound, part, &bytes).contains("damaged"));
    }
    assert!((1..200).contains(&refused), "{refused} were refused");
}
