//! Failures that linking does not show: native libraries, a later JDK, lost parts of a fat jar, version checks.

use crate::support::{Site, words};
use serde_json::Value;

const APP: &str =
    "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   call static lib.Lib: void run()\n";
const FRAMES: &str = "\n\tat lib.Lib.run(Lib.java:1)\n\tat app.Main.main(Main.java:1)";

/// `app.jar` and the scenario's jars, on a Linux JDK for x86-64.
fn ask(question: &str, jars: &str, release: u16, log: &str) -> (Site, Vec<Value>) {
    let scenario = format!("{APP}{jars}");
    let site = Site::new(&scenario).on_model(release);
    site.rewrite(&format!("jdk-{release}/release"), |text| text.extend(b"OS_NAME=\"Linux\"\nOS_ARCH=\"x86_64\"\n"));
    let path: Vec<&str> = scenario.lines().filter_map(|line| line.strip_prefix("jar ")).collect();
    let found =
        site.run_words(&words(&format!("{question} --json -- java -cp {} app.Main", path.join(":"))), log).records();
    (site, found)
}

#[test]
fn an_error_that_is_no_broken_reference_has_its_cause_jar_and_fix() {
    let plain = "jar lib-1.2.jar\n class lib.Lib\n  static native void run()\n";
    let for_arm = format!("{plain}jar lib-1.2-linux-aarch_64.jar\n file native/libscan_aarch_64.so\n");
    let with_core = format!("{plain}jar core-2.9.jar\n class core.Core\n");
    let link = |message| format!("java.lang.UnsatisfiedLinkError: {message}");
    for (jars, thrown, cause, blamed, fix) in [
        (plain, link("no scan in java.library.path: /usr/lib"), "native-library", "lib-1.2.jar", "java.library.path"),
        (
            &for_arm,
            link("no scan_x86_64 in java.library.path"),
            "native-library",
            "lib-1.2-linux-aarch_64.jar",
            "Linux on x86-64",
        ),
        (
            plain,
            link("/tmp/libscan.so: /tmp/libscan.so: wrong ELF class: ELFCLASS32"),
            "native-library",
            "lib-1.2.jar",
            "build of scan",
        ),
        (
            plain,
            link("/tmp/libscan.so: libstdc++.so.6: cannot open shared object file: No such file or directory"),
            "native-library",
            "lib-1.2.jar",
            "Install libstdc++.so.6",
        ),
        (
            plain,
            link("/tmp/libscan.so: /lib/libc.so.6: version `GLIBC_2.34' not found (required by /tmp/libscan.so)"),
            "native-library",
            "lib-1.2.jar",
            "GLIBC_2.34",
        ),
        (
            plain,
            link("/tmp/libscan.so: failed to map segment from shared object"),
            "native-library",
            "lib-1.2.jar",
            "noexec",
        ),
        (
            plain,
            link("Native Library /opt/libscan.so already loaded in another classloader"),
            "native-library",
            "lib-1.2.jar",
            "shared",
        ),
        (plain, link("'void lib.Lib.run()'"), "native-library", "lib-1.2.jar", "before the call"),
        (
            plain,
            "java.lang.RuntimeException: Unable to make field private int a.B.c accessible: module java.sql does not \
             \"opens java.sql\" to module shop"
                .into(),
            "jdk-change",
            "lib-1.2.jar",
            "--add-opens java.sql/java.sql=shop`",
        ),
        (
            plain,
            "java.lang.IllegalAccessException: class lib.Lib cannot access class sun.nio.ch.Net (in module java.base) \
             because module java.base does not export sun.nio.ch to unnamed module @1f"
                .into(),
            "jdk-change",
            "lib-1.2.jar",
            "--add-exports java.base/sun.nio.ch=ALL-UNNAMED`",
        ),
        (
            plain,
            "a.BadException: Unsupported class file major version 69".into(),
            "jdk-change",
            "lib-1.2.jar",
            "Java 25",
        ),
        (
            plain,
            "a.BadException: version 1.2 is incompatible with 1.4".into(),
            "wrong-version",
            "lib-1.2.jar",
            "lib:1.4",
        ),
        (
            &with_core,
            "a.BadException: requires Core 2.12, found 2.9".into(),
            "wrong-version",
            "core-2.9.jar",
            "core:2.12",
        ),
        (plain, "a.BadException: the price must be at least 1.2".into(), "cannot-tell", "-", "Compare"),
        (plain, "a.BadException: protocol version 3.0 is not supported".into(), "cannot-tell", "-", "Compare"),
        (plain, "java.lang.UnsupportedOperationException".into(), "cannot-tell", "-", "Compare"),
        (plain, "java.lang.IllegalAccessException: it is final".into(), "cannot-tell", "-", "Compare"),
    ] {
        let (site, found) = ask("explain -", jars, 17, &format!("{thrown}{FRAMES}"));
        let [first] = &found[..] else { panic!("{thrown}: {found:#?}") };
        assert_eq!((first["cause"].as_str().unwrap(), &*site.short(&first["roots"][0])), (cause, blamed), "{thrown}");
        crate::assert_has(first["fix"].as_str().unwrap(), &[fix]);
    }
}

