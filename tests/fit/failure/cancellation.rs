//! A future that is dropped at each kind of `.await`.

use fsm_runtime::{Outcome, Reason, fsm};

use crate::support::{Rig, SECOND, Token, finish};

fsm! {
    #[fsm(error = ())]
    async machine Job(rig: &mut Rig) {
        events { Go(Token), Hand, Later(Token) }
        action act { rig.pause("declared action").await }
        changed(_, _) { rig.pause("changed").await }

        initial state Old {
            let kept: Token = rig.token("old");
            exit { rig.pause("exit").await }
            update(_) { rig.pause("update").await }
            defer Later;
            on Go(given) try rig.fetch("try", Ok::<_, ()>(())).await do rig.pause("action").await, act
                => New { given: rig.fetch("target field", given).await };
            on Hand => move New { given: rig.fetch("moved field", kept).await };
            after 1s try rig.fetch("timer", Ok::<_, ()>(())).await => Late else _ => Old;
        }
        state New {
            let given: Token;
            enter { rig.pause("outer enter").await }
            on Later(token) do rig.pause(token.name).await;
            state Leaf {
                enter { rig.pause("inner enter").await }
                after 2 * SECOND => Late;
            }
        }
        final state Late;
    }
}

fn started() -> (Job, Rig) {
    let mut rig = Rig::default();
    (finish(Job::new(&mut rig)), rig)
}

async fn go(job: &mut Job, rig: &mut Rig) -> Outcome {
    let event = JobEvent::Go(rig.token("given"));
    job.send(rig, event).await.unwrap()
}

#[test]
fn a_future_that_is_never_polled_does_nothing() {
    let (mut job, mut rig) = started();
    drop(job.send(&mut rig, JobEvent::Hand));
    assert_eq!((job.state(), rig.take_log()), (JobState::Old, vec!["old"]));
}

#[test]
fn a_future_dropped_before_any_enter_hook_leaves_the_old_state_with_its_fields() {
    for point in ["try", "exit", "action", "declared action", "target field"] {
        let (mut job, mut rig) = started();
        rig.cancel_at(point, async |rig| go(&mut job, rig).await);
        assert_eq!((job.as_old().unwrap().kept.name, rig.alive()), ("old", vec!["old"]), "{point}");
        assert_eq!(finish(go(&mut job, &mut rig)), Outcome::Moved);
    }
}

#[test]
fn a_future_dropped_later_leaves_the_new_state_with_its_fields_and_timers() {
    for point in ["outer enter", "inner enter", "changed"] {
        let (mut job, mut rig) = started();
        rig.cancel_at(point, async |rig| go(&mut job, rig).await);
        assert_eq!((job.as_new().unwrap().given.name, rig.alive()), ("given", vec!["given"]), "{point}");
        assert!(job.next_deadline().is_some(), "{point}");
        assert_eq!(finish(job.update(&mut rig, SECOND)), Outcome::Stayed, "{point}");
        assert_eq!(finish(job.update(&mut rig, SECOND)), Outcome::Moved, "{point}");
    }
}

#[test]
fn a_timer_whose_rule_was_cut_short_fires_again() {
    for point in ["update", "timer", "exit"] {
        let (mut job, mut rig) = started();
        rig.cancel_at(point, async |rig| job.update(rig, SECOND).await);
        assert_eq!(job.state(), JobState::Old, "{point}");
        let wait = job.next_deadline().expect("a loop that sleeps until the deadline would never wake");
        finish(job.update(&mut rig, wait));
        assert_eq!(job.state(), JobState::Late, "{point}");
    }
}

#[test]
fn deferred_events_outlast_a_dropped_future() {
    let (mut job, mut rig) = started();
    for name in ["first", "second"] {
        let event = JobEvent::Later(rig.token(name));
        finish(job.send(&mut rig, event)).unwrap();
    }
    rig.cancel_at("first", async |rig| go(&mut job, rig).await);
    assert_eq!(rig.alive(), ["given", "second"]);
}

#[test]
fn a_future_dropped_inside_a_move_poisons_until_start() {
    let (mut job, mut rig) = started();
    rig.cancel_at("moved field", async |rig| job.send(rig, JobEvent::Hand).await);
    assert!(job.is_poisoned() && rig.alive().is_empty());
    assert_eq!(finish(job.send(&mut rig, JobEvent::Hand)).unwrap_err().reason(), Reason::Poisoned);
    finish(job.start(&mut rig));
    finish(job.send(&mut rig, JobEvent::Hand)).unwrap();
    assert_eq!(job.as_new().unwrap().given.name, "old");
}
