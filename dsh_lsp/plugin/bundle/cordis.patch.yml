- insert:
    - id: dsh-lsp-cards
      name: dsh-lsp-cards
