//! Conflicts as Maven makes them: the nearest version wins, however old.

use super::Project;
use std::path::PathBuf;

pub const GUICE: &str = "com.google.inject:guice:5.1.0";
pub const USE_GUICE: &str = "com.google.inject.Guice.createInjector().getInstance(Object.class);";

/// Each library is `group:name:version`, perhaps with `:scope`.
pub fn dependencies(libraries: &[&str]) -> String {
    let dependency = |library: &&str| {
        let fields = ["groupId", "artifactId", "version", "scope"].into_iter().zip(library.split(':'));
        let fields: String = fields.map(|(name, value)| format!("      <{name}>{value}</{name}>\n")).collect();
        format!("    <dependency>\n{fields}    </dependency>\n")
    };
    format!("  <dependencies>\n{}  </dependencies>\n", libraries.iter().map(dependency).collect::<String>())
}

pub fn pom(name: &str, body: &str) -> String {
    format!(
        "<project>\n  <modelVersion>4.0.0</modelVersion>\n  \
         <groupId>com.acme</groupId><artifactId>{name}</artifactId><version>1.0</version>\n  \
         <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>\n\
         {body}</project>\n"
    )
}

fn shop(libraries: &[&str], statements: &str) -> Project {
    let project = Project::new();
    project.site.write("pom.xml", pom("shop", &dependencies(libraries)));
    project.write_class(".", "Main", statements);
    project
}

/// What `exec:exec` would start the program with. It shares no code with the plugin that classwalk asks.
fn mavens_own(project: &Project) -> Vec<PathBuf> {
    let goal = "org.codehaus.mojo:exec-maven-plugin:3.5.0:exec";
    project.class_path_by(
        "mvn",
        &["-B", "-q", "compile", goal, "-Dexec.executable=echo", "-Dexec.args=class path: %classpath"],
    )
}

#[test]
#[ignore = "needs Maven and its repository"]
fn an_old_guava_that_is_declared_first_is_pinned() {
    let branches = ["guice 5.1.0 > guava 30.1-jre: lost", "reflections 0.9.9 > guava 15.0: declared first"];
    shop(&["org.reflections:reflections:0.9.9", GUICE], USE_GUICE).crashes_until_the_fix_is_pasted(
        mavens_own,
        "NoSuchMethodError",
        &branches,
    );
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_stale_direct_dependency_is_changed_where_it_stands() {
    let libraries =
        ["com.fasterxml.jackson.core:jackson-databind:2.15.2", "com.fasterxml.jackson.core:jackson-core:2.9.10"];
    let branches = ["jackson-databind 2.15.2 > jackson-core 2.15.2: lost", "jackson-core 2.9.10: nearer"];
    let project = shop(&libraries, "new com.fasterxml.jackson.databind.ObjectMapper().readTree(\"[1]\");");
    project.crashes_until_the_fix_is_pasted(mavens_own, "NoClassDefFoundError", &branches);
}

#[test]
#[ignore = "needs Maven and its repository"]
fn the_parts_of_netty_are_pinned_together() {
    let statements =
        "new io.netty.channel.embedded.EmbeddedChannel(new io.netty.handler.codec.http.HttpServerCodec()).close();";
    let project = shop(
        &[
            "io.netty:netty-buffer:4.1.30.Final",
            "io.netty:netty-common:4.1.30.Final",
            "io.netty:netty-codec-http:4.1.100.Final",
        ],
        statements,
    );
    let branches =
        ["netty-codec-http 4.1.100.Final > netty-common 4.1.100.Final: lost", "netty-common 4.1.30.Final: nearer"];
    project.crashes_until_the_fix_is_pasted(mavens_own, "NoSuchMethodError", &branches);
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_version_that_the_parent_manages_is_changed_in_the_parent() {
    let project = Project::new();
    let managed = format!(
        "<dependencyManagement>{}</dependencyManagement>",
        dependencies(&["org.apache.httpcomponents:httpcore:4.2.1"])
    );
    let modules = "<packaging>pom</packaging><modules><module>billing</module><module>shop</module></modules>";
    let parent = "<parent><groupId>com.acme</groupId><artifactId>all</artifactId><version>1.0</version></parent>\n";
    project.site.write("pom.xml", pom("all", &format!("{modules}{managed}")));
    for (module, library) in
        [("billing", "org.apache.httpcomponents:httpclient:4.5.13"), ("shop", "com.acme:billing:1.0")]
    {
        project.site.write(
            &format!("{module}/pom.xml"),
            pom(module, &format!("{parent}{}", dependencies(&[library, "junit:junit:4.13.2:test"]))),
        );
    }
    project.write_class("billing", "Billing", "org.apache.http.impl.client.HttpClients.createDefault().close();");
    project.write_class("shop", "Main", "Billing.main(words);");
    let branches = ["billing 1.0 > httpclient 4.5.13 > httpcore 4.4.13: lost", "httpcore 4.2.1: pinned"];
    project.crashes_until_the_fix_is_pasted(mavens_own, "NoClassDefFoundError", &branches);
}

#[test]
#[ignore = "needs Maven and its repository"]
fn guavas_forerunner_under_another_name_is_excluded() {
    let project = shop(&["org.codehaus.plexus:plexus-container-default:1.5.5", GUICE], USE_GUICE);
    let branches =
        ["plexus-container-default 1.5.5 > google-collections 1.0: used", "guice 5.1.0 > guava 30.1-jre: used"];
    project.crashes_until_the_fix_is_pasted(mavens_own, "NoSuchMethodError", &branches);
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_library_that_a_test_scope_keeps_from_the_run_is_let_in() {
    let libraries = ["org.apache.commons:commons-text:1.10.0", "org.apache.commons:commons-lang3:3.12.0:test"];
    let project = shop(&libraries, "org.apache.commons.text.WordUtils.capitalize(\"a b\");");
    let branches = ["commons-text 1.10.0: used", "commons-lang3 3.12.0: not in run-time scope"];
    project.crashes_until_the_fix_is_pasted(mavens_own, "NoClassDefFoundError", &branches);
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_module_outside_the_folder_is_not_dropped() {
    let project = Project::new();
    project
        .site
        .write("all/pom.xml", pom("all", "<packaging>pom</packaging><modules><module>../shop</module></modules>"));
    project.site.write("shop/pom.xml", pom("shop", ""));
    project.write_class("shop", "Main", "");
    let answer = project.run(crate::support::BINARY, &["which", "shop.Main", "--build", "all"]);
    assert!(answer.status == 0 && answer.out.contains("classes"), "{}{}", answer.out, answer.err);
}
