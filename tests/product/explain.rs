//! `explain` on logs as they really come.

use crate::support::{Site, words};
use serde_json::Value;

const ON_8: &str = "java.lang.NoSuchMethodError: org.example.money.Money.round(JI)Lorg/example/money/Money;";
const ON_11: &str = "java.lang.NoSuchMethodError: 'org.example.money.Money org.example.money.Money.round(long, int)'";
const FRAME: &str = "\tat com.example.shop.Checkout.pay(Checkout.java:12)";

fn explain(log: &str) -> (i32, Vec<Value>) {
    let reply = Site::new("").run_words(&words("explain - --demo --json"), log);
    (reply.status, reply.records())
}

#[test]
fn one_error_is_found_once_under_any_wrapping() {
    let trace = format!("{ON_11}\n{FRAME}\n");
    let escaped = serde_json::to_string(&trace).unwrap();
    for log in [
        trace.clone(),
        ON_8.to_owned(),
        format!("{ON_8}\n{FRAME}\n{trace}{trace}"),
        trace.replace('\n', "\r\n"),
        trace.replace('\n', "\r"),
        format!("\u{feff}Exception in thread \"main\" {trace}"),
        format!(
            "jakarta.servlet.ServletException: Handler failed: {ON_11}\n\tat x.Y.z(Y.java:1)\nCaused by: {trace}\t... 12 more"
        ),
        trace
            .lines()
            .map(|line| format!("2026-01-02T03:04:05Z pod/shop-1 \u{1b}[31mERROR\u{1b}[0m {line}\n"))
            .collect(),
        format!("{{\"level\":\"ERROR\",\"stack_trace\":{escaped}}}"),
        format!("{{\"log\":{}}}", serde_json::to_string(&format!("{{\"exception\":{escaped}}}")).unwrap()),
        format!("level=error msg={escaped} user=1"),
        format!("{{\"error\":{{\"type\":\"java.lang.NoSuchMethodError\",\"message\":\"{}\"}}}}", &ON_11[29..]),
    ] {
        let (status, found) = explain(&log);
        assert_eq!((status, found.len()), (0, 1), "{log}\n{found:?}");
        assert_eq!(found[0]["subject"], "org.example.money.Money.round(long, int)", "{log}");
        assert_eq!(
            found[0]["roots"],
            serde_json::json!(["/demo/lib/money-1.4.jar", "/demo/lib/money-2.0.jar"]),
            "{log}"
        );
    }
}

#[test]
fn it_says_when_the_class_path_is_not_the_cause() {
    for (log, cause) in [
        ("java.lang.NoClassDefFoundError: Could not initialize class com.example.shop.Cart", "static-initializer"),
        ("java.lang.ExceptionInInitializerError\n\tat com.example.shop.Main.main(Main.java:1)", "static-initializer"),
        ("java.lang.ClassNotFoundException: com.example.shop.Cart", "not-reproduced"),
        ("java.lang.NoSuchMethodError: 'void org.example.log.Log.info(java.lang.String)'", "not-reproduced"),
        ("java.lang.ClassCastException: java.lang.String cannot be cast to java.lang.Integer", "not-class-path"),
    ] {
        let (status, found) = explain(log);
        assert_eq!((status, &found[0]["cause"]), (1, &cause.into()), "{log}");
    }
}

#[test]
fn an_error_from_a_host_with_another_order_is_explained_too() {
    let (status, found) =
        explain("java.lang.NoSuchMethodError: 'org.example.money.Money org.example.money.Money.round(long)'");
    assert_eq!(
        (status, &found[0]["cause"], &found[0]["roots"][0]),
        (0, &"other-order".into(), &"/demo/lib/money-2.0.jar".into())
    );
}

#[test]
fn a_missing_class_and_its_cause_are_told_once() {
    let (_, found) = explain(
        "java.lang.NoClassDefFoundError: org/example/pdf/Document\nCaused by: java.lang.ClassNotFoundException: org.example.pdf.Document",
    );
    assert_eq!((found.len(), &found[0]["cause"]), (1, &"missing".into()));
}

/// On a class path of the scenario's jars, in their order.
fn explain_on(scenario: &str, log: &str) -> (Site, Vec<Value>) {
    let site = Site::new(scenario).on_model(17);
    let jars: Vec<&str> = scenario.lines().filter_map(|line| line.strip_prefix("jar ")).collect();
    let found =
        site.run_words(&words(&format!("explain - --json -- java -cp {} app.Main", jars.join(":"))), log).records();
    (site, found)
}

