//! All that there is to say about the text.

use crate::budget;
use crate::document::Document;
use crate::session::{Origin, Session};
use crate::source::Diagnostic;

impl Document {
    pub fn text_of(&self, origin: Origin) -> &str {
        match origin {
            Origin::Text => &self.text,
            Origin::Schedule => &self.schedule,
            Origin::Steps => &self.steps,
        }
    }
}

impl Session {
    /// The reader's messages, and the accesses of the chosen region that leave their arrays. Those depend on the
    /// parameter values: an array of 10 elements is long enough until `n` is 11.
    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut diagnostics = self.reading().diagnostics.clone();
        if let Some(scop) = self.scop().ok().filter(|scop| !scop.overruns.is_empty())
            && let Ok(values) = self.parameters()
        {
            let warnings = budget::within(budget::PICTURE, || scop.overrun_examples(&values));
            let warnings = warnings.map(|examples| {
                Vec::from_iter(
                    examples
                        .iter()
                        .map(|example| Diagnostic::warning(example.span, crate::explain::bounds::overrun(example))),
                )
            });
            let unknown = |why| vec![Diagnostic::note(scop.span, format!("array bounds were not checked: {why}"))];
            diagnostics.extend(warnings.unwrap_or_else(unknown));
        }
        diagnostics
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_that_gives_sizes_warns_of_an_access_outside_them() {
        let cases = [
            ("double A[9]; for (i=0;i<9;i++) A[i] = 0;", "A[i]", "A[i-1]", "`A[-1]`"),
            (include_str!("../../www/examples/column-sums.scop"), "sum[(j)]", "sum[(j - 1)]", "`sum[-1]`"),
            (
                &include_str!("../../www/examples/convolution.jscop").replace('*', "99"),
                "i0 + i1",
                "i0 + 99",
                "`MemRef_in[99]`",
            ),
        ];
        let messages = |text: &str| Session::new(&Document::new(text)).diagnostics();
        for (text, right, wrong, element) in cases {
            assert_eq!(messages(text), []);
            let warnings = messages(&text.replace(right, wrong));
            assert!(matches!(&warnings[..], [only] if only.message.starts_with(element)), "{warnings:?}");
        }
    }
}
