//! Text that may hold a secret, and the allow-list of what may be shown of it.
//!
//! No word is judged by whether it looks secret. Each method keeps the parts that bear on class loading, and drops
//! the rest. Every method gives its own result back unchanged, so text from a capture can be reduced again.

use regex_lite::Regex;
use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

/// Stands for what was left out.
const OMITTED: &str = "…";
/// Some repositories take a token as a folder of the URL.
const WEB_SCHEMES: [&str; 3] = ["http", "https", "ftp"];
/// The launcher's options that start with one dash, but for `-D` and `-X`.
const JAVA_OPTIONS: [&str; 9] =
    ["-agentlib", "-agentpath", "-classpath", "-client", "-cp", "-jar", "-javaagent", "-server", "-verbose"];
/// The steps of a Dockerfile whose arguments are paths.
const PATH_STEPS: [&str; 3] = ["ADD", "COPY", "WORKDIR"];
/// What image builders write in a layer's history.
const BUILDER_PHRASES: [&str; 11] = [
    "Application Layer",
    "buildkit.dockerfile.v0",
    "classes",
    "dependencies",
    "extra files",
    "jvm arg files",
    "project dependencies",
    "resources",
    "snapshot dependencies",
    "umoci insert",
    "umoci repack",
];

/// Text from a command line, the environment or a configuration file. It has no `Display` and no stored form.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Sensitive(String);

/// What the allow-list leaves of a `Sensitive`. Only this module can make one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Redacted(String);

impl<Text: Into<String>> From<Text> for Sensitive {
    fn from(text: Text) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Sensitive {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Sensitive(…)")
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Sensitive {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of a class, module, variable or setting. Anything else is left out whole.
    pub fn name(&self) -> Redacted {
        Redacted(if self.0.chars().all(is_in_name) { self.0.clone() } else { OMITTED.into() })
    }

    /// A path or a URL, without a user, a password, a query, the default of a `${name}`, or what follows a `=`.
    pub fn location(&self) -> Redacted {
        Redacted(location(&self.0))
    }

    /// A list such as a `Class-Path`, whose locations are separated by spaces.
    pub fn locations(&self) -> Redacted {
        Redacted(self.0.split(' ').map(location).collect::<Vec<_>>().join(" "))
    }

    /// Another program's message, which is shown to explain a failure. Each URL in it is reduced as a location.
    pub fn message(&self) -> Redacted {
        static URL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"[A-Za-z][A-Za-z0-9+.-]*://\S*[^\s`'"):,.\]]"#).expect("it is a valid pattern")
        });
        if !self.0.contains("://") {
            return Redacted(self.0.clone());
        }
        Redacted(URL.replace_all(&self.0, |url: &regex_lite::Captures| location(&url[0])).into_owned())
    }

    /// The words that a thread's name starts with. Libraries append URLs, users and queries to it.
    pub fn thread_name(&self) -> Redacted {
        Redacted(match self.0.split_once(|letter: char| !letter.is_alphanumeric() && !" _-.#$".contains(letter)) {
            Some((words, _)) => format!("{words}{OMITTED}"),
            None => self.0.clone(),
        })
    }

    /// An option without its value: `--db-password=…`, `-Dname=…`, `-p…`.
    pub fn option(&self) -> Redacted {
        let end = self.0.find(|letter| !is_in_name(letter) || letter == '/').unwrap_or(self.0.len());
        let (name, value) = self.0.split_at(end);
        let is_whole_name = ["--", "-D", "-X"].iter().any(|start| name.starts_with(start));
        Redacted(match value.chars().next() {
            _ if !name.starts_with('-') => OMITTED.into(),
            _ if !is_whole_name && !JAVA_OPTIONS.contains(&name) && name.chars().count() > 2 => {
                name.chars().take(2).collect::<String>() + OMITTED
            }
            None => name.to_owned(),
            Some(separator @ ('=' | ':')) => format!("{name}{separator}{OMITTED}"),
            Some(_) => format!("{name}{OMITTED}"),
        })
    }

    /// A command's program, without its arguments: `/app/start …`.
    pub fn program(&self) -> Redacted {
        Redacted(match self.0.trim().split_once(char::is_whitespace) {
            Some((program, _)) => format!("{} {OMITTED}", location(program)),
            None => location(self.0.trim()),
        })
    }

    /// The variables and programs that a word of a shell script expands: `$HOME, $(cat …)`. A bare name is a
    /// variable's.
    pub fn expansions(&self) -> Redacted {
        static PART: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"'[^']*'|\\.|\$\{?(?<variable>\w+)|\$\((?<new>[\w./-]*)(?<end>\))?|`(?<old>[\w./-]*)[^`]*`";
            Regex::new(pattern).expect("it is a valid pattern")
        });
        let describe = |part: regex_lite::Captures| match (part.name("variable"), part.name("new").or(part.name("old")))
        {
            (Some(variable), _) => Some(format!("${}", variable.as_str())),
            (_, Some(program)) if part.name("end").is_some() => Some(format!("$({})", program.as_str())),
            (_, Some(program)) => Some(format!("$({} {OMITTED})", program.as_str())),
            _ => None,
        };
        let parts: Vec<String> = PART.captures_iter(&self.0).filter_map(describe).collect();
        match parts.is_empty() {
            true if self.0.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') => self.name(),
            true => self.option(),
            false => Redacted(parts.join(", ")),
        }
    }

    /// A step of an image's build: the paths of one that copies files, and of any other only its kind or its tool.
    pub fn build_step(&self) -> Redacted {
        let line = self.0.lines().next().unwrap_or_default();
        let step = line.trim_start_matches("/bin/sh -c #(nop)").trim_end_matches("# buildkit").trim();
        let words: Vec<&str> = step.split_whitespace().collect();
        Redacted(match words[..] {
            _ if BUILDER_PHRASES.contains(&step) => step.to_owned(),
            [kind, ..] if PATH_STEPS.contains(&kind) => words.into_iter().map(location).collect::<Vec<_>>().join(" "),
            // Older builders write no `RUN`, and put the number of build arguments first.
            [first, ..] if first == "/bin/sh" || first.starts_with('|') => format!("RUN {OMITTED}"),
            _ => Self::from(step).program().0,
        })
    }

    /// A layer's comment, if it is one that an image builder writes.
    pub fn layer_comment(&self) -> Option<Redacted> {
        BUILDER_PHRASES.contains(&self.0.as_str()).then(|| Redacted(self.0.clone()))
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_$./-+".contains(letter)
}

