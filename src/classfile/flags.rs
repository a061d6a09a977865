//! The access flags of a class or a member.

bitflags::bitflags! {
    /// A value also keeps the bits that have no name here.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct Flags: u16 {
        const PUBLIC = 0x1;
        const PRIVATE = 0x2;
        const PROTECTED = 0x4;
        const STATIC = 0x8;
        const FINAL = 0x10;
        const SUPER = 0x20;
        const NATIVE = 0x100;
        const INTERFACE = 0x200;
        const ABSTRACT = 0x400;
        const SYNTHETIC = 0x1000;
    }
}

impl Flags {
    /// Only the flags that can make linking fail.
    pub fn linked(self) -> Self {
        let access = Self::PUBLIC | Self::PROTECTED | Self::PRIVATE;
        self & (access | Self::ABSTRACT | Self::STATIC | Self::FINAL | Self::INTERFACE)
    }

    pub fn links_like(self, other: Self) -> bool {
        self.linked() == other.linked()
    }
}
