//! The application and one document in a single HTML file, which opens offline.

use crate::document::Document;

#[derive(Debug, thiserror::Error)]
#[error("the application's script is not a loopscope.js")]
pub(crate) struct WrongScript;

/// `script` is the text of `loopscope.js`.
pub(crate) fn page(script: &str, document: &Document) -> Result<String, WrongScript> {
    let lowercase = script.to_ascii_lowercase();
    if !script.contains("loop-scope") || lowercase.contains("</script") || script.contains("<!--") {
        return Err(WrongScript);
    }
    Ok(around(document, &format!("<script>{script}</script>")))
}

/// Returns a page that loads the script from an address. A Content-Security-Policy may allow that but no inline script.
#[cfg(target_arch = "wasm32")]
pub(crate) fn page_that_loads(address: &str, document: &Document) -> String {
    around(document, &format!("<script src=\"{}\"></script>", escaped(address)))
}

fn escaped(value: &str) -> String {
    value.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;")
}

fn around(document: &Document, script: &str) -> String {
    let state = escaped(&document.to_json());
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>loopscope</title>
<link rel="icon" href="data:,">
<body style="margin: 0">
<loop-scope app state="{state}"></loop-scope>
{script}
"#
    )
}
