//! A pattern and a repeated block of text, and the moves from one to the next.
//!
//! Changing only single letters soon reaches a local maximum. Worst cases are made of runs, periods and
//! pieces of the pattern, so most moves work on those.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Length, Settings};
use crate::lab::family::Random;
use crate::lab::formats::judge::JUDGE_POINTS;
use crate::lab::study::notation::compact;
use crate::lab::task::find::Words;
use crate::lab::task::snake::{Snakes, TASK};
use crate::lab::task::{Input, Task};
use crate::snake::{Mirror, Point, Shape};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub pattern: Vec<u8>,
    pub block: Vec<u8>,
    pub task: &'static Task,
    pub errors: usize,
}

fn letter(settings: &Settings, random: &mut Random) -> u8 {
    // On a snake, a letter is a length and a direction.
    let directions = if settings.is_snake() { 2 } else { 1 };
    b'a' + random.below(directions * usize::from(settings.letters)) as u8
}

/// Short pieces are likelier than long ones.
fn piece(word: &[u8], random: &mut Random) -> std::ops::Range<usize> {
    let start = random.below(word.len());
    let longest = random.between(1, word.len() - start);
    start..start + random.between(1, longest)
}

/// Every other segment goes east, so the snake never touches itself. Between them, a and b are one
/// step up and down, c and d are two steps, and so on.
fn steps(word: &[u8], starts_upright: bool) -> impl Iterator<Item = Point> {
    word.iter().enumerate().map(move |(index, letter)| {
        let (length, is_down) = (i64::from((letter - b'a') / 2 + 1), (letter - b'a') % 2 == 1);
        match (index % 2 == 0) == starts_upright {
            true => (0, if is_down { -length } else { length }),
            false => (length, 0),
        }
    })
}

fn snake(word: &[u8], starts_upright: bool) -> Shape {
    let points = steps(word, starts_upright).scan((0, 0), |at, step| {
        *at = (at.0 + step.0, at.1 + step.1);
        Some(*at)
    });
    Shape::from_points([(0, 0)].into_iter().chain(points)).expect("each step turns a corner")
}

fn moves(word: &[u8], starts_upright: bool) -> String {
    let one = |step: Point| match step {
        (0, up @ 1..) => format!("U{up}"),
        (0, up) => format!("D{}", -up),
        (east, _) => format!("R{east}"),
    };
    Vec::from_iter(steps(word, starts_upright).map(one)).join(",")
}

fn cycled(word: &[u8], from: usize, len: usize) -> Vec<u8> {
    word.iter().copied().cycle().skip(from).take(len).collect()
}

impl Candidate {
    pub fn random(settings: &Settings, random: &mut Random) -> Self {
        // Each candidate draws its own share of the letter `a`, so that some have long
        // runs from the start.
        let (plain, block_len) = (random.fraction(), random.between(1, 2 * settings.m));
        let mut word = |len: usize| {
            (0..len)
                .map(|_| if random.fraction() < plain { b'a' } else { letter(settings, random) })
                .collect()
        };
        Self {
            pattern: word(settings.m - usize::from(settings.is_snake())),
            block: word(block_len),
            task: settings.task,
            errors: settings.errors,
        }
    }

    /// Whether each letter stands for a segment.
    pub fn is_snake(&self) -> bool {
        self.task.name == TASK.name
    }

    pub fn text(&self, len: usize) -> Vec<u8> {
        let mut text = self.block.repeat(len.div_ceil(self.block.len()));
        text.truncate(len);
        text
    }

    /// The snake of `n` points, and the pattern.
    pub fn shapes(&self, n: usize) -> [Shape; 2] {
        [snake(&self.text(n - 1), false), snake(&self.pattern, self.starts_upright())]
    }

    /// Whether the pattern's first segment is vertical. Its first letter's up or down decides that.
    fn starts_upright(&self) -> bool {
        (self.pattern[0] - b'a') % 2 == 1
    }

    /// The length of the pattern, in symbols or points.
    pub fn m(&self) -> usize {
        self.pattern.len() + usize::from(self.is_snake())
    }

    /// The n of the input that is saved.
    pub fn final_n(&self) -> usize {
        Length::Final.of_text(self.m()).min(if self.is_snake() { JUDGE_POINTS } else { usize::MAX })
    }

    pub fn input(&self, n: usize) -> (&'static Task, Box<dyn Input>) {
        if self.is_snake() {
            let [snake, pattern] = self.shapes(n);
            (&TASK, Box::new(Snakes::new(vec![snake], vec![pattern], Mirror::Excluded)))
        } else {
            let words = Words::new(self.text(n), vec![self.pattern.clone()]);
            (self.task, self.task.with_errors(Box::new(words), self.errors))
        }
    }

    pub fn neighbour(&self, settings: &Settings, random: &mut Random) -> Self {
        let mut next = self.clone();
        for _ in 0..[1, 1, 2, 3][random.below(4)] {
            next.change(settings, random);
            next.block.truncate(3 * settings.m + 2);
            if next.block.is_empty() {
                next.block.push(letter(settings, random));
            }
        }
        next
    }

    fn change(&mut self, settings: &Settings, random: &mut Random) {
        let Self { pattern, block, .. } = self;
        let m = pattern.len();
        let new = letter(settings, random);
        let (in_pattern, in_block) = (piece(pattern, random), piece(block, random));
        match random.below(14) {
            0 => pattern[in_pattern.start] = new,
            1 => block[in_block.start] = new,
            // Fill a stretch.
            2 => pattern[in_pattern].fill(new),
            3 => block[in_block].fill(new),
            // Lengthen or shorten a run.
            4 => block.insert(in_block.start, block[in_block.start]),
            5 => drop(block.remove(in_block.start)),
            6 => drop(block.drain(in_block)),
            7 => {
                let moved = pattern.remove(in_pattern.start);
                let to = random.below(m);
                pattern.insert(to, pattern.get(to).copied().unwrap_or(moved));
            }
            // Copy a factor of the pattern into the block, or make the block of its end or start.
            8 => drop(block.splice(in_block, pattern[in_pattern].to_vec())),
            9 => *block = pattern[in_pattern.start * random.below(2)..].to_vec(),
            10 => *block = [&pattern[..=in_pattern.start], &[new]].concat(),
            // Rebuild the pattern from the block, and perhaps the block from the pattern.
            11 => *pattern = cycled(block, in_block.start, m),
            12 => {
                *pattern = cycled(block, in_block.start, m);
                block.insert(in_block.start, new);
            }
            // Make the pattern periodic, with one defect.
            _ => {
                *pattern = cycled(&pattern[in_pattern], 0, m);
                pattern[random.below(m)] = new;
            }
        }
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let len = self.block.len();
        let root = (1..len)
            .find(|&root| {
                len.is_multiple_of(root) && self.block[root..] == self.block[..len - root]
            })
            .unwrap_or(len);
        if self.is_snake() {
            let block = self.text(root * (1 + root % 2));
            let pattern = moves(&self.pattern, self.starts_upright());
            return write!(f, "{pattern} in ({})*", moves(&block, false));
        }
        write!(f, "{} in ({})*", compact(&self.pattern), compact(&self.block[..root]))
    }
}
