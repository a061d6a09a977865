//! Programs that turn text into text. `None` is a form that is not evaluated.

use super::expansion::unescape;
use super::patterns::posix_regex;
use super::unknown::{is_known, is_open};
use super::utilities::Output;
use regex_lite::Regex;

pub fn echo(words: &[&str]) -> Option<String> {
    let (words, end) = words.strip_prefix(&["-n"]).map_or((words, "\n"), |words| (words, ""));
    let is_option = |word: &&str| {
        word.len() > 1 && word.strip_prefix('-').is_some_and(|flags| flags.chars().all(|flag| "neE".contains(flag)))
    };
    // Shells differ on options and backslashes.
    let text = words.join(" ");
    (!words.first().is_some_and(is_option) && !text.contains('\\')).then(|| text + end)
}

/// No less than the length of what `printf` prints.
pub fn printf_size(words: &[String]) -> usize {
    words.iter().take(2).map(String::len).sum::<usize>() * words.len()
}

pub fn printf(words: &[String]) -> Option<String> {
    let words = if words.first()? == "--" { &words[1..] } else { words };
    let (format, mut values) =
        words.split_first().filter(|(format, _)| is_known(format) && !format.starts_with('-'))?;
    let format = unescape(format)?;
    let pieces: Vec<&str> = format.split("%s").collect();
    if pieces.iter().any(|piece| piece.contains('%')) {
        return None;
    }
    let mut output = String::new();
    loop {
        output.push_str(pieces[0]);
        for piece in &pieces[1..] {
            output.push_str(values.split_off_first().map_or("", String::as_str));
            output.push_str(piece);
        }
        if values.is_empty() || pieces.len() == 1 {
            return Some(output);
        }
    }
}

pub fn dirname(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/').map(|(folder, _)| folder.trim_end_matches('/')) {
        Some(folder) if !folder.is_empty() => folder,
        _ if path.starts_with('/') => "/",
        _ => ".",
    }
}

pub fn basename<'a>(path: &'a str, suffix: &str) -> &'a str {
    match path.trim_end_matches('/').rsplit('/').next().unwrap_or_default() {
        "" if !path.is_empty() => "/",
        name => name.strip_suffix(suffix).filter(|rest| !rest.is_empty()).unwrap_or(name),
    }
}

pub fn expr(words: &[&str]) -> Option<Output> {
    let result = match words {
        [text, ":", expression] if is_known(text) && !expression.contains("\\|") => {
            let regex = posix_regex(&format!("^{}", expression.trim_start_matches('^')), false)?;
            let groups = regex.captures(text);
            let group =
                |number| groups.as_ref().and_then(|groups| groups.get(number)).map_or("", |found| found.as_str());
            if regex.captures_len() > 1 { group(1).to_owned() } else { group(0).chars().count().to_string() }
        }
        [left, "+", right] => left.parse::<i64>().ok()?.checked_add(right.parse().ok()?)?.to_string(),
        _ => return None,
    };
    Some((format!("{result}\n"), !result.is_empty() && result != "0"))
}

pub enum Filter {
    /// `tr`. With nothing to replace them, the characters are deleted.
    Translate {
        from: Vec<char>,
        to: Vec<char>,
        squeezes: bool,
    },
    /// `xargs`, running `echo` on all words or on each.
    Words {
        separator: &'static str,
    },
    /// `sed` with one `s` command.
    Substitute {
        regex: Regex,
        replacement: String,
        limit: usize,
        works_on_letters: bool,
    },
    Grep {
        regex: Regex,
        keeps_matches: bool,
        is_quiet: bool,
    },
    FirstLine,
    LastLine,
    /// `cut`, for one field, counted from 0.
    Field {
        delimiter: char,
        index: usize,
    },
    /// `paste -s`.
    Join {
        delimiter: char,
    },
}

