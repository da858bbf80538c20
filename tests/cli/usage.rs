//! What all commands share: exit codes, messages, encodings and pipes.

use std::process::{Command, Stdio};

use crate::{answer, file, json, run};

const LOOP: &str = "for (i = 0; i < N; i++)\n  A[i] = 0;\n";

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [&["no-such-command"][..], &["info"], &["info", "-", "-p", "N"], &["draw", "-", "--view", "x"]] {
        assert_eq!(run(arguments, LOOP).code, 2, "{arguments:?}");
    }
}

#[test]
fn a_refused_input_exits_with_1_and_is_told_once_with_its_place() {
    let outcome = run(&["draw", "-"], "for (i = 0; i < N; i++)\n  A[i] = ;\n");
    assert_eq!((outcome.code, outcome.stdout.as_str(), outcome.stderr.lines().count()), (1, "", 1));
    assert!(outcome.stderr.starts_with("<stdin>:2:10: error: "), "{}", outcome.stderr);
}

#[test]
fn a_missing_file_is_named() {
    let outcome = run(&["info", "no-such-file.c"], "");
    assert!(outcome.code == 1 && outcome.stderr.contains("cannot read no-such-file.c"), "{}", outcome.stderr);
}

#[test]
fn a_misspelt_parameter_is_pointed_out() {
    assert!(run(&["info", "-", "-p", "n=3"], LOOP).stderr.contains("no parameter n"));
}

#[test]
fn utf16_reads_like_utf8() {
    let utf16: Vec<u8> = format!("\u{feff}{LOOP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run(&["info", "-"], utf16).stdout, answer(&["info", "-"], LOOP));
}

#[test]
fn steps_come_from_a_file_or_stand_inline() {
    let order = |script: &str| json(&["order", "-", "-p", "N=2", "--script", script], LOOP)["instances"][0][1].clone();
    assert_eq!(order(&file("reverse.steps", "reverse i\n")), 1);
    assert_eq!(order("reverse i"), 1);
    assert_eq!(order("reverse i; reverse i"), 0);
    assert!(run(&["order", "-", "--script", "reverse i; reverse k"], LOOP).stderr.starts_with("<script>:2:"));
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_loopscope"))
        .args(["order", &file("long.c", LOOP), "-p", "N=100000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn draw_takes_the_format_from_the_name_of_the_file() {
    for (name, start) in [("picture.svg", &b"<svg"[..]), ("picture.tex", b"% Drawn")] {
        let path = file(name, "");
        answer(&["draw", "-", "-o", &path], LOOP);
        assert!(std::fs::read(path).unwrap().starts_with(start), "{name}");
    }
    assert_eq!(run(&["draw", "-", "-o", &file("picture.pdf", "")], LOOP).code, 2);
    let png = file("picture.png", "");
    assert_eq!(run(&["draw", "-", "--width", "400", "--height", "300", "-o", &png], LOOP).code, 0);
    let size = [800_u32.to_be_bytes(), 600_u32.to_be_bytes()].concat();
    assert_eq!(std::fs::read(png).unwrap()[12..24], [b"IHDR", &size[..]].concat());
}

#[test]
fn bundle_says_where_it_looked_for_the_script() {
    let outcome = run(&["bundle", "-"], LOOP);
    assert!(outcome.code == 1 && outcome.stderr.contains("loopscope.js: ") && outcome.stderr.contains("--app"));
    assert_eq!(run(&["bundle", "-", "--app", &file("other.js", "alert(1)")], LOOP).code, 1);
}
