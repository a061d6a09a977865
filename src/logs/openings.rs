//! Finds where an error starts in a line: at a throwable's name, or at words that only an error has.

use super::{JavaError, Member};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::ops::Range;

#[derive(Debug, Clone, Copy)]
enum Mark {
    /// The end of a throwable's name.
    Suffix,
    CausedBy,
    /// Surefire's summary.
    Summary,
    /// A message of this error starts with the mark.
    Starts(JavaError),
    /// A message of this error has the mark after a class's name.
    FollowsClass(JavaError),
    /// The message comes right after the mark.
    Precedes(JavaError),
    /// Spring Boot's banner, whose next line is this.
    Announces(Announced),
    /// One of the caller's phrases.
    Phrase(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Announced {
    Caller,
    MissingMethod,
}

const MARKS: [(&str, Mark); 33] = [
    ("Exception", Mark::Suffix),
    ("Error", Mark::Suffix),
    ("Throwable", Mark::Suffix),
    ("Caused by: ", Mark::CausedBy),
    (" » ", Mark::Summary),
    ("attempt was made from the following location:", Mark::Announces(Announced::Caller)),
    ("The following method did not exist:", Mark::Announces(Announced::MissingMethod)),
    ("An attempt was made to call the method ", Mark::Precedes(JavaError::NoSuchMethod)),
    ("Could not find or load main class ", Mark::Precedes(JavaError::ClassNotFound)),
    ("Could not initialize class ", Mark::Starts(JavaError::NoClassDefFound)),
    ("Receiver class ", Mark::Starts(JavaError::AbstractMethod)),
    ("loader constraint violation", Mark::Starts(JavaError::Linkage)),
    ("Bad type on operand stack", Mark::Starts(JavaError::Verify)),
    ("Cannot cast ", Mark::Starts(JavaError::ClassCast)),
    ("cannot assign instance of ", Mark::Starts(JavaError::ClassCast)),
    ("Can not set ", Mark::Starts(JavaError::ClassCast)),
    (" cannot be cast to ", Mark::FollowsClass(JavaError::ClassCast)),
    (" does not have member field '", Mark::FollowsClass(JavaError::NoSuchField)),
    (" has been compiled by a more recent version", Mark::FollowsClass(JavaError::UnsupportedClassVersion)),
    (" tried to access ", Mark::FollowsClass(JavaError::IllegalAccess)),
    (" does not \"opens ", Mark::FollowsClass(JavaError::InaccessibleObject)),
    (" does not \"exports ", Mark::FollowsClass(JavaError::InaccessibleObject)),
    ("Invalid signature file digest for ", Mark::Starts(JavaError::Security)),
    ("Main method not found in class ", Mark::Starts(JavaError::Launcher)),
    ("Main method is not static in class ", Mark::Starts(JavaError::Launcher)),
    ("Main method must return a value of type void", Mark::Starts(JavaError::Launcher)),
    ("no non-private zero argument constructor found", Mark::Starts(JavaError::Launcher)),
    ("no main manifest attribute, in ", Mark::Starts(JavaError::Launcher)),
    ("Unable to access jarfile ", Mark::Starts(JavaError::Launcher)),
    ("Invalid or corrupt jarfile ", Mark::Starts(JavaError::Launcher)),
    ("error occurred while trying to open file ", Mark::Starts(JavaError::Launcher)),
    ("opening zip file or JAR manifest missing", Mark::Starts(JavaError::Launcher)),
    ("does not have a ModuleMainClass attribute", Mark::FollowsClass(JavaError::Launcher)),
];

/// What a line says of an error. It is empty for most lines.
#[derive(Debug, Default)]
pub struct Opening<'a> {
    /// The first throwable on the line by its simple name, and its message.
    pub thrown: Option<(&'a str, &'a str)>,
    /// The last loading error on the line, since wrappers repeat their cause's message.
    pub error: Option<(JavaError, &'a str)>,
    /// The first of the caller's phrases, the longest that starts there, and the text from there on.
    pub phrase: Option<(&'static str, &'a str)>,
    pub is_cause: bool,
    /// The text from the banner's words on, where it goes on in the same line.
    pub announced: Option<(Announced, &'a str)>,
}

pub struct Openings {
    finder: AhoCorasick,
    marks: Vec<Mark>,
}

impl Openings {
    pub fn new(phrases: impl Iterator<Item = &'static str>) -> Self {
        let all = MARKS.into_iter().chain(phrases.map(|phrase| (phrase, Mark::Phrase(phrase))));
        let (texts, marks): (Vec<&str>, Vec<Mark>) = all.unzip();
        let finder = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(texts);
        Self { finder: finder.expect("a few short phrases fit"), marks }
    }

    pub fn of<'a>(&self, line: &'a str) -> Opening<'a> {
        let mut opening = Opening::default();
        let mut implied = None;
        for found in self.finder.find_overlapping_iter(line) {
            let (from_mark, after_mark) = (&line[found.start()..], &line[found.end()..]);
            match self.marks[found.pattern()] {
                Mark::Suffix => {
                    let Some((name, message)) = throwable(line, found.range()) else { continue };
                    opening.thrown.get_or_insert((name, message));
                    opening.error = JavaError::named(name).map(|error| (error, message)).or(opening.error);
                }
                Mark::CausedBy => opening.is_cause = true,
                Mark::Summary => {
                    let (word, message) = after_mark.split_once(' ').unwrap_or((after_mark, ""));
                    implied = implied.or(JavaError::abbreviated(word).map(|error| (error, message)));
                }
                Mark::Starts(error) => implied = implied.or(Some((error, from_mark))),
                Mark::Precedes(error) => implied = implied.or(Some((error, after_mark))),
                Mark::FollowsClass(error) => {
                    let class = line[..found.start()].trim_end().rsplit(' ').next().unwrap_or_default();
                    let start = line[..found.start()].trim_end().len() - class.len();
                    implied = implied.or(class.contains(['.', '/']).then_some((error, &line[start..])));
                }
                Mark::Announces(what) => {
                    opening.announced.get_or_insert((what, after_mark));
                }
                Mark::Phrase(phrase) if opening.phrase.is_none_or(|(first, _)| phrase.starts_with(first)) => {
                    opening.phrase = Some((phrase, from_mark));
                }
                Mark::Phrase(_) => {}
            }
        }
        opening.error = opening.error.or(implied).or_else(|| bare_message(line));
        opening
    }
}

/// The simple name that ends at `suffix` and the message after it, if this is how a trace starts.
fn throwable(line: &str, suffix: Range<usize>) -> Option<(&str, &str)> {
    let rest = &line[suffix.end..];
    let message = if rest.trim().is_empty() { "" } else { rest.strip_prefix(':')? };
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_');
    let start = suffix.start - line.as_bytes()[..suffix.start].iter().rev().take_while(|byte| is_in_name(byte)).count();
    let is_a_word = start == suffix.start && !line[..start].ends_with('.');
    // `a/b/SomeException` is a message's subject.
    let is_a_path = line[..start].ends_with('/');
    (!is_a_word && !is_a_path).then(|| (&line[start..suffix.end], message.trim()))
}

/// Gradle prints a message without its throwable: `> 'void a.B.c()'`, `> a.B.c()V` or `> a/b/C`.
fn bare_message(line: &str) -> Option<(JavaError, &str)> {
    let line = line.trim();
    let quoted = memchr::memchr(b'>', line.as_bytes()).and_then(|at| line[at..].strip_prefix("> "));
    let message = quoted.or(line.starts_with('\'').then_some(line))?;
    let is_one_word = !message.contains(' ');
    let is_signature = if message.starts_with('\'') { message.ends_with(")'") } else { is_one_word };
    if is_signature && Member::method(message).is_some() {
        return Some((JavaError::NoSuchMethod, message));
    }
    let (package, simple) = message.rsplit_once('/')?;
    let is_package = package.starts_with(|letter: char| letter.is_ascii_lowercase()) && package.contains('/');
    let is_plain = message.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/$_".contains(&byte));
    let is_class = line.starts_with('>') && is_package && is_plain && simple.starts_with(char::is_uppercase);
    is_class.then_some((JavaError::NoClassDefFound, message))
}
