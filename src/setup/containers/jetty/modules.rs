//! What `start.jar` does: reads the base's `.ini` files, enables modules, and puts their libraries in order.

use super::server::{SERVER, Server};
use crate::files::decode_text;
use crate::model::{Feature, LayoutRule, NoticeDetail, NoticeKind, Origin, PathText, Refusal, Root, Setting};
use crate::setup::config::unresolved::split_paths;
use crate::setup::config::{glob, shell};
use crate::setup::host::file_name;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const UNMODELLED_OPTIONS: [&str; 4] = ["--jpms", "--include-jetty-dir", "--add-config-dir", "--commands"];
/// Far more than Jetty has, and few enough to bound how deep they require each other.
const MAX_MODULES: usize = 1000;

struct Module {
    name: String,
    /// The lines of each section of its file, by the section's name in the singular.
    sections: BTreeMap<String, Vec<String>>,
    is_enabled: bool,
}

impl Module {
    fn lines(&self, sections: &[&str]) -> Vec<String> {
        sections.iter().filter_map(|section| self.sections.get(*section)).flatten().cloned().collect()
    }

    fn environment(&self) -> String {
        self.lines(&["environment", "env"]).pop().unwrap_or(SERVER.into())
    }

    fn provides(&self, name: &str) -> bool {
        self.name == name || self.lines(&["provide"]).iter().any(|line| line.split('|').next() == Some(name))
    }

    fn is_default_for(&self, name: &str) -> bool {
        self.name == name || self.lines(&["provide"]).contains(&format!("{name}|default"))
    }
}

struct Start<'s, 'a> {
    server: &'s mut Server<'a>,
    modules: Vec<Module>,
    selected: Vec<String>,
    /// Each `--lib`, with its environment.
    libraries: Vec<(String, String)>,
}

pub fn start(server: &mut Server, arguments: &[String]) {
    let mut start = Start { server, modules: Vec::new(), selected: Vec::new(), libraries: Vec::new() };
    for file in start.paths("modules/*.mod") {
        start.register(file_name(&file).trim_end_matches(".mod"), &file);
    }
    let (host, base) = (start.server.host, start.server.base.clone());
    let mut files = glob::matching(host, &base, "start.d/*.ini");
    files.sort_by_cached_key(|file| collation_key(file));
    let mut environment = SERVER.to_owned();
    for file in glob::matching(host, &base, "start.ini").iter().chain(&files) {
        for line in start.lines_of(file) {
            start.apply(&mut environment, &line);
        }
    }
    let mut environment = SERVER.to_owned();
    let given = host.request.settings.iter().map(|(name, value)| format!("{name}={value}"));
    arguments.iter().cloned().chain(given).for_each(|argument| start.apply(&mut environment, &argument));

    for name in start.selected.clone() {
        start.enable(&name);
    }
    for (environment, pattern) in start.libraries.clone() {
        start.add_libraries(&environment, &pattern, &LayoutRule::from("--lib"));
    }
    let mut ordered = Vec::new();
    let mut seen = vec![false; start.modules.len()];
    (0..start.modules.len()).for_each(|module| start.put_in_order(module, &mut seen, &mut ordered));
    ordered.into_iter().for_each(|module| start.expand(module));
}

