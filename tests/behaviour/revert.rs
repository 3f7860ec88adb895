//! Returning to the previous state.

use std::rc::Rc;

use fsm_runtime::{Outcome, Reason, Request, fsm};

use crate::support::{Log, Rig, ms};

fsm! {
    machine Fighter(log: &mut Log) {
        events { Chase(u32), Step, Hit, Wobble, Again, Recover }
        validate(_, to) = !log.has(to.name());
        on Hit => Stunned;
        initial state Idle { on Chase(foe) => Running { foe }; }
        state Hunting {
            let foe: u32;
            state Running {
                let steps: u32 = log.pass("fresh", 0);
                enter { log.note(format!("foe {foe} steps {steps}")) }
                on Step do { *steps += 1 };
                after 100ms => Idle;
            }
        }
        state Stunned {
            on Recover => revert;
            on Again => Stunned;
            initial state Reeling { on Wobble => Swaying; }
            state Swaying;
        }
    }
}

use FighterEvent::{Again, Chase, Hit, Recover, Step, Wobble};

#[test]
fn revert_returns_to_where_the_machine_was_before_the_rules_state() {
    assert_eq!(Rig::<Fighter>::after([Hit]).send(Recover), "-Reeling, -Stunned, +Idle");
}

#[test]
fn the_states_get_their_fields_back_and_their_enter_hooks_run() {
    let trace = Rig::<Fighter>::after([Chase(7), Step, Step, Hit]).send(Recover);
    assert_eq!(trace, "-Reeling, -Stunned, +Hunting, foe 7 steps 2, +Running");
}

#[test]
fn their_timers_start_again() {
    let mut rig = Rig::<Fighter>::after([Chase(7)]);
    rig.update(90);
    rig.send(Hit);
    rig.send(Recover);
    assert_eq!(rig.machine.next_deadline(), Some(ms(100)));
}

#[test]
fn transitions_inside_the_state_or_to_itself_do_not_change_where_it_returns() {
    for event in [Wobble, Again, Hit] {
        let mut rig = Rig::<Fighter>::after([Chase(7), Hit, event, Recover]);
        assert_eq!(rig.states(), "Running");
        assert_eq!(rig.machine.as_hunting_mut().unwrap().foe, 7);
    }
}

#[test]
fn a_revert_passes_the_validator_and_a_veto_keeps_the_way_back() {
    let mut rig = Rig::<Fighter>::after([Hit]);
    assert_eq!(rig.set(&["Idle"]).send(Recover), "rejected Vetoed");
    assert_eq!(rig.set(&[]).send(Recover), "-Reeling, -Stunned, +Idle");
}

#[test]
fn other_regions_are_untouched() {
    fsm! {
        machine Body(log: &mut Log) {
            events { Trip, Rise, Wave }
            parallel state Both {
                state Legs {
                    initial state Walk { on Trip => Down; }
                    state Down { on Rise => revert; }
                }
                state Arms {
                    initial state Still { on Wave => Waving; }
                    state Waving { on Wave => Still; }
                }
            }
        }
    }
    let mut rig = Rig::<Body>::after([BodyEvent::Trip, BodyEvent::Wave]);
    assert_eq!(rig.send(BodyEvent::Rise), "-Down, +Walk");
    assert_eq!(rig.states(), "Walk Waving");
}

#[test]
fn a_revert_is_not_remembered_so_reverts_chain_as_far_as_the_chart_allows() {
    fsm! {
        machine Menus(log: &mut Log) {
            events { Open, Back }
            initial state Play { on Open => Pause; }
            state Pause { on Open => Options; on Back => revert; }
            state Options { on Open => M3; on Back => revert; }
            state M3 { on Open => M4; on Back => revert; }
            state M4 { on Open => M5; on Back => revert; }
            state M5 { on Open => M6; on Back => revert; }
            state M6 { on Open => M7; on Back => revert; }
            state M7 { on Open => M8; on Back => revert; }
            state M8 { on Open => M9; on Back => revert; }
            state M9 { on Open => M10; on Back => revert; }
            state M10 { on Back => revert; }
        }
    }
    for depth in [2, 10] {
        let mut rig = Rig::<Menus>::after(vec![MenusEvent::Open; depth]);
        for &expected in MenusState::ALL[..depth].iter().rev() {
            rig.send(MenusEvent::Back);
            assert_eq!(rig.machine.state(), expected);
        }
    }
}

