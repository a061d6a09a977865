//! Errors that come from how a fat jar was packed.

use super::case::Case;
use crate::analysis::check::Finding;
use crate::analysis::check::checks::fat_jar_loss::FAT_JAR_LOSS;
use crate::analysis::check::checks::providers::UNLISTED_PROVIDER;
use crate::analysis::diagnosis::{self, Cause, Search, symptom};
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::services::FOLDER;
use crate::link::{is_fat_jar, live_classes};
use crate::logs::words;
use crate::model::frameworks::indexes::INDEX_FILES;
use crate::model::name::simple_name;
use crate::resolve::{Failure, FailureKind};
use crate::world::RootId;

/// A shorter word of a message says too little about which provider it means.
const MIN_NAME_LENGTH: usize = 3;
/// The frames at the top that may have asked for a service.
const ASKING_FRAMES: usize = 3;

/// The JVM's message names no jar. One whose signature is seen not to match comes before any other signed fat jar.
pub fn stale_signature(case: &Case) -> Option<Diagnostic> {
    let world = case.world;
    let signed = world.application_roots(&[case.initiator]).into_iter();
    let signed = signed.filter_map(|root| Some((root, world.roots[root].listing.as_ref()?.signature()?.stale)));
    let suspects = signed.filter(|&(root, is_stale)| is_stale || may_be_merged(case, root));
    let (root, _) = suspects.min_by_key(|&(_, is_stale)| !is_stale)?;
    let class = case.caller.filter(|caller| caller.root == root).or(live_classes(world, &[root]).first().copied())?;
    let failure = Failure { class, kind: FailureKind::StaleSignature };
    Some(diagnosis::of_failure(world, symptom::of_failure(world, case.from, &failure), &failure, Search::Quick))
}

fn may_be_merged(case: &Case, root: RootId) -> bool {
    let (world, placed) = (case.world, &case.world.roots[root]);
    let is_started = || {
        let mut mains = world.spec.mains.iter().chain(&world.spec.job_mains).filter_map(|main| case.class(&main.class));
        mains.any(|main| main.root == root)
    };
    let is_unreleased = || world.identity(root).artifact.version.is_none();
    placed.root.source.is_jar()
        && !placed.root.is_platform
        && (is_started() || is_unreleased() || is_fat_jar(world, root))
}

/// A loss that `check` finds in the jar that threw, if the trace points to it.
pub fn diagnose(case: &Case) -> Option<Diagnostic> {
    // A line that a library only logs has no frames.
    let roots = case.caller.map_or_else(|| case.world.application_roots(&[case.from]), |caller| vec![caller.root]);
    let roots: Vec<RootId> = roots.into_iter().filter(|&root| may_be_merged(case, root)).collect();
    roots.first()?;
    let is_a_loss = |finding: &&Finding| {
        [&FAT_JAR_LOSS, &UNLISTED_PROVIDER].contains(&finding.kind)
            && finding.roots.iter().any(|root| roots.contains(root))
    };
    let finding = case.context.analysis().findings.iter().filter(is_a_loss).find(|loss| is_shown(case, loss))?;
    Some(Diagnostic { path: Vec::new(), ..finding.diagnostic.clone() }.caused_by(Cause::FatJarLoss))
}

fn is_shown(case: &Case, loss: &Finding) -> bool {
    let (world, Some(name)) = (case.world, &loss.name) else { return false };
    let messages = format!("{} {}", case.message(), case.trace.innermost().message);
    if let Some(file) = INDEX_FILES.iter().find(|file| file.path == name.path) {
        return file.signs.iter().any(|sign| messages.contains(sign));
    }
    // The class that throws often has the service's providers from a helper, so its neighbours count too.
    let at_the_top = case.frames.iter().filter(|placed| !placed.is_in_jdk(world)).take(ASKING_FRAMES);
    let mut used = at_the_top.filter_map(|placed| placed.item).flat_map(|class| {
        std::iter::once(world.class_name(class)).chain(world.code(class).references().map(|used| used.owner().as_str()))
    });
    let Some(service) = name.path.strip_prefix(FOLDER).map(|service| service.replace('.', "/")) else {
        // The header is lost, and this is the class whose other version is needed.
        return used.any(|class| class.starts_with(&name.path));
    };
    let is_asked_for = messages.contains(simple_name(&service)) || used.any(|class| class == service);
    let letters = |word: &str| word.replace(['_', '-'], "").to_lowercase();
    let names_a_provider = words(&messages).map(letters).filter(|word| word.len() >= MIN_NAME_LENGTH).any(|word| {
        let is_the_services = letters(&service).contains(&word);
        !is_the_services
            && loss
                .subjects
                .iter()
                .any(|provider| letters(provider).split('.').skip(2).any(|part| part.starts_with(&word)))
    });
    is_asked_for && (names_a_provider || messages.contains(FOLDER))
}
