fsm! {
    pub machine Switch {
        events { Flip }

        initial state Off { on Flip => On; }
        state On { on Flip => Off; }
    }
}
