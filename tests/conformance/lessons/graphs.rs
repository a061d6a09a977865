//! The lesson on graphs, beside the real Felix and JBoss Modules.

use super::script::runs;
use crate::conflicts::compile;
use crate::jvm::{jdk, need};
use crate::support::finish;
use classwalk::internals::lesson_text;

pub const LESSON: &str = "graphs";

#[test]
#[ignore = "needs JDK 17, Felix and JBoss Modules"]
fn felix_and_jboss_modules_delegate_as_the_lesson_says() {
    let libraries = format!("{}/*", need("module-systems").display());
    for run in runs(LESSON, lesson_text(LESSON).unwrap()) {
        let (mut questions, mut expected) = (Vec::new(), Vec::new());
        for (_, step) in &run.steps {
            let Some((class, outcomes)) = step.ask.as_ref().zip(step.expect.as_ref()) else { continue };
            questions.extend(step.from.iter().chain(&step.versus).flat_map(|module| [module, class]));
            expected.extend(outcomes.split(", ").filter_map(|outcome| outcome.split(':').next()));
        }
        let site = run.site();
        compile(&site, "users/graphs", 11, &libraries);
        let mut java = site.command(jdk(17).join("bin/java"));
        java.args(["-cp", &format!("app:{libraries}"), "Graphs", run.target.trim_end_matches(".toml")]);
        let reply = finish(java.args(questions), "");
        assert!(expected.len() > 1);
        assert_eq!(reply.out.lines().collect::<Vec<_>>(), expected, "{}: {}", run.target, reply.err);
    }
}
