//! What goes wrong, where only a log shows it.

use super::wording::{class, class_in_root};
use crate::analysis::diagnosis::{Diagnosis, Logged, Unsettled};
use crate::model::name::dotted;
use crate::world::World;

pub fn symptom(world: &World, diagnosis: &Diagnosis, logged: &Logged) -> String {
    let name = &diagnosis.name;
    match logged {
        Logged::InitializerFailedEarlier => {
            format!("{name} was found, and its static initializer failed earlier. The files show no reason why")
        }
        Logged::InitializerThrew(None) => {
            "The class was found and loaded, and then its static initializer threw".into()
        }
        Logged::InitializerThrew(Some(thrown)) => {
            format!("{name} was found and loaded, and then its static initializer threw {thrown}")
        }
        Logged::ImpossibleCast { object } => {
            format!(
                "A {} is no {} in any loader. This error does not come from the class path",
                dotted(object.as_str()),
                name
            )
        }
        Logged::NotASubtype { class, expected } => {
            format!(
                "{} is no subtype of {}, as the code that uses it expects",
                class_in_root(world, *class),
                dotted(expected.as_str())
            )
        }
        Logged::DefinedAgain { class: item, by } => format!(
            "{} is the only copy, and a second loader defined it again: {}. \
             Two loaders make two classes of one name, even from one file",
            class_in_root(world, *item),
            by.as_deref().unwrap_or("one that the application made"),
        ),
        Logged::NotReproduced(Some(item)) => format!(
            "The files rule that error out: here {} comes from {}, and has what the error misses",
            class(world, *item),
            world.label(*item)
        ),
        Logged::NotReproduced(None) => "The files rule that error out: what it misses is here".into(),
        Logged::Unsettled { present, why } => {
            let is_told =
                matches!(why, Unsettled::NoLoadingError | Unsettled::OtherJar { .. } | Unsettled::UnrelatedTypes(_));
            let here = present
                .filter(|_| !is_told)
                .map(|item| format!(". Here {} comes from {}", class(world, item), world.label(item)));
            unsettled(world, why) + &here.unwrap_or_default()
        }
    }
}

fn unsettled(world: &World, why: &Unsettled) -> String {
    const NO_CAUSE: &str = "The files show no cause";
    match why {
        Unsettled::NoLoadingError => "This is no class-loading error. These jars hold its frames".into(),
        Unsettled::CutShort => "The message is cut short, and what is left fits nothing that fails here".into(),
        Unsettled::UnknownLoader(loader) => format!("{NO_CAUSE}, and they do not tell what {loader} searches"),
        Unsettled::ForeignClass(class) => {
            format!("{NO_CAUSE}, and {} of the trace is in none of them", dotted(class.as_str()))
        }
        Unsettled::OtherJar { class: item, logged } => {
            format!(
                "{NO_CAUSE}, but the log has {} from {logged}, and here it comes from {}",
                class(world, *item),
                world.label(*item)
            )
        }
        Unsettled::OtherCopy(copy) => {
            format!(
                "{} would throw that. No loader that the files show picks it, \
                 but one that the application makes could",
                class_in_root(world, *copy)
            )
        }
        Unsettled::UnrelatedTypes([object, target]) => format!(
            "{} does not extend {}. The cast may be a bug, or may hold with other versions of the two",
            class_in_root(world, *object),
            class_in_root(world, *target)
        ),
        Unsettled::Deserialized => "Deserialization left a stand-in in that field, \
                                    as it does when a class of the object is missing or different where it is read"
            .into(),
        Unsettled::Candidates(copies) => format!(
            "The class loaders of this target are not known, so {} may have been loaded from any of {}",
            crate::model::name::dotted(world.class_name(copies[0])),
            super::some_of(copies.iter().map(|&copy| world.label(copy)), 5)
        ),
        Unsettled::Unseen => format!("{NO_CAUSE}, but not all that this JVM loads from could be read"),
        Unsettled::NoSign => format!("{NO_CAUSE}, and cannot rule it out"),
    }
}
