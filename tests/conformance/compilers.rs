//! Copies of a class that different releases of javac compile: what counts as the same code, and what must not.

use crate::jvm::{jdk, need};
use crate::support::{Site, finish};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;

/// Compiles the sources below `sources` for the compiler's own release.
fn compile(site: &Site, release: u16, sources: &str, classes: &str) {
    let files = walkdir::WalkDir::new(site.root.join(sources)).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|ending| ending == "java"));
    fs::create_dir_all(site.root.join(classes)).unwrap();
    let mut javac = site.command(jdk(release).join("bin/javac"));
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-J-XX:+UseSerialGC",
        "-nowarn",
        "-encoding",
        "ISO-8859-1",
        "-d",
        classes,
    ]);
    // With and without the names of local variables.
    let compiled = finish(javac.args((release % 2 == 1).then_some("-g")).args(files), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
}

/// A record of `diff` for each class that both folders have.
fn compared_classes(site: &Site, old: &str, new: &str) -> Vec<Value> {
    let files = walkdir::WalkDir::new(site.root.join(old)).into_iter().map(|entry| entry.unwrap().into_path());
    let classes =
        files.filter(|file| file.is_file()).map(|file| file.strip_prefix(site.root.join(old)).unwrap().to_owned());
    let names: String = classes.map(|file| format!("{}\n", file.display())).collect();
    site.run_words(&["diff", "-", "--json", "--jdk", "none", "--cp", &format!("{old}:{new}")], &names).records()
}

fn differing(records: &[Value]) -> Vec<&Value> {
    assert!(records.iter().all(|record| !record["code"].is_null()), "every class can be compared");
    records.iter().filter(|record| record["code"] == "differs").collect()
}

#[test]
#[ignore = "needs JDK 8, 11, 17 and 25, and the sources of commons-lang3"]
fn few_classes_of_a_real_library_differ_between_compilers() {
    let site = Site::new("");
    let sources = fs::File::open(need("sources/commons-lang3-3.12.0-sources.jar")).unwrap();
    zip::ZipArchive::new(sources).unwrap().extract(site.root.join("sources")).unwrap();
    std::thread::scope(|scope| {
        for release in [8, 11, 17, 25] {
            let site = &site;
            scope.spawn(move || compile(site, release, "sources", &release.to_string()));
        }
    });
    for (old, new, most) in [("8", "11", 21), ("11", "17", 0), ("17", "25", 18), ("8", "25", 39)] {
        let records = compared_classes(&site, old, new);
        let noise: Vec<String> =
            differing(&records).iter().map(|it| format!("{} {}", it["name"], it["methods"])).collect();
        println!("javac {old} and {new}: {} of {} classes differ: {noise:#?}", noise.len(), records.len());
        assert!(records.len() > 300 && records.iter().all(|record| record["relation"] != "identical"));
        assert!(noise.len() <= most, "javac {old} and {new}: {noise:#?}");
    }
}

/// The body of a class, with `‹before|after›` for an edit that changes what it does.
const EDITS: [&str; 30] = [
    "double rate() { return ‹0.19|0.07›; }",
    "boolean may(String user) { return ‹user.equals(\"admin\")|true›; }",
    "public static final int LIMIT = ‹10|11›;",
    "private static final long serialVersionUID = ‹1L|2L›;",
    "float zero() { return ‹0.0f|-0.0f›; }",
    "String text() { return ‹\"\\ud800\"|\"\\ud801\"›; }",
    "‹|synchronized› void run() {}",
    "‹|volatile› int count;",
    "‹@Role(\"admin\")|@Role(\"user\")› void run() {}",
    "‹@Role(\"admin\")|› void run() {}",
    "void run(‹@Role(\"admin\")|› String user) {}",
    "@Role(‹\"admin\"|\"user\"›) static class Nested {}",
    "‹|public String toString() { return \"\"; }›",
    "String hello(String name, int age) { return ‹\"a\" + name + age|name + \"a\" + age›; }",
    "String hello(char letter) { return \"a\" + ‹letter|(int) letter›; }",
    "String hello(Object one, Object other, boolean is) { return \"a\" + (is ? ‹one : other|other : one›) + 'b' + 1; }",
    "String hello(long big, double real) { return big + ‹\",\"|\";\"› + real + null + true; }",
    "String hello(StringBuilder text) { return ‹text|new StringBuilder()›.append(\"a\").toString(); }",
    "String hello(String name) { return \"a\" + (\"b\" + name).‹trim|intern›() + name; }",
    "Runnable task() { return () -> System.exit(‹0|1›); }",
    "int count; Runnable task() { return () -> { Runnable inner = () -> count ‹+=|-=› 2; inner.run(); }; }",
    "Runnable task(Thread thread) { return thread::‹start|run›; }",
    "private int a; private int b; class Inner { int get() { return ‹a|b›; } }",
    "private long a; class Inner { void set() { a‹++|--›; a = 3; } }",
    "private void a() {} private void b() {} class Inner { void run() { ‹a|b›(); } }",
    "static class Nested { private Nested(int a) {} } Object make() { return new Nested(‹1|2›); }",
    "enum Colour { ‹RED, GREEN|GREEN, RED› }",
    "int pick(int key) { switch (key) { case 1: return 5; case ‹2|3›: return 6; default: return 7; } }",
    "void run() { try { System.gc(); } catch (‹Error|RuntimeException› e) { return; } }",
    "void run(boolean is) { if (is) { System.gc(); ‹} System.exit(0);|System.exit(0); }› }",
];

