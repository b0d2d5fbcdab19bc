//! Writing words for people to read.

/// A letter as itself if it is printable, and else as an escape.
pub fn letter(letter: u32) -> String {
    u8::try_from(letter)
        .map_or_else(|_| format!("\\u{{{letter:x}}}"), |byte| byte.escape_ascii().to_string())
}

/// A word with its repeats folded: `a^15 b (ab)^8`.
pub fn compact<L: Copy + Eq + Into<u32>>(word: &[L]) -> String {
    const LONGEST_UNIT: usize = 8;
    let spell =
        |part: &[L]| -> String { part.iter().map(|&symbol| letter(symbol.into())).collect() };
    let mut parts: Vec<String> = Vec::new();
    let mut plain = String::new();
    let mut rest: &[L] = word;
    while !rest.is_empty() {
        let repeats =
            |len: usize| rest.chunks_exact(len).take_while(|&unit| unit == &rest[..len]).count();
        let folds = (1..=LONGEST_UNIT)
            .rev()
            .map(|len| (len, repeats(len)))
            .filter(|&(_, times)| times >= 3);
        match folds.max_by_key(|(len, times)| len * times) {
            Some((len, times)) => {
                let unit = spell(&rest[..len]);
                parts.push(std::mem::take(&mut plain));
                parts.push(if len == 1 {
                    format!("{unit}^{times}")
                } else {
                    format!("({unit})^{times}")
                });
                rest = &rest[len * times..];
            }
            None => {
                plain += &spell(&rest[..1]);
                rest = &rest[1..];
            }
        }
    }
    parts.push(plain);
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn folds_runs_and_short_periods() {
        assert_eq!(super::compact(b"aaaaabaaa"), "a^5 b a^3");
        assert_eq!(super::compact(b"ababababbc\n"), "(ab)^4 bc\\n");
        assert_eq!(super::compact::<u8>(b""), "");
    }
}
