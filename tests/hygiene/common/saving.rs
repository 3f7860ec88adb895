//! Machines that are saved, in a crate that has no `serde` of its own.

crate::runtime::fsm! {
    /// Has every part of a snapshot, under the names that the expansion uses.
    #[fsm(crate = crate::runtime, serde, revert)]
    pub async machine Hostile<S, D: ::core::marker::Copy>(seed: u8) {
        let status: S;
        let entries: D;
        let machine: D = *entries;
        let loaded: u8 = seed;

        events { Ok { part: u8, record: u8 }, Some, Serialize(u8) }

        assert never in(Option) && in(Running);

        #[serde(alias = "Result")]
        initial state Option {
            #[serde(skip)]
            let timers: u8 = 1;
            use inner: Plain();
            defer Ok | Serialize;
            after 1s => history Slots over 1s;
            done inner => Running;
        }
        state Slots {
            on Some => Option;
            state Running { let 키: u8 = 2; let r#type: u8 = *키; }
        }
    }

    /// Has none.
    #[fsm(crate = crate::runtime, serde)]
    pub machine Plain { final state Only; }

    /// Can be poisoned, and borrows.
    #[fsm(crate = crate::runtime, serde, time = u32)]
    pub machine Moving<'a, const N: usize> {
        events { Take(&'a str), Pass }

        initial state Empty { on Take(text) => Full { text }; }
        state Full { let text: &'a str; on Pass => move Kept { text }; }
        final state Kept { let text: &'a str; }
    }
}

crate::runtime::fsm! {
    /// A saved tree, with names that its generated code uses too.
    #[fsm(crate = crate::runtime, serde)]
    pub tree SavedTree(limit: u8) {
        /// Has no starting value.
        let tree: u8;
        /// Starts late.
        #[serde(default)]
        let not_started: u8 = limit;
        cooldown 1s {
            let part: u8 = *tree + *not_started;
            repeat 2 { parallel any { timeout 1s { wait 2s; } while *part > 0 { wait 1s; } } }
        }
    }
}
