//! Asks classwalk about a sample of names, and afterwards asks the server's real loaders.

use super::server::Server;
use crate::observed::is_the_logged_root;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{Cursor, Read};
use std::time::{Duration, Instant};

pub const RUNNING: f64 = 0.99;
pub const FROM_FILES: f64 = 0.95;
/// For a host whose files give only candidates.
pub const NONE_WRONG: f64 = 0.0;

/// How many roots are picked from each of three kinds, and how many classes from each root.
const ROOTS: usize = 40;
const CLASSES_OF_OWN_ROOT: usize = 40;
const CLASSES_OF_OTHER_ROOT: usize = 6;
const JDK_NAMES: &str = "java.util.BitSet java.sql.Array java.util.Nothing javax.xml.parsers.SAXParser javax.crypto.Mac \
    javax.naming.Binding javax.sql.RowSet javax.transaction.xa.Xid javax.script.Bindings org.w3c.dom.Notation \
    sun.misc.Signal com.sun.net.httpserver.Filter jdk.jfr.Label javax.swing.Icon no.such.Thing";

/// A loader, by its name and by a class that only it has defined.
pub type Asked<'a> = (&'a str, &'a str);

type ByLoaderAndName = BTreeMap<(String, String), Value>;

pub struct Sample<'a> {
    server: &'a Server,
    loaders: &'a [Asked<'a>],
    names: Vec<String>,
    /// A title, the share that must be right and certain, and the records.
    predictions: Vec<(String, f64, ByLoaderAndName)>,
}

