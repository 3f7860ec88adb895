//! Pairing the timers that a state saved with the rules that it has today.

use serde::de::Error;

use super::Names;
use super::key::{Agreement, Key, Retuning, unmarked};
use super::loading::{Excerpt, Loading};
use crate::core::Interval;
use crate::core::Timer;

/// How many saved timers each rule makes room for, since those of removed rules resemble it too.
const STRAYS_PER_RULE: usize = 4;

/// The likeness of a rule that shares only the keyword: it may be a new one, or the old one retuned and reworded.
const DOUBTFUL: u8 = 1;
/// From this likeness on, a timer of format 1 has the trigger of the rule.
const SAME_TRIGGER: u8 = DOUBTFUL + 3;

/// The saved timers of a state with `N` timer rules.
pub struct Timers<const N: usize> {
    pub(super) keys: &'static [Names; N],
    pub(super) found: [Option<Timer>; N],
    /// They can be paired only once all are known. An unchanged state has none, and does not pay for the room.
    strays: Option<Strays<N>>,
}

struct Strays<const N: usize> {
    list: [[Option<Stray<N>>; N]; STRAYS_PER_RULE],
    /// The place in the list of the one whose value is read next.
    next: Option<usize>,
    /// For each rule, the highest score among those that there was no room for.
    dropped: [u8; N],
}

/// A saved timer whose key no rule has to the letter.
struct Stray<const N: usize> {
    key: Excerpt,
    is_marked: bool,
    length: Option<i64>,
    timer: Timer,
    /// How much it is like each rule.
    scores: [u8; N],
}

impl<const N: usize> Stray<N> {
    /// What it would give a rule: the time that has passed if that is known, and else the timer as it is.
    fn progress(&self) -> Result<i64, Timer> {
        self.length.zip(self.timer.left()).map(|(length, left)| length.saturating_sub(left.0)).ok_or(self.timer)
    }

    fn retuned(&self, length: Option<i64>) -> Timer {
        let (Some(old), Some(new), Some(left)) = (self.length, length, self.timer.left()) else { return self.timer };
        Timer::new(Interval(Retuning { old, new }.left(left.0, 0).min(Interval::LONGEST.0)), Interval::ZERO)
    }
}

impl<const N: usize> Timers<N> {
    #[inline]
    pub fn new(keys: &'static [Names; N]) -> Self {
        Self { keys, found: [None; N], strays: None }
    }

    /// Gives new `timers` the progress of the saved ones that had started.
    #[inline]
    pub fn resume(&self, timers: &mut [Timer; N]) {
        for (timer, saved) in timers.iter_mut().zip(self.found) {
            *timer = saved.filter(|saved| !saved.is_unset()).unwrap_or(*timer);
        }
    }

    /// Takes the key of a stray. When there is no room, the one that is least like any rule gives way.
    pub(super) fn begin_stray(&mut self, key: &str, loading: &Loading) {
        let saved = Key::new(key);
        let scores = self.keys.map(|names| names.iter().map(|name| likeness(saved, Key::new(name))).max().unwrap_or(0));
        if scores == [0; N] {
            return;
        }
        let none = || Strays { list: [const { [const { None }; N] }; STRAYS_PER_RULE], next: None, dropped: [0; N] };
        let strays = self.strays.get_or_insert_with(none);
        let key = Excerpt::new(unmarked(key));
        let length = saved.amount(loading.tick_nanos);
        let mut spare = Some(Stray { key, is_marked: saved.is_marked(), length, timer: Timer::UNSET, scores });
        let best = |stray: &Option<Stray<N>>| stray.as_ref().and_then(|stray| stray.scores.into_iter().max());
        let weakest = strays.list.as_flattened_mut().iter_mut().enumerate().min_by_key(|(_, stray)| best(stray));
        if let Some((place, weakest)) = weakest.filter(|(_, weakest)| best(weakest) < best(&spare)) {
            core::mem::swap(weakest, &mut spare);
            strays.next = Some(place);
        }
        if let Some(spare) = spare {
            strays.dropped = core::array::from_fn(|rule| strays.dropped[rule].max(spare.scores[rule]));
        }
    }

    pub(super) fn complete_stray(&mut self, timer: Timer) {
        if let Some(strays) = &mut self.strays
            && let Some(place) = strays.next.take()
            && let Some(stray) = &mut strays.list.as_flattened_mut()[place]
        {
            stray.timer = timer;
        }
    }

    #[inline]
    pub(super) fn pair_strays<E: Error>(&mut self, state: &str, loading: &Loading) -> Result<(), E> {
        if N > 0 && self.strays.is_some() { self.pair(state, loading) } else { Ok(()) }
    }

