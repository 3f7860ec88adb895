//! A snapshot of one declaration, loaded by a later one.

#![allow(dead_code, reason = "a later declaration keeps events that its test does not send")]

use fsm_runtime::fsm;

use crate::{by_json, by_postcard, loaded, ms, refusal};

fsm! {
    #[fsm(serde)]
    machine Old {
        let lives: u8 = 3;

        events { See(u32), Hit, Talk { line: u8 } }

        initial state Patrol {
            on See(foe) => Chase { foe };
        }
        state Chase {
            let foe: u32;
            on Hit => Stunned;
            after 10s => Patrol;
        }
        state Stunned {
            defer Talk | See;
            after 1s => revert;
        }
    }
}

/// With 6 s of the chase left.
fn chasing() -> Old {
    let mut old = Old::new();
    *old.lives_mut() = 2;
    old.send(OldEvent::See(7)).unwrap();
    old.update(ms(4000));
    old
}

fn stunned() -> Old {
    let mut old = chasing();
    old.send(OldEvent::Hit).unwrap();
    old.send(OldEvent::Talk { line: 4 }).unwrap();
    old
}

#[test]
fn states_events_and_rules_can_be_reordered_and_added() {
    fsm! {
        #[fsm(serde, goto)]
        machine Later {
            let heard: u8 = 0;
            let lives: u8 = 3;

            events { Sleep, Talk { line: u8 }, Hit }

            state Asleep { on Hit => revert else Patrol; }
            state Stunned { after 1s => revert; defer Sleep | Talk; }
            state Chase { let foe: u32 = 0; on Hit => Stunned; on Talk { line } do { *heard = line }; }
            initial state Patrol { on Sleep => Asleep; }
        }
    }
    for mut new in loaded::<Later>(&stunned()) {
        assert_eq!((new.state(), *new.lives()), (LaterState::Stunned, 2));
        new.update(ms(1000));
        assert_eq!((new.as_chase().unwrap().foe, *new.heard()), (7, 4));
    }
}

#[test]
fn a_new_field_gets_its_starting_value_or_its_default() {
    fn far() -> u32 {
        900
    }
    fsm! {
        #[fsm(serde, allow(dead_end, unreachable))]
        machine Later(speed: u32) {
            let lives: u8 = 3;
            let spare: Vec<u8> = vec![*lives];
            #[serde(default)]
            let name: String;
            #[serde(default = "far")]
            let sight: u32 = speed;

            initial state Chase {
                let foe: u32 = 0;
                let foes: Vec<u32> = vec![*foe];
                #[serde(default)]
                let pace: u32 = speed;
            }
        }
    }
    for new in loaded::<Later>(&chasing()) {
        assert_eq!((new.spare().as_slice(), new.name().as_str(), *new.sight()), (&[2][..], "", 900));
        let chase = new.as_chase().unwrap();
        assert_eq!((chase.foe, chase.foes.as_slice(), chase.pace), (7, &[7][..], 0));
    }
}

#[test]
fn a_new_field_that_loading_cannot_compute_is_refused() {
    fsm! {
        #[fsm(serde, allow(dead_end))]
        machine Bare { let lives: u8; let name: String; state Chase { let foe: u32 = 0; } }

        #[fsm(serde, allow(dead_end))]
        machine Late(speed: u8) { let lives: u8; let pace: u8 = speed; state Chase { let foe: u32 = 0; } }

        #[fsm(serde, allow(dead_end))]
        machine Outer { let lives: u8; state Chase { let foe: u32 = 0; let tries: u8 = *lives; } }
    }
    let fix = r#"if it was renamed or added, give it `#[serde(alias = "…")]` or `#[serde(default)]`"#;
    let lacks = |field: &str| format!("the snapshot lacks the field {field}; {fix}");
    assert_eq!(refusal::<Bare>(&chasing()), lacks("`name` of `Bare`, which has no starting value"));
    assert_eq!(refusal::<Late>(&chasing()), lacks("`pace` of `Late`, whose starting value needs the context"));
    assert_eq!(
        refusal::<Outer>(&chasing()),
        lacks("`tries` of `Chase`, whose starting value needs a field from outside its state")
    );
}

