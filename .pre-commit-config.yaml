# `make hooks` installs these. They run the same tools as `make lint`, at the same pinned versions.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy --strict
        language: system
        types: [python]
        pass_filenames: false
      - id: import-rules
        name: import rules
        entry: .venv/bin/lint-imports
        language: system
        types: [python]
        pass_filenames: false
      - id: biome
        name: biome
        entry: node_modules/.bin/biome check --write --error-on-warnings
        language: system
        files: ^ibm1620/web/.*\.(js|ts)$
      - id: tsc
        name: tsc
        entry: node_modules/.bin/tsc
        language: system
        files: ^ibm1620/web/.*\.(js|ts)$
        pass_filenames: false
