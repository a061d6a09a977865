//! What a file's name says about it being an archive.

/// Zips that hold a Java library, application or plugin.
const JAVA_EXTENSIONS: [&str; 16] =
    ["jar", "war", "ear", "rar", "sar", "har", "par", "aar", "car", "kar", "nar", "esa", "eba", "hpi", "jpi", "nbm"];
const TAR_EXTENSIONS: [&str; 3] = ["tar", "tgz", "tzst"];
const UNSUPPORTED_EXTENSIONS: [&str; 6] = ["7z", "deb", "rpm", "tbz", "tbz2", "txz"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArchiveName {
    /// A jar, a WAR or the like.
    Java,
    Zip,
    Tar,
    /// A format that we do not read.
    Unsupported,
    /// An archive's name with one more extension: `a.tar.gz`, `a.jar.bak`, but also `a.jar.sha1`.
    Extended,
}

impl ArchiveName {
    /// `name` may have folders in front.
    pub fn of(name: &str) -> Option<Self> {
        Self::split(name).map(|(_, kind)| kind)
    }

    /// The name without its archive extension and what follows that, and what the extension says.
    pub fn split(name: &str) -> Option<(&str, Self)> {
        let (stem, extension) = name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'))?;
        // Beside `a.jar`, macOS keeps that file's attributes as `._a.jar`.
        if extension == "class" || stem.rsplit('/').next().is_some_and(|own| own.starts_with("._")) {
            return None;
        }
        Self::of_extension(extension.trim_end_matches('~')).map(|kind| (stem, kind)).or_else(|| {
            let (stem, inner) = stem.rsplit_once('.')?;
            Self::of_extension(inner).map(|_| (stem, Self::Extended))
        })
    }

    fn of_extension(extension: &str) -> Option<Self> {
        let is_in = |extensions: &[&str]| extensions.iter().any(|known| known.eq_ignore_ascii_case(extension));
        let kinds: [(&[&str], Self); 4] = [
            (&JAVA_EXTENSIONS, Self::Java),
            (&["zip"], Self::Zip),
            (&TAR_EXTENSIONS, Self::Tar),
            (&UNSUPPORTED_EXTENSIONS, Self::Unsupported),
        ];
        kinds.into_iter().find(|(extensions, _)| is_in(extensions)).map(|(_, kind)| kind)
    }
}

#[test]
fn an_archive_is_told_by_its_last_two_extensions() {
    for (name, expected) in [
        ("lib/a-1.0.JAR", Some(("lib/a-1.0", ArchiveName::Java))),
        ("git.hpi", Some(("git", ArchiveName::Java))),
        ("a-1.0.jar.bak", Some(("a-1.0", ArchiveName::Extended))),
        ("a.tar.gz", Some(("a", ArchiveName::Extended))),
        ("a.jar/notes.txt", None),
        ("a.jar/notes", None),
        ("lib/._a.jar", None),
        ("catalina.log.gz", None),
    ] {
        assert_eq!(ArchiveName::split(name), expected, "{name}");
    }
}
