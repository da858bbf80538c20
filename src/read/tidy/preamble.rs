//! Removes titles and shell prompts that were copied along with a program, such as `Listing 3: blur` or `$ cat blur.c`.

use super::lines::cut_lines;
use crate::read::Format;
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

/// Does the same as [`without_titles`] for Python, Fortran or MLIR, whose first lines may be nothing but words.
pub(super) fn without_titles_before(text: &str, format: Format) -> Option<Rewritten> {
    let keywords = match format {
        Format::Python => "import from def class for while if with try assert",
        Format::Mlir => "module",
        _ => {
            "c program module subroutine function use implicit integer real double logical complex character type pure elemental \
            recursive dimension include call do block interface submodule common external save private public continue print"
        }
    };
    let is_title = |line: &str| {
        let word = line.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
        let is_keyword = keywords
            .split_whitespace()
            .any(|it| it == word || format == Format::Fortran && it.eq_ignore_ascii_case(word));
        let is_card_comment = format == Format::Fortran && line.starts_with(['c', 'C']) && word.len() != 4;
        // No statement starts with three bare words, unless the first is a keyword.
        let is_bare = |it: &&str| {
            it.trim_end_matches([':', ',', '.']).chars().all(char::is_alphanumeric)
                && it.starts_with(char::is_alphanumeric)
        };
        let is_sentence = line.split(' ').take_while(is_bare).count() >= 3;
        line.trim().is_empty()
            || is_prompt(line) && !line.starts_with(">>>")
            || line.starts_with(char::is_alphabetic)
                && !is_keyword
                && !is_card_comment
                && (is_sentence || !line.contains(['=', '(', '[', '{', '%']))
    };
    let (first, last) =
        (text.lines().take_while(|line| is_title(line)).count(), text.trim_end().lines().count().saturating_sub(1));
    cut_lines(text, |number, line| {
        if number < first || number == last && is_prompt(line) && !line.starts_with(">>>") { line.len() } else { 0 }
    })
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
