//! What generated code needs in order to show what is active.

use core::fmt;

use super::{Chart, Charted, StateInfo};

/// The nodes that hold any of the nodes at `running`, where 0 stands for none.
pub fn active_nodes<const N: usize>(chart: &Chart, running: [usize; N]) -> impl Iterator<Item = usize> + use<N> {
    let holds = move |node: &StateInfo| running.iter().any(|&index| index != 0 && node.contains(index));
    chart.states().filter(holds).map(|node| node.index)
}

/// Starts the `Debug` output of a machine or tree with what is active in it.
pub fn debug_machine<'a, 'b>(
    f: &'a mut fmt::Formatter<'b>,
    name: &str,
    machine: &impl Charted,
) -> fmt::DebugStruct<'a, 'b> {
    let mut out = f.debug_struct(name);
    match machine.active().next() {
        Some(_) => out.field("state", &format_args!("{}", machine.path())),
        None => out.field("state", &None::<()>),
    };
    out
}
