//! Puts a JVM's answers and classwalk's into one form, and counts where they agree.

use crate::jvm::{Jvm, Question, files_in};
use crate::support::Site;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Tally {
    agreed: usize,
    /// Answers that classwalk marks as uncertain, and that did differ.
    pub excused: usize,
    pub disagreements: Vec<String>,
    /// Each folder that a container has unpacked to, with the place in an archive that it stands for.
    pub copies: Vec<(PathBuf, String)>,
}

/// Every class, resource and service that a scenario names, and one name that it does not.
pub fn questions_about(scenario: &str, from: &[&str]) -> Vec<Question> {
    let mut named =
        BTreeSet::from([("class", "no.such.Name"), ("class", "java.lang.String"), ("class", "java.sql.Driver")]);
    for line in scenario.lines().map(str::trim).filter(|line| !line.starts_with('|')) {
        let mut words =
            line.split(' ').skip_while(|word| !["class", "interface", "file", "ask", "list"].contains(word));
        match (words.next(), words.next()) {
            (Some("class" | "interface" | "ask"), Some(class)) if !line.starts_with("call") => {
                named.insert(("class", class))
            }
            (Some("file"), Some(file)) if file.starts_with("META-INF/services/") => {
                named.insert(("service", &file[18..]))
            }
            (Some("list"), Some(file)) => named.insert(("resource", file)),
            (Some("file"), Some(file)) if file.ends_with(".txt") => named.insert(("resource", file)),
            _ => false,
        };
    }
    from.iter().flat_map(|from| named.iter().map(|(kind, name)| Question::new(kind, from, name))).collect()
}

/// The first `most` classes of each jar below a folder.
pub fn questions_on_jars(folder: &Path, most: usize, from: &[&str]) -> Vec<Question> {
    let mut classes = BTreeSet::new();
    for jar in files_in(folder).into_iter().filter(|file| file.path.ends_with(".jar")) {
        let zip = zip::ZipArchive::new(std::io::Cursor::new(jar.bytes)).unwrap();
        let names = zip.file_names().filter_map(|name| Some(name.ok()?.strip_suffix(".class")?.replace('/', ".")));
        classes.extend(names.filter(|name| !name.contains('-')).take(most));
    }
    from.iter().flat_map(|from| classes.iter().map(|class| Question::new("class", from, class))).collect()
}

/// A URL or a logged source as a root, with `entry` cut off its end.
fn root_of(site: &Site, url: &str, entry: &str) -> String {
    if let Some(module) = url.strip_prefix("jrt:/") {
        return format!("jrt:/{}", module.split('/').next().unwrap());
    }
    let url = percent_encoding::percent_decode_str(url.trim_end_matches("#runtime"))
        .decode_utf8_lossy()
        .replace("*/", "!/")
        .replace("/!", "!/");
    let path = ["jar:", "war:", "nested:", "file:"]
        .iter()
        .fold(url.as_str(), |rest, scheme| rest.strip_prefix(scheme).unwrap_or(rest));
    let path = path.trim_end_matches('/');
    let path = path.strip_suffix(entry.trim_end_matches('/')).unwrap_or(path);
    let path = path.split("/META-INF/versions/").next().unwrap().trim_end_matches(['/', '!']);
    let (file, inner) = path.split_at(path.find('!').unwrap_or(path.len()));
    real(&site.root.join(file)) + inner
}

fn real(path: &Path) -> String {
    path.canonicalize().unwrap_or(path.to_owned()).display().to_string()
}

fn theirs(site: &Site, boot: &HashMap<&str, &str>, asked: &Question, answer: &str) -> String {
    let words: Vec<&str> = answer.split(' ').collect();
    match (asked.kind, &words[..]) {
        ("class", ["found", loader, "boot"]) => {
            match boot.get(asked.name.as_str()).filter(|source| !source.starts_with("shared objects")) {
                Some(source) if !source.starts_with("jrt:") && !source.contains("/jre/lib/") => {
                    format!("{loader} {}", root_of(site, source, ""))
                }
                _ => format!("{loader} JDK"),
            }
        }
        ("class", ["found", loader, url]) => format!("{loader} {}", root_of(site, url, "")),
        ("resource", urls) if answer != "no such loader" => urls
            .iter()
            .map(|url| if *url == "null" { "-".into() } else { root_of(site, url, &asked.name) })
            .collect::<Vec<_>>()
            .join(" "),
        _ => answer.to_owned(),
    }
}

