//! Removes titles and shell prompts that were copied along with a program, such as `Listing 3: blur` or `$ cat blur.c`.

use super::lines::cut_lines;
use crate::read::detect::signature;
use crate::read::rewritten::Rewritten;

const C_WORDS: &str = "auto bool char class const do double else enum extern float for goto if inline int long namespace \
    register return short signed static struct switch template typedef union unsigned using void volatile while";
const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include line pragma undef warning";

/// Empties the lines of prose and the prompts before the program, and one prompt after it.
pub(super) fn without_titles(text: &str) -> Option<Rewritten> {
    let mut rest = text;
    let mut first = 0;
    while let Some((line, after)) = rest.split_once('\n').filter(|(_, after)| !after.trim_start().is_empty()) {
        let is_blank = line.trim().is_empty();
        if !is_blank && !is_prompt(line) && (signature(rest).is_some() || !is_prose(line.trim(), after.trim_start())) {
            break;
        }
        let skipped = if is_blank { rest.len() - rest.trim_start().len() } else { line.len() + 1 };
        let line_start = rest[..skipped].rfind('\n').map_or(0, |newline| newline + 1);
        first += rest[..line_start].matches('\n').count();
        rest = &rest[line_start..];
    }
    let last = rest.trim_end().rsplit_once('\n').filter(|(_, last)| is_prompt(last));
    let last = last.map(|(before, _)| first + before.matches('\n').count() + 1);
    if first == 0 && last.is_none() {
        return None;
    }
    cut_lines(text, |number, line| if number < first || Some(number) == last { line.len() } else { 0 })
}

fn is_prompt(line: &str) -> bool {
    let line = line.trim();
    let line = line.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(line, |(_, after)| after);
    let first_word = line.split(' ').next().unwrap_or_default();
    let names_a_host = first_word.contains('@') && first_word.starts_with(|c: char| c.is_alphabetic() || c == '[');
    matches!(first_word, "$" | "%" | "❯" | "➜" | ">>>" | "PS")
        || (first_word.ends_with('$') && !line.contains(';'))
        || (names_a_host && line.contains(['$', '#', '%', '>']) && !line.contains('"'))
        || first_word.get(1..3) == Some(":\\")
}

/// Returns whether `line` is prose, that is, whether no program could begin with it. `after` is the text that follows,
/// which tells a title from a label or from a return type on a line of its own.
fn is_prose(line: &str, after: &str) -> bool {
    let is_listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let word_of = |text: &str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    if let Some(heading) = line.strip_prefix('#').map(|line| line.trim_start_matches(['#', ' '])) {
        return !is_listed(DIRECTIVES, &heading[..word_of(heading)]) && !line.contains('"');
    }
    let (word, rest) = line.split_at(word_of(line));
    if word.is_empty() {
        let is_rule = line.chars().all(|c| "=-_*~".contains(c));
        return is_rule
            || ["**", "==", "--- ", "> "].iter().any(|start| line.starts_with(start)) && !line.contains([';', '{']);
    }
    if signature(after).is_some()
        && !is_listed(C_WORDS, word)
        && !line.ends_with([')', '=', '{', ';', ',', '\'', '"'])
        && !word.starts_with(char::is_numeric)
    {
        return true;
    }
    let is_code = is_listed(C_WORDS, word)
        || rest.trim_start().starts_with(['(', '[', '='])
        || line.contains([';', '{', '}', '"']);
    let is_unfinished = line.matches('(').count() != line.matches(')').count() || line.ends_with([',', '=', '+']);
    let begins_function = signature(after).is_none() && after.starts_with(['{', '(']);
    let is_type_or_label = match rest {
        "" => {
            signature(after).is_none()
                && word_of(after) > 0
                && after[word_of(after)..].starts_with('(')
                && !is_listed(C_WORDS, &after[..word_of(after)])
        }
        ":" => signature(after).is_none() && word.len() <= 3,
        _ => false,
    };
    let is_numbered_line = word.bytes().all(|byte| byte.is_ascii_digit());
    !(is_code || is_unfinished || begins_function || is_type_or_label || is_numbered_line)
}
