//! Puts lines together into chains of throwables, whatever stands in front of them.

use super::chain::{Chain, Link};
use super::gravity::Gravity;
use super::openings::{Announced, Opening, Openings};
use super::traces::Traces;
use super::{Frame, JavaError, Log, Member};

/// Lines that other threads may write between two frames.
const MAX_LINES_BETWEEN_FRAMES: usize = 3;
/// Lines between a throwable and its first frame: the verifier dumps the whole method there.
const MAX_LINES_OF_MESSAGE: usize = 300;
/// Lines that a message's details, or the value that a banner announces, may be away.
const NEARBY_LINES: usize = 8;

pub struct Scanner {
    openings: Openings,
    traces: Traces,
    chain: Chain,
    /// Lines since the last that belonged to the chain.
    gap: usize,
    awaited: Option<Announced>,
    /// Spring Boot's banner gives the caller before the error.
    announced_caller: Option<String>,
    /// A logger writes its level on the line before a trace.
    previous_line: String,
}

impl Scanner {
    /// A line with one of `phrases` counts as an error too.
    pub fn new(phrases: impl Iterator<Item = &'static str>) -> Self {
        Self {
            openings: Openings::new(phrases),
            traces: Traces::default(),
            chain: Chain::default(),
            gap: 0,
            awaited: None,
            announced_caller: None,
            previous_line: String::new(),
        }
    }

    /// The line may be a whole trace whose line ends were lost.
    pub fn read(&mut self, mut line: &str) {
        let mut has_frames = false;
        while let Some((at, frame)) = Frame::find(line) {
            if !line[..at].trim().is_empty() {
                self.read_prose(&line[..at]);
            }
            self.read_frame(&line[frame.clone()]);
            line = &line[frame.end..];
            has_frames = true;
        }
        if !line.trim().is_empty() && !self.read_prose(line) && !has_frames {
            self.read_details(line);
        }
    }

    pub fn finish(mut self) -> Log {
        self.end_chain();
        self.traces.into_log()
    }

    fn read_frame(&mut self, frame: &str) {
        let has_frames = self.chain.links.last().is_some_and(|link| link.first_frame().is_some());
        if self.gap > if has_frames { MAX_LINES_BETWEEN_FRAMES } else { MAX_LINES_OF_MESSAGE } {
            self.end_chain();
        }
        if self.chain.links.is_empty() {
            self.chain.add(Link::default());
            self.chain.gravity = Gravity::default();
        }
        self.previous_line.clear();
        self.gap = 0;
        self.chain.links.last_mut().into_iter().for_each(|link| link.add_frame(frame));
    }

    /// Whether it starts an error.
    fn read_prose(&mut self, text: &str) -> bool {
        let opening = self.openings.of(text);
        if let Some((what, rest)) = opening.announced.filter(|_| opening.error.is_none()) {
            return self.read_banner(what, rest);
        }
        if self.awaited.is_some_and(|what| self.read_announced(what, text)) {
            return true;
        }
        // A trace without frames may have its causes on the same line.
        if let Some((outer, _)) = opening.is_cause.then(|| text.rsplit_once("Caused by: ")).flatten()
            && let Some(link) = link_of(&self.openings.of(outer))
        {
            self.start(link, outer.contains("Caused by: "));
            self.weigh(outer);
            let cause = link_of(&self.openings.of(&text[outer.len()..]));
            cause.into_iter().for_each(|link| self.start(link, true));
            return true;
        }
        let unusual_cause = || {
            let (_, cause) = opening.is_cause.then(|| text.split_once("Caused by: "))??;
            let (class, message) = cause.split_once(':').unwrap_or((cause, ""));
            Some(Link::new(class.rsplit('.').next()?, message))
        };
        let Some(link) = link_of(&opening).or_else(unusual_cause) else { return false };
        self.start(link, opening.is_cause);
        self.weigh(text);
        true
    }

    /// `line` has started a throwable.
    fn weigh(&mut self, line: &str) {
        if self.chain.links.len() == 1 {
            self.chain.gravity = Gravity::of(line, &self.previous_line);
        }
        self.remember(line);
    }

    fn remember(&mut self, line: &str) {
        self.previous_line.clear();
        self.previous_line.push_str(&line[..line.floor_char_boundary(Gravity::MAX_HEADER_BYTES)]);
    }

    fn read_banner(&mut self, what: Announced, rest: &str) -> bool {
        self.end_chain();
        (self.awaited, self.gap) = (Some(what), 0);
        self.read_announced(what, rest);
        if let Some((Announced::MissingMethod, rest)) = self.openings.of(rest).announced {
            self.awaited = Some(Announced::MissingMethod);
            self.read_announced(Announced::MissingMethod, rest);
        }
        true
    }

    /// Whether `text` holds what the banner announced.
    fn read_announced(&mut self, what: Announced, text: &str) -> bool {
        match what {
            Announced::Caller => {
                let Some(frame) = text.split_whitespace().find(|word| word.contains('(') && word.contains('.')) else {
                    return false;
                };
                self.announced_caller = Some(frame.to_owned());
            }
            Announced::MissingMethod if Member::method(text).is_some() => {
                let error = JavaError::NoSuchMethod;
                let mut link = Link::new(error.name(), text);
                link.error = Some(error);
                self.announced_caller.take().iter().for_each(|frame| link.add_frame(frame));
                self.start(link, false);
                self.chain.gravity = Gravity::Fatal;
            }
            Announced::MissingMethod => return false,
        }
        self.awaited = None;
        true
    }

    /// A line that is neither a throwable nor a frame.
    fn read_details(&mut self, line: &str) {
        self.remember(line);
        self.gap += 1;
        if self.gap > NEARBY_LINES {
            self.awaited = None;
        } else if let Some(link) = self.chain.links.last_mut().filter(|link| link.first_frame().is_none()) {
            let is_wrapped =
                self.gap == 1 && link.error.is_some() && link.message.is_empty() && line.contains(['.', '/']);
            if is_wrapped || link.error == Some(JavaError::Verify) {
                link.continue_message(line);
            }
        }
    }

    fn start(&mut self, link: Link, is_cause: bool) {
        if !is_cause || self.gap > MAX_LINES_OF_MESSAGE {
            self.end_chain();
        }
        self.chain.add(link);
        self.gap = 0;
    }

    fn end_chain(&mut self) {
        self.traces.take(&mut self.chain);
    }
}

fn link_of(opening: &Opening) -> Option<Link> {
    let thrown = opening.thrown.map(|(name, _)| name);
    if let Some((phrase, message)) = opening.phrase {
        let mut link = Link::new(thrown.unwrap_or_default(), message);
        link.phrase = Some(phrase);
        return Some(link);
    }
    let Some((error, message)) = opening.error else {
        return opening.thrown.map(|(name, message)| Link::new(name, message));
    };
    let mut link = Link::new(error.name(), message);
    link.error = Some(error);
    link.is_quoted = thrown != Some(error.name());
    Some(link)
}
