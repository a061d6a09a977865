//! `capture`.

use super::arguments::{Format, TargetArguments};
use super::save::{Destination, KindOfFile};
use super::{Options, Output, Status, progress};
use crate::capture;
use crate::model::PathText;
use crate::report::{Line, UserError, count};
use crate::world::WhatIfs;
use std::io::IsTerminal;
use std::path::Path;

const CAPTURE: KindOfFile = KindOfFile { name: "a capture", starts_like: capture::starts_like_one };

pub fn run(place: &TargetArguments, file: &Path, options: &Options, output: &mut Output) -> Status {
    if options.what_ifs() != WhatIfs::default() || options.from.is_some() {
        let user_error = UserError::new("a capture always records the whole target, unchanged");
        return Err(user_error.next("give simulated changes, --from and --entry to the commands that read the capture"));
    }
    let destination = (file != Path::new("-")).then(|| Destination::check(file, &CAPTURE)).transpose()?;
    if destination.is_none() && (std::io::stdout().is_terminal() || options.format == Format::Markdown) {
        return Err(UserError::new("a capture is binary, and cannot be written to a terminal")
            .next("send it to a file or a pipe; use ssh without -t"));
    }
    let opened = super::open(place, options, output)?;
    let world = opened.world;
    let own_roots = || world.roots.iter().filter(|placed| !placed.in_jdk);
    if own_roots().all(|placed| placed.class_count() == 0 && !placed.has_notable_problem())
        && world.spec.mains.is_empty()
    {
        return Err(opened.request.nothing_to_check(&world.spec, &world.index.library).into());
    }
    let bytes = progress::watch(|_| world.to_capture(crate::search::samples(world)));
    output.still_holds()?;
    let Some(destination) = destination else {
        output.raw(&bytes);
        return Ok(true);
    };
    destination.write(|out| out.write_all(&bytes))?;
    let classes = count(own_roots().map(|placed| placed.class_count()).sum(), "class");
    output.warn(&Line::new().plain(format!("wrote {}: {classes} in {}", file.text(), count(bytes.len(), "byte"))));
    Ok(true)
}
