//! Valid Rust that is easily taken for a piece of the language.

use super::findings;

#[test]
fn unusual_rust_is_read_to_its_end() {
    for item in [
        "on Go do for Point { x, y } in c.points { f(x, y) };",
        "let x: Wrapper<u8> = Wrapper::<u8> { inner: 1 };",
        "on Go do f(), events[0] = 1;",
        "on Go do f(), state[0].go() => B;",
        "action done {} on Go do f(), done => B;",
        "action aim(geo::Point { x, y }: geo::Point) {}",
        "changed(geo::Wrapper(from), to) {}",
        "on Go try f() => revert else mut error => B;",
    ] {
        let (outer, inner) = if item.starts_with("changed") { (item, "") } else { ("", item) };
        let source = format!(
            "#[fsm(allow(unused))] machine M(c: &C) {{
                events {{ Go }} {outer}
                initial state B {{ on Go => A; }}
                state A {{ after 1s => B; {inner} }}
            }}"
        );
        assert_eq!(findings(&source), [""; 0], "{item}");
    }
}
