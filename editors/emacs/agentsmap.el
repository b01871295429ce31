;;; agentsmap.el --- Keep AGENTS.md true, through Eglot  -*- lexical-binding: t; -*-

;;; Commentary:

;; For Emacs 29 or later.  Load this file, and run `M-x agentsmap' in a file of the app.
;;
;; Eglot runs one server for each buffer, so agentsmap takes the place of the TypeScript server in
;; that project, until `M-x eglot-shutdown'.  Loading this file changes nothing about `M-x eglot'.
;; To keep the TypeScript server, run `agentsmap watch' in a terminal instead.

;;; Code:

(require 'eglot)

(defvar agentsmap-auto-write t
  "Whether to regenerate AGENTS.md on each save.  It is read when the server starts.")

(defvar agentsmap-modes
  '(typescript-ts-mode tsx-ts-mode typescript-mode js-mode js-ts-mode markdown-mode)
  "The major modes whose buffers agentsmap serves.")

(defun agentsmap ()
  "Start agentsmap as the Eglot server of this project."
  (interactive)
  (let ((eglot-server-programs
         `((,agentsmap-modes
            "agentsmap" "lsp"
            :initializationOptions (:autoWrite ,(if agentsmap-auto-write t :json-false))))))
    (call-interactively #'eglot)))

(provide 'agentsmap)
;;; agentsmap.el ends here
