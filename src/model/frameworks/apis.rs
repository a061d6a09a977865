//! The APIs that link without an implementation, and fail on first use. `tests/conformance/apis.rs` makes each fail
//! on a real JVM, and `benches/detection` Spring's.

#[derive(Debug, PartialEq, Eq)]
pub struct Api {
    /// What is needed, for a message: `a JDBC driver`.
    pub needs: &'static str,
    /// Code that uses one of these classes needs an implementation. The first is the API's own.
    pub fronts: &'static [&'static str],
    /// An implementation is, extends or implements one of these.
    pub bases: &'static [&'static str],
    pub usual: Usual,
}

/// The implementation to suggest.
#[derive(Debug, PartialEq, Eq)]
pub enum Usual {
    /// Its group, name and range of versions.
    Library([&'static str; 3]),
    /// The driver of whichever database is used.
    OfTheDatabase,
}

pub const JDBC: &[Api] = &[Api {
    needs: "a JDBC driver",
    fronts: &[
        "java/sql/DriverManager",
        "com/zaxxer/hikari/HikariDataSource",
        "org/apache/commons/dbcp2/BasicDataSource",
        "org/springframework/jdbc/core/JdbcTemplate",
        "org/springframework/jdbc/core/namedparam/NamedParameterJdbcTemplate",
        "org/springframework/jdbc/core/simple/JdbcClient",
        "org/springframework/data/jpa/repository/JpaRepository",
    ],
    bases: &["java/sql/Driver"],
    usual: Usual::OfTheDatabase,
}];

pub const PERSISTENCE: &[Api] = &[
    Api {
        needs: "a provider of Jakarta Persistence",
        fronts: &["jakarta/persistence/Persistence"],
        bases: &["jakarta/persistence/spi/PersistenceProvider"],
        usual: Usual::Library(["org.hibernate.orm", "hibernate-core", "6 or later"]),
    },
    Api {
        needs: "a provider of JPA for javax.persistence",
        fronts: &["javax/persistence/Persistence"],
        bases: &["javax/persistence/spi/PersistenceProvider"],
        usual: Usual::Library(["org.hibernate", "hibernate-core", "5"]),
    },
    // Its name does not tell which generation it is for.
    Api {
        needs: "a provider of JPA",
        fronts: &["org/springframework/data/jpa/repository/JpaRepository"],
        bases: &["jakarta/persistence/spi/PersistenceProvider", "javax/persistence/spi/PersistenceProvider"],
        usual: Usual::Library(["org.hibernate.orm", "hibernate-core", "the version that Spring Data JPA expects"]),
    },
];

pub const XML_BINDING: &[Api] = &[
    Api {
        needs: "an implementation of Jakarta XML Binding",
        fronts: &["jakarta/xml/bind/JAXBContext", "jakarta/xml/bind/JAXB"],
        bases: &["jakarta/xml/bind/JAXBContextFactory", "jakarta/xml/bind/JAXBContext"],
        usual: Usual::Library(["org.glassfish.jaxb", "jaxb-runtime", "3 or later"]),
    },
    Api {
        needs: "an implementation of JAXB for javax.xml.bind",
        fronts: &["javax/xml/bind/JAXBContext", "javax/xml/bind/JAXB"],
        bases: &["javax/xml/bind/JAXBContext", "javax/xml/bind/JAXBContextFactory"],
        usual: Usual::Library(["org.glassfish.jaxb", "jaxb-runtime", "2.3"]),
    },
];

pub const JSON_BINDING: &[Api] = &[
    Api {
        needs: "an implementation of Jakarta JSON Binding",
        fronts: &["jakarta/json/bind/JsonbBuilder"],
        bases: &["jakarta/json/bind/spi/JsonbProvider"],
        usual: Usual::Library(["org.eclipse", "yasson", "2 or later"]),
    },
    Api {
        needs: "an implementation of JSON-B for javax.json.bind",
        fronts: &["javax/json/bind/JsonbBuilder"],
        bases: &["javax/json/bind/spi/JsonbProvider"],
        usual: Usual::Library(["org.eclipse", "yasson", "1"]),
    },
];

pub const JSON_PROCESSING: &[Api] = &[
    Api {
        needs: "an implementation of Jakarta JSON Processing",
        fronts: &["jakarta/json/Json"],
        bases: &["jakarta/json/spi/JsonProvider"],
        usual: Usual::Library(["org.eclipse.parsson", "parsson", "1"]),
    },
    Api {
        needs: "an implementation of JSON-P for javax.json",
        fronts: &["javax/json/Json"],
        bases: &["javax/json/spi/JsonProvider"],
        usual: Usual::Library(["org.glassfish", "javax.json", "1.1"]),
    },
];

pub const VALIDATION: &[Api] = &[
    Api {
        needs: "a provider of Jakarta Validation",
        fronts: &["jakarta/validation/Validation"],
        bases: &["jakarta/validation/spi/ValidationProvider"],
        usual: Usual::Library(["org.hibernate.validator", "hibernate-validator", "7 or later"]),
    },
    Api {
        needs: "a provider of Bean Validation for javax.validation",
        fronts: &["javax/validation/Validation"],
        bases: &["javax/validation/spi/ValidationProvider"],
        usual: Usual::Library(["org.hibernate.validator", "hibernate-validator", "6"]),
    },
];

pub const INJECTION: &[Api] = &[
    Api {
        needs: "a container of Jakarta CDI",
        fronts: &["jakarta/enterprise/inject/se/SeContainerInitializer"],
        bases: &["jakarta/enterprise/inject/se/SeContainerInitializer"],
        usual: Usual::Library(["org.jboss.weld.se", "weld-se-core", "4 or later"]),
    },
    Api {
        needs: "a container of CDI for javax.enterprise",
        fronts: &["javax/enterprise/inject/se/SeContainerInitializer"],
        bases: &["javax/enterprise/inject/se/SeContainerInitializer"],
        usual: Usual::Library(["org.jboss.weld.se", "weld-se-core", "3"]),
    },
];

pub const REST_CLIENTS: &[Api] = &[
    Api {
        needs: "a client of Jakarta REST",
        fronts: &["jakarta/ws/rs/client/ClientBuilder"],
        bases: &["jakarta/ws/rs/client/ClientBuilder"],
        usual: Usual::Library(["org.glassfish.jersey.core", "jersey-client", "3 or later"]),
    },
    Api {
        needs: "a client of JAX-RS for javax.ws.rs",
        fronts: &["javax/ws/rs/client/ClientBuilder"],
        bases: &["javax/ws/rs/client/ClientBuilder"],
        usual: Usual::Library(["org.glassfish.jersey.core", "jersey-client", "2"]),
    },
];

pub const CONTROLLERS: &[Api] = &[Api {
    needs: "Spring MVC or WebFlux to pass it any request",
    fronts: &["org/springframework/web/bind/annotation/RestController"],
    bases: &["org/springframework/web/servlet/DispatcherServlet", "org/springframework/web/reactive/DispatcherHandler"],
    usual: Usual::Library(["org.springframework", "spring-webmvc", "the version of spring-web"]),
}];
