//! Parses loops.
//!
//! A loop over a range gets a counter: `for (auto &x : v) x = 0;` becomes
//! `for (size_t x_index = 0; x_index < v.size(); x_index++) v[x_index] = 0;`.

use super::declarator::Declarator;
use super::parser::Parser;
use super::symbols::Binding;
use super::words;
use crate::ir::{
    Binary, Declaration, Expr, ExprKind, IntegerType, Layer, Loop, LoopKind, Quoted, Simple, SourceLoopId, Stmt,
    StmtKind, Storage, Type, Unary,
};
use crate::read::c::lex::TokenKind;
use crate::source::{Diagnostic, Parsed, Span};

/// The clauses of a loop.
#[derive(Default)]
struct Header {
    start: Option<Quoted<Simple>>,
    condition: Option<Quoted<Expr>>,
    step: Option<Quoted<Expr>>,
    /// The declaration that gives the variable of a range its value in each iteration.
    element: Option<Quoted<Simple>>,
}

impl Header {
    fn testing(condition: Quoted<Expr>) -> Header {
        Header { condition: Some(condition), ..Header::default() }
    }

    fn around(self, mut body: Stmt, kind: LoopKind, keyword: usize, header: Span) -> StmtKind {
        let Header { start, condition, step, element } = self;
        if let Some(element) = element {
            let (span, whole) = (element.span, body.span);
            let mut statements = vec![Stmt::new(StmtKind::Simple(element), span)];
            match body.kind {
                StmtKind::Block(inner) if body.labels.is_empty() => statements.extend(inner),
                _ => statements.push(body),
            }
            body = Stmt::new(StmtKind::Block(statements), whole);
        }
        StmtKind::Loop(Box::new(Loop { id: SourceLoopId(keyword), kind, header, start, condition, step, body }))
    }
}

