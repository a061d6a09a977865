//! Recognizes the output of a test run.

/// What Surefire and Gradle print when a test fails, and frames that only a test has.
const MARKS: [&str; 10] = [
    "<<< ERROR!",
    "<<< FAILURE!",
    "maven-surefire-plugin:",
    "maven-failsafe-plugin:",
    "org.apache.maven.surefire.",
    "org.gradle.api.internal.tasks.testing.",
    "There were failing tests",
    ":test FAILED",
    "org.junit.",
    "org.testng.",
];

pub fn is_of_a_test_run(line: &str) -> bool {
    MARKS.iter().any(|mark| line.contains(mark))
}
