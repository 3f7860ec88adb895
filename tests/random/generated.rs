//! Writes a crate of random machines, builds it and runs it.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fsm_reference::Form;
use fsm_reference::chart::{Chart, Payload, ROOT, name};

/// Several programs compile side by side, where one large one would keep a single core busy.
const MACHINES_PER_PROGRAM: usize = 10;

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");

/// Checks each seed's chart in the form beside it. The error is what the compiler or the comparison had to say.
pub fn check(cases: &[(u64, Form)]) -> Result<(), String> {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random");
    write(root.join("Cargo.toml"), &manifest());
    if !root.join("Cargo.lock").exists() {
        // The same versions as the workspace has, which are downloaded already.
        fs::copy(Path::new(WORKSPACE).join("Cargo.lock"), root.join("Cargo.lock")).expect("the lock file is copied");
    }

    let mut programs = Vec::new();
    for (index, cases) in cases.chunks(MACHINES_PER_PROGRAM).enumerate() {
        let name = format!("charts{index}");
        write(root.join(format!("src/bin/{name}.rs")), &program(cases));
        programs.push(root.join("target/debug").join(name).with_extension(EXE_EXTENSION));
    }
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--keep-going", "--quiet", "--offline", "--target-dir", "target"]).current_dir(&root);
    build.args((0..programs.len()).map(|index| format!("--bin=charts{index}")));
    complaints([build]).map_err(|text| format!("in {}:\n{text}", root.display()))?;
    complaints(programs.iter().map(Command::new))
}

fn complaints(commands: impl IntoIterator<Item = Command>) -> Result<(), String> {
    let outputs = commands.into_iter().map(|mut command| command.output().expect("the program starts"));
    let failed: Vec<_> = outputs.filter(|output| !output.status.success()).collect();
    let texts = failed.iter().map(|output| format!("{}{}\n", String::from_utf8_lossy(&output.stderr), output.status));
    if failed.is_empty() { Ok(()) } else { Err(texts.collect()) }
}

/// Leaves a file alone if it is right already, so that cargo does not build it again.
fn write(path: PathBuf, text: &str) {
    if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the folder is made");
        fs::write(path, text).expect("the file is written");
    }
}

fn manifest() -> String {
    let [driver, reference, runtime] =
        ["tests/random/driver.rs", "tests/reference", "fsm-runtime"].map(|path| Path::new(WORKSPACE).join(path));
    format!(
        r#"[workspace]

[package]
name = "driver"
edition = "2024"

[lib]
path = {driver:?}

[dependencies]
fastrand = "2"
fsm-reference = {{ path = {reference:?} }}
fsm-runtime = {{ path = {runtime:?}, features = ["serde"] }}
postcard = {{ version = "1", default-features = false, features = ["alloc"] }}
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"

[profile.dev]
debug = false
incremental = false

[profile.dev.package.fsm-reference]
opt-level = 1
"#
    )
}

fn program(cases: &[(u64, Form)]) -> String {
    let (mut modules, mut calls) = (String::new(), String::new());
    for &(seed, form) in cases {
        let (chart, name) = (Chart::random(seed), format!("seed_{seed}_{form:?}").to_lowercase());
        modules += &format!(
            "mod {name} {{\nuse super::*;\nfsm_runtime::fsm! {{\n{}}}\n{}}}\n\n",
            chart.declaration(form),
            subject(&chart, form)
        );
        calls += &format!("    agrees({seed}, Form::{form:?}, {name}::create),\n");
    }
    format!(
        "#![allow(unused)]\nuse driver::*;\nuse fsm_reference::{{Call, Form, Probe, World, chart::Event}};\nuse fsm_runtime::Outcome;\n\n\
         {modules}fn main() {{\nlet agreed = [\n{calls}];\nstd::process::exit(agreed.contains(&false).into());\n}}\n"
    )
}

