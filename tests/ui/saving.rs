use fsm_runtime::fsm;

fsm! {
    #[fsm(serde)]
    machine Attributes {
        events { Go, #[serde(alias = "Go")] Run }

        initial state Idle {
            #[serde(flatten)]
            let count: u32 = 0;
            #[serde(alias = "count")]
            let total: u32 = 0;

            #[serde(alias = "on Start")]
            on Go | Run => Busy;
        }
        #[serde(skip)]
        state Busy {
            #[serde(default)]
            after 1s => Idle;
            defer Go | Run;
        }
    }
}

fsm! {
    #[fsm(serde)]
    machine Aliases {
        initial state Idle { after 1s => Busy; }
        #[serde(alias = "Idle")]
        state Busy { after 1s => Idle; }
    }
}

fsm! {
    machine Unsaved {
        state Idle {
            #[serde(alias = "after 2s")]
            after 1s => Idle;
        }
    }
}

fn main() {}
