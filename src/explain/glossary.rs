//! The terms that the page explains on the spot.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub(crate) struct Term {
    /// Its name, and then the other forms in which it occurs. A plural `s` may follow any of them.
    pub forms: &'static [&'static str],
    pub meaning: &'static str,
    pub example: &'static str,
}

macro_rules! terms {
    ($([$($form:literal),+] $meaning:literal $example:literal)*) => {
        &[$(Term { forms: &[$($form),+], meaning: $meaning, example: $example }),*]
    };
}

pub(crate) const TERMS: &[Term] = terms! {
    ["instance"] "One run of a statement. It is named by the values of the loop counters at that time."
        "for (i = 0; i < 3; i++) S: A[i] = 0;\nThe instances are S(0), S(1) and S(2)."
    ["iteration domain", "domain"] "The set of all instances of a statement. The loop bounds are its edges."
        "for (i = 0; i < N; i++)\n  for (j = 0; j <= i; j++) …\nThe domain is a triangle."
    ["parameter"] "A size that stays fixed while the loops run. Pictures are for the slider's value, and verdicts for all values."
        "for (i = 0; i < N; i++) …\nN is a parameter."
    ["schedule"] "The order in which the instances run. Steps change the schedule, and never the instances."
        "Row by row: S(0,0) S(0,1) S(1,0) S(1,1)\nBy columns: S(0,0) S(1,0) S(0,1) S(1,1)"
    ["step"] "One transformation of the loops, and one line of the script." "interchange i j"
    ["tick"] "One moment of playback. It runs one instance or, in parallel playback, all that may run at once."
        "for (i = 0; i < 8; i++) A[i] = 0;\nThis takes 8 ticks, or 1 in parallel."
    ["dependence"] "Two instances touch the same element, and at least one writes it. Swapping them could change the result."
        "S: A[i] = A[i-1] + 1;\nS(2) reads the A[1] that S(1) wrote."
    ["flow dependence", "true dependence"] "A write comes before a read of the element. It is called flow if the read gets that very value."
        "x = 1;  y = x;"
    ["anti dependence", "WAR dependence"] "A read comes before a write of the element, which must not destroy the value too early." "y = x;  x = 2;"
    ["output dependence", "WAW dependence"] "Two writes go to one element, and the later one must win." "x = 1;  x = 2;"
    ["distance vector", "distance"] "How many iterations of each loop, outermost first, lie between the two ends of a dependence. A + is a positive distance that varies, and a * any."
        "A[i][j] = A[i-1][j+2];\nThe distance is (1, -2)."
    ["carries", "carry", "carried"] "A loop carries a dependence if it is the outermost in which the two ends have different iterations. Its depth is the level."
        "Of the loops i and j, i carries (1, -2),\nand j carries (0, 1)."
    ["verdict"] "What the dependences allow a loop: it is parallel, parallel with private variables, a reduction, or sequential."
        "A[i] = B[i];     parallel\ns += B[i];       reduction\nA[i] = A[i-1];   sequential"
    ["parallel"] "The loop carries no dependence, so its iterations may run in any order, or all at once." "for (i …) A[i] = B[i] + 1;"
    ["sequential"] "An iteration needs an earlier one, so they must keep their order." "for (i …) A[i] = A[i-1] + 1;"
    ["private"] "Each iteration writes the variable before it reads it. With a copy for each, they no longer get in each other's way."
        "for (i …) { t = B[i]; A[i] = t * t; }"
    ["reduction"] "The iterations only accumulate into a variable. In another order the result is the same, except for rounding." "for (i …) s += A[i];"
    ["vectorisable"] "Several iterations can run as one instruction: each statement for all of them, and then the next statement."
        "for (i …) A[i] = A[i-4];\nVectors of up to 4 are safe."
    ["tileable", "tiled"] "The loops can be cut into blocks that run one after another, because no dependence points backwards along any of them."
        "(1, 0) and (0, 1): tileable\n(1, -1): not until j is skewed"
    ["perfect nest", "perfect"] "Each loop's body is just the next loop, and only the innermost has statements." "for (i …)\n  for (j …)\n    A[i][j] = 0;"
    ["legal", "illegal"] "A schedule is legal if the start of every dependence still runs before its end. The results are then the same."
        "for (i …) A[i] = A[i-1];\nReversing i is illegal."
    ["miss", "misses"] "An access whose line is not in the cache, and has to come from memory. A line holds several neighbouring elements."
        "With 4 elements to a line, reading\nA[0] to A[7] has 2 misses."
    ["basic block"] "Instructions that always run together, from the first to the last." "x = a + b\ny = x * 2\nif y > 9 goto L"
    ["back edge"] "An edge to a block that dominates its start. It closes a loop." "L: i = i + 1\n   if i < n goto L"
    ["dominates", "dominate", "dominated", "dominator"] "A block dominates another if every path from the entry to the other passes through it."
        "A; if (c) B; else C; D;\nA dominates D, but B does not."
    ["post-dominates", "post-dominator"] "A block post-dominates another if every path from the other to an exit passes through it."
        "A; if (c) B; else C; D;\nD post-dominates A."
    ["dominance frontier"] "The first blocks that a block can reach but does not strictly dominate. There its paths meet others."
        "A; if (c) B; else C; D;\nThe frontier of B is D."
    ["control dependence", "depends on"] "A block is control dependent on a branch that decides whether it runs."
        "if (c) B; D;\nB depends on the test, and D does not."
    ["live", "live variable"] "A variable is live where some path ahead reads its present value." "x = 1    x is live after this\ny = x    and dead after this\nx = 2"
    ["reaching definition"] "An assignment reaches a place if some path leads there without another assignment to its variable."
        "x = 1; if (c) x = 2; y = x;\nBoth reach y = x."
    ["available expression"] "Every path has computed the expression, and has not changed its operands since."
        "x = a + b; if (c) a = 0; y = a + b;\na + b is not available for y."
    ["known constant"] "The variable has this one value on every path." "if (c) x = 2; else x = 1 + 1;\nAfterwards x is 2."
    ["GEN and KILL"] "GEN holds the facts that a block makes true, and KILL those that it ends." "For live variables, x = y + 1\nhas GEN y and KILL x."
    ["SSA form"] "In static single assignment form, each assignment gets a name of its own, so every use has one definition." "x = 1;  x = x + 2;\nx1 = 1; x2 = x1 + 2;"
    ["φ-function"] "It stands where paths meet, and takes the value from the path by which control came." "if (c) x1 = 1; else x2 = 2;\nx3 = φ(x1, x2)"
};

