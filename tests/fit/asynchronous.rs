//! `async machine`, with and without an executor.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use fsm_runtime::{Outcome, RunAsync, fsm, hooks};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep};

use crate::support::{Rig, SECOND, finish, suspend};

async fn bump(count: &mut u32) {
    suspend().await;
    *count += 1;
}

fsm! {
    #[fsm(revert, goto)]
    async machine Busy(count: &mut u32) {
        events<'a> { Go(&'a [u8]), Later, Echo, Pause, Resume }
        action work { bump(count).await }
        initial state Idle {
            exit work;
            defer Later;
            on Go(bytes) if !bytes.is_empty() do work, raise!(Echo) => Running;
            on Resume => deep history Running;
        }
        parallel state Running {
            on Pause => Idle;
            state Left { enter work; on Echo | Later do work; }
            state Right { update(_) { bump(count).await } every 1s do work; on Echo do work; }
        }
    }
}

/// Uses every call that can wait, and gives the number of fragments that ran.
async fn exercise() -> u32 {
    let mut count = 0;
    let mut busy = Busy::new(&mut count).await;
    busy.send(&mut count, BusyEvent::Later).await.unwrap();
    busy.send(&mut count, BusyEvent::Go(&[1])).await.unwrap();
    busy.update(&mut count, 2 * SECOND).await;
    busy.send(&mut count, BusyEvent::Pause).await.unwrap();
    busy.send(&mut count, BusyEvent::Resume).await.unwrap();
    busy.goto(&mut count, BusyState::Idle).await.unwrap();
    busy.revert(&mut count).await.unwrap();
    busy.stop(&mut count).await;
    busy.start(&mut count).await;
    count
}

#[test]
fn an_async_machine_needs_no_executor_and_no_heap() {
    let mut count = 0;
    let heap = allocation_counter::measure(|| count = finish(exercise()));
    assert_eq!((count, heap.count_total), (13, 0));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn every_call_runs_under_spawn() {
    fsm! {
        async machine Server<T: Send, W>(out: &mut W, log: &mut (dyn FnMut(&str) + Send))
        where
            W: tokio::io::AsyncWrite + Unpin,
        {
            events<'a> { Ask(T, oneshot::Sender<T>), Write(&'a str) }
            initial state Idle { on Ask(item, reply) => Serving { item, reply }; }
            state Serving {
                let item: T;
                let reply: oneshot::Sender<T>;
                on Write(text) try tokio::io::AsyncWriteExt::write_all(out, text.as_bytes()).await
                    do { let _ = reply.send(item); } => move Idle else error do log(&error.to_string());
            }
        }
    }
    let (reply, answer) = oneshot::channel();
    let task = tokio::spawn(async move {
        let (mut out, mut log) = (Vec::new(), |message: &str| panic!("{message}"));
        let mut server = Server::new(&mut out, &mut log).await;
        // `Cell` is `Send` but not `Sync`, so no future may hold a shared reference to the machine or the event.
        server.send(&mut out, &mut log, ServerEvent::Ask(Cell::new(7), reply)).await.unwrap();
        server.send(&mut out, &mut log, ServerEvent::Write(&String::from("hello"))).await.unwrap();
        out
    });
    assert_eq!(answer.await.unwrap().get(), 7);
    assert_eq!(task.await.unwrap(), b"hello");
    assert_eq!(tokio::spawn(async { finish(is_send(exercise())) }).await.unwrap(), 13);
}

fn is_send<F: Future + Send>(future: F) -> F {
    future
}

#[test]
fn futures_stay_send_with_hooks_and_through_the_trait() {
    async fn frame<M: RunAsync<u32, Time = Duration>>(machine: &mut M, count: &mut u32) -> Outcome {
        machine.update(count, SECOND).await
    }
    let (mut busy, mut count) = (Busy::unstarted(), 0);
    let mut listener = hooks::on_change(|count: &mut u32, _, _| *count += 100);
    finish(is_send(busy.send_with(&mut count, BusyEvent::Go(&[1]), &mut listener))).unwrap();
    assert_eq!(finish(is_send(frame(&mut busy, &mut count))), Outcome::Stayed);
    assert_eq!(count, 107);
}

#[test]
fn nothing_has_to_be_send() {
    fsm! {
        async machine Local(shared: &Rc<Cell<u32>>) {
            state Counting {
                let own: Rc<Cell<u32>> = Rc::clone(shared);
                enter { suspend().await; own.set(1) }
            }
        }
    }
    let shared = Rc::new(Cell::new(0));
    finish(Local::new(&shared));
    assert_eq!(shared.get(), 1);
}

#[test]
fn return_ends_only_the_async_fragment_that_it_is_in() {
    fsm! {
        async machine Early(rig: &mut Rig) {
            events { Go(bool) }
            initial state Before {
                exit { rig.pause("exit").await; if rig.alive().is_empty() { return; } rig.at("rest of exit") }
                on Go(skip) do { rig.pause("first").await; if skip { return; } rig.at("rest") }, rig.at("second") => After;
            }
            final state After { enter { rig.at("enter") } }
        }
    }
    let mut rig = Rig::default();
    finish(is_send(Early::unstarted().send(&mut rig, EarlyEvent::Go(true)))).unwrap();
    assert_eq!(rig.take_log(), ["exit", "first", "second", "enter"]);
}

fsm! {
    async machine Watchdog(barks: &mut Vec<Duration>, start: Instant) {
        events { Feed, Nap }
        initial state Watching {
            on Feed => Watching;
            on Nap do sleep(60 * SECOND).await => Asleep;
            after 3s do barks.push(start.elapsed()) => Watching;
        }
        final state Asleep;
    }
}

#[tokio::test(start_paused = true)]
async fn a_select_loop_sleeps_until_the_next_deadline() {
    let (feed, mut events) = mpsc::channel(1);
    tokio::spawn(async move {
        sleep(2 * SECOND).await;
        feed.send(WatchdogEvent::Feed).await.unwrap();
        sleep(7 * SECOND).await;
    });
    let (mut barks, start) = (Vec::new(), Instant::now());
    let mut watchdog = Watchdog::new(&mut barks, start).await;
    loop {
        let wait = watchdog.next_deadline().unwrap();
        tokio::select! {
            () = sleep(wait) => { watchdog.update(&mut barks, start, wait).await; }
            event = events.recv() => match event {
                Some(event) => _ = watchdog.send(&mut barks, start, event).await.unwrap(),
                None => break,
            },
        }
    }
    assert_eq!(barks, [5 * SECOND, 8 * SECOND]);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_loses_a_select_leaves_a_machine_that_goes_on() {
    let (mut barks, start) = (Vec::new(), Instant::now());
    let mut watchdog = Watchdog::new(&mut barks, start).await;
    tokio::select! {
        _ = watchdog.send(&mut barks, start, WatchdogEvent::Nap) => panic!("the nap takes a minute"),
        () = sleep(SECOND) => assert_eq!(watchdog.state(), WatchdogState::Watching),
    }
    watchdog.send(&mut barks, start, WatchdogEvent::Nap).await.unwrap();
    assert_eq!((watchdog.state(), start.elapsed()), (WatchdogState::Asleep, 61 * SECOND));
}
