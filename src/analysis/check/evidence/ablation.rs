//! What each rule contributes: grades the references again with that rule switched off. For `benches/detection`.

use super::JarGrader;
use crate::analysis::check::checks::linkage::is_reported_elsewhere;
use crate::analysis::check::{Analysis, CheckContext, Severity};
use crate::link::{BrokenLink, Linker, Roles};
use crate::world::{RootId, World};
use std::collections::{BTreeMap, BTreeSet};

/// The worst severity of the references to each class or member.
type Severities = BTreeMap<String, Severity>;

/// A class or member, with its severity when a rule is on and when it is off.
type Change = (String, Severity, Severity);

impl Analysis {
    /// For each rule that applies somewhere, what changes without it.
    pub fn ablation(&self, world: &World) -> BTreeMap<&'static str, Vec<Change>> {
        let (linker, roles) = (Linker::new(world), Roles::of(world, &self.links));
        let unlinked = CheckContext::unlinked(&linker, &world.spec.initiators, &roles);
        let context = CheckContext { links: &self.links, reach: &self.reach, ..unlinked };
        // No rule of the table is consulted where a shadowed copy would work.
        let about_shadowing = self.findings.iter().filter(|finding| finding.choice.is_some());
        let shadowed: BTreeSet<&String> = about_shadowing.flat_map(|finding| &finding.subjects).collect();
        let grade = |root: RootId, disabled_rule: Option<&'static str>| {
            let mut jar = JarGrader { disabled_rule, ..JarGrader::new(&context, root) };
            let is_graded =
                |link: &&BrokenLink| !is_reported_elsewhere(&context, link) && !shadowed.contains(&link.subject());
            let links = context.links.broken[context.links.broken_in(root)].iter().filter(is_graded);
            links.map(|link| (link.subject(), jar.evidence(link))).collect::<Vec<_>>()
        };

        let by_root: Vec<_> = context.links.roots.iter().map(|&root| (root, grade(root, None))).collect();
        let severities_without = |rule: Option<&'static str>| {
            let mut worst = Severities::new();
            for (root, graded) in &by_root {
                let is_affected = graded.iter().any(|(_, evidence)| Some(evidence.rule.name) == rule);
                for (subject, evidence) in if is_affected { grade(*root, rule) } else { graded.clone() } {
                    let known = worst.entry(subject).or_insert(Severity::Note);
                    *known = evidence.severity().min(*known);
                }
            }
            worst
        };
        let with_all = severities_without(None);
        let changes = |rule| {
            let pairs = severities_without(Some(rule)).into_iter().zip(with_all.values());
            pairs.filter(|((_, off), on)| off != *on).map(|((subject, off), &on)| (subject, on, off)).collect()
        };
        let applied = by_root.iter().flat_map(|(_, graded)| graded).map(|(_, evidence)| evidence.rule.name);
        applied.collect::<BTreeSet<_>>().into_iter().map(|rule| (rule, changes(rule))).collect()
    }
}
