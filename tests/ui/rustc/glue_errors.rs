use fsm_runtime::fsm;

// rustc finds these in the code around a fragment, and must still point at the fragment.
fsm! {
    machine Guards {
        events { Hit(u32) }
        state A { on Hit(damage) if damage; }
    }

    machine Negation { state A { when !"yes"; } }

    machine Validator { validate(from) = from; state A { otherwise => A; } }

    machine Returns { state A { when { return 1 }; } }

    machine Raises {
        events { Hit { damage: u32 } }
        state A { update { raise!(Hit) } ignore Hit; }
    }

    #[fsm(error = String)]
    machine Attempts {
        events { Read }
        state A {
            on Read try Some(_) = Ok::<Option<u8>, String>(None);
        }
    }

    #[fsm(error = Failure)]
    machine Conversions {
        events { Read }
        state A { on Read try Err::<(), u8>(1); }
    }

    machine Parameters { state A { update(_dt: u8) {} } }
}

#[derive(Debug)]
struct Failure;

fn main() {}
