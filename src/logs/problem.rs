//! What an error's message says, in the wordings of HotSpot 8 to 25 and of OpenJ9.

use super::{JavaError, Member, NativeProblem, words};
use crate::classfile::MAJOR_OFFSET;
use crate::classfile::descriptor::class_in;

const UNINITIALIZED: &str = "Could not initialize class ";

/// Classes are written as `a/b/C`. Repeats of an error compare equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum LoggedProblem {
    Absent(String),
    /// The file holds a class of another name. JVMs differ on which of the two they give first.
    WrongName([String; 2]),
    /// Its static initializer failed earlier.
    Uninitialized(String),
    InitializerFailed,
    MissingMember(Member),
    Cast {
        object: String,
        target: String,
    },
    /// Two loaders disagree about this class.
    Contested(String),
    /// The JVM refused to take one type for another.
    NotAssignable {
        found: String,
        expected: String,
        /// The class that was being verified.
        user: Option<String>,
    },
    TooNew {
        class: String,
        /// The release that it needs, and the JVM's.
        releases: Option<[u16; 2]>,
    },
    /// A sealed or signed package, with dots.
    GuardedPackage(String),
    Service {
        service: String,
        detail: String,
    },
    /// Two modules hold this package, with dots.
    SplitPackage {
        package: String,
        modules: [String; 2],
    },
    /// One of the phrases that the scanner was given, and the word after it.
    Phrase {
        phrase: &'static str,
        next_word: String,
    },
    Encapsulated(Encapsulation),
    Native(NativeProblem),
    /// The manifest of some jar is not the one that was signed.
    StaleSignature,
    /// The start of a message that a summary cut short.
    CutShort(String),
    /// Any other message, up to its details in parentheses.
    Worded(String),
}

/// A package that reflection may not enter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Encapsulation {
    pub module: String,
    /// With dots.
    pub package: String,
    /// The module that tried. `None` for code on a class path.
    pub reader: Option<String>,
    /// False if it is enough to export the package.
    pub needs_opening: bool,
}

impl LoggedProblem {
    /// `None` if the message shows that loading has no part in it.
    pub(super) fn of(error: JavaError, message: &str) -> Option<Self> {
        use JavaError::*;
        if let Some(start) = message.strip_suffix("...") {
            return Some(Self::CutShort(start.to_owned()));
        }
        let worded = || Some(Self::Worded(message.split(" (").next().unwrap_or_default().to_owned()));
        match error {
            ClassNotFound | NoClassDefFound => absence(message),
            TypeNotPresent => after(message, "Type ").map(|class| Self::Absent(internal(class))),
            ExceptionInInitializer => Some(Self::InitializerFailed),
            NoSuchMethod => Member::method(message).map(Self::MissingMember).or_else(worded),
            NoSuchField => Member::field(message).map(Self::MissingMember),
            ClassCast => cast(message),
            Linkage => contested(message).or_else(worded),
            IncompatibleClassChange => not_implemented(message).or_else(worded),
            // Its details name two types, although it is a member that has changed.
            Verify if message.starts_with("Bad access to protected") => worded(),
            Verify => not_assignable(message).or_else(worded),
            UnsupportedClassVersion => too_new(message),
            Security => security(message),
            ServiceConfiguration => {
                let service = leading_class(message)?;
                Some(Self::Service { service, detail: message.to_owned() })
            }
            ModuleResolution | LayerInstantiation => split_package(message).or_else(worded),
            ModuleFind | Launcher => Some(Self::Worded(message.to_owned())),
            AbstractMethod | IllegalAccess | Instantiation | ClassFormat | ClassCircularity => worded(),
            LambdaConversion => worded(),
            UnsatisfiedLink => Some(Self::Native(NativeProblem::of(message))),
            InaccessibleObject | ReflectiveAccess => encapsulation(message).map(Self::Encapsulated),
        }
    }
}

