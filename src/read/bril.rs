//! Reads the text form of Bril, the teaching IR of Cornell's advanced compilers course.

use std::ops::Range;

use itertools::Itertools;

use super::listing::{self, Item, Label};
use super::{Format, Reading};
use crate::cfg::code::{Code, Operation, Phi, PhiOperand, Piece, Term, VariableKind, Width};
use crate::cfg::dataflow::Site;
use crate::cfg::{BlockId, Cfg, EdgeKind, InstructionSet};
use crate::operator::Binary;
use crate::source::{Diagnostic, Parsed, Span};

const INTEGER: Width = Width { bits: 64, is_signed: true };
const FOLDED: [(&str, Binary); 11] = [
    ("add", Binary::Add),
    ("sub", Binary::Subtract),
    ("mul", Binary::Multiply),
    ("div", Binary::Divide),
    ("eq", Binary::Equal),
    ("lt", Binary::Less),
    ("le", Binary::LessOrEqual),
    ("gt", Binary::Greater),
    ("ge", Binary::GreaterOrEqual),
    ("and", Binary::And),
    ("or", Binary::Or),
];

#[derive(Clone)]
struct Token<'a> {
    text: &'a str,
    bytes: Range<usize>,
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[at..].trim_start();
            let start = text.len() - rest.len();
            at = start
                + match rest.chars().next()? {
                    '#' => rest.find('\n').unwrap_or(rest.len()),
                    '\'' => rest.char_indices().skip(2).take(2).find(|it| it.1 == '\'').map_or(1, |it| it.0 + 1),
                    sign if is_punctuation(sign) => 1,
                    _ => rest.find(|it: char| it.is_whitespace() || is_punctuation(it)).unwrap_or(rest.len()),
                };
            if !rest.starts_with('#') {
                return Some(Token { text: &text[start..at], bytes: start..at });
            }
        }
    })
}

fn is_punctuation(character: char) -> bool {
    "#:;=(){}<>,".contains(character)
}

/// Whether a line is the heading of a function, such as `@main(n: int) {`.
pub(super) fn begins_function(line: &str) -> bool {
    let mut words = tokens(line).map(|token| token.text);
    words.next().is_some_and(|name| name.len() > 1 && name.starts_with('@'))
        && matches!(words.next(), Some("(" | ":" | "{"))
        && line.contains('{')
}

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let (mut procedures, mut tokens) = (Vec::new(), tokens(text));
    let starts_line = |token: &Token| {
        text[..token.bytes.start].trim_end_matches([' ', '\t', '}']).bytes().last().is_none_or(|it| it == b'\n')
    };
    while let Some(name) = tokens.find(|token| token.text.starts_with('@') && starts_line(token)) {
        let unfinished = |cause| Diagnostic::error(name.bytes.clone().into(), format!("this function has no {cause}"));
        tokens.find(|token| token.text == "{").ok_or_else(|| unfinished("body"))?;
        let body = Vec::from_iter(tokens.by_ref().take_while_inclusive(|token| token.text != "}"));
        let (_, body) =
            body.split_last().filter(|(last, _)| last.text == "}").ok_or_else(|| unfinished("closing `}`"))?;
        let cfg = listing::graph(&name.text[1..], items(body)?, true)?;
        procedures.push(Cfg { instruction_set: InstructionSet::Bril, ..cfg });
    }
    if procedures.is_empty() {
        return Err(Diagnostic::error(Span::default(), "there is no function, such as `@main { … }`"));
    }
    Ok(Reading { format: Format::Bril, procedures, ..Reading::default() })
}

fn label<'a>(token: &Token<'a>) -> Option<Label<'a>> {
    Some(Label { name: token.text.strip_prefix('.')?, span: token.bytes.clone().into() })
}

fn items<'a>(mut body: &[Token<'a>]) -> Parsed<Vec<Item<'a>>> {
    let mut items = Vec::new();
    while let [first, rest @ ..] = body {
        if let Some(label) = label(first).filter(|_| rest.first().is_some_and(|colon| colon.text == ":")) {
            items.push(Item::Label(label));
            body = &rest[1..];
            continue;
        }
        let end = body.iter().position(|token| token.text == ";");
        let words = &body[..end.map_or(body.len(), |end| end + 1)];
        let span = Span::new(first.bytes.start, words[words.len() - 1].bytes.end);
        let refused = |message: &str| Diagnostic::error(span, message);
        let instruction = Instruction::new(words).filter(|_| end.is_some());
        let instruction =
            instruction.ok_or_else(|| refused("expected an instruction such as `x: int = add a b;`, with its `;`"))?;
        let exits = match (instruction.operation, &Vec::from_iter(instruction.operands.iter().filter_map(label))[..]) {
            ("ret", _) => Some(Vec::new()),
            ("jmp", &[to]) => Some(vec![(Some(to), EdgeKind::Plain)]),
            ("br", &[yes, no]) => Some(vec![(Some(yes), EdgeKind::True), (Some(no), EdgeKind::False)]),
            ("guard", &[no]) => Some(vec![(None, EdgeKind::True), (Some(no), EdgeKind::False)]),
            ("jmp" | "guard", _) => return Err(refused("this jump needs one label")),
            ("br", _) => return Err(refused("this branch needs two labels")),
            _ => None,
        };
        let is_attached = |(a, b): (&Token, &Token)| a.bytes.end == b.bytes.start;
        let gaps = words.iter().tuple_windows().map(|pair| if is_attached(pair) { "" } else { " " });
        items.push(Item::Instruction { text: words.iter().map(|it| it.text).interleave(gaps).collect(), span, exits });
        body = &body[words.len()..];
    }
    Ok(items)
}

