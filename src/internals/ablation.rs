//! The data behind `benches/detection --ablation`.

use super::{Request, World};
use crate::analysis::check::{Finding, Severity, analyse};
use serde_json::{Value, json};

/// Links a target once. Gives its findings, and for each rule the severities that change without it.
pub fn findings_and_ablation(request: &Request) -> Value {
    let world = World::load(request, &request.library()).expect("the target can be read");
    let analysis = analyse(&world, &world.spec.initiators);
    let word = |severity: Severity| format!("{severity:?}").to_lowercase();
    let finding =
        |one: &Finding| json!({ "severity": word(one.severity), "kind": one.kind.name, "subjects": one.subjects });
    let change = |(subject, on, off)| json!({ "subject": subject, "on": word(on), "off": word(off) });
    let rules = analysis
        .ablation(&world)
        .into_iter()
        .map(|(rule, changes)| (rule, changes.into_iter().map(change).collect::<Value>()));
    json!({ "findings": analysis.findings.iter().map(finding).collect::<Value>(), "rules": rules.collect::<Value>() })
}
