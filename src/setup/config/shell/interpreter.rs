//! Follows every path through a script that its known values allow.
//!
//! A condition that cannot be evaluated splits the state in two. States that are equal again are merged, and past a
//! limit all are widened into one, in which whatever differed is unknown.

use super::ScriptCause;
use super::parse;
use super::state::{Choice, DEFAULT_IFS, Flow, State, Status};
use super::unknown::{Origins, is_known};
use crate::model::ScriptLine;
use crate::setup::host::Host;
use crate::setup::request::Environment;
use brush_parser::ast::{AndOr, AndOrList, Command, CompoundList, Pipeline, SeparatorOperator};
use std::path::{Path, PathBuf};

const MAX_STATES: usize = 32;
/// Of blocks, calls, substitutions and scripts together.
const MAX_DEPTH: usize = 100;
/// All work is counted in bytes handled.
const MAX_WORK: usize = 96 << 20;
/// What a command counts for, so that a script has about 40,000.
const COMMAND_COST: usize = 2048;
/// What a byte counts for where it is parsed or matched.
pub const PARSING_COST: usize = 16;
/// Of one value or file.
pub const MAX_BYTES: usize = 1 << 20;

/// A start of `java`, or of a program that the caller knows. Its texts may have unknown parts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation {
    pub at: ScriptLine,
    /// `None` for `java`.
    pub known_program: Option<PathBuf>,
    pub program: String,
    pub arguments: Vec<String>,
    pub environment: Environment,
    pub folder: String,
    pub doubts: Vec<(ScriptLine, ScriptCause)>,
    pub choices: Vec<Choice>,
    /// What earlier commands may have written, moved or deleted.
    pub changed_files: Vec<(PathBuf, ScriptLine)>,
}

/// What one pass through a script takes for granted.
#[derive(Debug, Clone, Default)]
pub struct Assumptions {
    /// Variables that the script insists on, and that whoever starts it must therefore set.
    pub required: Vec<String>,
    /// A failing `exit` is passed over, with a doubt.
    pub ignores_exits: bool,
    /// Wildcards are sorted as a language's locale sorts, and not by bytes.
    pub sorts_by_locale: bool,
}

/// What one pass found, beside its final states.
#[derive(Debug, Default)]
pub struct Record {
    pub invocations: Vec<Invocation>,
    /// Scripts that could not be parsed, and the limit that ended the pass.
    pub failures: Vec<(ScriptLine, ScriptCause)>,
    pub hit_limit: bool,
    /// Some path has exited with a failure.
    pub has_failed: bool,
    pub depends_on_locale: bool,
    /// The unset variables that the latest condition to read any has read.
    pub tested_unset: Vec<String>,
    pub changed_files: Vec<(PathBuf, ScriptLine)>,
}

/// What surrounds the current command, on every path alike.
#[derive(Debug, Clone)]
pub struct Context {
    pub at: ScriptLine,
    /// In the text of `eval` or a substitution, whose lines are not those of the file.
    pub is_inline: bool,
    /// In a condition, where `set -e` does not apply.
    pub is_tested: bool,
    pub is_in_subshell: bool,
    pub is_in_substitution: bool,
    pub is_in_function: bool,
    /// After `2>&1`.
    pub errors_are_output: bool,
}

