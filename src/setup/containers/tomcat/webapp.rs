//! The roots of one webapp's loader, in Tomcat's order.

use super::context::Context;
use super::deploy::{Deployment, Settings};
use super::server::Server;
use crate::model::{
    Extent, Feature, LayoutRule, LeftOut, Notice, NoticeDetail, NoticeKind, Opener, Order, Origin, PathText, Policy,
    Problem, ProblemCause, ProblemKind, Root, Setting, Source, Spec,
};
use crate::setup::config::xml::Element;
use crate::setup::host::{file_name, is_archive_name, unreadable};
use crate::setup::{class_path, descriptors};
use std::path::{Path, PathBuf};

const CLASSES: &str = "WEB-INF/classes";
const LIB: &str = "WEB-INF/lib";

/// What the resource sets contribute, each list in the order in which it is searched.
#[derive(Default)]
struct Parts {
    classes: Vec<Root>,
    /// Each with the name that it has in `WEB-INF/lib`.
    jars: Vec<(String, Root)>,
    ignored: Vec<Root>,
    notices: Vec<Notice>,
    follow_links: bool,
}

impl Server<'_> {
    pub fn add_webapp(&self, deployment: &Deployment, spec: &mut Spec) {
        let disk = self.host.disk();
        let folder = deployment.folder.clone().unwrap_or_default();
        let war = deployment.war.as_ref().filter(|war| !deployment.unpack_wars || !self.is_unpacked(war, &folder));
        let content = disk.canonical(war.unwrap_or(&folder));
        let context = self.context(deployment, &content);

        let resources = context.element("Resources").cloned().unwrap_or_default();
        let follow_links =
            resources.flag("allowLinking").or(context.flag("allowLinking").filter(|_| self.version.0 < 8));
        let mut parts =
            Parts { follow_links: follow_links == Some(true), notices: context.notices.clone(), ..Parts::default() };
        resources.all("PreResources").for_each(|set| self.add_set(set, &mut parts));
        if war.is_some() {
            let stays_packed = !deployment.unpack_wars || context.flag("unpackWAR") == Some(false);
            self.add_war(&content, stays_packed, &mut parts);
        } else if !self.host.is_absent(&content) {
            self.add_folder(&content, "", None, &mut parts);
        } else if !matches!(deployment.settings, Settings::Inside) {
            let what = NoticeDetail::Absent { setting: Setting::DocBase, path: content.text().into() };
            parts.notices.push(NoticeKind::option("docBase").fatal(what));
        }
        let before_jars = parts.classes.len();
        resources
            .all("JarResources")
            .chain(resources.all("PostResources"))
            .for_each(|set| self.add_set(set, &mut parts));

        let jars = self.usable_jars(&mut parts);
        let mut roots = std::mem::take(&mut parts.classes);
        roots.splice(before_jars..before_jars, jars);
        let mut roots: Vec<Root> = roots.into_iter().map(|root| root.opened_by(Opener::Container)).collect();
        let is_set = |flag| context.element("Loader").is_some_and(|loader| loader.flag(flag) == Some(true));
        let at = if is_set("searchVirtualFirst") || is_set("searchExternalFirst") { 0 } else { roots.len() };
        roots.splice(at..at, self.virtual_class_path(&context));

        let parent = if context.flag("privileged") == Some(true) { self.catalina } else { self.shared };
        let policy = Policy::Webapp { tomcat: self.version, delegate: context.delegates() };
        let name = format!("webapp:{}", deployment.name);
        let id = spec.add_loader(&name, parent, policy, roots);
        descriptors::add_named_classes(self.host, &content, id, spec);
        spec.off_path.extend(parts.ignored);
        for notice in parts.notices {
            spec.notice(notice.on(id).within(&name));
        }
    }

    /// Tomcat unpacks afresh when the WAR is not the one that its tracker records.
    fn is_unpacked(&self, war: &Path, folder: &Path) -> bool {
        let millis = |path: &Path| {
            Some(self.host.disk().modified(path)?.duration_since(std::time::UNIX_EPOCH).ok()?.as_millis())
        };
        let tracked = millis(&folder.join("META-INF/war-tracker")).filter(|_| self.version.0 >= 8);
        self.host.disk().is_folder(folder) && tracked.is_none_or(|tracked| Some(tracked) == millis(war))
    }

    fn add_set(&self, set: &Element, parts: &mut Parts) {
        let written = set.get("base").unwrap_or_default();
        let base = self.host.disk().canonical(&self.base.join(written));
        let inner = set.get("internalPath").unwrap_or_default().trim_matches('/');
        let mount = set.get("webAppMount").unwrap_or_default().trim_matches('/');
        let why = set.name.as_str();
        let kind = NoticeKind::option(why);
        if self.host.is_absent(&base) {
            let (setting, path) = (Setting::BaseOf(why.to_owned()), written.into());
            return parts.notices.push(match written.contains("${") {
                true => kind.doubt(NoticeDetail::UndefinedProperty { setting, entry: path }).limited_to(Extent::Path),
                false => kind.fatal(NoticeDetail::Absent { setting, path }),
            });
        }
        let not_modelled = |feature| kind.clone().doubt(NoticeDetail::NotModelled(feature)).limited_to(Extent::Path);
        let in_classes = below(mount, CLASSES);
        match set.get("className").unwrap_or_default().rsplit('.').next().unwrap_or_default() {
            "DirResourceSet" => {
                self.add_folder(&base.join(inner).components().collect::<PathBuf>(), mount, Some(why), parts)
            }
            "FileResourceSet" => match (below(mount, LIB), in_classes) {
                (Some(name), _) if name == file_name(&base) => {
                    parts.jars.push((name.into(), Root::new(Source::Jar(base), Origin::layout(why))))
                }
                (Some(name), _) => parts
                    .notices
                    .push(not_modelled(Feature::RenamedJar { jar: written.to_owned(), name: name.to_owned() })),
                (_, Some(at)) => parts.classes.push(Root::new(
                    Source::Mounted { path: base, at: at.into(), follow_links: true },
                    Origin::layout(why),
                )),
                _ => {}
            },
            "JarResourceSet" if below(CLASSES, mount).is_some() => {
                let prefix = [inner, below(CLASSES, mount).unwrap_or_default()].join("/").trim_matches('/').to_owned();
                let source = if prefix.is_empty() {
                    Source::Jar(base)
                } else {
                    Source::Subtree { archive: base, prefix: prefix + "/" }
                };
                parts.classes.push(Root::new(source, Origin::layout(why)));
            }
            "JarResourceSet" if in_classes.is_none() && below(LIB, mount).is_none() => {}
            other => parts
                .notices
                .push(not_modelled(Feature::ResourceSet { class: other.to_owned(), mount: mount.to_owned() })),
        }
    }

    /// A folder that is mounted at `mount`; the webapp's own is mounted at the top.
    fn add_folder(&self, folder: &Path, mount: &str, why: Option<&str>, parts: &mut Parts) {
        let disk = self.host.disk();
        let follow_links = parts.follow_links;
        let hidden = |path: &Path| {
            let is_linked =
                !follow_links && path.ancestors().take_while(|part| *part != folder).any(|part| disk.is_link(part));
            is_linked.then(|| Problem::new(ProblemKind::Skipped, ProblemCause::IgnoredLink))
        };
        // Where we may not look in, one root stands for all that it holds.
        if let Err(error) = disk.kind(&folder.join("WEB-INF/."))
            && crate::files::is_denied(&error)
        {
            let closed = Some(folder.join("WEB-INF")).filter(|inner| disk.exists(inner)).unwrap_or(folder.to_owned());
            let root =
                Root::new(Source::Folder(closed), Origin::Layout(why.map_or(LayoutRule::Webapp, LayoutRule::from)));
            return parts.classes.push(root.with_problem(error));
        }
        let inside = |rest: &str| if rest.is_empty() { folder.to_owned() } else { folder.join(rest) };
        let classes = match (below(CLASSES, mount), below(mount, CLASSES)) {
            (Some(rest), _) => Some((inside(rest), String::new())),
            (_, at) => at.map(|at| (folder.to_owned(), format!("{at}/"))),
        };
        if let Some((path, at)) = classes.filter(|(path, _)| !self.host.is_absent(path)) {
            let problem = hidden(&path);
            parts.classes.push(Root {
                problem,
                ..Root::new(Source::Mounted { path, at, follow_links }, Origin::layout(why.unwrap_or(CLASSES)))
            });
        }
        let Some(lib) = below(LIB, mount).map(inside) else { return };
        let unlistable = self.host.unlistable(&lib, Origin::layout(why.unwrap_or(LIB)));
        parts.jars.extend(unlistable.map(|root| (lib.text().into_owned(), root)));
        let mut files = self.host.children(&lib);
        let mut order = Order::Directory(lib.clone());
        if self.version.0 < 8 {
            files.sort();
            order = Order::Fixed;
        }
        for file in files {
            let name = file_name(&file);
            let root = Root::new(Source::Jar(file.clone()), Origin::layout(why.unwrap_or(LIB))).ordered(order.clone());
            if name.ends_with(".jar") && !disk.is_folder(&file) {
                parts.jars.push((name, Root { problem: hidden(&file), ..root }));
            } else if is_archive_name(&name) {
                let why = Origin::LeftOut(LeftOut::ByTomcat);
                parts.ignored.push(Root { why, ..root });
            }
        }
    }

    fn add_war(&self, war: &Path, stays_packed: bool, parts: &mut Parts) {
        let listing = match self.host.library.list_jar(war) {
            Ok(listing) => listing,
            Err(problem) => {
                if !self.host.is_denied(war) {
                    parts.notices.push(NoticeKind::archive(war).fatal(unreadable(war, problem)));
                }
                return parts.classes.push(Root::new(Source::Jar(war.to_owned()), Origin::Layout(LayoutRule::War)));
            }
        };
        let names = || listing.distinct().map(|id| listing.stored_name(id));
        if names().any(|name| below(name, CLASSES).is_some()) {
            parts.classes.push(Root::new(
                Source::Subtree { archive: war.to_owned(), prefix: format!("{CLASSES}/") },
                Origin::layout(CLASSES),
            ));
        }
        let is_jar = |name: &&str| below(name, LIB).is_some_and(|file| file.ends_with(".jar") && !file.contains('/'));
        let mut jars: Vec<&str> = names().filter(is_jar).collect();
        let mut order = Order::Fixed;
        if self.version.0 < 8 {
            jars.sort_unstable();
        } else if stays_packed {
            let entries = names().count();
            jars.sort_by_key(|name| hash_bucket(name, entries));
        } else {
            order = Order::Unknown(war.to_owned());
        }
        for name in jars {
            let root =
                Root::new(Source::Nested { archive: war.to_owned(), entry: name.to_owned() }, Origin::layout(LIB))
                    .ordered(order.clone());
            parts.jars.push((file_name(Path::new(name)), root));
        }
    }

    /// Of jars with one name only the first exists, and Tomcat 7 refuses the container's API.
    fn usable_jars(&self, parts: &mut Parts) -> Vec<Root> {
        let mut names = std::collections::HashSet::new();
        let mut roots = Vec::new();
        for (name, mut root) in std::mem::take(&mut parts.jars) {
            let holds_api = || {
                let has = |class| self.host.library.list(&root.source).is_ok_and(|jar| jar.find(class).is_some());
                ["javax/servlet/Servlet.class", "javax/el/Expression.class"].into_iter().any(has)
            };
            if !names.insert(name) {
                root.problem = Some(Problem::new(ProblemKind::Replaced, ProblemCause::EarlierNamesake));
            } else if self.version.0 < 8 && holds_api() {
                root.problem = Some(Problem::new(ProblemKind::Skipped, ProblemCause::HoldsServletApi));
            }
            roots.push(root);
        }
        roots
    }

    fn virtual_class_path(&self, context: &Context) -> Vec<Root> {
        let path =
            context.element("Loader").and_then(|loader| loader.get("virtualClasspath")).filter(|_| self.version.0 < 8);
        let of_entry = |entry: &str| {
            let mut roots =
                class_path::element_roots(self.host, &entry.trim().replace("*.jar", "*"), "virtualClasspath");
            roots.sort_by(|a, b| a.source.cmp(&b.source));
            roots.into_iter().map(|root| root.ordered(Order::Fixed))
        };
        path.into_iter()
            .flat_map(|path| path.split(';'))
            .filter(|entry| !entry.trim().is_empty())
            .flat_map(of_entry)
            .collect()
    }
}

/// The rest of `path`, if it is `folder` or lies in it.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() || folder.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A packed WAR's entries are listed from a Java `HashMap`.
fn hash_bucket(name: &str, entries: usize) -> usize {
    let hash = name.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let capacity = (entries * 4).div_ceil(3).next_power_of_two().max(16);
    (hash ^ (hash >> 16)) as usize & (capacity - 1)
}
