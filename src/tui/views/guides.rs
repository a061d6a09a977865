//! What the help says about each view.

use crate::report::Tone::{Accent, Bad, Dim, Good, Plain, Warn};
use crate::tui::help::{Guide, Mark};

const ERROR: Mark = (Bad, "✗ error", "expected to fail");
const WARNING: Mark = (Warn, "! warning", "may fail");
const UNKNOWN: Mark = (Warn, "?", "not checked, or not known");
const FOLDED: Mark = (Dim, "▸ ▾", "folded, unfolded");
const LINK: Mark = (Dim, "›", "Enter follows this line");

/// Added where a running JVM or a class-load log was read.
pub const LIVE_MARKS: [Mark; 6] = [
    (Good, "645/3,902", "classes loaded, of all"),
    (Good, "● loaded", "the JVM has loaded it"),
    (Dim, "○ elsewhere", "by another loader only"),
    (Bad, "✗ failed", "its initializer threw"),
    (Warn, "! changed", "on disk, since loading"),
    (Accent, "+ -", "new, gone while following"),
];

/// In the order of the views' numbers.
pub const GUIDES: [Guide; 8] = [
    Guide {
        view: "Overview",
        about: "The whole target, with all its applications: what to look at first, the class loaders, and the \
                largest jars.",
        keys: &[("Enter", "go to the row's subject"), ("Tab", "next pane"), ("/", "search"), (":", "list all actions")],
        marks: &[
            ERROR,
            WARNING,
            (Plain, "· differs", "copies differ; none fails"),
            UNKNOWN,
            (Accent, "■■■", "classes, or size"),
        ],
    },
    Guide {
        view: "Loaders",
        about: "The class loaders, and the selected one's jars and folders in the order in which it searches them. \
                The first copy of a class wins, and shadows the others.",
        keys: &[
            ("Enter", "unfold, or walk the class"),
            ("/", "search"),
            ("x J K", "simulate a change"),
            (":", "list all actions"),
        ],
        marks: &[
            (Dim, "#", "place in the search order"),
            (Warn, "shadowed", "classes that never load"),
            (Bad, "✗ 2", "errors that blame it"),
            (Warn, "! 2", "warnings that blame it"),
            FOLDED,
            LINK,
        ],
    },
    Guide {
        view: "Search",
        about: "Classes, resources and jars, as you type. Camel case, words in any order and typos all match.",
        keys: &[
            ("Enter", "walk the name"),
            ("Esc", "stop typing"),
            ("/", "start a new search"),
            ("→", "go to the details"),
        ],
        marks: &[(Warn, "copies", "jars that have this name"), LINK],
    },
    Guide {
        view: "Duplicates",
        about: "Names that several jars contain, as one class loader sees them, worst first. The tab counts those of \
                all loaders.",
        keys: &[
            ("Enter", "unfold, or walk the name"),
            ("d", "diff the copies"),
            ("f W", "another loader; the worst"),
            (":", "list all actions"),
        ],
        marks: &[
            ERROR,
            WARNING,
            (Plain, "· differs", "copies differ; none fails"),
            (Dim, "· harmless", "identical, or same API"),
            (Warn, "API", "classes whose API differs"),
            FOLDED,
        ],
    },
    Guide {
        view: "Walk",
        about: "One request for a class or resource, on its way through the class loaders.",
        keys: &[
            ("←→", "step"),
            ("End", "jump to the result"),
            ("f", "start at another loader"),
            (":", "list all actions"),
        ],
        marks: &[
            (Good, "●", "the copy that is loaded"),
            (Plain, "○", "a shadowed copy"),
            (Bad, "✗", "not found here"),
            UNKNOWN,
        ],
    },
    Guide {
        view: "Findings",
        about: "What breaks in the whole target, worst first, with its cause and a fix. Paste a stack trace to have \
                it explained.",
        keys: &[
            ("Enter", "walk the class"),
            ("t", "simulate the fix"),
            ("y E", "copy it; export all"),
            (":", "list all actions"),
        ],
        marks: &[
            ERROR,
            WARNING,
            (Dim, "· note", "usual, and harmless"),
            (Accent, "+ new", "caused by the what-if"),
            UNKNOWN,
            LINK,
        ],
    },
    Guide {
        view: "Libraries",
        about: "Every library that one class loader sees, with its version, also those inside other jars.",
        keys: &[
            ("Enter", "go to its jar"),
            ("/", "filter; !word excludes"),
            ("f", "another loader"),
            (":", "list all actions"),
        ],
        marks: &[
            (Good, "● wins", "all its classes are used"),
            (Warn, "! partly", "some are shadowed"),
            (Plain, "○ shadowed", "all are shadowed"),
            (Dim, "· off path", "no loader searches it"),
            FOLDED,
        ],
    },
    Guide {
        view: "Differences",
        about: "What differs between the two targets: findings first, then libraries, winners and settings.",
        keys: &[("Enter", "walk the name on both sides"), ("/", "filter; !word excludes"), (":", "list all actions")],
        marks: &[ERROR, WARNING, (Plain, "a → b", "old, and new"), FOLDED],
    },
];
