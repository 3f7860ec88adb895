//! Type, const and lifetime parameters.

use std::fmt::Display;
use std::str::FromStr;

use fsm_runtime::{Machine, Outcome, Run, fsm};

use crate::support::{Rig, SECOND, Token};

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    machine Slot<T> {
        events { Put(T), Clear }
        initial state Empty { on Put(item) => Full { item }; }
        state Full {
            let item: T;
            on Clear => Empty;
        }
    }
}

#[test]
fn a_type_parameter_needs_no_traits() {
    let mut rig = Rig::default();
    let mut slot = Slot::<Token>::default();
    slot.send(SlotEvent::Put(rig.token("item"))).unwrap();
    assert_eq!(slot.as_full().unwrap().item.name, "item");
    slot.send(SlotEvent::Clear).unwrap();
    assert!(rig.alive().is_empty());
}

#[test]
fn derives_apply_when_the_parameter_has_the_traits() {
    let mut slot = Slot::new();
    slot.send(SlotEvent::Put(7)).unwrap();
    let copy = slot.clone();
    assert_eq!(copy, slot);
    slot.as_full_mut().unwrap().item += 1;
    assert_ne!(copy, slot);
    assert!(format!("{slot:?}").contains("item: 8"));
}

#[test]
fn generic_code_drives_a_generic_machine_that_holds_a_borrow() {
    fn offer<'e, M: Run<()> + 'e>(machine: &mut M, event: M::Event<'e>) -> M::State {
        machine.send(&mut (), event).unwrap();
        Machine::state(machine)
    }
    let text = String::from("local");
    let mut slot = Slot::new();
    assert_eq!(offer(&mut slot, SlotEvent::Put(text.as_str())), SlotState::Full);
}

#[test]
fn a_const_parameter_sizes_fields_and_is_seen_by_guards_and_timers() {
    fsm! {
        machine Frame<const N: usize, const PATIENCE: u32 = 2>(out: &mut Vec<[u8; N]>) {
            events { Byte(u8) }
            guard is_full(length: usize) = length == N;
            state Filling {
                let bytes: [u8; N] = [0; N];
                let length: usize = 0;
                on Byte(byte) do { bytes[*length] = byte; *length += 1 };
                always if is_full(*length) do out.push(*bytes) => Filling;
                after SECOND * PATIENCE => Filling;
            }
        }
    }
    let mut out = Vec::new();
    let mut frame: Frame<2> = Frame::new(&mut out);
    for byte in 1..=3 {
        frame.send(&mut out, FrameEvent::Byte(byte)).unwrap();
    }
    assert_eq!(out, [[1, 2]]);
    assert_eq!(frame.next_deadline(), Some(2 * SECOND));
}

