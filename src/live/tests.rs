//! The reader of a JVM's memory, on a synthetic JVM that changes, exits or is damaged.

use crate::internals::live::{
    self, Block, DAMAGE_SIZE, Image, LoaderIdentity, Memory, ReadError, Skipped, Snapshot, Synthetic,
};
use std::cell::Cell;
use std::time::Duration;

const APP: &str = "\
app: java.net.URLClassLoader under bootstrap, [\"file:/app.jar\"]
  app.Main from file:/app.jar, Initialized
  app.PluginLoader from file:/app.jar, Initialized
";
const PLUGIN: &str = "\
plugin: app.PluginLoader under app, [\"file:/plugin.jar\"]
  plugin.Entry from file:/plugin.jar, Loaded
  plugin.Broken from file:/plugin.jar, Failed
";

/// The loaders other than the bootstrap loader, with their classes.
fn describe(snapshot: &Snapshot<()>) -> String {
    live::check_structure(snapshot);
    let name_of = |identity: LoaderIdentity| {
        let loader = snapshot.loaders.iter().find(|loader| loader.identity == identity).unwrap();
        loader.name.as_deref().unwrap_or("bootstrap")
    };
    let mut text = String::new();
    for loader in &snapshot.loaders[1..] {
        let (name, parent) = (name_of(loader.identity), name_of(loader.parent.unwrap()));
        text +=
            &format!("{name}: {} under {parent}, {:?}\n", loader.class_name().unwrap(), loader.urls.as_ref().unwrap());
        for class in snapshot.classes.iter().filter(|class| class.loader == loader.identity) {
            text += &format!("  {} from {}, {:?}\n", class.name, class.code_source.as_deref().unwrap(), class.state);
        }
    }
    text
}

/// A process that goes through stages. Its time advances with each block that is read, and with each wait.
struct Changing<'a> {
    /// Each image, with the time at which it starts. `None` is the exit.
    stages: Vec<(usize, Option<&'a Image>)>,
    time: Cell<usize>,
    has_noticed_exit: Cell<bool>,
}

impl<'a> Changing<'a> {
    fn new(stages: &[(usize, Option<&'a Image>)]) -> Self {
        Self { stages: stages.to_vec(), time: Cell::new(0), has_noticed_exit: Cell::new(false) }
    }

    fn read(&self) -> Result<Snapshot<()>, ReadError> {
        live::read_memory(self, self.stages[0].1.unwrap().library, live::Request::default(), &|_| ())
    }
}

impl Memory for Changing<'_> {
    fn read_block(&self, address: u64, block: &mut Block) -> bool {
        let now = self.time.replace(self.time.get() + 1);
        let (_, image) = self.stages.iter().rfind(|(start, _)| *start <= now).unwrap();
        self.has_noticed_exit.set(image.is_none());
        image.is_some_and(|image| image.read_block(address, block))
    }

    fn wait(&self, _: Duration) {
        self.time.set(self.time.get() + 1);
    }

    fn is_gone(&self) -> bool {
        self.has_noticed_exit.get()
    }
}

/// Each time at which an undisturbed read fetches a block.
fn moments(image: &Image) -> std::ops::Range<usize> {
    let process = Changing::new(&[(0, Some(image))]);
    process.read().unwrap();
    1..process.time.get()
}

#[test]
fn an_idle_jvm_is_read_whole() {
    let snapshot = Synthetic::default().image.read(|_| ()).unwrap();
    assert_eq!(describe(&snapshot), [APP, PLUGIN].concat());
    assert_eq!(snapshot.skipped, Skipped::default());
    let [_, app, plugin] = &snapshot.loaders[..] else { panic!("three loaders") };
    assert_eq!([app.overrides_load_class(), plugin.overrides_load_class()], [false, true]);
    assert_eq!(plugin.requested_names, Some(vec!["java.lang.Object".into()]));
    assert_eq!(snapshot.threads, [live::Thread { name: "worker".into(), context_loader: plugin.identity }]);
    let object = &snapshot.classes[0];
    assert_eq!((&*object.name, object.module.as_deref()), ("java.lang.Object", Some("java.base")));
    assert_eq!((snapshot.vm.release, snapshot.vm.options), (17, vec!["-Xmx1m".to_owned()]));
}

#[test]
fn a_half_moved_heap_is_never_believed_whenever_the_pause_falls() {
    let before = Synthetic::default().image;
    let during = Synthetic::default().half_moved().with_collector(1, true).image;
    let after = Synthetic::default().with_collector(1, false).image;
    let misleading = Synthetic::default().half_moved().image.read(|_| ()).unwrap();
    assert!(describe(&misleading).contains("plugin.Entry from file:/app.jar"), "only the pause gives it away");
    for start in moments(&before) {
        for length in [4, 150] {
            let process = Changing::new(&[(0, Some(&before)), (start, Some(&during)), (start + length, Some(&after))]);
            assert_eq!(describe(&process.read().unwrap()), [APP, PLUGIN].concat(), "a pause of {length} at {start}");
        }
    }
}

#[test]
fn a_loader_that_is_unloaded_during_a_read_is_whole_or_absent() {
    let (before, after) = (Synthetic::default().image, Synthetic::default().without_plugin().image);
    let mut outcomes = Vec::new();
    for moment in moments(&before) {
        let snapshot = Changing::new(&[(0, Some(&before)), (moment, Some(&after))]).read().unwrap();
        assert_eq!((snapshot.skipped.loaders, snapshot.skipped.classes), (0, 0), "unloaded at {moment}");
        outcomes.push(describe(&snapshot));
    }
    outcomes.dedup();
    assert_eq!(outcomes, [APP.to_owned(), [APP, PLUGIN].concat()]);
}

#[test]
fn an_exit_at_any_moment_is_reported_as_such() {
    let image = Synthetic::default().image;
    for moment in moments(&image) {
        assert_eq!(Changing::new(&[(0, Some(&image)), (moment, None)]).read(), Err(ReadError::Gone), "at {moment}");
    }
}

#[test]
fn a_jvm_that_cannot_be_read_exactly_is_declined_with_the_reason() {
    let jvm = Synthetic::default;
    for (jvm, expected) in [
        (jvm().with_zgc(), ReadError::Zgc),
        (jvm().with_release(99), ReadError::UnknownLayout("Java 99".into())),
        (jvm().with_collector(1, true), ReadError::Unstable),
    ] {
        assert_eq!(jvm.image.read(|_| ()), Err(expected));
    }
}

#[test]
fn seeded_damage_gives_an_error_or_a_well_formed_snapshot() {
    const ROUNDS: usize = 600;
    let mut random = fastrand::Rng::with_seed(1);
    let mut damage = || (0..DAMAGE_SIZE * random.usize(1..=6)).map(|_| random.u8(..)).collect::<Vec<_>>();
    let readable = (0..ROUNDS).filter(|_| live::read_damaged(&damage())).count();
    assert!(readable > ROUNDS / 20 && readable < ROUNDS, "{readable} damaged images could be read");
}
