//! An application image of `jpackage`: a launcher, its `.cfg` file, the application's jars and a Java runtime.

use crate::files::Files;
use crate::model::PathText;
use crate::setup::container::Container;
use crate::setup::error::{Part, SetupError};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::setup::launcher;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["jpackage"],
    is_at: |host, path| Image::at(host.disk(), path).is_some(),
    launch,
    loaders: None,
};

/// Where an image has its launchers, its `.cfg` files and its runtime: on Linux, Windows and macOS.
const LAYOUTS: [[&str; 3]; 3] = [
    ["bin", "lib/app", "lib/runtime"],
    ["", "app", "runtime"],
    ["Contents/MacOS", "Contents/app", "Contents/runtime/Contents/Home"],
];
const SECTION: &str = "[Application]";

/// One launcher of an image.
pub struct Image {
    top: PathBuf,
    app: PathBuf,
    runtime: PathBuf,
    settings: String,
}

impl Image {
    /// `path` is a launcher, or a whole image. That stands for the launcher of its own name, or else its first.
    pub fn at(disk: &Files, path: &Path) -> Option<Self> {
        LAYOUTS.iter().find_map(|[launchers, app, runtime]| {
            let is_whole = disk.is_folder(path);
            let top = if is_whole { path } else { path.ancestors().nth(Path::new(launchers).iter().count() + 1)? };
            let app = top.join(app);
            let own = app.join(format!("{}.cfg", file_name(path).trim_end_matches(".exe").trim_end_matches(".app")));
            let first = || disk.list(&app).ok()?.into_iter().filter(|file| file_name(file).ends_with(".cfg")).min();
            let file = if disk.is_file(&own) || !is_whole { own } else { first()? };
            let settings = disk.text(&file).ok().filter(|text| text.contains(SECTION))?;
            Some(Self { top: top.to_owned(), runtime: top.join(runtime), app, settings })
        })
    }

    fn values(&self, key: &str) -> Vec<String> {
        let values = self.settings.lines().filter_map(|line| line.trim().strip_prefix(key)?.strip_prefix('='));
        let (app, top) = (self.app.text(), self.top.text());
        values
            .map(|value| value.replace("$APPDIR\\", "$APPDIR/").replace("$APPDIR", &app).replace("$ROOTDIR", &top))
            .collect()
    }

    /// What the launcher passes to the JVM.
    pub fn arguments(&self) -> Option<Vec<String>> {
        let first = |key| self.values(key).into_iter().next();
        let mut arguments = self.values("java-options");
        let paths = [
            ("-cp", [self.values("app.mainjar"), self.values("app.classpath")].concat()),
            ("--module-path", self.values("app.modulepath")),
        ];
        for (option, path) in paths.into_iter().filter(|(_, path)| !path.is_empty()) {
            arguments.extend([option.to_owned(), path.join(&crate::setup::class_path::SEPARATOR.to_string())]);
        }
        arguments.extend(match (first("app.mainmodule"), first("app.mainclass")) {
            (Some(module), _) => vec!["-m".to_owned(), module],
            (None, Some(class)) => vec![class],
            (None, None) => vec!["-jar".to_owned(), first("app.mainjar")?],
        });
        Some(arguments)
    }
}

fn launch(host: &mut Host, path: &Path) -> Result<Launch, SetupError> {
    let lacks = || SetupError::Lacks { path: path.to_owned(), part: Part::KnownLauncher };
    let image = Image::at(host.disk(), path).ok_or_else(lacks)?;
    let runtime = image.values("app.runtime").pop().map_or(image.runtime.clone(), PathBuf::from);
    let runtime = Some(runtime).filter(|runtime| host.disk().is_folder(runtime));
    launcher::read_arguments(host, runtime, &image.arguments().ok_or_else(lacks)?)
}
