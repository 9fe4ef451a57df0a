;;; emacs_steps.el --- What a user does in Emacs, as functions for the tests to call  -*- lexical-binding: t -*-

(require 'json)

(defun steps-wait (condition)
  "Give the first true value of CONDITION."
  (let ((deadline (+ (float-time) 60)) value)
    (while (not (setq value (funcall condition)))
      (when (> (float-time) deadline) (error "Gave up waiting"))
      (accept-process-output nil 0.1))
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

(defun steps-report (value)
  (princ (json-encode value)))
