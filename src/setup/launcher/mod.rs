//! Reads a `java` command line, with its argument files and options variables.

mod options;
pub mod scripted;

pub use options::takes_a_word;

use super::config::argfile::{split_argfile, split_variable};
use super::error::SetupError;
use super::host::Host;
use super::launch::Launch;
use super::{class_path, jdk};
use crate::files::decode_text;
use crate::model::{
    APP, Feature, GivenBy, JarFlaw, MainClass, Module, NamedBy, NoticeDetail, NoticeKind, Origin, Refusal, Root, Source,
};
use crate::source::Oddity;
use std::collections::VecDeque;
use std::path::PathBuf;

pub fn read(host: &Host, words: &[String]) -> Result<Launch, SetupError> {
    let (program, arguments) = match words.split_first() {
        Some((program, arguments)) if !program.starts_with(['-', '@']) => (program.as_str(), arguments),
        _ => ("java", words),
    };
    if !jdk::is_java(program) {
        return Err(SetupError::NotJava(program.into()));
    }
    read_arguments(host, jdk::of_program(host, program), arguments)
}

pub fn read_arguments(host: &Host, jdk_home: Option<PathBuf>, arguments: &[String]) -> Result<Launch, SetupError> {
    let modern = jdk::choose(host, jdk_home.as_deref())?.is_none_or(|jdk| jdk.release >= 9);
    let mut launch = Launch { jdk_home, ..Launch::default() };
    launch.read_variable(host, "JAVA_TOOL_OPTIONS");
    // The launcher always sets a class path of its own, unless it starts a module.
    let from_tool_options = std::mem::take(&mut launch.class_path);

    let mut pending: VecDeque<(String, bool)> = VecDeque::new();
    let inherited = host.variable("JDK_JAVA_OPTIONS").filter(|_| modern).map(split_variable).unwrap_or_default();
    let is_main = |at: usize| !inherited[at].starts_with(['-', '@']) && (at == 0 || !takes_a_word(&inherited[at - 1]));
    if (0..inherited.len()).any(|at| inherited[at] == "-jar" || is_main(at)) {
        launch.fatal(NoticeKind::option("JDK_JAVA_OPTIONS"), Refusal::MainInOptionsVariable);
    }
    pending.extend(inherited.iter().chain(arguments).map(|word| (word.clone(), modern)));
    let mut is_jar = false;
    while let Some(word) = launch.next_word(host, &mut pending) {
        if word == "-jar" {
            is_jar = true;
        } else if word == "--disable-@files" {
            pending.iter_mut().for_each(|(_, expands)| *expands = false);
        } else if !word.starts_with('-') {
            if is_jar {
                launch.start_jar(host, &word)
            } else {
                launch.start_class(&word)
            }
            break;
        } else {
            let value = if options::takes_a_word(&word) { launch.next_word(host, &mut pending) } else { None };
            launch.apply(host, &word, value.as_deref());
            if launch.modules.main.is_some() {
                break;
            }
        }
    }
    launch.arguments = pending.into_iter().map(|(word, _)| word).collect();
    if launch.class_path.is_empty() {
        launch.class_path = match host.environment.get("CLASSPATH") {
            Some(class_path) => class_path::expand(host, class_path, "CLASSPATH"),
            None if launch.modules.main.is_some() => from_tool_options,
            None => class_path::literal(host, ".", GivenBy::Default),
        };
    }
    launch.read_variable(host, "_JAVA_OPTIONS");
    Ok(launch)
}

impl Launch {
    /// Each pending word says whether it may name an argument file: those do not nest.
    fn next_word(&mut self, host: &Host, pending: &mut VecDeque<(String, bool)>) -> Option<String> {
        loop {
            let (word, expands) = pending.pop_front()?;
            let Some(file) = word.strip_prefix('@').filter(|_| expands) else { return Some(word) };
            if file.starts_with('@') {
                return Some(file.to_owned());
            }
            for word in self.words_of_file(host, file).into_iter().rev() {
                pending.push_front((word, false));
            }
        }
    }

    fn words_of_file(&mut self, host: &Host, file: &str) -> Vec<String> {
        match host.read(&host.path(file)) {
            Ok(bytes) => {
                if encoding_rs::Encoding::for_bom(&bytes).is_some() {
                    self.fatal(NoticeKind::file(file), NoticeDetail::ByteOrderMark(file.into()));
                }
                split_argfile(&decode_text(&bytes))
            }
            Err(error) => {
                self.notices.push(error.fatal());
                Vec::new()
            }
        }
    }

    /// The VM reads these itself, and knows no option that takes a second word.
    pub fn read_variable(&mut self, host: &Host, name: &'static str) {
        for word in host.variable(name).map(split_variable).unwrap_or_default() {
            if options::takes_a_word(&word) || word == "-jar" {
                self.fatal(NoticeKind::option(&word), Refusal::UnrecognizedOption { option: word, variable: name });
            } else {
                self.apply(host, &word, None);
            }
        }
    }

    fn start_class(&mut self, word: &str) {
        if word.ends_with(".java") {
            let what = NoticeDetail::NotModelled(Feature::SourceLauncher(word.to_string().into()));
            self.notices.push(NoticeKind::OwnLoaders.doubt(what));
        } else {
            self.main = Some(MainClass::new(word, NamedBy::CommandLine, APP));
        }
    }

    fn start_jar(&mut self, host: &Host, jar: &str) {
        let source = host.source(&host.path(jar));
        self.class_path = vec![Root::new(source.clone(), Origin::given("-jar"))];
        read_main_manifest(host, &source, self);
        let corrupt = |flaw| Refusal::CorruptJar { jar: jar.to_owned(), flaw };
        let refusal = match host.library.list(&source) {
            _ if host.is_absent(&host.path(jar)) => Refusal::InaccessibleJar(jar.into()),
            // The root says so itself, and the JVM's user may have more rights.
            Err(_) if host.is_denied(&host.path(jar)) => return,
            Ok(listing) if source.is_jar() && !listing.oddities.contains(&Oddity::TrailingJunk) => {
                match listing.manifest().map(|manifest| manifest.malformed.clone()) {
                    None => corrupt(JarFlaw::NoManifest),
                    Some(Some(cause)) => corrupt(JarFlaw::BadManifest(cause.to_string())),
                    Some(None) if self.main.is_some() => return,
                    Some(None) => return self.fatal(NoticeKind::NoMainClass, Refusal::NoMainAttribute(jar.to_owned())),
                }
            }
            _ => corrupt(JarFlaw::NoZip),
        };
        self.main = None;
        self.fatal(NoticeKind::archive(jar), refusal);
    }
}

/// The headers that count only in the jar that `java -jar` starts.
pub fn read_main_manifest(host: &Host, jar: &Source, launch: &mut Launch) {
    launch.main = host.class_in_header(jar, "Main-Class", APP);
    if launch.main.is_none() {
        return;
    }
    launch.jar = Some(jar.clone());
    for list in ["Add-Exports", "Add-Opens"].into_iter().filter_map(|name| host.header(jar, name)) {
        // The launcher passes over anything but `module/package`, such as the command line's `=ALL-UNNAMED`.
        let packages =
            list.split(' ').map(str::trim).filter(|entry| entry.matches('/').count() == 1 && !entry.contains('='));
        launch.modules.exports.extend(packages.map(|package| format!("{package}={}", Module::UNNAMED)));
    }
}
