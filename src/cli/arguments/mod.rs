//! The command line. Help, the man page and the completions all come from here.

mod command;
mod learn;
mod options;

pub use command::{CatArguments, Command, FailOn, Gate, NameArgument};
pub use learn::LearnArguments;
pub use options::{Format, Options, TargetArguments};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use std::ffi::OsString;

const EXAMPLES: &str = "\
Examples:
  classwalk --demo                           explore a built-in example; needs no Java
  classwalk /opt/tomcat                      explore a Tomcat and all its webapps
  classwalk which org.slf4j.Logger lib       which jar a class is loaded from, and why
  classwalk explain app.log --pid 4242       which jar causes the errors in a log
  classwalk check shop.war                   what will fail at run time, and how to fix it
  classwalk inventory --match log4j lib      every copy of a library, and its version
  classwalk uses guava-18.0.jar shop.war     what uses a jar, and whether it can be removed
  classwalk check --build my-project         check a Maven or Gradle project
  classwalk dups -- java -jar app.jar        duplicate classes on the class path of a command line
  classwalk compare main.war branch.war      how two builds differ, and what that breaks
  classwalk learn                            lessons on class loading

Exit status: 0 success, 1 not found or problems found, 2 error.";

/// Explore a Java class path: which jar each class is loaded from, why, and what will fail.
///
/// With no command it opens the explorer. It only reads, uses no network, and starts no program
/// unless --build tells it to run a project's build tool.
#[derive(Debug, Parser)]
#[command(name = "classwalk", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub place: TargetArguments,
    #[command(flatten)]
    pub options: Options,
}

impl Arguments {
    /// Also takes `-cp` and `-classpath`, which clap would read as bundles of short flags.
    pub fn read() -> Self {
        let mut is_ours = true;
        let parsed = Self::try_parse_from(std::env::args_os().map(|word| {
            is_ours &= word != "--";
            if is_ours && (word == "-cp" || word == "-classpath") { OsString::from("--cp") } else { word }
        }));
        let mut arguments = parsed.unwrap_or_else(|error| exit_with(error));
        if let Err(conflict) = arguments.settle_format() {
            Self::command().error(ErrorKind::ArgumentConflict, conflict).exit();
        }
        arguments
    }

    /// Makes `--json` and `--format` agree, so that a command may look at either.
    fn settle_format(&mut self) -> Result<(), &'static str> {
        let has_verdicts = matches!(self.command, Some(Command::Check { .. } | Command::Compare { .. }));
        let has_picture =
            matches!(self.command, Some(Command::Which { .. } | Command::Tree { .. } | Command::Learn(_)));
        let options = &mut self.options;
        match options.format {
            Format::Text if options.json => options.format = Format::Json,
            Format::Json => options.json = true,
            _ if options.json => return Err("give either --json or another --format"),
            Format::Sarif | Format::Github if !has_verdicts => {
                return Err("--format sarif and --format github are for `check` and `compare`");
            }
            Format::Svg if !has_picture => return Err("--format svg is for `which`, `tree` and `learn`"),
            _ => {}
        }
        Ok(())
    }
}

/// clap quotes the argument at fault, which may be a file's name from a wildcard, or a misplaced secret.
fn exit_with(mut error: clap::Error) -> ! {
    use crate::report::Line;
    use clap::error::{ContextKind, ContextValue};
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        let Some(ContextValue::String(typed)) = error.get(kind) else { continue };
        let allowed = crate::model::Sensitive::from(typed).location();
        let shown = super::output::ci::without_commands(Line::new().plain(&*allowed).text());
        let is_ours = kind == ContextKind::InvalidArg && error.kind() != ErrorKind::UnknownArgument;
        if shown != *typed && !is_ours {
            error.insert(kind, ContextValue::String(shown));
            error.remove(ContextKind::Suggested);
        }
    }
    error.exit()
}
