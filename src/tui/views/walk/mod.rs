//! The Walk view: plays one request through the class loaders, step by step, on its own or as part of a lesson.

pub mod actions;
mod draw;
mod keys;
mod layout;
mod lesson;
mod navigation;
mod panes;
mod player;
mod sandbox;

pub use player::{Player, Side};

use crate::analysis::answer::Answer;
use crate::model::{LoaderId, Name};
use crate::report::{self, Line};
use crate::resolve::{Memory, walk, walk_remembering};
use crate::tui::choosers;
use crate::tui::command::Command;
use crate::tui::details::{self, Sheet, Tab};
use crate::tui::jobs::{Derived, Lane};
use crate::tui::keys::{Help, Hint, Key};
use crate::tui::session::{Scene, Stamp};
use crate::tui::subject::{Destination, Selection};
use crate::tui::view::{Context, Input, Status, View};
use crate::tui::widgets::list::RowKey;
use crate::tui::widgets::{Canvas, MOVES, Move};
use crate::world::World;
use keys::{CONTROLS, Control};
use lesson::LessonState;
use panes::SidePane;
use ratatui::layout::Rect;
use sandbox::SandboxState;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Walk {
    /// The requested name. It is set at once, before the walk has been computed.
    name: Option<Name>,
    versus: Option<LoaderId>,
    player: Player,
    /// True if the walks being computed will be animated. Otherwise their result is shown at once.
    plays_on_arrival: bool,
    pane: Option<SidePane>,
    lesson_state: Option<LessonState>,
    /// While it is open, `lesson_state` holds its latest step.
    sandbox: Option<SandboxState>,
    /// The classes that each loader has loaded. `None` if every walk starts in a new JVM.
    memory: Option<Memory>,
    /// The classes that were loaded before this walk.
    memory_before: Memory,
    /// The scene in which the walks were computed.
    asked_in: Option<Stamp>,
    walked: Derived<(), (Vec<Answer>, Option<Memory>)>,
    area: Rect,
}

fn walks(
    world: &World,
    loaders: &[LoaderId],
    name: &Name,
    mut memory: Option<Memory>,
) -> (Vec<Answer>, Option<Memory>) {
    let answer = |&from: &LoaderId| {
        let walked = match &mut memory {
            Some(memory) => walk_remembering(world, from, name, memory),
            None => walk(world, from, name),
        };
        Answer::full(world, walked)
    };
    (loaders.iter().map(answer).collect(), memory)
}

fn sides(world: &Arc<World>, answers: Vec<Answer>) -> Vec<Side> {
    let side = |answer| Side { world: world.clone(), heading: report::walk::asked(world, &answer), answer };
    answers.into_iter().map(side).collect()
}

impl Walk {
    /// Starts computing the walks for the current name.
    fn ask(&mut self, scene: &Scene, plays: bool) {
        let is_other_world = self.asked_in.replace(scene.stamp()).is_some_and(|old| old.world != scene.stamp().world);
        let Some(name) = self.name.clone() else { return };
        if let Some(state) = &mut self.lesson_state {
            state.is_exploring = true;
        }
        // In another world, the second loader may have another id.
        if let Some(side) =
            self.player.sides().get(1).filter(|side| Some(side.answer.walk.from) == self.versus && is_other_world)
        {
            self.versus = scene.world.spec.loader_named(&side.world.loaders[side.answer.walk.from].name);
        }
        self.versus.take_if(|versus| *versus >= scene.world.loaders.len());
        let loaders: Vec<LoaderId> = [scene.from].into_iter().chain(self.versus).collect();
        let memory = self.memory.as_ref().map(|_| self.memory_before.clone());
        self.player.load(Vec::new());
        self.plays_on_arrival = plays;
        self.walked = Derived::default();
        self.walked
            .follow((), || scene.start(Lane::Lookup, move |study, _| walks(&study.world, &loaders, &name, memory)));
    }

    fn play(&mut self, name: Name, versus: Option<LoaderId>, context: &Context) {
        (self.name, self.versus) = (Some(name), versus);
        self.memory_before = self.memory.clone().unwrap_or_default();
        self.ask(context.scene, context.settings.animation);
    }

    /// True if a followed JVM has loaded, initialized or unloaded a class of this name since it was walked.
    fn has_been_loaded_since(&self, scene: &Scene) -> bool {
        let Some((name, side)) = self.name.as_ref().zip(self.player.sides().first()) else { return false };
        let states = |world: &World| -> Vec<_> {
            let classes = world.observed().into_iter().flat_map(|observed| observed.named(&name.path));
            classes.map(|class| (class.loader, class.state)).collect()
        };
        !self.player.is_playing() && states(&side.world) != states(&scene.world)
    }

