//! A few hundred monsters around a player, beside one monster's chart and last steps.
//!
//! Without a terminal it plays a scripted run and exits.

mod field;
mod game;
mod monster;
mod script;
#[cfg(test)]
mod tests;
mod view;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};

use crate::game::{Command, Game};

const SEED: u64 = 7;
const FRAME: Duration = Duration::from_millis(33);

fn main() -> io::Result<()> {
    let mut game = Game::new(SEED);
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        // `run` restores the terminal when the closure returns, and on a panic.
        ratatui::run(|terminal| play(&mut game, terminal))
    } else {
        script::play(&mut game, &mut io::stdout())
    }
}

fn play(game: &mut Game, terminal: &mut DefaultTerminal) -> io::Result<()> {
    loop {
        let started = Instant::now();
        terminal.draw(|frame| view::draw(frame, game))?;
        while event::poll(FRAME.saturating_sub(started.elapsed()))? {
            let Some(key) = event::read()?.as_key_press_event() else { continue };
            game.obey(match key.code {
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(()),
                KeyCode::Left => Command::Move { dx: -1.0, dy: 0.0 },
                KeyCode::Right => Command::Move { dx: 1.0, dy: 0.0 },
                KeyCode::Up => Command::Move { dx: 0.0, dy: -1.0 },
                KeyCode::Down => Command::Move { dx: 0.0, dy: 1.0 },
                KeyCode::Char(' ') => Command::Strike,
                KeyCode::Enter => Command::SelectNearest,
                KeyCode::Tab => Command::SelectNext,
                _ => continue,
            });
        }
        game.update(started.elapsed());
    }
}
