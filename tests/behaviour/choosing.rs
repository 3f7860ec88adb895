//! Which rule takes an event.

use fsm_runtime::fsm;

use crate::support::{Log, Rig};

fsm! {
    machine Nest(log: &mut Log) {
        events { Go, Quiet }
        on Go if log.has("root") do log.note("root");
        on Quiet do log.note("root");
        state Outer {
            on Go if log.has("outer") do log.note("outer");
            initial state Inner {
                on Go if log.has("first") do log.note("first");
                on Go if log.has("second") do log.note("second");
                ignore Quiet;
                when log.has("leave") => Other;
            }
            final state Other;
            done => Inner;
        }
    }
}

#[test]
fn the_innermost_state_is_asked_first() {
    assert_eq!(Rig::<Nest>::new().set(&["root", "outer", "second"]).send(NestEvent::Go), "second");
}

#[test]
fn within_a_state_the_first_rule_that_holds_wins() {
    assert_eq!(Rig::<Nest>::new().set(&["first", "second"]).send(NestEvent::Go), "first");
}

#[test]
fn a_false_guard_passes_the_event_outwards() {
    let mut rig = Rig::<Nest>::new();
    assert_eq!(rig.set(&["root", "outer"]).send(NestEvent::Go), "outer");
    assert_eq!(rig.set(&["root"]).send(NestEvent::Go), "root");
    assert_eq!(rig.set(&[]).send(NestEvent::Go), "rejected Guard");
}

#[test]
fn ignore_takes_an_event_before_an_ancestor_sees_it() {
    assert_eq!(Rig::<Nest>::new().send(NestEvent::Quiet), "");
}

#[test]
fn patterns_match_and_bind_as_in_a_match() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Keys(log: &mut Log) {
            events { Key(char), Move { x: i32, y: i32 }, Scroll(i32), Zoom(i32), Text(String), Other }
            state Only {
                on Key('q') do log.note("quit");
                on Key(digit @ '0'..='9') do log.note(digit);
                on Key do log.note("any key");
                on Move { x: 0, y } do log.note(format!("vertical {y}"));
                on Move { x, .. } if x > 0 do log.note("right");
                on Scroll(by) | Zoom(by) do log.note(by);
                on Text(text) if text.len() > 2 do log.note(text + "!");
                on _ do log.note("rest");
            }
        }
    }
    use KeysEvent::*;
    let cases = [
        (Key('q'), "quit"),
        (Key('7'), "7"),
        (Key('x'), "any key"),
        (Move { x: 0, y: 4 }, "vertical 4"),
        (Move { x: 1, y: 4 }, "right"),
        (Move { x: -1, y: 4 }, "rest"),
        (Scroll(2), "2"),
        (Zoom(3), "3"),
        (Text("long".into()), "long!"),
        (Text("a".into()), "rest"),
        (Other, "rest"),
    ];
    for (event, expected) in cases {
        assert_eq!(Rig::<Keys>::new().send(event), expected);
    }
}

#[test]
fn a_guard_is_a_formula_that_runs_once_and_short_circuits() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Gate(log: &mut Log) {
            events { Go }
            guard flag(name: &str) = log.pass(name, log.has(name));
            state Only {
                on Go if (flag("a") || flag("b")) && !flag("c") do log.note("taken");
            }
        }
    }
    let mut rig = Rig::<Gate>::new();
    assert_eq!(rig.set(&["a"]).send(GateEvent::Go), "a, c, taken");
    assert_eq!(rig.set(&["b"]).send(GateEvent::Go), "a, b, c, taken");
    assert_eq!(rig.set(&["a", "c"]).send(GateEvent::Go), "a, c, rejected Guard");
    assert_eq!(rig.set(&[]).send(GateEvent::Go), "a, b, rejected Guard");
}

#[test]
fn in_tests_leaves_and_groups() {
    fsm! {
        machine Where(log: &mut Log) {
            events { Next, Ask }
            on Ask if in(B) do log.note("b");
            on Ask if in(Group) do log.note("group");
            on Ask do log.note("outside");
            initial state Group {
                initial state A { on Next => B; }
                state B { on Next => C; }
            }
            state C { on Next => A; }
        }
    }
    let mut rig = Rig::<Where>::new();
    for expected in ["group", "b", "outside"] {
        assert_eq!(rig.send(WhereEvent::Ask), expected);
        rig.send(WhereEvent::Next);
    }
}

