//! What `check`, `hunt` and `analyse` say of matchers whose faults are hard to see.

use crate::sandbox;

pub fn check_finds_faults_at_zero_bytes() {
    for name in ["stops-at-zero", "long-overhang"] {
        sandbox().run(&format!("check -a {name}")).exits(1).says(&["wrong", "\\x00"]);
    }
}

pub fn check_finds_a_limit_on_the_length() {
    let says = ["right up to m = 4,200; beyond that, crashed", "pattern:  a^4201 "];
    sandbox().run("check -a limited").exits(1).says(&says);
    sandbox().run("check -a limited --max-m 4200").exits(0);
}

pub fn check_shows_each_kind_of_failure() {
    let sandbox = sandbox();
    sandbox
        .run("check -a twice-faulty --out out")
        .exits(1)
        .says(&["twice-faulty: crashed", "and also wrong"]);
    assert_eq!(
        [sandbox.read("out/pattern.bin").len(), sandbox.read("out/wrong/pattern.bin").len()],
        [1, 6]
    );
}

pub fn check_tries_the_lengths_that_a_matcher_takes() {
    sandbox()
        .run("check -a narrow")
        .exits(0)
        .says(&["declined 99% of the suite", "m = 200 to 202"]);
    sandbox().run("check -a narrow(faulty=1)").exits(1).says(&["wrong: it misses"]);
}

pub fn a_bound_needs_the_probe() {
    sandbox().run("check -a silent").exits(1).says(&["declares a bound, but"]);
}

pub fn a_hunt_breaks_unverified_hashes() {
    let sandbox = sandbox();
    // One gives way to volume, and the other to structure.
    for name in ["hash-of-26-bits", "hash-of-64-bits"] {
        sandbox
            .run(&format!("hunt -a {name} --by wrong --steps 3000 --out out"))
            .exits(1)
            .says(&["falsely reports"]);
        let [pattern, text] = ["out/pattern.bin", "out/text.bin"]
            .map(|file| std::fs::read(sandbox.path(file)).unwrap());
        assert!(pattern != text && pattern.len() == text.len());
    }
    sandbox.run("hunt -a kmp --by wrong --steps 36 --out out").exits(0).says(&["no wrong answer"]);
}

pub fn a_hunt_does_not_count_the_text_that_is_declined() {
    let said = sandbox().run("hunt -a narrow --by wrong -m 202 --steps 600 --out out").ok();
    let symbols = said.split(' ').nth(5).unwrap().replace(',', "");
    // One round of volume alone, whose patterns it declines, would add 16 Mi.
    assert!((1..1 << 24).contains(&symbols.parse::<u64>().unwrap()), "{said}");
}

pub fn hidden_state_is_refused_and_carried_state_is_not() {
    let sandbox = sandbox();
    for name in ["hides-a-count", "hides-a-rare-step"] {
        let refusal = sandbox.run(&format!("analyse -a {name} ab --letters ab")).exits(3);
        assert_eq!(refusal.says(&["hidden state"]).stdout, "");
    }
    // A plain window makes 1.5 comparisons, and every third makes one more.
    sandbox
        .run("analyse -a carries-a-count ab --letters ab")
        .exits(0)
        .says(&["expected: 1.833333"]);
}

pub fn an_own_matcher_can_add_notes_to_a_trace() {
    sandbox()
        .run("trace -a carries-a-count ab abbab")
        .exits(0)
        .says(&["window 2: Checking twice."]);
    // It gives no reason for a shift, so none is made up.
    let sandbox = sandbox();
    sandbox.run("trace -a carries-a-count ab abbab --html t.html").ok();
    assert!(sandbox.read("t.html").contains("&quot;Shift by 1, to 1.&quot;"));
}
