//! Turns figures into Markdown, and judges the targets.

use crate::measure::{Figures, Profile};
use crate::row::{Contender, Goal, Metric, Row, Side, Target};

pub const SUMMARY_HEAD: &str = "## Summary

| Row | Unit | fsm! | Best peer | Best by hand | Peer ÷ fsm! | fsm! ÷ hand | Target | Result |
| --- | --- | --: | --- | --- | --: | --: | --- | --- |
";

/// Every figure of one row.
pub fn details(row: &Row, figures: &Figures) -> String {
    let columns = row.metrics.iter().flat_map(|&metric| [(metric, Profile::Own), (metric, Profile::Lto)]);
    let shown = |&(metric, profile): &(Metric, Profile)| {
        let optimised = matches!(metric, Metric::Time | Metric::Instructions | Metric::Code);
        profile == Profile::Own || (optimised && figures.median(&row.contenders[0], metric, profile).is_some())
    };
    let columns: Vec<_> = columns.filter(shown).collect();
    let titles = columns.iter().map(|&(metric, profile)| match profile {
        Profile::Own => metric.unit().to_owned(),
        Profile::Lto => format!("{}, LTO", metric.unit()),
    });
    let mut table = line(&row.name, titles) + &line("---", columns.iter().map(|_| "--:".to_owned()));
    for contender in &row.contenders {
        let cells = columns.iter().map(|&(metric, profile)| number(figures.median(contender, metric, profile)));
        table += &line(contender.name, cells);
    }
    table
}

/// A line for each target, and for the time and instructions of a row whose targets say nothing about either.
/// Allocations get a line only where some contender allocates.
pub fn summary(row: &Row, figures: &Figures) -> String {
    let allocates = |contender| figures.median(contender, Metric::Allocations, Profile::Own) != Some(0.0);
    let shown = |target: &&Target| target.metric != Metric::Allocations || row.contenders.iter().any(allocates);
    let mut lines: Vec<_> = row.targets.iter().filter(shown).map(|target| (target.metric, Some(target.goal))).collect();
    if row.targets.iter().all(|target| target.metric == Metric::Allocations) {
        lines.splice(..0, [Metric::Time, Metric::Instructions, Metric::BuildTime].map(|metric| (metric, None)));
    }
    lines.retain(|(metric, _)| row.metrics.contains(metric));
    lines.into_iter().map(|(metric, goal)| Standing { row, figures, metric }.line(goal)).collect()
}

/// How ours compares on one metric. Ours is taken from the running build; a peer gets the better of its two builds.
struct Standing<'a> {
    row: &'a Row,
    figures: &'a Figures,
    metric: Metric,
}

impl Standing<'_> {
    fn best(&self, wanted: impl Fn(&Contender) -> bool) -> Option<(f64, &'static str)> {
        let readings = self.row.contenders.iter().filter(|contender| wanted(contender)).flat_map(|contender| {
            let lto = (contender.side == Side::Peer).then_some(Profile::Lto);
            let read = |profile| Some((self.figures.median(contender, self.metric, profile)?, contender.name));
            [Profile::Own].into_iter().chain(lto).filter_map(read)
        });
        readings.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn line(&self, goal: Option<Goal>) -> String {
        let ours = self.figures.median(&self.row.contenders[0], self.metric, Profile::Own);
        let [peer, hand] = [Side::Peer, Side::Hand].map(|side| self.best(|contender| contender.side == side));
        let named = |best: Option<(f64, &str)>| {
            best.map_or(number(None), |(value, name)| format!("{} {name}", number(Some(value))))
        };
        let (peer_value, hand_value) = (peer.map(|best| best.0), hand.map(|best| best.0));
        let (target, result) = goal.map(|goal| self.judge(goal, ours, peer_value)).unwrap_or_default();
        let unit = self.metric.unit().to_owned();
        let (lead, lag) = (ratio(peer_value, ours), ratio(ours, hand_value));
        line(&self.row.name, [unit, number(ours), named(peer), named(hand), lead, lag, target, result.to_owned()])
    }

    /// The goal in words, and whether it is met.
    fn judge(&self, goal: Goal, ours: Option<f64>, peer: Option<f64>) -> (String, &'static str) {
        let (words, limit) = match goal {
            Goal::AtMost(limit) => (format!("at most {limit}"), Some(limit)),
            Goal::BeatPeers(1.0) => ("below the best peer".to_owned(), peer.map(f64::next_down)),
            Goal::BeatPeers(times) => (format!("{times}× the best peer"), peer.map(|peer| peer / times)),
            Goal::NearPeers(extra) => (format!("at most {extra} over the best peer"), peer.map(|peer| peer + extra)),
            Goal::Within(times, name) => {
                let other = self.best(|contender| contender.name == name).map(|best| best.0);
                (format!("at most {times}× {name} (is {})", ratio(ours, other)), other.map(|other| other * times))
            }
        };
        let result = match (ours, limit) {
            (Some(_), None) => "not judged",
            (Some(ours), Some(limit)) if ours <= limit => "met",
            _ => "**missed**",
        };
        (words, result)
    }
}

fn line(first: &str, cells: impl IntoIterator<Item = String>) -> String {
    cells.into_iter().fold(format!("| {first} |"), |line, cell| format!("{line} {cell} |")) + "\n"
}

fn number(value: Option<f64>) -> String {
    match value {
        None => "–".to_owned(),
        Some(value) if value.fract() == 0.0 || value >= 100.0 => format!("{value:.0}"),
        Some(value) if value >= 10.0 => format!("{value:.1}"),
        Some(value) => format!("{value:.2}"),
    }
}

fn ratio(above: Option<f64>, below: Option<f64>) -> String {
    let ratio = above.zip(below).map(|(above, below)| above / below).filter(|ratio| ratio.is_finite());
    ratio.map_or(number(None), |ratio| format!("{ratio:.2}×"))
}
