//! Maven and other Plexus homes, a Kafka Connect worker, Gradle's start scripts, and launchers that are not modelled.

use crate::compare::{Tally, questions_about, questions_on_jars};
use crate::jvm::{Jvm, agent, jdk, need, probed};
use crate::support::{Site, finish, words};
use std::net::TcpListener;

fn site_with_java(scenario: &str) -> Site {
    let mut site = Site::new(scenario);
    site.set("JAVA_HOME", jdk(17));
    site.set("PATH", "/usr/bin:/bin");
    site.set("HOME", site.root.clone());
    site
}

#[test]
#[ignore = "needs Maven and JDK 17"]
fn mavens_realm_agrees() {
    let (mut site, home, mut tally) = (site_with_java(""), need("maven"), Tally::default());
    site.set("MAVEN_OPTS", agent("plexus"));
    let mut questions = questions_on_jars(&home, usize::MAX, &["realm:plexus.core"]);
    questions.extend(questions_about(
        "list simplelogger.properties\nlist META-INF/sisu/javax.inject.Named",
        &["realm:plexus.core"],
    ));
    let jvm = Jvm::of(&site, site.command(home.join("bin/mvn")).args(["--offline", "--version"]), &questions);
    for target in [home.display().to_string(), format!("--pid {}", jvm.pid())] {
        tally.compare(&target, &site, &words(&target), &questions, &jvm);
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Maven");
}

const REALMS: &str = "
file conf/classworlds.conf
  | main is app.Main from app.plugin
  | set shared default ${tool.home}/shared
  | [api]
  |   load ${shared}/api-*.jar
  | [app.plugin]
  |   import api.v1 from api
  |   import flat.* from api
  |   load ${tool.home}/plugin.jar
  |   optionally ${tool.home}/absent/*.jar
  | [app]
  |   load ${tool.home}/app.jar
jar shared/api-1.jar
  class api.v1.Service
  class api.v2.Service
  class flat.Top
  class flat.below.Deep
  file api/v1/notes.txt
jar shared/other.jar
  class api.v1.Other
jar plugin.jar
  class app.Main
    static void main(java.lang.String[])
  class api.v1.Service
  class api.v1.OnlyHere
  class flat.below.Deep
  class p.Same
  class org.codehaus.plexus.classworlds.ClassWorld
  file api/v1/notes.txt
  file same.txt
jar app.jar
  class p.Same
  class p.Parents
  file same.txt
";

#[test]
#[ignore = "needs Maven's launcher and JDK 17"]
fn realms_with_parents_and_imports_agree() {
    let (site, mut tally) = (site_with_java(REALMS), Tally::default());
    let launcher = std::fs::read(need("maven").join("boot/plexus-classworlds-2.11.0.jar")).unwrap();
    site.write("boot/plexus-classworlds.jar", launcher);
    let questions = questions_about(REALMS, &["realm:api", "realm:app", "realm:app.plugin"]);
    let options = "-cp boot/plexus-classworlds.jar -Dclassworlds.conf=conf/classworlds.conf -Dtool.home=.";
    let command = probed(17, "plexus", &format!("{options} org.codehaus.plexus.classworlds.launcher.Launcher"));
    let jvm = Jvm::start(&site, &command, &questions);
    for target in [".".to_owned(), format!("--pid {}", jvm.pid())] {
        tally.compare(&target, &site, &words(&target), &questions, &jvm);
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Plexus Classworlds");
}

const PLUGIN: &str = "
jar plugins/mine/lib/b.jar
  class p.Same
  class com.fasterxml.jackson.core.JsonFactory
  class org.slf4j.Logger
  class org.slf4j.OnlyHere
  class org.apache.kafka.connect.data.Struct
  class org.apache.kafka.connect.storage.StringConverter
  class org.apache.kafka.connect.transforms.Transformation2
  interface org.apache.kafka.common.config.provider.ConfigProvider
  class javax.xml.XMLConstants
  class javax.security.Own
  file org/slf4j/Logger.txt
  file same.txt
jar plugins/mine/lib-a.ZIP
  class p.Same
  file same.txt
";

#[test]
#[ignore = "needs Kafka Connect and JDK 17"]
fn the_plugins_of_a_connect_worker_agree() {
    let (site, mut tally) = (site_with_java(PLUGIN), Tally::default());
    let libs = need("connect");
    std::os::unix::fs::symlink(&libs, site.root.join("libs")).unwrap();
    // With real plugins in them, the worker loads a class from each.
    site.write("plugins/mine/json.jar", std::fs::read(libs.join("connect-json-4.1.1.jar")).unwrap());
    site.write("plugins/lone.jar", std::fs::read(libs.join("connect-transforms-4.1.1.jar")).unwrap());
    // It stands for the broker, and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let converter = "org.apache.kafka.connect.json.JsonConverter";
    let settings = format!(
        "plugin.path={}/plugins, absent\nplugin.discovery=service_load\nbootstrap.servers={}\nlisteners=http://127.0.0.1:0\n\
         key.converter={converter}\nvalue.converter={converter}\noffset.storage.file.filename=offsets\n",
        site.root.display(),
        silent.local_addr().unwrap()
    );
    let file = "config/connect-standalone.properties";
    site.write(file, settings);
    let plugins = ["plugin:mine", "plugin:lone.jar"];
    let mut questions = questions_about(&format!("{PLUGIN}list org/slf4j/Logger.class"), &plugins);
    questions.extend(questions_on_jars(&site.root.join("plugins"), usize::MAX, &plugins));
    let command = probed(17, "connect", &format!("-cp libs/* org.apache.kafka.connect.cli.ConnectStandalone {file}"));
    let jvm = Jvm::start(&site, &command, &questions);
    for target in [".".to_owned(), file.to_owned(), format!("--pid {}", jvm.pid())] {
        tally.compare(&target, &site, &words(&target), &questions, &jvm);
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Kafka Connect");
}

const APPLICATION: &str = "
file settings.gradle
  | rootProject.name = 'shop'
file build.gradle
  | plugins { id 'application' }
  | dependencies { runtimeOnly files('zeta.jar', 'alpha.jar') }
  | application { mainClass = 'shop.Main'; applicationDefaultJvmArgs = ['-Xmx64m', '-Djdk.util.jar.version=9'] }
  | distributions.main.contents { from('stray.jar') { into 'lib' } }
  | distTar { compression = Compression.GZIP; archiveExtension = 'tar.gz' }
jar zeta.jar
  manifest Multi-Release: true
  class shop.Main
    static void main(java.lang.String[])
  class p.Same
  file same.txt
  folder META-INF/versions/11
    class p.Versioned
jar alpha.jar
  class p.Same
  file same.txt
jar stray.jar
  class p.Stray
";

#[test]
#[ignore = "needs Gradle and JDK 17"]
fn a_distribution_agrees_as_a_folder_and_as_an_archive() {
    let (mut site, mut tally) = (site_with_java(APPLICATION), Tally::default());
    let gradle = need("conda-gradle").join("bin/gradle");
    let built =
        finish(site.command(gradle).args(words("--offline --no-daemon -q -g home installDist distZip distTar")), "");
    assert_eq!(built.status, 0, "{}", built.err);
    site.set("SHOP_OPTS", agent("now"));
    let (questions, installed) = (questions_about(APPLICATION, &["app"]), "build/install/shop");
    let jvm = Jvm::of(&site, &mut site.command(site.root.join(installed).join("bin/shop")), &questions);
    for target in [installed.to_owned(), format!("--pid {}", jvm.pid())] {
        tally.compare(&target, &site, &words(&target), &questions, &jvm);
    }
    for target in [installed, "build/distributions/shop.zip", "build/distributions/shop.tar.gz"] {
        let (tree, winner) =
            (site.run(&format!("tree {target}")).out, site.run(&format!("which p.Same --json {target}")).records());
        let agrees = winner[0]["certain"] == true && site.short(&winner[0]["root"]).ends_with("/lib/zeta.jar");
        tally.expect(agrees && tree.contains("main class shop.Main"), || format!("{target}: {winner:?}\n{tree}"));
    }
    assert_eq!(tally.excused, 0);
    tally.finish("a distribution that Gradle built");
}

#[test]
#[ignore = "needs Gradle and JDK 17"]
fn what_gradle_loads_for_itself_is_found_and_never_certainly_missing() {
    const CLASS: &str = "org.gradle.launcher.Main";
    let mut site = site_with_java("");
    let script = need("conda-gradle").join("bin/gradle").canonicalize().unwrap();
    site.set("GRADLE_OPTS", agent("exit"));
    let jvm = Jvm::of(&site, site.command(&script).args(words("--offline -g home --version")), &[]);
    site.set("GRADLE_OPTS", "");
    let home = script.ancestors().nth(2).unwrap().display().to_string();
    let observed = &site.run(&format!("which {CLASS} --json --pid {}", jvm.pid())).records()[0];
    assert_eq!((&observed["basis"], &observed["certain"]), (&"observed".into(), &true.into()), "{observed}");
    for target in [home, format!("--pid {} --files-only", jvm.pid())] {
        let answers = |class| site.run(&format!("which {class} --json {target}")).records();
        let (found, missing) = (&answers(CLASS)[0], &answers("no.such.Name")[0]);
        assert_eq!((&found["loader"], &found["certain"]), (&"unknown".into(), &false.into()), "{target}: {found}");
        assert_eq!(missing["certain"], false, "{target}");
    }
}
