//! A context that records each fragment that runs, and can make any one of them panic or wait.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

pub const SECOND: Duration = Duration::from_secs(1);

/// A value that can be neither copied, cloned, compared nor printed, and that reports being dropped.
pub struct Token {
    pub name: &'static str,
    alive: Arc<Mutex<Vec<&'static str>>>,
}

impl Drop for Token {
    fn drop(&mut self) {
        let mut alive = self.alive.lock().unwrap();
        let index = alive.iter().position(|name| *name == self.name).expect("a token is dropped once");
        alive.remove(index);
    }
}

#[derive(Default)]
pub struct Rig {
    log: Vec<&'static str>,
    trap: Option<&'static str>,
    alive: Arc<Mutex<Vec<&'static str>>>,
}

/// What a trapped fragment panics with, which tells it from a panic in the machine.
struct Trapped;

impl Rig {
    /// Marks a point in a fragment. It panics if the trap is set there.
    pub fn at(&mut self, point: &'static str) {
        self.log.push(point);
        if self.trap.take_if(|trap| *trap == point).is_some() {
            resume_unwind(Box::new(Trapped));
        }
    }

    /// Marks a point, and gives `value`.
    pub fn give<T>(&mut self, point: &'static str, value: T) -> T {
        self.at(point);
        value
    }

    /// Marks a point in an async fragment. It waits for ever if the trap is set there.
    pub async fn pause(&mut self, point: &'static str) {
        self.log.push(point);
        let is_trapped = self.trap.take_if(|trap| *trap == point).is_some();
        poll_fn(|_| if is_trapped { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Pauses at a point, and gives `value`.
    pub async fn fetch<T>(&mut self, point: &'static str, value: T) -> T {
        self.pause(point).await;
        value
    }

    /// Marks the point `name`, and makes a token of that name.
    pub fn token(&mut self, name: &'static str) -> Token {
        self.at(name);
        self.alive.lock().unwrap().push(name);
        Token { name, alive: Arc::clone(&self.alive) }
    }

    /// The tokens that have not been dropped, sorted.
    pub fn alive(&self) -> Vec<&'static str> {
        let mut alive = self.alive.lock().unwrap().clone();
        alive.sort_unstable();
        alive
    }

    /// The points passed since the last call.
    pub fn take_log(&mut self) -> Vec<&'static str> {
        std::mem::take(&mut self.log)
    }

    /// Runs `call`, which must reach `point`, and panics there.
    #[track_caller]
    pub fn panic_at<R>(&mut self, point: &'static str, call: impl FnOnce(&mut Self) -> R) {
        self.trap = Some(point);
        let payload = catch_unwind(AssertUnwindSafe(|| drop(call(self)))).err();
        assert!(payload.is_some_and(|payload| payload.is::<Trapped>()), "the call did not panic at `{point}`");
    }

    /// Runs `call`, which must reach `point`, and drops its future there.
    #[track_caller]
    pub fn cancel_at<R>(&mut self, point: &'static str, call: impl AsyncFnOnce(&mut Self) -> R) {
        self.trap = Some(point);
        assert!(poll_once(call(self)).is_pending(), "the call did not wait at `{point}`");
    }
}

pub fn poll_once<F: Future>(future: F) -> Poll<F::Output> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

/// Polls until the future is ready, with no executor and no heap.
pub fn finish<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    (0..1000)
        .find_map(|_| match poll_once(future.as_mut()) {
            Poll::Ready(output) => Some(output),
            Poll::Pending => None,
        })
        .expect("the future never finished")
}

/// Suspends once.
pub async fn suspend() {
    let mut is_first = true;
    poll_fn(|_| if std::mem::take(&mut is_first) { Poll::Pending } else { Poll::Ready(()) }).await;
}
