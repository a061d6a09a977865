//! Maven and Gradle projects, with a script in the place of the tool. The conformance suite runs the real ones.

use crate::assert_has;
use crate::support::{Site, pasted};
use serde_json::{Value, json};

const REPOSITORY: &str = "
folder shop/target/classes
  class shop.Main
    static void main(java.lang.String[])
      call static billing.Invoice: void total()
jar repository/com/acme/legacy/1.1/legacy-1.1.jar
  class legacy.Old
jar repository/com/acme/guava/18/guava-18.jar
  class guava.Checks
jar repository/com/acme/billing/2.4/billing-2.4.jar
  class billing.Invoice
    static void total()
      call static guava.Checks: void fresh()
";

const TREE: &str = r"com.acme:shop:jar:1.0
+- com.acme:legacy:jar:1.1:compile
|  \- com.acme:guava:jar:18:compile
\- com.acme:billing:jar:2.4:compile
   \- (com.acme:guava:jar:32:compile - omitted for conflict with 18)
";

const DEPENDENCIES: &str = "<dependencies>
  <dependency><groupId>com.acme</groupId><artifactId>legacy</artifactId><version>1.1</version></dependency>
  <dependency><groupId>com.acme</groupId><artifactId>billing</artifactId><version>2.4</version></dependency>
</dependencies>";

