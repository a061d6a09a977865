//! The words in names of packages and artifacts that do not identify a library.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word {
    /// A top-level domain, or a word that says nothing.
    Filler,
    /// An organization that publishes many unrelated libraries.
    Vendor,
    /// A part that many libraries have. It tells parts of one library apart.
    Part,
    Distinctive,
}

impl Word {
    #[rustfmt::skip]
    pub fn of(word: &str) -> Self {
        match word {
            "org" | "com" | "net" | "io" | "de" | "ch" | "dev" | "info" | "java" | "api" | "lib" | "impl" => Self::Filler,
            "apache" | "commons" | "google" | "eclipse" | "springframework" | "sun" | "jboss" | "codehaus" | "github"
            | "fasterxml" | "glassfish" | "javax" | "jakarta" | "squareup" | "jetbrains" | "oracle" | "ibm"
            | "microsoft" => Self::Vendor,
            "core" | "common" | "util" | "utils" | "client" | "server" | "annotations" | "annotation" | "spi"
            | "runtime" | "all" | "base" | "model" | "shaded" => Self::Part,
            _ => Self::Distinctive,
        }
    }

    /// True if the word can be the name of a project.
    pub fn names_a_project(self) -> bool {
        matches!(self, Self::Part | Self::Distinctive)
    }
}

/// The project of an artifact that shares its first word with a framework, but not its version numbers.
pub fn separate_project_of(artifact: &str) -> Option<&'static str> {
    const PROJECTS: &str = "hibernate-commons hibernate-models hibernate-search hibernate-validator micrometer-tracing \
        netty-incubator netty-reactive netty-tcnative reactor-netty reactor-pool spring-ai spring-amqp spring-batch \
        spring-boot spring-cloud spring-data spring-hateoas spring-integration spring-kafka spring-ldap spring-plugin \
        spring-rabbit spring-retry spring-security spring-session spring-shell spring-ws";
    PROJECTS
        .split(' ')
        .find(|project| artifact.strip_prefix(project).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')))
}

pub fn is_android_package(package: &str) -> bool {
    matches!(package.split('/').next(), Some("android" | "dalvik" | "libcore"))
}

/// True for the name of an artifact such as `jakarta.servlet-api`.
pub fn is_specification(artifact: &str) -> bool {
    artifact.ends_with("-api") && ["javax.", "jakarta."].iter().any(|start| artifact.starts_with(start))
}

/// The resource that selects how Mockito makes mocks, and a word in the names of the maker that redefines classes.
pub const MOCK_MAKER_FILE: &str = "mockito-extensions/org.mockito.plugins.MockMaker";
pub const INLINE_MOCK_MAKER: &str = "inline";
