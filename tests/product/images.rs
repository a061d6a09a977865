//! Images and packed distributions, read without unpacking them.

use crate::assert_has;
use crate::support::Site;
use classwalk::internals::{File, archive, build, model_jdk};
use serde_json::{Value, json};
use std::io::Write;

pub const APP: &str = "jar app/shop.jar\n manifest Main-Class: shop.Main\n manifest Class-Path: lib/a.jar\n class shop.Main\n\
                   jar app/lib/a.jar\n class a.Twice\njar app/lib/b.jar\n class a.Twice\n class b.Once";

/// A file named `a -> b` becomes a link.
pub fn tar_of(files: &[File]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        match file.path.split_once(" -> ") {
            Some((link, target)) => {
                header.set_entry_type(tar::EntryType::Symlink);
                tar.append_link(&mut header, link, target).unwrap();
            }
            None => tar.append_data(&mut header, &file.path, file.bytes.as_slice()).unwrap(),
        }
    }
    tar.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn files(scenario: &str) -> Vec<File> {
    build(scenario).unwrap()
}

fn names(paths: &[&str]) -> Vec<File> {
    paths.iter().map(|path| File::new(*path, "")).collect()
}

fn configuration(defaults: Value, layers: usize) -> String {
    let steps =
        (1..=layers).flat_map(|n| [json!({ "created_by": format!("COPY {n}") }), json!({ "empty_layer": true })]);
    json!({ "config": defaults, "history": steps.collect::<Vec<_>>() }).to_string()
}

/// As `docker save` writes it. The layers are plain, gzip and zstd in turn.
pub fn saved(defaults: Value, layers: &[Vec<File>]) -> Vec<u8> {
    let packers = [<[u8]>::to_vec, gzip, zstd].into_iter().cycle();
    type Packer = fn(&[u8]) -> Vec<u8>;
    let pack = |((at, layer), packer): ((usize, &Vec<File>), Packer)| {
        File::new(format!("{at}/layer.tar"), packer(&tar_of(layer)))
    };
    let mut parts: Vec<File> = layers.iter().enumerate().zip(packers).map(pack).collect();
    let paths: Vec<&String> = parts.iter().map(|part| &part.path).collect();
    let manifest = json!([{ "Config": "config.json", "RepoTags": ["shop:1"], "Layers": paths }]).to_string();
    parts.extend([
        File::new("manifest.json", manifest),
        File::new("config.json", configuration(defaults, layers.len())),
    ]);
    tar_of(&parts)
}

/// With a JDK of its own, `APP`, and more.
fn site_with(mut defaults: Value, more: Vec<File>) -> Site {
    let mut environment = vec![json!("PATH=/jdk-21/bin:/usr/bin"), json!("JAVA_HOME=/jdk-21")];
    environment.extend(defaults["Env"].as_array().cloned().unwrap_or_default());
    defaults["Env"] = environment.into();
    let site = Site::new("").on_model(17);
    site.write("image.tar", saved(defaults, &[model_jdk(21), files(APP), more]));
    site
}

