//! The sources that a jar's manifest adds with `Class-Path`.

use crate::model::{Opener, Origin, Root, Sensitive, Source};
use crate::source::{Listing, url};

#[derive(Default)]
pub struct Followed {
    pub roots: Vec<Root>,
    /// Entries on which JVM releases disagree with each other.
    pub unmodelled: Vec<Sensitive>,
}

pub fn follow_class_path(root: &Root, listing: &Listing) -> Followed {
    let mut followed = Followed::default();
    let opener = match root.opener {
        Opener::Url => Opener::Url,
        Opener::Boot | Opener::BootResources => Opener::BootResources,
        Opener::Container => return followed,
    };
    let (Source::Jar(jar), Some(class_path)) = (&root.source, listing.header("Class-Path")) else { return followed };
    let folder = jar.parent().unwrap_or(jar);
    let why = Origin::ClassPathOf(root.source.file_name());
    for entry in class_path.split_ascii_whitespace() {
        let foreign = url::scheme(entry).is_some_and(|scheme| !scheme.eq_ignore_ascii_case("file"));
        let bad_escape =
            entry.split('%').skip(1).any(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() < 2);
        if foreign || bad_escape {
            followed.unmodelled.push(entry.into());
        } else {
            // It goes wherever the jar that names it goes, so it shares that jar's kind of order.
            let named =
                Root::new(url::to_source(entry, folder), why.clone()).opened_by(opener).ordered(root.order.clone());
            followed.roots.push(Root { is_platform: root.is_platform, ..named });
        }
    }
    followed
}
