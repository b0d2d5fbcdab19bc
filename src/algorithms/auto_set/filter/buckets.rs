//! Sharing patterns among buckets.

use crate::algorithms::auto_set::patterns::Tail;

/// Cuts `tails`, which are sorted by length, into at most `buckets` runs.
///
/// Each `class` of lengths gets its own, so a short pattern does not weaken the test of long ones. Each
/// spare bucket goes to the class where it saves most. `rate` is the share of ends that a bucket lets
/// pass, given the least length and the number of its patterns.
pub fn share(
    tails: &[Tail],
    buckets: usize,
    class: impl Fn(usize) -> usize,
    rate: impl Fn(usize, f32) -> f32,
) -> Vec<&[Tail]> {
    let saving = |tails: &[Tail], parts: usize| {
        let passing = |parts: f32| parts * rate(tails[0].known(), tails.len() as f32 / parts);
        passing(parts as f32) - passing(parts as f32 + 1.0)
    };
    let (mut classes, mut rest) = (Vec::new(), tails);
    while let Some(first) = rest.first() {
        let len = rest.partition_point(|tail| class(tail.known()) == class(first.known()));
        classes.push((&rest[..len], 1, saving(&rest[..len], 1)));
        rest = &rest[len..];
    }
    for _ in classes.len()..buckets {
        let crowded = classes.iter_mut().filter(|(tails, parts, _)| *parts < tails.len());
        if let Some((tails, parts, next_saving)) = crowded.max_by(|a, b| a.2.total_cmp(&b.2)) {
            *parts += 1;
            *next_saving = saving(tails, *parts);
        }
    }
    let mut runs = Vec::with_capacity(buckets);
    for (tails, parts, _) in classes {
        let bound = |part: usize| part * tails.len() / parts;
        runs.extend((0..parts).map(|part| &tails[bound(part)..bound(part + 1)]));
    }
    runs
}
