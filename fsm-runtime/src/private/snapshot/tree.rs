//! The snapshot of a behaviour tree: the header, and one record.

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::record::position_of;
use super::{Format, Lookup, Names, Read, Reading, Sections, Write, Writing, same_clock};

/// What a snapshot must know of a tree.
pub trait Tree {
    const NAME: &'static str;
    /// As for [`same_clock`].
    const TICK_NANOS: Option<u64>;
    /// For the tree itself, and each child of a `parallel` that acts, the nodes that can be the running one.
    const TRACKS: &'static [&'static [Names]];
}

pub fn save_tree<M: Tree + Write<M>, S: Serializer>(tree: &M, serializer: S) -> Result<S::Ok, S::Error> {
    let mut sections = Sections::begin(serializer, M::TICK_NANOS, &[false])?;
    sections.add("tree", &Writing::<M, M>::new(tree, 0), false)?;
    sections.end()
}

pub fn load_tree<'de, M: Tree + Read<'de, Option<M>>, D: Deserializer<'de>>(deserializer: D) -> Result<M, D::Error> {
    let Snapshot::<M> { format: Format, tick_nanos, tree } = Snapshot::deserialize(deserializer)?;
    same_clock::<D::Error>(M::NAME, tick_nanos, M::TICK_NANOS)?;
    Ok(tree)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "M: Tree + Read<'de, Option<M>>")]
struct Snapshot<M> {
    format: Format,
    tick_nanos: Option<u64>,
    #[serde(deserialize_with = "read_record")]
    tree: M,
}

fn read_record<'de, M: Tree + Read<'de, Option<M>>, D: Deserializer<'de>>(deserializer: D) -> Result<M, D::Error> {
    let mut tree = None;
    Reading::<M, _>::new(&mut tree, 0, M::NAME).deserialize(deserializer)?;
    Ok(tree.unwrap_or_else(|| crate::__private::impossible()))
}

/// The running node of a track. It goes by name even in a compact format, where a number would mean another node.
pub struct Running<M, const TRACK: usize>(usize, PhantomData<M>);

impl<M, const TRACK: usize> Running<M, TRACK> {
    /// `nodes` are those of the track, in the order of [`Tree::TRACKS`].
    pub fn of<N: PartialEq>(running: &N, nodes: &[N]) -> Option<Self> {
        nodes.iter().position(|node| node == running).map(|position| Self(position, PhantomData))
    }

    pub fn among<N: Copy>(self, nodes: &[N]) -> N {
        nodes[self.0]
    }
}

impl<M: Tree, const TRACK: usize> Serialize for Running<M, TRACK> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(M::TRACKS[TRACK][self.0][0])
    }
}

impl<'de, M: Tree, const TRACK: usize> Deserialize<'de> for Running<M, TRACK> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let advice = "it was running, and has been removed, reworded, or moved into or out of a `parallel`";
        let find = |name: &str| position_of(M::TRACKS[TRACK], name).ok_or(advice);
        Lookup::new("node", M::NAME, find).deserialize(deserializer).map(|position| Self(position, PhantomData))
    }
}

/// The error for the progress of a node that is no longer above the running one.
pub fn stranded<M: Tree, E: Error>(key: &str) -> E {
    E::custom(format_args!("the snapshot has `{key}`, but in `{}` the running node is not inside that node", M::NAME))
}
