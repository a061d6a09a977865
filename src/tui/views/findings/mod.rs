//! What breaks, worst first, below the explanations of a pasted stack trace.
//!
//! ```text
//! │   finding           about          at fault      │
//! │   ✗ missing-method  Money.round()  money-1.4.jar │
//! │ ▸ 1 note                                         │
//! ```

mod about;
mod rows;
mod trace;

use crate::analysis::check::Severity;
use crate::analysis::diagnostic::Diagnostic;

use crate::report::{Line, explain, findings, grouped};
use crate::resolve::find;
use crate::tui::command::Command;
use crate::tui::details::{self, ABOUT, Tab};
use crate::tui::jobs::{Derived, Lane};
use crate::tui::session::{Revision, Scene, WorldId};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::tabular::Tabular;
use crate::tui::view::Context;
use crate::tui::widgets::list::List;
pub(super) use about::about;
use rows::Node;
use std::sync::Arc;
use trace::Explained;

#[derive(Clone, Default)]
pub struct Findings {
    /// The last trace that was pasted, and its explanations in this world.
    log: Option<Arc<str>>,
    explained: Derived<(WorldId, Arc<str>), Vec<Explained>>,
    /// The trace is new, so its first error is to be selected.
    is_fresh: bool,
    made_from: Option<Revision>,
}

impl Findings {
    fn explained(&self) -> &[Explained] {
        self.explained.get().map_or(&[], Vec::as_slice)
    }

    fn diagnostic<'a>(&'a self, node: &Node, scene: &'a Scene) -> Option<&'a Diagnostic> {
        match *node {
            Node::Explanation(at) => Some(&self.explained().get(at)?.explanation.diagnostic),
            Node::Finding(at) => Some(scene.findings().get(at)?),
            Node::Notes => None,
        }
    }

    /// Returns true if the explanations have changed.
    fn explain(&mut self, context: &mut Context) -> bool {
        let Some(log) = self.log.clone().filter(|_| context.scene.is_whole) else { return false };
        let (scene, original) = (&*context.scene, context.scene.original.clone());
        let key = (scene.stamp().world, log.clone());
        let start = || scene.start(Lane::Names, move |study, _| trace::explain(study, original.as_deref(), &log));
        let is_new = self.explained.follow(key, start);
        let Some(explained) = self.explained.collect() else { return is_new };
        if explained.is_empty() {
            (self.log, self.explained) = (None, Derived::default());
            context.send(Command::warn("that text contains no class loading error"));
        }
        true
    }
}

pub(super) fn selection(diagnostic: &Diagnostic, scene: &Scene) -> Selection {
    let winner = diagnostic.name.as_ref().and_then(|name| find(&scene.world, diagnostic.from, name.kind, &name.path));
    let whole = diagnostic.clone();
    Selection {
        subject: winner.map(Subject::Item),
        root: diagnostic.roots.first().copied(),
        loader: Some(diagnostic.from),
        remedy: diagnostic.fix.remedy,
        text: Some(diagnostic.headline()),
        diagnostic: Some(Arc::new(move |_| whole.clone())),
        name: diagnostic.name.clone(),
    }
}

pub(super) fn tabs(diagnostic: &Diagnostic, scene: &Scene) -> Vec<Tab> {
    let of_class = selection(diagnostic, scene).subject.into_iter().flat_map(|class| details::tabs(&class, scene));
    let code = details::code::tab_of_diagnostic(diagnostic);
    let diagnostic = diagnostic.clone();
    let about = Tab::new(ABOUT, move |study, _| about(&study.world, &diagnostic, Vec::new()));
    let of_class = of_class.filter(|tab| [details::COPIES, details::DIFF].contains(&tab.name));
    [about].into_iter().chain(code).chain(of_class).collect()
}

impl Tabular for Findings {
    type Value = Node;

    const OPENING: &'static str = "walk";

    fn tab(&self, scene: Option<&Scene>) -> Line {
        let findings = scene.map_or(&[][..], Scene::findings);
        let of = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let name = Line::new().plain("Findings");
        match (of(Severity::Error), of(Severity::Warning)) {
            (0, 0) => name,
            (0, warnings) => name.warn(format!(" !{}", grouped(warnings))),
            (errors, _) => name.bad(format!(" ✗{}", grouped(errors))),
        }
    }

    fn title(&self, scene: &Scene) -> Line {
        let totals = scene.analysis().map(|_| findings::totals(scene.findings()));
        Line::new().strong("Findings").beside(Line::new().dim(totals.unwrap_or_default()))
    }

    fn refresh(&mut self, list: &mut List<Node>, context: &mut Context) {
        context.scene.analyse();
        let (has_new_explanations, revision) = (self.explain(context), Some(context.scene.revision()));
        if has_new_explanations || self.made_from != revision {
            self.made_from = revision;
            list.set_ranked(rows::table(context.scene, self.explained()));
        }
        if !self.explained().is_empty() && std::mem::take(&mut self.is_fresh) {
            list.reveal(&[rows::explanation_key(0)]);
        }
    }

    fn is_about_to_change(&self) -> bool {
        self.explained.is_pending()
    }

    fn selection(&self, node: &Node, scene: &Scene) -> Selection {
        self.diagnostic(node, scene).map(|diagnostic| selection(diagnostic, scene)).unwrap_or_default()
    }

    fn details(&self, node: &Node, scene: &Scene) -> Vec<Tab> {
        let Some(diagnostic) = self.diagnostic(node, scene).cloned() else {
            let text = "What is usual on a class path, such as references to optional libraries that are absent.";
            return vec![Tab::new(ABOUT, move |_, _| vec![Line::new().plain(text)])];
        };
        let mut tabs = tabs(&diagnostic, scene);
        if let &Node::Explanation(at) = node {
            let Explained { explanation, is_fixed } = self.explained()[at].clone();
            tabs[0] = Tab::new(ABOUT, move |study, _| match is_fixed {
                true => vec![
                    Line::new().good("✓ With the what-if, this error is gone.").into(),
                    Line::new().plain("Make the same change to the files, and restart the JVM.").into(),
                ],
                false => about(&study.world, &diagnostic, explain::trace(&study.world, &explanation, false)),
            });
        }
        tabs
    }

    fn open(&self, node: &Node, scene: &Scene) -> Option<Destination> {
        about::walk(self.diagnostic(node, scene)?)
    }

    fn takes(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Finding(_) | Destination::Findings | Destination::Trace(_))
    }

    fn go_to(&mut self, destination: Destination, list: &mut List<Node>, context: &mut Context) {
        match destination {
            Destination::Trace(log) => (self.log, self.is_fresh) = (Some(log), true),
            Destination::Finding(at) => {
                self.refresh(list, context);
                list.reveal(&rows::path_to(context.scene, at));
            }
            _ => {}
        }
    }
}
