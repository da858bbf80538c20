//! Decides what comes next where the grammar is ambiguous, without consuming anything. Positions are indices of tokens.

use super::parser::Parser;
use super::symbols::{Binding, Name};
use super::words;
use crate::ir::Routine;
use crate::read::c::lex::TokenKind;
use crate::read::c::library;

/// A `<` that is not closed within this many tokens is taken for a comparison.
const LONGEST_TEMPLATE_ARGUMENTS: usize = 200;

/// How sure it is that some tokens name a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Typeness {
    /// They are a name that means nothing so far.
    Possible,
    /// They are an undeclared name that has been used as a type before.
    Likely,
    Certain,
}

impl Parser<'_> {
    /// Returns the name that starts at `at`, and the position after it.
    pub(super) fn name_at(&self, mut at: usize) -> Option<(Name, usize)> {
        let mut name = Name::default();
        at += usize::from(self.is_cpp && self.token(at).is("::"));
        loop {
            (name.last, at) = self.name_part_at(at)?;
            name.qualified += &name.last;
            let end = self.template_arguments_end(&name, at);
            (name.arguments, at) = (end.map(|_| at), end.unwrap_or(at));
            if !self.token(at).is("::") || self.name_part_at(at + 1).is_none() {
                return Some((name, at));
            }
            name.owner = Some(name.last.clone());
            name.qualified += "::";
            at += 1;
        }
    }

    /// Returns an identifier, or the name of a destructor or an operator.
    fn name_part_at(&self, at: usize) -> Option<(String, usize)> {
        let token = self.token(at);
        let length = if self.is_cpp && token.is("operator") {
            (2..6).find(|length| self.token(at + length).is("("))?
        } else if self.is_cpp && token.is("~") && words::is_identifier(self.token(at + 1)) {
            2
        } else {
            words::is_identifier(token).then_some(1)?
        };
        Some((self.spell(at, at + length), at + length))
    }

    /// Returns the position after the template arguments of `name`, if they start at `at`.
    fn template_arguments_end(&self, name: &Name, at: usize) -> Option<usize> {
        if !self.is_cpp || !self.token(at).is("<") {
            return None;
        }
        let is_value = match self.symbols.get(name) {
            Some(Binding::Variable(variable)) => !self.program.variables[*variable].is_declared_function(),
            other => matches!(other, Some(Binding::Enumerator(_) | Binding::Element(_))),
        };
        self.after_angles(at).filter(|_| !is_value)
    }

    /// Returns the position after the `>` that closes the `<` at `open`, unless the tokens between look like a test.
    pub(super) fn after_angles(&self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (0, 0);
        for at in open..open + LONGEST_TEMPLATE_ARGUMENTS {
            brackets += self.token(at).nesting();
            match &*self.token(at).text {
                ";" | "{" | "" => return None,
                _ if brackets < 0 => return None,
                _ if brackets > 0 => {}
                "&&" | "||" | "?" | ":" | "==" | "!=" | "<=" | ">=" | "<<" => return None,
                "<" => angles += 1,
                ">" => angles -= 1,
                ">>" => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(at + 1);
            }
        }
        None
    }

    pub(super) fn is_qualifier(&self, at: usize) -> bool {
        words::is_qualifier(self.token(at)) || self.is_cpp && words::is_cpp_qualifier(self.token(at))
    }

    pub(super) fn is_tag(&self, at: usize) -> bool {
        words::is_tag(self.token(at)) || self.is_cpp && self.token(at).is("class")
    }

    pub(super) fn is_typeof(&self, at: usize) -> bool {
        words::is_typeof(self.token(at)) && self.token(at + 1).is("(")
    }

    /// Returns whether the words at `at` may be a type, and the position after them.
    pub(super) fn type_at(&self, mut at: usize) -> Option<(Typeness, usize)> {
        let (mut typeness, mut has_base) = (None, false);
        loop {
            let (found, end) = if self.is_qualifier(at) {
                (Typeness::Certain, at + 1)
            } else if words::is_basic(self.token(at)) {
                has_base = true;
                (Typeness::Certain, at + 1)
            } else if self.is_tag(at) {
                has_base = true;
                (Typeness::Certain, self.name_at(at + 1).map_or(at + 1, |(_, end)| end))
            } else if self.is_typeof(at) {
                has_base = true;
                (Typeness::Certain, self.after_brackets(at + 1)?)
            } else if let Some(named) = self.type_name_at(at).filter(|_| !has_base) {
                has_base = true;
                named
            } else {
                return Some((typeness?, at));
            };
            (typeness, at) = (typeness.max(Some(found)), end);
        }
    }

    fn type_name_at(&self, at: usize) -> Option<(Typeness, usize)> {
        let (name, end) = self.name_at(at)?;
        let is_keyword = self.is_cpp && matches!(&*name.last, "new" | "delete" | "throw" | "this");
        let typeness = match self.symbols.get(&name) {
            Some(Binding::Type(_)) => Typeness::Certain,
            Some(_) => return None,
            None if is_keyword || name.last.starts_with('~') => return None,
            None if library::number_type(&name.qualified).is_some() => Typeness::Certain,
            None if self.symbols.header_types.contains(&name.qualified) => Typeness::Likely,
            None => Typeness::Possible,
        };
        Some((typeness, end))
    }

    /// Returns the position after the `*`, `&` and qualifiers that start at `at`.
    fn after_pointers(&self, at: usize) -> usize {
        let is_part = |at: usize| matches!(&*self.token(at).text, "*" | "&" | "&&") || self.is_qualifier(at);
        at + (at..).take_while(|&at| is_part(at)).count()
    }

    /// Returns whether a declaration comes next. `T x` and `T *x` count even if `T` is undeclared, because they would
    /// be useless as expressions.
    pub(super) fn starts_declaration(&self) -> bool {
        let Some((typeness, end)) = self.type_at(self.at) else { return false };
        if typeness == Typeness::Certain {
            let is_conversion = self.is_cpp && self.token(end).is("(") && self.after_pointers(end + 1) == end + 1;
            return !is_conversion || self.is_qualifier(self.at);
        }
        let declared = self.after_pointers(end);
        let Some((_, after)) = self.name_at(declared) else { return false };
        if self.token(end).text.starts_with('&') && !self.is_cpp {
            return matches!(&*self.token(after).text, "=" | ":" | "," | ")");
        }
        // A name on the next line is more often the next statement, with the `;` before it forgotten.
        !self.token(declared).starts_line || self.function.is_none() && self.token(after).is("(")
    }

    /// Returns whether a type stands at `at` with nothing after it, as in a cast or an argument of `sizeof`.
    pub(super) fn lone_type_at(&self, at: usize) -> Option<(Typeness, usize)> {
        let (typeness, end) = self.type_at(at)?;
        let after = self.after_pointers(end);
        match &*self.token(after).text {
            ")" | "," if after > end => Some((Typeness::Certain, after)),
            ")" | "," => Some((typeness, after)),
            "[" | "{" if typeness == Typeness::Certain && !(self.is_cpp && self.token(after).is("{")) => {
                Some((typeness, after))
            }
            "(" if self.token(after + 1).is("*") && self.token(after + 2).is(")") => Some((Typeness::Certain, after)),
            _ => None,
        }
    }

    /// Returns whether a cast comes next. An undeclared name in parentheses is taken for a type if an operand follows.
    pub(super) fn cast_typeness(&self) -> Option<Typeness> {
        let (typeness, end) = self.lone_type_at(self.at + 1).filter(|_| self.peek().is("("))?;
        let operand = self.token(end + 1);
        let is_operand = matches!(operand.kind, TokenKind::Number | TokenKind::Character)
            || !operand.starts_line && (words::is_identifier(operand) || operand.is("(") || operand.is("sizeof"));
        let is_function = || self.library.routine(&self.ahead(1).text) != Routine::Unknown;
        let is_cast = match typeness {
            Typeness::Certain => true,
            Typeness::Likely => self.token(end).is(")"),
            Typeness::Possible => self.token(end).is(")") && is_operand && !is_function(),
        };
        is_cast.then_some(typeness)
    }

    /// Returns whether a function without a return type is defined next: a constructor, or a function in old C.
    pub(super) fn starts_typeless_definition(&self) -> bool {
        let Some((_, open)) = self.name_at(self.at).filter(|(_, open)| self.token(*open).is("(")) else { return false };
        let Some(after) = self.after_brackets(open).filter(|_| !self.is_typeof(self.at)) else { return false };
        let next = self.token(after);
        next.is("{") || self.is_cpp && (next.is(":") || next.is("noexcept")) || self.declares_parameters(after)
    }

    /// Returns whether the declarations of an old-style definition's parameters start at `at`. They end in `; {`.
    pub(super) fn declares_parameters(&self, at: usize) -> bool {
        let is_end =
            |at: &usize| matches!(&*self.token(*at).text, "{" | "=" | "") || words::starts_statement(self.token(*at));
        self.type_at(at).is_some()
            && (at..at + 500).find(is_end).is_some_and(|end| self.token(end).is("{") && self.token(end - 1).is(";"))
    }
}
