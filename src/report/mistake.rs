//! Unused: the messages are now beside `LessonError` and `ScenarioError`.
