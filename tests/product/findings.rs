//! What `check` makes of situations that people report, and its baseline.

use crate::assert_has;
use crate::layouts::tomcat;
use crate::support::Site;

/// Each finding as `severity kind`.
fn kinds(site: &Site, target: &str) -> Vec<String> {
    let findings = site.run(&format!("check --json {target}")).records();
    findings
        .iter()
        .map(|found| format!("{} {}", found["severity"].as_str().unwrap(), found["kind"].as_str().unwrap()))
        .collect()
}

const CALLER: &str =
    "folder webapps/shop/WEB-INF/classes\n class shop.Cart\n  void add()\n   call static lib.Lib: void fresh()\n";
const VERSIONS: &str = "jar webapps/shop/WEB-INF/lib/lib-1.jar\n class lib.Lib\njar webapps/shop/WEB-INF/lib/lib-2.jar\n class lib.Lib\n  static void fresh()\n";

#[test]
fn two_versions_in_web_inf_are_an_error_whichever_this_host_lists_first() {
    let site = Site::new(&tomcat("10.1.0.0", &format!("{CALLER}{VERSIONS}"))).on_model(17);
    assert_eq!(kinds(&site, "tomcat"), ["error missing-method", "warning two-versions"]);
    assert_has(
        &site.run("check tomcat").out,
        &["shop.Cart.add", "lib.Lib.fresh()", "directory order", "Remove lib-1.jar"],
    );
    assert_eq!(site.run("dups tomcat --json").records()[0]["severity"], "breaks");
    assert_eq!(kinds(&site, "tomcat --without lib-1.jar"), [""; 0]);
}

#[test]
fn a_bundled_servlet_api_is_a_warning_and_javax_on_tomcat_10_an_error() {
    let api = |space: &str, path: &str| format!("jar {path}/{space}.jar\n interface {space}.servlet.Servlet\n");
    let bundled =
        Site::new(&tomcat("10.1.0.0", &(api("jakarta", "lib") + &api("jakarta", "webapps/shop/WEB-INF/lib"))))
            .on_model(17);
    assert_eq!(kinds(&bundled, "tomcat"), ["warning servlet-api"]);
    assert_has(&bundled.run("check tomcat").out, &["container's copy", "provided scope"]);

    let old = "folder webapps/shop/WEB-INF/classes\n class shop.Front implements javax.servlet.Servlet\n";
    let migrated = Site::new(&tomcat("10.1.0.0", &(api("jakarta", "lib") + old))).on_model(17);
    assert_eq!(kinds(&migrated, "tomcat"), ["error javax-servlet"]);
    assert_has(&migrated.run("check tomcat").out, &["Tomcat 9", "does not help"]);
    migrated.add(&api("javax", "tomcat/webapps/shop/WEB-INF/lib"));
    assert_eq!(kinds(&migrated, "tomcat")[0], "error javax-servlet");
}

#[test]
fn a_driver_in_a_webapp_is_out_of_the_pools_reach() {
    let site = Site::new(&tomcat("10.1.0.0", "jar lib/pool-1.jar\n class org.apache.tomcat.jdbc.Pool\njar webapps/shop/WEB-INF/lib/driver.jar\n class db.Driver")).on_model(17);
    assert_has(
        &site.run("which db.Driver tomcat --from common").out,
        &["driver.jar has it", "not delegated to a child"],
    );
    site.write("log", "java.lang.ClassNotFoundException: db.Driver\n\tat java.lang.Class.forName(Class.java:1)\n\tat org.apache.tomcat.jdbc.Pool.open(Pool.java:1)");
    assert_has(&site.run("explain log tomcat").out, &["Move driver.jar to Tomcat's lib folder"]);
}

#[test]
fn module_descriptors_versioned_classes_and_method_handles_are_nothing_to_report() {
    let jar = |name: &str| {
        format!(
            "jar {name}.jar\n manifest Multi-Release: true\n module {name}\n class {name}.A\n folder META-INF/versions/9\n  module {name}\n  class {name}.A\n   void more()\n"
        )
    };
    let handle = "folder classes\n class c.C\n  void run()\n   call java.lang.invoke.MethodHandle: int invoke(long)\n";
    let site = Site::new(&(jar("a") + &jar("b") + handle)).on_model(17);
    assert_eq!(kinds(&site, "classes a.jar b.jar"), [""; 0]);
    assert_eq!(site.run("dups a.jar b.jar --json").out, "");
    assert_has(&site.run("which a.A a.jar").out, &["base", "Java 9 (picked)"]);
}

