//! A webapp that bundles the servlet API.

use super::javax_servlet::tomcat_major;
use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::model::name::dotted;
use crate::model::{Kind, Name};
use crate::resolve::{copies_in_loader, find};

pub static CHECK: Check = Check { kinds: &[&SERVLET_API], run };

static SERVLET_API: FindingKind = FindingKind {
    name: "servlet-api",
    summary: "a webapp bundles the servlet API",
    meaning: "Tomcat always uses its own copy of the servlet API. A copy in `WEB-INF/lib` is ignored, and can hide \
              that the webapp was compiled against another version than the one that it runs on.",
    how_to_fix: "Give the dependency `provided` scope in Maven, or use `compileOnly` in Gradle.",
    example: Example::Tomcat(
        "jar lib/servlet-api.jar\n interface jakarta.servlet.Servlet\n\
         jar webapps/shop/WEB-INF/lib/jakarta.servlet-api-6.0.0.jar\n interface jakarta.servlet.Servlet",
    ),
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    let (world, mut findings) = (context.world, Vec::new());
    for &webapp in context.initiators {
        let Some(is_jakarta) = tomcat_major(world, webapp).map(|major| major >= 10) else { continue };
        for (class, has_tomcat_it) in [("jakarta/servlet/Servlet", is_jakarta), ("javax/servlet/Servlet", !is_jakarta)]
        {
            for copy in copies_in_loader(world, webapp, Kind::Class, class) {
                let loaded = find(world, webapp, Kind::Class, class).filter(|&loaded| loaded != copy);
                let effect = match loaded {
                    _ if !has_tomcat_it => {
                        Row::new("Effect", "this Tomcat has the other namespace, and never calls it")
                    }
                    Some(loaded) => Row::root("Loaded", world, loaded.root).note("the container's copy"),
                    None => Row::new("Loaded", "the container's copy"),
                };
                let fix = Fix { how: Vec::new(), ..Fix::remove(world, copy.root) }
                    .in_builds("give it provided scope", "declare it as compileOnly");
                let diagnostic = Diagnostic::new(webapp, format!("{} bundles the servlet API", world.label(copy)))
                    .with([effect])
                    .graded(Severity::Warning, "unused-api-copy", "the webapp starts, but not with the API it bundles")
                    .shown_by(Name::class(class))
                    .blaming([copy.root])
                    .fixed_by(fix);
                findings.push(Finding::new(&SERVLET_API, dotted(class), diagnostic));
            }
        }
    }
    findings
}