/// Everything that could be a class, as `a/b/C`. A dotted word may end in a member's name.
pub fn classes_in(message: &str) -> Vec<String> {
    let forms = |word| [Some(word), str::rsplit_once(word, '.').map(|(class, _)| class)];
    words(message).flat_map(forms).flatten().map(internal).collect()
}

/// The loaders that a message names, in its order: by their names if they have any, else by their classes.
pub fn loaders_in(message: &str) -> Vec<String> {
    let named = |rest: &str| match rest.strip_prefix('\'') {
        Some(quoted) => quoted.split('\'').next().map(str::to_owned),
        None => {
            let word = words(rest.trim_start_matches("(instance of ")).next()?.split('@').next()?;
            word.contains(['.', '/']).then(|| word.replace('/', "."))
        }
    };
    message.split("loader ").skip(1).filter_map(named).collect()
}

fn internal(class: &str) -> String {
    class.replace('.', "/")
}

/// The word that follows `mark`.
pub(super) fn after<'a>(message: &'a str, mark: &str) -> Option<&'a str> {
    words(message.split_once(mark)?.1).next()
}

/// The class that `text` starts with, looking through arrays.
fn first_class(text: &str) -> Option<String> {
    let text = text.trim_start_matches("class ");
    let descriptor = text.split_whitespace().next()?.trim_matches('\'');
    class_in(descriptor).or_else(|| words(text).next()).map(internal)
}

/// Like `first_class`, but frameworks put a sentence in front of the name.
fn leading_class(message: &str) -> Option<String> {
    let first = first_class(message)?;
    let is_one_word = message.split_whitespace().nth(1).is_none_or(|second| second.starts_with(['(', '[']));
    if first.contains('/') || is_one_word || message.split(' ').next()?.ends_with(':') {
        return Some(first);
    }
    let is_a_class = |word: &&str| {
        let simple = word.rsplit(['.', '/']).next().unwrap_or_default();
        simple.len() < word.len() && !word.starts_with('/') && simple.starts_with(char::is_uppercase)
    };
    words(message).find(is_a_class).map(internal)
}

fn absence(message: &str) -> Option<LoggedProblem> {
    if let Some(class) = message.strip_prefix(UNINITIALIZED) {
        return first_class(class).map(LoggedProblem::Uninitialized);
    }
    // JBoss Modules names the class that it was defining first, and then the one that is missing.
    let unlinked = message.rsplit_once("): ").filter(|_| message.starts_with("Failed to link "));
    let class = leading_class(unlinked.map_or(message, |(_, missing)| missing))?;
    Some(if message.contains("(initialization failure)") {
        LoggedProblem::Uninitialized(class)
    } else if message.contains("(wrong name: ") {
        LoggedProblem::WrongName([class, internal(after(message, "(wrong name: ")?)])
    } else {
        LoggedProblem::Absent(class)
    })
}

fn cast(message: &str) -> Option<LoggedProblem> {
    let both_sides = message.split_once(" cannot be cast to ").or_else(|| message.split_once(" incompatible with "));
    let (object, target) = if let Some((before, target)) = both_sides {
        (before.rsplit(' ').next()?, target)
    } else if let Some((_, rest)) = message.split_once("Cannot cast ") {
        // Groovy puts the object's text first. SQL engines say the same of their own types.
        let (object, target) = rest.rsplit_once(" with class ").map_or(rest, |(_, class)| class).split_once(" to ")?;
        Some((object, target)).filter(|_| object.contains('.') || target.starts_with(object))?
    } else if let Some((_, rest)) = message.split_once("cannot assign instance of ") {
        (rest, rest.split_once(" of type ")?.1)
    } else {
        let (_, rest) = message.split_once("Can not set ")?;
        let (declared, field) = rest.split_once(" field ")?;
        (field.split_once(" to ")?.1, declared.rsplit(' ').next()?)
    };
    Some(LoggedProblem::Cast { object: first_class(object)?, target: first_class(target)? })
}

fn not_implemented(message: &str) -> Option<LoggedProblem> {
    let (found, expected) =
        message.strip_prefix("Class ")?.split_once(" does not implement the requested interface ")?;
    Some(LoggedProblem::NotAssignable { found: internal(found), expected: internal(expected), user: None })
}

