//! Where each thing that a method uses leads.

use super::{Search, Step};
use crate::classfile::{Dispatch, Flags, Guards, Usage};
use crate::facts::{Reference, Shape, Use, Used};
use crate::link::reach::entries::is_annotated;
use crate::link::reach::likelihood::Likelihood;
use crate::link::reach::marks::{ClassId, Stage};
use crate::resolve::find_class;
use crate::world::Item;

impl Search<'_> {
    #[inline]
    pub(super) fn follow(&mut self, id: ClassId, item: Item, class: &Shape, one: Use, step: Step) {
        match one.used() {
            // A name in a string may as well be a default that nothing uses, or a key.
            Used::Reference(reference) if matches!(reference.usage(), Usage::Named | Usage::Imported) => {
                self.follow_reference(item, reference, one.guards(), step.at_most(Likelihood::Gated));
            }
            Used::Reference(reference) => self.follow_reference(item, reference, one.guards(), step),
            Used::OwnMethod { method, is_virtual } => {
                let step = step.behind(one.guards());
                let may_be_overridden = is_virtual && !class.flags.has(Flags::FINAL);
                let is_open = class.is_interface() || class.flags.has(Flags::ABSTRACT);
                self.offer_met(
                    id,
                    Stage::Runs(method),
                    if is_virtual && is_open { step.at_most(Likelihood::Called) } else { step },
                );
                if may_be_overridden {
                    self.call(id, class.members[method as usize].signature, step);
                }
            }
        }
    }

    pub(super) fn follow_reference(&mut self, user: Item, reference: Reference, guards: Guards, step: Step) {
        let (world, usage, name) = (self.world, reference.usage(), reference.owner());
        let loader = world.loader_of(user);
        if matches!(usage, Usage::Literal | Usage::ForName | Usage::Named | Usage::Imported) {
            self.ask_for_service(name, step.behind(guards));
        }
        // Reflection mostly asks the context loader.
        let by_context = || find_class(world, self.asker, name).filter(|_| !usage.is_linked());
        let Some(owner) = find_class(world, loader, name).or_else(by_context) else { return };
        if world.roots[owner.root].in_jdk {
            return;
        }
        let guarded = step.behind(guards);
        match usage {
            Usage::Type => self.note_cast(owner, guarded),
            Usage::Catch | Usage::Field { is_static: false } | Usage::Probe => {
                self.offer(owner, Stage::Loaded, guarded)
            }
            Usage::New => self.offer(owner, Stage::Instantiated, guarded),
            Usage::Literal | Usage::ForName | Usage::Named | Usage::Imported => {
                let first = if usage == Usage::ForName { Stage::Initialized } else { Stage::Loaded };
                if matches!(usage, Usage::Literal | Usage::ForName) {
                    self.offer(owner, first, guarded);
                }
                // A class names itself to get a logger or a resource.
                if owner != user || is_annotated(world, owner) {
                    self.offer(owner, Stage::Reflected, guarded.at_most(Likelihood::Reflected));
                }
            }
            Usage::Annotation => self.offer(owner, Stage::Reflected, step.at_most(Likelihood::Reflected)),
            Usage::Nested if is_annotated(world, owner) => self.offer(owner, Stage::Reflected, step),
            Usage::Nested | Usage::Condition => {}
            Usage::Field { is_static: true } | Usage::Call { .. } => {
                let Some((declarer, member)) = self.linker.resolve(loader, reference).member else {
                    return self.offer(owner, Stage::Loaded, guarded);
                };
                if declarer != owner {
                    self.offer(owner, Stage::Loaded, guarded);
                }
                match usage {
                    Usage::Call { dispatch: Dispatch::Virtual, .. } => {
                        self.call_virtual(owner, declarer, member, guards, step)
                    }
                    Usage::Call { .. } => self.offer(declarer, Stage::Runs(member), guarded),
                    _ => self.offer(declarer, Stage::Initialized, guarded),
                }
            }
        }
    }
}
