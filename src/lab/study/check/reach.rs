//! How far outside its text and its patterns a plugin reads and writes.
//!
//! A fence is put at the farthest place that the plugin is known to reach, so most examples cause no
//! fault. If one does, the fence moves out until it causes none.

use std::ops::ControlFlow::Continue;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::lab::competitor::Job;
use crate::lab::competitor::plugin::memory::fence::{Fence, Side, Stray, Word};
use crate::lab::measure::Trial;
use crate::lab::report::units::{plural, whole};

const SIDES: [Side; 2] = [Side::End, Side::Start];
const WORDS: [Word; 2] = [Word::Text, Word::Pattern];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Farthest {
    bytes: usize,
    /// The longest pattern of the first example that reached so far.
    m: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// For any access, by [`Side`] and then by [`Word`].
    accesses: [[Farthest; 2]; 2],
    writes: [[Farthest; 2]; 2],
    /// It went farther than even a file for SMART may. The distances are then only the least.
    pub is_beyond_padding: bool,
}

/// Runs each of the plugin's searches on the input, and ignores the answers.
pub fn exercise(trial: Trial) -> Result<()> {
    let Trial { entry, competitor, input, job, .. } = trial;
    let run = |job| competitor.answer(input, job, &mut || (), &mut |_| Continue(()));
    run(job)?;
    let counts_apart = entry.is_index() && job == Job::Positions;
    if counts_apart { run(Job::Count) } else { Ok(()) }
}

impl Reach {
    /// Takes in what the plugin does on one more input, whose words start at multiples of `alignment`.
    pub fn extend(&mut self, trial: Trial, alignment: usize) -> Result<()> {
        for side in SIDES {
            let fence = |stops_reads| Fence { side, stops_reads, room: [0; 2], alignment };
            let (accesses, writes) =
                (&mut self.accesses[side as usize], &mut self.writes[side as usize]);
            self.is_beyond_padding |= move_out(fence(true), accesses, trial)?;
            // Otherwise no write can be a new record.
            if accesses.map(|own| own.bytes) != writes.map(|own| own.bytes) {
                self.is_beyond_padding |= move_out(fence(false), writes, trial)?;
            }
        }
        Ok(())
    }

    /// Sentences that lack their subject, for each way in which it steps outside. `how_far` goes before
    /// each distance.
    pub fn sentences(&self, how_far: &str, says_m: bool) -> Vec<String> {
        let how_far = if self.is_beyond_padding { "at least " } else { how_far };
        let mut sentences = Vec::new();
        for (side, word) in SIDES.into_iter().flat_map(|side| WORDS.map(|word| (side, word))) {
            let [access, write] =
                [self.accesses, self.writes].map(|all| all[side as usize][word as usize]);
            let place = match (side, word) {
                (Side::End, Word::Text) => "past the end of the text",
                (Side::End, Word::Pattern) => "past the end of the pattern",
                (Side::Start, Word::Text) => "before the start of the text",
                (Side::Start, Word::Pattern) => "before the start of the pattern",
            };
            let read = Some(("reads", access)).filter(|_| access.bytes > write.bytes);
            let written = Some(("writes", write)).filter(|_| write.bytes > 0);
            for (verb, Farthest { bytes, m }) in read.into_iter().chain(written) {
                let at = if says_m { format!(" (m = {})", whole(m as u64)) } else { String::new() };
                sentences.push(format!("{verb} {how_far}{} {place}{at}", plural(bytes, "byte")));
            }
        }
        sentences
    }
}

/// Raises `known` until the fence there is not touched, and returns whether the plugin left its padding.
/// The fence leaps farther after each fault, and comes back when a leap finds none.
fn move_out(fence: Fence, known: &mut [Farthest; 2], trial: Trial) -> Result<bool> {
    let mut leap = 0;
    loop {
        let fence = Fence { room: known.map(|own| own.bytes + leap), ..fence };
        let (result, strays) = fence.around(|| exercise(trial));
        for &Stray { word, distance, .. } in &strays {
            if distance > known[word as usize].bytes {
                let m = trial.input.lengths().patterns.into_iter().max().unwrap_or(0);
                known[word as usize] = Farthest { bytes: distance, m };
            }
        }
        if strays.iter().any(|stray| stray.is_beyond_padding) {
            return Ok(true);
        }
        leap = match (strays.is_empty(), leap) {
            (true, 0) => return result.map(|()| false),
            (true, _) => 0,
            (false, _) => 2 * leap + 1,
        };
    }
}