fn contested(message: &str) -> Option<LoggedProblem> {
    let marks =
        ["for the type ", "for type ", "with name ", "to load abstract class ", "to load class ", "to load interface "];
    let class = marks.iter().find_map(|mark| after(message, mark))?;
    Some(LoggedProblem::Contested(internal(class)))
}

fn not_assignable(message: &str) -> Option<LoggedProblem> {
    let (before, expected) = message.split_once(" is not assignable to ")?;
    let (_, found) = before.rsplit_once("Type ")?;
    let located = || {
        let (_, location) = message.split_once("Location:")?;
        let method = location.split_whitespace().find(|word| word.contains('(') && word.contains('.'))?;
        method.split('.').next()
    };
    let user = located().or_else(|| after(message, "class=")).map(internal);
    Some(LoggedProblem::NotAssignable { found: first_class(found)?, expected: first_class(expected)?, user })
}

fn too_new(message: &str) -> Option<LoggedProblem> {
    let release_after = |marks: [&str; 2]| {
        let version = marks.iter().find_map(|mark| after(message, mark))?;
        version.split('.').next()?.parse::<u16>().ok()?.checked_sub(MAJOR_OFFSET)
    };
    let needed = release_after(["(class file version ", "bad major version "]);
    let supported = release_after(["versions up to ", "supported major version is "]);
    let previewing = || after(message, "Preview features are not enabled for ");
    let class = after(message, "class=").or_else(previewing).map(internal).or_else(|| leading_class(message))?;
    Some(LoggedProblem::TooNew { class, releases: needed.zip(supported).map(<[u16; 2]>::from) })
}

fn security(message: &str) -> Option<LoggedProblem> {
    if message.contains("sealing violation") {
        return after(message, "package ").map(|package| LoggedProblem::GuardedPackage(package.to_owned()));
    }
    if message.contains("'s signer information") {
        let (package, _) = after(message, "class ")?.rsplit_once('.')?;
        return Some(LoggedProblem::GuardedPackage(package.to_owned()));
    }
    if message.contains("signature file digest for Manifest main attributes") {
        return Some(LoggedProblem::StaleSignature);
    }
    let is_from_loading = message.contains("Prohibited package") || message.contains("digest");
    is_from_loading.then(|| LoggedProblem::Worded(message.to_owned()))
}

/// Takes `M does not "opens P" to unnamed module @1f` and `M does not export P to module R`.
fn encapsulation(message: &str) -> Option<Encapsulation> {
    let (before, rest) = message.rsplit_once(" does not ")?;
    let rest: Vec<&str> = words(rest).collect();
    let (verb, package, reader) = match rest[..] {
        [verb, package, "to", "module", reader, ..] => (verb, package, Some(reader.to_owned())),
        [verb, package, "to", "unnamed", ..] => (verb, package, None),
        _ => return None,
    };
    let needs_opening = verb.starts_with("open");
    let module = words(before).last().filter(|_| needs_opening || verb.starts_with("export"))?;
    Some(Encapsulation { module: module.to_owned(), package: package.to_owned(), reader, needs_opening })
}

/// The module system has five ways to say it.
fn split_package(message: &str) -> Option<LoggedProblem> {
    let all: Vec<&str> = words(message).collect();
    let (package, one, other) = match all[..] {
        ["Modules", one, "and", other, "export", "package", package, ..]
        | ["Module", one, "contains", "package", package, "module", other, ..]
        | ["Package", package, "in", "both", "module", one, "and", "module", other, ..]
        | ["Package", package, "in", "module", one, "is", "already", "in", "module", other, ..]
        | ["Module", _, "reads", "package", package, "from", "both", one, "and", other, ..] => (package, one, other),
        _ => return None,
    };
    let mut modules = [one, other].map(str::to_owned);
    modules.sort();
    Some(LoggedProblem::SplitPackage { package: package.to_owned(), modules })
}
