use fsm_runtime::fsm;

fsm! {
    #[fsm(time = u32, tick = 1ms)]
    tree Fine { wait 1s; }

    #[fsm(time = u32, tick = 10ms)]
    tree Coarse { use Fine; }
}

fn main() {
    Coarse::new().update(1);
}
