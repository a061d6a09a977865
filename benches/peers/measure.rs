//! Times work in turns, so that a busy moment on the machine falls on every side alike.

use crate::corpus::in_target;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 21;
const ENOUGH: Duration = Duration::from_secs(8);

#[derive(Clone, Default)]
pub struct Sample {
    pub time: Duration,
    /// Of a whole process.
    pub peak_kib: Option<u64>,
    pub output: String,
}

impl Sample {
    pub fn times(&self, other: &Self) -> f64 {
        self.time.div_duration_f64(other.time)
    }
}

impl std::fmt::Display for Sample {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.time.as_secs_f64() * 1e3 {
            millis @ 1000.0.. => write!(out, "{:.2} s", millis / 1e3),
            millis @ 10.0.. => write!(out, "{millis:.0} ms"),
            millis => write!(out, "{millis:.2} ms"),
        }?;
        self.peak_kib.map_or(Ok(()), |kib| write!(out, ", {} MB", kib * 1024 / 1_000_000))
    }
}

/// Each side's median.
pub fn in_turns<const SIDES: usize>(mut sides: [&mut dyn FnMut() -> Sample; SIDES]) -> [Sample; SIDES] {
    let (start, mut samples) = (Instant::now(), [const { Vec::new() }; SIDES]);
    for round in 1..=MAX_ROUNDS {
        sides.iter_mut().zip(&mut samples).for_each(|(side, samples)| samples.push(side()));
        if round >= MIN_ROUNDS && round % 2 == 1 && start.elapsed() > ENOUGH {
            break;
        }
    }
    samples.map(|mut samples| {
        samples.sort_by_key(|sample| sample.time);
        samples.swap_remove(samples.len() / 2)
    })
}

pub fn call(work: impl FnOnce() -> String) -> Sample {
    let start = Instant::now();
    let output = work();
    Sample { time: start.elapsed(), peak_kib: None, output }
}

/// GNU time reports the peak memory. Output goes to a file, so that no reader competes for the cores.
pub fn process(words: &[&str], input: Option<&Path>) -> Sample {
    let [peak, output] = ["peak", "output"].map(|name| in_target("corpora").join(name));
    let mut command = Command::new("time");
    command.args(["--quiet", "--format=%M", "--output"]).arg(&peak).args(words);
    command.stdin(input.map_or(Stdio::null(), |input| File::open(input).unwrap().into()));
    command.stdout(File::create(&output).unwrap()).stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status().expect("GNU time is installed");
    let time = start.elapsed();
    assert!(matches!(status.code(), Some(0 | 1)), "{words:?}: {status}");
    let peak_kib = Some(fs::read_to_string(peak).unwrap().trim().parse().unwrap());
    Sample { time, peak_kib, output: fs::read_to_string(output).unwrap() }
}
