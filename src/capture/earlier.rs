//! Converts a capture of format 1. That has no live state, and holds some text that the allow-list no longer allows.

use crate::model::{NoticeDetail, NoticeKind, Sensitive, Source, Spec};
use crate::source::CapturedHost;
use std::path::{Path, PathBuf};

/// That release quoted a word of a script between these.
const AROUND_A_SHELL_WORD: (&str, &str) = ("only running it would tell ", "; --pid shows the result");
/// And a whole option after this.
const BEFORE_AN_OPTION: &str = "Jetty's ";

/// Format 2 adds fields only at the ends of blocks, and fewer than these. Postcard encodes an empty list and a `None`
/// as a zero, and ignores what follows the last field.
pub const ADDED_FIELDS: [u8; 16] = [0; 16];

const WHAT_IT_LACKS: &str = "this capture is from an earlier release, so check misses some failures of lambdas, final \
    fields, native libraries, fat jars and version checks: capture the target again";

pub fn convert(spec: &mut Spec, host: &mut CapturedHost) {
    spec.pid = spec.title.strip_prefix("process ").and_then(|rest| rest.split(' ').next()?.parse().ok());
    for stored in &mut spec.notices {
        stored.what = NoticeDetail::Worded(notice(&stored.what.to_string()));
    }
    spec.notice(NoticeKind::file("capture").remark(NoticeDetail::Worded(WHAT_IT_LACKS.into())));
    rename_missing_roots(spec, host);
}

/// A notice is stored as its words.
fn notice(words: &str) -> String {
    let (before, after) = AROUND_A_SHELL_WORD;
    if let Some((start, rest)) = words.split_once(before)
        && let Some((word, end)) = rest.rsplit_once(after)
    {
        return format!("{start}{before}{}{after}{end}", Sensitive::from(word).expansions());
    }
    if let Some(option) = words.strip_prefix(BEFORE_AN_OPTION).and_then(|rest| rest.strip_suffix(" is not modelled")) {
        return format!("{BEFORE_AN_OPTION}{} is not modelled", Sensitive::from(option).option());
    }
    Sensitive::from(words).message().to_string()
}

/// Renames the missing roots that are a URL, or a piece of one, that was taken for a path.
fn rename_missing_roots(spec: &mut Spec, host: &mut CapturedHost) {
    for root in spec.loaders.iter_mut().flat_map(|loader| &mut loader.roots) {
        if let (Source::Jar(path) | Source::Folder(path), Some(Err(problem))) =
            (&root.source, host.listings.get(&root.source).cloned())
            && !problem.leaves_contents_unknown()
            && let Some(allowed) = without_credentials(path)
        {
            root.source = Source::Jar(allowed);
            host.listings.insert(root.source.clone(), Err(problem));
        }
    }
}

/// The capture does not tell which of the folders existed, so all is kept up to the first odd name.
fn without_credentials(path: &Path) -> Option<PathBuf> {
    let is_odd = |name: &str| name.contains([':', '@', '?']) || (name.starts_with('-') && name.contains('='));
    let odd = path.ancestors().filter(|above| above.file_name().is_some_and(|name| is_odd(&name.to_string_lossy())));
    let folder = odd.last()?.parent()?;
    let allowed = folder.join(&*Sensitive::from(path.strip_prefix(folder).ok()?.to_string_lossy()).location());
    (allowed != path).then_some(allowed)
}
