//! Reading the first release's `run.json`, by filling in the fields that later releases added.

use serde_json::{Value, json};

pub fn add_later_fields(manifest: &mut Value) {
    let domain = |alphabet: &str, label: &str| {
        let suffix = if alphabet == "Queue" { String::new() } else { format!(" on {label}") };
        json!({ "alphabet": alphabet, "label": label, "suffix": suffix })
    };
    let named = [("U8", "bytes"), ("Turns", "snakes"), ("Queue", "queues")];
    let wide = ["U16", "U32", "U64"].map(|name| domain(name, &format!("{name} symbols")));
    let domains = named.map(|(alphabet, label)| domain(alphabet, label)).into_iter().chain(wide);
    let plain = |name: &str| json!({ "name": name, "label": name, "unit": "plain" });
    let memory = json!({ "name": "peak_bytes", "label": "peak heap", "unit": "bytes" });
    add(manifest, "domains", domains.collect());
    add(manifest, "axes", json!([plain("n"), plain("m"), plain("patterns")]));
    add(manifest, "metrics", json!([plain("comparisons"), plain("reads"), memory]));

    for sketch in manifest["sketches"].as_array_mut().into_iter().flatten() {
        add(sketch, "alphabet", json!("Turns"));
    }
    for algorithm in manifest["algorithms"].as_array_mut().into_iter().flatten() {
        let prepares = match algorithm["kind"].as_str() {
            Some("index") => "text",
            Some("set") => "all_patterns",
            _ => "each_pattern",
        };
        add(algorithm, "prepares", json!(prepares));
    }
}

fn add(object: &mut Value, field: &str, value: Value) {
    if let Some(fields) = object.as_object_mut() {
        fields.entry(field).or_insert(value);
    }
}
