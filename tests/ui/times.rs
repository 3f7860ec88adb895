use fsm_runtime::fsm;

fsm! {
    machine Kettle {
        state Heating {
            every 5 do ();
            every 5 s do ();
            every 5 seconds do ();
            every 5sec do ();
            every 1s + 500ms do ();
            every "5s" do ();
            every 2000000h do ();
            after do ();
        }
    }

    machine Spinner {
        state Spinning { every 0s do (); }
    }

    #[fsm(time = u32)]
    machine NoTick {
        state Waiting { every 1s do (); every 2s do (); }
    }

    #[fsm(time = u32, tick = 10ms)]
    machine Coarse {
        state Waiting { every 15ms do (); }
    }
}

fn main() {}
