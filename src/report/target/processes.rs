//! The running JVMs, as a table and as JSON.

use crate::model::PathText;
use crate::report::Line;
use crate::setup::process::RunningJvm;
use serde::Serialize;
use std::time::SystemTime;

#[derive(Serialize)]
pub struct Record<'a> {
    pid: u32,
    command: &'a str,
    user: Option<&'a str>,
    folder: Option<String>,
    java: Option<&'a str>,
    main: Option<&'a str>,
    /// In RFC 3339, in UTC.
    started: Option<String>,
}

pub fn record(jvm: &RunningJvm) -> Record<'_> {
    Record {
        pid: jvm.pid,
        command: &jvm.command,
        user: jvm.user.as_deref(),
        folder: jvm.folder.as_ref().map(|folder| folder.text().into_owned()),
        java: jvm.java.as_deref(),
        main: jvm.main.as_deref(),
        started: jvm.started.map(|time| humantime::format_rfc3339_seconds(time).to_string()),
    }
}

/// One JVM's pid, main class, Java version, user, uptime and folder.
pub fn cells(jvm: &RunningJvm, now: SystemTime) -> [Line; 6] {
    let known = |text: Option<String>| text.map_or(Line::new().dim("?"), |text| Line::new().plain(text));
    [
        Line::new().accent(format!("{:>7}", jvm.pid)),
        Line::new().strong(&jvm.command),
        known(jvm.java.clone()),
        known(jvm.user.clone()),
        known(jvm.started.and_then(|started| now.duration_since(started).ok()).map(|up| uptime(up.as_secs()))),
        known(jvm.folder.as_ref().map(|folder| folder.text().into_owned())),
    ]
}

pub fn table(jvms: &[RunningJvm], now: SystemTime) -> Vec<Line> {
    const WIDEST_COLUMN: usize = 60;
    let heading = ["    pid", "main", "java", "user", "up", "folder"].map(|word| Line::new().dim(word));
    let rows: Vec<[Line; 6]> = [heading].into_iter().chain(jvms.iter().map(|jvm| cells(jvm, now))).collect();
    let mut starts = vec![0];
    for column in 0..5 {
        let widths = rows.iter().map(|row| row[column].width()).filter(|&width| width <= WIDEST_COLUMN);
        starts.push(starts[column] + widths.max().unwrap_or(0) + 2);
    }
    let join = |row: [Line; 6]| {
        let cells = row.into_iter().zip(&starts);
        cells.fold(Line::new(), |line, (cell, &start)| if start == 0 { cell } else { line.tab_to(start).join(cell) })
    };
    rows.into_iter().map(join).collect()
}

/// In its largest unit: `40s`, `12m`, `5h`, `3d`.
fn uptime(seconds: u64) -> String {
    let units = [(86_400, 'd'), (3_600, 'h'), (60, 'm')];
    let (length, unit) = units.into_iter().find(|&(length, _)| seconds >= length).unwrap_or((1, 's'));
    format!("{}{unit}", seconds / length)
}

/// Stands above one JVM's part of an answer about all of them.
pub fn heading(jvm: &RunningJvm) -> Line {
    let details = [jvm.user.clone(), jvm.folder.as_ref().map(|folder| folder.text().into_owned())];
    let line = Line::new().accent(format!("process {}  ", jvm.pid)).hang().strong(&jvm.command);
    details.into_iter().flatten().fold(line, |line, detail| line.beside(Line::new().dim(detail)))
}
