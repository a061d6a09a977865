//! Layouts and versions that the conformance suite has no real copy of, and the basics of those that it has.

use crate::assert_has;
use crate::support::Site;

pub fn tomcat(version: &str, more: &str) -> String {
    let own = format!(
        "jar lib/catalina.jar\n file org/apache/catalina/util/ServerInfo.properties\n  | server.number={version}\n\
         file conf/catalina.properties\n | common.loader=${{catalina.base}}/lib/*.jar\n\
         file conf/server.xml\n | <Server><Service><Engine name='Catalina'><Host name='localhost'/></Engine></Service></Server>\n{more}"
    );
    format!("folder tomcat\n{}", own.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn winner(site: &Site, name: &str, target: &str) -> String {
    site.short(&site.run(&format!("which {name} --json {target}")).records()[0]["root"])
}

#[test]
fn which_names_go_to_the_container_first_depends_on_its_version() {
    for (version, class, loader) in [
        ("10.1.0.0", "jakarta.servlet.Filter", "common"),
        ("10.1.0.0", "javax.servlet.Filter", "webapp:/shop"),
        ("9.0.80.0", "javax.servlet.Filter", "common"),
        ("9.0.80.0", "javax.annotation.Priority", "common"),
        ("9.0.50.0", "javax.annotation.Priority", "webapp:/shop"),
        ("11.0.1.0", "org.apache.tomcat.jdbc.Pool", "webapp:/shop"),
        ("7.0.100.0", "javax.servlet.Filter", "common"),
        ("7.0.100.0", "org.apache.catalina.Valve", "webapp:/shop"),
    ] {
        let site = Site::new(&tomcat(
            version,
            &format!("jar lib/a.jar\n class {class}\njar webapps/shop/WEB-INF/lib/a.jar\n class {class}"),
        ))
        .on_model(17);
        assert_eq!(
            site.run(&format!("which {class} tomcat --json")).records()[0]["loader"],
            loader,
            "{class} on {version}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_base_may_name_its_home_in_setenv() {
    let site = Site::new(&tomcat("9.0.80.0", ""));
    site.write("base/conf/catalina.properties", "common.loader=${catalina.home}/lib/*.jar");
    site.write("base/bin/setenv.sh", format!("CATALINA_HOME={}/tomcat", site.root.display()));
    assert_has(&site.run("tree base").out, &["Tomcat 9.0.80", "catalina.jar"]);
}

#[test]
fn a_loaders_name_may_be_in_another_case() {
    let site = Site::new("jar a.jar\n class a.A");
    site.write("classwalk.toml", "[[loader]]\nname = 'Plugin'\nparent = 'APP'\nroots = ['a.jar']");
    assert_eq!(site.run("which a.A --from plugin --json").records()[0]["loader"], "Plugin");
    site.write("classwalk.toml", "");
    assert_has(&site.run("tree").err, &["names no `class-path`"]);
}

#[test]
fn jars_that_only_a_manifest_names_are_counted_apart() {
    let site = Site::new("jar a.jar\n manifest Class-Path: gone.jar\n class a.A");
    assert_has(&site.run("tree a.jar").out, &["1 jar · 1 missing"]);
}

#[test]
fn a_webapps_walk_has_tomcats_own_steps() {
    let site = Site::new(&tomcat("10.1.0.0", "jar webapps/shop/WEB-INF/lib/a.jar\n class a.A")).on_model(17);
    let record = &site.run("which a.A tomcat --json").records()[0];
    let actions: Vec<_> =
        record["steps"].as_array().unwrap().iter().map(|step| step["action"].as_str().unwrap()).collect();
    assert_eq!(actions, ["own-cache", "cache", "jdk", "filter", "search"]);
}

#[test]
fn two_webapps_with_one_library_are_no_conflict_and_common_makes_it_defined_twice() {
    let bundled = "jar webapps/a/WEB-INF/lib/x.jar\n class x.X\njar webapps/b/WEB-INF/lib/x.jar\n class x.X\n";
    assert_eq!(Site::new(&tomcat("10.1.0.0", bundled)).run("dups tomcat --json").out, "");
    let groups = Site::new(&tomcat("10.1.0.0", &format!("{bundled}jar lib/x.jar\n class x.X")))
        .run("dups tomcat --json")
        .records();
    assert_eq!(groups.iter().map(|group| group["defined_twice"].as_bool()).collect::<Vec<_>>(), [Some(true); 2]);
}

#[test]
fn a_lone_war_says_what_it_assumed_and_what_it_cannot_know() {
    let site = Site::new("jar shop.war\n jar WEB-INF/lib/a.jar compressed\n  class a.A\n  class a.Only\n jar WEB-INF/lib/b.jar compressed\n  class a.A").on_model(17);
    let reply = site.run("which a.A shop.war --json");
    assert_has(&reply.err, &["assumed to run on a stock Tomcat"]);
    assert_eq!(reply.records()[0]["certain"], false);
    assert_eq!(site.run("which a.Only shop.war --json").records()[0]["certain"], true);
    assert_eq!(winner(&site, "a.Only", "shop.war"), "shop.war!/WEB-INF/lib/a.jar");
}

fn boot(kind: &str, launcher: &str, version: &str, nested: &str) -> Site {
    Site::new(&format!(
        "{kind} app\n manifest Main-Class: org.springframework.boot.loader.{launcher}\n manifest Start-Class: a.Main\n \
         manifest Spring-Boot-Version: {version}\n file BOOT-INF/classpath.idx\n  | - \"BOOT-INF/lib/b.jar\"\n  | - \"BOOT-INF/lib/a.jar\"\n \
         jar BOOT-INF/lib/a.jar{nested}\n  class a.Same\n jar BOOT-INF/lib/b.jar\n  class a.Same"
    ))
}

#[test]
fn boots_index_counts_only_when_exploded_and_from_2_3() {
    for (kind, launcher, version, root) in [
        ("jar", "launch.JarLauncher", "3.2.0", "app!/BOOT-INF/lib/a.jar"),
        ("folder", "launch.JarLauncher", "3.2.0", "app/BOOT-INF/lib/b.jar"),
        ("folder", "JarLauncher", "2.7.0", "app/BOOT-INF/lib/b.jar"),
        ("folder", "JarLauncher", "2.2.0", "app/BOOT-INF/lib/a.jar"),
    ] {
        assert_eq!(winner(&boot(kind, launcher, version, ""), "a.Same", "app"), root, "{kind} {version}");
    }
}

#[test]
fn a_compressed_nested_jar_is_named_with_what_the_launcher_does() {
    assert_has(&boot("jar", "JarLauncher", "2.7.0", " compressed").run("tree app").err, &["would not start", "a.jar"]);
    let newer = boot("jar", "launch.JarLauncher", "3.5.0", " compressed");
    assert_eq!(winner(&newer, "a.Same", "app"), "app!/BOOT-INF/lib/b.jar");
    assert_has(&newer.run("tree app").out, &["a.jar", "compressed"]);
}

#[test]
fn a_job_is_parent_first_on_spark_and_child_first_on_flink() {
    let site = Site::new(
        "jar spark/jars/spark-core_2.12-3.5.3.jar\n class a.Same\njar flink/lib/flink-dist-1.20.0.jar\n class a.Same\njar job.jar\n class a.Same",
    );
    assert_has(&winner(&site, "a.Same", "spark --job job.jar"), &["spark-core"]);
    assert_eq!(winner(&site, "a.Same", "spark --job job.jar --set spark.driver.userClassPathFirst=true"), "job.jar");
    assert_eq!(winner(&site, "a.Same", "flink --job job.jar"), "job.jar");
    assert_has(&winner(&site, "a.Same", "flink --job job.jar --flip job"), &["flink-dist"]);
}

#[test]
fn jars_in_subfolders_and_unmodelled_launchers_make_answers_uncertain() {
    let site = Site::new("jar repo/x/a.jar\n class a.Same\njar repo/y/b.jar\n class a.Same").on_model(17);
    assert_eq!(site.run("tree repo --as class-path --json").records()[2]["roots"][0]["order_known"], false);
    for target in ["repo", "repo --as class-path", "--jdk jdk-17 -- java -cp repo/x/a.jar org.eclipse.jetty.start.Main"]
    {
        assert_eq!(site.run(&format!("which a.Same --json {target}")).records()[0]["certain"], false, "{target}");
    }
}

#[test]
fn the_middle_loader_is_extension_on_8_and_platform_later() {
    for (release, loader) in [(8, "extension"), (17, "platform")] {
        let site = Site::new("class a.A").on_model(release);
        assert_eq!(site.run("which sun.security.ec.SunEC . --json").records()[0]["loader"], loader);
    }
}
