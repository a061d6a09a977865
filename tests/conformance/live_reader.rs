//! The reader of a JVM's memory, on real JVMs.

use crate::jvm::{RELEASES, files_in, jdk};
use crate::support::{Site, finish, words};
use classwalk::internals::live::{self, Class, ClassState, Image, Loader, LoaderIdentity, Object, ReadError, Request};
use classwalk::internals::{File, archive};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const JARS: &str = "jar a.jar\n  manifest Class-Path: extra.jar\n  class p.Same\njar b.jar\n  class p.Same\njar extra.jar\n  class p.Extra\n";
/// ZGC, moving every page that it may.
const EAGER_ZGC: &str = "-XX:+UseZGC -XX:ZFragmentationLimit=0";
const CHILD_FIRST: &str = "live.Subject$ChildFirst";

type Snapshot = live::Snapshot<Option<Fields>>;

/// The classes of `Subject`, without the one that must be missing.
static SUBJECT: LazyLock<Vec<File>> = LazyLock::new(|| {
    let (site, source) =
        (Site::new(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/java/live/Subject.java"));
    let compiled = finish(site.command(jdk(8).join("bin/javac")).args(["-d", "."]).arg(source), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    fs::remove_file(site.root.join("live/Subject$Missing.class")).unwrap();
    site.write("META-INF/MANIFEST.MF", "Premain-Class: live.Subject\nCan-Retransform-Classes: true\n");
    files_in(&site.root)
});

/// A running `Subject`. Its standard output goes to the file `log`.
struct Subject {
    site: Site,
    child: Child,
    title: String,
}

impl Subject {
    fn start(release: u16, options: &str) -> Self {
        Self::launch(&format!("{}/bin/java -Xmx64m {options}", jdk(release).display()), "")
    }

    /// With constant class loading, unloading, redefinition and collection.
    fn churning(release: u16, options: &str, millis_between_full_collections: u32) -> Self {
        let launcher = format!("{}/bin/java -Xmx64m -javaagent:subject.jar {options}", jdk(release).display());
        Self::launch(&launcher, &millis_between_full_collections.to_string())
    }

    fn launch(launcher: &str, argument: &str) -> Self {
        let site = Site::new(JARS);
        for jar in 0..3 {
            let classes: String = (0..20).map(|number| format!("  class q{jar}.C{number}\n")).collect();
            site.add(&format!("jar q{jar}.jar\n{classes}"));
        }
        site.write("subject.jar", archive(&SUBJECT).unwrap());
        let line = words(&format!("{launcher} -XX:TieredStopAtLevel=1 -cp subject.jar live.Subject {argument}"));
        let mut command = site.command(&line[0]);
        let log = fs::File::create(site.root.join("log")).unwrap();
        let child = command.args(&line[1..]).stdin(Stdio::piped()).stdout(log).stderr(Stdio::piped()).spawn().unwrap();
        let mut subject = Self { site, child, title: launcher.into() };
        let errors = BufReader::new(subject.child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let errors: Vec<_> = errors.take_while(|line| line != "ready").collect();
        assert!(errors.iter().all(|line| line.contains("warning")), "{launcher}: {errors:?}");
        subject
    }

    fn read(&self) -> Result<Snapshot, ReadError> {
        live::read(self.child.id(), Image::EVERYTHING, Fields::of)
    }

    fn snapshot(&self) -> Snapshot {
        let snapshot = self.read().unwrap_or_else(|error| panic!("{}: {error}", self.title));
        live::check_structure(&snapshot);
        snapshot
    }

    fn log(&self) -> String {
        fs::read_to_string(self.site.root.join("log")).unwrap()
    }

    fn url(&self, jar: &str) -> String {
        format!("file:{}/{jar}", self.site.root.display())
    }

    fn loader_of<'a>(&self, snapshot: &'a Snapshot, jar: &str) -> &'a Loader<Option<Fields>> {
        let found: Vec<_> = snapshot
            .loaders
            .iter()
            .filter(|loader| loader.urls.iter().flatten().any(|url| *url == self.url(jar)))
            .collect();
        assert_eq!(found.len(), 1, "{}: loaders of {jar}", self.title);
        found[0]
    }

    fn jcmd(&self, release: u16, request: &str) -> String {
        let output = Command::new(jdk(release).join("bin/jcmd")).arg(self.child.id().to_string()).arg(request).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().unwrap();
    }
}

/// The fields of `ChildFirst`.
#[derive(Debug, Clone, PartialEq)]
struct Fields {
    values: Vec<String>,
    collections: Vec<Vec<String>>,
    maps: Vec<BTreeMap<String, String>>,
    unused: LoaderIdentity,
}

impl Fields {
    fn of(loader: Object) -> Option<Self> {
        let each = |field: &str| loader.field(field)?.elements();
        let mut values = vec![
            loader.field("parent")?.string()?,
            loader.field_of("java.lang.ClassLoader", "parent")?.class_name()?.to_string(),
            loader.boolean("started")?.to_string(),
            loader.integer("serial")?.to_string(),
            loader.field("unit")?.enum_name()?,
        ];
        values.extend(each("texts")?.into_iter().filter_map(Object::string));
        values.extend(each("paths")?.into_iter().filter_map(Object::path));
        values.extend(each("addresses")?.into_iter().filter_map(Object::url));
        let strings = |list: Object| list.elements()?.into_iter().map(Object::string).collect();
        let pairs =
            |map: Object| map.entries()?.into_iter().map(|(key, value)| key.string().zip(value.string())).collect();
        Some(Self {
            values,
            collections: each("collections")?.into_iter().map(strings).collect::<Option<_>>()?,
            maps: each("maps")?.into_iter().map(pairs).collect::<Option<_>>()?,
            unused: loader.field("unused")?.loader()?,
        })
    }
}

fn class<'a>(snapshot: &'a Snapshot, name: &str) -> &'a Class {
    snapshot.classes.iter().find(|class| &*class.name == name).unwrap_or_else(|| panic!("{name} is not listed"))
}

