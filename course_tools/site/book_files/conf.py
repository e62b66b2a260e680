"""Sphinx's settings for the book."""

extensions = ["myst_nb"]
exclude_patterns = ["_*"]
nb_execution_mode = "off"  # the outputs are stored, and the tests hold them true
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
suppress_warnings = ["myst.header"]  # a notebook may skip a level of heading
smartquotes = False
highlight_language = "none"
mathjax_path = "mathjax/tex-chtml-full.js"

html_theme = "furo"
html_static_path = ["_static"]
html_extra_path = ["_extra"]
html_css_files = ["predictions.css", "book.css"]
html_js_files = ["book.js", "untranslated.js"]
html_show_search_summary = False  # an excerpt could give away the answer to a prediction
html_favicon = "_static/icon.svg"
html_copy_source = False
html_use_index = False
html_show_copyright = False
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {
        "color-brand-primary": "#0b69a8",
        "color-brand-content": "#0b69a8",
        "color-brand-visited": "#0b69a8",
    },
    "dark_css_variables": {
        "color-brand-primary": "#6cb8ec",
        "color-brand-content": "#6cb8ec",
        "color-brand-visited": "#6cb8ec",
    },
}
