//! The explorer as a whole: it routes events to whatever has the focus, and carries out what that asks for.

mod act;

mod draw;
mod export;
mod history;
mod input;
mod layout;
mod live;
mod offers;
mod what_if;

use super::choosers;
use super::command::Command;
use super::details::{self, Details};
use super::event::{Effect, Event};
use super::jobs::{Job, Task};
use super::overlay::Overlay;
use super::session::{News, Scene, Session, WorldId};
use super::settings::{Settings, Start};
use super::subject::{Destination, Selection, Subject};
use super::view::{Context, Input, View};
use super::views;
use crate::lesson::{self, Lesson};
use crate::report::{Line, UserError, some_of};
use crate::setup::Request;
use crate::setup::process::RunningJvm;
use export::Exported;
use history::{Departure, History};
use layout::Areas;
use ratatui::layout::Rect;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Focus {
    #[default]
    View,
    Details,
    /// The details, over the whole window.
    Zoomed,
}

/// Where the user is, apart from the state of the view itself.
#[derive(Clone, Default)]
struct Location {
    /// An index into the views.
    front: usize,
    focus: Focus,
    details: Details,
    /// The subject of the zoomed details, if that is not the view's selection.
    pinned: Option<(WorldId, Subject)>,
}

pub struct App {
    session: Session,
    views: Vec<Box<dyn View>>,
    place: Location,
    history: History,
    overlay: Option<Overlay>,
    /// Shown in place of the key bar, until the next key.
    message: Option<Line>,
    areas: Areas,
    commands: Vec<Command>,
    /// Input whose meaning depends on a result that is on its way.
    held: VecDeque<crossterm::event::Event>,
    /// The copy or the file that is being made. Keys wait for it, so that `q` cannot cut a file short.
    exporting: Option<Task<Exported>>,
    /// What the start screen offers, if the explorer began there. It returns there while nothing is open.
    start: Option<(Vec<RunningJvm>, Request)>,
    is_at_start: bool,
    is_mouse_released: bool,
    effects: Vec<Effect>,
    ending: Option<Result<(), UserError>>,
}

impl App {
    pub fn new(start: Start, settings: Settings, size: (u16, u16)) -> Self {
        let mut app = Self {
            session: Session::new(settings),
            views: views::all(),
            place: Location::default(),
            history: History::default(),
            overlay: None,
            message: None,
            areas: Areas::default(),
            commands: Vec::new(),
            held: VecDeque::new(),
            exporting: None,
            start: None,
            is_at_start: false,
            is_mouse_released: false,
            effects: Vec::new(),
            ending: None,
        };
        match start {
            Start::Target(request) => app.session.open(*request),
            Start::Comparison(comparison, requests) => {
                let differences = views::Differences::new(comparison, *requests);
                app.commands.push(differences.staging());
                app.show(app.views.len());
                app.views.push(Box::new(differences));
            }
            Start::Lessons => app.commands.push(choosers::lessons(None).into()),
            Start::Lesson(lesson) => app.begin(lesson),
        }
        app.resize(size);
        app
    }

    pub fn update(&mut self, event: Event) {
        match event {
            Event::Input(input) => self.receive(input),
            Event::Tick if self.pause_of_view().is_some() => drop(self.tell_view(Input::Tick)),
            Event::Tick | Event::Wake => {}
            Event::Suspend => self.effects.push(Effect::Suspend),
            Event::Quit => self.ending = Some(Ok(())),
        }
        self.settle();
        while let Some(input) = self.next_input() {
            self.handle(input);
            self.settle();
        }
    }

    pub fn resize(&mut self, (width, height): (u16, u16)) {
        let screen = Rect::new(0, 0, width, height);
        if std::mem::replace(&mut self.areas.screen, screen) != screen || !self.commands.is_empty() {
            self.settle();
        }
    }

    #[cfg(feature = "internals")]
    pub fn screen(&self) -> Rect {
        self.areas.screen
    }

