//! One name's walk in each of the two targets.

use crate::analysis::answer::Answer;
use crate::analysis::compare::{Both, Comparison};
use crate::model::{LoaderId, Name};
use crate::report::{Line, walk};
use crate::tui::jobs::{Lane, Task};
use crate::tui::keys::{ESCAPE, Hint, Key};
use crate::tui::session::Scene;
use crate::tui::views::walk::{Player, Side};
use crate::tui::widgets::{Canvas, MOVES, Move, Pane};
use ratatui::layout::Rect;
use std::sync::Arc;

#[derive(Clone)]
pub struct Walks {
    comparison: Arc<Comparison>,
    name: Name,
    /// Until the player has them.
    answers: Option<Task<Both<Answer>>>,
    pub player: Player,
}

impl Walks {
    pub fn new(comparison: &Arc<Comparison>, name: Name, initiators: Both<LoaderId>, scene: &Scene) -> Self {
        let (compared, asked) = (comparison.clone(), name.clone());
        let answers = scene.start(Lane::Lookup, move |_, _| {
            Both::of(|side| {
                let world = compared.world(side);
                Answer::brief(world, crate::resolve::walk(world, initiators[side], &asked))
            })
        });
        Self { comparison: comparison.clone(), name, answers: Some(answers), player: Player::default() }
    }

    pub fn refresh(&mut self, is_animated: bool) {
        let Some(answers) = self.answers.as_ref().and_then(Task::get) else { return };
        let Both { old, new } = Both::of(|side| {
            let target = &self.comparison.targets[side];
            Side {
                world: target.world.clone(),
                answer: answers[side].clone(),
                heading: Line::new().strong(&target.name),
            }
        });
        self.answers = None;
        self.player.load(vec![old, new]);
        self.player.start(is_animated);
    }

    pub fn press(&mut self, key: Key, is_animated: bool) -> bool {
        MOVES.action(key).is_some_and(|movement| {
            self.player.handle(if movement == Move::Open { Move::Last } else { movement }, is_animated)
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, is_focused: bool) {
        let title = Line::new().strong(self.name.to_string());
        Pane { note: self.player.status(), ..Pane::new(title, is_focused) }.draw(canvas, area);
        let ending = |side: &Side| side.heading.clone().plain("  ").join(walk::verdict(&side.world, &side.answer));
        let opening = vec![Line::new().dim("Space plays the two walks, and → takes one step.")];
        let content = self.player.content(opening, self.player.sides().iter().map(ending).collect());
        let inside = Pane::inside(area);
        canvas.lines(inside, content.compose(inside.width.into(), inside.height.into()).lines);
    }

    pub fn hints(&self) -> Vec<Hint> {
        vec![
            MOVES.hint(Move::Toggle, if self.player.is_playing() { "pause" } else { "play" }),
            MOVES.hint(Move::Unfold, "step"),
            MOVES.hint(Move::Last, "result"),
            Hint::new(ESCAPE, "differences"),
        ]
    }
}