    /// Pairs strays with the rules that have no timer yet, the likeliest first.
    #[cold]
    fn pair<E: Error>(&mut self, state: &str, loading: &Loading) -> Result<(), E> {
        let Some(Strays { list, dropped, .. }) = &mut self.strays else { return Ok(()) };
        let strays = list.as_flattened_mut();
        // The length that each rule was saved with, once it is paired.
        let mut former = [None; N];
        let lengths = self.keys.map(|names| Key::new(names[0]).amount(loading.tick_nanos));
        loop {
            let vacant = (0..N).filter(|&rule| self.found[rule].is_none());
            let waiting = strays.iter().enumerate().filter_map(|(place, stray)| Some((place, stray.as_ref()?)));
            let pairs = waiting.clone().flat_map(|(place, stray)| vacant.clone().map(move |rule| (place, stray, rule)));
            let best = pairs.min_by_key(|&(_, stray, rule)| u8::MAX - stray.scores[rule]);
            let score = best.map_or(0, |(_, stray, rule)| stray.scores[rule]);
            if vacant.clone().any(|rule| dropped[rule] >= score.max(1)) {
                return Err(E::custom(format_args!(
                    "too many timers of `{state}` have changed to tell which is which"
                )));
            }
            let Some((place, stray, rule)) = best.filter(|_| score > 0) else { return Ok(()) };

            let rivals = waiting.map(|(_, rival)| rival).filter(|rival| rival.scores[rule] == score);
            let rules = vacant.filter(|&other| stray.scores[other] == score);
            // Format 1 does not say what a rule does, so a retuned one must be where a saved one was among the others.
            let has_its_place = || {
                let mut paired = former.iter().zip(&lengths).filter(|(old, new)| old.is_some() && new.is_some());
                let keeps_order = paired.all(|(old, new)| stray.length.cmp(old) == lengths[rule].cmp(new));
                keeps_order && rivals.clone().count() == rules.clone().count()
            };
            let is_like = score > DOUBTFUL && (stray.is_marked || score >= SAME_TRIGGER || has_its_place());
            if !is_like || !is_first_with_first(rivals, rules.map(|rule| lengths[rule])) {
                return Err(ambiguous(stray.key.as_str(), state, unmarked(self.keys[rule][0])));
            }
            self.found[rule] = Some(stray.retuned(lengths[rule]));
            former[rule] = stray.length;
            strays[place] = None;
        }
    }
}

/// Whether `strays` that are equally like the rules with these `lengths` can be paired with them in order.
fn is_first_with_first<'s, const N: usize>(
    strays: impl Iterator<Item = &'s Stray<N>> + Clone,
    lengths: impl Iterator<Item = Option<i64>> + Clone,
) -> bool {
    let saved = strays.clone().count();
    let declared = lengths.clone().count();
    let progress = strays.clone().map(Stray::progress);
    let order_is_moot = progress.clone().zip(progress.skip(1)).all(|(one, other)| one == other);
    // Retuning seldom makes one timer overtake another.
    let keeps_order = strays.map(|stray| stray.length).is_sorted_by(rises) && lengths.is_sorted_by(rises);
    saved >= declared && order_is_moot || saved == declared && keeps_order
}

fn rises(one: &Option<i64>, other: &Option<i64>) -> bool {
    one.is_some() && one <= other
}

/// Zero if the rule cannot be the one that saved the timer.
fn likeness(saved: Key<'_>, rule: Key<'_>) -> u8 {
    if saved.keyword() != rule.keyword() {
        return 0;
    }
    let same_text = saved.reads_like(rule) && saved.has_ordinal_of(rule);
    match (saved.is_marked(), rule.is_marked()) {
        (true, true) => {
            // What a rule does says most about it, and its length least, since that is what gets tuned.
            let Agreement { rank, hashes: [words, numbers, _], .. } = saved.agreement(rule);
            let score = 8 * u8::from(words) + 4 * u8::from(numbers) + 2 * u8::from(rank) + u8::from(same_text);
            DOUBTFUL + if words || same_text { score } else { 0 }
        }
        // An `alias` or `rename` has the last word, and means only what it says.
        (_, false) => u8::MAX * u8::from(same_text),
        // Format 1 has only the text to go by.
        (false, true) => {
            if same_text {
                SAME_TRIGGER + u8::from(saved.is_spelt_like(rule))
            } else {
                DOUBTFUL + 1 + u8::from(saved.is_shaped_like(rule))
            }
        }
    }
}

fn ambiguous<E: Error>(saved: &str, state: &str, rule: &str) -> E {
    E::custom(format_args!(
        "the timers of `{state}` have changed, and the saved `{saved}` may or may not be `{rule}`; \
         give the rule that it became `#[serde(alias = \"{saved}\")]`, or each new rule a `rename`"
    ))
}
