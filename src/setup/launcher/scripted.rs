//! From the `java` commands that a script may run to one launch, with a doubt for whatever is unknown or differs.

use super::{read_arguments, takes_a_word};
use crate::model::{Extent, Notice, Order, Root, ScriptLine, Source};
use crate::setup::config::shell::ScriptCause;
use crate::setup::config::shell::{
    Evaluation, Invocation, JVM_VARIABLES, Role, is_known, is_open, may_bear_on_loading,
};
use crate::setup::config::unresolved::split_paths;
use crate::setup::conventions::Conventions;
use crate::setup::host::{Host, file_name, is_archive_name};
use crate::setup::launch::Launch;
use crate::setup::request::JdkChoice;
use crate::setup::{containers, jdk};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const CLASS_PATH_OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
/// The properties that the JVM and Spring Boot's launchers read. Any other container may read any.
const LOADING_PROPERTIES: [&str; 4] = ["-Djava.", "-Djdk.", "-Dsun.", "-Dloader."];
const BOOT_LAUNCHERS: &str = "org/springframework/boot/loader/";
/// What containers read from the environment once their JVM runs.
const CONTAINER_VARIABLES: [(&str, Role); 11] = [
    ("LOADER_PATH", Role::Folder),
    ("LOADER_HOME", Role::Folder),
    ("LOADER_MAIN", Role::Folder),
    ("LOADER_CONFIG_NAME", Role::Folder),
    ("LOADER_CONFIG_LOCATION", Role::Folder),
    ("SPARK_HOME", Role::Folder),
    ("SPARK_CONF_DIR", Role::Folder),
    ("FLINK_HOME", Role::Folder),
    ("FLINK_CONF_DIR", Role::Folder),
    ("FLINK_LIB_DIR", Role::Folder),
    ("FLINK_PLUGINS_DIR", Role::Folder),
];

/// One `java` command of a script, read as far as it is known.
pub struct ScriptedJvm<'a, 'e> {
    /// With the folder and the variables that the script has left.
    pub host: Host<'a>,
    pub launch: Launch,
    pub invocation: &'e Invocation,
    words: Words,
}

/// A command's words, by their use.
#[derive(Default)]
struct Words {
    options: Vec<String>,
    /// The last value of `-cp`.
    class_path: Option<String>,
    /// The main class, the jar or the module, and the program's arguments.
    rest: Vec<String>,
}

impl Words {
    /// An unknown word in the place of an option is taken for options.
    fn of(arguments: &[String]) -> Self {
        let mut words = Self::default();
        let mut remaining = arguments.iter();
        while let Some(word) = remaining.as_slice().first() {
            let is_program = words.options.last().is_some_and(|last| last == "-jar") && !word.starts_with('-');
            if is_program
                || ["-m", "--module"].contains(&word.as_str())
                || (is_known(word) && !word.starts_with(['-', '@']))
            {
                break;
            }
            remaining.next();
            if CLASS_PATH_OPTIONS.contains(&word.as_str()) && remaining.len() > 0 {
                words.class_path = remaining.next().cloned();
            } else {
                words.options.push(word.clone());
                words.options.extend(takes_a_word(word).then(|| remaining.next().cloned()).flatten());
            }
        }
        words.rest = remaining.cloned().collect();
        words
    }

    /// The command without what is unknown. `None` if that leaves no jar to start, or no class path.
    fn known(&self, host: &Host) -> Option<Vec<String>> {
        let mut known: Vec<String> = Vec::new();
        for word in &self.options {
            if is_known(word) {
                known.push(word.clone());
            } else {
                known.pop_if(|option| takes_a_word(option));
            }
        }
        if let Some(class_path) = &self.class_path {
            let mut elements = split_paths(host, class_path, ':');
            elements.retain(|element| is_known(element));
            elements.first()?;
            // An argument file may name the main class, so this goes before any.
            let at = known.iter().position(|word| word == "-jar" || word.starts_with('@')).unwrap_or(known.len());
            known.splice(at..at, ["-cp".to_owned(), elements.join(":")]);
        }
        let program_words = if self.rest.first().is_some_and(|word| word.starts_with('-')) { 2 } else { 1 };
        self.rest.iter().take(program_words).all(|word| is_known(word)).then_some(())?;
        known.extend(self.rest.iter().filter(|word| is_known(word)).cloned());
        Some(known)
    }
}

