use fsm_runtime::fsm;

pub struct Car {
    floor: u8,
}

fsm! {
    machine Lift(car: Car) {
        events { Call(u8) }
        initial state Idle {
            on Call(floor) if floor != car.floor => Moving { to: floor };
        }
        state Moving {
            let to: u8;
            enter { car.floor += 1 }
            every 1s do { car.floor += 1 };
            always if car.floor == *to => Idle;
        }
    }

    tree Climb(top: u8, car: Car) {
        check car.floor < top;
        do car.floor += 1;
    }
}

fn main() {}
