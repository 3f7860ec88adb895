//! The manual's page on checks shows what the macro really says.

use super::findings_with_mistakes;

#[test]
fn each_example_in_the_manual_gives_the_messages_under_it() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/checks.md")).unwrap();
    let blocks: Vec<&str> = page.split("```").skip(1).step_by(2).collect();
    let mut compared = 0;
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.starts_with("rust")) {
        let declaration = &block[block.find("fsm! {").unwrap() + "fsm! {".len()..block.rfind('}').unwrap()];
        let shown = blocks.get(index + 1).and_then(|next| next.strip_prefix("text")).unwrap_or_default();
        // The page wraps long lines.
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(words(&findings_with_mistakes(declaration).join("\n")), words(shown), "{block}");
        compared += 1;
    }
    assert!(compared >= 10);
}
