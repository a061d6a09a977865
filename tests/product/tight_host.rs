//! Beside production: little memory, few threads and descriptors, no permission, and files that change.

use crate::assert_has;
use crate::support::{BINARY, Reply, Site, finish, words};
use classwalk::internals::{Explorer, JdkChoice, Request, Start, Target};
use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const NOBODY: u32 = 65534;
const BROKEN: &str = "jar lib/a.jar\n class a.Child extends a.Gone\njar lib/b.jar\n class b.Fine";

fn limited(site: &Site, program: &str, limit: &str, line: &str) -> Command {
    let mut command = site.command("/bin/bash");
    command.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "bash", program]).args(words(line));
    command
}

fn run_limited(site: &Site, limit: &str, line: &str) -> Reply {
    finish(&mut limited(site, BINARY, limit, line), "")
}

/// Root may read everything and start any number of threads, so it gives way to a user who may not.
fn run_unprivileged(site: &Site, limit: &str, line: &str) -> Reply {
    let copy = site.root.join("classwalk");
    if !copy.exists() {
        // By another process: a descriptor for writing that one of our children inherited would keep it from running.
        assert!(Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success());
    }
    allow(site, "", 0o755);
    let mut command = limited(site, "./classwalk", limit, line);
    if site.root.metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    finish(&mut command, "")
}

fn allow(site: &Site, path: &str, mode: u32) {
    fs::set_permissions(site.root.join(path), Permissions::from_mode(mode)).unwrap();
}

fn read(site: &Site, path: &str) -> Vec<u8> {
    fs::read(site.root.join(path)).unwrap()
}

#[test]
fn a_file_of_another_kind_is_never_overwritten() {
    let site = Site::new(BROKEN).on_model(17);
    site.write("classwalk.toml", "format = 1\n");
    site.write("notes.txt", "keep me");
    site.link("link.toml", "lib/a.jar");
    for file in ["lib/a.jar", "classwalk.toml", "notes.txt", "link.toml"] {
        let before = read(&site, file);
        let reply = site.run(&format!("check --write-baseline {file} lib/b.jar"));
        assert_eq!((reply.status, read(&site, file)), (2, before), "{file}");
        assert_has(&reply.err, &[&format!("will not overwrite {file}"), "not a baseline"]);
    }
    assert_has(&site.run("check --write-baseline lib lib").err, &["will not overwrite lib"]);
    assert_has(&site.run("check --write-baseline no/such.toml lib").err, &["cannot write no/such.toml"]);
}

#[test]
fn a_baseline_is_replaced_through_its_link_and_keeps_its_permissions() {
    let site = Site::new(BROKEN).on_model(17);
    site.link("link.toml", "kept.toml");
    for old in ["", "format = 1\r\n[accepted]\r\n", "format = 1\n<<<<<<< ours\n[accepted]\n"] {
        site.write("kept.toml", old);
        allow(&site, "kept.toml", 0o640);
        assert_eq!(site.run("check --write-baseline link.toml lib").status, 0, "{old}");
        assert_has(&String::from_utf8(read(&site, "kept.toml")).unwrap(), &["a.Gone"]);
        assert_eq!(site.root.join("kept.toml").metadata().unwrap().mode() & 0o777, 0o640);
    }
    assert_has(&site.run("check --write-baseline /dev/stdout lib").out, &["[accepted]"]);
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let classes: String = (0..80).map(|n| format!(" class a.C{n} extends package{n}.QuiteAbsent\n")).collect();
    let site = Site::new(&format!("jar app.jar\n{classes}")).on_model(17);
    site.write("out/baseline.toml", "format = 1\n[accepted]\n");
    let reply = run_limited(&site, "-f 1", "check --write-baseline out/baseline.toml app.jar");
    assert_has(&reply.err, &["cannot write out/baseline.toml"]);
    assert_eq!((reply.status, read(&site, "out/baseline.toml")), (2, b"format = 1\n[accepted]\n".to_vec()));
    assert_eq!(site.root.join("out").read_dir().unwrap().count(), 1);
}

