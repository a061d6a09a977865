//! The user's loader, as Spark's and Flink's own launchers make it. No cluster is started.

use crate::compare::{Tally, questions_about};
use crate::jvm::{Jvm, agent, jdk, need, probed};
use crate::support::{Site, words};

const JOB: &str = "
jar job.jar
  class job.Own
  class org.slf4j.Logger
  class org.slf4j.OnlyInTheJob
  class scala.Option
  class org.apache.commons.lang3.StringUtils
  class org.apache.flink.util.Preconditions
  class org.apache.spark.SparkConf
  interface javax.naming.Name
  interface javax.sql.DataSource
  interface org.w3c.dom.Node
  file job.txt
  file org/slf4j/listed.txt
";
const ASKED: &str = "list org/slf4j/Logger.class\nlist scala/Option.class\nask org.apache.commons.lang3.ArrayUtils";

#[test]
#[ignore = "needs Spark and JDK 17"]
fn sparks_driver_agrees_in_both_orders() {
    let (mut site, home, mut tally) = (Site::new(JOB), need("spark"), Tally::default());
    site.set("JAVA_HOME", jdk(17));
    site.set("PATH", "/usr/bin:/bin");
    site.set("SPARK_HOME", &home);
    let questions = questions_about(&format!("{JOB}{ASKED}"), &["job"]);
    for setting in ["spark.driver.userClassPathFirst=false", "spark.driver.userClassPathFirst=true"] {
        let options = format!(
            "--master local --driver-java-options {} --conf {setting} --class probe.Probe job.jar job",
            agent("main")
        );
        let jvm = Jvm::of(
            &site,
            site.command(home.join("bin/spark-submit")).env("SPARK_LOCAL_IP", "127.0.0.1").args(words(&options)),
            &questions,
        );
        for target in [format!("{} --job job.jar --set {setting}", home.display()), format!("--pid {}", jvm.pid())] {
            tally.compare(&target, &site, &words(&target), &questions, &jvm);
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Spark's user loader");
}

#[test]
#[ignore = "needs Flink and JDK 17"]
fn flinks_job_and_plugins_agree() {
    let (mut site, home, mut tally) = (Site::new(JOB), need("flink"), Tally::default());
    site.add(&JOB.replace("job.jar", "plugins/mine/plugin.jar"));
    site.set("JAVA_HOME", jdk(17));
    site.set("FLINK_CONF_DIR", site.root.join("conf"));
    site.set("FLINK_PLUGINS_DIR", site.root.join("plugins"));
    let mut jars: Vec<String> =
        std::fs::read_dir(home.join("lib")).unwrap().map(|jar| jar.unwrap().path().display().to_string()).collect();
    jars.sort_by_key(|jar| (jar.contains("flink-dist"), jar.clone()));
    let questions = questions_about(&format!("{JOB}{ASKED}"), &["job", "plugin:mine"]);
    for settings in [
        "a: b",
        "classloader:\n  resolve-order: parent-first",
        "classloader.parent-first-patterns.additional: org.apache.commons.",
    ] {
        site.write(
            "conf/config.yaml",
            format!("{settings}\nrest.address: 127.0.0.1\njobmanager.rpc.address: 127.0.0.1\n"),
        );
        let options = format!(
            "--add-opens java.base/java.util=ALL-UNNAMED -cp {} org.apache.flink.client.cli.CliFrontend run -c probe.Probe job.jar job",
            jars.join(":")
        );
        let jvm = Jvm::start(&site, &probed(17, "main", &options), &questions);
        for target in [format!("{} --job job.jar", home.display()), format!("--pid {} --job job.jar", jvm.pid())] {
            tally.compare(&format!("{settings}: {target}"), &site, &words(&target), &questions, &jvm);
        }
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Flink's user loaders");
}
