//! Converts DOT's plain, record and HTML labels into lines of text.
//!
//! For example, the record label `{entry:\l br\l|{<s0>T|<s1>F}}` gives the lines `entry:`, ` br`, `T` and `F`, of which
//! the last two have the ports `s0` and `s1`.

use super::lexer::{Token, TokenKind};
use super::syntax::{Attributes, Edge, Graph, Key, Node};

/// The text of a label, without its blank lines.
#[derive(Default)]
pub(super) struct Label {
    pub lines: Vec<String>,
    /// For each line in a record field that has a port, the index of the line and the name of the port.
    pub ports: Vec<(usize, String)>,
}

/// How to decode a label that is not HTML.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    is_record: bool,
    has_entities: bool,
    /// What `\N`, `\G` and the like stand for, by their letters.
    names: &'a [(char, &'a str)],
}

/// Returns the label of a node, or its id if it has no label.
pub(super) fn of_node(node: &Node, graph: &str, has_entities: bool) -> Label {
    let is_record = node.attributes.get(Key::Shape).ends_with("record");
    match node.attributes.token(Key::Label) {
        Some(label) => decode(label, Context { is_record, has_entities, names: &[('N', &node.id), ('G', graph)] }),
        None => escaped(&node.id, Context::default()),
    }
}

/// Returns the label of an edge, on one line.
pub(super) fn of_edge(edge: &Edge, graph: &Graph, key: Key) -> String {
    let Some(label) = edge.attributes.token(key) else { return String::new() };
    let (tail, head) = (&graph.nodes[edge.tail].id, &graph.nodes[edge.head].id);
    let whole = format!("{tail}{}{head}", if graph.is_directed { "->" } else { "--" });
    let names = &[('T', &**tail), ('H', head), ('E', &whole), ('G', &graph.name)];
    decode(label, Context { is_record: false, has_entities: true, names }).lines.join(" ")
}

/// Returns the lines of the label of a graph or a subgraph.
pub(super) fn lines(attributes: &Attributes, key: Key) -> Vec<String> {
    let context = Context { has_entities: true, ..Context::default() };
    attributes.token(key).map_or(Vec::new(), |label| decode(label, context).lines)
}

fn decode(label: Token, context: Context) -> Label {
    if label.kind == TokenKind::Html { html(&label.value()) } else { escaped(&label.value(), context) }
}

/// Collects lines, leaving out blank ones.
#[derive(Default)]
struct Lines {
    done: Label,
    text: String,
    port: String,
}

impl Lines {
    /// Ends the current line with `tail`. Usually `tail` is the whole line, which then need not be copied into the
    /// buffer.
    fn end_line(&mut self, tail: &str) {
        let whole = if self.text.is_empty() {
            tail
        } else {
            self.text.push_str(tail);
            &self.text
        };
        // LLVM pads lines with many spaces, and trimming ASCII first is faster than trimming Unicode white space alone.
        let text = whole.trim_ascii_end().trim_end();
        if !text.is_empty() {
            if !self.port.is_empty() {
                self.done.ports.push((self.done.lines.len(), self.port.clone()));
            }
            self.done.lines.push(text.to_owned());
        }
        self.text.clear();
    }

    fn push(&mut self, character: char) {
        self.text.push(if character.is_control() { ' ' } else { character });
    }

    /// Decodes the HTML entity at the start of `rest`, which follows an `&`, and returns the text after it. If there is
    /// no entity, the `&` is kept.
    fn entity<'a>(&mut self, rest: &'a str) -> &'a str {
        let end = rest.bytes().take(10).position(|byte| byte == b';');
        let decoded = end.and_then(|end| Some((entity(&rest[..end])?, &rest[end + 1..])));
        let (character, rest) = decoded.unwrap_or(('&', rest));
        self.push(character);
        rest
    }

    fn finish(mut self, tail: &str) -> Label {
        self.end_line(tail);
        self.done
    }
}

/// Decodes a plain or record label, in which `\n`, `\l` and `\r` end a line, and `\N` and `\G` stand for the names of
/// the node and the graph.
fn escaped(mut rest: &str, Context { is_record, has_entities, names }: Context) -> Label {
    /// The most bytes that names may add to one label.
    const LONGEST_EXPANSION: usize = 1000;
    /// Port names are cut to this length, because each line of a field stores a copy.
    const LONGEST_PORT: usize = 100;
    let mut room = LONGEST_EXPANSION;
    let mut lines = Lines::default();
    while let Some(at) = next_special(rest.as_bytes(), is_record, has_entities) {
        let (plain, special) = (&rest[..at], rest.as_bytes()[at]);
        rest = &rest[at + 1..];
        match special {
            b'\\' if matches!(rest.as_bytes(), [b'n' | b'l' | b'r', ..]) => {
                lines.end_line(plain);
                rest = &rest[1..];
            }
            b'\n' => lines.end_line(plain),
            b'{' | b'}' | b'|' => {
                lines.end_line(plain);
                lines.port.clear();
            }
            b'\\' => {
                lines.text.push_str(plain);
                let mut characters = rest.chars();
                match characters.next().unwrap_or('\\') {
                    letter if let Some((_, name)) = names.iter().find(|name| name.0 == letter) => {
                        let name = &name[..name.floor_char_boundary(room)];
                        room -= name.len();
                        name.chars().for_each(|character| lines.push(character));
                    }
                    character => lines.push(character),
                }
                rest = characters.as_str();
            }
            b'&' => {
                lines.text.push_str(plain);
                rest = lines.entity(rest);
            }
            b'<' => {
                lines.text.push_str(plain);
                let (port, after) = rest.split_once('>').unwrap_or((rest, ""));
                let port = port.trim();
                port[..port.floor_char_boundary(LONGEST_PORT)].clone_into(&mut lines.port);
                rest = after.trim_start_matches(' ');
            }
            _ => lines.text.extend([plain, " "]),
        }
    }
    lines.finish(rest)
}

