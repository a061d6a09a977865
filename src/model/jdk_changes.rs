//! Methods of the JDK that still link, and always throw since some release.

use super::OptIn;

#[derive(Debug, PartialEq, Eq)]
pub struct Disabled {
    pub class: &'static str,
    pub method: &'static str,
    pub descriptor: &'static str,
    pub is_static: bool,
    /// The first release in which it throws by default.
    pub since: u16,
    /// The first release that does not have it at all, where the linker reports it.
    pub removed_in: Option<u16>,
    /// An option that brings it back before `SECURITY_MANAGER_REMOVED`.
    pub opt_in: Option<OptIn>,
    /// What code should do in its place, as a clause.
    pub instead: &'static str,
}

pub const SECURITY_MANAGER_REMOVED: u16 = 24;
/// What the system class loader was until Java 8.
pub const URL_CLASS_LOADER: &str = "java/net/URLClassLoader";

const fn of_threads(class: &'static str, method: &'static str, since: u16, removed_in: u16) -> Disabled {
    let (descriptor, removed_in) = ("()V", Some(removed_in));
    let instead = "interrupt the thread, or have it poll a flag";
    Disabled { class, method, descriptor, is_static: false, since, removed_in, opt_in: None, instead }
}

/// Before `SECURITY_MANAGER_REMOVED` it still accepts `null`.
pub const SET_SECURITY_MANAGER: Disabled = Disabled {
    class: "java/lang/System",
    method: "setSecurityManager",
    descriptor: "(Ljava/lang/SecurityManager;)V",
    is_static: true,
    since: 18,
    removed_in: None,
    opt_in: Some(OptIn::SecurityManager),
    instead: "do without a security manager",
};

pub static DISABLED: [Disabled; 9] = [
    Disabled {
        class: "javax/security/auth/Subject",
        method: "getSubject",
        descriptor: "(Ljava/security/AccessControlContext;)Ljavax/security/auth/Subject;",
        is_static: true,
        since: 23,
        removed_in: None,
        opt_in: Some(OptIn::SecurityManager),
        instead: "call Subject.current()",
    },
    SET_SECURITY_MANAGER,
    Disabled {
        class: "java/security/Policy",
        method: "setPolicy",
        descriptor: "(Ljava/security/Policy;)V",
        is_static: true,
        since: SECURITY_MANAGER_REMOVED,
        removed_in: None,
        opt_in: None,
        instead: "do without a security policy",
    },
    of_threads("java/lang/Thread", "stop", 20, 26),
    of_threads("java/lang/Thread", "suspend", 20, 23),
    of_threads("java/lang/Thread", "resume", 20, 23),
    of_threads("java/lang/ThreadGroup", "stop", 19, 23),
    of_threads("java/lang/ThreadGroup", "suspend", 19, 23),
    of_threads("java/lang/ThreadGroup", "resume", 19, 23),
];

impl Disabled {
    /// The option that makes it work on this release. With an unknown release, it may.
    pub fn opt_in_on(&self, release: Option<u16>) -> Option<OptIn> {
        self.opt_in.filter(|_| release.is_none_or(|release| release < SECURITY_MANAGER_REMOVED))
    }
}
