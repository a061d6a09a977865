//! `check`, `explain`, `capture` and `compare` on JVMs in which something has really gone wrong.

use crate::jvm::{files_in, jdk, need};
use crate::support::{Site, finish, words};
use classwalk::internals::{archive, parts_of_capture};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

const PATIENCE: Duration = Duration::from_secs(300);
const SERVER_XML: &str = "<Server port='-1'><Service name='Catalina'><Engine name='Catalina' defaultHost='localhost'>\
    <Host name='localhost' appBase='webapps' autoDeploy='true' backgroundProcessorDelay='1'/></Engine></Service></Server>";

static SHOP_JAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (site, source) =
        (Site::new(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/java/Shop.java"));
    let compiled = finish(site.command(jdk(8).join("bin/javac")).args(["-d", "."]).arg(source), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    archive(&files_in(&site.root)).unwrap()
});

/// A JVM that writes to the site's file `log`. It is killed when this is dropped.
struct Running<'a> {
    site: &'a Site,
    child: Child,
}

impl<'a> Running<'a> {
    fn start(site: &'a Site, command: &mut Command) -> Self {
        let log = fs::File::create(site.root.join("log")).unwrap();
        let child = command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { site, child }
    }

    fn of_shop(site: &'a Site, release: u16, arguments: &str) -> Self {
        site.write("shop.jar", &*SHOP_JAR);
        let mut java = site.command(jdk(release).join("bin/java"));
        let jvm = Self::start(site, java.arg("-XX:TieredStopAtLevel=1").args(words(arguments)));
        jvm.wait_for("@@started", 1);
        jvm
    }

