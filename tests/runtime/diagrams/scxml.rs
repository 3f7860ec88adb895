//! An SCXML tool reads the machine that was declared.

use fsm_runtime::{Charted, Machine, fsm};

/// The value of `attribute` on each `element` that has one.
fn values<M: Machine>(element: &str, attribute: &str) -> Vec<String> {
    let text = M::scxml().to_string();
    let document = roxmltree::Document::parse(&text).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(element));
    elements.filter_map(|node| node.attribute(attribute)).map(str::to_owned).collect()
}

#[track_caller]
fn assert_has_lines<M: Machine>(expected: &[&str]) {
    let text = M::scxml().to_string();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    assert!(lines.windows(expected.len()).any(|found| found == expected), "{expected:#?} is not in\n{text}");
}

#[test]
fn a_final_region_is_a_plain_state() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Regions {
            parallel state Both {
                final state Ready;
                state Work { final state Worked; }
            }
        }
    }
    assert_eq!(values::<Regions>("final", "id"), ["Worked"]);
    assert_has_lines::<Regions>(&[r#"<state id="Ready" fsm:final="true">"#]);
}

#[test]
fn done_hears_of_regions_inside_regions() {
    fsm! {
        machine Nested {
            initial parallel state Outer {
                done => End;
                state A { final state A1; }
                parallel state Inner {
                    state B { final state B1; }
                    state C { final state C1; }
                }
            }
            final state End;
        }
    }
    assert_eq!(values::<Nested>("transition", "event")[0], "done.state.Outer done.state.Inner");
    assert_eq!(values::<Nested>("transition", "cond"), ["((In('A1')) && ((In('B1')) && (In('C1'))))"]);
}

fsm! {
    #[fsm(allow(dead_end))]
    machine Histories {
        #[allow(dead_code)]
        events { Plain, Child, Deep, Grandchild, Outside, Inside, Back }
        initial state Home {
            on Plain => history G;
            on Child => history G else Y;
            on Deep => deep history G else Z;
            on Grandchild => history G else Z;
            on Outside => history G else Away;
        }
        state G {
            #[fsm(allow(unused))]
            on Inside => history G else Y;
            on Back => Home;
            initial state X;
            state Y { state Z { on Inside => deep history G; } }
        }
        state Away;
    }
}

#[test]
fn each_else_of_a_history_is_the_default_of_its_own_element() {
    assert_eq!(values::<Histories>("transition", "target")[..3], ["G.shallow", "G.shallow.1", "G.deep.2"]);
    assert_has_lines::<Histories>(&[
        r#"<history id="G.shallow" type="shallow"><transition target="X"/></history>"#,
        r#"<history id="G.deep" type="deep"><transition target="X"/></history>"#,
        r#"<transition event="fsm.history.G.deep" target="G.deep"/>"#,
        r#"<history id="G.shallow.1" type="shallow"><transition target="Y"/></history>"#,
        r#"<history id="G.deep.2" type="deep"><transition target="Z"/></history>"#,
    ]);
}

#[test]
fn an_else_that_cannot_be_a_default_is_taken_until_the_group_is_left() {
    assert_has_lines::<Histories>(&[
        r#"<transition event="Grandchild" cond="fsm_left_2" target="G.shallow" fsm:else="Z"/>"#,
        r#"<transition event="Grandchild" target="Z"/>"#,
        r#"<transition event="Outside" cond="fsm_left_2" target="G.shallow" fsm:else="Away"/>"#,
        r#"<transition event="Outside" target="Away"/>"#,
    ]);
    assert_has_lines::<Histories>(&[
        r#"<datamodel><data id="fsm_left_2" expr="false"/></datamodel>"#,
        r#"<onexit><assign location="fsm_left_2" expr="true"/></onexit>"#,
    ]);
}

#[test]
fn history_from_inside_its_group_leaves_the_group_first() {
    assert_has_lines::<Histories>(&[
        r#"<transition event="Inside" target="G.shallow" fsm:else="Y"/>"#,
        r#"<transition event="Back" target="Home"/>"#,
    ]);
    assert_has_lines::<Histories>(&[r#"<transition event="Inside"><raise event="fsm.history.G.deep"/></transition>"#]);
    let mut machine = Histories::new();
    machine.send(HistoriesEvent::Plain).unwrap();
    machine.send(HistoriesEvent::Inside).unwrap();
    assert_eq!(machine.state(), HistoriesState::X);
}

#[test]
fn a_wildcard_takes_only_the_events_of_the_machine() {
    fsm! {
        machine Wild {
            #[allow(dead_code)]
            events { Go, Unnamed }
            initial state A { ignore _; after 1s => B; }
            state B { defer _; after 1s => C; }
            state C { on _ => A; }
        }
    }
    let all = "Go Unnamed";
    assert_eq!(values::<Wild>("transition", "event"), [all, "fsm.timer.1", all, "fsm.timer.3", all]);
    assert_eq!(Wild::chart().rule(0).events().collect::<Vec<_>>(), ["_"]);
    assert_eq!(Wild::chart().state(0).parent, None);
}

#[test]
fn a_revert_goes_to_its_else_or_does_not_apply() {
    fsm! {
        machine Back(ready: bool) {
            #[allow(dead_code)]
            events { One, Two }
            initial state A { on One => B; on Two => C; }
            state B { always if ready => revert; on One => revert else C; }
            state C { always => revert; }
        }
    }
    assert_has_lines::<Back>(&[
        r#"<transition cond="false" fsm:guard="ready" fsm:revert="true"/>"#,
        r#"<transition event="One" cond="false" fsm:revert="true" fsm:else="C"/>"#,
        r#"<transition event="One" target="C"/>"#,
        "</state>",
        r#"<state id="C">"#,
        r#"<transition cond="false" fsm:revert="true"/>"#,
    ]);
}

#[test]
fn every_literal_time_is_in_seconds_or_milliseconds() {
    fsm! {
        #[fsm(time = f32)]
        machine Seconds(secs: f32) {
            initial state A { after 0.5 => B; }
            state B { after 2 => C; }
            state C { after 25e-2f32 => D; }
            state D { after 1_500us => E; }
            state E { after 1.5h => F; }
            state F { after 2.0 * secs => A; }
        }
        #[fsm(time = u32, tick = 10ms)]
        machine Ticks {
            initial state A { after 5 => B; }
            state B { after 0x100 => C; }
            state C { every 2min => A; }
        }
        #[fsm(time = u64)]
        machine Frames { state A { after 3 => A; } }
    }
    assert_eq!(values::<Seconds>("send", "delay"), ["500ms", "2s", "250ms", "1.5ms", "5400s"]);
    assert_eq!(values::<Seconds>("send", "delayexpr"), ["2.0 * secs"]);
    assert_eq!(values::<Ticks>("send", "delay"), ["50ms", "2.56s", "120s"]);
    assert_eq!(values::<Frames>("send", "delay"), ["3ms"]);
    assert_eq!(Ticks::chart().rule(0).events().count(), 0);
}

#[test]
fn only_a_test_of_a_state_becomes_the_in_predicate() {
    fsm! {
        machine Tests(text: &str, n: u8) {
            #[allow(dead_code)]
            events { Go, Flip }
            parallel state Both {
                state Left {
                    on Go if in(V) && n.min(3) > 1 => Left;
                    on Go if text == "\"in(V)" || text.contains('"') && !in(U) => Left;
                    on Go if text == r#"\"in(V)"# || (in(U)) => Left;
                }
                state Right {
                    initial state U { on Flip => V; }
                    state V { on Flip => U; }
                }
            }
        }
    }
    let expected = [
        "In('V') && n.min(3) > 1",
        r#"text == "\"in(V)" || text.contains('"') && !In('U')"#,
        r##"text == r#"\"in(V)"# || (In('U'))"##,
    ];
    assert_eq!(values::<Tests>("transition", "cond"), expected);
}
