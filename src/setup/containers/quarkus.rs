//! A Quarkus fast-jar, and products that are built as one, such as Keycloak.

use super::unmodelled;
use crate::model::{
    APP, FileFault, Kind, MainClass, ModuleSystem, NamedBy, Opener, Origin, Policy, Root, Route, RouteTarget, Routing,
    Spec, Via,
};
use crate::setup::container::{Container, Loaders};
use crate::setup::error::{Part, SetupError};
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const CONTAINER: Container = Container {
    names: &["quarkus"],
    is_at: |host, path| application_at(host, path).is_some(),
    launch,
    loaders: Some(Loaders { is_main: |main| main == MAIN, add }),
};

pub const LOADER: &str = "quarkus";
const MAIN: &str = "io/quarkus/bootstrap/runner/QuarkusEntryPoint";
const RUNNER: &str = "quarkus-run.jar";
/// The build writes the class path into this file.
const INDEX: &str = "quarkus/quarkus-application.dat";
const INDEX_START: [u8; 8] = [0xF0, 0x31, 0x54, 0x32, 0, 0, 0, 2];
/// A manifest's title, version and vendor, of the specification and of the implementation.
const MANIFEST_VALUES: usize = 6;

fn application_at(host: &Host, path: &Path) -> Option<PathBuf> {
    let is_one = |folder: &PathBuf| [RUNNER, INDEX].iter().all(|file| host.disk().is_file(&folder.join(file)));
    [path.to_owned(), path.join("quarkus-app"), path.join("lib")].into_iter().find(is_one)
}

fn launch(host: &mut Host, path: &Path) -> Result<Launch, SetupError> {
    let folder =
        application_at(host, path).ok_or(SetupError::Lacks { path: path.to_owned(), part: Part::KnownLauncher })?;
    let mut launch = Launch::of_roots(vec![Root::new(host.source(&folder.join(RUNNER)), Origin::given("-jar"))]);
    launch.main = Some(MainClass::new(MAIN, NamedBy::Header { header: "Main-Class".into(), jar: RUNNER.into() }, APP));
    Ok(launch)
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    // The class path has the runner, or else the jars in `lib/boot`.
    let mut above =
        launch.class_path.iter().filter_map(|root| root.source.path()).flat_map(|jar| jar.ancestors().take(4));
    let Some(folder) = above.find(|folder| host.disk().is_file(&folder.join(INDEX))) else {
        return unmodelled::add(host, launch, spec);
    };
    let file = folder.join(INDEX);
    let unknown = || FileFault::Malformed { line: None, cause: "its format is not known".into() }.of(&file);
    let index = match host.read(&file).and_then(|bytes| Index::parse(&bytes).ok_or_else(unknown)) {
        Ok(index) => index,
        Err(error) => {
            spec.notice(error.doubt().limited_to(crate::model::Extent::Misses));
            return unmodelled::add(host, launch, spec);
        }
    };
    spec.title = "Quarkus".into();
    spec.mark_platform(|loader, root| loader == APP && root.why != Origin::Agent);
    let root = |jar: &String| {
        Root::new(host.source_as_named(&folder.join(jar)), Origin::layout("quarkus-application.dat"))
            .opened_by(Opener::Container)
    };
    let routing = Routing::new(ModuleSystem::Quarkus, routes(&APP, index.parent_first));
    let loader = spec.add_loader(LOADER, APP, Policy::Graph(Arc::new(routing)), index.jars.iter().map(root).collect());
    spec.mains.push(MainClass::new(&index.main, NamedBy::File(INDEX.into()), loader));
    spec.initiators = vec![loader];
    Ok(())
}

/// The order of the runner's loader. `parent_first` has packages, with dots.
pub fn routes<L: Clone>(parent: &L, parent_first: Vec<String>) -> Vec<Route<L>> {
    let to_parent = |via| Route::new(RouteTarget::Loader(parent.clone()), via);
    vec![
        to_parent(Via::Parent).only_for(Kind::Resource),
        to_parent(Via::BootDelegation).for_prefix("java/").only_for(Kind::Class).finally(),
        to_parent(Via::BootDelegation).for_packages(parent_first.iter().map(|package| package.replace('.', "/"))),
        Route::own(),
        to_parent(Via::Parent),
    ]
}

struct Index {
    main: String,
    /// In the order of the search, which starts with the transformed and the generated classes.
    jars: Vec<String>,
    parent_first: Vec<String>,
}

impl Index {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut input = DataInput(bytes.strip_prefix(&INDEX_START)?);
        let main = input.text()?;
        let jars = input.list(|input| {
            let path = input.text()?;
            if input.flag()? {
                for _ in 0..MANIFEST_VALUES {
                    if input.flag()? {
                        input.text()?;
                    }
                }
            }
            let _folders = input.list(DataInput::text)?;
            Some(path)
        })?;
        Some(Self { main, jars, parent_first: input.list(DataInput::text)? })
    }
}

/// What is left of the bytes that a `java.io.DataOutput` wrote.
struct DataInput<'a>(&'a [u8]);

impl DataInput<'_> {
    fn flag(&mut self) -> Option<bool> {
        Some(*self.0.split_off_first()? != 0)
    }

    fn length(&mut self) -> Option<usize> {
        Some(u16::from_be_bytes(self.0.split_off(..2)?.try_into().ok()?).into())
    }

    fn text(&mut self) -> Option<String> {
        let length = self.length()?;
        Some(cesu8::from_java_cesu8(self.0.split_off(..length)?).ok()?.into_owned())
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.length()?).map(|_| item(self)).collect()
    }
}
