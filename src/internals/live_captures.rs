//! Captures of a made-up Tomcat process, for the tests that have no JVM.

use crate::analysis::check::Example;
use crate::index::scan;
use crate::lesson::InMemoryTarget;
use crate::model::{
    ClassState, LoadedClass, LoaderId, LoaderState, Observed, ObservedIn, ObservedLoader, ObservedRoot, ObservedThread,
    OnDisk, Resolved, ResolvedMember, Source, Spec,
};
use crate::world::World;
use oxc_index::index_vec;
use std::sync::Arc;

const FILES: &str = "\
folder webapps/shop/WEB-INF/classes
 class shop.Rates
 class shop.Woven
  static void run()
   call static tax.Rate: void woven()
jar webapps/shop/WEB-INF/lib/billing-1.0.jar
 class billing.Invoice
  static void total()
   call static tax.Rate: void fresh()
jar webapps/shop/WEB-INF/lib/tax-3.4.jar
 class tax.Rate
 class tax.Table
jar next/tax-3.14.0.jar
 class tax.Rate
  static void fresh()
 class tax.Table";

/// What has happened to a webapp that has loaded `tax.Rate`, and `shop.Woven`, whose call an agent has made work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// It has loaded this class too.
    Load(&'static str),
    /// The initializer of `shop.Rates` threw.
    Fail,
    /// `tax` was replaced on disk.
    Swap,
    /// It was started with the later `tax`.
    Upgrade,
    /// Its earlier loader is still in memory, perhaps with a thread of this name.
    Redeploy(Option<&'static str>),
}

pub fn live_capture(events: &[Event]) -> Vec<u8> {
    let (scenario, target) = Example::Tomcat(FILES).scenario().expect("it is a scenario");
    let in_memory = InMemoryTarget::new(&scenario, 17, &target).expect("the scenario is valid");
    let configured = in_memory.world().expect("it is a Tomcat");
    let mut spec = Spec::clone(&configured.spec);
    observe(&mut spec, events);
    let index = scan(&spec, &configured.index.library);
    let world = World::new(Arc::new(spec), Arc::new(index), Vec::new());
    world.to_capture(crate::search::samples(&world))
}

fn observe(spec: &mut Spec, events: &[Event]) {
    let webapp = spec.initiators[0];
    let position = |part: &str| {
        let mut roots = spec.loaders[webapp].roots.iter();
        roots.position(|root| root.source.file_name().starts_with(part)).expect("the webapp has it")
    };
    let [classes_at, billing_at, tax_at] = ["classes", "billing", "tax"].map(position);
    let tax = spec.loaders[webapp].roots[tax_at].source.clone();
    let home = tax.path().and_then(|jar| jar.ancestors().nth(5)).expect("it is in a webapp");
    let later_tax = Source::Jar(home.join("next/tax-3.14.0.jar"));
    if events.contains(&Event::Upgrade) {
        spec.loaders[webapp].roots[tax_at].source = later_tax.clone();
    }
    let roots = spec.loaders[webapp].roots.iter().map(|root| ObservedRoot::unchanged(root.source.clone())).collect();
    let mut loaders = index_vec![ObservedLoader::default(); spec.loaders.len()];
    let asked = vec!["no.class=SECRET".into(), "tax/Rate".into()];
    loaders[webapp] = ObservedLoader { roots, asked, is_application: true, ..ObservedLoader::default() };

    let class = |name: &str, loader: LoaderId| LoadedClass {
        name: name.into(),
        loader,
        root: Some(match name.split('/').next() {
            Some("tax") => tax_at,
            Some("billing") => billing_at,
            _ => classes_at,
        } as u32),
        state: ClassState::Initialized,
        on_disk: Some(OnDisk::Same),
        is_hidden: false,
        resolved: None,
    };
    let woven = ResolvedMember { class: "tax.Rate".into(), name: "woven".into(), descriptor: "()V".into() };
    let resolved = Some(Box::new(Resolved { members: vec![woven], ..Resolved::default() }));
    let mut classes = vec![class("tax/Rate", webapp), LoadedClass { resolved, ..class("shop/Woven", webapp) }];
    let mut threads = Vec::new();
    for &event in events {
        match event {
            Event::Load(name) => classes.push(class(name, webapp)),
            Event::Fail => classes.push(LoadedClass { state: ClassState::Failed, ..class("shop/Rates", webapp) }),
            Event::Swap => {
                let root = &mut loaders[webapp].roots[tax_at];
                (root.on_disk, root.successor) = (OnDisk::Deleted, Some(later_tax.clone()));
                classes[0].on_disk = Some(OnDisk::Deleted);
            }
            Event::Upgrade => {}
            Event::Redeploy(thread) => {
                let mut stopped = spec.loaders[webapp].clone();
                stopped.name += " (stopped)";
                spec.loaders.push(stopped);
                loaders.push(ObservedLoader {
                    state: LoaderState::Stopped,
                    is_application: false,
                    ..loaders[webapp].clone()
                });
                let context_loader = loaders.next_idx() - 1;
                classes.extend(["tax/Rate", "shop/Woven"].map(|name| class(name, context_loader)));
                threads.extend(thread.map(|name| ObservedThread { name: name.into(), context_loader }));
            }
        }
    }
    let mut observed = Observed::new(ObservedIn::Memory, loaders, classes);
    observed.threads = threads;
    (spec.observed, spec.pid) = (Some(Arc::new(observed)), Some(4242));
}
