//! Text that was derived from a source text, with a source map that leads back to it.
//!
//! The text is a sequence of segments, each either copied from the source or put in place of a part of it. Rewriting
//! `i ≤ n` as `i <= n` gives three: `i ` is copied, `<=` replaces `≤`, and ` n` is copied. A position in a copied
//! segment maps back exactly. A position in a replacement maps to the whole of what was replaced.

use std::ops::Range;

use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(super) struct Rewritten {
    pub text: String,
    segments: Vec<Segment>,
}

/// The text from offset `start` up to the next segment, which was made from the span `origin` of the source. It is
/// `verbatim` if it is an exact copy.
#[derive(Clone, Debug)]
struct Segment {
    start: usize,
    origin: Span,
    verbatim: bool,
}

impl Rewritten {
    /// Returns a copy of `source[range]`.
    pub fn of(source: &str, range: Range<usize>) -> Rewritten {
        let mut copy = Rewritten::default();
        copy.keep(source, range);
        copy
    }

    /// Appends `source[range]` unchanged.
    pub fn keep(&mut self, source: &str, range: Range<usize>) {
        match self.segments.last_mut() {
            Some(last) if last.verbatim && last.origin.end == range.start => last.origin.end = range.end,
            _ => self.begin(range.clone(), true),
        }
        self.text.push_str(&source[range]);
    }

    /// Appends `replacement` in place of the part `range` of the source.
    pub fn replace(&mut self, range: Range<usize>, replacement: &str) {
        self.begin(range, false);
        self.text.push_str(replacement);
    }

    fn begin(&mut self, range: Range<usize>, verbatim: bool) {
        self.segments.push(Segment { start: self.text.len(), origin: Span::new(range.start, range.end), verbatim });
    }

    /// Appends text that was made from a later part of the same source.
    pub fn append(&mut self, other: &Rewritten) {
        let shifted = other.segments.iter().map(|s| Segment { start: s.start + self.text.len(), ..s.clone() });
        self.segments.extend(shifted.collect::<Vec<_>>());
        self.text.push_str(&other.text);
    }

    /// Maps a span of this text to the span of the source that it was made from.
    pub fn origin(&self, span: Span) -> Span {
        let start = self.segment(span.start + 1).map_or(0, |segment| match segment.verbatim {
            true => (segment.origin.start + span.start - segment.start).min(segment.origin.end),
            false => segment.origin.start,
        });
        let end =
            self.segment(span.end).filter(|_| span.end > span.start).map_or(0, |segment| match segment.verbatim {
                true => (segment.origin.start + span.end - segment.start).min(segment.origin.end),
                false => segment.origin.end,
            });
        Span::new(start, end.max(start))
    }

    pub fn whole_origin(&self) -> Span {
        self.origin(Span::new(0, self.text.len()))
    }

    /// Composes two source maps. This text must have been made from `source.text`; the result has the same text, but
    /// maps back to what `source` was made from.
    pub fn through(mut self, source: &Rewritten) -> Rewritten {
        let old = std::mem::take(&mut self.segments);
        for segment in old {
            let first = source.segments.partition_point(|s| s.start <= segment.origin.start);
            let inner = source.segments[first..].iter().map(|s| s.start);
            let cuts = inner.take_while(|&cut| segment.verbatim && cut < segment.origin.end);
            let mut from = segment.origin.start;
            for to in cuts.chain([segment.origin.end]) {
                let origin = source.origin(Span::new(from, to));
                let verbatim = segment.verbatim && origin.end - origin.start == to - from;
                self.segments.push(Segment { start: segment.start + from - segment.origin.start, origin, verbatim });
                from = to;
            }
        }
        self
    }

    /// Returns the last segment that starts before `offset`.
    fn segment(&self, offset: usize) -> Option<&Segment> {
        self.segments[..self.segments.partition_point(|segment| segment.start < offset)].last()
    }
}

/// Yields the offset at which each line starts, and the line without its line break.
pub(super) fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.split('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

pub(super) fn indentation(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Returns `text` without its leading white space and its leading `#`, `//` and `/* */` comments.
pub(super) fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, after)| after);
    }
}
