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
