//! Asks three questions of a server that is down, then busy, and then drops the connection.

use std::error::Error;

use client::Client;
use client::server::{Mood, Server};
use tokio::sync::mpsc;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut report = |line| println!("{line}");
    let server = Server::reserve()?;
    let client = Client::new(&mut report, server.address).await;
    let server = server.open(vec![Mood::Busy, Mood::Answers(1), Mood::Answers(2)])?;

    let (ask, questions) = mpsc::channel(1);
    let client = tokio::spawn(client::run(client, questions, report));
    for question in ["one", "two", "three"] {
        ask.send(question.to_owned()).await?;
    }
    drop(ask);
    client.await?;
    Ok(server.await??)
}
