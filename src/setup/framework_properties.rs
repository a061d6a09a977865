//! What a launch tells its frameworks: the properties of `model::frameworks`, and the classes that it names.

use super::host::Host;
use super::launch::Launch;
use crate::classfile::descriptor::reads_as_class_name;
use crate::model::frameworks::config_files::SPRING_FILES;
use crate::model::frameworks::{property_keys, xml_factories};
use crate::model::{JDBC_SCHEME, MainClass, NamedBy, PathText, Property, PropertyKey, Sensitive, Spec, jdbc_schemes};
use crate::source::settings_file::{self, Settings};
use crate::source::url;
use std::collections::BTreeSet;
use std::path::Path;

/// A file outside the class path that sets properties, with the name to show for it.
type SettingsFile = (String, Settings);

pub fn add(host: &Host, launch: &Launch, spec: &mut Spec) {
    let in_jdk = spec.jdk.as_ref().map(|jdk| read_all(host, &jdk.home, &xml_factories::JDK_FILES)).unwrap_or_default();
    // Spring Boot's files in the working folder take precedence over those on the class path.
    let is_boot = spec.container.as_deref() == Some("spring-boot");
    let in_folder = if is_boot { read_all(host, &host.folder, SPRING_FILES) } else { Vec::new() };
    for key in property_keys() {
        let files = match key.resources {
            resources if resources == SPRING_FILES => &in_folder[..],
            _ if key.name().starts_with("javax.xml.") => &in_jdk,
            _ => &[],
        };
        let is_known = spec.properties.iter().any(|known| known.name == key.name());
        let Some((set_by, list)) = value_of(host, launch, files, key).filter(|_| !is_known) else { continue };
        spec.properties.extend(Property::all_of(key.name(), &set_by, list, |value| existing_file(host, value)));
    }
    add_jdbc_schemes(host, launch, &in_folder, spec);
    add_named_classes(launch, spec);
}

fn read_all(host: &Host, folder: &Path, names: &[&str]) -> Vec<SettingsFile> {
    let read = |name: &&str| {
        let file = Some(folder.join(name)).filter(|file| host.disk().is_file(file))?;
        Some((file.text().into_owned(), settings_file::parse(name, &host.read(&file).ok()?)?))
    };
    names.iter().filter_map(read).collect()
}

/// Where the property is set, and its value.
fn value_of<'a>(
    host: &'a Host,
    launch: &'a Launch,
    files: &'a [SettingsFile],
    key: &PropertyKey,
) -> Option<(String, &'a str)> {
    let option = format!("--{}", key.name());
    let mut arguments = launch.arguments.iter().filter(|_| key.is_argument);
    let argument = arguments.find_map(|word| word.strip_prefix(&option)?.strip_prefix('='));
    let property = || key.names.iter().find_map(|name| Some((format!("-D{name}"), launch.property(name)?)));
    // `catalina.sh` keeps an option of its own in LOGGING_CONFIG, which Spring Boot knows to ignore.
    let variable =
        || Some((key.variable?.to_owned(), host.variable(key.variable?).filter(|it| !it.starts_with("-D"))?));
    let in_file = || files.iter().find_map(|(file, settings)| Some((file.clone(), &**settings.get(key.name())?)));
    argument.map(|value| (option, value)).or_else(property).or_else(variable).or_else(in_file)
}

fn existing_file(host: &Host, value: &str) -> Option<std::path::PathBuf> {
    let path = match url::scheme(value) {
        None => host.folder.join(value),
        Some("file") => url::to_path(value, &host.folder),
        Some(_) => return None,
    };
    host.disk().is_file(&path).then(|| host.disk().canonical(&path))
}

/// Of a JDBC URL only the scheme is kept, which selects the driver.
fn add_jdbc_schemes(host: &Host, launch: &Launch, files: &[SettingsFile], spec: &mut Spec) {
    let on_command_line = launch.properties.values().chain(&launch.arguments).map(|text| ("the command line", text));
    let in_environment = host.environment.values().map(|text| ("the environment", text));
    let in_files = files.iter().flat_map(|(file, settings)| settings.values().map(move |text| (&**file, text)));
    for (set_by, text) in on_command_line.chain(in_environment).chain(in_files) {
        for scheme in jdbc_schemes(text.as_bytes()) {
            let value = Sensitive::from(scheme).name();
            let property = Property { name: JDBC_SCHEME.into(), set_by: set_by.into(), value, file: None };
            if !spec.properties.contains(&property) {
                spec.properties.push(property);
            }
        }
    }
}

/// A class that a system property or an argument names is created by reflection, so it is an entry point.
fn add_named_classes(launch: &Launch, spec: &mut Spec) {
    let texts = launch.properties.values().chain(&launch.arguments);
    let words = texts.flat_map(|text| text.split(['=', ',', ':', ' ', '#']));
    let classes: BTreeSet<&str> = words.filter(|word| reads_as_class_name(word.as_bytes())).collect();
    for &loader in &spec.initiators {
        spec.named.extend(classes.iter().map(|class| MainClass::new(class, NamedBy::CommandLine, loader)));
    }
}
