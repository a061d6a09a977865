//! Follows an image's command through wrappers, shells and scripts to the JVM that it starts. Nothing is run.

use super::servers;
use crate::model::{Notice, Spec};
use crate::setup::config::shell::ScriptCause;
use crate::setup::config::shell::{self, Invocation};
use crate::setup::containers;
use crate::setup::error::SetupError;
use crate::setup::host::Host;
use crate::setup::launcher::scripted::ScriptedJvm;

pub enum EntryPoint {
    Followed(Box<Spec>),
    /// It leads to no JVM that can be told, perhaps for these reasons.
    Unknown(Vec<Notice>),
}

pub fn follow(host: &Host, command: &[String]) -> Result<EntryPoint, SetupError> {
    let evaluation = shell::run(host, command, &|program| servers::is_known_program(host, program));
    let (of_java, mut of_servers): (Vec<&Invocation>, Vec<&Invocation>) =
        evaluation.invocations.iter().partition(|invocation| invocation.known_program.is_none());
    of_servers.retain(|invocation| servers::starts_a_jvm(invocation));
    let spec = if let Some(&last) = of_servers.last() {
        let has_others =
            !of_java.is_empty() || of_servers.iter().any(|other| other.known_program != last.known_program);
        of_servers.retain(|other| other.known_program == last.known_program);
        let mut spec = servers::open(host, &evaluation, &of_servers)?;
        if has_others {
            spec.notice(last.at.clone().doubt(ScriptCause::SeveralJvms));
        }
        spec
    } else if let Some(jvm) = ScriptedJvm::choose(host, &evaluation, &of_java) {
        containers::start(&jvm.host, jvm.launch)?
    } else {
        return Ok(EntryPoint::Unknown(evaluation.notices.clone()));
    };
    Ok(EntryPoint::Followed(Box::new(spec)))
}
