//! Application servers from their files, and loaders that form a graph.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{Explorer, JdkChoice, Request, Start, Target};
use serde_json::Value;

const OLD: &str = "class lib.Money\n";
const NEW: &str = "class lib.Money\n  static void round()\n";
const CALLER: &str = "class app.Main\n  static void run()\n    call static lib.Money: void round()\n";
const NO_METHOD: &str = "java.lang.NoSuchMethodError: 'void lib.Money.round()'\n\tat app.Main.run(Main.java:3)\n";

fn below(heading: &str, lines: &str) -> String {
    format!("{heading}\n{}", lines.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn file(path: &str, text: &str) -> String {
    format!("file {path}\n  |{text}\n")
}

/// The loader and the file name that the name comes from, with a question mark if that is uncertain.
fn supplier(site: &Site, name: &str, options: &str) -> String {
    let record: Value = site.run(&format!("which {name} --json {options}")).records().remove(0);
    let file = record["root"].as_str().map_or("", |root| root.rsplit('/').next().unwrap());
    let mark = if record["certain"] == true { "" } else { "?" };
    format!("{} {file}{mark}", record["loader"].as_str().unwrap_or("nothing")).trim().to_owned()
}

fn explain(site: &Site, log: &str, target: &str) -> String {
    site.write("log", log);
    site.run(&format!("explain log {target}")).out.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn module(name: &str, jar: &str, classes: &str, dependencies: &str) -> String {
    let xml = format!(
        "<module xmlns=\"urn:jboss:module:1.9\" name=\"{name}\"><resources><resource-root path=\"{jar}\"/></resources>\
         <dependencies>{dependencies}</dependencies></module>"
    );
    let folder = format!("folder home/modules/system/layers/base/{}/main", name.replace('.', "/"));
    below(&folder, &(file("module.xml", &xml) + &below(&format!("jar {jar}"), classes)))
}

/// Its JAX-RS subsystem gives each deployment the old `lib.Money`.
fn wildfly(version: &str, deployments: &str) -> Site {
    let provider = "org.jboss.resteasy.resteasy-jackson2-provider";
    let exports = "<module name=\"server.money\" export=\"true\"/><module name=\"server.tools\"/>";
    let configuration = "<server><profile><subsystem xmlns=\"urn:jboss:domain:jaxrs:2.0\"/>\
        <subsystem xmlns=\"urn:jboss:domain:weld:4.0\"/><subsystem xmlns=\"urn:jboss:domain:deployment-scanner:2.0\">\
        <deployment-scanner path=\"deployments\"/></subsystem></profile></server>";
    let scenario = [
        "jar home/jboss-modules.jar\n  class org.jboss.modules.Main\n    static void main(java.lang.String[])\n"
            .to_owned(),
        below("jar home/bin/client/jboss-client.jar", OLD),
        module("org.jboss.as.ee", &format!("wildfly-ee-{version}.jar"), "class ee.Ee\n", ""),
        module(provider, "provider-1.jar", "class provider.Provider\n", exports),
        module("server.money", "money-1.jar", OLD, ""),
        module("server.tools", "tools-1.jar", "class tools.Tool\n", ""),
        module("org.jboss.weld.core", "weld-1.jar", "class weld.Weld\n", ""),
        file("home/standalone/configuration/standalone.xml", configuration),
        below("folder home/standalone/deployments", deployments),
    ];
    Site::new(&scenario.concat()).on_model(17)
}

fn war(name: &str, more: &str) -> String {
    let parts = [below("folder WEB-INF/classes", CALLER), below("jar WEB-INF/lib/money-2.jar", NEW), more.to_owned()];
    below(&format!("jar {name}"), &parts.concat())
}

fn structure(folder: &str, body: &str) -> String {
    let text = format!("<jboss-deployment-structure>{body}</jboss-deployment-structure>");
    file(&format!("{folder}/jboss-deployment-structure.xml"), &text)
}

const TESTED: &str = "26.1.3.Final";
const EXCLUSION: &str = "<exclusions><module name=\"org.jboss.resteasy.resteasy-jackson2-provider\"/></exclusions>";

#[test]
fn a_deployment_sees_its_implicit_dependencies_first_and_no_other_module() {
    let excluded = structure("WEB-INF", &format!("<deployment>{EXCLUSION}</deployment>"));
    let without_jaxrs = "<deployment><exclude-subsystems><subsystem name=\"jaxrs\"/></exclude-subsystems></deployment>";
    for (more, name, expected, why) in [
        ("", "lib.Money", "server.money money-1.jar", "an implicit dependency exports it"),
        ("", "tools.Tool", "nothing", "the provider does not export its other dependency"),
        ("", "weld.Weld", "nothing", "the WAR shows no sign of CDI"),
        ("file WEB-INF/beans.xml\n", "weld.Weld", "org.jboss.weld.core weld-1.jar?", "the server decides about CDI"),
        ("manifest Dependencies: server.tools\n", "tools.Tool", "server.tools tools-1.jar", "the manifest asks for it"),
        (&excluded, "lib.Money", "deployment.shop.war money-2.jar", "the exporter is excluded"),
        (
            &structure("WEB-INF", without_jaxrs),
            "lib.Money",
            "deployment.shop.war money-2.jar",
            "its subsystem is excluded",
        ),
    ] {
        assert_eq!(supplier(&wildfly(TESTED, &war("shop.war", more)), name, "home"), expected, "{why}");
    }
}

#[test]
fn on_an_untested_release_any_module_may_be_an_implicit_dependency() {
    let site =
        wildfly("31.0.0.Final", &war("shop.war", "class tools.Own\njar WEB-INF/lib/own.jar\n  class tools.Tool\n"));
    assert_eq!(supplier(&site, "tools.Tool", "home"), "deployment.shop.war own.jar?");
    assert_eq!(supplier(&site, "app.Main", "home"), "deployment.shop.war classes");
}

#[test]
fn an_overlay_replaces_a_module_and_the_client_jar_is_never_searched() {
    let site = wildfly(TESTED, "");
    assert_eq!(supplier(&site, "lib.Money", "home"), "server.money money-1.jar");
    site.add(&module("server.money", "money-1.1.jar", OLD, "").replace("base/", "base/.overlays/patch/"));
    site.write("home/modules/system/layers/base/.overlays/.overlays", "patch\r\n");
    assert_eq!(supplier(&site, "lib.Money", "home"), "server.money money-1.1.jar");
}

#[test]
fn the_errors_of_a_deployment_get_the_text_for_its_structure_file() {
    let site = wildfly(TESTED, &war("shop.war", ""));
    let explained = explain(&site, NO_METHOD, "home");
    assert_has(&explained, &["money-1.jar", "money-2.jar", "WEB-INF/jboss-deployment-structure.xml", EXCLUSION]);
    let checked = site.run("check home --json").records();
    assert_has(checked[0]["fix"].as_str().unwrap(), &[EXCLUSION]);
    assert_eq!(checked[0]["remedy"], Value::Null, "the server's module stays");

    let from = "from [Module \"deployment.shop.war\" from Service Module Loader]";
    for log in [
        format!("java.lang.ClassNotFoundException: tools.Tool {from}\n"),
        "java.lang.NoClassDefFoundError: Failed to link app/Main (Module \"deployment.shop.war\" from Service Module Loader): tools/Tool\n".into(),
    ] {
        assert_has(&explain(&site, &log, "home"), &["<dependencies><module name=\"server.tools\"/></dependencies>"]);
    }
}

#[test]
fn a_dependency_on_a_module_that_does_not_exist_stops_the_deployment() {
    let excluded = structure("WEB-INF", &format!("<deployment>{EXCLUSION}</deployment>"));
    let site =
        wildfly(TESTED, &war("shop.war", &format!("manifest Dependencies: no.such, other optional\n{excluded}")));
    let reply = site.run("check home");
    assert_has(&reply.out, &["no.such"]);
    assert!(reply.status == 1 && !reply.out.contains("module other"), "{}", reply.out);
}

fn ear(more: &str) -> String {
    let modules = "<application><module><ejb>beans.jar</ejb></module><module><web><web-uri>web.war</web-uri></web></module></application>";
    let parts = [
        file("META-INF/application.xml", modules),
        below("jar lib/money-1.5.jar", OLD),
        "jar beans.jar\n  class beans.Bean\njar named.jar\n  class named.Named\njar stray.jar\n  class stray.Stray\n"
            .into(),
        war("web.war compressed", "manifest Class-Path: named.jar\n"),
        more.into(),
    ];
    below("jar shop.ear", &parts.concat())
}

#[test]
fn each_part_of_an_ear_is_a_module_on_wildfly() {
    let excluded =
        format!("<deployment>{EXCLUSION}</deployment><sub-deployment name=\"web.war\">{EXCLUSION}</sub-deployment>");
    let site = wildfly(TESTED, &ear(&structure("META-INF", &excluded)));
    for (from, name, expected) in [
        (".web.war", "lib.Money", "deployment.shop.ear.web.war money-2.jar"),
        (".web.war", "beans.Bean", "deployment.shop.ear.beans.jar beans.jar"),
        (".web.war", "named.Named", "deployment.shop.ear.named.jar named.jar"),
        (".web.war", "stray.Stray", "nothing"),
        (".beans.jar", "lib.Money", "server.money money-1.jar"),
        (".beans.jar", "app.Main", "nothing"),
        ("", "lib.Money", "deployment.shop.ear money-1.5.jar"),
    ] {
        assert_eq!(
            supplier(&site, name, &format!("home --from deployment.shop.ear{from}")),
            expected,
            "{name} from {from}"
        );
    }
    let isolated = structure("META-INF", "<ear-subdeployments-isolated>true</ear-subdeployments-isolated>");
    let site = wildfly(TESTED, &ear(&isolated));
    assert_eq!(supplier(&site, "beans.Bean", "home --from deployment.shop.ear.web.war"), "nothing");
    assert_has(&explain(&site, NO_METHOD, "home"), &["META-INF/jboss", "<sub-deployment name=\"web.war\">"]);
}

#[test]
fn an_ear_alone_follows_jakarta_ee_and_says_so() {
    let site = Site::new(&ear("")).on_model(17);
    assert_eq!(supplier(&site, "lib.Money", "shop.ear"), "ear:shop.ear money-1.5.jar?", "servers differ on this");
    assert_eq!(supplier(&site, "beans.Bean", "shop.ear"), "ear:shop.ear beans.jar");
    assert_eq!(supplier(&site, "named.Named", "shop.ear"), "war:web.war named.jar");
    assert_eq!(supplier(&site, "stray.Stray", "shop.ear"), "nothing");
    let tree = site.run("tree shop.ear");
    assert_has(&(tree.out + &tree.err), &["Jakarta EE default is assumed"]);
    assert_has(&explain(&site, NO_METHOD, "shop.ear"), &["money-1.5.jar", "money-2.jar"]);
}

#[test]
fn a_capture_keeps_the_routes() {
    let site = wildfly(TESTED, &ear(""));
    assert_eq!(site.run("capture home -o home.classwalk").status, 0);
    for name in ["lib.Money", "named.Named", "tools.Tool", "META-INF/MANIFEST.MF"] {
        let [live, captured] =
            ["home", "home.classwalk"].map(|target| site.run(&format!("which {name} --json {target}")).out);
        assert_eq!(live, captured);
    }
}

#[test]
fn the_tree_folds_the_servers_modules_into_groups() {
    let site = wildfly(TESTED, &war("shop.war", ""));
    (0..30).for_each(|number| site.add(&module(&format!("org.acme.part.p{number}"), "p.jar", "class p.P\n", "")));
    let tree = site.run("tree home").out;
    assert_has(&tree, &["deployment.shop.war", "35 server modules"]);
    assert!(!tree.contains("server.money") && site.run("tree home --all").out.contains("server.money"), "{tree}");

    let jdk = JdkChoice::Home(site.root.join("jdk-17"));
    let request =
        Request { target: Target::Paths(vec!["home".into()]), jdk, folder: site.root.clone(), ..Request::default() };
    let mut explorer = Explorer::new(Start::Target(Box::new(request)), (120, 40));
    assert_has(
        &explorer.press("1").screen(),
        &["deployment.shop.war", "server.money ✗", "34 server modules", "money-2.jar"],
    );
    let screen = explorer.press("<Down><Down><Enter>").screen();
    assert_has(&screen, &["org.acme.part.* 30"]);
    assert!(!screen.contains("org.acme.part.p17"), "{screen}");
    assert_has(&explorer.press("/p17").screen(), &["org.acme.part.p17"]);
}

#[test]
fn a_written_graph_sends_each_package_to_its_exporter_alone() {
    let jars = [below("jar old.jar", OLD), below("jar new.jar", &format!("{NEW}class lib.Tax\nclass own.Hidden\n"))];
    let site = Site::new(&jars.concat()).on_model(17);
    let loader = |name: &str, jar: &str, more: &str| {
        format!("[[loader]]\nname='{name}'\npolicy='graph'\nroots=['{jar}']\n{more}\n")
    };
    let tree = [
        loader("shop", "new.jar", "imports = { lib = 'money' }"),
        loader("money", "old.jar", "imports = { cycle = 'shop' }"),
        loader("module", "new.jar", "dependencies = ['money']"),
    ];
    site.write("tree.toml", tree.concat());
    for (from, name, expected) in [
        ("shop", "lib.Money", "money old.jar"),
        ("shop", "lib.Tax", "nothing"),
        ("shop", "own.Hidden", "shop new.jar"),
        ("money", "own.Hidden", "nothing"),
        ("money", "cycle.Nothing", "nothing"),
        ("money", "java.lang.Object", "bootstrap java.base"),
        ("module", "lib.Money", "money old.jar"),
        ("module", "lib.Tax", "module new.jar"),
    ] {
        assert_eq!(supplier(&site, name, &format!("tree.toml --from {from}")), expected, "{name} from {from}");
    }
    assert_has(
        &site.run("which lib.Tax tree.toml --from shop").out,
        &["shop imports lib from money.", "looks no further"],
    );

    site.write("tree.toml", loader("shop", "new.jar", "imports = { lib = 'mony' }"));
    assert_has(&site.run("tree tree.toml").err, &["`mony`", "no loader has that name"]);
}

#[test]
fn a_bundles_manifest_explains_a_missing_import_without_the_wiring() {
    let bundle = |name: &str, more: &str| {
        below(&format!("jar home/bundle/{name}.jar"), &format!("manifest Bundle-SymbolicName: {name}\n{more}"))
    };
    let scenario = [
        "jar home/bin/felix.jar\n  class org.apache.felix.main.Main\n".to_owned(),
        bundle("shop", CALLER),
        bundle("money", &format!("manifest Export-Package: lib;version=\"2.0\"\n{NEW}")),
        bundle("other", OLD),
    ];
    let site = Site::new(&scenario.concat()).on_model(17);
    assert_has(&site.run("which lib.Money home").out, &["exports the package as 2.0", "does not export the package"]);
    let explained = explain(&site, "java.lang.ClassNotFoundException: lib.Money not found by shop [55]\n", "home");
    assert_has(&explained, &["Add lib to the Import-Package of shop.", "money 0.0.0 exports it."]);
}

#[test]
fn quarkus_searches_in_the_order_of_its_index() {
    let site = Site::new(
        &[
            "jar app/quarkus-run.jar\n  class io.quarkus.bootstrap.runner.QuarkusEntryPoint\n  class log.Log\n"
                .to_owned(),
            below("jar app/quarkus/transformed-bytecode.jar", NEW),
            below("jar app/lib/main/money.jar", &format!("{OLD}class log.Log\n")),
        ]
        .concat(),
    )
    .on_model(17);
    let text = |text: &str| [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    let jar = |path: &str| [text(path), vec![0, 0, 0]].concat();
    let start = vec![0xF0, 0x31, 0x54, 0x32, 0, 0, 0, 2];
    let jars = [vec![0, 2], jar("quarkus/transformed-bytecode.jar"), jar("lib/main/money.jar")].concat();
    let index = [start, text("lib.Money"), jars, vec![0, 1], text("log")].concat();
    site.write("app/quarkus/quarkus-application.dat", &index);
    assert_eq!(supplier(&site, "lib.Money", "app"), "quarkus transformed-bytecode.jar");
    assert_eq!(supplier(&site, "log.Log", "app"), "app quarkus-run.jar", "its package is parent-first");

    site.write("app/quarkus/quarkus-application.dat", &index[..30]);
    assert_eq!(supplier(&site, "lib.Money", "app"), "nothing ?", "an index that is cut short leaves candidates");
}

#[test]
fn a_jpackage_image_starts_what_its_cfg_says() {
    let site = Site::new(&(below("jar shop/lib/app/a.jar", OLD) + &below("jar shop/lib/app/b.jar", NEW))).on_model(17);
    let settings =
        "[Application]\r\napp.classpath=$APPDIR/b.jar\r\napp.mainclass=lib.Money\r\napp.classpath=$APPDIR/a.jar\r\n";
    site.write("shop/lib/app/shop.cfg", settings);
    site.write("shop/bin/shop", "\x7fELF");
    for target in ["shop", "shop/bin/shop"] {
        assert_eq!(supplier(&site, "lib.Money", target), "app b.jar");
    }
}
