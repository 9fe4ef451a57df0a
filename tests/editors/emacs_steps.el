;;; emacs_steps.el --- What a user does in Emacs, as functions for the tests to call  -*- lexical-binding: t -*-

(require 'json)

(defun steps-wait (condition)
  "Give the first true value of CONDITION."
  (let ((deadline (+ (float-time) 60)) value)
    (while (not (setq value (funcall condition)))
      (when (> (float-time) deadline) (error "Gave up waiting"))
      (accept-process-output nil 0.02))
    value))

(defun steps-open (name)
  (find-file name)
  (run-hooks 'post-command-hook) ; `eglot-ensure' waits for this, and batch mode has no command loop.
  (steps-wait #'eglot-managed-p))

(defun steps-findings ()
  "Each finding's message, and the text that it marks."
  (vconcat
   (mapcar (lambda (found)
             (vector (flymake-diagnostic-text found)
                     (buffer-substring-no-properties (flymake-diagnostic-beg found) (flymake-diagnostic-end found))))
           (steps-wait (lambda () (flymake-start) (flymake-diagnostics))))))

(defun steps-go-to (text)
  (goto-char (point-min))
  (search-forward text)
  (goto-char (match-beginning 0)))

(defun steps-face ()
  (font-lock-ensure)
  (format "%s" (get-text-property (point) 'face)))

(defun steps-documentation (source)
  "What ElDoc would show from the function SOURCE."
  (let (shown)
    (switch-to-buffer (current-buffer)) ; Eglot answers only for a buffer that is in a window.
    (funcall source (lambda (text &rest _) (setq shown text)))
    (steps-wait (lambda () shown))))

(defun steps-code-action (text title)
  "Select TEXT, and choose the code action with this TITLE."
  (steps-go-to text)
  (eglot--signal-textDocument/didChange) ; Batch mode is never idle.
  (let ((completing-read-function (lambda (&rest _) title))
        (eglot-confirm-server-initiated-edits nil)
        (last-nonmenu-event t))
    (eglot-code-actions (point) (+ (point) (length text)) nil t)))

(defun steps-complete ()
  (eglot--signal-textDocument/didChange)
  (completion-at-point))

(defun steps-report (value)
  (princ (json-encode value)))
