//! Parses declarations and the bodies of functions.

use super::declarator::Declarator;
use super::parser::{OpenFunction, Parser};
use super::specifiers::Specifiers;
use super::symbols::Binding;
use super::typing;
use crate::ir::{Base, Declaration, Expr, ExprKind, Function, Layer, Routine, Storage, Type, VarId};
use crate::read::c::builtins;
use crate::source::{Diagnostic, Parsed};

impl Parser<'_> {
    /// Parses a declaration up to, but not including, its `;`.
    pub(super) fn declaration(&mut self) -> Parsed<Vec<Declaration>> {
        let specifiers = self.specifiers()?;
        let first = self.declarator(&specifiers)?;
        self.declarators(&specifiers, first)
    }

    /// Parses the rest of a declaration whose first declarator has been parsed.
    pub(super) fn declarators(&mut self, specifiers: &Specifiers, mut next: Declarator) -> Parsed<Vec<Declaration>> {
        let mut declarations = Vec::new();
        loop {
            if next.name.last.is_empty() {
                return if self.peek().is(";") { Ok(declarations) } else { Err(self.expected("a name")) };
            } else if specifiers.is_typedef {
                self.symbols.scopes.declare(&next.name.last, Binding::Type(next.of_type));
            } else {
                declarations.push(self.initialised(specifiers, next)?);
            }
            if !self.eat(",") {
                return Ok(declarations);
            }
            next = self.declarator(specifiers)?;
        }
    }

    /// Declares one variable, and parses its initial value.
    fn initialised(&mut self, specifiers: &Specifiers, declarator: Declarator) -> Parsed<Declaration> {
        let variable = self.declare_named(specifiers, &declarator);
        let value = self.initial_value(&declarator)?;
        if let Some(value) = &value {
            let mut of_type = declarator.of_type;
            if specifiers.is_inferred {
                of_type = self.inferred_type(of_type, value);
            }
            typing::count_elements(&mut of_type, value);
            self.program.variables[variable].of_type = Some(of_type);
            // Pasted snippets may define one name twice, and each definition is then a variable of its own.
            self.defined.insert(variable);
        }
        let span = value.as_ref().map_or(declarator.span, |value| declarator.span.to(value.span));
        self.program.variables[variable].span = span;
        Ok(Declaration { variable, value, is_static: specifiers.storage.is_some(), span })
    }

    pub(super) fn declare_named(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> VarId {
        let Declarator { name, of_type, span, .. } = declarator;
        let is_function = of_type.parameters().is_some();
        let storage = specifiers.storage.unwrap_or(self.storage);
        let key = match self.symbols.owners.last() {
            Some(owner)
                if self.storage == Storage::Static && (!is_function || self.program.records.contains_key(owner)) =>
            {
                format!("{owner}::{}", name.qualified)
            }
            _ => name.qualified.clone(),
        };
        let is_redefined =
            self.peek().is("=") && self.symbols.linked.get(&key).is_some_and(|id| self.defined.contains(id));
        if !(is_function || specifiers.is_extern || self.storage == Storage::Static) || is_redefined {
            return self.declare(&name.last, of_type.clone(), storage, *span);
        }
        let variable = self.declare_linked(&key, name, of_type.clone(), *span);
        if storage == Storage::ThreadLocal {
            self.program.variables[variable].storage = storage;
        }
        if declarator.never_returns {
            self.program.variables[variable].routine = Routine::NeverReturns;
        }
        variable
    }

    fn initial_value(&mut self, declarator: &Declarator) -> Parsed<Option<Expr>> {
        let of_type = &declarator.of_type;
        let is_constructed = of_type.parameters().is_none() && !of_type.is_reference && self.has_constructor(of_type);
        let value =
            if self.eat("=") || self.peek().is("{") && !self.peek().starts_line && of_type.parameters().is_none() {
                self.initialiser()?
            } else if self.peek().is("(") {
                let start = self.at;
                let items = self.arguments()?.into_iter().map(|item| (String::new(), item)).collect();
                self.node(ExprKind::List(items), self.span_from(start))?
            } else {
                return Ok(is_constructed.then(|| Expr::new(ExprKind::Opaque(Vec::new()), declarator.span)));
            };
        let is_array = matches!(of_type.layers.first(), Some(Layer::Array(_)));
        let is_single =
            of_type.scalar().is_some() || of_type.is_reference || matches!(of_type.layers[..], [Layer::Pointer, ..]);
        Ok(Some(match value.kind {
            ExprKind::List(mut items) if items.len() == 1 && (is_single || of_type.spelling == "auto") => {
                Expr { span: value.span, ..items.remove(0).1 }
            }
            _ if is_constructed => self.node(ExprKind::Opaque(vec![value]), declarator.span)?,
            ExprKind::List(_) | ExprKind::Literal(_) | ExprKind::Variable(_) => value,
            _ if is_array && !self.is_cpp => {
                return Err(Diagnostic::error(value.span, "an array's first values stand in braces"));
            }
            _ => value,
        }))
    }

    /// Returns whether making a variable of this type runs code.
    fn has_constructor(&self, of_type: &Type) -> bool {
        let is_class = matches!(of_type.base, Base::Object)
            || self.program.record(of_type).is_some_and(|record| record.has_operators)
            || of_type.is_unknown() && self.peek().is("(") && of_type.spelling != "auto";
        match of_type.layers.iter().find(|layer| !matches!(layer, Layer::Array(_))) {
            Some(layer) => matches!(layer, Layer::Vector),
            None => is_class,
        }
    }

    /// Returns whether the body of the function that has just been declared comes next.
    pub(super) fn starts_body(&self, declarator: &Declarator) -> bool {
        declarator.of_type.parameters().is_some()
            && (self.peek().is("{") || self.is_cpp && self.peek().is(":") || self.declares_parameters(self.at))
    }

    /// Parses what follows the head of a function's definition, and adds the function to the program.
    pub(super) fn function_body(&mut self, variable: VarId, name: String, parameters: Vec<VarId>) -> Parsed<()> {
        let outer = (self.function.replace(OpenFunction::default()), std::mem::replace(&mut self.recovers, true));
        let body = self.scoped(Storage::Argument, |parser| {
            for &parameter in &parameters {
                parser.symbols.scopes.declare(&parser.program.variables[parameter].name, Binding::Variable(parameter));
            }
            parser.old_style_parameters(&parameters)?;
            parser.skip_member_initialisers()?;
            parser.block()
        });
        let open = std::mem::replace(&mut self.function, outer.0).unwrap_or_default();
        self.recovers = outer.1;
        let function = Function { name, variable, parameters, body: body?, addressed_labels: open.addressed_labels };
        self.program.variables[variable].routine = match self.program.variables[variable].routine {
            Routine::Builtin(builtin) if builtins::computes(&function, builtin, &self.program) => {
                Routine::Builtin(builtin)
            }
            Routine::NeverReturns => Routine::NeverReturns,
            _ => Routine::Defined,
        };
        self.program.functions.push(function);
        Ok(())
    }

    /// Parses the declarations in `f(a, n) double *a; int n; {`.
    fn old_style_parameters(&mut self, parameters: &[VarId]) -> Parsed<()> {
        while self.type_at(self.at).is_some() {
            let specifiers = self.specifiers()?;
            loop {
                let declarator = self.declarator(&specifiers)?;
                let mut listed =
                    parameters.iter().filter(|&&each| self.program.variables[each].name == declarator.name.last);
                let parameter =
                    *listed.next().ok_or_else(|| Diagnostic::error(declarator.span, "this is no parameter"))?;
                self.program.variables[parameter].of_type = Some(declarator.of_type);
                if !self.eat(",") {
                    break;
                }
            }
            self.expect(";")?;
        }
        Ok(())
    }

    /// Skips a constructor's `: a(1), b{2}`.
    pub(super) fn skip_member_initialisers(&mut self) -> Parsed<()> {
        while self.eat(":") || self.eat(",") {
            self.qualified_name()?;
            self.skip_brackets()?;
        }
        Ok(())
    }
}
