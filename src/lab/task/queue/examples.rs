//! Examples of the rotating queue. The text names its elements from the front on, and the pattern names
//! those to take.

use std::collections::VecDeque;

use crate::lab::random::Random;
use crate::lab::sorting::sort_by_key;
use crate::lab::task::{
    Candidate, Example, Examples, Input, Mutations, Shrinker, Task, Word, find,
};
use crate::queue::Order;

/// The longest queue that the judge allows, and so the longest that `check` tries.
const JUDGE_SIZE: usize = 50;

pub const EXAMPLES: Examples = Examples {
    padding: 0,
    input,
    is_valid: |example| order(example).is_some(),
    suite: |task, _| suite(task),
    random: |task, _, m, random| shuffled(task, random.between(1, JUDGE_SIZE), m, random),
    of_length: |_, _| Box::new(std::iter::empty()),
    volume: None,
    simplify,
    show: Example::as_files,
};

/// The whole queue is taken, so n is m. The pattern says where each element lies, and the block is
/// not used.
pub const MUTATIONS: Mutations = Mutations {
    letters_each: 1,
    longest_text: |m| m,
    mutate: |Candidate { pattern, .. }, letters, random| {
        let part = find::piece(pattern, random);
        pattern[part].fill(find::any_letter(letters, random));
    },
    spell: |candidate, _| (Word::from_iter(1..=candidate.pattern.len() as u32), taken(candidate)),
    show: |candidate| format!("the order {:?}", taken(candidate)),
    known: |m, _| vec![("QueueFarthest", Candidate { pattern: vec![b'b'; m], block: vec![b'a'] })],
};

fn order(Example { text, patterns, .. }: &Example) -> Option<Order> {
    let place = |name: &u32| Some(text.iter().position(|own| own == name)? as u32 + 1);
    let elements: Vec<u32> = patterns[0].iter().map(place).collect::<Option<_>>()?;
    Order::new(text.len() as u32, elements).ok().filter(|order| !order.elements().is_empty())
}

fn input(example: &Example) -> Box<dyn Input> {
    Box::new(order(example).expect("the example is valid"))
}

fn suite(task: &'static Task) -> Vec<Example> {
    let random = &mut Random::new(0, "check");
    let sizes = (1..=JUDGE_SIZE).flat_map(|size| vec![size; if size <= 5 { 60 } else { 5 }]);
    let mut all = Vec::from_iter(sizes.map(|size| shuffled(task, size, size, random)));
    sort_by_key(&mut all, |example| (example.n(), example.patterns.clone()));
    all.dedup();
    all
}

/// A queue of `size`, of which up to `most` elements are taken in a random order.
fn shuffled(task: &'static Task, size: usize, most: usize, random: &mut Random) -> Example {
    let queue = Word::from_iter(1..=size as u32);
    let mut taken = queue.clone();
    random.shuffle(&mut taken);
    taken.truncate(random.between(1, 2 * size).min(most));
    Example::new(task, (queue, vec![taken]))
}

/// Leaves an element out of both the queue and the order.
fn simplify(shrinker: &mut Shrinker) {
    shrinker.sweep(1, &|example| example.text.len(), &|example, at| {
        let name = example.text.remove(at);
        example.patterns[0].retain(|&own| own != name);
    });
}

/// The letter a takes the front element, b the one opposite, and later letters ever nearer ones.
fn taken(candidate: &Candidate) -> Word {
    let mut queue = VecDeque::from_iter(1..=candidate.pattern.len() as u32);
    let take = |&letter: &u8| {
        let rank = usize::from(letter - b'a');
        queue.rotate_left(if rank == 0 { 0 } else { queue.len() / (rank + 1) });
        queue.pop_front()
    };
    candidate.pattern.iter().filter_map(take).collect()
}