pub fn roots(site: &Site, target: &str) -> String {
    let loaders = site.run(&format!("tree --json {target}")).records();
    let roots = loaders[2..].iter().flat_map(|loader| loader["roots"].as_array().unwrap());
    roots.map(|root| site.short(&root["path"])).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_image_is_launched_on_its_own_jdk_and_tells_each_jars_layer() {
    let mut top = files("jar app/lib/c.jar\n class a.Twice");
    top.extend(names(&["app/lib/.wh.a.jar", "srv -> /app"]));
    let site = site_with(
        json!({ "Entrypoint": ["java", "-cp", "shop.jar:lib/*"], "Cmd": ["shop.Main"], "WorkingDir": "/srv" }),
        top,
    );
    let tree = site.run("tree image.tar");
    assert_has(&tree.out, &["image shop:1", "JDK 21", "main class shop.Main", "layer 3", "COPY 3"]);
    let loader = &site.run("tree image.tar --json").records()[2];
    let present = loader["roots"].as_array().unwrap().iter().filter(|root| root["problem"].is_null());
    let told: Vec<Value> =
        present.map(|root| json!([root["path"], root["layer"]["number"], root["order_known"]])).collect();
    assert_eq!(
        told,
        [json!(["/app/shop.jar", 2, true]), json!(["/app/lib/b.jar", 2, false]), json!(["/app/lib/c.jar", 3, false])]
    );
    let certain = |name: &str| site.run(&format!("which {name} image.tar --json")).records()[0]["certain"].clone();
    assert_eq!((certain("b.Once"), certain("a.Twice")), (json!(true), json!(false)), "only an order decides a.Twice");
}

#[test]
fn an_entry_point_is_followed_through_wrappers_and_scripts() {
    let (jar, with_b) = ("/app/shop.jar /app/lib/a.jar", "/app/lib/b.jar");
    let shell = |text: &str| json!(["/bin/sh", "-c", text]);
    for (command, script, expected, is_certain) in [
        (json!(["tini", "-g", "--", "java", "-jar", "/app/shop.jar"]), "", jar, true),
        (json!(["env", "CLASSPATH=/app/lib/b.jar", "gosu", "app", "java", "b.Once"]), "", with_b, true),
        (shell("exec java $OPTIONS $UNSET b.Once > /log 2>&1"), "", with_b, true),
        (shell("java -version && cd /app && java -jar *.jar"), "", jar, true),
        (json!(["start", "java", "-jar", "/app/shop.jar"]), "umask 027\nexec \"$@\"", jar, true),
        (
            json!(["start", "b.Once"]),
            "CP=/app/lib/b.jar\nexec \"$JAVA_HOME/bin/java\" -Xmx$(free) -cp \"$CP\" \"$@\"",
            with_b,
            true,
        ),
        (json!(["bash", "/usr/bin/start"]), "cd \"$(dirname \"$0\")/../../app\"\njava -jar shop.jar", jar, true),
        (
            json!(["start", "serve"]),
            "HOME=$(cd ${0%/*}/..; pwd)\nset -- -classpath \"$HOME/lib/c.jar\" a.Twice \"$@\"\nexec \"$JAVA_HOME/bin/java\" \"$@\"",
            "/usr/lib/c.jar",
            true,
        ),
        (json!(["start"]), "java $(cat /run/options) -jar /app/shop.jar", jar, false),
        (json!(["start"]), "if x; then java -cp /app/lib/b.jar b.Once; else java -jar /app/shop.jar; fi", jar, false),
        (json!(["start"]), "exec start", "/app/lib/a.jar /app/lib/b.jar /app/shop.jar", false),
        (json!(null), "", "/app/lib/a.jar /app/lib/b.jar /app/shop.jar", false),
    ] {
        let mut more = vec![File::new("usr/bin/start", format!("#!/bin/sh\n{script}\n"))];
        more.extend(files("jar usr/lib/c.jar\n class a.Twice").into_iter().filter(|_| script.contains("c.jar")));
        let site = site_with(json!({ "Cmd": command, "Env": ["OPTIONS=-Xmx1g -cp /app/lib/b.jar"] }), more);
        assert_eq!(roots(&site, "image.tar"), expected, "{command} {script}");
        let answer = &site.run("which a.Twice image.tar --json").records()[0];
        assert_eq!(answer["certain"], is_certain, "{command} {script}: {answer}");
    }
}

#[test]
fn a_layout_inside_an_image_has_its_loaders() {
    let tomcat = crate::layouts::tomcat(
        "10.1.0.0",
        "file bin/catalina.sh\n | #!/bin/sh\njar webapps/shop.war\n jar WEB-INF/lib/own.jar\n  class a.Own",
    );
    for (defaults, target) in [
        (json!({ "Cmd": ["/tomcat/bin/catalina.sh", "run"] }), "image.tar"),
        (json!({ "Cmd": ["supervisord"], "Env": ["CATALINA_HOME=/tomcat"] }), "image.tar"),
        (json!({ "Cmd": ["java", "-jar", "/app/shop.jar"] }), "image.tar!/tomcat"),
    ] {
        let site = site_with(defaults, files(&tomcat));
        let answer = &site.run(&format!("which a.Own {target} --json")).records()[0];
        assert_eq!(answer["root"], "/tomcat/webapps/shop.war!/WEB-INF/lib/own.jar", "{target}");
    }
}

#[test]
fn the_hosts_jdk_stands_in_but_no_path_leads_to_the_host() {
    let site = Site::new("jar host.jar\n class a.Host").on_model(17);
    let host_jar = site.root.join("host.jar").display().to_string();
    let mut layer = files(APP);
    layer.extend(names(&[&format!("app/absolute.jar -> {host_jar}"), &format!("app/up.jar -> ../../../..{host_jar}")]));
    let class_path = format!("/app/*:{host_jar}:../..{host_jar}");
    site.write("image.tar", saved(json!({ "Cmd": ["/usr/bin/java", "-cp", class_path, "shop.Main"] }), &[layer]));
    let reply = site.run("which a.Host image.tar");
    assert_eq!(reply.status, 1);
    assert_has(&reply.err, &["the image has no JDK", "17"]);
    assert_eq!(site.run("which java.lang.String image.tar").status, 0);
    assert!(!site.run("tree image.tar --jdk jdk-17").err.contains("no JDK"));
}

#[test]
fn an_oci_layout_gives_the_named_image_for_a_platform_that_was_saved() {
    let site = Site::new("").on_model(17);
    let blob = |bytes: Vec<u8>| crate::damaged_images::blob(&site, bytes);
    let image = |jar: &str| {
        let config = configuration(json!({ "Cmd": ["java", "-cp", format!("/app/lib/{jar}.jar"), "a.Twice"] }), 1);
        let layer = blob(gzip(&tar_of(&files(APP))));
        blob(json!({ "config": blob(config.into()), "layers": [layer] }).to_string().into())
    };
    let on = |os: &str, architecture: &str, part: Value| json!({ "digest": part["digest"], "platform": { "os": os, "architecture": architecture } });
    let platforms = [
        on("unknown", "unknown", image("a")),
        on("linux", "amd64", json!({ "digest": "sha256:no" })),
        on("linux", "s390x", image("b")),
    ];
    let named = |name: &str, part: Value| json!({ "digest": part["digest"], "annotations": { "org.opencontainers.image.ref.name": name } });
    let manifests =
        [named("old", image("a")), named("new", blob(json!({ "manifests": platforms }).to_string().into()))];
    site.write("oci/index.json", json!({ "manifests": manifests }).to_string());
    site.write("oci/oci-layout", "{}");
    assert_eq!((roots(&site, "oci:old"), roots(&site, "oci:new")), ("/app/lib/a.jar".into(), "/app/lib/b.jar".into()));
    for target in ["oci", "oci:other"] {
        let reply = site.run(&format!("tree {target}"));
        assert_eq!(reply.status, 2);
        assert_has(&reply.err, &["new, old", "oci:new"]);
    }
}

#[test]
fn a_damaged_image_or_archive_is_refused_with_its_cause() {
    let layer = gzip(&tar_of(&files(APP)));
    let image = |layer_path: &str, layer: &[u8], config: &str| {
        let manifest = json!([{ "Config": "config.json", "Layers": [layer_path] }]).to_string();
        tar_of(&[File::new("manifest.json", manifest), File::new("config.json", config), File::new("layer", layer)])
    };
    for (bytes, said) in [
        (image("layer", &layer[..layer.len() / 2], "{}"), "layer 1: the file is truncated"),
        (image("layer", &[b'x'; 600], "{}"), "layer 1: not a tar"),
        (image("absent", &layer, "{}"), "layer 1: no such file"),
        (image("../x.tar", &layer, "{}"), "outside"),
        (image("layer", &layer, "{"), "config.json"),
        (image("layer", &tar_of(&names(&["etc/hosts"])), "{}"), "no jar"),
        (tar_of(&files(APP))[..700].to_vec(), "truncated"),
        (gzip(&[b'x'; 600]), "not a tar"),
        (tar_of(&names(&[&"deep/".repeat(200)])), "100 folders deep"),
    ] {
        let site = Site::new("");
        site.write("x.tar", bytes);
        let reply = site.run("check x.tar --jdk none");
        assert_eq!(reply.status, 2, "{said}");
        assert_has(&reply.err, &["x.tar", said]);
    }
}

#[test]
fn a_packed_distribution_reads_as_its_folder_does() {
    let script = "file shop-1/bin/shop\n | #!/bin/sh\n | APP_HOME=$(cd ..; pwd)\n | exec java -cp $APP_HOME/lib/b.jar:$APP_HOME/lib/a.jar a.Twice\n\
                  jar shop-1/lib/a.jar\n class a.Twice\njar shop-1/lib/b.jar\n class a.Twice";
    let tomcat = crate::layouts::tomcat("10.1.0.0", "jar webapps/shop.war\n jar WEB-INF/lib/own.jar\n  class a.Twice");
    for (scenario, winner, is_certain) in [
        (script, "shop-1/lib/b.jar", true),
        (&tomcat, "tomcat/webapps/shop.war!/WEB-INF/lib/own.jar", true),
        ("jar a.jar\n class a.Twice\njar b.jar\n class a.Twice", "a.jar", false),
        ("jar only/a.jar\n class a.Twice\nfile __MACOSX/only/._a.jar\n | x", "only/a.jar", true),
    ] {
        let (site, tar) = (Site::new("").on_model(17), tar_of(&files(scenario)));
        for (name, bytes) in [
            ("d.zip", archive(&files(scenario)).unwrap()),
            ("d.tar.gz", gzip(&tar)),
            ("d.tar.zst", zstd(&tar)),
            ("d.tar", tar),
        ] {
            site.write(name, bytes);
            let answer = &site.run(&format!("which a.Twice {name} --json")).records()[0];
            assert_eq!(
                (site.short(&answer["root"]), &answer["certain"]),
                (format!("{name}!/{winner}"), &json!(is_certain))
            );
        }
    }
}

#[test]
fn what_a_jvm_would_load_from_stays_one_root() {
    let site = Site::new("jar classes.zip\n class a.A").on_model(17);
    site.write("jars.tar", tar_of(&files(APP)));
    site.write("classes.tar", tar_of(&files("folder out\n class com.acme.A\n class com.acme.B")));
    assert_eq!(roots(&site, "classes.zip"), "classes.zip");
    assert_eq!(roots(&site, "classes.tar"), "classes.tar!/out");
    assert_eq!(roots(&site, "jars.tar!/app/lib/b.jar classes.zip"), "jars.tar!/app/lib/b.jar classes.zip");
    assert_has(&site.run("which b.Once --cp jars.tar").err, &["it is a tar", "only the last jar"]);
}
