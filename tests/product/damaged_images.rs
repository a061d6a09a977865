//! Images and tars that are damaged, ambiguous or not readable by their own user. None may get a tick.

use crate::assert_has;
use crate::images::{APP, files, gzip, roots, tar_of, zstd};
use crate::support::Site;
use classwalk::internals::File;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

/// Writes a blob of the layout `oci`, and gives its descriptor.
pub fn blob(site: &Site, bytes: Vec<u8>) -> Value {
    let digest = digest(&bytes);
    site.write(&format!("oci/blobs/{}", digest.replace(':', "/")), bytes);
    json!({ "digest": digest })
}

fn typed(mut descriptor: Value, media_type: &str) -> Value {
    descriptor["mediaType"] = media_type.into();
    descriptor
}

fn manifest(site: &Site, config: Value, layers: &[Value]) -> Value {
    blob(site, json!({ "config": config, "layers": layers }).to_string().into())
}

/// An image of `APP` that runs one of its jars. `attached` follow its one layer.
fn oci_image(site: &Site, jar: &str, attached: &[Value]) -> Value {
    let tar = tar_of(&files(APP));
    let command = json!(["java", "-cp", format!("/app/lib/{jar}.jar"), "a.Twice"]);
    let config = json!({ "config": { "Cmd": command }, "rootfs": { "diff_ids": [digest(&tar)] } });
    manifest(site, blob(site, config.to_string().into()), &[&[blob(site, gzip(&tar))], attached].concat())
}

fn write_index(site: &Site, manifests: &[Value]) {
    site.write("oci/oci-layout", "{}");
    site.write("oci/index.json", json!({ "manifests": manifests }).to_string());
}

/// As `docker save` writes it, with the digests of `original` in its configuration and `stored` as its layers.
fn saved(user: &str, original: &[&[u8]], stored: &[&[u8]]) -> Vec<u8> {
    let digests: Vec<String> = original.iter().map(|tar| digest(tar)).collect();
    let defaults = json!({ "User": user, "Cmd": ["java", "-cp", "/app/shop.jar:/app/lib/b.jar", "b.Once"] });
    let mut parts: Vec<File> =
        stored.iter().enumerate().map(|(at, &bytes)| File::new(format!("{at}.tar"), bytes)).collect();
    let paths: Vec<&String> = parts.iter().map(|part| &part.path).collect();
    let manifest = json!([{ "Config": "config.json", "Layers": paths }]).to_string();
    let config = json!({ "config": defaults, "rootfs": { "diff_ids": digests } }).to_string();
    parts.extend([File::new("manifest.json", manifest), File::new("config.json", config)]);
    tar_of(&parts)
}

fn flipped(mut bytes: Vec<u8>, from_end: usize) -> Vec<u8> {
    let at = bytes.len() - from_end;
    bytes[at] ^= 1;
    bytes
}

#[track_caller]
fn assert_refused(site: &Site, target: &str, cause: &str) {
    let reply = site.run(&format!("tree {target} --jdk none"));
    assert_eq!(reply.status, 2, "{cause}: {}", reply.out);
    assert_has(&reply.err, &[target, cause]);
}

#[test]
fn a_layer_that_is_not_the_one_that_was_built_is_refused() {
    let site = Site::new("");
    let (app, note) = (tar_of(&files(APP)), tar_of(&[File::new("note", [b'x'; 512])]));
    for (layer, cause) in [
        (Vec::new(), "layer 2: the file is empty"),
        (vec![0; note.len()], "layer 2: its contents do not match the digest sha256:"),
        (note[..1024].to_vec(), "layer 2: the file is truncated"),
        (flipped(note.clone(), 1025), "layer 2: its contents do not match"),
        (gzip(&app), "layer 2: its contents do not match"),
        (flipped(gzip(&note), 5), "layer 2: its compressed data is damaged: the checksum"),
    ] {
        site.write("x.tar", saved("", &[&app, &note], &[&app, &layer]));
        assert_refused(&site, "x.tar", cause);
    }
    site.write("x.tar", saved("", &[&app, &note], &[&app]));
    assert_refused(&site, "x.tar", "the number of layers: 1 and 2");
}

#[test]
fn a_layer_that_was_built_empty_or_without_an_end_marker_is_read() {
    let site = Site::new("");
    let (app, note) = (tar_of(&files(APP)), tar_of(&[File::new("note", "text")]));
    for layer in [&[][..], &[0; 1024], &note[..516]] {
        site.write("x.tar", saved("", &[&app, layer], &[&zstd(&app), layer]));
        assert_eq!(site.run("which b.Once x.tar --jdk none").status, 0, "{} bytes", layer.len());
    }
}

