//! Which project a package belongs to, going by its name.

use super::frameworks::words::Word;
use super::name::package_of;

/// The part of a package, as `a/b`, that all packages of one project share: `org/apache/commons/io`, `okio`.
pub fn library_prefix(package: &str) -> &str {
    // Shading puts its own words in front of a whole package, as in `shop/shaded/org/acme`.
    let relocated = ["/org/", "/com/"].iter().filter_map(|start| package.find(start)).min();
    let mut end = relocated.map_or(0, |at| at + 1);
    let mut previous = "";
    for word in package[end..].split('/') {
        end += word.len() + 1;
        // After `commons`, `io` and `net` are names and not domains.
        if Word::of(word).names_a_project() || previous == "commons" {
            break;
        }
        previous = word;
    }
    &package[..(end - 1).min(package.len())]
}

/// True if two classes, named as `a/b/C`, belong to one project.
pub fn is_same_project(class: &str, other: &str) -> bool {
    library_prefix(package_of(class)) == library_prefix(package_of(other))
}

#[test]
fn a_librarys_prefix_ends_at_the_name_of_its_project() {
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
