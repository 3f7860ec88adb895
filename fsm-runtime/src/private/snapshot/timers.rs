//! Pairing the timers that a state saved with the rules that it has today.

use serde::de::Error;

use super::Names;
use super::key::{Agreement, Key, Retuning, unmarked};
use super::loading::{Excerpt, Loading};
use crate::__private::Timer;
use crate::time::Span;

/// How many saved timers each rule makes room for, since those of removed rules resemble it too.
const STRAYS_PER_RULE: usize = 4;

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
}

/// A saved timer whose key no rule has to the letter.
struct Stray<const N: usize> {
    key: Excerpt,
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
        Timer::new(Span(Retuning { old, new }.left(left.0, 0).min(Span::LONGEST.0)), Span::ZERO)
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

    /// Takes the key of a stray. One that is like no rule was removed.
    pub(super) fn begin_stray(&mut self, key: &str, loading: &Loading) -> Result<(), &'static str> {
        let saved = Key::new(key);
        let scores = self.keys.map(|names| names.iter().map(|name| likeness(saved, Key::new(name))).max().unwrap_or(0));
        if scores == [0; N] {
            return Ok(());
        }
        let none = || Strays { list: [const { [const { None }; N] }; STRAYS_PER_RULE], next: None };
        let strays = self.strays.get_or_insert_with(none);
        let list = strays.list.as_flattened_mut();
        let place =
            list.iter().position(Option::is_none).ok_or("too many timers have changed to tell which is which")?;
        let length = saved.amount(loading.tick_nanos);
        list[place] = Some(Stray { key: Excerpt::new(unmarked(key)), length, timer: Timer::UNSET, scores });
        strays.next = Some(place);
        Ok(())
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
    pub(super) fn settle<E: Error>(&mut self, state: &str, loading: &Loading) -> Result<(), E> {
        if N > 0 && self.strays.is_some() { self.pair(state, loading) } else { Ok(()) }
    }

    /// Pairs strays with the rules that have no timer yet, the likeliest first.
    #[cold]
    fn pair<E: Error>(&mut self, state: &str, loading: &Loading) -> Result<(), E> {
        let Some(strays) = &mut self.strays else { return Ok(()) };
        let strays = strays.list.as_flattened_mut();
        let lengths = self.keys.map(|names| Key::new(names[0]).amount(loading.tick_nanos));
        loop {
            let vacant = (0..N).filter(|&rule| self.found[rule].is_none());
            let waiting = strays.iter().enumerate().filter_map(|(place, stray)| Some((place, stray.as_ref()?)));
            let pairs = waiting.clone().flat_map(|(place, stray)| vacant.clone().map(move |rule| (place, stray, rule)));
            let best = pairs.min_by_key(|&(_, stray, rule)| u8::MAX - stray.scores[rule]);
            let Some((place, stray, rule)) = best.filter(|&(_, stray, rule)| stray.scores[rule] > 0) else {
                return Ok(());
            };

            let score = stray.scores[rule];
            let rivals = waiting.map(|(_, rival)| rival).filter(|rival| rival.scores[rule] == score);
            let rules = vacant.filter(|&other| stray.scores[other] == score);
            if !is_first_with_first(rivals, rules.map(|rule| lengths[rule])) {
                return Err(ambiguous(stray.key.as_str(), state, unmarked(self.keys[rule][0])));
            }
            self.found[rule] = Some(stray.retuned(lengths[rule]));
            strays[place] = None;
        }
    }
}

/// Whether `strays` that are equally like the rules with these `lengths` can be paired with them in order.
fn is_first_with_first<'s, const N: usize>(
    strays: impl Iterator<Item = &'s Stray<N>> + Clone,
    lengths: impl Iterator<Item = Option<i64>> + Clone,
) -> bool {
    let (saved, declared) = (strays.clone().count(), lengths.clone().count());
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
            let Agreement { rank, hashes: [words, numbers] } = saved.agreement(rule);
            8 * u8::from(words) + 4 * u8::from(numbers) + 2 * u8::from(rank) + u8::from(same_text)
        }
        // An `alias` or `rename` has the last word, and means only what it says.
        (_, false) => u8::MAX * u8::from(same_text),
        // Format 1 has only the text to go by.
        (false, true) => {
            1 + u8::from(saved.is_shaped_like(rule)) + u8::from(same_text) + u8::from(saved.is_spelt_like(rule))
        }
    }
}

fn ambiguous<E: Error>(saved: &str, state: &str, rule: &str) -> E {
    E::custom(format_args!(
        "the timers of `{state}` have changed, and the saved `{saved}` may or may not be `{rule}`; \
         give the rule that it became `#[serde(alias = \"{saved}\")]`, or each new rule a `rename`"
    ))
}
