//! What a package's name tells of the project that it belongs to.

/// Words that many libraries share, and that therefore tell none apart.
pub const EMPTY_WORDS: [&str; 12] =
    ["org", "com", "net", "io", "de", "ch", "dev", "info", "java", "api", "lib", "impl"];
/// Makers of many unrelated libraries.
pub const UMBRELLAS: [&str; 18] = [
    "apache",
    "commons",
    "google",
    "eclipse",
    "springframework",
    "sun",
    "jboss",
    "codehaus",
    "github",
    "fasterxml",
    "glassfish",
    "javax",
    "jakarta",
    "squareup",
    "jetbrains",
    "oracle",
    "ibm",
    "microsoft",
];

/// The part of a package, as `a/b`, that one library's packages all share: `org/apache/commons/io`, `okio`.
pub fn library_prefix(package: &str) -> &str {
    // Shading puts its own words in front of a whole package, as in `shop/shaded/org/acme`.
    let relocated = ["/org/", "/com/"].iter().filter_map(|start| package.find(start)).min();
    let mut end = relocated.map_or(0, |at| at + 1);
    let mut before = "";
    for word in package[end..].split('/') {
        end += word.len() + 1;
        // After `commons`, `io` and `net` are names and no domains.
        let is_empty = EMPTY_WORDS.contains(&word) && before != "commons";
        before = word;
        if !is_empty && !UMBRELLAS.contains(&word) {
            break;
        }
    }
    &package[..(end - 1).min(package.len())]
}

#[test]
fn a_librarys_prefix_ends_at_its_first_word_of_its_own() {
    for (package, prefix) in [
        ("org/apache/commons/cli/help", "org/apache/commons/cli"),
        ("org/apache/commons/io/function", "org/apache/commons/io"),
        ("okio/internal", "okio"),
        ("shop/org/acme/io", "shop/org/acme"),
        ("org", "org"),
        ("", ""),
    ] {
        assert_eq!(library_prefix(package), prefix);
    }
}
