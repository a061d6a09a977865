//! The JVM's own three loaders, for one launch on one JDK.

use super::error::SetupError;
use super::host::{Host, file_name, unreadable};
use super::launch::Launch;
use super::request::JdkChoice;
use super::{class_path, jdk, jdk8, modules};
use crate::model::{
    APP, Assumption, BOOTSTRAP, Feature, Loader, NoticeDetail, NoticeKind, Opener, OptIn, Origin, PLATFORM, Policy,
    Refusal, Root, Spec,
};
use crate::source::url;

/// The newest release that the conformance suite runs.
const NEWEST_TESTED: u16 = 25;

pub fn assemble(host: &Host, launch: &Launch) -> Result<Spec, SetupError> {
    let jdk = jdk::choose(host, launch.jdk_home.as_deref())?;
    let mut spec = Spec { jdk, initiators: vec![APP], preview: launch.preview, ..Spec::default() };
    let is_modular = spec.release().is_none_or(|release| release >= 9);
    spec.loaders.push(Loader { name: "bootstrap".into(), parent: None, policy: Policy::Builtin, roots: Vec::new() });
    spec.add_loader(if is_modular { "platform" } else { "extension" }, BOOTSTRAP, Policy::Builtin, Vec::new());
    spec.add_loader("app", PLATFORM, Policy::Builtin, Vec::new());
    for notice in &launch.notices {
        spec.notice(notice.clone());
    }
    spec.mains.extend(launch.main.clone());
    let is_given = |opt_in: &OptIn| launch.property(opt_in.property()).is_some_and(|value| opt_in.is_given_by(value));
    spec.opt_ins = Some(OptIn::ALL.into_iter().filter(is_given).collect());
    spec.jar_release = jar_release(launch, spec.release());

    match spec.jdk.clone() {
        Some(jdk) if !is_modular => jdk8::add_roots(host, launch, &jdk, &mut spec),
        _ => {
            refuse_java_8_options(launch, &mut spec);
            modules::add_roots(host, launch, &mut spec)?;
        }
    }
    for path in &launch.boot.append {
        spec.loaders[BOOTSTRAP].roots.extend(class_path::boot_roots(host, path, "-Xbootclasspath/a"));
    }
    spec.loaders[APP].roots.extend(launch.class_path.iter().cloned());
    spec.off_path.extend(class_path::skipped_by_wildcards(host, &launch.class_path));
    spec.off_path.extend(launch.off_path.iter().cloned());
    add_agents(host, launch, &mut spec);
    spec.agents.extend(launch.jar.as_ref().and_then(|jar| host.class_in_header(jar, "Launcher-Agent-Class", APP)));

    if let Some(class) = launch.property("java.system.class.loader") {
        let what = NoticeDetail::NotModelled(Feature::SystemLoader(class.to_string()));
        spec.notice(NoticeKind::option("java.system.class.loader").doubt(what));
    }
    let about_the_jdk = match spec.release() {
        None if host.jdk == JdkChoice::Automatic => Some(NoticeKind::Jdk.remark(Assumption::NoJdk)),
        Some(real @ ..8) => Some(NoticeKind::Jdk.doubt(Assumption::Release { real, modelled_as: 8 })),
        Some(real) if real > NEWEST_TESTED => {
            Some(NoticeKind::Jdk.remark(Assumption::Release { real, modelled_as: NEWEST_TESTED }))
        }
        _ => None,
    };
    spec.notices.extend(about_the_jdk.map(|notice| notice.on(BOOTSTRAP)));
    Ok(spec)
}

/// With no JDK to go by, the newest variant is the likeliest.
fn jar_release(launch: &Launch, release: Option<u16>) -> Option<u16> {
    let release = release.unwrap_or(NEWEST_TESTED);
    let lowered = launch.property("jdk.util.jar.version").and_then(|version| version.parse().ok());
    let enabled = launch.property("jdk.util.jar.enableMultiRelease") != Some("false");
    Some(release.min(lowered.unwrap_or(release))).filter(|&used| enabled && used > 8)
}

fn refuse_java_8_options(launch: &Launch, spec: &mut Spec) {
    let is_set = |name| launch.property(name).is_some_and(|value| !value.is_empty());
    for (used, option) in [
        (launch.boot.replace.is_some(), "-Xbootclasspath"),
        (!launch.boot.prepend.is_empty(), "-Xbootclasspath/p"),
        (is_set("java.ext.dirs"), "-Djava.ext.dirs"),
        (is_set("java.endorsed.dirs"), "-Djava.endorsed.dirs"),
    ] {
        if used && spec.jdk.is_some() {
            spec.notice(NoticeKind::option(option).fatal(Refusal::OptionOfJava8(option)).on(BOOTSTRAP));
        }
    }
}

fn add_agents(host: &Host, launch: &Launch, spec: &mut Spec) {
    for agent in &launch.agents {
        let source = host.source(agent);
        let name = file_name(agent);
        let kind = NoticeKind::Agent(name.clone());
        match host.library.list(&source) {
            // The root says so itself, and the JVM's user may have more rights.
            Err(_) if host.is_denied(agent) => {}
            Err(problem) => spec.notice(kind.fatal(unreadable(agent, problem)).within("agent")),
            Ok(listing) => {
                let folder = source.path().and_then(|jar| jar.parent()).unwrap_or(&host.folder);
                let entries = listing.header("Boot-Class-Path").unwrap_or_default().split_whitespace();
                for path in entries.map(|entry| folder.join(url::decode(entry))).filter(|path| host.disk().exists(path))
                {
                    let root = Root::new(host.source(&path), Origin::BootClassPathOf(name.clone()));
                    spec.loaders[BOOTSTRAP].roots.push(root.opened_by(Opener::Boot));
                }
                spec.notice(kind.remark(NoticeDetail::Agent(name)));
            }
        }
        spec.agents.extend(host.class_in_header(&source, "Premain-Class", APP));
        spec.loaders[APP].roots.push(Root::new(source, Origin::Agent));
    }
}
