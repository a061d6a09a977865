//! Programs that link and still fail, and programs that only seem to fail, compiled by javac and run on real JVMs.

use crate::conflicts::{ask, jars_of, log_of};
use crate::jvm::{files_in, jdk, need};
use crate::support::{Site, finish, words};
use classwalk::internals::{File, archive};
use serde_json::Value;
use std::fs;

const WELL: &str = "all is well";
const SPRING: &str = "spring-boot-3.5.16 spring-aop-6.2.19 spring-beans-6.2.19 spring-context-6.2.19 \
    spring-core-6.2.19 spring-expression-6.2.19 spring-jcl-6.2.19 \
    micrometer-commons-1.15.12 micrometer-observation-1.15.12";

/// Compiles each program, from its name, its other members and the body of its `main`, to `NAME.Main` in `NAME.jar`.
/// The site has a link to every real jar, and the `scenario`'s jars in `built` are on the compiler's class path.
fn site(scenario: &str, programs: &[(&str, &str, &str)]) -> Site {
    let site = Site::new(scenario);
    for file in ["libraries", "run-time"].iter().flat_map(|folder| fs::read_dir(need(folder)).unwrap()) {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "jar") {
            site.link(path.file_name().unwrap().to_str().unwrap(), path.to_str().unwrap());
        }
    }
    for (name, members, body) in programs {
        let (annotation, members) = members.split_once(" class: ").unwrap_or(("", members));
        let main = format!(
            "public static void main(String[] a) throws Exception {{ {body} System.out.println(\"{WELL}\"); }}"
        );
        site.write(
            &format!("{name}/Main.java"),
            format!("package {name}; {annotation} public class Main {{ {members} {main} }}"),
        );
    }
    let sources = programs.iter().map(|(name, ..)| format!("{name}/Main.java"));
    let options = words("-J-XX:TieredStopAtLevel=1 --release 11 -nowarn -proc:none -d all -cp built/*:*");
    let compiled = finish(site.command(jdk(17).join("bin/javac")).args(options).args(sources), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    for (name, ..) in programs {
        let mut files = files_in(&site.root.join("all"));
        files.retain(|file| file.path.starts_with(&format!("{name}/")));
        site.write(&format!("{name}.jar"), archive(&files).unwrap());
    }
    site
}

/// One JVM's run, with the target that describes it.
struct Run<'s> {
    site: &'s Site,
    target: Vec<String>,
    log: String,
}

impl<'s> Run<'s> {
    fn new(site: &'s Site, release: u16, options: &str) -> Self {
        let command = words(&format!("{}/bin/java -XX:TieredStopAtLevel=1 {options}", jdk(release).display()));
        Self { site, log: log_of(site, &command), target: [words("--"), command].concat() }
    }

    fn of(site: &'s Site, release: u16, program: &str, jars: &str) -> Self {
        let class_path: String = jars.split_whitespace().map(|jar| format!(":{jar}.jar")).collect();
        Self::new(site, release, &format!("-cp {program}.jar{class_path} {program}.Main"))
    }

    /// The severity and kind of each error and warning.
    fn findings(&self) -> Vec<String> {
        let findings = ask(self.site, "check --json", &self.target, "");
        let serious = findings.iter().filter(|found| found["severity"] != "note");
        serious.map(|found| format!("{} {}", found["severity"], found["kind"]).replace('"', "")).collect()
    }

    #[track_caller]
    fn is_healthy(&self) {
        assert!(self.log.contains(WELL), "{}", self.log);
        assert_eq!(self.findings(), [] as [&str; 0], "{:?}", self.target);
    }

    #[track_caller]
    fn is_predicted_as(&self, finding: &str) -> &Self {
        let findings = self.findings();
        assert!(!self.log.contains(WELL), "{:?} runs", self.target);
        assert!(findings.iter().any(|found| found == finding), "{findings:?} for\n{}", self.log);
        self
    }