    fn wait_for(&self, text: &str, times: usize) {
        let (start, log) = (Instant::now(), || fs::read_to_string(self.site.root.join("log")).unwrap());
        while log().matches(text).count() < times {
            assert!(start.elapsed() < PATIENCE, "no `{text}` in\n{}", log());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn capture(&self, file: &str) {
        let reply = self.site.run(&format!("capture -o {file} --pid {}", self.child.id()));
        assert_eq!(reply.status, 0, "{}", reply.err);
    }

    /// The answer for the process, which must be that for the capture `now` too.
    fn ask(&self, question: &str) -> String {
        let live = self.site.run(&format!("{question} --pid {}", self.child.id()));
        let captured = self.site.run(&format!("{question} now"));
        assert!(live.status < 2 && !format!("{}{}", live.out, live.err).contains("--pid"), "{}{}", live.out, live.err);
        assert_eq!((captured.status, &captured.out), (live.status, &live.out), "{question}");
        println!("$ classwalk {question}\n{}{}", live.err, live.out);
        live.out
    }

    /// Some fields of each record. The text is asked for too, to compare it with the capture's.
    fn fields(&self, question: &str, names: &[&str]) -> Value {
        self.ask(question);
        let answer = self.site.run(&format!("{question} --json --pid {}", self.child.id())).records();
        let shown = answer.iter().filter(|record| record["severity"] != "note");
        shown.map(|record| Value::from_iter(names.iter().map(|name| record[name].clone()))).collect()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn shell(site: &Site, script: &str) {
    let reply = finish(site.command("/bin/bash").env("PATH", "/usr/bin:/bin").args(["-ec", script]), "");
    assert_eq!(reply.status, 0, "{}", reply.err);
}

fn tax(path: &str, version: &str, method: &str) -> String {
    format!("jar {path}\n maven acme:tax:{version}\n class tax.Rate\n  static void {method}()\n class tax.Idle\n")
}

#[test]
#[ignore = "needs JDKs 8, 17 and 25"]
fn a_swapped_jar_is_found_and_explains_the_error_that_it_causes() {
    let both = "loaded 3.4; the disk now has 3.14.0";
    for (release, swap, rule, title) in [
        (8, "mv v2/tax.jar v1", "old-file-in-use", both),
        (17, "cp -p v2/tax.jar v1", "old-file-gone", "tax.jar changed on disk after"),
        (25, "ln -sfn v2 current", "old-file-in-use", both),
    ] {
        let site = Site::new(&(tax("v1/tax.jar", "3.4", "old") + &tax("v2/tax.jar", "3.14.0", "fresh")));
        site.link("current", "v1");
        site.write("classes/empty", "");
        let jvm = Running::of_shop(&site, release, "-cp shop.jar:current/tax.jar:classes Shop tax.Rate");
        // A change within a few hundredths of a second of the start counts as made before it.
        std::thread::sleep(Duration::from_millis(200));
        shell(&site, swap);
        site.add("folder classes\n class shop.Checkout\n  static void run()\n   call static tax.Rate: void fresh()");
        site.write("go", "");
        jvm.wait_for("@@ran", 1);
        jvm.capture("now");

        let report = site.run("check now --json").records();
        let changed: Vec<&Value> = report.iter().filter(|finding| finding["kind"] == "changed-on-disk").collect();
        assert!(changed.len() == 1 && changed[0]["rule"] == rule, "{swap}: {report:#?}");
        assert!(report.iter().all(|finding| finding["kind"] != "unreadable-root"), "{swap}: {report:#?}");
        let text = jvm.ask("check");
        assert!(text.contains(title) && text.contains("version 3.14.0"), "{swap}: {text}");
        assert_eq!(
            jvm.fields("explain log", &["cause", "rule"]),
            json!([["changed-on-disk", "newer-on-disk"]]),
            "{swap}"
        );
        jvm.ask("which tax.Rate");
    }
}

#[test]
#[ignore = "needs JDK 11"]
fn a_failed_initializer_is_followed_back_to_the_first() {
    let site = Site::new("");
    let jvm = Running::of_shop(&site, 11, "-cp shop.jar Shop Shop$Client Shop$Client");
    jvm.capture("now");
    let findings = jvm.fields("check", &["kind", "severity", "subject"]);
    assert_eq!(findings[0], json!(["failed-initializer", "warning", "Shop$Settings"]));
    let text = jvm.ask("explain log");
    assert!(!text.contains("initialized in this JVM"), "{text}");
    assert!(text.contains("Search the log for \"Shop$Settings.<clinit>\""), "{text}");
}

#[test]
#[ignore = "needs Tomcat 9 and JDK 17"]
fn a_redeploy_leaks_the_loader_that_a_thread_holds_and_no_other() {
    let lib = |webapp: &str| format!("base/webapps/{webapp}/WEB-INF/lib");
    let first = |webapp| tax(&format!("{}/tax-3.4.jar", lib(webapp)), "3.4", "old");
    let mut site = Site::new(&(first("shop") + &first("clean")));
    site.write("base/conf/server.xml", SERVER_XML);
    site.write("base/conf/web.xml", "<web-app/>");
    site.write("base/conf/context.xml", "<Context><WatchedResource>WEB-INF/web.xml</WatchedResource></Context>");
    site.write("base/webapps/shop/WEB-INF/classes/leak", "");
    for webapp in ["shop", "clean"] {
        site.write(&format!("{}/shop.jar", lib(webapp)), &*SHOP_JAR);
        let descriptor = "<web-app><listener><listener-class>Shop</listener-class></listener></web-app>";
        site.write(&format!("base/webapps/{webapp}/WEB-INF/web.xml"), descriptor);
    }
    site.set("PATH", "/usr/bin:/bin");
    site.set("CATALINA_BASE", site.root.join("base"));
    site.set("CATALINA_OPTS", "-XX:TieredStopAtLevel=1");
    site.set("JAVA_HOME", jdk(17));
    let jvm = Running::start(&site, site.command(need("tomcat9").join("bin/catalina.sh")).arg("run"));
    jvm.wait_for("Server startup in", 1);
    jvm.capture("before");
    assert_eq!(site.run("check before").status, 0, "{}", site.run("check before").out);

    fs::remove_file(site.root.join(lib("clean")).join("tax-3.4.jar")).unwrap();
    site.add(&tax(&format!("{}/tax-3.14.0.jar", lib("clean")), "3.14.0", "fresh"));
    for webapp in ["shop", "clean"] {
        // Tomcat ignores a change that is less than a second old.
        let descriptor = site.root.join(format!("base/webapps/{webapp}/WEB-INF/web.xml"));
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1);
        fs::File::options().write(true).open(descriptor).unwrap().set_modified(long_ago).unwrap();
    }
    jvm.wait_for("] is completed", 2);
    jvm.wait_for("@@refused", 1);
    jvm.capture("now");

    // This Tomcat also has a jar for a later Java.
    let mut findings = jvm.fields("check", &["kind", "subject"]);
    findings.as_array_mut().unwrap().retain(|finding| finding[0] != "too-new");
    assert_eq!(findings, json!([["leaked-loader", "webapp:/shop"]]));
    assert!(jvm.ask("check --all").contains("thread \"price-poller https…\""));
    assert_eq!(jvm.fields("explain log", &["cause"]), json!([["leaked-loader"], ["leaked-loader"]]));
    for question in ["loaded tax", "which tax.Rate", "dups", "inventory --match tax"] {
        jvm.ask(question);
    }
    let stored = parts_of_capture(&fs::read(site.root.join("now")).unwrap()).pop().unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("token=SECRET"));

    println!("$ classwalk compare before now\n{}", site.run("compare before now").out);
    let changes = site.run("compare before now --json").records();
    let has =
        |change: &str, subject: &str| changes.iter().any(|one| one["change"] == change && one["subject"] == subject);
    assert!(has("loaded", "tax.Rate") && has("loader", "webapp:/shop") && has("finding-added", "webapp:/shop"));
    assert!(changes.iter().all(|one| one["change"] != "winner" && one["from"] != "common"), "{changes:#?}");
}
