//! The JSON that scripts depend on. Fields may be added; none is renamed or removed.

use crate::analysis::answer::Answer;
use crate::analysis::likeness::{Diff, Relation};
use crate::analysis::verify::Disagreement;
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId, Name, ObservedIn, OnDisk, Order};
use crate::report::code::records::CodeRecord;
use crate::report::diff::aspect;
use crate::report::{launch, steps, text, tree, walk, wording};
use crate::resolve::{Basis, Outcome};
use crate::world::{Item, RootId, World};
use serde::Serialize;

/// One line. What JSON allows unescaped but a terminal would obey is escaped too.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("our records have string keys");
    // `##` starts a command to a CI runner, wherever it stands in a line.
    let json = if json.contains("##") { json.replace("##", "#\\u0023") } else { json };
    if json.bytes().all(|byte| byte < 0x7F) {
        return json;
    }
    let escaped = |letter: char| match text::is_unprintable(letter) {
        true => letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        false => String::from(letter),
    };
    json.chars().map(escaped).collect()
}

pub fn path(world: &World, root: RootId) -> String {
    world.roots[root].root.source.to_string()
}

pub fn paths(world: &World, roots: &[RootId]) -> Vec<String> {
    roots.iter().map(|&root| path(world, root)).collect()
}

pub fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Identical => "identical",
        Relation::Differs => "differs",
        Relation::Api => "api",
    }
}

pub fn kind(name: &Name) -> &'static str {
    if name.kind == Kind::Class { "class" } else { "resource" }
}

#[derive(Serialize)]
pub struct LoaderRecord<'a> {
    name: &'a str,
    parent: Option<&'a str>,
    policy: &'static str,
    roots: Vec<RootRecord<'a>>,
    class: Option<&'a str>,
    loaded: Option<usize>,
    state: Option<&'static str>,
    reflection_loaders: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suppliers: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct RootRecord<'a> {
    path: String,
    classes: usize,
    order_known: bool,
    problem: Option<String>,
    why: String,
    loaded: Option<usize>,
    on_disk: Option<&'static str>,
    layer: Option<LayerRecord<'a>>,
}

#[derive(Serialize)]
struct LayerRecord<'a> {
    number: usize,
    digest: Option<&'a str>,
    created_by: Option<&'a str>,
    comment: Option<&'a str>,
}

pub fn loader(world: &World, id: LoaderId) -> LoaderRecord<'_> {
    let loader = &world.loaders[id];
    let observed = world.observed().filter(|observed| observed.observed_in == ObservedIn::Memory);
    let observed = observed.map(|observed| &observed.loaders[id]);
    let on_disk = |root| observed.map(|_| world.observed_root(root).map_or(OnDisk::Same, |root| root.on_disk));
    let root = |root: RootId| {
        let placed = &world.roots[root];
        RootRecord {
            path: path(world, root),
            classes: placed.class_count(),
            order_known: !matches!(placed.root.order, Order::Unknown(_)),
            problem: placed.problem().map(|problem| problem.cause.to_string()),
            why: placed.root.why.to_string(),
            loaded: world.loaded_count(root),
            on_disk: on_disk(root).map(crate::report::loaded::on_disk_word),
            layer: placed.layer.as_ref().map(|layer| LayerRecord {
                number: layer.number,
                digest: layer.digest.as_deref(),
                created_by: layer.created_by.as_deref(),
                comment: layer.comment.as_deref(),
            }),
        }
    };
    LoaderRecord {
        name: &loader.name,
        parent: loader.parent.map(|parent| world.loaders[parent].name.as_str()),
        policy: tree::policy(&loader.policy),
        roots: loader.roots.clone().map(root).collect(),
        class: observed.and_then(|loader| loader.class.as_deref()),
        loaded: crate::report::observed::loaded_count(world, id),
        state: observed.map(|loader| crate::report::observed::loader_state_word(loader.state)),
        reflection_loaders: observed.map(|loader| loader.reflection_loaders),
        suppliers: world
            .routing(id)
            .map(|_| tree::suppliers(world, id).into_iter().map(|id| world.loaders[id].name.as_str()).collect()),
    }
}

#[derive(Serialize)]
pub struct Which<'a> {
    name: String,
    kind: &'static str,
    from: &'a str,
    outcome: &'static str,
    loader: Option<&'a str>,
    root: Option<String>,
    entry: Option<&'a str>,
    error: Option<&'static str>,
    certain: bool,
    steps: Vec<WhichStep<'a>>,
    shadowed: Vec<ShadowedCopy<'a>>,
    reason: Option<String>,
    doubts: Vec<String>,
    order_sensitive: bool,
    hints: Vec<String>,
    resources: Option<Vec<String>>,
    providers: Option<Vec<ProviderRecord>>,
    launch: Option<LaunchRecord>,
    basis: Basis,
    candidates: Vec<String>,
    loaded: Option<bool>,
    state: Option<&'static str>,
    on_disk: Option<&'static str>,
    predicted: Option<Predicted<'a>>,
    config: Option<crate::report::frameworks::ConfigRecord<'a>>,
    replaced_by: Option<crate::report::frameworks::ReplacementRecord>,
}

#[derive(Serialize)]
struct WhichStep<'a> {
    loader: &'a str,
    action: &'static str,
    note: String,
}

#[derive(Serialize)]
struct ShadowedCopy<'a> {
    loader: &'a str,
    root: String,
    relation: &'static str,
}

#[derive(Serialize)]
struct ProviderRecord {
    name: String,
    listed_in: String,
    root: Option<String>,
    problem: Option<String>,
}

#[derive(Serialize)]
struct Predicted<'a> {
    loader: Option<&'a str>,
    root: Option<String>,
}

