;;; dsh-lsp.el --- DeepSeek Harness cards with Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Copy this file into ~/.emacs.d/, add (load (locate-user-emacs-file "dsh-lsp")) to your init file, and have
;; `dsh-lsp' on PATH.  Eglot is part of Emacs 29 and later; Emacs 28 needs the package.

;;; Code:

(require 'eglot)
(require 'js)

(defalias 'dsh-lsp--json-mode (if (fboundp 'js-json-mode) 'js-json-mode 'js-mode))

;; Eglot runs one server for each mode, so a mode of our own leaves other JSON files with theirs.
(define-derived-mode dsh-mode dsh-lsp--json-mode "DSH"
  "Major mode for DeepSeek Harness cards."
  (setq-local js-indent-level 2)
  (setq-local indent-tabs-mode nil))

(add-to-list 'auto-mode-alist '("\\.dsh\\.jsonl?\\'" . dsh-mode))
(add-to-list 'eglot-server-programs '(dsh-mode "dsh-lsp" "server"))
(add-hook 'dsh-mode-hook #'eglot-ensure)

(defun dsh-lsp--execute (command &rest options)
  "Run the server's COMMAND on this buffer, with the property list OPTIONS."
  (let ((uri (plist-get (eglot--TextDocumentIdentifier) :uri)))
    (eglot--signal-textDocument/didChange) ; Eglot holds edits back until Emacs is idle.
    (jsonrpc-request (eglot--current-server-or-lose) :workspace/executeCommand
                     (list :command command :arguments (vector uri options)))))

(defun dsh-compile ()
  "Write the program of the card in this buffer."
  (interactive)
  (dsh-lsp--execute "dsh-lsp.compile" :write t))

(defun dsh-preview ()
  "Open the card in this buffer in a browser."
  (interactive)
  (let ((url (plist-get (dsh-lsp--execute "dsh-lsp.preview") :url))
        (capabilities (eglot-client-capabilities (eglot-current-server))))
    ;; A newer Eglot opens it at the server's request.
    (unless (plist-get (plist-get capabilities :window) :showDocument)
      (browse-url url))))

(provide 'dsh-lsp)
;;; dsh-lsp.el ends here
