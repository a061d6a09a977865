//! Holds what classwalk reads from a JVM's memory to that JVM's class-load log and to `jcmd`.

use crate::support::{Site, finish};
use classwalk::internals::ClassLoad;
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The share of the logged classes that must have the right jar, for certain.
const TARGET: f64 = 0.999;

pub struct Judge<'a> {
    pub name: &'a str,
    pub site: &'a Site,
    pub pid: u32,
    pub jdk: &'a Path,
}

impl Judge<'_> {
    pub fn records(&self, command: &str) -> Vec<Value> {
        self.site.run(&format!("{command} --pid {} --json", self.pid)).records()
    }

    /// All that must hold of a healthy JVM. `log` is what it has logged so far. Gives the records of its tree.
    pub fn assert_all(&self, log: &str) -> Vec<Value> {
        self.assert_classes(log);
        let tree = self.assert_loaders();
        let findings = self.records("check");
        // The probe looks up classes of every container, and is no part of this one.
        let is_the_probes =
            |finding: &&Value| finding["roots"][0].as_str().is_some_and(|root| root.ends_with("/probe.jar"));
        let errors = findings.iter().filter(|finding| finding["severity"] == "error" && !is_the_probes(finding));
        let errors: Vec<&Value> = errors.map(|finding| &finding["message"]).collect();
        assert!(errors.is_empty(), "{}: errors in a healthy JVM: {errors:#?}", self.name);
        tree
    }

    /// `loaded` and `which` give each logged class the jar that the log gives it.
    pub fn assert_classes(&self, log: &str) {
        let mut logged: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for load in log.lines().filter_map(ClassLoad::parse).filter(|load| !load.is_hidden()) {
            logged.entry(load.class).or_default().insert(load.source);
        }
        // The JDK's reflection accessors are folded away.
        logged.retain(|class, _| !class.contains(".reflect.Generated"));
        let names: String = logged.keys().map(|name| format!("{name}\n")).collect();
        let words = ["which", "-", "--class", "--json", "--pid", &self.pid.to_string()];
        let answers = self.site.run_words(&words, &names).records();
        let answers = by_name(answers.iter().filter(|answer| answer["loaded"] == true && answer["certain"] == true));
        let listed = self.records("loaded");
        // Files that a server has written as it started are no change.
        let changed = listed.iter().find(|class| !class["on_disk"].is_null() && class["on_disk"] != "same");
        assert_eq!(changed, None, "{}", self.name);
        let listed = by_name(listed.iter());

        let verdicts = RefCell::new(BTreeMap::new());
        let (mut right, mut generated, mut missed, mut wrong) = (0, 0, Vec::new(), Vec::new());
        for (&class, sources) in &logged {
            let [answers, listed] = [&answers, &listed].map(|records| records.get(class).cloned().unwrap_or_default());
            let fits = |record: &Value, source: &str| match record["root"].as_str() {
                None => is_generated(self.site, class, source),
                Some(root) => {
                    let pair = (root.to_owned(), source.to_owned());
                    *verdicts.borrow_mut().entry(pair).or_insert_with(|| is_the_logged_root(self.site, root, source))
                }
            };
            let stray = answers.iter().chain(&listed).find(|record| !sources.iter().any(|source| fits(record, source)));
            wrong.extend(stray.map(|record| format!("{class}: {} is not among {sources:?}", record["root"])));
            for source in sources {
                match [&answers, &listed].map(|records| records.iter().find(|record| fits(record, source))) {
                    [Some(answer), Some(_)] if answer["root"].is_null() => generated += 1,
                    [Some(_), Some(_)] => right += 1,
                    _ => missed.push(format!("{class} from {source}")),
                }
            }
        }
        println!(
            "conformance: {}: {right} classes with the right jar, {generated} generated, {} missed, {} wrong",
            self.name,
            missed.len(),
            wrong.len()
        );
        assert!(wrong.is_empty(), "{}: {:#?}", self.name, &wrong[..wrong.len().min(20)]);
        let share = f64::from(right) / (f64::from(right) + missed.len() as f64);
        assert!(share >= TARGET, "{}: {:#?}", self.name, &missed[..missed.len().min(20)]);
    }

    /// The tree has as many loaders of each class, below a parent of each class, as `jcmd` lists.
    pub fn assert_loaders(&self) -> Vec<Value> {
        let mut jcmd = self.site.command(self.jdk.join("bin/jcmd"));
        jcmd.args(["-J-XX:TieredStopAtLevel=1", &self.pid.to_string(), "VM.classloaders", "fold=false"]);
        let reply = finish(&mut jcmd, "");
        let theirs = loaders_of_jcmd(&reply.out);
        assert!(theirs.len() > 1, "{}{}", reply.out, reply.err);

        let tree = self.records("tree");
        let class_of = |name: &Value| {
            let loader = tree.iter().find(|loader| loader["name"] == *name);
            loader.and_then(|loader| loader["class"].as_str()).unwrap_or("<bootstrap>").to_owned()
        };
        let mut ours: BTreeMap<(String, String), usize> = BTreeMap::new();
        for loader in tree.iter().filter(|loader| !loader["parent"].is_null()) {
            assert_ne!(loader["state"], "absent", "{}: {loader}", self.name);
            *ours.entry((class_of(&loader["name"]), class_of(&loader["parent"]))).or_default() += 1;
        }
        println!(
            "conformance: {}: {} loaders, of {} in jcmd",
            self.name,
            tree.len(),
            theirs.values().sum::<usize>() + 1
        );
        // `jcmd` leaves out a loader that the JVM has not used, which classwalk finds as a thread's context loader.
        for (classes, count) in &theirs {
            assert!(ours.get(classes) >= Some(count), "{}: {count} of {classes:?}, but {ours:#?}", self.name);
        }
        let with_classes = tree.iter().filter(|loader| !loader["parent"].is_null() && loader["loaded"] != 0).count();
        assert!(with_classes <= theirs.values().sum::<usize>(), "{}: more loaders than jcmd has: {ours:#?}", self.name);
        tree
    }
}

