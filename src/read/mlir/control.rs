//! Lowers loops, conditions and branches. A value that a loop carries, or that a block takes, becomes a variable.

use super::regions::Lowerer;
use super::syntax::{Operation, is_value, pairs};
use super::types::type_of;
use crate::ir::{Binary, Builtin, Expr, ExprKind, Jump, Label, Quoted, Stmt, StmtKind, Storage, VarId};
use crate::read::lowering::{Builder, Count, Cursor, Head, Term, Token, assign, block, opaque, variable};
use crate::source::{Diagnostic, Parsed, Span};

impl Lowerer<'_> {
    /// Returns `None` for an operation that is none of these.
    pub fn control(&mut self, operation: &Operation) -> Parsed<Option<Stmt>> {
        let (mut cursor, span) = (operation.cursor(), operation.span);
        if (0..operation.results.len()).any(|position| !self.result_type(operation, position).layers.is_empty()) {
            return Ok(None);
        }
        Ok(Some(match (operation.name.as_str(), operation.regions.len()) {
            ("affine.for" | "scf.for", 1) => self.for_loop(operation)?,
            ("affine.parallel" | "scf.parallel", 1)
                if operation.name == "affine.parallel" || operation.results.is_empty() =>
            {
                self.parallel(operation)?
            }
            ("affine.if" | "scf.if", 1 | 2) => self.choice(operation)?,
            ("affine.yield" | "scf.yield" | "scf.reduce", 0) => self.yield_values(operation),
            ("return" | "func.return" | "llvm.return" | "gpu.return", _) => {
                let mut values = Vec::from_iter(operation.operands().map(|it| self.operand(it)));
                let value = if values.len() > 1 { Some(opaque(values, span)) } else { values.pop() };
                self.builder.jump(Jump::Return(value), span)
            }
            ("^", _) => {
                let label = self.blocks.get(&operation.tokens[0].text).map(|(text, _)| Quoted {
                    item: Label::Name,
                    text: text.clone(),
                    span,
                });
                Stmt { labels: Vec::from_iter(label), ..Stmt::new(StmtKind::Empty, span) }
            }
            ("br" | "cf.br" | "llvm.br", _) => self.branch(&mut cursor, span)?,
            ("cond_br" | "cf.cond_br" | "llvm.cond_br", _) => {
                let test = cursor.name()?;
                let test = self.named(&test.text, test.span);
                cursor.expect(",")?;
                let then = self.branch(&mut cursor, span)?;
                cursor.expect(",")?;
                let otherwise = Some(self.branch(&mut cursor, span)?.into());
                Stmt::new(StmtKind::If { arms: vec![(self.test(test, operation.header), then)], otherwise }, span)
            }
            // Any other terminator may go to each of the blocks that it names.
            (_, 0) if operation.tokens.iter().any(|it| it.text.starts_with('^')) => {
                let test = opaque(operation.operands().map(|it| self.operand(it)).collect(), span);
                let mut arms = Vec::new();
                while !cursor.rest.is_empty() {
                    match cursor.rest[0].text.starts_with('^') {
                        true => arms.push((self.builder.quoted(test.clone(), span), self.branch(&mut cursor, span)?)),
                        false => drop(cursor.take()),
                    }
                }
                match arms.pop().map(|last| last.1) {
                    Some(only) if arms.is_empty() => only,
                    last => Stmt::new(StmtKind::If { arms, otherwise: last.map(Box::new) }, span),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn test(&self, test: Expr, span: Span) -> Quoted<Expr> {
        self.builder.printed_quote(test.moved_to(span), span)
    }

    fn branch(&mut self, cursor: &mut Cursor, span: Span) -> Parsed<Stmt> {
        let label = cursor.name()?;
        let (target, arguments) = self
            .blocks
            .get(&label.text)
            .cloned()
            .ok_or_else(|| Diagnostic::error(label.span, format!("there is no block `{}`", label.text)))?;
        let values = if cursor.at("(") { cursor.group()? } else { &[] };
        let assignments = self.assignments(arguments, values.iter().filter(|it| is_value(it)), span);
        let jump = Quoted { item: Jump::Goto(target), text: format!("br {}", label.text), span: label.span };
        Ok(block(vec![assignments, Stmt::new(StmtKind::Jump(jump), label.span)], span))
    }

    fn assignments<'t>(&mut self, targets: Vec<VarId>, values: impl Iterator<Item = &'t Token>, span: Span) -> Stmt {
        let pairs = Vec::from_iter(
            targets.into_iter().zip(values).map(|(id, value)| (variable(id, value.span), self.operand(value))),
        );
        let span = pairs.iter().fold(span, |span, (_, value)| span.to(value.span));
        self.builder.at_once(pairs.into_iter().filter(|(target, value)| !target.is_same_as(value)).collect(), span)
    }

    fn yield_values(&mut self, operation: &Operation) -> Stmt {
        let (yielded, span) = (self.yielded.clone(), operation.span);
        if yielded.iter().all(|(_, reduction)| reduction.is_none()) {
            return self.assignments(yielded.into_iter().map(|it| it.0).collect(), operation.operands(), span);
        }
        let mut steps = Vec::new();
        for ((id, reduction), value) in yielded.into_iter().zip(operation.operands()) {
            let (total, value) = (variable(id, span), self.operand(value));
            let step = match reduction.as_deref().unwrap_or_default() {
                "addf" | "addi" => assign(Some(Binary::Add), total, value),
                "mulf" | "muli" => assign(Some(Binary::Multiply), total, value),
                other => {
                    let name = if other.starts_with("max") {
                        "fmax"
                    } else if other.starts_with("min") {
                        "fmin"
                    } else {
                        other
                    };
                    assign(None, total.clone(), self.builder.math(name, vec![total, value], span))
                }
            };
            steps.push(self.builder.printed_statement(span.to(step.span), step));
        }
        self.builder.with_prelude(steps, span)
    }

    /// Lowers a region whose `yield` assigns to these variables.
    fn body(&mut self, region: &[Operation], yielded: Vec<(VarId, Option<String>)>, span: Span) -> Stmt {
        let outer = std::mem::replace(&mut self.yielded, yielded);
        let mut statements = self.region(region);
        statements.retain(|it| !matches!(&it.kind, StmtKind::Block(inner) if inner.is_empty()));
        self.yielded = outer;
        block(statements, span)
    }

    fn bound(&mut self, cursor: &mut Cursor, builtin: Builtin) -> Parsed<Expr> {
        let _ = cursor.eat("min") || cursor.eat("max");
        let results = self.applied(cursor)?;
        self.builder
            .builtin(builtin, results, cursor.last)
            .ok_or_else(|| Diagnostic::error(cursor.last, "a bound needs from 1 to 32 results"))
    }

    fn for_loop(&mut self, operation: &Operation) -> Parsed<Stmt> {
        let (mut cursor, header) = (operation.cursor(), operation.header);
        let name = cursor
            .take()
            .filter(|it| is_value(it))
            .ok_or_else(|| Diagnostic::error(header, "expected the loop's counter"))?;
        cursor.expect("=")?;
        let first = self.bound(&mut cursor, Builtin::Max)?;
        cursor.expect("to")?;
        let bound = self.bound(&mut cursor, Builtin::Min)?;
        let step = if cursor.eat("step") { self.bound(&mut cursor, Builtin::Min)? } else { Expr::number(1, header) };
        let mut yielded = Vec::new();
        for (position, (name, value)) in
            pairs(if cursor.eat("iter_args") { cursor.group()? } else { &[] }).into_iter().enumerate()
        {
            let (value, id) = (self.operand(value), self.local(name, self.result_type(operation, position)));
            self.declarations
                .push(self.builder.printed_statement(name.span, assign(None, variable(id, name.span), value)));
            self.carried.insert(id);
            yielded.push((id, None));
        }
        let counter = self.bind(name, type_of("index", header), Storage::Local);
        let body = self.body(&operation.regions[0], yielded.clone(), operation.span);
        self.name_results(operation, &yielded);
        Ok(self.builder.counted(Count { counter, is_declared: true, first, bound, step, header }, body))
    }

    /// Nothing assigns to the variables once their operation is over.
    fn name_results(&mut self, operation: &Operation, yielded: &[(VarId, Option<String>)]) {
        for (result, (id, _)) in operation.results.iter().zip(yielded) {
            self.values.insert(result.text.clone(), variable(*id, result.span));
            self.carried.remove(id);
        }
    }

    fn parallel_bound(&mut self, term: &Term) -> Parsed<Expr> {
        let extreme =
            term.parts.first().filter(|_| term.head == Head::Call).and_then(|it| {
                [("min", Builtin::Min), ("max", Builtin::Max)].into_iter().find(|name| name.0 == it.text)
            });
        let Some((_, builtin)) = extreme else { return self.affine(term, &[], term.span) };
        let parts = term.parts[1..].iter().map(|part| self.affine(part, &[], part.span)).collect::<Parsed<_>>()?;
        self.builder
            .builtin(builtin, parts, term.span)
            .ok_or_else(|| Diagnostic::error(term.span, "a bound needs from 1 to 32 results"))
    }

    fn parallel(&mut self, operation: &Operation) -> Parsed<Stmt> {
        let (mut cursor, header) = (operation.cursor(), operation.header);
        let names = Vec::from_iter(cursor.group()?.iter().filter(|it| is_value(it)));
        let mut lists = Vec::new();
        for keyword in ["=", "to", "step"] {
            let list = match cursor.eat(keyword) {
                true => cursor.bracketed()?.0.iter().map(|term| self.parallel_bound(term)).collect::<Parsed<_>>()?,
                false if keyword == "step" => vec![Expr::number(1, header); names.len()],
                false => return Err(cursor.expected(&format!("`{keyword}`"))),
            };
            if list.len() != names.len() || names.len() > 32 {
                return Err(Diagnostic::error(header, "each counter needs its bounds and its step"));
            }
            lists.push(list);
        }
        let reductions = if cursor.eat("reduce") { cursor.group()? } else { &[] };
        let mut yielded = Vec::new();
        for (position, (name, kind)) in
            operation.results.iter().zip(reductions.iter().filter(|it| it.text.starts_with('"'))).enumerate()
        {
            let (id, kind) = (self.local(name, self.result_type(operation, position)), kind.text.trim_matches('"'));
            let identity = [("add", "0"), ("or", "0"), ("mul", "1"), ("max", "-INFINITY"), ("min", "INFINITY")]
                .into_iter()
                .find(|it| kind.starts_with(it.0));
            let identity = Expr::new(ExprKind::Literal(identity.map_or("-1", |it| it.1).into()), name.span);
            self.declarations
                .push(self.builder.printed_statement(name.span, assign(None, variable(id, name.span), identity)));
            yielded.push((id, Some(kind.to_owned())));
        }
        let counters =
            Vec::from_iter(names.iter().map(|name| self.bind(name, type_of("index", header), Storage::Local)));
        let mut body = self.body(&operation.regions[0], yielded, operation.span);
        for (at, counter) in counters.into_iter().enumerate().rev() {
            let [first, bound, step] = [0, 1, 2].map(|list| lists[list][at].clone());
            body = self.builder.counted(Count { counter, is_declared: true, first, bound, step, header }, body);
        }
        Ok(body)
    }

    fn choice(&mut self, operation: &Operation) -> Parsed<Stmt> {
        let (header, span) = (operation.header, operation.span);
        let test = self
            .applied(&mut operation.cursor())?
            .into_iter()
            .reduce(|a, b| Builder::binary(a, Binary::And, b, header));
        let test = self.test(test.unwrap_or(Expr::number(1, header)), header);
        let results = operation
            .results
            .iter()
            .enumerate()
            .map(|(position, name)| (self.local(name, self.result_type(operation, position)), None));
        let yielded = Vec::from_iter(results);
        let then = self.body(&operation.regions[0], yielded.clone(), span);
        let otherwise = operation.regions.get(1).map(|region| self.body(region, yielded.clone(), span).into());
        self.name_results(operation, &yielded);
        Ok(Stmt::new(StmtKind::If { arms: vec![(test, then)], otherwise }, span))
    }
}
