;;; dsh-lsp.el --- DeepSeek Harness cards with Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Copy this file into ~/.emacs.d/, add (load (locate-user-emacs-file "dsh-lsp")) to your init file, and have
;; `dsh-lsp' on PATH.  Eglot is part of Emacs 29 and later; Emacs 28 needs the package.

;;; Code:

(require 'eglot)
(require 'js)

(defalias 'dsh-lsp--json-mode (if (fboundp 'js-json-mode) 'js-json-mode 'js-mode))
(defalias 'dsh-lsp--markdown-mode (if (fboundp 'markdown-mode) 'markdown-mode 'text-mode))

(defconst dsh-lsp--expression-colours
  '(("\\({=\\)\\([^}\n]*\\)\\(}\\)"
     (1 'font-lock-keyword-face t) (2 'font-lock-variable-name-face t) (3 'font-lock-keyword-face t))))

;; Eglot runs one server for each mode, so modes of our own leave other JSON and Markdown files with theirs.
(define-derived-mode dsh-mode dsh-lsp--json-mode "DSH"
  "Major mode for DeepSeek Harness cards."
  (setq-local js-indent-level 2)
  (setq-local indent-tabs-mode nil)
  (font-lock-add-keywords nil dsh-lsp--expression-colours 'append))

(define-derived-mode dsh-markdown-mode dsh-lsp--markdown-mode "Markdown+DSH"
  "Major mode for Markdown that has cards in its fences."
  (setq-local markdown-fontify-code-blocks-natively t)
  (setq-local markdown-code-lang-modes (cons '("dshx" . dsh-mode) (bound-and-true-p markdown-code-lang-modes))))

(defun dsh-lsp--has-card-fence-p ()
  "Whether this buffer is a Markdown file with a fence tagged dsh or dshx."
  (and (string-match-p "\\.mdx?\\'" (or buffer-file-name ""))
       (save-restriction
         (widen)
         (save-excursion (re-search-forward "\\(```\\|~~~\\)dshx?\\>" nil t)))))

(add-to-list 'auto-mode-alist '("\\.dshx?\\.jsonl?\\'" . dsh-mode))
(add-to-list 'magic-mode-alist '(dsh-lsp--has-card-fence-p . dsh-markdown-mode))
(add-to-list 'eglot-server-programs '(dsh-mode "dsh-lsp" "server"))
(add-to-list 'eglot-server-programs '((dsh-markdown-mode :language-id "markdown") "dsh-lsp" "server"))
(add-hook 'dsh-mode-hook #'eglot-ensure)
(add-hook 'dsh-markdown-mode-hook #'eglot-ensure)

(defun dsh-lsp--execute (command &rest options)
  "Run the server's COMMAND on the card at point, with the property list OPTIONS."
  (let ((uri (plist-get (eglot--TextDocumentIdentifier) :uri))
        (position (list :position (eglot--pos-to-lsp-position))))
    (eglot--signal-textDocument/didChange) ; Eglot holds edits back until Emacs is idle.
    (jsonrpc-request (eglot--current-server-or-lose) :workspace/executeCommand
                     (list :command command :arguments (vector uri (append position options))))))

(defun dsh-compile ()
  "Write the program of the card in this buffer."
  (interactive)
  (dsh-lsp--execute "dsh-lsp.compile" :write t))

(defun dsh-preview ()
  "Open the card at point in a browser."
  (interactive)
  (let ((url (plist-get (dsh-lsp--execute "dsh-lsp.preview") :url))
        (capabilities (eglot-client-capabilities (eglot-current-server))))
    ;; A newer Eglot opens it at the server's request.
    (unless (plist-get (plist-get capabilities :window) :showDocument)
      (browse-url url))))

(provide 'dsh-lsp)
;;; dsh-lsp.el ends here
