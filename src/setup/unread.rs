//! What the files did not tell a layout. It is said here, once, so that no layout can forget it.

use crate::files::Files;
use crate::model::{NoticeDetail, NoticeKind, Order, Spec};
use std::path::Path;

pub fn admit(files: &Files, spec: &mut Spec) {
    for root in spec.loaders.iter_mut().flat_map(|loader| &mut loader.roots) {
        if let Order::Directory(folder) = &root.order
            && !files.knows_order(folder)
        {
            root.order = Order::Unknown(folder.clone());
        }
    }
    for path in files.denied() {
        if !is_a_root(spec, &path) && !spec.notices.iter().any(|notice| notice.what.is_about_unreadable(&path)) {
            spec.notice(NoticeKind::file(&path).doubt(NoticeDetail::Denied(path)));
        }
    }
}

/// A root that cannot be read says so itself, and casts doubt only on the walks that reach it.
fn is_a_root(spec: &Spec, path: &Path) -> bool {
    let mut roots = spec.loaders.iter().flat_map(|loader| &loader.roots);
    roots.any(|root| root.source.path().is_some_and(|own| path.starts_with(own)))
}
