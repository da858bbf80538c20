//! Divides a line of generated code into the parts that the page sets differently.

#[derive(Debug, PartialEq)]
pub(crate) enum Markup<'a> {
    /// An OpenMP directive, or a comment of Python or Fortran.
    Directive,
    /// The line starts with a keyword that the generator wrote, after at most a closing brace.
    Keyword { before: &'a str, keyword: &'a str, after: &'a str },
    /// A statement, which stays as the user wrote it.
    Plain,
}

pub(crate) fn markup(line: &str) -> Markup<'_> {
    if line.starts_with(['#', '!']) {
        return Markup::Directive;
    }
    let openings = ["for", "while", "if", "else", "do", "block", "end do", "end if", "end block"];
    let (before, rest) = line.split_at(if line.starts_with("} ") { 2 } else { 0 });
    let keyword = openings.into_iter().find_map(|keyword| {
        let after = rest.strip_prefix(keyword).filter(|after| after.is_empty() || after.starts_with([' ', ':']))?;
        Some(Markup::Keyword { before, keyword, after })
    });
    keyword.unwrap_or(Markup::Plain)
}

/// Splits C text at the spaces where a line may wrap: all but those inside the brackets of an array reference.
pub(crate) fn unbreakable_words(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ' ' && depth <= 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_keywords_at_the_start_are_set_off() {
        assert_eq!(markup("} else {"), Markup::Keyword { before: "} ", keyword: "else", after: " {" });
        assert_eq!(markup("for (;;)"), Markup::Keyword { before: "", keyword: "for", after: " (;;)" });
        assert_eq!(markup("force[i] = 0;"), Markup::Plain);
        assert_eq!(markup("#pragma omp parallel for"), Markup::Directive);
    }

    #[test]
    fn a_line_does_not_wrap_inside_a_reference() {
        let words = Vec::from_iter(unbreakable_words("A[B[i + 1] - 1][j] += x + 1;"));
        assert_eq!(words, ["A[B[i + 1] - 1][j]", "+=", "x", "+", "1;"]);
    }
}
