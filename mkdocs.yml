site_name: netmine
use_directory_urls: false  # so that the built pages also open from disk

theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another site

extra_css: [style.css]

nav:
  - index.md
  - Basics:
      - graphs.md
      - formats.md
      - commands.md
      - migrating.md
  - One network:
      - networks.md
      - partitioning.md
      - node-labels.md
      - links.md
  - Many graphs:
      - models.md
      - kernels.md
      - attributed-kernels.md
      - features.md
      - similarity.md
      - matching.md
  - In practice:
      - plots.md
      - scaling.md
      - limits.md
      - performance.md
      - architecture.md
  - API reference:
      - reference/core.md
      - reference/io.md
      - reference/datasets.md
      - reference/metrics.md
      - reference/partition.md
      - reference/collective.md
      - reference/links.md
      - reference/learn.md
      - reference/kernels.md
      - reference/features.md
      - reference/matching.md
      - reference/plot.md

validation:
  omitted_files: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [.ci/fence_doctests.py]
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_root_toc_entry: false
            show_source: false
