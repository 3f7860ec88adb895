//! The whole macro on broken input. `FSM_MUTATIONS=200000` tries more.

use fastrand::Rng;
use fsm_reference::{Chart, Features, Form};
use proc_macro2::{Group, TokenStream, TokenTree};

use crate::limits::{FRAGMENT_NESTING, NESTING};

/// Between them, these hold the syntax that random charts lack.
const DECLARATIONS: [&str; 6] = [
    "#[derive(Clone)] #[fsm(error = Box<dyn Error>, queue = 2)] pub async machine M<T: Io>(io: &mut T) where T: Send {
        events<'a> { Open(Path), Data { bytes: &'a [u8] } }
        initial state A { on Open(path) try file = io.open(path).await => B { file }; }
        state B { let file: File; on Data { bytes } do io.put(bytes) => move C { file }; }
        final state C { let file: File; }
    }",
    "#[fsm(time = u32, tick = 1ms, revert, goto, serde)] machine M(c: &C, n: u8) {
        let x: u8 = 0;
        guard big(limit: u8) = *x > limit && !in(B);
        action add(by: u8) { *x += by }
        changed(from, to) { log(from, to) }
        initial state A { every 5ms do add(1); when let Some(y) = c.y && big(y) => B over 2s; }
        state B { blend(from, t) {} after n try f() => revert else A else _ => A; }
    }",
    "#[fsm(deny(unhandled))] machine M {
        events { Go }
        assert never in(H) && in(D); assert can_reach P;
        initial parallel state P {
            done => H;
            state L { initial state A { on Go if in(C) => B; } final state B; }
            state R { initial state C { on e @ Go do raise!(Go) => (B, D); } final state D; }
        }
        state H { use t: T(1); done t => deep history P else C; failed t => reenter H; defer _; }
    }",
    "#[fsm(typestate, state_derive(Ord))] machine M {
        events { Go, Key(char) }
        validate(from, to) = from != to;
        initial state A { on Go | Key('a' | 'b') if f() => B; ignore _; }
        state B { exit f(), g(); on Key => A; }
    }",
    "pub tree M(c: &mut C) {
        let n: u8 = 0; guard near = c.near(); action bite { *n += 1 }
        selector { sticky sequence { check near; run(dt) c.go(dt) halt c.stop(); do bite; } wait 1s; }
    }",
    "tree M { parallel any { retry 3 { use Other; } while f() { repeat { invert { check g(); } } } timeout 1s { wait t(); } } }",
];

fn count_trees(tokens: &TokenStream) -> usize {
    let inside = |tree| if let TokenTree::Group(group) = tree { count_trees(&group.stream()) } else { 0 };
    tokens.clone().into_iter().map(|tree| 1 + inside(tree)).sum()
}

/// Deletes, swaps or repeats tokens, starting with the one at `index` in a walk of all of them.
fn mutate(tokens: TokenStream, mut index: usize, rng: &mut Rng) -> TokenStream {
    let mut trees: Vec<TokenTree> = tokens.into_iter().collect();
    for at in 0..trees.len() {
        if index == 0 {
            let end = trees.len().min(at + [1, 1, 2, 5][rng.usize(..4)]);
            let other = rng.usize(..trees.len());
            match rng.u8(..5) {
                0 | 1 => drop(trees.drain(at..end)),
                2 => trees.swap(at, if rng.bool() { other } else { end - 1 }),
                3 => drop(trees.splice(at..at, trees[at..end].to_vec())),
                _ => trees[at] = trees[other].clone(),
            }
            break;
        }
        index -= 1;
        if let TokenTree::Group(group) = &trees[at] {
            let inside = count_trees(&group.stream());
            if index < inside {
                trees[at] = Group::new(group.delimiter(), mutate(group.stream(), index, rng)).into();
                break;
            }
            index -= inside;
        }
    }
    trees.into_iter().collect()
}

