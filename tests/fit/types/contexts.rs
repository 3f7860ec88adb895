//! What a machine can be given with each call.

use std::fmt::Write;

use fsm_runtime::{Outcome, Run, Runner, fsm, hooks};

use crate::support::SECOND;

#[test]
fn an_impl_trait_context_may_differ_from_call_to_call() {
    fsm! {
        machine Greeter(out: &mut impl Write, name: impl AsRef<str> + Copy) {
            events { Greet }
            action say(word: &str) { write!(out, "{word} {};", name.as_ref()).unwrap() }
            state Ready { on Greet do say("hi"); }
        }
    }
    struct Length(usize);
    impl Write for Length {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }
    let (mut text, mut length) = (String::new(), Length(0));
    let mut greeter = Greeter::new(&mut text, "Ann");
    greeter.send(&mut text, "Ann", GreeterEvent::Greet).unwrap();
    greeter.send(&mut length, &String::from("Bo"), GreeterEvent::Greet).unwrap();
    assert_eq!((text.as_str(), length.0), ("hi Ann;", 6));
}

#[test]
fn a_dyn_context_may_borrow_and_reaches_hooks_and_the_trait() {
    fsm! {
        machine Bell(ring: &mut dyn FnMut(u8)) {
            events { Push }
            initial state Quiet { on Push do ring(1) => Ringing; }
            state Ringing { after 1s do ring(2) => Quiet; }
        }
    }
    let mut rings = Vec::new();
    let ring: &mut dyn FnMut(u8) = &mut |number| rings.push(number);
    let mut bell = Bell::new(ring);
    let mut listener = hooks::on_change(|ring: &mut (dyn FnMut(u8) + '_), _, _| ring(9));
    bell.send_with(ring, BellEvent::Push, &mut listener).unwrap();
    Run::update(&mut bell, ring, SECOND);
    assert_eq!(rings, [1, 9, 2]);
}

struct Frame<'world, 'scratch> {
    names: &'world [&'world str],
    picked: &'scratch mut Vec<&'world str>,
}

#[test]
fn a_context_type_has_two_lifetimes_whether_named_or_not() {
    fsm! {
        machine Marked(frame: &mut Frame<'_, '_>) {
            state Picking { update(_) { frame.picked.push(frame.names[0]) } }
        }
        machine Named<'world>(frame: &mut Frame<'world, '_>) {
            state Picking { update(_) { frame.picked.push(frame.names[1]) } }
        }
    }
    let (mut marked, mut named) = (Marked::unstarted(), Named::unstarted());
    for names in &[["a", "b"], ["c", "d"]] {
        let mut picked = Vec::new();
        let mut frame = Frame { names, picked: &mut picked };
        marked.update(&mut frame, SECOND);
        named.update(&mut frame, SECOND);
        assert_eq!(picked, names);
    }
}

#[test]
fn a_field_keeps_a_borrow_that_came_from_the_context() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Reader<'a>(words: &mut std::str::SplitWhitespace<'a>) {
            when let Some(word) = words.next() => reenter Holding { word };
            initial state Empty;
            state Holding { let word: &'a str; }
        }
    }
    let text = String::from("first second");
    let mut words = text.split_whitespace();
    let mut reader = Reader::new(&mut words);
    reader.update(&mut words, SECOND);
    reader.update(&mut words, SECOND);
    assert_eq!(reader.as_holding().unwrap().word, "second");
}

#[test]
fn slices_shared_references_and_copies_mix_in_one_context() {
    fsm! {
        machine Mixer(out: &mut [i32], input: &[i32], label: &str, gain: (i32, i32), clip: fn(i32) -> i32) {
            events { Mix }
            guard fits = out.len() == input.len();
            state Ready {
                on Mix if fits && label == "on" do {
                    for (out, sample) in out.iter_mut().zip(input) {
                        *out = clip(sample * gain.0 + gain.1);
                    }
                };
            }
        }
    }
    let mut out = [0; 2];
    let mut mixer = Mixer::unstarted();
    assert!(!mixer.can(&mut out, &[1], "on", (1, 0), i32::abs, &MixerEvent::Mix));
    mixer.send(&mut out, &[1, -4], "on", (2, 1), i32::abs, MixerEvent::Mix).unwrap();
    assert_eq!(out, [3, 7]);
}

#[test]
fn a_guard_changes_a_mutable_context_once_per_check() {
    fsm! {
        machine Sensor(reads: &mut u32) {
            initial state Low { when { *reads += 1; *reads > 1 } => High; }
            final state High;
        }
    }
    let mut runner = Runner::new(Sensor::unstarted(), 0);
    assert_eq!([runner.update(SECOND), runner.update(SECOND)][1], Outcome::Moved);
    assert_eq!(*runner.context(), 2);
}
