//! A lesson's file, read apart from the product so that no answer comes from there.

use crate::jvm::{Question, loaders_of};
use crate::support::Site;
use serde::Deserialize;

#[derive(Deserialize)]
struct Script {
    java: Option<u16>,
    target: String,
    files: String,
    step: Vec<Step>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Step {
    java: Option<u16>,
    target: Option<String>,
    files: Option<String>,
    forget: bool,
    without: Vec<String>,
    pub ask: Option<String>,
    pub from: Option<String>,
    pub versus: Option<String>,
    pub cast: Option<String>,
    pub expect: Option<String>,
    pub thread: Option<String>,
    pub context: Option<String>,
    pub code: Option<String>,
    pub prints: Option<String>,
    pub throws: Option<String>,
}

/// The steps that share one JVM.
pub struct Run {
    pub lesson: String,
    pub files: String,
    pub release: u16,
    pub target: String,
    without: Vec<String>,
    /// Each with its number in the lesson.
    pub steps: Vec<(usize, Step)>,
}

pub fn runs(lesson: &str, text: &str) -> Vec<Run> {
    let script: Script = toml::from_str(text).unwrap();
    let (mut release, mut target, mut files) = (script.java.unwrap_or(17), script.target, script.files);
    let mut runs: Vec<Run> = Vec::new();
    for (step, number) in script.step.into_iter().map(Step::with_cast_as_code).zip(1..) {
        files = step.files.clone().unwrap_or(files);
        release = step.java.unwrap_or(release);
        target = step.target.clone().unwrap_or(target);
        let goes_on = |run: &Run| run.release == release && run.target == target && run.without == step.without;
        if step.forget || step.files.is_some() || !runs.last().is_some_and(goes_on) {
            let (files, without) = (files.clone(), step.without.clone());
            runs.push(Run {
                lesson: lesson.into(),
                files,
                release,
                target: target.clone(),
                without,
                steps: Vec::new(),
            });
        }
        runs.last_mut().unwrap().steps.push((number, step));
    }
    runs
}

impl Run {
    pub fn site(&self) -> Site {
        let site = Site::new(&self.files);
        self.without.iter().for_each(|jar| std::fs::remove_file(site.root.join(jar)).unwrap());
        site
    }

    pub fn is_in_tomcat(&self) -> bool {
        self.target == "tomcat"
    }

    /// The questions that make its own loaders, and the launcher's options.
    pub fn launch(&self, site: &Site) -> (Vec<Question>, String) {
        match self.target.strip_prefix("java ") {
            Some(options) => (Vec::new(), format!("{options} Main")),
            None if self.is_in_tomcat() => (Vec::new(), String::new()),
            None => loaders_of(site, &self.target),
        }
    }
}

impl Step {
    fn with_cast_as_code(self) -> Self {
        let Some(wanted) = &self.cast else { return self };
        let class = |name: &str, loader: &Option<String>| {
            format!("Class.forName(\"{name}\", true, loaderNamed(\"{}\"))", loader.as_ref().unwrap())
        };
        let (wanted, object) = (class(wanted, &self.versus), class(self.ask.as_ref().unwrap(), &self.from));
        let code = format!("{wanted}.cast({object}.getConstructor().newInstance());\n");
        let throws = self.expect.as_ref().unwrap().ends_with("ClassCastException").then(|| "ClassCastException".into());
        Self { code: Some(code), throws, ..self }
    }

    /// `made` are the questions that make loaders. The first of them is asked unless the step names another.
    pub fn initiator<'a>(&'a self, made: &'a [Question]) -> &'a str {
        self.from.as_deref().or(made.first().map(|loader| loader.from.as_str())).unwrap_or("app")
    }
}
