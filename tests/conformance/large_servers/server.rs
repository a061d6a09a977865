//! A real server, with the probe in it.

use crate::jvm::{jdk, probe_jar};
use crate::observed::Judge;
use crate::support::{Site, finish};
use serde_json::Value;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(600);
/// A class that is unloaded would be in the log and not in the memory.
const OPTIONS: &str = "-XX:TieredStopAtLevel=1 -Xnoclassgc -Xlog:class+load:file=$SITE/classes-%p.log::filecount=0 \
    -javaagent:$SITE/probe.jar=hosted -Djava.security.policy=$SITE/probe.policy";
pub const NOBODY: &str = "65534";

/// A server in a network namespace of its own. It is killed when this is dropped.
pub struct Server {
    child: Child,
    pub site: Site,
    pub pid: u32,
}

impl Server {
    /// `script` runs in the site, with the JVM's options in `$OPTIONS`.
    pub fn start(mut site: Site, script: &str, ready: &str) -> Self {
        site.set("JAVA_HOME", jdk(17));
        site.set("PATH", format!("{}/bin:/usr/sbin:/usr/bin:/sbin:/bin", jdk(17).display()));
        site.set("OPTIONS", OPTIONS.replace("$SITE", site.root.to_str().unwrap()));
        site.set("HOME", site.root.clone());
        site.write("probe.jar", fs::read(probe_jar()).unwrap());
        let grant = "grant codeBase \"file:$SITE/probe.jar\" { permission java.security.AllPermission; };";
        site.write("probe.policy", grant.replace("$SITE", site.root.to_str().unwrap()));
        site.set("PROBE_QUESTIONS", site.root.join("questions"));
        let output = fs::File::create(site.root.join("output")).unwrap();
        let mut command = site.command("unshare");
        command.args(if is_root() { &["-n"][..] } else { &["-cn", "--keep-caps"] });
        command.args(["bash", "-ec", &format!("ip link set lo up; {script}")]).process_group(0);
        let child = command.stdin(Stdio::null()).stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();
        let mut server = Self { child, site, pid: 0 };
        server.wait_for(ready, 1);
        // A start script may run other JVMs first, and they load less.
        let logs = fs::read_dir(&server.site.root).unwrap().flatten().filter_map(|file| {
            let pid = file.file_name().to_str()?.strip_prefix("classes-")?.strip_suffix(".log")?.parse().ok()?;
            Some((file.metadata().ok()?.len(), pid))
        });
        server.pid = logs.max().unwrap().1;
        server
    }

    pub fn wait_for(&mut self, text: &str, times: usize) {
        let start = Instant::now();
        loop {
            let output = self.output();
            if output.matches(text).count() >= times {
                return;
            }
            assert!(self.child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE, "no `{text}` in\n{output}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.site.root.join("output")).unwrap_or_default()).into_owned()
    }

    /// Puts a file in place in one step, so that the server never sees a part of it.
    pub fn deploy(&self, path: &str, bytes: Vec<u8>) {
        self.site.write("incoming", bytes);
        fs::rename(self.site.root.join("incoming"), self.site.root.join(path)).unwrap();
    }

    /// The explanation of each error whose subject ends in one of these in the server's log, for `target`.
    pub fn explain<const N: usize>(&self, target: &str, subjects: [&str; N]) -> [Value; N] {
        let records = self.site.run(&format!("explain output {target} --json")).records();
        subjects.map(|subject| {
            let found = records.iter().find(|record| record["subject"].as_str().unwrap().ends_with(subject));
            let found = found.unwrap_or_else(|| panic!("no {subject} in {records:#?}\n{}", self.output()));
            println!("conformance: {}\n{}", found["message"].as_str().unwrap(), found["fix"].as_str().unwrap());
            found.clone()
        })
    }

    pub fn process(&self) -> String {
        format!("--pid {}", self.pid)
    }

    /// Once it has stopped loading classes.
    fn settled_log(&self) -> String {
        let read = || fs::read_to_string(self.site.root.join(format!("classes-{}.log", self.pid))).unwrap();
        let mut log = read();
        loop {
            std::thread::sleep(Duration::from_secs(2));
            match read() {
                later if later == log => return log,
                later => log = later,
            }
        }
    }

    pub fn judge<'a>(&'a self, name: &'a str, jdk: &'a Path) -> Judge<'a> {
        Judge { name, site: &self.site, pid: self.pid, jdk }
    }

    /// It agrees with its log and with `jcmd`, and has loaders of these names. Gives the records of its tree.
    pub fn assert_all(&self, name: &str, loaders: &[&str]) -> Vec<Value> {
        let jdk = jdk(17);
        let judge = self.judge(name, &jdk);
        let tree = judge.assert_all(&self.settled_log());
        for expected in loaders {
            assert!(tree.iter().any(|loader| loader["name"] == *expected), "{name} has no loader {expected}");
        }
        tree
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        finish(self.site.command("kill").args(["-KILL", "--", &format!("-{}", self.child.id())]), "");
        self.child.wait().unwrap();
    }
}

pub fn is_root() -> bool {
    std::os::unix::fs::MetadataExt::uid(&fs::metadata("/proc/self").unwrap()) == 0
}
