//! The words for each piece of advice.

use super::phrases::{
    correct_root, folder_of, how_to_lead, own_classes_first, pin, place, removal, removal_in_the_build,
};
use crate::analysis::apis::Usual;
use crate::analysis::fix::{Advice, Choice};
use crate::analysis::services::file_of;
use crate::model::Policy;
use crate::model::name::{dotted, package_of};
use crate::world::{RootId, World};

const RELOCATION: &str = "Maven Shade's <relocation>, or relocate() in Gradle Shadow";

pub fn sentence(world: &World, advice: &Advice) -> String {
    let label = |root: &RootId| world.roots[*root].label.as_str();
    let user_of = |user: &Option<RootId>| user.as_ref().map_or("the caller", label);
    let library = |root: &RootId| &world.identity(*root).artifact;
    match advice {
        Advice::None => String::new(),

        Advice::Remove(root) => removal_in_the_build(world, *root),
        Advice::KeepOneVersion(Choice { wanted, unwanted, .. }) => {
            format!("{} Keep {}.{}", removal(world, *unwanted), label(wanted), pin(library(wanted)))
        }
        Advice::PutAhead(Choice { wanted, unwanted, .. }) => {
            let how =
                if world.order_is_fragile(*wanted, *unwanted) { how_to_lead(world, *wanted) } else { String::new() };
            format!(
                "Put {} ahead of {}; both are needed, as each has classes of its own.{how}",
                label(wanted),
                label(unwanted)
            )
        }
        Advice::AskOtherLoaderFirst(Choice { wanted, unwanted, .. }) => {
            let [own, other] = [wanted, unwanted].map(|&root| &world.loaders[world.roots[root].loader].name);
            format!("Take the copies out of {}, or have {own} asked before {other}.", label(unwanted))
        }
        Advice::JdkAlwaysWins(Choice { wanted, user, .. }) => {
            format!(
                "The JDK's copy always wins over {}: use a version of {} that was built for this JDK.",
                label(wanted),
                user_of(user)
            )
        }
        Advice::KeepClearOfPlatform(Choice { wanted, unwanted, user }) => format!(
            "{} is the platform's own, and has to stay. Relocate {} inside your jar ({RELOCATION}){}, \
             or build {} against {}.",
            label(unwanted),
            library(wanted).name,
            own_classes_first(world, world.roots[*wanted].loader),
            user_of(user),
            library(unwanted)
        ),
        Advice::Irreconcilable(Choice { wanted, unwanted, user }) => format!(
            "No order and no removal works: some code needs the copies in {}, and other code those in {}. \
             Use a version of {} that was built against {}, or one that has its own {} relocated ({RELOCATION}).",
            label(wanted),
            label(unwanted),
            user_of(user),
            library(unwanted),
            library(wanted).name
        ),
        Advice::KeepOneBinding { keep, remove } => {
            format!("Keep one binding. To keep {}: {}", label(keep), removal_in_the_build(world, *remove))
        }
        Advice::RemoveOrRepackage(root) => {
            format!("{} If its classes are needed, move them to another package.", removal_in_the_build(world, *root))
        }
        Advice::GiveProvidedScope(root) => {
            format!("Give it provided scope in Maven, or compileOnly in Gradle. {}", removal_in_the_build(world, *root))
        }
        Advice::KeepOneCopyAbove { root, loader } => {
            format!("Keep one copy of {}, in {}, which both loaders ask.", label(root), world.loaders[*loader].name)
        }
        &Advice::DropLowerCopy { class, with_its_jar } => {
            let package = dotted(package_of(world.class_name(class)));
            let first = if with_its_jar {
                removal_in_the_build(world, class.root)
            } else {
                format!("Take {package} out of {}.", world.label(class))
            };
            match world.loaders[world.loader_of(class)].policy {
                Policy::ChildFirst { .. } => format!("{first} Or make {package} parent-first."),
                _ => format!("{first} In the build, give it provided scope."),
            }
        }
        Advice::NothingUnlessObjectsCross => "Nothing, unless its objects pass between the two loaders.".into(),

        Advice::Add { name, loader, library: Some(library) } => {
            format!("Add {library}, which should hold {name}, to {}.", place(world, *loader))
        }
        Advice::Add { name, loader, .. } => format!("Add the jar that holds {name} to {}.", place(world, *loader)),
        Advice::AddWhatLeftTheJdk(replacement) => format!("Add {replacement}."),
        Advice::AddProvider { provider, service, listed_in } => format!(
            "Add the jar that holds {}, or take that line out of {} in {}.",
            dotted(provider.as_str()),
            file_of(service.as_str()),
            label(listed_in)
        ),
        Advice::Move(root, loader) => {
            let folder = world.loaders[*loader].roots.clone().rev().find_map(|root| folder_of(world, root));
            let folder = folder.map(|folder| format!(" ({folder})")).unwrap_or_default();
            format!("Move {} to the {} loader{folder}.", label(root), world.loaders[*loader].name)
        }
        Advice::PutOnThePath(root) => format!("Make {} part of the path: {}.", root.source.file_name(), root.why),
        Advice::Unnest(entry) => format!("Put {entry} on the path as a file of its own."),
        Advice::Restore { root, name } => format!("Restore {}, or add the jar that holds {name}.", label(root)),
        Advice::CompleteThePackage { holder, user } => format!(
            "{} has the package but not the class: use the version of it that {} was built against, \
             or add the jar that has it.",
            label(holder),
            user_of(user)
        ),
        Advice::AvoidJdksPackage { holder, user } => format!(
            "Use a version of {} that does not need this class of {}: the JDK's package cannot be added to.",
            user_of(user),
            label(holder)
        ),
        Advice::AgreeOnNamespace { holder, user } => {
            format!("Use versions of {} and {} that agree on javax or jakarta.", user_of(user), label(holder))
        }
        Advice::MigrateToJakarta => {
            "Migrate to jakarta.servlet, or run on Tomcat 9. Adding the old API jar does not help.".into()
        }
        Advice::NothingUnlessFeatureIsUsed => "Nothing, unless you use such a feature: then add its jar.".into(),

        Advice::Replace { root, user, .. } if Some(root) == user.as_ref() => {
            format!(
                "The libraries inside {} do not go together: it has to be built with versions that do.",
                label(root)
            )
        }
        Advice::Replace { root, user, by: Some(by) } => {
            format!("Replace {} with {by}, which {} was built against.{}", label(root), user_of(user), pin(by))
        }
        Advice::Replace { root, user, .. } => {
            format!("Replace {} with the version that {} was built against.", label(root), user_of(user))
        }
        Advice::AlignFamily { root, with } => format!(
            "Bring the {} jars to one version: {} does not go with {}. Import the family's BOM in Maven, \
             or use platform() in Gradle.",
            library(with).family_shared_with(library(root)).unwrap_or_default(),
            library(root),
            library(with)
        ),
        Advice::BuildAgainstPlatform { root, user } => format!(
            "{} is the platform's own, and has to stay. Use a version of {} that was built against {}, \
             or bundle the {} that it needs and relocate it ({RELOCATION}){}.",
            label(root),
            label(user),
            library(root),
            library(root).name,
            own_classes_first(world, world.roots[*user].loader)
        ),
        Advice::BuildAgainst { root, user } => {
            format!("Use a version of {} that was built against {}.", label(user), label(root))
        }
        Advice::BuildForThisJdk(user) => {
            format!("Use a version of {} that was built for this JDK, or the JDK that it was built for.", user_of(user))
        }
        Advice::AddExports { class, user } => {
            let reader = user.and_then(|user| world.module_of(user)).map_or("ALL-UNNAMED", |module| &module.name);
            let module = world.module_of(class.root).map_or("", |module| &module.name);
            format!(
                "Upgrade {}, or add --add-exports {module}/{}={reader}.",
                user_of(user),
                dotted(package_of(world.class_name(*class)))
            )
        }
        Advice::NewerJava { root, needs, has } => {
            let older =
                has.map_or("this JDK".to_owned(), |release| format!("Java {release} (javac --release {release})"));
            format!("Run on Java {needs} or later, or use a build of {} for {older}.", label(root))
        }
        Advice::EnablePreview { root, release } => {
            format!("Run on Java {release} with --enable-preview, or rebuild {}.", label(root))
        }

        Advice::AlignMinorVersions { base, part, wanted } => {
            let other_way = format!("use the version of {} that goes with it", library(part).name);
            match &world.roots[*base].root {
                root if root.is_platform => format!("{} is the platform's own: {other_way}.", label(base)),
                _ if !library(base).is_same_library(wanted) => format!(
                    "{} embeds that copy. Use a build of it that relocates or leaves out {}, \
                     or put {wanted} ahead of it.",
                    label(base),
                    wanted.name
                ),
                _ => format!("Replace {} with {wanted}, or {other_way}.{}", label(base), pin(wanted)),
            }
        }
        Advice::ServeBoth { root, other, user, wanted } => format!(
            "No one release serves both: {} needs {}, and {} needs {wanted}. Use versions of the two that agree, \
             or bundle one with its release and relocate that ({RELOCATION}).",
            label(other),
            label(root),
            label(user)
        ),
        Advice::BreakTheLoop { binding, bridge } => format!(
            "Let logging flow one way: replace {} with another binding, \
             or {} with the library that it stands in for.",
            label(binding),
            label(bridge)
        ),
        Advice::MatchSlf4j { binding, api, api_is_newer: true } => {
            format!("Replace {} with a binding for SLF4J 2, or {} with slf4j-api 1.7.", label(binding), label(api))
        }
        Advice::MatchSlf4j { binding, api, .. } => {
            format!("Replace {} with slf4j-api 2, or {} with a binding for SLF4J 1.7.", label(api), label(binding))
        }
        Advice::AddBinding => {
            "Add one binding, such as logback-classic, or slf4j-nop to log nothing on purpose.".into()
        }
        Advice::OrderFragments => {
            "Keep only one of these jars, or add an <absolute-ordering> to WEB-INF/web.xml.".into()
        }
        Advice::RegisterDriver { driver, or_move_to } => {
            let call = format!("Class.forName(\"{}\") before the first connection", dotted(world.class_name(*driver)));
            match *or_move_to {
                Some(loader) => format!("{} Or call {call}.", sentence(world, &Advice::Move(driver.root, loader))),
                None => format!("Call {call}, or name that class in the connection's settings."),
            }
        }
        Advice::UseScalaBuild { root, wanted, library } => {
            format!("Replace {} with {}, the build for the Scala of {}.", label(root), wanted.name, label(library))
        }
        Advice::AddNamedProvider { library: Some(library), .. } => format!("Add {library}, with its dependencies."),
        Advice::AddNamedProvider { asked, .. } => format!("Add the jar that provides {asked}, or correct that name."),
        Advice::AddImplementation(api) => match api.usual {
            Usual::Library([group, name, line]) => {
                format!("Add one, such as {group}:{name} ({line}), with its dependencies.")
            }
            Usual::OfTheDatabase => "Add the one for your database.".into(),
        },
        Advice::JoinModules([one, other]) => format!(
            "Take {} or {} off the module path: put it on the class path, \
             or merge it into the other with --patch-module.",
            label(one),
            label(other)
        ),

        Advice::RestoreOrUnsign(root) => {
            format!("Restore {}, or delete its META-INF/*.SF, *.RSA and *.DSA files.", label(root))
        }
        Advice::AskByDeclaredName(name) => {
            format!("Ask for {}, from the root in which that is its path.", dotted(name.as_str()))
        }
        Advice::LeaveJavaPackage(root) => format!("Move the class in {} to a package of your own.", label(root)),
        Advice::ReplaceDamaged(root) => format!("Replace {} with a sound copy.", label(root)),
        Advice::CorrectServiceFile { service, listed_in } => {
            format!("Correct {} in {}.", file_of(service.as_str()), label(listed_in))
        }
        Advice::JoinServiceFiles => "Join the service files in the build: Maven Shade's ServicesResourceTransformer, \
                                     or mergeServiceFiles() in Gradle Shadow."
            .into(),
        Advice::CorrectOption => "Correct that option or file.".into(),
        Advice::NameUsableMain(main) => format!("Name a class with a usable main method in {}.", main.named_by),
        Advice::CorrectRoot(root) => correct_root(world, *root),
        Advice::DoNotCountOn(root) => {
            format!("Do not count on those classes of {}; a later version of it may leave them out.", label(root))
        }

        Advice::LoadOnce(root) => format!(
            "Keep {}, and have one loader define it along with all that holds its objects: a cache, \
             a session, a mapper. With Spring Boot's restart loader, \
             list those jars as restart.include in META-INF/spring-devtools.properties.",
            label(root)
        ),
        Advice::CompareVersions => {
            "Compare these versions with a run that works. `classwalk check` lists what does not link.".into()
        }
        Advice::GiveWholeTrace => "Give explain the whole trace. Surefire keeps it in target/surefire-reports.".into(),
        Advice::ShipToTheReader => {
            "Give the JVM that reads the object the same jars as the one that wrote it. In Spark, \
             list them in --jars or spark.jars."
                .into()
        }
        Advice::LogClassLoads => "Run that JVM with -verbose:class, and give its log to `classwalk verify`.".into(),
        Advice::FindFirstFailure => {
            "Look further up the log for the first failure, often an ExceptionInInitializerError.".into()
        }
        Advice::ReadCausedBy => "Start from that exception: the last `Caused by` of the trace.".into(),
        Advice::ReadTheCast => "Look at the code that casts.".into(),
        Advice::PointAtTheJvm => {
            "Point classwalk at the JVM that threw it, with --pid or its whole command line.".into()
        }
    }
}
