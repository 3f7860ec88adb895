//! The size of expansions.

use proc_macro2::{TokenStream, TokenTree};

use crate::expand;

fn count(tokens: TokenStream) -> usize {
    tokens.into_iter().map(|tree| if let TokenTree::Group(group) = tree { 1 + count(group.stream()) } else { 1 }).sum()
}

/// The tokens that `regions` rings of 8 states expand to. In `body`, `NEXT` is the next state and `RING` its region.
fn size(regions: usize, options: &str, body: &str) -> usize {
    let region = |region: usize| {
        let state = |state: usize| {
            let initial = if state == 0 { "initial" } else { "" };
            let next = format!("R{region}S{}", (state + 1) % 8);
            let body = body.replace("NEXT", &next).replace("RING", &format!("R{region}"));
            format!("{initial} state R{region}S{state} {{ on Tick => {next}; {body} }}")
        };
        format!("state R{region} {{ {} }}", String::from_iter((0..8).map(state)))
    };
    let source = format!(
        "#[fsm(allow(unused), {options})]
        machine M(count: &mut u32) {{
            events {{ Tick, Other, Power }}
            initial parallel state On {{ on Power => Off; {} }}
            state Off {{ on Power => On; }}
        }}",
        String::from_iter((0..regions).map(region))
    );
    let expansion = expand(source.parse().unwrap());
    assert!(!expansion.to_string().contains("compile_error"), "`{body}` does not compile");
    count(expansion)
}

fn assert_growth(options: &str, body: &str, most: f64) {
    let eight = size(8, options, body);
    let sixteen = size(16, options, body);
    let ratio = sixteen as f64 / eight as f64;
    assert!((1.5..most).contains(&ratio), "`{options}` `{body}` grows from {eight} to {sixteen} tokens");
}

#[test]
fn sixteen_regions_expand_to_about_twice_what_eight_do() {
    assert_growth("", "", 2.1);
    assert_growth("", "let x: u32 = 0; enter { *count += 1 } exit { *count += *x } on Other => Off;", 2.1);
    assert_growth("", "after 1s => NEXT; when *count > 1 => NEXT; always if *count == 7 => NEXT; defer Other;", 2.1);
    assert_growth("revert", "on Other => revert else NEXT;", 2.1);
}

/// Each way into the parallel state writes one slot for each region.
#[test]
fn a_way_into_all_regions_from_every_state_adds_little_more() {
    assert_growth("", "on Other => history RING;", 2.5);
    assert_growth("goto", "", 2.5);
}

#[test]
fn undoing_across_any_of_many_groups_grows_with_their_number() {
    let size = |groups: usize| {
        let group =
            |n| format!("state R{n} {{ initial state A{n} {{ on Go => B{n}; }} state B{n} {{ on Go => A{n}; }} }}");
        let regions = String::from_iter((0..groups).map(group));
        let source = format!("#[fsm(revert)] machine M {{ events {{ Go }} parallel state All {{ {regions} }} }}");
        count(expand(source.parse().unwrap()))
    };
    let few = size(50);
    let many = size(100);
    assert!(many < few * 21 / 10, "it grows from {few} to {many} tokens");
}
