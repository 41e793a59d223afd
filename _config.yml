title: "Topic Models from Scratch"
author: the topiclab authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [.venv, _build, .git, .hypothesis, .mypy_cache, .pytest_cache, .ruff_cache, kit, tests, "**.ipynb_checkpoints"]

execute:
  execute_notebooks: "off"  # the site shows the stored outputs; `make test` checks them

bibtex_bibfiles: [book/references.bib]

html:
  home_page_in_navbar: true
  extra_footer: "Text under CC BY 4.0, code under the MIT licence. Quoted data keep their own terms."

sphinx:
  local_extensions:
    course.site: .
  config:
    # Listed in full to leave out Thebe, which raises a script error on every page.
    extensions:
      - course.site
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments  # unused, but Jupyter Book passes it a setting
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx-mathjax-offline
      - sphinxcontrib.bibtex
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css]
    myst_heading_anchors: 3
    bibtex_default_style: plain
    default_role: literal
    autodoc_typehints: none
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    napoleon_use_ivar: true
    strip_signature_backslash: true  # keeps the last underscore of names such as coef_
    napoleon_attr_annotations: false
    napoleon_use_param: false
    nb_merge_streams: true
    nb_code_prompt_show: "Show code"
    nb_code_prompt_hide: "Hide code"
