//! Open Liberty, with a WAR and an EAR.

use super::applications::{
    NEW_LANG, application_xml, healthy_ear, new_lang, old_lang, packed, part_of_fix, started, war,
};
use super::sample::{RUNNING, Sample};
use super::server::Server;
use crate::jvm::need;
use crate::support::Site;
use classwalk::internals::File;
use std::fs;

const LOADERS: [(&str, &str); 4] = [
    ("WebModule:shop#shop.war", "shop.Opening"),
    ("WebModule:store#front.war", "front.Starter"),
    ("EARApplication:store", "shared.Library"),
    ("WebModule:last#last.war", "last.Starter"),
];

const NO_CLASS: &str = "get static javax.json.JsonValue: javax.json.JsonValue NULL";

/// `last.war` loads its own jars first, and has a shared library.
fn configuration(features: &str) -> Vec<u8> {
    let text = format!(
        "<server><featureManager><feature>servlet-4.0</feature></featureManager>{features}\
         <webContainer deferServletLoad='false'/><library id='common'><file name='${{server.config.dir}}/common.jar'/></library>\
         <webApplication location='last.war'><classloader delegation='parentLast' commonLibraryRef='common'/></webApplication>\
         </server>"
    );
    text.into_bytes()
}

#[test]
#[ignore = "needs a real server"]
fn liberty() {
    let (site, home) =
        (Site::new("jar servers/shop/common.jar\n class common.Used\n class common.Idle"), need("liberty"));
    site.write("servers/shop/server.xml", configuration(""));
    site.write("servers/shop/dropins/shop.war", fs::read(need("webapp/shop.war")).unwrap());
    site.write("servers/shop/dropins/store.ear", healthy_ear(false, ""));
    let own_api = "jar WEB-INF/lib/api.jar\n  class javax.servlet.HttpConstraintElement\n";
    site.write(
        "servers/shop/apps/last.war",
        war("last", &["new common.Used"], own_api, vec![new_lang("WEB-INF/lib/")]),
    );
    let script = format!(
        "mkdir servers/shop/logs; tail -F servers/shop/logs/messages.log & WLP_USER_DIR=$PWD \
         JVM_ARGS=\"$OPTIONS -XX:+UseSerialGC\" {}/bin/server run shop",
        home.display()
    );
    let mut server = Server::start(site, &script, "CWWKF0011I");
    ["front", "last"].iter().for_each(|name| server.wait_for(&started(name), 1));
    let tree = server.assert_all("Open Liberty", &LOADERS.map(|(name, _)| name));
    let api = super::sample::classes_in(&format!(
        "{}/dev/api/spec/com.ibm.websphere.javaee.servlet.4.0_1.0.96.jar",
        home.display()
    ));
    Sample::new(&server, &tree, &LOADERS)
        .and_names(&api.join(" "))
        .and_names("common.Idle unlisted.Idle")
        .predict("Open Liberty, running", &server.process(), RUNNING)
        .predict_candidates("Open Liberty, from files", home.to_str().unwrap())
        .assert_against_the_server();
    errors_are_explained_and_fixed(&mut server);
}

fn errors_are_explained_and_fixed(server: &mut Server) {
    let ear = |has_old_copy: bool| {
        let web = File::new("nomethod.war", war("nomethod", &[NEW_LANG], "", vec![new_lang("WEB-INF/lib/")]));
        packed(
            &application_xml("nomethod", ""),
            [web].into_iter().chain(has_old_copy.then(|| old_lang("lib/"))).collect(),
        )
    };
    server.deploy("servers/shop/dropins/noclass.war", war("noclass", &[NO_CLASS], "", Vec::new()));
    server.deploy("servers/shop/dropins/older.ear", ear(true));
    ["noclass", "nomethod"]
        .iter()
        .for_each(|name| server.wait_for(&format!("at {name}.Starter.contextInitialized"), 1));
    let [no_class, no_method] = server.explain(&server.process(), ["JsonValue", "truncate(java.lang.String, int)"]);

    let roots: Vec<String> =
        no_method["roots"].as_array().unwrap().iter().map(|root| server.site.short(root)).collect();
    let old_copy = "servers/shop/dropins/older.ear!/lib/commons-lang3-3.4.jar";
    for jar in [old_copy, "servers/shop/dropins/older.ear!/nomethod.war!/WEB-INF/lib/commons-lang3-3.14.0.jar"] {
        assert!(roots.iter().any(|root| root == jar), "{roots:?}");
    }
    assert_eq!(
        (&no_method["remedy"]["action"], server.site.short(&no_method["remedy"]["root"])),
        (&"without".into(), old_copy.into())
    );
    assert!(["noclass", "nomethod"].iter().all(|name| !server.output().contains(&started(name))));
    server.deploy("servers/shop/dropins/older.ear", ear(false));
    server.wait_for(&started("nomethod"), 1);
    server.deploy(
        "servers/shop/server.xml",
        configuration(&part_of_fix(&no_class, "<featureManager>", "</featureManager>")),
    );
    server.wait_for("CWWKF0012I: The server installed the following features: [json", 1);
    // A change of features may leave an application running, so it is deployed again.
    server.deploy("servers/shop/dropins/noclass.war", war("noclass", &[NO_CLASS], "file again.txt\n", Vec::new()));
    server.wait_for(&started("noclass"), 1);
}
