//! The classes of the objects that are read, each described once.

use crate::live::LoaderClass;
use crate::live::hotspot::{Field, Hotspot, Klass};
use crate::live::memory::{Address, Read, ensure};
use foldhash::HashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

const MAX_HIERARCHY_DEPTH: usize = 128;
const JDK_PACKAGES: [&str; 5] = ["java.", "javax.", "jdk.", "sun.", "com.sun."];
const LOAD_CLASS: [&str; 2] = ["(Ljava/lang/String;)Ljava/lang/Class;", "(Ljava/lang/String;Z)Ljava/lang/Class;"];

/// A class or an array class.
pub struct Type {
    pub klass: Klass,
    /// The binary name.
    pub name: Arc<str>,
    superclass: Option<Rc<Type>>,
    /// The instance fields that it declares.
    fields: Vec<Field>,
    pub(super) array: Option<ArrayShape>,
    /// `None` for the bootstrap loader's classes, which are never unloaded.
    fingerprint: Option<Fingerprint>,
    as_loader_class: OnceCell<LoaderClass>,
}

/// The addresses of a class's name and constant pool. They show whether another class has taken an unloaded one's place.
type Fingerprint = (Address, Address);

#[derive(Clone, Copy)]
pub struct ArrayShape {
    pub first_element: u64,
    pub element_size: usize,
    pub holds_references: bool,
}

impl ArrayShape {
    /// From the top byte down, a layout helper holds a tag, the header's size, the element type and the
    /// logarithm of the element size.
    fn new(layout_helper: i32) -> Read<Self> {
        let [tag, header_size, _, log_element_size] = layout_helper.to_be_bytes();
        ensure(log_element_size <= 3)?;
        Ok(Self {
            first_element: header_size.into(),
            element_size: 1 << log_element_size,
            holds_references: tag == 0x80,
        })
    }
}

impl Field {
    pub fn is_reference(&self) -> bool {
        matches!(self.kind, b'L' | b'[')
    }
}

impl Type {
    /// This class, then each superclass.
    pub fn chain(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |class| class.superclass.as_ref())
    }

    /// The nearest field of this name, declared or inherited.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name).or_else(|| self.superclass.as_ref()?.field(name))
    }

    pub fn is_jdk(&self) -> bool {
        self.fingerprint.is_none() && JDK_PACKAGES.iter().any(|package| self.name.starts_with(package))
    }

    pub fn as_loader_class(&self, vm: &Hotspot) -> Read<LoaderClass> {
        if let Some(known) = self.as_loader_class.get() {
            return Ok(known.clone());
        }
        vm.clear();
        let methods = vm.methods_named(self.klass, &["loadClass", "findClass"])?;
        let declares = |wanted: &str, descriptors: &[&str]| {
            methods.iter().any(|(name, descriptor)| name == wanted && descriptors.contains(&descriptor.as_str()))
        };
        let class = LoaderClass {
            name: self.name.clone(),
            is_jdk: self.is_jdk(),
            declares_load_class: declares("loadClass", &LOAD_CLASS),
            declares_find_class: declares("findClass", &LOAD_CLASS[..1]),
        };
        Ok(self.as_loader_class.get_or_init(|| class).clone())
    }
}

#[derive(Default)]
pub struct Types(RefCell<HashMap<Klass, Rc<Type>>>);

impl Types {
    pub fn get(&self, vm: &Hotspot, klass: Klass) -> Read<Rc<Type>> {
        self.get_within(vm, klass, MAX_HIERARCHY_DEPTH)
    }

    fn get_within(&self, vm: &Hotspot, klass: Klass, depth: usize) -> Read<Rc<Type>> {
        if let Some(known) = self.0.borrow().get(&klass)
            && known.fingerprint.is_none_or(|then| fingerprint(vm, klass) == Ok(then))
        {
            return Ok(known.clone());
        }
        ensure(depth > 0 && klass.0.0.is_multiple_of(8))?;
        // The description is kept, so it must not come from blocks that were read before the class was loaded.
        vm.clear();
        let layout_helper = vm.layout_helper(klass)?;
        let is_bootstrap = vm.loader_data_of(klass)? == vm.layout.loader_data.bootstrap;
        let mut class = Type {
            klass,
            name: vm.binary_name(vm.name_symbol(klass)?)?,
            superclass: None,
            fields: Vec::new(),
            array: None,
            fingerprint: if is_bootstrap { None } else { Some(fingerprint(vm, klass)?) },
            as_loader_class: OnceCell::new(),
        };
        if layout_helper < 0 {
            ensure(class.name.starts_with('['))?;
            class.array = Some(ArrayShape::new(layout_helper)?);
        } else {
            class.fields = vm.instance_fields(klass)?;
            let instance_size = u64::from(layout_helper.cast_unsigned());
            ensure(vm.state(klass)?.is_some() && class.fields.iter().all(|field| field.offset < instance_size))?;
            class.superclass =
                vm.superclass(klass)?.map(|parent| self.get_within(vm, parent, depth - 1)).transpose()?;
        }
        let class = Rc::new(class);
        self.0.borrow_mut().insert(klass, class.clone());
        Ok(class)
    }
}

fn fingerprint(vm: &Hotspot, klass: Klass) -> Read<Fingerprint> {
    let pool = if vm.layout_helper(klass)? > 0 { vm.pool_address(klass)? } else { Address(0) };
    Ok((vm.name_symbol(klass)?, pool))
}