#[test]
fn the_jar_at_fault_comes_first() {
    let app =
        "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   call static lib.Lib: void run()\n";
    let rebased = "jar wire-3.1.jar\n class wire.Count\n class wire.Message\n";
    let older = "jar wire-3.0.jar\n class wire.Count extends wire.Message\n class wire.Message\n";
    let verify = "java.lang.VerifyError: Bad type on operand stack Exception Details: Location: app/Main.main([Ljava/lang/String;)V \
        @7: invokestatic Reason: Type 'wire/Count' (current frame, stack[0]) is not assignable to 'wire/Message' Current Frame:";
    let not_implemented = "java.lang.IncompatibleClassChangeError: Class wire.Count does not implement the requested \
        interface wire.Message\n\tat app.Main.main(Main.java:1)";
    let restart = "java.lang.ClassCastException: class app.Main cannot be cast to class app.Main (app.Main is in unnamed module of \
        loader 'app'; app.Main is in unnamed module of loader dev.RestartClassLoader @1f)";
    let inherits = "jar yaml-2.17.jar\n class lib.Lib extends core.Base\n  static void run()\n   call static lib.Lib: void added()\n\
        jar core-2.9.jar\n class core.Base\n";
    let loads_by_name = "java.lang.NoClassDefFoundError: base/Base\n\tat java.base/java.lang.ClassLoader.defineClass1(Native Method)\n\
        \tat boot.Launcher.launch(Launcher.java:1)";
    let initializer = "jar lib.jar\n class lib.Lib\n  static void run()\n  static void <clinit>()\n   new gone.Gone\n";
    for (jars, log, cause, blamed) in [
        (rebased.to_owned(), verify, "wrong-version", "wire-3.1.jar"),
        (format!("{rebased}{older}"), verify, "shadowed", "wire-3.1.jar"),
        (rebased.to_owned(), not_implemented, "wrong-version", "wire-3.1.jar"),
        (
            "jar yaml-api-2.jar\n maven org.acme.lib:yaml-api:2\n class lib.Api extends core.Base\n\
             jar yaml-impl-2.jar\n maven org.acme.lib:yaml-impl:2\n class lib.Lib\n  static void run()\n   \
             call static lib.Api: void added()\njar core-2.9.jar\n class core.Base\n"
                .into(),
            "java.lang.NoSuchMethodError: 'void lib.Api.added()'\n\tat lib.Lib.run(Lib.java:1)",
            "wrong-version",
            "core-2.9.jar",
        ),
        (String::new(), restart, "defined-twice", "app.jar"),
        (
            inherits.into(),
            "java.lang.NoSuchMethodError: 'void lib.Lib.added()'\n\tat lib.Lib.run(Lib.java:1)",
            "wrong-version",
            "core-2.9.jar",
        ),
        (
            inherits.into(),
            "[ERROR]   LibTest.runs:3 » NoSuchMethod 'void lib.Lib.ad...",
            "wrong-version",
            "core-2.9.jar",
        ),
        (
            "jar boot.jar\n class boot.Launcher\njar lib.jar\n class lib.Lib extends base.Base\n".into(),
            loads_by_name,
            "missing",
            "lib.jar",
        ),
        (
            initializer.into(),
            "java.lang.NoClassDefFoundError: Could not initialize class lib.Lib",
            "missing",
            "lib.jar",
        ),
    ] {
        let (site, found) = explain_on(&format!("{app}{jars}"), log);
        assert_eq!((found.len(), found[0]["cause"].as_str().unwrap()), (1, cause), "{log}\n{found:#?}");
        assert_eq!(site.short(&found[0]["roots"][0]), blamed, "{log}");
        assert_eq!(
            found[0]["remedy"].is_null(),
            cause != "shadowed",
            "only a hidden copy makes a removal a fix: {log}"
        );
    }
}

