//! Which configuration file each framework reads, where the class path has several under different names.
//!
//! `.ci/frameworks` holds each row to the real framework.

use crate::model::PropertyKey;

#[derive(Debug)]
pub struct Framework {
    pub name: &'static str,
    /// The row applies if all these classes are present. Of the rows with the same first class, only one applies.
    pub classes: &'static [&'static str],
    /// It does not apply if one of these is present, since another library then takes its place.
    pub unless: &'static [&'static str],
    pub reads: Reads,
    /// True if it searches with the loader of its own classes. The others use the thread's context class loader.
    pub uses_own_loader: bool,
    /// Properties that name the file to read. The first that is set counts.
    pub overrides: &'static [PropertyKey],
    /// True if it goes on with its usual order where such a property names no file.
    pub ignores_a_bad_override: bool,
    /// False if a value must be a URL to name a file.
    pub takes_a_path: bool,
    /// What a value must start with to name a resource.
    pub resource_prefix: &'static str,
    /// Properties and resources that hand the choice to other code, so that the files do not tell it.
    pub custom_properties: &'static [PropertyKey],
    pub custom_resources: &'static [&'static str],
}

#[derive(Debug)]
pub enum Reads {
    /// Only the first file that it finds, going through the groups in order.
    First(&'static [&'static [FileName]]),
    /// Spring Boot's settings: one file of each name, and of two values for a key the one from the earlier name.
    SpringSettings,
}

#[derive(Debug, Clone, Copy)]
pub struct FileName {
    pub name: &'static str,
    pub parser: Option<Parser>,
    /// Without the parser, it skips the rest of the group too.
    pub ends_its_group: bool,
}

/// A library without which a format cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Parser {
    pub library: &'static str,
    pub class: &'static str,
}

const fn file(name: &'static str) -> FileName {
    FileName { name, parser: None, ends_its_group: false }
}

const fn optional(name: &'static str, parser: Parser) -> FileName {
    FileName { name, parser: Some(parser), ends_its_group: false }
}

const fn required(name: &'static str, parser: Parser) -> FileName {
    FileName { ends_its_group: true, ..optional(name, parser) }
}

const YAML: Parser =
    Parser { library: "jackson-dataformat-yaml", class: "com/fasterxml/jackson/dataformat/yaml/YAMLFactory" };
const JSON: Parser = Parser { library: "jackson-databind", class: "com/fasterxml/jackson/databind/ObjectMapper" };
const GROOVY: Parser =
    Parser { library: "Groovy support, which 1.2.9 removed", class: "ch/qos/logback/classic/gaffer/GafferUtil" };

pub const SPRING_BOOT: &str = "org/springframework/boot/SpringApplication";
const ONLY_IN_BOOT_4: &str = "org/springframework/boot/EnvironmentPostProcessor";
const LOGBACK: &str = "ch/qos/logback/classic/util/ContextInitializer";
const LOG4J: &str = "org/apache/logging/log4j/core/config/ConfigurationFactory";
const LOG4J_TO_SLF4J: &str = "org/apache/logging/slf4j/SLF4JLoggerContextFactory";
const LOG4J_TO_JUL: &str = "org/apache/logging/log4j/tojul/JULLoggerContextFactory";

/// One name in each format, in Log4j's order.
macro_rules! as_log4j_tries {
    ($stem:literal) => {
        &[
            file(concat!($stem, ".properties")),
            required(concat!($stem, ".yml"), YAML),
            required(concat!($stem, ".yaml"), YAML),
            required(concat!($stem, ".json"), JSON),
            required(concat!($stem, ".jsn"), JSON),
            file(concat!($stem, ".xml")),
        ]
    };
}

/// The same in the order of Spring Boot 2 and 3, which skip a format that has no parser.
macro_rules! as_boot_tries {
    ($stem:literal) => {
        &[
            file(concat!($stem, ".properties")),
            optional(concat!($stem, ".yaml"), YAML),
            optional(concat!($stem, ".yml"), YAML),
            optional(concat!($stem, ".json"), JSON),
            optional(concat!($stem, ".jsn"), JSON),
            file(concat!($stem, ".xml")),
        ]
    };
}

