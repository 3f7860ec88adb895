use fsm_runtime::fsm;

fsm! {
    machine Reverted {
        events { Go }
        initial state Open {
            let text: String = String::new();
            on Go do drop(text) => move Paused;
        }
        state Paused { on Go => revert; }
    }

    machine Remembered {
        events { Go }
        initial state Editing {
            state Draft {
                let text: String = String::new();
                on Go do drop(text) => move Away;
            }
        }
        state Away { on Go => history Editing; }
    }

    machine Both {
        events { Go, Back, Leave }
        initial state Game {
            on Back => Menu;
            initial state Level {
                state Area { state Room { let key: u8 = 0; on Leave do println!("{key}") => move Map; } }
            }
            state Map { on Go => Level; }
        }
        state Menu { on Go => history Level; on Back => revert; }
    }

    machine Shared {
        events { Go }
        initial parallel state Both {
            let text: String = String::new();
            state Sender { on Go do drop(text) => move Sent; }
            state Logger { on Go do text.push('!'); }
        }
        final state Sent;
    }

    machine Later {
        events { Go }
        initial parallel state Both {
            let text: String = String::new();
            state Sender { on Go do drop(text) => move Sent; }
            state Counter { let count: u8 = 0; on Go do *count += 1; }
        }
        final state Sent;
    }
}

fn main() {}
