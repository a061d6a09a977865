//! `ps` and `--pid` on real JVMs.

use crate::compare::{Tally, questions_about};
use crate::jvm::{Jvm, RELEASES, files_in, jdk, probed};
use crate::observed::Judge;
use crate::support::{BINARY, Site, finish, words};
use classwalk::internals::archive;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

const FILES: &str =
    "jar lib/a.jar\n  class p.Same\njar lib/b.jar\n  class p.Same\n  class p.B\njar boot.jar\n  class p.Boot\n";

const WITH_PLUGINS: &str = "
jar app.jar
  manifest Class-Path: named.jar
  class api.Base
  class api.Unused
  class p.Same
  class p.Idle
jar named.jar
  class p.Named
jar boot.jar
  class p.Boot
jar plain.jar
  class plain.Used
  class plain.Unused
  class p.Idle
jar own.jar
  class api.Base
  class api.Unused
  class p.Same
  class p.Idle
  class own.Plugin extends api.Base
folder bytes
  class bytes.Defined
";

static LOADERS_JAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (site, source) =
        (Site::new(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/java/Loaders.java"));
    let compiled = finish(site.command(jdk(8).join("bin/javac")).args(["-d", "."]).arg(source), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    archive(&files_in(&site.root)).unwrap()
});

/// Runs `Loaders.java`, with `loaders.jar` in the site.
fn start(site: &Site, java: &Path, options: &str, loaders: &str) -> Jvm {
    site.write("loaders.jar", &*LOADERS_JAR);
    let line = format!("{} -XX:TieredStopAtLevel=1 -verbose:class {options} Loaders {loaders}", java.display());
    let jvm = Jvm::start(site, &words(&line), &[]);
    assert!(jvm.log.contains("Loaders$Failing"), "{}", jvm.log);
    jvm
}

fn java(release: u16) -> std::path::PathBuf {
    jdk(release).join("bin/java")
}

/// A change within a few hundredths of a second of the start counts as made before it.
fn wait_past_the_start() {
    std::thread::sleep(Duration::from_millis(200));
}

/// Some fields of the first record, with a root's path from the site on.
fn fields(site: &Site, command: &str, jvm: &Jvm, names: &[&str]) -> Value {
    let records = site.run(&format!("{command} --pid {} --json", jvm.pid())).records();
    let record = records.first().unwrap_or_else(|| panic!("`{command}` gave nothing"));
    let field = |name: &&str| match &record[name] {
        root if *name == "root" && root.is_string() => site.short(root).into(),
        value => value.clone(),
    };
    names.iter().map(field).collect()
}

#[test]
#[ignore = "needs real JDKs"]
fn a_process_gives_its_jdk_folder_and_environment() {
    let mut tally = Tally::default();
    for release in RELEASES {
        let (mut site, questions) = (Site::new(FILES), questions_about(FILES, &["app"]));
        site.set("CLASSPATH", "lib/*");
        site.set("JAVA_TOOL_OPTIONS", "-Xbootclasspath/a:boot.jar");
        let jvm = Jvm::start(&site, &probed(release, "now", "-verbose:class Main"), &questions);
        site.environment.clear();
        let target = format!("--pid {}", jvm.pid());
        for target in [target.clone(), format!("{target} --files-only")] {
            tally.compare(&format!("Java {release}, {target}"), &site, &words(&target), &questions, &jvm);
            assert_eq!(Site::new("").run(&format!("which p.B {target} --json")).records()[0]["certain"], true);
        }

        wait_past_the_start();
        fs::remove_file(site.root.join("lib/a.jar")).unwrap();
        fs::remove_file(site.root.join("lib/b.jar")).unwrap();
        site.add("jar lib/b.jar\n  class p.B");
        for (options, is_certain) in [("--files-only", false), ("", true)] {
            let reply = site.run(&format!("which p.B {target} {options} --json"));
            assert!(
                reply.err.contains("a.jar was deleted") && reply.err.contains("b.jar was replaced"),
                "{}",
                reply.err
            );
            assert_eq!(reply.records()[0]["certain"], is_certain);
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("running processes");
}

#[test]
#[ignore = "needs real JDKs"]
fn loaders_that_a_program_makes_are_read_from_its_memory() {
    for release in RELEASES {
        let site = Site::new(WITH_PLUGINS);
        let loaders = "app:.:p.Same:p.Named:p.Boot plain:plain.jar:plain.Used own-first:own.jar:p.Same:own.Plugin \
                       folder:bytes:bytes.Defined";
        let jvm = start(&site, &java(release), "-Xbootclasspath/a:boot.jar -cp loaders.jar:app.jar", loaders);
        let (name, home) = (format!("Java {release}"), jdk(release));
        let judge = Judge { name: &name, site: &site, pid: jvm.pid(), jdk: &home };
        judge.assert_classes(&jvm.log);
        // Java 8's jcmd lists no loaders.
        if release > 8 {
            judge.assert_loaders();
        }

        let (plain, own, folder) = ("URLClassLoader:plain.jar", "Loaders$OwnFirst:own.jar", "Loaders$FromFolder");
        for (class, from, expected, why) in [
            ("p.Same", own, json!([own, "own.jar", true, "observed", true]), "it has defined its own"),
            ("api.Base", own, json!(["app", "app.jar", true, "observed", true]), "a supertype was resolved there"),
            ("api.Unused", own, json!(["app", "app.jar", false, "unknown", false]), "as the rest of its package"),
            ("p.Idle", own, json!([own, "own.jar", false, "unknown", false]), "as the rest of its package"),
            ("p.Idle", plain, json!(["app", "app.jar", false, "model", true]), "it does not override loadClass"),
            ("plain.Unused", plain, json!([plain, "plain.jar", false, "model", true]), "its URLs are all it has"),
            ("p.Idle", folder, json!(["app", "app.jar", false, "model", true]), "findClass comes after the parent"),
            ("no.Such", folder, json!([null, null, false, "unknown", false]), "findClass may do anything"),
            ("bytes.Defined", folder, json!([folder, null, true, "observed", true]), "it has no code source"),
        ] {
            let names = ["loader", "root", "loaded", "basis", "certain"];
            let answer = fields(&site, &format!("which {class} --from '{from}'"), &jvm, &names);
            assert_eq!(answer, expected, "{name}: {class} from {from}: {why}");
        }
        assert_eq!(fields(&site, "loaded Failing", &jvm, &["name", "state"]), json!(["Loaders$Failing", "failed"]));
        assert_eq!(fields(&site, "which own.Plugin", &jvm, &["from", "loaded"]), json!([own, true]));
        assert_eq!(fields(&site, "which own.Plugin --files-only", &jvm, &["loaded"]), json!([null]));
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn a_file_that_changed_after_it_was_loaded_is_told_from_one_that_did_not() {
    const NAMES: [&str; 9] =
        ["deleted", "replaced", "overwritten", "touched", "rewritten", "closed", "linked", "released", "folder"];
    let jar = |path: &str, name: &str, method: &str| {
        let kind = if name == "folder" { "folder" } else { "jar" };
        format!("{kind} {path}\n  class {name}.Used\n    static void {method}()\n  class {name}.Unused\n")
    };
    let of_release = |folder: &str, method: &str| -> String {
        NAMES.iter().map(|name| jar(&format!("{folder}/{name}.jar"), name, method)).collect()
    };
    for release in [8, 17, 25] {
        let site = Site::new(&(of_release("lib", "old") + &of_release("v1", "old") + &of_release("v2", "fresh")));
        site.link("current", "v1");
        let on_class_path = ["deleted", "replaced", "overwritten", "touched", "rewritten", "folder"];
        let class_path: String = on_class_path.iter().map(|name| format!(":lib/{name}.jar")).collect();
        let used: String = on_class_path.iter().map(|name| format!(":{name}.Used")).collect();
        let loaders =
            format!("app:.{used}:released.Used closed:lib/closed.jar:closed.Used plain:current/linked.jar:linked.Used");
        let jvm = start(&site, &java(release), &format!("-cp loaders.jar{class_path}:current/released.jar"), &loaders);
        wait_past_the_start();
        let changes = "rm lib/deleted.jar lib/replaced.jar lib/rewritten.jar; touch lib/touched.jar; \
                       cp v1/rewritten.jar lib; cp -pr v2/{replaced,overwritten,closed,folder}.jar lib; ln -sfn v2 current";
        assert_eq!(finish(site.command("/bin/bash").args(["-ec", changes]), "").status, 0);

        for (name, root, on_disk, is_readable) in [
            ("deleted", "lib", "deleted", true),
            ("replaced", "lib", "changed", true),
            ("overwritten", "lib", "changed", false),
            ("touched", "lib", "same", true),
            ("rewritten", "lib", "same", true),
            ("closed", "lib", "changed", false),
            ("linked", "v1", "changed", true),
            ("released", "v1", "changed", true),
            ("folder", "lib", "changed", false),
        ] {
            let (case, root) = (format!("Java {release}: {name}"), format!("{root}/{name}.jar"));
            let listed = fields(&site, &format!("loaded {name}.Used"), &jvm, &["root", "on_disk"]);
            assert_eq!(listed, json!([root, on_disk]), "{case}");
            let answer = fields(&site, &format!("which {name}.Used"), &jvm, &["root", "loaded", "certain"]);
            assert_eq!(answer, json!([root, true, true]), "{case}");
            if is_readable {
                let outline = site.run(&format!("cat {name}.Used --in {root} --pid {}", jvm.pid()));
                assert!(outline.out.contains("old()"), "{case}: {}{}", outline.out, outline.err);
            }
        }
        assert_eq!(fields(&site, "which overwritten.Unused", &jvm, &["certain"]), json!([false]));
        assert_eq!(site.run(&format!("check --pid {}", jvm.pid())).status, 0);
    }
}

#[test]
#[ignore = "needs JDK 11"]
fn where_the_memory_cannot_be_read_the_files_answer_and_one_line_says_why() {
    let site = Site::new(WITH_PLUGINS);
    let jvm = start(
        &site,
        &java(11),
        "-XX:+UnlockExperimentalVMOptions -XX:+UseZGC -Xmx64m -cp loaders.jar:app.jar",
        "app:.:p.Same",
    );
    let reply = site.run(&format!("which p.Same --pid {} --json", jvm.pid()));
    assert!(
        reply.err.lines().filter(|line| line.contains("ZGC") && line.contains("log")).count() == 1,
        "{}",
        reply.err
    );
    assert_eq!((&reply.records()[0]["loaded"], &reply.records()[0]["basis"]), (&Value::Null, &json!("model")));

    site.write("classes.log", &jvm.log);
    assert_eq!(
        fields(&site, "which p.Same --load-log classes.log", &jvm, &["root", "loaded"]),
        json!(["app.jar", true])
    );
}

#[test]
#[ignore = "needs JDK 17"]
fn a_jvm_of_another_name_is_listed_and_read_and_its_arguments_are_never_shown() {
    let site = Site::new(WITH_PLUGINS);
    site.write("input/loaders.jar", &*LOADERS_JAR);
    let package =
        "--type app-image --name Shop --input input --main-jar loaders.jar --main-class Loaders --runtime-image";
    let packaged = finish(site.command(jdk(17).join("bin/jpackage")).args(words(package)).arg(jdk(17)), "");
    assert_eq!(packaged.status, 0, "{}{}", packaged.out, packaged.err);
    let renamed = site.root.join("Shop/lib/runtime/bin/renamed");
    fs::copy(site.root.join("Shop/lib/runtime/bin/java"), &renamed).unwrap();

    let secret = "plain:SECRET";
    let jvms = [
        start(&site, &java(17), "-Dpassword=SECRET -cp loaders.jar", secret),
        start(&site, &renamed, "-XX:-UsePerfData -cp loaders.jar", secret),
        Jvm::start(&site, &[site.root.join("Shop/bin/Shop").display().to_string(), secret.to_owned()], &[]),
    ];
    assert!(!site.run("ps").out.contains("SECRET") && !site.run("ps --json").out.contains("SECRET"));
    let listed = site.run("ps --json").records();
    for jvm in &jvms {
        let record = listed.iter().find(|record| record["pid"] == jvm.pid()).expect("it is listed");
        assert_eq!((&record["main"], &record["folder"]), (&json!("Loaders"), &json!(site.root)), "{record}");
        assert!(record["java"].as_str().unwrap().starts_with("17") && record["started"].is_string(), "{record}");
        for options in ["", "--files-only"] {
            assert_eq!(fields(&site, &format!("which Loaders {options}"), jvm, &["loader"]), json!(["app"]));
        }
    }
}

#[test]
#[ignore = "needs JDKs 8 and 17"]
fn pid_all_answers_for_each_jvm() {
    let site = Site::new(WITH_PLUGINS);
    site.write("loaders.jar", &*LOADERS_JAR);
    // In a PID namespace of its own it sees only these two, and they end with it.
    let script = format!(
        "sleep 600 | {} -cp loaders.jar:app.jar Loaders app:.:p.Same > one & \
         sleep 600 | {} -cp loaders.jar Loaders plain:own.jar:p.Same > two & \
         for _ in $(seq 600); do grep -q done one && grep -q done two && break; sleep 0.1; done; \
         for question in 'loaded p.Same' 'which p.Same' 'inventory --match own'; do \
           {BINARY} $question --pid all --json; done",
        java(8).display(),
        java(17).display(),
    );
    let mut command = site.command("unshare");
    command.env("PATH", "/usr/bin:/bin").args(["-rpf", "--mount-proc", "bash", "-c", &script]);
    let mut records = finish(&mut command, "").records();
    // Both JVMs have the jar in their folder, and only one has it on a path.
    records.retain(|record| record["state"] != "off-path");
    let roots: Vec<String> = records.iter().map(|record| site.short(&record["root"])).collect();
    let count = |root: &str| roots.iter().filter(|own| *own == root).count();
    assert_eq!((count("app.jar"), count("own.jar")), (2, 3), "{roots:?}");
    let pid_of = |root: &str| &records[roots.iter().position(|own| own == root).unwrap()]["pid"];
    assert!(pid_of("app.jar").is_u64() && pid_of("app.jar") != pid_of("own.jar"));
}
