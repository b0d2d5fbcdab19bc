//! `find` on texts and sequences, however they are saved.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Sandbox, gzip, utf16};

const FASTA: &str = ">one first\nGGat\ncGA\n>two\nTCGATC\n";
const FASTQ: &str = "@one first\nGGatcGA\n+\n@IIIIII\n@two\nTCGATC\n+two\n>IIIII\n";

#[test]
fn a_text_is_unpacked_and_decoded() {
    let (sandbox, figs) = (Sandbox::new(), "a fig\n".repeat(42));
    assert_eq!(sandbox.pipe("find --count fig", gzip(&figs)).ok(), "42\n");
    assert_eq!(sandbox.pipe("find --count fig", gzip(utf16(&figs))).ok(), "42\n");
    for options in ["", "-a suffix-array"] {
        let output = sandbox.pipe(&format!("find {options} fig"), utf16("ä fig and a fig"));
        assert_eq!((&*output.stdout, &*output.stderr), ("3\n13\n", ""));
    }
    // The mark of UTF-8 is in the file, so offsets count it.
    assert_eq!(sandbox.pipe("find fig", "\u{FEFF}a fig").ok(), "5\n");
    assert_eq!(sandbox.pipe("find --raw --count fig", utf16(&figs)).ok(), "0\n");
    assert_eq!(sandbox.pipe("find --raw f", utf16("a f")).ok(), "6\n");
    sandbox.write("p", utf16("fig"));
    assert_eq!(sandbox.pipe("find --count --pattern-file p", figs).ok(), "42\n");
}

#[test]
fn another_compression_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let signatures: [(&[u8], &str); 4] = [
        (b"\xFD7zXZ\0\0\x04", "xz -dc"),
        (b"BZh91AY&SY", "bzip2 -dc"),
        (b"\x28\xB5\x2F\xFD\x24", "zstd -dc"),
        (b"PK\x03\x04\x14\0", "unzip -p"),
    ];
    for (signature, pipe) in signatures {
        let file = [signature, b" fig"].concat();
        sandbox.pipe("find fig", file.clone()).refuses(&[pipe, "--raw"]);
        assert_eq!(sandbox.pipe("find --raw --count fig", file).ok(), "1\n");
    }
}

#[test]
fn a_text_that_only_starts_like_another_format_stays_a_text() {
    for text in [
        "BZ is a fig",
        "fig",
        "> a quoted fig\n> and more\n",
        "> a fig?\nyes\n",
        "> a fig?\nOK\n",
        ">fig\nHello\n\nand so on.\n",
        ">>> fig\nTrue\n",
        "@fig\nthanks\n+1\n",
        "@fig\tVN:1.6\n@SQ\tSN:a\n",
        "; fig\n[section]\n",
        "> fig\n----------------------------------------\n",
    ] {
        let output = Sandbox::new().pipe("find fig", text);
        let right = format!("{}\n", text.find("fig").unwrap());
        assert_eq!((output.stdout, &*output.stderr), (right, ""), "{text}");
    }
}

#[test]
fn a_pipe_gets_each_answer_before_it_ends() {
    let sandbox = Sandbox::new();
    let mut find = sandbox.command("find --edits 1 --best Müller");
    let mut child = find.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    child.stdin.as_ref().unwrap().write_all(b"Herr Muller kam\n").unwrap();
    child.stdin.as_ref().unwrap().write_all(b"Herr Moller kam\n").unwrap();
    assert_eq!(answers.next().unwrap().unwrap(), "11\t1");
    assert!(child.wait().unwrap().success());
}

