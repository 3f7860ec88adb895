//! A fixed game, for when there is no terminal.

use std::io::{self, Write};
use std::time::Duration;

use fsm_runtime::Charted;

use crate::game::{Command, Game};
use crate::monster::MonsterState;

/// What the player does, how often, and for how many milliseconds the game runs after each time.
const SCRIPT: [(&str, Option<Command>, u32, u32); 5] = [
    ("stands still", None, 1, 4000),
    ("strikes once", Some(Command::Strike), 1, 100),
    ("strikes twice more", Some(Command::Strike), 2, 1000),
    ("runs east", Some(Command::Move { dx: 1.0, dy: 0.0 }), 20, 100),
    ("waits", None, 1, 2000),
];

const FRAME_MILLIS: u32 = 20;

pub fn play(game: &mut Game, out: &mut impl Write) -> io::Result<()> {
    for (what, command, times, millis) in SCRIPT {
        for _ in 0..times {
            if let Some(command) = command {
                game.obey(command);
            }
            for _ in 0..millis / FRAME_MILLIS {
                game.update(Duration::from_millis(FRAME_MILLIS.into()));
            }
        }
        let counts = MonsterState::ALL.map(|state| format!("{state} {}", game.monsters.count(state)));
        writeln!(out, "The player {what}: {}", counts.join(", "))?;
    }
    let (monster, creature) = game.selection();
    writeln!(out, "The player was bitten {} times.", game.bites())?;
    write!(out, "The selected monster is in {}. Its last steps:\n{}", monster.path(), creature.steps)
}
