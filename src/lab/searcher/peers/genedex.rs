//! genedex, an FM-index. It builds one index for all the pieces, and takes its queries in batches.

use std::iter::once;
use std::ops::ControlFlow::{self, Continue};

use genedex::text_with_rank_support::{
    Block64, CondensedTextWithRankSupport, FlatTextWithRankSupport, TextWithRankSupport,
};
use genedex::{Alphabet, FmIndex, FmIndexConfig, Hit};

use crate::algorithms::peers::peer;
use crate::lab::results::Prepares;
use crate::lab::searcher::recorder::build_sized;
use crate::lab::searcher::{
    Kind, Lookup, Match, MatchBuffer, Recorder, Searcher, Tables, Texts, Watch, own,
};
use crate::matcher::{About, Algorithm, BadParameter, Unsupported};
use crate::structures::TooLong;

type Flat = FlatTextWithRankSupport<i32, Block64>;
type Condensed = CondensedTextWithRankSupport<i32, Block64>;

/// The size of the library's own batches.
const BATCH: usize = 64;
/// The most entries in the table of the patterns' endings, by default. On DNA that is a table of 10-mers.
const USUAL_TABLE: usize = 1 << 20;
const MAX_TABLE: usize = 1 << 26;

#[derive(Clone)]
pub struct Genedex {
    sample: usize,
    /// The length of the endings in the table.
    depth: Option<u32>,
    is_flat: bool,
    batch: usize,
}

impl Default for Genedex {
    /// The library's own sampling, and the faster of its layouts.
    fn default() -> Self {
        Self { sample: 4, depth: None, is_flat: true, batch: BATCH }
    }
}

impl Algorithm for Genedex {
    const ABOUT: About = peer("genedex")
        .cost("O(n), then O(m + sample · matches)", "O(σn / w + n / sample)")
        .source("the genedex crate")
        .parameters(
            "sample (default 4), depth (of its table of endings; by default up to 2^20 entries), flat \
             (0: its smaller and slower layout), batch (default 64; 0: one query at a time)",
        );

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        let check = |range| BadParameter::check(name, value, name, range);
        match name {
            "sample" => self.sample = check(1..=1 << 20)? as usize,
            "depth" => self.depth = Some(check(0..=15)? as u32),
            "flat" => self.is_flat = check(0..=1)? == 1,
            "batch" => self.batch = check(0..=BATCH as u64)?.max(1) as usize,
            _ => return Err(BadParameter::unknown(name, "`sample`, `depth`, `flat` and `batch`")),
        }
        Ok(())
    }
}

/// Which bytes occur. The library panics on a pattern that has a byte which its text lacks.
struct Letters([bool; 256]);

impl Letters {
    fn of<'a>(words: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut has = [false; 256];
        words.for_each(|word| word.iter().for_each(|&byte| has[usize::from(byte)] = true));
        Self(has)
    }

    fn list(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&byte| self.0[usize::from(byte)]).collect()
    }

    fn spell(&self, word: &[u8]) -> bool {
        word.iter().all(|&byte| self.0[usize::from(byte)])
    }
}

struct Index<R> {
    library: FmIndex<i32, R>,
    letters: Letters,
}

thread_local! {
    /// The library builds on the threads of rayon. This pool has only the thread that is timed.
    static ONE_THREAD: Option<rayon::ThreadPool> =
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
}

impl Genedex {
    fn build<R: TextWithRankSupport<i32>>(&self, text: Texts<u8>) -> Result<Tables, Unsupported> {
        TooLong::check(text.symbols.len())?;
        // An alphabet cannot be empty.
        let letters = Letters::of(once(if text.symbols.is_empty() { b"a" } else { text.symbols }));
        let alphabet = letters.list();
        if alphabet.len() > 255 {
            return Err(Unsupported::new("it takes texts of up to 255 different bytes"));
        }
        let deepest = |entries: usize| entries.ilog(alphabet.len().max(2));
        let depth = self.depth.unwrap_or(deepest(text.symbols.len().clamp(1, USUAL_TABLE)));
        if depth > deepest(MAX_TABLE) {
            return Err(Unsupported::new("its table would have over 2^26 entries"));
        }
        let config = FmIndexConfig::<i32, R>::new()
            .suffix_array_sampling_rate(self.sample)
            .lookup_table_depth(depth as usize);
        let pieces = text.pieces().map(|(_, piece)| piece);
        let library = config.construct_index(pieces, Alphabet::from_io_symbols(alphabet, 0));
        Ok(Box::new(Index { library, letters }))
    }

