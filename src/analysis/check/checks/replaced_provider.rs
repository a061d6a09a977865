//! A jar that takes over one of the JDK's XML factories, and the code that then fails.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::replaced_providers::{Replacement, fix, replacements, subjects, summary};
use crate::analysis::services::file_of;
use crate::analysis::uses::is_the_application;
use crate::classfile::Usage;
use crate::facts::{ClassName, Reference};
use crate::link::{CodeLocation, Found, Likelihood};
use crate::model::LoaderId;
use crate::model::frameworks::xml_factories::ACCESS_PROPERTY;
use crate::world::{Item, RootId};
use std::collections::BTreeSet;

pub static CHECK: Check = Check { kinds: &[&REPLACED_PROVIDER], run };

static REPLACED_PROVIDER: FindingKind = FindingKind {
    name: "replaced-provider",
    summary: "a jar replaces the JDK's own XML parser or transformer",
    meaning: "`DocumentBuilderFactory.newInstance()` and the other JAXP factories return the first provider that a \
              service file lists, and the JDK's own only if there is none. So a jar such as `xercesImpl` changes the \
              parser for all code. Xerces and Xalan reject `XMLConstants.ACCESS_EXTERNAL_DTD`, which code sets to \
              prevent XXE attacks.",
    how_to_fix: "Remove the jar if nothing needs it. Otherwise select the JDK's factory with its system property, or \
                 call `newDefaultInstance()`.",
    example: Example::Command {
        files: "jar shop.jar\n class shop.Main\n  build http://javax.xml.XMLConstants/property/accessExternalDTD\n  \
                static void main(java.lang.String[])\n   \
                call static javax.xml.parsers.DocumentBuilderFactory: \
                javax.xml.parsers.DocumentBuilderFactory newInstance()\n   \
                call javax.xml.parsers.DocumentBuilderFactory: void setAttribute(java.lang.String, java.lang.Object)\n\
                jar xercesImpl-2.12.2.jar\n \
                class org.apache.xerces.jaxp.DocumentBuilderFactoryImpl \
                extends javax.xml.parsers.DocumentBuilderFactory\n \
                file META-INF/services/javax.xml.parsers.DocumentBuilderFactory\n  \
                | org.apache.xerces.jaxp.DocumentBuilderFactoryImpl",
        command: "java -cp shop.jar:xercesImpl-2.12.2.jar shop.Main",
    },
    ..FindingKind::DEFAULT
};

const LOOKUPS: [&str; 2] = ["newInstance", "newNSInstance"];
/// What a provider throws for a property that it does not know.
const REJECTIONS: [&str; 2] = ["java/lang/IllegalArgumentException", "org/xml/sax/SAXNotRecognizedException"];
/// A library that catches one of these is taken to expect the rejection. An application more likely gives up.
const SUPERTYPES_OF_REJECTIONS: [&str; 4] =
    ["java/lang/RuntimeException", "java/lang/Exception", "java/lang/Throwable", "org/xml/sax/SAXException"];

fn run(context: &CheckContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &from in context.initiators.iter().filter(|_| !context.is_simulation()) {
        let mut all = replacements(context.world, from);
        // The application's own service file is a choice.
        all.retain(|replacement| !context.roles.is_own(replacement.listed_in));
        all.sort_by_key(|replacement| replacement.provider.root);
        let by_root = all.chunk_by(|one, other| one.provider.root == other.provider.root);
        findings.extend(by_root.map(|of_root| finding(context, from, of_root)));
    }
    findings
}

