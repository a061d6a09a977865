//! Broken and hostile files give an answer and a named problem.

use crate::assert_has;
use crate::support::Site;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

const GOOD: &str = "jar good.jar\n  class a.Good\njar cut.jar\n  class a.Cut\n";

fn problem_of(site: &Site, root: &str) -> String {
    let reply = site.run(&format!("tree {root} good.jar --json --jdk none"));
    let roots = &reply.records()[2]["roots"];
    assert_eq!(roots[1]["classes"], 1, "the rest still loads");
    assert_has(&reply.err, &[root]);
    roots[0]["problem"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_broken_jar_is_named_with_its_cause_and_makes_walks_uncertain() {
    let site = Site::new(GOOD);
    site.write("empty.jar", "");
    site.write("html.jar", "<!DOCTYPE html><html>404</html>");
    site.write("pom.jar", "<project><modelVersion>4.0.0</modelVersion></project>");
    assert_eq!(problem_of(&site, "pom.jar"), "not a zip file: a Maven POM");
    site.rewrite("cut.jar", |bytes| bytes.truncate(bytes.len() / 2));
    for (root, cause) in
        [("empty.jar", "empty"), ("html.jar", "HTML"), ("cut.jar", "cut short"), ("absent.jar", "no such file")]
    {
        assert_has(&problem_of(&site, root), &[cause]);
    }
    for (path, certain) in [("cut.jar good.jar", false), ("good.jar cut.jar", true), ("absent.jar good.jar", true)] {
        assert_eq!(site.run(&format!("which a.Good {path} --json")).records()[0]["certain"], certain, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn special_files_and_links_never_hang() {
    let site = Site::new(&format!("{GOOD}folder tree\n  class a.InTree"));
    assert!(site.command("/usr/bin/env").args(["mkfifo", "pipe.jar", "tree/a/Pipe.class"]).status().unwrap().success());
    site.link("dangling.jar", "nowhere.jar");
    site.link("loop.jar", "loop.jar");
    site.link("tree/a/up", "tree");
    for (root, cause) in [("pipe.jar", "not a regular file"), ("dangling.jar", "link"), ("loop.jar", "link")] {
        assert_has(&problem_of(&site, root), &[cause]);
    }
    assert_eq!(site.run("which a.InTree tree").status, 0);
    assert_eq!(site.run("which a.Pipe tree").status, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_kernels_folders_are_not_scanned() {
    let site = Site::new("folder tree\n  class a.InTree\nfile elsewhere/status\n  | text");
    site.link("tree/kernel", "/proc/self/fdinfo");
    site.link("tree/ordinary", "elsewhere");
    let status_of = |name: &str| site.run(&format!("which --resource {name} tree")).status;
    assert_eq!((status_of("ordinary/status"), status_of("kernel/0")), (0, 1));
}

#[test]
fn cycles_end() {
    let site = Site::new(
        "jar a.jar\n manifest Class-Path: b.jar\n class a.Egg extends a.Hen\njar b.jar\n manifest Class-Path: a.jar\n class a.Hen extends a.Egg",
    );
    assert_eq!(site.run("tree a.jar --json").records()[2]["roots"].as_array().unwrap().len(), 2);
    assert_eq!(site.run("which a.Egg a.jar --json").records()[0]["error"], "ClassCircularityError");
    assert_has(&site.run("check a.jar").out, &["its own supertype"]);
}

#[test]
fn zip64_and_a_launch_script_read_as_usual() {
    let site = Site::new(&format!("{GOOD}class a.Big"));
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..66_000).for_each(|number| writer.start_file(number.to_string(), stored).unwrap());
    writer.start_file("a/Big.class", stored.large_file(true)).unwrap();
    writer.write_all(&std::fs::read(site.root.join("a/Big.class")).unwrap()).unwrap();
    site.write("big.jar", writer.finish().unwrap().into_inner());
    site.rewrite("good.jar", |bytes| drop(bytes.splice(0..0, *b"#!/bin/sh\nexit\n")));
    assert_eq!((site.run("which a.Big big.jar").status, site.run("which a.Good good.jar").status), (0, 0));
}

#[test]
fn a_comment_may_hold_the_end_records_signature() {
    let record = |rest: &[u8]| [b"PK\x05\x06", rest].concat();
    for comment in [record(b""), record(b" and some more words, then the end"), record(&[0; 19]), record(&[0xff; 2000])]
    {
        let site = Site::new(GOOD);
        site.rewrite("good.jar", |bytes| {
            bytes.truncate(bytes.len() - 2);
            bytes.extend((comment.len() as u16).to_le_bytes().iter().chain(&comment));
        });
        assert_eq!(site.run("which a.Good good.jar --jdk none").status, 0, "{comment:?}");
    }
}

#[test]
fn a_target_in_place_of_a_name_is_wrong_usage() {
    let site = Site::new("jar old/lib/a.jar\n class a.A\njar new/lib/a.jar\n class a.A\n class old\n");
    for line in ["diff old/lib new/lib", "diff old/lib/a.jar new/lib", "which old/lib/ new/lib", "cat old/lib new/lib"]
    {
        let reply = site.run(line);
        assert_eq!(reply.status, 2, "{line}");
        assert_has(&reply.err, &["the name of a class or resource is expected here"]);
    }
    assert_eq!(site.run("which old new/lib").status, 0, "a class may be named as a folder is");
    assert_eq!(site.run("which --resource old/lib new/lib").status, 1);
}

#[test]
fn an_entry_past_the_limit_is_refused() {
    let site = Site::new("");
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("a/Bomb.class", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    (0..65).for_each(|_| writer.write_all(&vec![0; 1 << 20]).unwrap());
    site.write("bomb.jar", writer.finish().unwrap().into_inner());
    assert_has(&site.run("which a.Bomb bomb.jar").out, &["limit of 64 MiB", "uncertain"]);
}

#[test]
fn a_jar_with_a_huge_manifest_is_skipped_as_by_the_jvm() {
    let site = Site::new(GOOD).on_model(17);
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    writer.write_all(&b"A: b\n".repeat(3_200_001)).unwrap();
    site.write("huge.jar", writer.finish().unwrap().into_inner());
    assert_has(&site.run("tree huge.jar good.jar").err, &["huge.jar: the JVM skips it", "limit of 16000000 bytes"]);
}

#[test]
fn control_characters_in_names_stay_text() {
    let site = Site::new(
        "jar a.jar\n class a.Evil\u{1b}[31m\u{9b}\u{202e}X\n file b\u{1b}]0;x\u{7}.txt\n  | \u{1b}[2Jone\njar b.jar\n file b\u{1b}]0;x\u{7}.txt\n  | two",
    );
    for command in [
        "find Evil",
        "find Evil --json",
        "dups --all",
        "dups --json",
        "diff 'b\u{1b}]0;x\u{7}.txt'",
        "which 'x\u{1b}c'",
        "tree --from '\u{1b}c'",
    ] {
        let reply = site.run(&format!("{command} a.jar b.jar --jdk none"));
        let written = reply.out + &reply.err;
        assert!(
            written.contains("1b") && !written.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']),
            "{command}: {written:?}"
        );
    }
}

#[test]
fn a_mistake_in_a_loader_tree_is_named() {
    let site = Site::new(GOOD);
    for (text, message) in [
        ("format = 1\n\nclasspath = []", "line 3: unknown field `classpath`"),
        ("[[loader]]\nname = 'a'\npolcy = 'x'", "`polcy`"),
        ("format = 2\nnew-key = 1", "format 2"),
        ("[[loader]]\nname = 'a'\nparent = 'b'", "no loader has that name"),
        ("[[loader]]\nname = 'a'\nparent = 'a'", "cycle"),
    ] {
        site.write("classwalk.toml", text);
        let reply = site.run("tree");
        assert_eq!(reply.status, 2);
        assert_has(&reply.err, &["classwalk.toml", message]);
    }
}

#[test]
fn a_loader_tree_reads_the_same_however_it_was_saved() {
    let (site, text) =
        (Site::new(GOOD), "format = 1\n[[loader]]\nname = 'p'\npolicy = 'Child_First'\nroots = ['good.jar']\n");
    let in_utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in
        [text.into(), text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{text}").into_bytes(), in_utf16]
    {
        site.write("classwalk.toml", saved);
        assert_eq!(site.run("tree --json").records()[3]["policy"], "child-first");
    }
}

#[test]
fn bad_tomcat_files_are_named_with_their_line_and_the_rest_loads() {
    let deep = "<a>".repeat(100_000);
    let entity = "<!DOCTYPE Context [<!ENTITY x SYSTEM 'file:../secret'>]>\n<Context docBase='&x;'/>";
    for (file, text, message) in [
        ("conf/server.xml", "<Server>\n<Service>\n</Server>", "line 3"),
        ("conf/server.xml", &deep, "server.xml"),
        ("conf/Catalina/localhost/bad.xml", "\n<Context", "line"),
        ("conf/Catalina/localhost/bad.xml", entity, "bad.xml"),
        ("conf/catalina.properties", "\ncommon.loader=\\u12", "line 2"),
        ("conf/catalina.properties", "common.loader=${no.such}/lib", "${no.such}"),
    ] {
        let site = Site::new(&crate::layouts::tomcat("10.1.0.0", "folder webapps/shop/WEB-INF/classes\n class a.Shop"));
        site.write("secret", "s3cret");
        site.write(&format!("tomcat/{file}"), text);
        let reply = site.run("tree tomcat");
        assert_has(&reply.out, &["webapp:/shop"]);
        assert_has(&reply.err, &[message]);
        assert!(!(reply.out + &reply.err).contains("s3cret"));
    }
}
