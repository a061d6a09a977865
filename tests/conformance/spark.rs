//! A real application: Spark 3.5.3's 252 jars, and Flink 1.20's `lib`.

use crate::compare::{Tally, as_target};
use crate::jvm::{Jvm, Question, jdk, need, probed};
use crate::support::Site;
use serde_json::Value;
use std::collections::BTreeSet;

fn site() -> Site {
    let mut site = Site::new("");
    site.link("jars", need("spark/jars").to_str().unwrap());
    site.set("JAVA_HOME", jdk(17));
    site
}

fn has_root(record: &Value, name: &str) -> bool {
    record["roots"].as_array().unwrap().iter().any(|root| root.as_str().unwrap().contains(name))
}

#[test]
#[ignore = "needs Spark and JDK 17"]
fn every_class_in_spark_comes_from_the_jar_that_we_say() {
    let site = site();
    let mut names = BTreeSet::new();
    for jar in std::fs::read_dir(site.root.join("jars")).unwrap() {
        let archive = zip::ZipArchive::new(std::fs::File::open(jar.unwrap().path()).unwrap()).unwrap();
        let files: Vec<String> = archive.file_names().map(|name| name.unwrap().into_owned()).collect();
        let classes = files.iter().filter_map(|file| file.strip_suffix(".class"));
        names.extend(
            classes
                .filter(|name| !name.starts_with("META-INF/") && !name.ends_with("module-info"))
                .map(|name| name.replace('/', ".")),
        );
    }
    let questions: Vec<Question> = names.iter().map(|name| Question::new("class", "app", name)).collect();
    let command = probed(17, "now", "-cp jars/* Main");
    let mut tally = Tally::default();
    tally.compare("Spark", &site, &as_target(&command), &questions, &Jvm::start(&site, &command, &questions));
    assert_eq!(tally.excused, 0);
    tally.finish("every class in Spark");
}

#[test]
#[ignore = "needs Spark and JDK 17"]
fn sparks_duplicates_are_counted_and_ranked() {
    let site = site();
    let groups = site.run("dups jars --json --jdk none").records();
    let classes: Vec<&Value> = groups.iter().flat_map(|group| group["classes"].as_array().unwrap()).collect();
    assert_eq!((classes.len(), classes.iter().filter(|class| class["relation"] == "identical").count()), (3518, 1254));

    let groups = site.run("dups jars --json").records();
    let hive =
        groups.iter().find(|group| has_root(group, "hive-storage-api") && has_root(group, "hive-common")).unwrap();
    assert_eq!((&hive["severity"], &hive["order_sensitive"]), (&"breaks".into(), &true.into()));
    assert_eq!(hive["finding"]["kind"], "missing-method");
    assert!(hive["breaks"].to_string().contains("ValidCompactorTxnList.<init>"), "{}", hive["breaks"]);
    let guava = groups.iter().find(|group| has_root(group, "hadoop-shaded-guava")).unwrap();
    assert_eq!((&guava["severity"], guava["classes"].as_array().unwrap().len()), (&"harmless".into(), 2410));

    // What crashes comes first with a fix that was tried, and the loose ends stay folded.
    let findings = site.run("check jars --json").records();
    let hive =
        findings.iter().find(|found| has_root(found, "hive-storage-api") && has_root(found, "hive-common")).unwrap();
    assert_eq!((&hive["severity"], &hive["tried"]["errors_come"]), (&"error".into(), &0.into()));
    assert!(findings.iter().filter(|found| found["severity"] != "note").count() < 30);
}

#[test]
#[ignore = "needs Spark and JDK 17"]
fn the_hive_jars_break_in_one_order_and_work_in_the_other() {
    let site = site();
    site.add("class Main\n  static void main(java.lang.String[])\n    new org.apache.hadoop.hive.common.ValidCompactorTxnList(long[], long)");
    for (first, breaks) in [("hive-storage-api-2.8.1.jar", true), ("hive-common-2.3.9.jar", false)] {
        let command = probed(17, "now", &format!("-cp .:jars/{first}:jars/* Main"));
        let jvm = Jvm::start(&site, &command, &[Question::new("run", "app", "Main")]);
        assert_eq!((jvm.answers.len(), jvm.log.contains("NoSuchMethodError")), (1, breaks), "{}", jvm.log);
        if breaks {
            let explained = site
                .run_words(&[crate::support::words("explain - --json"), as_target(&command)].concat(), &jvm.log)
                .records();
            assert!(explained[0]["roots"][0].as_str().unwrap().ends_with(first), "{explained:?}");
            assert!(
                explained[0]["remedy"]["root"].as_str().unwrap().ends_with("hive-common-2.3.9.jar"),
                "{explained:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs Flink and JDK 17"]
fn flink_as_shipped_has_no_errors() {
    for target in ["flink/lib", "flink"] {
        let reply = site().run(&format!("check {}", need(target).display()));
        assert_eq!(reply.status, 0, "{}", reply.out);
    }
}

/// How many of the queries there are, and those whose class or jar is not among the first three hits.
fn misses(queries: &str) -> (usize, Vec<String>) {
    let site = site();
    let queries: Vec<(&str, &str)> = queries.lines().filter_map(|line| line.split_once(" | ")).collect();
    let miss = |&(query, meant): &(&str, &str)| {
        let hits = site.run_words(&["find", query.trim(), "jars", "--json", "--limit", "3"], "").records();
        let names: Vec<&str> = hits.iter().map(|hit| hit["name"].as_str().unwrap()).collect();
        (!names.contains(&meant)).then(|| format!("{} gives {names:?}", query.trim()))
    };
    (queries.len(), queries.iter().filter_map(miss).collect())
}

#[test]
#[ignore = "needs Spark and JDK 17"]
fn the_class_that_people_mean_is_in_the_top_three() {
    for queries in [include_str!("queries.txt"), include_str!("queries-held-out.txt")] {
        let (asked, missed) = misses(queries);
        assert!(asked >= 50 && missed.len() * 100 <= asked * 8, "over 8% of {asked} miss: {missed:#?}");
    }
}