pub struct Interpreter<'a> {
    pub host: &'a Host<'a>,
    /// Tells the programs that are recorded, and not followed.
    pub is_known_program: &'a dyn Fn(&Path) -> bool,
    pub assumptions: &'a Assumptions,
    pub origins: &'a mut Origins,
    pub record: Record,
    pub context: Context,
    /// The unset variables that the current command has read.
    pub read_unset: Vec<String>,
    /// The status of the current command's last substitution.
    pub substitution_status: Option<Status>,
    /// Each script that is running, with its arguments and environment.
    pub running: Vec<(PathBuf, Vec<String>, Environment)>,
    pub splits: usize,
    work: usize,
    depth: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(
        host: &'a Host<'a>,
        script: &Path,
        is_known_program: &'a dyn Fn(&Path) -> bool,
        assumptions: &'a Assumptions,
        origins: &'a mut Origins,
    ) -> Self {
        let context = Context {
            at: ScriptLine::whole(script),
            is_inline: false,
            is_tested: false,
            is_in_subshell: false,
            is_in_substitution: false,
            is_in_function: false,
            errors_are_output: false,
        };
        Self {
            host,
            is_known_program,
            assumptions,
            origins,
            record: Record::default(),
            context,
            read_unset: Vec::new(),
            substitution_status: None,
            running: Vec::new(),
            splits: 0,
            work: 0,
            depth: 0,
        }
    }

    /// The state of a shell that has just started.
    pub fn new_shell(&mut self, environment: &Environment, folder: &str) -> State {
        let mut state = State { folder: folder.to_owned(), input: self.unknown().into(), ..State::default() };
        environment.iter().for_each(|(name, value)| state.export(name, value));
        state.unset("IFS");
        state.set("IFS", DEFAULT_IFS);
        state.unset("OLDPWD");
        state.export("PWD", folder);
        state
    }

    /// Text that only running the current line would tell.
    pub fn unknown(&mut self) -> String {
        self.origins.marker(&self.context.at).into()
    }

    pub fn doubt(&self, state: &mut State, cause: ScriptCause) {
        state.add_doubt(self.context.at.clone(), cause);
    }

    /// Passes over a construct that could change anything.
    pub fn unsupported(&self, state: &mut State, construct: &'static str) -> Status {
        self.doubt(state, ScriptCause::Unsupported(construct));
        Status::Unknown
    }

    /// Ends the pass.
    pub fn stop(&mut self, cause: ScriptCause) {
        if !std::mem::replace(&mut self.record.hit_limit, true) {
            self.record.failures.push((self.context.at.clone(), cause));
        }
    }

    /// False once the pass has ended.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            self.stop(ScriptCause::TooLarge);
        }
        !self.record.hit_limit
    }

    /// As `spend`, for making one value of this size.
    pub fn allow_value(&mut self, bytes: usize) -> bool {
        self.spend(if bytes > MAX_BYTES { MAX_WORK } else { bytes })
    }

    /// Runs one level deeper, and then restores the context.
    pub fn nested<T: Default>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.stop(ScriptCause::TooDeep);
        }
        if !self.spend(COMMAND_COST / 4) {
            return T::default();
        }
        let outer = self.context.clone();
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        self.context = outer;
        result
    }

    pub fn move_to(&mut self, location: Option<&brush_parser::TokenLocation>) {
        if let Some(location) = location.filter(|_| !self.context.is_inline) {
            self.context.at.line = location.start.line;
        }
    }

    /// Runs the text of `eval`, of a substitution, or of a script that the context names.
    pub fn run_text(&mut self, mut state: State, text: &str) -> Vec<State> {
        if !self.spend(text.len() * PARSING_COST) {
            return Vec::new();
        }
        match parse::program(text) {
            Ok(program) => {
                let lists = program.complete_commands.iter();
                lists.fold(vec![state], |states, list| self.run_list(states, list))
            }
            Err((cause, line)) => {
                if !self.context.is_inline {
                    self.context.at.line = line;
                    self.record.failures.push((self.context.at.clone(), cause));
                }
                self.doubt(&mut state, cause);
                vec![state.with(Status::Unknown)]
            }
        }
    }

    pub fn run_inline(&mut self, state: State, text: &str) -> Vec<State> {
        self.nested(|this| {
            this.context.is_inline = true;
            this.run_text(state, text)
        })
    }

    /// Runs the text of a file in the current shell.
    pub fn run_script(&mut self, mut state: State, script: &Path, text: &str) -> Vec<State> {
        self.nested(|this| {
            this.context.at = ScriptLine::whole(script);
            this.context.is_inline = false;
            if text.starts_with('\u{feff}') {
                this.doubt(&mut state, ScriptCause::ByteOrderMark);
            }
            if text.contains('\r') {
                this.doubt(&mut state, ScriptCause::CarriageReturns);
            }
            let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
            let mut states = this.run_text(state, &text);
            states.iter_mut().filter(|state| state.flow == Flow::Return).for_each(|state| state.flow = Flow::Next);
            states
        })
    }

    /// Applies a step to each state that is still running, and merges the results.
    pub fn advance(&mut self, states: Vec<State>, mut step: impl FnMut(&mut Self, State) -> Vec<State>) -> Vec<State> {
        let mut next = Vec::new();
        for state in states {
            if state.flow == Flow::Next { next.extend(step(self, state)) } else { next.push(state) }
        }
        self.merge(next)
    }

    pub fn merge(&mut self, states: Vec<State>) -> Vec<State> {
        let mut distinct: Vec<State> = Vec::new();
        for state in states {
            // Nothing follows the end of the outermost shell.
            if self.record.hit_limit || (state.flow == Flow::Exit && !self.context.is_in_subshell) {
                continue;
            }
            self.spend(distinct.len() * state.variables.len());
            match distinct.iter_mut().find(|known| known.is_like(&state)) {
                Some(known) => known.absorb(&state),
                None => distinct.push(state),
            }
        }
        if distinct.len() <= MAX_STATES {
            return distinct;
        }
        // Of a subshell that has exited, only the status and the output still matter.
        let (exited, mut running): (Vec<State>, _) = distinct.into_iter().partition(|state| state.flow == Flow::Exit);
        running.splice(..0, self.widen(exited));
        if running.len() > MAX_STATES { self.widen(running) } else { running }
    }

    /// One state for each flow.
    pub fn widen(&mut self, states: Vec<State>) -> Vec<State> {
        let marker = self.origins.marker(&self.context.at);
        let mut widened: Vec<State> = Vec::new();
        for state in states {
            self.spend(COMMAND_COST);
            match widened.iter_mut().find(|known| known.flow == state.flow) {
                Some(known) => known.widen(&state, &self.context.at, marker),
                None => widened.push(state),
            }
        }
        widened
    }

    /// The states in which the last command succeeded, and the others. One that has left the block is among the first.
    pub fn split(&mut self, states: Vec<State>) -> (Vec<State>, Vec<State>) {
        let (mut succeeded, mut failed) = (Vec::new(), Vec::new());
        for state in states {
            match state.status {
                _ if state.flow != Flow::Next => succeeded.push(state),
                Status::Success => succeeded.push(state),
                Status::Failure(_) => failed.push(state),
                Status::Unknown => {
                    self.splits += 1;
                    let marker = self.origins.marker(&self.context.at);
                    let branch = |mut state: State, holds| {
                        state.choices.retain(|&(condition, _)| condition != marker);
                        state.choices.push((marker, holds));
                        state.with(if holds { Status::Success } else { Status::Failure(None) })
                    };
                    succeeded.push(branch(state.clone(), true));
                    failed.push(branch(state, false));
                }
            }
        }
        (succeeded, failed)
    }

    /// Runs a condition.
    pub fn tested(&mut self, run: impl FnOnce(&mut Self) -> Vec<State>) -> Vec<State> {
        let was_tested = std::mem::replace(&mut self.context.is_tested, true);
        let states = run(self);
        self.context.is_tested = was_tested;
        states
    }

    pub fn run_list(&mut self, mut states: Vec<State>, list: &CompoundList) -> Vec<State> {
        for item in &list.0 {
            states = self.advance(states, |this, state| match item.1 {
                SeparatorOperator::Sequence => this.run_and_or(state, &item.0),
                SeparatorOperator::Async => {
                    let inner = state.clone();
                    vec![this.subshell(state, |this| this.run_and_or(inner, &item.0)).with(Status::Success)]
                }
            });
        }
        states
    }

    fn run_and_or(&mut self, state: State, list: &AndOrList) -> Vec<State> {
        let run = |this: &mut Self, states, pipeline, is_last| {
            let step = |this: &mut Self| this.advance(states, |this, state| this.run_pipeline(state, pipeline));
            if is_last { step(this) } else { this.tested(step) }
        };
        let mut states = run(self, vec![state], &list.first, list.additional.is_empty());
        for (at, next) in list.additional.iter().enumerate() {
            let (succeeded, failed) = self.split(states);
            let (pipeline, running, skipping) = match next {
                AndOr::And(pipeline) => (pipeline, succeeded, failed),
                AndOr::Or(pipeline) => (pipeline, failed, succeeded),
            };
            states = run(self, running, pipeline, at + 1 == list.additional.len());
            states.extend(skipping);
        }
        states
    }

    fn run_pipeline(&mut self, state: State, pipeline: &Pipeline) -> Vec<State> {
        if !self.spend(COMMAND_COST) {
            return Vec::new();
        }
        let run = |this: &mut Self| match &pipeline.seq[..] {
            [command] => this.run_command(state, command),
            commands => vec![this.run_piped(state, commands)],
        };
        if pipeline.bang {
            let mut states = self.tested(run);
            for state in states.iter_mut().filter(|state| state.flow == Flow::Next) {
                state.status = Status::of(state.status.holds().map(|holds| !holds));
            }
            return states;
        }
        let states = run(self);
        let is_block =
            matches!(&pipeline.seq[..], [Command::Compound(block, _)] if super::blocks::is_transparent(block));
        if self.context.is_tested || is_block { states } else { self.exit_on_failure(states) }
    }

    /// What `set -e` does. In the outermost shell, a command of unknown status succeeds, or else no JVM starts.
    fn exit_on_failure(&mut self, states: Vec<State>) -> Vec<State> {
        let mut next = Vec::new();
        for state in states {
            let is_assumed_fine = state.status == Status::Unknown && !self.context.is_in_subshell;
            if !state.options.errexit || is_assumed_fine {
                next.push(state);
                continue;
            }
            let (succeeded, failed) = self.split(vec![state]);
            next.extend(succeeded);
            next.extend(failed.into_iter().map(|state| self.exit(state)));
        }
        next
    }

    pub fn exit(&mut self, mut state: State) -> State {
        self.record.has_failed |= state.status != Status::Success;
        if self.assumptions.ignores_exits && state.status != Status::Success && !self.context.is_in_substitution {
            self.doubt(&mut state, ScriptCause::Exits);
        } else {
            state.flow = Flow::Exit;
        }
        state
    }

    fn run_piped(&mut self, mut state: State, commands: &[Command]) -> State {
        let (mut input, output) = (state.input.clone(), state.output.take());
        let (earlier_status, mut statuses) = (state.status, Vec::new());
        for (at, command) in commands.iter().enumerate() {
            let is_last = at + 1 == commands.len();
            if at > 0 {
                state.input = state.output.take().unwrap_or_default().into();
            }
            state.output = if is_last { output.clone() } else { Some(String::new()) };
            let inner = state.clone().with(earlier_status);
            state = self.subshell(state, |this| this.run_command(inner, command));
            statuses.push(state.status);
            if at == 0 {
                input = state.input.clone();
            }
        }
        if state.options.pipefail {
            state.status = statuses.into_iter().rfind(|&status| status != Status::Success).unwrap_or_default();
        }
        state.input = input;
        state
    }

    /// Runs another process, which passes on only its status and its output.
    pub fn subshell(&mut self, mut outer: State, run: impl FnOnce(&mut Self) -> Vec<State>) -> State {
        let mut ends = self.nested(|this| {
            this.context.is_in_subshell = true;
            run(this)
        });
        ends.iter_mut().for_each(|end| end.flow = Flow::Exit);
        match self.widen(ends).pop() {
            Some(end) if end.doubts.len() <= outer.doubts.len() || outer.output.is_none() => {
                let is_understood = end.doubts.len() <= outer.doubts.len();
                outer.status = if is_understood { end.status } else { Status::Unknown };
                (outer.input, outer.output) = (end.input, end.output);
                outer
            }
            _ => {
                let unknown = self.unknown();
                outer.print(&unknown);
                outer.with(Status::Unknown)
            }
        }
    }

    /// The output of `$(text)`.
    pub fn substitute(&mut self, state: &mut State, text: &str) -> String {
        let mut outer = State { output: Some(String::new()), doubts: Vec::new(), ..state.clone() };
        outer.options.errexit = false;
        let inner = outer.clone();
        let file = text.trim_start().strip_prefix('<').filter(|rest| !rest.starts_with(['<', '(']));
        let text = file.map_or(text.to_owned(), |file| format!("command cat <{file}"));
        let read_unset = std::mem::take(&mut self.read_unset);
        let end = self.subshell(outer, |this| {
            this.context.is_in_substitution = true;
            this.run_inline(inner, &text)
        });
        self.read_unset = read_unset;
        state.input = end.input;
        self.substitution_status = Some(end.status);
        end.output.unwrap_or_default()
    }

    /// Adds a doubt about the line where a text's unknown part arose, if it has one.
    pub fn doubt_if_unknown(&self, state: &mut State, text: &str, what: &'static str) {
        if !is_known(text) {
            let at = self.origins.of(text).unwrap_or(&self.context.at);
            state.add_doubt(at.clone(), ScriptCause::UnknownValue(what));
        }
    }
}
