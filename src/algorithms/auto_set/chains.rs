//! Hash tables of the buckets' patterns. A bucket's *key* is as many last bytes as all its patterns have.

use std::array::from_fn;
use std::mem::replace;

use super::chunk::Chunk;
use super::marks::Candidates;
use super::patterns::{TAIL, Tail, last_word};
use super::rounds::{Appender, List, round};
use crate::structures::grams::gram_hash;

/// So many that most false candidates find an empty one.
const SLOTS_PER_PATTERN: usize = 5;
/// This many of a pattern's last bytes are compared at once.
pub const WORD: usize = 8;
/// Entry 0 is unused, so that it can end a chain.
const NONE: u32 = 0;

/// The hash table of the buckets whose keys have one length.
#[derive(Clone, Copy, Default)]
struct Table {
    /// The key's bits in each word of a tail, from the last word back.
    key_masks: [u64; TAIL / WORD],
    first_slot: u32,
    slots: u32,
    /// The buckets that have other tables.
    others: u8,
}

impl Table {
    /// Any number of `WORDS` that covers the key gives the same slot.
    #[inline(always)]
    fn slot<const WORDS: usize>(&self, tail: &[u8]) -> usize {
        let word = |back: usize| last_word(&tail[..TAIL - WORD * back]) & self.key_masks[back];
        let hash = gram_hash(&from_fn::<_, WORDS, _>(|i| word(WORDS - 1 - i)));
        self.first_slot as usize + (((hash >> 32) * u64::from(self.slots)) >> 32) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    last_word: u64,
    /// How many low bits of that word lie before a short pattern.
    unused_bits: u32,
    next: u32,
    pub number: u32,
    pub len: u32,
}

/// An end of the chunk, and an entry whose pattern may end there.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub end: u32,
    pub entry: u32,
}

#[derive(Clone)]
pub struct Chains {
    /// For each bucket.
    tables: [Table; u8::BITS as usize],
    /// For each slot, the first entry of its chain.
    heads: Vec<u32>,
    pub entries: Vec<Entry>,
    /// How many bytes a look-up reads.
    pub key_room: usize,
}

impl Chains {
    /// Each bucket starts with its shortest pattern.
    pub fn new(runs: &[&[Tail]]) -> Self {
        let patterns: usize = runs.iter().map(|tails| tails.len()).sum();
        let per_pattern = SLOTS_PER_PATTERN.min(u32::MAX as usize / patterns);
        let (mut tables, mut first_slot, mut first_bucket) = ([Table::default(); _], 0, 0);
        let mut heads = vec![NONE; per_pattern * patterns];
        let mut entries = Vec::with_capacity(patterns + 1);
        entries.push(Entry::default());
        for runs in runs.chunk_by(|a, b| a[0].known() == b[0].known()) {
            let key_bits = |word: usize| 8 * runs[0][0].known().saturating_sub(WORD * word) as u32;
            let buckets = first_bucket..first_bucket + runs.len();
            let table = Table {
                key_masks: from_fn(|word| !u64::MAX.unbounded_shr(key_bits(word))),
                first_slot,
                slots: runs.iter().map(|tails| per_pattern * tails.len()).sum::<usize>() as u32,
                others: buckets.clone().fold(u8::MAX, |others, bucket| others ^ 1 << bucket),
            };
            (first_slot, first_bucket) = (first_slot + table.slots, buckets.end);
            tables[buckets].fill(table);
            for &Tail { ref bytes, len, number } in runs.iter().copied().flatten() {
                let next =
                    replace(&mut heads[table.slot::<{ TAIL / WORD }>(bytes)], entries.len() as u32);
                let unused_bits = 8 * (WORD as u32).saturating_sub(len);
                entries.push(Entry { last_word: last_word(bytes), unused_bits, next, number, len });
            }
        }
        let key_rooms = runs.iter().map(|tails| tails[0].known().next_power_of_two());
        let key_room = key_rooms.fold(WORD, usize::max);
        Self { tables, heads, entries, key_room }
    }

    /// Looks up the next round, whose length is `ends`, and appends the chains that it finds to `leads`.
    #[inline(never)]
    pub fn look_up(
        &self,
        chunk: Chunk,
        candidates: &mut Candidates,
        ends: usize,
        leads: &mut List<Lead>,
    ) {
        leads.append(ends, |leads| match self.key_room / WORD {
            1 => self.look_up_keys::<1>(chunk, candidates, leads),
            2 => self.look_up_keys::<2>(chunk, candidates, leads),
            _ => self.look_up_keys::<{ TAIL / WORD }>(chunk, candidates, leads),
        });
    }

    #[inline(always)]
    fn look_up_keys<const WORDS: usize>(
        &self,
        chunk: Chunk,
        candidates: &mut Candidates,
        leads: &mut Appender<Lead>,
    ) {
        let heads = &self.heads[..];
        let mut look_up = |table: &Table, end| {
            let entry = heads[table.slot::<WORDS>(chunk.before::<TAIL>(end))];
            leads.push_if(entry != NONE, Lead { end, entry });
        };
        let first = self.tables[0];
        if first.slots as usize == heads.len() {
            // The only table stays in registers, and the buckets do not matter.
            candidates.take_round(
                #[inline(always)]
                |end, _| {
                    look_up(&first, end);
                    true
                },
            );
        } else {
            candidates.take_round(
                #[inline(always)]
                |end, buckets| {
                    let buckets = &mut buckets[end as usize];
                    let table = &self.tables[u32::from(*buckets).trailing_zeros() as usize % 8];
                    let others = *buckets & table.others;
                    *buckets = others;
                    look_up(table, end);
                    others == 0
                },
            );
        }
    }

    /// Takes one step along each chain, and appends the entries whose last word matches to `passed`.
    /// Returns the chains that go on.
    #[inline(never)]
    pub fn step<'a>(
        &self,
        chunk: Chunk,
        leads: &'a mut [Lead],
        passed: &mut List<Lead>,
    ) -> &'a mut [Lead] {
        let entries = &self.entries[..];
        passed.append(leads.len(), |passed| {
            round(leads, |lead| {
                let entry = entries[lead.entry as usize];
                let difference = entry.last_word ^ last_word(chunk.before::<WORD>(lead.end));
                passed.push_if(difference >> entry.unused_bits == 0, *lead);
                lead.entry = entry.next;
                entry.next != NONE
            })
        })
    }
}