fn location(text: &str) -> String {
    static DEFAULT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{([^}:]*):.*\}").expect("it is a valid pattern"));
    // A path that was normalized has one slash after the scheme. A single letter is a Windows drive.
    static SCHEME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([^@=?]*?)([A-Za-z][A-Za-z0-9+.-]+):(/+)").expect("it is a valid pattern"));
    let text = DEFAULT.replace_all(text, "$${$1}");
    match SCHEME.captures(&text) {
        Some(start) if start[2].eq_ignore_ascii_case("file") => match text[start[0].len()..].rsplit_once('@') {
            Some((user, rest)) if start[3].len() == 2 && !user.contains('=') => {
                format!("{}{OMITTED}@{}", &start[0], path(rest))
            }
            _ => path(&text),
        },
        Some(start) => format!("{}{}", &start[0], after_scheme(&start[2], start[3].len(), &text[start[0].len()..])),
        None => match text.rsplit_once('@') {
            Some((before, _)) if before.contains('=') => path(&text),
            Some((before, after)) if is_user_and_host(before, after) => format!("{OMITTED}@{}", path(after)),
            _ => path(&text),
        },
    }
}

/// Whether these two sides of an `@` are what is left of a URL, and no folder such as `openjdk@17`.
fn is_user_and_host(before: &str, after: &str) -> bool {
    let has_password = before.rfind(':').is_some_and(|colon| colon > 1);
    let host = after.split(['/', '\\']).next().unwrap_or_default();
    has_password || (!before.contains(['/', '\\']) && host.len() < after.len() && host.parse::<u32>().is_err())
}

/// Up to a query or a value. A `?` with no `=` after it is a wildcard.
fn path(text: &str) -> String {
    match text.split_once('=') {
        None => text.to_owned(),
        Some((before, _)) => match before.split_once('?') {
            Some((path, _)) => format!("{path}?{OMITTED}={OMITTED}"),
            None => format!("{before}={OMITTED}"),
        },
    }
}

