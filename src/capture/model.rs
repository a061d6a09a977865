//! Format 2, but for `observed` and `facts::packed`. A `choice!` may grow at its end, and nothing else here may change.

use super::observed::KeptObserved;
use crate::classfile::disassembly::MemberForm;
use crate::classfile::{Lookups, Mention, MethodDetails, Receiver};
use crate::files::{Gap, GapCause, Layer};
use crate::model::OptIn;
use crate::model::platform::{Platform, Processor, System};
use crate::model::{
    ClassMatcher, Extent, GivenBy, Grant, Import, Jdk, JettyRules, LayoutRule, LeftOut, Loader, LoaderId, MainClass,
    Module, NamedBy, Notice, NoticeDetail, NoticeKind, NoticeLevel, Opener, Order, Origin, Policy, Problem,
    ProblemCause, ProblemKind, Property, Redacted, Requirement, Root, Sensitive, Source, Spec, TomcatVersion,
};
use crate::source::stored::{Stored, choice, converted, record};
use crate::source::{EntryId, KeptListing, Manifest, ManifestFault, Oddity, Signature};
use oxc_index::IndexVec;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::PathBuf;

/// The last block of a capture.
pub struct Head {
    pub spec: Spec,
    pub sources: Vec<KeptSource>,
    /// These are parts of the spec. They come last, since format 1 ends before them.
    pub pid: Option<u32>,
    pub observed: Option<KeptObserved>,
    pub properties: Vec<Property>,
    pub opt_ins: Option<Vec<OptIn>>,
    pub jdk_platform: Platform,
}

pub struct KeptSource {
    pub source: Source,
    pub contents: Contents,
    /// Where its path led, if that was through links.
    pub real_path: Option<PathBuf>,
    pub layer: Option<Layer>,
    pub web_xml: Option<String>,
}

/// Equal jars share their blocks.
#[derive(Clone)]
pub enum Contents {
    Unlisted(Problem),
    /// The numbers of two blocks.
    Listed {
        listing: usize,
        facts: Option<usize>,
    },
}

record!(Head {
    spec: Spec, sources: Vec<KeptSource>, pid: Option<u32>, observed: Option<KeptObserved>, properties: Vec<Property>,
    opt_ins: Option<Vec<OptIn>>, jdk_platform: Platform,
});
choice!(OptIn { SecurityManager, ExperimentalByteBuddy });
record!(Platform { system: Option<System>, processor: Option<Processor> });
choice!(System { Linux, MacOs, Windows, OtherUnix });
choice!(Processor { X64, Arm64, X86, Arm, PowerPc, S390, RiscV, Other });
record!(Property { name: String, set_by: String, value: Redacted, file: Option<PathBuf> });
record!(KeptSource {
    source: Source, contents: Contents, real_path: Option<PathBuf>, layer: Option<Layer>, web_xml: Option<String>,
});
choice!(Contents { Unlisted(problem: Problem), Listed { listing: usize, facts: Option<usize> } });

record!(Spec {
    container: Option<String>, title: String, jdk: Option<Jdk>, loaders: IndexVec<LoaderId, Loader>, initiators: Vec<LoaderId>,
    modules: Vec<Module>, off_path: Vec<Root>, mains: Vec<MainClass>, agents: Vec<MainClass>,
    job_mains: Vec<MainClass>, named: Vec<MainClass>, jar_release: Option<u16>, preview: bool, takes_bare_main: bool,
    provided: Vec<&'static str>, notices: Vec<Notice>,
} without opt_ins, builds, spares, observed, pid, properties);
record!(Jdk { home: PathBuf, release: u16, version: String, is_model: bool });
record!(MainClass { class: String, named_by: NamedBy, loader: LoaderId });

record!(Loader { name: String, parent: Option<LoaderId>, policy: Policy, roots: Vec<Root> });
choice!(Policy {
    Builtin, ParentFirst, ChildFirst { parent_first: Vec<String> }, Webapp { tomcat: TomcatVersion, delegate: bool },
    SparkUserFirst, FlinkPlugin { shared: Vec<String> }, Jetty(rules: JettyRules), Realm { imports: Vec<Import> },
    ConnectPlugin, Unplaced, Custom { parent_first: bool }, Graph(routing: std::sync::Arc<crate::model::Routing>),
});
record!(Import { name: String, from: LoaderId });
record!(JettyRules { parent_first: bool, protected: ClassMatcher, hidden: ClassMatcher });
record!(ClassMatcher {
    names: Vec<String>, except_names: Vec<String>, places: Vec<PathBuf>, except_places: Vec<PathBuf>,
});

record!(Root {
    source: Source, why: Origin, is_platform: bool, order: Order, opener: Opener, is_versioned_folder: bool,
    module: Option<usize>, problem: Option<Problem>,
});
choice!(Source {
    Jar(path: PathBuf), Folder(path: PathBuf), Mounted { path: PathBuf, at: String, follow_links: bool },
    Nested { archive: PathBuf, entry: String }, Subtree { archive: PathBuf, prefix: String },
    Module { image: PathBuf, name: String }, Remote(url: Redacted),
});
choice!(Origin {
    Given(by: GivenBy), Layout(rule: LayoutRule), Jdk, Job, JobLibrary, ClassPathOf(jar: String), Agent,
    BootClassPathOf(agent: String), Added, MovedFrom(loader: String), LeftOut(why: LeftOut), HeldOpen,
});
choice!(LeftOut {
    ByWildcard, ByTomcat, InSubfolder, UnresolvedModule(name: String), ShadowedModule(name: String, winner: String),
    AddedSinceStart,
});
choice!(Order { Fixed, Directory(folder: PathBuf), Unknown(folder: PathBuf) });
choice!(Opener { Url, Boot, BootResources, Container });
record!(Problem { kind: ProblemKind, cause: ProblemCause });
choice!(ProblemKind { Missing, Skipped, Replaced, Unreadable, Denied, Pending });