fn ours(site: &Site, asked: &Question, record: &Value) -> String {
    let root = |root: &Value| root.as_str().map_or("-".into(), |root| root_of(site, root, ""));
    match (asked.kind, record["outcome"].as_str().unwrap()) {
        ("class", "found") => {
            let (loader, root) = (record["loader"].as_str().unwrap(), root(&record["root"]));
            let is_jdk = loader == "bootstrap" && (root.starts_with("jrt:") || root.contains("/jre/lib/"));
            format!("{loader} {}", if is_jdk { "JDK" } else { &root })
        }
        ("class", _) => record["error"].as_str().unwrap().to_owned(),
        ("resource", _) => [&record["root"]]
            .into_iter()
            .chain(record["resources"].as_array().unwrap())
            .map(root)
            .collect::<Vec<_>>()
            .join(" "),
        _ => {
            let providers = record["providers"].as_array().unwrap();
            let good = providers
                .iter()
                .take_while(|provider| provider["problem"].is_null())
                .map(|provider| provider["name"].as_str().unwrap());
            let failure = providers.iter().any(|provider| !provider["problem"].is_null()).then_some("error");
            ["providers"].into_iter().chain(good).chain(failure).collect::<Vec<_>>().join(" ")
        }
    }
}

impl Tally {
    /// `target` is what follows classwalk's own options.
    pub fn compare(&mut self, case: &str, site: &Site, target: &[String], questions: &[Question], jvm: &Jvm) {
        assert_eq!(
            jvm.answers.len(),
            questions.len(),
            "{case}: the JVM did not answer\n{}",
            &jvm.log[jvm.log.floor_char_boundary(jvm.log.len().saturating_sub(3000))..]
        );
        let boot: HashMap<&str, &str> = jvm
            .log
            .lines()
            .rev()
            .filter_map(classwalk::internals::ClassLoad::parse)
            .map(|load| (load.class, load.source))
            .collect();
        let answered: Vec<_> = questions.iter().zip(&jvm.answers).filter(|(asked, _)| asked.kind != "loader").collect();
        for batch in answered.chunk_by(|a, b| a.0.from == b.0.from && (a.0.kind == "class") == (b.0.kind == "class")) {
            let first = batch[0].0;
            let name = |asked: &Question| {
                format!("{}{}\n", if asked.kind == "service" { "META-INF/services/" } else { "" }, asked.name)
            };
            let own = [
                "which",
                "-",
                "--json",
                "--from",
                &first.from,
                if first.kind == "class" { "--class" } else { "--resource" },
            ];
            let words: Vec<&str> = own.into_iter().chain(target.iter().map(String::as_str)).collect();
            let reply = site.run_words(&words, &batch.iter().map(|(asked, _)| name(asked)).collect::<String>());
            assert!(reply.status < 2, "{case}: {}", reply.err);
            assert_eq!(reply.out.lines().count(), batch.len(), "{case}");
            for ((asked, answer), line) in batch.iter().zip(reply.out.lines()) {
                let record: Value = serde_json::from_str(line).unwrap();
                let in_place =
                    |text: String, (copy, place): &(PathBuf, String)| text.replace(copy.to_str().unwrap(), place);
                let expected = self.copies.iter().fold(theirs(site, &boot, asked, answer), in_place);
                // A process's memory names the copy, as the JVM does.
                let given = self.copies.iter().fold(ours(site, asked, &record), in_place);
                // Tomcat gives the WAR alone as the source of its classes.
                let is_war_alone = asked.kind == "class" && given.strip_suffix("!/WEB-INF/classes") == Some(&expected);
                let given = if is_war_alone { expected.clone() } else { given };
                if expected != given && record["certain"] == false {
                    self.excused += 1;
                    println!("{case}: {asked:?} is uncertain, and is {expected} where classwalk has {given}");
                } else {
                    self.expect(expected == given, || {
                        format!("{case}: {asked:?}\n  JVM:       {expected}\n  classwalk: {given}")
                    });
                }
            }
        }
    }

    pub fn expect(&mut self, agrees: bool, disagreement: impl FnOnce() -> String) {
        if agrees { self.agreed += 1 } else { self.disagreements.push(disagreement()) }
    }

    pub fn finish(self, what: &str) {
        println!("conformance: {what}: {} agree, {} differ and are marked uncertain", self.agreed, self.excused);
        let shown: Vec<&str> = self.disagreements.iter().take(40).map(String::as_str).collect();
        assert!(shown.is_empty(), "{} disagreements:\n{}", self.disagreements.len(), shown.join("\n"));
        assert!(self.agreed > 0, "nothing was compared");
    }
}

/// `-- java …`.
pub fn as_target(command: &[String]) -> Vec<String> {
    [&["--".to_owned()], command].concat()
}