#[test]
fn a_new_timer_starts_on_loading_and_an_old_one_carries_on() {
    fsm! {
        #[fsm(serde)]
        machine Later(log: &mut Vec<&'static str>) {
            let lives: u8 = 3;

            initial state Chase {
                let foe: u32 = 0;
                after 2s do log.push("literal");
                after ms(500 * u64::from(*foe)) do log.push("computed");
                after 10s => Patrol;
            }
            final state Patrol;
        }
    }
    for mut new in loaded::<Later>(&chasing()) {
        assert_eq!(new.next_deadline(), Some(ms(0)), "the computed timer asks for an update");
        let mut log = Vec::new();
        let after = [1999, 1, 1499, 1, 2499, 1].map(|millis| {
            new.update(&mut log, ms(millis));
            log.len() + usize::from(new.is_done())
        });
        assert_eq!(after, [0, 1, 1, 2, 2, 3]);
    }
}

#[test]
fn a_new_use_starts_on_its_first_update() {
    fsm! {
        #[fsm(serde)]
        machine Fuse { initial state Burning { after 1s => Out; } final state Out; }

        #[fsm(serde)]
        machine Later {
            let lives: u8;
            initial state Chase { let foe: u32 = 0; use fuse: Fuse; done fuse => Tired; }
            final state Tired;
        }
    }
    for mut new in loaded::<Later>(&chasing()) {
        new.update(ms(999));
        assert!(!new.is_done());
        new.update(ms(1));
        assert!(new.is_done());
    }
}

#[test]
fn a_state_that_has_left_its_group_is_refused() {
    fsm! {
        #[fsm(serde, goto)]
        machine Inside { state Alive { initial state Idle; state Busy; } }

        #[fsm(serde, goto)]
        machine Outside { initial state Idle; state Alive { state Busy; } }
    }
    assert_eq!(refusal::<Outside>(&Inside::new()), "`Idle` and `Alive` cannot both be active");
}