record!(Module {
    name: String, automatic: bool, open: bool, resolved_on_request: bool, requires: Vec<Requirement>,
    exports: Vec<Grant>, opens: Vec<Grant>, uses: Vec<String>, provides: Vec<(String, Vec<String>)>,
    packages: BTreeSet<String>, hashed: Vec<String>, reads: BTreeSet<String>,
});
record!(Grant { package: String, to: Vec<String> });

record!(Notice { kind: NoticeKind, level: NoticeLevel, loader: LoaderId, extent: Extent, what: NoticeDetail });
choice!(NoticeKind {
    Option(name: String), File(name: String), Archive(name: String), Agent(name: String), Module(name: String),
    NoMainClass, Jdk, Assumed, OwnLoaders, Changed,
});
choice!(NoticeLevel { Remark, Doubt, Fatal });
choice!(Extent { All, Path, Misses, Jdk, Place, Names { packages: Vec<String>, sources: Vec<Source> } });

record!(KeptListing {
    names: Vec<String>, sizes: Vec<u32>, checksums: Vec<Option<u32>>, is_archive: bool, has_versions: bool,
    excerpts: BTreeMap<EntryId, String>, manifest: Option<Manifest>, signature: Option<Signature>, altered: BTreeSet<EntryId>,
    oddities: Vec<Oddity>, gaps: Vec<Gap>, copy_groups: BTreeMap<EntryId, u32>, month_built: Option<u16>,
    code_digests: BTreeMap<EntryId, Vec<MemberForm>>, method_details: BTreeMap<(EntryId, u32), MethodDetails>,
    processors: BTreeMap<EntryId, Processor>,
});
record!(MethodDetails {
    lookups: Lookups, cast_to_url_loader: Vec<String>, only_clears_security_manager: bool,
    receivers: Vec<Receiver>, checked_version: Vec<u16>,
});
record!(Lookups { sought: Vec<Mention>, in_fallback: BTreeSet<Mention> });
record!(Mention { class: Option<String>, member: Option<String> });
record!(Receiver { owner: String, name: String, descriptor: String, class: String });
record!(MemberForm { name: String, descriptor: String, is_optional: bool, form: Vec<u8> });
record!(Manifest {
    main: BTreeMap<String, String>, sealing: Vec<(String, bool)>, digests: Digests, malformed: Option<ManifestFault>,
    dropped_line: Option<String>, repeats_a_header: bool, mentions_class_path: bool, mentions_class_path_loosely: bool,
    mentions_multi_release: bool,
});
choice!(ManifestFault {
    Unreadable(problem: Problem), ByteOrderMark, LineTooLong(line: usize), NoHeader(line: usize),
    SectionWithoutName(line: usize),
});
record!(Signature { certificates: Vec<Vec<u8>>, stale: bool });
choice!(Oddity { NameNotUtf8, CommentNotUtf8, BadExtraField, Encrypted, UnknownCompression, TrailingJunk, LastInATar });
record!(Gap { path: PathBuf, cause: GapCause });
choice!(GapCause { TooDeep, Unreadable(kind: ErrorKind) });

type Digests = foldhash::HashMap<String, String>;

converted! {
    // Earlier releases stored more of these than is allowed now, so they are reduced again when they are read.
    <> Redacted as String: |url| url.to_string(), |url| Sensitive::from(url).location();
    <> Layer as (usize, Option<String>, Option<String>, Option<String>):
        |layer| {
            let text = |text: &Option<Redacted>| text.as_ref().map(Redacted::to_string);
            (layer.number, layer.digest.clone(), text(&layer.created_by), text(&layer.comment))
        },
        |(number, digest, step, comment)| Layer::new(number, digest, step.map(Into::into), comment.map(Into::into));
    <> LoaderId as u32: |id| id.raw(), LoaderId::from_raw;
    <> EntryId as u32: |id| id.raw(), EntryId::from_raw;
    <> TomcatVersion as TomcatVersion: |&version| version, |form| form;
    // A reason travels as its words, so that its type stays free to change.
    <> NoticeDetail as String: |what| what.to_string(), NoticeDetail::Worded;
    <> GivenBy as String: |by| by.to_string().to_form(), GivenBy::Worded;
    <> LayoutRule as String: |rule| rule.to_string().to_form(), LayoutRule::Worded;
    <> NamedBy as String: |by| by.to_string().to_form(), NamedBy::Worded;
    <> ProblemCause as String: |cause| cause.to_string().to_form(), ProblemCause::Worded;
    // Only which entries are signed.
    <> Digests as BTreeSet<String>:
        |digests| digests.keys().cloned().collect(),
        |names| names.into_iter().map(|name| (name, String::new())).collect();
    // Only whether it was a refusal.
    <> ErrorKind as bool:
        |&kind| kind == ErrorKind::PermissionDenied,
        |is_denied| if is_denied { ErrorKind::PermissionDenied } else { ErrorKind::Other };
}
