//! Plexus Classworlds, which starts Maven: a configuration file describes its loaders, called realms.

use crate::model::{
    APP, Extent, Feature, FileError, FileFault, Import, LayoutRule, LoaderId, MainClass, NamedBy, Notice, NoticeDetail,
    NoticeKind, Order, Origin, PathText, Policy, Root, Spec,
};
use crate::setup::config::budget::Budget;
use crate::setup::config::properties::{self, Placeholders, Properties};
use crate::setup::container::{Container, Loaders};
use crate::setup::error::{Part, SetupError};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::source::url;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["plexus", "maven"],
    is_at: |host, home| launcher_jar(host, home).is_some() && configuration(host, home).is_some(),
    launch,
    loaders: Some(Loaders { is_main: |main| main == MAIN || main == "org/codehaus/classworlds/Launcher", add }),
};

const MAIN: &str = "org/codehaus/plexus/classworlds/launcher/Launcher";
const CONFIGURATION: &str = "classworlds.conf";

fn launcher_jar(host: &Host, home: &Path) -> Option<PathBuf> {
    let jars = ["boot", "core/boot", "lib"].iter().flat_map(|folder| host.sorted_children(&home.join(folder)));
    jars.into_iter().find(|jar| file_name(jar).starts_with("plexus-classworlds") && file_name(jar).ends_with(".jar"))
}

fn configuration(host: &Host, home: &Path) -> Option<PathBuf> {
    let places = ["bin/m2.conf", "conf/classworlds.conf", "bin/classworlds.conf", "etc/classworlds.conf"];
    places.iter().map(|place| home.join(place)).find(|file| host.disk().exists(file))
}

fn launch(host: &mut Host, home: &Path) -> Result<Launch, SetupError> {
    let lacks = |part| SetupError::Lacks { path: home.to_owned(), part };
    let home = host.disk().canonical(home);
    let jar = launcher_jar(host, &home).ok_or_else(|| lacks(Part::ClassworldsJar))?;
    let file = configuration(host, &home).ok_or_else(|| lacks(Part::ClassworldsConfiguration))?;
    let mut launch = Launch::of_roots(vec![Root::new(host.source(&jar), Origin::Layout(LayoutRule::StartScript))]);
    launch.main = Some(MainClass::new(MAIN, NamedBy::StartScript, APP));
    // Each product has its own name for its home, which its script defines.
    let text = host.text(&file).unwrap_or_default();
    let names = text.split("${").skip(1).filter_map(|rest| rest.split_once('}')).map(|(name, _)| name);
    for name in names.filter(|name| name.ends_with(".home") && !["java.home", "user.home"].contains(name)) {
        launch.properties.insert(name.to_owned(), home.text().into_owned());
    }
    if file.ends_with("m2.conf") {
        launch.properties.insert("maven.mainClass".into(), "org.apache.maven.cling.MavenCling".into());
        launch.apply_all(host, host.variable("MAVEN_OPTS"));
    }
    launch.properties.insert(CONFIGURATION.into(), file.text().into_owned());
    Ok(launch)
}

#[derive(Default)]
struct Realm {
    name: String,
    roots: Vec<Root>,
    /// What it imports, and from which realm.
    imports: Vec<(String, String)>,
    notices: Vec<Notice>,
}

struct Reader<'a> {
    host: &'a Host<'a>,
    properties: Properties,
    budget: Budget,
    /// In release 2.11 a name matches a pattern by its start or by its end, and not only by both.
    globs_loosely: bool,
    realms: Vec<Realm>,
    /// The class, and its realm.
    main: Option<(String, String)>,
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    spec.mark_platform(|_, root| root.source.file_name().contains("classworlds"));
    let Some(file) = launch.property(CONFIGURATION).map(|file| host.path(file)) else {
        spec.notice(
            NoticeKind::OwnLoaders
                .doubt(NoticeDetail::OwnLoaders("Plexus Classworlds".into()))
                .limited_to(Extent::Misses),
        );
        return Ok(());
    };
    let mut properties = launch.system_properties(host, spec.jdk.as_ref());
    properties.entry("basedir".into()).or_insert(host.folder.text().into_owned());
    let version = launch.root_starting("plexus-classworlds").and_then(|jar| host.header(&jar.source, "Bundle-Version"));
    let globs_loosely = version.is_some_and(|version| version.starts_with("2.11."));
    let mut reader =
        Reader { host, properties, budget: Budget::default(), globs_loosely, realms: Vec::new(), main: None };
    if let Err(error) = reader.read(&file) {
        spec.notice(error.fatal());
    }
    let mut realms = reader.realms;
    // The parent of `a.b` is `a`, wherever that is written.
    realms.sort_by_key(|realm| realm.name.matches('.').count());
    let first = spec.loaders.next_idx();
    realms.into_iter().for_each(|realm| add_realm(realm, spec));
    if let Some((class, loader)) = reader.main.and_then(|(class, realm)| Some((class, realm_named(spec, &realm)?))) {
        spec.mains.push(MainClass::new(&class, NamedBy::File(file_name(&file).to_string()), loader));
    }
    if first < spec.loaders.len() {
        spec.initiators = spec.loaders_from(first).collect();
    }
    let mut jars = spec.loaders.iter().flat_map(|loader| &loader.roots).map(|root| root.source.file_name());
    let maven = jars.find_map(|jar| Some(format!("Maven {}", jar.strip_prefix("maven-core-")?.strip_suffix(".jar")?)));
    spec.title = maven.unwrap_or("Plexus Classworlds".into());
    Ok(())
}

