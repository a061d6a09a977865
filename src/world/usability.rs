//! Jars that we can list, but that a given JVM refuses or treats in ways that are not modelled.

use crate::model::{NoticeLevel, Opener, Problem, ProblemKind, Root, Sensitive};
use crate::source::{Listing, Oddity};

/// Why the JVM ignores the whole jar.
pub fn refusal(root: &Root, listing: &Listing, release: Option<u16>) -> Option<Problem> {
    if root.opener == Opener::Boot || !root.source.is_jar() {
        return None;
    }
    let oddities = listing.oddities.iter().filter_map(|oddity| match oddity {
        Oddity::Encrypted => Some((8, "an entry is encrypted".to_owned())),
        Oddity::UnknownCompression => Some((8, "an entry is neither stored nor deflated".to_owned())),
        Oddity::NameNotUtf8 => Some((11, "an entry's name is not UTF-8".to_owned())),
        Oddity::BadExtraField => Some((11, "an entry has a broken extra field".to_owned())),
        Oddity::CommentNotUtf8 => Some((21, "an entry's comment is not UTF-8".to_owned())),
        Oddity::TrailingJunk | Oddity::LastInATar => None,
    });
    let manifest = listing.manifest().and_then(|manifest| {
        let is_read_at_once =
            manifest.mentions_class_path || (manifest.mentions_class_path_loosely && release == Some(8));
        let since = if is_read_at_once { 8 } else { manifest.mentions_multi_release.then_some(11)? };
        Some((since, format!("its manifest is malformed: {}", manifest.malformed.as_ref()?)))
    });
    let (since, cause) =
        oddities.chain(manifest).filter(|(since, _)| release.is_none_or(|release| release >= *since)).min()?;
    Some(if root.opener == Opener::Container || (release.is_none() && since > 8) {
        Problem::unreadable(format!("Java {since} and later refuse to open it: {cause}"))
    } else {
        Problem::new(ProblemKind::Skipped, format!("the JVM skips it: {cause}"))
    })
}

pub fn caveats(root: &Root, listing: &Listing, release: Option<u16>) -> Vec<(NoticeLevel, String)> {
    let mut caveats: Vec<_> =
        listing.gaps.iter().map(|gap| (NoticeLevel::Remark, format!("partly unreadable: {gap}"))).collect();
    if listing.oddities.contains(&Oddity::LastInATar) {
        let text = "it is a tar, of which the JVM finds only the last jar; give it as the target to see all of it";
        caveats.push((NoticeLevel::Remark, text.into()));
    }
    if root.opener != Opener::Url || !root.source.is_jar() {
        return caveats;
    }
    let Some(manifest) = listing.manifest() else { return caveats };
    if let Some(cause) = &manifest.malformed {
        caveats.push((
            NoticeLevel::Remark,
            format!("its manifest is malformed ({cause}), so the JVM loads no packaged class from it"),
        ));
    }
    if let Some(line) = manifest.dropped_line.as_ref().filter(|line| affects_loading(line)) {
        let line = Sensitive::from(line).locations();
        caveats.push((
            NoticeLevel::Remark,
            format!("its manifest does not end in a line break, so the JVM drops `{line}`"),
        ));
    }
    if manifest.repeats_a_header && manifest.header("Class-Path").is_some() && release != Some(8) {
        let text = "its manifest has a Class-Path and repeats a header, which can move it to the end of the path; that is not modelled";
        caveats.push((NoticeLevel::Doubt, text.into()));
    }
    caveats
}

fn affects_loading(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["class-path", "main-class", "multi-release"].iter().any(|header| line.starts_with(header))
}
