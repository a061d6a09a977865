//! Whether a command line gets as far as `main`, and the launcher's error where it does not.

use crate::compare::{Tally, as_target};
use crate::jvm::jdk;
use crate::rules::cases;
use crate::support::{finish, words};

#[test]
#[ignore = "needs real JDKs"]
fn a_launch_fails_exactly_where_check_says_so() {
    let mut tally = Tally::default();
    for case in cases(include_str!("launch.txt")) {
        let site = case.site();
        for (release, options) in
            case.releases().flat_map(|release| case.all("java").map(move |options| (release, options)))
        {
            let command = [vec![jdk(release).join("bin/java").display().to_string()], words(options)].concat();
            let real = finish(site.command(&command[0]).args(&command[1..]), "");
            let reply = site.run_words(&[words("check --json"), as_target(&command)].concat(), "");
            // Exit 2 is no answer. It is right only where the jar that would hold everything cannot be opened.
            let lone_jar = options.strip_prefix("-jar ").filter(|jar| reply.err.contains(&format!("{jar}: ")));
            if reply.status == 2 {
                let is_unopenable = ["Unable to access jarfile", "Invalid or corrupt jarfile"]
                    .iter()
                    .any(|error| real.err.contains(error));
                tally.expect(lone_jar.is_some() && is_unopenable, || {
                    format!("{} (Java {release}: {options}): {}", case.title, reply.err)
                });
                continue;
            }
            let findings = reply.records();
            let foreseen = findings.iter().find(|finding| finding["kind"] == "launch");
            let mut rows = foreseen.into_iter().flat_map(|finding| finding["rows"].as_array().unwrap());
            let said = rows.find(|row| row["label"] == "Java says").map(|row| row["text"].as_str().unwrap());
            // A main class that is not a valid name may be a secret, and is left out.
            let quoted = said.and_then(|message| message.split(':').next());
            let agrees = (real.status == 0) == foreseen.is_none()
                && quoted.is_none_or(|error| real.err.contains(error.trim_end_matches('…')));
            tally.expect(agrees, || {
                format!(
                    "{} (Java {release}: {options})\n  JVM:       {}{}\n  classwalk: {foreseen:?}",
                    case.title, real.err, real.out
                )
            });
        }
    }
    tally.finish("launches");
}
