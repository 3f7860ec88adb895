use fsm_runtime::fsm;

fsm! {
    machine Plain(port: &mut Port) {
        events { Read(u8), Open }

        guard ping = pong;
        guard pong = ping;

        state A {
            let first: u8 = { raise!(Open); 1 };
            enter { port.flush().await }
            exit { port.flush().await }
            on Read(0) if port.ready().await;
            on Read(port);
            on Open if let Some(_) = port.peek();
            when true || let Some(_) = port.peek();
            on Open try port.open();
            after 1s try port.open();
        }
    }
}

struct Port;

fn main() {}
