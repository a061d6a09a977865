//! The explorer follows a real JVM, in a pseudo-terminal.

use crate::jvm::jdk;
use crate::pty::Session;
use crate::support::{Site, finish};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

#[test]
#[ignore = "needs JDK 17"]
fn follow_shows_a_loader_come_grow_and_go_and_then_the_end_of_the_process() {
    let site = Site::new("jar plugin.jar\n class p.First\n class p.Second\n class p.Idle");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/java/Reloading.java");
    let compiled = finish(site.command(jdk(17).join("bin/javac")).args(["-d", "classes"]).arg(source), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    let mut java = site.command(jdk(17).join("bin/java"));
    java.args(["-XX:+UseSerialGC", "-cp", "classes", "Reloading"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut jvm = java.spawn().unwrap();
    BufReader::new(jvm.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let mut requests = jvm.stdin.take().unwrap();

    let mut explorer = Session::start(&["--pid", &jvm.id().to_string()], &[]);
    explorer.press("", "● live");
    explorer.press("1F", "▶ following");
    let wait_for_row = |explorer: &mut Session, parts: [&str; 2]| {
        let has_all = |row: &str| parts.iter().all(|part| row.contains(part));
        explorer.until(|explorer| explorer.parser.screen().contents().lines().any(has_all));
    };
    for (class, share) in [("p.First", "1/3"), ("p.Second", "2/3")] {
        writeln!(requests, "{class}").unwrap();
        wait_for_row(&mut explorer, ["+ URLClass", share]);
    }

    std::fs::remove_file(site.root.join("plugin.jar")).unwrap();
    explorer.press("G", "! plugin.jar");
    explorer.press("l", "! deleted from disk");

    writeln!(requests, "unload").unwrap();
    wait_for_row(&mut explorer, ["- URLClass", "unloaded"]);

    let is_silent = (0..20).any(|_| explorer.is_silent_for(Duration::from_secs(6)));
    assert!(is_silent, "a read that finds no change must send nothing");

    drop(requests);
    jvm.wait().unwrap();
    explorer.press("", "the process has ended");
    explorer.press("", "○ ended");
    assert!(explorer.parser.screen().contents().contains("- URLClass"), "the last state is kept");
}
