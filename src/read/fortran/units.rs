//! Lowers programs, modules and procedures, and the statements that stand outside all of them.

use super::keywords::{PREFIXES, ends_unit, is_type, unit_keyword};
use super::lex::{GRAMMAR, Line, is_assignment};
use super::scope::{Entity, Lowerer, Passing, Scope, Signatures};
use crate::ir::{
    Expr, ExprKind, Function, Jump, Layer, Quoted, Routine, Stmt, StmtKind, Storage, Type, VarId, Variable,
};
use crate::read::limits::MAX_NESTING;
use crate::read::lowering::{Builder, Head, Kind, Term, too_deep, variable};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) fn lower<'a>(
    builder: Builder<'a>,
    lines: &'a [Line],
    signatures: Signatures,
) -> Parsed<(Builder<'a>, Signatures)> {
    let (scopes, modules, types, procedures, common, constructs, depth, reached_label, jumps) = Default::default();
    let mut lowerer = Lowerer {
        builder,
        lines,
        scopes,
        modules,
        types,
        signatures,
        procedures,
        common,
        constructs,
        depth,
        reached_label,
        jumps,
    };
    for line in lines {
        let Some(name) = unit_keyword(line).and_then(|at| line.tokens.get(at + 1)) else { continue };
        let Some(passings) = lowerer.signatures.get(&name.text) else { continue };
        let parameter = |it: &Passing| Type {
            layers: vec![Layer::Pointer],
            constant: !it.is_changed,
            ..lowerer.builder.integer_type()
        };
        let of_type =
            Some(Type { layers: vec![Layer::Function(passings.iter().map(parameter).collect())], ..Type::default() });
        let written = &lowerer.builder.code[name.span.start..name.span.end];
        let id = lowerer.builder.program.variables.push(Variable {
            of_type,
            routine: Routine::Defined,
            ..Variable::undeclared(written, name.span)
        });
        lowerer.procedures.insert(name.text.clone(), id);
    }
    let mut outside = Scope { is_incomplete: true, is_static: true, ..Scope::default() };
    while let Some(line) = lowerer.lines.first() {
        if unit_keyword(line).is_some() {
            lowerer.unit()?;
        } else if ends_unit(line) || line.word(0) == "contains" {
            lowerer.lines = &lowerer.lines[1..];
        } else {
            lowerer.scopes.push(outside);
            let mut body = lowerer.unit_body(|_| {})?;
            lowerer.builder.program.outside.append(&mut body);
            outside = lowerer.scopes.remove(0);
        }
    }
    Ok((lowerer.builder, lowerer.signatures))
}

