//! Draws a walk or a lesson's step.

use super::Walk;
use super::layout::{Composed, Content, TextBlock};
use super::panes::{self, SidePane};
use super::sandbox::PROMPT_HEIGHT;
use crate::analysis::answer::Answer;
use crate::model::Kind;
use crate::report::{Line, lesson, steps, walk};
use crate::tui::widgets::{Canvas, Pane};
use crate::world::World;

/// The width from which a single walk shows the loader's code by default.
const MIN_WIDTH_FOR_CODE: u16 = 150;
/// The columns of the top border that the title cannot use.
const FRAME_AND_STATUS: usize = 28;
const FRAME_AND_PROGRESS: usize = 14;
const MAX_COPIES: usize = 2;

impl Walk {
    pub(super) fn render(&self, canvas: &mut Canvas, is_focused: bool) {
        let (title, note, footer) = match self.active_lesson() {
            Some(state) if self.sandbox.is_some() => (state.title(), self.name_beside(&state.title()), Line::new()),
            Some(state) => (state.title(), self.name_beside(&state.title()).beside(state.progress()), Line::new()),
            None if self.lesson_state.is_some() => {
                (self.question(), self.player.status(), Line::new().warn("Enter returns to the lesson"))
            }
            None => (self.question(), self.player.status(), Line::new()),
        };
        Pane { note, footer, ..Pane::new(title, is_focused) }.draw(canvas, self.area);
        let inside = Pane::inside(self.area);
        match &self.sandbox {
            Some(sandbox) if sandbox.shows_commands => {}
            _ if self.lesson_state.is_some() => {
                canvas.lines(inside, self.compose().lines.into_iter().map(lesson::for_a_projector));
            }
            _ => canvas.lines(inside, self.compose().lines),
        }
        if let Some(sandbox) = &self.sandbox {
            sandbox.draw(canvas, inside, is_focused);
        }
    }

    /// The name in full, where the title leaves room for it.
    fn name_beside(&self, title: &Line) -> Line {
        let name = self.name.as_ref().map(|name| Line::new().plain(name.to_string()));
        name.filter(|name| title.width() + name.width() + FRAME_AND_PROGRESS <= usize::from(self.area.width))
            .unwrap_or_default()
    }

    fn question(&self) -> Line {
        let Some(name) = &self.name else { return Line::new().strong("Walk") };
        let is_loaded = self.player.sides().first().is_some_and(|side| side.answer.walk.loaded.is_some());
        let verb = match name.kind {
            Kind::Class if is_loaded => "Who loaded ",
            Kind::Class => "Who loads ",
            Kind::Resource => "Who finds ",
        };
        let room = usize::from(self.area.width).saturating_sub(verb.len() + FRAME_AND_STATUS);
        let full = Line::new().strong(name.to_string());
        let shown = if full.width() <= room { full } else { Line::new().strong(steps::short_name(name)) };
        Line::new().plain(verb).join(shown).plain("?")
    }

    pub(super) fn compose(&self) -> Composed {
        let mut content = match self.active_lesson() {
            Some(state) => state.content(&self.player),
            None => self.walk_content(),
        };
        let is_wide =
            self.area.width >= MIN_WIDTH_FOR_CODE && self.player.sides().len() == 1 && self.lesson_state.is_none();
        content.block = self.side_pane(self.pane.or(is_wide.then_some(SidePane::Code))).or(content.block);
        let inside = Pane::inside(self.area);
        let height = inside.height.saturating_sub(if self.sandbox.is_some() { PROMPT_HEIGHT } else { 0 });
        content.compose(inside.width.into(), height.into())
    }

    fn side_pane(&self, pane: Option<SidePane>) -> Option<TextBlock> {
        match pane? {
            SidePane::Code => panes::code(&self.player),
            SidePane::Namespaces => {
                let memory = self.memory.as_ref().filter(|_| self.player.is_at_end()).unwrap_or(&self.memory_before);
                Some(panes::namespaces(&self.player.sides().first()?.world, memory))
            }
        }
    }

    fn walk_content(&self) -> Content<'_> {
        let Some(first) = self.player.sides().first() else {
            let invitation =
                "To see how a class is loaded, press w and type its name, or press Enter on it in another view.";
            let caption = self.name.is_none().then(|| Line::new().dim(invitation));
            return Content { captions: vec![caption.into_iter().collect()], ..Content::default() };
        };
        let answers: Vec<Answer> = self.player.sides().iter().map(|side| side.answer.clone()).collect();
        let mut result = walk::result(&first.world, &answers);
        if let [answer] = &answers[..] {
            result.extend(shadowed_copies(&first.world, answer));
        }
        self.player.content(vec![Line::new().dim("Space plays the walk, and → takes one step.")], result)
    }
}

/// The copies that are not loaded, and how each compares with the one that is.
fn shadowed_copies(world: &World, answer: &Answer) -> Vec<Line> {
    let mut lines: Vec<Line> =
        answer.shadowed.iter().take(MAX_COPIES).map(|&copy| walk::copy(world, answer, copy)).collect();
    let more = answer.shadowed.len().saturating_sub(MAX_COPIES);
    lines.extend((more > 0).then(|| Line::new().dim(format!("○ and {more} more"))));
    lines
}
