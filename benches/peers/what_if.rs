//! Simulated changes on Spark, each beside a whole `check`.

use crate::corpus::in_target;
use crate::explorer::OnTerminal;
use crate::measure::{Sample, call, in_turns, process};
use crate::{BINARY, Table};
use classwalk::internals::{Explorer, JdkChoice, Request, Start, Target, World, linked_twice};
use std::cell::Cell;

const DROPPED: &str = "guava-14.0.1.jar";
const REPLACED: &str = "jackson-databind-2.15.2.jar";

fn path(in_needs: &str) -> String {
    in_target("needs").join(in_needs).display().to_string()
}

fn check(more: &[&str]) -> Sample {
    process(&[&[BINARY, "check", &path("spark/jars"), "--jdk", &path("jdk17")], more].concat(), None)
}

/// Until the help appears, when its key follows ten removals.
fn keys_after_ten_drops() -> Sample {
    let mut explorer = OnTerminal::start(&[&path("spark/jars"), "--jdk", &path("jdk17")]);
    explorer.press("", "to check");
    explorer.press("5", "Fix");
    explorer.press("1lj", "remove");
    explorer.press("xxxxxxxxxx?", "Help")
}

pub fn in_the_explorer(table: &Table) {
    let (target, jdk) = (Target::Paths(vec![path("spark/jars").into()]), JdkChoice::Home(path("jdk17").into()));
    let request = Request { target, jdk, ..Request::default() };
    let world = World::load(&request, &request.library()).unwrap();
    let changes = linked_twice(&world, |edit| edit.contains(DROPPED) || edit.contains("hive-common"));
    assert!(changes.len() > 1 && changes.iter().all(|it| it.incremental.as_ref() == Some(&it.afresh)), "the links");

    let mut explorer = Explorer::new(Start::Target(Box::new(request)), (160, 50));
    explorer.press("5");
    let findings = Cell::new(Sample::default());
    let mut references = || {
        explorer.press(&format!("1/{DROPPED}<Enter>"));
        let references = call(|| explorer.type_ahead("x").settle_until("new unresolved references").screen());
        let rest = call(|| explorer.settle_until("✗ breaks").screen());
        findings.set(Sample { time: references.time + rest.time, ..rest });
        explorer.press("u");
        references
    };
    let [references, findings, keys, check] =
        in_turns([&mut references, &mut || findings.take(), &mut keys_after_ten_drops, &mut || check(&[])]);
    for (work, sample) in [
        ("a key after ten what-ifs", keys),
        ("removing Guava: the broken references", references),
        ("removing Guava: the findings", findings),
    ] {
        table.work_row(work, "1×", &sample, ("`check`", &check));
    }
}

pub fn replace(table: &Table) {
    let replacement = format!("{REPLACED}={}", path("libraries/jackson-databind-2.19.2.jar"));
    let [replaced, plain] = in_turns([&mut || check(&["--replace", &replacement]), &mut || check(&[])]);
    assert!(replaced.output.starts_with("what if:"));
    table.peer_row("check --replace", "1×", &replaced, ("`check`", &plain));
}