#[test]
fn an_error_is_denied_only_where_the_files_rule_it_out() {
    let scenario = "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n  static void run()\n class app.Plugin\n\
        jar lib-2.jar\n class lib.Lib\n  static void run()\njar lib-1.jar\n class lib.Lib\n";
    let not_found = "java.lang.ClassNotFoundException: app.Plugin\n\tat";
    let main = "\n\tat app.Main.main(Main.java:1)";
    for (log, cause, said) in [
        (
            format!("{not_found} jdk.internal.loader.ClassLoaders$AppClassLoader.loadClass(C.java:1){main}"),
            "not-reproduced",
            "app.jar",
        ),
        (
            format!("{not_found} java.net.URLClassLoader.findClass(URLClassLoader.java:1){main}"),
            "cannot-tell",
            "app.jar",
        ),
        (format!("{not_found} dev.Isolated.loadClass(Isolated.java:1){main}"), "cannot-tell", "dev.Isolated"),
        (format!("java.lang.NoSuchMethodError: 'void app.Main.run()'{main}"), "not-reproduced", "app.jar"),
        (
            format!("java.lang.NoSuchMethodError: 'void app.Main.run()'{main} ~[app-0.9.jar:0.9]"),
            "cannot-tell",
            "app-0.9.jar",
        ),
        (format!("java.lang.NoSuchMethodError: 'void lib.Lib.run()'{main}"), "cannot-tell", "lib-1.jar"),
        (
            format!("java.lang.ClassCastException: jdk.proxy2.$Proxy9 cannot be cast to lib.Lib{main}"),
            "cannot-tell",
            "lib-2.jar",
        ),
        (
            format!("java.lang.VerifyError: Expecting a stackmap frame at branch target 9{main}"),
            "cannot-tell",
            "app.jar",
        ),
    ] {
        let (_, found) = explain_on(scenario, &log);
        assert_eq!(found[0]["cause"], cause, "{log}\n{found:#?}");
        assert!(found[0]["message"].as_str().unwrap().contains(said), "{log}\n{found:#?}");
    }
}

#[test]
fn any_other_trace_gets_the_jar_of_each_frame() {
    let log = "java.lang.NullPointerException\n\tat lib.Lib.run(Lib.java:1)\n\tat x.Y.z(Y.java:2)";
    let (site, found) = explain_on("jar lib-1.2.jar\n class lib.Lib\n", log);
    let frames = &found[0]["frames"];
    assert_eq!(
        (&found[0]["cause"], &frames[0]["library"]["version"], &frames[1]["root"]),
        (&"cannot-tell".into(), &"1.2".into(), &Value::Null)
    );
    let reply = site.run_words(&words("explain - lib-1.2.jar"), log);
    assert_eq!(reply.status, 1);
    crate::assert_has(&reply.out, &["at lib.Lib.run  lib-1.2.jar", "not on this class path"]);
}

#[test]
fn verify_tells_each_jar_once() {
    let site = Site::new("jar a.jar\n class p.A\n class p.B\njar b.jar\n class p.A\n class p.B\n").on_model(17);
    let log: String =
        ["A", "B"].map(|class| format!("class load: p/{class} from: file:{}/b.jar\n", site.root.display())).concat();
    let reply = site.run_words(&words("verify - -- java -cp a.jar:b.jar Main"), &log);
    assert_eq!((reply.status, reply.out.matches("b.jar").count()), (1, 1), "{}", reply.out);
    crate::assert_has(&reply.out, &["2 classes", "p.A", "p.B"]);
}

#[test]
fn a_cast_between_two_libraries_of_a_fat_jar_is_not_denied() {
    let jar = "jar all-1.jar\n class org.one.Cat\n class org.one.Dog\n class org.other.Dog\n";
    for (target, cause) in [("org.one.Dog", "not-class-path"), ("org.other.Dog", "cannot-tell")] {
        let (_, found) =
            explain_on(jar, &format!("java.lang.ClassCastException: org.one.Cat cannot be cast to {target}"));
        assert_eq!(found[0]["cause"], cause, "{target}");
    }
}

#[test]
fn a_package_that_an_old_release_of_a_known_library_lacks_is_blamed_on_that_release() {
    let (site, found) = explain_on(
        "jar lib-1.jar\n file META-INF/maven/g/lib/pom.xml\n  | <project><artifactId>lib</artifactId><dependencies>\
         <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency></dependencies></project>\n \
         class lib.Lib\n  static void run()\n   new org.apache.commons.io.function.Task\n\
         jar commons-io-2.4.jar\n class org.apache.commons.io.IOUtils\n",
        "java.lang.NoClassDefFoundError: org/apache/commons/io/function/Task\n\tat lib.Lib.run(Lib.java:1)",
    );
    assert_eq!(
        (&found[0]["cause"], site.short(&found[0]["roots"][0])),
        (&"wrong-version".into(), "commons-io-2.4.jar".into())
    );
}

#[test]
fn a_log_that_is_not_text_is_never_said_to_have_no_error() {
    let site = Site::new("jar a.jar\n class a.A").on_model(17);
    for (bytes, cause) in [(&b"BZh11AY&SY"[..], "bzcat"), (b"started\n\x01\x02\x03\x04\x05", "not text")] {
        site.write("log", bytes);
        let reply = site.run("explain log a.jar");
        assert_eq!(reply.status, 2, "{}", reply.err);
        crate::assert_has(&reply.err, &["cannot read log", cause]);
    }
}
