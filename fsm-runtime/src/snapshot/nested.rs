//! The snapshot of a machine or tree as part of the one that runs it with `use`.

use core::marker::PhantomData;

use serde::de::DeserializeSeed;
use serde::{Deserializer, Serialize};

use super::loading::Loading;
use crate::core::Used;

/// Adds nothing to `Serialize` but a message that does not advise a derive.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs `#[fsm(serde)]`, since a machine or tree that is saved runs it with `use`",
    label = "not saved"
)]
pub trait Save: Serialize {}

/// `Deserialize`, which also tells the `outer` snapshot of unknown and missing fields, since one may have moved.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs `#[fsm(serde)]`, since a machine or tree that is loaded runs it with `use`",
    label = "not loaded"
)]
pub trait Load<'de>: Sized {
    fn load<D: Deserializer<'de>>(deserializer: D, outer: Option<&Loading>) -> Result<Self, D::Error>;
}

impl<M: Save> Save for Used<M> {}

impl<'de, M: Load<'de>> Load<'de> for Used<M> {
    #[inline]
    fn load<D: Deserializer<'de>>(deserializer: D, outer: Option<&Loading>) -> Result<Self, D::Error> {
        M::load(deserializer, outer).map(Self::new)
    }
}

pub(super) struct Within<'l, M>(pub &'l Loading, pub PhantomData<M>);

impl<'de, M: Load<'de>> DeserializeSeed<'de> for Within<'_, M> {
    type Value = M;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<M, D::Error> {
        M::load(deserializer, Some(self.0))
    }
}
