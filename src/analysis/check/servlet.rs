//! A webapp that bundles the servlet API, or was written for the other namespace.

use super::{Finding, FindingKind, Severity, Survey};
use crate::analysis::diagnosis::javax_servlet_fix;
use crate::analysis::fix::Fix;
use crate::analysis::{count, wording};
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId, Name, Policy};
use crate::resolve::{copies, find};
use crate::world::{Item, World};

fn tomcat_major(world: &World, loader: LoaderId) -> Option<u32> {
    if let Policy::Webapp { tomcat, .. } = world.loaders[loader].policy { Some(tomcat.0) } else { None }
}

pub fn is_javax_on_jakarta(world: &World, loader: LoaderId, class: &str) -> bool {
    class.starts_with("javax/servlet/") && tomcat_major(world, loader) >= Some(10)
}

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let webapps = survey.askers.iter().filter(|&&loader| tomcat_major(survey.world, loader).is_some());
    webapps
        .flat_map(|&webapp| bundled_api(survey.world, webapp).into_iter().chain(old_namespace(survey, webapp)))
        .collect()
}

fn bundled_api(world: &World, webapp: LoaderId) -> Vec<Finding> {
    let is_jakarta = tomcat_major(world, webapp) >= Some(10);
    let mut findings = Vec::new();
    for (class, is_containers) in [("jakarta/servlet/Servlet", is_jakarta), ("javax/servlet/Servlet", !is_jakarta)] {
        for copy in copies(world, Kind::Class, class).into_iter().filter(|&copy| world.loader_of(copy) == webapp) {
            let effect = match find(world, webapp, Kind::Class, class).filter(|&winner| winner != copy) {
                Some(winner) if is_containers => format!("The container's copy in {} wins", world.label(winner)),
                _ if is_containers => "The container's copy wins".to_owned(),
                _ => "This Tomcat uses the other namespace, and never calls code written for this one".to_owned(),
            };
            let message =
                format!("{} bundles the servlet API in {}. {effect}.", world.loaders[webapp].name, world.label(copy));
            let fix = Fix::remove(world, copy.root);
            let text = format!("Give it provided scope in Maven, or compileOnly in Gradle. {}", fix.text);
            let finding = Finding::new(FindingKind::ServletApi, Severity::Warning, webapp, dotted(class), message);
            findings.push(Finding {
                roots: vec![copy.root],
                fix: Fix { text, ..fix },
                name: Some(Name::class(class)),
                ..finding
            });
        }
    }
    findings
}

fn old_namespace(survey: &Survey, webapp: LoaderId) -> Option<Finding> {
    let world = survey.world;
    let old_type = |&item: &Item| {
        let class = world.class(item).ok()?;
        let mut named =
            class.superclass().into_iter().chain(class.interfaces()).chain(class.references().map(|used| used.owner));
        Some((item, named.find(|name| is_javax_on_jakarta(world, webapp, name))?))
    };
    let own =
        survey.classes.iter().filter(|item| world.loader_of(**item) == webapp && survey.ownership.is_own(item.root));
    let users: Vec<(Item, &str)> = own.filter_map(old_type).collect();
    let &(first, used) = users.first()?;
    let message = format!(
        "{} uses {}, and Tomcat {} has jakarta.servlet instead. That concerns {}.",
        wording::class_in_root(world, first),
        dotted(used),
        tomcat_major(world, webapp)?,
        count(users.len(), "class")
    );
    let finding = Finding::new(FindingKind::JavaxOnJakarta, Severity::Error, webapp, dotted(used), message);
    Some(Finding { roots: vec![first.root], fix: javax_servlet_fix(), name: Some(Name::class(used)), ..finding })
}
