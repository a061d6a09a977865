//! Made-up targets of awkward shapes, each in two sizes, to see how the time grows.

use crate::corpus::{built, in_target, jars_in};
use crate::measure::{Sample, in_turns, process};
use crate::{BINARY, Table};
use classwalk::internals::{File, build};
use std::fs;
use std::path::{Path, PathBuf};

const TOMCAT: &str = "jar lib/catalina.jar\n class org.apache.catalina.startup.Catalina\n \
    file org/apache/catalina/util/ServerInfo.properties\n  | server.number=10.1.0.0\n\
    jar bin/bootstrap.jar\n class org.apache.catalina.startup.Bootstrap\n  static void main(java.lang.String[])\n\
    file conf/catalina.properties\n | common.loader=${catalina.base}/lib/*.jar\n\
    file conf/server.xml\n | <Server><Service><Engine name=\"Catalina\"><Host name=\"localhost\" appBase=\"webapps\"/></Engine></Service></Server>\n";
/// Of Spark's jars, a usual set for a webapp, with two that overlap.
const LIBRARIES: [&str; 9] = [
    "guava-",
    "jackson-core-2",
    "jackson-databind",
    "jackson-annotations",
    "commons-lang3",
    "log4j-api",
    "log4j-core",
    "jdo-api",
    "javax.jdo",
];

pub fn made(name: &str, scenario: impl FnOnce() -> String, more: impl FnOnce(&Path)) -> PathBuf {
    built(&format!("shapes/{name}"), |folder| {
        build(&scenario()).unwrap().into_iter().for_each(|file| write(&folder.join(file.path), &file.bytes));
        more(folder);
    })
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn spark_jars(starts: &[&str]) -> Vec<File> {
    let in_webapp = |jar: PathBuf| {
        let name = jar.file_name()?.to_str()?;
        starts
            .iter()
            .any(|start| name.starts_with(start))
            .then(|| File::new(format!("WEB-INF/lib/{name}"), fs::read(&jar).unwrap()))
    };
    jars_in(&in_target("needs/spark/jars")).into_iter().filter_map(in_webapp).collect()
}

fn webapps(count: usize) -> PathBuf {
    let own = |number| {
        format!(
            "folder webapps/w{number}/WEB-INF/classes\n class w.Page\n  void show()\n   new com.fasterxml.jackson.databind.ObjectMapper\n"
        )
    };
    let libraries = |home: &Path| {
        for jar in spark_jars(&LIBRARIES) {
            (0..count).for_each(|number| write(&home.join(format!("webapps/w{number}")).join(&jar.path), &jar.bytes));
        }
    };
    made(&format!("webapps-{count}"), || TOMCAT.to_owned() + &(0..count).map(own).collect::<String>(), libraries)
}

fn siblings(count: usize) -> PathBuf {
    let classes = |number| (0..200).map(|class| format!(" class p.C{class}\n  build {number}\n")).collect::<String>();
    let jars = (0..=count).map(|number| format!("jar l{number}.jar\n{}", classes(number)));
    let loaders = (1..=count).map(|number| {
        format!(" | [[loader]]\n | name = 'l{number}'\n | parent = 'app'\n | roots = ['l{number}.jar']\n")
    });
    let scenario = || jars.chain(["file tree.toml\n | class-path = ['l0.jar']\n".to_owned()]).chain(loaders).collect();
    made(&format!("siblings-{count}"), scenario, |_| ()).join("tree.toml")
}

fn missing_classes(count: usize) -> PathBuf {
    let user = |number| format!("class a.User{number}\n void run()\n  new gone{number}.Thing\n");
    made(&format!("missing-{count}"), || (0..count).map(user).collect(), |_| ())
}

fn run(command: &str, target: &Path) -> Sample {
    let jdk = in_target("needs/jdk17");
    process(&[BINARY, command, "--all", target.to_str().unwrap(), "--jdk", jdk.to_str().unwrap()], None)
}

pub fn all(table: &Table) {
    let grown = |command, shape: &str, targets: [PathBuf; 2], sign: &str| {
        let [small, large] = in_turns([&mut || run(command, &targets[0]), &mut || run(command, &targets[1])]);
        assert!(large.output.matches(sign).count() >= 9 * small.output.matches(sign).count().max(1), "{shape}");
        table.shape_row(command, shape, &large, Some(&small));
    };
    grown("dups", "50 webapps with the same libraries", [5, 50].map(webapps), "from webapp");
    grown("check", "50 webapps with the same libraries", [5, 50].map(webapps), "from webapp");
    grown("dups", "300 sibling loaders", [30, 300].map(siblings), "shadows");
    grown("check", "5,000 missing classes", [500, 5000].map(missing_classes), "missing-class");
}
