//! What libraries' own checks will refuse. `analysis::conflicts` has the table; this says what each is worth.

use super::finding::Finding;
use super::implementations::{UseInVain, use_in_vain};
use super::registry::FindingKind;
use super::severity::{Evidence, Exposure, Severity};
use super::survey::Survey;
use crate::analysis::conflicts::{Conflict, Effect, conflicts};
use crate::analysis::diagnosis::{Clash, Diagnosis, Symptom};
use crate::facts::ClassName;
use crate::link::{Likelihood, Place, Reached, Stage};
use crate::world::{Item, RootId};

#[derive(Debug, Clone)]
pub struct Detail(pub Box<Diagnosis>);

/// How surely something runs, and the way there.
type Way = (Reached, Vec<Place>);

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let all = survey.askers.iter().flat_map(|&from| conflicts(survey.world, from));
    all.filter_map(|conflict| finding(survey, conflict)).collect()
}

fn finding(survey: &Survey, Conflict { subject, mut diagnosis, effect }: Conflict) -> Option<Finding> {
    let by_reach = |way: Option<Way>| match way {
        Some((reached, path)) if reached.likelihood <= Likelihood::Reflected => (Severity::Error, path),
        // A what-if links nothing, and has to take every conflict for one that happens.
        None if survey.links.roots.is_empty() => (Severity::Error, Vec::new()),
        _ => (Severity::Warning, Vec::new()),
    };
    let (severity, path) = match effect {
        Effect::StopsTheStart => (Severity::Error, Vec::new()),
        Effect::FailsOnUse(class) => by_reach(way_to_class(survey, class)),
        Effect::Refuses(_) if survey.links.roots.is_empty() => by_reach(None),
        Effect::Refuses(classes) => by_severity_rule(survey, &diagnosis, &classes),
        Effect::BreaksLinksTo(package) => by_reach(way_to_broken_link(survey, diagnosis.roots[0], package)?),
        Effect::FailsIfAsked(class) if is_asked_unprepared(survey, &diagnosis, class) => {
            (Severity::Warning, Vec::new())
        }
        Effect::FailsIfAsked(_) => return None,
        Effect::NeedsAnImplementation(api) => {
            let UseInVain { severity, user, path } = use_in_vain(survey, diagnosis.from, api)?;
            diagnosis.roots.retain(|&root| root != user);
            diagnosis.roots.insert(0, user);
            (severity, path)
        }
        Effect::Degrades => (Severity::Warning, Vec::new()),
    };
    let kind = match diagnosis.symptom {
        Symptom::Conflict(Clash::SeveralBindings | Clash::IgnoredBindings { .. }) => FindingKind::Slf4jBindings,
        Symptom::Conflict(Clash::Unimplemented(_)) => FindingKind::MissingImplementation,
        _ => FindingKind::LibraryConflict,
    };
    Some(Finding { path, ..Finding::diagnosed(kind, severity, subject, diagnosis, Detail) })
}

/// As for a link that fails in these classes. Their constant is a declaration of what they require.
fn by_severity_rule(survey: &Survey, diagnosis: &Diagnosis, classes: &[Item]) -> (Severity, Vec<Place>) {
    let found = classes.iter().filter_map(|&class| survey.reach.class(survey.world, class, Stage::Initialized));
    let surest = found.min_by_key(|found| Exposure::uncaught(Some(found.reached)));
    let exposure = Exposure::uncaught(surest.map(|found| found.reached));
    let evidence = Evidence::of_version_check(diagnosis.choice.is_some(), exposure);
    (evidence.severity(), surest.map(|found| found.path(survey.world)).unwrap_or_default())
}

fn way_to_class(survey: &Survey, class: Item) -> Option<Way> {
    survey.reach.class(survey.world, class, Stage::Initialized).map(|found| (found.reached, found.path(survey.world)))
}

/// `None` if the root has no such link: many a jar is named after a Scala version and holds only Java.
fn way_to_broken_link(survey: &Survey, root: RootId, package: &str) -> Option<Option<Way>> {
    let mut links = survey.links.broken[survey.links.broken_in(root)]
        .iter()
        .filter(|link| link.owner.as_str().starts_with(package))
        .peekable();
    links.peek()?;
    let surest = links.filter_map(|link| survey.reach.link(survey.linker, link)).min_by_key(|found| found.reached);
    Some(surest.map(|found| (found.reached, found.path(survey.world))))
}

/// The application's own code calls `class`, and never names the provider that the diagnosis is about.
fn is_asked_unprepared(survey: &Survey, diagnosis: &Diagnosis, class: &str) -> bool {
    let own_users = |name: &str| {
        let users = survey
            .links
            .referrers(survey.world, &[ClassName::of(name)].into_iter().collect(), |loader| loader == diagnosis.from);
        users
            .into_iter()
            .filter(|user| user.root != diagnosis.roots[0] && survey.roles.is_own(user.root))
            .collect::<Vec<Item>>()
    };
    // The name may as well come from configuration.
    let loads_by_name = |user: &Item| {
        survey
            .world
            .code(*user)
            .references()
            .any(|used| used.member().is_some_and(|member| ["forName", "registerDriver"].contains(&member.name())))
    };
    let askers = own_users(class);
    !askers.is_empty() && !askers.iter().any(loads_by_name) && own_users(&diagnosis.name.path).is_empty()
}
