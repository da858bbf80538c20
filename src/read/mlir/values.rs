//! Lowers the operations that only compute a value.

use super::regions::{Lowerer, identifier};
use super::syntax::{Operation, is_value};
use super::types::{integer, type_of};
use crate::ir::{Binary, Builtin, Expr, ExprKind, Layer, Storage, Type, Unary};
use crate::read::lowering::linear::literal;
use crate::read::lowering::{Builder, Cursor, Kind, Token, index, real, variable};
use crate::source::{Diagnostic, Parsed};

const OPERATORS: &str = "addi + addf + add + subi - subf - sub - muli * mulf * mul * divf / divsi / remsi % andi & ori | xori ^ shli << \
    shrsi >> eq == ne != slt < sle <= sgt > sge >= oeq == une != olt < ole <= ogt > oge >=";

fn operator(name: &str) -> Option<Binary> {
    Binary::from_symbol(OPERATORS.split_whitespace().skip_while(|word| *word != name).nth(1)?)
}

impl Lowerer<'_> {
    /// Returns the type of a result, which most operations write last.
    pub fn result_type(&self, operation: &Operation, position: usize) -> Type {
        let mut depth = 0;
        let outermost = Vec::from_iter(Token::outermost(&operation.tokens).filter(|(_, token)| {
            depth += i32::from(token.is("<")) - i32::from(token.is(">"));
            depth <= 0
        }));
        let last = |sign: &str| outermost.iter().rfind(|(_, token)| token.is(sign)).map(|(at, _)| at + 1);
        let colon = last(":");
        let start = last("->").filter(|arrow| {
            !operation.name.contains("alloc")
                && (colon.is_none_or(|colon| colon < *arrow) || !operation.regions.is_empty())
        });
        let start = last("to").or(last("into")).filter(|to| colon.is_some_and(|colon| colon < *to)).or(start).or(colon);
        let tokens = &operation.tokens[start.unwrap_or(operation.tokens.len())..];
        let mut depth = 0;
        let mut starts = tokens.iter().filter(|token| {
            depth += i32::from(token.is("<")) - i32::from(token.is(">"));
            depth == 0 && token.kind == Kind::Name
        });
        // A load of a vector writes the type of the memref first.
        let is_transfer = operation.name.contains("vector")
            && tokens.first().is_some_and(|it| it.is("memref"))
            && !operation.name.contains("cast");
        match starts.nth(position + usize::from(is_transfer)) {
            _ if operation.name.starts_with("arith.cmp") => type_of("i1", operation.span),
            Some(first) if !operation.name.ends_with(".dim") => {
                type_of(&self.builder.code[first.span.start..operation.span.end], first.span)
            }
            _ => type_of("index", operation.span),
        }
    }

    /// Reads `%array[subscripts]`.
    pub fn element(&mut self, cursor: &mut Cursor) -> Parsed<Expr> {
        let name = cursor.rest.first().filter(|it| is_value(it)).ok_or_else(|| cursor.expected("a memref"))?;
        cursor.take();
        let subscripts = cursor.bracketed()?.0;
        let span = name.span.to(cursor.last);
        if !self.values.contains_key(&name.text) {
            let of_type = cursor
                .rest
                .iter()
                .find(|it| it.is("memref"))
                .map(|it| type_of(&self.builder.code[it.span.start..], it.span));
            self.free(
                &name.text,
                of_type.unwrap_or(Type { layers: vec![Layer::Array(None); subscripts.len()], ..real(8, "double") }),
                name.span,
            );
        }
        let mut element = self.operand(name);
        if element
            .variable()
            .and_then(|id| self.builder.program.type_of(id))
            .is_none_or(|of| of.layers.len() != subscripts.len())
        {
            return Err(Diagnostic::error(
                span,
                format!("`{}` is no memref with {} subscripts", name.text, subscripts.len()),
            ));
        }
        for subscript in &subscripts {
            element = index(element, self.affine(subscript, &[], subscript.span)?);
        }
        Ok(Expr { span, ..element })
    }

    /// Returns the formula of an operation without side effects, or `None` for any other operation.
    pub fn formula(&mut self, operation: &Operation) -> Parsed<Option<Expr>> {
        let (mut cursor, span) = (operation.cursor(), operation.span);
        let (dialect, name) = operation.name.split_once('.').unwrap_or(("arith", &operation.name));
        let of_type = self.result_type(operation, 0);
        if operation.results.len() != 1 || !operation.regions.is_empty() {
            return Ok(None);
        }
        Ok(match (dialect, name) {
            ("affine" | "memref", "load") => Some(self.element(&mut cursor)?),
            ("affine", "apply" | "min" | "max") => {
                let results = self.applied(&mut cursor)?;
                self.builder.builtin(if name == "max" { Builtin::Max } else { Builtin::Min }, results, span)
            }
            ("memref", "dim") => {
                let operands = Vec::from_iter(operation.operands().map(|it| self.operand(it)));
                let (Some(id), Some(axis)) =
                    (operands.first().and_then(Expr::variable), operands.get(1).and_then(literal))
                else {
                    return Ok(None);
                };
                match self.builder.program.type_of(id).and_then(|of| of.layers.get(usize::try_from(axis).ok()?)) {
                    Some(Layer::Array(Some(size))) => Some(size.moved_to(span)),
                    // No operation changes the size of a memref, so that of an argument is one parameter throughout.
                    _ if self.builder.program.variables[id].storage == Storage::Argument => {
                        let size = self.builder.declare(
                            &identifier(&operation.results[0].text),
                            of_type,
                            Storage::Static,
                            span,
                        );
                        Some(self.values.entry(format!("{id:?} {axis}")).or_insert(variable(size, span)).clone())
                    }
                    _ => Some(self.builder.property(id, format!("dim{axis}"), None, span)),
                }
            }
            ("arith" | "index", "constant") => {
                let text =
                    String::from_iter(operation.tokens.iter().take_while(|it| !it.is(":")).map(|it| it.text.as_str()));
                let value = text
                    .parse()
                    .ok()
                    .filter(|_| of_type.integer().is_some())
                    .or(text.parse::<bool>().ok().map(i64::from));
                Some(value.map_or(Expr::new(ExprKind::Literal(text.chars().take(40).collect()), span), |value| {
                    integer(value, span)
                }))
            }
            ("arith" | "math" | "index" | "complex" | "tensor", _)
                if of_type.layers.is_empty() && !name.starts_with("call") && name != "func" =>
            {
                let operands = Vec::from_iter(operation.operands().map(|it| self.operand(it)));
                Some(self.arithmetic(operation, name, operands, of_type))
            }
            _ => None,
        })
    }

    fn arithmetic(&mut self, operation: &Operation, name: &str, mut operands: Vec<Expr>, of_type: Type) -> Expr {
        let span = operation.span;
        let predicate =
            operation.tokens.first().filter(|_| name.starts_with("cmp")).map(|it| it.text.trim_matches('"'));
        let builtin = [
            ("minsi", Builtin::Min),
            ("maxsi", Builtin::Max),
            ("floordivsi", Builtin::FloorDivide),
            ("ceildivsi", Builtin::CeilDivide),
        ];
        let builtin = builtin
            .into_iter()
            .find(|it| it.0 == name)
            .and_then(|(_, it)| self.builder.builtin(it, operands.clone(), span));
        // The one bit of a truth value is its sign, which extends to -1.
        let is_flag = operation.tokens.iter().any(|it| it.is("i1")) && !["andi", "ori", "select"].contains(&name);
        let kind = match (operands.len(), name, operator(predicate.unwrap_or(name))) {
            _ if let Some(builtin) = builtin => return builtin,
            (2, "andi" | "ori", _) if operation.tokens.iter().any(|it| it.is("i1")) => {
                let second = operands.remove(1);
                ExprKind::Chain(
                    operands.remove(0).into(),
                    vec![(if name == "andi" { Binary::And } else { Binary::Or }, second)],
                )
            }
            (2, _, Some(operator)) if !is_flag => {
                let second = operands.remove(1);
                return Builder::binary(operands.remove(0), operator, second, span);
            }
            (3, "select", _) => {
                ExprKind::Conditional(Box::new([operands.remove(0), operands.remove(0), operands.remove(0)]))
            }
            (1, "negf", _) => ExprKind::Unary(Unary::Negate, operands.remove(0).into()),
            (1, "index_cast" | "extsi", _) if !is_flag && of_type.integer().is_some_and(|it| it.bits >= 32) => {
                return operands.remove(0);
            }
            (1, "sitofp" | "fptosi" | "extf" | "truncf" | "trunci", _) if !is_flag => {
                ExprKind::Cast(of_type, operands.remove(0).into())
            }
            _ => {
                let name = match name {
                    "maximumf" | "maxnumf" | "maxf" => "fmax".into(),
                    "minimumf" | "minnumf" | "minf" => "fmin".into(),
                    "absf" => "fabs".into(),
                    _ => predicate.map_or(name.replace('.', "_"), |predicate| format!("{name}_{predicate}")),
                };
                return self.builder.math(&name, operands, span);
            }
        };
        Expr::new(kind, span)
    }
}
