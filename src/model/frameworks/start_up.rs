//! Code that a framework runs on every start if the application has a certain resource.
//!
//! Only a file's name leads to such code, so no call graph can tell that it always runs.

#[derive(Debug)]
pub struct StartUp {
    /// The class that starts the framework.
    pub framework: &'static str,
    /// Any of these switches it on.
    pub resources: &'static [&'static str],
    pub class: &'static str,
    /// Every method of the class that has one of these names.
    pub methods: &'static [&'static str],
}

pub const START_UP: &[StartUp] = &[StartUp {
    framework: "org/springframework/boot/SpringApplication",
    resources: &["application.yml", "application.yaml", "config/application.yml", "config/application.yaml"],
    class: "org/springframework/boot/env/OriginTrackedYamlLoader",
    methods: &["<init>", "createYaml"],
}];
