//! Tomcat, Quarkus and two plugin hosts.

use super::sample::{FROM_FILES, RUNNING, Sample};
use super::server::{NOBODY, Server, is_root};
use crate::jvm::{files_in, need};
use crate::support::Site;
use classwalk::internals::{File, archive};

#[test]
#[ignore = "needs a real server"]
fn tomcat() {
    let script = format!(
        "cp -r {} tomcat; cp {} tomcat/webapps; CATALINA_OPTS=$OPTIONS exec tomcat/bin/catalina.sh run",
        need("tomcat9").display(),
        need("webapp/shop.war").display()
    );
    let server = Server::start(Site::new(""), &script, "Server startup in");
    server.assert_all("Tomcat 9 with a WAR", &["common", "webapp:/shop", "webapp:/examples"]);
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
    let server = Server::start(Site::new(""), &script, "] started");
    let loaders = [("plugin:transport-netty4", "org.opensearch.transport.Netty4Plugin")];
    let tree = server.assert_all("OpenSearch", &[loaders[0].0]);
    Sample::new(&server, &tree, &loaders)
        .predict_from_each("OpenSearch, running", &server.process(), RUNNING)
        .predict_candidates("OpenSearch, from files", "opensearch")
        .assert_against_the_server();
}

#[test]
#[ignore = "needs a real server"]
fn quarkus() {
    let home = need("quarkus").display().to_string();
    let server =
        Server::start(Site::new(""), &format!("exec java $OPTIONS -jar {home}/quarkus-run.jar"), "Installed features");
    let tree = server.assert_all("Quarkus", &["quarkus"]);
    let transformed = super::sample::classes_in(&format!("{home}/quarkus/transformed-bytecode.jar"));
    assert!(!transformed.is_empty());
    Sample::new(&server, &tree, &[("quarkus", "io.quarkus.runner.GeneratedMain")])
        .and_names(&transformed.join(" "))
        .predict("Quarkus, running", &server.process(), RUNNING)
        .predict("Quarkus, from files", &home, FROM_FILES)
        .assert_against_the_server();
    let findings = server.site.run(&format!("check {home}"));
    assert_eq!(findings.status, 0, "{}", findings.out);
}

#[test]
#[ignore = "needs a real server"]
fn pf4j() {
    let site = Site::new(
        "folder plugins/extra\n file plugin.properties\n  |plugin.id=extra\n  |plugin.class=extra.Extra\n  \
         |plugin.version=1.0.0\n  |plugin.dependencies=greeter\n folder classes\n  class extra.Extra extends org.pf4j.Plugin\n  \
         class org.slf4j.MDC\n",
    );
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
    let loaders = [("plugin:greeter", "greeter.Greeter"), ("plugin:extra", "extra.Extra")];
    let tree = server.assert_all("PF4J", &loaders.map(|(name, _)| name));
    Sample::new(&server, &tree, &loaders)
        .predict("PF4J, running", &server.process(), RUNNING)
        .predict_candidates("PF4J, from files", ".")
        .assert_against_the_server();
}
