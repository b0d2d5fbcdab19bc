//! Patterns of similar lengths, found by the hash of their last few symbols: their *key*.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::Level;

use super::nibbles::Nibbles;
use super::skip::Skip;
use crate::matcher::common_prefix;
use crate::probe::Probe;
use crate::structures::buckets::Buckets;
use crate::structures::gram_set::GramSet;
use crate::structures::grams::gram_hash;
use crate::structures::vectors::BLOCK_BYTES;
use crate::symbol::{Symbol, is_byte};

/// The groups are the lengths 1, 2 to 3, 4 to 7, 8 to 15, 16 to 31, and the rest.
const GROUPS: usize = 6;

// What each step is charged, in units of about a CPU cycle. The experiment `sets` chose these.
const HASH_COST: usize = 3;
const BRANCH_COST: usize = 12;
const BUCKET_COST: usize = 48;
/// For each pattern in the bucket. Each symbol that matches costs 1 more.
const VERIFY_COST: usize = 4;

/// All the patterns, end to end.
#[derive(Clone)]
pub struct Patterns<S> {
    symbols: Vec<S>,
    bounds: Vec<u32>,
}

impl<S: Symbol> Patterns<S> {
    pub fn new(patterns: &[&[S]]) -> Self {
        let mut bounds = vec![0];
        patterns.iter().for_each(|one| bounds.push(bounds[bounds.len() - 1] + one.len() as u32));
        Self { symbols: patterns.concat(), bounds }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn total_length(&self) -> usize {
        self.symbols.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[S]> {
        (0..self.len()).map(|number| self.get(number))
    }

    #[inline(always)]
    fn get(&self, number: usize) -> &[S] {
        &self.symbols[self.bounds[number] as usize..self.bounds[number + 1] as usize]
    }
}

/// What one search carries from group to group and from chunk to chunk.
pub struct Work {
    pub budget: isize,
    /// The numbers and the starts of the matches that end in this chunk.
    pub matches: Vec<(u32, usize)>,
    /// The ends that are not yet ruled out.
    selected: Vec<usize>,
}

impl Work {
    pub fn new(budget: isize) -> Self {
        Self { budget, matches: Vec::new(), selected: Vec::new() }
    }
}

#[derive(Clone)]
enum FirstFilter {
    Nibbles(Nibbles),
    Skip(Skip),
    None,
}

#[derive(Clone)]
pub struct Group {
    shortest: usize,
    first_filter: FirstFilter,
    keys: GramSet,
    /// For each pattern, the high half of its key's hash and its number, sorted by bucket.
    entries: Buckets<(u32, u32)>,
}

/// The high bits of a hash choose the bucket.
#[inline(always)]
fn bucket(hash: u32, buckets: usize) -> usize {
    ((u64::from(hash) * buckets as u64) >> 32) as usize
}

impl Group {
    pub fn all<S: Symbol>(patterns: &[&[S]]) -> Vec<Self> {
        let mut groups: [(Vec<&[S]>, Vec<u32>); GROUPS] = Default::default();
        for (&pattern, number) in patterns.iter().zip(0..) {
            let (members, numbers) = &mut groups[(pattern.len().ilog2() as usize).min(GROUPS - 1)];
            members.push(pattern);
            numbers.push(number);
        }
        groups.iter().filter_map(|(members, numbers)| Self::new(members, numbers)).collect()
    }

    fn new<S: Symbol>(patterns: &[&[S]], numbers: &[u32]) -> Option<Self> {
        let shortest = patterns.iter().map(|pattern| pattern.len()).min()?;
        let bytes: Vec<&[u8]> = patterns.iter().map(|&pattern| cast_slice(pattern)).collect();
        let nibbles = if is_byte::<S>() { Nibbles::new(&bytes, shortest) } else { None };
        let first_filter = (nibbles.map(FirstFilter::Nibbles))
            .or_else(|| Skip::new(patterns, shortest).map(FirstFilter::Skip))
            .unwrap_or(FirstFilter::None);

        let key_len = if shortest >= 16 { 16 } else { shortest.min(8) };
        let hash = |pattern: &&[S]| gram_hash(&pattern[pattern.len() - key_len..]);
        let hashes: Vec<u64> = patterns.iter().map(hash).collect();
        let mut keys = GramSet::new(key_len, hashes.len());
        hashes.iter().for_each(|&hash| keys.insert(hash));
        let buckets = (4 * patterns.len()).next_power_of_two();
        let halves = hashes.iter().map(|hash| (hash >> 32) as u32);
        let placed =
            halves.zip(numbers).map(|(hash, &number)| (bucket(hash, buckets), (hash, number)));
        Some(Self { shortest, first_filter, keys, entries: Buckets::new(placed, buckets) })
    }

    /// Adds the matches that end at one of `ends` to `work`. Returns false if the budget runs out.
    pub fn search<S: Symbol>(
        &self,
        level: Level,
        patterns: &Patterns<S>,
        text: &[S],
        ends: Range<usize>,
        work: &mut Work,
        probe: &mut impl Probe,
    ) -> bool {
        let ends = ends.start.max(self.shortest)..ends.end;
        if ends.is_empty() {
            return true;
        }
        let Work { budget, matches, selected } = work;
        selected.clear();
        *budget -= self.select(level, text, ends, selected, probe) as isize;
        for &end in selected.iter() {
            if *budget < 0 {
                return false;
            }
            *budget -= self.verify(patterns, text, end, matches, probe) as isize;
        }
        *budget >= 0
    }

    /// Appends the ends at which one of the keys may end. Returns what that cost.
    #[inline(always)]
    fn select<S: Symbol, P: Probe>(
        &self,
        level: Level,
        text: &[S],
        ends: Range<usize>,
        selected: &mut Vec<usize>,
        probe: &mut P,
    ) -> usize {
        let mut hash_all = |ends: Range<usize>, probe: &mut P| {
            self.keys.scan(text, ends.clone(), 1, probe, |end, _| selected.push(end));
            ends.len() * HASH_COST
        };
        match &self.first_filter {
            FirstFilter::None => hash_all(ends, probe),
            FirstFilter::Skip(Skip { grams, step }) => {
                let mut cost = ends.len() * HASH_COST / step;
                grams.scan(text, ends.clone(), *step, probe, |end, probe| {
                    cost += BRANCH_COST + hash_all(end..ends.end.min(end + step), probe);
                });
                cost
            }
            FirstFilter::Nibbles(nibbles) => {
                let blocks = ends.start..ends.end - ends.len() % BLOCK_BYTES;
                let cost = hash_all(blocks.end..ends.end, probe);
                nibbles.select(level, cast_slice(text), blocks, selected, probe);
                cost + ends.len() * nibbles.positions() / 16 + selected.len() * BRANCH_COST
            }
        }
    }

    /// Appends the matches that end at `end`. Returns what that cost.
    #[inline(always)]
    fn verify<S: Symbol>(
        &self,
        patterns: &Patterns<S>,
        text: &[S],
        end: usize,
        matches: &mut Vec<(u32, usize)>,
        probe: &mut impl Probe,
    ) -> usize {
        let hash = gram_hash(probe.read_slice(text, end - self.keys.len, self.keys.len));
        if !self.keys.may_hold(hash) {
            return self.keys.len;
        }
        let (hash, mut cost) = ((hash >> 32) as u32, BUCKET_COST);
        for &(own_hash, number) in self.entries.get(bucket(hash, self.entries.count())) {
            cost += VERIFY_COST;
            let pattern = if own_hash == hash { patterns.get(number as usize) } else { continue };
            let Some(start) = end.checked_sub(pattern.len()) else { continue };
            probe.window(start);
            let matched = common_prefix(pattern, 0..pattern.len(), text, start, probe);
            cost += matched;
            if matched == pattern.len() {
                matches.push((number, start));
            }
        }
        cost
    }
}