/// Connects the machine's own methods to the driver.
fn subject(chart: &Chart, form: Form) -> String {
    let options = &chart.options;
    let arguments = |more: &str| {
        let (suffix, hooks) = if options.listener { ("_with", ", listener") } else { ("", "") };
        format!("{suffix}(p{more}{hooks})")
    };
    let wait = |call: String| if form == Form::Async { format!("block_on(std::pin::pin!({call}))") } else { call };
    let call = |method: &str, more: &str| wait(format!("self.{method}{}", arguments(more)));
    let either = |present: bool, source: String, absent: &str| if present { source } else { absent.to_owned() };

    let fields: String = chart.fields_of(ROOT).map(|(_, index)| format!("Token::new({index}), ")).collect();
    let new = either(!options.listener, format!("*self = {}; true", wait(format!("M::new(p, {fields})"))), "false");
    let (mut events, mut payloads) = (String::new(), String::new());
    for (id, payload) in chart.events.iter().enumerate() {
        events += &format!("{id} => MEvent::{}, ", chart.event_source(id, "event.payload.unwrap()"));
        payloads += &match payload {
            Payload::None => String::new(),
            Payload::Number => format!("MEvent::E{id} {{ n }} => Some(*n), "),
            Payload::Token => format!("MEvent::E{id}(token) => Some(token.get()), "),
        };
    }
    let can = arguments(", &compiled(event)");
    let [start, stop] = ["start", "stop"].map(|method| call(method, ""));
    let send = call("send", ", compiled(event)");
    let update = call("update", ", Millis::of_millis(dt)");
    let request =
        |present, call: String| either(present, format!("{call}.map_err(|no| no.reason())"), "unreachable!()");
    let goto = request(options.goto, call("goto", ", fsm_reference::chart::name(leaf).parse().unwrap()"));
    let revert = request(options.revert, call("revert", ""));
    let previous =
        either(options.revert, "if let Some(state) = self.previous() { view.previous(state.name()) }".to_owned(), "");
    let blends = chart.states.iter().flat_map(|state| &state.rules).any(|rule| rule.blend.is_some());
    let blend = either(blends, "if let Some((from, t)) = self.blend() { view.blend(from.name(), t) }".to_owned(), "");
    let saving = "fn reload(&mut self) { *self = save_and_load(self) }
    fn saved(&self) -> serde_json::Value { serde_json::to_value(self).unwrap() }
    fn load(&mut self, saved: &serde_json::Value) -> bool {
        serde::Deserialize::deserialize(saved).map(|loaded| *self = loaded).is_ok()
    }";
    let saving = either(form == Form::Serde, saving.to_owned(), "");
    let is = |state| {
        let (set, name) = (if chart.is_leaf(state) { "MState" } else { "MGroup" }, name(state));
        format!("view.is({name:?}, self.is({set}::{name})); ")
    };
    let active: String = chart.descendants(ROOT).map(is).collect();
    format!(
        "pub fn create() -> Box<dyn Subject> {{ Box::new(M::unstarted({fields})) }}
fn compiled(event: Event) -> MEvent {{ match event.id {{ {events}_ => unreachable!() }} }}
impl Events for M {{
    fn payload(event: &MEvent) -> Option<u32> {{ match event {{ {payloads}_ => None }} }}
}}
impl Subject for M {{
    fn renew(&mut self, p: &mut Probe) -> bool {{ {new} }}
    fn would_take(&self, p: &mut Probe, event: Event, listener: &mut Listener) -> bool {{ self.can{can} }}
    fn call(&mut self, p: &mut Probe, call: Call, listener: &mut Listener) -> CallResult {{
        match call {{
            Call::Look => Ok(Outcome::Stayed),
            Call::Start => Ok({start}),
            Call::Stop => Ok({stop}),
            Call::Send(event) => match {send} {{
                Ok(outcome) => Ok(outcome),
                Err(no) => handed_back(M::event_of(&no), event, no.reason()),
            }},
            Call::Update(dt) => Ok({update}),
            Call::Goto(leaf) => {goto},
            Call::Revert => {revert},
        }}
    }}
    fn look(&self, view: &mut View) {{ view.of(self); {active}{previous} {blend} }}
    {saving}
}}
"
    )
}
