use fsm_runtime::{Status, fsm};

fn act() {}

fsm! {
    tree Words {
        selecter { do act(); }
        sequence {
            act();
            on Hit => Dead;
            if true { do act(); }
            check true
            run Status::Running;
            halt act();
            do act() halt act();
            use other: Other;
        }
    }

    tree Heads {
        parallel { do act(); }
        sticky parallel all { do act(); }
        retry { do act(); }
        repeat 0 { do act(); }
        timeout { do act(); }
        cooldown 5 { do act(); }
        while { do act(); }
        invert check true;
        succeed {}
        run(_dt, frame) Status::Running;
    }

    tree Empty {}
}

fn main() {
    let _: Status = Words::new().update(std::time::Duration::ZERO);
}