#[test]
fn an_alias_finds_what_was_renamed() {
    fsm! {
        #[fsm(serde)]
        machine Later {
            #[serde(alias = "lives")]
            let hearts: u8 = 3;

            events { Hit, #[serde(alias = "Talk")] Say { #[serde(alias = "line")] word: u8 } }

            #[serde(alias = "Pursue", alias = "Chase")]
            initial state Hunt {
                #[serde(alias = "foe")]
                let prey: u32 = 0;
                on Hit => Dazed;
                on Say { word } do { *prey += u32::from(word) };
            }
            #[serde(rename = "Stunned")]
            state Dazed { defer Say; after 1s => revert; }
        }
    }
    for mut new in loaded::<Later>(&stunned()) {
        assert!(serde_json::to_value(&new).unwrap()["active"]["Stunned"].is_object());
        new.update(ms(1000));
        assert_eq!((*new.hearts(), new.as_hunt().unwrap().prey), (2, 7 + 4));
    }
}

#[test]
fn states_can_be_gathered_in_a_new_group() {
    fsm! {
        #[fsm(serde)]
        machine Later {
            let lives: u8 = 3;

            events { Hit, Talk { line: u8 }, Die }

            initial state Alive {
                let age: u32 = 0;
                every 400ms do { *age += 1 };
                on Die => Dead;

                initial state Chase { let foe: u32 = 0; on Hit => Stunned; }
                state Stunned { defer Talk; after 1s => revert; }
            }
            final state Dead;
        }
    }
    for mut new in loaded::<Later>(&stunned()) {
        new.update(ms(1000));
        assert_eq!((new.as_alive().unwrap().age, new.as_chase().unwrap().foe), (2, 7));
    }
}

#[test]
fn new_children_and_regions_are_filled_in_only_where_they_say_so() {
    fsm! {
        #[fsm(serde, goto)]
        machine Willing {
            let lives: u8 = 3;

            parallel state Alive {
                state Legs {
                    state Chase { let foe: u32 = 0; state Near; #[serde(default)] initial state Far; }
                }
                #[serde(default)]
                state Voice { state Shouting; initial state Silent { let since: u8 = 9; } }
            }
        }

        #[fsm(serde, goto)]
        machine Children { let lives: u8; state Chase { let foe: u32 = 0; state Near; initial state Far; } }

        #[fsm(serde, goto)]
        machine Regions { let lives: u8; parallel state Alive { state Chase { let foe: u32 = 0; } state Voice; } }
    }
    for new in loaded::<Willing>(&chasing()) {
        assert!(new.states().eq([WillingState::Far, WillingState::Silent]));
        assert_eq!((new.as_chase().unwrap().foe, new.as_silent().unwrap().since), (7, 9));
    }
    assert_eq!(
        refusal::<Children>(&chasing()),
        "the snapshot has `Chase` without any of its children; if they are new, give `Far` `#[serde(default)]`"
    );
    assert_eq!(
        refusal::<Regions>(&chasing()),
        "the snapshot has `Alive` without its region `Voice`; if that is new, give `Voice` `#[serde(default)]`"
    );
}

#[test]
fn a_field_can_be_removed_from_json_but_not_from_postcard() {
    fsm! {
        #[fsm(serde, allow(dead_end))]
        machine Later { state Chase; }
    }
    assert_eq!(by_json::<Later>(&chasing()).unwrap().state(), LaterState::Chase);
    assert!(by_postcard::<Later>(&chasing()).is_err());
}

#[test]
fn a_return_point_is_dropped_with_its_rule_but_never_stranded() {
    fsm! {
        #[fsm(serde)]
        machine Forgets {
            let lives: u8;
            events { Hit, Talk { line: u8 } }
            initial state Chase { let foe: u32 = 0; on Hit => Stunned; }
            state Stunned { defer Talk; after 1s => Chase; }
        }

        #[fsm(serde)]
        machine Strands {
            let lives: u8;
            events { Hit, Talk { line: u8 } }
            initial state Chase { let foe: u32 = 0; on Hit => Down; }
            state Down {
                initial state Lying { on Hit => Stunned; }
                state Stunned { defer Talk; after 1s => revert; }
                after 9s => Chase;
            }
        }
    }
    for mut new in loaded::<Forgets>(&stunned()) {
        new.update(ms(1000));
        assert_eq!(new.as_chase().unwrap().foe, 0);
    }
    assert_eq!(
        refusal::<Strands>(&stunned()),
        "`Stunned` cannot revert to `Chase`: no transition within `Strands` fits"
    );
}

/// Declares a machine that resumes `On` in the way given, and has the extra rules in `Off`.
macro_rules! radio {
    ($name:ident, [$($resume:tt)*], [$($extra:tt)*]) => {
        fsm! {
            #[fsm(serde, allow(unused))]
            machine $name {
                events { Power, Next, Undo }
                initial state Idle { on Power => $($resume)*; }
                state Off { on Power => $($resume)*; $($extra)* }
                state On {
                    on Power => Off;
                    initial state Tape { on Next => Fm; }
                    state Tuner {
                        let volume: u8 = 1;
                        initial state Am { on Next => Tape; }
                        state Fm { on Next => Am; }
                    }
                }
            }
        }
    };
}

#[test]
fn history_can_be_dropped_made_shallow_or_joined_by_revert() {
    radio!(Deep, [deep history On], []);
    radio!(Shallow, [history On], []);
    radio!(Plain, [On], []);
    radio!(Undoing, [history On], [on Undo => revert;]);

    let mut deep = Deep::new();
    for event in [DeepEvent::Power, DeepEvent::Next, DeepEvent::Power] {
        deep.send(event).unwrap();
    }
    for mut plain in loaded::<Plain>(&deep) {
        plain.send(PlainEvent::Power).unwrap();
        assert_eq!(plain.state(), PlainState::Tape);
    }
    for mut shallow in loaded::<Shallow>(&deep) {
        for mut undoing in loaded::<Undoing>(&shallow) {
            undoing.send(UndoingEvent::Power).unwrap();
            assert_eq!(undoing.state(), UndoingState::Am);
        }
        assert!(refusal::<Deep>(&shallow).starts_with("the history has `Tuner` without any of its children"));
        shallow.send(ShallowEvent::Power).unwrap();
        assert_eq!(shallow.state(), ShallowState::Am);
    }
}

#[test]
fn a_default_never_replaces_what_a_return_point_left_to_history() {
    macro_rules! hero {
        ($name:ident, [$($resume:tt)*], [$($field:tt)*], [$($new:tt)*]) => {
            fsm! {
                #[fsm(serde, allow(dead_end))]
                machine $name {
                    events { Hurry, Pause, Back, Resume }
                    initial parallel state Play {
                        on Pause => Paused;
                        state Arms { $($new)* }
                        state Legs {
                            #[serde(default)]
                            initial state Walk { on Hurry => Run; }
                            state Run { $($field)* }
                        }
                    }
                    state Paused { on Back => revert; on Resume => $($resume)*; }
                }
            }
        };
    }
    hero!(Resuming, [history Legs], [let steps: u8 = 0;], []);
    hero!(WithoutHistory, [Legs], [let steps: u8 = 0;], []);
    hero!(WithoutField, [history Legs], [], []);
    hero!(Armed, [history Legs], [let steps: u8 = 0;], [#[serde(default)] state Empty;]);

    let mut paused = Resuming::new();
    paused.send(ResumingEvent::Hurry).unwrap();
    paused.send(ResumingEvent::Pause).unwrap();
    let message = "a return point lacks what was in `Legs`, and `Run` is not new";
    assert_eq!(refusal::<WithoutHistory>(&paused), message);
    assert_eq!(refusal::<WithoutField>(&paused), message);
    for mut armed in loaded::<Armed>(&paused) {
        armed.send(ArmedEvent::Back).unwrap();
        assert!(armed.states().eq([ArmedState::Empty, ArmedState::Run]));
    }
}

#[test]
fn a_timer_with_a_name_of_its_own_can_be_removed_from_json_but_not_from_postcard() {
    fsm! {
        #[fsm(serde)]
        machine Timed { state Idle { #[serde(rename = "nap")] after 1s => Idle; } }

        #[fsm(serde, allow(dead_end))]
        machine Later { state Idle; }
    }
    assert!(by_json::<Later>(&Timed::new()).is_ok());
    assert!(by_postcard::<Later>(&Timed::new()).is_err());
}

#[test]
fn a_smaller_memory_forgets_the_oldest_points() {
    fsm! {
        #[fsm(serde, goto, revert)]
        machine Long { initial state A; state B; state C; }

        #[fsm(serde, goto, revert, revert_depth = 1)]
        machine Short { initial state A; state B; state C; }
    }
    let mut long = Long::new();
    long.goto(LongState::B).unwrap();
    long.goto(LongState::C).unwrap();
    for mut short in loaded::<Short>(&long) {
        short.revert().unwrap();
        assert_eq!((short.state(), short.previous()), (ShortState::B, None));
    }
}

#[test]
fn seconds_and_durations_are_one_unit_but_ticks_are_not() {
    fsm! {
        #[fsm(serde, time = f64)]
        machine Seconds { let lives: u8; state Chase { let foe: u32 = 0; after 10s => Chase; } }

        #[fsm(serde, time = u32, tick = 1ms)]
        machine Ticks { let lives: u8; state Chase { let foe: u32 = 0; after 10s => Chase; } }
    }
    assert_eq!(loaded::<Seconds>(&chasing()).map(|new| new.next_deadline()), [Some(6.0); 3]);
    assert_eq!(
        refusal::<Ticks>(&chasing()),
        "the snapshot counts time in nanoseconds, and `Ticks` in ticks of 1000000 ns"
    );
}
