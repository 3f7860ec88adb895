//! What the checks find. How their messages read is tested in `tests/ui`.

mod asserts;
mod cases;
mod editor;
mod expressions;
mod large;
mod manual;
mod proofs;
mod random;
mod robustness;
mod typestate;

use crate::diagnostics::Diagnostics;
use crate::lower::{self, Program};
use crate::model;
use crate::syntax::{self, ast};

/// Runs `check` on a declaration that has no mistake of syntax or names, and gives the messages too.
fn inspect<T>(source: &str, check: impl FnOnce(&Program, &Diagnostics) -> T) -> (T, Vec<String>) {
    let items = syntax::parse(source.parse().unwrap(), crate::options::read);
    let [(Some(ast::Item::Machine(syntax)), diagnostics)] = items.as_slice() else { panic!("no machine in {source}") };
    let chart = model::machine(syntax, diagnostics);
    assert_eq!(diagnostics.messages(), [""; 0], "{source}");
    (check(&lower::machine(&chart), diagnostics), diagnostics.messages())
}

fn findings(source: &str) -> Vec<String> {
    inspect(source, super::machine).1
}

/// The findings when each search of whole configurations goes no further than `budget`.
fn findings_within(source: &str, budget: usize) -> Vec<String> {
    inspect(source, |program, diagnostics| super::Checker::new(program, diagnostics).check_all(budget, budget)).1
}

/// Every message about a declaration, whatever stage it comes from.
fn findings_with_mistakes(source: &str) -> Vec<String> {
    let items = syntax::parse(source.parse().unwrap(), crate::options::read);
    let [(Some(ast::Item::Machine(syntax)), diagnostics)] = items.as_slice() else { panic!("no machine in {source}") };
    super::machine(&lower::machine(&model::machine(syntax, diagnostics)), diagnostics);
    diagnostics.messages()
}
