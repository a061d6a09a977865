//! Real JVMs run the cases of `reach.txt`, and `javap` reads the same real classes as we do.

use crate::compare::Tally;
use crate::jvm::{jdk, need};
use crate::reach_cases::{NAMES, cases, program_with_names};
use crate::support::{Site, finish};
use classwalk::internals::members_used_in;
use std::collections::BTreeSet;
use std::path::PathBuf;

#[test]
#[ignore = "needs real JDKs"]
fn what_is_reached_crashes_and_what_is_guarded_runs() {
    let mut tally = Tally::default();
    for case in cases() {
        let site = case.site();
        for release in [11, 25] {
            let run =
                finish(site.command(jdk(release).join("bin/java")).args(["-cp", case.class_path, "app.Main"]), "");
            tally.expect((run.status != 0) == case.crashes, || format!("{} (Java {release}): {}", case.title, run.err));
            let found = case.worst_finding(&site, jdk(release).to_str().unwrap());
            tally.expect(found == case.expected, || format!("{} (Java {release}): check gives {found}", case.title));
        }
    }
    tally.finish("guards and reach");
}

#[test]
#[ignore = "needs JDK 17"]
fn programs_that_differ_only_in_names_crash_alike() {
    for [class, test, ..] in NAMES {
        let site = program_with_names(class, test);
        let run = finish(site.command(jdk(17).join("bin/java")).args(["-cp", "app.jar:lib-1.jar", "app.Main"]), "");
        assert!(run.err.contains("NoClassDefFoundError: com/google/gson/Gson"), "{class}, {test}: {}", run.err);
    }
}

#[test]
#[ignore = "needs JDK 17"]
fn the_jdk_asks_for_a_provider_only_once_that_part_of_it_is_used() {
    for (statement, is_asked) in [("new javax.script.ScriptEngineManager", true), ("new java.lang.Object", false)] {
        let site = Site::new(&format!(
            "jar app.jar
 class app.Main
  static void main(java.lang.String[])
   {statement}
jar engine-1.jar
 file META-INF/services/javax.script.ScriptEngineFactory
  | lib.Engine
 class lib.Engine implements javax.script.ScriptEngineFactory
  void <init>()
   call static base.Base: void added()
jar base-1.jar
 class base.Base
"
        ));
        let launch = "-cp app.jar:engine-1.jar:base-1.jar app.Main";
        let run = finish(site.command(jdk(17).join("bin/java")).args(launch.split(' ')), "");
        assert_eq!(run.err.contains("lib.Engine could not be instantiated"), is_asked, "{}", run.err);
        let findings = site.run(&format!("check --json --jdk {} -- java {launch}", jdk(17).display())).records();
        let is_detected =
            findings.iter().any(|found| found["severity"] == "error" && found["kind"] == "missing-method");
        assert_eq!(is_detected, is_asked, "{findings:#?}");
    }
}

