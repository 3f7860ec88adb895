//! Sound declarations whose signatures, names or fragments a lint would mistake once they are spliced into Rust.

extern crate alloc;

use ::core::option::Option::{self, Some};
use ::core::result::Result::{self, Err, Ok};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

fn give_up() -> ! {
    ::core::panic!("a fragment may diverge")
}

fn parse(text: &str) -> Result<u8, ()> {
    if text.is_empty() { Err(()) } else { Ok(1) }
}

crate::runtime::fsm! {
    #[fsm(crate = crate::runtime)]
    pub machine Wide(a: bool, b: bool, c: bool, d: bool, x: &u8, y: &Option<u8>, out: &mut Vec<u8>, text: &mut String) {
        events { Go(u8) }
        guard all(limit: u8) = a && b && c && d && *x < limit && y.is_some() && out.len() < text.len();
        action note { out.reverse(); text.make_ascii_lowercase() }
        state Only {
            let first: Option<u8> = out.first().copied();
            on Go(limit) if all(limit) && first.is_none() do note, out.push(limit), text.push('x') => Only;
        }
    }

    #[fsm(crate = crate::runtime)]
    machine Narrow(x: &u8, y: &Option<u8>, big: [u8; 512], out: &mut Vec<u8>) {
        events { Large([u8; 512]), Small }
        let boxed: Box<u8>;
        let list: Vec<u8> = Vec::new();
        guard fits = *x < big[0] && y.is_some() && **boxed > 0;
        action note { out.push(**boxed); list.reverse() }
        initial state NarrowOne { on Large(bytes) if fits do note, out.push(bytes[0]) => NarrowTwo; }
        state NarrowTwo { defer Large; on Small => NarrowThree; }
        state NarrowThree { on Small => NarrowOne; }
    }

    #[fsm(crate = crate::runtime)]
    pub machine Accessors {
        events { Large([u8; 512]), Small }
        let len: usize;
        let next: Option<u8>;
        let default: u8;
        let clone: u8;
        let into_parts: u8;
        let from_start: u8;
        let is_ready: bool;
        let to_do: u8;
        let _lock: u8;
        state Only { let _guard: u8 = 0; ignore Small; on Large(_) => Only; }
    }

    #[fsm(crate = crate::runtime)]
    pub machine Diverging(fails: bool) {
        events { Action, Declared, Try, Next }
        action unfinished { give_up() }
        initial state Start {
            on Action do give_up() => Hooks;
            on Declared do unfinished, ::core::unreachable!() => Hooks;
            on Try try parse("") => Hooks else () do ::core::panic!("{fails}") => Start;
            on Next => Hooks;
        }
        state Hooks {
            enter { give_up() }
            update(_) { ::core::panic!() }
            exit { ::core::unreachable!() }
            after 1s do give_up();
            when fails do give_up() => Start;
        }
    }

    #[fsm(crate = crate::runtime, error = ())]
    pub machine Spliced(count: &mut u8, flag: bool, found: Option<u8>, text: &str) {
        events { Go(u8), Text(String), Pair { left: u8, right: u8 }, Try }
        guard block = { let next = *count + 1; next > 2 };
        guard either = flag || *count > 1;
        action empty {}
        action statement { *count += 1; }
        action early { if flag { return; } *count += 1; }
        validate(_, _) = true;
        initial state First {
            enter {}
            exit statement, empty, early;
            update(_) { *count += 1; }
            on Go(0) if !(flag && *count > 1) do {}, { *count += 1; }, { *count += 1 };
            on Go(1) if (flag || block) && !either do if flag { *count += 1 } else { *count += 2 };
            on Go(2) if match found { Some(number) => number > 1, Option::None => flag } do for step in 0..2 { *count += step };
            on Go(3) if { *count += 1; *count > 2 } do _ = parse(text);
            on Go(number) if number > 9 => Second { number };
            on Go(number) => Second { number: { let half = number / 2; half + 1 } };
            on Text(mut owned) if !owned.is_empty() do owned.push('x'), ::core::mem::drop(owned);
            on Text(ref mut borrowed) do borrowed.clear();
            on Pair { left, .. } if left > 1 => Second { number: (left + 1) * 2 };
            on Pair { left: 0, right } | Pair { left: right, right: 0 } do *count += right;
            on whole @ Pair { .. } do ::core::mem::drop(whole);
            on Try try number = parse(text) => Second { number };
            when let Some(number) = found && number > 1 && flag => Second { number };
            when !flag && *count != 0 do *count = 0;
            otherwise do *count += 1;
        }
        state Second {
            let number: u8;
            on _ if *number == 0 => First;
            every ::core::time::Duration::from_secs(1) do *number -= 1;
        }
    }
}

crate::runtime::fsm! {
    #[fsm(crate = crate::runtime)]
    pub machine Unsized(out: &mut (impl ::core::fmt::Write + ?::core::marker::Sized)) {
        events { Go, #[deprecated] Retired }
        state Only { on _ if out.write_str("x").is_ok() => Only; }
    }

    #[allow(unused_variables, clippy::cast_possible_truncation, reason = "a level here covers the fragments")]
    #[fsm(crate = crate::runtime)]
    pub machine Excused(out: &mut u8) {
        events { Go(u64, u8) }
        state Only { on Go(wide, forgotten) do *out = wide as u8 => Only; }
    }
}

/// Uses the private machine, whose signatures clippy holds to more rules than public ones.
#[must_use]
pub fn narrow() -> bool {
    let mut machine = Narrow::unstarted(Box::new(1));
    let mut send = |event| machine.send(&0, &Some(0), [1; 512], &mut Vec::new(), event).is_ok();
    send(NarrowEvent::Large([0; 512])) && send(NarrowEvent::Small)
}
