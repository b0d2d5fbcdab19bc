//! For each bucket, a hash table of its patterns. Their *key* is as many last bytes as they all have.

use std::array::from_fn;
use std::mem::replace;

use super::chunk::Chunk;
use super::marks::Candidates;
use super::patterns::{TAIL, Tail, last_word};
use super::rounds::{List, round};
use crate::symbol::SPREAD;

/// So many that most false candidates find an empty one.
const SLOTS_PER_PATTERN: usize = 5;
/// This many of a pattern's last bytes are compared at once.
pub const WORD: usize = 8;
/// Entry 0 is unused, so that it can end a chain.
const NONE: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Bucket {
    /// The key's bits in each word of a tail, from the last word back.
    key_masks: [u64; TAIL / WORD],
    first_slot: u32,
    slots: u32,
}

impl Bucket {
    /// `tail` is any number of whole words that covers the key.
    #[inline(always)]
    fn slot(&self, tail: &[u8]) -> usize {
        let (words, mut hash) = (tail.as_chunks::<WORD>().0, 0u64);
        for (i, &word) in words.iter().enumerate() {
            let key = u64::from_le_bytes(word) & self.key_masks[words.len() - 1 - i];
            hash = hash.rotate_left(29) ^ key;
        }
        // A short key is in the high bytes, and a product mixes the low ones best.
        let hash = hash.swap_bytes().wrapping_mul(SPREAD);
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
    buckets: [Bucket; u8::BITS as usize],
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
        let (mut buckets, mut first_slot) = ([Bucket::default(); _], 0);
        let mut heads = vec![NONE; per_pattern * patterns];
        let mut entries = Vec::with_capacity(patterns + 1);
        entries.push(Entry::default());
        for (bucket, tails) in buckets.iter_mut().zip(runs) {
            let key_bits = |word: usize| 8 * tails[0].known().saturating_sub(WORD * word) as u32;
            let key_masks = from_fn(|word| !u64::MAX.unbounded_shr(key_bits(word)));
            *bucket = Bucket { key_masks, first_slot, slots: (per_pattern * tails.len()) as u32 };
            first_slot += bucket.slots;
            for &Tail { ref bytes, len, number } in *tails {
                let next = replace(&mut heads[bucket.slot(bytes)], entries.len() as u32);
                let unused_bits = 8 * (WORD as u32).saturating_sub(len);
                entries.push(Entry { last_word: last_word(bytes), unused_bits, next, number, len });
            }
        }
        let key_rooms = runs.iter().map(|tails| tails[0].known().next_power_of_two());
        let key_room = key_rooms.fold(WORD, usize::max);
        Self { buckets, heads, entries, key_room }
    }

    /// Looks up a round of candidates, and appends the chains that it finds to `leads`.
    #[inline(never)]
    pub fn look_up(&self, chunk: Chunk, candidates: &mut Candidates, leads: &mut List<Lead>) {
        match self.key_room {
            WORD => self.look_up_keys::<WORD>(chunk, candidates, leads),
            16 => self.look_up_keys::<16>(chunk, candidates, leads),
            _ => self.look_up_keys::<TAIL>(chunk, candidates, leads),
        }
    }

    #[inline(always)]
    fn look_up_keys<const ROOM: usize>(
        &self,
        chunk: Chunk,
        candidates: &mut Candidates,
        leads: &mut List<Lead>,
    ) {
        let (heads, most) = (&self.heads[..], candidates.ends().len());
        leads.append(most, |leads| {
            candidates.take_round(|end, bucket| {
                let entry = heads[self.buckets[bucket].slot(chunk.before::<ROOM>(end))];
                leads.push_if(entry != NONE, Lead { end, entry });
            });
        });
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
