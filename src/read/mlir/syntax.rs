//! Divides MLIR into operations. Each dialect has a syntax of its own, so an operation is taken to end where a line begins with
//! results or with the name of another.

use crate::read::limits::MAX_NESTING;
use crate::read::lowering::{Cursor, Grammar, Kind, Token, number_length, too_deep};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) struct Operation {
    /// The name of the operation, `^` for the label of a block, or `#` for the definition of an alias.
    pub name: String,
    pub results: Vec<Token>,
    /// What follows the name, without the regions and the attributes in braces.
    pub tokens: Vec<Token>,
    pub regions: Vec<Vec<Operation>>,
    /// All that comes before the first region.
    pub header: Span,
    pub span: Span,
}

pub(super) const GRAMMAR: Grammar = Grammar {
    infix: |sign| match sign {
        ">=" | "<=" | "==" => Some((2, 2)),
        "+" | "-" => Some((4, 4)),
        "*" | "floordiv" | "ceildiv" | "mod" => Some((6, 6)),
        _ => None,
    },
    prefix: |sign| (sign == "-").then_some(8),
    member: "",
    reserved: &[],
    is_chained: |_| false,
};

pub(super) fn is_value(token: &Token) -> bool {
    token.kind == Kind::Name && token.text.starts_with('%')
}

/// Returns the values in a list such as `(%a = %b, %c = %d)`, in pairs.
pub(super) fn pairs(tokens: &[Token]) -> Vec<(&Token, &Token)> {
    tokens.windows(3).filter(|it| it[1].is("=")).map(|it| (&it[0], &it[2])).collect()
}

impl Operation {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens, self.header, &GRAMMAR)
    }

    pub fn operands(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(|token| is_value(token))
    }

    pub fn descendants(&self) -> impl Iterator<Item = &Operation> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|it| pending.extend(it.regions.iter().flatten().rev())))
    }
}

/// Returns the tokens, and the text with its comments blanked.
pub(super) fn tokens(text: &str) -> Parsed<(Vec<Token>, String)> {
    let (mut tokens, mut code) = (Vec::new(), String::with_capacity(text.len()));
    while let Some(letter) = text[code.len()..].chars().next() {
        let (at, rest) = (code.len(), &text[code.len()..]);
        let word = |extra: &str| {
            rest.char_indices()
                .skip(1)
                .find(|(_, it)| !it.is_alphanumeric() && !extra.contains(*it))
                .map_or(rest.len(), |it| it.0)
        };
        let (kind, length) = match letter {
            '/' if rest.starts_with("//") => {
                code.extend(std::iter::repeat_n(' ', rest.find('\n').unwrap_or(rest.len())));
                continue;
            }
            _ if letter.is_whitespace() => {
                code.push(letter);
                continue;
            }
            '"' => {
                let mut is_escaped = false;
                let mut letters = rest.char_indices().skip(1).take_while(|it| it.1 != '\n');
                let end = letters.find(|(_, it)| {
                    let closes = !is_escaped && *it == '"';
                    is_escaped = !is_escaped && *it == '\\';
                    closes
                });
                (
                    Kind::Text,
                    end.ok_or_else(|| Diagnostic::error(Span::new(at, at + 1), "this string is not closed"))?.0 + 1,
                )
            }
            '%' if !rest[1..].starts_with(|it: char| it.is_ascii_digit()) => (Kind::Name, word("_.$#-")),
            '%' | '#' | '^' | '@' | '!' | '_' => (Kind::Name, word("_.$#")),
            _ if letter.is_alphabetic() => (Kind::Name, word("_.$")),
            _ if letter.is_ascii_digit() => (Kind::Number, number_length(rest, |_| false)),
            _ => (
                Kind::Sign,
                if ["->", ">=", "<=", "=="].iter().any(|sign| rest.starts_with(sign)) { 2 } else { letter.len_utf8() },
            ),
        };
        tokens.push(Token { kind, text: rest[..length].into(), span: Span::new(at, at + length) });
        code += &rest[..length];
    }
    Ok((tokens, code))
}

pub(super) fn operations(tokens: &[Token], code: &str) -> Parsed<Vec<Operation>> {
    let mut cursor = Cursor::new(tokens, Span::default(), &GRAMMAR);
    let operations = region(&mut cursor, code, 0)?;
    cursor.take().map_or(Ok(operations), |brace| Err(Diagnostic::error(brace.span, "this `}` closes nothing")))
}