/// Finds where each term first occurs in a text, as whole words. Of two that overlap, the earlier or the longer wins.
pub(crate) fn occurrences(text: &str) -> Vec<(Range<usize>, &'static Term)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_-[".contains(letter);
    let (mut found, mut covered) = (Vec::<(Range<usize>, &Term)>::new(), 0);
    for (start, _) in text.char_indices().filter(|&(start, _)| !text[..start].ends_with(is_in_word)) {
        let end_of = |form: &str| {
            text.get(start..start + form.len()).filter(|there| there.eq_ignore_ascii_case(form))?;
            let end = start + form.len() + usize::from(text[start + form.len()..].starts_with('s'));
            (!text[end..].starts_with(is_in_word)).then_some(end)
        };
        let matches =
            TERMS.iter().flat_map(|term| term.forms.iter().filter_map(move |form| Some((end_of(form)?, term))));
        if let Some((end, term)) = matches.max_by_key(|(end, _)| *end).filter(|_| start >= covered) {
            covered = end;
            found.extend(found.iter().all(|(_, earlier)| *earlier != term).then_some((start..end, term)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_found_once_as_whole_words_and_the_longest_wins() {
        let text =
            "φ-functions: Instances carry a flow dependence; live_out, miss[3] and this instance post-dominates. é";
        let found = occurrences(text).into_iter().map(|(range, term)| (&text[range], term.forms[0]));
        let expected = [
            ("φ-functions", "φ-function"),
            ("Instances", "instance"),
            ("carry", "carries"),
            ("flow dependence", "flow dependence"),
            ("post-dominates", "post-dominates"),
        ];
        itertools::assert_equal(found, expected);
    }
}
