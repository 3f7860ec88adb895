//! A random tree as `fsm!` source.

use crate::shape::{Amount, Kind, Node};

/// `Tree0`, and whatever it uses.
pub fn declarations(root: &Node, seed: u64) -> String {
    let clock = ["time = Duration", "time = f32", "time = u32, tick = 10ms"][seed as usize % 3];
    let mut printer = Printer { clock, declarations: String::new() };
    printer.tree(0, root);
    printer.declarations
}

struct Printer {
    clock: &'static str,
    declarations: String,
}

impl Printer {
    fn tree(&mut self, id: usize, root: &Node) {
        let body = self.node(root, "    ");
        self.declare(&format!("tree Tree{id}"), &body);
    }

    fn declare(&mut self, name: &str, body: &str) {
        let clock = self.clock;
        self.declarations +=
            &format!("#[fsm({clock}, allow(unreachable))]\npub {name}(world: &mut World) {{\n{body}}}\n");
    }

    fn node(&mut self, node: &Node, indent: &str) -> String {
        let id = node.id;
        let time = |amount| match amount {
            Amount::Literal(tenths) => format!("{tenths}00ms"),
            Amount::Asked => format!("Tenths::new(world.amount({id}))"),
        };
        let count = |amount| match amount {
            Amount::Literal(count) => count.to_string(),
            Amount::Asked => format!("world.amount({id})"),
        };
        let sticky = |is_sticky| if is_sticky { "sticky " } else { "" };
        let head = match node.kind {
            Kind::Check => format!("check world.check({id});"),
            Kind::Do => format!("do note(Did({id}));"),
            Kind::Run { has_halt: false } => format!("run(dt) world.run({id}, dt.tenths());"),
            Kind::Run { has_halt: true } => format!("run(dt) world.run({id}, dt.tenths()) halt note(Halted({id}));"),
            Kind::Wait(amount) => format!("wait {};", time(amount)),
            Kind::UseTree => {
                self.tree(id, &node.children[0]);
                format!("use Tree{id};")
            }
            Kind::UseMachine => {
                self.tree(id, &node.children[0]);
                let body = format!(
                    "    initial state Busy {{
        use inner: Tree{id};
        enter note(Entered({id}));
        exit note(Left({id}));
        done inner => End;
        failed inner => End;
    }}
    final state End {{ exit note(Stopped({id})); }}\n"
                );
                self.declare(&format!("machine Machine{id}"), &body);
                format!("use Machine{id}(world);")
            }
            Kind::Selector { is_sticky } => format!("{}selector", sticky(is_sticky)),
            Kind::Sequence { is_sticky } => format!("{}sequence", sticky(is_sticky)),
            Kind::ParallelAll => "parallel all".to_owned(),
            Kind::ParallelAny => "parallel any".to_owned(),
            Kind::Invert => "invert".to_owned(),
            Kind::Succeed => "succeed".to_owned(),
            Kind::Repeat(amount) => format!("repeat {}", amount.map(count).unwrap_or_default()),
            Kind::Retry(amount) => format!("retry {}", count(amount)),
            Kind::Timeout(amount) => format!("timeout {}", time(amount)),
            Kind::Cooldown(amount) => format!("cooldown {}", time(amount)),
            Kind::While => format!("while world.check({id})"),
        };
        if head.ends_with(';') {
            return format!("{indent}{head}\n");
        }
        let inner = format!("{indent}    ");
        let field =
            if node.has_field { format!("{inner}let field{id}: Token = Token::new({id});\n") } else { String::new() };
        let children: String = node.children.iter().map(|child| self.node(child, &inner)).collect();
        format!("{indent}{head} {{\n{field}{children}{indent}}}\n")
    }
}
