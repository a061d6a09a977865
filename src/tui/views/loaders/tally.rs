//! Counts for each root: shadowed classes, findings and newly loaded classes.

use crate::analysis::check::Severity;
use crate::model::Kind;
use crate::report::{Line, grouped};
use crate::tui::session::Scene;
use crate::tui::widgets::list::Cell;
use crate::world::RootId;
use oxc_index::{IndexVec, index_vec};

#[derive(Clone, Copy, Default)]
pub struct Troubles {
    pub errors: usize,
    pub warnings: usize,
}

impl Troubles {
    /// The worse of the two counts.
    pub fn cell(self) -> Cell {
        match self {
            Self { errors: 0, warnings: 0 } => Cell::default(),
            Self { errors: 0, warnings } => {
                Cell::weighing(warnings, Line::new().warn(format!("! {}", grouped(warnings))))
            }
            Self { errors, .. } => Cell::weighing(errors << 16, Line::new().bad(format!("✗ {}", grouped(errors)))),
        }
    }
}

/// Counts for each root.
pub struct Tally {
    /// How many of its classes are shadowed.
    pub hidden: IndexVec<RootId, usize>,
    /// The findings that blame it first.
    pub troubles: IndexVec<RootId, Troubles>,
    /// How many classes were loaded from it since following began.
    pub new_classes: IndexVec<RootId, usize>,
}

impl Tally {
    pub fn of(scene: &Scene) -> Self {
        let roots = scene.world.roots.len();
        let mut tally = Self {
            hidden: index_vec![0; roots],
            troubles: index_vec![Troubles::default(); roots],
            new_classes: index_vec![0; roots],
        };
        if let Some((observed, turnover)) = scene.world.observed().zip(scene.turnover()) {
            let new_classes = observed.classes().iter().filter(|class| turnover.is_new_class(class));
            new_classes
                .filter_map(|class| scene.world.root_of_loaded(class))
                .for_each(|root| tally.new_classes[root] += 1);
        }
        for group in scene.groups().iter().flat_map(|groups| groups.iter()) {
            let classes = group.count(|member| member.kind == Kind::Class);
            group.roots[1..].iter().for_each(|&root| tally.hidden[root] += classes);
        }
        for finding in scene.findings() {
            if let Some(&root) = finding.roots.first() {
                tally.troubles[root].errors += usize::from(finding.severity == Severity::Error);
                tally.troubles[root].warnings += usize::from(finding.severity == Severity::Warning);
            }
        }
        tally
    }

    pub fn among(&self, roots: impl Iterator<Item = RootId>) -> Troubles {
        roots.map(|root| self.troubles[root]).fold(Troubles::default(), |sum, own| Troubles {
            errors: sum.errors + own.errors,
            warnings: sum.warnings + own.warnings,
        })
    }
}