/// The host and the path of a URL. A password may hold any character, so all up to the last `@` is left out.
fn after_scheme(scheme: &str, slashes: usize, rest: &str) -> String {
    const AFTER_PATH: [char; 4] = ['?', '#', ';', '&'];
    let rest = match rest.rsplit_once('@') {
        // Either side of this `@` could be the secret.
        Some((before, _)) if before.contains(AFTER_PATH) => return OMITTED.into(),
        Some((_, after)) => after,
        None => rest,
    };
    let rest = rest.split(AFTER_PATH).next().unwrap_or_default();
    let (host, folders_and_file) = rest.split_once('/').unwrap_or((rest, ""));
    let port = host.rsplit_once(':').map(|(_, port)| port).filter(|_| slashes <= 2 && !host.ends_with(']'));
    if port.is_some_and(|port| port.parse::<u16>().is_err()) {
        return OMITTED.into();
    }
    match folders_and_file.rsplit_once('/') {
        Some((_, file)) if WEB_SCHEMES.iter().any(|web| scheme.eq_ignore_ascii_case(web)) => {
            path(&format!("{host}/{OMITTED}/{file}"))
        }
        _ => path(rest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(reduce: fn(&Sensitive) -> Redacted, cases: &[(&str, &str)]) {
        for &(text, expected) in cases {
            assert_eq!(&*reduce(&text.into()), expected, "{text}");
            assert_eq!(&*reduce(&expected.into()), expected, "{text}, reduced twice");
        }
    }

    #[test]
    fn a_location_keeps_its_host_and_file() {
        let cases = [
            ("https://ci:p@ss@repo.test/a.jar?sig=PW", "https://repo.test/a.jar"),
            ("https://repo.test:8443/PW/maven/a.jar#PW", "https://repo.test:8443/…/a.jar"),
            ("s3a://KEY:se/cret@bucket/jobs/a.jar", "s3a://bucket/jobs/a.jar"),
            ("https://ci:P?W@repo.test/a.jar", "https://…"),
            ("https://repo.test/a.jar?user=a@PW", "https://…"),
            ("https://ci:PW", "https://…"),
            ("jar:https://ci:PW@repo.test/a.jar!/", "jar:https://repo.test/…/"),
            ("/srv/https:/ci:PW@repo.test/a.jar", "/srv/https:/repo.test/a.jar"),
            ("ci:PW@repo.test:/a.jar", "…@repo.test:/a.jar"),
            ("file://ci:PW@host/a.jar", "file://…@host/a.jar"),
            ("hdfs:///apps/a.jar", "hdfs:///apps/a.jar"),
            ("file:///srv/job@2/a.jar", "file:///srv/job@2/a.jar"),
            (r"C:\job@2\a-?.jar", r"C:\job@2\a-?.jar"),
            ("lib/a.jar?sig=PW", "lib/a.jar?…=…"),
            ("PW@repo.test/a.jar", "…@repo.test/a.jar"),
            ("openjdk@17/a.jar", "openjdk@17/a.jar"),
            ("-Durl=https://PW/", "-Durl=…"),
            ("${repo:-PW}/a.jar", "${repo}/a.jar"),
        ];
        check(Sensitive::location, &cases);
    }

    #[test]
    fn a_message_keeps_all_but_the_secrets_of_its_urls() {
        let text = "from/to repo (https://ci:PW@repo.test/maven): status=401";
        check(Sensitive::message, &[(text, "from/to repo (https://repo.test/maven): status=401")]);
    }

    #[test]
    fn a_thread_keeps_the_start_of_its_name() {
        let cases = [
            ("HikariPool-1 housekeeper", "HikariPool-1 housekeeper"),
            ("OkHttp https://ci:PW@host/", "OkHttp https…"),
            ("GET /reset/PW", "GET …"),
            ("worker[password=PW]", "worker…"),
        ];
        check(Sensitive::thread_name, &cases);
    }

    #[test]
    fn an_option_keeps_its_name() {
        let cases = [
            ("--db-password=PW", "--db-password=…"),
            ("-Dcreds=PW:x", "-Dcreds=…"),
            ("-javaagent:a.jar=PW", "-javaagent:…"),
            ("-pPW", "-p…"),
            ("-cp", "-cp"),
            ("PW", "…"),
        ];
        check(Sensitive::option, &cases);
    }

    #[test]
    fn a_command_keeps_its_program() {
        check(Sensitive::program, &[("/app/run --key PW", "/app/run …"), ("KEY=PW run", "KEY=… …"), ("run", "run")]);
    }

    #[test]
    fn a_shell_word_keeps_what_it_expands() {
        let cases = [
            ("-Dcreds=PW:$(hostname)", "$(hostname)"),
            ("\"${HOME:-PW}\"/'$PW'/`cat PW`", "$HOME, $(cat …)"),
            ("JAVA_OPTS", "JAVA_OPTS"),
        ];
        check(Sensitive::expansions, &cases);
    }

    #[test]
    fn a_build_step_keeps_only_paths() {
        let cases = [
            ("RUN |1 KEY=PW /bin/sh -c make # buildkit", "RUN …"),
            ("|1 KEY=PW /bin/sh -c make", "RUN …"),
            ("/bin/sh -c #(nop) COPY dir:12ab in /app ", "COPY dir:12ab in /app"),
            ("ADD https://ci:PW@repo.test/a.jar /app # buildkit", "ADD https://repo.test/a.jar /app"),
            ("jib-maven-plugin:3.4.0", "jib-maven-plugin:3.4.0"),
        ];
        check(Sensitive::build_step, &cases);
    }
}
