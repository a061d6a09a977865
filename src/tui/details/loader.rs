//! The details of a loader.

use super::sheet::Text;
use super::{loaded, root};
use crate::analysis::check::Analysis;
use crate::model::{LoaderId, NoticeLevel, PathText};
use crate::report::class::fact;
use crate::report::{Line, count, tree};
use crate::tui::subject::Subject;
use crate::tui::widgets::Entry;
use crate::world::World;

/// The About tab of a loader. Problems come first, including those of its ancestors.
pub fn about(world: &World, id: LoaderId, analysis: Option<&Analysis>) -> Text {
    let loader = &world.loaders[id];
    let link = |label: &str, other: LoaderId| {
        Entry::linked(fact(label).accent(&world.loaders[other].name), Subject::Loader(other).into())
    };
    let mut text: Text = vec![Line::new().strong(&loader.name).beside(tree::loader_summary(world, id)).into()];
    let mut notices: Vec<_> = world.notices.iter().filter(|notice| world.descends_from(id, notice.loader)).collect();
    notices.sort_by_key(|notice| std::cmp::Reverse(notice.level));
    let (serious, remarks) = notices.split_at(notices.partition_point(|notice| notice.level > NoticeLevel::Remark));
    text.extend(serious.iter().map(|notice| tree::notice(notice).into()));
    text.extend(analysis.into_iter().flat_map(|analysis| root::blame(analysis, loader.roots.clone())));

    text.extend(loaded::of_loader(world, id));
    text.push(loader.parent.map_or(fact("parent").plain("none").into(), |parent| link("parent", parent)));
    text.push(fact("order").plain(tree::policy(&loader.policy)).into());
    text.push(fact("contains").plain(count(tree::class_count(world, id), "class")).into());
    let jdk = world.spec.jdk.as_ref().filter(|_| loader.parent.is_none());
    text.extend(jdk.map(|jdk| fact("JDK").plain(jdk.home.text()).into()));
    let children =
        world.loaders.indices().filter(|&other| world.loaders[other].parent == Some(id) && !world.is_server(other));
    text.extend(children.enumerate().map(|(at, child)| link(if at == 0 { "children" } else { "" }, child)));
    let suppliers = tree::suppliers(world, id).into_iter().enumerate();
    text.extend(suppliers.map(|(at, supplier)| link(if at == 0 { "sees" } else { "" }, supplier)));
    text.extend(remarks.iter().map(|notice| tree::notice(notice).into()));
    text
}