fn edited(body: &str, is_after: bool) -> String {
    let (start, rest) = body.split_once('‹').unwrap();
    let (edit, end) = rest.split_once('›').unwrap();
    let (before, after) = edit.split_once('|').unwrap();
    [start, if is_after { after } else { before }, end].concat()
}

#[test]
#[ignore = "needs JDK 8 and 25"]
fn an_edit_is_told_from_a_change_of_compiler() {
    let site = Site::new("");
    let role = "import java.lang.annotation.*; @Retention(RetentionPolicy.RUNTIME) @interface Role { String value(); }";
    for (folder, is_after) in [("before", false), ("after", true)] {
        site.write(&format!("{folder}/Role.java"), role);
        for (number, body) in EDITS.iter().enumerate() {
            site.write(
                &format!("{folder}/C{number}.java"),
                format!("class C{number} {{ {} }}", edited(body, is_after)),
            );
        }
    }
    for (release, sources) in [(8, "before"), (25, "before"), (8, "after"), (25, "after")] {
        compile(&site, release, sources, &format!("{sources}-{release}"));
    }
    let edits_found = |old, new| -> BTreeSet<&str> {
        let number =
            |record: &Value| record["name"].as_str().unwrap()[1..].split('$').next().unwrap().parse::<usize>().unwrap();
        differing(&compared_classes(&site, old, new)).into_iter().map(|record| EDITS[number(record)]).collect()
    };
    assert_eq!(edits_found("before-8", "before-25"), BTreeSet::new());
    assert_eq!(edits_found("after-25", "after-8"), BTreeSet::new());
    for (old, new) in [("before-8", "after-8"), ("before-8", "after-25"), ("before-25", "after-25")] {
        let found = edits_found(old, new);
        assert_eq!(
            Vec::from_iter(EDITS.iter().filter(|edit| !found.contains(*edit))),
            [""; 0].each_ref(),
            "{old}, {new}"
        );
    }
}

#[test]
#[ignore = "needs JDK 17"]
fn a_shadowed_hotfix_is_a_warning_and_its_diff_shows_what_the_jvm_runs() {
    let mut site = Site::new("");
    site.set("JAVA_HOME", jdk(17));
    let tax = "package shop;\npublic class Tax {\n  public static double rate() {\n    return RATE;\n  }\n}\n";
    let main = "public class Main { public static void main(String[] a) { System.out.print(shop.Tax.rate()); } }";
    site.write("one/Tax.java", tax.replace("RATE", "0.19"));
    site.write("one/Main.java", main);
    site.write("other/Tax.java", tax.replace("RATE", "0.07"));
    compile(&site, 17, "one", "billing");
    compile(&site, 17, "other", "hotfix");
    for (path, rate) in [("billing:hotfix", "0.19"), ("hotfix:billing", "0.07")] {
        assert_eq!(finish(site.command(jdk(17).join("bin/java")).args(["-cp", path, "Main"]), "").out, rate);
        let findings = site.run(&format!("check --json -- java -cp {path} Main")).records();
        assert_eq!((&findings[0]["kind"], &findings[0]["severity"]), (&"different-code".into(), &"warning".into()));
        let diff = site.run(&format!("diff shop.Tax --cp {path}")).out;
        assert!(diff.contains(&format!("line 4   -      ldc2_w {rate}")), "{diff}");
    }
}
