//! Machines that leave parts out, and private ones of which little is used.

crate::runtime::fsm! {
    #[fsm(crate = crate::runtime)]
    pub machine Bare { final state Only; }

    #[fsm(crate = crate::runtime)]
    pub machine UnusedContext(count: &mut u8, limit: &u64, big: [u8; 512]) {
        events {}
        initial state First { after 1s => Last; }
        final state Last;
    }

    #[fsm(crate = crate::runtime)]
    pub machine OneEvent {
        events { Go }
        state Only { on Go => Only; }
    }

    #[fsm(crate = crate::runtime)]
    pub machine Lopsided(seen: &mut usize) {
        events { Small, Large(&'static [u8]) }
        initial state SmallState { on Large(bytes) do *seen += bytes.len() => LargeState; }
        state LargeState { let buffer: [u8; 1024] = [0; 1024]; on Small => SmallState; }
    }

    #[fsm(crate = crate::runtime, typestate, revert, goto)]
    machine Private {
        events { Go }
        let total: u8 = 0;
        initial state Outer {
            initial state Off { on Go => On; }
            state On { let count: u8 = 0; on Go do *count += 1, *total += 1; after 1s => Off; }
        }
    }
}

/// Calls two of the many methods that a private machine has.
#[must_use]
pub fn uses_little() -> bool {
    crate::runtime::fsm! {
        #[fsm(crate = crate::runtime)]
        machine Local { initial state First { always => Last; } final state Last; }
    }
    Private::new().send(PrivateEvent::Go).is_ok() && Local::new().is_done()
}

#[test]
fn private_and_local_machines_run() {
    ::core::assert!(uses_little());
}
