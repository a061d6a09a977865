//! "Is Log4j anywhere?": `inventory` searches all of a target, and says no only if it could.

use crate::assert_has;
use crate::images::{APP, files, gzip, saved, tar_of, zstd};
use crate::inventory::rows;
use crate::layouts::tomcat;
use crate::support::Site;
use classwalk::internals::{File, archive};
use serde_json::json;

const CLASSES: &str = "class org.apache.logging.log4j.core.LoggerContext";
const METADATA: &str = "maven org.apache.logging.log4j:log4j-core:2.14.1";
const JAR: &str = "log4j-core-2.14.1.jar";

fn log4j() -> Vec<u8> {
    archive(&files(&format!("{METADATA}\n{CLASSES}"))).unwrap()
}

/// Log4j inside the archives of a path such as `a.ear!/b.war!/c.jar`, each of the kind that its name says.
fn wrapped(path: &str) -> File {
    let Some((outer, inner)) = path.split_once("!/") else { return File::new(path, log4j()) };
    let members = [wrapped(inner)];
    let bytes = match outer.rsplit('.').next() {
        Some("tar") => tar_of(&members),
        Some("gz" | "layer") => gzip(&tar_of(&members)),
        Some("zst") => zstd(&tar_of(&members)),
        _ => archive(&members).unwrap(),
    };
    File::new(outer, bytes)
}

fn found(site: &Site, target: &str) -> Vec<String> {
    rows(site, &format!("--match 'log4j-core<2.17' {target} --jdk none"))
}

fn off_path(path: &str) -> String {
    format!("{path} log4j-core 2.14.1 jar off-path")
}

#[test]
fn a_copy_is_found_in_any_archive_below_a_folder() {
    for path in [
        "shop.war!/WEB-INF/lib/l.jar",
        "apps/shop.ear!/shop.war!/WEB-INF/lib/l.jar",
        "service.jar!/BOOT-INF/lib/l.jar",
        "plain.jar!/resources/l.jar",
        "plugins/git.hpi!/WEB-INF/lib/l.jar",
        "flow.nar!/META-INF/bundled-dependencies/l.jar",
        "backup.tar.gz!/opt/shop.zip!/lib.tar.zst!/l.JAR",
        "old.tar!/.hidden/bundleFile",
        "blobs/abc.layer!/l.jar",
        ".trash/l.jar.bak",
        "no-extension",
    ] {
        for neighbours in ["", "jar srv/other.jar\n class a.A"] {
            let (site, path) = (Site::new(neighbours), format!("srv/{path}"));
            site.put(vec![wrapped(&path)]);
            // A WAR or a plugin in a folder holds candidates for a loader that is not modelled, which have no state.
            let rows = found(&site, "srv");
            let is_a_candidate = rows == [format!("{path} log4j-core 2.14.1 jar -")];
            assert!(is_a_candidate || rows == [off_path(&path)], "{path}: {rows:?}");
            assert_eq!(site.run("inventory --match 'log4j-core>=2.17' srv --jdk none").status, 1, "{path}");
        }
    }
}

#[test]
fn a_war_that_starts_with_a_launch_script_is_opened() {
    let site = Site::new("");
    let war = wrapped("shop.war!/WEB-INF/lib/l.jar").bytes;
    site.write("srv/shop.war", [&b"#!/bin/sh\nexec java -jar $0\n"[..], &war].concat());
    assert_eq!(found(&site, "srv"), ["srv/shop.war!/WEB-INF/lib/l.jar log4j-core 2.14.1 jar -"]);
}

#[test]
fn unpacked_and_renamed_copies_are_found() {
    let site = Site::new(&format!(
        "jar srv/logging-5.0.jar\n {CLASSES}\n\
         jar srv/shop.war.old\n folder WEB-INF/classes\n  {CLASSES}\n\
         folder srv/work/unpacked\n {METADATA}\n {CLASSES}"
    ));
    let expected = [
        "srv/logging-5.0.jar logging 5.0 jar wins",
        "srv/shop.war.old!/WEB-INF/classes log4j-core - embedded off-path",
        "srv/work/unpacked log4j-core 2.14.1 embedded off-path",
    ];
    assert_eq!(found(&site, "srv"), expected);
    assert_eq!(found(&site, "--cp srv/work/unpacked"), ["srv/work/unpacked log4j-core 2.14.1 embedded wins"]);
    let text = site.run("inventory --match 'log4j-core>=2.17' srv --jdk none").out;
    assert_has(&text, &["has the classes of log4j-core", "2 copies of unknown version"]);
}

