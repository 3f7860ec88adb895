//! The lowered form as text, for tests to compare.

use std::fmt::{self, Display, Formatter};

use super::{Commit, Op, Origin, Program, Transition};
use crate::model::{Code, StateId};
use crate::syntax::text_of;

impl Display for Program<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        std::iter::once(&self.start).chain(self.transitions()).try_for_each(|transition| self.write(f, transition))
    }
}

impl Program<'_> {
    fn write(&self, f: &mut Formatter<'_>, transition: &Transition) -> fmt::Result {
        let source = &self.chart.states[transition.source].name;
        match transition.origin {
            Origin::Start => writeln!(f, "start"),
            Origin::Rule(rule) => writeln!(f, "{source}: {}", self.chart.rules[rule].syntax.trigger_text()),
            Origin::Failure(_) => writeln!(f, "{source}: else"),
            Origin::Goto(leaf) => writeln!(f, "goto {}", self.chart.states[leaf].name),
            Origin::Undo => writeln!(f, "revert"),
        }?;
        for line in &transition.lines {
            let route = line.route.filter(|_| transition.routes.len() > 1).map(|route| format!(" (route {route})"));
            writeln!(f, "  {:?}: {}{}", line.phase, self.text(line.op), route.unwrap_or_default())?;
        }
        Ok(())
    }

    fn text(&self, op: Op) -> String {
        let at = |verb: &str, state: StateId| format!("{verb} {}", self.chart.states[state].name);
        let with = |verb: &str, code: &Code| format!("{verb} {}", text_of(code.fragment.trees.clone()));
        match op {
            Op::TellExit(state) | Op::TellEnter(state) => at("tell", state),
            Op::ExitHook(state) | Op::EnterHook(state) => at("hook of", state),
            Op::ExitBelow(state) | Op::EnterBelow(state) => at("below", state),
            Op::Cancel(signal) => at("cancel signal of", self.chart.owner_of(signal)),
            Op::Complete(state) => at("complete", state),
            Op::Run(action) => with("run", action.code()),
            Op::Supply(_, value) => with("supply", &value.code),
            Op::Claim(value) => with("claim", &value.code),
            Op::Arm(rule) => format!("arm rule {}", rule.0),
            Op::Rearm(_) => "rearm".to_owned(),
            Op::Take => "take".to_owned(),
            Op::Measure(_) => "measure".to_owned(),
            Op::Build => "build".to_owned(),
            Op::Stage => "stage".to_owned(),
            Op::Commit(Commit::Fill) => "fill".to_owned(),
            Op::Commit(Commit::Replace) => "replace".to_owned(),
            Op::Commit(Commit::Remember) => "remember".to_owned(),
            Op::Commit(Commit::Restore) => "restore".to_owned(),
            Op::Prune => "prune".to_owned(),
            Op::Heal => "heal".to_owned(),
            Op::ChangedHook => "changed hook".to_owned(),
            Op::TellChanged => "tell changed".to_owned(),
            Op::StartBlend(_) => "start blend".to_owned(),
            Op::EndBlend => "end blend".to_owned(),
        }
    }
}
