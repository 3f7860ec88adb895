//! A field that was renamed or moved does not quietly start again.

use fsm_runtime::fsm;

use crate::{by_json, loaded, ms};

/// A compact format refuses any unknown field, so only JSON is of interest.
#[track_caller]
fn assert_names<New: serde::de::DeserializeOwned>(old: &impl serde::Serialize, unknown: &str, missing: &str) {
    let sorted = serde_json::from_value::<New>(serde_json::to_value(old).unwrap()).map_err(|error| error.to_string());
    for result in [by_json::<New>(old), sorted] {
        let message = result.err().expect("it is refused");
        assert!(message.contains(&format!("unknown field {unknown}, and lacks {missing};")), "{message}");
    }
}

fsm! {
    #[fsm(serde)]
    machine Old { let gold: u32 = 500; state Shop { final state Till { let bill: Option<u32> = None; } } }
}

#[test]
fn a_renamed_field_is_refused_until_an_attribute_settles_it() {
    macro_rules! shop {
        ($name:ident, $($field:tt)*) => {
            fsm! { #[fsm(serde)] machine $name { $($field)* state Shop { final state Till { let bill: Option<u32> = None; } } } }
        };
    }
    shop!(Renamed, let coins: u32 = 0;);
    shop!(Computed, let coins: u32 = "ab".len() as u32;);
    shop!(Aliased, #[serde(alias = "gold")] let coins: u32 = 0;);
    shop!(Replaced, #[serde(default)] let coins: u32 = 1;);
    assert_names::<Renamed>(&Old::new(), "`gold` of `Renamed`", "`coins` of `Renamed`");
    assert_names::<Computed>(&Old::new(), "`gold` of `Computed`", "`coins` of `Computed`");
    assert_eq!(*by_json::<Aliased>(&Old::new()).unwrap().coins(), 500);
    assert_eq!(*by_json::<Replaced>(&Old::new()).unwrap().coins(), 0);
}

#[test]
fn a_moved_field_is_refused() {
    fsm! {
        #[fsm(serde)]
        machine Down { state Shop { let gold: u32 = 0; final state Till { let bill: Option<u32> = None; } } }

        #[fsm(serde)]
        machine Up { let gold: u32 = 0; let bill: Option<u32> = Some(1); state Shop { final state Till; } }

        #[fsm(serde)]
        machine Grouped { let gold: u32 = 0; state Shop { state New { let bill: Option<u32> = Some(1); final state Till; } } }
    }
    assert_names::<Down>(&Old::new(), "`gold` of `Down`", "`gold` of `Shop`");
    assert_names::<Up>(&Old::new(), "`bill` of `Till`", "`bill` of `Up`");
    assert_names::<Grouped>(&Old::new(), "`bill` of `Till`", "`bill` of `New`");
}

#[test]
fn a_field_renamed_in_a_return_point_is_refused() {
    macro_rules! pausing {
        ($name:ident, $field:ident) => {
            fsm! {
                #[fsm(serde)]
                machine $name {
                    initial state Play { let $field: u8 = 1; after 1s => Paused; }
                    state Paused { after 9s => revert; }
                }
            }
        };
    }
    pausing!(Before, score);
    pausing!(After, points);
    let mut before = Before::new();
    before.update(ms(1000));
    assert_names::<After>(&before, "`score` of `Play`", "`points` of `Play`");
}

#[test]
fn a_field_that_awaits_its_value_is_not_missing() {
    fsm! {
        #[fsm(serde)] machine Before { let old: u8 = 1; let name: String = "a".to_owned(); final state Only; }
        #[fsm(serde)] machine After { let name: String = "a".to_owned(); final state Only; }
        #[fsm(serde)] tree Tall(seed: u8) { let old: u8 = 1; let late: u8 = seed; wait 1s; }
        #[fsm(serde)] tree Pruned(seed: u8) { let late: u8 = seed; wait 1s; }
    }
    let mut after = by_json::<After>(&Before::unstarted()).unwrap();
    after.start();
    let mut pruned = by_json::<Pruned>(&Tall::new()).unwrap();
    pruned.start(7);
    assert_eq!((after.name().as_str(), *pruned.late()), ("a", 7));
}

fsm! { #[fsm(serde)] tree Miner { let gold: u32 = 500; succeed { wait 1s; } } }

#[test]
fn a_trees_renamed_or_moved_field_is_refused() {
    fsm! {
        #[fsm(serde)] tree Renamed { let coins: u32 = 0; succeed { wait 1s; } }
        #[fsm(serde)] tree Computed { let coins: Vec<u8> = vec![1]; succeed { wait 1s; } }
        #[fsm(serde)] tree Moved { succeed { let gold: u32 = 0; wait 1s; } }
    }
    let mut miner = Miner::new();
    miner.update(ms(1));
    assert_names::<Renamed>(&miner, "`gold` of `Renamed`", "`coins` of `Renamed`");
    assert_names::<Computed>(&miner, "`gold` of `Computed`", "`coins` of `Computed`");
    assert_names::<Moved>(&miner, "`gold` of `Moved`", "`gold in succeed { wait 1s }` of `Moved`");
}

#[test]
fn a_trees_added_field_is_computed_on_loading() {
    fsm! {
        #[fsm(serde)]
        tree Richer(seed: u8) {
            let gold: u32 = 0;
            let luck: u8 = seed;
            let purse: Vec<u32> = vec![*gold];
            let size: usize = purse.len();
            succeed { wait 1s; }
        }
    }
    for richer in loaded::<Richer>(&Miner::new()) {
        assert_eq!((richer.purse().as_slice(), *richer.size()), (&[500][..], 1));
    }
}

#[test]
fn a_field_that_moved_across_a_use_is_refused() {
    fsm! {
        #[fsm(serde)] tree Poor { wait 1s; }
        #[fsm(serde)] tree Rich { let gold: u32 = 0; wait 1s; }
        #[fsm(serde)] machine Keeps { let gold: u32 = 5; state Only { use job: Poor; after 9s => Only; } }
        #[fsm(serde)] machine Lends { state Only { use job: Rich; after 9s => Only; } }
    }
    assert_names::<Lends>(&Keeps::new(), "`gold` of `Lends`", "`gold` of `Rich`");
    assert_names::<Keeps>(&Lends::new(), "`gold` of `Poor`", "`gold` of `Keeps`");
}

#[test]
fn a_trees_field_that_moved_across_a_use_is_refused() {
    macro_rules! version {
        ($module:ident, { $($outer:tt)* }, { $($inner:tt)* }) => {
            mod $module {
                fsm_runtime::fsm! {
                    #[fsm(serde)] pub machine Job { $($inner)* initial state Busy { after 1s => Done; } final state Done; }
                    #[fsm(serde)] pub tree Boss { $($outer)* use Job; }
                }
            }
        };
    }
    version!(
        keeps,
        {
            let gold: u32 = 5;
        },
        {}
    );
    version!(lends, {}, {
        let gold: u32 = 0;
    });
    let (mut keeps, mut lends) = (keeps::Boss::new(), lends::Boss::new());
    keeps.update(ms(1));
    lends.update(ms(1));
    assert_names::<lends::Boss>(&keeps, "`gold` of `Boss`", "`gold` of `Job`");
    assert_names::<keeps::Boss>(&lends, "`gold` of `Job`", "`gold` of `Boss`");
    assert_names::<lends::Boss>(&Miner::new(), "`gold` of `Boss`", "`use Job` of `Boss`");
}
