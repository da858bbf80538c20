//! Parses calls and members, and decides what a call in C++ may do to its arguments.

use super::lookahead::Typeness;
use super::parser::Parser;
use super::symbols::{Binding, Name};
use crate::ir::{Base, Expr, ExprKind, Layer, Routine, Unary};
use crate::source::{Parsed, Span};

fn by_reference(argument: Expr) -> Expr {
    let span = argument.span;
    Expr::new(ExprKind::ByReference(argument.into()), span)
}

impl Parser<'_> {
    pub(super) fn call(&mut self, callee: Expr) -> Parsed<Expr> {
        let arguments = self.arguments()?;
        let is_function = |layer: &Layer| matches!(layer, Layer::Function(_));
        // Calling an object, such as a lambda, runs code that may change the object and whatever it has captured.
        if self.is_cpp && self.type_of(&callee).is_some_and(|of| !of.layers.iter().any(is_function)) {
            return self.matrix_element(&callee, &arguments)?.map_or_else(|| self.unknown_call(callee, arguments), Ok);
        }
        let pass = |(position, argument)| match self.may_assign(&callee, position, &argument) {
            true => by_reference(argument),
            false => argument,
        };
        let arguments = arguments.into_iter().enumerate().map(pass).collect();
        self.node(ExprKind::Call(callee.into(), arguments), self.previous().span)
    }

    /// Returns whether the function may take this argument as a reference and assign to it.
    fn may_assign(&self, callee: &Expr, position: usize, argument: &Expr) -> bool {
        let Some(function) = callee.variable().filter(|_| self.is_cpp && argument.is_lvalue()) else { return false };
        let function = &self.program.variables[function];
        if function.of_type.is_some() {
            return function.parameter_types(position).any(|of| of.is_reference && !of.constant);
        }
        let is_counter = argument.variable().is_some_and(|variable| self.counters.contains(&variable));
        let is_fixed =
            self.type_of(argument).is_some_and(|of| of.constant || matches!(of.layers[..], [Layer::Array(_), ..]));
        function.routine == Routine::Unknown && !is_fixed && (!is_counter || function.name.ends_with("swap"))
    }

    fn unknown_call(&mut self, object: Expr, arguments: Vec<Expr>) -> Parsed<Expr> {
        let is_counter = |expr: &Expr| expr.variable().is_some_and(|variable| self.counters.contains(&variable));
        let pass =
            |operand: Expr| if operand.is_lvalue() && !is_counter(&operand) { by_reference(operand) } else { operand };
        let operands = std::iter::once(object).chain(arguments).map(pass).collect();
        self.node(ExprKind::Opaque(operands), self.previous().span)
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let opened = self.open("(")?;
        let mut arguments = Vec::new();
        while !self.peek().is(")") && (arguments.is_empty() || self.eat(",")) {
            // An unexpanded macro from a header, such as `va_arg`, may take a type as an argument.
            arguments.push(if self.lone_type_at(self.at).is_some_and(|(typeness, _)| typeness == Typeness::Certain) {
                let start = self.at;
                let name = self.type_name()?.name();
                Expr::new(ExprKind::Literal(name), self.span_from(start))
            } else {
                self.initialiser()?
            });
        }
        self.close(")", opened)?;
        Ok(arguments)
    }

    pub(super) fn member_access(&mut self, of: Expr) -> Parsed<Expr> {
        let arrow = self.advance() == "->";
        let is_template = self.is_cpp && (self.eat("template") || self.peek().is("operator") || self.peek().is("~"));
        let is_call_after = |end: usize| self.ahead(1).is("<") && self.token(end).is("(");
        let has_arguments = self.is_cpp && self.after_angles(self.at + 1).is_some_and(is_call_after);
        let name = if is_template || has_arguments { self.qualified_name()?.last } else { self.name()? };
        let is_field = || self.type_of(&of).is_some_and(|of| self.program.field(&of, &name).is_some());
        if self.is_cpp && self.peek().is("(") && !is_field() {
            let span = of.span;
            let object = if arrow { self.node(ExprKind::Unary(Unary::Dereference, of.into()), span)? } else { of };
            return self.method_call(object, &name);
        }
        let is_changed = matches!(
            &*self.peek().text,
            "=" | "++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|=" | "^="
        );
        if let Some(size) = self.size_of_object(&of, &name, false).filter(|_| self.is_cpp && !arrow && !is_changed) {
            return Ok(size);
        }
        self.node(ExprKind::Member { of: of.into(), name, arrow }, self.previous().span)
    }

    fn method_call(&mut self, object: Expr, name: &str) -> Parsed<Expr> {
        let (of_type, mut arguments) = (self.type_of(&object), self.arguments()?);
        let span = self.previous().span;
        let is_container =
            of_type.as_ref().is_some_and(|of| matches!(of.layers[..], [Layer::Vector | Layer::Array(_), ..]));
        match (name, arguments.len()) {
            ("size", 0) if is_container || of_type.as_ref().is_none_or(|of| of.is_unknown()) => {
                Ok(self.length(object, span))
            }
            (_, 0) if let Some(size) = self.size_of_object(&object, name, true) => Ok(size),
            ("at", 1) if is_container => self.node(ExprKind::Index(object.into(), arguments.remove(0).into()), span),
            _ => {
                // Naming the method lets its effects on globals count.
                if let Some(Base::Record(owner)) = of_type.map(|of| of.base)
                    && let Some(Binding::Variable(method)) =
                        self.symbols.get(&Name { owner: Some(owner), ..Name::plain(name) })
                {
                    arguments.push(Expr::new(ExprKind::Variable(*method), span));
                }
                self.unknown_call(object, arguments)
            }
        }
    }

    /// Parses `this`, with the member after it if there is one.
    pub(super) fn this(&mut self) -> Parsed<Expr> {
        let (start, owner) = (self.at, self.symbols.owners.last().cloned());
        self.at += 1;
        if self.eat("->") {
            let name = Name { owner, ..Name::plain(&self.name()?) };
            return Ok(self.own_member(&name, self.span_from(start)));
        }
        let span = self.span_from(start);
        let fields =
            owner.as_ref().and_then(|owner| self.program.records.get(owner)).map_or(&[][..], |record| &record.fields);
        let names =
            Vec::from_iter(fields.iter().map(|field| Name { owner: owner.clone(), ..Name::plain(&field.name) }));
        let operands = names.iter().map(|name| by_reference(self.own_member(name, span))).collect();
        Ok(Expr::new(ExprKind::Opaque(operands), span))
    }

    /// Resolves a member of the class whose method is being parsed. A parameter or a local of that name does not hide it.
    fn own_member(&mut self, name: &Name, span: Span) -> Expr {
        let is_member =
            |binding: &&Binding| matches!(binding, Binding::Variable(id) if self.program.variables[*id].is_static());
        let variable = match self.symbols.scopes.all(&name.last).iter().rfind(is_member) {
            Some(Binding::Variable(member)) => *member,
            _ => self.undeclared(&name.last, span),
        };
        Expr::new(ExprKind::Variable(variable), span)
    }
}
