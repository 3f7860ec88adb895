use fsm_runtime::fsm;

struct Body;
struct Map;

fsm! {
    tree Walk(_body: &mut Body) { wait 1s; }

    #[fsm(time = f32)]
    tree Seconds { wait 1s; }

    tree WrongContext(map: &mut Map) { use Walk; }
    tree WrongTime { use Seconds; }
    tree NotAStatus { run true; }

    machine WrongArguments(map: &mut Map) {
        initial state Walking { use walk: Walk; done walk => End; }
        final state End;
    }
    machine WrongClock {
        initial state Waiting { use seconds: Seconds; done seconds => End; }
        final state End;
    }
    async machine Later { initial final state End; }
    tree Impatient { use Later; }
    machine Hasty { #[fsm(allow(dead_end))] state On { use later: Later; } }
}

fn main() {}
