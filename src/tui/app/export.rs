//! Takes things out of the explorer: to the clipboard, or to a new file. The text is made and written by a job.

use super::{App, Focus};
use crate::analysis::diagnostic::Diagnostic;
use crate::model::{PathText, Problem};
use crate::report::diagnostic::{Body, severity_word};
use crate::report::{Line, markdown};
use crate::tui::bars;
use crate::tui::command::{Command, MakeFile};
use crate::tui::details::{self, Content};
use crate::tui::event::Effect;
use crate::tui::jobs::Lane;
use crate::tui::subject::Subject;
use crate::tui::view::Export;
use crate::tui::widgets::Prompt;
use crate::tui::widgets::list::List;
use crate::world::World;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

/// Leaves room for the offer of a file on a screen of 80 columns.
const MAX_QUOTE_WIDTH: usize = 20;
/// About what a ticket shows of a code block without scrolling.
const PAGE_WIDTH: usize = 100;

type MakeText = Box<dyn FnOnce() -> String + Send>;

/// The result of a job that takes something out.
pub enum Exported {
    ForClipboard(String),
    Saved(PathBuf, io::Result<()>),
}

impl App {
    /// It may be pasted into a shell, so it is as harmless as what is on the screen.
    fn selected_text(&self) -> Option<MakeText> {
        let (selection, world) = (self.selection(), self.scene()?.world.clone());
        let text = selection.text?;
        Some(Box::new(move || {
            let lines = match selection.diagnostic.map(|describe| describe(&world)) {
                Some(it) => Body::of(&world, &it, false).below(Line::new().plain(it.headline())),
                None => text.lines().map(|line| Line::new().plain(line)).collect(),
            };
            lines.iter().map(Line::text).collect::<Vec<_>>().join("\n")
        }))
    }

    pub(super) fn copy(&mut self) {
        let Some(text) = self.selected_text() else { return self.warn("nothing to copy here") };
        self.exporting = Some(self.session.jobs.start(Lane::Lookup, || Exported::ForClipboard(text())));
    }

    pub(super) fn save_selected_text(&mut self) {
        let Some(text) = self.selected_text() else { return self.warn("nothing to save here") };
        self.ask_for_file("Save the selection to which new file?", "", Box::new(|| Ok((text() + "\n").into_bytes())));
    }

    /// Saves the selected copy of a class or resource, byte for byte.
    pub(super) fn save_selected_file(&mut self) {
        let item = self.selection().subject.as_ref().and_then(Subject::item);
        let Some((item, world)) = item.zip(self.scene().map(|scene| scene.world.clone())) else {
            return self.warn("select a class or resource to save it");
        };
        // The name comes from an archive, so it must not choose the folder.
        let name =
            world.file_name(item).rsplit(['/', '\\', ':']).next().unwrap_or_default().replace(char::is_control, "");
        let question = format!("Save the copy in {} to which new file?", world.label(item));
        self.ask_for_file(&question, &name, Box::new(move || world.contents(item)));
    }

    pub(super) fn export_view(&mut self) {
        let Some(scene) = self.scene() else { return };
        let export = self.view().export(scene).filter(|_| self.place.focus != Focus::Zoomed);
        let Some(Export { markdown, diagnostics }) = export else { return self.export_selection() };
        let (world, name) = (scene.world.clone(), self.view().tab(None).text());
        let name = name.split(' ').next().unwrap_or_default().to_lowercase();
        let sections =
            move || diagnostics.iter().map(|describe| section(&world, &describe(&world))).collect::<String>();
        self.export("Export this view to which new file?", &name, Box::new(move || markdown + &sections()));
    }

    pub(super) fn export_selection(&mut self) {
        let Some(body) = self.selected_markdown() else { return self.warn("nothing to export here") };
        self.export("Export the selection to which new file?", "selection", body);
    }

