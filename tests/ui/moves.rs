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

    machine Shared {
        events { Go }
        initial parallel state Both {
            let text: String = String::new();
            state Sender { on Go do drop(text) => move Sent; }
            state Logger { on Go do text.push('!'); }
        }
        final state Sent;
    }
}

fn main() {}