/// The name and source of each class in the output of `-verbose:class`.
fn logged_classes(log: &str) -> Vec<(&str, &str)> {
    fn parse(line: &str) -> Option<(&str, &str)> {
        match line.strip_prefix("[Loaded ") {
            Some(rest) => Some(rest.strip_suffix(']')?.split_once(" from ").unwrap_or((rest.strip_suffix(']')?, ""))),
            None => line.rsplit_once("] ")?.1.split_once(" source: "),
        }
    }
    log.lines().filter_map(parse).collect()
}

fn compare_with_log(subject: &Subject) {
    let (snapshot, log, title) = (subject.snapshot(), subject.log(), &subject.title);
    assert_eq!(snapshot.skipped, live::Skipped::default(), "{title}");
    // Before Java 15, only the log adds a number to the name of an anonymous class.
    let row = |name: &str, is_hidden: bool, jar: Option<&str>| {
        let name = if snapshot.vm.release < 15 { name.split('/').next().unwrap() } else { name };
        (name.to_owned(), is_hidden, jar.filter(|jar| jar.starts_with("file:") && !is_hidden).map(str::to_owned))
    };
    let mut logged: Vec<_> =
        logged_classes(&log).into_iter().map(|(name, source)| row(name, name.contains('/'), Some(source))).collect();
    let mut read: Vec<_> =
        snapshot.classes.iter().map(|class| row(&class.name, class.is_hidden, class.code_source.as_deref())).collect();
    logged.sort();
    read.sort();
    let only = |these: &[_], those: &[_]| {
        these.iter().filter(|row| those.binary_search(*row).is_err()).cloned().collect::<Vec<_>>()
    };
    assert!(logged == read, "{title}\nonly logged: {:?}\nonly read: {:?}", only(&logged, &read), only(&read, &logged));
    assert!(read.len() > 400 && read.iter().any(|(_, is_hidden, _)| *is_hidden), "{title}");
    for (name, source) in logged_classes(&log) {
        if let Some(module) = source.strip_prefix("jrt:/") {
            assert_eq!(class(&snapshot, name).module.as_deref(), Some(module), "{title}: {name}");
        }
    }
}