impl Filter {
    /// With the files that it reads.
    pub fn parse<'a>(program: &str, words: &'a [&'a str]) -> Option<(Self, &'a [&'a str])> {
        if !words.iter().all(|word| is_known(word)) {
            return None;
        }
        let none: &[&str] = &[];
        Some(match (program, words) {
            ("tr", ["-d", from]) => (Self::Translate { from: letters(from)?, to: Vec::new(), squeezes: false }, none),
            ("tr", ["-s", from, to] | [from, to]) if !from.starts_with('-') && !to.is_empty() => {
                (Self::Translate { from: letters(from)?, to: letters(to)?, squeezes: words.len() == 3 }, none)
            }
            ("xargs", [] | ["echo"]) => (Self::Words { separator: " " }, none),
            ("xargs", ["-n1"] | ["-n", "1"]) => (Self::Words { separator: "\n" }, none),
            ("sed", ["-E" | "-r", script, files @ ..]) => (substitution(script, true)?, files),
            ("sed", ["-e", script, files @ ..] | [script, files @ ..]) => (substitution(script, false)?, files),
            ("grep" | "egrep", _) => {
                let (options, rest) = words.split_at(words.iter().take_while(|word| word.starts_with('-')).count());
                let flags: String = options.iter().map(|option| &option[1..]).collect();
                let (expression, files) =
                    rest.split_first().filter(|_| flags.chars().all(|flag| "vqEe".contains(flag)))?;
                let regex = posix_regex(expression, program == "egrep" || flags.contains('E'))?;
                (Self::Grep { regex, keeps_matches: !flags.contains('v'), is_quiet: flags.contains('q') }, files)
            }
            ("head", ["-1" | "-n1", files @ ..] | ["-n", "1", files @ ..]) => (Self::FirstLine, files),
            ("tail", ["-1" | "-n1", files @ ..] | ["-n", "1", files @ ..]) => (Self::LastLine, files),
            ("cut", _) => {
                let options = words.concat();
                let (delimiter, field) = options.strip_prefix("-d")?.split_once("-f")?;
                (
                    Self::Field {
                        delimiter: delimiter.parse().ok()?,
                        index: field.parse::<usize>().ok()?.checked_sub(1)?,
                    },
                    none,
                )
            }
            ("paste", _) => {
                let options = words.strip_suffix(&["-"]).unwrap_or(words).concat();
                let delimiter = options.strip_prefix("-sd").or(options.strip_prefix("-s-d"))?;
                (Self::Join { delimiter: delimiter.parse().ok()? }, none)
            }
            _ => return None,
        })
    }

    pub fn apply(&self, input: &str) -> Option<Output> {
        let lines = || input.split_terminator('\n');
        let ended = |line: &str| format!("{line}\n");
        let output = match self {
            Self::Translate { from, to, squeezes } => {
                let translate = |letter| match from.iter().rposition(|&known| known == letter) {
                    Some(at) => to.get(at).or(to.last()).copied(),
                    None => Some(letter),
                };
                let mut output: Vec<char> = input.chars().filter_map(translate).collect();
                output.dedup_by(|next, last| *squeezes && next == last && to.contains(next));
                output.into_iter().collect()
            }
            Self::Words { separator } => ended(&xargs_words(input)?.join(separator)),
            Self::Substitute { regex, replacement, limit, works_on_letters }
                if is_known(input) || (*works_on_letters && !lines().any(is_open)) =>
            {
                let substitute = |line: &str| {
                    let (text, end) = line.strip_suffix('\n').map_or((line, ""), |text| (text, "\n"));
                    regex.replacen(text, *limit, replacement).into_owned() + end
                };
                input.split_inclusive('\n').map(substitute).collect()
            }
            _ if !is_known(input) => return None,
            Self::Substitute { .. } => return None,
            Self::Grep { regex, keeps_matches, is_quiet } => {
                let kept: String = lines().filter(|line| regex.is_match(line) == *keeps_matches).map(ended).collect();
                let has_lines = !kept.is_empty();
                return Some((if *is_quiet { String::new() } else { kept }, has_lines));
            }
            Self::FirstLine => input.split_inclusive('\n').next().unwrap_or_default().to_owned(),
            Self::LastLine => input.split_inclusive('\n').next_back().unwrap_or_default().to_owned(),
            Self::Field { delimiter, index } => {
                let field = |line: &str| match line.contains(*delimiter) {
                    true => ended(line.split(*delimiter).nth(*index).unwrap_or_default()),
                    false => ended(line),
                };
                lines().map(field).collect()
            }
            Self::Join { delimiter } => ended(&lines().collect::<Vec<_>>().join(&delimiter.to_string())),
        };
        Some((output, true))
    }
}

/// A set of `tr` that has no range and no class.
fn letters(set: &str) -> Option<Vec<char>> {
    let has_range = set.len() > 1 && set.contains(['-', '[']);
    Some(unescape(set).filter(|set| set.is_ascii() && !has_range)?.chars().collect())
}

/// Quotes group within a line, and a backslash escapes outside them.
fn xargs_words(input: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = input.chars();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\n', Some(_)) => return None,
            (' ' | '\t' | '\n', None) => words.extend(word.take()),
            ('"' | '\'', None) => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            _ if quote == Some(letter) => quote = None,
            ('\\', None) => word.get_or_insert_default().extend(letters.next()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    (quote.is_none() && !words.iter().any(|word| ["-n", "-e", "-E"].contains(&word.as_str()))).then_some(words)
}

/// `s/expression/replacement/` or `…/g`.
fn substitution(script: &str, is_extended: bool) -> Option<Filter> {
    let command = script.trim().trim_end_matches(';').strip_prefix('s')?;
    let delimiter = command.chars().next()?;
    let [_, expression, written, flags] = command.split(delimiter).collect::<Vec<_>>()[..] else { return None };
    let limit = match flags {
        "" => 1,
        "g" => 0,
        _ => return None,
    };
    let mut replacement = String::new();
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        match (letter, (letter == '\\').then(|| letters.next())) {
            ('&', _) => replacement.push_str("${0}"),
            ('$', _) => replacement.push_str("$$"),
            (_, None) => replacement.push(letter),
            (_, Some(Some(group @ '1'..='9'))) => replacement += &format!("${{{group}}}"),
            (_, Some(Some(escaped @ ('\\' | '&')))) => replacement.push(escaped),
            _ => return None,
        }
    }
    // POSIX takes the longest alternative, and `regex_lite` the first.
    let regex = posix_regex(expression, is_extended).filter(|_| !expression.contains('|') && !expression.is_empty())?;
    let works_on_letters =
        limit == 0 && expression.starts_with('[') && expression.ends_with(']') && written.ends_with('&');
    Some(Filter::Substitute { regex, replacement, limit, works_on_letters })
}
