//! The kinds of finding that linking gives, and which one a failing reference has.

use crate::analysis::check::{Example, FindingKind};
use crate::link::{BrokenLink, LinkFailure};
use crate::resolve::FailureKind;

pub(super) fn kind_of(link: &BrokenLink) -> &'static FindingKind {
    match &link.failure {
        LinkFailure::MissingClass => &MISSING_CLASS,
        LinkFailure::Unloadable(failure) => match &failure.kind {
            FailureKind::TooNew(_) | FailureKind::Preview(_) => &TOO_NEW,
            FailureKind::MissingSupertype(_) => &MISSING_CLASS,
            FailureKind::Inaccessible(_) => &ILLEGAL_ACCESS,
            kind if kind.supertype().is_some() => &INCOMPATIBLE_CHANGE,
            _ => &BROKEN_CLASS,
        },
        LinkFailure::Damaged(_) => &BROKEN_CLASS,
        LinkFailure::MissingMember(_) if link.is_on_a_field() => &MISSING_FIELD,
        LinkFailure::MissingMember(_) => &MISSING_METHOD,
        LinkFailure::Inaccessible(_)
        | LinkFailure::FinalField(_)
        | LinkFailure::ProtectedReceiver(_)
        | LinkFailure::NotPublic(..) => &ILLEGAL_ACCESS,
        LinkFailure::Unimplemented(_) | LinkFailure::AbstractSuper(_) => &ABSTRACT_METHOD,
        LinkFailure::Constraint(..) => &LOADER_CONSTRAINT,
        LinkFailure::WrongKind(_)
        | LinkFailure::Staticness(_)
        | LinkFailure::Sealed(_)
        | LinkFailure::ConflictingDefaults(..)
        | LinkFailure::Uninstantiable(_)
        | LinkFailure::NotASubclass(..)
        | LinkFailure::NotAnImplementation(..) => &INCOMPATIBLE_CHANGE,
    }
}

const USE_THE_RIGHT_VERSION: &str = "If a shadowed copy works, remove the jar that shadows it. Otherwise use the \
                                     version of the library that the caller was compiled against, or upgrade the \
                                     caller.";

pub static TOO_NEW: FindingKind = FindingKind {
    name: "too-new",
    summary: "a class needs a later Java version",
    meaning: "The class was compiled for a later Java than the JDK that runs it, or with preview features. Loading it \
              throws `UnsupportedClassVersionError`.",
    how_to_fix: "Run on a later JDK, or use a version of the library that supports yours. Compile your own code with \
                 `javac --release`.",
    example: Example::Program { main: "new pdf.Page", jars: "jar pdf-3.0.jar\n class pdf.Page\n  release 21" },
    prevents_startup: true,
    ..FindingKind::DEFAULT
};

pub static MISSING_METHOD: FindingKind = FindingKind {
    name: "missing-method",
    summary: "the loaded class lacks a method that is called",
    meaning: "The caller was compiled against another version of the class than the one that is loaded. The call \
              throws `NoSuchMethodError`. A changed parameter or return type is enough.",
    how_to_fix: USE_THE_RIGHT_VERSION,
    example: Example::Program {
        main: "call static money.Money: long round(long, int)",
        jars: "jar money-1.4.jar\n class money.Money\n  static long round(long)\n\
               jar money-2.0.jar\n class money.Money\n  static long round(long, int)",
    },
    ..FindingKind::DEFAULT
};

pub static MISSING_FIELD: FindingKind = FindingKind {
    name: "missing-field",
    summary: "the loaded class lacks a field that is used",
    meaning: "The code was compiled against another version of the class than the one that is loaded. Using the field \
              throws `NoSuchFieldError`. A new enum constant is the usual case.",
    how_to_fix: USE_THE_RIGHT_VERSION,
    example: Example::Program {
        main: "get static money.Money: int SCALE",
        jars: "jar money-1.4.jar\n class money.Money",
    },
    ..FindingKind::DEFAULT
};

pub static INCOMPATIBLE_CHANGE: FindingKind = FindingKind {
    name: "incompatible-change",
    summary: "a class or member has changed in a way that breaks compiled code",
    meaning: "A class became an interface, abstract, final or sealed, a member changed between static and instance, \
              two interfaces have the same default method, or a class lost a supertype. The JVM throws \
              `IncompatibleClassChangeError`, `InstantiationError` or `VerifyError`. \
              A lost supertype is detected in your own code, and wherever a shadowed copy still has it.",
    how_to_fix: USE_THE_RIGHT_VERSION,
    example: Example::Program { main: "new pdf.Page", jars: "jar pdf-3.0.jar\n abstract class pdf.Page" },
    ..FindingKind::DEFAULT
};