impl Start<'_, '_> {
    fn lines_of(&mut self, file: &Path) -> Vec<String> {
        let bytes = self.server.host.read(file).unwrap_or_else(|error| {
            self.server.notices.push(error.doubt());
            Vec::new()
        });
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            self.server.notices.push(NoticeKind::file(file).doubt(NoticeDetail::ByteOrderMark(file.to_owned())));
        }
        let text = decode_text(&bytes);
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(str::to_owned)
            .collect()
    }

    fn register(&mut self, name: &str, file: &Path) {
        let mut module = Module { name: name.to_owned(), sections: BTreeMap::new(), is_enabled: false };
        let mut section = String::new();
        for line in self.lines_of(file) {
            match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(heading) => section = heading.trim().to_lowercase().trim_end_matches('s').to_owned(),
                None => module.sections.entry(section.clone()).or_default().push(line),
            }
        }
        if self.modules.len() < MAX_MODULES {
            self.modules.push(module);
        }
    }

    /// What matches in the base, and what only the home has.
    fn paths(&self, pattern: &str) -> Vec<PathBuf> {
        let pattern = pattern.replace("**.", "**/*.");
        let mut by_relative_path = BTreeMap::new();
        for top in [&self.server.home, &self.server.base] {
            let found = glob::matching(self.server.host, top, &pattern);
            by_relative_path
                .extend(found.into_iter().map(|path| (path.strip_prefix(top).unwrap_or(&path).to_owned(), path)));
        }
        let mut paths: Vec<PathBuf> = by_relative_path.into_values().collect();
        paths.sort_by_cached_key(|path| collation_key(path));
        paths
    }

    /// A line of an `.ini`, or an argument. Those behind a module's name are for its environment.
    fn apply(&mut self, environment: &mut String, line: &str) {
        match line.split_once('=').unwrap_or((line, "")) {
            ("--module" | "--modules", names) => {
                for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
                    self.selected.push(name.to_owned());
                    *environment = self
                        .modules
                        .iter()
                        .find(|module| module.name == name)
                        .map_or(SERVER.into(), Module::environment);
                }
            }
            ("--env", name) => *environment = name.to_owned(),
            ("--lib" | "--libs", path) => {
                let patterns =
                    split_paths(self.server.host, path, self.server.host.conventions.separator()).into_iter();
                self.libraries.extend(patterns.map(|pattern| (environment.clone(), pattern.to_owned())));
            }
            (option, _) if UNMODELLED_OPTIONS.contains(&option) => self.doubt(line),
            _ if line.starts_with("-D") => self.server.set(SERVER, &line[2..]),
            _ if line.starts_with("-Xbootclasspath") || line.starts_with("-javaagent") => self.doubt(line),
            _ if line.starts_with('-') => {}
            _ if line.contains('=') => self.server.set(environment, line),
            _ => self.server.note_xml(environment, line),
        }
    }

    fn doubt(&mut self, option: &str) {
        let name = option.split(['=', ':', ' ']).next().unwrap_or(option);
        self.server
            .notices
            .push(NoticeKind::option(name).doubt(NoticeDetail::NotModelled(Feature::JettyOption(option.into()))));
    }

    /// One that starts with `?` may be absent.
    fn enable(&mut self, written: &str) {
        let name = self.server.fill(SERVER, written.trim_start_matches('?'));
        if name.contains('/')
            && self.modules.iter().all(|module| module.name != name)
            && let Some(file) = self.paths(&format!("modules/{name}.mod")).pop()
        {
            self.register(&name, &file);
        }
        let providers: Vec<usize> = (0..self.modules.len()).filter(|&at| self.modules[at].provides(&name)).collect();
        let choose = |is_it: &dyn Fn(&Module) -> bool| providers.iter().copied().find(|&at| is_it(&self.modules[at]));
        let chosen = choose(&|module| module.is_enabled)
            .or(choose(&|module| self.selected.contains(&module.name)))
            .or(choose(&|module| module.is_default_for(&name) || providers.len() == 1));
        let Some(chosen) = chosen else {
            if name.contains("${") {
                let what = NoticeDetail::UndefinedProperty { setting: Setting::JettyDependency, entry: name.into() };
                self.server.notices.push(NoticeKind::option("--module").doubt(what));
            } else if !written.starts_with('?') {
                self.server.notices.push(NoticeKind::Module(name.clone()).fatal(Refusal::UnknownServerModule(name)));
            }
            return;
        };
        if std::mem::replace(&mut self.modules[chosen].is_enabled, true) {
            return;
        }
        let mut environment = self.modules[chosen].environment();
        for line in self.modules[chosen].lines(&["ini", "default"]) {
            let is_plain =
                line.split_once('=').is_some_and(|(name, _)| !name.starts_with('-') && !name.ends_with(['?', '+']));
            self.apply(&mut environment, &if is_plain { line.replacen('=', "?=", 1) } else { line });
        }
        self.modules[chosen].lines(&["depend"]).iter().for_each(|needed| self.enable(needed));
    }

    /// Each enabled module behind those that it needs or follows, and otherwise in the order of their files.
    fn put_in_order(&self, at: usize, seen: &mut [bool], ordered: &mut Vec<usize>) {
        let module = &self.modules[at];
        if !module.is_enabled || std::mem::replace(&mut seen[at], true) {
            return;
        }
        let follows: Vec<String> =
            module.lines(&["depend", "after", "optional"]).iter().map(|name| self.server.fill(SERVER, name)).collect();
        for (other_at, other) in self.modules.iter().enumerate().filter(|(_, other)| other.is_enabled) {
            if follows.iter().any(|name| other.provides(name)) || other.lines(&["before"]).contains(&module.name) {
                self.put_in_order(other_at, seen, ordered);
            }
        }
        ordered.push(at);
    }

    fn expand(&mut self, at: usize) {
        let module = &self.modules[at];
        let (environment, why) = (module.environment(), LayoutRule::JettyModule(module.name.clone()));
        let [libraries, files, options] = ["lib", "xml", "exec"].map(|section| module.lines(&[section]));
        libraries.iter().for_each(|pattern| self.add_libraries(&environment, pattern, &why));
        files.iter().for_each(|file| self.server.note_xml(&environment, file));
        let bearing = options.iter().filter(|option| !option.starts_with("-D") && shell::may_bear_on_loading(option));
        bearing.for_each(|option| self.doubt(option));
    }

    fn add_libraries(&mut self, environment: &str, pattern: &str, why: &LayoutRule) {
        let pattern = self.server.fill(environment, pattern);
        if pattern.contains("${") {
            let what =
                NoticeDetail::UndefinedProperty { setting: Setting::Named(why.to_string()), entry: pattern.into() };
            return self.server.notices.push(NoticeKind::option("lib").doubt(what));
        }
        let host = self.server.host;
        let roots: Vec<Root> =
            self.paths(&pattern).iter().map(|path| Root::new(host.source(path), Origin::Layout(why.clone()))).collect();
        self.server.environment(environment).libraries.extend(roots);
    }
}

/// Java's `Collator` ignores hyphens and case, and puts punctuation before digits and those before letters.
fn collation_key(path: &Path) -> Vec<(usize, char)> {
    const PUNCTUATION: &str = "_,;:!?/.";
    let text = path.text().to_lowercase();
    let weight = |letter| (PUNCTUATION.find(letter).unwrap_or(PUNCTUATION.len()), letter);
    text.chars().filter(|letter| !['-', ' '].contains(letter)).map(weight).collect()
}