#[test]
fn fields_keep_borrows_of_two_lifetimes() {
    fsm! {
        machine Search<'text, 'needle> {
            events { Line(&'text str) }
            let needle: &'needle str;
            initial state Looking { on Line(line) if line.contains(*needle) => Found { line }; }
            final state Found { let line: &'text str; }
        }
    }
    let text = String::from("one\ntwo");
    let found = {
        let needle = String::from("w");
        let mut search = Search::new(&needle);
        let taken: Vec<bool> = text.lines().map(|line| search.send(SearchEvent::Line(line)).is_ok()).collect();
        assert_eq!(taken, [false, true]);
        search.as_found().unwrap().line
    };
    assert_eq!(found, "two");
}

#[test]
fn a_where_clause_reaches_every_fragment_and_associated_types_are_fields() {
    fsm! {
        #[fsm(error = T::Err)]
        machine Parser<T, I>(source: &mut I, out: &mut Vec<String>)
        where
            T: FromStr + Display,
            T::Err: std::fmt::Debug,
            I: Iterator,
            I::Item: AsRef<str>,
        {
            events { Parse }
            action show(value: &T) { out.push(value.to_string()) }
            initial state Waiting { when let Some(raw) = source.next() => Read { raw }; }
            state Read {
                let raw: I::Item;
                on Parse try value = raw.as_ref().parse::<T>() do show(&value) => Waiting;
            }
        }
    }
    let (mut source, mut out) = (["07", "x"].into_iter(), Vec::new());
    let mut parser = Parser::<u8, _>::new(&mut source, &mut out);
    parser.update(&mut source, &mut out, SECOND);
    parser.send(&mut source, &mut out, ParserEvent::Parse).unwrap();
    parser.update(&mut source, &mut out, SECOND);
    let rejected = parser.send(&mut source, &mut out, ParserEvent::Parse).unwrap_err();
    assert_eq!(rejected.into_error(), "x".parse::<u8>().err());
    assert_eq!(out, ["7"]);
}

#[test]
fn a_parameter_that_nothing_stores_takes_no_room_and_leaves_the_machine_send() {
    fsm! {
        #[derive(Clone, Copy)]
        machine Printer<W: ?Sized + std::fmt::Write>(out: &mut W) {
            events { Flip }
            initial state Up { on Flip do out.write_str("down").unwrap() => Down; }
            state Down { on Flip => Up; }
        }
    }
    fn shared<T: Send + Sync + Unpin>(value: T) -> T {
        value
    }
    let mut text = String::new();
    let mut printer = shared(Printer::<dyn std::fmt::Write>::unstarted());
    printer.send(&mut text, PrinterEvent::Flip).unwrap();
    assert_eq!(text, "down");
    assert_eq!(size_of_val(&printer), 1);
}

#[test]
fn a_closure_is_a_machine_field() {
    fsm! {
        machine Filter<T, F: FnMut(&T) -> bool>(kept: &mut Vec<T>) {
            events { Item(T) }
            let keep: F;
            state Open { on Item(item) do { if keep(&item) { kept.push(item) } }; }
        }
    }
    let mut kept = Vec::new();
    let mut filter = Filter::new(&mut kept, |number: &u8| number % 2 == 1);
    for number in 1..=4 {
        assert_eq!(filter.send(&mut kept, FilterEvent::Item(number)).unwrap(), Outcome::Stayed);
    }
    assert_eq!(kept, [1, 3]);
}

#[test]
fn parameters_pass_through_regions_history_revert_and_the_queues() {
    fsm! {
        #[fsm(revert)]
        machine Editor<'a, T: 'a, U, const N: usize> where U: Default {
            events { Type(T), Name(&'a str), Pause, Resume, Peek }
            initial parallel state Open {
                on Pause => Paused;
                on Peek do raise!(Pause);
                state Text {
                    initial state Blank { on Type(item) => Typed { item }; }
                    state Typed { let item: T; let extra: [U; N] = std::array::from_fn(|_| U::default()); }
                }
                state Title {
                    initial state Untitled { on Name(name) => Titled { name }; }
                    state Titled { let name: &'a str; }
                }
            }
            state Paused {
                defer Type;
                on Resume => deep history Open;
            }
        }
    }
    let mut rig = Rig::default();
    let name = String::from("draft");
    let mut editor = Editor::<Token, String, 2>::new();
    editor.send(EditorEvent::Name(&name)).unwrap();
    editor.send(EditorEvent::Peek).unwrap();
    assert_eq!(editor.send(EditorEvent::Type(rig.token("item"))).unwrap(), Outcome::Deferred);
    editor.send(EditorEvent::Resume).unwrap();
    assert_eq!(editor.as_titled().unwrap().name, "draft");
    editor.send(EditorEvent::Pause).unwrap();
    editor.revert().unwrap();
    let typed = editor.as_typed().unwrap();
    assert_eq!((typed.item.name, typed.extra.len()), ("item", 2));
}

fsm! {
    machine Reader<I: Iterator<Item = T>, T>(seen: &mut Vec<T>) {
        events { Open(I), Next, Close }
        initial state Closed { on Open(items) => Reading { rest: items.peekable() }; }
        parallel state Reading {
            let rest: std::iter::Peekable<I>;
            on Close => Closed;
            state Items { on Next do seen.extend(rest.next()); }
            state Parity {
                initial state Even { on Next => Odd; }
                state Odd { on Next => Even; }
            }
        }
    }
}

#[test]
fn regions_step_together_around_a_field_whose_bound_names_another_parameter() {
    let mut seen = Vec::new();
    let mut reader = Reader::new(&mut seen);
    reader.send(&mut seen, ReaderEvent::Open("ab".chars())).unwrap();
    reader.send(&mut seen, ReaderEvent::Next).unwrap();
    assert_eq!(seen, ['a']);
    assert!(reader.is(ReaderState::Odd));
    reader.send(&mut seen, ReaderEvent::Close).unwrap();
}
