//! Spring Boot's real launchers: on applications that its own plugin built, and on archives made to test a rule.

use crate::compare::{Tally, as_target, questions_about, questions_on_jars};
use crate::jvm::{Jvm, Question, jdk, need, probed};
use crate::support::{Site, finish, words};
use classwalk::internals::{File, archive, build};
use std::io::Read;

const VERSIONS: [&str; 3] = ["2.7.18", "3.5.16", "4.0.7"];
const LOADER: &str = "spring-boot";

fn launcher_class(version: &str, launcher: &str) -> String {
    format!("org.springframework.boot.loader.{}{launcher}", if version.starts_with('2') { "" } else { "launch." })
}

fn built_jar(version: &str) -> Vec<u8> {
    std::fs::read(need(&format!("boot-{version}")).join("shop.jar")).unwrap()
}

fn entries(jar: &[u8]) -> Vec<File> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(jar)).unwrap();
    let mut files = Vec::new();
    for at in 0..zip.len() {
        let (mut entry, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        files.extend(entry.is_file().then(|| File::new(entry.name().unwrap(), bytes)));
    }
    files
}

/// The files of a scenario behind a manifest for this launcher, with the launcher's classes.
fn application(version: &str, launcher: &str, scenario: &str) -> Vec<File> {
    let manifest = format!(
        "manifest Main-Class: {}\nmanifest Spring-Boot-Version: {version}\nmanifest Start-Class: {}\n",
        launcher_class(version, launcher),
        if scenario.contains("class p.Main") { "p.Main" } else { "probe.Probe" }
    );
    let is_launchers = |file: &File| file.path.starts_with("org/") || file.path.starts_with("META-INF/services/");
    let own = build(&(manifest + scenario)).unwrap();
    own.into_iter().chain(entries(&built_jar(version)).into_iter().filter(is_launchers)).collect()
}

fn unpack(site: &Site, folder: &str, files: Vec<File>) {
    files.into_iter().for_each(|file| site.write(&format!("{folder}/{}", file.path), file.bytes));
}

/// Starts the JVM, and compares it with its command line, its process, and `target` if that is not empty.
fn compare(tally: &mut Tally, site: &Site, options: &str, target: &str, questions: &[Question]) {
    let command = probed(17, "main", &format!("-Djava.io.tmpdir=tmp {options} {}", questions[0].from));
    site.write("tmp/empty", "");
    let jvm = Jvm::start(site, &command, questions);
    let unpacked = std::fs::read_dir(site.root.join("tmp")).unwrap().map(|entry| entry.unwrap().path());
    tally.copies = unpacked.map(|copy| (copy, format!("{}/{target}!/BOOT-INF/lib", site.root.display()))).collect();
    let by_path = (!target.is_empty()).then(|| words(&format!("{target} --jdk {}", jdk(17).display())));
    for target in [as_target(&command), words(&format!("--pid {}", jvm.pid()))].into_iter().chain(by_path) {
        tally.compare(&format!("{options}, as {}", target[0]), site, &target, questions, &jvm);
    }
}

