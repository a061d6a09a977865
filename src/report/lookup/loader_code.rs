//! A class loader's logic as simplified Java, with the real method names. It is not copied from any JDK.

use crate::model::Via;
use crate::model::{APP, BOOTSTRAP, Kind, LoaderId, Policy};
use crate::report::{Line, listing};
use crate::resolve::{Action, Outcome, Reason, Scope, Step, Walk};
use crate::world::World;

/// What a line of the sketch does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Cache,
    Module,
    Jdk,
    /// The launcher's class loader, to which a realm delegates first.
    Base,
    Import,
    /// The parent, but only for names that pass this Java condition.
    ParentIf(&'static str),
    Parent,
    Own,
    Read,
    Define,
    Fail,
}

pub struct Sketch {
    pub lines: Vec<Line>,
    /// The index of the line that is running.
    pub highlighted: Option<usize>,
}

/// The order in which a loader tries things.
fn order(world: &World, loader: LoaderId) -> Vec<Part> {
    use Part::*;
    match &world.loaders[loader].policy {
        Policy::Builtin if loader == BOOTSTRAP => vec![Cache, Own],
        Policy::Builtin if world.release() != Some(8) => vec![Cache, Module, Parent, Own],
        Policy::Builtin | Policy::ParentFirst | Policy::Unplaced | Policy::Custom { .. } => vec![Cache, Parent, Own],
        Policy::ChildFirst { parent_first } if parent_first.is_empty() => vec![Cache, Own, Parent],
        Policy::ChildFirst { .. } => vec![Cache, ParentIf("isParentFirst(name)"), Own, Parent],
        Policy::Webapp { .. } => vec![Cache, Jdk, ParentIf("delegate || filter(name)"), Own, Parent],
        Policy::SparkUserFirst => vec![Cache, Jdk, Own, Parent],
        Policy::FlinkPlugin { .. } => vec![Cache, ParentIf("isShared(name)"), Jdk, Own],
        Policy::Jetty(_) => vec![Cache, ParentIf("parentFirst || isProtected(name)"), Own, Parent],
        Policy::ConnectPlugin => vec![Cache, ParentIf("!shouldLoadInIsolation(name)"), Own, Parent],
        Policy::Realm { .. } if world.loaders[loader].parent == Some(APP) => vec![Cache, Parent, Import, Own],
        Policy::Realm { .. } => vec![Cache, Base, Import, Own, Parent],
        Policy::Graph(routing) => {
            let part = |route: &crate::model::Route| match route.via {
                Via::Own => Own,
                Via::Parent if route.filters.is_empty() => Parent,
                Via::Parent | Via::BootDelegation => ParentIf("isBootDelegated(name)"),
                _ => Import,
            };
            let mut parts = vec![Cache];
            for part in routing.routes.iter().map(part) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
            parts
        }
    }
}

/// The part of the code that runs `step`. `is_done` is false while a search is still in progress.
fn part_of(step: &Step, order: &[Part], is_done: bool) -> Part {
    let conditional = order.iter().copied().find(|part| matches!(part, Part::ParentIf(_)));
    match &step.action {
        Action::OwnCache(_) | Action::Cache(_) => Part::Cache,
        Action::Delegate { reason: Reason::Route(Via::BootDelegation), .. } => conditional.unwrap_or(Part::Parent),
        Action::Delegate { reason: Reason::Route(Via::Parent), .. } => Part::Parent,
        Action::Delegate { reason: Reason::Route(_), .. } => Part::Import,
        Action::Delegate { reason: Reason::Module(_), .. } if !order.contains(&Part::Module) => Part::Import,
        Action::Delegate { reason: Reason::Module(_), .. } => Part::Module,
        Action::Delegate { reason: Reason::JdkFirst, .. } | Action::Search(Scope::Jdk, _) => Part::Jdk,
        Action::Delegate { reason: Reason::BaseFirst, .. } => Part::Base,
        Action::Delegate { reason: Reason::Listed(_), .. } if order.contains(&Part::Import) => Part::Import,
        Action::Delegate { reason: Reason::LastResort, .. } => Part::Parent,
        Action::Delegate { .. } | Action::StayLocal => conditional.unwrap_or(Part::Parent),
        Action::Search(..) if !is_done => Part::Read,
        Action::Search(_, Some(_)) | Action::Supertype { .. } => Part::Define,
        Action::Search(_, None) | Action::Barred(_) => Part::Fail,
    }
}

/// The code of the loader that takes `step`, with that step highlighted. Without a step, the initiating loader's code.
pub fn sketch(world: &World, walk: &Walk, step: Option<&Step>, is_done: bool) -> Sketch {
    let loader = step.map_or(walk.from, |step| step.loader);
    let mut order = order(world, loader);
    let has_null_parent = world.loaders[loader].parent == Some(BOOTSTRAP);
    let rows = match walk.name.kind {
        Kind::Class => load_class(&order, has_null_parent),
        Kind::Resource => {
            let is_webapp = matches!(world.loaders[loader].policy, Policy::Webapp { .. });
            order.retain(|part| !matches!(part, Part::Cache | Part::Module) && (*part != Part::Jdk || !is_webapp));
            get_resource(&order, has_null_parent)
        }
    };
    let current = step.map(|step| part_of(step, &order, is_done));
    let highlighted = rows.iter().position(|(part, _)| part.is_some() && *part == current);
    let line = |(at, (_, code)): (usize, &Row)| match highlighted == Some(at) {
        true => Line::new().warn("▶ ").join(listing::highlighted(code)),
        false => Line::indented(2).join(listing::java(code)),
    };
    let heading = Line::indented(2).dim("// ").accent(&world.loaders[loader].name);
    let heading = heading.dim(if loader == BOOTSTRAP { " is native; as Java:" } else { ", simplified" });
    Sketch {
        lines: [heading].into_iter().chain(rows.iter().enumerate().map(line)).collect(),
        highlighted: highlighted.map(|at| at + 1),
    }
}

