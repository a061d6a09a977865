//! What the launcher calls, or what it says when it cannot.

use crate::analysis::launch::MainMethod;

pub use crate::analysis::wording::launch_failure as failure;

pub fn method(method: MainMethod) -> String {
    let parameters = |takes_arguments| if takes_arguments { "String[]" } else { "" };
    match method {
        MainMethod::Classic => "public static void main(String[])".into(),
        MainMethod::Relaxed { is_static: true, takes_arguments } => {
            format!("static void main({})", parameters(takes_arguments))
        }
        MainMethod::Relaxed { takes_arguments, .. } => {
            format!("void main({}), on a new instance", parameters(takes_arguments))
        }
        MainMethod::Inherited => "an inherited main".into(),
        MainMethod::JavaFx => "JavaFX's launcher".into(),
    }
}
