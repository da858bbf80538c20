//! Parses structs, unions, classes and enumerations.
//!
//! To the methods of a class, its fields are variables that outlast the call. A method may use a field that is declared
//! further down, so the bodies are parsed at the end of the class.

use super::declarator::Declarator;
use super::parser::Parser;
use super::specifiers::Specifiers;
use super::symbols::Binding;
use crate::ir::{Base, Field, IntegerType, Record, Simple, Stmt, StmtKind, Storage, Type, VarId, constant};
use crate::source::{Parsed, Span};

#[derive(Default)]
struct OpenRecord {
    tag: String,
    record: Record,
    /// Where each of the record's own fields is declared.
    spans: Vec<Span>,
    methods: Vec<Method>,
    /// The cell of the bit-field that was declared last, unless another kind of field has followed it.
    bit_cell: Option<usize>,
}

struct Method {
    variable: VarId,
    name: String,
    parameters: Vec<VarId>,
    /// The position of the body, and the template parameters that are in scope there.
    at: usize,
    bindings: Vec<(String, Binding)>,
}

impl Parser<'_> {
    pub(super) fn tagged_type(&mut self) -> Parsed<Type> {
        let keyword = self.advance();
        let is_scoped = keyword == "enum" && self.eat_any(&["class", "struct"]).is_some();
        let is_anonymous = self.peek().is("{") || self.peek().is(":");
        let tag = if is_anonymous { format!("#{}", self.at) } else { self.qualified_name()?.last };
        let spelling = if is_anonymous { keyword.clone() } else { format!("{keyword} {tag}") };
        let base = if keyword == "enum" { Base::Integer(IntegerType::INT) } else { Base::Record(tag.clone()) };
        let of_type = Type { base, spelling, ..Type::default() };
        let has_bases = self.peek().is(":") && self.type_at(self.at + 1).is_some() || self.peek().is("final");
        if self.is_cpp && (has_bases || self.peek().is("{") || self.peek().is(";")) {
            self.symbols.scopes.declare(&tag, Binding::Type(of_type.clone()));
        }
        let mut bases = Vec::new();
        while has_bases && !matches!(&*self.peek().text, "{" | ";" | "") {
            bases.push(self.advance());
        }
        if self.peek().is("{") && keyword == "enum" {
            self.symbols.members.remove(&tag);
            self.within_owner(&tag, Parser::enumerators)?;
            if !is_scoped {
                self.symbols.import(&tag);
            }
        } else if self.peek().is("{") {
            self.record(tag, keyword == "union", &bases)?;
        }
        Ok(of_type)
    }

    fn enumerators(&mut self) -> Parsed<()> {
        let opened = self.open("{")?;
        let mut value = Some(0);
        while !self.peek().is("}") {
            let (span, name) = (self.peek().span, self.name()?);
            if self.eat("=") {
                value = constant::integer(&self.assignment()?, &self.program);
            }
            let binding = value.map_or_else(|| Binding::Variable(self.undeclared(&name, span)), Binding::Enumerator);
            self.symbols.scopes.declare(&name, binding);
            value = value.and_then(|value| value.checked_add(1));
            if !self.eat(",") {
                break;
            }
        }
        self.close("}", opened)
    }

    fn record(&mut self, tag: String, is_union: bool, bases: &[String]) -> Parsed<()> {
        let mut open =
            OpenRecord { tag: tag.clone(), record: Record { is_union, ..Record::default() }, ..OpenRecord::default() };
        self.symbols.members.remove(&tag);
        self.program.records.insert(tag.clone(), Record::default());
        self.within_owner(&tag, |parser| {
            bases.iter().for_each(|base| parser.symbols.import(base));
            let opened = parser.open("{")?;
            while parser.is_inside_braces() {
                // Nothing is known of what a skipped member does when the object is used.
                let is_read = parser.member_or_skip(|parser| parser.member(&mut open))?;
                open.record.has_operators |= !is_read;
            }
            parser.close("}", opened)?;
            parser.finish_record(open, bases)
        })?;
        // In C a struct is no scope, so the enumerators that it declares are visible around it.
        if !self.is_cpp {
            self.symbols.import(&tag);
        }
        Ok(())
    }

    fn finish_record(&mut self, mut open: OpenRecord, bases: &[String]) -> Parsed<()> {
        if self.is_cpp {
            for (field, span) in open.record.fields.iter().zip(open.spans) {
                self.declare(&field.name, field.of_type.clone(), Storage::Static, span);
            }
        }
        for base in bases.iter().filter_map(|base| self.program.records.get(base)) {
            open.record.fields.extend(base.fields.iter().cloned());
            open.record.has_operators |= base.has_operators;
        }
        self.program.records.insert(open.tag.clone(), open.record);
        let (end, first_method) = (self.at, self.program.functions.len());
        for Method { variable, name, parameters, at, bindings } in open.methods {
            self.at = at;
            self.scoped(Storage::Static, |parser| {
                parser.symbols.scopes.declare_all(bindings);
                parser.function_body(variable, name, parameters)
            })?;
        }
        self.at = end;
        self.study_methods(&open.tag, first_method);
        Ok(())
    }

    fn member(&mut self, open: &mut OpenRecord) -> Parsed<()> {
        let start = self.at;
        if matches!(&*self.peek().text, "public" | "private" | "protected") && self.ahead(1).is(":") {
            (self.at, self.is_cpp) = (self.at + 2, true);
            return Ok(());
        } else if self.eat(";") || self.scope_directive()? {
            return Ok(());
        } else if self.is_cpp && self.peek().is("template") {
            let (outer, earlier) = (self.symbols.scopes.enter(), open.methods.len());
            return self.template(|parser| {
                let bindings = parser.symbols.scopes.since(outer);
                parser.member(open)?;
                open.methods[earlier..].iter_mut().for_each(|method| method.bindings = bindings.clone());
                Ok(())
            });
        }
        let specifiers = self.specifiers()?;
        let mut declarator = self.declarator(&specifiers)?;
        if declarator.of_type.parameters().is_some() {
            return self.method(open, &specifiers, declarator);
        } else if specifiers.is_typedef || specifiers.storage.is_some() || specifiers.is_friend {
            let declaration = Simple::Declaration(self.declarators(&specifiers, declarator)?);
            self.program
                .outside
                .push(Stmt::new(StmtKind::Simple(self.quote(start, declaration)), self.span_from(start)));
            return self.expect(";");
        }
        loop {
            self.field(open, declarator)?;
            if !self.eat(",") {
                return self.expect(";");
            }
            declarator = self.declarator(&specifiers)?;
        }
    }

    fn field(&mut self, open: &mut OpenRecord, Declarator { name, of_type, span, .. }: Declarator) -> Parsed<()> {
        // The position of a token serves as a number that no other cell has.
        let position = self.at;
        let is_bit_field = self.eat(":");
        open.bit_cell = open.bit_cell.or(Some(position)).filter(|_| is_bit_field);
        if is_bit_field || self.eat("=") || self.peek().is("{") {
            self.skip_item()?;
        }
        let is_anonymous = matches!(&of_type.base, Base::Record(tag) if tag.starts_with('#'));
        match self.program.record(&of_type) {
            _ if !name.last.is_empty() => {
                open.record.fields.push(Field { name: name.last, of_type, cell: open.bit_cell })
            }
            Some(inner) if is_anonymous => {
                let cell = |field: &Field| if inner.is_union { Some(position) } else { field.cell };
                open.record
                    .fields
                    .extend(inner.fields.iter().map(|field| Field { cell: cell(field), ..field.clone() }));
            }
            _ if is_bit_field || self.peek().is(";") => {}
            _ => return Err(self.expected("a name")),
        }
        open.spans.resize(open.record.fields.len(), span);
        Ok(())
    }

    fn method(&mut self, open: &mut OpenRecord, specifiers: &Specifiers, head: Declarator) -> Parsed<()> {
        let name = &head.name.last;
        open.record.has_operators |= *name == open.tag || name.starts_with('~') || name.starts_with("operator");
        let variable = self.declare_named(specifiers, &head);
        if *name == open.tag {
            // The name of a constructor must not hide the class.
            let of_type = Type { base: Base::Record(name.clone()), spelling: name.clone(), ..Type::default() };
            self.symbols.scopes.declare(name, Binding::Type(of_type));
        }
        if !self.starts_body(&head) {
            return self.skip_to_semicolon();
        }
        self.is_cpp = true;
        let name = if open.tag.starts_with('#') { name.clone() } else { format!("{}::{name}", open.tag) };
        open.methods.push(Method { variable, name, parameters: head.parameters, at: self.at, bindings: Vec::new() });
        self.skip_member_initialisers()?;
        self.skip_brackets()
    }
}
