//! The pool and the driver that a real Spring Boot picks, and what `uses` says of each jar.

use super::{JACKSON, boot, class_path, java, site};
use crate::conflicts::{ask, log_of};

const HIKARI: (&str, &str) = ("HikariCP-6.3.3", "HikariDataSource");
const TOMCAT: (&str, &str) = ("tomcat-jdbc-10.1.48", "tomcat.jdbc");
const DBCP: (&str, &str) = ("commons-dbcp2-2.13.0", "dbcp2");
const DRIVERS: [(&str, &str); 3] =
    [("postgresql-42.7.8", "PostgreSQL"), ("hsqldb-2.7.4", "HSQL"), ("h2-2.3.232", "H2")];
const OTHERS: &str = "spring-boot-autoconfigure-3.5.16 spring-jdbc-6.2.19 spring-tx-6.2.19 slf4j-api-2.0.17 \
    commons-pool2-2.12.1 tomcat-juli-10.1.48";

#[test]
#[ignore = "needs JDK 17 and the real frameworks"]
fn uses_tells_the_pool_and_the_driver_in_use_from_the_others() {
    let site = site("pooled");
    site.write("app/application.properties", "#spring.datasource.url=jdbc:postgresql:shop");
    site.write("app/application-other.properties", "spring.datasource.url=jdbc:hsqldb:mem:shop");
    let other_choice =
        "-Dspring.datasource.type=org.apache.commons.dbcp2.BasicDataSource -Dspring.profiles.active=other";
    for (pools, options, asked) in [
        (&[DBCP, TOMCAT, HIKARI][..], "", &[TOMCAT, HIKARI, DRIVERS[0], DRIVERS[1], DRIVERS[2]][..]),
        (&[DBCP, TOMCAT], "", &[DBCP, TOMCAT]),
        (&[DBCP, HIKARI], other_choice, &[DBCP, HIKARI, DRIVERS[1], DRIVERS[2]]),
    ] {
        let choices: Vec<&str> = pools.iter().chain(&DRIVERS).map(|&(jar, _)| jar).collect();
        let jars = class_path(&format!("{} {} {JACKSON} {OTHERS}", choices.join(" "), boot("3.5.16")));
        let command = java(17, &format!("{options} -cp app:{jars} users.pooled.Pooled"));
        let log = log_of(&site, &command[1..]);
        let picked = log.lines().find(|line| line.starts_with("PICKED")).unwrap_or_else(|| panic!("{log}"));
        let route = |jar: &str| ask(&site, &format!("uses {jar}.jar --json"), &command, "")[0]["route"].clone();
        for (jar, mark) in asked {
            assert_eq!(route(jar), if picked.contains(mark) { "selected" } else { "not-selected" }, "{jar}: {picked}");
        }
        if !options.is_empty() {
            assert_eq!(route("jackson-databind-2.19.2"), "own-code");
            assert_eq!(route("jackson-core-2.19.2"), "called");
        }
    }
}
