//! A jar that takes over one of the JDK's XML factories, in `check`, `which` and `explain`.

use crate::assert_has;
use crate::support::{Site, words};

const FACTORY: &str = "javax.xml.parsers.DocumentBuilderFactory";
const PROPERTY: &str = "http://javax.xml.XMLConstants/property/accessExternalDTD";
const PROVIDER: &str = "org.apache.xerces.jaxp.DocumentBuilderFactoryImpl";

fn site() -> Site {
    let program = |name: &str, constant: &str, guard: &str| {
        format!(
            " class shop.{name}\n  build {constant}\n  static void main(java.lang.String[])\n   {guard}\n    \
             call static {FACTORY}: {FACTORY} newInstance()\n    \
             call {FACTORY}: void setAttribute(java.lang.String, java.lang.Object)\n"
        )
    };
    let programs = [
        program("Hardens", PROPERTY, "if always"),
        program("Prepared", PROPERTY, "try java.lang.IllegalArgumentException"),
        program("Plain", "other", "if always"),
    ];
    let xerces = format!(" class {PROVIDER} extends {FACTORY}\n file META-INF/services/{FACTORY}\n  | {PROVIDER}");
    Site::new(&format!("jar shop.jar\n{}jar xercesImpl-2.12.2.jar\n{xerces}", programs.concat())).on_model(17)
}

fn target(options: &str, main: &str) -> String {
    format!("-- java {options} -cp shop.jar:xercesImpl-2.12.2.jar shop.{main}")
}

fn severities(site: &Site, target: &str) -> String {
    let records = site.run(&format!("check --json {target}")).records();
    records.iter().filter(|it| it["kind"] == "replaced-provider").map(|it| it["severity"].as_str().unwrap()).collect()
}

#[test]
fn it_is_a_warning_only_where_reachable_code_would_fail() {
    let (site, chosen) = (site(), format!("-D{FACTORY}=a.Chosen"));
    for (options, main, expected) in
        [("", "Hardens", "warning"), ("", "Prepared", "note"), ("", "Plain", "note"), (&chosen, "Hardens", "")]
    {
        let target = target(options, main);
        assert_eq!(severities(&site, &target), expected, "{target}");
        assert_eq!(site.run(&format!("capture -o it.classwalk {target}")).status, 0);
        assert_eq!(severities(&site, "it.classwalk"), expected, "a capture of {target}");
    }
    site.write("jdk-17/conf/jaxp.properties", format!("{FACTORY}=a.Chosen"));
    assert_eq!(severities(&site, &target("", "Hardens")), "");
}

#[test]
fn which_names_the_provider_for_the_factory_and_for_its_service_file() {
    let site = site();
    for name in [FACTORY.to_owned(), format!("META-INF/services/{FACTORY}")] {
        let reply = site.run(&format!("which {name} {}", target("", "Plain")));
        assert_has(&reply.out, &["xercesImpl-2.12.2.jar replaces the JDK's own DocumentBuilderFactory", PROVIDER]);
    }
}

#[test]
fn explain_blames_it_only_for_a_property_that_the_jdk_has() {
    let site = site();
    let frames = format!("\tat {PROVIDER}.setAttribute(Unknown Source)\n\tat shop.Hardens.main(Hardens.java:9)\n");
    let rejection = format!("java.lang.IllegalArgumentException: Property '{PROPERTY}' is not recognized.\n");
    let of_another = "\tat other.Parser.set(Parser.java:1)\n";
    for (log, status, expected) in [
        (
            format!("{rejection}{frames}"),
            0,
            &["[replaced-provider]", "rejects accessExternalDTD", "shop.Hardens.main"][..],
        ),
        (rejection.clone(), 0, &["[replaced-provider]", "-Djavax.xml.parsers.DocumentBuilderFactory=com.sun."]),
        (format!("{rejection}{of_another}"), 1, &["[cannot-tell]"]),
        (format!("java.lang.IllegalStateException: no\n{frames}"), 1, &["[cannot-tell]", "replaces the JDK's"]),
    ] {
        let reply = site.run_words(&words(&format!("explain - {}", target("", "Hardens"))), &log);
        assert_eq!(reply.status, status, "{}", reply.out);
        assert_has(&reply.out, expected);
    }
}
