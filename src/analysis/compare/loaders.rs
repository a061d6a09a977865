//! Which loader of one target stands for which of the other, and how their settings differ.

use super::Checked;
use super::sides::{Both, Pairs, Side};
use crate::analysis::check::checks::leaked_loader::leaks;
use crate::model::name::dotted;
use crate::model::{APP, ClassMatcher, LoaderId, MainClass, Module, Observed, ObservedIn, Policy};
use crate::world::World;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Setting {
    /// One side alone has the loader.
    Presence,
    /// Both are configured to have it, and only one JVM does.
    State,
    /// How many of its earlier loaders are stopped and still in memory.
    Stopped,
    Parent,
    /// Parent first, or child first.
    Delegation,
    /// The names that are shared, hidden or protected whatever the delegation.
    Exceptions,
    MainClass,
    Agents,
    Preview,
    MultiRelease,
    Modules,
    /// Packages that `--add-opens` and `--add-exports` give to the class path.
    Opened,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LoaderChange {
    pub loaders: Both<Option<LoaderId>>,
    pub setting: Setting,
    /// For a setting that is a list: what each side alone has in it.
    pub own: Both<Vec<String>>,
}

pub struct Pairing {
    /// Every loader that an initiating loader sees.
    loaders: Vec<Both<Option<LoaderId>>>,
    pub initiators: Vec<Both<LoaderId>>,
    /// The pairs among `loaders`.
    pairs: BTreeSet<Both<LoaderId>>,
}

impl Pairing {
    pub fn of(targets: &Both<Checked>) -> Self {
        let seen = targets.as_ref().map(|target| {
            let ancestries = target.initiators.iter().flat_map(|&initiator| target.world.spec.ancestry(initiator));
            Vec::from_iter(ancestries.collect::<BTreeSet<_>>())
        });
        // A lone WAR's loader is named after its file.
        let lone =
            targets.as_ref().map(|target| (target.initiators.len() == 1).then(|| target.initiators[0])).if_both();
        let loaders = Pairs::of(seen)
            .by(|_, loader| (loader <= APP).then_some(loader), |_| true)
            .by(|side, loader| Some(&targets[side].world.loaders[loader].name), |_| true)
            .by(|side, loader| (lone?[side] == loader).then_some(()), |_| true)
            .finish();

        let paired = || loaders.iter().filter_map(|pair| pair.if_both());
        let asked = targets.as_ref().map(|target| BTreeSet::from_iter(&target.initiators));
        let is_asked = |pair: &Both<LoaderId>| Side::ALL.iter().all(|&side| asked[side].contains(&pair[side]));
        let mut initiators: Vec<_> = lone.map_or_else(|| paired().filter(is_asked).collect(), |lone| vec![lone]);
        if initiators.is_empty() {
            // Two servers with no webapp in common still have their shared loaders.
            initiators.extend(paired().next_back());
        }
        Self { pairs: paired().collect(), loaders, initiators }
    }

    pub fn are_paired(&self, loaders: Both<LoaderId>) -> bool {
        self.pairs.contains(&loaders) || self.initiators == [loaders]
    }

    pub fn changes(&self, targets: &Both<Checked>) -> Vec<LoaderChange> {
        let worlds = targets.as_ref().map(|target| &*target.world);
        let mut changes = Vec::new();
        for &loaders in &self.loaders {
            let change = |(setting, own)| LoaderChange { loaders, setting, own };
            match loaders.if_both() {
                Some(pair) => changes.extend(self.differences(worlds, pair).into_iter().map(change)),
                None => changes.push(change((Setting::Presence, Both::default()))),
            }
        }
        changes.extend(stopped_loaders(worlds));
        changes
    }

    fn differences(&self, worlds: Both<&World>, pair: Both<LoaderId>) -> Vec<(Setting, Both<Vec<String>>)> {
        let loaders = Both::of(|side| &worlds[side].loaders[pair[side]]);
        let parents = loaders.map(|loader| loader.parent).if_both();
        let mut switches = vec![
            (Setting::Parent, parents.is_some_and(|parents| !self.pairs.contains(&parents))),
            (Setting::Delegation, loaders.old.policy.is_child_first() != loaders.new.policy.is_child_first()),
        ];
        let states = Both::of(|side| Some(memory_of(worlds[side])?.loaders[pair[side]].state)).if_both();
        switches.push((Setting::State, states.is_some_and(|states| states.old != states.new)));
        let mut lists = vec![(Setting::Exceptions, loaders.map(|loader| exceptions(&loader.policy)))];
        if pair.new == APP {
            let specs = worlds.map(|world| &*world.spec);
            let has_own_versions = specs.map(|spec| spec.release().is_some_and(|release| release > 8));
            let versions = specs.map(|spec| Some(spec.jar_release).filter(|&release| release != spec.release()));
            switches.push((Setting::Preview, specs.old.preview != specs.new.preview));
            switches.push((
                Setting::MultiRelease,
                has_own_versions.old && has_own_versions.new && versions.old != versions.new,
            ));
            lists.push((Setting::Agents, specs.map(|spec| classes(&spec.agents))));
            // A list of jars names no main class, which does not make it differ from the process that runs them.
            if !specs.old.mains.is_empty() && !specs.new.mains.is_empty() {
                lists.push((Setting::MainClass, specs.map(|spec| classes(&spec.mains))));
            }
            // Another JDK has other modules, and is a change of its own.
            if specs.old.release() == specs.new.release() {
                let names = |modules: &[Module]| modules.iter().map(|module| module.name.clone()).collect();
                lists.push((Setting::Modules, specs.map(|spec| names(&spec.modules))));
            }
            lists.push((Setting::Opened, specs.map(|spec| spec.modules.iter().flat_map(opened).collect())));
        }
        let switches = switches.into_iter().filter(|&(_, differs)| differs);
        let lists = lists.into_iter().filter(|(_, lists)| lists.old != lists.new);
        let own = |lists: Both<BTreeSet<String>>| {
            Both::of(|side| lists[side].difference(&lists[side.other()]).cloned().collect())
        };
        let switches = switches.map(|(setting, _)| (setting, Both::default()));
        switches.chain(lists.map(|(setting, lists)| (setting, own(lists)))).collect()
    }
}

/// A class-load log says nothing about loaders.
fn memory_of(world: &World) -> Option<&Observed> {
    world.observed().filter(|observed| observed.observed_in == ObservedIn::Memory)
}

/// One change for each webapp that has more stopped loaders on one side. `own` has their names.
fn stopped_loaders(worlds: Both<&World>) -> Vec<LoaderChange> {
    if worlds.map(memory_of).if_both().is_none() {
        return Vec::new();
    }
    let leaks = worlds.map(leaks);
    let webapps: BTreeSet<&str> = leaks.old.iter().chain(&leaks.new).map(|leak| leak.name).collect();
    let change = |webapp: &str| {
        let stopped: Both<Vec<LoaderId>> = leaks.as_ref().map(|leaks| {
            leaks.iter().filter(|leak| leak.name == webapp).flat_map(|leak| leak.loaders.clone()).collect()
        });
        let names = |side: Side| stopped[side].iter().map(|&id| worlds[side].loaders[id].name.clone()).collect();
        (stopped.old.len() != stopped.new.len()).then(|| LoaderChange {
            loaders: Both::of(|side| stopped[side].first().copied()),
            setting: Setting::Stopped,
            own: Both::of(names),
        })
    };
    webapps.into_iter().filter_map(change).collect()
}

fn classes(mains: &[MainClass]) -> BTreeSet<String> {
    mains.iter().map(|main| dotted(&main.class)).collect()
}

/// As the options write them: `java.base/java.lang`.
fn opened(module: &Module) -> impl Iterator<Item = String> {
    let grants = module.exports.iter().chain(&module.opens);
    let to_the_class_path = grants.filter(|grant| grant.to.iter().any(|reader| reader == Module::UNNAMED));
    to_the_class_path.map(|grant| format!("{}/{}", module.name, dotted(&grant.package)))
}

fn exceptions(policy: &Policy) -> BTreeSet<String> {
    let matched = |matcher: &ClassMatcher| {
        let excepted = matcher.except_names.iter().map(|name| format!("-{name}"));
        matcher.names.iter().cloned().chain(excepted).collect::<Vec<_>>()
    };
    let names = match policy {
        Policy::ChildFirst { parent_first: names } | Policy::FlinkPlugin { shared: names } => names.clone(),
        Policy::Webapp { tomcat, .. } => crate::model::tomcat::packages(*tomcat).map(str::to_owned).collect(),
        Policy::Jetty(rules) => [matched(&rules.protected), matched(&rules.hidden)].concat(),
        Policy::Realm { imports } => imports.iter().map(|import| import.name.clone()).collect(),
        _ => Vec::new(),
    };
    names.iter().map(|name| dotted(name)).collect()
}