/// Checks all that `Subject` sets up before it is ready.
fn check_known_state(subject: &Subject, snapshot: &Snapshot) {
    let title = &subject.title;
    let [app, plain, child_first] = ["subject.jar", "a.jar", "b.jar"].map(|jar| subject.loader_of(snapshot, jar));
    assert_eq!((plain.parent, child_first.parent), (Some(app.identity), Some(plain.identity)), "{title}");
    assert_eq!(app.name.as_deref(), (snapshot.vm.release > 8).then_some("app"), "{title}");
    assert_eq!(child_first.class_name(), Some(CHILD_FIRST), "{title}");
    assert_eq!([app, plain, child_first].map(Loader::overrides_load_class), [false, false, true], "{title}");
    assert_eq!(plain.opened_urls, [subject.url("a.jar"), subject.url("extra.jar")], "{title}");

    let ours = snapshot.classes.iter().filter(|class| class.name.starts_with("p."));
    let ours: Vec<_> = ours
        .map(|class| (&*class.name, class.loader, class.code_source.as_deref().unwrap().into(), class.state))
        .collect();
    let expected = [
        ("p.Same", plain.identity, subject.url("a.jar"), ClassState::Initialized),
        ("p.Extra", plain.identity, subject.url("extra.jar"), ClassState::Loaded),
        ("p.Same", child_first.identity, subject.url("b.jar"), ClassState::Loaded),
    ];
    assert_eq!(ours, expected, "{title}");
    assert_eq!(class(snapshot, "live.Subject$Broken").state, ClassState::Failed, "{title}");

    let holder = snapshot.threads.iter().find(|thread| thread.name == "holder").expect(title);
    assert_eq!(holder.context_loader, subject.loader_of(snapshot, "context.jar").identity, "{title}");
    assert!(
        snapshot.threads.iter().any(|thread| thread.name == "main" && thread.context_loader == app.identity),
        "{title}"
    );

    let fields = child_first.details.clone().flatten().expect(title);
    let values = "not the parent|java.net.URLClassLoader|true|-5000000000|MILLISECONDS|plain|café|日本|/a/file|/a/path|b.jar|jar:https://example.invalid/a.jar!/b|file:/a%20b";
    assert_eq!(fields.values.join("|"), values, "{title}");
    assert!(
        fields.collections.len() > 10 && fields.collections.iter().all(|items| items == &["a", "b"]),
        "{title}: {fields:?}"
    );
    let entries: BTreeMap<_, _> = (0..40).map(|number| (format!("k{number}"), format!("v{number}"))).collect();
    assert!(fields.maps.len() > 7 && fields.maps.iter().all(|map| *map == entries), "{title}: {fields:?}");
    let unused = subject.loader_of(snapshot, "unused.jar");
    assert_eq!(unused.identity, fields.unused, "{title}");
    assert_eq!(unused.parent, Some(subject.loader_of(snapshot, "unused-parent.jar").identity), "{title}");
}

