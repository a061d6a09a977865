//! A handle to a Java object, through which a caller reads the fields of a loader.

use super::LoaderIdentity;
use std::marker::PhantomData;
use std::sync::Arc;

/// An object in the JVM's heap, valid during one call of the caller's function.
///
/// Each method returns `None` for `null`, for a missing field and for an object of another type. It also does so
/// for memory that makes no sense, but then the caller's result is discarded and its function is called again.
#[derive(Clone, Copy)]
pub struct Object<'a>(PhantomData<&'a ()>);

#[allow(unused_variables)]
impl<'a> Object<'a> {
    pub fn class_name(self) -> Option<Arc<str>> {
        None
    }
    pub fn is_a(self, class_name: &str) -> bool {
        false
    }
    pub fn field(self, name: &str) -> Option<Self> {
        None
    }
    pub fn field_of(self, class_name: &str, name: &str) -> Option<Self> {
        None
    }
    pub fn follow(self, names: &[&str]) -> Option<Self> {
        None
    }
    pub fn boolean(self, name: &str) -> Option<bool> {
        None
    }
    pub fn integer(self, name: &str) -> Option<i64> {
        None
    }
    pub fn string(self) -> Option<String> {
        None
    }
    pub fn enum_name(self) -> Option<String> {
        None
    }
    pub fn path(self) -> Option<String> {
        None
    }
    pub fn url(self) -> Option<String> {
        None
    }
    pub fn elements(self) -> Option<Vec<Self>> {
        None
    }
    pub fn entries(self) -> Option<Vec<(Self, Self)>> {
        None
    }
    pub fn loader(self) -> Option<LoaderIdentity> {
        None
    }
}
