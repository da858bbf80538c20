//! Reads the declarations of a scope into its entities.

use itertools::Itertools;

use super::keywords::{ends_unit, is_type, unit_keyword};
use super::lex::{GRAMMAR, Line};
use super::scope::{Entity, Lowerer, Scope};
use crate::ir::{Base, Declaration, IntegerType, Quoted, Simple, Stmt, StmtKind, Storage, Type};
use crate::read::lowering::{Cursor, Head, Kind, Term, Token, one_line, real};
use crate::source::{Parsed, Span};

/// The declarations that change nothing that the model knows of.
const IGNORED: &str = "import public private protected intrinsic intent optional value format namelist sequence bind contiguous \
    asynchronous enum enumerator procedure generic target";

/// The named constants of a scope, each with its value.
type Constants = Vec<(Term, Term)>;

impl Lowerer<'_> {
    pub fn specifications(&mut self) -> Constants {
        let mut constants = Vec::new();
        while let Some((line, rest)) = self.lines.split_first().filter(|(line, _)| unit_keyword(line).is_none()) {
            let before = std::mem::replace(&mut self.lines, rest);
            match self.specification(line, &mut constants) {
                Ok(true) => {}
                Ok(false) => {
                    self.lines = before;
                    break;
                }
                Err(fault) => {
                    self.scope().is_incomplete = true;
                    self.builder.pass_over(fault);
                }
            }
        }
        constants
    }

    /// Gives the integer constants their values. They get them before the program runs.
    pub fn define(&mut self, constants: Constants) {
        for (name, value) in constants {
            let Some(variable) = self.entity(&name, 0).and_then(|it| it.variable) else { continue };
            if self.builder.program.type_of(variable).is_some_and(|of| of.integer().is_some()) {
                let (value, span) = (Some(self.scalar(&value)).filter(|it| !self.builder.has_effects(it)), name.span);
                let item = Simple::Declaration(vec![Declaration { variable, value, is_static: true, span }]);
                self.builder.program.outside.insert(0, Stmt::new(StmtKind::Simple(Quoted::made_up(item, span)), span));
            }
        }
    }

    /// Returns whether the statement is a declaration.
    fn specification(&mut self, line: &Line, constants: &mut Constants) -> Parsed<bool> {
        let (word, mut cursor) = (line.word(0), line.cursor());
        if word == "type" && line.word(1) != "(" {
            self.derived_type(line);
        } else if is_type(word) {
            let entity = self.type_specification(&mut cursor)?;
            self.entities(&mut cursor, entity, constants)?;
        } else if word == "interface" || word == "abstract" {
            self.interface();
        } else if word.is_empty() {
            return Ok(self.statement_function(line));
        } else if !IGNORED.split_whitespace().contains(&word) && (word, line.word(1)) != ("end", "enum") {
            cursor.take();
            return self.attribute_statement(word, &mut cursor, constants);
        }
        Ok(true)
    }

    fn attribute_statement(&mut self, word: &str, cursor: &mut Cursor, constants: &mut Constants) -> Parsed<bool> {
        let names = Term::other(cursor.rest, &GRAMMAR).parts;
        match word {
            "use" => self.use_module(cursor.rest, &names),
            "include" => self.scope().is_incomplete = true,
            "implicit" if !cursor.at("none") => self.implicit(cursor)?,
            "implicit" => {}
            "parameter" => {
                let definitions = cursor.bracketed()?.0.into_iter().filter(|it| it.head == Head::Keyword);
                for mut definition in definitions {
                    let name = Term::leaf(
                        Head::Name,
                        &definition.text,
                        Span::new(definition.span.start, definition.span.start + definition.text.len()),
                    );
                    self.declared(&name).storage = Some(Storage::Static);
                    constants.push((name, definition.parts.remove(0)));
                }
            }
            "save" if names.is_empty() => self.scope().is_static = true,
            "save" | "data" => names.iter().for_each(|name| {
                self.scope().entities.get_mut(&name.text).into_iter().for_each(|it| it.storage = Some(Storage::Static))
            }),
            "equivalence" | "volatile" => names.iter().for_each(|name| self.declared(name).is_unmodelled = true),
            "external" => names.iter().for_each(|name| self.declared(name).is_procedure = true),
            "dimension" | "allocatable" | "pointer" | "common" => {
                let storage = (word == "common").then_some(Storage::Static);
                let entity = Entity {
                    storage,
                    is_deferred: word == "allocatable",
                    is_unmodelled: word == "pointer",
                    ..Entity::default()
                };
                self.entities(cursor, Entity { common: storage.map(|_| String::new()), ..entity }, constants)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn use_module(&mut self, tokens: &[Token], names: &[Term]) {
        let Some(module) = names.iter().find_map(|name| self.modules.get(&name.text)).cloned() else {
            let has_no_arrays = |name: &Term| name.text.starts_with("iso_") || name.text == "omp_lib";
            self.scope().is_incomplete |= !names.iter().any(has_no_arrays);
            return;
        };
        let is_limited = names.iter().any(|name| name.text == "only");
        self.scope().is_incomplete |= module.is_incomplete;
        for (name, entity) in module.entities {
            // Generated code would use the module's name for it.
            let renamed =
                tokens.windows(3).find(|it| it[1].is("=>") && it[2].text == name).map(|it| it[0].text.clone());
            if !is_limited || names.iter().any(|listed| listed.text == name) {
                let entity = Entity { is_unmodelled: entity.is_unmodelled || renamed.is_some(), ..entity };
                self.scope().entities.insert(renamed.unwrap_or(name), entity);
            }
        }
    }

    fn implicit(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let ends = Token::outermost(cursor.rest)
            .filter(|(_, token)| token.is(","))
            .map(|(at, _)| at)
            .chain([cursor.rest.len()]);
        let mut start = 0;
        for end in ends {
            let rule = &cursor.rest[std::mem::replace(&mut start, end + 1)..end];
            let open = rule
                .iter()
                .rposition(|token| token.is("("))
                .ok_or_else(|| cursor.expected("letters in parentheses"))?;
            let of_type = self
                .type_specification(&mut Cursor::new(&rule[..open], cursor.last, &GRAMMAR))?
                .of_type
                .unwrap_or_default();
            for range in rule[open..].split(|token| token.is(",")) {
                let letters = range
                    .iter()
                    .filter(|it| it.kind == Kind::Name)
                    .filter_map(|it| it.text.chars().next())
                    .collect_vec();
                self.scope()
                    .implicit
                    .extend(letters.first().zip(letters.last()).map(|(first, last)| (*first, *last, of_type.clone())));
            }
        }
        Ok(())
    }

    pub fn type_specification(&mut self, cursor: &mut Cursor) -> Parsed<Entity> {
        let first = cursor.name()?;
        let is_complex =
            first.text == "complex" || first.text == "double" && !cursor.eat("precision") && cursor.eat("complex");
        let has_star = cursor.eat("*");
        let kind = if has_star || cursor.at("(") { cursor.group()? } else { &[] };
        let spelling = one_line(self.builder.code, first.span.to(cursor.last));
        let given = kind.iter().rfind(|token| token.kind != Kind::Sign).map(|token| token.text.as_str());
        let bytes = match given {
            Some(digits) if let Ok(bytes @ 1..=32) = digits.parse::<u64>() => {
                bytes * if is_complex && !has_star { 2 } else { 1 }
            }
            Some("sp" | "real32" | "int32" | "c_float" | "c_int") => 4 << u8::from(is_complex),
            None if first.text != "double" => 4 << u8::from(is_complex),
            _ => 8 << u8::from(is_complex),
        };
        let of_type = match first.text.as_str() {
            "integer" => Type {
                base: Base::Integer(IntegerType { bits: 8 * bytes.min(8) as u32, unsigned: false }),
                spelling,
                ..Type::default()
            },
            "type" | "class" => Type { base: Base::Object, spelling, ..Type::default() },
            // A truth value is data, like a real number.
            _ => real(bytes, &spelling),
        };
        let record = given.filter(|_| matches!(of_type.base, Base::Object)).map(str::to_owned);
        Ok(Entity { of_type: Some(of_type), record, ..Entity::default() })
    }

    /// Reads the attributes and the names that follow a type, or a keyword such as `DIMENSION`.
    fn entities(&mut self, cursor: &mut Cursor, mut shared: Entity, constants: &mut Constants) -> Parsed<()> {
        let mut is_constant = false;
        while cursor.eat(",") && cursor.rest.iter().any(|token| token.is("::")) {
            let attribute = cursor.name()?.text;
            match attribute.as_str() {
                "dimension" => shared.dimensions = dimensions(cursor)?,
                "parameter" | "save" => {
                    (shared.storage, is_constant) = (Some(Storage::Static), attribute == "parameter")
                }
                "allocatable" => shared.is_deferred = true,
                "pointer" | "volatile" => shared.is_unmodelled = true,
                "external" => shared.is_procedure = true,
                _ if cursor.at("(") => drop(cursor.group()?),
                _ => {}
            }
        }
        cursor.eat("::");
        while !cursor.rest.is_empty() {
            if shared.common.is_some() && (cursor.eat("//") || cursor.eat("/")) {
                shared.common =
                    Some(if cursor.last.end - cursor.last.start == 2 { String::new() } else { cursor.name()?.text });
                cursor.eat("/");
            }
            let name = cursor.name()?;
            let own = if cursor.at("(") { dimensions(cursor)? } else { shared.dimensions.clone() };
            if cursor.eat("*") {
                cursor.group()?;
            }
            let value = if cursor.eat("=") || cursor.eat("=>") { Some(cursor.term()?) } else { None };
            let entity = self.declared(&name);
            (entity.of_type, entity.record) =
                (shared.of_type.clone().or(entity.of_type.take()), shared.record.clone().or(entity.record.take()));
            entity.dimensions = if own.is_empty() { std::mem::take(&mut entity.dimensions) } else { own };
            entity.storage = shared.storage.or(value.as_ref().map(|_| Storage::Static)).or(entity.storage);
            entity.common = shared.common.clone().or(entity.common.take());
            entity.is_deferred |= shared.is_deferred;
            entity.is_procedure |= shared.is_procedure;
            entity.is_unmodelled |= shared.is_unmodelled;
            constants.extend(value.filter(|_| is_constant).map(|value| (name, value)));
            if !(cursor.eat(",") || shared.common.is_some() && cursor.at("/")) {
                return cursor.end();
            }
        }
        Ok(())
    }

    fn derived_type(&mut self, line: &Line) {
        let name = line.tokens.iter().rfind(|token| token.kind == Kind::Name).map(|token| token.text.clone());
        let length = self.lines.iter().position(|it| it.word(0) == "end").unwrap_or(self.lines.len());
        let after = self.lines.get(length + 1..).unwrap_or_default();
        self.scopes.push(Scope::default());
        for field in self.lines[..length].iter().filter(|it| is_type(it.word(0))) {
            let mut cursor = field.cursor();
            let outcome = self
                .type_specification(&mut cursor)
                .and_then(|entity| self.entities(&mut cursor, entity, &mut Vec::new()));
            outcome.unwrap_or_else(|fault| self.builder.pass_over(fault));
        }
        self.types.extend(name.zip(self.scopes.pop().map(|scope| scope.entities)));
        self.lines = after;
    }

    fn interface(&mut self) {
        let mut depth = 1;
        while let Some((line, rest)) = self.lines.split_first().filter(|_| depth > 0) {
            self.lines = rest;
            depth += i32::from(line.word(0) == "interface")
                - i32::from(line.word(0) == "end" && line.word(1) == "interface");
            if let Some(name) = unit_keyword(line).filter(|_| !ends_unit(line)).and_then(|at| line.tokens.get(at + 1)) {
                self.declared(&Term::leaf(Head::Name, &name.text, name.span)).is_procedure = true;
            }
        }
    }

    /// `f(x) = …` before the first statement defines a function, unless `f` is an array. It may read any variable.
    fn statement_function(&mut self, line: &Line) -> bool {
        let name = &line.tokens[0];
        let is_array = self
            .find(&name.text)
            .map_or(self.scopes.iter().any(|scope| scope.is_incomplete), |it| !it.dimensions.is_empty());
        let is_function =
            !is_array && line.tokens[1].is("(") && !line.tokens.iter().any(|token| token.is(":") || token.is("%"));
        if is_function {
            self.declared(&Term::leaf(Head::Name, &name.text, name.span)).is_unmodelled = true;
        }
        is_function
    }
}

/// Parses the bounds of an array, of which the last may be `*`.
fn dimensions(cursor: &mut Cursor) -> Parsed<Vec<Term>> {
    let dimensions = cursor.bracketed()?.0;
    if dimensions.len() > 15 { Err(cursor.expected("at most 15 dimensions")) } else { Ok(dimensions) }
}
