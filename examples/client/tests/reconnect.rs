//! The client against its own server on loopback.

use std::process::Command;

use client::server::{Mood, Server};
use client::{Client, ClientEvent, ClientState};
use fsm_runtime::Outcome;
use tokio::sync::mpsc;

/// Skips the wait before the next attempt, and gives its length in milliseconds.
async fn retry(client: &mut Client) -> u128 {
    let wait = client.next_deadline().expect("the client is backing off");
    client.update(&mut drop, wait).await;
    wait.as_millis()
}

#[tokio::test]
async fn the_delay_doubles_up_to_a_limit_and_starts_again_after_a_success() {
    let server = Server::reserve().unwrap();
    let mut client = Client::new(&mut drop, server.address).await;
    for expected in [50, 100, 200, 400, 400] {
        assert_eq!(retry(&mut client).await, expected);
    }
    server.open(vec![Mood::Answers(0)]).unwrap();
    retry(&mut client).await;
    assert_eq!((client.state(), client.next_deadline()), (ClientState::Online, None));
    client.send(&mut drop, ClientEvent::Ask("lost".to_owned())).await.unwrap();
    assert_eq!(client.next_deadline().unwrap().as_millis(), 50);
}

#[tokio::test]
async fn a_question_asked_offline_waits_for_the_connection() {
    let server = Server::reserve().unwrap();
    let mut client = Client::new(&mut drop, server.address).await;
    assert_eq!(client.send(&mut drop, ClientEvent::Ask("early".to_owned())).await.unwrap(), Outcome::Deferred);
    server.open(vec![Mood::Answers(1)]).unwrap();
    let mut lines = Vec::new();
    client.update(&mut |line| lines.push(line), client.next_deadline().unwrap()).await;
    assert_eq!(lines, ["online", "EARLY"]);
}

#[tokio::test]
async fn more_questions_than_the_queue_holds_are_each_answered_once_and_in_order() {
    let (ask, questions) = mpsc::channel(30);
    (0..30).for_each(|number| ask.try_send(number.to_string()).unwrap());
    drop(ask);
    let server = Server::reserve().unwrap();
    let client = Client::new(&mut drop, server.address).await;
    let server = server.open(vec![Mood::Answers(3), Mood::Busy, Mood::Answers(0), Mood::Answers(27)]).unwrap();
    let mut answers = Vec::new();
    client::run(client, questions, |line| answers.extend(line.parse::<u32>())).await;
    assert_eq!(answers, Vec::from_iter(0..30));
    server.await.unwrap().unwrap();
}

#[test]
fn the_program_gets_every_answer_through_three_failures() {
    let output = Command::new(env!("CARGO_BIN_EXE_client")).output().unwrap();
    assert!(output.status.success());
    let expected = [
        "connection refused; retrying in 50ms",
        "resource busy; retrying in 100ms",
        "online",
        "ONE",
        "unexpected end of file; retrying in 50ms",
        "online",
        "TWO",
        "THREE",
        "closed",
    ];
    assert_eq!(Vec::from_iter(String::from_utf8(output.stdout).unwrap().lines()), expected);
}
