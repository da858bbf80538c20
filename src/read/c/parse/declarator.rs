//! Parses declarators: a name with the `*`, `[]` and `()` around it that derive its type.

use std::rc::Rc;

use super::lookahead::Typeness;
use super::parser::Parser;
use super::specifiers::Specifiers;
use super::symbols::Name;
use super::words;
use crate::ir::{Layer, Storage, Type, VarId};
use crate::read::limits::MAX_DIMENSIONS;
use crate::source::{Diagnostic, Parsed, Span};

#[derive(Default)]
pub(super) struct Declarator {
    pub name: Name,
    pub of_type: Type,
    /// The parameters, if it declares a function.
    pub parameters: Vec<VarId>,
    pub never_returns: bool,
    pub span: Span,
}

impl Parser<'_> {
    /// Parses a declarator. Its name may be missing, as it is in a cast.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Parsed<Declarator> {
        let start = self.at;
        let mut declarator = Declarator { never_returns: specifiers.never_returns, ..Declarator::default() };
        self.layers(&mut declarator)?;
        let Type { mut layers, is_reference, .. } = declarator.of_type;
        layers.extend(specifiers.of_type.layers.iter().cloned());
        let span = self.span_from(start);
        if layers.len() > MAX_DIMENSIONS {
            return Err(Diagnostic::error(span, format!("this type has more than {MAX_DIMENSIONS} dimensions")));
        }
        let is_reference = is_reference || specifiers.of_type.is_reference;
        Ok(Declarator { of_type: Type { layers, is_reference, ..specifiers.of_type.clone() }, span, ..declarator })
    }

    fn layers(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        let mut pointers = 0;
        loop {
            let next = self.ahead(1);
            // A macro from a header may stand for a qualifier, as in `double *RESTRICT a`.
            let is_macro = words::looks_like_macro(self.peek()) && words::is_identifier(next) && !next.starts_line;
            match &*self.peek().text {
                "*" => pointers += 1,
                "&" | "&&" => (declarator.of_type.is_reference, self.is_cpp) = (true, true),
                "..." if self.is_cpp => {}
                _ if self.is_qualifier(self.at) || is_macro => {}
                _ => break,
            }
            self.at += 1;
        }
        let is_wrapped = self.name_at(self.at + 1).is_some() && self.ahead(2).is(")") && self.ahead(3).is("(");
        if self.peek().is("(") && (self.ahead(1).is("*") || self.ahead(1).is("&") || is_wrapped) {
            let opened = self.open("(")?;
            self.layers(declarator)?;
            self.close(")", opened)?;
        } else if self.name_at(self.at).is_some() {
            declarator.name = self.qualified_name()?;
        }
        while self.peek().is("[") || self.starts_parameters() {
            let layer = if self.peek().is("[") { self.array_layer()? } else { self.function_layer(declarator)? };
            declarator.of_type.layers.push(layer);
        }
        if words::is_asm(self.peek()) && self.ahead(1).is("(") {
            self.at += 1;
            self.skip_brackets()?;
        }
        declarator.of_type.layers.extend(std::iter::repeat_n(Layer::Pointer, pointers));
        Ok(())
    }

    /// Returns whether a list of parameters comes next. In C++, `T x(n)` may give `x` a value instead.
    fn starts_parameters(&self) -> bool {
        let first = self.type_at(self.at + 1);
        let is_parameter = || match self.storage {
            Storage::Local => {
                first.is_some_and(|(typeness, end)| typeness == Typeness::Certain && !self.token(end).is("("))
            }
            _ => first.is_some(),
        };
        self.peek().is("(") && (!self.is_cpp || self.ahead(1).is(")") || self.ahead(1).is("...") || is_parameter())
    }

    fn array_layer(&mut self) -> Parsed<Layer> {
        let opened = self.open("[")?;
        while self.is_qualifier(self.at) {
            self.at += 1;
        }
        let size = if self.eat("*") || self.peek().is("]") { None } else { Some(Rc::new(self.assignment()?)) };
        self.close("]", opened)?;
        Ok(Layer::Array(size))
    }

    fn function_layer(&mut self, declarator: &mut Declarator) -> Parsed<Layer> {
        let opened = self.open("(")?;
        let parameters = self.scoped(Storage::Argument, |parser| {
            let mut parameters = Vec::new();
            while !parser.peek().is(")") && (parameters.is_empty() || parser.eat(",")) {
                parameters.push(parser.parameter()?);
            }
            Ok(parameters)
        })?;
        self.close(")", opened)?;
        self.function_qualifiers(declarator)?;
        let types = parameters.iter().map(|&each| self.program.type_of(each).cloned().unwrap_or_default()).collect();
        if declarator.of_type.layers.is_empty() {
            declarator.parameters = parameters;
        }
        Ok(Layer::Function(types))
    }

    fn parameter(&mut self) -> Parsed<VarId> {
        let start = self.at;
        let mut declarator = Declarator::default();
        let is_unnamed_type = self.lone_type_at(start).is_some_and(|(typeness, _)| typeness == Typeness::Certain);
        let is_pointer =
            self.type_at(start).is_some_and(|(_, end)| self.token(end).is("(") && self.token(end + 1).is("*"));
        let is_on_two_lines = self.type_at(start).is_some_and(|(_, end)| words::is_identifier(self.token(end)));
        if self.starts_declaration() || is_unnamed_type || is_pointer || is_on_two_lines {
            let specifiers = self.specifiers()?;
            declarator = self.declarator(&specifiers)?;
        } else if words::is_identifier(self.peek()) && matches!(&*self.ahead(1).text, "," | ")") {
            // This is a type from a header, or a parameter of an old-style definition.
            declarator.name = Name::plain(&self.advance());
        }
        // What is left is a default value, `...`, or an argument of a header's macro such as `ARRAY_2D(A, 8, n + 1)`.
        if self.at == start || self.peek().is("=") {
            self.skip_item()?;
        }
        let span = if declarator.span == Span::default() { self.span_from(start) } else { declarator.span };
        Ok(self.declare(&declarator.name.last, declarator.of_type, Storage::Argument, span))
    }

    /// Skips what may follow a function's parameters, such as `const noexcept -> double`.
    fn function_qualifiers(&mut self, declarator: &mut Declarator) -> Parsed<()> {
        loop {
            match &*self.peek().text {
                "_Noreturn" if self.ahead(1).is(";") => declarator.never_returns = true,
                "const" if self.is_cpp || self.ahead(1).is("{") => {}
                "noexcept" | "throw" if self.ahead(1).is("(") => {
                    self.at += 1;
                    self.skip_brackets()?;
                    continue;
                }
                "noexcept" | "override" | "final" => {}
                "->" => {
                    self.at += 1;
                    self.type_name()?;
                    continue;
                }
                _ => return Ok(()),
            }
            self.at += 1;
        }
    }
}
