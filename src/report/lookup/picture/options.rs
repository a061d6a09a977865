//! The options that trade detail for space. Each list starts with the most detailed.

use super::jars::Folding;
use super::plan::{Margins, Style};
use super::scene::ExtraLoaders;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub extra: ExtraLoaders,
    pub margins: Margins,
    pub folding: Folding,
    pub scale: Scale,
}

#[derive(Debug, Clone, Copy)]
pub struct Scale {
    /// The style of the top `jdk_levels` rows of loaders, which the JDK creates.
    jdk: Style,
    jdk_levels: usize,
    own: Style,
    /// Rows between a parent and its children.
    pub gap: usize,
}

impl Scale {
    pub fn at(self, depth: usize) -> Style {
        if depth < self.jdk_levels { self.jdk } else { self.own }
    }
}

const fn scale(jdk: Style, own: Style, gap: usize) -> Scale {
    Scale { jdk, jdk_levels: 2, own, gap }
}

pub const BOXED_SCALES: [Scale; 10] = [
    scale(Style::Padded, Style::Padded, 5),
    scale(Style::Padded, Style::Padded, 3),
    scale(Style::Tiled, Style::Tiled, 3),
    scale(Style::Tiled, Style::Tiled, 2),
    scale(Style::Tiled, Style::Tiled, 1),
    scale(Style::Boxed, Style::Tiled, 2),
    scale(Style::Boxed, Style::Tiled, 1),
    scale(Style::Boxed, Style::Tiled, 0),
    scale(Style::Boxed, Style::Boxed, 1),
    scale(Style::Boxed, Style::Boxed, 0),
];

pub const SLIM_SCALES: [Scale; 4] = [
    scale(Style::Slim, Style::Boxed, 0),
    // In a container's tall tree, `app` matters no more than the two loaders above it.
    Scale { jdk_levels: 3, ..scale(Style::Slim, Style::Boxed, 0) },
    scale(Style::Slim, Style::Slim, 1),
    scale(Style::Slim, Style::Slim, 0),
];

pub const FOLDINGS: [Folding; 4] = [
    Folding { all_up_to: 8, max_named: 5, is_terse: false },
    Folding { all_up_to: 3, max_named: 3, is_terse: false },
    Folding { all_up_to: 1, max_named: 2, is_terse: false },
    Folding { all_up_to: 0, max_named: 2, is_terse: true },
];
