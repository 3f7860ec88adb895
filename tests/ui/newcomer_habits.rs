use fsm_runtime::fsm;

fsm! {
    machine WithoutDo(ready: bool) {
        events { Go(u8) }
        action ring { println!("ring") }
        state Waiting {
            every 1s { println!("tick") };
            after 1s { println!("late"); }
            when ready { println!("ready"); }
            when !ready { ring }
            on Go(floor) if floor > 1 { println!("up"); } => Waiting;
            on Go(_) { println!("down"); }
            always { println!("again"); }
        }
    }

    machine EventAsGuard {
        events { Go, Call(u8) }
        initial state Waiting {
            when Go => Gone;
            when Call(1) => Gone;
        }
        final state Gone;
    }

    machine WithSelf(floor: u8) {
        let goal: u8 = 3;
        initial state Moving {
            enter { println!("{}", self.floor) }
            exit { self.stop() }
            when floor == self.goal => Arrived;
        }
        final state Arrived;
    }

    #[derive(serde::Serialize, serde::Deserialize)]
    machine Derived { state Only; }

    #[derive(serde::Serialize)]
    tree DerivedTree { wait 1s; }

    #[fsm(serde)]
    #[serde(default)]
    tree Attributed {
        #[serde(flatten)]
        let count: u8 = 0;
        wait 1s;
    }
}

fn main() {}
