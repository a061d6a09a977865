//! Native libraries that the JVM cannot load: none is built for its platform, or two class loaders want the same one.

pub mod files;

use crate::analysis::check::severity::Exposure;
use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::wording;
use crate::classfile::{Dispatch, Flags, Usage};
use crate::facts::{ClassName, Reference, Signature};
use crate::link::{Role, Stage};
use crate::model::LoaderId;
use crate::model::platform::Platform;
use crate::world::{Item, RootId, World};
use files::{Builds, by_header, loaded_twice, native_libraries, platform_of_the_jdk, wrong_platform};
use std::collections::BTreeMap;

pub static CHECK: Check = Check { kinds: &[&NATIVE_LIBRARY], run };

static NATIVE_LIBRARY: FindingKind = FindingKind {
    name: "native-library",
    summary: "a native library is only there for another platform, or two class loaders load it",
    meaning: "Many projects publish a jar for each platform, and the class path has none for the one that the JDK was \
              built for. Or two webapps each load one library with `System.loadLibrary`, which the JVM allows to only \
              one class loader. Either throws `UnsatisfiedLinkError`.",
    how_to_fix: "Add the jar with the classifier of your platform. Put a jar that loads a library in a class loader \
                 that all its users share.",
    example: Example::Tomcat(
        "jar webapps/shop/WEB-INF/lib/scan-1.0.jar\n class scan.Scanner\n  static void open()\n   \
         call static java.lang.System: void loadLibrary(java.lang.String)\n\
         jar webapps/till/WEB-INF/lib/scan-1.0.jar\n class scan.Scanner\n  static void open()\n   \
         call static java.lang.System: void loadLibrary(java.lang.String)",
    ),
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    if context.is_simulation() {
        return Vec::new();
    }
    let jvm = platform_of_the_jdk(context.world);
    let of_loader = |&from: &LoaderId| {
        let libraries = native_libraries(context.world, from).into_iter();
        libraries.filter_map(move |(library, builds)| without_a_build(context, from, &library, builds, jvm))
    };
    let asked = context.initiators.iter().filter(|_| jvm != Platform::default());
    asked.flat_map(of_loader).chain(in_two_loaders(context)).collect()
}

fn without_a_build(
    context: &CheckContext,
    from: LoaderId,
    library: &str,
    builds: Builds,
    jvm: Platform,
) -> Option<Finding> {
    let world = context.world;
    if builds.iter().any(|&(_, platform)| platform == jvm) {
        return None;
    }
    let is_unclear = |&(_, platform): &(Item, Platform)| platform.may_be(jvm);
    let builds: Builds =
        builds.into_iter().map(|build| if is_unclear(&build) { by_header(world, build) } else { build }).collect();
    if builds.iter().any(is_unclear) {
        return None;
    }
    let users = bindings(context, from, library, builds[0].0.root);
    let found = users.iter().filter_map(|&class| context.reach.class(world, class, Stage::Initialized));
    let found = found.min_by_key(|found| found.reached);
    let path = found.map(|found| found.path(world)).unwrap_or_default();
    let is_called_by_own_code = path.windows(2).any(|call| {
        context.roles.is_own(call[0].class.root) && users.iter().any(|user| user.root == call[1].class.root)
    });
    let (severity, rule, reason) = match Exposure::uncaught(found.map(|found| found.reached)) {
        Exposure::Certain => {
            (Severity::Error, "always-runs", "the code runs on every start, with no branch on the way")
        }
        Exposure::Reached if is_called_by_own_code => {
            (Severity::Warning, "native-code-used", "the application's own code leads to the library's native methods")
        }
        // Libraries bring builds for other systems along, and test which one they are on.
        _ if builds.iter().all(|(_, platform)| platform.system != jvm.system) => return None,
        _ => (Severity::Note, "native-code-optional", "most libraries fall back on Java code if theirs does not load"),
    };
    let diagnostic = Diagnostic { path, ..wrong_platform(world, from, library, &builds, jvm) };
    Some(Finding::new(&NATIVE_LIBRARY, library, diagnostic.graded(severity, rule, reason)))
}

pub fn has_native_methods(world: &World, class: Item) -> bool {
    world.class(class).is_ok_and(|class| class.members.iter().any(|member| member.flags.intersects(Flags::NATIVE)))
}

/// The classes with native methods that belong to a library in `holder`. They are in a jar whose name starts and ends
/// alike, as `netty-transport-classes-epoll` and `netty-transport-native-epoll` do.
fn bindings(context: &CheckContext, from: LoaderId, library: &str, holder: RootId) -> Vec<Item> {
    let world = context.world;
    let ends = |root: RootId| {
        let name = &world.identity(root).artifact.name;
        (name.split('-').next(), name.rsplit('-').next())
    };
    let last_word = library.rsplit('_').next().unwrap_or(library);
    let is_of_the_library = |class: &Item| {
        context.roles.of_root(class.root) != Role::FatJar || world.class_name(*class).to_lowercase().contains(last_word)
    };
    let roots = world.application_roots(&[from]).into_iter().filter(|&root| ends(root) == ends(holder));
    let classes = roots.flat_map(|root| context.links.classes_of(root)).copied();
    classes.filter(|class| has_native_methods(world, *class) && is_of_the_library(class)).collect()
}

fn in_two_loaders(context: &CheckContext) -> Vec<Finding> {
    let world = context.world;
    if context.initiators.len() < 2 {
        return Vec::new();
    }
    let call = |method| {
        let usage = Usage::Call { dispatch: Dispatch::Static, on_interface: false };
        Reference::of(ClassName::of("java/lang/System"), Some(Signature::of(method, "(Ljava/lang/String;)V")), usage)
    };
    let (by_name, by_path) = (call("loadLibrary"), call("load"));
    let mut copies = BTreeMap::<&str, Vec<Item>>::new();
    for caller in context.links.callers(world, &[by_name].into_iter().collect()) {
        let class = caller.place.class;
        let reached = context.reach.place(world, caller.place).map(|found| found.reached.behind(caller.guards));
        // A class that can load by path usually extracts a copy of its own for each class loader.
        let can_extract = world.code(class).references().any(|used| used == by_path);
        if Exposure::uncaught(reached) <= Exposure::Guessed && !can_extract {
            copies.entry(world.class_name(class)).or_default().push(class);
        }
    }
    let finding = |mut copies: Vec<Item>| {
        copies.dedup();
        copies.get(1)?;
        let reason = "each class loader can reach the call, and the second to make it fails";
        let diagnostic = loaded_twice(world, &copies).graded(Severity::Warning, "two-loaders", reason);
        Some(Finding::new(&NATIVE_LIBRARY, wording::class(world, copies[0]), diagnostic))
    };
    copies.into_values().filter_map(finding).collect()
}
