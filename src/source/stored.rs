//! How values go into a capture. Each stored type has a form that is declared apart from it, with `record!` or
//! `choice!`, so the type may be rearranged while old files stay readable.
//!
//! A form is written by position. A `choice!` may grow at its end; any other change is a new format.

use crate::files::read_within;
use crate::model::PathText;
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use oxc_index::IndexVec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::PathBuf;

/// One block, inflated.
const BLOCK_BYTES: u64 = 256 << 20;

pub trait Stored: Sized {
    type Form: Serialize + DeserializeOwned;

    fn to_form(&self) -> Self::Form;

    fn from_form(form: Self::Form) -> Self;
}

/// Encoded by postcard, then deflated.
pub fn to_block(form: &impl Serialize) -> Vec<u8> {
    deflated(&postcard::to_allocvec(form).expect("a form has only numbers, text and lists"))
}

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut block = Vec::new();
    DeflateEncoder::new(bytes, Compression::default()).read_to_end(&mut block).expect("memory can be read");
    block
}

pub fn inflated(block: &[u8]) -> Option<Vec<u8>> {
    read_within(DeflateDecoder::new(block), BLOCK_BYTES).ok()
}

pub fn from_block<T: DeserializeOwned>(block: &[u8]) -> Option<T> {
    postcard::from_bytes(&inflated(block)?).ok()
}

/// A struct's form. The fields after `without` are not stored.
macro_rules! record {
    ($name:ident { $($field:ident: $kind:ty),+ $(,)? } $(without $($unstored:ident),+)?) => {
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            pub struct Form { $($field: <$kind as Stored>::Form),+ }

            impl Stored for $name {
                type Form = Form;

                fn to_form(&self) -> Form {
                    Form { $($field: self.$field.to_form()),+ }
                }

                fn from_form(form: Form) -> Self {
                    Self { $($field: Stored::from_form(form.$field),)+ $($($unstored: Default::default()),+)? }
                }
            }
        };
    };
}

/// An enum's form. The items of a tuple variant get names here.
macro_rules! choice {
    ($name:ident {
        $($variant:ident $(($($item:ident: $item_kind:ty),+))? $({ $($field:ident: $kind:ty),+ })?),+ $(,)?
    }) => {
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            pub enum Form {
                $($variant $(($(<$item_kind as Stored>::Form),+))? $({ $($field: <$kind as Stored>::Form),+ })?),+
            }

            impl Stored for $name {
                type Form = Form;

                fn to_form(&self) -> Form {
                    match self {
                        $(Self::$variant $(($($item),+))? $({ $($field),+ })? =>
                            Form::$variant $(($($item.to_form()),+))? $({ $($field: $field.to_form()),+ })?),+
                    }
                }

                fn from_form(form: Form) -> Self {
                    match form {
                        $(Form::$variant $(($($item),+))? $({ $($field),+ })? =>
                            Self::$variant $(($(Stored::from_form($item)),+))? $({ $($field: Stored::from_form($field)),+ })?),+
                    }
                }
            }
        };
    };
}

pub(crate) use {choice, record};

/// Stores `$kind` as `$form`, by these two conversions.
macro_rules! converted {
    ($(<$($parameter:ident $(: $bound:path)?),*> $kind:ty as $form:ty: $to:expr, $from:expr;)+) => {
        $(impl<$($parameter: Stored $(+ $bound)?),*> Stored for $kind {
            type Form = $form;

            fn to_form(&self) -> $form {
                let convert: fn(&Self) -> $form = $to;
                convert(self)
            }

            fn from_form(form: $form) -> Self {
                let convert: fn($form) -> Self = $from;
                convert(form)
            }
        })+
    };
}

pub(crate) use converted;

converted! {
    <> bool as bool: |&value| value, |form| form;
    <> u8 as u8: |&value| value, |form| form;
    <> u16 as u16: |&value| value, |form| form;
    <> u32 as u32: |&value| value, |form| form;
    <> usize as usize: |&value| value, |form| form;
    <> String as String: |text| text.clone(), |form| form;
    <> &'static str as String: |text| text.to_string(), |form| form.leak();
    <> PathBuf as String: |path| path.text().into_owned(), PathBuf::from;
    <T> Option<T> as Option<T::Form>: |value| value.as_ref().map(T::to_form), |form| form.map(T::from_form);
    <T> Vec<T> as Vec<T::Form>: |items| forms(items), values;
    <T: Ord> BTreeSet<T> as Vec<T::Form>: |items| forms(items), values;
    <K: Ord, V> BTreeMap<K, V> as Vec<(K::Form, V::Form)>:
        |map| map.iter().map(|(key, value)| (key.to_form(), value.to_form())).collect(),
        values::<(K, V), _>;
    <A, B> (A, B) as (A::Form, B::Form):
        |(a, b)| (a.to_form(), b.to_form()),
        |(a, b)| (A::from_form(a), B::from_form(b));
}

impl<I: oxc_index::Idx, T: Stored> Stored for IndexVec<I, T> {
    type Form = Vec<T::Form>;

    fn to_form(&self) -> Self::Form {
        forms(self)
    }

    fn from_form(form: Self::Form) -> Self {
        values(form)
    }
}

fn forms<'a, T: Stored + 'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<T::Form> {
    items.into_iter().map(T::to_form).collect()
}

fn values<T: Stored, All: FromIterator<T>>(forms: Vec<T::Form>) -> All {
    forms.into_iter().map(T::from_form).collect()
}