impl<'a> Sample<'a> {
    /// Picks classes from the loaders' own roots, from those that they get packages from, and from any other.
    pub fn new(server: &'a Server, tree: &[Value], loaders: &'a [Asked<'a>]) -> Self {
        let is_asked = |loader: &&Value| loaders.iter().any(|(name, _)| loader["name"] == *name);
        let suppliers: Vec<&Value> =
            tree.iter().filter(is_asked).filter_map(|it| it["suppliers"].as_array()).flatten().collect();
        let mut random = fastrand::Rng::with_seed(28);
        let mut names: BTreeSet<String> = JDK_NAMES.split_whitespace().map(str::to_owned).collect();
        let mut pick = |is_picked: &dyn Fn(&&Value) -> bool, per_root: usize| {
            let roots = tree.iter().filter(is_picked).flat_map(|loader| loader["roots"].as_array().unwrap());
            let mut roots: Vec<&str> =
                roots.filter_map(|root| root["path"].as_str()).filter(|it| it.starts_with('/')).collect();
            roots.sort_unstable();
            for root in random.choose_multiple(roots, ROOTS) {
                names.extend(random.choose_multiple(classes_in(root), per_root));
            }
        };
        pick(&is_asked, CLASSES_OF_OWN_ROOT);
        pick(&|loader| suppliers.contains(&&loader["name"]), CLASSES_OF_OTHER_ROOT);
        pick(&|_| true, CLASSES_OF_OTHER_ROOT);
        Self::of_names(server, loaders, names)
    }

    pub fn of_names(server: &'a Server, loaders: &'a [Asked<'a>], names: impl IntoIterator<Item = String>) -> Self {
        Self { server, loaders, names: names.into_iter().collect(), predictions: Vec::new() }
    }

    pub fn and_names(mut self, names: &str) -> Self {
        self.names.extend(names.split_whitespace().map(str::to_owned));
        self
    }

    fn which(&self, options: &str) -> Vec<Value> {
        let words = crate::support::words(&format!("which - --class --json {options}"));
        self.server.site.run_words(&words, &self.names.join("\n")).records()
    }

    fn add(mut self, title: &str, share: f64, records: impl Iterator<Item = (String, Value)>) -> Self {
        let by_question = records.map(|(from, record)| ((from, record["name"].as_str().unwrap().to_owned()), record));
        self.predictions.push((title.to_owned(), share, by_question.collect()));
        self
    }

    /// For a target that answers for all of these loaders by default.
    pub fn predict(self, title: &str, target: &str, share: f64) -> Self {
        let records =
            self.which(target).into_iter().map(|record| (record["from"].as_str().unwrap().to_owned(), record));
        self.add(title, share, records)
    }

    pub fn predict_from_each(self, title: &str, target: &str, share: f64) -> Self {
        let ask = |&(from, _): &Asked| {
            let from = from.to_owned();
            self.which(&format!("{target} --from '{from}'")).into_iter().map(move |it| (from.clone(), it))
        };
        let records: Vec<_> = self.loaders.iter().flat_map(ask).collect();
        self.add(title, share, records.into_iter())
    }

    /// The target does not know these loaders. What it says for certain outside the JVM's own must hold for all.
    pub fn predict_candidates(self, title: &str, target: &str) -> Self {
        let mut records = self.which(target);
        records.retain(|record| !["bootstrap", "platform", "app"].iter().any(|own| record["loader"] == *own));
        let for_each = |&(from, _): &Asked| records.iter().map(|it| (from.to_owned(), it.clone())).collect::<Vec<_>>();
        let records: Vec<_> = self.loaders.iter().flat_map(for_each).collect();
        self.add(title, NONE_WRONG, records.into_iter())
    }

    /// It loads the classes, so it can be done only once.
    pub fn assert_against_the_server(self) {
        let questions: Vec<_> =
            self.loaders.iter().flat_map(|asked| self.names.iter().map(move |name| (asked, name))).collect();
        let lines: String = questions.iter().map(|((_, class), name)| format!("{class}\t{name}\n")).collect();
        self.server.deploy("questions", lines.into_bytes());
        let (file, start) = (self.server.site.root.join("answers"), Instant::now());
        while !file.exists() {
            assert!(start.elapsed() < Duration::from_secs(300), "no answers:\n{}", self.server.output());
            std::thread::sleep(Duration::from_millis(200));
        }
        let answers = fs::read_to_string(file).unwrap();
        let mut failures = Vec::new();
        for (title, share, records) in &self.predictions {
            let mut judge = Comparison { server: self.server, definers: BTreeMap::new(), roots: BTreeMap::new() };
            let (mut right, mut found, mut unloaded, mut uncertain, mut wrong) = (0, 0, 0, Vec::new(), Vec::new());
            for (((from, _), name), answer) in questions.iter().zip(answers.lines()) {
                let record = records.get(&((*from).to_owned(), (*name).clone())).unwrap_or(&Value::Null);
                let told =
                    ["outcome", "loader", "root", "error", "doubts"].map(|field| record[field].to_string()).join(" ");
                let line = format!("{from}: {name}: {told}, really {answer}");
                match record["certain"] == true {
                    false => uncertain.push(line),
                    true if judge.agrees(record, answer) => right += 1,
                    true => wrong.push(line),
                }
                found += usize::from(answer.starts_with("found"));
                unloaded += usize::from(answer.starts_with("found") && record["loaded"] == false);
            }
            println!(
                "conformance: {title}: {right} of {} right and certain, {} uncertain, {} wrong; {found} are found, {unloaded} of them not yet loaded",
                questions.len(),
                uncertain.len(),
                wrong.len()
            );
            let is_short = f64::from(right) < share * questions.len() as f64;
            let listed = if wrong.is_empty() && is_short { uncertain } else { wrong };
            failures.extend(listed.iter().step_by(listed.len() / 40 + 1).map(|line| format!("{title}: {line}")));
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}

struct Comparison<'a> {
    server: &'a Server,
    /// The real loader that each of classwalk's has stood for.
    definers: BTreeMap<String, String>,
    roots: BTreeMap<(String, String), bool>,
}

impl Comparison<'_> {
    fn agrees(&mut self, record: &Value, answer: &str) -> bool {
        let [outcome, definer, source] = answer.splitn(3, '\t').collect::<Vec<_>>()[..] else { panic!("{answer}") };
        if outcome != "found" || record["outcome"] != "found" {
            // Some servers report a class that they cannot define as one that they cannot find.
            return record["outcome"] == outcome || (record["outcome"] == "error" && outcome == "not-found");
        }
        let (loader, root) = (record["loader"].as_str().unwrap(), record["root"].as_str().unwrap_or_default());
        let is_its_root = || match source {
            "null" => loader == "bootstrap",
            _ => is_the_logged_root(&self.server.site, root, source),
        };
        *self.definers.entry(loader.to_owned()).or_insert_with(|| definer.to_owned()) == definer
            && *self.roots.entry((root.to_owned(), source.to_owned())).or_insert_with(is_its_root)
    }
}

/// The binary names of the classes in a root, which may lie in archives. Sorted.
pub fn classes_in(root: &str) -> Vec<String> {
    let mut parts = root.split("!/");
    let outermost = parts.next().unwrap();
    let files: Vec<String> = match fs::read(outermost) {
        Ok(bytes) => files_in_archive(bytes, &parts.collect::<Vec<_>>()).unwrap_or_default(),
        Err(_) if fs::metadata(outermost).is_err() => Vec::new(),
        Err(_) => crate::jvm::files_in(outermost.as_ref()).into_iter().map(|file| file.path).collect(),
    };
    let classes = files.iter().filter_map(|file| file.strip_suffix(".class")).filter(|class| !class.contains('-'));
    classes.map(|class| class.replace('/', ".")).collect::<BTreeSet<_>>().into_iter().collect()
}

fn files_in_archive(bytes: Vec<u8>, inner: &[&str]) -> Option<Vec<String>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    if let Some((first, rest)) = inner.split_first()
        && let Ok(mut entry) = archive.by_name(first)
    {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).ok()?;
        return files_in_archive(bytes, rest);
    }
    let folder = inner.first().map(|folder| format!("{folder}/")).unwrap_or_default();
    let names = (0..archive.len()).filter_map(|index| Some(archive.name_for_index(index)?.ok()?.to_string()));
    Some(names.filter_map(|name| Some(name.strip_prefix(&folder)?.to_owned())).collect())
}
