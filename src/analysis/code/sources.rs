//! Finds the source file of a class: beside its jar, in the local Maven or Gradle cache, or in the JDK's `src.zip`.

use crate::facts::Artifact;
use crate::files::{Files, decode_text};
use crate::model::name::{package_of, simple_name};
use crate::model::{PathText, Source};
use crate::source::{Library, Listing, xml};
use crate::world::{Item, World};
use std::path::{Path, PathBuf};

pub struct SourceFile {
    pub archive: PathBuf,
    pub entry: String,
    pub text: String,
}

/// `file_name` is the one that the class file records, if it does.
pub fn source_of(world: &World, class: Item, file_name: Option<&str>) -> Option<SourceFile> {
    let name = world.class_name(class);
    let outermost = simple_name(name).split('$').next().unwrap_or_default();
    let file_name = file_name.map_or(format!("{outermost}.java"), str::to_owned);
    let wanted = Path::new(package_of(name)).join(&file_name).text().into_owned();
    let read = |library: &Library, archive: PathBuf| {
        let listing = library.files.is_file(&archive).then(|| library.list_jar(&archive).ok())??;
        let entry = entry_in(&listing, &wanted, &file_name)?;
        Some(SourceFile { archive, text: decode_text(&listing.read_named(&entry)?), entry })
    };
    // The target may be an image or another process's root, while the caches are the user's own.
    let (target, host) = (&world.index.library, Library::new(Files::default()));
    let beside = beside(world, class).into_iter().filter(|_| !target.is_captured());
    beside.filter_map(|archive| read(target, archive)).next().or_else(|| {
        let identity = world.identity(class.root);
        let libraries = [&identity.artifact].into_iter().chain(&identity.embedded);
        let mut archives = libraries.flat_map(|library| in_caches(&host.files, library, package_of(name)));
        archives.find_map(|archive| read(&host, archive))
    })
}

/// The JDK puts a module's name in front of the package. Kotlin and Scala need not keep a file in its package's folder.
fn entry_in(listing: &Listing, path: &str, file_name: &str) -> Option<String> {
    let only_one_ending = |ending: &str| {
        let ending = format!("/{ending}");
        let mut names = listing.ids().map(|id| listing.stored_name(id));
        let is_it = |name: &&str| name.ends_with(&ending) || **name == ending[1..];
        names.find(is_it).filter(|_| names.find(is_it).is_none()).map(str::to_owned)
    };
    let exact = listing.find(path).map(|_| path.to_owned());
    exact
        .or_else(|| only_one_ending(path))
        .or_else(|| only_one_ending(file_name).filter(|_| !file_name.ends_with(".java")))
}

fn beside(world: &World, class: Item) -> Vec<PathBuf> {
    let placed = &world.roots[class.root];
    match (&placed.root.source, &world.spec.jdk) {
        (_, Some(jdk)) if placed.in_jdk => ["lib/src.zip", "src.zip"].map(|path| jdk.home.join(path)).into(),
        (Source::Jar(path), _) => {
            let sources =
                |jar: &Path| Some(jar.with_file_name(format!("{}-sources.jar", jar.file_stem()?.to_string_lossy())));
            [sources(path), sources(&world.index.library.real_path(path))].into_iter().flatten().collect()
        }
        _ => Vec::new(),
    }
}

/// A jar that Gradle built does not name its group, so the beginnings of the class's package are tried.
fn in_caches(files: &Files, library: &Artifact, package: &str) -> Vec<PathBuf> {
    let Artifact { name, version: Some(version), group } = library else { return Vec::new() };
    let beginnings = package.match_indices('/').map(|(end, _)| &package[..end]).chain([package]);
    let groups =
        group.clone().map_or_else(|| beginnings.map(|start| start.replace('/', ".")).collect(), |group| vec![group]);
    let is_a_file_name =
        |part: &&String| !part.is_empty() && !part.starts_with('.') && !part.contains(['/', '\\', ':']);
    if ![name, version].iter().all(is_a_file_name) {
        return Vec::new();
    }
    let (file_name, mut archives) = (format!("{name}-{version}-sources.jar"), Vec::new());
    let (maven, gradle) = (maven_repository(files), gradle_cache());
    for group in groups.iter().filter(is_a_file_name) {
        let in_maven = maven.iter().map(|cache| cache.join(group.replace('.', "/")).join(name).join(version));
        // Gradle keeps each file in a folder that is named for its checksum.
        let in_gradle = gradle.iter().filter_map(|cache| files.list(&cache.join(group).join(name).join(version)).ok());
        archives.extend(in_maven.chain(in_gradle.flatten()).map(|folder| folder.join(&file_name)));
    }
    archives
}

fn maven_repository(files: &Files) -> Option<PathBuf> {
    let home = std::env::home_dir()?;
    let configured = files.text(&home.join(".m2/settings.xml")).ok().and_then(|settings| {
        let document = xml::parse(&settings).ok()?;
        let path = xml::text_at(document.root_element(), &["localRepository"])?;
        Some(PathBuf::from(path.replace("${user.home}", &home.text())))
    });
    Some(configured.unwrap_or_else(|| home.join(".m2/repository")))
}

fn gradle_cache() -> Option<PathBuf> {
    let home =
        std::env::var_os("GRADLE_USER_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".gradle")));
    Some(home?.join("caches/modules-2/files-2.1"))
}
