//! Compiles the `code` of the steps that share a JVM as one program, and runs it among the lesson's files.

use super::script::{Run, Step};
use crate::compare::Tally;
use crate::jvm::{Jvm, Question, files_in, jdk, probe_jar, probed};
use crate::support::{Site, finish, words};
use crate::tomcat;
use classwalk::internals::{ClassLoad, archive};

const PACKAGES: &str = "java.io java.lang.instrument java.lang.ref java.net java.nio.file java.security java.util";
const BEGIN: &str = "begin step ";
const END: &str = "end step";
const TOMCAT_JARS: &str = "/usr/share/tomcat10/lib/*:/usr/share/tomcat10/bin/tomcat-juli.jar";
/// What the code of a lesson in Tomcat takes for granted: the shop's loader, and its context.
const TOMCAT_FIELDS: &str = r#"
static WebappClassLoaderBase shop = (WebappClassLoaderBase) loaderNamed("webapp:/shop");
static org.apache.catalina.Context context;
static {
  try {
    var resources = WebappClassLoaderBase.class.getDeclaredField("resources");
    resources.setAccessible(true);
    context = ((org.apache.catalina.WebResourceRoot) resources.get(shop)).getContext();
  } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
}
"#;

pub fn execute(run: &Run, tally: &mut Tally) {
    let steps: Vec<&(usize, Step)> = run.steps.iter().filter(|(_, step)| step.code.is_some()).collect();
    if steps.is_empty() {
        return;
    }
    let mut site = run.site();
    let (made, options) = run.launch(&site);
    site.write("listing/Listing.java", program(run, &made, &steps));
    let class_path = if run.is_in_tomcat() { TOMCAT_JARS.to_owned() } else { words(&options).swap_remove(1) };
    let class_path = format!("{class_path}:{}", probe_jar().display());
    let mut javac = site.command(jdk(run.release).join("bin/javac"));
    let compiled = finish(javac.args(["-J-XX:TieredStopAtLevel=1", "-cp", &class_path, "listing/Listing.java"]), "");
    assert_eq!(compiled.status, 0, "{}: {}", run.lesson, compiled.err);

    let questions = [&made[..], &[Question::new("run", "app", "Listing")]].concat();
    let jvm = match run.is_in_tomcat() {
        true => run_in_tomcat(&mut site),
        false => {
            Jvm::start(&site, &probed(run.release, "now", &options.replacen("-cp ", "-cp listing:", 1)), &questions)
        }
    };
    assert_eq!(jvm.answers.last().map(String::as_str), Some("ran"), "{}: {}", run.lesson, jvm.log);
    for (number, step) in steps {
        let begin = format!("{BEGIN}{number}");
        let output = jvm.log.lines().filter(|line| ClassLoad::parse(line).is_none());
        let output = output.skip_while(|line| *line != begin).skip(1);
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

fn run_in_tomcat(site: &mut Site) -> Jvm {
    super::walks::remove_stand_ins(site);
    site.write("tomcat/lib/listing.jar", archive(&files_in(&site.root.join("listing"))).unwrap());
    tomcat::start(site, "tomcat", &[Question::new("run", "common", "Listing")])
}

/// A step's class declarations, which become top-level classes, and the rest of its code.
fn split_classes(step: &Step) -> (String, String) {
    let (mut classes, mut rest, mut is_in_class) = (String::new(), String::new(), false);
    for line in step.code.as_deref().unwrap_or_default().split_inclusive('\n') {
        is_in_class |= line.starts_with("class ");
        if is_in_class { &mut classes } else { &mut rest }.push_str(line);
        is_in_class &= line.trim_end() != "}";
    }
    (classes, rest)
}

fn statements(number: usize, step: &Step, made: &[Question]) -> String {
    let (_, mut code) = split_classes(step);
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
fn program(run: &Run, made: &[Question], steps: &[&(usize, Step)]) -> String {
    let packages = PACKAGES.split(' ').chain(run.is_in_tomcat().then_some("org.apache.catalina.loader"));
    let imports: String = packages.map(|package| format!("import {package}.*;\n")).collect();
    let classes: String = steps.iter().map(|(_, step)| split_classes(step).0).collect();
    let body: String = steps.iter().map(|(number, step)| statements(*number, step, made)).collect();
    let field = |loader: &Question| format!("static ClassLoader {0} = loaderNamed(\"{0}\");\n", loader.from);
    let fields: String = if run.is_in_tomcat() { TOMCAT_FIELDS.to_owned() } else { made.iter().map(field).collect() };
    format!(
        "{imports}import static probe.Listings.*;\n{classes}\
         public class Listing {{\n{fields}public static void main(String[] arguments) throws Exception {{\n{body}}}\n}}\n"
    )
}