pub static ILLEGAL_ACCESS: FindingKind = FindingKind {
    name: "illegal-access",
    summary: "a class or member is not accessible to the code that uses it",
    meaning: "It is less visible than it was at compile time, a field that is written became final, its module does \
              not export its package, or its package is split between two class loaders. The JVM throws \
              `IllegalAccessError`, or `VerifyError` for some protected members.",
    how_to_fix: "Use versions of the two jars that belong together. For a JDK class, upgrade the caller or add \
                 `--add-exports`.",
    example: Example::Program { main: "new pdf.Page", jars: "jar pdf-3.0.jar\n package-private class pdf.Page" },
    ..FindingKind::DEFAULT
};

pub static ABSTRACT_METHOD: FindingKind = FindingKind {
    name: "abstract-method",
    summary: "a concrete class does not implement an abstract method",
    meaning: "The interface or superclass gained an abstract method, or lost a method's body, after the class or \
              lambda was compiled. Calling it throws `AbstractMethodError`.",
    how_to_fix: "Upgrade the implementation to a version that was built against this version of the API.",
    example: Example::Program {
        main: "new disk.Store\ncall interface cache.Cache: void clear()",
        jars: "jar cache-2.0.jar\n interface cache.Cache\n  void clear()\n\
               jar disk-1.0.jar\n class disk.Store implements cache.Cache",
    },
    ..FindingKind::DEFAULT
};

pub static MIXED_VERSIONS: FindingKind = FindingKind {
    name: "mixed-versions",
    summary: "jars of one project, such as Jackson, have different versions and fail to link",
    meaning: "Jars that are released together expect each other in the same version. The build has resolved them to \
              different ones, and a reference from one to another fails.",
    how_to_fix: "Give them all one version: import the project's BOM in Maven, or use `platform()` in Gradle.",
    example: Example::Program {
        main: "call static bind.Mapper: void read()",
        jars: "jar json-bind-2.17.jar\n class bind.Mapper\n  static void read()\n   \
               call static core.Parser: void limit()\n\
               jar json-core-2.9.jar\n class core.Parser",
    },
    ..FindingKind::DEFAULT
};

pub static LOADER_CONSTRAINT: FindingKind = FindingKind {
    name: "loader-constraint",
    summary: "two class loaders disagree on a class in a method's signature",
    meaning: "Code of one class loader calls or overrides a method of another, and each loader has its own copy of a \
              class in the signature. The JVM throws `LinkageError: loader constraint violation`.",
    how_to_fix: "Keep one copy of that class, in the parent loader. In a webapp, give its jar `provided` scope.",
    example: Example::Tomcat(
        "jar lib/sso-1.0.jar\n class api.User\n class sso.Login\n  static api.User current()\n\
         jar webapps/shop/WEB-INF/lib/api-1.0.jar\n class api.User\n\
         folder webapps/shop/WEB-INF/classes\n class shop.Cart\n  void pay()\n   \
         call static sso.Login: api.User current()",
    ),
    ..FindingKind::DEFAULT
};

pub static MISSING_CLASS: FindingKind = FindingKind {
    name: "missing-class",
    summary: "a class that the code needs is not found",
    meaning: "No jar has the class, or only one that this class loader cannot see. The JVM throws \
              `NoClassDefFoundError` or `ClassNotFoundException` when the code first needs it.",
    how_to_fix: "Add the library, or check whether an exclusion or `provided` scope has left it out. If the library is \
                 there, its version is probably too old or too new.",
    example: Example::Program { main: "new pdf.Page", jars: "" },
    is_an_absence: true,
    ..FindingKind::DEFAULT
};

pub static BROKEN_CLASS: FindingKind = FindingKind {
    name: "broken-class",
    summary: "a class file is damaged or cannot be defined",
    meaning: "The file is corrupt, declares another name than its path, is in a `java.*` package, or was changed after \
              its jar was signed. Resource filtering in a build is a common cause of corruption.",
    how_to_fix: "Replace the jar with an intact copy. When you repackage signed jars, leave out their signature files.",
    example: Example::Program { main: "new pdf.Page", jars: "jar pdf-3.0.jar\n file pdf/Page.class\n  | text" },
    ..FindingKind::DEFAULT
};

pub static OPTIONAL_DEPENDENCY: FindingKind = FindingKind {
    name: "optional-dependency",
    summary: "a library has references that do not resolve, but are not expected to run",
    meaning: "Most libraries support others that you do not use, so nearly every class path has such references. Each \
              jar gets one note for those that are unreachable, guarded or declared optional.",
    how_to_fix: "Nothing, unless you use such a feature. If only reflection leads to it, name its class with `--entry` \
                 to have it checked.",
    example: Example::Program { main: "", jars: "jar report-1.0.jar\n class report.PdfExport extends pdf.Writer" },
    ..FindingKind::DEFAULT
};