fn is_refused(expansion: TokenStream) -> bool {
    expansion.into_iter().any(|tree| matches!(tree, TokenTree::Ident(word) if word == "compile_error"))
}

/// rustc runs a macro on a stack of 8 MiB, some of which it has used already.
fn is_refused_within_stack(source: String) -> bool {
    let thread = std::thread::Builder::new().stack_size(6 << 20);
    thread.spawn(move || is_refused(crate::expand(source.parse().unwrap()))).unwrap().join().unwrap()
}

#[test]
fn no_mutation_of_a_valid_declaration_panics_or_hangs() {
    let random = |seed| Chart::with_features(seed, Features { states: 3, ..Features::random(seed) });
    let written = DECLARATIONS.into_iter().map(str::to_owned);
    let valid: Vec<TokenStream> = written
        .chain((0..40).map(|seed| random(seed).declaration(Form::Plain)))
        .map(|text| text.parse().unwrap())
        .collect();
    for declaration in &valid {
        let expansion = crate::expand(declaration.clone());
        assert!(!is_refused(expansion.clone()), "{expansion}");
    }
    let count = std::env::var("FSM_MUTATIONS").map_or(10_000, |count| count.parse().unwrap());
    let mut refused = 0;
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let choices = if rng.u8(..4) == 0 { valid.len() } else { DECLARATIONS.len() };
        let mut tokens = valid[rng.usize(..choices)].clone();
        for _ in 0..rng.u8(1..=3) {
            let index = rng.usize(..count_trees(&tokens).max(1));
            tokens = mutate(tokens, index, &mut rng);
        }
        let expansion = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| crate::expand(tokens.clone())));
        refused += u64::from(is_refused(expansion.unwrap_or_else(|_| panic!("seed {seed}: {tokens}"))));
    }
    assert!((count / 2..count).contains(&refused), "{refused} of {count} were refused");
}

#[test]
fn nesting_far_past_the_limits_is_refused_without_overflowing_the_stack() {
    let nest = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(20_000), close.repeat(20_000));
    for body in [
        nest("state A {", "", "}"),
        format!("when {};", nest("(", "true", ")")),
        format!("enter {}", nest("{", "", "}")),
        format!("after {};", nest("(", "1s", ")")),
        format!("on Go({});", nest("&", "_", "")),
        format!("on Go({});", nest("a @ ", "_", "")),
        format!("on Go({});", nest("Some(", "_", ")")),
        format!("let x: {};", nest("Map<u8, ", "u8", ">")),
        format!("let x: {};", nest("fn() -> ", "u8", "")),
        format!("let x: [u8; {}];", nest("|| ", "1", "")),
        format!("let x: [u8; {}];", nest("return ", "1", "")),
        format!("#[doc = {}] state B;", nest("a = ", "1", "")),
        format!("#[doc = {}] state B;", nest("1 + ", "1", "")),
    ] {
        let source = format!("machine M {{ events {{ Go(u8) }} state Only {{ {body} }} }}");
        assert!(is_refused_within_stack(source), "{}", &body[..40]);
    }
}

#[test]
fn nesting_up_to_the_limits_fits_in_the_stack_that_rustc_gives_a_macro() {
    let states: String = (0..NESTING).map(|level| format!("state S{level} {{")).collect();
    let ty = format!("{}u8{}", "Option<".repeat(NESTING), ">".repeat(NESTING));
    let block = format!("{}{}", "{".repeat(FRAGMENT_NESTING), "}".repeat(FRAGMENT_NESTING));
    let ranges: Vec<String> = (0..2_000).map(|number| format!("-{number}..=-{number}")).collect();
    let body = format!("let x: {ty} = None; enter {block} on Go({}) => S0;", ranges.join(" | "));
    let source = format!("machine M {{ events {{ Go(i32) }} {states} {body} {} }}", "}".repeat(NESTING));
    assert!(!is_refused_within_stack(source));
}
