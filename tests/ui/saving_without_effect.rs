use fsm_runtime::fsm;

fsm! {
    #[fsm(serde)]
    machine Saved {
        #[serde(skip, rename = "memo")]
        let cache: u8 = 0;
        #[serde(rename = "a")]
        #[serde(rename = "b")]
        let twice: u8 = 0;

        events { #[serde(alias = "Start")] Go, Hit(#[serde(default)] u8) }

        #[serde(default = "idle")]
        initial state Idle { on Go | Hit(_) => Busy; }
        #[serde(default)]
        state Busy { after 1s => Idle; }
    }
}

fsm! {
    #[fsm(state_derive(serde::Serialize))]
    machine Unsaved {
        #[serde(default)]
        final state Idle;
    }
}

fsm! {
    #[fsm(serde)]
    tree Walk {
        #[serde(alias = "way", skip)]
        let route: u8 = 0;
        wait 1s;
    }
}

fn main() {}
