//! Libraries that are recognised by their packages and a few of their classes.

use crate::facts::Artifact;
use foldhash::HashMap;
use std::sync::LazyLock;

pub struct Known {
    /// With no version.
    pub artifact: Artifact,
    /// As `a/b`.
    pub package: String,
    /// Classes that mark it, named from `package` on. The first is the most telling.
    pub markers: Vec<String>,
}

pub static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let rows = include_str!("../../../assets/libraries.txt").lines();
    let rows = rows.filter(|row| !row.is_empty() && !row.starts_with('#'));
    rows.map(|row| parse(row).expect("a row has coordinates, a package and markers")).collect()
});

/// Those that have this package or one above it, the nearest first.
pub fn known_holders(package: &str) -> impl Iterator<Item = &'static Known> {
    static BY_PACKAGE: LazyLock<HashMap<&str, Vec<&Known>>> = LazyLock::new(|| {
        let mut by_package: HashMap<&str, Vec<&Known>> = HashMap::default();
        KNOWN.iter().for_each(|known| by_package.entry(&known.package).or_default().push(known));
        by_package
    });
    let tops = std::iter::successors(Some(package), |package| Some(package.rsplit_once('/')?.0));
    tops.filter_map(|top| BY_PACKAGE.get(top)).flatten().copied()
}

fn parse(row: &str) -> Option<Known> {
    let mut words = row.split_whitespace();
    let (group, name) = words.next()?.split_once(':')?;
    let package = words.next()?.replace('.', "/");
    let markers: Vec<String> = words.map(|class| class.replace('.', "/")).collect();
    let artifact = Artifact { group: Some(group.to_owned()), name: name.to_owned(), version: None };
    (markers.len() >= 2).then_some(Known { artifact, package, markers })
}
