site_name: Loops
theme:
  name: mkdocs
  # It would come from a CDN.
  highlightjs: false
extra_javascript:
  - loopscope.js
