use fsm_runtime::fsm;

fsm! {
    #[fsm(typestate)]
    machine Keyboard {
        events { Caps, Num }
        parallel state Locks {
            state Letters { on Caps => Letters; }
            state Digits { on Num => Digits; }
        }
    }

    #[fsm(typestate, error = std::num::ParseIntError)]
    machine Reader {
        events { Read(String), Attempted }
        state Reading {
            on Read(text) try { raise!(Attempted); text.parse::<u32>() } => Reading;
            ignore Attempted;
        }
    }
}

fn main() {
    _ = Keyboard::typed().caps().num();
    _ = Reader::typed().read(String::new());
}