#[test]
fn a_tar_with_files_missing_or_changed_is_refused() {
    let site = Site::new("");
    let first = tar_of(&files(APP)[..1]).len() - 1024;
    let mut members = files(APP);
    members.push(File::new("notes", vec![b'x'; 30_000]));
    let tar = tar_of(&members);
    let zeroed = |range: std::ops::Range<usize>| {
        let mut tar = tar.clone();
        tar[range].fill(0);
        tar
    };
    for (bytes, cause) in [
        (tar[..first].to_vec(), "truncated"),
        (tar[..first + 100].to_vec(), "truncated"),
        (gzip(&tar[..first]), "truncated"),
        (zeroed(first..first + 512), "more files follow its end marker"),
        (zeroed(first..tar.len()), "zeros where files should be"),
        (flipped(gzip(&tar), 5), "checksum"),
        (flipped(gzip(&tar), 1), "checksum"),
        (flipped(zstd(&tar), 1), "checksum"),
    ] {
        site.write("x.tar", bytes);
        assert_refused(&site, "x.tar", cause);
    }
}

#[test]
fn each_blob_of_a_layout_must_match_its_name() {
    let site = Site::new("");
    write_index(&site, &[oci_image(&site, "a", &[])]);
    let blobs: Vec<_> = std::fs::read_dir(site.root.join("oci/blobs/sha256")).unwrap().collect();
    assert_eq!(blobs.len(), 3);
    for blob in blobs {
        let path = format!("oci/blobs/sha256/{}", blob.unwrap().file_name().display());
        site.rewrite(&path, |bytes| bytes.push(b' '));
        assert_refused(&site, "oci", "do not match the digest");
        site.rewrite(&path, |bytes| bytes.truncate(bytes.len() - 1));
    }
}

#[test]
fn two_unnamed_images_are_chosen_between_by_digest() {
    let site = Site::new("").on_model(17);
    let images = ["a", "b"].map(|jar| oci_image(&site, jar, &[]));
    write_index(&site, &images);
    for (image, jar) in images.iter().zip(["/app/lib/a.jar", "/app/lib/b.jar"]) {
        let id = &image["digest"].as_str().unwrap()["sha256:".len()..][..12];
        assert_refused(&site, "oci", id);
        assert_eq!(roots(&site, &format!("oci:{id}")), jar);
    }
}

#[test]
fn what_is_no_image_is_ignored_beside_one() {
    let site = Site::new("").on_model(17);
    let sbom = typed(blob(&site, b"SPDXVersion: SPDX-2.3".into()), "text/spdx");
    let config = |media_type| typed(blob(&site, b"{}".into()), media_type);
    let attached = std::slice::from_ref(&sbom);
    let index = [
        sbom.clone(),
        manifest(&site, config("application/vnd.oci.empty.v1+json"), attached),
        manifest(&site, config("application/vnd.oci.image.config.v1+json"), attached),
        json!({ "digest": "sha256:absent", "artifactType": "application/spdx+json" }),
        oci_image(&site, "a", attached),
    ];
    write_index(&site, &index);
    assert_eq!(roots(&site, "oci"), "/app/lib/a.jar");
}

#[test]
fn a_jar_that_the_images_user_may_not_read_is_a_finding() {
    let site = Site::new("").on_model(17);
    let mut base = files(APP);
    let jar = base.pop().unwrap();
    base.push(File::new("etc/passwd", "root:x:0:0::/:\napp:x:1000:1000::/:\n"));
    base.push(File::new("etc/group", "staff:x:50:other,app\n"));
    let base = tar_of(&base);
    for (user, folder_mode, (mode, owner, group), denial) in [
        ("app", 0o755, (0o600, 0, 0), Some("user app may not read it (mode 0600, owner 0:0)")),
        ("1000:1000", 0o755, (0o640, 0, 50), Some("may not read it")),
        ("app", 0o755, (0o044, 1000, 0), Some("may not read it")),
        ("app", 0o700, (0o644, 0, 0), Some("may not read the folder /app/lib (mode 0700")),
        ("app", 0o755, (0o640, 0, 50), None),
        ("1000", 0o755, (0o600, 1000, 0), None),
        ("4711", 0o750, (0o640, 0, 0), None),
        ("root", 0o700, (0o000, 1000, 0), None),
    ] {
        let mut layer = tar::Builder::new(Vec::new());
        let members = [("app/lib/", folder_mode, 0, 0, &[][..]), ("app/lib/b.jar", mode, owner, group, &jar.bytes[..])];
        for (path, mode, owner, group, bytes) in members {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(if bytes.is_empty() { tar::EntryType::Directory } else { tar::EntryType::Regular });
            header.set_size(bytes.len() as u64);
            header.set_mode(mode);
            header.set_uid(owner);
            header.set_gid(group);
            layer.append_data(&mut header, path, bytes).unwrap();
        }
        let layer = layer.into_inner().unwrap();
        let layers = [&base[..], &layer[..]];
        site.write("x.tar", saved(user, &layers, &layers));
        let report = site.run("check x.tar").out;
        assert_eq!(report.contains("may not read"), denial.is_some(), "{user} {mode:o}: {report}");
        assert_has(&report, denial.as_slice());
        assert_eq!(site.run("which b.Once x.tar").status, i32::from(denial.is_some()), "{user} {mode:o}");
    }
}