#[test]
fn slf4j_bindings_are_listed_in_order() {
    let binder = |jar: &str| format!("jar {jar}\n class org.slf4j.impl.StaticLoggerBinder\n class {}.Own\n", &jar[..4]);
    let site = Site::new(&(binder("driver-1.jar") + &binder("logback-1.jar"))).on_model(17);
    assert_has(
        &site.run("check driver-1.jar logback-1.jar").out,
        &["Used       driver-1.jar", "Ignored    logback-1.jar", "Put logback-1.jar before"],
    );
}

#[test]
fn a_fat_jar_that_kept_one_service_file_has_an_unlisted_provider() {
    let site = Site::new("jar fat.jar\n interface s.Api\n class a.One implements s.Api\n class b.Two implements s.Api\n file META-INF/services/s.Api\n  | a.One").on_model(17);
    assert_eq!(kinds(&site, "fat.jar"), ["warning unlisted-provider"]);
    assert_has(&site.run("check fat.jar").out, &["b.Two", "ServicesResourceTransformer"]);
}

#[test]
fn an_old_xml_jar_is_fine_on_8_and_hidden_on_11() {
    for (release, expected) in [(8, &[][..]), (11, &["warning hidden-by-jdk"])] {
        assert_eq!(
            kinds(&Site::new("jar xml-1.jar\n class org.w3c.dom.Extra").on_model(release), "xml-1.jar"),
            expected
        );
    }
}

#[test]
fn an_absent_dependency_is_one_note_in_a_library_and_an_error_in_the_application() {
    let user = " class u.User\n  void run()\n   new gone.One\n   new gone.Two\n";
    let site = Site::new(&format!("jar lib-1.0.jar\n{user}folder classes\n{user}")).on_model(17);
    assert_eq!(kinds(&site, "lib-1.0.jar"), ["note optional-dependency"]);
    assert_eq!(kinds(&site, "classes"), ["error missing-class"]);
}

#[test]
fn a_fix_names_the_exclusion_for_maven_and_gradle() {
    let site = Site::new(
        "folder classes\n class a.Main\n  void run()\n   call static lib.Lib: void fresh()\n\
         jar legacy-1.jar\n maven org.old:legacy:1\n class lib.Lib\njar lib-2.jar\n class lib.Lib\n  static void fresh()",
    );
    let exclusions =
        ["<groupId>org.old</groupId><artifactId>legacy</artifactId>", "exclude group: 'org.old', module: 'legacy'"];
    assert_has(&site.run("check classes legacy-1.jar lib-2.jar").out, &exclusions);
}

#[test]
fn a_baseline_holds_on_another_machine_and_lets_only_new_findings_fail() {
    let [here, there] = [(); 2].map(|()| Site::new(&tomcat("10.1.0.0", &format!("{CALLER}{VERSIONS}"))).on_model(17));
    assert_eq!(here.run("check tomcat --first lib-1.jar --write-baseline accepted.toml").status, 0);
    there.write("accepted.toml", std::fs::read(here.root.join("accepted.toml")).unwrap());
    assert_eq!(there.run("check tomcat --baseline accepted.toml --fail-on warning").status, 0);

    there.add(&format!("folder tomcat\n {}   new gone.Class", CALLER.replace("\n", "\n ")));
    assert_eq!(kinds(&there, "tomcat --baseline accepted.toml"), ["error missing-class"]);
}

#[test]
fn a_baseline_of_format_1_opens_and_a_newer_one_is_refused() {
    let site = Site::new("");
    site.write(
        "old.toml",
        "format = 1\n[accepted]\nmissing-method = ['org.example.money.Money.round(long, int)']\nfuture-kind = ['x']\n",
    );
    site.write("new.toml", "format = 2");
    assert_eq!(site.run("check --demo --baseline old.toml").status, 0);
    assert_has(&site.run("check --demo --baseline new.toml").err, &["new.toml", "format 2"]);
}
