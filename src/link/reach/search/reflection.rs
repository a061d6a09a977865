//! Follows what frameworks instantiate and call by reflection, going by annotations, service files and casts.

use super::{Edge, Search};
use crate::classfile::{Flags, Guards, Usage};
use crate::facts::{ClassName, Shape, Signature, Use};
use crate::link::configuration::conditions_hold;
use crate::link::links::Links;
use crate::link::reach::entries::part_of_the_jdk;
use crate::link::reach::likelihood::{Likelihood, Reached};
use crate::link::reach::marks::Stage;
use crate::model::packages::is_same_project;
use crate::resolve::find_class;
use crate::world::Item;
use std::sync::LazyLock;

impl Search<'_> {
    /// Acts as a framework would: instantiates the class, calls its annotated methods, and instantiates their types.
    pub(super) fn reflect(&mut self, item: Item, class: &Shape, edge: Edge) {
        let code = self.world.code(item);
        let edge = gated_by(code.uses_of_class(), edge);
        for reference in code.uses_of_class().iter().filter_map(|one| one.reference()) {
            self.follow_name(item, reference, Guards::default(), edge);
        }
        let is_concrete = !class.flags.intersects(Flags::ABSTRACT);
        self.offer(item, if is_concrete { Stage::Instantiated } else { Stage::Loaded }, edge);
        class.superclass.into_iter().for_each(|name| self.offer_named(item, name, Stage::Reflected, edge));
        for (id, member) in class.numbered_members() {
            let uses = code.uses_of(id);
            let is_annotated =
                uses.first().and_then(|one| one.reference()).is_some_and(|first| first.usage() == Usage::Annotation);
            if is_annotated && conditions_hold(self.world, item, uses) {
                let edge = gated_by(uses, edge);
                self.offer(item, Stage::Runs(id), edge);
                member.signature.classes().for_each(|needed| self.offer_named(item, needed, Stage::Reflected, edge));
            } else if member.is_constructor() && is_concrete {
                self.offer(item, Stage::Runs(id), edge);
            }
        }
        if self.is_of_the_program(item) {
            self.enter_main(item, edge);
        }
    }

    /// True for a class of a main class's jar or project, and for any class if no main class is known. Many libraries
    /// have a `main` of their own, which no application runs.
    pub(super) fn is_of_the_program(&self, class: Item) -> bool {
        let world = self.world;
        let is_with =
            |main: &Item| main.root == class.root || is_same_project(world.class_name(*main), world.class_name(class));
        self.mains.is_empty() || self.mains.iter().any(is_with)
    }

    pub(super) fn enter_main(&mut self, item: Item, edge: Edge) {
        static MAIN: LazyLock<Signature> = LazyLock::new(|| Signature::of("main", "([Ljava/lang/String;)V"));
        if let Some(main) = self.world.class(item).ok().and_then(|class| class.member_id(*MAIN)) {
            self.offer(item, Stage::Runs(main), edge);
        }
    }

    /// Follows the annotations on an object's fields: injection instantiates the classes that they name.
    pub(super) fn inject_fields(&mut self, item: Item, edge: Edge) {
        let (world, code) = (self.world, self.world.code(item));
        let members = world.class(item).into_iter().flat_map(Shape::numbered_members);
        for (field, _) in members.filter(|(id, member)| !member.is_method() && !code.uses_of(*id).is_empty()) {
            self.offer(item, Stage::Runs(field), edge);
        }
    }

    pub(super) fn enter_providers(&mut self, service: ClassName, edge: Edge) {
        let edge = edge.at_most(Likelihood::Reflected);
        if let Some(providers) = self.providers.get(&service)
            && self.services_asked.insert((service, edge.reached.likelihood))
        {
            for &provider in providers {
                self.offer(provider, Stage::Reflected, edge);
                self.call_factory_methods(provider, edge);
            }
        }
    }

    /// Enters all providers for the part of the JDK that `used` is in, since the JDK's own lookups are not followed.
    pub(super) fn enter_jdk_providers(&mut self, used: ClassName, edge: Edge) {
        let providers = part_of_the_jdk(used).and_then(|part| self.for_the_jdk.remove(part));
        let reached = Reached::new(edge.reached.likelihood, edge.reached.is_guessed).at_most(Likelihood::Gated);
        for provider in providers.into_iter().flatten() {
            self.offer(provider, Stage::Reflected, Edge { reached, ..edge });
        }
    }

    /// Enters the public methods of a provider that has only static ones, since it can be used in no other way.
    fn call_factory_methods(&mut self, item: Item, edge: Edge) {
        let Ok(class) = self.world.class(item) else { return };
        let methods = || class.numbered_members().filter(|(_, member)| member.is_method() && !member.is_constructor());
        if class.supertypes().count() == 1 && methods().all(|(_, method)| method.flags.intersects(Flags::STATIC)) {
            for (id, _) in methods().filter(|(_, method)| method.flags.intersects(Flags::PUBLIC)) {
                self.offer(item, Stage::Runs(id), edge);
            }
        }
    }

    pub(super) fn note_cast(&mut self, to: Item, edge: Edge) {
        let id = self.marks.intern(self.world, to);
        self.offer_by_id(id, Stage::Loaded, edge);
        let is_abstract = || self.world.class(to).is_ok_and(|class| class.flags.intersects(Flags::ABSTRACT));
        if edge.reached.likelihood <= Likelihood::Reflected
            && !edge.reached.is_guessed
            && is_abstract()
            && self.cast_to.insert(id)
        {
            self.casts.push((id, edge));
        }
    }

    /// Assumes an instance for each type that is cast to but never instantiated: reflection must create it from a
    /// name that is not visible. Applies only if there are few subtypes, preferring those in the type's own jar.
    pub(super) fn assume_instances(&mut self, links: &Links) {
        const MAX_CANDIDATES: usize = 3;
        let world = self.world;
        for (id, edge) in std::mem::take(&mut self.casts)
            .into_iter()
            .filter(|&(id, _)| self.dispatcher.first_instance(id).is_none())
            .collect::<Vec<_>>()
        {
            let wanted = self.marks.item(id);
            let subtypes =
                links.with_subtypes(world, world.class(wanted).map(|class| class.name).into_iter().collect());
            let is_candidate =
                |class: &Item| world.class(*class).is_ok_and(|class| !class.flags.intersects(Flags::ABSTRACT));
            let mut candidates: Vec<Item> = subtypes
                .into_iter()
                .filter_map(|name| find_class(world, world.loader_of(wanted), name))
                .filter(is_candidate)
                .collect();
            if candidates.iter().any(|class| class.root == wanted.root) {
                candidates.retain(|class| class.root == wanted.root);
            }
            candidates.sort_unstable();
            if candidates.len() <= MAX_CANDIDATES {
                candidates
                    .into_iter()
                    .for_each(|class| self.offer(class, Stage::Reflected, edge.at_most(Likelihood::Gated)));
            }
        }
    }
}

/// Weakens the edge if an annotation among `uses` makes its class or method depend on a setting.
fn gated_by(uses: &[Use], edge: Edge) -> Edge {
    let is_gate = |one: &Use| {
        one.guards().intersects(Guards::GATE)
            && one.reference().is_some_and(|reference| reference.usage() == Usage::Annotation)
    };
    if uses.iter().any(is_gate) { edge.at_most(Likelihood::Gated) } else { edge }
}