    /// A finding or a duplicate in full, or else the page of details, or else the selection's text.
    fn selected_markdown(&self) -> Option<MakeText> {
        let scene = self.scene()?;
        let (study, from, details) = (scene.study(), scene.from, &self.place.details);
        let (sheet, selection) = match &self.place.pinned {
            Some((_, subject)) => (Some(details::sheet(subject, scene)), self.selection_of(subject)),
            None => (self.view().sheet(scene), self.view().selection(scene)),
        };
        let title = selection.text?;
        let tab = sheet.and_then(|sheet| sheet.tabs.into_iter().find(|tab| details.is_at(tab.name)));
        Some(match (selection.diagnostic, tab) {
            (Some(describe), tab) if tab.as_ref().is_none_or(|tab| tab.name == details::ABOUT) => {
                Box::new(move || section(&study.world, &describe(&study.world)))
            }
            (_, Some(tab)) => Box::new(move || {
                let title =
                    Line::new().plain(title.lines().next().unwrap_or_default()).beside(Line::new().plain(tab.name));
                page(&title, (tab.fill)(&study, from, PAGE_WIDTH))
            }),
            (_, None) => Box::new(move || block(title.lines().map(|line| Line::new().plain(line)))),
        })
    }

    /// The document starts with the target and the what-ifs, without which it would mislead.
    fn export(&mut self, question: &str, name: &str, body: MakeText) {
        let context =
            [bars::header::description(&self.session)].into_iter().chain(bars::what_ifs::lines(&self.session, 2));
        let context: String = context.map(|line| markdown::line(&line) + "\n\n").collect();
        let document = move || Ok(format!("## classwalk\n\n{context}{}\n", body().trim_end()).into_bytes());
        self.ask_for_file(question, &format!("classwalk-{name}.md"), Box::new(document));
    }

    fn ask_for_file(&mut self, question: &str, suggested: &str, make: MakeFile) {
        let save = move |typed: &str| {
            let file = match typed.strip_prefix("~/").zip(std::env::home_dir()) {
                Some((rest, home)) => home.join(rest),
                None => PathBuf::from(typed),
            };
            Command::Save { file, make }
        };
        self.commands.push(Prompt::new(question, save).suggesting_text(suggested).into());
    }

    pub(super) fn save(&mut self, file: PathBuf, make: MakeFile) {
        let write = move || {
            let result = make().and_then(|bytes| File::create_new(&file)?.write_all(&bytes));
            Exported::Saved(file, result)
        };
        self.exporting = Some(self.session.jobs.start(Lane::Lookup, write));
    }

    pub(super) fn finish_export(&mut self) {
        let Some(task) = self.exporting.take_if(|task| task.get().is_some()) else { return };
        match task.get() {
            Some(Exported::ForClipboard(text)) => self.send_to_clipboard(text),
            Some(Exported::Saved(file, Ok(()))) => {
                self.message = Some(Line::new().good("saved to ").plain(file.text()));
            }
            Some(Exported::Saved(file, Err(error))) if error.kind() == ErrorKind::AlreadyExists => {
                self.warn(format!("not saved: {} exists", file.text()));
            }
            Some(Exported::Saved(file, Err(error))) => {
                let cause = Problem::from(io::Error::new(error.kind(), error.to_string())).cause;
                self.warn(format!("cannot save {}: {cause}", file.text()));
            }
            None => {}
        }
    }

    /// A terminal never says whether it took the text, and tmux by default does not.
    fn send_to_clipboard(&mut self, text: &str) {
        let quote = match text.lines().count() {
            ..=1 => Line::new().strong(text).clipped_left(MAX_QUOTE_WIDTH),
            lines => Line::new().strong(format!("{lines} lines")),
        };
        let sent = match std::env::var_os("TMUX") {
            Some(_) => " to tmux, which needs set-clipboard on",
            None => " to the terminal's clipboard",
        };
        self.message =
            Some(Line::new().plain("sent ").join(quote).plain(sent).dim(" · ").accent("Y").plain(" saves it"));
        self.effects.push(Effect::Copy(text.to_owned()));
    }
}

fn section(world: &World, diagnostic: &Diagnostic) -> String {
    let (severity, title) = (severity_word(diagnostic.severity), markdown::text(&diagnostic.headline()));
    let loader = markdown::code(&world.loaders[diagnostic.from].name);
    format!("### {severity}: {title}\n\n- **Loader:** {loader}\n{}", Body::of(world, diagnostic, false).markdown())
}

fn page(title: &Line, content: Content) -> String {
    match content {
        Content::Text { entries, .. } => {
            let lines = block(entries.iter().map(|entry| entry.line.clone()));
            format!("### {}\n\n{lines}", markdown::text(&title.text()))
        }
        Content::Table(table) => {
            let mut list = List::default();
            list.set(table);
            list.markdown(title)
        }
    }
}

fn block(lines: impl Iterator<Item = Line>) -> String {
    markdown::block("text", &lines.map(|line| line.trimmed().text() + "\n").collect::<String>())
}