#[derive(Serialize)]
struct LaunchRecord {
    named_by: String,
    method: Option<String>,
    error: Option<String>,
}

pub fn which<'a>(world: &'a World, answer: &Answer) -> Which<'a> {
    let (walked, item) = (&answer.walk, answer.walk.outcome.item());
    let step = |step: &crate::resolve::Step| WhichStep {
        loader: &world.loaders[step.loader].name,
        action: steps::keyword(step),
        note: steps::sentence(world, walked, step),
    };
    let shadowed = |&(copy, likeness): &(Item, Relation)| {
        let loader = wording::loader_of(world, copy);
        ShadowedCopy { loader, root: path(world, copy.root), relation: relation(likeness) }
    };
    let provider = |provider: &crate::analysis::services::Provider| ProviderRecord {
        name: dotted(&provider.class),
        listed_in: path(world, provider.listed_in),
        root: provider.item.map(|item| path(world, item.root)),
        problem: wording::provider_failure(world, provider),
    };
    let (outcome, reason) = match &walked.outcome {
        Outcome::Found(_) => ("found", None),
        Outcome::NotFound => ("not-found", None),
        Outcome::Undecided if walked.loaded.is_some() => ("found", None),
        Outcome::Undecided => ("unknown", None),
        Outcome::Error(_, failure) => ("error", Some(wording::failure(world, failure))),
    };
    let wins_by_order = |item: Item| walked.shadowed.iter().any(|copy| world.order_is_fragile(item.root, copy.root));
    let loaded = crate::report::observed::class_of(world, walked);
    let predicted = |disagreement: crate::resolve::Disagreement| {
        let loader = disagreement.predicted.map(|item| wording::loader_of(world, item));
        Predicted { loader, root: disagreement.predicted.map(|item| path(world, item.root)) }
    };
    let definer = loaded.map(|class| world.loaders[class.loader].name.as_str());
    Which {
        loaded: walked.is_loaded(world),
        state: loaded.map(|class| crate::report::loaded::state_word(class.state)),
        on_disk: loaded.and_then(|class| class.on_disk).map(crate::report::loaded::on_disk_word),
        predicted: walked.disagreement.map(predicted),
        config: crate::report::frameworks::config_record(world, answer),
        replaced_by: crate::report::frameworks::replacement_record(world, answer),
        name: walked.name.to_string(),
        kind: kind(&walked.name),
        from: &world.loaders[walked.from].name,
        outcome,
        loader: item.map(|item| wording::loader_of(world, item)).or(definer),
        root: crate::report::observed::root_of(world, walked).map(|root| path(world, root)),
        entry: item.map(|item| world.listing(item).stored_name(item.entry)),
        error: walk::java_error(world, answer),
        certain: walked.doubts.is_empty() && walked.basis != Basis::Unknown,
        basis: walked.basis,
        candidates: walked.candidates.iter().map(|item| path(world, item.root)).collect(),
        steps: walked.steps.iter().map(step).collect(),
        shadowed: answer.shadowed.iter().map(shadowed).collect(),
        reason,
        doubts: walked.doubts.iter().map(|doubt| walk::doubt(world, doubt)).collect(),
        order_sensitive: item.is_some_and(wins_by_order),
        hints: answer.hints.iter().map(|hint| hint.describe(world, walked.from)).collect(),
        resources: (walked.name.kind == Kind::Resource)
            .then(|| answer.listed.iter().map(|item| path(world, item.root)).collect()),
        providers: answer.providers.as_ref().map(|providers| providers.iter().map(provider).collect()),
        launch: answer.launch.as_ref().map(|(main, verdict)| LaunchRecord {
            named_by: main.named_by.to_string(),
            method: verdict.as_ref().ok().map(|&method| launch::method(method)),
            error: verdict.as_ref().err().map(|failure| launch::failure(world, failure)),
        }),
    }
}

#[derive(Serialize)]
pub struct DiffRecord {
    name: String,
    winner: String,
    root: String,
    relation: &'static str,
    only_in_winner: Vec<String>,
    only_in_shadowed: Vec<String>,
    changed: Vec<String>,
    from: String,
    #[serde(flatten)]
    code: CodeRecord,
}

pub fn diff(world: &World, name: &Name, from: LoaderId, diff: &Diff) -> DiffRecord {
    let change = |(before, after): &(_, _)| format!("{} -> {}", aspect(before), aspect(after));
    DiffRecord {
        name: name.to_string(),
        winner: path(world, diff.winner.root),
        root: path(world, diff.shadowed.root),
        relation: relation(diff.relation),
        only_in_winner: diff.declarations.only_in_first.iter().map(aspect).collect(),
        only_in_shadowed: diff.declarations.only_in_second.iter().map(aspect).collect(),
        changed: diff.declarations.changed.iter().map(change).collect(),
        code: CodeRecord::of(diff.code.as_slice()),
        from: world.loaders[from].name.clone(),
    }
}

#[derive(Serialize)]
pub struct DisagreementRecord {
    name: String,
    logged: String,
    predicted: Option<String>,
}

pub fn disagreement(world: &World, disagreement: &Disagreement) -> DisagreementRecord {
    DisagreementRecord {
        name: disagreement.name.to_string(),
        logged: disagreement.logged.clone(),
        predicted: disagreement.predicted.map(|item| path(world, item.root)),
    }
}

#[derive(Serialize)]
pub struct LessonRecord {
    name: String,
    title: String,
    number: usize,
    part: &'static str,
}

pub fn lesson(entry: &crate::lesson::CourseEntry) -> Option<LessonRecord> {
    Some(LessonRecord { name: entry.name.into(), title: entry.title.clone(), number: entry.number?, part: entry.part })
}
