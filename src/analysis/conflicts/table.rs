//! All that is known of particular libraries. `tests/conformance/conflicts.rs` provokes each row on a real JVM, and
//! `analysis::apis` says where its own are.

use super::Check;
use super::byte_buddy::KnownJava;
use super::drivers::DriverScan;
use super::fragments::FragmentNames;
use super::implemented::Implemented;
use super::named::NamedProvider;
use super::protobuf::GeneratedCode;
use super::scala::ScalaVersions;
use super::slf4j::{BridgeLoop, ExpectedBinding, OneBinding, SameGeneration};
use super::stamps::{ParserFormat, Stamped, VisitorApi};
use super::versions::SameMinorVersion;
use crate::analysis::apis;

#[derive(Debug)]
pub struct Rule {
    /// What its findings are about. Stored in baselines, so never changed.
    pub subject: &'static str,
    /// What the library writes when it rejects another.
    pub phrases: &'static [&'static str],
    pub(super) check: &'static dyn Check,
}

pub static RULES: [Rule; 24] = [
    Rule {
        subject: "jackson-module-scala",
        phrases: &["requires Jackson Databind version", "Incompatible Jackson version", "Jackson version is too old"],
        check: &SameMinorVersion {
            part: "com/fasterxml/jackson/module/scala/DefaultScalaModule",
            part_properties: "com/fasterxml/jackson/module/scala/build.properties",
            base_version: "com/fasterxml/jackson/databind/cfg/PackageVersion",
            base_group: "com.fasterxml.jackson.core",
            base_name: "jackson-databind",
        },
    },
    Rule {
        subject: "log4j-to-slf4j",
        phrases: &["-impl cannot be present with log4j-to-slf4j"],
        check: &BridgeLoop {
            api: "Log4j 2",
            bridge: "org/apache/logging/slf4j/SLF4JLoggerContextFactory",
            factories: &["org/apache/logging/slf4j/Log4jLoggerFactory"],
            implementation: "org/apache/logging/log4j/core/LoggerContext",
        },
    },
    Rule {
        subject: "log4j-over-slf4j",
        phrases: &["Detected both log4j-over-slf4j.jar"],
        check: &BridgeLoop {
            api: "Log4j 1",
            bridge: "org/apache/log4j/Log4jLoggerFactory",
            factories: &[
                "org/slf4j/impl/Log4jLoggerFactory",
                "org/slf4j/impl/Reload4jLoggerFactory",
                "org/slf4j/reload4j/Reload4jLoggerFactory",
            ],
            implementation: "org/apache/log4j/Hierarchy",
        },
    },
    Rule {
        subject: "jcl-over-slf4j",
        phrases: &["Detected both jcl-over-slf4j.jar"],
        check: &BridgeLoop {
            api: "Commons Logging",
            bridge: "org/apache/commons/logging/impl/SLF4JLogFactory",
            factories: &["org/slf4j/impl/JCLLoggerFactory"],
            implementation: "org/apache/commons/logging/impl/LogFactoryImpl",
        },
    },
    Rule {
        subject: "logback",
        phrases: &["LoggerFactory is not a Logback LoggerContext"],
        check: &ExpectedBinding {
            framework: "Spring Boot",
            user: "org/springframework/boot/SpringApplication",
            system: "org/springframework/boot/logging/logback/LogbackLoggingSystem",
            factory: "ch/qos/logback/classic/LoggerContext",
        },
    },
    Rule {
        subject: "slf4j-api",
        phrases: &[
            "No SLF4J providers were found",
            "SLF4J bindings targeting slf4j-api versions",
            "Failed to load class \"org.slf4j.impl.StaticLoggerBinder\"",
        ],
        check: &SameGeneration,
    },
    Rule { subject: "org.slf4j", phrases: &["Class path contains multiple SLF4J"], check: &OneBinding },
    Rule { subject: "web-fragment.xml", phrases: &["More than one fragment with the name"], check: &FragmentNames },
    Rule {
        subject: "java.sql.DriverManager",
        phrases: &["No suitable driver", "No suitable driver found for jdbc:"],
        check: &DriverScan,
    },
    Rule {
        subject: "org.apache.spark.sql.sources.DataSourceRegister",
        phrases: &["Failed to find data source:", "Failed to find the data source:"],
        check: &NamedProvider {
            service: "org/apache/spark/sql/sources/DataSourceRegister",
            separate_artifacts: &[
                ["kafka", "org.apache.spark", "spark-sql-kafka-0-10"],
                ["avro", "org.apache.spark", "spark-avro"],
            ],
        },
    },
    Rule {
        subject: "antlr4-runtime",
        phrases: &["Could not deserialize ATN with version"],
        check: &Stamped { stamping: &ParserFormat, group: "org.antlr", name: "antlr4-runtime" },
    },
    Rule {
        subject: "asm",
        phrases: &["IllegalArgumentException: Unsupported api "],
        check: &Stamped { stamping: &VisitorApi, group: "org.ow2.asm", name: "asm" },
    },
    Rule {
        subject: "protobuf-java",
        phrases: &["Detected incompatible Protobuf Gencode/Runtime versions"],
        check: &Stamped { stamping: &GeneratedCode, group: "com.google.protobuf", name: "protobuf-java" },
    },
    Rule {
        subject: "byte-buddy",
        phrases: &["is not supported by the current version of Byte Buddy"],
        check: &KnownJava,
    },
    Rule { subject: "scala-library", phrases: &[], check: &ScalaVersions },
    Rule {
        subject: "jdbc",
        phrases: &["Failed to determine a suitable driver class"],
        check: &Implemented(apis::JDBC),
    },
    Rule {
        subject: "jpa",
        phrases: &["No Persistence provider for EntityManager named"],
        check: &Implemented(apis::PERSISTENCE),
    },
    Rule {
        subject: "jaxb",
        phrases: &[
            "Implementation of JAXB-API has not been found",
            "Implementation of Jakarta XML Binding-API has not",
        ],
        check: &Implemented(apis::XML_BINDING),
    },
    Rule { subject: "json-b", phrases: &["JSON Binding provider"], check: &Implemented(apis::JSON_BINDING) },
    Rule { subject: "json-p", phrases: &["JsonException: Provider"], check: &Implemented(apis::JSON_PROCESSING) },
    Rule {
        subject: "bean-validation",
        phrases: &["Validation provider could be found"],
        check: &Implemented(apis::VALIDATION),
    },
    Rule { subject: "cdi", phrases: &["No valid CDI implementation found"], check: &Implemented(apis::INJECTION) },
    Rule { subject: "jax-rs", phrases: &["ClientBuilder cannot be found"], check: &Implemented(apis::REST_CLIENTS) },
    Rule { subject: "spring-web", phrases: &[], check: &Implemented(apis::CONTROLLERS) },
];