    fn locate<R: TextWithRankSupport<i32>>(
        &self,
        lookup: &Lookup<u8>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let Index::<R> { library, letters } = own(lookup.index);
        let mut report = |number: usize, Hit { text_id, position }| {
            found.push(Match::new(number, lookup.text.range(text_id).start + position, 0))
        };
        self.in_batches(lookup, letters, watch, |numbers| match *numbers {
            [one] => library.locate(&lookup.patterns[one]).try_for_each(|hit| report(one, hit)),
            _ => {
                let all = library.locate_many(numbers.iter().map(|&own| &*lookup.patterns[own]));
                all.zip(numbers)
                    .try_for_each(|(mut hits, &own)| hits.try_for_each(|hit| report(own, hit)))
            }
        })
    }

    fn count_each<R: TextWithRankSupport<i32>>(
        &self,
        lookup: &Lookup<u8>,
        watch: &mut Watch,
        counts: &mut [u64],
    ) {
        let Index::<R> { library, letters } = own(lookup.index);
        let _ = self.in_batches(lookup, letters, watch, |numbers| {
            if let [one] = *numbers {
                counts[one] += library.count(&lookup.patterns[one]) as u64;
            } else {
                let all = library.count_many(numbers.iter().map(|&own| &*lookup.patterns[own]));
                all.zip(numbers).for_each(|(count, &own)| counts[own] += count as u64);
            }
            Continue(())
        });
    }

    /// Passes the numbers of the patterns that can occur to `query`. The library finds the empty pattern at
    /// every place, as it should.
    fn in_batches(
        &self,
        lookup: &Lookup<u8>,
        in_text: &Letters,
        watch: &mut Watch,
        query: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let all_can_occur = in_text.spell(own::<Vec<u8>>(lookup.tables));
        let can_occur = |&number: &usize| all_can_occur || in_text.spell(&lookup.patterns[number]);
        let numbers = Vec::from_iter((0..lookup.patterns.len()).filter(can_occur));
        let batches = numbers.chunks(self.batch);
        batches.inspect(|_| watch.announce(lookup.memory)).try_for_each(query)
    }
}

impl Searcher<u8> for Genedex {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::Text, errors: None }
    }

    /// The tables are the patterns' letters, so that a search need not test each pattern.
    fn prepare(&self, patterns: &[Vec<u8>], _: usize) -> Result<Tables, Unsupported> {
        Ok(Box::new(Letters::of(patterns.iter().map(Vec::as_slice)).list()))
    }

    fn index(
        &self,
        text: Texts<u8>,
        recorder: Option<&mut Recorder>,
    ) -> Result<Tables, Unsupported> {
        ONE_THREAD.with(|_| ());
        let build = if self.is_flat { Self::build::<Flat> } else { Self::build::<Condensed> };
        build_sized(recorder, 0, &mut |_| Ok((build(self, text)?, None)))
    }

    fn search(
        &self,
        lookup: &Lookup<u8>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let locate = if self.is_flat { Self::locate::<Flat> } else { Self::locate::<Condensed> };
        locate(self, lookup, watch, found)
    }

    fn count(&self, lookup: &Lookup<u8>, watch: &mut Watch, counts: &mut [u64]) {
        let count =
            if self.is_flat { Self::count_each::<Flat> } else { Self::count_each::<Condensed> };
        count(self, lookup, watch, counts);
    }
}
