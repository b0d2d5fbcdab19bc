//! Snakes with patterns that match them, or only just fail to.

use super::examples::Heading::{East, North, South, West};
use super::examples::{heading, length, lines, points, reach, resize, rotate, step};
use super::mutations::MUTATIONS;
use crate::lab::formats::judge::JUDGE_COORDINATE;
use crate::lab::random::Random;
use crate::lab::sorting::sort_by_key;
use crate::lab::task::{Example, Task, Word};

/// The most segments in a snake, and how many snakes have up to that many.
const SIZES: [(usize, usize); 6] = [(2, 60), (3, 150), (5, 300), (9, 300), (40, 120), (1500, 12)];

/// Changes an example, so that its near copy is one by a looser model's rule.
pub type Loosen = fn(&mut Example, &mut Random);

/// Random walks, and the worst words as staircases. The fewest points come first.
pub fn examples(task: &'static Task, loosen: Loosen) -> Vec<Example> {
    let (random, mut all) = (&mut Random::new(0, "check"), Vec::new());
    for (most, count) in SIZES.into_iter().filter(|(most, _)| most + 1 >= task.shortest_pattern) {
        let candidates = std::iter::repeat_with(|| candidate(task, most, loosen, random));
        all.extend(candidates.filter(task.examples.is_valid).take(count));
    }
    for (_, worst) in [4, 9, 34].into_iter().flat_map(|m| (MUTATIONS.known)(m, 300)) {
        let (text, pattern) = (MUTATIONS.spell)(&worst, 300);
        all.push(Example::new(task, (text, vec![pattern])));
    }
    sort_by_key(&mut all, Example::size);
    all
}

pub fn any(task: &'static Task, m: usize, loosen: Loosen, random: &mut Random) -> Example {
    let most = (2 << random.below(10)).min(m.max(3) - 1);
    candidate(task, most, loosen, random)
}

fn candidate(task: &'static Task, most: usize, loosen: Loosen, random: &mut Random) -> Example {
    let snake = walk(random.between(most / 2 + 1, most), random);
    let pattern = match random.below(8) {
        0 => walk(random.between(2, most + 1), random),
        _ => near_copy(&snake, random),
    };
    let mut example = Example::new(task, (snake, vec![pattern]));
    loosen(&mut example, random);
    for line in lines(&mut example) {
        (0..random.below(4)).for_each(|_| rotate(line));
    }
    example.multiplier = match random.below(8) {
        // These reach the judge's limits, where 32 bits overflow.
        0 => {
            let [snake, pattern] = lines(&mut example).map(|line| reach(&points(line, 2)));
            2 * JUDGE_COORDINATE / snake.max(pattern)
        }
        1 | 2 => 2,
        _ => 1,
    };
    example
}

/// Its lengths and turns often repeat, so that matches overlap and patterns are symmetric.
fn walk(segments: usize, random: &mut Random) -> Word {
    let period = if random.below(3) == 0 { segments } else { random.between(1, 4) };
    let longest = random.between(1, 4);
    let block = (0..period).map(|_| (random.between(1, longest) as u32, random.below(2) == 0));
    let block = Vec::from_iter(block);
    // A long walk would touch itself, unless it keeps eastwards.
    let keeps_east = segments > 12 || random.below(3) == 0;
    let one = |(index, &(length, is_forward)): (usize, &(u32, bool))| match index % 2 {
        0 => step(length, if is_forward || keeps_east { East } else { West }),
        _ => step(length, if is_forward { North } else { South }),
    };
    let mut steps = Word::from_iter(block.iter().cycle().take(segments).enumerate().map(one));
    if random.below(3) == 0 {
        resize(&mut steps[random.below(segments)], random.between(1, 5) as u32);
    }
    steps
}

/// A part of the snake, perhaps reversed, mirrored, or with some lengths changed.
fn near_copy(snake: &[u32], random: &mut Random) -> Word {
    let longest = random.between(2, snake.len());
    let len = random.between(2, longest);
    let mut steps = snake[random.below(snake.len() - len + 1)..][..len].to_vec();
    for (at, one_in) in [(0, 3), (len - 1, 3), (random.below(len), 8)] {
        if random.below(one_in) == 0 {
            let new = random.between(1, length(steps[at]) as usize + 1);
            resize(&mut steps[at], new as u32);
        }
    }
    if random.below(2) == 0 {
        steps.reverse();
    }
    if random.below(6) == 0 {
        for own in &mut steps {
            *own = step(length(*own), [East, South, West, North][heading(*own) as usize]);
        }
    }
    steps
}