impl<'a, 'e> ScriptedJvm<'a, 'e> {
    /// `None` for a JVM that runs no program, or one whose program is unknown.
    fn of(host: &Host<'a>, evaluation: &Evaluation, invocation: &'e Invocation) -> Option<Self> {
        let mut host = Host { conventions: Conventions::Unix, ..host.clone() };
        host.environment = evaluation.settle(&host, &[invocation], &JVM_VARIABLES, &mut Vec::new());
        if is_known(&invocation.folder) {
            host.folder = host.disk().canonical(Path::new(&invocation.folder));
        }
        let words = Words::of(&invocation.arguments);
        let own_jdk = jdk::of_program(&host, &invocation.program).filter(|java| jdk::open(&host, java).is_ok());
        let as_written = invocation.arguments.iter().all(|word| is_known(word)).then(|| invocation.arguments.clone());
        let mut launch = read_arguments(&host, own_jdk, &as_written.or_else(|| words.known(&host))?).ok()?;
        let is_jar = words.options.iter().any(|option| option == "-jar");
        let may_hold_main = words.options.iter().any(|option| is_open(option)) && !is_jar;
        if may_hold_main && launch.modules.main.is_none() {
            // The word that looks like the main class may be an argument of the program, and so a secret.
            let class = format!("{}.class", launch.main_class());
            let holds = |root: &Root| host.library.list(&root.source).is_ok_and(|jar| jar.find(&class).is_some());
            if !launch.class_path.iter().any(holds) {
                (launch.main, launch.arguments) = (None, Vec::new());
            }
        }
        let runs_something = launch.main.is_some() || launch.modules.main.is_some() || is_jar;
        (runs_something || (may_hold_main && words.class_path.is_some())).then_some(Self {
            host,
            launch,
            invocation,
            words,
        })
    }

    /// Whether any of the jars or modules that it names exists.
    pub fn has_files(&self) -> bool {
        let is_there =
            |root: &Root| root.source.is_jar() && root.source.path().is_some_and(|jar| !self.host.is_absent(jar));
        self.launch.modules.main.is_some() || self.launch.class_path.iter().any(is_there)
    }

    fn sources(&self) -> Vec<&Source> {
        self.launch.class_path.iter().map(|root| &root.source).collect()
    }

