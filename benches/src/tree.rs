//! A reactive behaviour tree of 16 nodes, whose senses change at random on every tick.
//!
//! Its leaves are checks and actions that keep running, because there the libraries mean the same.

use std::time::Duration;

use fsm_runtime::{Status, fsm};

use crate::harness::on_random;
use crate::row::{Contender, Metric, Row, Target};
use crate::{Sample, Tally};

pub fn row() -> Row {
    let contenders = vec![
        Contender::ours(ours),
        #[cfg(feature = "peers")]
        Contender { name: "bonsai-bt", side: crate::row::Side::Peer, job: crate::row::Job::Run(bonsai::run) },
        Contender::by_hand("if and else", by_hand),
    ];
    Row { ops: 200_000, ..Row::new("tree/reactive", contenders) }.target(Target::beat_peers(Metric::Time, 30.0))
}

#[derive(Clone, Copy)]
struct Senses(u8);

#[derive(Clone, Copy)]
enum Sense {
    Hurt,
    NearCover,
    SeesPrey,
    InRange,
    Hungry,
}

impl Senses {
    fn all() -> Vec<Self> {
        (0..32).map(Self).collect()
    }

    fn has(self, sense: Sense) -> bool {
        self.0 & (1 << sense as u8) != 0
    }
}

#[derive(Clone, Copy)]
enum Deed {
    Hide,
    Bite,
    Chase,
    Graze,
    Wander,
}

fsm! {
    tree Animal(tally: &mut Tally, senses: Senses) {
        selector {
            sequence {
                check senses.has(Sense::Hurt);
                check senses.has(Sense::NearCover);
                run(_) act(tally, Deed::Hide);
            }
            sequence {
                check senses.has(Sense::SeesPrey);
                selector {
                    sequence {
                        check senses.has(Sense::InRange);
                        run(_) act(tally, Deed::Bite);
                    }
                    run(_) act(tally, Deed::Chase);
                }
            }
            sequence {
                check senses.has(Sense::Hungry);
                run(_) act(tally, Deed::Graze);
            }
            run(_) act(tally, Deed::Wander);
        }
    }
}

fn act(tally: &mut Tally, deed: Deed) -> Status {
    tally.hit(deed as usize);
    Status::Running
}

fn ours(ops: usize) -> Sample {
    let tick = |animal: &mut Animal, tally: &mut Tally, senses| {
        animal.update(tally, senses, Duration::from_millis(16)) == Status::Running
    };
    on_random(ops, &Senses::all(), |_| Animal::new(), tick)
}

fn by_hand(ops: usize) -> Sample {
    let tick = |(): &mut (), tally: &mut Tally, senses: Senses| {
        if senses.has(Sense::Hurt) && senses.has(Sense::NearCover) {
            tally.hit(Deed::Hide as usize);
        } else if senses.has(Sense::SeesPrey) {
            if senses.has(Sense::InRange) {
                tally.hit(Deed::Bite as usize);
            } else {
                tally.hit(Deed::Chase as usize);
            }
        } else if senses.has(Sense::Hungry) {
            tally.hit(Deed::Graze as usize);
        } else {
            tally.hit(Deed::Wander as usize);
        }
        true
    };
    on_random(ops, &Senses::all(), |_| (), tick)
}

#[cfg(feature = "peers")]
mod bonsai {
    use bonsai_bt::{Action, BT, Behavior, Event, RUNNING, Select, Sequence, Status, UpdateArgs};

    use super::{Deed, Sample, Sense, Senses, Tally, on_random};

    #[derive(Clone)]
    enum Leaf {
        Check(Sense),
        Run(Deed),
    }

    fn behaviour() -> Behavior<Leaf> {
        let (check, run) = (|sense| Action(Leaf::Check(sense)), |deed| Action(Leaf::Run(deed)));
        let selector = |children| Select(children).memory(false);
        let sequence = |children| Sequence(children).memory(false);
        selector(vec![
            sequence(vec![check(Sense::Hurt), check(Sense::NearCover), run(Deed::Hide)]),
            sequence(vec![
                check(Sense::SeesPrey),
                selector(vec![sequence(vec![check(Sense::InRange), run(Deed::Bite)]), run(Deed::Chase)]),
            ]),
            sequence(vec![check(Sense::Hungry), run(Deed::Graze)]),
            run(Deed::Wander),
        ])
    }

    fn tick(tree: &mut BT<Leaf, ()>, tally: &mut Tally, senses: Senses) -> bool {
        let frame = Event::from(UpdateArgs { dt: 0.016 });
        let result = tree.tick(&frame, &mut |args, ()| match *args.action {
            Leaf::Check(sense) => (if senses.has(sense) { Status::Success } else { Status::Failure }, args.dt),
            Leaf::Run(deed) => {
                tally.hit(deed as usize);
                RUNNING
            }
        });
        matches!(result, Some((Status::Running, _)))
    }

    pub fn run(ops: usize) -> Sample {
        on_random(ops, &Senses::all(), |_| BT::new(behaviour(), ()), tick)
    }
}