fn by_name<'a>(records: impl Iterator<Item = &'a Value>) -> BTreeMap<&'a str, Vec<&'a Value>> {
    let mut by_name: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    records.for_each(|record| by_name.entry(record["name"].as_str().unwrap()).or_default().push(record));
    by_name
}

/// How many loaders there are of each class and class of parent. Those for reflection are left out.
fn loaders_of_jcmd(output: &str) -> BTreeMap<(String, String), usize> {
    let mut counts = BTreeMap::new();
    let mut ancestors: Vec<(usize, &str)> = Vec::new();
    for line in output.lines() {
        let Some(indent) = line.find("+-- ") else { continue };
        let class = line.trim_end().rsplit(' ').next().unwrap();
        ancestors.retain(|&(above, _)| above < indent);
        if let Some((_, parent)) = ancestors.last().filter(|_| !class.ends_with(".reflect.DelegatingClassLoader")) {
            *counts.entry((class.to_owned(), (*parent).to_owned())).or_default() += 1;
        }
        ancestors.push((indent, class));
    }
    counts
}

/// A logged source without the schemes that only say how a file is opened.
fn path_of(source: &str) -> String {
    let source = percent_encoding::percent_decode_str(source).decode_utf8_lossy();
    let path = source.trim_end_matches(['/', '!']).replace("/!", "!/").replace("*/", "!/");
    let schemes = ["jar:", "wsjar:", "war:", "nested:", "file:"];
    schemes.iter().fold(&*path, |rest, scheme| rest.trim_start_matches(scheme)).to_owned()
}

/// Whether a root of classwalk's is what the log means by `source`. It shares no code with classwalk's own mapping.
pub fn is_the_logged_root(site: &Site, root: &str, source: &str) -> bool {
    let path = &*path_of(source);
    let real = |path: &str| site.root.join(path).canonicalize().unwrap_or(path.into());
    match path.split_once(':') {
        _ if source.starts_with("shared objects file") => root.starts_with("jrt:/") || root.contains("/jre/lib/"),
        // WildFly's name for a part of a deployment.
        Some(("vfs", path)) => root.replace("!/", "/").ends_with(path.trim_start_matches("/content")),
        // Felix's name for a bundle, by its number or by where it was installed from.
        Some(("bundle" | "mvn" | "wrap", _)) => is_the_bundle(site, path, root),
        // Liberty extracts what an EAR or a WAR holds into a cache, and names that copy or the WAR around it.
        _ if path.contains("/workarea/") && root.contains("!/") => {
            let archive = path.rsplit('/').next().unwrap();
            root.ends_with(&format!("/{archive}")) || root.contains(&format!("/{archive}!/WEB-INF/"))
        }
        _ => real(path) == real(root) || root.strip_prefix(path).is_some_and(|inner| inner.contains("WEB-INF/")),
    }
}

fn is_the_bundle(site: &Site, location: &str, root: &str) -> bool {
    let number = location.strip_prefix("bundle://").and_then(|rest| rest.split_once('_')?.1.split('.').next());
    let cached =
        walkdir::WalkDir::new(&site.root).into_iter().flatten().filter(|file| file.file_name() == "bundle.info");
    cached.into_iter().any(|file| {
        let info = std::fs::read_to_string(file.path()).unwrap();
        let (own_number, own_location) = (info.lines().next(), info.lines().nth(1).unwrap_or_default());
        let is_it = own_number == number || own_location == location;
        let is_its_file = Path::new(root).starts_with(file.path().parent().unwrap()) || own_location.ends_with(root);
        is_it && is_its_file
    })
}

fn has_class(root: &Path, class: &str) -> bool {
    let file = format!("{}.class", class.replace('.', "/"));
    let jar = std::fs::File::open(root).ok().and_then(|jar| zip::ZipArchive::new(jar).ok());
    root.join(&file).exists() || jar.is_some_and(|jar| jar.index_for_name(&file).is_some())
}

/// The log gives it no file, or its name is one that only a generator writes.
fn is_generated(site: &Site, class: &str, source: &str) -> bool {
    let has_no_file = !source.contains('/') && !source.starts_with("shared objects file");
    let has_a_mark = ["$$", "$Proxy", "$Species_", "$JaxbAccessor"].iter().any(|mark| class.contains(mark));
    has_no_file || (has_a_mark && !has_class(&site.root.join(path_of(source)), class))
}