const LOG4J_TEST_FILES: &[FileName] = as_log4j_tries!("log4j2-test");
const LOG4J_FILES: &[FileName] = as_log4j_tries!("log4j2");

/// The extensions of Spring Boot's settings, and its files where nothing changes them. The strongest comes first.
pub const SPRING_EXTENSIONS: [&str; 4] = ["properties", "xml", "yml", "yaml"];
pub const SPRING_FILES: &[&str] = &[
    "config/application.properties",
    "config/application.xml",
    "config/application.yml",
    "config/application.yaml",
    "application.properties",
    "application.xml",
    "application.yml",
    "application.yaml",
];
pub const SPRING_NAME: PropertyKey = PropertyKey::spring(&["spring.config.name"], "SPRING_CONFIG_NAME");
pub const SPRING_LOCATION: PropertyKey = PropertyKey::spring(&["spring.config.location"], "SPRING_CONFIG_LOCATION");
pub const SPRING_MORE_LOCATIONS: PropertyKey =
    PropertyKey::spring(&["spring.config.additional-location"], "SPRING_CONFIG_ADDITIONALLOCATION");

pub const ACTIVE_PROFILES: PropertyKey =
    PropertyKey::spring(&["spring.profiles.active"], "SPRING_PROFILES_ACTIVE").or_in(SPRING_FILES);
pub const INCLUDED_PROFILES: PropertyKey =
    PropertyKey::spring(&["spring.profiles.include"], "SPRING_PROFILES_INCLUDE").or_in(SPRING_FILES);
pub const DEFAULT_PROFILES: PropertyKey =
    PropertyKey::spring(&["spring.profiles.default"], "SPRING_PROFILES_DEFAULT").or_in(SPRING_FILES);
/// With a profile's name appended, the key that lists the profiles which it activates.
pub const PROFILE_GROUP: &str = "spring.profiles.group.";
/// The keys that limit a document to some profiles, since Spring Boot 2.4 and before it.
pub const ON_PROFILE: [&str; 2] = ["spring.config.activate.on-profile", "spring.profiles"];

/// A profile's own files, the strongest first.
pub fn spring_files(profile: &str) -> impl Iterator<Item = String> {
    SPRING_FILES.iter().map(move |name| name.replace('.', &format!("-{profile}.")))
}

/// `prod` for `application-prod.yml`.
pub fn profile_of(file: &str) -> Option<&str> {
    let rest = file.strip_prefix("config/").unwrap_or(file).strip_prefix("application-")?;
    let (profile, extension) = rest.rsplit_once('.')?;
    (SPRING_EXTENSIONS.contains(&extension) && !profile.contains('/')).then_some(profile)
}

const LOGGING_CONFIG: PropertyKey = PropertyKey::spring(&["logging.config"], "LOGGING_CONFIG").or_in(SPRING_FILES);
const LOGGING_SYSTEM: PropertyKey = PropertyKey::system(&["org.springframework.boot.logging.LoggingSystem"]);
const LOG4J_FILE: PropertyKey = PropertyKey {
    names: &["log4j2.configurationFile", "log4j.configurationFile"],
    variable: Some("LOG4J_CONFIGURATION_FILE"),
    is_argument: false,
    resources: &["log4j2.system.properties", "log4j2.component.properties"],
};
const LOG4J_FACTORY: PropertyKey = PropertyKey {
    names: &["log4j2.configurationFactory", "log4j.configurationFactory"],
    variable: Some("LOG4J_CONFIGURATION_FACTORY"),
    ..LOG4J_FILE
};
const LOG4J_1_FILE: PropertyKey = PropertyKey::system(&["log4j.configuration"]);

const DEFAULT: Framework = Framework {
    name: "",
    classes: &[],
    unless: &[],
    reads: Reads::First(&[]),
    uses_own_loader: false,
    overrides: &[],
    ignores_a_bad_override: false,
    takes_a_path: true,
    resource_prefix: "classpath:",
    custom_properties: &[],
    custom_resources: &[],
};