struct Instruction<'t, 'a> {
    target: Option<&'t Token<'a>>,
    is_boolean: bool,
    operation: &'a str,
    operands: &'t [Token<'a>],
}

impl<'t, 'a> Instruction<'t, 'a> {
    fn new(words: &'t [Token<'a>]) -> Option<Instruction<'t, 'a>> {
        let words = words.split(|token| token.text == ";").next()?;
        let (head, tail) = words.split_at(words.iter().position(|token| token.text == "=").map_or(0, |at| at + 1));
        let (operation, operands) = tail.split_first()?;
        let is_well_formed = !tail.iter().any(|token| token.text.starts_with(is_punctuation))
            && (head.is_empty() || head.len() > 1 && [":", "="].contains(&head[1].text));
        let is_boolean = head.get(2).is_some_and(|of_type| of_type.text == "bool");
        is_well_formed.then_some(Instruction { target: head.first(), is_boolean, operation: operation.text, operands })
    }
}

/// Whether a line has the form `name: type = …`.
pub(super) fn is_instruction(line: &str) -> bool {
    let words = Vec::from_iter(tokens(line).map(|token| token.text).take(4));
    matches!(words[..], [_, ":", "int" | "bool" | "float" | "char", "="] | [_, ":", "ptr", "<"])
}

/// Parses the lines of a graph, or returns the first that is not understood.
pub(super) fn code(cfg: &Cfg) -> Result<Code, Site> {
    let mut code = Code::new(cfg.blocks.len());
    let predecessors = cfg.successors().reversed();
    for (block, lines) in cfg.blocks.iter_enumerated().map(|(id, block)| (id, &block.lines)) {
        for line in lines.iter().map(String::as_str).enumerate() {
            let words = Vec::from_iter(tokens(line.1));
            let instruction = Instruction::new(&words).ok_or(Site { block, line: line.0 })?;
            let operation = operation(&mut code, &instruction, line);
            let Some(target) = operation.target.clone().filter(|_| instruction.operation == "phi") else {
                code.blocks[block].operations.push(operation);
                continue;
            };
            let source =
                |name: &str| predecessors.of(block).iter().copied().find(|&it: &BlockId| cfg.blocks[it].id == name);
            let arms = instruction.operands.iter().filter_map(label).zip(operation.uses);
            let operands = arms.filter_map(|(from, read)| {
                Some(PhiOperand {
                    from: source(from.name)?,
                    value: Term::Variable(read.variable),
                    variable: Some(read),
                })
            });
            code.blocks[block].phis.push(Phi { target, operands: operands.collect() });
        }
    }
    Ok(code)
}

fn operation(code: &mut Code, instruction: &Instruction, line: (usize, &str)) -> Operation {
    let mut mention = |token: &Token| code.mention(line, token.bytes.clone(), VariableKind::Ordinary);
    let is_variable =
        |token: &&Token| !token.text.starts_with(['.', '@']) && !["const", "get"].contains(&instruction.operation);
    let uses = Vec::from_iter(instruction.operands.iter().filter(is_variable).map(&mut mention));
    let target = instruction.target.map(mention);
    let read = Vec::from_iter(uses.iter().map(|read| read.variable));
    let (mut value, mut expressions) = (Vec::from_iter(read.iter().copied().map(Term::Variable)), Vec::new());
    let mut is_boolean = instruction.is_boolean;
    match (instruction.operation, &read[..], instruction.operands) {
        ("const", _, [literal]) => {
            let truth = ["false", "true"].iter().position(|truth| *truth == literal.text).map(|truth| truth as i128);
            is_boolean |= truth.is_some();
            value.extend(truth.or(literal.text.parse().ok().filter(|_| !line.1.contains("float"))).map(Term::Constant));
        }
        ("id", [_], _) => {}
        ("not", [_], _) => value.extend([Term::Constant(0), Term::Apply(Binary::Equal)]),
        (name, &[a, b], [_, _]) if target.is_some() => {
            let operator = FOLDED.iter().find(|known| known.0 == name).map(|known| known.1);
            is_boolean |= operator.is_some_and(Binary::is_test);
            value.extend([operator.map_or(Term::Unknown, Term::Apply), Term::Wrap(INTEGER)]);
            expressions.push(vec![Piece::Text(format!("{name} ")), Piece::Variable(a), " ".into(), Piece::Variable(b)]);
        }
        _ => value.clear(),
    }
    code.booleans.extend(target.iter().filter(|_| is_boolean).map(|target| target.variable));
    Operation { uses, target, is_conditional: false, value, expressions }
}
