//! The rules that decide how much a jar needs what it refers to. The first that applies decides.
//!
//! `docs/rules.md` is generated from this table. Measure a change with `benches/detection --ablation`.

use super::JarGrader;
use super::missing::MissingLibrary;
use super::problem::Problem;
use crate::analysis::check::severity::{Declared, Exposure};
use crate::analysis::dependencies::{built_against, declaration_of};
use crate::classfile::{Guards, Usage};
use crate::facts::Need;
use crate::link::{BrokenLink, LinkFailure};
use crate::model::frameworks::words::{is_android_package, is_specification};
use crate::model::name::package_of;
use crate::resolve::FailureKind;
use crate::world::RootId;

#[derive(Debug)]
pub struct Rule {
    /// The `rule` of a finding.
    pub name: &'static str,
    /// The end of a finding's `reason`.
    pub reason: &'static str,
    /// When it applies, and why. A threshold's name in braces stands for its value.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test generates the manual from it"))]
    pub(super) documentation: &'static str,
    pub declared: Declared,
    pub(super) test: Test,
}

/// What a rule examines, and its condition.
#[derive(Debug, Clone, Copy)]
pub(super) enum Test {
    /// One reference. These rules come first.
    Reference(fn(&JarGrader, &BrokenLink, Problem) -> bool),
    /// The calling jar alone.
    Jar(fn(&JarGrader) -> bool),
    /// The jar's use of a library that is not on the class path.
    Missing(fn(&MissingLibrary) -> bool),
    /// The same, judged by the name of a class or jar. It never lowers a reachable reference below a warning.
    MissingByName(fn(&MissingLibrary) -> bool),
    /// The jar's use of a library that is present in an incompatible version.
    Incompatible(fn(&JarGrader, RootId) -> bool),
}

pub static SHADOWED_COPY: Rule = Rule {
    name: "shadowed-copy",
    reason: "a shadowed copy of the class would work",
    documentation: "Another copy on the class path would link. This includes a reference that links only because of \
        directory order, so that a build gets the same result on every machine.",
    declared: Declared::Silent,
    test: Test::Jar(|_| true),
};

pub static VERSION_CHECK: Rule = Rule {
    name: "version-check",
    reason: "the library checks the other library's version, and refuses this one",
    documentation: "A library's own version check throws when its class is initialized.",
    declared: Declared::Required,
    test: Test::Jar(|_| true),
};

pub(super) static UNDECLARED: Rule = Rule {
    name: "undeclared",
    reason: "nothing says whether the calling jar needs the class",
    documentation: "No other rule applies.",
    declared: Declared::Silent,
    test: Test::Jar(|_| true),
};

