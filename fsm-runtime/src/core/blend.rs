//! The cross-fade behind `over`.

use super::Interval;
use super::{Node, Time};

/// A cross-fade from the leaf `from` to the leaf or group `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Blend<S, G> {
    pub from: S,
    pub to: Node<S, G>,
    pub elapsed: Interval,
    pub length: Interval,
}

impl<S: Copy + PartialEq, G: Copy + PartialEq> Blend<S, G> {
    /// A blend that started `late` ago, unless it is already over.
    #[inline]
    pub fn start(from: S, to: Node<S, G>, length: Interval, late: Interval) -> Option<Self> {
        let elapsed = late.max(Interval::ZERO);
        (elapsed < length).then_some(Self { from, to, elapsed, length })
    }

    /// The state that was left, and the progress from 0 to 1.
    #[inline]
    pub fn progress(self) -> (S, f32) {
        (self.from, (self.elapsed.0 as f64 / self.length.0 as f64) as f32)
    }

    /// The progress of `blend`, if it leads to `to`.
    #[inline]
    pub fn toward(blend: Option<Self>, to: Node<S, G>) -> Option<(S, f32)> {
        blend.filter(|blend| blend.to == to).map(Self::progress)
    }

    /// Lets a frame pass, and ends the blend if its time is up.
    #[inline]
    pub fn advance(blend: &mut Option<Self>, dt: impl Time) {
        if let Some(running) = blend {
            running.elapsed.0 += dt.frame().0;
            if running.length.0 - running.elapsed.0 <= dt.slack().0 {
                *blend = None;
            }
        }
    }
}
