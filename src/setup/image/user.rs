//! The user that an image's JVM runs as, and the roots that this user may not read.

use crate::files::{Links, Permissions};
use crate::model::{Origin, PathText, Problem, ProblemKind, Source, Spec};
use crate::setup::host::Host;
use std::path::Path;

const READ: u32 = 0o4;
const SEARCH: u32 = 0o1;

struct User {
    id: u32,
    groups: Vec<u32>,
}

/// Gives a problem to each root that the user may not read. The JVM passes over such a root without a word.
pub fn mark_denied_roots(host: &Host, written: &str, spec: &mut Spec) {
    let Some(user) = User::resolve(host, written).filter(|user| user.id != 0) else { return };
    let roots = spec.loaders.iter_mut().flat_map(|loader| &mut loader.roots);
    for root in roots.filter(|root| root.problem.is_none() && root.why != Origin::Jdk) {
        if let Some(obstacle) = user.obstacle(host, &root.source) {
            let cause = format!("the image's user {written} may not read {obstacle}");
            root.problem = Some(Problem::new(ProblemKind::Skipped, cause));
        }
    }
}

impl User {
    /// As a container runtime does it. `None` for a name that the image does not define.
    fn resolve(host: &Host, written: &str) -> Option<Self> {
        let (name, group) = written.split_once(':').map_or((written, None), |(name, group)| (name, Some(group)));
        let [accounts, groups] =
            ["/etc/passwd", "/etc/group"].map(|file| host.text(Path::new(file)).unwrap_or_default());
        let account = row_of(&accounts, name);
        let id = name.parse().ok().or_else(|| account.as_ref()?[2].parse().ok())?;
        let groups = match (group, account) {
            (Some(group), _) => vec![group.parse().ok().or_else(|| row_of(&groups, group)?[2].parse().ok())?],
            (None, Some(account)) => {
                let joined = rows(&groups).filter(|group| group[3].split(',').any(|member| member == account[0]));
                joined.map(|group| group[2]).chain([account[3]]).filter_map(|id| id.parse().ok()).collect()
            }
            (None, None) => vec![0],
        };
        Some(Self { id, groups })
    }

    fn may(&self, action: u32, permissions: Permissions) -> bool {
        let granted = if permissions.user == self.id {
            permissions.mode >> 6
        } else if self.groups.contains(&permissions.group) {
            permissions.mode >> 3
        } else {
            permissions.mode
        };
        granted & action != 0
    }

    /// What keeps this user from a root, with its mode and owners.
    fn obstacle(&self, host: &Host, source: &Source) -> Option<String> {
        let path = host.disk().canonical(source.path()?);
        let denial = |path: &Path, action| {
            let permissions = host.disk().permissions_in_image(path).filter(|&found| !self.may(action, found))?;
            Some(format!("mode {:04o}, owner {}:{}", permissions.mode & 0o7777, permissions.user, permissions.group))
        };
        let mut folders = path.ancestors().filter(|folder| host.disk().is_folder(folder));
        if let Some((folder, why)) = folders.find_map(|folder| Some((folder, denial(folder, SEARCH)?))) {
            return Some(format!("the folder {} ({why})", folder.text()));
        }
        if !host.disk().is_folder(&path) {
            return denial(&path, READ).map(|why| format!("it ({why})"));
        }
        let files = host.descendants(&path, Links::Ignore);
        let classes = files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "class"));
        let denials: Vec<String> = classes.map(|class| denial(class, READ)).collect::<Option<_>>()?;
        denials.first().map(|why| format!("its class files ({why})"))
    }
}

/// The rows of `/etc/passwd` or `/etc/group`: a name, a password, a number, and a main group or the members.
fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().map(|line| line.split(':').collect::<Vec<_>>()).filter(|fields| fields.len() >= 4)
}

fn row_of<'a>(table: &'a str, name_or_number: &str) -> Option<Vec<&'a str>> {
    rows(table).find(|fields| fields[0] == name_or_number || fields[2] == name_or_number)
}
