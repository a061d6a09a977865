//! Byte Buddy refuses to read class files of a later Java than it knows, as it must to redefine a class of the JDK.

use super::{Check, Conflict, Effect, Scope};
use crate::analysis::diagnostic::Row;
use crate::analysis::fix::Fix;
use crate::facts::Artifact;
use crate::model::frameworks::words::{INLINE_MOCK_MAKER, MOCK_MAKER_FILE};
use crate::model::{Kind, Name, OptIn};
use crate::resolve::find;

const VERSIONS: &str = "net/bytebuddy/ClassFileVersion";
const READER: &str = "net/bytebuddy/utility/OpenedClassReader";
/// With this class it uses the JDK's own reader for what it does not know.
const BRIDGE: &str = "net/bytebuddy/jar/asmjdkbridge/JdkClassReader";
/// Releases that read the class files of a Java.
const SUPPORTED_BY: [(u16, &str); 3] = [(17, "1.12.23"), (21, "1.14.19"), (25, "1.17.8")];

#[derive(Debug)]
pub struct KnownJava;

impl Check for KnownJava {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        let is_allowed = scope.world.spec.opts_in(OptIn::ExperimentalByteBuddy) == Some(true);
        Vec::from_iter(scope.world.release().filter(|_| !is_allowed).and_then(|release| conflict(scope, release)))
    }
}

fn conflict(scope: Scope, release: u16) -> Option<Conflict> {
    let (world, versions, reader) = (scope.world, scope.class(VERSIONS)?, scope.class(READER)?);
    let fields = world.class(versions).ok()?.members.iter();
    let latest = fields.filter_map(|field| field.name().strip_prefix("JAVA_V")?.parse::<u16>().ok()).max()?;
    if release <= latest || scope.class(BRIDGE).is_some() {
        return None;
    }
    let version = SUPPORTED_BY.iter().find(|&&(java, _)| java >= release).map(|&(_, version)| version.to_owned());
    let wanted = Artifact { group: Some("net.bytebuddy".into()), name: "byte-buddy".into(), version };
    let jar = world.label(versions);
    let mut fix = match &wanted.version {
        Some(version) => Fix::dependency(format!("Upgrade {jar} to {version} or later, and byte-buddy-agent with it."))
            .pinning(&wanted),
        None => Fix::dependency(format!("Upgrade {jar} to a version that supports Java {release}.")),
    };
    fix.how.push(Row::new("Or", format!("run with {}", OptIn::ExperimentalByteBuddy.option())));
    let diagnostic = scope
        .diagnostic(format!("Byte Buddy cannot read the class files of Java {release}"), Name::class(VERSIONS))
        .with([Row::root("Loaded", world, versions.root).fails(format!("supports up to Java {latest}"))])
        .blaming([versions.root])
        .wanting(Some(wanted))
        .fixed_by(fix);
    let effect = match inline_mockito(scope).filter(|_| world.spec.opts_in(OptIn::ExperimentalByteBuddy).is_some()) {
        Some(mockito) => Effect::FailsOnUse(mockito),
        None => Effect::MayFailOnUse(reader),
    };
    Some(scope.conflict(effect, diagnostic))
}

/// Mockito's entry point, if its mocks redefine `Object`. That is its default since version 5.
fn inline_mockito(scope: Scope) -> Option<crate::world::Item> {
    let mockito = scope.class("org/mockito/Mockito")?;
    let chosen = find(scope.world, scope.from, Kind::Resource, MOCK_MAKER_FILE);
    let is_inline = match chosen {
        Some(file) => scope.text(file).to_lowercase().contains(INLINE_MOCK_MAKER),
        None => {
            scope.world.identity(mockito.root).artifact.parsed_version().is_some_and(|version| version.major() >= 5)
        }
    };
    is_inline.then_some(mockito)
}
