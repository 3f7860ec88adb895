use fsm_runtime::fsm;

fsm! {
    #[fsm(queue = 4, typestate)]
    async tree Options { check true; }

    tree Names(health: &mut u32) {
        guard is_hurt = *health < 5;
        action heal(amount: u32) { *health += amount }

        sequence {
            let steps: u32;
            check is_hrt;
            check in(Idle);
            check let Some(_) = health.checked_sub(1);
            do heal;
            do raise!(Healed);
            run rest().await;
            run(health) fsm_runtime::Status::Running;
            use Names;
        }
    }
}

fn main() {}
