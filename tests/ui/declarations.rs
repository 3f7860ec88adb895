use fsm_runtime::fsm;

fsm! {
    struct Wrong { state A; }

    machine Stray: Clone { state A; }

    machine Parameters(mut a: u8, b, &self, c: u8, c: u8; d: u8) { state A; }

    machine Empty {}

    machine Twin { state A; }
    machine Twin { state B; }

    machine Items {
        events<T> { Go, #[fsm(allow(unused))] Stop, Set { level: u8 = 1 } }
        assert always in(A);

        #[cfg(test)]
        initial initial state A {
            validate = true;
            use Other;
            #[inline]
            on Go => B;
        }
        state B;
    }

    machine Punctuation {
        events Go, Stop;
        guard ready: true;
        validate(from, to) from != to;
        state;
        state A;
    }

    state Outside;
    state AlsoOutside { on Go => Outside; }
}

fsm! { machine NoBody; }

fsm! { machine Trailing { state A; }, }

fn main() {}
