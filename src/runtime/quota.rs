//! What `ulimit` allows this process.

#[derive(Debug, Clone, Copy)]
pub enum Quota {
    OpenFiles,
    /// In bytes, whether used or only reserved.
    AddressSpace,
    /// In bytes: the heap, and every thread's stack.
    Data,
}

impl Quota {
    /// The soft limit, if there is one.
    #[cfg(unix)]
    pub fn limit(self) -> Option<usize> {
        let resource = match self {
            Self::OpenFiles => libc::RLIMIT_NOFILE,
            Self::AddressSpace => libc::RLIMIT_AS,
            Self::Data => libc::RLIMIT_DATA,
        };
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: it writes to `limit` and to nothing else.
        unsafe { libc::getrlimit(resource, &mut limit) };
        usize::try_from(limit.rlim_cur).ok().filter(|_| limit.rlim_cur != libc::RLIM_INFINITY)
    }

    #[cfg(not(unix))]
    pub fn limit(self) -> Option<usize> {
        None
    }
}
