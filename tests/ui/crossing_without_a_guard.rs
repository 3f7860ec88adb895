use fsm_runtime::fsm;

fsm! {
    machine Crossing {
        events { Button }

        guard all_red = in(MainRed) && in(SideRed);
        guard is_clear = all_red && in(DontWalk);

        assert never !in(MainRed) && !in(SideRed);
        assert never in(Walk) && !all_red;
        assert can_reach MainGreen;
        assert can_reach SideGreen;
        assert can_reach Walk;

        parallel state Running {
            state MainRoad {
                initial state MainGreen { after 20s => MainAmber; }
                state MainAmber { after 3s => MainRed; }
                state MainRed { after 10s => MainGreen; }
            }
            state SideRoad {
                initial state SideRed { after 10s if is_clear => SideGreen; }
                state SideGreen { after 10s => SideAmber; }
                state SideAmber { after 3s => SideRed; }
            }
            state Pavement {
                ignore Button;
                initial state DontWalk { on Button => Waiting; }
                state Waiting { when all_red => Walk; }
                state Walk { after 8s => DontWalk; }
            }
        }
    }
}

fn main() {}
