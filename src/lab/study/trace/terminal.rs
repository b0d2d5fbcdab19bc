//! A trace as text: the pattern under the text at each window, with a mark under each symbol looked at.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::Traces;
use super::spelling::Spelling;
use super::steps::{Shift, Step, Trace};
use crate::lab::formats::one_line;
use crate::probe::{Counts, Event, Probe};

impl fmt::Display for Traces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Marks: = equal, x different, ~ compared in a vector, r read for a table")?;
        if self.drawing.is_some() {
            write!(f, "A symbol is a segment's length and the turn after it. ")?;
            writeln!(f, "The pattern is {}.", self.title)?;
        }
        if self.is_beyond_ascii() {
            writeln!(
                f,
                "The search compares bytes, so a character has a column for each of its bytes."
            )?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        for trace in &self.traces {
            self.write_windows(trace, f)?;
            let knowledge = self.knowledge(trace);
            if !knowledge.is_empty() {
                writeln!(f, "what it knew:")?;
            }
            knowledge.iter().try_for_each(|line| writeln!(f, "  {}", one_line(line)))?;
        }
        Ok(())
    }
}

impl Traces {
    /// How many of the terminal's columns a symbol takes.
    fn symbol_width(&self) -> usize {
        let words = self.patterns.iter().map(|pattern| &pattern.spelling).chain([&self.text]);
        let labels = words.flat_map(|word| &word.glyphs).filter(|glyph| glyph.len == 1);
        let widest = labels.map(|glyph| glyph.label.width()).max().unwrap_or(1);
        // Labels of several characters need a space between them.
        if widest > 1 { widest + 1 } else { 1 }
    }

    /// A word that starts under the text's symbol `from`.
    fn row(&self, from: usize, word: &Spelling) -> String {
        let width = self.symbol_width();
        let mut row = " ".repeat(from.min(self.text.symbols.len()) * width);
        for glyph in &word.glyphs {
            row += &glyph.label;
            row += &" ".repeat((glyph.len * width).saturating_sub(glyph.label.width()));
        }
        row
    }

    /// Marks the symbols that an event looked at. A read does not hide a comparison.
    fn mark(&self, event: Event, marks: &mut [&str]) {
        for position in event.looked_at() {
            let Some(mark) = marks.get_mut(self.shown(position)) else { break };
            let is_last = position + 1 == event.looked_at().end;
            *mark = match event {
                Event::Compare { last_equal: false, .. } if is_last => "x",
                Event::Compare { .. } => "=",
                Event::Filter { .. } => "~",
                _ if *mark == " " => "r",
                _ => continue,
            };
        }
    }

    fn write_windows(&self, trace: &Trace, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "\n{}\nwindow  {}", trace.algorithm, self.row(0, &self.text))?;
        let mut sought = &[][..];
        let starts_a_row =
            |step: &Step| matches!(step, Step::Shift(Shift { to: Some(_), .. }) | Step::Begin(_));
        for steps in trace.steps.chunk_by(|_, next| !starts_a_row(next)) {
            let (mut marks, mut counts) = (vec![" "; self.text.symbols.len()], Counts::default());
            let (mut remarks, mut sentences, mut has_marks) = (String::new(), String::new(), false);
            for step in steps {
                match step {
                    Step::Begin(patterns) => {
                        sought = self.patterns.get(patterns.clone()).unwrap_or_default();
                        if let Some(name) = self.sought(patterns) {
                            writeln!(f, "{name}:")?;
                        }
                    }
                    &Step::Shift(Shift { from, to: Some(to), .. }) => {
                        let at = self.shown(to);
                        for pattern in sought {
                            writeln!(f, "{at:>6}  {}", self.row(at, &pattern.spelling))?;
                        }
                        if let Some(from) = from {
                            remarks += &format!("shift {}, ", to as i128 - from as i128);
                        }
                    }
                    &Step::Event(event) => {
                        counts.record(event);
                        self.mark(event, &mut marks);
                    }
                    Step::Match(found) => remarks += &format!("match at {}, ", found.at),
                    Step::Ends(test) => sentences += &format!("        {}\n", test.words),
                    Step::Shift(_) | Step::Note(_) => {}
                }
                has_marks |= matches!(step, Step::Shift(_) | Step::Event(_) | Step::Match(_));
            }
            if has_marks {
                let marks = self.row(0, &Spelling::of_labels(marks.into_iter().map(String::from)));
                writeln!(f, "        {marks}  {remarks}{} compared", counts.comparisons)?;
            }
            f.write_str(&sentences)?;
        }
        let starts = Vec::from_iter(trace.matches.iter().map(|found| found.at));
        writeln!(f, "matches: {} {starts:?}", starts.len())?;
        writeln!(f, "comparisons: {}\nreads: {}", trace.counts.comparisons, trace.counts.reads)
    }
}
