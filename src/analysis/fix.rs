//! What to do about a problem: as advice, and where possible as an edit that can be tried.

use super::apis::Api;
use crate::facts::{Artifact, ClassName};
use crate::model::name::class_of_file;
use crate::model::packages::library_prefix;
use crate::model::{LoaderId, MainClass, Name, Root};
use crate::source::Key;
use crate::world::{Edit, Item, RootId, World};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    Remove(RootId),
    PutFirst(RootId),
    MoveTo(RootId, LoaderId),
}

impl Remedy {
    pub fn root(self) -> RootId {
        let (Self::Remove(root) | Self::PutFirst(root) | Self::MoveTo(root, _)) = self;
        root
    }

    pub fn edit(self, world: &World) -> Edit {
        match self {
            Self::Remove(root) => world.dropping(root),
            Self::PutFirst(root) => world.moving(root, world.roots[root].loader, 0),
            Self::MoveTo(root, to) => world.moving(root, to, usize::MAX),
        }
    }
}

/// Two roots that hold the same classes, and the one whose copies should win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub wanted: RootId,
    pub unwanted: RootId,
    /// The root whose code needs that.
    pub user: Option<RootId>,
}

/// What happened when a remedy was tried as a what-if.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Effect {
    pub errors_gone: usize,
    pub errors_come: usize,
}