#[test]
fn running_out_of_memory_is_said() {
    let site = Site::new("");
    fs::File::create(site.root.join("huge")).unwrap().set_len(60 << 20).unwrap();
    let reply = run_limited(&site, "-d 50000", "tree --cp @huge");
    assert_eq!(reply.status, 2);
    assert_has(&reply.err, &["error: out of memory", "ulimit"]);
}

#[test]
fn the_answer_is_whole_with_few_descriptors_or_threads() {
    let jars: String =
        (0..150).map(|n| format!("jar lib/{n}.jar\n class a.C{n} extends a.C{}\n", n / 2 + 100)).collect();
    let mut site = Site::new(&jars).on_model(17);
    site.set("RAYON_NUM_THREADS", "64");
    let whole = site.run("check lib --json");
    assert!(!whole.records().is_empty());
    for limit in ["-n 64", "-n 10", "-v 524288", "-u 1"] {
        let reply = run_unprivileged(&site, limit, "check lib --json");
        assert_eq!((reply.status, &reply.err, &reply.out), (whole.status, &whole.err, &whole.out), "ulimit {limit}");
    }
}

#[test]
fn what_may_not_be_read_is_never_taken_for_absent() {
    let webapp = "jar webapps/a/WEB-INF/lib/own.jar\n class a.Shared\njar lib/common.jar\n class a.Shared\n\
                  file conf/Catalina/localhost/a.xml\n | <Context/>\nfile bin/setenv.sh\n | CLASSPATH=";
    let site = Site::new(&crate::layouts::tomcat("10.1.0.0", webapp)).on_model(17);
    let ask = || run_unprivileged(&site, "-c 0", "which a.Shared tomcat --json");
    assert_eq!(ask().records()[0]["certain"], true);
    let closed =
        ["webapps", "webapps/a", "webapps/a/WEB-INF", "webapps/a/WEB-INF/lib", "conf/Catalina", "bin/setenv.sh"];
    for (path, mode) in closed.map(|path| (path, 0)).into_iter().chain([("webapps/a/WEB-INF/lib", 0o444)]) {
        let path = format!("tomcat/{path}");
        allow(&site, &path, mode);
        let reply = ask();
        allow(&site, &path, 0o755);
        assert_has(&reply.err, &[&path, "permission"]);
        assert!(reply.records().iter().all(|answer| answer["certain"] == false), "{path}: {}", reply.out);
    }
}

#[test]
fn a_closed_part_of_a_class_folder_makes_a_miss_uncertain() {
    let site = Site::new("folder classes\n class a.Open\n class b.Shut").on_model(17);
    for mode in [0, 0o444] {
        allow(&site, "classes/b", mode);
        let reply = run_unprivileged(&site, "-c 0", "which b.Shut --cp classes --json");
        allow(&site, "classes/b", 0o755);
        assert_has(&reply.err, &["classes/b", "permission denied"]);
        assert_eq!(reply.records()[0]["certain"], false);
    }
}

#[test]
fn files_that_change_during_a_run_give_no_findings() {
    for change in [|site: &Site| site.write("lib/b.jar", "cut"), |site: &Site| site.add("jar lib/b.jar\n class c.D")] {
        let site = Site::new(BROKEN).on_model(17);
        let mut command = site.command(BINARY);
        command.args(words("check lib absent.jar --baseline -"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The warning about the absent jar follows the scan, and the analysis waits for the baseline.
        let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut said).unwrap();
        change(&site);
        child.stdin.take().unwrap().write_all(b"format = 1").unwrap();
        stderr.read_to_string(&mut said).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_has(&said, &["files changed while they were being read", "lib/b.jar"]);
        assert_eq!((output.status.code(), output.stdout), (Some(2), Vec::new()));
    }
}

#[test]
fn the_explorer_names_a_jar_that_changed_before_its_analysis() {
    let site = Site::new(BROKEN);
    let target = Target::Paths(vec![site.root.join("lib")]);
    let request = Request { target, jdk: JdkChoice::None, ..Request::default() };
    let mut explorer = Explorer::unsettled(Start::Target(Box::new(request)), (80, 24));
    explorer.settle_all_but_the_analysis();
    site.write("lib/b.jar", "cut");
    explorer.settle();
    assert_has(&explorer.screen(), &["changed since the scan", "b.jar"]);
}
