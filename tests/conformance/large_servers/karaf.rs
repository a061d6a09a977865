//! Karaf with bundles, on Felix and on Equinox.

use super::applications::{ANY_LANG, NEW_LANG, new_lang, old_lang, packed, part_of_fix, started, starter};
use super::sample::{RUNNING, Sample};
use super::server::Server;
use crate::jvm::need;
use crate::support::Site;

const LOADERS: [(&str, &str); 5] = [
    ("importer_1.0.0", "importer.Starter"),
    ("requirer_1.0.0", "requirer.Starter"),
    ("dynamic_1.0.0", "dynamic.Starter"),
    ("org.apache.karaf.features.core_4.4.6", "org.apache.karaf.features.FeaturesService"),
    ("org.apache.felix.fileinstall_3.7.4", "org.apache.felix.fileinstall.internal.FileInstall"),
];
const OLD_RANGE: &str = "org.apache.commons.lang3;version=\"[3.4,3.5)\"";

/// Its activator makes the call. `imports` and `more` add to its manifest.
fn bundle(name: &str, call: &str, imports: &[&str], more: &str) -> Vec<u8> {
    let [start, stop] = ["start", "stop"].map(|method| format!("void {method}(org.osgi.framework.BundleContext)"));
    let scenario = format!(
        "manifest Bundle-ManifestVersion: 2\nmanifest Bundle-SymbolicName: {name}\nmanifest Bundle-Version: 1.0.0\n\
         manifest Bundle-Activator: {name}.Starter\nmanifest Import-Package: {}\n{more}class {name}.Idle\n{}",
        [&["org.osgi.framework"], imports].concat().join(","),
        starter(name, "org.osgi.framework.BundleActivator", &start, &stop, &[call], "")
    );
    packed(&scenario, Vec::new())
}

fn start(framework: &str) -> Server {
    let site = Site::new("");
    site.put(vec![old_lang("deploy/"), new_lang("deploy/")]);
    let inner = "manifest Bundle-ClassPath: .,lib/inner.jar\njar lib/inner.jar\n  class inner.Idle\n";
    site.write("deploy/importer.jar", bundle("importer", ANY_LANG, &[OLD_RANGE, "javax.xml.parsers", "idle"], inner));
    let required = "manifest Require-Bundle: org.apache.commons.lang3;bundle-version=3.14\n";
    site.write("deploy/requirer.jar", bundle("requirer", NEW_LANG, &[], required));
    site.write(
        "deploy/dynamic.jar",
        bundle("dynamic", "new java.lang.Object", &[], "manifest DynamicImport-Package: idle,org.osgi.*\n"),
    );
    // Nothing loads from it, so it has no loader.
    let idle = "manifest Bundle-ManifestVersion: 2\nmanifest Bundle-SymbolicName: idle\nmanifest Export-Package: idle\n\
                class idle.Exported\nclass hidden.Private\n";
    site.write("deploy/idle.jar", packed(idle, Vec::new()));
    let script = format!(
        "cp -r {} karaf; mv deploy/* karaf/deploy; mkdir -p karaf/data/log; tail -F karaf/data/log/karaf.log & \
         echo karaf.framework={framework} >> karaf/etc/custom.properties; \
         EXTRA_JAVA_OPTS=\"$OPTIONS -XX:+UseSerialGC\" karaf/bin/karaf server",
        need("karaf").display()
    );
    let mut server = Server::start(site, &script, "Done.");
    ["importer", "requirer", "dynamic"].iter().for_each(|name| server.wait_for(&started(name), 1));
    server
}

fn assert_wiring(server: &Server, name: &str) {
    let tree = server.assert_all(name, &LOADERS.map(|(name, _)| name));
    Sample::new(server, &tree, &LOADERS)
        .and_names(
            "idle.Exported hidden.Private inner.Idle org.apache.commons.lang3.Range org.apache.commons.lang3.Streams",
        )
        .predict_from_each(&format!("{name}, running"), &server.process(), RUNNING)
        .predict_candidates(&format!("{name}, from files"), "karaf")
        .assert_against_the_server();
}

#[test]
#[ignore = "needs a real server"]
fn karaf_on_felix() {
    let mut server = start("felix");
    let files_only = server.site.run(&format!("tree --files-only {}", server.process()));
    assert!(!files_only.err.contains("since the process started"), "{}", files_only.err);
    assert_wiring(&server, "Karaf on Felix");
    errors_are_explained_and_fixed(&mut server);
}

#[test]
#[ignore = "needs a real server"]
fn karaf_on_equinox() {
    let mut server = start("equinox");
    assert_wiring(&server, "Karaf on Equinox");
    errors_are_explained_and_fixed(&mut server);
}

fn errors_are_explained_and_fixed(server: &mut Server) {
    server.deploy("karaf/deploy/noclass.jar", bundle("noclass", ANY_LANG, &[], ""));
    server.deploy("karaf/deploy/nomethod.jar", bundle("nomethod", NEW_LANG, &[OLD_RANGE], ""));
    server.wait_for("found by noclass", 1);
    server.wait_for("at nomethod.Starter.start", 1);
    let explanations = server.explain(&server.process(), ["StringUtils", "truncate(java.lang.String, int)"]);
    let [from_files] = server.explain("karaf", ["StringUtils"]);
    let import = |explanation| {
        part_of_fix(explanation, "<Import-Package>", ",*").replace("<Import-Package>", "").replace(",*", "")
    };
    assert_eq!(import(&from_files), import(&explanations[0]));

    for ((name, call), explanation) in [("noclass", ANY_LANG), ("nomethod", NEW_LANG)].into_iter().zip(&explanations) {
        assert!(!server.output().contains(&started(name)));
        server.deploy(&format!("karaf/deploy/{name}.jar"), bundle(name, call, &[&import(explanation)], ""));
        server.wait_for(&started(name), 1);
    }
}
