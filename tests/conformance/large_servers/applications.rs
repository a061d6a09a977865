//! The WARs, EARs and bundles that the tests deploy.

use crate::jvm::need;
use classwalk::internals::{File, archive, build};
use serde_json::Value;
use std::fs;

/// A call that works with any version of commons-lang3, and one that needs 3.5.
pub const ANY_LANG: &str = "call static org.apache.commons.lang3.StringUtils: java.lang.String trim(java.lang.String)";
pub const NEW_LANG: &str =
    "call static org.apache.commons.lang3.StringUtils: java.lang.String truncate(java.lang.String,int)";

pub fn old_lang(folder: &str) -> File {
    library(folder, "webapp/shop/WEB-INF/lib/commons-lang3-3.4.jar")
}

pub fn new_lang(folder: &str) -> File {
    library(folder, "pf4j/dependency/commons-lang3-3.14.0.jar")
}

pub fn jackson(folder: &str) -> File {
    library(folder, "webapp/shop/WEB-INF/lib/jackson-core-2.17.2.jar")
}

fn library(folder: &str, path: &str) -> File {
    File::new(format!("{folder}{}", path.rsplit('/').next().unwrap()), fs::read(need(path)).unwrap())
}

/// An archive with the files of a scenario, and some more.
pub fn packed(scenario: &str, more: Vec<File>) -> Vec<u8> {
    let mut files = build(scenario).unwrap_or_else(|mistake| panic!("{mistake:?}"));
    files.extend(more);
    archive(&files).unwrap()
}

/// A class whose method runs `calls`, and then writes `started(package)` to the server's output.
pub fn starter(
    package: &str,
    interface: &str,
    method: &str,
    other_method: &str,
    calls: &[&str],
    indent: &str,
) -> String {
    let calls = calls.iter().map(|call| format!("    {call}"));
    let lines =
        [format!("class {package}.Starter implements {interface}"), format!("  {other_method}"), format!("  {method}")]
            .into_iter()
            .chain(calls)
            .chain([
                format!("    call static {package}.Started: void report()"),
                format!("class {package}.Started"),
                "  static void report()".to_owned(),
                "    call static java.lang.Thread: void dumpStack()".to_owned(),
            ]);
    lines.map(|line| format!("{indent}{line}\n")).collect()
}

pub fn started(package: &str) -> String {
    format!("{package}.Started.report")
}

/// A WAR whose listener runs `calls` as it starts. `scenario` has its other files.
pub fn war(package: &str, calls: &[&str], scenario: &str, more: Vec<File>) -> Vec<u8> {
    let [start, stop] =
        ["Initialized", "Destroyed"].map(|it| format!("void context{it}(javax.servlet.ServletContextEvent)"));
    let classes = starter(package, "javax.servlet.ServletContextListener", &start, &stop, calls, "  ");
    let descriptor = format!(
        "<web-app xmlns='http://xmlns.jcp.org/xml/ns/javaee' version='3.1'>\
         <listener><listener-class>{package}.Starter</listener-class></listener></web-app>"
    );
    packed(&format!("{scenario}folder WEB-INF/classes\n{classes}file WEB-INF/web.xml\n  |{descriptor}\n"), more)
}

/// An EAR with a library, a jar on its WAR's `Class-Path`, and two versions of commons-lang3.
pub fn healthy_ear(ejb_jar: bool, more: &str) -> Vec<u8> {
    let mut calls = vec![ANY_LANG, "new shared.Library", "new tools.Tool"];
    calls.extend(ejb_jar.then_some("new beans.Orders"));
    let manifest = "manifest Class-Path: tools.jar\nmanifest Dependencies: org.apache.commons.io\n";
    let web = File::new("front.war", war("front", &calls, manifest, vec![old_lang("WEB-INF/lib/")]));
    let (module, beans) = match ejb_jar {
        true => (
            "<module><ejb>beans.jar</ejb></module>",
            "jar beans.jar\n  class beans.Orders\n  class beans.Idle\n  file META-INF/ejb-jar.xml\n    \
             |<ejb-jar xmlns='http://xmlns.jcp.org/xml/ns/javaee' version='3.2'/>\n",
        ),
        false => ("", ""),
    };
    let scenario = format!(
        "{}jar lib/shared.jar\n  class shared.Library\n  class shared.Idle\njar tools.jar\n  class tools.Tool\n  \
         class tools.Idle\njar unlisted.jar\n  class unlisted.Idle\n{beans}{more}",
        application_xml("front", module)
    );
    packed(&scenario, vec![web, new_lang("lib/")])
}

pub fn application_xml(war: &str, other_modules: &str) -> String {
    format!(
        "file META-INF/application.xml\n  |<application xmlns='http://xmlns.jcp.org/xml/ns/javaee' version='7'>{other_modules}\
         <module><web><web-uri>{war}.war</web-uri><context-root>{war}</context-root></web></module></application>\n"
    )
}

/// The part of an explanation's fix from `start` up to and with `end`.
pub fn part_of_fix(explanation: &Value, start: &str, end: &str) -> String {
    let fix = explanation["fix"].as_str().unwrap();
    let rest = &fix[fix.find(start).unwrap_or_else(|| panic!("no {start} in {fix}"))..];
    rest[..rest.find(end).unwrap_or_else(|| panic!("no {end} in {fix}")) + end.len()].to_owned()
}
