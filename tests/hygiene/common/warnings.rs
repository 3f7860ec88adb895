//! Real faults in the user's code are still reported: an `expect` that no warning meets is an error here.

/// Declares a module that must give the warning `$lint`. The items keep the spans that they have in this file.
macro_rules! warns {
    ($($module:ident, $lint:path { $($item:tt)* })*) => {$(
        #[doc = ::core::stringify!($lint)]
        #[expect($lint)]
        pub mod $module { $crate::runtime::fsm! { #[fsm(crate = $crate::runtime)] $($item)* } }
    )*};
}

warns! {
    unused_local, unused_variables {
        pub machine M { state A { enter { let forgotten = 1; } every 1s => A; } }
    }
    unused_binding, unused_variables {
        pub machine M { events { Go(u8) } state A { on Go(forgotten) => A; } }
    }
    unused_binding_beside_a_guard, unused_variables {
        pub machine M { events { Go(u8, u8) } state A { on Go(used, forgotten) if used > 1 => A; } }
    }
    unused_let_binding, unused_variables {
        pub machine M(found: ::core::option::Option<u8>) {
            state A { when let ::core::option::Option::Some(forgotten) = found => A; }
        }
    }
    unused_try_binding, unused_variables {
        pub machine M(text: &str) { state A { every 1s try forgotten = text.parse::<u8>() else _ => A; } }
    }
    unused_hook_parameter, unused_variables {
        pub machine M(count: &mut u8) { state A { update(dt) { *count += 1 } every 1s => A; } }
    }
    unused_action_parameter, unused_variables {
        pub machine M(count: &mut u8) { action add(amount: u8) { *count += 1 } state A { every 1s do add(1) => A; } }
    }
    needless_mut, unused_mut {
        pub machine M(count: &mut u8) { state A { enter { let mut one = 1; *count += one } every 1s => A; } }
    }
    ignored_result_in_an_action, unused_must_use {
        pub machine M(text: &str) { state A { every 1s do text.parse::<u8>() => A; } }
    }
    ignored_result_in_a_hook, unused_must_use {
        pub machine M(text: &str) { state A { enter { text.parse::<u8>(); } every 1s => A; } }
    }
    forgotten_await, unused_must_use {
        pub async machine M { state A { every 1s do ::core::future::ready(()) => A; } }
    }
    code_after_return, unreachable_code {
        pub machine M(count: &mut u8) { state A { enter { *count += 1; return; *count += 1 } every 1s => A; } }
    }
    deprecated_call, deprecated {
        pub machine M(text: &str) { state A { when text.trim_left().is_empty() => A; } }
    }
    clippy_in_a_guard, clippy::float_cmp {
        pub machine M(left: f32, right: f32) { state A { when left == right => A; } }
    }
    clippy_in_a_field, clippy::cast_possible_truncation {
        pub machine M(wide: u64) { state A { let narrow: u8 = wide as u8; every 1s => A; } }
    }
}
