//! `--pid` on real servers. Those in `large_servers` are run by `.ci/servers` alone.

use crate::jvm::{Jvm, Question, files_in, jdk, need, probed};
use crate::observed::Judge;
use crate::support::{Site, finish};
use crate::tomcat;
use classwalk::internals::{File, archive};
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(600);
/// A class that is unloaded would be in the log and not in the memory.
const OPTIONS: &str = "-XX:TieredStopAtLevel=1 -Xnoclassgc -Xlog:class+load:file=$SITE/classes-%p.log::filecount=0";
const NOBODY: &str = "65534";

/// A server in a network namespace of its own. It is killed when this is dropped.
struct Server {
    child: Child,
    site: Site,
    pid: u32,
}

impl Server {
    /// `script` runs in the site, with the JVM's options in `$OPTIONS`.
    fn start(mut site: Site, script: &str, ready: &str) -> Self {
        site.set("JAVA_HOME", jdk(17));
        site.set("PATH", format!("{}/bin:/usr/sbin:/usr/bin:/sbin:/bin", jdk(17).display()));
        site.set("OPTIONS", OPTIONS.replace("$SITE", site.root.to_str().unwrap()));
        site.set("HOME", site.root.clone());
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

    fn wait_for(&mut self, text: &str, times: usize) {
        let start = Instant::now();
        loop {
            let output = fs::read_to_string(self.site.root.join("output")).unwrap_or_default();
            if output.matches(text).count() >= times {
                return;
            }
            assert!(self.child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE, "no `{text}` in\n{output}");
            std::thread::sleep(Duration::from_millis(200));
        }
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

    fn judge<'a>(&'a self, name: &'a str, jdk: &'a Path) -> Judge<'a> {
        Judge { name, site: &self.site, pid: self.pid, jdk }
    }

