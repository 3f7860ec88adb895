//! Two traffic lights and a pedestrian button. The build fails if any sequence of steps lets two of them go at once.

use std::time::Duration;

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
                state MainRed { after 10s if is_clear => MainGreen; }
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

/// Runs for a minute, and gives a line for each change of the lights.
fn play(presses: &[u32]) -> Vec<String> {
    let mut crossing = Crossing::new();
    let (mut log, mut shown) = (Vec::new(), String::new());
    for second in 0..60 {
        if presses.contains(&second) {
            crossing.send(CrossingEvent::Button).expect("the pavement takes every press");
        }
        let lights = crossing.states().map(|state| state.name()).collect::<Vec<_>>().join(" ");
        if lights != shown {
            log.push(format!("{second:2} s  {lights}"));
            shown = lights;
        }
        crossing.update(Duration::from_secs(1));
    }
    log
}

fn main() {
    println!("{}", play(&[5, 6]).join("\n"));
}

#[test]
fn the_roads_take_turns_and_a_pedestrian_goes_between_them() {
    let expected = [
        " 0 s  MainGreen SideRed DontWalk",
        " 5 s  MainGreen SideRed Waiting",
        "20 s  MainAmber SideRed Waiting",
        "23 s  MainRed SideRed Waiting",
        "24 s  MainRed SideRed Walk",
        "31 s  MainRed SideRed DontWalk",
        "32 s  MainRed SideGreen DontWalk",
        "41 s  MainRed SideAmber DontWalk",
        "44 s  MainRed SideRed DontWalk",
        "45 s  MainGreen SideRed DontWalk",
    ];
    assert_eq!(play(&[5, 6]), expected);
}