    /// Gives the fix.
    #[track_caller]
    fn is_explained_as(&self, cause: &str, blamed: &str) -> String {
        let first =
            ask(self.site, "explain - --json", &self.target, &self.log).into_iter().next().unwrap_or(Value::Null);
        assert!(first["cause"] == cause && jars_of(&first).starts_with(blamed), "{first:#} for\n{}", self.log);
        first["fix"].as_str().unwrap().to_owned()
    }
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn what_a_later_jdk_always_throws_is_predicted_and_explained() {
    let site = site(
        "",
        &[
            ("subject", "", "javax.security.auth.Subject.getSubject(java.security.AccessController.getContext());"),
            ("manager", "", "System.setSecurityManager(new SecurityManager());"),
            ("stops", "static class Worker extends Thread {}", "new Worker().stop();"),
            (
                "casts",
                "",
                "ClassLoader own = ClassLoader.getSystemClassLoader(); ((java.net.URLClassLoader) own).getURLs();",
            ),
            (
                "tests",
                "",
                "ClassLoader own = ClassLoader.getSystemClassLoader();
                 if (own instanceof java.net.URLClassLoader) ((java.net.URLClassLoader) own).getURLs();",
            ),
            ("opens", "", "String.class.getDeclaredField(\"value\").setAccessible(true);"),
        ],
    );
    for (program, works_on, fails_on) in [("subject", 21, 25), ("manager", 17, 21), ("stops", 17, 21)] {
        Run::of(&site, works_on, program, "").is_healthy();
        Run::of(&site, fails_on, program, "")
            .is_predicted_as("error jdk-change")
            .is_explained_as("jdk-change", program);
    }
    Run::new(&site, 21, "-Djava.security.manager=allow -cp manager.jar manager.Main").is_healthy();
    Run::of(&site, 11, "casts", "").is_predicted_as("error jdk-change").is_explained_as("jdk-change", "casts");
    Run::of(&site, 11, "tests", "").is_healthy();
    let fix = Run::of(&site, 17, "opens", "").is_explained_as("jdk-change", "opens");
    let option = fix.split('`').nth(1).unwrap();
    Run::new(&site, 17, &format!("{option} -cp opens.jar opens.Main")).is_healthy();
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn a_fallback_is_an_error_only_where_its_lookup_fails() {
    let lookup = "lib.Lib.class.getMethod(\"newer\").invoke(null);";
    let site = site(
        "jar built/lib.jar\n class lib.Lib\n  static void older()\n  static void newer()\n class lib.Gone\n \
         interface lib.Api\n  void run()\n class lib.Impl implements lib.Api\n  void run()\n\
         jar lib-2.jar\n class lib.Lib\n  static void newer()\n\
         jar lib-3.jar\n class lib.Lib\n interface lib.Api\n  void run()\n class lib.Impl\n  void run()",
        &[
            ("catches", "", &format!("try {{ {lookup} }} catch (NoSuchMethodException e) {{ lib.Lib.older(); }}")),
            (
                "helper",
                "static void legacy() { lib.Lib.older(); }",
                &format!("try {{ {lookup} }} catch (NoSuchMethodException e) {{ legacy(); }}"),
            ),
            (
                "nulls",
                "static java.lang.reflect.Method find(Class<?> type, String name) {
                     try { return type.getMethod(name); } catch (NoSuchMethodException e) { return null; } }",
                "var found = find(lib.Lib.class, \"newer\"); if (found != null) found.invoke(null); else lib.Lib.older();",
            ),
            ("typed", "", "java.util.function.Consumer<lib.Gone> ignore = gone -> {};"),
            ("lost", "", "lib.Api api = new lib.Impl(); api.run();"),
        ],
    );
    for program in ["catches", "helper", "nulls"] {
        Run::of(&site, 17, program, "lib-2").is_healthy();
        Run::of(&site, 17, program, "lib-3").is_predicted_as("error missing-method");
    }
    Run::of(&site, 17, "typed", "lib-3").is_predicted_as("error missing-class");
    Run::of(&site, 17, "lost", "lib-3").is_predicted_as("error incompatible-change");
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn what_spring_boot_runs_for_a_resource_or_a_class_is_followed() {
    let run = "org.springframework.boot.SpringApplication.run(Main.class).close();";
    let site = site(
        "jar built/lib.jar\n class lib.Gone\njar settings.jar\n file application.yml\n  | who: shop",
        &[
            ("plain", "", run),
            ("creates", "public Main() { new lib.Gone(); }", run),
            ("declares", "@org.springframework.stereotype.Component class: private void unused(lib.Gone gone) {}", run),
        ],
    );
    let boot = |program, jars| Run::of(&site, 17, program, &format!("{SPRING} {jars}"));
    boot("plain", "settings snakeyaml-1.30").is_predicted_as("error missing-method");
    for works in ["settings snakeyaml-2.4", "snakeyaml-1.30"].map(|jars| boot("plain", jars)) {
        assert!(works.log.contains(WELL) && works.findings().iter().all(|found| found.starts_with("warning")));
    }
    boot("creates", "").is_predicted_as("error missing-class");
    boot("declares", "").is_predicted_as("error missing-class");
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn a_library_that_checks_versions_is_predicted_and_explained() {
    let generated = |minor| {
        format!(
            "interface OrderOrBuilder {{}} static class Order implements OrderOrBuilder {{ static {{
                 com.google.protobuf.RuntimeVersion.validateProtobufGencodeVersion(
                     com.google.protobuf.RuntimeVersion.RuntimeDomain.PUBLIC, 4, {minor}, 0, \"\", Order.class.getName()); }} }}"
        )
    };
    let site = site(
        "",
        &[
            ("later", &generated(32), "new Order();"),
            ("same", &generated(31), "new Order();"),
            ("buddy", "", "new net.bytebuddy.ByteBuddy().redefine(java.util.Date.class).make();"),
        ],
    );
    Run::of(&site, 17, "same", "protobuf-java-4.31.0").is_healthy();
    let later = Run::of(&site, 17, "later", "protobuf-java-4.31.0");
    let fix = later.is_predicted_as("error library-conflict").is_explained_as("library-conflict", "protobuf-java");
    assert!(fix.contains("4.32.0"), "{fix}");
    let buddy = Run::of(&site, 25, "buddy", "byte-buddy-1.15.11");
    let fix = buddy.is_predicted_as("warning library-conflict").is_explained_as("library-conflict", "byte-buddy");
    assert!(fix.contains("1.17.8"), "{fix}");
    Run::of(&site, 25, "buddy", "byte-buddy-1.17.8").is_healthy();
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn a_native_library_that_is_missing_or_for_another_platform_is_named() {
    let site = site("", &[("allocates", "", "org.lwjgl.system.MemoryUtil.memAlloc(8);")]);
    let (own, other) = if cfg!(target_arch = "x86_64") { ("linux", "linux-arm64") } else { ("linux-arm64", "linux") };
    let with = |natives: &str| Run::of(&site, 17, "allocates", &format!("lwjgl-3.3.3 {natives}"));
    let advice = format!("with the classifier natives-{own}.");
    assert!(with("").is_explained_as("native-library", "lwjgl-3.3.3").contains(&advice));
    for natives in [other, "macos"].map(|platform| format!("lwjgl-3.3.3-natives-{platform}")) {
        let fix = with(&natives).is_predicted_as("error native-library").is_explained_as("native-library", &natives);
        assert!(fix.contains(&advice), "{fix}");
    }
    with(&format!("lwjgl-3.3.3-natives-{own} lwjgl-3.3.3-natives-macos")).is_healthy();
}

/// Merges jars as a careless build does: the first file of each name is kept, and the manifest is new.
fn merge(site: &Site, jars: &[&str], manifest: &str) {
    let mut files = vec![File::new("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\n{manifest}\n"))];
    let mut names = std::collections::HashSet::from(["META-INF/MANIFEST.MF".to_owned()]);
    for jar in jars {
        let mut zip = zip::ZipArchive::new(fs::File::open(site.root.join(jar)).unwrap()).unwrap();
        for at in 0..zip.len() {
            let (mut entry, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            std::io::Read::read_to_end(&mut entry, &mut bytes).unwrap();
            files.extend((!name.ends_with('/') && names.insert(name.clone())).then(|| File::new(name, bytes)));
        }
    }
    site.write("fat.jar", archive(&files).unwrap());
}

#[test]
#[ignore = "needs real JDKs and libraries"]
fn what_a_fat_jar_has_lost_is_predicted_and_explained() {
    let site = site(
        "jar signed.jar\n class signed.Lib",
        &[
            ("maps", "", "new org.apache.lucene.store.MMapDirectory(java.nio.file.Paths.get(\"all\")).close();"),
            ("finds", "", "org.apache.lucene.codecs.PostingsFormat.forName(\"Lucene99\");"),
        ],
    );
    let run = |release| Run::new(&site, release, "-jar fat.jar");
    merge(&site, &["maps.jar", "lucene-core-9.10.0.jar"], "Main-Class: maps.Main");
    let fix = run(21).is_predicted_as("error fat-jar-loss").is_explained_as("fat-jar-loss", "fat");
    merge(
        &site,
        &["maps.jar", "lucene-core-9.10.0.jar"],
        &format!("Main-Class: maps.Main\n{}", fix.split('`').nth(1).unwrap()),
    );
    assert!(run(21).log.contains(WELL));

    merge(
        &site,
        &["finds.jar", "lucene-backward-codecs-9.10.0.jar", "lucene-core-9.10.0.jar"],
        "Main-Class: finds.Main",
    );
    run(17).is_explained_as("fat-jar-loss", "fat");

    crate::errors::sign(&site, "signed.jar", "sign");
    merge(&site, &["maps.jar", "signed.jar"], "Main-Class: maps.Main");
    assert!(run(17).is_explained_as("broken-class", "fat").contains("*.SF"));
}

#[test]
#[ignore = "needs real JDKs and Spring Boot"]
fn a_thread_of_the_common_pool_cannot_see_into_a_boot_jar() {
    let task = "var done = new java.util.concurrent.CountDownLatch(1);
        java.util.concurrent.ForkJoinPool.commonPool().execute(() -> {
            try { Thread.currentThread().getContextClassLoader().loadClass(\"org.slf4j.Logger\"); }
            catch (ClassNotFoundException e) { e.printStackTrace(); }
            done.countDown();
        });
        done.await();";
    let site = site("", &[("shop", "", task)]);
    site.write("boot.jar", fs::read(need("boot-3.5.16/shop.jar")).unwrap());
    site.write("BOOT-INF/classes/shop/Main.class", fs::read(site.root.join("all/shop/Main.class")).unwrap());
    let update = words("uf boot.jar BOOT-INF/classes/shop/Main.class");
    assert_eq!(finish(site.command(jdk(17).join("bin/jar")).args(update), "").status, 0);
    let fix = Run::new(&site, 17, "-jar boot.jar").is_explained_as("not-visible", "slf4j-api");
    assert!(fix.contains("executor"), "{fix}");
}

#[test]
#[ignore = "needs real JDKs and Tomcats"]
fn a_stock_tomcat_has_no_warning() {
    for (tomcat, release) in [("tomcat9", 17), ("tomcat11", 25)] {
        let line = format!("check {} --jdk {} --fail-on warning", need(tomcat).display(), jdk(release).display());
        let reply = Site::new("").run(&line);
        assert_eq!(reply.status, 0, "{}{}", reply.out, reply.err);
    }
}
