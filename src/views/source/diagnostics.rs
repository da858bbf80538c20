//! The messages that the editor and the command line show about the text.

use crate::analysis::model::{remodelled, source_scop};
use crate::analysis::parameters::parameter_values;
use crate::analysis::program::{first_scop, reading};
use crate::budget::{self, PICTURE};
use crate::explain;
use crate::session::Session;
use crate::source::{Diagnostic, Severity};

/// Returns the reader's messages, and warnings of accesses in the chosen region that leave their arrays. The warnings
/// depend on the parameter values: an array of 10 elements is long enough until `n` is 11.
pub(crate) fn diagnostics(session: &Session) -> Vec<Diagnostic> {
    let mut diagnostics = reading(session).diagnostics.clone();
    // What there is to note about a region may depend on the values too.
    if first_scop(session).is_ok_and(|first| first.proviso.is_some())
        && let Ok(model) = remodelled(session)
    {
        let is_note = |diagnostic: &Diagnostic| {
            diagnostic.severity == Severity::Note && model.0.span.to(diagnostic.span) == model.0.span
        };
        diagnostics.retain(|diagnostic| !is_note(diagnostic));
        diagnostics.extend(model.1.iter().filter(|diagnostic| is_note(diagnostic)).cloned());
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    }
    if let Some(scop) = source_scop(session).ok().filter(|scop| !scop.overruns.is_empty())
        && let Ok(values) = parameter_values(session)
    {
        match budget::within(PICTURE, || scop.overrun_examples(&values)) {
            Ok(examples) => diagnostics.extend(
                examples.iter().map(|example| Diagnostic::warning(example.span, explain::bounds::overrun(example))),
            ),
            Err(error) => {
                diagnostics.push(Diagnostic::note(scop.span, format!("array bounds were not checked: {error}")))
            }
        }
    }
    diagnostics
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    #[test]
    fn each_format_that_gives_sizes_warns_of_an_access_outside_them() {
        let cases = [
            ("double A[9]; for (i=0;i<9;i++) A[i] = 0;", "A[i]", "A[i-1]", "`A[-1]`"),
            (include_str!("../../../www/examples/column-sums.scop"), "sum[(j)]", "sum[(j - 1)]", "`sum[-1]`"),
            (
                &include_str!("../../../www/examples/convolution.jscop").replace('*', "99"),
                "i0 + i1",
                "i0 + 99",
                "`MemRef_in[99]`",
            ),
        ];
        let messages = |text: &str| {
            let mut messages = diagnostics(&Session::new(&Document::new(text)));
            messages.retain(|message| message.severity != Severity::Note);
            messages
        };
        for (text, right, wrong, element) in cases {
            assert_eq!(messages(text), []);
            let warnings = messages(&text.replace(right, wrong));
            assert!(matches!(&warnings[..], [only] if only.message.starts_with(element)), "{warnings:?}");
        }
    }
}
