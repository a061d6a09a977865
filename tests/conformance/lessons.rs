//! Holds every lesson to a real JVM of the release that it names: its walks, its Java, and what it says in passing.

mod code;
mod exercise;
mod graphs;
mod launcher;
mod script;
mod walks;

use crate::compare::Tally;
use crate::jvm::Question;
use crate::support::Site;
use crate::tomcat;
use classwalk::internals::{lesson_text, lesson_titles};
use script::{Run, runs};

/// In the form of a lesson: the claims that lessons make in words alone.
const ASIDES: &str = include_str!("lessons/asides.toml");

const TOMCAT_ASIDES: &str = include_str!("lessons/tomcat-asides.toml");

/// Every kind of line that changes the sandbox, with requests whose answers depend on it.
const SANDBOX_SESSION: &str = "
loader left
loader right
interface Api in app
class Token implements Api in left right
cast left Token to right
cast left Token to right Api
loader right parent left child-first
move Api to left
class Api in right
cast right Token to left Api
ask right Main
loader left parent null
delete Token from right.jar
ask right Token
ask right java.sql.Driver
thread worker context right
ask worker Main
save session
";

fn all_runs() -> Vec<Run> {
    let text = |name| lesson_text(name).unwrap().to_owned() + if name == "inside-tomcat" { TOMCAT_ASIDES } else { "" };
    lesson_titles().filter(|(name, _)| *name != graphs::LESSON).flat_map(|(name, _)| runs(name, &text(name))).collect()
}

#[test]
#[ignore = "needs JDK 17"]
fn a_real_jvm_agrees_with_a_saved_sandbox() {
    let (site, mut tally) = (Site::new(""), Tally::default());
    let reply = site.run_words(&["learn", "sandbox"], SANDBOX_SESSION);
    assert_eq!(reply.status, 0, "{}", reply.err);
    for run in runs("sandbox", &std::fs::read_to_string(site.root.join("session.toml")).unwrap()) {
        walks::replay(&run, &mut tally);
        code::execute(&run, &mut tally);
    }
    assert_eq!(tally.excused, 0);
    tally.finish("a saved sandbox");
}

#[test]
#[ignore = "needs real JDKs and Tomcat 10"]
fn a_real_jvm_walks_as_each_lesson_says() {
    let mut tally = Tally::default();
    all_runs().iter().for_each(|run| walks::replay(run, &mut tally));
    assert_eq!(tally.excused, 0);
    tally.finish("lessons");
}

#[test]
#[ignore = "needs real JDKs and Tomcat 10"]
fn the_java_in_each_lesson_prints_what_the_lesson_says() {
    let mut tally = Tally::default();
    all_runs().iter().chain(&runs("asides", ASIDES)).for_each(|run| code::execute(run, &mut tally));
    tally.finish("Java in lessons");
}

#[test]
#[ignore = "needs JDK 17"]
fn a_false_claim_is_caught() {
    type Check = fn(&Run, &mut Tally);
    let falsehoods: [(Check, &str, &str); 3] = [
        (walks::replay, "expect = \"app: driver.jar\"", "expect = \"shop: driver.jar\""),
        (walks::replay, "expect = \"platform\"", "expect = \"bootstrap\""),
        (code::execute, "prints = \"true\"", "prints = \"false\""),
    ];
    for (check, truth, falsehood) in falsehoods {
        let text = lesson_text("context-loader").unwrap().replace(truth, falsehood);
        let mut tally = Tally::default();
        runs("altered", &text).iter().for_each(|run| check(run, &mut tally));
        assert_eq!(tally.disagreements.len(), 1, "{falsehood}: {:?}", tally.disagreements);
    }
}

#[test]
#[ignore = "needs Tomcat 10 and JDK 17"]
fn tomcat_as_it_ships_has_no_server_or_shared_loader() {
    let shipped = std::fs::read_to_string(crate::jvm::need("tomcat11/conf/catalina.properties")).unwrap();
    for empty in ["server.loader=", "shared.loader="] {
        assert!(shipped.lines().any(|line| line == empty), "{empty}");
    }
    let mut site = Site::new(&runs("tomcat", lesson_text("tomcat").unwrap())[0].files);
    site.write("tomcat/conf/catalina.properties", shipped);
    walks::remove_stand_ins(&site);
    let questions = ["common", "server", "shared"].map(|from| Question::new("class", from, "org.example.db.Driver"));
    let jvm = tomcat::start(&mut site, "tomcat", &questions);
    assert!(jvm.answers[0].starts_with("found common "), "{}", jvm.log);
    assert_eq!(jvm.answers[1..], ["no such loader"; 2]);
}
