//! The lines that the sandbox understands. Names are not looked up here.

use super::SandboxError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Ask,
    Cast,
    Loader,
    Jar,
    Class,
    Interface,
    File,
    Move,
    Delete,
    Thread,
    Java,
    Again,
    Restart,
    Code,
    Undo,
    Save,
}

#[derive(Debug)]
pub struct Usage {
    pub(super) verb: Verb,
    /// The command's word, and then its arguments.
    pub form: &'static str,
    pub meaning: &'static str,
}

impl Usage {
    pub fn word(&self) -> &'static str {
        self.form.split(' ').next().unwrap_or_default()
    }
}

const fn usage(verb: Verb, form: &'static str, meaning: &'static str) -> Usage {
    Usage { verb, form, meaning }
}

/// The most used first.
pub static COMMANDS: [Usage; 16] = [
    usage(Verb::Ask, "ask LOADER [LOADER] NAME [?]", "load it; ? lets the room guess"),
    usage(Verb::Loader, "loader NAME [parent LOADER] [child-first]", "add or change a class loader"),
    usage(Verb::Jar, "jar NAME.jar in LOADER [first]", "add a jar to a loader"),
    usage(Verb::Class, "class NAME [extends|implements T] in JAR…", "create or copy a class"),
    usage(Verb::Move, "move CLASS|JAR [from JAR] to JAR|LOADER", "move a class or a jar"),
    usage(Verb::Delete, "delete CLASS|JAR|LOADER [from JAR]", "delete it"),
    usage(Verb::Cast, "cast LOADER CLASS to LOADER [TYPE] [?]", "cast an object across loaders"),
    usage(Verb::Thread, "thread NAME context LOADER", "set it; then: ask NAME CLASS"),
    usage(Verb::Again, "again [?]", "repeat the last ask or cast"),
    usage(Verb::Save, "save FILE", "save all steps as a lesson"),
    usage(Verb::Undo, "undo", "take back the last step"),
    usage(Verb::Interface, "interface NAME [extends T] in JAR…", "create an interface"),
    usage(Verb::File, "file PATH in JAR…", "create a resource"),
    usage(Verb::Java, "java 8|11|17|21|25", "switch the JDK"),
    usage(Verb::Restart, "restart", "start a new JVM"),
    usage(Verb::Code, "code", "show or hide the loader's code"),
];

pub fn usage_of(word: &str) -> Option<&'static Usage> {
    COMMANDS.iter().find(|usage| usage.word().eq_ignore_ascii_case(word))
}

/// The words that join a command's arguments. Nothing may be named like one.
pub const KEYWORDS: [&str; 11] =
    ["in", "to", "from", "first", "parent", "null", "child-first", "parent-first", "extends", "implements", "context"];

pub enum Instruction<'a> {
    Change(Change<'a>),
    Request(TypedRequest<'a>),
    Thread { name: &'a str, context: &'a str },
    Again,
    Code,
    Undo,
    Save,
}

/// A change to the files, the loaders or the JDK. Each starts a new JVM.
pub enum Change<'a> {
    Loader {
        name: &'a str,
        parent: Option<&'a str>,
        is_child_first: Option<bool>,
    },
    Jar {
        name: &'a str,
        loader: &'a str,
        is_first: bool,
    },
    /// `supertypes` is the rest of the declaration, such as `extends A implements B`.
    Class {
        name: &'a str,
        is_interface: bool,
        supertypes: Vec<&'a str>,
        places: Vec<&'a str>,
    },
    File {
        path: &'a str,
        places: Vec<&'a str>,
    },
    Move {
        name: &'a str,
        from: Option<&'a str>,
        to: &'a str,
        is_first: bool,
    },
    Delete {
        name: &'a str,
        from: Option<&'a str>,
    },
    Java(u16),
    Restart,
}

pub struct TypedRequest<'a> {
    /// A loader or a thread.
    pub from: &'a str,
    pub name: &'a str,
    pub versus: Option<&'a str>,
    pub cast_to: Option<&'a str>,
}

