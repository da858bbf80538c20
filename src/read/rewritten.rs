//! Text made from other text, which remembers where each part came from.

use std::ops::Range;

use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(super) struct Rewritten {
    pub text: String,
    stretches: Vec<Stretch>,
}

/// The text from `start` up to the next stretch stands for `origin`.
#[derive(Clone, Debug)]
struct Stretch {
    start: usize,
    origin: Span,
    verbatim: bool,
}

impl Rewritten {
    /// A copy of a part of `source`.
    pub fn of(source: &str, range: Range<usize>) -> Rewritten {
        let mut copy = Rewritten::default();
        copy.keep(source, range);
        copy
    }

    pub fn keep(&mut self, source: &str, range: Range<usize>) {
        match self.stretches.last_mut() {
            Some(last) if last.verbatim && last.origin.end == range.start => last.origin.end = range.end,
            _ => self.begin(range.clone(), true),
        }
        self.text.push_str(&source[range]);
    }

    /// Appends `replacement`, which stands for a part of the source.
    pub fn replace(&mut self, range: Range<usize>, replacement: &str) {
        self.begin(range, false);
        self.text.push_str(replacement);
    }

    fn begin(&mut self, range: Range<usize>, verbatim: bool) {
        self.stretches.push(Stretch { start: self.text.len(), origin: Span::new(range.start, range.end), verbatim });
    }

    /// Appends text that was made from a later part of the same source.
    pub fn append(&mut self, other: &Rewritten) {
        let shifted = other.stretches.iter().map(|s| Stretch { start: s.start + self.text.len(), ..s.clone() });
        self.stretches.extend(shifted.collect::<Vec<_>>());
        self.text.push_str(&other.text);
    }

    /// The part of the source that a span of this text stands for.
    pub fn origin(&self, span: Span) -> Span {
        let start = self.stretch(span.start + 1).map_or(0, |stretch| match stretch.verbatim {
            true => (stretch.origin.start + span.start - stretch.start).min(stretch.origin.end),
            false => stretch.origin.start,
        });
        let end =
            self.stretch(span.end).filter(|_| span.end > span.start).map_or(0, |stretch| match stretch.verbatim {
                true => (stretch.origin.start + span.end - stretch.start).min(stretch.origin.end),
                false => stretch.origin.end,
            });
        Span::new(start, end.max(start))
    }

    pub fn whole_origin(&self) -> Span {
        self.origin(Span::new(0, self.text.len()))
    }

    /// The same text, traced one step further back: `source` is the text that this was made from.
    pub fn through(mut self, source: &Rewritten) -> Rewritten {
        let old = std::mem::take(&mut self.stretches);
        for stretch in old {
            let first = source.stretches.partition_point(|s| s.start <= stretch.origin.start);
            let inner = source.stretches[first..].iter().map(|s| s.start);
            let cuts = inner.take_while(|&cut| stretch.verbatim && cut < stretch.origin.end);
            let mut from = stretch.origin.start;
            for to in cuts.chain([stretch.origin.end]) {
                let origin = source.origin(Span::new(from, to));
                let verbatim = stretch.verbatim && origin.end - origin.start == to - from;
                self.stretches.push(Stretch { start: stretch.start + from - stretch.origin.start, origin, verbatim });
                from = to;
            }
        }
        self
    }

    /// The last stretch that starts before `offset`.
    fn stretch(&self, offset: usize) -> Option<&Stretch> {
        self.stretches[..self.stretches.partition_point(|stretch| stretch.start < offset)].last()
    }
}

/// Each line without its line break, and the offset at which it starts.
pub(super) fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.split('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

pub(super) fn indentation(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}
