//! The rules that decide a severity, as `check` reports them.

use crate::reach_cases::{NAMES, program_with_names};

#[test]
fn a_name_alone_never_lowers_a_reachable_failure_below_a_warning() {
    for [class, test, severity, _] in NAMES {
        let site = program_with_names(class, test);
        let findings = site.run("check --json --jdk none -- java -cp app.jar:lib-1.jar app.Main").records();
        assert_eq!(findings[0]["severity"], severity, "{class}, {test}");
    }
}
