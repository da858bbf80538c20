project = "Loops"
html_static_path = ["_static"]
html_js_files = ["loopscope.js"]
