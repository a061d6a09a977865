//! What the lessons say of a JVM's start, beside the launcher's own account of it.

use crate::jvm::{RELEASES, jdk};
use crate::support::{Site, finish, words};
use classwalk::internals::{ClassLoad, LOADED_AT_START, lesson_text};

fn launch(site: &Site, release: u16, options: &str) -> String {
    let reply = finish(site.command(jdk(release).join("bin/java")).args(words(options)), "");
    reply.out + &reply.err
}

fn site() -> Site {
    Site::new(&super::runs("native-launcher", lesson_text("native-launcher").unwrap())[0].files)
}

#[test]
#[ignore = "needs real JDKs"]
fn the_classes_that_a_lesson_starts_with_are_loaded_before_there_is_a_loader() {
    for release in RELEASES {
        let log = launch(&site(), release, "-verbose:class -cp classes Main");
        let loaded: Vec<&str> = log.lines().filter_map(ClassLoad::parse).map(|load| load.class).collect();
        let first_loader = loaded.iter().position(|class| class.ends_with("$AppClassLoader")).unwrap();
        assert_eq!(loaded[0], "java.lang.Object");
        assert!(loaded.iter().position(|class| *class == "Main") > Some(200), "hundreds come first on {release}");
        for class in LOADED_AT_START {
            assert!(loaded[..first_loader].contains(&class), "{class} on Java {release}");
        }
    }
}

#[test]
#[ignore = "needs JDK 17"]
fn the_launcher_takes_the_steps_of_its_lesson_in_their_order() {
    let mut site = site();
    assert!(launch(&site, 17, "-cp classes Absent").contains("Could not find or load main class"));
    site.set("_JAVA_LAUNCHER_DEBUG", "1");
    // With the archive of shared classes, the JDK's loaders are restored and not made.
    let log = launch(&site, 17, "-Xshare:off -Xlog:class+load,class+init -cp classes Main");
    let mut rest = log.as_str();
    for event in [
        "libjvm.so",
        "-Djava.class.path=classes",
        " java.lang.Object source",
        "Initializing 'jdk/internal/loader/ClassLoaders$PlatformClassLoader'",
        "Initializing 'jdk/internal/loader/ClassLoaders$AppClassLoader'",
        " sun.launcher.LauncherHelper source",
        " Main source",
        "Initializing 'Main'",
        " java.lang.Shutdown source",
    ] {
        rest = rest.split_once(event).unwrap_or_else(|| panic!("`{event}` is missing, or comes too early")).1;
    }
    let launcher = std::fs::read(jdk(17).join("lib/libjli.so")).unwrap();
    assert!(launcher.windows(16).any(|bytes| bytes == b"JNI_CreateJavaVM"));
}

#[test]
#[ignore = "needs JDK 17"]
fn the_launcher_waits_for_each_thread_that_is_no_daemon() {
    let site = Site::new("");
    site.write("Linger.java", include_str!("../java/Linger.java"));
    let compiled = finish(site.command(jdk(17).join("bin/javac")).arg("Linger.java"), "");
    assert_eq!(compiled.status, 0, "{}", compiled.err);
    assert_eq!(launch(&site, 17, "Linger"), "main has returned\n");
}

#[test]
#[ignore = "needs JDK 17"]
fn the_native_lookup_has_the_name_and_the_options_that_its_lesson_gives() {
    let entry_point = b"JVM_FindClassFromBootLoader";
    let library = std::fs::read(jdk(17).join("lib/libjava.so")).unwrap();
    assert!(library.windows(entry_point.len()).any(|bytes| bytes == entry_point));
    for removed in ["-Djava.ext.dirs=ext", "-Xbootclasspath/p:boot.jar"] {
        let log = launch(&site(), 17, &format!("{removed} -cp classes Main"));
        assert!(log.contains("Could not create the Java Virtual Machine"), "{log}");
    }
}