/// Returns the number of tokens that name the results, with the `=` after them.
fn results_length(tokens: &[Token]) -> usize {
    let names =
        tokens.iter().take_while(|it| is_value(it) || it.is(",") || it.is(":") || it.kind == Kind::Number).count();
    if tokens.first().is_some_and(is_value) && tokens.get(names).is_some_and(|it| it.is("=")) { names + 1 } else { 0 }
}

fn begins_operation(tokens: &[Token]) -> bool {
    let first = &tokens[0];
    let is_alias = first.text.starts_with(['#', '!']) && tokens.get(1).is_some_and(|it| it.is("="));
    let is_name = first.text.starts_with(|it: char| it.is_alphabetic() || it == '"') && first.text.contains('.');
    results_length(tokens) > 0
        || is_alias
        || is_name
        || first.text.starts_with('^')
        || ["return", "call", "module", "func"].iter().any(|it| first.is(it))
}

fn region(cursor: &mut Cursor, code: &str, depth: usize) -> Parsed<Vec<Operation>> {
    let mut operations = Vec::new();
    while !cursor.rest.is_empty() && !cursor.at("}") {
        if depth >= MAX_NESTING {
            return Err(too_deep(cursor.last));
        }
        operations.push(operation(cursor, code, depth)?);
    }
    Ok(operations)
}

fn operation(cursor: &mut Cursor, code: &str, depth: usize) -> Parsed<Operation> {
    let (start, (names, rest)) = (cursor.rest[0].span, cursor.rest.split_at(results_length(cursor.rest)));
    let mut results = Vec::<Token>::new();
    for token in names {
        match token.text.parse::<u8>().ok().and_then(|count| Some((count, results.pop()?))) {
            Some((count, group)) => {
                results.extend((0..count).map(|at| Token { text: format!("{}#{at}", group.text), ..group.clone() }))
            }
            None => results.extend(is_value(token).then(|| token.clone())),
        }
    }
    cursor.rest = rest;
    let first = cursor.take().ok_or_else(|| Diagnostic::error(start, "expected an operation after this"))?;
    let is_marked = first.text.starts_with(['^', '#', '!']);
    let (name, mut tokens) =
        if is_marked { (first.text[..1].to_owned(), vec![first.clone()]) } else { (first.text.clone(), Vec::new()) };
    let (mut regions, mut header, mut open) = (Vec::new(), None, Vec::new());
    while let Some(token) = cursor.rest.first().filter(|token| !token.is("}")) {
        let is_awaited = tokens.last().is_some_and(|last| ["=", ",", "->"].iter().any(|sign| last.is(sign)));
        let is_new_line = code[cursor.last.end..token.span.start].contains('\n');
        if open.is_empty()
            && (is_new_line && !is_awaited && begins_operation(cursor.rest)
                || name == "^" && tokens.last().is_some_and(|it| it.is(":")))
        {
            break;
        } else if !token.is("{") {
            if token.nesting() > 0 {
                open.push(token)
            } else if token.nesting() < 0 {
                open.pop();
            }
            tokens.extend(cursor.take().cloned());
        } else if is_attributes(cursor.rest, tokens.last()) {
            cursor.group()?;
        } else {
            header.get_or_insert(start.to(cursor.last));
            cursor.take();
            regions.push(region(cursor, code, depth + 1)?);
            cursor.expect("}").map_err(|_| Diagnostic::error(token.span, "this `{` is not closed"))?;
        }
    }
    if let Some(bracket) = open.first() {
        return Err(Diagnostic::error(bracket.span, format!("this `{}` is not closed", bracket.text)));
    }
    let span = start.to(cursor.last);
    Ok(Operation { name, results, tokens, regions, header: header.unwrap_or(span), span })
}

fn is_attributes(tokens: &[Token], before: Option<&Token>) -> bool {
    let is_key = tokens.get(1).is_some_and(|it| {
        !it.text.starts_with(['%', '^', '}']) && !it.text.ends_with("yield") && !it.text.ends_with("return")
    });
    before.is_some_and(|it| it.is("attributes") || it.is("<") || it.is("="))
        || is_key && tokens.get(2).is_some_and(|it| ["=", ",", "}"].iter().any(|sign| it.is(sign)))
}
