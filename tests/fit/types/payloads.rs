//! What events carry.

use fsm_runtime::{Outcome, Reason, fsm};

use crate::support::{Rig, Token};

fsm! {
    machine Link(seen: &mut Vec<u8>) {
        events<'a, 'b> { Data(&'a [u8]), Fill { buffer: &'b mut [u8] } }
        initial state Open {
            on Data([first, rest @ ..]) if *first == 0xff do seen.extend(rest);
            on Data(bytes) if !bytes.is_empty() => Holding { copy: bytes.to_vec() };
        }
        state Holding {
            let copy: Vec<u8>;
            on Fill { buffer } if buffer.len() == copy.len() do buffer.copy_from_slice(copy) => Open;
        }
    }
}

#[test]
fn a_payload_borrows_only_for_the_call() {
    let mut seen = Vec::new();
    let mut link = Link::new(&mut seen);
    let mut buffer = [0xff, 1];
    link.send(&mut seen, LinkEvent::Data(&buffer)).unwrap();
    buffer = [2, 3];
    link.send(&mut seen, LinkEvent::Data(&buffer)).unwrap();
    buffer = [0, 0];
    link.send(&mut seen, LinkEvent::Fill { buffer: &mut buffer }).unwrap();
    assert_eq!((seen, buffer), (vec![1], [2, 3]));
}

#[test]
fn the_reason_outlives_a_borrowed_payload() {
    let mut seen = Vec::new();
    let mut link = Link::new(&mut seen);
    let reason = {
        let empty = Vec::new();
        link.send(&mut seen, LinkEvent::Data(&empty)).unwrap_err().reason()
    };
    assert_eq!(reason, Reason::Guard);
}

#[test]
fn owned_events_are_deferred_and_raised_beside_borrowed_ones() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Gate(log: &mut Vec<String>) {
            events<'a> { Key(&'a mut String), Job(String), Opened }
            initial state Shut {
                defer Job;
                on Key(key) do key.push('!'), raise!(Opened) => Open;
            }
            state Open {
                on Opened do log.push("opened".to_owned());
                on Job(job) do log.push(job);
            }
        }
    }
    let (mut log, mut key) = (Vec::new(), String::new());
    let mut gate = Gate::new(&mut log);
    assert_eq!(gate.send(&mut log, GateEvent::Job("job".to_owned())).unwrap(), Outcome::Deferred);
    gate.send(&mut log, GateEvent::Key(&mut key)).unwrap();
    assert_eq!(log, ["opened", "job"]);
    assert_eq!(key, "!");
}

fsm! {
    machine Sorter(bins: &mut [Vec<Token>; 2]) {
        events { Item(Token), Call(Box<dyn FnOnce(usize) -> usize>) }
        on Item(token) if token.name == "outer" do bins[1].push(token);
        state Sorting {
            on Item(token) if token.name == "inner" do bins[0].push(token);
            on Call(call) do assert_eq!(call(bins[0].len()), 0);
        }
    }
}

#[test]
fn a_false_guard_leaves_an_owned_payload_for_the_next_rule() {
    let (mut rig, mut bins) = (Rig::default(), [Vec::new(), Vec::new()]);
    let mut sorter = Sorter::new(&mut bins);
    sorter.send(&mut bins, SorterEvent::Item(rig.token("outer"))).unwrap();
    sorter.send(&mut bins, SorterEvent::Item(rig.token("inner"))).unwrap();
    sorter.send(&mut bins, SorterEvent::Call(Box::new(|inner| inner - 1))).unwrap();
    assert_eq!([bins[0][0].name, bins[1][0].name], ["inner", "outer"]);
}

#[test]
fn a_rejected_payload_without_traits_comes_back_inside_an_error() {
    let (mut rig, mut bins) = (Rig::default(), [Vec::new(), Vec::new()]);
    let rejected = Sorter::new(&mut bins).send(&mut bins, SorterEvent::Item(rig.token("other"))).unwrap_err();
    let error: &dyn std::error::Error = &rejected;
    assert_eq!(error.to_string(), "`Item` was rejected in state `Sorting`: its guard is false");
    assert!(matches!(rejected.into_event(), SorterEvent::Item(Token { name: "other", .. })));
}

#[test]
fn two_regions_share_one_payload_by_reference() {
    fsm! {
        machine Tee(rig: &mut Rig) {
            events { Item(Token, u8) }
            parallel state Both {
                state Left { on Item(ref token, count) if count == 2 do rig.at(token.name); }
                state Right { on Item(ref token, _) do rig.at(token.name); }
            }
        }
    }
    let mut rig = Rig::default();
    let item = TeeEvent::Item(rig.token("item"), 2);
    Tee::new(&mut rig).send(&mut rig, item).unwrap();
    assert_eq!(rig.take_log(), ["item"; 3]);
    assert!(rig.alive().is_empty());
}

#[test]
fn bindings_take_every_mode_of_a_match_arm() {
    fsm! {
        machine Modes(out: &mut Vec<String>) {
            events { Owned(String), Edited(String), Maybe(Option<String>), Range(u8), Other(String) }
            state Ready {
                on Owned(mut text) | Other(mut text) if !text.is_empty() do text.push('m'), out.push(text);
                on Edited(ref mut text) if !text.is_empty() do text.push('r'), out.push(text.clone());
                on Maybe(Some(text)) do out.push(text);
                on Range(digit @ 0..=9) do out.push(digit.to_string());
            }
        }
    }
    use ModesEvent::{Edited, Maybe, Other, Owned, Range};
    let mut out = Vec::new();
    let mut modes = Modes::new(&mut out);
    let text = || "x".to_owned();
    let events = [Owned(text()), Other(text()), Edited(text()), Maybe(Some(text())), Maybe(None), Range(9), Range(10)];
    let rejected = events.map(|event| modes.send(&mut out, event)).into_iter().filter(Result::is_err).count();
    assert_eq!(out, ["xm", "xm", "xr", "x", "9"]);
    assert_eq!(rejected, 2);
}