#[test]
#[ignore = "needs Spring Boot and JDK 17"]
fn what_boots_plugin_builds_agrees_packed_exploded_and_extracted() {
    let mut tally = Tally::default();
    for version in VERSIONS {
        let site = Site::new("");
        site.write("shop.jar", built_jar(version));
        unpack(&site, "exploded", entries(&built_jar(version)));
        let questions = |from| questions_on_jars(&site.root.join("exploded/BOOT-INF/lib"), 40, &[from]);
        let launcher = launcher_class(version, "JarLauncher");
        compare(&mut tally, &site, "-jar shop.jar", "shop.jar", &questions(LOADER));
        compare(&mut tally, &site, &format!("-cp exploded {launcher}"), "exploded", &questions(LOADER));

        let java = |options: &str| finish(site.command(jdk(17).join("bin/java")).args(words(options)), "");
        if !version.starts_with('2') {
            assert_eq!(java("-Djarmode=tools -jar shop.jar extract --destination extracted").status, 0);
            compare(&mut tally, &site, "-jar extracted/shop.jar", "extracted/shop.jar", &questions("app"));
        }
        let logged = Jvm::start(
            &site,
            &probed(17, "main", &format!("-verbose:class -Djava.io.tmpdir=tmp -jar shop.jar {LOADER}")),
            &questions(LOADER),
        );
        let own_lines: Vec<&str> = logged.log.lines().filter(|line| line.contains("shop.jar")).collect();
        assert!(own_lines.iter().any(|line| line.contains("-spring-boot-libs-")), "slf4j-api is unpacked");
        let verified =
            site.run_words(&words(&format!("verify - shop.jar --jdk {}", jdk(17).display())), &own_lines.join("\n"));
        tally.expect(verified.status == 0, || format!("verify on {version}: {}{}", verified.out, verified.err));
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Spring Boot, as its plugin builds it");
}

fn contender(kind: &str, path: &str, own: &str) -> String {
    format!("{kind} {path}\n  class own.{own}\n  class p.Same\n  file same.txt\n")
}

fn scenario(top: &str) -> String {
    let parts = [
        "manifest Multi-Release: true\nclass own.Outer\n".to_owned(),
        contender("jar", &format!("{top}/lib/zeta.jar"), "Zeta")
            + "  manifest Class-Path: ../named.jar\n  manifest Multi-Release: true\n  folder META-INF/versions/11\n    class own.Versioned\n",
        contender("folder", &format!("{top}/classes"), "Classes")
            + "  class own.Outer\n  folder META-INF/versions/11\n    class own.VersionedInClasses\n"
            + if top == "WEB-INF" { "  manifest Multi-Release: true\n" } else { "" },
        contender("jar", &format!("{top}/lib/alpha.jar"), "Alpha"),
        contender("jar", &format!("{top}/lib-provided/provided.jar"), "Provided"),
        contender("jar", &format!("{top}/named.jar"), "Named"),
        format!("file {top}/classpath.idx\n  | - \"{top}/lib/zeta.jar\"\n  | - \"{top}/lib/alpha.jar\"\n"),
    ];
    parts.concat()
}

#[test]
#[ignore = "needs Spring Boot and JDK 17"]
fn each_launcher_agrees_packed_and_exploded() {
    let mut tally = Tally::default();
    for version in VERSIONS {
        for (launcher, top, file) in [
            ("JarLauncher", "BOOT-INF", "app.jar"),
            ("WarLauncher", "WEB-INF", "app.war"),
            ("PropertiesLauncher", "BOOT-INF", "app.jar"),
        ] {
            let (site, text) = (Site::new(""), scenario(top));
            site.write(file, archive(&application(version, launcher, &text)).unwrap());
            unpack(&site, "exploded", application(version, launcher, &text));
            let questions = questions_about(&text, &[LOADER]);
            compare(&mut tally, &site, &format!("-Dboot={version}-{launcher} -jar {file}"), "", &questions);
            compare(&mut tally, &site, &format!("-cp exploded {}", launcher_class(version, launcher)), "", &questions);
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Spring Boot's launchers");
}

#[test]
#[ignore = "needs Spring Boot and JDK 17"]
fn loader_path_agrees() {
    let nested = |path, own| contender("jar", path, own).lines().map(|line| format!("  {line}\n")).collect::<String>();
    let outside = [
        contender("folder", "extra", "Extra"),
        contender("jar", "extra/b.jar", "B") + "  manifest Class-Path: ../named.jar\n",
        contender("jar", "extra/a.jar", "A"),
        contender("jar", "extra/one/c.jar", "OneDown"),
        contender("jar", "extra/one/two/d.jar", "TwoDown"),
        contender("jar", "named.jar", "Named"),
        contender("jar", "bundle.jar", "Bundle") + &nested("lib/in.jar", "InLib") + &nested("other/out.jar", "InOther"),
        "file own.properties\n  | folder=extra\n  | loader.path=${folder}/one\n".to_owned(),
    ]
    .concat();
    let inside = [
        contender("folder", "BOOT-INF/classes", "Classes"),
        contender("folder", "inner", "Inner"),
        contender("jar", "inner/deep.jar", "Deep"),
        "file BOOT-INF/classes/packed.properties\n  | loader.path=bundle.jar!/other\n".to_owned(),
    ]
    .concat();
    let questions = questions_about(&format!("{outside}{inside}"), &[LOADER]);
    let mut tally = Tally::default();
    for version in &VERSIONS[..2] {
        let mut site = Site::new(&outside);
        site.set("PLUGINS", "extra/one/two");
        site.write("app.jar", archive(&application(version, "PropertiesLauncher", &inside)).unwrap());
        for options in [
            "-Dloader.path=extra,inner",
            "-Dloader.path=${PLUGINS},${user.dir}/named.jar,${absent:extra/a.jar},bundle.jar!/lib",
            "-Dloader.path=bundle.jar",
            "-Dloader.config.name=absent,own",
            "-Dloader.config.location=classpath:BOOT-INF/classes/packed.properties",
        ] {
            compare(&mut tally, &site, &format!("-Dboot={version} {options} -jar app.jar"), "", &questions);
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Spring Boot's loader.path");
}

#[test]
#[ignore = "needs Spring Boot and JDK 17"]
fn a_launch_fails_exactly_where_check_says_so() {
    let main = |parameters| format!("folder BOOT-INF/classes\n  class p.Main\n    static void main({parameters})\n");
    let compressed = main("java.lang.String[]") + "jar BOOT-INF/lib/a.jar compressed\n  class a.A\n";
    let mut tally = Tally::default();
    for version in &VERSIONS[..2] {
        for (case, scenario) in [("a main without parameters", main("")), ("a compressed jar", compressed.clone())] {
            let site = Site::new("");
            site.write("app.jar", archive(&application(version, "JarLauncher", &scenario)).unwrap());
            let command = words(&format!("{} -jar app.jar", jdk(17).join("bin/java").display()));
            let starts = finish(site.command(&command[0]).args(&command[1..]), "").status == 0;
            assert_eq!(starts, version.starts_with('3'), "{case} on {version}");
            let findings = site.run_words(&[words("check --json"), as_target(&command)].concat(), "").records();
            let is_detected = findings.iter().any(|finding| finding["kind"] == "launch");
            tally.expect(starts != is_detected, || format!("{case} on {version}: {findings:?}"));
        }
    }
    tally.finish("Spring Boot's launches");
}
