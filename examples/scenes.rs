//! The smallest useful machine: an intro that times out, two scenes, and a console that jumps between them.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

fsm! {
    /// Which screen the game shows.
    #[fsm(goto)]
    machine Scene(log: &mut Vec<String>) {
        events { Fight, Leave }

        action show(screen: &str) { log.push(format!("showing the {screen}")) }

        initial state Intro {
            enter show("intro");
            after 1s => Lobby;
        }
        state Lobby {
            enter show("lobby");
            on Fight => Battle;
        }
        state Battle {
            enter show("battle");
            on Leave => Lobby;
        }
    }
}

/// Runs a console command that asks for a scene by name.
fn console(scene: &mut Scene, log: &mut Vec<String>, name: &str) {
    log.push(format!("> scene {name}"));
    match name.parse().map(|target| scene.goto(log, target)) {
        Ok(Ok(Outcome::Stayed)) => log.push(format!("already in {name}")),
        Ok(Ok(_)) => {}
        Ok(Err(rejected)) => log.push(rejected.to_string()),
        Err(unknown) => log.push(unknown.to_string()),
    }
}

fn play() -> Vec<String> {
    let mut log = Vec::new();
    let mut scene = Scene::new(&mut log);

    for frame in 1..=2 {
        log.push(format!("frame {frame}"));
        scene.update(&mut log, Duration::from_millis(500));
    }
    for event in [SceneEvent::Fight, SceneEvent::Fight, SceneEvent::Leave] {
        if let Err(rejected) = scene.send(&mut log, event) {
            log.push(rejected.to_string());
        }
    }
    for name in ["Lobby", "Intro", "Shop"] {
        console(&mut scene, &mut log, name);
    }
    log
}

fn main() {
    println!("{}", play().join("\n"));
}

#[test]
fn each_entry_is_logged_and_the_current_scene_is_not_run_again() {
    let expected = [
        "showing the intro",
        "frame 1",
        "frame 2",
        "showing the lobby",
        "showing the battle",
        "`Fight` was rejected in state `Battle`: no rule takes it",
        "showing the lobby",
        "> scene Lobby",
        "already in Lobby",
        "> scene Intro",
        "showing the intro",
        "> scene Shop",
        "unknown state; expected one of: Intro Lobby Battle",
    ];
    assert_eq!(play(), expected);
}
