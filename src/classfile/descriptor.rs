//! Converts between descriptors such as `(I)[Ljava/lang/String;` and Java's own syntax.

use crate::model::name::dotted;

const LONGEST_CLASS_NAME: usize = 250;
const PRIMITIVES: [(&str, &str); 9] = [
    ("B", "byte"),
    ("C", "char"),
    ("D", "double"),
    ("F", "float"),
    ("I", "int"),
    ("J", "long"),
    ("S", "short"),
    ("V", "void"),
    ("Z", "boolean"),
];

/// Each type in a descriptor, in order; a method's result comes last.
pub fn types(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(['(', ')']);
        let element = rest.trim_start_matches('[');
        let length = match element.chars().next()? {
            'L' => element.find(';')? + 1,
            other => other.len_utf8(),
        };
        let (first, others) = rest.split_at(rest.len() - element.len() + length);
        rest = others;
        Some(first)
    })
}

/// A method's result, or a field's type.
pub fn result_of(descriptor: &str) -> &str {
    memchr::memrchr(b')', descriptor.as_bytes()).map_or(descriptor, |at| &descriptor[at + 1..])
}

/// The class behind one type, looking through arrays.
pub fn class_in(one_type: &str) -> Option<&str> {
    one_type.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';')
}

/// Whether a string is written like `a.b.Name` or `a.b.Name$Inner`, and not like a property or a sentence.
pub fn reads_as_class_name(text: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$".contains(byte);
    if text.len() > LONGEST_CLASS_NAME
        || !text.first().is_some_and(u8::is_ascii_lowercase)
        || !text.iter().all(is_plain)
    {
        return false;
    }
    let mut parts = text.rsplit(|&byte| byte == b'.');
    let simple_name = parts.next().unwrap_or_default();
    simple_name.first().is_some_and(u8::is_ascii_uppercase)
        && (simple_name.len() < 5 || simple_name.iter().any(u8::is_ascii_lowercase))
        && parts.all(|package| package.first().is_some_and(u8::is_ascii_lowercase))
}

pub fn type_to_java(one_type: &str) -> String {
    let element = one_type.trim_start_matches('[');
    let primitive = PRIMITIVES.iter().find(|(letter, _)| *letter == element).map(|(_, name)| *name);
    dotted(primitive.or(class_in(element)).unwrap_or(element)) + &"[]".repeat(one_type.len() - element.len())
}

pub fn type_from_java(java: &str) -> String {
    let element = java.trim().trim_end_matches("[]");
    let arrays = "[".repeat(java.matches("[]").count());
    match PRIMITIVES.iter().find(|(_, name)| *name == element) {
        Some((letter, _)) => arrays + letter,
        None => format!("{arrays}L{};", element.replace('.', "/")),
    }
}

/// `int name` or `void name(int, long)`.
pub fn member_to_java(name: &str, descriptor: &str) -> String {
    let mut types: Vec<String> = types(descriptor).map(type_to_java).collect();
    let result = types.pop().unwrap_or_default();
    if descriptor.starts_with('(') {
        format!("{result} {name}({})", types.join(", "))
    } else {
        format!("{result} {name}")
    }
}

/// The name and the descriptor of what `member_to_java` writes.
pub fn member_from_java(java: &str) -> Option<(&str, String)> {
    let (result, rest) = java.trim().split_once(' ')?;
    let result = type_from_java(result);
    let Some((name, parameters)) = rest.split_once('(') else { return Some((rest.trim(), result)) };
    let parameters = parameters.strip_suffix(')')?.split(',').filter(|parameter| !parameter.trim().is_empty());
    Some((name.trim(), format!("({}){result}", parameters.map(type_from_java).collect::<String>())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_name_is_told_from_other_strings() {
        for (text, expected) in [
            ("org.h2.Driver", true),
            ("a.B$C", true),
            ("java.net.URL", true),
            ("server.port", false),
            ("log.MAX_SIZE", false),
            ("Driver", false),
            ("see a.B", false),
            ("a..B", false),
        ] {
            assert_eq!(reads_as_class_name(text.as_bytes()), expected, "{text}");
        }
    }

    #[test]
    fn members_convert_both_ways() {
        for (name, descriptor, java) in [
            ("run", "()V", "void run()"),
            ("join", "([[ILa/B$C;J)[Ljava/lang/String;", "java.lang.String[] join(int[][], a.B$C, long)"),
            ("size", "I", "int size"),
        ] {
            assert_eq!(member_to_java(name, descriptor), java);
            assert_eq!(member_from_java(java), Some((name, descriptor.to_owned())));
        }
    }
}
