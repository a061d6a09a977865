//! What frameworks make and call by reflection, as far as annotations, lists and casts tell.

use super::{Search, Step};
use crate::classfile::{Flags, Guards, Usage};
use crate::facts::{ClassName, Shape, Use};
use crate::link::configuration::conditions_hold;
use crate::link::links::Links;
use crate::link::reach::entries::part_of_the_jdk;
use crate::link::reach::likelihood::{Likelihood, Reached};
use crate::link::reach::marks::Stage;
use crate::resolve::find_class;
use crate::world::Item;

impl Search<'_> {
    /// A framework makes the class, calls what is annotated, and makes what that needs.
    pub(super) fn reflect(&mut self, item: Item, class: &Shape, step: Step) {
        let code = self.world.code(item);
        let step = gated_by(code.uses_of_class(), step);
        for reference in code.uses_of_class().iter().filter_map(|one| one.reference()) {
            self.follow_name(item, reference, Guards::default(), step);
        }
        let is_concrete = !class.flags.has(Flags::ABSTRACT);
        self.offer(item, if is_concrete { Stage::Instantiated } else { Stage::Loaded }, step);
        class.superclass.into_iter().for_each(|name| self.offer_named(item, name, Stage::Reflected, step));
        for (id, member) in class.numbered_members() {
            let uses = code.uses_of(id);
            let is_annotated =
                uses.first().and_then(|one| one.reference()).is_some_and(|first| first.usage() == Usage::Annotation);
            if is_annotated && conditions_hold(self.world, item, uses) {
                let step = gated_by(uses, step);
                self.offer(item, Stage::Runs(id), step);
                member.signature.classes().for_each(|needed| self.offer_named(item, needed, Stage::Reflected, step));
            } else if (member.is_constructor() && is_concrete)
                || (member.flags.has(Flags::STATIC) && member.name() == "main")
            {
                self.offer(item, Stage::Runs(id), step);
            }
        }
    }

    /// A framework that fills an object's fields makes the classes that their annotations name.
    pub(super) fn inject_fields(&mut self, item: Item, step: Step) {
        let (world, code) = (self.world, self.world.code(item));
        let members = world.class(item).into_iter().flat_map(Shape::numbered_members);
        for (field, _) in members.filter(|(id, member)| !member.is_method() && !code.uses_of(*id).is_empty()) {
            self.offer(item, Stage::Runs(field), step);
        }
    }

    pub(super) fn ask_for_service(&mut self, service: ClassName, step: Step) {
        let step = step.at_most(Likelihood::Reflected);
        if let Some(providers) = self.providers.get(&service)
            && self.services_asked.insert((service, step.reached.likelihood))
        {
            for &provider in providers {
                self.offer(provider, Stage::Reflected, step);
                self.call_factory_methods(provider, step);
            }
        }
    }

    /// Which of its services the JDK asks for is not followed.
    pub(super) fn let_the_jdk_ask(&mut self, used: ClassName, step: Step) {
        let providers = part_of_the_jdk(used).and_then(|part| self.for_the_jdk.remove(part));
        let reached = Reached::new(step.reached.likelihood, step.reached.is_guessed).at_most(Likelihood::Gated);
        for provider in providers.into_iter().flatten() {
            self.offer(provider, Stage::Reflected, Step { reached, ..step });
        }
    }

    /// A class whose methods are all static is of use to whoever names it only through them.
    fn call_factory_methods(&mut self, item: Item, step: Step) {
        let Ok(class) = self.world.class(item) else { return };
        let methods = || class.numbered_members().filter(|(_, member)| member.is_method() && !member.is_constructor());
        if class.supertypes().count() == 1 && methods().all(|(_, method)| method.flags.has(Flags::STATIC)) {
            for (id, _) in methods().filter(|(_, method)| method.flags.has(Flags::PUBLIC)) {
                self.offer(item, Stage::Runs(id), step);
            }
        }
    }

    pub(super) fn note_cast(&mut self, to: Item, step: Step) {
        let id = self.marks.meet(self.world, to);
        self.offer_met(id, Stage::Loaded, step);
        let is_abstract = || self.world.class(to).is_ok_and(|class| class.flags.has(Flags::ABSTRACT));
        if step.reached.likelihood <= Likelihood::Reflected
            && !step.reached.is_guessed
            && is_abstract()
            && self.cast_to.insert(id)
        {
            self.casts.push((id, step));
        }
    }

    /// Code casts to a type that nothing is seen to make, so reflection makes it from a name that we cannot
    /// read. Where there are only a few classes to choose from, it is one of those, and of the type's own jar first.
    pub(super) fn suppose_instances(&mut self, links: &Links) {
        const MOST_CANDIDATES: usize = 3;
        let world = self.world;
        for (id, step) in std::mem::take(&mut self.casts)
            .into_iter()
            .filter(|&(id, _)| self.dispatcher.first_instance(id).is_none())
            .collect::<Vec<_>>()
        {
            let wanted = self.marks.item(id);
            let subtypes =
                links.with_subtypes(world, world.class(wanted).map(|class| class.name).into_iter().collect());
            let is_candidate = |class: &Item| world.class(*class).is_ok_and(|class| !class.flags.has(Flags::ABSTRACT));
            let mut candidates: Vec<Item> = subtypes
                .into_iter()
                .filter_map(|name| find_class(world, world.loader_of(wanted), name))
                .filter(is_candidate)
                .collect();
            if candidates.iter().any(|class| class.root == wanted.root) {
                candidates.retain(|class| class.root == wanted.root);
            }
            candidates.sort_unstable();
            if candidates.len() <= MOST_CANDIDATES {
                candidates
                    .into_iter()
                    .for_each(|class| self.offer(class, Stage::Reflected, step.at_most(Likelihood::Gated)));
            }
        }
    }
}

/// An annotation may switch its class or method on by a setting.
fn gated_by(uses: &[Use], step: Step) -> Step {
    let is_gate = |one: &Use| {
        one.guards().has(Guards::GATE)
            && one.reference().is_some_and(|reference| reference.usage() == Usage::Annotation)
    };
    if uses.iter().any(is_gate) { step.at_most(Likelihood::Gated) } else { step }
}
