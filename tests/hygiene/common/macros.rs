//! Machines that a user's own macro declares.

/// Takes each kind of fragment from its caller, and mixes them with names of its own.
macro_rules! counter {
    (
        $(#[$attribute:meta])* $visibility:vis $name:ident($context:ident: $ty:ty),
        $pattern:pat, $guard:expr, $action:stmt, $hook:block, $value:expr, $wait:literal, $runtime:path
    ) => {
        $crate::runtime::fsm! {
            $(#[$attribute])*
            #[fsm(crate = $runtime, typestate)]
            $visibility machine $name($context: &mut $ty) {
                events { Add($ty), Echo }
                initial state Counting {
                    let count: $ty = $value;
                    enter $hook
                    on Add($pattern) if $guard do { $action }, *count += 2 * $value, raise!(Echo);
                    on Echo do *$context += *count;
                    after $wait => Finished;
                }
                final state Finished;
            }
        }
    };
}

counter! {
    /// The caller's `event` is not the expansion's.
    pub Counter(total: u32), event, event > 1 || *total == 0, *total += event, { *total += 100 }, 1 + 1, 2s,
    crate::runtime
}

/// Uses an expression as an operand in each kind of place.
macro_rules! doubler {
    ($sum:expr, $either:expr) => {
        $crate::runtime::fsm! {
            #[fsm(crate = $crate::runtime, time = u32, tick = 1ms)]
            pub machine Doubler(total: &mut u32) {
                events { Go, Echo(u32) }
                action add(amount: u32) { *total += amount * $sum }
                initial state Before {
                    on Go if *total > 0 && $either => Before;
                    on Go if 2 * $sum == 6 do add(2 * $sum), raise!(Echo(2 * $sum)) => After { value: 2 * $sum };
                }
                state After {
                    let value: u32;
                    on Echo(amount) do *total += amount + *value;
                    after 2 * $sum => Before;
                }
            }
        }
    };
}

doubler!(1 + 2, ::core::hint::black_box(false) || ::core::hint::black_box(true));

#[test]
fn an_expression_from_a_macro_stays_one_operand() {
    let mut total = 0;
    let mut doubler = Doubler::new(&mut total);
    ::core::assert!(doubler.send(&mut total, DoublerEvent::Go).is_ok());
    ::core::assert_eq!((total, doubler.next_deadline().unwrap()), (18 + 6 + 6, 6));
}

/// Passes a whole declaration through, as a wrapper that adds options does.
macro_rules! wrapped {
    ($($declaration:tt)*) => {
        $crate::runtime::fsm! { #[fsm(crate = $crate::runtime)] $($declaration)* }
    };
}

wrapped! {
    pub machine Relay(total: &mut u32) {
        events { Go, Echo }
        action add(amount: u32) { *total += amount }
        state Only {
            let step: u32 = 3;
            on Go do add(*step), raise!(Echo);
            on Echo do add(1);
        }
    }
}

#[test]
fn fragments_from_a_macros_caller_keep_their_meaning_and_precedence() {
    let mut total = 0;
    let mut counter = Counter::new(&mut total);
    ::core::assert!(counter.send(&mut total, CounterEvent::Add(1)).is_err());
    ::core::assert!(counter.send(&mut total, CounterEvent::Add(10)).is_ok());
    ::core::assert_eq!(total, 100 + 10 + 6);
    ::core::assert_eq!(counter.next_deadline().unwrap().as_secs(), 2);
}

#[test]
fn a_declaration_passes_through_a_macro_whole() {
    let mut total = 0;
    ::core::assert!(Relay::new(&mut total).send(&mut total, RelayEvent::Go).is_ok());
    ::core::assert_eq!(total, 4);
}