#[test]
#[ignore = "needs JDK 17"]
fn an_annotated_method_and_a_helper_that_makes_a_class_by_name_are_followed() {
    let runner = "public static void run(String name) throws Exception {
            for (var method : Class.forName(name).getMethods()) {
                if (method.isAnnotationPresent(Runs.class)) method.invoke(null);
            }
        }
        public static Object newInstance(String name) throws Exception {
            return Class.forName(name).getConstructor().newInstance();
        }
        public static void start() throws Exception { newInstance(\"org.acme.engine.Gone\"); }
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface Runs {}";
    for (annotation, statement, crashes) in [
        ("@org.acme.Runner.Runs", "org.acme.Runner.run(\"app.\".concat(\"Tests\"))", true),
        ("", "org.acme.Runner.run(\"app.\".concat(\"Tests\"))", false),
        ("", "org.acme.Runner.start()", true),
    ] {
        let site = Site::new("");
        let main = format!("public static void main(String[] arguments) throws Exception {{ {statement}; }}");
        let test = format!("{annotation} public static void test() {{ new org.gone.Thing(); }}");
        site.write("Main.java", format!("package app; public class Main {{ {main} }}"));
        site.write("Tests.java", format!("package app; public class Tests {{ {test} }}"));
        site.write("Runner.java", format!("package org.acme; public class Runner {{ {runner} }}"));
        site.write("Thing.java", "package org.gone; public class Thing {}");
        let run =
            |tool: &str, line: &str| finish(site.command(jdk(17).join("bin").join(tool)).args(line.split(' ')), "");
        for (tool, line) in [
            ("javac", "-d all Main.java Tests.java Runner.java Thing.java"),
            ("jar", "cf app.jar -C all app"),
            ("jar", "cf runner-1.jar -C all org/acme"),
        ] {
            assert_eq!(run(tool, line).status, 0, "{line}");
        }
        let launch = "-cp app.jar:runner-1.jar app.Main";
        assert_eq!(run("java", launch).err.contains("ClassNotFoundException"), crashes, "{annotation} {statement}");
        let verdict = site.run(&format!("check --jdk {} -- java {launch}", jdk(17).display()));
        assert_eq!(verdict.status == 1, crashes, "{}", verdict.out);
    }
}

fn spark_jar(start: &str) -> PathBuf {
    let mut jars = need("spark/jars").read_dir().unwrap().map(|entry| entry.unwrap().path());
    jars.find(|jar| jar.file_name().unwrap().to_string_lossy().starts_with(start)).unwrap()
}

/// `owner.name:descriptor` of what `javap` shows at one instruction or bootstrap method.
fn member_in(line: &str, class: &str) -> Option<String> {
    let of_instruction =
        ["// Method ", "// InterfaceMethod ", "// Field "].iter().find_map(|mark| Some(line.split_once(mark)?.1));
    let of_bootstrap = || {
        line.split_once(" REF_")
            .filter(|(before, _)| !before.contains("//"))?
            .1
            .split_once(' ')
            .map(|(_, member)| member)
    };
    let (name, descriptor) = of_instruction.or_else(of_bootstrap)?.rsplit_once(':')?;
    let name = name.replace('"', "");
    let (owner, name) = name.rsplit_once('.').unwrap_or((class, &name));
    // Neither can fail to link as a member, so we keep neither.
    let is_kept = !owner.starts_with('[') && (owner != class || descriptor.starts_with('('));
    is_kept.then(|| format!("{owner}.{name}:{descriptor}"))
}

/// Java 5 to 8 with old switches and subroutines, generated parsers with `wide`, and Scala's lambdas.
#[test]
#[ignore = "needs Spark and JDK 17"]
fn the_bytecode_reader_finds_what_javap_finds() {
    let (site, mut tally) = (Site::new(""), Tally::default());
    for jar in ["commons-lang-2", "commons-math3", "jackson-core-2", "antlr4-runtime", "spark-sql-api", "json4s-core"]
        .map(spark_jar)
    {
        let ours = members_used_in(&jar);
        let mut javap = site.command(jdk(17).join("bin/javap"));
        let listing = finish(javap.args(["-v", "-p", "-cp"]).arg(&jar).args(ours.keys()), "").out;
        let classes: Vec<&str> = listing.split("Classfile ").filter(|part| part.starts_with("jar:")).collect();
        assert_eq!(classes.len(), ours.len(), "classes of {}", jar.display());
        for ((class, used), text) in ours.iter().zip(classes) {
            let theirs: BTreeSet<String> = text.lines().filter_map(|line| member_in(line, class)).collect();
            let is_own_field = |member: &&String| member.starts_with(&format!("{class}.")) && !member.contains(":(");
            let differences: Vec<&String> =
                used.symmetric_difference(&theirs).filter(|member| !is_own_field(member)).collect();
            tally.expect(differences.is_empty(), || format!("{class}: {differences:?}"));
        }
    }
    tally.finish("classes read by javap");
}

/// A class folder is the application's own code, all of which goes through our model of the verifier.
#[test]
#[ignore = "needs Spark and JDK 17"]
fn real_code_that_verifies_gets_no_verify_error() {
    let site = Site::new("");
    for jar in ["guava-14", "commons-math3", "scala-library", "jackson-core-2"].map(spark_jar) {
        assert_eq!(finish(site.command("/usr/bin/unzip").args(["-qo", "-d", "classes"]).arg(jar), "").status, 0);
    }
    let reply = site.run(&format!("check classes --all --jdk {}", jdk(17).display()));
    assert!(reply.out.contains(" classes") && !reply.out.contains("VerifyError"), "{}", reply.out);
}
