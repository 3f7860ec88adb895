//! Reads the options of a machine or tree with darling.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::{self, PathList, SpannedValue};
use fsm_compiler::{Clock, Diagnostics, Flag, Options, Spanned, closest};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Lit, MetaNameValue, Path, Type};

/// How each option is written.
#[rustfmt::skip]
const USAGE: [&str; 12] = [
    "crate = path::to::fsm_runtime", "error = Type", "goto", "queue = 16", "revert", "revert_depth = 16", "serde",
    "state_derive(Trait, …)", "step_limit = 100_000", "tick = 1ms", "time = f32", "typestate",
];

#[derive(Default, FromMeta)]
#[darling(default)]
struct Parsed {
    #[darling(rename = "crate")]
    runtime: Option<Path>,
    #[darling(with = |meta| Ok(Some(syn::parse2(meta.require_name_value()?.value.to_token_stream())?)))]
    error: Option<Type>,
    goto: util::Flag,
    queue: Option<SpannedValue<usize>>,
    revert: util::Flag,
    revert_depth: Option<SpannedValue<usize>>,
    serde: util::Flag,
    state_derive: PathList,
    step_limit: Option<SpannedValue<u32>>,
    tick: Option<Lit>,
    time: Option<Path>,
    /// The check of typestate finds this in `Options::names`.
    typestate: util::Flag,
}

/// Reads each option's name and the tokens after it. They go to darling one by one, so that a bad one spoils no others.
pub fn read(written: Vec<(Ident, TokenStream)>, diagnostics: &Diagnostics) -> Options {
    let mut parsed = Parsed::default();
    let mut accepted = Vec::new();
    let mut names = Vec::new();
    for (mut name, value) in written {
        let meant = closest(&name.to_string(), USAGE.map(option_name));
        let mut result = add(&mut accepted, &name, &value);
        if let Err(error) = &result {
            diagnostics.report(explain(error, &name, &value, meant, names.contains(&name)));
            // Go on with the option that was meant, which the rest of the declaration may rely on.
            let Some(meant) = meant else { continue };
            name = Ident::new(meant, name.span());
            result = add(&mut accepted, &name, &value);
        }
        if let Ok(all) = result {
            parsed = all;
            names.push(name);
        } else if !names.contains(&name) {
            // With `#`, it cannot be taken for a name in the declaration.
            diagnostics.skip([format!("#{name}")]);
        }
    }
    let flag = |flag: util::Flag| Flag(flag.is_present().then(|| flag.span()));
    let mut options = Options {
        clock: Clock::new(parsed.time.as_ref(), parsed.tick.as_ref(), diagnostics),
        runtime: parsed.runtime,
        error: parsed.error,
        goto: flag(parsed.goto),
        queue: parsed.queue.map(|size| Spanned(*size, size.span())),
        revert: flag(parsed.revert),
        revert_depth: parsed.revert_depth.map(|depth| Spanned(*depth, depth.span())),
        serde: flag(parsed.serde),
        state_derive: parsed.state_derive.to_vec(),
        step_limit: parsed.step_limit.map(|limit| Spanned(*limit, limit.span())),
        names,
    };
    options.check_ranges(diagnostics);
    options
}

/// Adds one option to those `accepted`, if darling takes them together.
fn add(accepted: &mut Vec<NestedMeta>, name: &Ident, value: &TokenStream) -> darling::Result<Parsed> {
    // A type is no expression, so it has to reach darling unparsed.
    let with_type = |input: ParseStream| {
        let eq_token = input.parse()?;
        let value = Expr::Verbatim(input.parse()?);
        Ok(NestedMeta::Meta(MetaNameValue { path: name.clone().into(), eq_token, value }.into()))
    };
    accepted.push(if name == "error" { with_type.parse2(value.clone())? } else { syn::parse2(quote!(#name #value))? });
    Parsed::from_list(accepted).inspect_err(|_| drop(accepted.pop()))
}

fn option_name(usage: &str) -> &str {
    usage.split([' ', '(']).next().unwrap_or(usage)
}

/// darling's message in the words of this language, followed by what to write.
fn explain(
    error: &darling::Error,
    name: &Ident,
    value: &TokenStream,
    meant: Option<&str>,
    repeats: bool,
) -> syn::Error {
    let fix = match USAGE.into_iter().find(|usage| Some(option_name(usage)) == meant) {
        _ if repeats => "remove one".to_owned(),
        Some(usage) => format!("write `{usage}`"),
        None => format!(
            "the options are {}, `allow`, `warn` and `deny`",
            USAGE.map(|usage| format!("`{}`", option_name(usage))).join(", ")
        ),
    };
    // With a span, darling leaves the path of the field out of the message.
    let error = syn::Error::from(error.clone().with_span(name));
    let mut message = error.to_string().replace(" field:", " option").replace(" field ", " option ");
    message = message.replace("Unexpected meta-item format `word`", "missing value").replace("meta-item ", "");
    message.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    let faulty_value = (!repeats && meant.is_some_and(|meant| name == meant)).then_some(value);
    syn::Error::new_spanned(quote!(#name #faulty_value), format!("{message}; {fix}"))
}