    /// The last of the JVMs that has its files, or else the last, with the doubts of all.
    pub fn choose(host: &Host<'a>, evaluation: &Evaluation, commands: &[&'e Invocation]) -> Option<Self> {
        let mut jvms: Vec<Self> = commands.iter().filter_map(|java| Self::of(host, evaluation, java)).collect();
        let has_unknown_ones = jvms.len() < commands.len();
        let at = jvms.iter().rposition(Self::has_files).or(jvms.len().checked_sub(1))?;
        let mut chosen = jvms.remove(at);
        let (alike, others): (Vec<Self>, _) = jvms.into_iter().partition(|jvm| jvm.launch.main == chosen.launch.main);
        let mut notices = evaluation.notices.clone();
        if has_unknown_ones || !others.is_empty() {
            notices.push(chosen.invocation.at.clone().doubt(ScriptCause::SeveralJvms));
        }
        chosen.add_doubts(host, evaluation, &alike, &mut notices);
        for jvm in &alike {
            chosen.compare(evaluation, jvm, &mut notices);
        }
        for notice in notices {
            chosen.launch.notices.extend((!chosen.launch.notices.contains(&notice)).then_some(notice));
        }
        Some(chosen)
    }

    /// About the words and variables of this command, and of those like it on other paths through the script.
    fn add_doubts(&self, host: &Host, evaluation: &Evaluation, alike: &[Self], notices: &mut Vec<Notice>) {
        let paths: Vec<&Invocation> = alike.iter().chain([self]).map(|jvm| jvm.invocation).collect();
        let main = self.launch.main_class();
        let is_container = containers::runs_one(main);
        let reads_settings = is_container && !main.starts_with(BOOT_LAUNCHERS);
        let mut wanted = JVM_VARIABLES.to_vec();
        wanted.retain(|&(_, role)| {
            role != Role::ClassPath || (self.words.class_path.is_none() && self.launch.jar.is_none())
        });
        wanted.extend(CONTAINER_VARIABLES.iter().filter(|_| is_container));
        evaluation.settle(host, &paths, &wanted, notices);

        let is_read = |option: &str| {
            let name = option.split('=').next().unwrap_or_default();
            let is_plain_property = option.starts_with("-D")
                && is_known(name)
                && !LOADING_PROPERTIES.iter().any(|start| name.starts_with(start));
            may_bear_on_loading(option) && (reads_settings || !is_plain_property)
        };
        let mut doubt = |at: Option<ScriptLine>, what, extent| {
            notices.extend(at.map(|at| at.doubt(ScriptCause::UnknownValue(what)).limited_to(extent)));
        };
        let options = |path: &Invocation| {
            Words::of(&path.arguments).options.into_iter().filter(|option| is_read(option)).collect()
        };
        doubt(evaluation.uncertainty(&paths, options), "the JVM's options", Extent::All);
        if reads_settings {
            doubt(
                evaluation.uncertainty(&paths, |path| Words::of(&path.arguments).rest),
                "the server's arguments",
                Extent::All,
            );
        }
        let unknown = |text: &dyn Fn(&Self) -> &str| {
            let mut jvms = alike.iter().chain([self]);
            jvms.find(|jvm| !is_known(text(jvm)))
                .map(|jvm| evaluation.origin(text(jvm)).unwrap_or(jvm.invocation.at.clone()))
        };
        doubt(unknown(&|jvm| jvm.words.class_path.as_deref().unwrap_or_default()), "the class path", Extent::Path);
        doubt(unknown(&|jvm| &jvm.invocation.folder), "the working folder", Extent::Path);
        if host.jdk == JdkChoice::Automatic {
            let is_elsewhere = |jvm: &&Self| jvm.launch.jdk_home.is_none() && jvm.invocation.program != "java";
            let jdk =
                |jvm: &Self| jdk::choose(&jvm.host, jvm.launch.jdk_home.as_deref()).ok().flatten().map(|jdk| jdk.home);
            let odd = alike.iter().chain([self]).find(|jvm| is_elsewhere(jvm) || jdk(jvm) != jdk(self));
            doubt(odd.map(|jvm| jvm.invocation.at.clone()), "which JDK it uses", Extent::Jdk);
        }
        let changes = paths.iter().flat_map(|path| &path.changed_files);
        let change = changes.into_iter().find(|(file, _)| self.reads(file, is_container));
        notices.extend(change.map(|(_, at)| at.clone().doubt(ScriptCause::ChangesFiles)));
    }

    /// Whether a change to this file or folder could change what the JVM loads.
    fn reads(&self, changed: &Path, is_container: bool) -> bool {
        let name = file_name(changed);
        let is_archive = is_archive_name(&name) || name.ends_with(".war");
        let roots = self.launch.class_path.iter().filter_map(|root| root.source.path()).map(Path::to_owned);
        let named = self.words.options.iter().filter(|option| may_bear_on_loading(option) && !option.starts_with("-D"));
        let named = named
            .flat_map(|option| option.trim_start_matches('@').split([':', '=']))
            .filter(|word| !word.starts_with('-'));
        let mut read: Vec<PathBuf> = roots.collect();
        read.extend(named.map(|file| self.host.disk().canonical(&self.host.path(file))));
        read.iter().any(|file| {
            let is_within = changed.starts_with(file) && (is_archive || name.ends_with(".class"));
            // A jar's manifest may name any jar near it.
            let is_near = is_archive && file.parent().is_some_and(|folder| changed.starts_with(folder));
            file.starts_with(changed) || is_within || is_near
        }) || (is_archive && is_container)
    }

    /// Takes in the class path of another path through the script.
    fn compare(&mut self, evaluation: &Evaluation, other: &Self, notices: &mut Vec<Notice>) {
        let (ours, theirs) = (self.sources(), other.sources());
        if ours == theirs {
            return;
        }
        let fork = evaluation.fork(other.invocation, self.invocation);
        let has_same_jars =
            ours.len() == theirs.len() && HashSet::<&&Source>::from_iter(&ours) == HashSet::from_iter(&theirs);
        if fork.is_some() || !has_same_jars || other.invocation.at != self.invocation.at {
            let at = fork.unwrap_or(self.invocation.at.clone());
            return notices.push(at.doubt(ScriptCause::UnknownValue("the class path")).limited_to(Extent::Path));
        }
        // Only the locale, by which wildcards are sorted, tells the two apart.
        for (root, source) in
            self.launch.class_path.iter_mut().zip(theirs).filter(|(root, source)| root.source != **source)
        {
            let folder = source.path().and_then(Path::parent).unwrap_or(&self.host.folder);
            root.order = Order::Unknown(folder.to_owned());
        }
    }
}
