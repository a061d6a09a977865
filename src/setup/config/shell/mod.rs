//! Evaluates shell scripts without running anything. `docs/scripts.md` states the subset.
//!
//! What only running a script would tell is a marker in the text: see `unknown`. A construct that could change
//! anything at all leaves a doubt on its path through the script.

mod arithmetic;
mod blocks;
mod builtins;
mod commands;
mod conditions;
mod doubt;
mod expansion;
mod files;
mod interpreter;
mod parameters;
mod parse;
mod patterns;
mod programs;
mod settings;
mod state;
mod text_tools;
mod unknown;
mod utilities;

pub use interpreter::Invocation;
pub use programs::PATH_OPTIONS;
pub use settings::{JVM_VARIABLES, Role, may_bear_on_loading};
pub use unknown::{is_known, is_open};

use crate::model::{Notice, PathText, ScriptLine};
use crate::setup::host::{Host, file_name, is_archive_name};
pub use doubt::ScriptCause;
use interpreter::{Assumptions, Interpreter, Record};
use state::{Flow, State};
use std::path::Path;
use unknown::Origins;

/// Enough for the deepest input that `parse` lets through. Only what is used takes memory.
const STACK_BYTES: usize = 48 << 20;
/// How often a script is tried again with more variables taken to be set.
const MAX_RETRIES: usize = 8;

/// Every way in which a command can start a JVM.
#[derive(Default)]
pub struct Evaluation {
    /// In the order of the script.
    pub invocations: Vec<Invocation>,
    /// Why there is none, or why there may be more.
    pub notices: Vec<Notice>,
    pub hit_limit: bool,
    origins: Origins,
}

impl Evaluation {
    /// The line where the first unknown part of a text arose.
    pub fn origin(&self, text: &str) -> Option<ScriptLine> {
        self.origins.of(text).cloned()
    }

    /// The line of the condition at which two paths through the script part.
    pub fn fork(&self, one: &Invocation, other: &Invocation) -> Option<ScriptLine> {
        let (condition, _) =
            one.choices.iter().rfind(|&&(condition, holds)| other.choices.contains(&(condition, !holds)))?;
        self.origin(&condition.to_string())
    }
}

/// Follows a command to the JVMs that it starts, and to the programs that `is_known_program` picks.
pub fn run(host: &Host, command: &[String], is_known_program: &(dyn Fn(&Path) -> bool + Sync)) -> Evaluation {
    evaluate(host, Path::new(programs::IMAGE_COMMAND), is_known_program, &|interpreter, state| {
        interpreter.run_program(state, command);
    })
}

/// Reads a script such as `setenv.sh`, if there is one, into the host's environment.
///
/// The notices say what it leaves uncertain of the `wanted` variables.
pub fn source(host: &mut Host, script: &Path, wanted: &[(&'static str, Role)]) -> Vec<Notice> {
    source_from(host, None, script, wanted)
}

/// As `source`, where the script that reads this one is known.
pub fn source_from(
    host: &mut Host,
    caller: Option<&Path>,
    script: &Path,
    wanted: &[(&'static str, Role)],
) -> Vec<Notice> {
    if host.is_absent(script) {
        return Vec::new();
    }
    let text = match host.read(script) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(error) => return vec![error.doubt()],
    };
    let evaluation = evaluate(host, script, &|_| false, &|interpreter, mut state| {
        state.name = caller.map_or_else(|| interpreter.unknown(), |caller| caller.text().into_owned());
        state.arguments = vec![interpreter.unknown()];
        for mut end in interpreter.run_script(state, script, &text).into_iter().filter(|end| end.flow != Flow::Exit) {
            // The caller sees every variable, and the JVM only those that are exported.
            let is_for_caller =
                |name: &String| !JVM_VARIABLES.iter().any(|(known, role)| known == name && *role == Role::JvmOptions);
            for name in end.variables.clone().keys().filter(|name| is_for_caller(name) && *name != "IFS") {
                end.variable_mut(name).is_exported = true;
            }
            interpreter.record_end(&end);
        }
    });
    let ends: Vec<&Invocation> = evaluation.invocations.iter().filter(|end| end.program.is_empty()).collect();
    let mut notices = evaluation.notices.clone();
    match ends.is_empty() {
        true if notices.is_empty() => notices.push(ScriptLine::whole(script).doubt(ScriptCause::Exits)),
        true => {}
        false => host.environment = evaluation.settle(host, &ends, wanted, &mut notices),
    }
    let moves = evaluation.uncertainty(&ends, |end| vec![end.folder.clone()]);
    match (moves, ends.last()) {
        (Some(at), _) => notices.push(at.doubt(ScriptCause::UnknownValue("the working folder"))),
        (None, Some(end)) => host.folder = end.folder.clone().into(),
        (None, None) => {}
    }
    let holds_classes = |file: &Path| {
        is_archive_name(&file_name(file)) || ["lib", "jars", "webapps"].iter().any(|folder| file.ends_with(folder))
    };
    let change = ends.iter().flat_map(|end| &end.changed_files).find(|(file, _)| holds_classes(file));
    notices.extend(change.map(|(_, at)| at.clone().doubt(ScriptCause::ChangesFiles)));
    notices
}

type Pass<'a> = dyn Fn(&mut Interpreter, State) + Sync + 'a;

fn evaluate(host: &Host, script: &Path, is_known_program: &(dyn Fn(&Path) -> bool + Sync), pass: &Pass) -> Evaluation {
    let evaluate = || evaluate_here(host, script, is_known_program, pass);
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, evaluate) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // A host that allows no thread still gets answers about scripts of ordinary depth.
            Err(_) => evaluate(),
        }
    })
}