/// The step that decides a walk: its last search or cache hit. If nothing is found, the initiating loader's last step.
pub fn deciding_step(walk: &Walk) -> Option<&Step> {
    let last = walk.steps.iter().rfind(|step| !matches!(step.action, Action::Supertype { .. }))?;
    match walk.outcome {
        Outcome::NotFound => walk.steps.iter().rfind(|step| step.loader == walk.from),
        _ => Some(last),
    }
}

type Row = (Option<Part>, String);

fn plain(code: &str) -> Row {
    (None, code.to_owned())
}

fn doing(part: Part, code: &str) -> Row {
    (Some(part), code.to_owned())
}

/// The variable that holds the loader to which a part delegates. `None` if it does not delegate.
fn delegate_of(part: Part) -> Option<&'static str> {
    match part {
        Part::Jdk => Some("jdk"),
        Part::Base => Some("base"),
        Part::Import => Some("imported"),
        Part::Parent | Part::ParentIf(_) => Some("parent"),
        _ => None,
    }
}

fn load_class(order: &[Part], has_null_parent: bool) -> Vec<Row> {
    let mut rows = vec![plain("Class<?> loadClass(String name) {")];
    for &part in order {
        let is_last = order.last() == Some(&part);
        let call = delegate_of(part).map_or("findClass(name)".into(), |loader| format!("{loader}.loadClass(name)"));
        let body = match part {
            Part::Cache => vec![doing(part, "var c = findLoadedClass(name);"), plain("if (c != null) return c;")],
            Part::Module => vec![
                plain("var owner = loaderOfModule(name);"),
                plain("if (owner != null)"),
                doing(part, "  return owner.findClass(name);"),
            ],
            Part::Parent | Part::ParentIf(_) if has_null_parent => {
                let attempt = [
                    plain("// parent == null: use bootstrap"),
                    doing(part, "c = findBootstrapClassOrNull(name);"),
                    plain("if (c != null) return c;"),
                ];
                attempt.into_iter().chain(is_last.then(|| plain("throw new ClassNotFoundException();"))).collect()
            }
            _ if is_last => vec![doing(part, &format!("return {call};"))],
            _ => vec![
                plain("try {"),
                doing(part, &format!("  return {call};")),
                plain("} catch (ClassNotFoundException e) {}"),
            ],
        };
        let condition = match part {
            Part::ParentIf(condition) => Some(condition),
            Part::Import => {
                rows.push(plain("  var imported = realmFor(name);"));
                Some("imported != null")
            }
            _ => None,
        };
        let indent = if condition.is_some() { "    " } else { "  " };
        rows.extend(condition.map(|condition| plain(&format!("  if ({condition}) {{"))));
        rows.extend(body.into_iter().map(|(part, code)| (part, format!("{indent}{code}"))));
        rows.extend(condition.map(|_| plain("  }")));
    }
    rows.extend([
        plain("}"),
        plain("Class<?> findClass(String name) {"),
        plain("  for (var jar : jars) {"),
        doing(Part::Read, "    byte[] b = jar.read(name);"),
        plain("    if (b != null) return"),
        doing(Part::Define, "      defineClass(name, b, 0, b.length);"),
        plain("  }"),
        doing(Part::Fail, "  throw new ClassNotFoundException();"),
        plain("}"),
    ]);
    rows
}

fn get_resource(order: &[Part], has_null_parent: bool) -> Vec<Row> {
    let mut rows = vec![plain("URL getResource(String name) {"), plain("  URL url = null;")];
    for (at, &part) in order.iter().enumerate() {
        let call = match delegate_of(part) {
            Some("parent") if has_null_parent => "url = BootLoader.findResource(name);".into(),
            Some(loader) => format!("url = {loader}.getResource(name);"),
            None => "url = findResource(name);".into(),
        };
        match part {
            Part::ParentIf(test) => {
                rows.extend([plain(&format!("  if ({test})")), doing(part, &format!("    {call}"))])
            }
            _ if at == 0 => rows.push(doing(part, &format!("  {call}"))),
            _ => rows.extend([plain("  if (url == null)"), doing(part, &format!("    {call}"))]),
        }
    }
    rows.extend([
        plain("  return url;"),
        plain("}"),
        plain("URL findResource(String name) {"),
        plain("  for (var jar : jars)"),
        doing(Part::Read, "    if (jar.has(name))"),
        doing(Part::Define, "      return jar.urlOf(name);"),
        doing(Part::Fail, "  return null;"),
        plain("}"),
    ]);
    rows
}