pub fn parse<'a>(words: &[&'a str]) -> Result<Instruction<'a>, SandboxError> {
    let first = words.first().copied().unwrap_or_default();
    let usage = usage_of(first).ok_or_else(|| SandboxError::UnknownCommand(first.to_owned()))?;
    // A name that starts with a capital is a class's, even if it is `Context` or `Parent`.
    let as_keyword = |word: &'a str| {
        let is_shouted = !word.contains(char::is_lowercase);
        KEYWORDS.into_iter().find(|keyword| is_shouted && keyword.eq_ignore_ascii_case(word)).unwrap_or(word)
    };
    let arguments = words[1..].iter().flat_map(|&word| word.split(',')).filter(|word| !word.is_empty());
    instruction(usage.verb, &arguments.map(as_keyword).collect::<Vec<_>>()).ok_or(SandboxError::Malformed(usage))
}

fn instruction<'a>(verb: Verb, arguments: &[&'a str]) -> Option<Instruction<'a>> {
    let request = |from, name, versus, cast_to| Instruction::Request(TypedRequest { from, name, versus, cast_to });
    Some(match (verb, arguments) {
        (Verb::Ask, &[from, name]) => request(from, name, None, None),
        (Verb::Ask, &[from, versus, name]) => request(from, name, Some(versus), None),
        (Verb::Cast, &[from, name, "to", versus]) => request(from, name, Some(versus), Some(name)),
        (Verb::Cast, &[from, name, "to", versus, wanted]) => request(from, name, Some(versus), Some(wanted)),
        (Verb::Thread, &[name, "context", context]) => Instruction::Thread { name, context },
        (Verb::Again, []) => Instruction::Again,
        (Verb::Code, []) => Instruction::Code,
        (Verb::Undo, []) => Instruction::Undo,
        (Verb::Save, [_, ..]) => Instruction::Save,
        _ => Instruction::Change(change(verb, arguments)?),
    })
}

fn change<'a>(verb: Verb, arguments: &[&'a str]) -> Option<Change<'a>> {
    let is_first = arguments.last() == Some(&"first") && matches!(verb, Verb::Jar | Verb::Move);
    Some(match (verb, &arguments[..arguments.len() - usize::from(is_first)]) {
        (Verb::Loader, &[name, ref settings @ ..]) => loader(name, settings)?,
        (Verb::Jar, &[name, "in", loader]) => Change::Jar { name, loader, is_first },
        (Verb::Class | Verb::Interface, &[name, ref rest @ ..]) => {
            let at = rest.iter().position(|word| *word == "in").filter(|at| at + 1 < rest.len())?;
            let (supertypes, places) = (rest[..at].to_vec(), rest[at + 1..].to_vec());
            let is_clause = |word: &&str| ["extends", "implements"].contains(word);
            if !supertypes.first().is_none_or(is_clause) || supertypes.last().is_some_and(is_clause) {
                return None;
            }
            Change::Class { name, is_interface: verb == Verb::Interface, supertypes, places }
        }
        (Verb::File, &[path, "in", ref places @ ..]) if !places.is_empty() => {
            Change::File { path, places: places.to_vec() }
        }
        (Verb::Move, &[name, "to", to]) => Change::Move { name, from: None, to, is_first },
        (Verb::Move, &[name, "from", from, "to", to]) => Change::Move { name, from: Some(from), to, is_first },
        (Verb::Delete, &[name]) => Change::Delete { name, from: None },
        (Verb::Delete, &[name, "from" | "in", from]) => Change::Delete { name, from: Some(from) },
        (Verb::Java, [release]) => Change::Java(release.parse().ok()?),
        (Verb::Restart, []) => Change::Restart,
        _ => return None,
    })
}

fn loader<'a>(name: &'a str, mut settings: &[&'a str]) -> Option<Change<'a>> {
    let (mut parent, mut is_child_first) = (None, None);
    loop {
        settings = match *settings {
            [] => return Some(Change::Loader { name, parent, is_child_first }),
            ["parent", named, ref rest @ ..] => {
                parent = Some(named);
                rest
            }
            [order @ ("child-first" | "parent-first"), ref rest @ ..] => {
                is_child_first = Some(order == "child-first");
                rest
            }
            _ => return None,
        }
    }
}