#[test]
fn sequences_give_one_answer_however_they_are_saved() {
    let sandbox = Sandbox::new();
    for clean in [FASTA, FASTQ] {
        let (head, tail) = clean.as_bytes().split_at(13);
        let saved: [Vec<u8>; 10] = [
            clean.into(),
            clean.trim_end().into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', " \n").into(),
            format!("\u{FEFF}{clean}").into(),
            format!("\n\n{clean}\n\n").into(),
            format!("; made by hand\n;\n{clean}").into(),
            utf16(clean),
            gzip(clean),
            [gzip(head), gzip(tail)].concat(),
        ];
        for file in saved {
            for find in ["find --sequences gAtc", "find gAtc"] {
                let output = sandbox.pipe(find, file.clone());
                assert_eq!((&*output.stdout, &*output.stderr), ("one\t1\ntwo\t2\n", ""));
            }
        }
    }
    let loose = ">one\n;a remark\nGG at \n\ncGA\n>two\nTCGATC\n>nothing";
    for algorithm in ["kmp", "suffix-array", "aho-corasick"] {
        assert_eq!(sandbox.pipe(&format!("find -a {algorithm} --count GATC"), loose).ok(), "2\n");
    }
    assert!(sandbox.pipe("find --stats GATC", FASTA).ok().starts_with("matches: 2\n"));
    assert_eq!(sandbox.pipe("find --raw GATC", FASTA).ok(), "27\n");
    assert_eq!(sandbox.pipe("find QLE", ">sp|P1|A\nMKVQ\nLEF\n").ok(), "sp|P1|A\t3\n");
    assert_eq!(sandbox.pipe("find --sequences --count GATC", "").ok(), "0\n");
    sandbox.pipe("find >one", FASTA).refuses(&["only letters", "--raw"]);
}

#[test]
fn broken_sequences_are_refused_with_their_cause() {
    let packed = gzip(FASTA);
    let mut damaged = packed.clone();
    damaged[packed.len() - 6] ^= 1;
    let files: [(Vec<u8>, &str); 9] = [
        (packed[..packed.len() - 4].into(), "broken or cut off"),
        (damaged, "broken or cut off"),
        ("\nGATC\n".into(), "line 2: it is not FASTA"),
        (">a\nGATC\n61 gatc\n".into(), "line 3: `61 gatc`"),
        (FASTA.replace('\n', "\r").into(), "CR alone"),
        (FASTQ[..FASTQ.len() - 3].into(), "line 5"),
        ("@a\nGA\nTC\n+\nIIII\n".into(), "four lines"),
        (FASTQ.replace("@two", "\n@two").into(), "line 5: it is blank"),
        (format!("{FASTQ}  \n").into(), "blanks"),
    ];
    for (file, cause) in files {
        Sandbox::new().pipe("find --sequences GATC", file).refuses(&[cause]);
    }
    let late_damage = format!(">a\n{}\n61 gatc\n", "GATTACA".repeat(9));
    Sandbox::new().pipe("find GATC", late_damage).refuses(&["line 3", "--raw"]);
}

#[test]
fn letters_with_two_meanings_among_bases_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "GATC\nGGNCC\n");
    for (pattern, record) in [
        ("GANTC", "TTGAATCTTGACTCTT"),
        ("CATTGC", "GGCAUUGCUAGG"),
        ("cauugc", "GGCATTGCTAGG"),
        ("--edits 1 GRATC", "ACGTRYACGT"),
        ("--patterns p", "GATCGGACC"),
    ] {
        let find = |options: &str| {
            sandbox.pipe(&format!("find {options} {pattern}"), format!(">e\n>r\n{record}\n"))
        };
        find("").refuses(&["record r", "--iupac", "--literal"]);
        find("--literal").ok();
    }
    assert_eq!(sandbox.pipe("find --literal GANTC", ">r\nGAATCGANTC\n").ok(), "r\t5\n");
    assert_eq!(sandbox.pipe("find CAUUGC", ">r\nGGCAUUGCUAGG\n").ok(), "r\t2\n");
    // These are amino acids, and one of them is U.
    assert_eq!(sandbox.pipe("find GANT", ">p\nMELUGANTF\n>q\nGANT\n").ok(), "p\t4\nq\t0\n");
}
