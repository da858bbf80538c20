//! Mutates the samples at random. Each result must be read or refused with a message, and must never cause a panic, a
//! stack overflow or endless work.

use super::*;
use crate::read::spans::move_spans;

fn tokens(text: &str) -> Vec<&str> {
    text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect()
}

fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    let mut parts = if random.u8(..4) == 0 { text.split_inclusive('\n').collect() } else { tokens(text) };
    let other = tokens(SAMPLES[random.usize(..SAMPLES.len())].1);
    let (at, from) = (random.usize(..=parts.len()), random.usize(..other.len()));
    let end = (at + random.usize(1..6)).min(parts.len());
    let odd = ["0 ", "-1 ", "99999999999999999999 ", "≤", "“", "\u{a0}", "\t", "'", "\"", "\\", "é", "\0", "\n```\n"];
    match random.u8(..7) {
        0 => parts.truncate(at),
        1 => drop(parts.drain(..at)),
        2 => drop(parts.drain(at..end)),
        3 => drop(parts.splice(at..at, other[from..].iter().copied().take(random.usize(1..12)))),
        4 => parts.insert(at, odd[random.usize(..odd.len())]),
        _ if at < parts.len() => {
            let partner = random.usize(..parts.len());
            parts.swap(at, partner);
        }
        _ => {}
    }
    parts.concat()
}

/// `MUTATIONS=100000 cargo test mutated` searches for longer.
#[test]
fn mutated_samples_are_read_or_refused() {
    let rounds = std::env::var("MUTATIONS").map_or(150, |rounds| rounds.parse().unwrap());
    for (number, (_, sample)) in SAMPLES.into_iter().enumerate() {
        let mut random = fastrand::Rng::with_seed(number as u64);
        for _ in 0..rounds {
            let text = (0..random.u8(1..4)).fold(sample.to_owned(), |text, _| mutated(&text, &mut random));
            let mut reading =
                std::panic::catch_unwind(|| read(&text)).unwrap_or_else(|_| panic!("on this text:\n{text}"));
            let has_content = !reading.scops.is_empty() || !reading.procedures.is_empty();
            assert!(has_content || !reading.diagnostics.is_empty(), "no answer and no message:\n{text}");
            for cfg in &reading.procedures {
                let parse = std::panic::AssertUnwindSafe(|| drop(crate::read::code(cfg)));
                std::panic::catch_unwind(parse).unwrap_or_else(|_| panic!("in the code of:\n{text}"));
            }
            move_spans(&mut reading, |span| {
                assert!(text.get(span.start..span.end).is_some(), "{span:?} is no place in:\n{text}");
                span
            });
        }
    }
}
