//! The ways in which code names a class or a member, and what may keep that code from running.

use super::pool::Constant;

/// How a call picks the method that runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dispatch {
    Static,
    /// A constructor, a private method, or one of `super`.
    Direct,
    Virtual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Usage {
    /// A cast, a test or an array of the type.
    Type,
    /// `C.class`.
    Literal,
    New,
    /// The verifier loads this type before any method of the class runs.
    Catch,
    Field {
        is_static: bool,
        is_write: bool,
    },
    Call {
        dispatch: Dispatch,
        on_interface: bool,
    },
    /// A constant that goes straight to `Class.forName` or `loadClass`.
    ForName,
    /// A constant that goes to some test of whether the class is there.
    Probe,
    /// Any other string that reads as a class name, or a class inside an annotation.
    Named,
    Annotation,
    /// An annotation switches its class or method off where this class is absent.
    Condition,
    /// A class that is declared inside this one.
    Nested,
    /// An `@Import` on the class names it, so a framework will not go on without it.
    Imported,
    /// The verifier loads it before any method of the class runs, to check a value that is passed on.
    Verified,
    /// A lambda or a method reference implements the interface, with this one method.
    Lambda,
    /// A member's descriptor names it, and a framework lists that class's members by reflection.
    Introspected,
}

impl Usage {
    /// Each has its place here as its number. Captures store it, so new ones go last.
    pub const ALL: [Self; 24] = [
        Self::Type,
        Self::Literal,
        Self::New,
        Self::Catch,
        Self::Field { is_static: false, is_write: false },
        Self::Field { is_static: true, is_write: false },
        Self::Call { dispatch: Dispatch::Static, on_interface: false },
        Self::Call { dispatch: Dispatch::Static, on_interface: true },
        Self::Call { dispatch: Dispatch::Direct, on_interface: false },
        Self::Call { dispatch: Dispatch::Direct, on_interface: true },
        Self::Call { dispatch: Dispatch::Virtual, on_interface: false },
        Self::Call { dispatch: Dispatch::Virtual, on_interface: true },
        Self::ForName,
        Self::Probe,
        Self::Named,
        Self::Annotation,
        Self::Condition,
        Self::Nested,
        Self::Imported,
        Self::Verified,
        Self::Field { is_static: false, is_write: true },
        Self::Field { is_static: true, is_write: true },
        Self::Lambda,
        Self::Introspected,
    ];

    #[inline]
    pub const fn number(self) -> u8 {
        match self {
            Self::Type => 0,
            Self::Literal => 1,
            Self::New => 2,
            Self::Catch => 3,
            Self::Field { is_static, is_write: false } => 4 + is_static as u8,
            Self::Call { dispatch, on_interface } => 6 + 2 * dispatch as u8 + on_interface as u8,
            Self::ForName => 12,
            Self::Probe => 13,
            Self::Named => 14,
            Self::Annotation => 15,
            Self::Condition => 16,
            Self::Nested => 17,
            Self::Imported => 18,
            Self::Verified => 19,
            Self::Field { is_static, is_write: true } => 20 + is_static as u8,
            Self::Lambda => 22,
            Self::Introspected => 23,
        }
    }

    /// Whether the JVM itself resolves it, and throws a `LinkageError` where that fails.
    pub fn is_linked(self) -> bool {
        matches!(
            self,
            Self::Type
                | Self::Literal
                | Self::New
                | Self::Catch
                | Self::Lambda
                | Self::Field { .. }
                | Self::Call { .. }
        )
    }
}

bitflags::bitflags! {
    /// What stands between the start of a method and one of its instructions. Captures store these bits.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct Guards: u8 {
        /// Some branch goes round it.
        const BRANCH = 1;
        /// That branch tests a flag, or whether a class is there.
        const GATE = 2;
        /// A handler goes on without a class that is absent.
        const CATCHES_ABSENCE = 4;
        /// A handler goes on without a member that is absent or different.
        const CATCHES_MISMATCH = 8;
        /// A handler goes on after any error, whatever it had in mind.
        const CATCHES_ALL = 16;
        /// With `GATE`: only the name of the called method, such as `isAvailable`, makes the branch a feature test.
        const GATE_BY_NAME = 32;
    }
}

impl Guards {
    /// How many bits a value takes.
    pub const BITS: u32 = Self::all().bits().count_ones();

    /// These guards if the condition holds, and else none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

/// Where in the pool a site's name is, and how it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// A class constant.
    Class(Constant),
    /// A field or method constant.
    Member(Constant),
    /// A text constant such as `a.b.C`.
    Dotted(Constant),
    /// A text constant such as `La/b/C;`, or a method's descriptor, whose result is meant.
    Descriptor(Constant),
    /// A dynamic call that creates a lambda.
    Lambda(Constant),
    /// `REACTIVE_MARKER_CLASS`, which an annotation stands for without naming it.
    ReactiveMark,
}

impl Target {
    /// 0, where no constant is, for what is not in the pool.
    #[inline]
    pub fn constant(self) -> Constant {
        match self {
            Self::Class(at) | Self::Member(at) | Self::Dotted(at) | Self::Descriptor(at) | Self::Lambda(at) => at,
            Self::ReactiveMark => 0,
        }
    }
}

/// One place that names a class or a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Site {
    pub target: Target,
    /// Numbers compare without a branch.
    pub usage_number: u8,
    pub guards: Guards,
}

impl Site {
    #[inline]
    pub fn new(target: Target, usage: Usage, guards: Guards) -> Self {
        Self { target, usage_number: usage.number(), guards }
    }

    /// Whether the two differ in their guards at most.
    #[inline]
    pub fn is_alike(self, other: Self) -> bool {
        (std::mem::discriminant(&self.target) == std::mem::discriminant(&other.target))
            & (self.target.constant() == other.target.constant())
            & (self.usage_number == other.usage_number)
    }

    #[inline]
    pub fn usage(self) -> Usage {
        Usage::ALL[usize::from(self.usage_number)]
    }
}

#[test]
fn a_usage_is_found_again_by_its_number() {
    for usage in Usage::ALL {
        assert_eq!(Usage::ALL[usize::from(usage.number())], usage);
    }
}
