//! Why a process's memory was not read.

/// A reason to decline. Its text says why, and then what would help.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[cfg(not(target_os = "linux"))]
    #[error("reading a JVM's memory needs Linux")]
    UnsupportedSystem,
    #[error("the process has exited")]
    Gone,
    #[error("permission to read the JVM's memory was denied; {0}")]
    Denied(Denial),
    #[error("the process has not loaded a JVM")]
    NotJvm,
    #[error("the JVM is OpenJ9, and only HotSpot's memory can be read; a class-load log can supply what is loaded")]
    OpenJ9,
    /// ZGC on Java 11, generational ZGC on a processor other than x86-64, or one whose tables are unknown.
    #[error(
        "the JVM uses a version of ZGC whose heap cannot be read exactly; a class-load log can supply what is loaded"
    )]
    Zgc,
    #[error("the JVM is still starting; try again in a moment")]
    Starting,
    /// Holds what was missing or made no sense.
    #[error("this JVM's memory layout is unknown ({0}); 64-bit HotSpot 8 to 25 can be read")]
    UnknownLayout(String),
    #[error("the JVM's memory kept changing while it was read; try again")]
    Unstable,
}

/// The likely reason why the kernel refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Denial {
    #[error("run as the JVM's user, or as root")]
    OtherUser,
    /// Yama's `ptrace_scope` is 1 or 2.
    #[error("kernel.yama.ptrace_scope allows only root to, so use sudo")]
    RootOnly,
    /// Yama's `ptrace_scope` is 3.
    #[error("kernel.yama.ptrace_scope is 3, which allows nobody to; a class-load log can supply what is loaded")]
    Nobody,
    #[error("it needs CAP_SYS_PTRACE, so use sudo, or add that capability to the container")]
    NoCapability,
}
