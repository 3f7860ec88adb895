//! The connection diagram of RFC 793, driven both by events that arrive at run time and through the typed handle.

use std::time::Duration;

use fsm_runtime::fsm;

/// The maximum segment lifetime.
const MSL: Duration = Duration::from_secs(120);

/// What one end has sent and received.
#[derive(Default)]
struct Link {
    sent: Vec<&'static str>,
    received: Vec<u8>,
}

fsm! {
    /// With `deny(unhandled)`, a state that says nothing about some event does not compile.
    #[fsm(deny(unhandled), typestate, goto)]
    machine Tcp(link: &mut Link) {
        events<'a> {
            PassiveOpen, ActiveOpen, Send, Close,
            Syn, SynAck, Ack, Fin, Data(&'a [u8]),
        }

        action emit(segment: &'static str) { link.sent.push(segment) }
        action deliver(bytes: &[u8]) { link.received.extend_from_slice(bytes) }

        initial state Closed {
            on PassiveOpen => Listen;
            on ActiveOpen do emit("SYN") => SynSent;
            ignore Send | Close | Syn | SynAck | Ack | Fin | Data;
        }
        state Opening {
            ignore PassiveOpen | ActiveOpen | Fin | Data;

            initial state Listen {
                on Close => Closed;
                on Syn do emit("SYN+ACK") => SynReceived;
                on Send do emit("SYN") => SynSent;
                ignore SynAck | Ack;
            }
            state SynSent {
                on Close => Closed;
                on Syn do emit("ACK") => SynReceived;
                on SynAck do emit("ACK") => Established;
                ignore Send | Ack;
            }
            state SynReceived {
                on Ack => Established;
                on Close do emit("FIN") => FinWait1;
                ignore Send | Syn | SynAck;
            }
        }
        state Synchronized {
            ignore PassiveOpen | ActiveOpen | Send | Syn | SynAck;

            /// The other end has not closed, so data may still come.
            initial state Receiving {
                on Data(bytes) do deliver(bytes), emit("ACK");

                initial state Established {
                    on Close do emit("FIN") => FinWait1;
                    on Fin do emit("ACK") => CloseWait;
                    ignore Ack;
                }
                state FinWait1 {
                    on Ack => FinWait2;
                    on Fin do emit("ACK") => Closing;
                    ignore Close;
                }
                state FinWait2 {
                    on Fin do emit("ACK") => TimeWait;
                    ignore Close | Ack;
                }
            }
            state Drained {
                ignore Fin | Data;

                initial state CloseWait {
                    on Close do emit("FIN") => LastAck;
                    ignore Ack;
                }
                state LastAck {
                    on Ack => Closed;
                    ignore Close;
                }
                state Closing {
                    on Ack => TimeWait;
                    ignore Close;
                }
                state TimeWait {
                    after 2 * MSL => Closed;
                    ignore Close | Ack;
                }
            }
        }
    }
}

/// A server takes whatever the network brings.
fn server() -> Vec<String> {
    use TcpEvent::{Ack, Close, Data, Fin, PassiveOpen, Syn};
    let packet = b"hello".to_vec();
    let mut link = Link::default();
    let mut tcp = Tcp::new(&mut link);
    let mut log = Vec::new();
    for event in [PassiveOpen, Data(&packet), Syn, Ack, Data(&packet), Fin, Close, Ack] {
        let name = event.name();
        tcp.send(&mut link, event).expect("every state has a rule for every event");
        let replies: String = link.sent.drain(..).map(|segment| format!(", sends {segment}")).collect();
        log.push(format!("{name}: {}{replies}", tcp.state()));
    }
    log.push(format!("received {:?}", String::from_utf8_lossy(&link.received)));
    log
}

/// A client follows a fixed course, so the compiler can check it: `Tcp::typed(link).close(link)` is an error.
fn client() -> Vec<String> {
    let link = &mut Link::default();
    let established = Tcp::typed(link).active_open(link).syn_ack(link);
    let waiting: TcpTyped<tcp_state::TimeWait> = established.data(link, b"hi").close(link).ack(link).fin(link);
    let mut log = vec![format!("sent {}", link.sent.join(", "))];

    let mut tcp = Tcp::from(waiting);
    while let Some(wait) = tcp.next_deadline() {
        log.push(format!("{} for {wait:?}", tcp.state()));
        tcp.update(link, wait);
    }
    log.push(tcp.state().to_string());
    log
}

/// A listener that has data to send, and whose SYN and FIN each cross the other end's.
fn peer() -> String {
    let link = &mut Link::default();
    let established = Tcp::typed(link).passive_open(link).send(link).syn(link).ack(link);
    let closing: TcpTyped<tcp_state::Closing> = established.close(link).fin(link);
    format!("{} after sending {}", closing.ack(link).state(), link.sent.join(", "))
}

fn main() {
    println!("Server\n  {}", server().join("\n  "));
    println!("Client\n  {}", client().join("\n  "));
    println!("Peer\n  {}", peer());
}

#[test]
fn a_server_accepts_data_only_once_established() {
    let expected = [
        "PassiveOpen: Listen",
        "Data: Listen",
        "Syn: SynReceived, sends SYN+ACK",
        "Ack: Established",
        "Data: Established, sends ACK",
        "Fin: CloseWait, sends ACK",
        "Close: LastAck, sends FIN",
        "Ack: Closed",
        "received \"hello\"",
    ];
    assert_eq!(server(), expected);
}

#[test]
fn a_client_waits_two_segment_lifetimes_after_closing() {
    assert_eq!(client(), ["sent SYN, ACK, ACK, FIN, ACK", "TimeWait for 240s", "Closed"]);
}

#[test]
fn both_ends_may_open_and_close_at_once() {
    assert_eq!(peer(), "TimeWait after sending SYN, ACK, FIN, ACK");
}

#[test]
fn the_transitions_are_exactly_those_of_the_rfc() {
    use TcpEvent::*;
    let rfc = [
        "Closed: PassiveOpen Listen, ActiveOpen SynSent",
        "Listen: Send SynSent, Close Closed, Syn SynReceived",
        "SynSent: Close Closed, Syn SynReceived, SynAck Established",
        "SynReceived: Close FinWait1, Ack Established",
        "Established: Close FinWait1, Fin CloseWait",
        "FinWait1: Ack FinWait2, Fin Closing",
        "FinWait2: Fin TimeWait",
        "CloseWait: Close LastAck",
        "LastAck: Ack Closed",
        "Closing: Ack TimeWait",
        "TimeWait: ",
    ];
    let row = |from| {
        let step = |event: TcpEvent| {
            let (name, link) = (event.name(), &mut Link::default());
            let mut tcp = Tcp::new(link);
            tcp.goto(link, from).unwrap();
            tcp.send(link, event).unwrap();
            (tcp.state() != from).then(|| format!("{name} {}", tcp.state()))
        };
        let events = [PassiveOpen, ActiveOpen, Send, Close, Syn, SynAck, Ack, Fin, Data(b"")];
        format!("{from}: {}", events.into_iter().filter_map(step).collect::<Vec<_>>().join(", "))
    };
    assert_eq!(TcpState::ALL.map(row), rfc);
}
