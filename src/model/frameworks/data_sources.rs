//! The connection pool and the embedded database that Spring Boot picks from those on the class path.

use super::config_files::SPRING_FILES;
use crate::model::PropertyKey;

/// The auto-configuration of a `DataSource`, in Spring Boot 4 and before it. It needs `SPRING_JDBC`.
pub const AUTO_CONFIGURATIONS: [&str; 2] = [
    "org/springframework/boot/jdbc/autoconfigure/DataSourceAutoConfiguration",
    "org/springframework/boot/autoconfigure/jdbc/DataSourceAutoConfiguration",
];
pub const SPRING_JDBC: &str = "org/springframework/jdbc/datasource/embedded/EmbeddedDatabaseType";

/// It takes the first that is present, unless `POOL_TYPE` names one.
pub const POOLS: [&str; 3] = [
    "com/zaxxer/hikari/HikariDataSource",
    "org/apache/tomcat/jdbc/pool/DataSource",
    "org/apache/commons/dbcp2/BasicDataSource",
];
pub const POOL_TYPE: PropertyKey =
    PropertyKey::spring(&["spring.datasource.type"], "SPRING_DATASOURCE_TYPE").or_in(SPRING_FILES);

pub const DATABASE_KEYS: [&str; 2] = ["spring.datasource.url", "spring.datasource.jndi-name"];
/// Without one of `DATABASE_KEYS`, it starts the first of these databases that is present.
pub const EMBEDDED_DRIVERS: [&str; 3] =
    ["org/h2/Driver", "org/apache/derby/jdbc/EmbeddedDriver", "org/hsqldb/jdbc/JDBCDriver"];
