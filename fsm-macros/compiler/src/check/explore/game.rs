//! Where a goal is sure to be within reach, whatever the blurred queues and memory really hold.
//!
//! It is a game. The user picks the calls and what Rust decides, and an opponent answers the guesses. A real queue
//! runs out, so the opponent also loses by taking events out for ever while none is put in.

use std::collections::HashMap;

use super::{Blur, Edge, Search, Situation};

/// A situation, or a moment within a step from one.
#[derive(Default)]
struct Position<'s> {
    is_opponents: bool,
    /// How many moves there are from here.
    moves: usize,
    /// The position before it in its step.
    before: Option<usize>,
    /// The steps that end here, each with the position that it is a move from.
    arrivals: Vec<(usize, &'s Edge)>,
}

/// The first positions are the search's nodes.
struct Game<'s> {
    positions: Vec<Position<'s>>,
    trusted: Option<Blur>,
}

impl Search {
    /// For each node, whether some steps are sure to lead to a situation for which `is_goal` holds.
    /// Guesses about what is `trusted` go the user's way.
    pub fn surely_leads_to(&self, is_goal: impl Fn(&Situation) -> bool, trusted: Option<Blur>) -> Vec<bool> {
        let game = Game::new(self, trusted);
        let mut won: Vec<bool> = self.nodes.iter().map(|node| is_goal(&node.situation)).collect();
        won.resize(game.positions.len(), false);
        loop {
            let mut draining = vec![true; won.len()];
            loop {
                let forced = game.forced(&won, &draining);
                if std::mem::replace(&mut draining, forced) == draining {
                    break;
                }
            }
            if draining == won {
                return won;
            }
            won = draining;
        }
    }
}

impl<'s> Game<'s> {
    fn new(search: &'s Search, trusted: Option<Blur>) -> Self {
        let mut positions: Vec<Position> = search.nodes.iter().map(|_| Position::default()).collect();
        for (number, node) in search.nodes.iter().enumerate() {
            let mut known = HashMap::new();
            for edge in &node.edges {
                let mut here = number;
                let mut answer = None;
                for &(next_answer, blur) in &edge.guesses.script {
                    let before = here;
                    here = *known.entry((before, answer)).or_insert_with(|| {
                        positions[before].moves += 1;
                        let is_opponents = blur.is_some() && blur != trusted;
                        positions.push(Position { is_opponents, before: Some(before), ..Position::default() });
                        positions.len() - 1
                    });
                    answer = Some(next_answer);
                }
                positions[here].moves += 1;
                if let Some(next) = edge.next {
                    positions[next].arrivals.push((here, edge));
                }
            }
        }
        Self { positions, trusted }
    }

    /// The positions from which the user can force their way to one that is `won`, or else, without filling a queue,
    /// to a step that drains one and ends in `draining`.
    fn forced(&self, won: &[bool], draining: &[bool]) -> Vec<bool> {
        let is_good_already = |end: usize, edge: &Edge| {
            let guesses = &edge.guesses;
            // The opponent then has to answer again, so only the other answers count.
            guesses.changes_nothing && self.trusted != Some(Blur::Events)
                || won[end]
                || guesses.drains && !guesses.fills && draining[end]
        };
        let mut needed: Vec<usize> =
            self.positions.iter().map(|own| if own.is_opponents { own.moves } else { 1 }).collect();
        let mut good_moves = Vec::new();
        for (end, position) in self.positions.iter().enumerate() {
            let good = position.arrivals.iter().filter(|(_, edge)| is_good_already(end, edge));
            good_moves.extend(good.map(|&(from, _)| from));
            good_moves.extend(std::iter::repeat_n(end, if won[end] { needed[end] } else { 0 }));
        }
        while let Some(here) = good_moves.pop() {
            if needed[here] == 0 {
                continue;
            }
            needed[here] -= 1;
            if needed[here] == 0 {
                let position = &self.positions[here];
                let is_good_now = |edge: &Edge| !edge.guesses.fills && !is_good_already(here, edge);
                good_moves
                    .extend(position.arrivals.iter().filter(|(_, edge)| is_good_now(edge)).map(|&(from, _)| from));
                good_moves.extend(position.before);
            }
        }
        needed.into_iter().map(|needed| needed == 0).collect()
    }
}