/// Declares `Pages`, in which chains of reverts have no bound, and gives the pages that going back passes.
macro_rules! pages_behind {
    ($opened:expr $(, $($option:tt)+)?) => {{
        fsm! {
            $(#[fsm($($option)+)])?
            machine Pages(log: &mut Log) {
                events { Open(u32), Back }
                initial state Home { on Open(page) => Odd { page }; }
                state Odd { let page: u32; enter { log.note(page) } on Open(page) => Even { page }; on Back => revert; }
                state Even { let page: u32; enter { log.note(page) } on Open(page) => Odd { page }; on Back => revert; }
            }
        }
        let Rig { mut machine, mut log } = Rig::<Pages>::after((1..=$opened).map(PagesEvent::Open));
        let rejected = (0..$opened).find_map(|_| machine.send(&mut log, PagesEvent::Back).err());
        assert_eq!(rejected.map(|rejected| rejected.reason()), Some(Reason::NoPrevious));
        log.take()
    }};
}

#[test]
fn an_unbounded_chain_keeps_the_newest_eight() {
    assert_eq!(pages_behind!(12), "11, 10, 9, 8, 7, 6, 5, 4");
}

#[test]
fn revert_depth_sets_how_many_are_kept() {
    assert_eq!(pages_behind!(12, revert_depth = 2), "11, 10");
    assert_eq!(pages_behind!(12, revert_depth = 10), "11, 10, 9, 8, 7, 6, 5, 4, 3, 2");
}

#[test]
fn with_nothing_to_return_to_a_rule_takes_its_else_or_does_not_apply() {
    fsm! {
        #[fsm(revert_depth = 1)]
        machine Start(log: &mut Log) {
            events { Back, Next }
            on Back do log.note("outer rule");
            initial state First { on Back => revert else Second { from: "else" }; }
            state Second {
                let from: &'static str;
                enter { log.note(from) }
                on Next => First;
                on Back => revert;
            }
        }
    }
    let mut rig = Rig::<Start>::new();
    assert_eq!(rig.send(StartEvent::Back), "-First, else, +Second");
    rig.machine.as_second_mut().unwrap().from = "kept";
    rig.send(StartEvent::Next);
    assert_eq!(rig.send(StartEvent::Back), "-First, kept, +Second");
    assert_eq!(rig.send(StartEvent::Back), "outer rule");
}

fsm! {
    #[fsm(revert)]
    machine Wizard(log: &mut Log) {
        events { Next, Stay }
        validate(_, to) = !log.has(to.name());
        initial state Name { on Next => Address; }
        state Details {
            initial state Address { on Next => Card; }
            state Card { on Next => Sent; on Stay => Card; }
        }
        final state Sent;
    }
}

#[test]
fn the_revert_option_remembers_every_change_of_state() {
    let Rig { mut machine, mut log } = Rig::<Wizard>::after([WizardEvent::Next, WizardEvent::Next, WizardEvent::Stay]);
    for expected in [WizardState::Address, WizardState::Name] {
        assert_eq!(machine.previous(), Some(expected));
        assert_eq!(machine.revert(&mut log), Ok(Outcome::Moved));
        assert_eq!(machine.state(), expected);
    }
    assert_eq!(machine.previous(), None);
    let rejected = machine.revert(&mut log).unwrap_err();
    assert_eq!((rejected.reason(), rejected.into_event()), (Reason::NoPrevious, Request::Revert));
}

#[test]
fn the_revert_call_is_refused_by_the_validator_and_by_a_finished_machine() {
    let mut rig = Rig::<Wizard>::after([WizardEvent::Next]);
    rig.set(&["Name"]);
    assert_eq!(rig.machine.revert(&mut rig.log).unwrap_err().reason(), Reason::Vetoed);
    let mut rig = Rig::<Wizard>::after([WizardEvent::Next; 3]);
    assert_eq!(rig.machine.revert(&mut rig.log).unwrap_err().reason(), Reason::Finished);
}

#[test]
fn stop_forgets_the_way_back() {
    let mut rig = Rig::<Wizard>::after([WizardEvent::Next]);
    rig.stop();
    rig.start();
    assert_eq!(rig.machine.previous(), None);
}

#[test]
fn saved_fields_are_dropped_once_nothing_can_return_to_them() {
    fsm! {
        machine Keeper(token: &Rc<()>) {
            events { Pause, Back, Quit }
            initial state Play { let _held: Rc<()> = Rc::clone(token); on Pause => Paused; }
            state Paused { on Back => revert; on Quit => Menu; }
            state Menu { on Back => Play; }
        }
    }
    let token = Rc::new(());
    let mut keeper = Keeper::new(&token);
    use KeeperEvent::{Back, Pause, Quit};
    for (event, held) in [(Pause, 1), (Back, 1), (Pause, 1), (Quit, 0)] {
        keeper.send(&token, event).unwrap();
        assert_eq!(Rc::strong_count(&token) - 1, held);
    }
}

fsm! {
    #[fsm(revert)]
    machine Album(log: &mut Log) {
        events { Close, Cover, Page(u32), Resume, ResumePages }
        on Close => Shut;
        initial state Shut {
            on Cover => Front;
            on Page(number) => Photo { number };
            on Resume => deep history Open;
            on ResumePages => history Pages;
        }
        state Open {
            initial state Front;
            state Pages {
                initial state Index;
                state Photo {
                    let number: u32;
                    enter { log.note(number) }
                    on Page(next) => Photo { number: next };
                }
            }
        }
    }
}

/// The notes from reverting an `Album` as far as it goes.
fn album_undone(events: impl IntoIterator<Item = AlbumEvent>) -> String {
    let log = &mut Log::default();
    let mut album = Album::new(log);
    for event in events {
        album.send(log, event).unwrap();
    }
    log.take();
    while album.revert(log).is_ok() {}
    log.take()
}

#[test]
fn each_revert_gets_its_own_fields_from_below_nested_histories() {
    use AlbumEvent::*;
    assert_eq!(album_undone([Page(1), Close, Cover, Close, Page(2), Close]), "2, 1");
}

#[test]
fn a_revert_finds_fields_that_history_took_as_they_were_last_left() {
    use AlbumEvent::*;
    assert_eq!(album_undone([Page(1), Close, Resume, Page(2), Close]), "2, 2");
}

#[test]
fn history_finds_fields_that_the_revert_memory_holds() {
    use AlbumEvent::*;
    let trace = Rig::<Album>::after([Page(1), Close, Cover, Close]).send(ResumePages);
    assert_eq!(trace, "-Shut, +Open, +Pages, 1, +Photo");
}

fsm! {
    machine Hero(log: &mut Log) {
        events { Step, Hit, Pause, Resume, Restart }
        initial state Play {
            on Pause => Paused;
            initial state Walk {
                let steps: Rc<u32> = Rc::new(0);
                on Step do { *steps = Rc::new(**steps + 1) };
                on Hit => Stun;
            }
            state Stun { after 1s => revert; }
        }
        state Paused { on Resume => history Play; on Restart => Play; }
    }
}

#[test]
fn a_state_that_history_restores_keeps_its_way_back_and_the_fields_there() {
    use HeroEvent::*;
    let mut rig = Rig::<Hero>::after([Step, Step, Hit, Pause, Resume, Pause, Resume]);
    assert_eq!(rig.update(1000), "-Stun, +Walk");
    assert_eq!(*rig.machine.as_walk().unwrap().steps, 2);
}

#[test]
fn the_way_back_is_dropped_once_history_no_longer_keeps_its_state() {
    let mut rig = Rig::<Hero>::new();
    let steps = Rc::clone(&rig.machine.as_walk().unwrap().steps);
    for (event, held) in [(HeroEvent::Hit, 1), (HeroEvent::Pause, 1), (HeroEvent::Restart, 0)] {
        rig.send(event);
        assert_eq!(Rc::strong_count(&steps) - 1, held);
    }
}

fsm! {
    machine Quest(log: &mut Log) {
        events { Start, Talk, Ask, Pause, Shallow, Deep, Back, Quit }
        initial state Title { on Start => World; on Deep => deep history World; }
        state World {
            on Pause => Menu;
            on Quit => revert;
            initial state Roam { on Talk => Dialog; }
            state Dialog {
                on Back => revert;
                initial state Greet { on Ask => Answer; on Quit => revert; }
                state Answer { on Back => revert; }
            }
        }
        state Menu { on Shallow => history World; on Deep => deep history World; on Back => revert; }
    }
}

#[test]
fn deep_history_keeps_the_way_back_at_every_level() {
    use QuestEvent::*;
    let mut rig = Rig::<Quest>::after([Start, Talk, Ask, Pause, Deep]);
    assert_eq!(rig.send(Back), "-Answer, +Greet");
    assert_eq!(rig.send(Back), "-Greet, -Dialog, +Roam");
}

#[test]
fn what_a_history_transition_builds_afresh_returns_to_where_it_began() {
    use QuestEvent::*;
    let resumed = || Rig::<Quest>::after([Start, Talk, Ask, Pause, Shallow]);
    assert_eq!(resumed().send(Quit), "-Greet, -Dialog, -World, +Menu");
    assert_eq!(resumed().send(Back), "-Greet, -Dialog, +Roam");
    assert_eq!(Rig::<Quest>::after([Start, Pause, Deep]).send(Quit), "-Roam, -World, +Menu");
}

#[test]
fn an_outer_revert_leaves_a_state_in_history_its_way_back() {
    use QuestEvent::*;
    let mut rig = Rig::<Quest>::after([Start, Talk, Ask, Quit]);
    assert_eq!(rig.states(), "Title");
    rig.send(Deep);
    assert_eq!(rig.send(Back), "-Answer, +Greet");
}

#[test]
fn each_region_keeps_its_way_back_in_history_while_another_state_reverts() {
    fsm! {
        machine Puppet(log: &mut Log) {
            events { Hit, Pause, Help, Resume, Back }
            initial parallel state Both {
                on Pause => Paused;
                state Legs { initial state Walk { on Hit => Down; } state Down { on Back => revert; } }
                state Arms { initial state Hold { on Hit => Limp; } state Limp { on Back => revert; } }
            }
            state Paused { on Help => Manual; on Resume => deep history Both; }
            state Manual { on Back => revert; }
        }
    }
    use PuppetEvent::*;
    let mut rig = Rig::<Puppet>::after([Hit, Pause, Help, Back, Resume]);
    assert_eq!(rig.states(), "Down Limp");
    rig.send(Back);
    assert_eq!(rig.states(), "Walk Hold");
}

#[test]
fn a_state_whose_revert_left_its_parent_is_restored_with_no_way_back() {
    fsm! {
        machine Visit(log: &mut Log) {
            events { Peek, Resume, Back }
            initial state Outside { on Peek => Porch; on Resume => history House; }
            state House { initial state Hall { on Back => Outside; } state Porch { on Back => revert else Hall; } }
        }
    }
    use VisitEvent::*;
    assert_eq!(Rig::<Visit>::after([Peek, Back, Resume]).send(Back), "-Porch, +Hall");
}

fsm! {
    #[fsm(revert)]
    machine Editor(log: &mut Log) {
        events { Open, Ask, Close, Resume, Back, Quit }
        initial state Home { on Open => File; on Resume => history File; }
        state File {
            on Close => Home;
            on Quit => revert;
            initial state Text { on Ask => Prompt; }
            state Prompt { on Back => revert; }
        }
    }
}

#[test]
fn the_revert_call_undoes_a_history_transition_and_a_rule_does_not() {
    use EditorEvent::*;
    let resumed = || Rig::<Editor>::after([Open, Ask, Close, Resume]);
    assert_eq!(resumed().send(Back), "-Prompt, +Text");
    let Rig { mut machine, mut log } = resumed();
    for expected in [EditorState::Home, EditorState::Prompt, EditorState::Text] {
        assert_eq!(machine.previous(), Some(expected));
        machine.revert(&mut log).unwrap();
        assert_eq!(machine.state(), expected);
    }
}

#[test]
fn the_revert_call_does_not_see_an_undone_transition_that_is_kept_for_history() {
    use EditorEvent::*;
    let mut rig = Rig::<Editor>::after([Open, Ask, Quit]);
    assert_eq!(rig.machine.previous(), None);
    rig.send(Resume);
    assert_eq!(rig.send(Back), "-Prompt, +Text");
}

#[test]
fn a_joint_step_is_remembered_in_the_order_of_its_regions() {
    fsm! {
        #[fsm(revert, allow(dead_end))]
        machine Pair {
            events { Go }
            parallel state Both {
                state Left { initial state A { on Go => B; } state B; }
                state Right { initial state C { on Go => revert else D; } state D { on Go => C; } }
            }
        }
    }
    let mut pair = Pair::new();
    pair.send(PairEvent::Go).unwrap();
    assert_eq!(pair.previous(), Some(PairState::C));
}
