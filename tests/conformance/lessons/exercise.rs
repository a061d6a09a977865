//! The exercise in which a student writes a class loader, done as a student would do it.

use crate::jvm::jdk;
use crate::support::{Reply, Site, finish};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const SOLUTION: &str = include_str!("../java/solution/FolderLoader.java");

fn exported() -> Site {
    let site = Site::new("");
    assert_eq!(site.run("learn write-a-loader --export .").status, 0);
    compile(&site, &["Check.java", "FolderLoader.java", "Watch.java"]);
    site
}

fn compile(site: &Site, sources: &[&str]) {
    let compiled = finish(site.command(jdk(8).join("bin/javac")).arg("-J-XX:TieredStopAtLevel=1").args(sources), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
}

fn hand_in(site: &Site, source: &str) {
    site.write("FolderLoader.java", source);
    compile(site, &["FolderLoader.java"]);
}

fn check(site: &Site, release: u16) -> Reply {
    finish(site.command(jdk(release).join("bin/java")).args(["-cp", ".", "Check"]), "")
}

#[test]
#[ignore = "needs real JDKs"]
fn the_skeleton_fails_and_a_solution_passes() {
    let site = exported();
    let skeleton = check(&site, 17);
    assert_eq!(skeleton.status, 1);
    assert!(skeleton.out.starts_with("Stage 1, find a class in a folder: FAILED"), "{}", skeleton.out);
    hand_in(&site, SOLUTION);
    for release in [8, 17, 25] {
        let solved = check(&site, release);
        assert_eq!((solved.status, solved.out.matches(": passed").count()), (0, 5), "{}{}", solved.out, solved.err);
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn each_usual_mistake_fails_its_own_stage_with_its_own_advice() {
    let site = exported();
    let ask_the_jdk = "getSystemClassLoader().getParent().loadClass(name)";
    for (right, wrong, stage, advice) in [
        ("bytes.length, domain", "bytes.length", 1, "no code source"),
        (": loadParentFirst(name)", ": loadChildFirst(name)", 2, "Delegate first"),
        (": loadParentFirst(name)", ": super.loadClass(name, false)", 2, "You call super.loadClass"),
        ("getParent() == null ?", "false ?", 3, "A null parent means"),
        ("findLoadedClass(name)", "null", 4, "cannot define a name twice"),
        ("getClassLoadingLock(name)", "new Object()", 4, "Two threads"),
        (ask_the_jdk, "Class.forName(name, false, null)", 5, "fake DataSource"),
    ] {
        assert!(SOLUTION.contains(right), "{right}");
        hand_in(&site, &SOLUTION.replace(right, wrong));
        let Reply { status, out, .. } = check(&site, 17);
        assert_eq!((status, out.matches(": passed").count()), (1, stage - 1), "{wrong}: {out}");
        assert!(out.contains(advice), "{wrong}: {out}");
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn a_student_watches_their_own_loader_load() {
    let site = exported();
    hand_in(&site, SOLUTION);
    let mut java = site.command(jdk(17).join("bin/java"));
    java.args(["-cp", ".", "Watch", "child-first"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut jvm = java.spawn().unwrap();
    let (mut input, mut output) = (jvm.stdin.take().unwrap(), BufReader::new(jvm.stdout.take().unwrap()).lines());
    let mut wait_for = |text: &str| output.by_ref().map(Result::unwrap).find(|line| line.contains(text)).unwrap();
    let invitation = wait_for("classwalk --pid");
    let target = invitation.split_once("classwalk ").unwrap().1.to_owned();
    let defined = || {
        let records = site.run(&format!("loaded com.example {target} --json")).records();
        let row = |it: &serde_json::Value| format!("{} {} {}", it["name"], it["loader"], site.short(&it["root"]));
        let mut rows: Vec<String> = records.iter().map(|record| row(record).replace('"', "")).collect();
        rows.sort();
        rows
    };
    let by_the_student = |class: &str| format!("com.example.{class} FolderLoader:plugin plugin");
    assert_eq!(defined(), ["Hello"].map(by_the_student));

    writeln!(input, "com.example.Hammer\ncom.example.Shared").unwrap();
    wait_for("Shared: defined by your loader");
    assert_eq!(defined(), ["Hammer", "Hello", "Shared", "Tool"].map(by_the_student));
    drop(input);
    assert!(jvm.wait().unwrap().success());
}
