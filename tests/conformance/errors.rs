//! Provokes each error on real JVMs. `explain` has to blame the right jar from the real trace,
//! `check` has to detect it, and the fix has to make the JVM run.
//!
//! A case in `errors.txt` has `run LOADER CLASS`, and `expect CAUSE BLAMED-ROOT FINDING`. Its JVM is a
//! `java` line or its `tree.toml`. Where the fix is advice, `fixed` is a `java` line that follows it.

use crate::compare::{Tally, as_target};
use crate::jvm::{Jvm, Question, jdk, loaders_of, probed};
use crate::rules::{Case, cases};
use crate::support::{Site, finish, words};
use serde_json::Value;

pub fn sign(site: &Site, jar: &str, how: &str) {
    let tool = |name: &str, options: String| {
        let reply = finish(site.command(jdk(8).join("bin").join(name)).args(words(&options)), "");
        assert_eq!(reply.status, 0, "{}{}", reply.out, reply.err);
    };
    let store = format!("-keystore {jar}.keys -storepass throwaway -keypass throwaway");
    tool("keytool", format!("-genkeypair -keyalg RSA -keysize 2048 -alias key -dname CN=test {store}"));
    tool("jarsigner", format!("{store} {jar} key"));
    if how == "sign-then-alter" {
        site.add("folder altered\n  class p.Altered\n    void added()");
        tool("jar", format!("uf {jar} -C altered p/Altered.class"));
    }
}

/// The JVM's verdict and its trace, and the same JVM as a target.
fn run(case: &Case, site: &Site, release: u16, options: Option<&str>) -> (String, String, Vec<String>) {
    let (mut questions, command) =
        options.map_or_else(|| loaders_of(site, "tree.toml"), |options| (Vec::new(), format!("{options} Main")));
    let (from, class) = case.all("run").next().unwrap_or("app app.Main").split_once(' ').unwrap();
    questions.push(Question::new("run", from, class));
    let command = probed(release, "now", &command);
    let jvm = Jvm::start(site, &command, &questions);
    let target =
        options.map_or_else(|| words(&format!("tree.toml --jdk {}", jdk(release).display())), |_| as_target(&command));
    (jvm.answers.last().cloned().unwrap_or_default(), jvm.log.clone(), target)
}

/// Carries out a remedy on the real files, and gives the options to run with.
fn apply(site: &Site, remedy: &Value, options: Option<&str>) -> Option<String> {
    let root = site.short(&remedy["root"]);
    match remedy["action"].as_str().expect("a case with no `fixed` line needs a remedy") {
        "first" => return options.map(|options| options.replace("-cp ", &format!("-cp {root}:"))),
        "without" => std::fs::remove_file(site.root.join(root)).unwrap(),
        _ => site.rewrite("tree.toml", |tree| {
            assert_eq!(remedy["to"], "app");
            let text = String::from_utf8_lossy(tree).replace(&format!("{root:?}"), "\"moved\"");
            *tree = text.replace("class-path = [", &format!("class-path = [{root:?}, ")).into();
        }),
    }
    options.map(str::to_owned)
}

#[test]
#[ignore = "needs real JDKs"]
fn each_error_is_explained_detected_and_fixed() {
    let mut tally = Tally::default();
    for case in cases(include_str!("errors.txt")) {
        for release in case.releases() {
            let (site, options, title) =
                (case.site(), case.all("java").next(), format!("{} (Java {release})", case.title));
            let [cause, blamed, finding] = words(case.all("expect").next().unwrap()).try_into().unwrap();
            let (verdict, trace, target) = run(&case, &site, release, options);
            assert_eq!(verdict, "threw", "{title}: {trace}");

            let explained = site.run_words(&[words("explain - --json"), target.clone()].concat(), &trace).records();
            let first = explained.first().unwrap_or(&Value::Null);
            let is_right = explained.len() == 1 && first["cause"] == cause && site.short(&first["roots"][0]) == blamed;
            tally.expect(is_right, || format!("{title}: explain gives {explained:#?} for\n{trace}"));
            if finding == "-" || !is_right {
                continue;
            }
            let findings = site.run_words(&[words("check --json"), target].concat(), "").records();
            let is_it = |found: &Value| {
                found["kind"] == finding && found["severity"] != "note" && site.short(&found["roots"][0]) == blamed
            };
            tally.expect(findings.iter().any(is_it), || format!("{title}: check gives {findings:#?}"));

            let fixed = case.all("fixed").next().map(str::to_owned).or_else(|| apply(&site, &first["remedy"], options));
            let (verdict, trace, _) = run(&case, &site, release, fixed.as_deref());
            tally.expect(verdict == "ran", || format!("{title}: after `{}`\n{trace}", first["fix"]));
        }
    }
    tally.finish(&format!("{} provoked errors", cases(include_str!("errors.txt")).count()));
}
