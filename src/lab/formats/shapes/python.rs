//! Lists, tuples and dictionaries as Python prints them.

/// The same value as JSON, on the same lines.
pub fn to_json(text: &str) -> String {
    let text = text.replace("np.float64(", "<").replace("np.int64(", "<");
    let (mut json, mut open_quote, mut is_in_scalar) = (String::new(), None, false);
    for c in text.chars() {
        match (open_quote, c) {
            (Some(quote), _) if c == quote => {
                open_quote = None;
                json.push('"');
            }
            (Some(_), '"') => json.push_str("\\\""),
            (Some(_), _) => json.push(c),
            (None, '\'' | '"') => {
                open_quote = Some(c);
                json.push('"');
            }
            (None, '<') => is_in_scalar = true,
            (None, ')') if is_in_scalar => is_in_scalar = false,
            (None, '(') => json.push('['),
            (None, ')' | ']' | '}') => {
                // Python allows a comma after the last item.
                if let Some(before) = json.trim_end().strip_suffix(',') {
                    json.remove(before.len());
                }
                json.push(if c == ')' { ']' } else { c });
            }
            (None, _) => json.push(c),
        }
    }
    json
}
