//! What types say about their values.

use super::tree::{Base, IntegerType, Layer, Type};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Integer(IntegerType),
    Real,
}

impl Type {
    pub fn of_integer(of_type: IntegerType) -> Type {
        let spelling = match (of_type.bits > 32, of_type.unsigned) {
            (false, false) => "int",
            (false, true) => "unsigned",
            (true, false) => "long",
            (true, true) => "unsigned long",
        };
        Type { base: Base::Integer(of_type), spelling: spelling.into(), ..Type::default() }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match (&self.base, self.layers.is_empty()) {
            (Base::Integer(integer), true) => Some(Scalar::Integer(*integer)),
            (Base::Real { .. }, true) => Some(Scalar::Real),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<IntegerType> {
        match self.scalar()? {
            Scalar::Integer(integer) => Some(integer),
            Scalar::Real => None,
        }
    }

    /// Returns whether nothing but the name of the type is known. It may be a number, a pointer or a struct.
    pub fn is_unknown(&self) -> bool {
        self.layers.is_empty() && matches!(self.base, Base::Unknown)
    }

    /// Returns the types of the parameters, if this is a function.
    pub fn parameters(&self) -> Option<&[Type]> {
        match self.layers.first() {
            Some(Layer::Function(parameters)) => Some(parameters),
            _ => None,
        }
    }

    /// Returns the type that remains after `count` subscripts, or `None` if there are not so many layers.
    pub fn subscripted(&self, count: usize) -> Option<Type> {
        Some(Type { layers: self.layers.get(count..)?.to_vec(), is_reference: false, ..self.clone() })
    }

    /// Returns the size in bytes of the base type, which is that of one element for an array or a pointer.
    pub fn element_size(&self) -> Option<u64> {
        match self.base {
            Base::Integer(integer) => Some(integer.bits.div_ceil(8).into()),
            Base::Real { bytes } => Some(bytes),
            _ => None,
        }
    }

    /// Returns the type as it is written in a cast, such as `double *`.
    pub fn name(&self) -> String {
        format!("{} {}", self.spelling, "*".repeat(self.layers.len())).trim().into()
    }
}

impl IntegerType {
    pub const INT: IntegerType = IntegerType { bits: 32, unsigned: false };
    pub const LONG: IntegerType = IntegerType { bits: 64, unsigned: false };
    /// The type of sizes and lengths.
    pub const SIZE: IntegerType = IntegerType { bits: 64, unsigned: true };

    pub fn lowest(self) -> i128 {
        if self.unsigned { 0 } else { -(1 << (self.bits - 1)) }
    }

    pub fn highest(self) -> i128 {
        self.lowest() + (1 << self.bits) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.lowest()..=self.highest()).contains(&value)
    }

    /// Returns the type in which arithmetic on one value of this type is done.
    pub fn promoted(self) -> IntegerType {
        if self.bits < IntegerType::INT.bits { IntegerType::INT } else { self }
    }

    /// Returns the type to which the two operands of an operator are converted: the wider one, and of two equally wide
    /// ones the unsigned.
    pub fn common(self, other: IntegerType) -> IntegerType {
        std::cmp::max_by_key(self.promoted(), other.promoted(), |of| (of.bits, of.unsigned))
    }
}