fn realm_named(spec: &Spec, name: &str) -> Option<LoaderId> {
    spec.loaders.position(|loader| loader.name.strip_prefix("realm:") == Some(name))
}

fn add_realm(mut realm: Realm, spec: &mut Spec) {
    let parent = realm.name.rsplit_once('.').and_then(|(parent, _)| realm_named(spec, parent)).unwrap_or(APP);
    // The longer name is tried first.
    realm.imports.sort_by(|one, other| other.0.cmp(&one.0));
    let mut imports = Vec::new();
    for (name, source) in realm.imports {
        match realm_named(spec, &source) {
            Some(from) => imports.push(Import { name: name.replace('.', "/"), from }),
            None => {
                let what = NoticeDetail::NotModelled(Feature::Named(format!("`import {name} from {source}`")));
                realm.notices.push(NoticeKind::option("import").doubt(what));
            }
        }
    }
    let loader = spec.add_loader(&format!("realm:{}", realm.name), parent, Policy::Realm { imports }, realm.roots);
    realm.notices.into_iter().for_each(|notice| spec.notice(notice.on(loader)));
}

impl Reader<'_> {
    fn read(&mut self, file: &Path) -> Result<(), FileError> {
        let text = self.host.text(file)?;
        for (line, number) in
            text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
        {
            let value_of = |name: &str| self.properties.get(name).cloned();
            let line = Placeholders::plain(&value_of).fill(line, &mut self.budget).map_err(|fault| fault.of(file))?;
            if self.apply(&line).is_none() {
                return Err(
                    FileFault::Malformed { line: Some(number), cause: "Unhandled configuration".into() }.of(file)
                );
            }
        }
        Ok(())
    }

    /// `None` for a line that the launcher refuses.
    fn apply(&mut self, line: &str) -> Option<()> {
        let two_parts =
            |rest: &str| rest.split_once(" from ").map(|(one, other)| (one.trim().to_owned(), other.trim().to_owned()));
        if let Some(name) = line.strip_prefix('[') {
            self.realms.push(Realm { name: name.split_once(']')?.0.to_owned(), ..Realm::default() });
            return Some(());
        }
        match line.split_once(char::is_whitespace)? {
            ("main", rest) => self.main = Some(two_parts(rest.strip_prefix("is")?)?),
            ("set", rest) => self.set(rest.trim()),
            ("import", rest) => self.realms.last_mut()?.imports.push(two_parts(rest)?),
            ("load", entry) => self.load(entry.trim(), true)?,
            ("optionally", entry) => self.load(entry.trim(), false)?,
            _ => return None,
        }
        Some(())
    }

    /// `NAME [using FILE] [default VALUE]`, for a property that is not set yet.
    fn set(&mut self, text: &str) {
        let (text, default) =
            text.split_once(" default ").map_or((text, None), |(text, default)| (text, Some(default.trim())));
        let (name, file) = text.split_once(" using ").map_or((text, None), |(name, file)| (name, Some(file.trim())));
        let in_file =
            file.and_then(|file| properties::read(self.host, &self.host.path(file)).ok()?.remove(name.trim()));
        if let Some(value) = in_file.or(default.map(str::to_owned)) {
            self.properties.entry(name.trim().to_owned()).or_insert(value);
        }
    }

    fn load(&mut self, entry: &str, is_required: bool) -> Option<()> {
        let (host, realm) = (self.host, self.realms.last_mut()?);
        let keyword = if is_required { "load" } else { "optionally" };
        let (path, why) = (host.path(entry), Origin::layout(keyword));
        let name = file_name(&path);
        let glob = name.split_once('*').zip(path.parent());
        let place = glob.map_or(path.as_path(), |(_, folder)| folder);
        if entry.contains("${") {
            let what = NoticeDetail::UndefinedProperty { setting: keyword.into(), entry: entry.into() };
            realm.notices.push(NoticeKind::option("load").doubt(what).limited_to(Extent::Path));
        } else if url::scheme(entry).is_some() {
            realm.roots.push(Root::new(url::to_source(entry, &host.folder), why));
        } else if host.is_absent(place) {
            let what = NoticeDetail::Absent { setting: "load".into(), path: place.text().into() };
            realm.notices.extend(is_required.then(|| NoticeKind::option("load").fatal(what)));
        } else if let Some(((prefix, suffix), folder)) = glob {
            let matches =
                |file: &PathBuf| match (file_name(file).starts_with(prefix), file_name(file).ends_with(suffix)) {
                    (true, true) => true,
                    (false, false) => false,
                    // What is neither a jar nor a folder adds nothing.
                    _ => self.globs_loosely && (host.disk().is_folder(file) || host.listing(file).is_ok()),
                };
            let root = |file: PathBuf| {
                Root::new(host.source_as_named(&file), why.clone()).ordered(Order::Directory(folder.to_owned()))
            };
            realm.roots.extend(
                host.children(folder).into_iter().filter(matches).map(root).chain(host.unlistable(folder, why.clone())),
            );
        } else {
            realm.roots.push(Root::new(host.source_as_named(&path), why));
        }
        Some(())
    }
}
