//! The README's picture is that of the README's machine.

use fsm_runtime::Charted;

include!(concat!(env!("OUT_DIR"), "/readme.rs"));

#[test]
fn the_diagram_is_what_the_machine_draws() {
    main();
    let drawn = format!("```mermaid\n{}```", Guard::mermaid());
    assert!(include_str!("../../README.md").contains(&drawn), "the README should show:\n{drawn}");
}
