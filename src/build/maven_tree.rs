//! Reads what `dependency:tree -Dverbose` writes. Only its text form has the versions that lost.

use crate::model::{Choice, Coordinates, Dependency, DependencyId};
use oxc_index::IndexVec;

const INDENT: usize = 3;

/// Whether a library is on the class path if it has a given scope.
pub type ScopeFilter<'a> = &'a dyn Fn(&Coordinates, &str) -> bool;

/// The error is the line that is not understood.
pub fn parse<'t>(tree: &'t str, is_in_scope: ScopeFilter) -> Result<IndexVec<DependencyId, Dependency>, &'t str> {
    let mut dependencies = IndexVec::new();
    let mut lineage: Vec<DependencyId> = Vec::new();
    for line in tree.lines().skip(1).filter(|line| !line.trim().is_empty()) {
        let entry = line.trim_start_matches(['|', '+', '\\', '-', ' ']);
        let depth =
            ((line.len() - entry.len()) / INDENT).checked_sub(1).filter(|&depth| depth <= lineage.len()).ok_or(line)?;
        lineage.truncate(depth);
        lineage.push(dependencies.push(dependency(entry, lineage.last().copied(), is_in_scope).ok_or(line)?));
    }
    Ok(dependencies)
}

/// `group:name:type[:classifier]:version:scope` and remarks, all in brackets where Maven left it out.
fn dependency(entry: &str, parent: Option<DependencyId>, is_in_scope: ScopeFilter) -> Option<Dependency> {
    let (coordinates, remarks) = entry.split_once(' ').unwrap_or((entry, ""));
    let parts: Vec<&str> = coordinates.trim_matches(['(', ')']).split(':').collect();
    let [group, name, artifact_type, ref classifier @ .., version, scope] = parts[..] else { return None };
    let after = |words: &str| remarks.split_once(words)?.1.split([';', ')', ' ']).next();
    let used = after("omitted for conflict with ").unwrap_or(version);
    let managed_from = after("version managed from ");
    let library = Coordinates { group: group.to_owned(), name: name.to_owned(), version: used.to_owned() };
    Some(Dependency {
        parent,
        artifact_type: (artifact_type != "jar").then(|| artifact_type.to_owned()),
        classifier: classifier.first().map(|&word| word.to_owned()),
        lost: super::lost_version(managed_from.unwrap_or(version), used),
        choice: if managed_from.is_some() && version == used { Choice::Pinned } else { Choice::Mediated },
        is_repeat: entry.starts_with('('),
        is_in_scope: is_in_scope(&library, scope),
        library,
        ..Dependency::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_gives_its_parent_the_version_used_and_the_version_lost() {
        let tree = "a:shop:jar:1\r
+- a:billing:jar:2.4:compile\r
|  +- (g:guava:jar:32:compile - omitted for conflict with 18)\r
|  \\- n:epoll:jar:linux:4.1:runtime (version managed from 4.0; scope managed from compile)\r
+- g:guava:jar:18:compile (scope not updated to compile)\r
\\- j:junit:jar:4:test\r
   \\- (n:epoll:jar:linux:4.1:test - version managed from [4,5); omitted for duplicate)\r\n";
        let row = |found: &Dependency| {
            let Dependency { parent, library, lost, choice, is_repeat, is_in_scope, .. } = found;
            format!("{parent:?} {} {} {lost:?} {choice:?} {is_repeat} {is_in_scope}", library.name, library.version)
        };
        let expected = [
            "None billing 2.4 None Mediated false true",
            "Some(0) guava 18 Some(\"32\") Mediated true true",
            "Some(0) epoll 4.1 Some(\"4.0\") Pinned false true",
            "None guava 18 None Mediated false true",
            "None junit 4 None Mediated false false",
            "Some(4) epoll 4.1 None Pinned true false",
        ];
        let parse = |tree| parse(tree, &|_, scope| scope != "test");
        assert_eq!(parse(tree).unwrap()[DependencyId::from(2_usize)].classifier.as_deref(), Some("linux"));
        assert_eq!(parse(tree).unwrap().iter().map(row).collect::<Vec<_>>(), expected);
        assert_eq!(parse("a:shop:jar:1\n|  \\- a:b:jar:1:compile"), Err("|  \\- a:b:jar:1:compile"));
    }
}