    /// The time until the next animation step. `None` while nothing moves, so that an idle explorer never wakes.
    pub fn pause(&self) -> Option<Duration> {
        let between_reports = Duration::from_millis(if self.session.settings.animation { 250 } else { 2000 });
        self.pause_of_view().or(self.scene().is_some_and(Scene::is_analysing).then_some(between_reports))
    }

    fn pause_of_view(&self) -> Option<Duration> {
        self.view().status().pause.filter(|_| self.overlay.is_none() && self.place.focus != Focus::Zoomed)
    }

    pub fn ending(&self) -> Option<&Result<(), UserError>> {
        self.ending.as_ref()
    }

    pub fn take_jobs(&mut self) -> Vec<Job> {
        self.session.jobs.take()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn view(&self) -> &dyn View {
        &*self.views[self.place.front]
    }

    fn scene(&self) -> Option<&Scene> {
        self.session.scene.as_ref()
    }

    /// Calls `act` on a view. `None` until there is a scene.
    fn with_view<T>(&mut self, at: usize, act: impl FnOnce(&mut dyn View, &mut Context) -> T) -> Option<T> {
        let scene = self.session.scene.as_mut()?;
        let context = &mut Context { scene, settings: &self.session.settings, commands: &mut self.commands };
        Some(act(&mut *self.views[at], context))
    }

    /// Gives an input to the view in front, and returns whether it was handled.
    fn tell_view(&mut self, input: Input) -> bool {
        self.with_view(self.place.front, |view, context| view.handle(input, context)) == Some(true)
    }

    fn warn(&mut self, text: impl AsRef<str>) {
        self.message = Some(Line::new().warn(text));
    }

    /// Carries out the commands, and brings all that is on the screen up to date.
    fn settle(&mut self) {
        loop {
            while !self.commands.is_empty() {
                std::mem::take(&mut self.commands).into_iter().for_each(|command| self.obey(command));
            }
            self.refresh();
            if self.commands.is_empty() {
                break;
            }
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Press(key) => self.press(key),
            Command::Go(destination) => self.go(destination),
            Command::FocusDetails if self.areas.details.is_some() => self.place.focus = Focus::Details,
            Command::FocusDetails => self.zoom(None),
            Command::Zoom(tab) => self.zoom(Some(tab)),
            Command::Say(line) => self.message = Some(line),
            Command::Pick(picker) => self.overlay = Some(Overlay::Picker(picker)),
            Command::Ask(prompt) => self.overlay = Some(Overlay::Prompt(prompt)),
            Command::AskFrom(loader) => self.session.ask_from(loader),
            Command::Try(what_if) => self.session.try_out(what_if),
            Command::Open(request) => self.session.open(*request),
            Command::Stage { request, world, from } => {
                self.session.show_in_memory(*request, world, from);
                self.history = History::default();
            }
            Command::Save { file, make } => self.save(file, make),
            Command::BeginLesson(name) => match Lesson::parse(lesson::text_of(name).unwrap_or_default()) {
                Ok(lesson) => self.begin(lesson.into()),
                Err(error) => self.warn(error.to_string()),
            },
        }
    }

    /// Shows the start screen, and returns whether the explorer began with one.
    fn show_start(&mut self) -> bool {
        let Some((jvms, request)) = &self.start else { return false };
        (self.overlay, self.is_at_start) = (Some(Overlay::Picker(choosers::start(jvms, request).into())), true);
        true
    }

    fn begin(&mut self, lesson: Arc<Lesson>) {
        let first = &lesson.steps[0];
        self.session.show_in_memory(first.request.clone(), first.world.clone(), first.from);
        self.go(Destination::Lesson(lesson));
    }

    fn refresh(&mut self) {
        let before = self.scene().map(|scene| scene.stamp().world);
        // A picker and a pinned subject name roots and loaders by their position.
        let is_choosing = matches!(self.overlay, Some(Overlay::Picker(_)));
        match self.session.refresh(is_choosing || self.place.pinned.is_some()) {
            Some(News::NoTarget(jvms)) => {
                self.start = Some((jvms, self.session.setting().request.clone()));
                self.show_start();
            }
            Some(News::Refused(user_error)) => self.warn(user_error.headline()),
            Some(News::FilesChanged(paths)) => {
                let names: Vec<_> = paths
                    .iter()
                    .map(|path| path.file_name().unwrap_or_default().to_string_lossy().to_string())
                    .collect();
                self.warn(format!(
                    "changed since the scan, so findings may be wrong: {}; r rescans",
                    some_of(&names, 1)
                ));
            }
            Some(News::Ended) => self.warn("the process has ended; this is its last state"),
            Some(News::Fatal(user_error)) if self.show_start() => self.warn(user_error.to_string()),
            Some(News::Fatal(user_error)) => self.ending = Some(Err(user_error)),
            None => {}
        }
        self.finish_export();
        let world = self.scene().map(|scene| scene.stamp().world);
        // Their choices name the roots and loaders of the last world.
        if before != world && is_choosing && !self.is_at_start && !self.session.is_scanning() {
            self.overlay = None;
        }
        if self.place.pinned.take_if(|(pinned_in, _)| Some(&*pinned_in) != world.as_ref()).is_some() {
            self.place.focus = Focus::View;
        }
        self.with_view(self.place.front, |view, context| view.refresh(context));
        self.lay_out();
    }

    fn lay_out(&mut self) {
        let has_what_ifs = self.session.setting_before_what_ifs().is_some();
        self.areas = Areas::new(self.areas.screen, has_what_ifs, &self.view().status(), self.place.focus);
        self.views[self.place.front].place(self.areas.view);
        if let Some(overlay) = &mut self.overlay {
            overlay.refresh(&self.session.jobs, self.areas.body);
        }
        let Some(scene) = self.session.scene.as_ref() else { return };
        let sheet = self.areas.details.and_then(|_| match &self.place.pinned {
            Some((_, subject)) => Some(details::sheet(subject, scene)),
            None => self.view().sheet(scene),
        });
        self.place.details.refresh(sheet, scene, self.areas.details.unwrap_or_default());
        if self.place.details.is_at(details::USERS) || self.place.details.is_at(details::DEPENDENCIES) {
            self.session.scene.iter_mut().for_each(Scene::analyse);
        }
        if self.place.details.is_empty() && self.place.focus == Focus::Details {
            self.place.focus = Focus::View;
        }
    }

    /// The name under the cursor in the details, or else the view's.
    fn selection(&self) -> Selection {
        let Some(scene) = self.scene() else { return Selection::default() };
        let of_view = self.view().selection(scene);
        let linked = self.place.details.link().filter(|_| self.place.focus != Focus::View);
        let linked = linked.and_then(Destination::subject);
        match linked.or(self.place.pinned.as_ref().map(|(_, subject)| subject)) {
            Some(subject) => Selection { remedy: of_view.remedy, ..self.selection_of(subject) },
            None => of_view,
        }
    }

    fn selection_of(&self, subject: &Subject) -> Selection {
        self.scene().map(|scene| Selection::of(&scene.world, subject.clone())).unwrap_or_default()
    }

    fn go(&mut self, destination: Destination) {
        if let Destination::Details(subject, tab) = destination {
            self.leave(Departure::Followed);
            self.place.pinned = self.scene().map(|scene| (scene.stamp().world, subject));
            self.place.focus = Focus::Zoomed;
            return self.place.details.choose(Some(tab));
        }
        let Some(taker) = self.views.iter().position(|view| view.takes(&destination)) else { return };
        self.leave(Departure::Followed);
        if let Some(from) = self.scene().and_then(|scene| destination.initiator(&scene.world, scene.from)) {
            self.ask_for_now(from);
        }
        self.show(taker);
        self.tell_view(Input::GoTo(destination));
    }

    fn show(&mut self, view: usize) {
        self.place = Location { front: view, ..Location::default() };
    }

    /// Shows the details of the view's selection over the whole window.
    fn zoom(&mut self, tab: Option<&'static str>) {
        if self.scene().and_then(|scene| self.view().sheet(scene)).is_none() {
            return self.warn("this row has no details");
        }
        self.leave(Departure::Followed);
        self.place.focus = Focus::Zoomed;
        if tab.is_some() {
            self.place.details.choose(tab);
        }
    }
}
