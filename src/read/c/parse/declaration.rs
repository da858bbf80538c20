//! Parses declarations and function definitions.

use std::rc::Rc;

use super::parser::{Binding, Parser};
use super::{size, types};
use crate::read::c::constant;
use crate::read::c::lex::{Token, TokenKind};
use crate::read::c::syntax::{
    Base, Declarator, ExprKind, Function, IntegerType, Layer, Record, Simple, Stmt, StmtKind, Type,
};
use crate::read::limits::MAX_DIMENSIONS;
use crate::source::{Diagnostic, Parsed};

/// The declaration specifiers: the storage class and the base type that precede the declared names.
#[derive(Default)]
pub(super) struct Specifiers {
    of_type: Type,
    is_static: bool,
    is_typedef: bool,
    /// Whether struct members are being declared. They do not enter the scope of ordinary names.
    is_member: bool,
}

impl Parser<'_> {
    pub(super) fn top_level(&mut self) -> Parsed<()> {
        let start = self.at;
        let has_type_on_own_line = types::is_identifier(self.peek()) && self.starts_definition(1);
        let statement = if self.starts_declaration() || has_type_on_own_line || self.starts_definition(0) {
            let specifiers = if self.starts_definition(0) { Specifiers::default() } else { self.specifiers()? };
            let head = self.declarator(&specifiers)?;
            if head.of_type.parameters().is_some() && self.peek().is("{") {
                let outer = self.scopes.enter();
                head.of_type.parameters().into_iter().flatten().for_each(|parameter| self.declare_parameter(parameter));
                let body = self.block()?;
                self.scopes.leave(outer);
                self.unit.functions.push(Function { head, body });
                return Ok(());
            }
            let declaration = Simple::Declaration(self.declarators(&specifiers, head)?);
            self.expect(";")?;
            let kind = StmtKind::Simple(self.quote(start, declaration));
            Stmt { labels: Vec::new(), kind, span: self.span_from(start) }
        } else {
            self.statement()?
        };
        self.unit.outside.push(statement);
        Ok(())
    }

    /// Returns whether `name(a, b) {` starts `distance` tokens ahead.
    fn starts_definition(&self, distance: usize) -> bool {
        let length =
            || (distance + 2..).take_while(|at| !["(", ")", ";", ""].contains(&&*self.ahead(*at).text)).count();
        types::is_identifier(self.ahead(distance))
            && self.ahead(distance + 1).is("(")
            && self.ahead(distance + length() + 2).is(")")
            && self.ahead(distance + length() + 3).is("{")
    }

    pub(super) fn is_type_word(&self, token: &Token) -> bool {
        let is_keyword = token.kind == TokenKind::Name && (types::is_basic(token) || types::is_qualifier(token));
        is_keyword
            || types::is_tag(token)
            || matches!(self.scopes.get(&token.text), Some(Binding::Typedef(_)))
            || types::standard(&token.text).is_some()
    }

    /// Returns whether a declaration comes next. `T x` and `T *x` count even if `T` is undeclared, because they would
    /// be useless as expressions.
    pub(super) fn starts_declaration(&self) -> bool {
        let stars = (1..).take_while(|distance| self.ahead(*distance).is("*")).count();
        let declared = self.ahead(1 + stars);
        let declares = !declared.starts_line && (types::is_identifier(declared) || types::is_qualifier(declared));
        self.is_type_word(self.peek()) || types::is_identifier(self.peek()) && declares
    }

    /// Parses a declaration up to, but not including, its `;`.
    pub(super) fn declaration(&mut self) -> Parsed<Vec<Declarator>> {
        let specifiers = self.specifiers()?;
        let first = self.declarator(&specifiers)?;
        self.declarators(&specifiers, first)
    }

    fn declarators(&mut self, specifiers: &Specifiers, mut next: Declarator) -> Parsed<Vec<Declarator>> {
        let mut declarators = Vec::new();
        loop {
            if self.eat(":") {
                // The width of a bit-field is parsed and ignored.
                self.assignment()?;
            } else if next.name.is_empty() && !self.peek().is(";") {
                return Err(self.expected("a name"));
            } else if self.eat("=") {
                let first = self.at;
                let value = self.initialiser()?;
                // With a designator such as `[9] = 1`, the number of items is not the size of the array.
                if !self.tokens[first..self.at].iter().any(|token| token.is("=")) {
                    size::count_elements(&mut next.of_type, &value);
                }
                let is_array = matches!(next.of_type.layers.first(), Some(Layer::Array(_)));
                if is_array && !matches!(value.kind, ExprKind::List(_) | ExprKind::Literal(_) | ExprKind::Name(_)) {
                    return Err(Diagnostic::error(value.span, "an array's first values stand in braces"));
                }
                next.span = next.span.to(value.span);
                next.value = Some(value);
            }
            if specifiers.is_typedef {
                self.scopes.declare(&next.name, Binding::Typedef(next.of_type));
            } else {
                if !specifiers.is_member {
                    self.declare_variable(&next);
                }
                declarators.push(next);
            }
            if !self.eat(",") {
                return Ok(declarators);
            }
            next = self.declarator(specifiers)?;
        }
    }

    pub(super) fn specifiers(&mut self) -> Parsed<Specifiers> {
        let mut specifiers = Specifiers::default();
        let mut words: Vec<String> = Vec::new();
        let mut named = None;
        loop {
            if types::is_qualifier(self.peek()) {
                let word = self.qualifier()?;
                specifiers.is_static |= word == "static" || word == "extern";
                specifiers.is_typedef |= word == "typedef";
                specifiers.of_type.constant |= word == "const";
            } else if types::is_basic(self.peek()) {
                words.push(self.advance());
            } else if types::is_tag(self.peek()) {
                named = Some(self.tagged_type()?);
            } else if words.is_empty() && named.is_none() && types::is_identifier(self.peek()) {
                named = Some(self.named_type());
            } else {
                break;
            }
        }
        let basic = || Type { base: types::basic(&words), spelling: words.join(" "), ..Type::default() };
        let of_type = named.filter(|_| words.is_empty()).unwrap_or_else(basic);
        specifiers.of_type = Type { constant: specifiers.of_type.constant || of_type.constant, ..of_type };
        Ok(specifiers)
    }

    fn qualifier(&mut self) -> Parsed<String> {
        let word = self.advance();
        if ["__attribute__", "_Alignas", "__declspec"].contains(&word.as_str()) {
            self.skip_brackets()?;
        }
        Ok(word)
    }

    fn skip_qualifiers(&mut self) -> Parsed<()> {
        while types::is_qualifier(self.peek()) {
            self.qualifier()?;
        }
        Ok(())
    }

    fn named_type(&mut self) -> Type {
        let spelling = self.advance();
        match self.scopes.get(&spelling) {
            Some(Binding::Typedef(known)) if known.layers.is_empty() => Type { spelling, ..known.clone() },
            Some(Binding::Typedef(known)) => known.clone(),
            _ => Type { base: types::standard(&spelling).unwrap_or_default(), spelling, ..Type::default() },
        }
    }

    fn tagged_type(&mut self) -> Parsed<Type> {
        let keyword = self.advance();
        self.skip_qualifiers()?;
        let tag = if self.peek().is("{") { format!("#{}", self.at) } else { self.name()? };
        let spelling = if tag.starts_with('#') { keyword.clone() } else { format!("{keyword} {tag}") };
        if self.peek().is("{") {
            let opened = self.open("{")?;
            if keyword == "enum" {
                self.enumerators()?;
            } else {
                let record = Record { members: self.members()?, is_union: keyword == "union" };
                self.unit.records.insert(tag.clone(), record);
            }
            self.close("}", opened)?;
        }
        let base = if keyword == "enum" { Base::Integer(IntegerType::INT) } else { Base::Record(tag) };
        Ok(Type { base, spelling, ..Type::default() })
    }

    fn members(&mut self) -> Parsed<Vec<Declarator>> {
        let mut members = Vec::new();
        while !self.peek().is("}") && self.peek().kind != TokenKind::End {
            let specifiers = Specifiers { is_member: true, ..self.specifiers()? };
            let first = self.declarator(&specifiers)?;
            members.append(&mut self.declarators(&specifiers, first)?);
            self.expect(";")?;
        }
        Ok(members)
    }

    fn enumerators(&mut self) -> Parsed<()> {
        let mut value = Some(0);
        while !self.peek().is("}") {
            let name = self.name()?;
            if self.eat("=") {
                value = constant::integer(&self.assignment()?, &|_| None);
            }
            self.scopes.declare(&name, value.map_or(Binding::Variable(Type::default()), Binding::Enumerator));
            value = value.and_then(|value| value.checked_add(1));
            if !self.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// Parses a declarator. Its name may be missing, as it is in a cast.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Parsed<Declarator> {
        let start = self.at;
        let (name, mut layers) = self.layers()?;
        layers.extend(specifiers.of_type.layers.iter().cloned());
        let span = self.span_from(start);
        if layers.len() > MAX_DIMENSIONS {
            return Err(Diagnostic::error(span, format!("this type has more than {MAX_DIMENSIONS} dimensions")));
        }
        let of_type = Type { layers, ..specifiers.of_type.clone() };
        Ok(Declarator { name, of_type, value: None, is_static: specifiers.is_static, span })
    }

    fn layers(&mut self) -> Parsed<(String, Vec<Layer>)> {
        let mut pointers = 0;
        while self.eat("*") {
            pointers += 1;
            self.skip_qualifiers()?;
        }
        let (name, mut layers) = if self.peek().is("(") && self.ahead(1).is("*") {
            let opened = self.open("(")?;
            let inner = self.layers()?;
            self.close(")", opened)?;
            inner
        } else {
            (if types::is_identifier(self.peek()) { self.advance() } else { String::new() }, Vec::new())
        };
        while self.peek().is("[") || self.peek().is("(") {
            layers.push(if self.peek().is("[") { self.array_layer()? } else { self.function_layer()? });
        }
        while self.peek().is("__attribute__") {
            self.qualifier()?;
        }
        layers.extend(std::iter::repeat_n(Layer::Pointer, pointers));
        Ok((name, layers))
    }

    fn array_layer(&mut self) -> Parsed<Layer> {
        let opened = self.open("[")?;
        self.skip_qualifiers()?;
        let size = if self.eat("*") || self.peek().is("]") { None } else { Some(Rc::new(self.assignment()?)) };
        self.close("]", opened)?;
        Ok(Layer::Array(size))
    }

    fn function_layer(&mut self) -> Parsed<Layer> {
        let opened = self.open("(")?;
        let mut parameters = Vec::new();
        while !self.peek().is(")") {
            // An unexpanded macro from a header, as in `DATA_TYPE ARRAY_2D(A, 8, n + 1)`, looks like a function
            // declarator, so expressions are accepted among the parameters.
            if self.starts_declaration() {
                let specifiers = self.specifiers()?;
                parameters.push(self.declarator(&specifiers)?);
            } else if !self.eat("...") {
                self.assignment()?;
            }
            if !self.eat(",") {
                break;
            }
        }
        self.close(")", opened)?;
        Ok(Layer::Function(parameters.into()))
    }
}
