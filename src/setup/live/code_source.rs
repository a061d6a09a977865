//! The file that a class's code source names, in the spellings of the JDK, Tomcat, Spring Boot and Liberty.

use crate::files::normalize;
use crate::model::Source;
use crate::source::url;
use std::path::Path;

/// Schemes that only say how the file after them is opened.
const WRAPPERS: [&str; 5] = ["jar:", "nested:", "reference:", "war:", "wsjar:"];
/// Stands between an archive and a path in it.
const SEPARATOR: &str = "!/";

/// Takes a URL, or a plain path as a class-load log has it. `None` for a scheme that names no file.
pub fn to_source(location: &str, folder: &Path) -> Option<Source> {
    let mut rest = location;
    while let Some(inner) = WRAPPERS.iter().find_map(|wrapper| rest.strip_prefix(wrapper)) {
        rest = inner;
    }
    let is_wrapped = rest.len() < location.len();
    let path = match url::scheme(rest) {
        Some(scheme) if scheme.eq_ignore_ascii_case("file") => decoded(&rest["file:".len()..])?,
        Some(_) => return None,
        None if is_wrapped => decoded(rest)?,
        None if url::starts_with_drive(rest) => rest.replace('\\', "/"),
        None => rest.to_owned(),
    };
    // Tomcat writes `app.war*/`, and Spring Boot `app.jar/!`.
    let path = if is_wrapped { path.replacen("*/", SEPARATOR, 1).replacen("/!", SEPARATOR, 1) } else { path };
    let is_archive = |(file, _): &(&str, &str)| is_wrapped || Path::new(file).extension().is_some();
    let Some((archive, inner)) = path.split_once(SEPARATOR).filter(is_archive) else {
        let file = normalize(&folder.join(&path));
        return Some(if path.ends_with('/') { Source::Folder(file) } else { Source::Jar(file) });
    };
    let archive = normalize(&folder.join(archive));
    Some(match inner.trim_matches(['/', '!']) {
        "" => Source::Jar(archive),
        entry if entry.ends_with(".jar") || entry.ends_with(".zip") => Source::Nested { archive, entry: entry.into() },
        prefix => Source::Subtree { archive, prefix: format!("{prefix}/") },
    })
}

/// The path of a `file:` URL, from after the colon. `None` if it is on another host.
fn decoded(rest: &str) -> Option<String> {
    let rest = rest.strip_suffix("#runtime").unwrap_or(rest);
    let path = match rest.strip_prefix("//") {
        Some(with_host) => Some(with_host.trim_start_matches("localhost")).filter(|path| path.starts_with('/'))?,
        None => rest,
    };
    Some(url::without_slash_before_drive(&url::decode(path)).to_owned())
}

/// Some loaders give each class its own file as the code source. This leaves the folder of the class path.
pub fn without_class_file<'a>(location: &'a str, class: &str) -> &'a str {
    let folder = location.strip_suffix(".class").and_then(|stem| stem.strip_suffix(class));
    folder.filter(|folder| folder.ends_with('/')).unwrap_or(location)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_leads_to_its_file() {
        let nested = || Source::Nested { archive: "/a.jar".into(), entry: "lib/b.jar".into() };
        let classes = || Source::Subtree { archive: "/a.jar".into(), prefix: "BOOT-INF/classes/".into() };
        for (location, expected) in [
            ("file:/my%20lib/a.jar", Some(Source::Jar("/my lib/a.jar".into()))),
            ("file:///srv/classes/", Some(Source::Folder("/srv/classes".into()))),
            ("file:/odd!/a.jar", Some(Source::Jar("/odd!/a.jar".into()))),
            ("lib/100%25.jar", Some(Source::Jar("/cwd/lib/100%25.jar".into()))),
            ("jar:file:/a.jar!/", Some(Source::Jar("/a.jar".into()))),
            ("jar:file:/a.jar!/lib/b.jar!/", Some(nested())),
            ("jar:nested:/a.jar/!lib/b.jar!/", Some(nested())),
            ("jar:war:file:/a.jar*/lib/b.jar!/", Some(nested())),
            ("file:/a.jar!/BOOT-INF/classes!/", Some(classes())),
            ("jar:nested:/a.jar/!BOOT-INF/classes/!/", Some(classes())),
            ("file://elsewhere/a.jar", None),
            ("jar:bundle://47.0:0/!/", None),
            ("mvn:org.example/a/1.0", None),
        ] {
            assert_eq!(to_source(location, Path::new("/cwd")), expected, "{location}");
        }
    }

    #[test]
    fn a_class_file_stands_for_its_class_path_entry() {
        assert_eq!(without_class_file("file:/app/classes/a/B.class", "a/B"), "file:/app/classes/");
        assert_eq!(without_class_file("file:/app/classes/xa/B.class", "a/B"), "file:/app/classes/xa/B.class");
    }
}