fn next_special(bytes: &[u8], is_record: bool, has_entities: bool) -> Option<usize> {
    bytes.iter().position(|byte| match byte {
        b'\\' | ..b' ' => true,
        b'&' => has_entities,
        b'{' | b'}' | b'|' | b'<' => is_record,
        _ => false,
    })
}

fn html(mut rest: &str) -> Label {
    let mut lines = Lines::default();
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '<' => {
                let close = if rest.starts_with("!--") { "-->" } else { ">" };
                let (tag, after) = rest.split_once(close).unwrap_or((rest, ""));
                let name = tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
                if ["br", "tr", "hr", "table"].iter().any(|breaking| name.eq_ignore_ascii_case(breaking)) {
                    lines.end_line("");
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
    lines.finish("")
}

fn separate(text: &mut String) {
    if !text.is_empty() && !text.ends_with(' ') {
        text.push(' ');
    }
}

fn entity(name: &str) -> Option<char> {
    /// The entities of HTML 4, which are those that Graphviz knows. Each name is followed by its character.
    const NAMED: &str = "lt< gt> amp& quot\" apos' \
        iexcl¡ cent¢ pound£ curren¤ yen¥ brvbar¦ sect§ uml¨ copy© ordfª laquo« not¬ reg® macr¯ deg° plusmn± \
        sup2² sup3³ acute´ microµ para¶ middot· cedil¸ sup1¹ ordmº raquo» frac14¼ frac12½ frac34¾ iquest¿ \
        AgraveÀ AacuteÁ AcircÂ AtildeÃ AumlÄ AringÅ AEligÆ CcedilÇ EgraveÈ EacuteÉ EcircÊ EumlË IgraveÌ IacuteÍ \
        IcircÎ IumlÏ ETHÐ NtildeÑ OgraveÒ OacuteÓ OcircÔ OtildeÕ OumlÖ times× OslashØ UgraveÙ UacuteÚ UcircÛ \
        UumlÜ YacuteÝ THORNÞ szligß agraveà aacuteá acircâ atildeã aumlä aringå aeligæ ccedilç egraveè eacuteé \
        ecircê eumlë igraveì iacuteí icircî iumlï ethð ntildeñ ograveò oacuteó ocircô otildeõ oumlö divide÷ \
        oslashø ugraveù uacuteú ucircû uumlü yacuteý thornþ yumlÿ OEligŒ oeligœ ScaronŠ scaronš YumlŸ fnofƒ \
        circˆ tilde˜ AlphaΑ BetaΒ GammaΓ DeltaΔ EpsilonΕ ZetaΖ EtaΗ ThetaΘ IotaΙ KappaΚ LambdaΛ MuΜ NuΝ XiΞ \
        OmicronΟ PiΠ RhoΡ SigmaΣ TauΤ UpsilonΥ PhiΦ ChiΧ PsiΨ OmegaΩ alphaα betaβ gammaγ deltaδ epsilonε zetaζ \
        etaη thetaθ iotaι kappaκ lambdaλ muμ nuν xiξ omicronο piπ rhoρ sigmafς sigmaσ tauτ upsilonυ phiφ chiχ \
        psiψ omegaω thetasymϑ upsihϒ pivϖ ndash– mdash— lsquo‘ rsquo’ sbquo‚ ldquo“ rdquo” bdquo„ dagger† \
        Dagger‡ bull• hellip… permil‰ prime′ Prime″ lsaquo‹ rsaquo› oline‾ frasl⁄ euro€ imageℑ weierp℘ realℜ \
        trade™ alefsymℵ larr← uarr↑ rarr→ darr↓ harr↔ crarr↵ lArr⇐ uArr⇑ rArr⇒ dArr⇓ hArr⇔ forall∀ part∂ exist∃ \
        empty∅ nabla∇ isin∈ notin∉ ni∋ prod∏ sum∑ minus− lowast∗ radic√ prop∝ infin∞ ang∠ and∧ or∨ cap∩ cup∪ \
        int∫ there4∴ sim∼ cong≅ asymp≈ ne≠ equiv≡ le≤ ge≥ sub⊂ sup⊃ nsub⊄ sube⊆ supe⊇ oplus⊕ otimes⊗ perp⊥ sdot⋅ \
        lceil⌈ rceil⌉ lfloor⌊ rfloor⌋ lang〈 rang〉 loz◊ spades♠ clubs♣ hearts♥ diams♦";
    if let Some(number) = name.strip_prefix('#') {
        let code = number.strip_prefix(['x', 'X']).map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
        return char::from_u32(code.ok()?);
    }
    if name == "nbsp" {
        return Some(' ');
    }
    NAMED.split(' ').find_map(|entry| entry.strip_prefix(name)?.parse().ok())
}