impl Lowerer<'_> {
    /// Notes which names the coming statements assign to and how many subscripts they give each.
    fn survey(&mut self) {
        let lines = self.lines.iter().take_while(|line| !ends_unit(line) && unit_keyword(line).is_none());
        let (mut assigned, mut ranks) = (vec![String::new()], Vec::new());
        for line in lines.filter(|line| !is_type(line.word(0)) && line.word(0) != "parameter") {
            let mut open = Vec::<(usize, usize)>::new();
            for (at, token) in line.tokens.iter().enumerate() {
                let is_target = line.tokens.get(at + 1).is_some_and(|next| next.is("=")) && open.is_empty();
                if token.kind == Kind::Name && (is_target || line.word(0) == "read") {
                    assigned.push(token.text.clone());
                } else if token.nesting() > 0 {
                    open.push((at, 1));
                } else if let Some((_, count)) = open.last_mut().filter(|_| token.is(",")) {
                    *count += 1;
                } else if token.nesting() < 0
                    && let Some((start @ 1.., count)) = open.pop()
                    && (start > 1 || is_assignment(&line.tokens))
                {
                    ranks.push((line.tokens[start - 1].text.clone(), count));
                }
            }
        }
        self.scope().assigned.extend(assigned);
        self.scope().ranks.extend(ranks);
    }

    /// Lowers the declarations and the statements of the innermost scope. `adjust` runs between the two.
    fn unit_body(&mut self, adjust: impl FnOnce(&mut Self)) -> Parsed<Vec<Stmt>> {
        self.survey();
        let constants = self.specifications();
        adjust(self);
        self.define(constants);
        let mut body = self.statements(&|_| false)?;
        let labels =
            Vec::from_iter(body.iter().flat_map(Stmt::descendants).flat_map(|it| &it.labels).map(|it| it.text.clone()));
        if let Some((label, span)) =
            std::mem::take(&mut self.jumps).into_iter().find(|(label, _)| !labels.contains(label))
        {
            let Some(end) = self.lines.first().filter(|end| end.has_label(&label)) else {
                return Err(Diagnostic::error(span, format!("no statement has the label {label}")));
            };
            body.push(self.labelled(end, Stmt::new(StmtKind::Empty, end.span)));
        }
        Ok(body)
    }

    fn unit(&mut self) -> Parsed<()> {
        let Some((line, rest)) = self.lines.split_first() else { return Ok(()) };
        if self.scopes.len() >= MAX_NESTING {
            return Err(too_deep(line.span));
        }
        self.lines = rest;
        let at = unit_keyword(line).unwrap_or(0);
        let (keyword, mut cursor) = (line.word(at), line.cursor());
        while PREFIXES.iter().any(|prefix| cursor.eat(prefix)) {}
        let result_type = is_type(cursor.rest.first().map_or("", |it| &it.text))
            .then(|| self.type_specification(&mut cursor).ok())
            .flatten();
        cursor.rest = &line.tokens[at + 1..];
        let name = cursor.name().unwrap_or(Term::leaf(Head::Name, keyword, line.tokens[at].span));
        let dummies = if cursor.at("(") { Term::other(cursor.group()?, &GRAMMAR).parts } else { Vec::new() };
        let named_result = cursor.rest.iter().position(|it| it.is("result")).and_then(|at| cursor.rest.get(at + 2));
        let result = (keyword == "function")
            .then(|| named_result.map_or(name.clone(), |it| Term::leaf(Head::Name, &it.text, it.span)));
        let is_host =
            self.lines.iter().find(|it| ends_unit(it) || it.word(0) == "contains").is_some_and(|it| !ends_unit(it));
        let scope = Scope {
            is_static: is_host || keyword.ends_with("module"),
            is_incomplete: keyword == "submodule" || keyword == "procedure",
            ..Scope::default()
        };
        self.scopes.push(Scope { result: result.as_ref().map(|it| it.text.clone()), ..scope });
        if let Some(result) = &result {
            *self.declared(result) = Entity { span: result.span, ..result_type.unwrap_or_default() };
        }
        // A number that the procedure changes is the caller's, so it outlasts the call.
        let passings = self.signatures.get(&name.text).cloned().unwrap_or_default();
        dummies.iter().for_each(|dummy| self.declared(dummy).is_dummy = true);
        let mut body = self.unit_body(|lowerer| {
            for (at, dummy) in dummies.iter().enumerate() {
                let is_result = passings.get(at).is_some_and(|it| it.is_changed && !it.is_array);
                lowerer.declared(dummy).storage = Some(if is_result { Storage::Static } else { Storage::Argument });
            }
        })?;
        let span = self.lines.first().map_or(line.span, |end| end.span);
        if result.is_some() && body.last().is_none_or(|last| last.jump().is_none()) {
            body.push(Stmt::new(
                StmtKind::Jump(Quoted { item: Jump::Return(self.result(span)), text: "return".into(), span }),
                span,
            ));
        }
        if !keyword.ends_with("module") && keyword != "data" {
            self.add_procedure(&name, &dummies, body);
        }
        if line.tokens[..at].iter().any(|prefix| prefix.is("pure") || prefix.is("elemental")) {
            self.builder.program.without_threads.push(line.span.to(span));
        }
        if self.lines.first().is_some_and(|next| next.word(0) == "contains") {
            self.lines = &self.lines[1..];
            Vec::from_iter(self.scope().entities.keys().cloned()).iter().for_each(|name| self.complete(name));
            while self.lines.first().is_some_and(|next| unit_keyword(next).is_some()) {
                self.unit()?;
            }
        }
        self.lines = &self.lines[usize::from(self.lines.first().is_some_and(ends_unit))..];
        if keyword == "module" {
            Vec::from_iter(self.scope().entities.keys().cloned()).iter().for_each(|name| self.complete(name));
        }
        self.modules.extend(self.scopes.pop().filter(|_| keyword == "module").map(|scope| (name.text, scope)));
        Ok(())
    }

    pub fn result(&mut self, span: Span) -> Option<Expr> {
        let name = self.scopes.iter().rev().find_map(|scope| scope.result.clone())?;
        Some(variable(self.entity(&Term::leaf(Head::Name, &name, span), 0)?.variable?, span))
    }

    fn add_procedure(&mut self, name: &Term, dummies: &[Term], body: Vec<Stmt>) {
        let expressions = || body.iter().flat_map(Stmt::all_expressions);
        let passed = expressions()
            .filter(|it| matches!(it.kind, ExprKind::Call(..)))
            .flat_map(|call| call.kind.operands())
            .filter_map(Expr::variable);
        let changed = Vec::from_iter(expressions().filter_map(|it| it.changed_operand()?.root().variable()));
        let passed: Vec<VarId> = passed.collect();
        let passing = |entity: Entity| {
            let is_array = !entity.dimensions.is_empty();
            let is_changed =
                entity.variable.is_some_and(|id| changed.contains(&id) || is_array && passed.contains(&id));
            Passing { is_array, is_changed: is_changed || entity.record.is_some() }
        };
        let passings = dummies.iter().filter_map(|dummy| self.entity(dummy, 0)).map(passing).collect();
        self.signatures.insert(name.text.clone(), passings);
        let (written, variables) =
            (&self.builder.code[name.span.start..name.span.end], &mut self.builder.program.variables);
        let variable = self
            .procedures
            .get(&name.text)
            .copied()
            .unwrap_or_else(|| variables.push(Variable::undeclared(written, name.span)));
        // The types of the parameters say what a call may change, since the IR's own parameters are copies.
        self.builder.program.functions.push(Function {
            name: written.into(),
            variable,
            parameters: Vec::new(),
            body,
            addressed_labels: Vec::new(),
        });
    }
}
