use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::TestBackend;

use crate::game::{Command, Game, MONSTERS};
use crate::monster::MonsterState;
use crate::{SEED, script, view};

fn wait(game: &mut Game, tenths: u32) -> MonsterState {
    (0..tenths).for_each(|_| game.update(Duration::from_millis(100)));
    game.selection().0.state()
}

fn screen(game: &Game, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, game)).unwrap();
    terminal.backend().to_string()
}

#[test]
fn the_nearest_monster_attacks_recovers_from_a_hit_dies_and_respawns() {
    let mut game = Game::new(SEED);
    assert_eq!(wait(&mut game, 40), MonsterState::Attack);
    assert!(game.bites() > 0);

    game.obey(Command::Strike);
    assert_eq!(wait(&mut game, 7), MonsterState::Stunned);
    assert_eq!(wait(&mut game, 1), MonsterState::Attack);

    game.obey(Command::Strike);
    game.obey(Command::Strike);
    assert_eq!(wait(&mut game, 49), MonsterState::Dead);
    assert_eq!(wait(&mut game, 1), MonsterState::Patrol);
}

#[test]
fn selecting_the_next_monster_goes_round_them_all() {
    let mut game = Game::new(SEED);
    let first = game.selected;
    let presses = (1..=MONSTERS).find(|_| {
        game.obey(Command::SelectNext);
        game.selected == first
    });
    assert_eq!(presses, Some(MONSTERS));
}

#[test]
fn the_view_lights_the_active_states_and_lists_the_last_steps() {
    let mut game = Game::new(SEED);
    wait(&mut game, 40);
    let screen = screen(&game, 120, 36);
    for text in ["@", "● Alive", "● Hunt", "● Attack", "○ Chase", "○ Dead", "Chase: when in_reach => Attack"]
    {
        assert!(screen.contains(text), "{text} is not in\n{screen}");
    }
}

#[test]
fn the_view_fits_any_terminal_with_the_player_in_a_corner() {
    let mut game = Game::new(SEED);
    game.obey(Command::Move { dx: 1000.0, dy: 1000.0 });
    for (width, height) in [(1, 1), (3, 4), (6, 5), (20, 8), (80, 24)] {
        assert_eq!(screen(&game, width, height).contains('@'), width >= 6, "{width} by {height}");
    }
}

#[test]
fn the_scripted_run_is_repeatable_and_tells_a_whole_fight() {
    let [first, second] = [(); 2].map(|()| {
        let mut out = Vec::new();
        script::play(&mut Game::new(SEED), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    });
    assert_eq!(first, second);
    for text in ["=> Hunt", "=> Attack", "=> Stunned", "=> revert", "=> Dead"] {
        assert!(first.contains(text), "{text} is not in\n{first}");
    }
}