#[test]
fn all_of_a_server_and_of_an_image_is_searched() {
    let site = Site::new(&tomcat("10.1.0.0", "")).on_model(17);
    let [deployed, spare] = ["tomcat/webapps/shop.war!/WEB-INF/lib/l.jar", "tomcat/temp/l.jar"];
    site.put(vec![wrapped(deployed), wrapped(spare)]);
    assert_eq!(found(&site, "tomcat"), [format!("{deployed} log4j-core 2.14.1 jar wins"), off_path(spare)]);
    assert_eq!(found(&site, "tomcat --without shop.war!/WEB-INF/lib/l.jar"), [off_path(spare)]);

    let layers =
        [files(APP), vec![wrapped("opt/a.ear!/l.jar"), wrapped("tmp/l.jar")], vec![File::new("tmp/.wh.l.jar", "")]];
    for (command, layers) in [(json!(["java", "-jar", "/app/shop.jar"]), &layers[..]), (json!(["serve"]), &layers[1..])]
    {
        site.write("image.tar", saved(json!({ "Cmd": command }), layers));
        assert_eq!(found(&site, "image.tar"), [off_path("/opt/a.ear!/l.jar")], "{command}");
        assert_eq!(site.run("inventory --match guava image.tar").status, 1, "{command}");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_never_above_the_target() {
    let site = Site::new("jar srv/a.jar\n class a.A");
    site.put(vec![wrapped("releases/7/shop.tar!/l.jar"), wrapped("elsewhere/old.tar!/l.jar")]);
    for (link, to) in [("srv/current", "releases/7"), ("srv/again", "releases/7"), ("srv/up", ""), ("srv/gone", "no")] {
        site.link(link, to);
    }
    assert_eq!(found(&site, "srv"), [off_path("releases/7/shop.tar!/l.jar")]);
}

#[test]
fn no_match_with_something_left_unopened_is_no_answer() {
    let war = wrapped(&format!("a.war!/{JAR}")).bytes;
    let many = |bytes: &[u8]| archive(&Vec::from_iter((0..70).map(|n| File::new(format!("{n}.zip"), bytes)))).unwrap();
    for (file, named, reason) in [
        (File::new("cut.war", &war[..war.len() - 30]), "cut.war", "cut short"),
        (File::new("b.jar", archive(&[File::new("in.war", "<html>")]).unwrap()), "in.war", "not a zip"),
        (File::new("a.tar.xz", &b"\xfd7zXZ\0"[..]), "a.tar.xz", "xz and bzip2"),
        (File::new("a.jar.gz", gzip(&log4j())), "a.jar.gz", "compressed by gzip"),
        (wrapped(&format!("{}{JAR}", "a.zip!/".repeat(9))), JAR, "nested in more than 8 archives"),
        (File::new("bomb.jar", many(&many(&archive(&[]).unwrap()))), "bomb.jar", "it unpacks to more than 256 MiB"),
    ] {
        let site = Site::new("jar srv/a.jar\n class a.A\nfile srv/a.jar.sha1\n | 0\nfile srv/._a.war\n | x");
        site.write("srv/app.log.gz", gzip(b"text"));
        assert_eq!(site.run("inventory --match log4j srv --jdk none").status, 1);
        site.write(&format!("srv/{}", file.path), file.bytes);
        let reply = site.run("inventory --match log4j srv --jdk none");
        assert_eq!(reply.status, 2, "{named}");
        assert_has(&reply.err, &["in what could be read", "not searched", named, reason]);
        let reply = site.run("inventory --match a.jar srv --jdk none");
        assert_eq!(reply.status, 0, "{named}");
        assert_has(&reply.err, &[named, reason]);
    }
}

#[test]
fn a_capture_does_not_answer_for_what_it_did_not_record() {
    let site = Site::new("jar srv/a.jar\n class a.A");
    site.put(vec![wrapped("srv/shop.tar!/l.jar")]);
    assert_eq!(site.run("capture -o it.classwalk srv --jdk none").status, 0);
    let reply = site.run("inventory --match log4j it.classwalk");
    assert_eq!(reply.status, 2);
    assert_has(&reply.err, &["a capture does not record"]);
}
