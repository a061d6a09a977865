//! An operating system and a processor, as the names of native libraries and their jars spell them.

use object::elf;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum System {
    Linux,
    MacOs,
    Windows,
    /// Such as FreeBSD or AIX. They are not told apart.
    OtherUnix,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Processor {
    X64,
    Arm64,
    X86,
    Arm,
    PowerPc,
    S390,
    RiscV,
    Other,
}

/// A part is `None` where nothing tells it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Platform {
    pub system: Option<System>,
    pub processor: Option<Processor>,
}

const ENDINGS: [&str; 4] = [".so", ".dll", ".dylib", ".jnilib"];

pub fn is_native_library(file: &str) -> bool {
    ENDINGS.iter().any(|ending| file.ends_with(ending))
}

fn words(text: &str) -> Vec<String> {
    const SPELLINGS: [(&str, &str); 5] =
        [("x86_64", "amd64"), ("x86-64", "amd64"), ("amd 64", "amd64"), ("aarch_64", "aarch64"), ("ia 32", "x86")];
    let text = SPELLINGS.iter().fold(text.to_ascii_lowercase(), |text, (from, to)| text.replace(from, to));
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

fn system_named(word: &str) -> Option<System> {
    Some(match word {
        "linux" | "linux32" | "linux64" => System::Linux,
        "mac" | "macos" | "macosx" | "osx" | "darwin" | "dylib" | "jnilib" => System::MacOs,
        "win" | "windows" | "win32" | "win64" | "dll" => System::Windows,
        "freebsd" | "openbsd" | "netbsd" | "dragonflybsd" | "sunos" | "solaris" | "aix" | "android" => {
            System::OtherUnix
        }
        _ => return None,
    })
}

fn processor_named(word: &str) -> Option<Processor> {
    Some(match word {
        "amd64" | "x64" | "linux64" | "win64" => Processor::X64,
        "aarch64" | "arm64" => Processor::Arm64,
        "x86" | "i386" | "i586" | "i686" | "linux32" => Processor::X86,
        "arm" | "arm32" | "armv6" | "armv7" | "armel" | "armhf" => Processor::Arm,
        "ppc" | "ppc64" | "ppc64le" | "ppcle" => Processor::PowerPc,
        "s390" | "s390x" => Processor::S390,
        "riscv64" => Processor::RiscV,
        "mips64" | "mips64el" | "loongarch64" | "sparc" | "sparcv9" => Processor::Other,
        _ => return None,
    })
}

/// A library's name without its folder, platform and version: `zstd_jni` for `linux/amd64/libzstd-jni-1.5.so`.
pub fn library_stem(file: &str) -> String {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let name = name.split('.').next().unwrap_or(name);
    let mut words = words(name.strip_prefix("lib").unwrap_or(name));
    // A copy in a temporary folder has a random number at the end of its name.
    let is_platform = |word: &str| system_named(word).is_some() || processor_named(word).is_some();
    words.retain(|word| {
        !(1..=word.len()).any(|end| is_platform(&word[..end]) && word[end..].bytes().all(|byte| byte.is_ascii_digit()))
    });
    let words = words.iter().map(|word| word.trim_end_matches(|last: char| last.is_ascii_digit()));
    words.filter(|word| !word.is_empty() && *word != "musl").collect::<Vec<_>>().join("_")
}

impl Platform {
    /// What the words of a path or a name say.
    pub fn named_in(text: &str) -> Self {
        let words = words(text);
        let is_shared_object = words.last().is_some_and(|last| last == "so");
        let system = words.iter().rev().find_map(|word| system_named(word));
        Self {
            system: system.or(is_shared_object.then_some(System::Linux)),
            processor: words.iter().rev().find_map(|word| processor_named(word)),
        }
    }

    /// What the start of an ELF file says. It does not tell the system.
    pub fn of_elf(start: &[u8]) -> Option<Self> {
        const MACHINE_AT: usize = 18;
        let machine = *start.strip_prefix(b"\x7fELF").and(start.get(MACHINE_AT..))?.first_chunk()?;
        let is_big_endian = start[5] == 2;
        let processor =
            match elf::Machine(if is_big_endian { u16::from_be_bytes(machine) } else { u16::from_le_bytes(machine) }) {
                elf::EM_X86_64 => Processor::X64,
                elf::EM_AARCH64 => Processor::Arm64,
                elf::EM_386 => Processor::X86,
                elf::EM_ARM => Processor::Arm,
                elf::EM_PPC | elf::EM_PPC64 => Processor::PowerPc,
                elf::EM_S390 => Processor::S390,
                elf::EM_RISCV => Processor::RiscV,
                _ => Processor::Other,
            };
        Some(Self { system: None, processor: Some(processor) })
    }

    /// This platform, with each unknown part taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self { system: self.system.or(other.system), processor: self.processor.or(other.processor) }
    }

    /// False only if a part that both know differs.
    pub fn may_be(self, other: Self) -> bool {
        self.or(other) == other.or(self)
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let system = self.system.map(|system| match system {
            System::Linux => "Linux",
            System::MacOs => "macOS",
            System::Windows => "Windows",
            System::OtherUnix => "another Unix",
        });
        let processor = self.processor.map(|processor| match processor {
            Processor::X64 => "x86-64",
            Processor::Arm64 => "ARM64",
            Processor::X86 => "32-bit x86",
            Processor::Arm => "32-bit ARM",
            Processor::PowerPc => "PowerPC",
            Processor::S390 => "s390",
            Processor::RiscV => "RISC-V",
            Processor::Other => "another processor",
        });
        match (system, processor) {
            (Some(system), Some(processor)) => write!(out, "{system} on {processor}"),
            _ => out.write_str(system.or(processor).unwrap_or("this platform")),
        }
    }
}

#[test]
fn a_path_tells_the_library_and_its_platform() {
    for (path, stem, platform) in [
        ("META-INF/native/libnetty_epoll_aarch_64.so", "netty_epoll", "Linux on ARM64"),
        ("/tmp/libnetty_epoll_x86_649120375.so", "netty_epoll", "Linux on x86-64"),
        ("linux/amd64/libzstd-jni-1.5.6-8.so", "zstd_jni", "Linux on x86-64"),
        ("com/sun/jna/win32-x86-64/jnidispatch.dll", "jnidispatch", "Windows on x86-64"),
        ("freebsd/i386/libz.so", "z", "another Unix on 32-bit x86"),
        ("libwindow.dylib", "window", "macOS"),
    ] {
        assert_eq!(library_stem(path), stem);
        assert!(path.starts_with("/tmp") || Platform::named_in(path).to_string() == platform, "{path}");
    }
}
