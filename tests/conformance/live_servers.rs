//! `--pid` on Tomcat and Spring Boot. Larger servers are in `large_servers`.

use crate::jvm::{Jvm, Question, jdk, need, probed};
use crate::observed::Judge;
use crate::support::Site;
use crate::tomcat;
use std::fs;
use std::time::{Duration, Instant};

const SERVER_XML: &str = "<Server port='-1'><Service name='Catalina'><Engine name='Catalina' defaultHost='localhost'>\
    <Host name='localhost' appBase='webapps' autoDeploy='true' backgroundProcessorDelay='1'/></Engine></Service></Server>";

#[test]
#[ignore = "needs Tomcat 10 and JDK 17"]
fn tomcat_shows_what_it_loaded_after_a_jar_is_swapped_and_after_a_reload() {
    let library = |version: &str| {
        format!(
            "jar base/webapps/shop/WEB-INF/lib/tax-{version}.jar\n class tax.Rate\n  void of{version}()\n class tax.Idle\n"
        )
    };
    let mut site = Site::new(&(library("1") + "folder base/webapps/ROOT/WEB-INF/classes\n class own.Root\n"));
    site.write("base/conf/server.xml", SERVER_XML);
    site.write("base/conf/context.xml", "<Context><WatchedResource>WEB-INF/web.xml</WatchedResource></Context>");
    site.write("base/webapps/shop/WEB-INF/web.xml", "<web-app/>");
    let questions =
        [Question::new("class", "webapp:/shop", "tax.Rate"), Question::new("class", "webapp:/", "own.Root")];
    let jvm = tomcat::start(&mut site, "base", &questions);
    let home = jdk(17);
    let judge = Judge { name: "Tomcat 10", site: &site, pid: jvm.pid(), jdk: &home };
    judge.assert_all(&jvm.log);

    fs::remove_file(site.root.join("base/webapps/shop/WEB-INF/lib/tax-1.jar")).unwrap();
    site.add(&library("2"));
    let answer = judge.records("which tax.Rate --from webapp:/shop").remove(0);
    assert!(site.short(&answer["root"]).ends_with("tax-1.jar") && answer["certain"] == true, "{answer}");
    assert_eq!(judge.records("loaded tax.Rate")[0]["on_disk"], "deleted");

    // The probe keeps the old loader, as a leak would. Tomcat ignores a change to a file that is less than a second old.
    let descriptor = fs::File::options().write(true).open(site.root.join("base/webapps/shop/WEB-INF/web.xml")).unwrap();
    descriptor.set_modified(std::time::SystemTime::UNIX_EPOCH + Duration::from_secs(1)).unwrap();
    let start = Instant::now();
    let has_reloaded = || {
        let tree = judge.records("tree");
        let has =
            |name: &str, state: &str| tree.iter().any(|loader| loader["name"] == name && loader["state"] == state);
        has("webapp:/shop", "active") && has("webapp:/shop (stopped)", "stopped")
    };
    while !has_reloaded() {
        assert!(start.elapsed() < Duration::from_secs(120), "{:#?}", judge.records("tree"));
        std::thread::sleep(Duration::from_secs(1));
    }
    assert_eq!(judge.records("loaded tax.Rate")[0]["loader"], "webapp:/shop (stopped)");
    let answer = judge.records("which tax.Rate --from webapp:/shop").remove(0);
    assert!(site.short(&answer["root"]).ends_with("tax-2.jar") && answer["loaded"] == false, "{answer}");
}

#[test]
#[ignore = "needs Spring Boot and JDK 17"]
fn spring_boot_shows_what_it_loaded() {
    for version in ["2.7.18", "3.5.16"] {
        let site = Site::new("");
        site.write("shop.jar", fs::read(need(&format!("boot-{version}/shop.jar"))).unwrap());
        let classes =
            ["org.springframework.boot.SpringApplication", "org.apache.commons.logging.Log", "org.slf4j.Logger"];
        let questions = classes.map(|class| Question::new("class", "spring-boot", class));
        let options = format!("-verbose:class -Djava.io.tmpdir={} -jar shop.jar spring-boot", site.root.display());
        let jvm = Jvm::start(&site, &probed(17, "main", &options), &questions);
        let (name, home) = (format!("Spring Boot {version}"), jdk(17));
        let judge = Judge { name: &name, site: &site, pid: jvm.pid(), jdk: &home };
        judge.assert_all(&jvm.log);

        // A deployment puts another jar in the place of the one that runs.
        site.add("jar next.jar\n class other.Thing");
        fs::rename(site.root.join("next.jar"), site.root.join("shop.jar")).unwrap();
        let class = judge.records("loaded org.springframework.boot.SpringApplication").remove(0);
        assert_eq!(site.short(&class["root"]), format!("shop.jar!/BOOT-INF/lib/spring-boot-{version}.jar"));
        assert_eq!((&class["loader"], &class["on_disk"]), (&"spring-boot".into(), &"changed".into()));
    }
}
