//! Plain, record and HTML labels as lines of text.

use super::lexer::{Kind, Token};
use super::syntax::{Attributes, Key, Node};

#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    /// The port of the record field that the line is in; empty without one.
    pub port: String,
}

/// How to decode a label that is not HTML.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    is_record: bool,
    has_entities: bool,
    node: &'a str,
    graph: &'a str,
}

/// A node without a label shows its id.
pub(super) fn of_node(node: &Node, graph: &str, has_entities: bool) -> Vec<Line> {
    let is_record = node.attributes.get(Key::Shape).ends_with("record");
    match node.attributes.token(Key::Label) {
        Some(label) => decode(label, Context { is_record, has_entities, node: &node.id, graph }),
        None => escaped(&node.id, Context::default()),
    }
}

/// The label of an edge or a graph.
pub(super) fn lines(attributes: &Attributes, key: Key) -> Vec<String> {
    let context = Context { has_entities: true, ..Context::default() };
    let lines = attributes.token(key).map(|label| decode(label, context)).unwrap_or_default();
    lines.into_iter().map(|line| line.text).collect()
}

fn decode(label: Token, context: Context) -> Vec<Line> {
    if label.kind == Kind::Html { html(&label.value()) } else { escaped(&label.value(), context) }
}

/// Collects lines, leaving out blank ones.
#[derive(Default)]
struct Lines {
    done: Vec<Line>,
    text: String,
    port: String,
}

impl Lines {
    fn end_line(&mut self) {
        let text = self.text.trim_end();
        if !text.is_empty() {
            self.done.push(Line { text: text.to_string(), port: self.port.clone() });
        }
        self.text.clear();
    }

    fn push(&mut self, character: char) {
        self.text.push(if character.is_control() { ' ' } else { character });
    }

    /// Takes an entity from the start of `rest`, which follows an `&`; or else keeps the `&`.
    fn entity<'a>(&mut self, rest: &'a str) -> &'a str {
        let end = rest.bytes().take(10).position(|byte| byte == b';');
        let decoded = end.and_then(|end| Some((entity(&rest[..end])?, &rest[end + 1..])));
        let (character, rest) = decoded.unwrap_or(('&', rest));
        self.push(character);
        rest
    }

    fn finish(mut self) -> Vec<Line> {
        self.end_line();
        self.done
    }
}

fn escaped(mut rest: &str, Context { is_record, has_entities, node, graph }: Context) -> Vec<Line> {
    /// Bounds what `\N` can add to a label.
    const LONGEST_EXPANSION: usize = 1000;
    let mut room = LONGEST_EXPANSION;
    let mut lines = Lines::default();
    let is_special = |byte: u8| match byte {
        b'\\' | ..b' ' => true,
        b'&' => has_entities,
        b'{' | b'}' | b'|' | b'<' => is_record,
        _ => false,
    };
    while let Some(at) = rest.bytes().position(is_special) {
        lines.text.push_str(&rest[..at]);
        let special = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        match special {
            b'\\' => {
                let mut characters = rest.chars();
                match characters.next().unwrap_or('\\') {
                    'n' | 'l' | 'r' => lines.end_line(),
                    which @ ('N' | 'G') => {
                        let name = if which == 'N' { node } else { graph };
                        let name = &name[..name.floor_char_boundary(room)];
                        room -= name.len();
                        name.chars().for_each(|character| lines.push(character));
                    }
                    character => lines.push(character),
                }
                rest = characters.as_str();
            }
            b'&' => rest = lines.entity(rest),
            b'\n' => lines.end_line(),
            b'<' => {
                let (port, after) = rest.split_once('>').unwrap_or((rest, ""));
                lines.port = port.trim().chars().take(100).collect();
                rest = after.trim_start_matches(' ');
            }
            b'{' | b'}' | b'|' => {
                lines.end_line();
                lines.port.clear();
            }
            _ => lines.push(' '),
        }
    }
    lines.text.push_str(rest);
    lines.finish()
}

fn html(mut rest: &str) -> Vec<Line> {
    let mut lines = Lines::default();
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '<' => {
                let close = if rest.starts_with("!--") { "-->" } else { ">" };
                let (tag, after) = rest.split_once(close).unwrap_or((rest, ""));
                let name = tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
                if ["br", "tr", "hr", "table"].iter().any(|breaking| name.eq_ignore_ascii_case(breaking)) {
                    lines.end_line();
                } else if name.eq_ignore_ascii_case("td") {
                    separate(&mut lines.text);
                }
                rest = after;
            }
            '&' => rest = lines.entity(rest),
            _ if character.is_ascii_whitespace() => separate(&mut lines.text),
            _ => lines.push(character),
        }
    }
    lines.finish()
}

fn separate(text: &mut String) {
    if !text.is_empty() && !text.ends_with(' ') {
        text.push(' ');
    }
}

fn entity(name: &str) -> Option<char> {
    const NAMED: &str = "lt< gt> amp& quot\" apos' le≤ ge≥ ne≠ larr← rarr→ uarr↑ darr↓ harr↔ lArr⇐ rArr⇒ times× \
        minus− middot· hellip… ndash– mdash— not¬ and∧ or∨ isin∈ cup∪ cap∩ empty∅ perp⊥ infin∞ equiv≡ phiφ PhiΦ \
        alphaα betaβ lambdaλ epsilonε piπ";
    if let Some(number) = name.strip_prefix('#') {
        let code = number.strip_prefix(['x', 'X']).map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
        return char::from_u32(code.ok()?);
    }
    if name == "nbsp" {
        return Some(' ');
    }
    NAMED.split(' ').find_map(|entry| entry.strip_prefix(name)?.parse().ok())
}
