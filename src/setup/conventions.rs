//! Whether a JVM is started as on Windows or as on Unix.

/// They need not be this host's: an image and a shell script follow Unix everywhere, and a batch file Windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conventions {
    Unix,
    Windows,
}

impl Conventions {
    pub const NATIVE: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    /// What stands between the elements of a class path.
    pub const fn separator(self) -> char {
        match self {
            Self::Unix => ':',
            Self::Windows => ';',
        }
    }
}