fsm! {
    machine Vetoing(log: &mut Log) {
        events { Go, Note, Last }
        validate(from, to) = log.pass(format!("{from}>{to}?"), !log.has(to.name()));
        on Go => Far;
        on Last if log.has("last") => Near;
        initial state Home {
            on Go | Last => Near;
            on Note do log.note("noted");
        }
        state Near;
        state Far { initial state Deep; }
    }
}

#[test]
fn a_vetoed_rule_counts_as_one_whose_guard_is_false() {
    let trace = Rig::<Vetoing>::new().set(&["Near"]).send(VetoingEvent::Go);
    assert_eq!(trace, "Home>Near?, Home>Deep?, -Home, +Far, +Deep");
}

#[test]
fn the_reason_is_that_of_the_last_rule_that_matched() {
    let mut rig = Rig::<Vetoing>::new();
    assert_eq!(rig.set(&["Near", "Deep"]).send(VetoingEvent::Go), "Home>Near?, Home>Deep?, rejected Vetoed");
    assert_eq!(rig.send(VetoingEvent::Last), "Home>Near?, rejected Guard");
    assert_eq!(rig.states(), "Home");
}

#[test]
fn the_validator_is_not_asked_about_a_rule_without_a_target() {
    assert_eq!(Rig::<Vetoing>::new().send(VetoingEvent::Note), "noted");
}

fsm! {
    machine Dice(log: &mut Log) {
        events { Roll(u8, u8) }
        state Table {
            on Roll(low @ 1..=3, _) | Roll(_, low @ 1..=3) if low == 1 do log.note("one");
        }
    }
}

#[test]
fn a_guard_is_asked_about_each_alternative_that_matches() {
    let mut rig = Rig::<Dice>::new();
    assert_eq!(rig.send(DiceEvent::Roll(6, 1)), "one");
    assert_eq!(rig.send(DiceEvent::Roll(2, 1)), "one");
    assert_eq!(rig.send(DiceEvent::Roll(2, 3)), "rejected Guard");
}

#[test]
fn braces_in_a_guard_may_be_a_struct_and_self_may_be_a_local_methods() {
    #[derive(Clone, Copy, PartialEq)]
    struct Spot {
        x: u8,
    }
    fsm! {
        machine Walker(spot: Spot, x: u8) {
            events { Look }
            initial state Lost {
                on Look if spot == Spot { x } && spot != Spot { x: 0 } && spot == Spot { ..spot } => Near;
            }
            state Near {
                on Look if {
                    struct Far { x: u8 }
                    impl Far { fn is_far(&self) -> bool { self.x > 1 } }
                    Far { x }.is_far()
                } => Found;
            }
            final state Found;
        }
    }
    let spot = Spot { x: 2 };
    let mut walker = Walker::new(spot, 2);
    assert!(walker.send(spot, 1, WalkerEvent::Look).is_err());
    walker.send(spot, 2, WalkerEvent::Look).unwrap();
    walker.send(spot, 2, WalkerEvent::Look).unwrap();
    assert!(walker.is_done());
}

#[test]
fn a_false_guard_goes_on_to_the_next_alternative_as_in_a_match() {
    fsm! {
        #[fsm(error = ())]
        machine M(log: &mut Log) {
            events { Touch(String, String), Pair((u8, u8)), Both(u8, u8), Try(u8, u8) }
            parallel state All {
                state Left {
                    on Touch(me, other) | Touch(other, me) if me == "me" do log.note(me + &other);
                    on Pair((1, n) | (n, 1) | (n, _)) if n != 1 do log.note(n);
                    on Try(n, _) | Try(_, n) if n > 5 try half = Ok::<_, ()>(n / 2) do log.note(half);
                    on Both(n, _) | Both(_, n) if n > 5 try half = Ok::<_, ()>(n / 2) do log.note(n + half);
                }
                state Right { on Both(n, _) | Both(_, n) if n < 5 do log.note(n); }
            }
        }
    }
    let mut rig = Rig::<M>::new();
    assert_eq!(rig.send(MEvent::Touch("you".into(), "me".into())), "meyou");
    assert_eq!(rig.send(MEvent::Touch("me".into(), "it".into())), "meit");
    assert_eq!(rig.send(MEvent::Touch("you".into(), "it".into())), "rejected Guard");
    assert_eq!(rig.send(MEvent::Pair((7, 1))), "7");
    assert_eq!(rig.send(MEvent::Try(1, 8)), "4");
    assert_eq!(rig.send(MEvent::Both(1, 8)), "12, 1");
    assert_eq!(rig.send(MEvent::Both(8, 1)), "12, 1");
}
