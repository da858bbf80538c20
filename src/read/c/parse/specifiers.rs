//! Parses declaration specifiers: the storage class and the base type that precede the declared names.

use std::rc::Rc;

use super::parser::Parser;
use super::symbols::{Binding, Name};
use super::words;
use crate::ir::{Base, IntegerType, Layer, Precedence, Storage, Type};
use crate::read::c::library;
use crate::source::Parsed;

#[derive(Default)]
pub(super) struct Specifiers {
    pub of_type: Type,
    /// The storage, if a keyword states it.
    pub storage: Option<Storage>,
    pub is_extern: bool,
    pub is_typedef: bool,
    pub is_friend: bool,
    pub never_returns: bool,
    /// Whether the type is that of the initial value.
    pub is_inferred: bool,
}

impl Specifiers {
    fn add(&mut self, qualifier: &str) {
        match qualifier {
            "static" | "extern" => {
                self.storage.get_or_insert(Storage::Static);
                self.is_extern |= qualifier == "extern";
            }
            "thread_local" | "_Thread_local" | "__thread" => self.storage = Some(Storage::ThreadLocal),
            "typedef" => self.is_typedef = true,
            "friend" => self.is_friend = true,
            "_Noreturn" => self.never_returns = true,
            "const" | "constexpr" => self.of_type.constant = true,
            "auto" | "__auto_type" => self.is_inferred = true,
            _ => {}
        }
    }
}

impl Parser<'_> {
    pub(super) fn specifiers(&mut self) -> Parsed<Specifiers> {
        let (mut specifiers, mut basic, mut named) = (Specifiers::default(), Vec::new(), None::<Type>);
        let start = self.at;
        self.descend()?;
        loop {
            if self.is_qualifier(self.at) {
                specifiers.add(&self.advance());
            } else if words::is_basic(self.peek()) {
                basic.push(self.advance());
            } else if self.is_tag(self.at) {
                named = Some(self.tagged_type()?);
            } else if self.is_typeof(self.at) {
                named = Some(self.type_of_operand()?);
            } else if basic.is_empty() && self.names_type(named.as_ref(), self.at > start, specifiers.is_inferred) {
                named = Some(self.named_type()?);
            } else {
                break;
            }
        }
        self.depth -= 1;
        specifiers.is_inferred &= basic.is_empty() && named.is_none();
        let of_type = match named {
            Some(named) if basic.is_empty() => named,
            _ if specifiers.is_inferred => Type { spelling: "auto".into(), ..Type::default() },
            _ => Type { base: words::basic(&basic), spelling: basic.join(" "), ..Type::default() },
        };
        specifiers.of_type = Type { constant: specifiers.of_type.constant || of_type.constant, ..of_type };
        Ok(specifiers)
    }

    /// Returns whether the next name is the type, and not what is being declared.
    fn names_type(&self, so_far: Option<&Type>, is_qualified: bool, is_inferred: bool) -> bool {
        let Some((_, end)) = self.name_at(self.at) else { return false };
        let next = self.token(end);
        let is_before_name = self.name_at(end).is_some() || next.is("*") || self.is_qualifier(end);
        match so_far {
            // In `API real_t f()`, the first name was a macro from a header.
            Some(earlier) => earlier.is_unknown() && is_before_name && words::looks_like_macro(self.previous()),
            None if is_inferred => is_before_name,
            None if self.is_cpp && next.is("(") => self.token(end + 1).is("*") || self.token(end + 1).is("&"),
            None => !(is_qualified && (next.is("=") || next.is(";"))),
        }
    }

    pub(super) fn named_type(&mut self) -> Parsed<Type> {
        let start = self.at;
        let name = self.qualified_name()?;
        let spelling = self.spell(start, self.at);
        match self.symbols.get(&name) {
            Some(Binding::Type(known)) if known.layers.is_empty() => return Ok(Type { spelling, ..known.clone() }),
            Some(Binding::Type(known)) => return Ok(known.clone()),
            _ => {}
        }
        if self.program.records.contains_key(&name.qualified) {
            return Ok(Type { base: Base::Record(name.qualified), spelling, ..Type::default() });
        }
        if let Some(container) = self.container(&name)? {
            return Ok(container);
        }
        let base = library::number_type(&name.qualified).unwrap_or_else(|| {
            self.symbols.header_types.insert(name.qualified.clone());
            if self.is_cpp && library::is_class(&name.qualified) { Base::Object } else { Base::Unknown }
        });
        Ok(Type { base, spelling, ..Type::default() })
    }

    /// Returns the type of a `std::vector` or a `std::array`, whose name has just been parsed.
    fn container(&mut self, name: &Name) -> Parsed<Option<Type>> {
        let is_standard = name.owner.as_deref().is_none_or(|owner| owner == "std");
        let Some(open) = name.arguments.filter(|_| is_standard && matches!(&*name.last, "vector" | "array")) else {
            return Ok(None);
        };
        let end = std::mem::replace(&mut self.at, open + 1);
        let mut of_type = self.specifiers()?.of_type;
        // The bits of a vector of booleans share their bytes, so its elements are no locations of their own.
        if name.last == "vector" && matches!(of_type.integer(), Some(IntegerType { bits: 1, .. })) {
            self.at = end;
            return Ok(Some(Type { base: Base::Object, spelling: "std::vector<bool>".into(), ..Type::default() }));
        }
        while self.at < end && self.eat("*") {
            of_type.layers.insert(0, Layer::Pointer);
        }
        let layer = match name.last == "array" && self.at < end && self.eat(",") {
            true => Layer::Array(Some(Rc::new(self.binary(Precedence::Shift)?))),
            false => Layer::Vector,
        };
        of_type.layers.insert(0, layer);
        self.at = end;
        Ok(Some(of_type))
    }

    /// Parses `typeof (…)`.
    fn type_of_operand(&mut self) -> Parsed<Type> {
        let start = self.at;
        self.at += 1;
        let of_type = self.measured_operand()?;
        Ok(of_type.unwrap_or_else(|| Type { spelling: self.spell(start, self.at), ..Type::default() }))
    }

    /// Parses a type that declares nothing, as in a cast.
    pub(super) fn type_name(&mut self) -> Parsed<Type> {
        let specifiers = self.specifiers()?;
        Ok(self.declarator(&specifiers)?.of_type)
    }
}
