use fsm_runtime::fsm;

struct Body {
    sees: bool,
    jobs: Vec<u8>,
}

fsm! {
    machine Slips(body: &mut Body) {
        events { Go }
        guard resting = in(Idle);
        action count { body.jobs.clear() }

        initial state Idle {
            on body.sees => Busy;
            on !resting => Busy;
            on resting => Busy;
            on Go do raise(Go) => Busy;
            update { println!("{dt:?}") }
            enter { if in(Busy) { count } }
            exit { if resting { count } }
        }
        state Busy {
            on Go do std::fs::remove_file("job")? => Idle;
            enter { let body = 1; count; }
        }
    }

    machine Losing(body: &mut Body) {
        when let Some(job) = body.jobs.pop() => Busy { job };
        otherwise => Idle;
        initial state Idle;
        state Busy { let job: u8; }
    }
}

fn main() {}
