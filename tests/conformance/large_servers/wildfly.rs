//! WildFly, with a WAR and an EAR.

use super::applications::{self, healthy_ear, part_of_fix, started};
use super::sample::{FROM_FILES, RUNNING, Sample};
use super::server::Server;
use crate::jvm::need;
use crate::support::Site;
use classwalk::internals::File;
use serde_json::Value;
use std::fs;

const LOADERS: [(&str, &str); 5] = [
    ("deployment.shop.war", "shop.Opening"),
    ("deployment.store.ear.front.war", "front.Starter"),
    ("deployment.store.ear.beans.jar", "beans.Orders"),
    ("deployment.store.ear.tools.jar", "tools.Tool"),
    ("deployment.store.ear", "shared.Library"),
];

const STRUCTURE: &str = "file META-INF/jboss-deployment-structure.xml
  |<jboss-deployment-structure><deployment><dependencies><module name='org.apache.commons.codec' export='true'/>
  |</dependencies></deployment><sub-deployment name='front.war'><exclusions><module name='org.apache.log4j'/></exclusions>
  |<exclude-subsystems><subsystem name='webservices'/></exclude-subsystems></sub-deployment></jboss-deployment-structure>
";

#[test]
#[ignore = "needs a real server"]
fn wildfly() {
    let (site, home) = (Site::new(""), need("wildfly"));
    site.write("base/deployments/shop.war", fs::read(need("webapp/shop.war")).unwrap());
    site.write("base/deployments/store.ear", healthy_ear(true, STRUCTURE));
    let script = format!(
        "cp -r {home}/standalone/configuration base; sed -i 's/scan-interval=\"5000\"/scan-interval=\"500\"/' \
         base/configuration/standalone.xml; JAVA_OPTS=\"$OPTIONS -Xmx512m -XX:+UseSerialGC\" \
         exec {home}/bin/standalone.sh -Djboss.server.base.dir=$PWD/base",
        home = home.display(),
    );
    let mut server = Server::start(site, &script, "WFLYSRV0025");
    let files = format!("{} --set jboss.server.base.dir=base", home.display());
    let tree = server.assert_all("WildFly", &["deployment.shop.war", "io.undertow.core"]);
    Sample::new(&server, &tree, &LOADERS)
        .and_names("com.fasterxml.jackson.core.util.JsonParserSequence org.apache.log4j.Level org.apache.commons.io.FileUtils unlisted.Idle")
        .predict("WildFly, running", &server.process(), RUNNING)
        .predict("WildFly, from files", &files, FROM_FILES)
        .assert_against_the_server();
    let findings = server.site.run(&format!("check {files}"));
    assert_eq!(findings.status, 0, "{}", findings.out);
    errors_are_explained_and_fixed(&mut server, &files);
}

fn errors_are_explained_and_fixed(server: &mut Server, files: &str) {
    let no_class = ["call static org.apache.commons.io.FileUtils: java.lang.String getTempDirectoryPath()"];
    let no_method = [
        "new com.fasterxml.jackson.core.JsonFactory",
        "call com.fasterxml.jackson.core.JsonFactory: com.fasterxml.jackson.core.StreamReadConstraints streamReadConstraints()",
    ];
    let wars = [("noclass", &no_class[..]), ("nomethod", &no_method[..])];
    let deploy = |server: &Server, (name, calls): (&str, &[&str]), explanation: Option<&Value>| {
        let text = |it| part_of_fix(it, "<jboss-deployment-structure>", "</jboss-deployment-structure>");
        let structure = explanation.map(|it| File::new(part_of_fix(it, "WEB-INF/jboss", ".xml"), text(it)));
        let files = structure.into_iter().chain([applications::jackson("WEB-INF/lib/")]).collect();
        server.deploy(&format!("base/deployments/{name}.war"), applications::war(name, calls, "", files));
    };
    for war in wars {
        deploy(server, war, None);
        server.wait_for(&format!("Deployed \"{}.war\"", war.0), 1);
    }
    let subjects = ["org.apache.commons.io.FileUtils", "streamReadConstraints()"];
    let explanations = server.explain(&server.process(), subjects);
    assert_eq!(explanations.each_ref().map(|it| it["cause"].as_str().unwrap()), ["not-visible", "shadowed"]);
    let from_files = server.explain(files, subjects);
    assert_eq!(from_files.each_ref().map(|it| &it["fix"]), explanations.each_ref().map(|it| &it["fix"]));

    for (war, explanation) in wars.into_iter().zip(&explanations) {
        assert!(!server.output().contains(&started(war.0)));
        deploy(server, war, Some(explanation));
        server.wait_for(&started(war.0), 1);
    }
}
