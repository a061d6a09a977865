//! The cases of `reach.txt`, which the product tests and the conformance suite share.

use crate::support::Site;

pub struct Case {
    pub title: &'static str,
    pub class_path: &'static str,
    pub crashes: bool,
    /// The worst finding: its severity, its kind, and each step of its path.
    pub expected: &'static str,
    scenario: &'static str,
}

pub fn cases() -> impl Iterator<Item = Case> {
    include_str!("reach.txt").split("\n== ").skip(1).map(|text| {
        let mut lines = text.splitn(5, '\n');
        let mut next =
            |word: &str| lines.next().and_then(|line| line.strip_prefix(word)).expect("a case has its four lines");
        Case {
            title: next(""),
            class_path: next("path "),
            crashes: next("jvm ") == "crashes",
            expected: next("expect "),
            scenario: next(""),
        }
    })
}

/// A program that crashes for lack of Gson. Only the names of its `class` and of the `test` before the call vary.
pub fn program_with_names(class: &str, test: &str) -> Site {
    Site::new(&format!(
        "jar app.jar
  class app.Main
    static void main(java.lang.String[])
      call static lib.Lib: void run()
jar lib-1.jar
  class lib.Lib
    boolean {test}()
    static void run()
      new lib.Lib
      if not lib.Lib.{test}()
        call static lib.{class}: void read()
  class lib.{class}
    static void read()
      new com.google.gson.Gson
"
    ))
}

/// The names for `program_with_names`, with the severity and the rule that `check` gives.
pub const NAMES: [[&str; 4]; 4] = [
    ["JsonReader", "isEnabled", "error", "undeclared"],
    ["GsonReader", "isEnabled", "warning", "adapter-name"],
    ["JsonReader", "isAvailable", "warning", "guard-name"],
    ["GsonReader", "isAvailable", "warning", "guard-name"],
];

impl Case {
    pub fn site(&self) -> Site {
        Site::new(self.scenario)
    }

    /// Written as `expected` is.
    pub fn worst_finding(&self, site: &Site, jdk: &str) -> String {
        let findings =
            site.run(&format!("check --json --jdk {jdk} -- java -cp {} app.Main", self.class_path)).records();
        let Some(worst) = findings.first() else { return "nothing".into() };
        let words =
            [&worst["severity"], &worst["kind"]].into_iter().chain(worst["path"].as_array().into_iter().flatten());
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }
}
