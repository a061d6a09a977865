//! Which modules of a project start a JVM of their own.

use crate::classfile::{self, Flags};
use crate::model::{Build, Scope};
use std::path::Path;
use walkdir::WalkDir;

/// For tests, the modules that have some. Else those that have a main class, make a WAR, or are no other's dependency.
pub fn among(mut modules: Vec<Build>) -> Vec<Build> {
    modules.retain(|module| !module.class_path.is_empty());
    if modules.iter().any(|module| module.has_tests) {
        modules.retain(|module| module.has_tests);
        return modules.into_iter().map(|module| Build { main_class: None, is_webapp: false, ..module }).collect();
    }
    for module in &mut modules {
        module.main_class = module.main_class.take().filter(|class| is_own_main(module, class));
        module.is_webapp &= module.scope == Scope::Runtime;
    }
    let is_needed = |module: &Build| {
        let mut requests = modules.iter().flat_map(|other| &other.dependencies);
        requests.any(|request| request.is_in_scope && request.library.is_same_library(&module.module))
    };
    // Spring Boot's plugin finds the main class by itself.
    let starts = |module: &Build| module.is_repackaged && module.own_classes().any(|path| has_a_main_method(path));
    let is_application =
        |module: &&Build| module.main_class.is_some() || module.is_webapp || !is_needed(module) || starts(module);
    modules.iter().filter(is_application).cloned().collect()
}

/// False for a name that a library has only inherited from a parent's settings.
fn is_own_main(module: &Build, class: &str) -> bool {
    let file = format!("{}.class", class.replace('.', "/"));
    module.own_classes().any(|folder| folder.join(&file).is_file()) || module.file.text.contains(class)
}

fn has_a_main_method(folder: &Path) -> bool {
    let files = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    let classes = files.filter(|file| file.extension().is_some_and(|ending| ending == "class") && file.is_file());
    classes.filter_map(|file| std::fs::read(file).ok()).any(|bytes| {
        let Ok(class) = classfile::parse(&bytes) else { return false };
        class.members.iter().any(|member| {
            member.flags.contains(Flags::STATIC) && class.pool.bytes(member.name).is_ok_and(|name| name == b"main")
        })
    })
}
