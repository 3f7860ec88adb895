mod order;
mod scxml;
mod text;

use std::fmt::{Display, Write};
use std::{env, fs};

use fsm_runtime::coverage::Coverage;
use fsm_runtime::{Charted, fsm};

fn dial() -> Result<u8, ()> {
    Ok(1)
}

fsm! {
    /// Uses every construct that a diagram shows.
    machine Radio(volume: &mut u8) {
        #[allow(dead_code)]
        events { Power, Resume, Scan, Dial, Reset, Mute, Turn(u8), Quit }
        on Quit => Gone;

        initial state Off {
            on Power => On;
            on Resume => deep history On;
            on Scan => (Am, Loud);
            on Dial try _station = dial() => On else _error => Off;
            defer Mute;
        }
        parallel state On {
            on Power => Off;
            on Reset => On;

            state Band {
                #[fsm(allow(unused))]
                on Resume => history Band else Am;
                initial state Fm { after 1.5min => Am; }
                state Am { when *volume == 0 => Fm; }
            }
            state Sound {
                on Mute => Muted;
                initial state Soft { on Turn(to) if to > 5 do { *volume = to } => Loud; }
                state Loud { every 250ms do { *volume -= 1 }; }
                state Muted { on Mute => revert; }
            }
        }
        final state Gone;
    }

    #[allow(non_camel_case_types)]
    machine graph(text: &mut String) {
        #[allow(dead_code)]
        events { Say(&'static str) }

        #[allow(non_camel_case_types)]
        initial state note {
            on Say("<b> & \"q\"; {x} #35;") if text.len() < 3 && *text != "direction LR" => end;
        }
        #[allow(non_camel_case_types)]
        state end {
            on Say(_) do text.push_str("첫째
둘째 `a` __b__ %%") => 대기;
        }
        state 대기 {
            on Say => note;
        }
    }
}

/// Compares a diagram with a file that the real tool has drawn. `OVERWRITE=1` replaces the file.
#[track_caller]
fn assert_drawn(diagram: impl Display, file: &str) {
    let path = format!("{}/tests/runtime/diagrams/{file}", env!("CARGO_MANIFEST_DIR"));
    if env::var_os("OVERWRITE").is_some() {
        fs::write(&path, diagram.to_string()).unwrap();
    }
    assert_eq!(diagram.to_string(), fs::read_to_string(path).unwrap().replace("\r\n", "\n"), "{file}");
}

fn playing() -> Radio {
    let mut radio = Radio::new(&mut 1);
    radio.send(&mut 1, RadioEvent::Scan).unwrap();
    radio
}

#[test]
fn the_path_names_the_active_states_from_the_outside_in() {
    assert_eq!(Radio::unstarted().path().to_string(), "Off");
    let mut radio = playing();
    assert_eq!(radio.path().to_string(), "On > (Band > Am, Sound > Loud)");
    radio.stop(&mut 1);
    assert_eq!(radio.path().to_string(), "");
}

#[test]
fn the_path_closes_regions_inside_regions() {
    fsm! {
        machine Nest {
            parallel state A {
                parallel state B { state C; state D { state E; } }
                state F;
                parallel state G { state H; state I; }
            }
        }
    }
    assert_eq!(Nest::new().path().to_string(), "A > (B > (C, D > E), F, G > (H, I))");
}

#[test]
fn neither_the_path_nor_a_diagram_allocates() {
    let (radio, mut text) = (playing(), String::with_capacity(1 << 16));
    let allocations = allocation_counter::measure(|| {
        write!(text, "{}", radio.path()).unwrap();
        for diagram in [Radio::mermaid(), Radio::dot(), Radio::scxml()] {
            write!(text, "{}", diagram.marking(&radio)).unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_rule_displays_as_it_was_written() {
    let rules: Vec<_> = Coverage::<Radio>::new().unfired().map(|rule| rule.to_string()).collect();
    for expected in [
        "Radio: on Quit => Gone",
        "Off: on Resume => deep history On",
        "Off: on Scan => (Am, Loud)",
        "Off: on Dial try _station = dial() => On else => Off",
        "Off: defer Mute",
        "Band: on Resume => history Band else Am",
        "Am: when *volume == 0 => Fm",
        "Muted: on Mute => revert",
    ] {
        assert!(rules.iter().any(|rule| rule == expected), "{expected} is not in {rules:#?}");
    }
}

#[test]
fn each_format_shows_every_construct_and_the_active_states() {
    let radio = playing();
    assert_drawn(Radio::mermaid().marking(&radio), "radio.mmd");
    assert_drawn(Radio::dot().marking(&radio), "radio.dot");
    assert_drawn(Radio::scxml().marking(&radio), "radio.scxml");
}

#[test]
fn nothing_is_marked_unless_asked() {
    assert!(!Radio::mermaid().to_string().contains("style"));
    assert!(!Radio::dot().to_string().contains("penwidth"));
    assert!(!Radio::scxml().to_string().contains("fsm:active"));
}

#[test]
fn every_scxml_target_is_a_unique_id() {
    let text = Radio::scxml().to_string();
    let document = roxmltree::Document::parse(&text).unwrap();
    let values = |name| document.descendants().filter_map(move |node| node.attribute(name));
    for target in values("target").chain(values("initial")).chain(values("sendid")).flat_map(str::split_whitespace) {
        assert_eq!(values("id").filter(|id| *id == target).count(), 1, "{target}");
    }
}

#[test]
fn users_text_stays_text_in_scxml() {
    let text = graph::scxml().to_string();
    let document = roxmltree::Document::parse(&text).unwrap();
    let find = |name| document.descendants().find(|node| node.has_tag_name(name)).unwrap();
    assert_eq!(find("transition").attribute(("urn:fsm-runtime", "pattern")), Some(r#"Say("<b> & \"q\"; {x} #35;")"#));
    assert_eq!(find("transition").attribute("cond"), Some(graph::chart().rule(0).guard));
    assert_eq!(find("script").text(), Some(graph::chart().rule(1).actions));
}

#[test]
fn users_text_and_keywords_stay_text_in_mermaid_and_dot() {
    assert_drawn(graph::mermaid(), "awkward.mmd");
    assert_drawn(graph::dot(), "awkward.dot");
}

#[test]
fn dot_gives_every_label_a_node_so_that_none_is_printed_over_another() {
    let dot = Radio::dot().to_string();
    let arrows: usize = Radio::chart().rules().map(|rule| rule.arrows().count()).sum();
    assert_eq!(dot.matches("shape=plaintext").count(), arrows);
    assert!(
        dot.split(';').filter(|statement| statement.contains(" -> ")).all(|edge| !edge.contains("label=")),
        "{dot}"
    );
}
