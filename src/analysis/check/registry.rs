//! Every check, with the kinds of finding that it makes.

use super::finding::Finding;
use super::survey::Survey;

/// A line names a check's file, the variant of `Detail` that holds the file's own `Detail`, and its kinds.
macro_rules! checks {
    ($($file:ident => $detail:ident: $($kind:ident $word:literal),+;)*) => {
        /// Within one severity and weight, findings come in this order.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum FindingKind { $($($kind,)+)* }

        impl FindingKind {
            #[cfg(feature = "internals")]
            pub const ALL: &[Self] = &[$($(Self::$kind,)+)*];

            /// Stored in baselines, so never renamed.
            pub fn word(self) -> &'static str {
                match self { $($(Self::$kind => $word,)+)* }
            }
        }

        /// What a check found. `report::details` has the words.
        #[derive(Debug, Clone)]
        pub enum Detail { $($detail(super::$file::Detail),)* }

        $(impl From<super::$file::Detail> for Detail {
            fn from(detail: super::$file::Detail) -> Self {
                Self::$detail(detail)
            }
        })*

        pub const CHECKS: &[fn(&Survey) -> Vec<Finding>] = &[$(super::$file::findings,)*];
    };
}

checks! {
    startup => Startup: Launch "launch", UnreadableRoot "unreadable-root", MissingRoot "missing-root";
    servlet => Servlet: JavaxOnJakarta "javax-servlet", ServletApi "servlet-api";
    conflicts => Conflict: LibraryConflict "library-conflict", MissingImplementation "missing-implementation",
        Slf4jBindings "slf4j-bindings";
    linkage => Linkage: TooNew "too-new", MissingMethod "missing-method", MissingField "missing-field",
        IncompatibleChange "incompatible-change", IllegalAccess "illegal-access", AbstractMethod "abstract-method",
        MixedVersions "mixed-versions", LoaderConstraint "loader-constraint", MissingClass "missing-class",
        BrokenClass "broken-class", OptionalDependency "optional-dependency";
    packages => Packages: SealedPackage "sealed-package", SignedPackage "signed-package";
    providers => Providers: ServiceProvider "service-provider", UnlistedProvider "unlisted-provider";
    versions => Versions: TwoVersions "two-versions";
    defined_twice => DefinedTwice: DefinedTwice "defined-twice";
    jdk_hidden => JdkHidden: HiddenByJdk "hidden-by-jdk";
}