fn finding(context: &CheckContext, from: LoaderId, all: &[Replacement]) -> Finding {
    let world = context.world;
    let rejected = all.iter().filter_map(|&it| Some((it, rejected_caller(context, from, it)?)));
    let (failing, callers): (Vec<Replacement>, Vec<_>) = rejected.unzip();
    let shown = if failing.is_empty() { all } else { &failing };
    let mut diagnostic = Diagnostic::new(from, summary(world, shown))
        .caused_by(Cause::ReplacedProvider)
        .with(callers.first().map(|&(caller, _)| Row::code("Used by", world, caller)))
        .with(callers.first().map(|_| Row::new("It sets", "XMLConstants.ACCESS_EXTERNAL_*").fails("not supported")))
        .with(shown[0].rows(world))
        .shown_by(file_of(shown[0].factory.class))
        .blaming([shown[0].provider.root, shown[0].listed_in])
        .fixed_by(fix(world, shown));
    diagnostic.path = callers.first().map(|(_, found)| found.path(world)).unwrap_or_default();
    let diagnostic = match failing.is_empty() {
        true => diagnostic.graded(Severity::Note, "other-provider", "no code is known to need the JDK's own"),
        false => diagnostic.graded(
            Severity::Warning,
            "property-rejected",
            "reachable code sets a property that this provider rejects with an exception",
        ),
    };
    Finding::of_all(&REPLACED_PROVIDER, subjects(shown), diagnostic)
}

/// The surest reachable method that gets this provider, sets a property that it rejects, and is not prepared for that.
fn rejected_caller<'c>(
    context: &'c CheckContext,
    from: LoaderId,
    replacement: Replacement,
) -> Option<(CodeLocation, Found<'c>)> {
    let (world, factory) = (context.world, replacement.factory);
    if !replacement.is_apaches(world) || factory.setters.is_empty() {
        return None;
    }
    let calls = |reference: Reference, owner: &str, name: &str| {
        reference.owner().as_str() == owner && reference.member().is_some_and(|member| member.name() == name)
    };
    // The overloads that take a class name and a loader select a provider.
    let is_lookup = |reference: Reference| {
        LOOKUPS.iter().any(|name| calls(reference, factory.class, name))
            && reference.member().is_some_and(|member| !member.descriptor().contains("ClassLoader"))
    };
    let has_property = |class: Item| {
        world.read(class).is_ok_and(|bytes| memchr::memmem::find(&bytes, ACCESS_PROPERTY.as_bytes()).is_some())
    };
    let looks_up = |class: Item| world.code(class).references().any(is_lookup);
    let creates_its_own = |class: Item| {
        let is_creation = |it: Reference| {
            it.owner().as_str() == factory.class
                && it.member().is_some_and(|member| member.descriptor().ends_with("Factory;"))
        };
        world.code(class).references().any(is_creation)
    };
    let owners = factory.setters.iter().map(|&(owner, _)| owner).chain([factory.class]);
    let names = owners.map(ClassName::of).collect();
    let classes = context.links.referrers(world, &names, |loader| world.descends_from(from, loader));
    let looking_up: BTreeSet<RootId> = classes.iter().filter(|&&class| looks_up(class)).map(|it| it.root).collect();
    let mut callers = Vec::new();
    for class in classes {
        let (code, is_own) = (world.code(class), is_the_application(world, context.roles, class.root));
        // A helper that is handed the factory is taken to get it from the same jar.
        let gets_it = looks_up(class) || (looking_up.contains(&class.root) && !creates_its_own(class));
        if (class.root == replacement.provider.root && !is_own) || !gets_it || !has_property(class) {
            continue;
        }
        let is_prepared = |reference: Reference| {
            let caught = reference.owner().as_str();
            reference.usage() == Usage::Catch
                && (REJECTIONS.contains(&caught) || (!is_own && SUPERTYPES_OF_REJECTIONS.contains(&caught)))
        };
        for (id, member) in world.class(class).into_iter().flat_map(|shape| shape.numbered_members()) {
            let references = || code.uses_of(id).iter().filter_map(|one| one.reference());
            let is_setter = |reference| factory.setters.iter().any(|&(owner, name)| calls(reference, owner, name));
            // A lambda runs elsewhere, as in `trySet(factory::setAttribute)`.
            let is_indirect =
                member.name().starts_with("lambda$") || references().any(|it| it.usage() == Usage::Lambda);
            let is_caught = references().any(is_prepared) || (is_indirect && code.references().any(is_prepared));
            if references().any(is_setter) && !is_caught {
                let caller = CodeLocation { class, method: Some(member.signature) };
                callers.extend(context.reach.place(world, caller).map(|found| (caller, found)));
            }
        }
    }
    callers.retain(|(_, found)| found.reached.likelihood <= Likelihood::Reflected);
    callers.into_iter().min_by_key(|(_, found)| found.reached)
}