    /// It agrees with its log and with `jcmd`, and has loaders of these names.
    fn assert_all(&self, name: &str, loaders: &[&str]) {
        let jdk = jdk(17);
        let judge = self.judge(name, &jdk);
        judge.assert_all(&self.settled_log());
        let tree = judge.records("tree");
        for expected in loaders {
            assert!(tree.iter().any(|loader| loader["name"] == *expected), "{name} has no loader {expected}");
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        finish(self.site.command("kill").args(["-KILL", "--", &format!("-{}", self.child.id())]), "");
        self.child.wait().unwrap();
    }
}

fn is_root() -> bool {
    std::os::unix::fs::MetadataExt::uid(&fs::metadata("/proc/self").unwrap()) == 0
}

const SERVER_XML: &str = "<Server port='-1'><Service name='Catalina'><Engine name='Catalina' defaultHost='localhost'>\
    <Host name='localhost' appBase='webapps' autoDeploy='true' backgroundProcessorDelay='1'/></Engine></Service></Server>";

#[test]
#[ignore = "needs Tomcat 10 and JDK 17"]
fn tomcat_shows_what_it_loaded_after_a_jar_is_swapped_and_after_a_reload() {
    let library = |version: &str| {
        format!(
            "jar base/webapps/shop/WEB-INF/lib/tax-{version}.jar\n class tax.Rate\n  void of{version}()\n class tax.Idle\n"
        )
    };
    let mut site = Site::new(&(library("1") + "folder base/webapps/ROOT/WEB-INF/classes\n class own.Root\n"));
    site.write("base/conf/server.xml", SERVER_XML);
    site.write("base/conf/context.xml", "<Context><WatchedResource>WEB-INF/web.xml</WatchedResource></Context>");
    site.write("base/webapps/shop/WEB-INF/web.xml", "<web-app/>");
    let questions =
        [Question::new("class", "webapp:/shop", "tax.Rate"), Question::new("class", "webapp:/", "own.Root")];
    let jvm = tomcat::start(&mut site, "base", &questions);
    let home = jdk(17);
    let judge = Judge { name: "Tomcat 10", site: &site, pid: jvm.pid(), jdk: &home };
    judge.assert_all(&jvm.log);

    fs::remove_file(site.root.join("base/webapps/shop/WEB-INF/lib/tax-1.jar")).unwrap();
    site.add(&library("2"));
    let answer = judge.records("which tax.Rate --from webapp:/shop").remove(0);
    assert!(site.short(&answer["root"]).ends_with("tax-1.jar") && answer["certain"] == true, "{answer}");
    assert_eq!(judge.records("loaded tax.Rate")[0]["on_disk"], "deleted");

    // The probe keeps the old loader, as a leak would. Tomcat ignores a change to a file that is less than a second old.
    let descriptor = fs::File::options().write(true).open(site.root.join("base/webapps/shop/WEB-INF/web.xml")).unwrap();
    descriptor.set_modified(std::time::SystemTime::UNIX_EPOCH + Duration::from_secs(1)).unwrap();
    let start = Instant::now();
    let has_reloaded = || {
        let tree = judge.records("tree");
        let has =
            |name: &str, state: &str| tree.iter().any(|loader| loader["name"] == name && loader["state"] == state);
        has("webapp:/shop", "active") && has("webapp:/shop (stopped)", "stopped")
    };
    while !has_reloaded() {
        assert!(start.elapsed() < Duration::from_secs(120), "{:#?}", judge.records("tree"));
        std::thread::sleep(Duration::from_secs(1));
    }
    assert_eq!(judge.records("loaded tax.Rate")[0]["loader"], "webapp:/shop (stopped)");
    let answer = judge.records("which tax.Rate --from webapp:/shop").remove(0);
    assert!(site.short(&answer["root"]).ends_with("tax-2.jar") && answer["loaded"] == false, "{answer}");
}

#[test]
#[ignore = "needs Spring Boot and JDK 17"]
fn spring_boot_shows_what_it_loaded() {
    for version in ["2.7.18", "3.5.16"] {
        let site = Site::new("");
        site.write("shop.jar", fs::read(need(&format!("boot-{version}/shop.jar"))).unwrap());
        let classes =
            ["org.springframework.boot.SpringApplication", "org.apache.commons.logging.Log", "org.slf4j.Logger"];
        let questions = classes.map(|class| Question::new("class", "spring-boot", class));
        let options = format!("-verbose:class -Djava.io.tmpdir={} -jar shop.jar spring-boot", site.root.display());
        let jvm = Jvm::start(&site, &probed(17, "main", &options), &questions);
        let (name, home) = (format!("Spring Boot {version}"), jdk(17));
        let judge = Judge { name: &name, site: &site, pid: jvm.pid(), jdk: &home };
        judge.assert_all(&jvm.log);

        // A deployment puts another jar in the place of the one that runs.
        site.add("jar next.jar\n class other.Thing");
        fs::rename(site.root.join("next.jar"), site.root.join("shop.jar")).unwrap();
        let class = judge.records("loaded org.springframework.boot.SpringApplication").remove(0);
        assert_eq!(site.short(&class["root"]), format!("shop.jar!/BOOT-INF/lib/spring-boot-{version}.jar"));
        assert_eq!((&class["loader"], &class["on_disk"]), (&"spring-boot".into(), &"changed".into()));
    }
}

mod large_servers {
    use super::*;

    fn war() -> PathBuf {
        need("webapp/shop.war")
    }

    #[test]
    #[ignore = "needs a real server"]
    fn tomcat() {
        let script = format!(
            "cp -r {} tomcat; cp {} tomcat/webapps; CATALINA_OPTS=$OPTIONS exec tomcat/bin/catalina.sh run",
            need("tomcat9").display(),
            war().display()
        );
        let server = Server::start(Site::new(""), &script, "Server startup in");
        server.assert_all("Tomcat 9 with a WAR", &["common", "webapp:/shop", "webapp:/examples"]);
    }

