//! The rules that decide a severity, as `check` reports them.

use crate::reach_cases::{NAMES, program_with_names};

#[test]
fn a_name_alone_never_lowers_a_reachable_failure_below_a_warning_and_the_reason_says_so() {
    for [class, test, severity, rule] in NAMES {
        let site = program_with_names(class, test);
        let findings = site.run("check --json --jdk none -- java -cp app.jar:lib-1.jar app.Main").records();
        assert_eq!([&findings[0]["severity"], &findings[0]["rule"]], [severity, rule], "{class}, {test}");
        let reason = findings[0]["reason"].as_str().unwrap();
        assert_eq!(reason.contains("the name of a method"), test == "isAvailable", "{reason}");
        assert_eq!(reason.contains("are named after it"), class == "GsonReader", "{reason}");
    }
}