/// Copies the canned reports to where its arguments ask for them. It has no executable bit.
const WRAPPER: &str = r#"#!/bin/sh
echo "[INFO] Building shop 1.0"
: > ran
for word; do case $word in -Doutput=*) /bin/cp -R ../reports/* "$(/usr/bin/dirname "${word#*=}")";; esac; done
"#;

fn maven_project(more: &str) -> Site {
    let site = Site::new(REPOSITORY).on_model(17);
    let top = site.root.display();
    let jars = [("legacy", "1.1"), ("guava", "18"), ("billing", "2.4")];
    let jars = jars.map(|(name, version)| format!("{top}/repository/com/acme/{name}/{version}/{name}-{version}.jar"));
    site.write("reports/com.acme/shop.path", jars.join(":"));
    site.write("reports/com.acme/shop.tree", TREE);
    site.write(
        "reports/effective-poms.xml",
        format!(
            "<project><modelVersion/><groupId>com.acme</groupId><artifactId>shop</artifactId><version>1.0</version>\
             <properties><start-class>shop.Main</start-class></properties><build><directory>{top}/shop/target</directory>\
             <outputDirectory>{top}/shop/target/classes</outputDirectory></build></project>"
        ),
    );
    site.write("shop/pom.xml", format!("<project>\n{DEPENDENCIES}\n{more}</project>\n"));
    site.write("shop/mvnw", WRAPPER);
    site
}

#[test]
fn a_finding_shows_both_branches_and_the_pin() {
    let reply = maven_project("").run("check --build shop");
    assert_eq!(reply.status, 1, "{}", reply.err);
    assert_has(&reply.err, &["running", "mvnw", "Building shop 1.0"]);
    let branches = [
        "shop → billing 2.4 → guava 32  ✗ omitted for conflict",
        "shop → legacy 1.1 → guava 18  (first declaration wins)",
    ];
    assert_has(&reply.out, &branches);
    assert_has(&reply.out, &["Pin guava 32", "shop/pom.xml, before </project> on line 6", "<version>32</version>"]);
}

#[test]
fn the_tools_graph_also_serves_the_inventory_and_an_explanation() {
    let site = maven_project("");
    let guava = &site.run("inventory --match guava --build shop --json").records()[0];
    assert_eq!(guava["via"], json!(["com.acme:shop:1.0", "com.acme:legacy:1.1"]));
    let log = "java.lang.NoSuchMethodError: 'void guava.Checks.fresh()'\n\tat billing.Invoice.total(Invoice.java:3)\n";
    assert_has(
        &site.run_words(&["explain", "-", "--build", "shop"], log).out,
        &["guava 32  ✗ omitted for conflict", "Pin guava 32"],
    );
}

#[test]
fn the_pin_fits_whatever_the_pom_already_has() {
    let managed =
        |inside: &str| format!("<dependencyManagement><dependencies>{inside}</dependencies></dependencyManagement>");
    let guava = |version| {
        format!(
            "<dependency><groupId>com.acme</groupId><artifactId>guava</artifactId><version>{version}</version></dependency>"
        )
    };
    let pinned = managed(&guava("32"));
    for (before, after) in [
        (String::new(), pinned.clone()),
        ("<dependencyManagement/>".into(), pinned.clone()),
        (managed(""), pinned.clone()),
        (managed(&guava("${guava.version}")), pinned),
        (managed("<!--é-->\r\n"), managed(&format!("<!--é-->{}", guava("32")))),
    ] {
        let site = maven_project(&before);
        let build = &site.run("check --build shop/pom.xml --json").records()[0]["build"];
        let pom = pasted(&std::fs::read_to_string(build["file"].as_str().unwrap()).unwrap(), &build["paste"]);
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(squeezed(&pom), squeezed(&format!("<project>{DEPENDENCIES}{after}</project>")), "{before}");
    }
}

/// The file that the first finding's fix changes, as it is after the paste.
fn after_the_paste(site: &Site) -> (String, String) {
    let build = &site.run("check --build shop --json").records()[0]["build"];
    let text = pasted(&std::fs::read_to_string(build["file"].as_str().unwrap()).unwrap(), &build["paste"]);
    (site.short(&build["file"]), text.split_whitespace().collect())
}

fn replace_in(site: &Site, file: &str, old: &str, new: &str) {
    site.rewrite(file, |text| *text = String::from_utf8_lossy(text).replace(old, new).into());
}

#[test]
fn a_version_is_changed_in_the_parents_property_that_sets_it() {
    let site = maven_project("<parent><artifactId>all</artifactId></parent>");
    site.write(
        "pom.xml",
        "<project><artifactId>all</artifactId>\n<properties><guava.version>18</guava.version></properties>\n\
         <dependencyManagement><dependencies><dependency><groupId>com.acme</groupId><artifactId>guava</artifactId>\
         <version>${guava.version}</version></dependency></dependencies></dependencyManagement></project>",
    );
    replace_in(
        &site,
        "reports/com.acme/shop.tree",
        "32:compile - omitted for conflict with 18",
        "18:compile - version managed from 32; omitted for duplicate",
    );
    assert_has(
        &site.run("check --build shop").out,
        &["guava 18  (managed by ", "/pom.xml:2)", "in place of version 18 on line 2"],
    );
    let (file, text) = after_the_paste(&site);
    assert_eq!(file, "pom.xml");
    assert_has(&text, &["<guava.version>32</guava.version>", "<version>${guava.version}</version>"]);
}

#[test]
fn a_pin_keeps_its_classifier_and_spares_a_dependency_whose_name_is_a_property() {
    let site = maven_project("");
    replace_in(&site, "shop/pom.xml", "<artifactId>legacy<", "<artifactId>${legacy.name}<");
    replace_in(&site, "reports/com.acme/shop.tree", "guava:jar:", "guava:jar:linux:");
    replace_in(&site, "reports/com.acme/shop.path", "guava-18.jar", "guava-18-linux.jar");
    let folder = site.root.join("repository/com/acme/guava/18");
    std::fs::rename(folder.join("guava-18.jar"), folder.join("guava-18-linux.jar")).unwrap();
    let pin = "<artifactId>guava</artifactId><version>32</version><classifier>linux</classifier>";
    assert_has(&after_the_paste(&site).1, &["${legacy.name}</artifactId><version>1.1</version>", pin]);
}

#[test]
fn an_exclusion_that_causes_the_error_is_named_and_deleted() {
    let site = maven_project("");
    let exclusion = "<exclusion><groupId>com.acme</groupId><artifactId>guava</artifactId></exclusion>";
    replace_in(&site, "shop/pom.xml", "2.4</version>", &format!("2.4</version><exclusions>{exclusion}</exclusions>"));
    site.write("reports/com.acme/shop.tree", "com.acme:shop:jar:1.0\n\\- com.acme:billing:jar:2.4:compile\n");
    site.write(
        "reports/com.acme/shop.path",
        format!("{}/repository/com/acme/billing/2.4/billing-2.4.jar", site.root.display()),
    );
    assert_has(
        &site.run("check --build shop").out,
        &["billing 2.4 → guava  ✗ excluded by shop/pom.xml:4", "Stop excluding guava"],
    );
    assert_has(&after_the_paste(&site).1, &["<exclusions></exclusions>"]);
}

#[test]
fn a_library_is_downgraded_only_if_nothing_else_needs_it() {
    let site = maven_project("");
    replace_in(&site, "reports/com.acme/shop.tree", "jar:32", "jar:12");
    let answer = &site.run("check --build shop --json").records()[0];
    assert_has(answer["fix"].as_str().unwrap(), &["billing-2.4.jar is too old for guava-18.jar: upgrade billing."]);
    assert_eq!((&answer["build"]["paste"], &answer["build"]["line"]), (&json!([]), &json!(4)));

    replace_in(&site, "reports/com.acme/shop.tree", "|  \\- com.acme:guava", "+- com.acme:guava");
    assert_has(&site.run("check --build shop").out, &["Upgrade billing 2.4", "Until then, pin guava 12"]);
}

#[test]
fn the_log_of_a_test_run_is_explained_on_the_test_class_path() {
    let site = maven_project("");
    replace_in(&site, "reports/com.acme/shop.tree", "2.4:compile", "2.4:test");
    assert_eq!(site.run("which billing.Invoice --build shop").status, 1);
    assert_eq!(site.run("which billing.Invoice --build shop --scope test").status, 0);
    let log = "[ERROR] shop.MainTest.pays <<< ERROR!\njava.lang.NoSuchMethodError: 'void guava.Checks.fresh()'\n\
               \tat billing.Invoice.total(Invoice.java:3)\n";
    assert_has(&site.run_words(&["explain", "-", "--build", "shop"], log).out, &["Called by  billing.Invoice.total"]);
    assert_eq!(site.run("tree shop --scope test").status, 2, "a scope needs --build");
}

#[test]
fn annotations_point_at_the_line_that_brought_the_old_version() {
    let site = maven_project("");
    let log: Value = serde_json::from_str(&site.run("check --build shop --format sarif").out).unwrap();
    let place = json!({ "artifactLocation": { "uri": "shop/pom.xml" }, "region": { "startLine": 3 } });
    assert_eq!(log["runs"][0]["results"][0]["locations"][0]["physicalLocation"], place);
    let commands = site.run("check --build shop --format github").out;
    assert!(commands.starts_with("::error file=shop/pom.xml,line=3,title=missing-method"), "{commands}");
    assert_has(
        &site.run("check --build shop --format markdown").out,
        &["guava 32 (omitted for conflict)", "```xml\n<dependencyManagement>"],
    );
}

#[test]
fn the_tools_failure_is_passed_on_as_text() {
    let site = maven_project("");
    site.write(
        "shop/mvnw",
        "#!/bin/sh\necho '[INFO] Scanning'\nprintf '[ERROR] no such \\033[2Jartifact\\n' >&2\nexit 3\n",
    );
    let reply = site.run("check --build shop");
    assert_eq!((reply.status, reply.out.as_str()), (2, ""));
    assert_has(&reply.err, &["[ERROR] no such \\u{1b}[2Jartifact", "Maven failed (exit status: 3)"]);

    site.write("shop/mvnw", "#!/bin/sh\n");
    assert_has(&site.run("check --build shop").err, &["effective-poms.xml cannot be read"]);
    assert_has(&site.run("check --build repository").err, &["not a Maven or Gradle project"]);
}

#[test]
fn a_tool_that_is_not_installed_is_named() {
    let mut site = Site::new("");
    site.write("build.gradle.kts", "");
    site.set("PATH", site.root.clone());
    assert_has(&site.run("tree --build").err, &["cannot start gradle", "not on the PATH", "install Gradle"]);
}

#[test]
fn without_the_flag_nothing_runs_and_only_a_lone_built_archive_opens() {
    let site = maven_project("");
    site.add(
        "jar shop/target/shop-1.0.jar\n  class shop.Main\njar shop/.mvn/wrapper/maven-wrapper.jar\n  class a.Wrapper",
    );
    for target in ["shop", "shop/pom.xml"] {
        let reply = site.run(&format!("check {target}"));
        assert_eq!((reply.status, reply.out.as_str()), (2, ""));
        assert_has(&reply.err, &["Maven project", "--build"]);
    }
    site.add("jar shop/web/target/web.war\n  folder WEB-INF/classes\n    class web.Page");
    assert_has(&site.run("which web.Page shop").out, &["defined by webapp:/web"]);
    site.add("jar shop/admin/build/libs/admin.war\n  folder WEB-INF/classes\n    class admin.Page");
    assert_has(&site.run("check shop").err, &["admin/build/libs/admin.war, web/target/web.war", "--build"]);
    assert!(!site.root.join("shop/ran").exists());
}

#[test]
fn a_listed_jar_that_is_missing_is_reported() {
    let site = maven_project("");
    std::fs::remove_file(site.root.join("repository/com/acme/legacy/1.1/legacy-1.1.jar")).unwrap();
    assert_has(&site.run("tree --build shop").err, &["legacy-1.1.jar: no such file"]);
}

#[test]
fn a_module_outside_the_folder_is_checked() {
    let site = maven_project("");
    site.write("all/pom.xml", "<project><modules><module>../shop</module></modules></project>");
    site.write("all/mvnw", WRAPPER);
    assert_has(&site.run("check --build all").out, &["guava.Checks.fresh"]);
}

#[test]
fn a_password_in_the_tools_errors_is_not_passed_on() {
    let site = maven_project("");
    site.write(
        "shop/mvnw",
        "#!/bin/sh\necho '[ERROR] from/to nexus (https://ci:MadeUp@repo.test/maven): 401'\nexit 1\n",
    );
    assert_has(&site.run("check --build shop").err, &["nexus (https://repo.test/maven): 401"]);
}

#[test]
fn the_reports_are_private_and_a_signal_removes_them_and_stops_the_build() {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::{fs::PermissionsExt, process::ExitStatusExt};
    use std::process::{Command, Stdio};

    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let mut site = maven_project("");
        let temporary = site.root.join("tmp");
        std::fs::create_dir(&temporary).unwrap();
        site.set("TMPDIR", &temporary);
        // The child holds a pipe open for as long as it lives.
        assert!(Command::new("mkfifo").arg(site.root.join("shop/alive")).status().unwrap().success());
        site.write("shop/mvnw", format!("{WRAPPER}/bin/sleep 600 > alive &\necho '> Task :waiting'\nwait\n"));
        let mut command = site.command(crate::support::BINARY);
        command.args(["check", "--build", "shop"]).stderr(Stdio::piped());
        // SAFETY: `signal` may be called after a fork. The test's own parent may have ignored the signal.
        let reset = move || {
            unsafe { libc::signal(number, libc::SIG_DFL) };
            Ok(())
        };
        let mut classwalk =
            unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, reset) }.spawn().unwrap();
        let mut alive = std::fs::File::open(site.root.join("shop/alive")).unwrap();
        let mut progress = BufReader::new(classwalk.stderr.take().unwrap()).lines();
        assert!(progress.any(|line| line.unwrap().contains(":waiting")));

        let reports = std::fs::read_dir(&temporary).unwrap().next().unwrap().unwrap().path();
        assert!(reports.join("effective-poms.xml").exists());
        assert_eq!(reports.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        let kill = format!("kill -{name} {}", classwalk.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(classwalk.wait().unwrap().signal(), Some(number));
        assert!(!reports.exists(), "{name}");
        assert_eq!(alive.read(&mut [0]).unwrap(), 0, "the child has ended");
    }
}