fn evaluate_here(host: &Host, script: &Path, is_known_program: &dyn Fn(&Path) -> bool, pass: &Pass) -> Evaluation {
    let mut origins = Origins::default();
    let mut run = |assumptions: &Assumptions| -> Record {
        let mut interpreter = Interpreter::new(host, script, is_known_program, assumptions, &mut origins);
        let state = interpreter.new_shell(&host.environment, &host.folder.text());
        pass(&mut interpreter, state);
        interpreter.record
    };
    let mut assumptions = Assumptions::default();
    let mut record = run(&assumptions);
    // A script that starts nothing may insist on variables or files that it gets only at run time.
    let is_fruitless = |record: &Record| record.invocations.is_empty() && !record.hit_limit && record.has_failed;
    for _ in 0..MAX_RETRIES {
        if !is_fruitless(&record) || record.tested_unset.is_empty() {
            break;
        }
        assumptions.required.append(&mut record.tested_unset);
        record = run(&assumptions);
    }
    if is_fruitless(&record) {
        assumptions = Assumptions { ignores_exits: true, ..Assumptions::default() };
        record = run(&assumptions);
    }
    if record.depends_on_locale && !record.hit_limit {
        assumptions.sorts_by_locale = true;
        let mut in_locale = run(&assumptions);
        in_locale.invocations.append(&mut record.invocations);
        record = in_locale;
    }
    let Record { invocations, mut failures, hit_limit, .. } = record;
    failures.dedup();
    failures.retain(|_| hit_limit || invocations.is_empty());
    let notices = failures.into_iter().map(|(at, cause)| at.doubt(cause)).collect();
    Evaluation { invocations, notices, hit_limit, origins }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::{File, in_memory};
    use crate::setup::Request;

    /// The value of `V`, and whether it is in doubt.
    fn read(script: &str, role: Role) -> (String, bool) {
        let files = vec![File::new("env.sh", script), File::new("other.sh", "V=other")];
        let request = Request { files: Some(in_memory("/demo", files).into()), ..Request::default() };
        let library = request.library();
        let mut host = Host::new(&library, &request);
        let notices = source(&mut host, Path::new("/demo/env.sh"), &[("V", role)]);
        (host.variable("V").unwrap_or_default().trim().to_owned(), !notices.is_empty())
    }

    #[test]
    fn a_value_is_known_unless_a_command_or_a_condition_decides_it() {
        for (script, value, is_in_doubt, why) in [
            ("A=/opt # it's here\nV=\"$A/x:${A}/y\\\nz\"", "/opt/x:/opt/yz", false, "variables are filled in"),
            ("V='$A'${NONE:-${NO:-!}}", "$A!", false, "single quotes hold, and defaults nest"),
            ("export A=x V=y", "y", false, "export takes several"),
            ("A=x; V=$A; V+=:z", "x:z", false, "a line may hold several statements"),
            ("V=a\nV=b java Main", "a", false, "an assignment in front of a command is its own"),
            ("V=a\nunset V", "", false, "unset empties"),
            (": ${V:=d}", "d", false, "the idiom for a default"),
            ("cat <<END\nV=it's\nEND\nV=a", "a", false, "a here-document is text"),
            ("V=a:$(x | head -1):b", "a:b", true, "what an unknown command prints is left out"),
            ("D=`x`\nV=a:$D/b", "a", true, "also through another variable"),
            ("V=a\nif true; then V=b; fi", "b", false, "a known condition"),
            ("V=a\nif x; then V=b; fi", "a", true, "an unknown condition"),
            ("x && V=b", "", true, "a guard"),
            ("case $(x) in\n a|b) V=b;;\nesac", "", true, "a case"),
            ("f() {\n V=b\n}", "", false, "a function that is never called"),
            ("if x; then D=b; fi\nV=a$D", "a", true, "a condition on another variable"),
            ("if x; then V=b; fi\nV=a", "a", false, "a later assignment settles it"),
            ("V=a\nif x; then return; fi\nV=b", "b", true, "it may return early"),
            ("V=a\nif x; then V=b; exit 1; fi", "a", false, "a path that exits starts nothing"),
            ("V=a\neval \"$(x)\"", "a", true, "unknown code may set anything"),
            (". /demo/other.sh", "other", false, "another script is read too"),
            (". /demo/absent.sh", "", true, "unless it is not there"),
            ("[ -r /demo/absent.sh ] && . /demo/absent.sh", "", false, "which it may have expected"),
            (". /demo/env.sh", "", true, "a script that reads itself ends"),
            ("V=a\r\n", "a", true, "the shell would keep the carriage return"),
        ] {
            assert_eq!(read(script, Role::ClassPath), (value.to_owned(), is_in_doubt), "{why}");
        }
    }

    #[test]
    fn options_are_in_doubt_only_where_they_could_change_what_is_loaded() {
        for (script, is_in_doubt, why) in [
            ("if x; then V=-Djava.awt.headless=true; fi", false, "Debian's default"),
            ("V=\"-Da=b -Xmx$(free)\"", false, "a heap's size"),
            ("V=-Da=b\nif x; then V=\"$V -Xmx1g\"; fi", false, "what was there stays"),
            ("V=-Da=b\nif x; then V=-Xmx1g; fi", true, "what was there may go"),
            ("if x; then V=-Dshared=/opt; fi", true, "a file may refer to a property"),
            ("V=$(cat options)", true, "it could be anything"),
        ] {
            assert_eq!(read(script, Role::JvmOptions).1, is_in_doubt, "{why}");
        }
    }
}
