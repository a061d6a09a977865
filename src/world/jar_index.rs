//! `META-INF/INDEX.LIST`, which Java 8 to 17 follow in place of a jar's `Class-Path`.
//!
//! That is not modelled. So each loader gets one doubt, about the few names that its indexes could redirect.

use super::{RootId, World};
use crate::model::{Extent, LoaderId, Notice, NoticeDetail, NoticeKind, Opener, Origin, Source};

const INDEX: &str = "META-INF/INDEX.LIST";
/// The first release that ignores it.
const IGNORED_SINCE: u16 = 18;

/// The lookups that one `INDEX.LIST` could change.
#[derive(Default)]
struct Detour {
    /// The packages, and the files outside any, that it looks for in other jars.
    packages: Vec<String>,
    /// The jars that may be searched at another time, or never.
    sources: Vec<Source>,
}

pub fn doubts(world: &World) -> Vec<Notice> {
    let is_followed = world.release().is_none_or(|release| release < IGNORED_SINCE);
    world.loaders.indices().filter(|_| is_followed).filter_map(|loader| doubt(world, loader)).collect()
}

fn doubt(world: &World, loader: LoaderId) -> Option<Notice> {
    let (mut jars, mut all) = (Vec::new(), Detour::default());
    for root in world.loaders[loader].roots.clone() {
        if let Some(own) = detour(world, root).filter(|own| !own.sources.is_empty()) {
            jars.push(world.roots[root].label.clone());
            all.packages.extend(own.packages);
            all.sources.extend(own.sources);
        }
    }
    let notice = NoticeKind::archive(jars.first()?).doubt(NoticeDetail::JarIndexes(jars));
    Some(notice.on(loader).limited_to(Extent::Names { packages: all.packages, sources: all.sources }))
}

/// What a jar's `INDEX.LIST` could change. Build tools often write an index of the jar alone, which changes nothing.
fn detour(world: &World, root: RootId) -> Option<Detour> {
    let placed = &world.roots[root];
    let listing =
        placed.listing.as_ref().filter(|_| placed.root.opener == Opener::Url && placed.root.source.is_jar())?;
    let index = listing.read_named(INDEX)?;
    let (library, folder) = (&world.index.library, placed.root.source.path()?.parent()?);
    let own_name = placed.root.source.file_name();
    let (mut detour, mut is_in_another_jar) = (Detour::default(), false);
    for line in String::from_utf8_lossy(&index).lines().filter(|line| !line.is_empty()) {
        if own_name == line {
            is_in_another_jar = false;
        } else if line.ends_with(".jar") {
            let jar = library.real_path(&folder.join(line));
            // A capture keeps only the jars that exist.
            let exists = listing.captured().is_some() || library.files.exists(&jar);
            is_in_another_jar = exists && Some(&*jar) != placed.root.source.path();
            detour.sources.extend(is_in_another_jar.then_some(Source::Jar(jar)));
        } else if is_in_another_jar {
            detour.packages.push(line.to_owned());
        }
    }
    if listing.header("Class-Path").is_some() {
        let later = &world.roots[root + 1..world.loaders[placed.loader].roots.end];
        let brought_in = later.iter().take_while(|later| matches!(later.root.why, Origin::ClassPathOf(_)));
        detour.sources.extend(brought_in.filter(|later| !later.is_missing()).map(|later| later.root.source.clone()));
    }
    Some(detour)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Files;
    use crate::setup::{JdkChoice, Request, Target};
    use crate::source::Library;
    use std::sync::Arc;

    #[test]
    fn a_jar_that_an_index_names_is_looked_for_in_the_processs_root() {
        let scenario = "jar lib/a.jar\n file META-INF/INDEX.LIST\n  | b.jar\njar lib/b.jar\n class b.B";
        let container = tempfile::tempdir().unwrap();
        std::fs::create_dir(container.path().join("lib")).unwrap();
        let target = Target::ClassPath("/lib/a.jar".into());
        let request = Request { target, jdk: JdkChoice::None, folder: "/lib".into(), ..Request::default() };
        let mut counts = Vec::new();
        for file in crate::scenario::build(scenario).unwrap() {
            std::fs::write(container.path().join(file.path), file.bytes).unwrap();
            let library = Arc::new(Library::new(Files::rooted_at(container.path().to_owned())));
            counts.push(doubts(&World::load(&request, &library).unwrap()).len());
        }
        assert_eq!(counts, [0, 1], "without b.jar, then with it");
    }
}
