//! Whether the launcher would get as far as `main`.

use crate::classfile::Flags;
use crate::facts::{ClassName, Member, Shape, Signature};
use crate::link::Linker;
use crate::model::{APP, MainClass, Name};
use crate::resolve::{Failure, Outcome, Walk, load, walk};
use crate::world::{Item, World};

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)";

#[derive(Debug, Clone)]
pub struct Launch {
    pub main: MainClass,
    pub walk: Walk,
    pub verdict: Result<MainMethod, LaunchFailure>,
}

/// What the launcher calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MainMethod {
    /// `public static void main(String[])`.
    Classic,
    Relaxed {
        is_static: bool,
        takes_arguments: bool,
    },
    /// A supertype that we cannot read may have one.
    Inherited,
    JavaFx,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LaunchFailure {
    pub class: ClassName,
    pub kind: LaunchFailureKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LaunchFailureKind {
    NotFound,
    Unloadable(Box<Failure>),
    /// A public method's signature names this class, which does not load.
    MissingSignatureType(ClassName),
    NoMain,
    NoConstructor,
    NotStatic,
    NotVoid,
}

pub fn launches(world: &World) -> Vec<Launch> {
    let launch = |main: &MainClass| {
        let walk = walk(world, main.loader, &Name::class(&main.class));
        let verdict = match &walk.outcome {
            Outcome::Found(item) => main_method(world, *item, main.loader <= APP),
            Outcome::Error(_, failure) => Err(LaunchFailureKind::Unloadable(failure.clone())),
            Outcome::NotFound | Outcome::Undecided => Err(LaunchFailureKind::NotFound),
        };
        let verdict = verdict.map_err(|kind| LaunchFailure { class: ClassName::of(&main.class), kind });
        Launch { main: main.clone(), walk, verdict }
    };
    world.spec.mains.iter().map(launch).collect()
}

fn main_method(world: &World, item: Item, by_the_jvm: bool) -> Result<MainMethod, LaunchFailureKind> {
    if let Some(missing) = missing_signature_type(world, item) {
        return Err(LaunchFailureKind::MissingSignatureType(ClassName::of(missing)));
    }
    let hierarchy = Linker::new(world).hierarchy;
    let named_main = |(owner, class): (Item, &Shape)| {
        let is_inherited =
            |member: &Member| owner == item || !class.is_interface() || !member.flags.intersects(Flags::STATIC);
        class.members.iter().copied().filter(|member| member.name() == "main").filter(is_inherited).collect::<Vec<_>>()
    };
    let mains: Vec<Member> = hierarchy.types(item).into_iter().flat_map(named_main).collect();
    let class = world.class(item).map_err(|_| LaunchFailureKind::NotFound)?;
    let is_relaxed =
        by_the_jvm && world.release().is_none_or(|release| release >= 25 || (release >= 21 && world.spec.preview));
    if is_relaxed {
        let usable = |wanted: &str| {
            mains.iter().find(|main| main.descriptor() == wanted && !main.flags.intersects(Flags::PRIVATE))
        };
        let Some(main) = usable(&format!("{WITH_ARGUMENTS}V")).or(usable("()V")) else {
            return if hierarchy.is_complete(item) {
                Err(LaunchFailureKind::NoMain)
            } else {
                Ok(MainMethod::Inherited)
            };
        };
        let is_static = main.flags.intersects(Flags::STATIC);
        let can_be_made =
            class.member(Signature::of("<init>", "()V")).is_some_and(|found| !found.flags.intersects(Flags::PRIVATE));
        let method = MainMethod::Relaxed { is_static, takes_arguments: main.descriptor() != "()V" };
        return if is_static || can_be_made { Ok(method) } else { Err(LaunchFailureKind::NoConstructor) };
    }
    let is_bare = |main: &Member| main.descriptor() == "()V" && main.flags.intersects(Flags::STATIC);
    let takes_arguments = |main: &Member| main.descriptor().starts_with(WITH_ARGUMENTS);
    if !by_the_jvm && world.spec.takes_bare_main && !mains.iter().any(takes_arguments) && mains.iter().any(is_bare) {
        return Ok(MainMethod::Relaxed { is_static: true, takes_arguments: false });
    }
    match mains.iter().find(|main| takes_arguments(main) && (main.flags.intersects(Flags::PUBLIC) || !by_the_jvm)) {
        None if class.superclass == Some(ClassName::of("javafx/application/Application")) => Ok(MainMethod::JavaFx),
        None => Err(LaunchFailureKind::NoMain),
        Some(main) if !main.flags.intersects(Flags::STATIC) => Err(LaunchFailureKind::NotStatic),
        Some(main) if !main.descriptor().ends_with('V') => Err(LaunchFailureKind::NotVoid),
        Some(_) => Ok(MainMethod::Classic),
    }
}

/// Reflecting on the class loads every type in the signatures of its public methods.
fn missing_signature_type(world: &World, item: Item) -> Option<&str> {
    let is_reflected =
        |member: &&Member| member.is_method() && !member.is_constructor() && member.flags.intersects(Flags::PUBLIC);
    let methods = world.class(item).ok()?.members.iter().filter(is_reflected);
    let mut named = methods.flat_map(|method| method.signature.classes()).map(|name| name.as_str());
    named.find(|name| !world.spec.may_be_provided(name) && load(world, world.loader_of(item), name).loaded().is_none())
}
