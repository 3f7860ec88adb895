//! A client that asks a server questions, a line each, and reconnects with back-off when it has to.

pub mod server;

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use fsm_runtime::{Reason, fsm};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

pub type Socket = BufReader<TcpStream>;

const FIRST_DELAY: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(5);

fsm! {
    pub async machine Client(report: &mut impl FnMut(String)) {
        events { Ask(String), Quit }

        let address: SocketAddr;
        let delay: Duration = FIRST_DELAY;
        /// Outlives a connection, so that the next one can ask it again.
        let unanswered: Option<String> = None;

        initial state Offline {
            defer Ask | Quit;

            initial state Dialing {
                always try socket = dial(*address).await => Greeting { socket }
                    else error => Backoff { error };
            }
            state Greeting {
                let socket: Socket;
                always try expect_welcome(socket).await => move Online { socket }
                    else error => Backoff { error };
            }
            state Backoff {
                let error: io::Error;
                enter { report(format!("{}; retrying in {delay:?}", error.kind())) }
                after *delay do *delay = LONGEST_DELAY.min(*delay * 2) => Dialing;
            }
        }
        state Online {
            let socket: Socket;
            enter { *delay = FIRST_DELAY; report("online".to_owned()) }

            on Ask(question) do *unanswered = Some(question);
            always if unanswered.is_some() try answer = ask(socket, unanswered).await do report(answer)
                else error => Backoff { error };
            // The server may be gone already, which is as good as a shutdown.
            on Quit do _ = socket.shutdown().await => move Closed;
        }
        final state Closed {
            enter { report("closed".to_owned()) }
        }
    }
}

/// Feeds `client` its questions and its time, until the last question has been answered.
pub async fn run(mut client: Client, mut questions: mpsc::Receiver<String>, mut report: impl FnMut(String)) {
    let (mut waiting, mut is_open) = (None, true);
    while !client.is_done() {
        let (since, deadline) = (Instant::now(), client.next_deadline());
        tokio::select! {
            () = sleep(deadline.unwrap_or_default()), if deadline.is_some() => {}
            question = questions.recv(), if is_open && waiting.is_none() => {
                is_open = question.is_some();
                waiting = Some(question.map_or(ClientEvent::Quit, ClientEvent::Ask));
            }
        }
        // The calls come after the `select!`, which would otherwise cut them short.
        client.update(&mut report, since.elapsed()).await;
        if let Some(event) = waiting.take()
            && let Err(rejected) = client.send(&mut report, event).await
        {
            assert_eq!(rejected.reason(), Reason::QueueFull, "{rejected}");
            waiting = Some(rejected.into_event());
        }
    }
}

async fn dial(address: SocketAddr) -> io::Result<Socket> {
    timeout(PATIENCE, TcpStream::connect(address)).await?.map(BufReader::new)
}

async fn expect_welcome(socket: &mut Socket) -> io::Result<()> {
    if read_line(socket).await? == "welcome" { Ok(()) } else { Err(io::ErrorKind::ResourceBusy.into()) }
}

/// Gives the answer to `question`, which it clears only once it has one.
async fn ask(socket: &mut Socket, question: &mut Option<String>) -> io::Result<String> {
    socket.write_all(format!("{}\n", question.as_deref().unwrap_or_default()).as_bytes()).await?;
    read_line(socket).await.inspect(|_| *question = None)
}

async fn read_line(socket: &mut Socket) -> io::Result<String> {
    timeout(PATIENCE, socket.lines().next_line()).await??.ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}
