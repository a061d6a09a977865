//! What a log says about the consequences of an error.

/// The mildest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// Logged at `INFO` or below, so the program expected it.
    Information,
    Warning,
    /// Logged as an error, or with no level.
    #[default]
    Error,
    /// It ended the main thread, or the start of the application.
    Fatal,
}

const ENDINGS: [&str; 3] = ["Exception in thread \"main\"", "Application run failed", "Application startup failed"];

impl Gravity {
    /// How far into a line its level may stand.
    pub const MAX_HEADER_BYTES: usize = 160;

    /// For an error that starts in `line`.
    pub fn of(line: &str, previous_line: &str) -> Self {
        // A throwable with no prefix belongs to the message before it.
        let first_word = line.split([':', ' ']).next().unwrap_or_default();
        let is_bare = first_word.contains('.') && first_word.starts_with(char::is_lowercase);
        match Self::stated_in(line) {
            _ if is_bare => Self::stated_in(previous_line),
            stated => stated,
        }
        .unwrap_or_default()
    }

    fn stated_in(line: &str) -> Option<Self> {
        let header = &line[..line.floor_char_boundary(Self::MAX_HEADER_BYTES)];
        if ENDINGS.iter().any(|ending| header.contains(ending)) {
            return Some(Self::Fatal);
        }
        header.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').find_map(|word| match word {
            "TRACE" | "DEBUG" | "FINEST" | "FINER" | "FINE" | "INFO" => Some(Self::Information),
            "WARN" | "WARNING" => Some(Self::Warning),
            "ERROR" | "SEVERE" | "FATAL" => Some(Self::Error),
            _ => None,
        })
    }
}

#[test]
fn a_trace_has_the_level_of_its_own_line_or_of_the_message_before_it() {
    for (previous, line, expected) in [
        ("", "12:00 INFO 1 --- [main] Validation : jakarta.NoProviderFoundException: none", Gravity::Information),
        ("12:00 WARN shop - cannot load", "java.lang.NoClassDefFoundError: a/B", Gravity::Warning),
        ("12:00 ERROR boot : Application run failed", "java.lang.IllegalStateException", Gravity::Fatal),
        ("12:00 INFO started", "Exception in thread \"main\" java.lang.NoSuchFieldError: INFO", Gravity::Fatal),
        ("12:00 INFO started", "Exception in thread \"pool\" java.lang.NoSuchFieldError: A", Gravity::Error),
        ("", "java.lang.NoSuchFieldError: INFO", Gravity::Error),
    ] {
        assert_eq!(Gravity::of(line, previous), expected, "{line}");
    }
}
