//! From whatever was typed or pasted to the words that name a class.

use regex_lite::Regex;
use std::sync::LazyLock;

/// The limit on the words of a query. The rest is ignored.
pub const MAX_WORDS: usize = 8;

/// Patterns for pasted text. In each, the first group is the name.
const SHAPES: [&str; 7] = [
    // A stack frame, with or without its loader and module.
    r"^(?:at\s+)?(?:[\w.@-]*/){0,2}([\w.$]+?)(?:\$\$Lambda.*|\.[\w$<>-]+)\((?:[\w$-]+\.\w+(?::\d+)?|Native Method|Unknown Source)\)",
    r"^import\s+static\s+([\w.$]+)\.[\w$*]+\s*;?$",
    r"^(?:import|package|new|extends|implements|at)\s+([\w.$]+)",
    // The message of an error, where the method follows its result's type.
    r"(?:Error|Exception): '?(?:[\w.$\[\]]+ )?([\w.$/]+)\(",
    r"(?:Error|Exception): (?:Could not initialize class |class )?([\w.$/]+)",
    r"^([\w./$]+)\.(?:java|scala|kt|groovy|class)(?::\d+)?$",
    r"^\[*L([\w/$.]+);$",
];

static PATTERNS: LazyLock<[Regex; 7]> = LazyLock::new(|| SHAPES.map(|shape| Regex::new(shape).expect("it is valid")));

pub fn words(text: &str) -> Vec<String> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || "\u{feff}\"'`".contains(letter));
    let name = PATTERNS.iter().find_map(|pattern| pattern.captures(text)?.get(1)).map_or(text, |name| name.as_str());
    // Parameters, type arguments and a member after a mark that no class's name has.
    let name = name.split(['(', '<', '#', '[']).next().unwrap_or(name);
    let name = name.split("::").next().unwrap_or(name);
    let word = |word: &str| word.trim_start_matches('@').trim_end_matches([';', ',', ':']).replace('*', "");
    name.split_whitespace().map(word).filter(|word| !word.is_empty()).take(MAX_WORDS).collect()
}

/// The class, where the word may be `Class.member`.
pub fn owner(word: &str) -> Option<&str> {
    let (owner, _) = word.rsplit_once('.')?;
    owner.rsplit(['.', '/']).next()?.starts_with(char::is_uppercase).then_some(owner)
}

#[cfg(test)]
mod tests {
    #[test]
    fn pasted_text_comes_to_the_class_in_it() {
        for (text, name) in [
            ("\tat a.b.C.run(C.java:12)", "a.b.C"),
            ("at java.base/java.lang.Thread.run(Thread.java:840) ~[?:?]", "java.lang.Thread"),
            ("at app//a.b.C.<init>(Unknown Source)", "a.b.C"),
            ("at a.b.C.$anonfun$run$1(C.scala:3)", "a.b.C"),
            ("a.b.C$$Lambda$12/0x0000.apply(Unknown Source)", "a.b.C"),
            ("import a.b.C;", "a.b.C"),
            ("import a.b.*;", "a.b."),
            ("import static a.b.C.*;", "a.b.C"),
            ("new C<>(1)", "C"),
            ("Map<String, C>", "Map"),
            ("C::run", "C"),
            ("a.b.C#run", "a.b.C"),
            ("\"a/b/C.class\"", "a/b/C"),
            ("[La/b/C;", "a/b/C"),
            ("C.java:12", "C"),
            ("Caused by: java.lang.ClassNotFoundException: a.b.C", "a.b.C"),
            ("java.lang.NoSuchMethodError: 'void a.b.C.run(int)'", "a.b.C.run"),
            ("  hadoop   conf ", "hadoop conf"),
        ] {
            assert_eq!(super::words(text).join(" "), name, "{text}");
        }
    }
}