#[test]
fn an_exception_between_jars_of_mixed_versions_is_blamed_on_the_mix() {
    let log = format!("java.lang.NullPointerException\n\tat core.Core.read(Core.java:1){FRAMES}");
    let lib = "jar json-bind-2.17.jar\n class lib.Lib\n  static void run()\n   call static core.Core: void limit()\n";
    for (member, cause) in [("read", "wrong-version"), ("limit", "cannot-tell")] {
        let jars = format!("{lib}jar json-core-2.9.jar\n class core.Core\n  static void {member}()\n");
        assert_eq!(ask("explain -", &jars, 17, &log).1[0]["cause"], cause, "{member}");
    }
}

#[test]
fn the_severity_depends_on_how_surely_the_code_runs() {
    let run = |statements: &str| {
        format!("jar lib-1.jar\n class lib.Lib\n  static native void scan()\n  static void run()\n   {statements}\n")
    };
    let manager = "call static java.lang.System: void setSecurityManager(java.lang.SecurityManager)";
    let natives = |folder| format!("{} file {folder}/libscan.so\n", run("new lib.Lib"));
    for (jars, release, kind, severity) in [
        (run(manager), 25, "jdk-change", Some("error")),
        (run(manager), 17, "jdk-change", None),
        (run(&format!("if never\n    {manager}")), 25, "jdk-change", Some("note")),
        (run(&format!("try java.lang.RuntimeException\n    {manager}")), 25, "jdk-change", Some("note")),
        (natives("linux/arm64"), 17, "native-library", Some("error")),
        (natives("linux/amd64"), 17, "native-library", None),
        (natives("native"), 17, "native-library", None),
    ] {
        let (_, found) = ask("check", &jars, release, "");
        let found = found.iter().find(|found| found["kind"] == kind);
        assert_eq!(found.and_then(|found| found["severity"].as_str()), severity, "{jars}");
    }
}

#[test]
fn an_index_file_that_omits_a_library_is_a_loss() {
    let support = "org.springframework.beans.factory.xml.NamespaceHandlerSupport";
    let log = "a.ParsingException: Unable to locate Spring NamespaceHandler for XML schema namespace\n\tat one.Handler.run(H.java:1)";
    for (listed, is_lost) in [("a=one.Handler", true), ("a=one.Handler\n  | b=two.Handler", false)] {
        let jars = format!(
            "jar all.jar\n class lib.Lib\n  static void run()\n class {support}\n class one.Handler extends {support}\n \
             class two.Handler extends {support}\n maven g:one:1\n maven g:two:1\n file META-INF/spring.handlers\n  | {listed}\n"
        );
        assert_eq!(ask("check", &jars, 17, "").1.iter().any(|found| found["kind"] == "fat-jar-loss"), is_lost);
        assert_eq!(ask("explain -", &jars, 17, log).1[0]["cause"] == "fat-jar-loss", is_lost);
    }
}

#[test]
fn a_librarys_main_is_no_entry_point_and_its_plugins_are_optional() {
    let pom = " file META-INF/maven/g/lib/pom.xml\n  | <project><artifactId>lib</artifactId></project>\n";
    let lookup = "if always\n    call static lib.Lib: void find()\n  static void find()\n   \
                  try java.lang.ClassNotFoundException and throw\n    load lib.Plugin";
    let tool = "load org.tool.Tool\njar tool-1.jar\n class org.tool.Tool\n  static void main(java.lang.String[])\n   new org.gone.Gone";
    for (rest, worst) in
        [(format!("{lookup}\n{pom}"), "note"), (lookup.to_owned(), "warning"), (tool.to_owned(), "note")]
    {
        let (_, found) =
            ask("check", &format!("jar lib-1.jar\n class lib.Lib\n  static void run()\n   {rest}\n"), 17, "");
        assert_eq!(found[0]["severity"], worst, "{rest}\n{found:#?}");
    }
}
