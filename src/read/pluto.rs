//! Rewrites the schedule that Pluto prints, with lines such as `T(S1): (t/32, (2t+i)/32, t, 2t+i)`, as an isl union map.

use itertools::Itertools;

use super::rewritten::{Rewritten, lines_with_offsets};
use crate::scop::{Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

/// Pluto numbers the statements from 1, and has no bookkeeping statements.
pub(super) fn union_map(text: &str, scop: &Scop) -> Parsed<Rewritten> {
    let computations: Vec<&Statement> = scop.statements.iter().filter(|it| !it.is_bookkeeping()).collect();
    let mut pieces: Vec<(usize, Rewritten)> = Vec::new();
    for (start, line) in lines_with_offsets(text) {
        let Some((number, time)) = line.trim_start().strip_prefix("T(S").and_then(|rest| rest.split_once("):")) else {
            continue;
        };
        let range = start..start + line.len();
        let refuse = |message: &str| Diagnostic::error(Span::new(range.start, range.end), message);
        let number: usize = number.parse().unwrap_or(0);
        let statement = computations.get(number.wrapping_sub(1));
        let statement = statement.ok_or_else(|| refuse("the program has no statement of this number"))?;
        let time = time.trim().strip_prefix('(').and_then(|time| time.strip_suffix(')'));
        let time = time.ok_or_else(|| refuse("expected a time such as `(i, i+j)`"))?;
        let mut names = time.split(|it: char| !it.is_alphanumeric()).map(|it| it.trim_start_matches(char::is_numeric));
        let is_tile = |name: &&str| name.starts_with("zT") || name.starts_with("fk");
        if let Some(tile) = names.find(|name| is_tile(name) && !statement.iterators().iter().any(|it| it == name)) {
            return Err(refuse(&format!(
                "Pluto does not say what its tile counter `{tile}` is; write it out, as in `(2t+i+1)/32`"
            )));
        }
        let time = time.split(',').map(with_floors).join(", ");
        let mut piece = Rewritten::default();
        piece
            .replace(range.clone(), &format!("{}[{}] -> [{time}]; ", statement.name, statement.iterators().join(", ")));
        // Pluto prints the schedule again after each of its passes, so the last line for a statement wins.
        pieces.retain(|(earlier, _)| *earlier != number);
        pieces.push((number, piece));
    }
    let mut map = Rewritten::default();
    map.replace(0..0, &format!("[{}] -> {{ ", scop.parameters.join(", ")));
    pieces.iter().for_each(|(_, piece)| map.append(piece));
    map.replace(text.len()..text.len(), "}");
    Ok(map)
}

/// Makes each division round down. Pluto puts brackets only around a sum, so `2j/4` divides `2j`, and `-i/4` divides `-i`.
fn with_floors(entry: &str) -> String {
    let mut result = String::new();
    let mut rest = entry.trim();
    while let Some((before, after)) = rest.split_once('/') {
        result += before.trim_end();
        let mut depth = 0;
        let start = if result.ends_with(')') {
            result.rfind(|it| {
                depth += i32::from(it == ')') - i32::from(it == '(');
                depth == 0
            })
        } else {
            let term = result.trim_end_matches(|it: char| it.is_alphanumeric() || "_*".contains(it));
            Some(term.strip_suffix('-').filter(|it| it.is_empty() || it.ends_with(['+', '('])).unwrap_or(term).len())
        };
        let after = after.trim_start();
        let (divisor, after) = after.split_at(after.find(|it: char| !it.is_ascii_digit()).unwrap_or(after.len()));
        let dividend = result.split_off(start.unwrap_or(0));
        let times = if result.ends_with(|it: char| it.is_ascii_digit()) { "*" } else { "" };
        result += &format!("{times}(floor(({dividend})/{divisor}))");
        rest = after;
    }
    result + rest
}