pub(super) static RULES: &[Rule] = &[
    Rule {
        name: "own-lookup",
        reason: "the application loads the class by name",
        documentation: "The application's own code calls `Class.forName` behind no flag. That is a use of the class, \
            and not a test for it.",
        declared: Declared::Own,
        test: Test::Reference(|jar, link, _| {
            link.usage == Some(Usage::ForName) && jar.is_own() && !link.guards.intersects(Guards::GATE)
        }),
    },
    Rule {
        name: "imported-class",
        reason: "an @Import annotation names the class",
        documentation: "A framework's `@Import` names the class, and every condition on classes holds.",
        declared: Declared::Required,
        test: Test::Reference(|_, link, _| link.usage == Some(Usage::Imported)),
    },
    Rule {
        name: "child-loader",
        reason: "the caller is meant to run in a child class loader, which has the class",
        documentation: "A child loader has the class. The calling jar is a container's, or is on that child's path too.",
        declared: Declared::Optional,
        test: Test::Reference(|jar, link, _| link.missing_class().is_some_and(|class| jar.is_for_child_loader(class))),
    },
    Rule {
        name: "misplaced-class",
        reason: "the class file's path does not match its name, so nothing loads it from there",
        documentation: "A class file is stored under another path than its name implies.",
        declared: Declared::Optional,
        test: Test::Reference(|_, link, _| {
            matches!(&link.failure, LinkFailure::Unloadable(failure)
                if matches!(failure.kind, FailureKind::WrongName(_)) && failure.class == link.caller.class)
        }),
    },
    Rule {
        name: "reflective-fallback",
        reason: "a reflective lookup decides whether the code runs, and here it does not",
        documentation: "The method first looks the same member up by reflection. Or the code runs only if a lookup \
            fails, and none of the method's lookups is known to.",
        declared: Declared::Optional,
        test: Test::Reference(|jar, link, _| jar.depends_on_a_lookup(link)),
    },
    Rule {
        name: "optional-plugin",
        reason: "the library loads the class by name and handles its absence, and its POM does not require it",
        documentation: "A library calls `Class.forName` and catches `ClassNotFoundException`, if only to say what to \
            add. It has a POM, which does not require the class's library.",
        declared: Declared::Optional,
        test: Test::Reference(|jar, link, _| {
            let has_a_pom = || !jar.context.world.facts(link.caller.class).declarations().poms.is_empty();
            let in_pom = || jar.dependencies.claims(jar.root, package_of(link.owner.as_str())).in_pom;
            jar.is_expected_to_fail(link) && has_a_pom() && in_pom() != Some(Need::Required)
        }),
    },
    Rule {
        name: "handled-lookup",
        reason: "the library loads the class by name and handles its absence",
        documentation: "As `optional-plugin`, in a jar without a POM.",
        declared: Declared::Doubtful,
        test: Test::Reference(|jar, link, _| {
            jar.is_expected_to_fail(link) && jar.context.world.facts(link.caller.class).declarations().poms.is_empty()
        }),
    },
    Rule {
        name: "version-tested-for",
        reason: "the calling jar tests which version of the library is present",
        documentation: "Another jar has the missing class's package, the calling jar tests for a class that this \
            package lacks, and the reference is behind a guard.",
        declared: Declared::Optional,
        test: Test::Reference(|jar, link, problem| {
            matches!(problem, Problem::Incompatible(_))
                && link.missing_class().is_some_and(|class| jar.tests_for_package_of(class))
                && jar.exposure(link) > Exposure::Reached
        }),
    },
    Rule {
        name: "for-later-java",
        reason: "the container has this jar for a later Java, and uses it only there",
        documentation: "A jar of the container needs a later Java, and no unguarded path leads to it.",
        declared: Declared::Optional,
        test: Test::Reference(|jar, link, _| {
            let is_too_new = matches!(&link.failure, LinkFailure::Unloadable(failure)
                if matches!(failure.kind, FailureKind::TooNew(_)));
            is_too_new && jar.context.world.roots[jar.root].root.is_platform && jar.exposure(link) > Exposure::Guessed
        }),
    },
    Rule {
        name: "undefinable-class",
        reason: "the JVM refuses to define the class",
        documentation: "The class file is damaged or refused, or its whole jar needs a later Java.",
        declared: Declared::Required,
        test: Test::Reference(|_, _, problem| problem == Problem::Undefinable),
    },
    Rule {
        name: "loader-constraint",
        reason: "two class loaders each define a class that the call shares",
        documentation: "A loader constraint is violated. It is graded as a shadowed copy is.",
        declared: Declared::Silent,
        test: Test::Reference(|_, _, problem| problem == Problem::LoaderConstraint),
    },
    Rule {
        name: "other-jdk",
        reason: "the library was written for another JDK, and may test the Java version first",
        documentation: "A library uses a class or member that this JDK lacks, or has a few classes for a later Java.",
        declared: Declared::Silent,
        test: Test::Reference(|jar, _, problem| problem == Problem::OtherJdk && !jar.is_own()),
    },
    Rule {
        name: "android",
        reason: "the class exists only on Android",
        documentation: "A library refers to Android's classes. It tests which platform it runs on.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| !missing.jar.is_own() && is_android_package(missing.package)),
    },
    Rule {
        name: "generated-by-build",
        reason: "Quarkus generates classes during the build, and leaves out the library that would do so at run time",
        documentation: "A library of a Quarkus application refers to ASM.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| {
            let is_quarkus = missing.jar.context.world.spec.container.as_deref() == Some("quarkus");
            is_quarkus && !missing.jar.is_own() && missing.package.starts_with("org/objectweb/asm")
        }),
    },
    Rule {
        name: "main-jar-uses-widely",
        reason: "many classes of the main class's jar use the library",
        documentation: "At least {WIDE_USE} reachable classes of the main class's jar use the library, and none \
            tests for it. This outweighs `optional`, which speaks to a jar's users: a program has none.",
        declared: Declared::Required,
        test: Test::Missing(|missing| {
            let embeds_libraries = !missing.jar.context.world.identity(missing.jar.root).embedded.is_empty();
            missing.is_widely_used() && !missing.is_tested_for() && missing.is_used_by_main_jar() && !embeds_libraries
        }),
    },
    Rule {
        name: "excluded",
        reason: "a POM excludes the library on purpose",
        documentation: "A POM on the class path excludes the library, and no third jar requires it.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| missing.claims.is_excluded),
    },
    Rule {
        name: "declared-optional",
        reason: "the calling jar declares the library optional",
        documentation: "The jar's embedded POM, `Import-Package` or `module-info` calls the library optional. A \
            manifest that calls all its imports optional, or even `java.*`, is ignored.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| {
            [missing.claims.in_pom, missing.claims.in_descriptor].contains(&Some(Need::Optional))
        }),
    },
    Rule {
        name: "left-out-of-fat-jar",
        reason: "few classes use the library, so the fat jar's packager probably left it out on purpose",
        documentation: "At most {MAX_ADAPTER_CLASSES} reachable classes of a fat jar use the library, and none of \
            them belongs to the main class's project.",
        declared: Declared::Doubtful,
        test: Test::Missing(|missing| missing.is_left_out_of_fat_jar()),
    },
    Rule {
        name: "pom-requires",
        reason: "the calling jar's POM requires the library",
        documentation: "The jar's embedded POM requires the library. Not in a trimmed distribution, nor where \
            `container-extra` applies.",
        declared: Declared::Required,
        test: Test::Missing(|missing| missing.is_required_by_pom() && !missing.is_extra_of_container()),
    },
    Rule {
        name: "tested-for",
        reason: "the calling jar tests whether the library is present",
        documentation: "The jar, or another of its family, tests for a class of the library or keeps its name in a \
            static field.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| missing.is_tested_for()),
    },
    Rule {
        name: "own-code",
        reason: "the caller is the application's own code",
        documentation: "The caller is in a class folder, a `--job`, or a thin jar without a release version that has \
            the main class or that no other jar refers to.",
        declared: Declared::Own,
        test: Test::Jar(|jar| jar.is_own()),
    },
    Rule {
        name: "caught-elsewhere",
        reason: "the calling jar catches the library's absence in another place",
        documentation: "At most {MAX_ADAPTER_CLASSES} reachable classes use the library, and one reference to the \
            package has a handler. That is how the jar learns whether it may use the others.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| missing.has_few_users() && missing.is_caught_elsewhere()),
    },
    Rule {
        name: "only-optional-missing",
        reason: "every missing dependency in the calling jar's POM is optional",
        documentation: "No dependency in the POM matches the package, but all that are missing are optional, and no \
            other jar requires the library.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| {
            missing.claims.lacks_only_optional && !missing.may_be_transitive() && !missing.jar.is_fat_jar()
        }),
    },
    Rule {
        name: "adapter-name",
        reason: "only a name suggests that the library is optional: the classes that use it are named after it",
        documentation: "At most {MAX_ADAPTER_CLASSES} reachable classes use a third-party library, and all are named \
            after it, as `GsonReader` is.",
        declared: Declared::Doubtful,
        test: Test::MissingByName(|missing| missing.looks_optional() && missing.is_used_only_by_adapters()),
    },
    Rule {
        name: "specification-name",
        reason: "only a name suggests that the library is optional: the calling jar is named as a specification's API",
        documentation: "At most {MAX_ADAPTER_CLASSES} reachable classes of a `javax.*-api` or `jakarta.*-api` jar \
            use a third-party library.",
        declared: Declared::Doubtful,
        test: Test::MissingByName(|missing| is_specification(missing.jar_name()) && missing.looks_optional()),
    },
    Rule {
        name: "main-jar-uses",
        reason: "the main class's jar uses the library",
        documentation: "The main class's jar uses the library outside a package that is named after it. Not for fat \
            jars or in a trimmed distribution.",
        declared: Declared::Required,
        test: Test::Missing(|missing| missing.is_pom_reliable() && missing.is_used_by_main_jar()),
    },
    Rule {
        name: "adapter-package",
        reason: "only a name suggests that the library is optional: the package that uses it is named after it",
        documentation: "No entry point is known, and wide use of the library stays in a package that is named after it.",
        declared: Declared::Silent,
        test: Test::MissingByName(|missing| {
            missing.is_widely_used()
                && missing.is_used_only_by_adapter_package()
                && !missing.is_required_by_descriptor()
        }),
    },
    Rule {
        name: "widely-used",
        reason: "many classes of the calling jar use the library",
        documentation: "At least {WIDE_USE} reachable classes use the library. Not if all are closely guarded and no \
            part of the library's project is present.",
        declared: Declared::Required,
        test: Test::Missing(|missing| {
            let is_all_guarded = missing.users.count_up_to(Exposure::Guessed) == 0;
            missing.is_widely_used() && (!is_all_guarded || missing.jar.dependencies.has_project_of(missing.package))
        }),
    },
    Rule {
        name: "container-extra",
        reason: "the container is shipped without the library, and uses it only behind a guard",
        documentation: "A container's own jar uses a project of which no part is present, and only behind a guard.",
        declared: Declared::Optional,
        test: Test::Missing(|missing| missing.is_extra_of_container()),
    },
    Rule {
        name: "manifest-requires",
        reason: "the calling jar's manifest or module descriptor requires the library",
        documentation: "`Import-Package` or `module-info` requires the package. A tool may have generated that from \
            the code. Not in a trimmed distribution.",
        declared: Declared::Imported,
        test: Test::Missing(|missing| missing.is_required_by_descriptor()),
    },
    Rule {
        name: "several-users",
        reason: "more than one class of the calling jar uses the library",
        documentation: "More than one reachable class uses the library. Not for fat jars.",
        declared: Declared::Implied,
        test: Test::Missing(|missing| !missing.jar.is_fat_jar() && missing.users.count_up_to(Exposure::Remote) > 1),
    },
    Rule {
        name: "optional-other-version",
        reason: "the calling jar declares the library optional, and another version of it is present",
        documentation: "The jar's POM calls the incompatible library optional.",
        declared: Declared::Optional,
        test: Test::Incompatible(|jar, library| {
            declaration_of(jar.context.world, jar.root, library).is_some_and(|declared| declared.need == Need::Optional)
        }),
    },
    Rule {
        name: "trimmed-distribution",
        reason: "the distribution's packager chose these versions and left out many libraries",
        documentation: "The library is incompatible, in a trimmed distribution.",
        declared: Declared::Silent,
        test: Test::Incompatible(|jar, _| jar.is_in_trimmed_distribution()),
    },
    Rule {
        name: "built-against-other-version",
        reason: "the calling jar depends on the library, and was built against another version",
        documentation: "The jar's POM requires the incompatible library, or both are of one family and differ in \
            version.",
        declared: Declared::Required,
        test: Test::Incompatible(|jar, library| {
            let world = jar.context.world;
            declaration_of(world, jar.root, library).is_some() || built_against(world, jar.root, library).is_some()
        }),
    },
    Rule {
        name: "other-version",
        reason: "the library is present, in a version that does not match the calling jar",
        documentation: "The library is incompatible, and the caller is no fat jar.",
        declared: Declared::Implied,
        test: Test::Incompatible(|jar, _| !jar.is_fat_jar()),
    },
];
