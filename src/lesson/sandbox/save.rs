//! Writes the sandbox's steps as a lesson file.

use super::{Entry, Reply, Sandbox, TITLE};
use crate::lesson::InMemoryTarget;
use crate::lesson::format::{FORMAT, LessonFile, StepFile};
use std::path::PathBuf;
use std::sync::Arc;
use toml::Spanned;

impl Sandbox {
    pub(super) fn saving(&self, typed: &str) -> Reply {
        let mut file = match typed.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => PathBuf::from(typed),
        };
        if file.extension().is_none() {
            file.set_extension("toml");
        }
        let text = self.lesson_text(&file.file_stem().unwrap_or_default().to_string_lossy());
        Reply::Save { file, text }
    }

    /// The steps so far, as a lesson with the sandbox's own title.
    pub fn as_lesson(&self) -> String {
        self.lesson_text(TITLE)
    }

    /// Changes that follow one another become one step.
    fn lesson_text(&self, title: &str) -> String {
        let is_change = |entry: &Arc<Entry>| entry.step().is_new_jvm;
        let runs: Vec<&[Arc<Entry>]> = self.entries.chunk_by(|a, b| is_change(a) && is_change(b)).collect();
        let start = &runs[0][runs[0].len() - 1].step().example;
        let (mut steps, mut before) = (Vec::new(), start);
        for run in runs {
            let last = &run[run.len() - 1];
            let said = run.iter().filter(|entry| run.len() == 1 || !Arc::ptr_eq(entry, &self.entries[0]));
            let say = said.map(|entry| entry.written.say.as_str()).collect::<Vec<_>>().join(" ");
            let forget = last.written.forget && !steps.is_empty();
            let example = &last.step().example;
            steps.push(unplaced(on(example, before, StepFile { say, forget, ..last.written.clone() })));
            before = example;
        }
        let (title, target, files) = (title.to_owned(), start.target.clone(), unplaced(start.scenario.to_string()));
        let file = LessonFile { format: FORMAT, title, java: start.java, target, files, steps };
        toml::to_string(&file).expect("a lesson has only strings, numbers and lists")
    }
}

/// The step, with the keys that lead from one target to the next.
fn on(example: &InMemoryTarget, before: &InMemoryTarget, step: StepFile) -> StepFile {
    StepFile {
        java: Some(example.java).filter(|java| *java != before.java),
        target: Some(example.target.clone()).filter(|target| *target != before.target),
        files: (example.scenario != before.scenario).then(|| unplaced(example.scenario.to_string())),
        without: example.what_ifs.without.clone(),
        first: example.what_ifs.first.clone(),
        flip: example.what_ifs.flip.clone(),
        ..step
    }
}

/// A value that was not read from a file.
fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}