    #[test]
    #[ignore = "needs a real server"]
    fn wildfly() {
        let script = format!(
            "cp -r {home}/standalone base; cp {} base/deployments; JAVA_OPTS=\"$OPTIONS -Xmx512m\" \
             exec {home}/bin/standalone.sh -Djboss.server.base.dir=$PWD/base",
            war().display(),
            home = need("wildfly").display(),
        );
        let server = Server::start(Site::new(""), &script, "WFLYSRV0025");
        server.assert_all("WildFly", &["deployment.shop.war", "io.undertow.core"]);

        let jdk = jdk(17);
        let judge = server.judge("WildFly", &jdk);
        let [loaded, unloaded] = ["JsonFactory", "util.JsonParserSequence"].map(|class| {
            judge.records(&format!("which com.fasterxml.jackson.core.{class} --from deployment.shop.war")).remove(0)
        });
        assert_eq!(loaded["loader"], "com.fasterxml.jackson.core.jackson-core", "the WAR's own copy is shadowed");
        assert_eq!((&loaded["basis"], &unloaded["certain"]), (&"observed".into(), &false.into()));
        assert_eq!(judge.records("inventory --match commons-codec --from deployment.shop.war")[0]["loaded"], 0);
    }

    #[test]
    #[ignore = "needs a real server"]
    fn karaf() {
        let script = format!(
            "cp -r {} karaf; mkdir -p karaf/data/log; tail -F karaf/data/log/karaf.log & \
             EXTRA_JAVA_OPTS=$OPTIONS karaf/bin/karaf server",
            need("karaf").display()
        );
        let server = Server::start(Site::new(""), &script, "Done.");
        server.assert_all("Karaf", &["org.apache.karaf.features.core_4.4.6"]);
        let files_only = server.site.run(&format!("tree --files-only --pid {}", server.pid));
        assert!(!files_only.err.contains("since the process started"), "{}", files_only.err);
    }

    #[test]
    #[ignore = "needs a real server"]
    fn liberty() {
        let site = Site::new("");
        let configuration = "<server><featureManager><feature>servlet-4.0</feature></featureManager></server>";
        site.write("servers/shop/server.xml", configuration);
        site.write("servers/shop/dropins/shop.war", fs::read(war()).unwrap());
        let script =
            format!("WLP_USER_DIR=$PWD JVM_ARGS=$OPTIONS exec {}/bin/server run shop", need("liberty").display());
        Server::start(site, &script, "CWWKF0011I").assert_all("Open Liberty", &["WebModule:shop#shop.war"]);
    }

    #[test]
    #[ignore = "needs a real server"]
    fn opensearch() {
        // It refuses to run as root.
        let as_user = match is_root() {
            true => format!("chown -R {NOBODY} .; exec setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups"),
            false => "exec".to_owned(),
        };
        let script = format!(
            "cp -r {} opensearch; export OPENSEARCH_JAVA_OPTS=\"$OPTIONS -Xms256m -Xmx256m\"; \
             {as_user} opensearch/bin/opensearch -E discovery.type=single-node",
            need("opensearch").display()
        );
        Server::start(Site::new(""), &script, "] started").assert_all("OpenSearch", &[]);
    }

    #[test]
    #[ignore = "needs a real server"]
    fn quarkus() {
        let script = format!("exec java $OPTIONS -jar {}", need("quarkus/quarkus-run.jar").display());
        Server::start(Site::new(""), &script, "Installed features").assert_all("Quarkus", &["quarkus"]);
    }

    #[test]
    #[ignore = "needs a real server"]
    fn pf4j() {
        let site = Site::new("");
        let (plugin, host): (Vec<File>, Vec<File>) =
            files_in(&need("pf4j/classes")).into_iter().partition(|file| file.path.starts_with("greeter"));
        site.write("lib/host.jar", archive(&host).unwrap());
        for file in plugin {
            site.write(&format!("plugins/greeter/classes/{}", file.path), file.bytes);
        }
        let descriptor = "plugin.id=greeter\nplugin.class=greeter.Greeter\nplugin.version=1.0.0\n";
        site.write("plugins/greeter/plugin.properties", descriptor);
        for jar in files_in(&need("pf4j/dependency")) {
            let folder = if jar.path.starts_with("commons-lang3") { "plugins/greeter/lib" } else { "lib" };
            site.write(&format!("{folder}/{}", jar.path), jar.bytes);
        }
        let server = Server::start(site, "exec java $OPTIONS -cp 'lib/*' host.Main", "plugins started");
        server.assert_all("PF4J", &["plugin:greeter"]);
    }
}
