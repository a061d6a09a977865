//! Follows the references in a method's code.

use super::{Edge, Search};
use crate::classfile::{Dispatch, Flags, Guards, Usage};
use crate::facts::{Reference, Shape, Use, Used};
use crate::link::reach::entries::is_annotated;
use crate::link::reach::likelihood::{Likelihood, Reached};
use crate::link::reach::marks::{SeenId, Stage};
use crate::model::LoaderId;
use crate::resolve::find_class;
use crate::world::Item;

impl Search<'_> {
    #[inline]
    pub(super) fn follow(&mut self, id: SeenId, item: Item, class: &Shape, one: Use, edge: Edge) {
        match one.used() {
            Used::Reference(reference) => {
                let loader = self.world.loader_of(item);
                if !self.followed.is_settled(loader, reference, edge.reached)
                    && let Some(reached) = self.follow_in_code(item, reference, one.guards(), edge)
                {
                    self.followed.settle(loader, reference, reached);
                }
            }
            Used::OwnMethod { method, is_virtual } => {
                let edge = edge.behind(one.guards());
                let may_be_overridden = is_virtual && !class.flags.intersects(Flags::FINAL);
                let is_open = class.is_interface() || class.flags.intersects(Flags::ABSTRACT);
                self.offer_by_id(
                    id,
                    Stage::Runs(method),
                    if is_virtual && is_open { edge.at_most(Likelihood::Called) } else { edge },
                );
                if may_be_overridden {
                    self.call(id, class.members[method.index()].signature, edge);
                }
            }
        }
    }

    /// Follows one reference. Returns how surely all its targets are now reached, unless they depend on the caller.
    fn follow_in_code(&mut self, user: Item, reference: Reference, guards: Guards, edge: Edge) -> Option<Reached> {
        match reference.usage() {
            usage if usage.is_linked() && usage != Usage::Literal => {
                return Some(self.follow_link(self.world.loader_of(user), reference, guards, edge));
            }
            // A name in a string may as well be a default that nothing uses, or a key.
            Usage::Named | Usage::Imported => {
                self.follow_name(user, reference, guards, edge.at_most(Likelihood::Gated))
            }
            _ => self.follow_name(user, reference, guards, edge),
        }
        None
    }

    /// Follows a reference that the JVM links. Returns the least sure of the marks that it offers.
    fn follow_link(&mut self, loader: LoaderId, reference: Reference, guards: Guards, edge: Edge) -> Reached {
        let (world, usage, guarded) = (self.world, reference.usage(), edge.behind(guards));
        let owner = find_class(world, loader, reference.owner()).filter(|owner| !world.roots[owner.root].in_jdk);
        let Some(owner) = owner else {
            self.enter_jdk_providers(reference.owner(), edge);
            return Reached::new(Likelihood::Certain, false);
        };
        match usage {
            Usage::Type | Usage::Lambda => self.note_cast(owner, guarded),
            Usage::New => self.offer(owner, Stage::Instantiated, guarded),
            Usage::Field { is_static: true, .. } | Usage::Call { .. }
                if let Some((declarer, member)) = self.linker.resolve(loader, reference).member =>
            {
                if declarer != owner {
                    self.offer(owner, Stage::Loaded, guarded);
                }
                match usage {
                    Usage::Call { dispatch: Dispatch::Virtual, .. } => {
                        return self.call_virtual(owner, declarer, member, guards, edge);
                    }
                    Usage::Call { .. } => self.offer(declarer, Stage::Runs(member), guarded),
                    _ => self.offer(declarer, Stage::Initialized, guarded),
                }
            }
            _ => self.offer(owner, Stage::Loaded, guarded),
        }
        guarded.reached
    }

    /// Follows a class that is named for reflection: by a literal, a string or an annotation.
    pub(super) fn follow_name(&mut self, user: Item, reference: Reference, guards: Guards, edge: Edge) {
        let (world, usage, name, guarded) = (self.world, reference.usage(), reference.owner(), edge.behind(guards));
        if matches!(usage, Usage::Literal | Usage::ForName | Usage::Named | Usage::Imported) {
            self.enter_providers(name, guarded);
        }
        // Reflection mostly uses the context class loader.
        let by_context = || find_class(world, self.initiator, name).filter(|_| !usage.is_linked());
        let Some(owner) = find_class(world, world.loader_of(user), name).or_else(by_context) else { return };
        if world.roots[owner.root].in_jdk {
            return;
        }
        match usage {
            Usage::Probe => self.offer(owner, Stage::Loaded, guarded),
            Usage::Literal | Usage::ForName | Usage::Named | Usage::Imported => {
                let first = if usage == Usage::ForName { Stage::Initialized } else { Stage::Loaded };
                if matches!(usage, Usage::Literal | Usage::ForName) {
                    self.offer(owner, first, guarded);
                }
                // A launcher runs another program by the name of its main class.
                if matches!(usage, Usage::ForName | Usage::Named) && self.is_of_the_program(user) {
                    self.enter_main(owner, guarded.at_most(Likelihood::Reflected));
                }
                // A class names itself to get a logger or a resource.
                if owner != user || is_annotated(world, owner) {
                    self.offer(owner, Stage::Reflected, guarded.at_most(Likelihood::Reflected));
                }
            }
            Usage::Annotation => self.offer(owner, Stage::Reflected, edge.at_most(Likelihood::Reflected)),
            Usage::Nested if is_annotated(world, owner) => self.offer(owner, Stage::Reflected, edge),
            _ => {}
        }
    }
}
