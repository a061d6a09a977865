//! Compiles the `code` of the steps that share a JVM as one program, and runs it among the lesson's files.

use super::script::{Run, Step};
use crate::compare::Tally;
use crate::jvm::{Jvm, Question, jdk, probe_jar, probed};
use crate::support::{finish, words};

const PACKAGES: &str = "java.io java.lang.instrument java.lang.ref java.net java.nio.file java.security java.util";
const BEGIN: &str = "begin step ";
const END: &str = "end step";

pub fn execute(run: &Run, tally: &mut Tally) {
    let steps: Vec<&(usize, Step)> = run.steps.iter().filter(|(_, step)| step.code.is_some()).collect();
    if steps.is_empty() {
        return;
    }
    let site = run.site();
    let (made, options) = run.launch(&site);
    let body: String = steps.iter().map(|(number, step)| statements(*number, step, &made)).collect();
    site.write("listing/Listing.java", program(&made, &body));
    let class_path = format!("{}:{}", words(&options)[1], probe_jar().display());
    let mut javac = site.command(jdk(run.release).join("bin/javac"));
    let compiled = finish(javac.args(["-J-XX:TieredStopAtLevel=1", "-cp", &class_path, "listing/Listing.java"]), "");
    assert_eq!(compiled.status, 0, "{}: {}", run.lesson, compiled.err);

    let questions = [&made[..], &[Question::new("run", "app", "Listing")]].concat();
    let jvm = Jvm::start(&site, &probed(run.release, "now", &options.replacen("-cp ", "-cp listing:", 1)), &questions);
    assert_eq!(jvm.answers.last().map(String::as_str), Some("ran"), "{}: {}", run.lesson, jvm.log);
    for (number, step) in steps {
        let begin = format!("{BEGIN}{number}");
        let output = jvm.log.lines().skip_while(|line| *line != begin).skip(1);
        let output: Vec<&str> = output.take_while(|line| *line != END).collect();
        let printed: Vec<&str> = output.iter().copied().take_while(|line| !line.starts_with("threw ")).collect();
        let thrown = output.iter().find_map(|line| line.strip_prefix("threw "));
        // A lesson may leave off the end of a message.
        let throws_as_said = match (&step.throws, thrown) {
            (Some(said), Some(thrown)) => thrown.starts_with(said),
            (said, thrown) => said.is_none() && thrown.is_none(),
        };
        let prints_as_said = step.prints.as_deref().unwrap_or_default().lines().eq(printed.iter().copied());
        tally.expect(prints_as_said && throws_as_said, || {
            format!("{}.{number} prints {printed:?} and throws {thrown:?}", run.lesson)
        });
    }
}

fn statements(number: usize, step: &Step, made: &[Question]) -> String {
    let mut code = step.code.clone().unwrap_or_default();
    if step.throws.is_some() {
        let report = r#"print("threw " + thrown.getClass().getSimpleName() + ": " + thrown.getMessage());"#;
        code = format!("try {{\n{code}}} catch (Exception | LinkageError thrown) {{ {report} }}\n");
    }
    if step.thread.is_some() && !code.contains("setContextClassLoader") {
        let context = step.context.as_deref().unwrap_or(step.initiator(made));
        code = format!("Thread.currentThread().setContextClassLoader(loaderNamed(\"{context}\"));\n{code}");
    }
    format!("print(\"{BEGIN}{number}\");\n{code}print(\"{END}\");\n")
}

/// Each loader of the lesson is a field, which a local variable of its name may hide.
fn program(made: &[Question], body: &str) -> String {
    let imports: String = PACKAGES.split(' ').map(|package| format!("import {package}.*;\n")).collect();
    let field = |loader: &Question| format!("static ClassLoader {0} = loaderNamed(\"{0}\");\n", loader.from);
    let fields: String = made.iter().map(field).collect();
    format!(
        "{imports}import static probe.Listings.*;\n\
         public class Listing {{\n{fields}public static void main(String[] arguments) throws Exception {{\n{body}}}\n}}\n"
    )
}