    /// Clears the loaded classes after a what-if or a rescan, since they are valid in one world only.
    fn reset_if_world_changed(&mut self, scene: &Scene) {
        if self.asked_in.as_ref().is_some_and(|old| old.world != scene.stamp().world) {
            self.set_memory(self.memory.is_some());
        }
    }

    fn set_memory(&mut self, is_on: bool) {
        (self.memory, self.memory_before) = (is_on.then(Memory::default), Memory::default());
    }

    /// Plays the walk of the main class, so that the view is not empty.
    fn play_main_class(&mut self, context: &Context) {
        let (scene, spec) = (&*context.scene, &context.scene.world.spec);
        let main = spec.mains.iter().find(|main| main.loader == scene.from && spec.initiators == [main.loader]);
        if let Some(main) = main.filter(|_| scene.is_whole) {
            self.play(Name::class(&main.class), None, context);
        }
    }

    fn step(&mut self, movement: Move, context: &mut Context) -> bool {
        self.plays_on_arrival = false;
        if movement == Move::Open {
            context.send(choosers::name(context.scene));
        }
        movement == Move::Open || self.player.handle(movement, context.settings.animation)
    }

    fn control(&mut self, control: Control, selection: &Selection, is_in_front: bool, context: &mut Context) -> bool {
        match control {
            Control::PlayOrPause => return false,
            Control::Speed(_) | Control::Unfold | Control::Sandbox if !is_in_front => return false,
            Control::LessonStep(_) | Control::Sandbox if self.lesson_state.is_none() => return false,
            Control::Unfold => self.player.is_unfolded ^= self.player.can_fold(),
            Control::Sandbox => self.open_sandbox(context),
            Control::Speed(by) => {
                self.player.change_speed(by);
                context
                    .send(Command::warn(format!("speed: {} s per step", self.player.group_duration().as_secs_f32())));
            }
            Control::AskName => context.send(choosers::name(context.scene)),
            Control::Versus if is_in_front && self.versus.take().is_some() => self.ask(context.scene, false),
            Control::Versus => context.send(versus(context.scene, selection)),
            Control::ShowCode | Control::ShowNamespaces => {
                let pane = if control == Control::ShowCode { SidePane::Code } else { SidePane::Namespaces };
                self.pane = Some(pane).filter(|_| self.pane != Some(pane) || !is_in_front);
                if pane == SidePane::Namespaces && self.memory.is_none() {
                    self.set_memory(true);
                    self.ask(context.scene, false);
                }
                if !is_in_front {
                    context.send(selection.name.clone().map_or(Destination::Walking, Destination::walk));
                }
            }
            Control::KeepLoaded | Control::NewJvm => {
                let is_on = self.memory.is_some() != (control == Control::KeepLoaded);
                self.set_memory(is_on);
                self.ask(context.scene, false);
                context.send(Command::warn(match control {
                    Control::NewJvm => "new JVM: no classes are loaded",
                    _ if is_on => "classes now stay loaded between walks; R starts a new JVM",
                    _ => "each walk now starts in a new JVM",
                }));
            }
            Control::LessonStep(by) => self.move_in_lesson(by, context),
        }
        true
    }

    fn lines(&self) -> Vec<Line> {
        self.player.sides().iter().flat_map(|side| report::walk::lines(&side.world, &side.answer)).collect()
    }

    fn heading(&self) -> Option<Line> {
        let state = self.lesson_state.as_ref()?;
        let is_later = state.at > 0 || self.sandbox.is_some();
        let note = if is_later && state.step().is_new_jvm { "new JVM" } else { "" };
        Some(Line::new().warn(note).beside(Line::new().plain(report::lesson::setting(state.step()))))
    }

    fn press_in_walk(&mut self, key: Key, context: &mut Context) -> bool {
        if self.select_choice(key) {
            return true;
        }
        let movement = MOVES.action(key);
        if movement.is_some_and(|movement| self.handle_lesson_key(movement, context) || self.step(movement, context)) {
            return true;
        }
        let selection = self.selection(context.scene);
        CONTROLS.action(key).is_some_and(|control| self.control(control, &selection, true, context))
    }

    fn scroll(&mut self, rows: isize, context: &mut Context) {
        if !self.handle_lesson_key(Move::Rows(rows), context) {
            self.step(Move::Rows(rows), context);
        }
    }

