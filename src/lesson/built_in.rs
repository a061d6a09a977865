//! The lessons and the demo that are compiled into the binary.

use super::InMemoryTarget;
use super::format::LessonFile;
use crate::setup::Request;

macro_rules! lessons {
    ($($number:literal $name:literal,)*) => {
        /// Each lesson's name and text, in the order of their numbers.
        const BUILT_IN: &[(&str, &str)] =
            &[$(($name, include_str!(concat!("../../assets/lessons/", $number, "-", $name, ".toml"))),)*];
    };
}

lessons! {
    "00" "basics",
    "01" "launch",
    "02" "parent-first",
    "03" "cache",
    "04" "fake-system",
    "05" "order",
    "06" "own-loader",
    "07" "references",
    "08" "namespaces",
    "09" "context-loader",
    "10" "tomcat",
    "11" "child-first",
    "12" "modules",
    "13" "jar-hell",
    "14" "bootstrap",
    "15" "family",
    "16" "find-class",
    "17" "reloading",
    "18" "transformers",
    "19" "mixed-loaders",
    "20" "native-launcher",
    "21" "initialization",
    "22" "native-lookup",
    "23" "inside-tomcat",
    "24" "write-a-loader",
    "25" "graphs",
}

/// The name of the lesson that is nothing but a sandbox. It has no number.
pub const SANDBOX: &str = "sandbox";

/// The text of a built-in lesson, given its name or number.
pub fn text_of(lesson: &str) -> Option<&'static str> {
    if lesson.eq_ignore_ascii_case(SANDBOX) {
        return Some(include_str!("../../assets/lessons/sandbox.toml"));
    }
    let number = lesson.parse::<usize>().ok();
    let is_it = |(at, (name, _)): &(usize, &(&str, &str))| number == Some(*at) || name.eq_ignore_ascii_case(lesson);
    BUILT_IN.iter().enumerate().find(is_it).map(|(_, (_, text))| *text)
}

/// Each lesson's name and title. The first is lesson 0.
pub fn titles() -> impl Iterator<Item = (&'static str, String)> {
    BUILT_IN.iter().map(|&(name, text)| (name, title_in(text)))
}

pub(super) fn title_in(built_in: &str) -> String {
    toml::from_str::<LessonFile>(built_in).expect("built-in lessons are valid").title
}

pub fn demo() -> Request {
    let example =
        InMemoryTarget::new(include_str!("../../assets/demo.txt"), 17, "java -cp shop.jar:lib/* com.example.shop.Main");
    let request = example.expect("the demo is a valid scenario").request().expect("there is a model of Java 17");
    let story = "This shop compiles and starts, and then crashes at checkout. Its lib folder has two versions of \
                 money.jar, and the old one comes first. Press Enter to see the cause, t to try the fix, and u to undo.";
    Request { story: Some(story), ..request }
}