const LOG4J_IN_BOOT: Framework = Framework {
    name: "Log4j 2",
    classes: &[LOG4J, SPRING_BOOT],
    unless: &[LOG4J_TO_SLF4J, LOG4J_TO_JUL, LOGBACK],
    reads: Reads::First(&[
        LOG4J_TEST_FILES,
        LOG4J_FILES,
        as_boot_tries!("log4j2-test-spring"),
        as_boot_tries!("log4j2-spring"),
    ]),
    overrides: &[LOGGING_CONFIG, LOG4J_FILE],
    custom_properties: &[LOGGING_SYSTEM, LOG4J_FACTORY, LOG4J_1_FILE],
    ..DEFAULT
};

pub static FRAMEWORKS: [Framework; 7] = [
    Framework {
        name: "Spring Boot",
        classes: &[SPRING_BOOT],
        reads: Reads::SpringSettings,
        overrides: &[SPRING_LOCATION, SPRING_NAME, SPRING_MORE_LOCATIONS],
        ..DEFAULT
    },
    Framework {
        name: "Logback",
        classes: &[LOGBACK, SPRING_BOOT],
        reads: Reads::First(&[&[
            file("logback-test.xml"),
            optional("logback.groovy", GROOVY),
            file("logback.xml"),
            file("logback-test-spring.xml"),
            file("logback-spring.xml"),
        ]]),
        overrides: &[LOGGING_CONFIG],
        custom_properties: &[LOGGING_SYSTEM],
        ..DEFAULT
    },
    Framework {
        name: "Logback",
        classes: &[LOGBACK],
        reads: Reads::First(&[&[file("logback-test.xml"), optional("logback.groovy", GROOVY), file("logback.xml")]]),
        uses_own_loader: true,
        overrides: &[PropertyKey::system(&["logback.configurationFile"])],
        ignores_a_bad_override: true,
        resource_prefix: "",
        custom_properties: &[
            PropertyKey::system(&["logback.ContextSelector"]),
            PropertyKey::system(&["logback.scmoFile"]),
        ],
        custom_resources: &[
            "META-INF/services/ch.qos.logback.classic.spi.Configurator",
            "logback-test.scmo",
            "logback.scmo",
        ],
        ..DEFAULT
    },
    Framework {
        classes: &[LOG4J, ONLY_IN_BOOT_4],
        reads: Reads::First(&[
            LOG4J_TEST_FILES,
            LOG4J_FILES,
            as_log4j_tries!("log4j2-test-spring"),
            as_log4j_tries!("log4j2-spring"),
        ]),
        ..LOG4J_IN_BOOT
    },
    LOG4J_IN_BOOT,
    Framework {
        name: "Log4j 2",
        classes: &[LOG4J],
        unless: &[LOG4J_TO_SLF4J, LOG4J_TO_JUL],
        reads: Reads::First(&[LOG4J_TEST_FILES, LOG4J_FILES]),
        overrides: &[LOG4J_FILE],
        custom_properties: &[LOG4J_FACTORY, LOG4J_1_FILE],
        // log4j-web takes the file from `web.xml` or `WEB-INF`.
        custom_resources: &["org/apache/logging/log4j/web/Log4jWebInitializerImpl.class"],
        ..DEFAULT
    },
    Framework {
        name: "Log4j 1",
        classes: &["org/apache/log4j/LogManager"],
        // The two bridges have classes of the same names.
        unless: &["org/apache/log4j/Log4jLoggerFactory", "org/apache/log4j/config/Log4j1ConfigurationFactory"],
        reads: Reads::First(&[&[file("log4j.xml"), file("log4j.properties")]]),
        overrides: &[LOG4J_1_FILE],
        takes_a_path: false,
        resource_prefix: "",
        custom_properties: &[PropertyKey::system(&["log4j.defaultInitOverride"])],
        ..DEFAULT
    },
];

impl Framework {
    /// The names that it looks for where no property is set, the strongest first.
    pub fn file_names(&self) -> Vec<&'static str> {
        match self.reads {
            Reads::First(groups) => groups.iter().copied().flatten().map(|file| file.name).collect(),
            Reads::SpringSettings => SPRING_FILES.to_vec(),
        }
    }
}
