//! Splits the lines of a block into tokens, and the tokens into instructions. An instruction may span lines.

use std::ops::Range;

const TERMINATORS: [&str; 11] = [
    "br",
    "switch",
    "ret",
    "invoke",
    "unreachable",
    "resume",
    "indirectbr",
    "callbr",
    "catchswitch",
    "catchret",
    "cleanupret",
];
const CALL_MARKERS: [&str; 3] = ["tail", "musttail", "notail"];

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
    pub start: usize,
    /// How many brackets are open around the token. A bracket counts as outside itself.
    pub depth: usize,
}

impl Token<'_> {
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_local(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('%')
    }
}

/// Drops the sigil and the quotes of a name.
pub(super) fn bare(name: &str) -> &str {
    name.strip_prefix(['%', '@']).unwrap_or(name).trim_matches('"')
}

/// Yields where the tokens of a line stand, up to its comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (line.as_bytes(), 0);
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte) || !byte.is_ascii();
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let name = start + usize::from(b"%@!#".contains(&bytes[start]));
        at = match bytes.get(name) {
            _ if bytes[start] == b';' => return None,
            Some(b'"') => line[name + 1..].find('"').map_or(line.len(), |length| name + length + 2),
            _ => (name + bytes[name..].iter().take_while(|byte| is_in_name(byte)).count()).max(start + 1),
        };
        Some(start..at)
    })
}

pub(super) fn tokens<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Token<'a>> {
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    for (position, line) in lines.enumerate() {
        for bytes in words(line) {
            let text = &line[bytes.clone()];
            depth = depth.saturating_sub(usize::from(matches!(text, ")" | "]" | "}" | ">")));
            tokens.push(Token { text, line: position, start: bytes.start, depth });
            depth += usize::from(matches!(text, "(" | "[" | "{" | "<"));
        }
    }
    tokens
}

#[derive(Clone, Copy)]
pub(super) struct Instruction<'t, 'a> {
    pub result: Option<Token<'a>>,
    pub opcode: Token<'a>,
    /// What follows the opcode, without the metadata at the end.
    pub operands: &'t [Token<'a>],
}

impl<'t, 'a> Instruction<'t, 'a> {
    pub fn is_terminator(&self) -> bool {
        TERMINATORS.contains(&self.opcode.text)
    }

    pub fn first_line(&self) -> usize {
        self.result.unwrap_or(self.opcode).line
    }

    /// Splits the operands at their commas.
    pub fn parts(&self) -> impl Iterator<Item = &'t [Token<'a>]> {
        self.operands.split(|token| token.depth == 0 && token.text == ",")
    }
}

/// An instruction begins at `%name =`, or at an opcode that needs no result.
pub(super) fn instructions<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<Instruction<'t, 'a>> {
    let begins = |&at: &usize| {
        let (token, before) = (tokens[at], at.checked_sub(1).map_or("", |before| tokens[before].text));
        let is_opcode = || {
            [&TERMINATORS[..], &CALL_MARKERS, &["call", "store", "fence"]].iter().any(|list| list.contains(&token.text))
                || token.text.starts_with("#dbg_")
        };
        let is_result = || token.is_local() && tokens.get(at + 1).is_some_and(|next| next.text == "=");
        token.depth == 0 && (is_result() || before != "=" && !CALL_MARKERS.contains(&before) && is_opcode())
    };
    let starts = Vec::from_iter((0..tokens.len()).filter(begins).chain([tokens.len()]));
    let instruction = |ends: &[usize]| {
        let all = &tokens[ends[0]..ends[1]];
        let result = all[0].is_local().then_some(all[0]);
        let (&opcode, rest) = all[if result.is_some() { 2 } else { 0 }..].split_first()?;
        let metadata =
            rest.windows(2).position(|pair| pair[0].depth == 0 && pair[0].text == "," && pair[1].text.starts_with('!'));
        Some(Instruction { result, opcode, operands: &rest[..metadata.unwrap_or(rest.len())] })
    };
    starts.windows(2).filter_map(instruction).collect()
}
