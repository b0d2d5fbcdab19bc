//! The words that are worst for some algorithm. They are families, examples, and a hunt's yardstick.
//!
//! In the comments, a^k is k letters a, and (x)* is x repeated to the length that is needed. "P in T,
//! against A" means that the pattern is P, the text is T, and the input is hard for A.

type Letter = u8;
type Pair = (Vec<Letter>, Vec<Letter>);

const A: Letter = b'a';
const B: Letter = b'b';
const C: Letter = b'c';

/// The input that is worst for some algorithm.
pub struct WorstCase {
    pub name: &'static str,
    pub shortest_pattern: usize,
    /// Makes a pattern and a text from m and n.
    pub make: fn(usize, usize) -> Pair,
}

pub const WORST_CASES: [WorstCase; 13] = [
    WorstCase { name: "LastDiffers", shortest_pattern: 1, make: last_differs },
    WorstCase { name: "FirstDiffers", shortest_pattern: 1, make: first_differs },
    WorstCase { name: "NearEndDiffers", shortest_pattern: 3, make: near_end_differs },
    WorstCase { name: "AllEqual", shortest_pattern: 1, make: all_equal },
    WorstCase { name: "BrokenRuns", shortest_pattern: 1, make: broken_runs },
    WorstCase { name: "LateFlip", shortest_pattern: 3, make: late_flip },
    WorstCase { name: "Cole", shortest_pattern: 3, make: cole },
    WorstCase { name: "CrochemoreLecroq", shortest_pattern: 3, make: crochemore_lecroq },
    WorstCase { name: "Fibonacci", shortest_pattern: 1, make: fibonacci },
    WorstCase { name: "MostStates", shortest_pattern: 1, make: most_states },
    WorstCase { name: "MostTransitions", shortest_pattern: 1, make: most_transitions },
    WorstCase { name: "ThueMorse", shortest_pattern: 1, make: thue_morse },
    WorstCase { name: "EvenBase", shortest_pattern: 1, make: even_base },
];

/// `len` letters a, but for a b at each of `places`.
fn marked(len: usize, places: &[usize]) -> Vec<Letter> {
    (0..len).map(|i| if places.contains(&i) { B } else { A }).collect()
}

fn repeated(block: &[Letter], len: usize) -> Vec<Letter> {
    block.iter().copied().cycle().take(len).collect()
}

fn flip(letter: &mut Letter) {
    *letter = A + B - *letter;
}

/// a^(m-1) b in a^n, against left-to-right verifiers and factor automata.
fn last_differs(m: usize, n: usize) -> Pair {
    (marked(m, &[m - 1]), vec![A; n])
}

/// b a^(m-1) in a^n, against right-to-left verifiers.
fn first_differs(m: usize, n: usize) -> Pair {
    (marked(m, &[0]), vec![A; n])
}

/// a^(m-3) b a a in a^n, against Horspool.
fn near_end_differs(m: usize, n: usize) -> Pair {
    (marked(m, &[m - 3]), vec![A; n])
}

/// a^m in a^n, against whatever verifies each match afresh.
fn all_equal(m: usize, n: usize) -> Pair {
    (vec![A; m], vec![A; n])
}

/// a^m in (a^(m-1) b)*, against filters on a few positions.
fn broken_runs(m: usize, n: usize) -> Pair {
    (vec![A; m], repeated(&marked(m, &[m - 1]), n))
}

/// (ab)* with its last letter but one flipped, in (ab)*, against vector filters.
fn late_flip(m: usize, n: usize) -> Pair {
    let mut pattern = repeated(&[A, B], m);
    flip(&mut pattern[m - 2]);
    (pattern, repeated(&[A, B], n))
}

/// a^(k-1) b a^(k-1) in a^(k-1) (a b a^(k-1))*, where k = m/2 + 1, against Boyer-Moore. If m is even,
/// the pattern's first a is dropped.
fn cole(m: usize, n: usize) -> Pair {
    let k = m / 2 + 1;
    let mut text = vec![A; k - 1];
    text.extend(repeated(&marked(k + 1, &[1]), n - text.len()));
    (marked(m, &[m - k]), text)
}

/// x = a^(k-1) b a^k b in x*, where k = (m - 1)/2, against Apostolico-Giancarlo. If m is even, the
/// second run has one more a.
fn crochemore_lecroq(m: usize, n: usize) -> Pair {
    let pattern = marked(m, &[(m - 1) / 2 - 1, m - 1]);
    let text = repeated(&pattern, n);
    (pattern, text)
}

/// A prefix of the Fibonacci word, in copies of it whose last letter is replaced by c. On each c, KMP
/// makes the most comparisons that it can make on one text symbol.
fn fibonacci(m: usize, n: usize) -> Pair {
    let (mut word, mut previous_len) = (vec![A, B], 1);
    while word.len() < m {
        let len = word.len();
        word.extend_from_within(..previous_len);
        previous_len = len;
    }
    word.truncate(m);
    let text = repeated(&[&word[..m - 1], &[C]].concat(), n);
    (word, text)
}

/// The text is a b^(n-1), whose suffix automaton has the most states. The pattern is its prefix.
fn most_states(m: usize, n: usize) -> Pair {
    let mut text = vec![B; n];
    text[0] = A;
    (text[..m].to_vec(), text)
}

/// The text is a b^(n-2) c, whose suffix automaton has the most transitions. The pattern is its suffix.
fn most_transitions(m: usize, n: usize) -> Pair {
    let (_, mut text) = most_states(m, n);
    text[n - 1] = C;
    (text[n - m..].to_vec(), text)
}

/// A prefix of the Thue-Morse word, in copies of it with the first 1,024 letters flipped. If m is at
/// least 1,024, every polynomial hash modulo 2⁶⁴ with an odd base gives the pattern and a copy the same
/// value.
fn thue_morse(m: usize, n: usize) -> Pair {
    let pattern: Vec<Letter> = (0..m).map(|i| A + (i.count_ones() % 2) as Letter).collect();
    let mut block = pattern.clone();
    block.iter_mut().take(1024).for_each(flip);
    (pattern, repeated(&block, n))
}

/// a^m in (b a^(m-1))*. If m is at least 65, every polynomial hash modulo 2⁶⁴ with an even base gives
/// the pattern and b a^(m-1) the same value.
fn even_base(m: usize, n: usize) -> Pair {
    (vec![A; m], repeated(&marked(m, &[0]), n))
}
