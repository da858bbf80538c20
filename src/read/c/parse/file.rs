//! Parses what stands outside functions: definitions, namespaces and templates, or bare statements.

use super::parser::Parser;
use super::specifiers::Specifiers;
use super::symbols::Binding;
use super::words;
use crate::ir::{Simple, Stmt, StmtKind, Storage, Type};
use crate::read::c::lex::TokenKind;
use crate::source::Parsed;

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Parsed<()> {
        while self.peek().kind != TokenKind::End {
            self.top_level_or_skip()?;
        }
        // Skipping one of several bare statements would change what the others compute.
        let is_loop = |statement: &Stmt| matches!(statement.kind, StmtKind::Loop(_));
        let is_bare =
            self.program.functions.is_empty() || self.program.outside.iter().flat_map(Stmt::descendants).any(is_loop);
        self.skipped_outside.take().filter(|_| is_bare).map_or(Ok(()), Err)
    }

    pub(super) fn top_level(&mut self) -> Parsed<()> {
        let start = self.at;
        if self.scope_directive()? {
            return Ok(());
        }
        match &*self.peek().text {
            "namespace" if self.is_cpp => return self.namespace(),
            "inline" if self.ahead(1).is("namespace") => self.at += 1,
            "extern" if self.ahead(1).kind == TokenKind::Text => {
                self.at += 2;
                if self.peek().is("{") {
                    self.top_level_block()?;
                }
            }
            "template" if self.is_cpp => return self.template(Parser::top_level),
            _ if words::is_asm(self.peek()) => self.skip_to_semicolon()?,
            _ if self.starts_typeless_definition() => self.definition(Specifiers::default(), start)?,
            _ if self.starts_declaration() => {
                let specifiers = self.specifiers()?;
                self.definition(specifiers, start)?;
            }
            _ => {
                let statement = self.statement()?;
                self.program.outside.push(statement);
            }
        }
        Ok(())
    }

    /// Parses the rest of a function's definition or of a declaration, which began at `start`.
    fn definition(&mut self, specifiers: Specifiers, start: usize) -> Parsed<()> {
        let head = self.declarator(&specifiers)?;
        if self.starts_body(&head) {
            let variable = self.declare_named(&specifiers, &head);
            let name = head.name.qualified;
            return match &head.name.owner {
                Some(owner) => self.within_owner(owner, |parser| parser.function_body(variable, name, head.parameters)),
                None => self.function_body(variable, name, head.parameters),
            };
        }
        let declaration = Simple::Declaration(self.declarators(&specifiers, head)?);
        self.expect(";")?;
        let kind = StmtKind::Simple(self.quote(start, declaration));
        self.program.outside.push(Stmt::new(kind, self.span_from(start)));
        Ok(())
    }

    fn namespace(&mut self) -> Parsed<()> {
        self.at += 1;
        if self.peek().is("{") {
            return self.top_level_block();
        }
        let name = self.qualified_name()?;
        if self.eat("=") {
            let other = self.qualified_name()?;
            let members = self.symbols.members.get(&other.last).cloned().unwrap_or_default();
            self.symbols.members.insert(name.last, members);
            return self.expect(";");
        }
        self.scoped(Storage::Static, |parser| {
            name.owner.iter().for_each(|outer| parser.symbols.import(outer));
            parser.within_owner(&name.last, Parser::top_level_block)
        })
    }

    fn top_level_block(&mut self) -> Parsed<()> {
        let opened = self.open("{")?;
        while self.is_inside_braces() {
            self.top_level_or_skip()?;
        }
        self.close("}", opened)
    }

    /// Parses `template <…>` and then the `entity` that it belongs to. The code is read once, for any arguments: a type
    /// parameter is an unknown type, and a number is a variable.
    pub(super) fn template(&mut self, entity: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.at += 1;
        if !self.peek().is("<") {
            return self.skip_to_semicolon();
        }
        let end = self.after_angles(self.at).ok_or_else(|| self.expected_here("the parameters of a template"))?;
        let outer = self.symbols.scopes.enter();
        while self.at + 2 < end {
            self.at += 1;
            self.template_parameter()?;
            while self.at + 1 < end && !self.peek().is(",") {
                self.at = self.after_angles(self.at).filter(|_| self.peek().is("<")).unwrap_or(self.at + 1);
            }
        }
        self.at = end;
        let inner = self.symbols.scopes.enter();
        self.descend()?;
        let result = entity(self);
        self.depth -= 1;
        let declared = self.symbols.scopes.leave(inner);
        self.symbols.scopes.leave(outer);
        self.symbols.scopes.declare_all(declared);
        result
    }

    fn template_parameter(&mut self) -> Parsed<()> {
        if self.eat_any(&["typename", "class"]).is_some() {
            self.eat("...");
            if words::is_identifier(self.peek()) {
                let spelling = self.advance();
                self.symbols.scopes.declare(&spelling.clone(), Binding::Type(Type { spelling, ..Type::default() }));
            }
        } else if !self.peek().is("template") {
            let specifiers = self.specifiers()?;
            let declarator = self.declarator(&specifiers)?;
            let of_type = Type { constant: true, ..declarator.of_type };
            self.declare(&declarator.name.last, of_type, Storage::Argument, declarator.span);
        }
        Ok(())
    }

    /// Parses a `using` or a static assertion, if one comes next. They may stand in any scope, and do nothing at run time.
    pub(super) fn scope_directive(&mut self) -> Parsed<bool> {
        if words::is_assertion(self.peek()) && self.ahead(1).is("(") {
            return self.skip_to_semicolon().map(|()| true);
        }
        if !(self.is_cpp && self.eat("using")) {
            return Ok(false);
        }
        let is_namespace = self.eat("namespace");
        self.eat("typename");
        let name = self.qualified_name()?;
        if is_namespace {
            self.symbols.import(&name.last);
        } else if self.eat("=") {
            let of_type = self.type_name()?;
            self.symbols.scopes.declare(&name.last, Binding::Type(of_type));
        } else if let Some(binding) = self.symbols.get(&name).cloned() {
            self.symbols.scopes.declare(&name.last, binding);
        }
        self.expect(";").map(|()| true)
    }
}
