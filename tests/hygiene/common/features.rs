//! Every part of the language, with nothing documented that the macro can document itself.

use ::core::convert::From;
use ::core::default::Default;
use ::core::marker::Copy;
use ::core::option::Option::{self, Some};
use ::core::result::Result::{self, Err, Ok};
use ::core::time::Duration;

/// The context.
pub struct Body {
    health: u32,
    foe: Option<u8>,
}

/// A value without traits.
pub struct Key(pub u32);

impl Body {
    const fn key(&self) -> Result<Key, u8> {
        if self.health > 0 {
            return Ok(Key(self.health));
        }
        Err(0)
    }

    fn wander(&mut self, dt: Duration) -> crate::runtime::Status {
        self.health += dt.subsec_millis();
        crate::runtime::Status::Running
    }
}

async fn rest(body: &mut Body) {
    body.health += ::core::future::ready(1).await;
}

crate::runtime::fsm! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[fsm(crate = crate::runtime, revert, goto, state_derive(PartialOrd, Ord))]
    pub machine Monster(body: &mut Body, speed: u32) {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        events { Hit { damage: u32 }, Heal(u32), Pause, Resume, Roar }
        let hits: u32 = 0;
        let home: u8;
        guard lethal(damage: u32) = damage >= body.health;
        guard calm = body.foe.is_none();
        action hurt(damage: u32) { body.health -= damage; *hits += 1 }
        validate(from, to) = from != to || speed > 0;
        changed(_, to) { body.health += u32::from(to == MonsterState::Patrol) }

        initial parallel state Alive {
            on Hit { damage } if lethal(damage) => Dead;
            on Pause => Paused;
            done => Dead;
            state Mind {
                on Heal(amount @ 1..) do body.health += amount, raise!(Roar);
                initial state Patrol {
                    when let Some(foe) = body.foe => Chase { foe } over 200ms;
                    on Hit { damage: 0 } | Heal(0) => Stunned;
                    every 1s if !in(Loud) do raise!(Roar);
                }
                state Chase {
                    let foe: u8 = 0;
                    let steps: u32 = 0;
                    enter hurt(1);
                    update(dt) { *steps += speed * dt.subsec_millis() }
                    blend(from, t) { *steps += u32::from(from == MonsterState::Patrol && t > 0.5) }
                    exit { if *foe == *home { return; } body.foe = Some(*foe) }
                    when calm => Patrol;
                    always if *steps > 100 => Tired;
                }
                state Stunned { after Duration::from_millis(u64::from(speed)) => revert else Patrol; }
                final state Tired;
            }
            state Voice {
                initial state Quiet { on Roar => Loud; }
                state Loud { ignore Roar; on Heal(_) => Quiet; after 1.5s => Hoarse; }
                final state Hoarse;
            }
        }
        state Paused {
            defer Hit | Heal;
            on Resume => deep history Alive;
            on Roar => history Mind else Patrol;
            on _ => (Patrol, Loud);
        }
        final state Dead;
    }

    #[fsm(crate = crate::runtime, error = u8, time = f32, typestate)]
    pub machine Lock<'k, T, const N: usize>(body: &Body, _spare: &mut [T]) where T: Copy + Default {
        events<'a> { Try(&'a [T]), Give(Key), Lend { key: &'k Key }, Cut { key: Key, depth: u32 } }
        initial state Shut {
            on Try(code) if code.len() == N try key = body.key() => Open { key };
            on Cut { mut key, depth: by } try { key.0 += by; body.key() } => Open { key };
            on Give(key) => Open { key };
            on Lend { key } => Lent { key };
            after 1s try key = body.key() => Open { key } else code => Jammed { code };
        }
        state Open {
            let key: Key;
            let code: [T; N] = [T::default(); N];
            when key.0 == 0 => move Kept { key };
        }
        final state Kept { let key: Key; }
        final state Lent { let key: &'k Key; }
        final state Jammed { let code: u8; }
    }

    #[fsm(crate = crate::runtime, error = u8, time = u32, tick = 1ms, revert, goto)]
    pub async machine Sleeper(body: &mut Body) {
        events { Nap(u32), Wake, Snore }
        action doze { rest(body).await }
        changed(_, _) { rest(body).await }
        initial state Awake {
            defer Snore;
            on Nap(depth) try ::core::future::ready(body.key()).await do body.health += depth => Asleep;
        }
        parallel state Asleep {
            enter doze;
            on Wake do { if body.health == 0 { return; } rest(body).await } => Awake;
            state Lungs { on Snore do doze; every 2s do raise!(Snore); }
            state Eyes { on Snore do body.health += 1; update(_) { rest(body).await } }
        }
    }

    #[fsm(crate = crate::runtime)]
    pub async machine NeverWaits(count: &mut u8) {
        events { Go }
        initial state Before { exit { *count += 1 } on Go => After; }
        final state After;
    }

    #[derive(Clone, Debug, PartialEq)]
    #[fsm(crate = crate::runtime)]
    pub tree Hunt(body: &mut Body, _spare: &[u8]) {
        let bites: u32 = 0;
        guard hurt = body.health < 5;
        action bite { *bites += 1 }
        selector {
            sequence { check !hurt && body.foe.is_some(); do bite; wait 500ms; }
            sticky sequence { cooldown 1s { do body.health += *bites; } retry 2 { invert { check hurt; } } }
            while !hurt {
                parallel any {
                    timeout 3s { run(dt) body.wander(dt) halt bite; }
                    repeat { succeed { wait Duration::from_secs(u64::from(*bites)); } }
                }
            }
        }
    }

    #[fsm(crate = crate::runtime)]
    pub machine Hunter(body: &mut Body, spare: &[u8]) {
        initial state Hunting { use hunt: Hunt; done hunt => Fed; failed hunt => Hunting; }
        final state Fed;
    }
}
