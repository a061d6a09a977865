//! Spring Boot's real 2.2 launchers, packed and exploded.

use crate::compare::{Tally, as_target, questions_about};
use crate::jvm::{Jvm, files_in, jdk, need, probed};
use crate::support::{Site, words};
use classwalk::internals::{File, archive, build};

fn scenario(launcher: &str, top: &str) -> String {
    let contents = |own: &str| format!("  class own.{own}\n  class p.Same\n  file same.txt\n");
    let jar = |path: &str, own| format!("jar {top}/{path}\n{}", contents(own));
    let parts = [
        format!("manifest Main-Class: org.springframework.boot.loader.{launcher}\nmanifest Start-Class: probe.Probe\n"),
        "manifest Spring-Boot-Version: 2.2.0.M2\nclass own.Outer\n".to_owned(),
        jar("lib/zeta.jar", "Zeta")
            + "  manifest Class-Path: ../named.jar\n  manifest Multi-Release: true\n  folder META-INF/versions/11\n    class own.Versioned\n",
        format!("folder {top}/classes\n{}  class own.Outer\n", contents("Classes")),
        jar("lib/alpha.jar", "Alpha"),
        jar("lib-provided/provided.jar", "Provided"),
        jar("named.jar", "Named"),
    ];
    parts.concat()
}

fn with_launcher(scenario: &str) -> Vec<File> {
    let launcher = files_in(&need("boot")).into_iter().filter(|file| file.path.starts_with("org/"));
    build(scenario).unwrap().into_iter().chain(launcher).collect()
}

#[test]
#[ignore = "needs Spring Boot's launcher and real JDKs"]
fn each_launcher_agrees_packed_and_exploded() {
    let mut tally = Tally::default();
    for (launcher, top, file) in [
        ("JarLauncher", "BOOT-INF", "app.jar"),
        ("WarLauncher", "WEB-INF", "app.war"),
        ("PropertiesLauncher", "BOOT-INF", "app.jar"),
    ] {
        let (text, extra) = (
            scenario(launcher, top),
            "folder extra\n  class own.Extra\n  jar b.jar\n    class p.Same\n  jar a.jar\n    class p.Same\n",
        );
        let mut site = Site::new(extra);
        site.write(file, archive(&with_launcher(&text)).unwrap());
        with_launcher(&text).into_iter().for_each(|part| site.write(&format!("exploded/{}", part.path), part.bytes));
        site.set("LOADER_PATH", "extra");
        let questions = questions_about(&(text + extra), &["spring-boot"]);
        let exploded = format!("-cp exploded org.springframework.boot.loader.{launcher} spring-boot");
        for release in [8, 17] {
            for (target, options) in [(file, format!("-jar {file} spring-boot")), ("exploded", exploded.clone())] {
                let command = probed(release, "main", &options);
                let jvm = Jvm::start(&site, &command, &questions);
                for target in [
                    as_target(&command),
                    words(&format!("{target} --jdk {}", jdk(release).display())),
                    words(&format!("--pid {}", jvm.pid())),
                ] {
                    tally.compare(
                        &format!("{launcher} on Java {release}, {target:?}"),
                        &site,
                        &target,
                        &questions,
                        &jvm,
                    );
                }
            }
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Spring Boot");
}

#[test]
#[ignore = "needs Spring Boot's launcher and JDK 17"]
fn a_compressed_nested_jar_stops_this_launcher() {
    let site = Site::new("");
    site.write(
        "app.jar",
        archive(&with_launcher(&scenario("JarLauncher", "BOOT-INF").replace("alpha.jar", "alpha.jar compressed")))
            .unwrap(),
    );
    let command = probed(17, "main", "-jar app.jar spring-boot");
    assert!(Jvm::start(&site, &command, &[]).log.contains("BOOT-INF/lib/alpha.jar"));
    let reply = site.run_words(&[words("check"), as_target(&command)].concat(), "");
    assert!(
        reply.status == 1 && reply.out.contains("would not start") && reply.out.contains("alpha.jar"),
        "{}",
        reply.out
    );
}
