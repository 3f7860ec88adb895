//! Runs code that makes choices once for every way that they can go.

/// Replays the last run's answers, with the last one that has an alternative moved on.
#[derive(Default)]
pub struct Choices {
    /// Each answer, and how many alternatives to it are still to be tried.
    script: Vec<(usize, usize)>,
    position: usize,
}

impl Choices {
    /// A number below `count`, starting with zero.
    pub fn pick(&mut self, count: usize) -> usize {
        if count < 2 {
            return 0;
        }
        if self.position == self.script.len() {
            self.script.push((0, count - 1));
        }
        self.position += 1;
        self.script[self.position - 1].0
    }

    /// First `false`, then `true`.
    pub fn flip(&mut self) -> bool {
        self.pick(2) == 1
    }

    /// The answers so far in this run.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = usize> {
        self.script[..self.position].iter().map(|&(answer, _)| answer)
    }

    /// Prepares the next run, and says whether there is one.
    pub fn next_run(&mut self) -> bool {
        self.position = 0;
        while self.script.pop_if(|(_, untried)| *untried == 0).is_some() {}
        self.script.last_mut().map(|last| *last = (last.0 + 1, last.1 - 1)).is_some()
    }
}
