//! The distinct errors of a log, each with how often it comes.

use super::chain::Chain;
use super::{Gravity, JavaError, LoggedProblem, Thrown};
use crate::model::name::simple_name;
use foldhash::HashMap;

/// More distinct errors than this are not kept.
pub const MAX_ERRORS: usize = 500;
const MAX_OTHER_TRACES: usize = 20;

/// A whole `Caused by` chain.
#[derive(Debug, Clone)]
pub struct Trace {
    /// The throwable of the chain that tells the most.
    pub thrown: Thrown,
    pub error: Option<JavaError>,
    /// `None` if no throwable of the chain is about loading.
    pub problem: Option<LoggedProblem>,
    /// The last of the chain, unless that is `thrown`.
    pub root_cause: Option<Thrown>,
    pub times: usize,
    /// That of its gravest sighting.
    pub gravity: Gravity,
}

impl Trace {
    /// The last throwable of the chain.
    pub fn innermost(&self) -> &Thrown {
        self.root_cause.as_ref().unwrap_or(&self.thrown)
    }
}

/// Both lists are in the order of the log.
#[derive(Debug, Clone, Default)]
pub struct Log {
    pub errors: Vec<Trace>,
    pub other_traces: Vec<Trace>,
    pub has_more_errors: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Error(Option<JavaError>, LoggedProblem),
    Other { name: String, first_frame: String },
}

/// How much one sighting of an error shows, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sighting {
    MessageAlone,
    WithOthersFrames,
    WithFrames,
}

#[derive(Default)]
pub(super) struct Traces {
    log: Log,
    /// Where it is in its list, and its best sighting.
    known: HashMap<Identity, (usize, Sighting)>,
    /// A log that grows fast is mostly one error, over and over. That is read once for each run of it.
    latest: Chain,
    times: usize,
}

impl Traces {
    /// Leaves `chain` empty.
    pub fn take(&mut self, chain: &mut Chain) {
        if !chain.links.is_empty() {
            if *chain != self.latest {
                self.count_the_latest();
                std::mem::swap(chain, &mut self.latest);
            }
            self.times += 1;
            chain.links.clear();
        }
    }

    /// A logger often gives the message and then its trace, so only the fullest sightings are counted.
    fn count_the_latest(&mut self) {
        let (chain, times) = (&self.latest, std::mem::take(&mut self.times));
        let Some(last) = chain.links.len().checked_sub(1) else { return };
        let (at, identity) = match chain.error() {
            Some((at, problem @ LoggedProblem::Absent(_))) => (at, Identity::Error(None, problem)),
            Some((at, problem)) => (at, Identity::Error(chain.links[at].error, problem)),
            None => {
                let Some(at) = chain.links.iter().rposition(|link| link.first_frame().is_some()) else { return };
                let link = &chain.links[at];
                let first_frame = link.first_frame().unwrap_or_default().to_owned();
                (at, Identity::Other { name: link.name.clone(), first_frame })
            }
        };
        let link = &chain.links[at];
        let sighting = match link.first_frame() {
            None => Sighting::MessageAlone,
            Some(_) if link.is_quoted => Sighting::WithOthersFrames,
            Some(_) => Sighting::WithFrames,
        };
        let (list, most, problem) = match &identity {
            Identity::Error(_, problem) => (&mut self.log.errors, MAX_ERRORS, Some(problem)),
            Identity::Other { .. } => (&mut self.log.other_traces, MAX_OTHER_TRACES, None),
        };
        let trace = || Trace {
            thrown: link.thrown(),
            error: link.error,
            problem: problem.cloned(),
            root_cause: (at < last).then(|| chain.links[last].thrown()),
            times,
            gravity: chain.gravity,
        };
        let earlier = self.known.get(&identity).map(|&(place, _)| (place, list[place].gravity));
        match self.known.get_mut(&identity) {
            Some((place, best)) if sighting > *best => (list[*place], *best) = (trace(), sighting),
            Some((place, best)) => list[*place].times += if sighting == *best { times } else { 0 },
            None if list.len() == most => self.log.has_more_errors |= problem.is_some(),
            None => {
                list.push(trace());
                self.known.insert(identity, (list.len() - 1, sighting));
            }
        }
        if let Some((place, gravity)) = earlier {
            list[place].gravity = gravity.max(chain.gravity);
        }
    }

    pub fn into_log(mut self) -> Log {
        self.count_the_latest();
        let all = self.log.errors.clone();
        self.log.errors.retain(|trace| !all.iter().any(|other| abbreviates(trace, other)));
        self.log
    }
}

/// Surefire repeats an error cut short, and Guice without its packages.
fn abbreviates(short: &Trace, full: &Trace) -> bool {
    match (&short.problem, &full.problem) {
        (_, Some(LoggedProblem::CutShort(_))) => false,
        (Some(LoggedProblem::CutShort(start)), _) => full.thrown.message.starts_with(start),
        (Some(LoggedProblem::Absent(short)), Some(LoggedProblem::Absent(full))) => {
            short != full && short == simple_name(full)
        }
        (Some(LoggedProblem::MissingMember(short)), Some(LoggedProblem::MissingMember(full))) => {
            let is_without_package = short.owner.as_deref() == full.owner.as_deref().map(simple_name);
            short.name == full.name && short.owner != full.owner && is_without_package
        }
        _ => false,
    }
}
