//! The ways to make words smaller.

use super::WordExample;
use crate::lab::study::check::shrink::{Shrinker, cut, falling_sizes};

const A: u32 = b'a' as u32;

impl Shrinker<'_, '_, WordExample> {
    pub(super) fn simplify_setting(&mut self) -> anyhow::Result<()> {
        self.try_edit(|example| example.multiplier = 1)?;
        for fewer in falling_sizes(self.best.errors) {
            self.try_edit(|example| example.errors = example.errors.saturating_sub(fewer))?;
        }
        for size in falling_sizes(self.best.patterns.len() / 2).filter(|&size| size > 4) {
            self.sweep(
                size,
                |example| example.patterns.len(),
                |example, at| {
                    let kept = usize::from(at == 0 && size >= example.patterns.len());
                    cut(&mut example.patterns, at + kept, size)
                },
            )?;
        }
        for index in (0..self.best.patterns.len()).rev() {
            if self.try_edit(|example| example.patterns = vec![example.patterns[index].clone()])? {
                break;
            }
            self.try_edit(|example| {
                drop(example.patterns.drain(index..index + usize::from(example.patterns.len() > 1)))
            })?;
        }
        Ok(())
    }

    /// Cuts pieces of halving sizes from the text, from a pattern, and from both where it occurs.
    pub(super) fn cut_pieces(&mut self) -> anyhow::Result<()> {
        let longest =
            self.best.patterns.iter().map(Vec::len).fold(self.best.text.len(), usize::max);
        for size in falling_sizes(longest) {
            self.sweep(
                size,
                |example| example.text.len(),
                |example, at| cut(&mut example.text, at, size),
            )?;
            for index in 0..self.best.patterns.len() {
                let len = |example: &WordExample| example.patterns[index].len();
                self.sweep(size, len, |example, at| cut(&mut example.patterns[index], at, size))?;
                self.sweep(size, len, |example, at| {
                    let text = &mut example.text;
                    let pattern = &mut example.patterns[index];
                    let start = text
                        .windows(pattern.len())
                        .rposition(|window| window == pattern)
                        .unwrap_or(0);
                    cut(text, start + at, size.min(pattern.len() - at));
                    cut(pattern, at, size);
                })?;
            }
        }
        Ok(())
    }

    /// Renames each letter to the earliest of a, b and c that will do.
    pub(super) fn simplify_letters(&mut self) -> anyhow::Result<()> {
        let WordExample { text, patterns, .. } = &self.best;
        let letters: std::collections::BTreeSet<u32> =
            text.iter().chain(patterns.iter().flatten()).copied().collect();
        for old in letters {
            for new in (A..A + 3).take_while(|&new| new != old) {
                let rename = |example: &mut WordExample| {
                    let all = example.text.iter_mut().chain(example.patterns.iter_mut().flatten());
                    all.filter(|letter| **letter == old).for_each(|letter| *letter = new);
                };
                if self.try_edit(rename)? {
                    break;
                }
            }
        }
        Ok(())
    }
}
