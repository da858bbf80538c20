//! A pair of values, one for each end of a dependence.

/// One value for the source of a dependence, which runs first, and one for its sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ends<T> {
    pub source: T,
    pub sink: T,
}

impl<T> Ends<T> {
    /// Exchanges the source and the sink.
    pub fn swapped(self) -> Ends<T> {
        Ends { source: self.sink, sink: self.source }
    }

    /// Applies `change` to both ends.
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Ends<U> {
        Ends { source: change(self.source), sink: change(self.sink) }
    }

    /// Returns whether `test` holds of both ends.
    pub fn both(self, test: impl Fn(T) -> bool) -> bool {
        test(self.source) && test(self.sink)
    }
}
