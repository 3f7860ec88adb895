//! The snapshot of a behaviour tree: the header, and one record.

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::header::{begin, read_format, read_tick_nanos, same_clock};
use super::key::{Key, Retuning, unmarked};
use super::loading::Loading;
use super::lookup::Lookup;
use super::meaning::own_position;
use super::nodes::find_node;
use super::record::Reading;
use super::sections::{Fill, fill};
use super::{Names, Read, Write, Writing};
use crate::core::{Countdown, impossible};

/// What a snapshot must know of a tree.
pub trait Tree {
    const NAME: &'static str;
    /// As for `same_clock`.
    const TICK_NANOS: Option<u64>;
    /// For the tree itself, and each child of a `parallel` that acts, the nodes that can be the running one.
    const TRACKS: &'static [&'static [Names]];
}

pub fn save_tree<M: Tree + Write<M>, S: Serializer>(tree: &M, serializer: S) -> Result<S::Ok, S::Error> {
    let mut sections = begin(serializer, M::TICK_NANOS, &[false])?;
    sections.add("tree", &Writing::<M, M>::new(tree, 0), false)?;
    sections.end()
}

pub fn load_tree<'de, M: Tree + Read<'de, Option<M>>, D: Deserializer<'de>>(
    deserializer: D,
    outer: Option<&Loading>,
) -> Result<M, D::Error> {
    let loading = Loading::new(M::TICK_NANOS);
    let mut snapshot = Snapshot { tick_nanos: None, tree: None, loading: &loading };
    fill(&mut snapshot, deserializer)?;
    same_clock::<D::Error>(M::NAME, snapshot.tick_nanos, M::TICK_NANOS)?;
    loading.finish::<D::Error>(false, outer)?;
    Ok(snapshot.tree.unwrap_or_else(|| impossible()))
}

struct Snapshot<'l, M> {
    tick_nanos: Option<u64>,
    tree: Option<M>,
    loading: &'l Loading,
}

impl<'de, M: Tree + Read<'de, Option<M>>> Fill<'de> for Snapshot<'_, M> {
    const NAME: &'static str = "Snapshot";
    const EXPECTING: &'static str = "the snapshot of a tree";
    const SECTIONS: &'static [&'static str] = &["format", "tick_nanos", "tree"];
    const REQUIRED: &'static [usize] = &[0, 2];

    #[inline(always)]
    fn section<D: Deserializer<'de>>(&mut self, position: usize, deserializer: D) -> Result<(), D::Error> {
        match position {
            0 => read_format(deserializer),
            1 => read_tick_nanos(deserializer).map(|nanos| self.tick_nanos = nanos),
            _ => Reading::<M, _>::new(&mut self.tree, 0, M::NAME, self.loading).deserialize(deserializer),
        }
    }
}

/// The running node of a track. It goes by name even in a compact format, where a number would mean another node.
pub struct Running<M, const TRACK: usize> {
    position: usize,
    retuning: Option<Retuning>,
    tree: PhantomData<M>,
}

impl<M, const TRACK: usize> Running<M, TRACK> {
    /// `nodes` are those of the track, in the order of [`Tree::TRACKS`].
    pub fn of<N: PartialEq>(running: &N, nodes: &[N]) -> Option<Self> {
        nodes.iter().position(|node| node == running).map(Self::at)
    }

    fn at(position: usize) -> Self {
        Self { position, retuning: None, tree: PhantomData }
    }

    pub fn among<N: Copy>(&self, nodes: &[N]) -> N {
        nodes[self.position]
    }

    /// The countdown of the track, which is that of its running `wait`.
    pub fn wait(running: &Option<Self>, left: Option<Countdown>) -> Countdown {
        left.map_or(Countdown::IDLE, |left| left.retuned(running.as_ref().and_then(|running| running.retuning)))
    }
}

impl<M: Tree, const TRACK: usize> Running<M, TRACK> {
    /// Looks in every track, so that a node which has moved to another is not taken for one that stayed.
    #[cold]
    fn changed(name: &str) -> Result<Self, &'static str> {
        let nodes = M::TRACKS.iter().enumerate().flat_map(|(track, nodes)| {
            nodes.iter().enumerate().map(move |(position, &names)| ((track, position), names))
        });
        match find_node(nodes, Key::new(name))? {
            Some((track, position)) if track == TRACK => {
                let retuning = Retuning::between(name, M::TRACKS[TRACK][position][0], M::TICK_NANOS);
                Ok(Self { retuning, ..Self::at(position) })
            }
            _ => Err("it was running, and has been removed, reworded, or moved"),
        }
    }
}

impl<M: Tree, const TRACK: usize> Serialize for Running<M, TRACK> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(M::TRACKS[TRACK][self.position][0])
    }
}

impl<'de, M: Tree, const TRACK: usize> Deserialize<'de> for Running<M, TRACK> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let find = |name: &str| {
            own_position(M::TRACKS[TRACK], name).map_or_else(|| Self::changed(name), |at| Ok(Self::at(at)))
        };
        Lookup::new("node", M::NAME, find).deserialize(deserializer)
    }
}

/// The error for the progress of a node that is no longer above the running one.
pub fn stranded<M: Tree, E: Error>(key: &str) -> E {
    let key = unmarked(key);
    E::custom(format_args!("the snapshot has `{key}`, but in `{}` the running node is not inside that node", M::NAME))
}
