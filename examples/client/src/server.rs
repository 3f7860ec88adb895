//! An unreliable server on loopback, which answers each line in capitals.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::task::JoinHandle;

/// How the server treats one connection.
#[derive(Clone, Copy)]
pub enum Mood {
    /// Turns the client away.
    Busy,
    /// Answers this many questions, and hangs up on the next.
    Answers(usize),
}

/// Holds a port, and refuses connections to it until it is opened.
pub struct Server {
    socket: TcpSocket,
    pub address: SocketAddr,
}

impl Server {
    pub fn reserve() -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    /// Serves one connection in each of `moods`.
    pub fn open(self, moods: Vec<Mood>) -> io::Result<JoinHandle<io::Result<()>>> {
        let listener = self.socket.listen(1)?;
        Ok(tokio::spawn(async move {
            for mood in moods {
                serve(listener.accept().await?.0, mood).await?;
            }
            Ok(())
        }))
    }
}

async fn serve(mut socket: TcpStream, mood: Mood) -> io::Result<()> {
    let Mood::Answers(mut left) = mood else { return socket.write_all(b"busy\n").await };
    socket.write_all(b"welcome\n").await?;
    let mut lines = BufReader::new(socket).lines();
    while let Some(question) = lines.next_line().await?
        && left > 0
    {
        left -= 1;
        lines.get_mut().write_all(format!("{}\n", question.to_uppercase()).as_bytes()).await?;
    }
    Ok(())
}
