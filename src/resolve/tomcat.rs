//! Tomcat's webapp loader.

use super::walker::Walker;
use super::{Action, Bar, Reason, Scope};
use crate::model::{APP, Kind, LoaderId, PLATFORM, TomcatVersion, tomcat};
use crate::world::Item;

/// Packages below Tomcat's own that a webapp may still load itself.
const NOT_FILTERED: [&str; 3] = ["org/apache/tomcat/jdbc/", "javax/servlet/jsp/jstl/", "jakarta/servlet/jsp/jstl/"];

impl Walker<'_> {
    /// Looks in Tomcat's own cache, which has only the classes that the webapp itself defined.
    pub fn check_own_cache(&mut self, loader: LoaderId) -> Option<Item> {
        if self.kind == Kind::Resource {
            return None;
        }
        let hit = self.remembered(loader).filter(|&item| self.world.loader_of(item) == loader);
        self.note(loader, || Action::OwnCache(hit));
        hit
    }

    pub fn webapp(&mut self, loader: LoaderId, tomcat: TomcatVersion, delegate: bool) -> Option<Item> {
        if self.kind == Kind::Class {
            let hit = self.jdk_class(tomcat);
            self.note(loader, || Action::Search(Scope::Jdk, hit));
            if hit.is_some() {
                return hit;
            }
            if tomcat.0 < 8 && barred_on_tomcat_7(self.path) {
                self.bar(loader, Bar::ContainerClass);
                return self.ask_parent(loader, || Reason::LastResort);
            }
        }
        let lists_parent_first =
            self.kind == Kind::Resource && self.is_collecting() && !is_since(tomcat, LISTS_OWN_FIRST);
        if delegate || lists_parent_first {
            return self.parent_first(loader, || Reason::DelegateFlag);
        }
        if let Some(prefix) = filtered_prefix(tomcat, self.path) {
            return self.parent_first(loader, || Reason::Listed(prefix));
        }
        self.note(loader, || Action::StayLocal);
        self.own_first(loader)
    }

    /// Looks for a class in the JDK. The JDK's tools are in the application loader, which only the oldest Tomcats ask
    /// here.
    fn jdk_class(&mut self, tomcat: TomcatVersion) -> Option<Item> {
        let asked = if tomcat <= (7, 0, 50) { APP } else { PLATFORM };
        self.quietly(|walker| walker.ask(asked)).filter(|&item| self.world.loader_of(item) <= asked)
    }
}

/// The first release with a change, on each line that was maintained when it was made.
type Since = [TomcatVersion; 3];
const LISTS_OWN_FIRST: Since = [(7, 0, 92), (8, 5, 35), (9, 0, 13)];
const FILTERS_ANNOTATIONS: Since = [(8, 5, 76), (9, 0, 59), (10, 0, 17)];

fn is_since(tomcat: TomcatVersion, since: Since) -> bool {
    since.iter().find(|first| first.0 == tomcat.0).map_or(tomcat > since[2], |&first| tomcat >= first)
}

/// The prefix that makes this name the container's.
fn filtered_prefix(tomcat: TomcatVersion, path: &str) -> Option<String> {
    if tomcat.0 < 8 || NOT_FILTERED.iter().any(|prefix| path.starts_with(prefix)) {
        return None;
    }
    let is_filtered = |package: &&str| !package.ends_with("/annotation/") || is_since(tomcat, FILTERS_ANNOTATIONS);
    let mut packages = tomcat::packages(tomcat).chain(["javax/websocket/"]).filter(is_filtered);
    packages.find(|package| path.starts_with(package)).map(str::to_owned)
}

fn barred_on_tomcat_7(class: &str) -> bool {
    ["java/", "javax/el", "javax/servlet/"].iter().any(|prefix| class.starts_with(prefix))
        && !class.starts_with("javax/servlet/jsp/jstl/")
}
