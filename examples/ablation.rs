//! For `benches/detection --ablation`: prints a target's findings, and what changes with each rule switched off.

use classwalk::internals::{JdkChoice, Request, Target, findings_and_ablation};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (jdk, target) = match &arguments[..] {
        [_, jdk, folder] => (jdk, Target::Paths(vec![folder.into()])),
        [_, jdk, _, command @ ..] => (jdk, Target::Command(command.to_vec())),
        _ => panic!("usage: ablation --jdk HOME (FOLDER | -- java ARGUMENTS)"),
    };
    let request = Request {
        target,
        jdk: JdkChoice::Home(jdk.into()),
        folder: std::env::current_dir().expect("the working directory exists"),
        ..Request::default()
    };
    println!("{}", findings_and_ablation(&request));
}