impl Parser<'_> {
    pub(super) fn loop_statement(&mut self) -> Parsed<StmtKind> {
        let keyword = self.at;
        let kind = if self.advance() == "for" { LoopKind::For } else { LoopKind::While };
        self.scoped(Storage::Local, |parser| {
            let header = match kind {
                LoopKind::For => match parser.header_or_end(Parser::for_header)? {
                    Ok(header) => header,
                    Err(close) => Header::testing(parser.opaque_header(close)),
                },
                _ => Header::testing(parser.condition()?),
            };
            let (span, outer) = (parser.span_from(keyword), parser.counters.len());
            let steps = header.step.iter().flat_map(|step| step.item.descendants());
            parser.counters.extend(steps.filter_map(|step| step.assigned_operand()?.variable()));
            let body = parser.substatement();
            parser.counters.truncate(outer);
            Ok(header.around(body?, kind, keyword, span))
        })
    }

    fn for_header(&mut self) -> Parsed<Header> {
        let opened = self.open("(")?;
        let mut header = Header::default();
        if self.starts_declaration() {
            let specifiers = self.specifiers()?;
            let first = self.declarator(&specifiers)?;
            if self.eat(":") {
                let header = self.range_header(first, specifiers.is_inferred, opened + 1)?;
                return self.close(")", opened).map(|()| header);
            }
            let declaration = Simple::Declaration(self.declarators(&specifiers, first)?);
            header.start = Some(self.quote(opened + 1, declaration));
        } else if !self.peek().is(";") {
            let simple = self.simple()?;
            header.start = Some(self.quote(opened + 1, simple));
        }
        self.expect(";")?;
        if !self.peek().is(";") {
            header.condition = Some(self.quoted_expression()?);
        }
        self.expect(";")?;
        if !self.peek().is(")") {
            header.step = Some(self.quoted_expression()?);
        }
        self.close(")", opened).map(|()| header)
    }

    /// Parses the range in `for (declarator : range)`, whose declaration began at `start`.
    fn range_header(&mut self, declarator: Declarator, is_inferred: bool, start: usize) -> Parsed<Header> {
        self.is_cpp = true;
        let range = self.initialiser()?;
        let Declarator { name, mut of_type, span, .. } = declarator;
        let is_indexed = |layer: &Layer| matches!(layer, Layer::Vector | Layer::Array(Some(_)));
        let has_elements = self.type_of(&range).is_some_and(|of| of.layers.first().is_some_and(is_indexed));
        // The range is evaluated once, so it can be repeated in the body only if the body cannot change its subscripts.
        let is_fixed = |expr: &Expr| match &expr.kind {
            ExprKind::Index(_, subscript) => subscript.variables().all(|variable| self.counters.contains(&variable)),
            _ => true,
        };
        let is_countable = has_elements && range.root().variable().is_some() && range.descendants().all(is_fixed);
        if !is_countable {
            let all = Expr::new(ExprKind::Opaque(vec![Expr::new(ExprKind::ByReference(range.into()), span)]), span);
            let variable = self.declare(&name.last, of_type, Storage::Local, span);
            let element =
                Simple::Declaration(vec![Declaration { variable, value: Some(all.clone()), is_static: false, span }]);
            return Ok(Header {
                element: Some(Quoted::made_up(element, span)),
                ..Header::testing(self.quote(start, all))
            });
        }
        let index = format!("{}_index", name.last);
        let counter = self.scoped(Storage::Local, |parser| {
            Ok(parser.declare(&index, Type::of_integer(IntegerType::SIZE), Storage::Local, span))
        })?;
        let at = |kind| Expr::new(kind, span);
        let current = || Box::new(at(ExprKind::Variable(counter)));
        let first = Declaration { variable: counter, value: Some(Expr::number(0, span)), is_static: false, span };
        let test = at(ExprKind::Chain(current(), vec![(Binary::Less, self.length(range.clone(), span))]));
        let value = self.node(ExprKind::Index(range.into(), current()), span)?;
        if is_inferred {
            of_type = self.inferred_type(of_type, &value);
        }
        let element = if of_type.is_reference {
            self.symbols.scopes.declare(&name.last, Binding::Element(value));
            None
        } else {
            let variable = self.declare(&name.last, of_type, Storage::Local, span);
            Some(Quoted::made_up(
                Simple::Declaration(vec![Declaration { variable, value: Some(value), is_static: false, span }]),
                span,
            ))
        };
        Ok(Header {
            start: Some(Quoted::made_up(Simple::Declaration(vec![first]), span)),
            condition: Some(self.quote(start, test)),
            step: Some(Quoted::made_up(at(ExprKind::Unary(Unary::PostIncrement, current())), span)),
            element,
        })
    }

    pub(super) fn do_loop(&mut self) -> Parsed<StmtKind> {
        let (keyword, span) = (self.at, self.peek().span);
        self.at += 1;
        let body = self.substatement()?;
        self.expect("while")?;
        let header = Header::testing(self.condition()?);
        self.expect(";")?;
        Ok(header.around(body, LoopKind::Do, keyword, span))
    }

    /// Returns whether a header's macro comes next that stands for the head of a loop, such as `list_for_each(p, all)`.
    pub(super) fn starts_loop_macro(&self) -> bool {
        let is_unknown = words::is_identifier(self.peek()) && self.symbols.scopes.get(&self.peek().text).is_none();
        if !(is_unknown && self.ahead(1).is("(") && !self.is_typeof(self.at)) {
            return false;
        }
        let Some(next) = self.after_brackets(self.at + 1).map(|after| self.token(after)) else { return false };
        let name = self.peek().text.to_lowercase();
        let says_for = name.split('_').any(|word| matches!(word, "for" | "foreach" | "each" | "rep" | "loop"));
        next.is("{") || says_for && (next.kind == TokenKind::Name || next.is("*"))
    }

    pub(super) fn loop_macro(&mut self) -> Parsed<StmtKind> {
        let (keyword, name) = (self.at, self.peek().clone());
        let end = self.after_brackets(self.at + 1).ok_or_else(|| self.expected("`)`"))?;
        let opaque = self.opaque_until(end);
        let (header, span) = (Header::testing(self.quote(keyword, opaque)), self.span_from(keyword));
        self.diagnostics.push(Diagnostic::note(name.span, format!("`{}` is taken for a macro that loops", name.text)));
        Ok(header.around(self.substatement()?, LoopKind::While, keyword, span))
    }
}
