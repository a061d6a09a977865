pub enum Start {
    Target(Box<crate::setup::Request>),
    Lessons,
    Lesson(std::sync::Arc<crate::lesson::Lesson>),
}
pub struct Settings {
    pub ascii: bool,
    pub colour: bool,
    pub animation: bool,
    pub from: Option<String>,
    pub wishes: crate::world::Suppositions,
}
pub fn run(_: Start, _: Settings) -> Result<(), String> {
    Ok(())
}
