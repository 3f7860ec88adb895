use fsm_runtime::fsm;

fsm! {
    #[derive(serde::Serialize)]
    machine Derived { state A; }

    #[fsm(serde)]
    #[serde(rename = "other")]
    machine Renamed { state A; }
}

fn main() {}
