//! A learner's guess at a walk's outcome, and whether it is right.

use crate::lesson::LessonStep;
use crate::report::picture::{Element, Panel};
use crate::report::{Tone, prose};
use crate::resolve::{Outcome, Walk, copies};
use crate::world::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    At(Element),
    Failure,
    /// An index into the question's choices.
    Choice(usize),
}

impl Guess {
    /// The possible guesses, in the picture's order. A loader with several copies is not one: a jar must be chosen.
    pub fn options(world: &World, walk: &Walk, panel: &Panel) -> Vec<Self> {
        let held = copies(world, walk.name.kind, &walk.name.path);
        let is_drawn = |root| panel.regions.iter().any(|region| region.element == Element::Root(root));
        let is_precise = |element: &Element| match *element {
            Element::Loader(loader) => {
                let own: Vec<_> = held.iter().filter(|&&copy| world.loader_of(copy) == loader).collect();
                own.len() < 2 || !own.iter().all(|copy| is_drawn(copy.root))
            }
            Element::Root(_) => true,
        };
        panel
            .regions
            .iter()
            .map(|region| region.element)
            .filter(is_precise)
            .map(Self::At)
            .chain([Self::Failure])
            .collect()
    }

    pub fn element(self) -> Option<Element> {
        match self {
            Self::At(element) => Some(element),
            Self::Failure | Self::Choice(_) => None,
        }
    }

    pub fn is_right(self, world: &World, walk: &Walk) -> bool {
        match (self, &walk.outcome) {
            (Self::At(Element::Loader(loader)), Outcome::Found(item)) => world.loader_of(*item) == loader,
            (Self::At(Element::Root(root)), Outcome::Found(item)) => item.root == root,
            (guess, outcome) => guess == Self::Failure && outcome.loaded().is_none(),
        }
    }

    pub fn words(self, step: &LessonStep) -> String {
        match self {
            Self::At(Element::Loader(loader)) => step.world.loaders[loader].name.clone(),
            Self::At(Element::Root(root)) => step.world.roots[root].label.clone(),
            Self::Failure => "it fails".into(),
            Self::Choice(at) => {
                step.choices.iter().map(|it| prose::line(&it.options[at], Tone::Plain).text()).collect()
            }
        }
    }
}