#[test]
#[ignore = "needs real JDKs"]
fn every_class_and_its_jar_is_as_in_the_class_load_log() {
    let everywhere = [
        "-XX:+UseG1GC",
        "-XX:+UseParallelGC -XX:-UseCompressedOops",
        "-XX:+UseSerialGC -Xshare:off -XX:-UseCompressedClassPointers",
    ];
    let particular = [
        (8, "-XX:+UseConcMarkSweepGC"),
        (11, "-XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -XX:-CompactStrings"),
        (17, "-XX:+UseShenandoahGC"),
        (17, "-XX:ObjectAlignmentInBytes=32 -XX:HeapBaseMinAddress=200g"),
        (21, "-XX:+UseShenandoahGC -XX:-UseCompressedOops -XX:+DisableAttachMechanism -XX:-UsePerfData"),
        (25, "-XX:+UseCompactObjectHeaders"),
        (
            25,
            "-XX:+UseCompactObjectHeaders -XX:-UseCompressedOops -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational",
        ),
    ];
    for (release, options) in
        RELEASES.iter().flat_map(|release| everywhere.map(|options| (*release, options))).chain(particular)
    {
        let subject = Subject::start(release, &format!("-verbose:class {options}"));
        compare_with_log(&subject);
        let snapshot = subject.snapshot();
        check_known_state(&subject, &snapshot);
        assert_eq!((snapshot.vm.release, snapshot.vm.command.as_deref()), (release.into(), Some("live.Subject")));
        assert!(snapshot.vm.options.iter().any(|option| option == "-Xmx64m"), "{:?}", snapshot.vm);
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn delegation_and_resolution_are_as_the_program_left_them() {
    for release in RELEASES {
        let subject = Subject::start(release, "");
        let snapshot = subject.snapshot();
        let names = |indices: &[live::ClassIndex]| -> BTreeSet<&str> {
            indices.iter().map(|index| &*snapshot.class(*index).name).collect()
        };
        let child_first = subject.loader_of(&snapshot, "b.jar");
        assert_eq!(
            child_first.requested_names.as_ref().unwrap().join(" "),
            "java.lang.Object p.Extra p.Same",
            "Java {release}"
        );
        let initiated = (release <= 17).then(|| BTreeSet::from(["java.lang.Object", "p.Extra"]));
        assert_eq!(child_first.initiated.as_deref().map(names), initiated, "Java {release}");

        let caller = class(&snapshot, "live.Subject$Caller");
        let references = caller.references.as_ref().unwrap();
        let resolved = BTreeSet::from(["java.lang.Object", "java.lang.Runnable", "live.Subject$Callee"]);
        assert!(names(&references.classes).is_superset(&resolved), "Java {release}: {:?}", names(&references.classes));
        assert_eq!(references.failed_classes.join(" "), "live.Subject$Missing", "Java {release}");
        let of_callee = references.members.iter().filter(|member| &*member.class == "live.Subject$Callee");
        let of_callee: BTreeSet<_> = of_callee.map(|member| (&*member.name, &*member.descriptor)).collect();
        assert_eq!(of_callee, BTreeSet::from([("called", "()I"), ("used", "I")]), "Java {release}");

        let hashes = live::constant_hashes(subject.child.id(), &[caller]).unwrap().remove(0).unwrap();
        let holds = |text: &str| hashes.binary_search(&live::hash_constant(text.as_bytes())).is_ok();
        assert_eq!(["notCalled", "Subject.java", "not a number"].map(holds), [true, true, false], "Java {release}");
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn loaders_are_those_of_jcmd_and_keep_their_identity_through_a_collection() {
    // Java 8 has no such command.
    for release in [11, 17, 21, 25] {
        let subject = Subject::start(release, "");
        let before = subject.snapshot();
        let report = subject.jcmd(release, "VM.classloaders fold=false");
        // Such as `      +-- "app", jdk.internal.loader.ClassLoaders$AppClassLoader`, indented by its depth.
        let rows = report.lines().filter_map(|line| line.split_once("+-- "));
        let mut reported: Vec<_> =
            rows.map(|(indent, rest)| (indent.len() / 6, rest.trim().rsplit(' ').next().unwrap())).collect();

        subject.jcmd(release, "GC.run");
        let snapshot = subject.snapshot();
        let parent = |loader: &&Loader<_>| snapshot.loaders.iter().find(|other| Some(other.identity) == loader.parent);
        // jcmd does not know the loaders that have never been used.
        let unused =
            ["unused.jar", "unused-parent.jar", "context.jar"].map(|jar| subject.loader_of(&snapshot, jar).identity);
        let used = snapshot.loaders.iter().filter(|loader| !unused.contains(&loader.identity));
        let depth = |loader| std::iter::successors(Some(loader), parent).count() - 1;
        let mut read: Vec<_> =
            used.map(|loader| (depth(loader), loader.class_name().unwrap_or("<bootstrap>"))).collect();
        reported.sort_unstable();
        read.sort_unstable();
        assert_eq!(read, reported, "Java {release}: {report}");
        let identities =
            |snapshot: &Snapshot| snapshot.loaders.iter().map(|loader| loader.identity).collect::<Vec<_>>();
        assert_eq!(identities(&before), identities(&snapshot), "Java {release}");
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn nothing_wrong_is_read_under_constant_collection_unloading_and_redefinition() {
    let seconds = std::env::var("LIVE_CHURN_SECONDS").map_or(1, |seconds| seconds.parse().unwrap());
    let cases = [
        (8, "-XX:+UseParallelGC", 20),
        (8, "-XX:+UseConcMarkSweepGC -XX:+ExplicitGCInvokesConcurrent", 5),
        (11, "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent", 5),
        (17, "-XX:+UseSerialGC -XX:MarkSweepAlwaysCompactCount=1", 0),
        (17, "-XX:+UseShenandoahGC -XX:+UnlockDiagnosticVMOptions -XX:ShenandoahGCHeuristics=aggressive", 5),
        (21, "-XX:+UseG1GC", 5),
        (17, EAGER_ZGC, 5),
        (21, &format!("{EAGER_ZGC} -XX:+ZGenerational -XX:+UnlockDiagnosticVMOptions -XX:+ZStressRelocateInPlace"), 50),
        (25, &format!("{EAGER_ZGC} -XX:ZCollectionIntervalMinor=0.005"), 50),
        (25, "-XX:+UseParallelGC -XX:+UseCompactObjectHeaders", 5),
        (
            25,
            "-XX:+UseShenandoahGC -XX:+UnlockDiagnosticVMOptions -XX:ShenandoahGCHeuristics=aggressive -XX:+UseCompactObjectHeaders",
            5,
        ),
    ];
    for (release, options, pause) in cases {
        let subject = Subject::churning(release, options, pause);
        let (start, title) = (Instant::now(), &subject.title);
        let (mut reads, mut complete, mut passing_classes) = (0, 0, 0);
        // Without a pause between full collections, the JVM may never get to load a class.
        while start.elapsed().as_secs() < seconds || complete == 0 || (passing_classes == 0 && pause > 0) {
            assert!(start.elapsed().as_secs() < seconds + 60, "{title}: {complete} of {reads} reads were complete");
            reads += 1;
            let snapshot = match subject.read() {
                Err(ReadError::Unstable) => continue,
                outcome => outcome.expect(title),
            };
            live::check_structure(&snapshot);
            let mut seen = BTreeSet::new();
            for class in snapshot.classes.iter().filter(|class| !class.is_hidden) {
                assert!(seen.insert((class.loader, &class.name)), "{title}: {class:?} is listed twice");
                let loader = snapshot.loaders.iter().find(|loader| loader.identity == class.loader).unwrap();
                match class.name.split_once('.').unwrap().0 {
                    package @ ("q0" | "q1" | "q2") => {
                        let jar = subject.url(&format!("{package}.jar"));
                        assert_eq!(class.code_source.as_deref(), Some(&*jar), "{title}: {class:?}");
                        assert_eq!(loader.urls, Some(vec![jar]), "{title}: {class:?}");
                        passing_classes += 1;
                    }
                    "live" => assert_eq!(class.code_source.as_deref(), Some(&*subject.url("subject.jar")), "{title}"),
                    "p" => {}
                    _ => assert!(
                        loader.class_chain.iter().all(|class| class.is_jdk)
                            && loader.urls.as_ref().is_none_or(|urls| !urls.concat().contains("/q")),
                        "{title}: {class:?}"
                    ),
                }
            }
            if snapshot.skipped == live::Skipped::default() {
                check_known_state(&subject, &snapshot);
                complete += 1;
            } else {
                println!("Java {release} {options}: {:?}", snapshot.skipped);
            }
        }
        println!(
            "Java {release} {options}: {complete} of {reads} reads were complete, {passing_classes} short-lived classes were checked"
        );
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn a_jvm_that_ends_during_a_read_is_reported_as_gone() {
    for (release, is_killed) in [(8, true), (17, false), (25, true)] {
        let mut subject = Subject::start(release, "");
        let (pid, child) = (subject.child.id(), std::cell::RefCell::new(&mut subject.child));
        let end_it = |_: Object| {
            let mut child = child.borrow_mut();
            if is_killed {
                child.kill().unwrap();
            }
            // Waiting closes its input.
            child.wait().unwrap();
        };
        assert_eq!(live::read(pid, Request::default(), end_it), Err(ReadError::Gone), "Java {release}");
        assert_eq!(subject.read(), Err(ReadError::Gone), "Java {release}");
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn a_jvm_that_is_starting_is_declined_or_read_correctly() {
    for release in RELEASES {
        let site = Site::new("");
        let mut command = site.command(jdk(release).join("bin/java"));
        let mut child = command.arg("-version").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            match live::read(child.id(), Request::default(), |_| ()) {
                Ok(snapshot) => {
                    let object = snapshot.classes.iter().find(|class| &*class.name == "java.lang.Object").unwrap();
                    assert_eq!(object.module.as_deref(), (release > 8).then_some("java.base"));
                }
                Err(ReadError::NotJvm | ReadError::Starting | ReadError::Gone) => {}
                Err(error) => panic!("Java {release}: {error}"),
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn a_read_causes_no_safepoint() {
    let subject =
        Subject::start(17, "-Xlog:safepoint -XX:+UnlockDiagnosticVMOptions -XX:GuaranteedSafepointInterval=0");
    let safepoints = || subject.log().matches("Safepoint \"").count();
    let before = safepoints();
    for _ in 0..3 {
        subject.snapshot();
    }
    assert_eq!(safepoints(), before, "{}", subject.log());
    subject.jcmd(17, "VM.classloaders");
    assert!(safepoints() > before, "the log shows the safepoint that jcmd causes");
}

#[test]
#[ignore = "needs real JDKs"]
fn the_first_version_of_zgc_is_declined_by_name() {
    assert_eq!(Subject::start(11, "-XX:+UnlockExperimentalVMOptions -XX:+UseZGC").read(), Err(ReadError::Zgc));
}

/// After a collection, ZGC leaves references that only its forwarding tables explain.
#[test]
#[ignore = "needs real JDKs"]
fn references_that_zgc_has_left_stale_are_followed() {
    for (release, options) in [(17, ""), (21, ""), (21, "-XX:+ZGenerational"), (25, "-XX:+UseCompactObjectHeaders")] {
        let subject = Subject::start(release, &format!("-verbose:class {EAGER_ZGC} {options}"));
        for _ in 0..2 {
            subject.jcmd(release, "GC.run");
            compare_with_log(&subject);
            check_known_state(&subject, &subject.snapshot());
        }
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn a_jvm_is_read_after_its_library_was_replaced() {
    let copy = Site::new("");
    let linked = finish(
        copy.command(jdk(21).join("bin/jlink")).args(words("--add-modules java.sql,java.instrument --output jre")),
        "",
    );
    assert_eq!(linked.status, 0, "{}{}", linked.out, linked.err);
    let mut launcher = format!("/usr/bin/env LD_LIBRARY_PATH={}/lib", jdk(21).display());
    launcher += &format!(" {}/jre/bin/java -verbose:class", copy.root.display());
    let subject = Subject::launch(&launcher, "");
    let library = copy.root.join("jre/lib/server/libjvm.so");
    fs::remove_file(&library).unwrap();
    fs::write(&library, "another version").unwrap();
    let maps = fs::read_to_string(format!("/proc/{}/maps", subject.child.id())).unwrap();
    assert!(maps.contains("libjvm.so (deleted)"), "{maps}");
    compare_with_log(&subject);
}

#[test]
#[ignore = "needs real JDKs"]
fn a_recorded_image_survives_seeded_damage() {
    let mut readable = 0;
    for release in [8, 17, 25] {
        let subject = Subject::start(release, "");
        let image = Image::record(subject.child.id(), Fields::of).unwrap();
        let intact = image.read(Fields::of).unwrap();
        check_known_state(&subject, &intact);
        let (words, blocks) = (image.used_words(), image.blocks.keys().copied().collect::<Vec<_>>());
        let facts = |class: &Class| (class.name.clone(), class.loader, class.code_source.clone(), class.module.clone());
        let true_facts: BTreeSet<_> = intact.classes.iter().map(facts).collect();
        let mut random = fastrand::Rng::with_seed(release.into());
        for round in 0..15 {
            let mut scrambled = image.clone();
            for _ in 0..100 {
                let [(address, _), (_, value)] = [(); 2].map(|()| *random.choice(&words).unwrap());
                scrambled.write(address, &value.to_ne_bytes());
            }
            scrambled.read(Fields::of).iter().for_each(live::check_structure);

            let mut holed = image.clone();
            holed.blocks.remove(random.choice(&blocks).unwrap());
            if let Ok(snapshot) = holed.read(Fields::of) {
                live::check_structure(&snapshot);
                assert!(
                    snapshot.classes.iter().all(|class| true_facts.contains(&facts(class))),
                    "Java {release}, round {round}"
                );
                let is_whole = snapshot.classes.len() == intact.classes.len();
                assert!(is_whole || snapshot.skipped.classes > 0, "Java {release}, round {round}: a loss is counted");
                readable += 1;
            }
        }
    }
    assert!(readable > 0, "some damaged images can still be read");
}
