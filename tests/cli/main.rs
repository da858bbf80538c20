//! End-to-end tests of the command line, one module a command.

mod cfg;
mod compare;
mod count;
mod dataflow;
mod hard;
mod info;
mod languages;
mod loops;
mod nests;
mod rewrite;
mod runs;
mod schedule;
mod traps;
mod usage;

use std::io::Write;
use std::process::{Command, Stdio};

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

/// Runs `loopscope` with `input` on standard input, which the argument `-` names.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let mut child = Command::new(env!("CARGO_BIN_EXE_loopscope"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Wrong usage ends the program before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Outcome {
        code: output.status.code().expect("the program was killed by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The standard output of a command that must succeed.
fn answer(arguments: &[&str], input: &str) -> String {
    let outcome = run(arguments, input);
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    outcome.stdout
}

/// The answer of a command that must succeed, asked with `--json`.
fn json(arguments: &[&str], input: &str) -> serde_json::Value {
    serde_json::from_str(&answer(&[arguments, &["--json"]].concat(), input)).unwrap()
}

/// The path of a new file with this content. Each test picks a name of its own.
fn file(name: &str, content: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, content).unwrap();
    path
}
