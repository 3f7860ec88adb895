//! What `#[derive(defmt::Format)]` on a machine or tree needs, with the feature and without it.

#[cfg(feature = "defmt")]
pub use defmt::{Format, Formatter};

pub use crate::__fsm_if_defmt as if_defmt;

/// The items in the first braces if the feature is on, and else those in the second.
#[cfg(feature = "defmt")]
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_if_defmt {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($on)* };
}

#[cfg(not(feature = "defmt"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_if_defmt {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($off)* };
}

/// Writes the name and the active states, then what `fields` adds with [`format_field`].
#[cfg(feature = "defmt")]
pub fn format_machine<M: crate::Charted>(f: Formatter<'_>, machine: &M, fields: impl FnOnce()) {
    defmt::write!(f, "{=str} {{ state:", M::chart().name());
    let mut previous = 0;
    for state in machine.active().skip(1).map(|index| M::chart().state(index)) {
        let separator = match state.parent {
            _ if previous == 0 => " ",
            Some(parent) if parent == previous => " > ",
            _ => ", ",
        };
        defmt::write!(f, "{=str}{=str}", separator, state.name);
        previous = state.index;
    }
    if previous == 0 {
        defmt::write!(f, " None");
    }
    fields();
    defmt::write!(f, " }}");
}

#[cfg(feature = "defmt")]
pub fn format_field(f: Formatter<'_>, name: &str, value: &impl Format) {
    defmt::write!(f, ", {=str}: {}", name, value);
}