    fn go_to(&mut self, destination: Destination, context: &mut Context) {
        match destination {
            Destination::Walk { name, versus, .. } => {
                self.reset_if_world_changed(context.scene);
                self.play(name, versus, context);
            }
            Destination::Lesson(lesson) => {
                (self.lesson_state, self.sandbox) = (Some(LessonState::new(lesson)), None);
                self.enter_step(0, true, context);
            }
            _ => {}
        }
    }
}

fn versus(scene: &Scene, selection: &Selection) -> Command {
    let Some(name) = &selection.name else {
        return Command::warn("select a class or resource first, to compare two loaders");
    };
    let (world, from) = (&scene.world, scene.from);
    let sibling = world.spec.initiators.iter().copied().find(|&initiator| initiator != from);
    let suggested = sibling.or(world.loaders[from].parent).unwrap_or(from);
    let beside = |other| {
        (other != from).then(|| Destination::Walk { name: name.clone(), from: None, versus: Some(other) }.into())
    };
    choosers::loader("Compare with which loader?", world, suggested, beside).into()
}

impl View for Walk {
    fn tab(&self, _: Option<&Scene>) -> Line {
        Line::new().plain(if self.lesson_state.is_some() { "Lesson" } else { "Walk" })
    }

    fn refresh(&mut self, context: &mut Context) {
        if self.name.is_none() && self.lesson_state.is_none() {
            self.play_main_class(context);
        }
        let stamp = context.scene.stamp();
        if let Some(old) = self.asked_in.clone().filter(|old| *old != stamp) {
            // Starting at the second loader swaps the two, which would otherwise be the same.
            if old.world == stamp.world && self.versus == Some(stamp.from) {
                self.versus = Some(old.from);
            }
            self.reset_if_world_changed(context.scene);
            let was_playing = self.player.is_playing() || (self.walked.is_pending() && self.plays_on_arrival);
            self.ask(context.scene, if old.world == stamp.world { context.settings.animation } else { was_playing });
        }
        if self.has_been_loaded_since(context.scene) {
            self.ask(context.scene, false);
        }
        if let Some((answers, memory)) = self.walked.collect().cloned() {
            self.memory = memory;
            self.player.load(sides(&context.scene.world, answers));
            self.player.start(self.plays_on_arrival);
        }
    }

    fn status(&self) -> Status {
        let (is_presenting, is_typing) = (self.lesson_state.is_some(), self.sandbox.is_some());
        Status { pause: self.player.pause(), heading: self.heading(), is_presenting, is_typing, ..Status::default() }
    }

    fn place(&mut self, area: Rect) {
        self.area = area;
    }

    fn draw(&self, _: &Scene, canvas: &mut Canvas, is_focused: bool) {
        self.render(canvas, is_focused);
    }

    fn handle(&mut self, input: Input, context: &mut Context) -> bool {
        match input {
            Input::Key(key) if self.sandbox.is_some() => return self.press_in_sandbox(key, context),
            Input::Key(key) => return self.press_in_walk(key, context),
            Input::KeyFromAnother(key, selection) => {
                return CONTROLS.action(key).is_some_and(|control| self.control(control, selection, false, context));
            }
            Input::Click(position) => self.select_at(position, context),
            Input::Scroll(_, rows) => self.scroll(rows, context),
            Input::Back => self.back_in_lesson(context),
            Input::GoTo(destination) => self.go_to(destination, context),
            Input::Tick => self.player.tick(),
            Input::Focus(_) | Input::Paste | Input::Entered => return false,
        }
        true
    }

    fn awaits(&self, _: Key, _: &Scene) -> bool {
        self.walked.is_pending()
    }

    fn takes(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Walk { .. } | Destination::Walking | Destination::Lesson(_))
    }

    fn selection(&self, _: &Scene) -> Selection {
        let Some(name) = self.name.clone() else { return Selection::default() };
        let winner = self.player.sides().first().and_then(|side| side.answer.walk.outcome.item());
        let text: String = self.lines().iter().map(|line| line.text() + "\n").collect();
        Selection { text: Some(text).filter(|text| !text.is_empty()), ..Selection::of_name(name, winner) }
    }

    fn sheet(&self, scene: &Scene) -> Option<Sheet> {
        let lines = Some(self.lines()).filter(|lines| !lines.is_empty())?;
        let mut tabs = self.selection(scene).subject.map(|winner| details::tabs(&winner, scene)).unwrap_or_default();
        tabs.push(Tab::new("Walk", move |_, _| lines));
        Some(Sheet { key: RowKey::of((self.name.as_ref()?.file(), self.versus)), tabs })
    }

    fn hints(&self, _: &Scene) -> Vec<Hint> {
        self.key_hints()
    }

    fn help(&self) -> Vec<Help> {
        vec![CONTROLS.help()]
    }
}
