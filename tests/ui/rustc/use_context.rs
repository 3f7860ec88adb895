use fsm_runtime::fsm;

fsm! {
    machine Sub { initial state A { after 1s => B; } final state B; }

    machine PassesContext(count: &mut u32) { state Only { use sub: Sub; } }

    machine WaitsForFailure { state Only { use sub: Sub; failed sub => Only; } }

    machine TakesWhileHeld(jobs: &mut std::vec::IntoIter<u8>) {
        when let Some(_job) = jobs.next() => Busy;
        otherwise => Idle;
        initial state Idle;
        state Busy;
    }
}

fn main() {}