/// `report::fix` has the words for each.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Advice {
    #[default]
    None,

    // Two roots hold the same classes.
    Remove(RootId),
    KeepOneVersion(Choice),
    PutAhead(Choice),
    AskOtherLoaderFirst(Choice),
    JdkAlwaysWins(Choice),
    /// The unwanted root is a platform's, and has to stay.
    KeepClearOfPlatform(Choice),
    /// Each order breaks something.
    Irreconcilable(Choice),
    KeepOneBinding {
        keep: RootId,
        remove: RootId,
    },
    RemoveOrRepackage(RootId),
    GiveProvidedScope(RootId),
    KeepOneCopyAbove {
        root: RootId,
        loader: LoaderId,
    },
    /// The lower loader's copy of this class should go: with its whole jar, or with its package.
    DropLowerCopy {
        class: Item,
        with_its_jar: bool,
    },
    NothingUnlessObjectsCross,

    // A class is absent.
    Add {
        name: Name,
        loader: LoaderId,
        library: Option<Artifact>,
    },
    AddWhatLeftTheJdk(&'static str),
    AddProvider {
        provider: ClassName,
        service: ClassName,
        listed_in: RootId,
    },
    Move(RootId, LoaderId),
    PutOnThePath(Box<Root>),
    Unnest(String),
    Restore {
        root: RootId,
        name: Name,
    },
    CompleteThePackage {
        holder: RootId,
        user: Option<RootId>,
    },
    AvoidJdksPackage {
        holder: RootId,
        user: Option<RootId>,
    },
    AgreeOnNamespace {
        holder: RootId,
        user: Option<RootId>,
    },
    MigrateToJakarta,
    NothingUnlessFeatureIsUsed,

    // The only copy does not fit.
    Replace {
        root: RootId,
        user: Option<RootId>,
        by: Option<Artifact>,
    },
    AlignFamily {
        root: RootId,
        with: RootId,
    },
    /// The user has to fit a platform's jar.
    BuildAgainstPlatform {
        root: RootId,
        user: RootId,
    },
    BuildAgainst {
        root: RootId,
        user: RootId,
    },
    BuildForThisJdk(Option<RootId>),
    AddExports {
        class: Item,
        user: Option<RootId>,
    },
    NewerJava {
        root: RootId,
        needs: u16,
        has: Option<u16>,
    },
    EnablePreview {
        root: RootId,
        release: u16,
    },

    // A library refuses another.
    AlignMinorVersions {
        base: RootId,
        part: RootId,
        wanted: Artifact,
    },
    /// `other` needs the release in `root`, and `user` another.
    ServeBoth {
        root: RootId,
        other: RootId,
        user: RootId,
        wanted: Artifact,
    },
    BreakTheLoop {
        binding: RootId,
        bridge: RootId,
    },
    MatchSlf4j {
        binding: RootId,
        api: RootId,
        api_is_newer: bool,
    },
    AddBinding,
    OrderFragments,
    RegisterDriver {
        driver: Item,
        or_move_to: Option<LoaderId>,
    },
    UseScalaBuild {
        root: RootId,
        wanted: Artifact,
        library: RootId,
    },
    AddImplementation(&'static Api),
    AddNamedProvider {
        asked: String,
        library: Option<Artifact>,
    },
    JoinModules([RootId; 2]),

    // A file is wrong.
    RestoreOrUnsign(RootId),
    AskByDeclaredName(ClassName),
    LeaveJavaPackage(RootId),
    ReplaceDamaged(RootId),
    CorrectServiceFile {
        service: ClassName,
        listed_in: RootId,
    },
    JoinServiceFiles,
    CorrectOption,
    NameUsableMain(Box<MainClass>),
    CorrectRoot(RootId),
    DoNotCountOn(RootId),

    // Only a log shows it.
    LoadOnce(RootId),
    CompareVersions,
    GiveWholeTrace,
    ShipToTheReader,
    LogClassLoads,
    FindFirstFailure,
    ReadCausedBy,
    ReadTheCast,
    PointAtTheJvm,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fix {
    pub advice: Advice,
    pub remedy: Option<Remedy>,
    /// Set once the remedy has been tried. It stays if the remedy did harm and was withdrawn.
    pub effect: Option<Effect>,
}

impl From<Advice> for Fix {
    fn from(advice: Advice) -> Self {
        let remedy = match advice {
            Advice::Remove(root)
            | Advice::RemoveOrRepackage(root)
            | Advice::GiveProvidedScope(root)
            | Advice::KeepOneBinding { remove: root, .. }
            | Advice::KeepOneVersion(Choice { unwanted: root, .. })
            | Advice::DropLowerCopy { class: Item { root, .. }, with_its_jar: true } => Some(Remedy::Remove(root)),
            Advice::PutAhead(choice) => Some(Remedy::PutFirst(choice.wanted)),
            Advice::Move(root, loader)
            | Advice::RegisterDriver { driver: Item { root, .. }, or_move_to: Some(loader) } => {
                Some(Remedy::MoveTo(root, loader))
            }
            _ => None,
        };
        Self { advice, remedy, effect: None }
    }
}

impl Choice {
    pub fn new(wanted: RootId, unwanted: RootId) -> Self {
        Self { wanted, unwanted, user: None }
    }

    pub fn for_user(self, user: RootId) -> Self {
        Self { user: Some(user), ..self }
    }

    /// The ways to make `wanted` win, the best first. The last needs no trial.
    pub fn ways(self, world: &World) -> Vec<Advice> {
        let [good, bad] = [self.wanted, self.unwanted].map(|root| &world.roots[root]);
        if bad.in_jdk {
            return vec![Advice::JdkAlwaysWins(self)];
        }
        let is_for_the_platform = self.user.is_some_and(|user| world.roots[user].root.is_platform);
        if bad.root.is_platform && !good.root.is_platform && !is_for_the_platform {
            return vec![Advice::KeepClearOfPlatform(self)];
        }
        let is_same_library =
            world.identity(self.wanted).artifact.is_same_library(&world.identity(self.unwanted).artifact);
        // A build has no good way to say an order, so there any jar that is much alike is tried for exclusion.
        let is_forerunner = || {
            is_mostly_in(world, self.unwanted, self.wanted)
                && (!world.spec.builds.is_empty() || has_no_other_project(world, self.unwanted, self.wanted))
        };
        let removal = match bad.root.source.is_jar() {
            true if is_same_library => Some(Advice::KeepOneVersion(self)),
            true if holds_nothing_else(world, self.unwanted, self.wanted) => Some(Advice::Remove(self.unwanted)),
            true if is_forerunner() => Some(Advice::Remove(self.unwanted)),
            _ => None,
        };
        let others = match good.loader == bad.loader {
            true => vec![Advice::PutAhead(self), Advice::Irreconcilable(self)],
            false => vec![Advice::AskOtherLoaderFirst(self)],
        };
        removal.into_iter().chain(others).collect()
    }

    /// The best way, not yet tried.
    pub fn fix(self, world: &World) -> Fix {
        self.ways(world).swap_remove(0).into()
    }
}

fn is_mostly_in(world: &World, root: RootId, other: RootId) -> bool {
    let (Some(own), Some(theirs)) = (&world.roots[root].listing, &world.roots[other].listing) else { return false };
    let classes = own.distinct().filter_map(|id| class_of_file(own.name(id)));
    2 * classes.filter(|name| theirs.variants(Key::class(name)).next().is_some()).count() > own.class_count()
}

fn has_no_other_project(world: &World, root: RootId, other: RootId) -> bool {
    let projects = |root: RootId| -> BTreeSet<&str> {
        let packages = world.roots[root].facts.iter().flat_map(|facts| facts.packages());
        packages.map(|package| library_prefix(package)).collect()
    };
    projects(root).is_subset(&projects(other))
}

pub fn holds_nothing_else(world: &World, root: RootId, other: RootId) -> bool {
    let (Some(own), Some(theirs)) = (&world.roots[root].listing, &world.roots[other].listing) else { return false };
    own.ids()
        .filter_map(|id| class_of_file(own.name(id)))
        .all(|name| theirs.variants(Key::class(name)).next().is_some())
}
